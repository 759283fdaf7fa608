"""Boxes and lines. The y axis points down."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from modeler.model.fields import Point

Polyline = tuple[Point, ...]

GRID = 10


class Box(NamedTuple):
    """A rectangle with level and upright sides."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def encloses(self, other: "Box") -> bool:
        return self.holds(other[:2]) and self.holds(other[2:])

    def meets(self, other: "Box") -> bool:
        return self[0] <= other[2] and other[0] <= self[2] and self[1] <= other[3] and other[1] <= self[3]


def around(centre: Point, width: float, height: float) -> Box:
    return Box(centre[0] - width / 2, centre[1] - height / 2, centre[0] + width / 2, centre[1] + height / 2)


def between(a: Point, b: Point) -> Box:
    (left, top), (right, bottom) = a, b
    if left > right:
        left, right = right, left
    return Box(left, top, right, bottom) if top <= bottom else Box(left, bottom, right, top)


def union(boxes: Iterable[Box]) -> Box:
    """The smallest box around the boxes, of which there must be at least one."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def on_grid(point: Point) -> Point:
    return round(point[0] / GRID) * GRID, round(point[1] / GRID) * GRID


def towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def nearest_on(line: Sequence[Point], point: Point) -> tuple[float, int, Point]:
    """The distance to a line of level and upright segments, the index of the nearest segment, and the place on it."""
    boxes = (between(a, b) for a, b in pairwise(line))
    places = ((min(max(point[0], box.left), box.right), min(max(point[1], box.top), box.bottom)) for box in boxes)
    return min((math.dist(place, point), index, place) for index, place in enumerate(places))


def nearest_between(start: Point, end: Point, point: Point) -> Point:
    """The place on a straight line between two ends, at any angle, that is nearest to a point."""
    length = math.dist(start, end)
    along = ((point[0] - start[0]) * (end[0] - start[0]) + (point[1] - start[1]) * (end[1] - start[1])) / (length or 1)
    return towards(start, end, min(max(along, 0), length))


def middle_of(line: Sequence[Point]) -> Point:
    """The midpoint of a line's longest segment."""
    return between(*max(pairwise(line), key=lambda segment: math.dist(*segment))).centre


def simplified(points: Iterable[Point]) -> Polyline:
    """The line through the points, without those that are not corners."""
    kept: list[Point] = []
    for point in points:
        if len(kept) > 1 and (kept[-2][0] == kept[-1][0] == point[0] or kept[-2][1] == kept[-1][1] == point[1]):
            kept.pop()
        if not kept or point != kept[-1]:
            kept.append(point)
    return tuple(kept)


def clamped(line: Sequence[Point], box: Box) -> Polyline:
    """Confines a line of level and upright segments to a box. What lay outside runs along the box's edge."""
    left, top, right, bottom = box
    return simplified(
        (left if x < left else right if x > right else x, top if y < top else bottom if y > bottom else y)
        for x, y in line
    )


def rounded_corners(line: Sequence[Point], radius: float = 8) -> Iterator[tuple[Point, Point, Point]]:
    """For each corner: where its curve begins, the corner itself, and where the curve ends."""
    for before, corner, after in zip(line, line[1:], line[2:], strict=False):
        reach = min(radius, math.dist(before, corner) / 2, math.dist(corner, after) / 2)
        yield towards(corner, before, reach), corner, towards(corner, after, reach)
