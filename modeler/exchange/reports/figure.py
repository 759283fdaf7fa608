"""A chart as it stands in a report."""

from typing import NamedTuple

from modeler.exchange.charts.description import Bars, CategoryChart, Chart, HeatMap, History
from modeler.exchange.charts.layout import chart_picture

_MOST_NARROW_BARS, _LONGEST_NARROW_NAME, _TALLEST_PLOT = 14, 28, 230


class Figure(NamedTuple):
    """A chart, under its title and caption. Its lengths are in pixels."""

    chart: Chart
    is_paired: bool = False
    """Whether it must stand beside its neighbour, even if its names are long."""

    @property
    def title(self) -> str:
        return self.chart.title

    @property
    def caption(self) -> str:
        return self.chart.caption

    @property
    def is_wide(self) -> bool:
        """Whether it needs the whole width of a page. Otherwise two charts can stand side by side."""
        if self.is_paired:
            return False
        chart = self.chart
        if not isinstance(chart, CategoryChart) or isinstance(chart, HeatMap):
            return isinstance(chart, History | HeatMap)
        if isinstance(chart, Bars) and not chart.is_horizontal:
            return len(chart.categories) * len(chart.series) > _MOST_NARROW_BARS
        return max(map(len, chart.categories), default=0) > _LONGEST_NARROW_NAME or len(chart.series) > 2

    def height_at(self, width: float) -> float:
        """The height that suits it."""
        height = chart_picture(self.chart, width).height
        is_of_rows = isinstance(self.chart, CategoryChart) and getattr(self.chart, "is_horizontal", True)
        return height if is_of_rows else min(height, _TALLEST_PLOT)

    def svg(self, width: float, height: float | None = None) -> str:
        return chart_picture(self.chart, width, height or self.height_at(width)).svg()
