"""The last resort for a flow: an A* search along the edges of the shapes in its way, with any number of bends."""

from bisect import bisect_left
from collections.abc import Callable, Collection
from heapq import heappop, heappush

from modeler.diagram.geometry import Box
from modeler.model.fields import Point

_MOST_STEPS = 1500
_GREED = 1.5
_BEND = 80

_State = tuple[int, int, int]
"""The indexes of a crossing of two lines, and the axis along which it was reached."""


def find_path(start: Point, end: Point, walls: Collection[Box], is_open: Callable[[Point, Point], bool]) -> list[Point]:
    """Returns the corners of a path from `start` to `end`, both included, or none if no path is found soon."""
    xs, ys = (
        sorted({start[axis], end[axis], *(wall[side] for wall in walls for side in (axis, axis + 2))})
        for axis in (0, 1)
    )
    queue: list[tuple[float, float, _State, _State | None]] = [
        (0, 0, (bisect_left(xs, start[0]), bisect_left(ys, start[1]), 0), None)
    ]
    came_from: dict[_State, _State | None] = {}
    while queue and len(came_from) < _MOST_STEPS:
        _, cost, state, before = heappop(queue)
        column, row, axis = state
        if state in came_from or (before and not is_open((xs[before[0]], ys[before[1]]), (xs[column], ys[row]))):
            continue
        came_from[state] = before
        if (xs[column], ys[row]) == end:
            way = [state]
            while before := came_from[way[-1]]:
                way.append(before)
            return [(xs[column], ys[row]) for column, row, _ in reversed(way)]
        for onward in ((column + 1, row, 0), (column - 1, row, 0), (column, row + 1, 1), (column, row - 1, 1)):
            if 0 <= onward[0] < len(xs) and 0 <= onward[1] < len(ys) and onward not in came_from:
                x, y = xs[onward[0]], ys[onward[1]]
                spent = cost + abs(x - xs[column]) + abs(y - ys[row]) + _BEND * (onward[2] != axis)
                heappush(queue, (spent + _GREED * (abs(x - end[0]) + abs(y - end[1])), spent, onward, state))
    return []
