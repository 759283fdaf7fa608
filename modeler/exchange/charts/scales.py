"""Axes of numbers, and the legend above them."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from modeler.analysis.results.readings import Numbers
from modeler.diagram.geometry import Box
from modeler.diagram.rendering.axis_ticks import ticks
from modeler.diagram.rendering.text_metrics import shortened, width_of
from modeler.exchange.charts.drawing import Picture

Values = TypeVar("Values", float, Numbers)


def round_up(number: float) -> float:
    """The next round number at or above this one, so that an axis changes seldom while its figure grows."""
    if not 1e-300 < number < 1e300:
        return max(number, 0.0)
    scale = 10.0 ** math.floor(math.log10(number))
    return next(step * scale for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12) if step * scale >= number)


class Scale(NamedTuple):
    """Places the values from `low` to `high` between two coordinates of a picture."""

    low: float
    high: float
    start: float
    end: float

    def at(self, value: Values) -> Values:
        return self.start + (value - self.low) * ((self.end - self.start) / ((self.high - self.low) or 1))

    def value_at(self, place: float) -> float:
        return self.low + (place - self.start) / ((self.end - self.start) or 1) * (self.high - self.low)

    def ticks(self, spacing: float, unit: str = "", is_whole: bool = False) -> list[tuple[float, str]]:
        """Round values that lie about so far apart in the picture, each with its text."""
        if not 1e-300 < self.high - self.low < 1e300:
            return []
        values = ticks(self.low, self.high, min(max(round(abs(self.end - self.start) / spacing), 2), 8))
        values = [value for value in values if value == round(value)] if is_whole else values
        step = values[1] - values[0] if len(values) > 1 else self.high - self.low
        size, sign = next((each for each in ((1e9, "G"), (1e6, "M")) if step >= each[0] / 2), (1, ""))
        sign += "%" if unit == "%" else ""
        return [(value, f"{value / size:,.10g}{sign}") for value in values]


def value_axis(
    picture: Picture, area: Box, low: float, high: float, unit: str, is_whole: bool = False
) -> tuple[Box, Scale]:
    """Draws an upright axis that includes 0, with its grid. Returns the room beside it, and its scale."""
    size = picture.text_size
    up = Scale(-round_up(-low), round_up(high) or float(low >= 0), area.bottom, area.top + size / 2)
    marked = up.ticks(2.4 * size, unit, is_whole)
    left = area.left + max([2 * size, *(width_of(text, size) for _, text in marked)]) + 6
    for value, text in marked:
        picture.bar(
            (left, up.at(value) - 0.5), (area.right, up.at(value) + 0.5), "border" if value else "control_border"
        )
        picture.text((left - 6, up.at(value)), text, "end")
    return Box(left, up.end, area.right, area.bottom), up


def legend(picture: Picture, area: Box, entries: Sequence[tuple[str, str]], opacity: float = 1) -> Box:
    """Draws a name and an ink for each series at the top of an area, and returns the room that is left."""
    size, x, y = picture.text_size, area.left, area.top + picture.text_size * 0.7
    for name, ink in entries:
        name = shortened(name, size, max(area.width - 2 * size, size))
        width = 2.2 * size + width_of(name, size)
        x, y = (x, y) if x == area.left or x + width - size <= area.right else (area.left, y + 1.4 * size)
        picture.bar((x, y - 0.4 * size), (x + 0.8 * size, y + 0.4 * size), ink, opacity)
        picture.text((x + 1.2 * size, y), name, "start", "text")
        x += width
    return area._replace(top=y + size) if entries else area
