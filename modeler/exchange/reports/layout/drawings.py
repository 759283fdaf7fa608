"""The SVG of a chart or a diagram as plain shapes, which can be cut into pieces and drawn in any format."""

import io
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, hypot
from typing import Any, NamedTuple

import svgelements

from modeler.diagram.geometry import Box, Polyline, union
from modeler.diagram.rendering.text_metrics import width_of
from modeler.model.fields import Point

_STEPS = 6
"""How many straight lines stand for a curve."""
_MARGIN, _MOST_PIECES = 6, 24


class Paint(NamedTuple):
    """A colour such as "2563EB", and its opacity."""

    colour: str
    opacity: float


class Outline(NamedTuple):
    """A line or an area."""

    points: Polyline
    is_closed: bool
    fill: Paint | None
    stroke: Paint | None
    width: float
    is_dashed: bool

    @property
    def box(self) -> Box:
        xs, ys = zip(*self.points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))


class Label(NamedTuple):
    """One line of text, anchored at a point of its baseline. Upright text reads from the bottom up."""

    at: Point
    text: str
    size: float
    fill: Paint
    anchor: str
    is_upright: bool
    is_bold: bool

    @property
    def box(self) -> Box:
        width, (x, y) = width_of(self.text, self.size), self.at
        start = -{"middle": width / 2, "end": width}.get(self.anchor, 0)
        if self.is_upright:
            return Box(x - self.size, y - start - width, x + self.size / 4, y - start)
        return Box(x + start, y - self.size, x + start + width, y + self.size / 4)


class Drawing(NamedTuple):
    """Shapes from back to front, and the area that shows them."""

    area: Box
    shapes: Sequence[Outline | Label]

    def scale_in(self, room: Point, most: float) -> float:
        return min(room[0] / self.area.width, room[1] / self.area.height, most)

    def placed(self, box: Box) -> Iterator[Outline | Label]:
        """The shapes, moved and scaled so that the area is this box."""
        scale = box.width / self.area.width

        def moved(point: Point) -> Point:
            return box.left + (point[0] - self.area.left) * scale, box.top + (point[1] - self.area.top) * scale

        for shape in self.shapes:
            if isinstance(shape, Label):
                yield shape._replace(at=moved(shape.at), size=shape.size * scale)
            else:
                yield shape._replace(points=tuple(map(moved, shape.points)), width=shape.width * scale)


def read_drawing(svg: str, is_trimmed: bool = False) -> Drawing:
    """Reads SVG of our own making, less its background. If trimmed, the area is no larger than the shapes need."""
    root = svgelements.SVG.parse(io.StringIO(svg), reify=False)
    area, shapes = Box(0, 0, root.width, root.height), list[Outline | Label]()
    for element in root.elements():
        if isinstance(element, svgelements.Text) and element.text and (fill := _paint(element.fill)):
            matrix, is_bold = element.transform, element.values.get("font-weight") in ("bold", "600", "700")
            at, is_upright = matrix.point_in_matrix_space((element.x, element.y)), abs(matrix.b) > abs(matrix.a)
            size = element.font_size * hypot(matrix.a, matrix.b)
            shapes.append(Label((at.x, at.y), element.text, size, fill, element.anchor, is_upright, is_bold))
        elif isinstance(element, svgelements.Shape):
            outlines = _outlines(element)
            shapes += (each for each in outlines if each.stroke or (each.fill and not each.box.grown(2).encloses(area)))
    return Drawing(union(shape.box for shape in shapes).grown(_MARGIN) if is_trimmed and shapes else area, shapes)


def _paint(colour: Any) -> Paint | None:
    return (
        None
        if colour is None or colour.value is None or not colour.opacity
        else Paint(colour.hexrgb[1:].upper(), colour.opacity)
    )


def _outlines(shape: Any) -> Iterator[Outline]:
    width, is_dashed = shape.implicit_stroke_width or 1, "stroke-dasharray" in shape.values
    for subpath in abs(svgelements.Path(shape)).as_subpaths():
        points: list[Point] = []
        for segment in subpath:
            is_straight = isinstance(segment, svgelements.Move | svgelements.Linear)
            steps = _STEPS * (2 if isinstance(segment, svgelements.Arc) and abs(segment.sweep) > 2 else 1)
            ends = [segment.end] if is_straight else (segment.point((step + 1) / steps) for step in range(steps))
            points += ((end.x, end.y) for end in ends)
        if len(points) > 1:
            is_closed = isinstance(subpath[-1], svgelements.Close)
            yield Outline(tuple(points), is_closed, _paint(shape.fill), _paint(shape.stroke), width, is_dashed)


def pieces_of(drawing: Drawing, room: Point) -> list[Drawing]:
    """Cuts a drawing into pieces no larger than the room, row by row, and where it can between the blocks.

    There are none if that would take so many that nobody would read them.
    """
    area = drawing.area
    if ceil(area.width / room[0]) * ceil(area.height / room[1]) > _MOST_PIECES:
        return []
    solid = [
        box
        for shape in drawing.shapes
        if (isinstance(shape, Label) or shape.is_closed) and max((box := shape.box).width, box.height) < 300
    ]
    across = _cuts(area.left, area.right, room[0], [(box.left, box.right) for box in solid])
    down = _cuts(area.top, area.bottom, room[1], [(box.top, box.bottom) for box in solid])
    boxes = (Box(left, top, right, bottom) for top, bottom in pairwise(down) for left, right in pairwise(across))
    return [_cropped(drawing, box) for box in boxes if any(box.holds(each.centre) for each in solid)]


def _cuts(start: float, end: float, room: float, spans: list[Point]) -> list[float]:
    cuts = [start]
    while (rest := end - cuts[-1]) > room:
        even = cuts[-1] + rest / ceil(rest / room)
        places = (cuts[-1] + room * percent / 200 for percent in range(80, 201))
        cuts.append(min(places, key=lambda at: (sum(low - 5 < at < high + 5 for low, high in spans), abs(at - even))))
    return [*cuts, end]


def _cropped(drawing: Drawing, box: Box) -> Drawing:
    def inside(point: Point) -> Point:
        return min(max(point[0], box.left), box.right), min(max(point[1], box.top), box.bottom)

    shapes: list[Outline | Label] = []
    for shape in drawing.shapes:
        if isinstance(shape, Label):
            shapes += [shape] if box.holds(shape.box.centre) else []
        elif box.encloses(shape.box):
            shapes.append(shape)
        elif box.meets(shape.box):
            if shape.fill:
                shapes.append(shape._replace(points=tuple(map(inside, shape.points)), stroke=None))
            lines = _runs_inside(shape.points, box) if shape.stroke else ()
            shapes += (shape._replace(points=tuple(line), fill=None, is_closed=False) for line in lines)
    return Drawing(box, shapes)


def _runs_inside(points: Polyline, box: Box) -> list[list[Point]]:
    """The stretches of a line that lie in a box (Liang and Barsky's clipping)."""
    runs: list[list[Point]] = []
    for (x, y), (to_x, to_y) in pairwise(points):
        dx, dy, first, last = to_x - x, to_y - y, 0.0, 1.0
        for step, room in ((-dx, x - box.left), (dx, box.right - x), (-dy, y - box.top), (dy, box.bottom - y)):
            if step:
                first, last = (max(first, room / step), last) if step < 0 else (first, min(last, room / step))
            elif room < 0:
                last = -1
        if first <= last:
            if first or not runs:
                runs.append([(x + first * dx, y + first * dy)])
            runs[-1].append((x + last * dx, y + last * dy))
    return runs
