"""The parts that a model's report can have, and those that its author chose."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from modeler.model.calendar_periods import CalendarPeriod
from modeler.model.elements.report_plan import PartKind, ReportPart
from modeler.model.equipment import has_costs
from modeler.model.model import Model
from modeler.model.plain_words import in_own_words

_TITLES: dict[PartKind, str] = {
    "answer": "In short",
    "service_levels": "Service levels",
    "costs": "Cost and overtime",
    "scenarios": "Scenarios compared",
    "changes": "As-is and to-be",
    "hour": "By hour of the day",
    "weekday": "By weekday",
    "weekday_hour": "By weekday and hour",
    "day": "By day",
    "week": "By week",
    "month": "By month",
    "lanes": "By lane",
    "times": "Where a case's time goes",
    "resources": "Resources",
    "diagram": "The process",
    "floor_plan": "The floor plan",
    "tables": "Tables of results",
    "assumptions": "Assumptions",
}


def part_title(model: Model, part: ReportPart) -> str:
    if part.kind == "dashboard":
        return part.dashboard or "Dashboard"
    if part.kind == "costs" and not has_costs(model):
        return "Overtime"
    return f"By {part.label}" if part.kind == "label" else in_own_words(model, _TITLES[part.kind])


def usual_parts(model: Model) -> list[ReportPart]:
    """Every part for which the model has something, in the usual order and shown or not as is usual."""
    has_shifts = any(resource.schedule for resource in model.resources)
    is_possible: dict[PartKind, object] = {
        "service_levels": model.service_levels,
        "costs": has_costs(model) or has_shifts,
        "scenarios": model.scenarios or model.sweeps,
        "changes": model.scenarios,
        "lanes": model.lanes,
        "resources": model.resources,
        "floor_plan": model.has_floor_plan,
    }

    def parts(kind: PartKind) -> Iterator[ReportPart]:
        if kind == "dashboard":
            yield from (ReportPart(kind=kind, dashboard=each.name) for each in model.dashboards if each.pins)
        elif kind == "label":
            yield from (ReportPart(kind=kind, label=name) for name in model.statistics_by)
        elif kind in get_args(CalendarPeriod):
            yield ReportPart(kind=kind, shown=kind in model.statistics_over)
        elif is_possible.get(kind, True):
            yield ReportPart(kind=kind)

    return list(dict.fromkeys(part for kind in get_args(PartKind) for part in parts(kind)))


def report_parts(model: Model) -> list[ReportPart]:
    """The possible parts as the author ordered and set them. One that is new follows the part that it usually does."""
    usual = {_subject(part): part for part in usual_parts(model)}
    chosen = {_subject(part): part for part in model.report.parts if _subject(part) in usual}
    order, place = list(chosen), 0
    for subject in usual:
        if subject not in chosen:
            order.insert(place, subject)
        place = order.index(subject) + 1
    return [chosen.get(subject, usual[subject]) for subject in order]


def _subject(part: ReportPart) -> ReportPart:
    return replace(part, shown=True)


def rename_dashboard(model: Model, index: int, name: str) -> Model:
    """The model with a dashboard renamed, also among the parts of the report."""
    old = model.dashboards[index].name
    dashboards = tuple(replace(each, name=name) if at == index else each for at, each in enumerate(model.dashboards))
    parts = model.report.parts
    if all(each.name != old for each in dashboards):
        kept = (part for part in parts if (part.kind, part.dashboard) != ("dashboard", name))
        parts = tuple(replace(p, dashboard=name) if (p.kind, p.dashboard) == ("dashboard", old) else p for p in kept)
    return replace(model, dashboards=dashboards, report=replace(model.report, parts=parts))
