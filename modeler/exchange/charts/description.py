"""What each kind of chart shows, as plain data, whatever draws it.

Numbers are as the reader sees them: in the chart's `unit`, and so from 0 to 100 for "%". An ink is a role of
`diagram/rendering/colours.py`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from modeler.analysis.results.readings import Series as Points
from modeler.diagram.rendering.colours import series_role
from modeler.model.figures import rounded
from modeler.model.opening_times import Stretch

Cell = str | float | None
Row = Sequence[Cell]

_INK_ORDER = (0, 2, 1, 3, 4, 5, 6, 7)


def ink_of(index: int) -> str:
    """The ink of a chart's series by its place. The first two differ most."""
    return series_role(_INK_ORDER[index % len(_INK_ORDER)])


@dataclass(frozen=True, eq=False)
class Chart:
    """What all charts have."""

    title: str
    _: KW_ONLY
    unit: str = ""
    """The unit of the figure, such as "minutes" or "%"."""
    note: str = ""
    """What a reader must know to read it rightly, such as the number of replications."""

    @property
    def caption(self) -> str:
        """The line that goes under the title."""
        return " · ".join(filter(None, (self.unit.strip("%"), self.note)))

    def rows(self) -> Iterator[Row]:
        """The chart's numbers as a table, the headings first."""
        raise NotImplementedError


class Series(NamedTuple):
    """A value for each category of a chart, or None where there is none."""

    name: str
    values: Sequence[float | None]
    half_widths: Sequence[float | None] = ()
    """Those of the 95% intervals. Empty without replications."""
    texts: Sequence[str] = ()
    """Each value as it is written, with its interval. By default it is rounded."""
    ink: str = ""
    """By default `ink_of` its place."""

    def half_width(self, index: int) -> float:
        return (self.half_widths[index] or 0) if self.half_widths else 0

    def text(self, index: int) -> str:
        value = self.values[index]
        return self.texts[index] if self.texts else "" if value is None else rounded(value)


@dataclass(frozen=True, eq=False)
class CategoryChart(Chart):
    """A chart of some series over the same categories."""

    categories: Sequence[str]
    series: Sequence[Series]
    _: KW_ONLY
    heading: str = ""
    """What the categories are, such as "Hour of the day"."""

    def ink(self, index: int) -> str:
        return self.series[index].ink or ink_of(index)

    def rows(self) -> Iterator[Row]:
        unit = f" ({self.unit})" if self.unit else ""
        columns: list[tuple[str, Sequence[float | None]]] = []
        for series in self.series:
            columns.append((f"{series.name or 'Value'}{unit}", series.values))
            columns += [("±", series.half_widths)] if any(series.half_widths) else []
        yield [self.heading, *(heading for heading, _ in columns)]
        yield from ([name, *(values[at] for _, values in columns)] for at, name in enumerate(self.categories))


@dataclass(frozen=True, eq=False)
class Bars(CategoryChart):
    """A bar for each category and series, side by side, each with its interval."""

    _: KW_ONLY
    is_horizontal: bool = False
    """Horizontal bars suit categories with long names."""
    least_reach: float = 0
    """The axis goes at least this far, such as to 100 for shares."""
    inks: Sequence[str] = ()
    """An ink for each category, if the bars of a single series differ."""


@dataclass(frozen=True, eq=False)
class StackedBars(CategoryChart):
    """A horizontal bar for each category, which is divided into the series."""


@dataclass(frozen=True, eq=False)
class HeatMap(CategoryChart):
    """A cell for each category (a column) and series (a row), whose colour is stronger for a larger value."""


@dataclass(frozen=True, eq=False)
class Table(CategoryChart):
    """The values as text: a row for each category, and a column for each series."""


@dataclass(frozen=True, eq=False)
class Histogram(Chart):
    """The percentage in each bin. The `note` says what lies beyond the bins."""

    edges: Sequence[float]
    percents: Sequence[float]
    _: KW_ONLY
    is_whole: bool = False
    """Whether only whole numbers occur."""

    def rows(self) -> Iterator[Row]:
        unit = f" ({self.unit})" if self.unit else ""
        yield [f"From{unit}", f"To{unit}", "Share (%)"]
        yield from ([*edges, percent] for edges, percent in zip(pairwise(self.edges), self.percents, strict=True))


class Clock(NamedTuple):
    """Relates a model's times to dates."""

    start: datetime
    unit_seconds: float
    unit: str

    def moment(self, time: float) -> datetime | None:
        """The date and time, to the millisecond. None beyond the calendar."""
        try:
            return self.start + timedelta(seconds=round(time * self.unit_seconds, 3))
        except (OverflowError, ValueError):
            return None

    def time(self, moment: datetime) -> float:
        return (moment - self.start).total_seconds() / self.unit_seconds


class Curve(NamedTuple):
    """One figure over time."""

    name: str
    points: Points
    is_stepped: bool = True
    """Whether each value holds until the next, as a level's does."""
    is_observed: bool = False
    """Whether the points are single observations, as a tally's are."""


@dataclass(frozen=True, eq=False)
class History(Chart):
    """Figures over time, on an axis of dates. A curve's ink is `ink_of` its place."""

    curves: Sequence[Curve]
    clock: Clock
    span: Stretch
    """The times that are shown."""
    _: KW_ONLY
    warmup: float = 0
    left_out: Sequence[Stretch] = ()
    """The stretches that take no room on the axis, in order."""
    is_whole: bool = False

    def rows(self) -> Iterator[Row]:
        yield ["Figure", f"Time ({self.clock.unit})", "Date", "Value", "Lowest", "Highest"]
        for curve in self.curves:
            for time, *values in zip(*(column.tolist() for column in curve.points), strict=True):
                moment = self.clock.moment(time)
                yield [curve.name, time, moment.isoformat(" ", "seconds") if moment else "", *values]


@dataclass(frozen=True, eq=False)
class Tile(Chart):
    """One large number."""

    text: str
    _: KW_ONLY
    details: str = ""

    def rows(self) -> Iterator[Row]:
        yield ["Figure", "Value", "Unit"]
        yield [self.title, self.text, self.unit]
