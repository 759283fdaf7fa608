"""The figures that a user keeps in view while the model runs."""

from typing import Annotated, Literal

from modeler.model.fields import Drawn, Figure, FigurePath, Help, Part

Show = Literal["time", "histogram", "tile"]


class Pin(Part, frozen=True, kw_only=True):
    """One figure on a dashboard."""

    figure: Annotated[FigurePath, Figure, Drawn, Help("The keys that lead to it in the statistics of the results.")]
    show: Annotated[Show, Help("Over time, as a histogram, or as one large number.")] = "time"


class Dashboard(Part, frozen=True, kw_only=True):
    """Figures that are shown together while the model runs."""

    name: Annotated[str, Help("Its title.")] = "Dashboard"
    pins: Annotated[tuple[Pin, ...], Drawn, Help("Its figures, in order.")] = ()
