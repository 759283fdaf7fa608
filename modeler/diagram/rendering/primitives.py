"""The drawing primitives of a diagram, called marks.

The canvas and every export show the same marks.
An ink is a role of `colours.py`, or a tint of one such as "success/12": 12% of it over the canvas.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from modeler.diagram.geometry import Box, Polyline, between, clamped
from modeler.diagram.rendering.text_metrics import width_of
from modeler.model.fields import Point


class Rect(NamedTuple):
    """A rectangle to draw, with corners rounded by `radius`."""

    box: Box
    radius: float
    fill: str = ""
    stroke: str = ""
    width: float = 1.3
    dashed: bool = False


class Polygon(NamedTuple):
    """A polygon to draw, such as a diamond or an arrowhead."""

    points: Polyline
    fill: str
    stroke: str = ""
    width: float = 1.3


class Line(NamedTuple):
    """A polyline to draw, with rounded corners."""

    points: Polyline
    stroke: str
    width: float = 1.4
    dashed: bool = False


class Text(NamedTuple):
    """One line of text to draw."""

    at: Point
    """The anchor point, on the baseline."""
    text: str
    size: int
    ink: str = "text"
    anchor: Literal["start", "middle", "end"] = "middle"
    upright: bool = False
    """Whether the text is turned to read from the bottom up."""


class Icon(NamedTuple):
    """An icon to draw in a box, by the name of its SVG file."""

    box: Box
    name: str
    ink: str


Mark = Rect | Polygon | Line | Text | Icon
_BEYOND = 24
"""A line that is cut off this far outside an area shows nothing of the cut, with its width and rounded corners."""


def text_box(text: Text) -> Box:
    width, (x, y) = width_of(text.text, text.size), text.at
    left = x - {"start": 0, "middle": width / 2, "end": width}[text.anchor]
    return between(text.at, text.at) if text.upright else Box(left, y - text.size, left + width, y + 3)


def parts_in(marks: Iterable[Mark], area: Box) -> Iterator[Mark]:
    """Yields the marks that may show in an area, with solid lines cut short."""
    near = area.grown(_BEYOND)
    for mark in marks:
        if isinstance(mark, Line) and not mark.dashed:
            if len(points := clamped(mark.points, near)) > 1:
                yield Line(points, mark.stroke, mark.width)
        elif isinstance(mark, Line) or _box_of(mark).meets(near):
            yield mark


def _box_of(mark: Rect | Polygon | Text | Icon) -> Box:
    if isinstance(mark, Polygon):
        xs, ys = zip(*mark.points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))
    return text_box(mark) if isinstance(mark, Text) else mark.box
