"""Finds a way at right angles from one block to another, around what lies between.

Nearly every way leaves by one side, follows one level or upright channel, and enters by one side.
Trying those in order of promise is far quicker than searching a grid, and gives the lines that a person would draw.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from modeler.diagram.geometry import Box, Polyline, between, simplified, union
from modeler.diagram.routing.a_star import find_path
from modeler.diagram.spatial_index import SpatialIndex
from modeler.model.fields import Point

Side = tuple[int, int]
SIDES = RIGHT, BOTTOM, TOP, LEFT = (1, 0), (0, 1), (0, -1), (-1, 0)

Toll = Callable[[Box], float]
"""Gives a segment's cost beyond its length, as extra length."""

STUB = 20
"""How far a flow runs straight from a block, and how far it keeps from others."""
_BEND, _CROSSING_A_SHAPE = 30, 5000
_REACH, _FAR = 260, 2500
_MOST_CHANNELS, _MOST_A_STAR_OBSTACLES = 14, 120


class End(NamedTuple):
    """The block at one end of a flow, as the router sees it."""

    id: str
    box: Box
    costs: tuple[float, ...]
    """The cost of using each of `SIDES`, as extra length."""
    is_wide: bool
    """Whether a flow may meet a side anywhere, and not only at its middle."""


def port(box: Box, side: Side, distance: float = 0) -> Point:
    x, y = box.centre
    return x + side[0] * (box.width / 2 + distance), y + side[1] * (box.height / 2 + distance)


def side_towards(start: Point, end: Point) -> Side:
    dx, dy = end[0] - start[0], end[1] - start[1]
    return (RIGHT if dx > 0 else LEFT) if abs(dx) >= abs(dy) else BOTTOM if dy > 0 else TOP


def find_route(source: End, target: End, obstacles: SpatialIndex, toll: Toll | None = None) -> Polyline:
    return _Search(source, target, obstacles, toll).best()


def rough_route(source: Box, target: Box) -> Polyline:
    """A quick route from the source's right side to the target's left, which ignores what lies between."""
    start, end = port(source, RIGHT), port(target, LEFT)
    turn = end[0] - STUB
    return (
        simplified((start, (turn, start[1]), (turn, end[1]), end))
        if start != end
        else (start, port(target, LEFT, -0.5))
    )


class _Search:
    def __init__(self, source: End, target: End, obstacles: SpatialIndex, toll: Toll | None) -> None:
        self._source, self._target, self._obstacles = source, target, obstacles
        self._bodies = (source.box.grown(-1), target.box.grown(-1))
        self._toll = toll
        self._prices: dict[tuple[Point, Point], float] = {}
        self._cost = float("inf")
        self._route: Polyline = (port(source.box, RIGHT), port(target.box, LEFT, -0.5))

    def best(self) -> Polyline:
        source, target = self._source, self._target
        (x1, y1), (x2, y2) = source.box.centre, target.box.centre
        least = abs(x2 - x1) + abs(y2 - y1)
        for line, cost in self._straight():
            self._offer(line, least + cost)
        if self._cost < least + _BEND:
            return self._route
        # Loops go over the top and forward detours underneath, so that they don't share a side.
        shunned = BOTTOM if x2 < x1 else TOP
        pairs = sorted(
            (leave_cost + enter_cost + 4 * (leave, enter).count(shunned), leave, enter)
            for leave, leave_cost in zip(SIDES, source.costs, strict=True)
            for enter, enter_cost in zip(SIDES, target.costs, strict=True)
            if source.id != target.id or leave != enter
        )
        # Across a large page any clear way will do, and there are too many shapes to try them all.
        is_hasty = least > _FAR and not self._toll
        for far in (False, True):
            for cost, leave, enter in pairs[: 4 if is_hasty else None]:
                if is_hasty and self._cost < least + _CROSSING_A_SHAPE:
                    return self._route
                if least + cost + _BEND * (1 + far) < self._cost:
                    self._try_sides(leave, enter, cost, far)
        if self._cost > least + _CROSSING_A_SHAPE and not is_hasty and len(self._nearby) <= _MOST_A_STAR_OBSTACLES:
            self._try_a_star(pairs)
        return self._route

    def _try_a_star(self, pairs: list[tuple[float, Side, Side]]) -> None:
        def is_open(a: Point, b: Point) -> bool:
            return self._price((a, b)) < _CROSSING_A_SHAPE

        source, target = self._source.box, self._target.box
        for cost, leave, enter in pairs:
            a, b = (port(source, leave), port(source, leave, STUB)), (port(target, enter, STUB), port(target, enter))
            if is_open(*a) and is_open(*b):
                if way := find_path(a[1], b[0], [box.grown(STUB) for box in self._nearby], is_open):
                    self._offer(line := simplified((a[0], *way, b[1])), cost + _length(line))
                return

    def _straight(self) -> Iterator[tuple[Polyline, float]]:
        source, target = self._source, self._target
        a, b = source.box, target.box
        for axis in (0, 1):
            across = 1 - axis
            for centred, other in ((source, target), (target, source)):
                level = centred.box.centre[across]
                play = (other.box[across + 2] - other.box[across]) / 2 - 12 if other.is_wide else 4
                if abs(level - other.box.centre[across]) <= play and (a[axis + 2] < b[axis] or b[axis + 2] < a[axis]):
                    ends = (a[axis + 2], b[axis]) if a[axis] < b[axis] else (a[axis], b[axis + 2])
                    line = tuple((level, end) if axis else (end, level) for end in ends)
                    leave, enter = side_towards(*line), side_towards(line[1], line[0])
                    yield line, source.costs[SIDES.index(leave)] + target.costs[SIDES.index(enter)]
                    break

    def _try_sides(self, leave: Side, enter: Side, cost: float, far: bool) -> None:
        source, target = self._source.box, self._target.box
        start, end = port(source, leave), port(target, enter)
        a, b = port(source, leave, STUB), port(target, enter, STUB)
        if leave == RIGHT and enter == LEFT and start[0] + 8 < end[0] < start[0] + 2 * STUB:
            a, b = ((start[0] + end[0]) / 2, a[1]), ((start[0] + end[0]) / 2, b[1])
            cost += _BEND * (end[0] - start[0] < 1.5 * STUB)
        middle = max((a[0] + b[0]) / 2, b[0] - 2 * STUB), (a[1] + b[1]) / 2
        xs, ys = self._channels if far else ((middle[0], b[0], a[0]), (middle[1], b[1], a[1]))
        cost += sum(abs(p - q) for p, q in zip((*start, *end), (*source.centre, *target.centre), strict=True))
        for first, second in [((x, a[1]), (x, b[1])) for x in xs] + [((a[0], y), (b[0], y)) for y in ys]:
            points = (start, a, first, second, b, end)
            length = _length(points)
            if cost + length + _BEND < self._cost:
                line = simplified(points)
                # A way that doubles back on itself comes out shorter.
                if _length(line) > length - 0.01:
                    self._offer(line, cost + length + _BEND * (len(line) - 2))

    def _offer(self, line: Polyline, cost: float) -> None:
        for segment in pairwise(line):
            if cost < self._cost:
                cost += self._price(segment)
        if cost < self._cost - 0.01 and len(line) > 1:  # Between blocks that touch, a way may shrink to a point.
            self._cost, self._route = cost, line

    def _price(self, segment: tuple[Point, Point]) -> float:
        if segment not in self._prices:
            box, own = between(*segment), (self._source.id, self._target.id)
            others = (key not in own for key, _ in self._obstacles.meeting(box.grown(5)))
            is_blocked = any(map(box.meets, self._bodies)) or any(others)
            self._prices[segment] = _CROSSING_A_SHAPE if is_blocked else self._toll(box) if self._toll else 0
        return self._prices[segment]

    @cached_property
    def _nearby(self) -> set[Box]:
        area = union((self._source.box, self._target.box)).grown(2 * STUB, _REACH)
        return {box for _, box in self._obstacles.meeting(area)}

    @cached_property
    def _channels(self) -> tuple[list[float], list[float]]:
        """Upright and level lines that pass just clear of what lies around, the nearest to the ends first."""
        ends = (self._source.box, self._target.box)
        nearby = self._nearby

        def clear_of_shapes(axis: int) -> list[float]:
            a, b = (end.centre[axis] for end in ends)
            lines = {box[axis] - STUB for box in nearby} | {box[axis + 2] + STUB for box in nearby}
            return sorted(lines, key=lambda line: (min(abs(line - a), abs(line - b)), line))[:_MOST_CHANNELS]

        return clear_of_shapes(0)[: _MOST_CHANNELS // 2], clear_of_shapes(1)


def _length(line: Sequence[Point]) -> float:
    return sum([abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(line)])


def through_bends(source: End, target: End, bends: Sequence[Point]) -> Polyline | None:
    """The line through corners that were placed by hand. None if the blocks now cover them all."""
    corners = [bend for bend in bends if not source.box.holds(bend) and not target.box.holds(bend)]
    if not corners:
        return None
    points = [*_lead(source, corners[0]), *corners, *reversed(_lead(target, corners[-1]))]
    squared = points[:1]
    for x, y in points[1:]:
        squared += [(x, squared[-1][1]), (x, y)]
    line = simplified(squared)
    return line if len(line) > 1 else None


def _lead(end: End, corner: Point) -> list[Point]:
    """The points of a line from a block to just before a corner that was placed by hand."""
    box, (x, y) = end.box, corner
    reach = box.grown(-8) if end.is_wide else between(box.centre, box.centre).grown(4)
    if reach.left <= x <= reach.right:
        return [(x, box.top if y < box.top else box.bottom)]
    if reach.top <= y <= reach.bottom:
        return [(box.left if x < box.left else box.right, y)]
    if box.left <= x <= box.right:
        return [port(box, TOP if y < box.top else BOTTOM), (box.centre[0], y)]
    return [port(box, LEFT if x < box.left else RIGHT), (x, box.centre[1])]
