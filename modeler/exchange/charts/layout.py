"""Draws any chart from its description: in an area of a picture, for a page, or for a slide."""

from functools import singledispatch

from modeler.diagram.geometry import Box
from modeler.diagram.rendering.text_metrics import shortened, width_of, wrapped
from modeler.exchange.charts import category_layouts, series_layouts
from modeler.exchange.charts.category_layouts import ROW_HEIGHT
from modeler.exchange.charts.description import (
    Bars,
    CategoryChart,
    Chart,
    HeatMap,
    Histogram,
    History,
    StackedBars,
    Table,
    Tile,
)
from modeler.exchange.charts.drawing import TEXT_SIZE, Picture
from modeler.model.fields import Point

SLIDE = (960, 540)
"""The size of a wide slide, in points."""
NOTHING = "Nothing was observed."


def chart_picture(chart: Chart, width: float = 480, height: float | None = None, text_size: int = TEXT_SIZE) -> Picture:
    """A chart without its title and caption, which a page sets as text. By default it is as high as it needs."""
    picture = Picture(chart.title, (width, height or _height_of(chart, width, text_size)), text_size=text_size)
    draw(chart, picture, Box(2, 2, picture.width - 4, picture.height - 2))
    return picture


def slide_picture(chart: Chart, size: Point = SLIDE) -> Picture:
    """A chart with its title and caption, on white, in text that is large enough for a slide."""
    picture, margin = Picture(chart.title, size, text_size=16), 32
    picture.bar((0, 0), size, "panel")
    y = 20.0
    for text, text_size, role in ((chart.title, 24, "text"), (chart.caption, 15, "muted")):
        for line in wrapped(text, text_size, 0.95 * (size[0] - 2 * margin), 2):
            picture.text((margin, y + 0.7 * text_size), line, "start", role, size=text_size, bold=role == "text")
            y += 1.4 * text_size
    draw(chart, picture, Box(margin, y + 12, size[0] - margin, size[1] - 24))
    return picture


def _height_of(chart: Chart, width: float, size: int) -> float:
    if isinstance(chart, Tile):
        return 6 * size
    if not isinstance(chart, CategoryChart) or (isinstance(chart, Bars) and not chart.is_horizontal):
        return min(0.52 * width, 26 * size)
    legend_lines = 1 + sum(2.2 * size + width_of(each.name, size) for each in chart.series) // (0.85 * width)
    rows: float = len(chart.series if isinstance(chart, HeatMap) else chart.categories)
    if isinstance(chart, Bars):
        rows = rows * (0.3 + 0.7 * len(chart.series)) + (0.8 * legend_lines if len(chart.series) > 1 else 0)
    else:
        rows += 0.8 * legend_lines if isinstance(chart, StackedBars) else 1
    return max(rows, 1) * ROW_HEIGHT * size + 4


def draw(chart: Chart, picture: Picture, area: Box) -> None:
    if isinstance(chart, CategoryChart) and all(value is None for each in chart.series for value in each.values):
        picture.text(area.centre, NOTHING)
    else:
        _draw(chart, picture, area)


@singledispatch
def _draw(chart: Chart, picture: Picture, area: Box) -> object:
    raise NotImplementedError(f"No layout is registered for {type(chart).__name__}.")


@_draw.register
def _draw_tile(chart: Tile, picture: Picture, area: Box) -> None:
    size = picture.text_size
    large = max(int(min(area.height / 2.2, 6 * size, area.width / max(width_of(chart.text, 1.1), 1))), size)
    x, y = area.left, area.centre[1] - (0.7 * size if chart.details else 0)
    picture.text((x, y), chart.text or "–", "start", "text", size=large, bold=True)
    picture.text((x, y + 0.6 * large + size), shortened(chart.details, size, area.width), "start")


_draw.register(Bars, category_layouts.draw_bars)
_draw.register(StackedBars, category_layouts.draw_stacked_bars)
_draw.register(HeatMap, category_layouts.draw_heat_map)
_draw.register(Table, category_layouts.draw_table)
_draw.register(Histogram, series_layouts.draw_histogram)
_draw.register(History, series_layouts.draw_history)
