"""The figures that a user keeps in view while the model runs."""

from typing import Annotated, Literal

from modeler.model.calendar_periods import CalendarPeriod
from modeler.model.fields import Drawn, Figure, FigurePath, Help, Label, Part

Show = Literal["time", "histogram", "tile", "bars", "heat_map", "table"]
BREAKDOWN_SHOWS: tuple[Show, ...] = ("bars", "heat_map", "table")
"""The ways to show a figure that is broken down by the calendar or by a label."""


class Pin(Part, frozen=True, kw_only=True):
    """One figure on a dashboard."""

    figure: Annotated[
        FigurePath,
        Figure,
        Drawn,
        Help("The keys that lead to it in the statistics. For a breakdown the last may be a measure, such as p75."),
    ]
    show: Annotated[
        Show, Help("Over time, as a histogram, as one large number, or broken down: as bars, a heat map or a table.")
    ] = "time"
    over: Annotated[CalendarPeriod | None, Help("The calendar's periods by which bars or a table break it down.")] = (
        None
    )
    by: Annotated[str | None, Label, Help("The label by whose values bars or a table break it down.")] = None
    skips_closed: Annotated[bool, Help("Whether its time axis leaves out the hours in which no schedule is open.")] = (
        False
    )


class Dashboard(Part, frozen=True, kw_only=True):
    """Figures that are shown together while the model runs."""

    name: Annotated[str, Help("Its title.")] = "Dashboard"
    pins: Annotated[tuple[Pin, ...], Drawn, Help("Its figures, in order.")] = ()
