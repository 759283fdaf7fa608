"""The few things that a diagram is drawn with. The canvas and every export show the same marks.

An ink is a role of `colours.py`, or a tint of one such as "success/12": 12% of it over the canvas.
"""

from typing import Literal, NamedTuple

from modeler.diagram.geometry import Box, Polyline
from modeler.model.fields import Point


class Rect(NamedTuple):
    box: Box
    radius: float
    fill: str = ""
    stroke: str = ""
    width: float = 1.3
    dashed: bool = False


class Polygon(NamedTuple):
    points: Polyline
    fill: str
    stroke: str = ""
    width: float = 1.3


class Line(NamedTuple):
    """Its corners are rounded."""

    points: Polyline
    stroke: str
    width: float = 1.4
    dashed: bool = False


class Text(NamedTuple):
    at: Point
    """On the baseline."""
    text: str
    size: int
    ink: str = "text"
    anchor: Literal["start", "middle", "end"] = "middle"
    upright: bool = False
    """Reads from the bottom up."""


class Icon(NamedTuple):
    box: Box
    name: str
    ink: str


Mark = Rect | Polygon | Line | Text | Icon
