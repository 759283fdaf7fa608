"""Draws bars, stacked bars, heat maps and tables in an area of a picture."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10

from modeler.diagram.geometry import Box
from modeler.diagram.rendering.text_metrics import shortened, width_of, wrapped
from modeler.exchange.charts.description import Bars, CategoryChart, Chart, HeatMap, StackedBars, Table
from modeler.exchange.charts.drawing import Picture
from modeler.exchange.charts.scales import Scale, legend, value_axis

ROW_HEIGHT, LEAST_ROW_HEIGHT = 2.1, 1.4
"""The usual and the least height of a row, in sizes of the text."""
_TINT = 0.6
"""The greatest opacity of an area that has text on it."""


def _short_numbers(chart: CategoryChart) -> Callable[[float], str]:
    """A function that writes a value of the chart to two or three digits, and none that is lost beside the largest."""
    largest = max((abs(value) for each in chart.series for value in each.values if value), default=1)
    decimals, sign = max(2 - floor(log10(largest)), 0), "%" if chart.unit == "%" else ""

    def short(value: float) -> str:
        value = round(value, decimals) + 0
        return f"{value:{',.0f' if 10 <= abs(value) < 1e9 else '.2g'}}{sign}"

    return short


def _tip(chart: CategoryChart, series: int, index: int) -> str:
    each = chart.series[series]
    names = (each.name if len(chart.series) > 1 else "", chart.categories[index])
    return f"{', '.join(filter(None, names))}: {each.text(index)}"


def _with_legend(picture: Picture, area: Box, chart: CategoryChart) -> Box:
    entries = [(each.name, chart.ink(at)) for at, each in enumerate(chart.series)]
    return legend(picture, area, entries if len(entries) > 1 else [], 0.85)


def _reach(chart: Bars) -> tuple[float, float]:
    """The least and greatest value that bars and intervals reach. They stop at 0 if no value is negative."""
    found = [(v, s.half_width(at)) for s in chart.series for at, v in enumerate(s.values) if v is not None]
    low = min(value - half for value, half in found) if any(value < 0 for value, _ in found) else 0
    return low, max([chart.least_reach, 0, *(value + half for value, half in found)])


def _column_names(picture: Picture, names: Sequence[str], left: float, step: float, y: float) -> None:
    """Writes names under or above columns: every one if they fit, and otherwise every second, third and so on."""
    size = picture.text_size
    if width_of("00:00", size) + 3 > step and all(len(name) == 5 and name.endswith(":00") for name in names):
        names = [str(int(name[:2])) if name[:2].isdecimal() else name for name in names]
    widest = min(max(width_of(name, size) for name in names), 10 * size)
    every = max(ceil((widest + 3) / step), 1)
    for at in range(0, len(names), every):
        half = min(width_of(names[at], size), every * step) / 2
        x = min(left + (at + 0.5) * step, picture.width - half)
        picture.text((x, y), shortened(names[at], size, every * step))


def _row_names(picture: Picture, names: Sequence[str], area: Box, step: float) -> float:
    """Writes names at the left of rows, as many as fit, and returns where the rows can start."""
    size = picture.text_size
    width = min(0.36 * area.width, max(width_of(name, size) for name in names) + 1)
    for at in range(0, len(names), max(ceil(0.95 * size / step), 1)):
        lines = wrapped(" ".join(names[at].split()), size, width, 2 if step >= 2 * size else 1)
        for row, line in enumerate(lines):
            y = area.top + (at + 0.5) * step + (row - (len(lines) - 1) / 2) * size
            picture.text((area.left + width, y), line, "end", "text")
    return area.left + width + 8


def draw_bars(chart: Bars, picture: Picture, area: Box) -> None:
    (_draw_rows if chart.is_horizontal else _draw_columns)(chart, picture, _with_legend(picture, area, chart))


def _draw_columns(chart: Bars, picture: Picture, area: Box) -> None:
    size, short = picture.text_size, _short_numbers(chart)
    texts = [short(value) for each in chart.series for value in each.values if value is not None]
    room = 0.9 * (area.width - 4 * size) / len(chart.categories) / len(chart.series)
    has_texts = (widest := max(width_of(text, size) for text in texts)) < room
    inner = area._replace(top=area.top + (0.8 * size if has_texts else 0), bottom=area.bottom - 1.7 * size)
    plot, up = value_axis(picture, inner, *_reach(chart), chart.unit)
    step = max(plot.width, 1) / len(chart.categories)
    width = min(0.8 * step / len(chart.series), 7 * size)
    _column_names(picture, chart.categories, plot.left, step, plot.bottom + size)
    for place, series in enumerate(chart.series):
        for at, value in enumerate(series.values):
            if value is None:
                continue
            x = plot.left + (at + 0.5) * step + (place - (len(chart.series) - 1) / 2) * width
            ink, half = chart.inks[at] if chart.inks else chart.ink(place), series.half_width(at)
            picture.bar((x - width / 2, up.at(0)), (x + 0.46 * width, up.at(value)), ink, 0.85)
            low, high, cap = up.at(max(value - half, up.low)), up.at(value + half), min(width / 4, 4)
            if half and width > 2.5:
                ends = ((x - cap, low), (x + cap, low), (x, low), (x, high), (x - cap, high), (x + cap, high))
                picture.line(ends, "text")
            text = short(value)
            if has_texts and half and value > 0 and widest + cap + 3 < 0.55 * width:
                picture.text((x + cap + 3, up.at(value) - 0.7 * size), text, "start", "text")
            elif has_texts:
                picture.text((x, min(high, up.at(0)) - 0.7 * size), text, role="text")
            picture.bar((x - width / 2, plot.top), (x + width / 2, plot.bottom), ink, 0, _tip(chart, place, at))


def _draw_rows(chart: Bars, picture: Picture, area: Box) -> None:
    size, count = picture.text_size, len(chart.series)
    step = min(max(area.height, 1) / len(chart.categories), (1.5 * count + 2) * size)
    height = min(0.7 * step / count, 2.2 * size)
    left = _row_names(picture, chart.categories, area, step)
    has_texts = step / count >= size
    widest = max(width_of(each.text(at), size) for each in chart.series for at in range(len(each.values)))
    across = Scale(*_reach(chart), left, max(area.right - (widest + 8 if has_texts else 0), left + 1))
    for place, series in enumerate(chart.series):
        for at, value in enumerate(series.values):
            if value is None:
                continue
            y = area.top + (at + 0.5) * step + (place - (count - 1) / 2) * max(height + 1, min(size, step / count))
            ink, half = chart.inks[at] if chart.inks else chart.ink(place), series.half_width(at)
            picture.bar((left, y - height / 2), (across.end, y + height / 2), "window", 1, _tip(chart, place, at))
            picture.bar((across.at(0), y - height / 2), (across.at(value), y + height / 2), ink, 0.85)
            if half:
                low, high, cap = across.at(max(value - half, across.low)), across.at(value + half), min(height / 4, 4)
                ends = ((low, y - cap), (low, y + cap), (low, y), (high, y), (high, y - cap), (high, y + cap))
                picture.line(ends, "text")
            if has_texts:
                picture.text((across.end + 8, y), series.text(at), "start", "text")


def draw_stacked_bars(chart: StackedBars, picture: Picture, area: Box) -> None:
    used = [(each.name, chart.ink(at)) for at, each in enumerate(chart.series) if any(each.values)]
    size, area = picture.text_size, legend(picture, area, used, _TINT)
    step = min(max(area.height, 1) / len(chart.categories), 3.5 * size)
    left = _row_names(picture, chart.categories, area, step)
    totals = [sum(max(each.values[at] or 0, 0) for each in chart.series) for at in range(len(chart.categories))]
    scale, short = (area.right - left) / (max(totals) or 1), _short_numbers(chart)
    for at in range(len(chart.categories)):
        x, y = left, area.top + (at + 0.5) * step
        for place, series in enumerate(chart.series):
            if (value := series.values[at] or 0) > 0:
                width, text = scale * value, short(value)
                corner = (x + max(width - 1, 0), y + 0.36 * step)
                picture.bar((x, y - 0.36 * step), corner, chart.ink(place), _TINT, _tip(chart, place, at))
                if width > width_of(text, size) + 4 and step > 1.3 * size:
                    picture.text((x + width / 2, y), text, role="text")
                x += width


def draw_heat_map(chart: HeatMap, picture: Picture, area: Box) -> None:
    size, short = picture.text_size, _short_numbers(chart)
    values = [value for each in chart.series for value in each.values if value is not None] or [0]
    opacity = Scale(min(0, *values), max(values), 0.05, _TINT + 0.1)
    widest = max(width_of(short(value), size) for value in values)
    cells = area._replace(top=area.top + 1.5 * size)
    left = area.left + min(0.36 * area.width, max(width_of(each.name, size) for each in chart.series) + 1) + 8
    width = max(area.right - left, 1) / len(chart.categories)
    has_texts = widest + 2 < width and cells.height / len(chart.series) > size
    if not has_texts:
        cells = cells._replace(bottom=cells.bottom - 1.5 * size)
        _colour_key(picture, (left, area.bottom - 0.6 * size), opacity, short)
    height = min(max(cells.height, 1) / len(chart.series), 6 * size)
    _row_names(picture, [each.name for each in chart.series], cells, height)
    _column_names(picture, chart.categories, left, width, area.top + 0.7 * size)
    for row, series in enumerate(chart.series):
        for at, value in enumerate(series.values):
            x, y = left + at * width, cells.top + row * height
            corner = (x + width - 1, y + height - 1)
            if value is not None:
                picture.bar((x, y), corner, "series0", opacity.at(value), _tip(chart, row, at))
            if has_texts:
                text, role = ("–", "disabled") if value is None else (short(value), "text")
                picture.text((x + width / 2, y + height / 2), text, role=role)


def _colour_key(picture: Picture, at: tuple[float, float], opacity: Scale, short: Callable[[float], str]) -> None:
    size, (x, y), low = picture.text_size, at, short(opacity.low)
    picture.text((x, y), low, "start")
    x += width_of(low, size) + 4
    for step in range(6):
        shade = opacity.start + (opacity.end - opacity.start) * step / 5
        picture.bar((x + step * size, y - 0.4 * size), (x + (step + 1) * size, y + 0.4 * size), "series0", shade)
    picture.text((x + 6 * size + 4, y), short(opacity.high), "start")


def _table_columns(chart: Table, width: float, size: int) -> tuple[list[list[str]], list[float], int]:
    """The texts and the width of each column, and how many blocks of such columns fit side by side."""
    columns = [[chart.heading, *chart.categories]]
    columns += [[each.name or "Value", *map(each.text, range(len(chart.categories)))] for each in chart.series]
    widths = [min(max(width_of(text, size) for text in column), 16 * size) + size for column in columns]
    return columns, widths, max(int((width + size) / (sum(widths) + size)), 1)


def least_height(chart: Chart, width: float, size: int) -> float:
    """The height at which each row of a chart can be read. It is 0 for one without rows."""
    if isinstance(chart, Table):
        return (ceil(len(chart.categories) / _table_columns(chart, width, size)[2]) + 1) * LEAST_ROW_HEIGHT * size + 1
    if isinstance(chart, HeatMap):
        return (len(chart.series) + 3) * size
    if isinstance(chart, Bars) and chart.is_horizontal:
        return len(chart.categories) * len(chart.series) * LEAST_ROW_HEIGHT * size
    return 0


def draw_table(chart: Table, picture: Picture, area: Box) -> None:
    """Draws as many rows as fit, in several blocks side by side if there is room, and says how many more there are."""
    size, count = picture.text_size, len(chart.categories)
    columns, widths, most_blocks = _table_columns(chart, area.width, size)
    fitting = max(int(area.height / (LEAST_ROW_HEIGHT * size)) - 1, 1)
    blocks = min(ceil(count / fitting), most_blocks)
    rows = ceil(count / blocks) if blocks * fitting >= count else max(fitting - 1, 1)
    step = min(area.height / (rows + 1 + (rows * blocks < count)), ROW_HEIGHT * size)
    stretch = min((area.width - (blocks - 1) * size) / blocks / sum(widths), 2.5)
    for block in range(blocks):
        left = area.left + block * (stretch * sum(widths) + size)
        for line, at in enumerate((0, *range(1 + block * rows, 1 + min((block + 1) * rows, count)))):
            x, y = left, area.top + (line + 0.5) * step
            picture.bar((x, y + step / 2 - 1), (x + stretch * sum(widths), y + step / 2), "border")
            for column, width in zip(columns, widths, strict=True):
                text, role = shortened(column[at], size, stretch * width), "text" if line else "muted"
                is_first, x = column is columns[0], x + stretch * width
                picture.text((left if is_first else x, y), text, "start" if is_first else "end", role)
    if rows * blocks < count:
        picture.text((area.left, area.top + (rows + 1.5) * step), f"and {count - rows * blocks:,} more", "start")
