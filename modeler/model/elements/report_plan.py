"""What a model's report holds."""

from typing import Annotated, Literal

from modeler.model.fields import Drawn, Help, Label, Multiline, Part

PartKind = Literal[
    "answer",
    "service_levels",
    "costs",
    "scenarios",
    "changes",
    "dashboard",
    "hour",
    "weekday",
    "weekday_hour",
    "day",
    "week",
    "month",
    "label",
    "lanes",
    "times",
    "resources",
    "diagram",
    "floor_plan",
    "tables",
    "assumptions",
]


class ReportPart(Part, frozen=True, kw_only=True):
    """One part of the report. It is ignored while the model has nothing for it."""

    kind: Annotated[PartKind, Help("What it shows.")]
    dashboard: Annotated[str, Help("For a dashboard, its name.")] = ""
    label: Annotated[str | None, Label, Help("For the figures by a label, its name.")] = None
    shown: Annotated[bool, Help("Whether the report has it.")] = True


class ReportPlan(Part, frozen=True, kw_only=True):
    """The author's choices for the report."""

    title: Annotated[str, Help("By default the model's name.")] = ""
    summary: Annotated[str, Multiline, Help("The author's own words, with which the report opens.")] = ""
    parts: Annotated[
        tuple[ReportPart, ...], Drawn, Help("In order. A part that is not listed has its usual place and setting.")
    ] = ()
