"""Carries one picture's layout over: scaled to our shapes, with room made for the blocks that BPMN leaves implicit."""

from collections.abc import Hashable
from statistics import median

import numpy as np

from modeler.diagram.geometry import Box
from modeler.diagram.rendering.shapes import LANE_HEADER, Form
from modeler.model.fields import Point

_GAP, _COLUMN, _MARGIN = 22, 110, 40
_SAMPLE = 300


class Canvas:
    """The points of one picture, by key. Add them all, `scale` them, then place helpers `beside` them."""

    def __init__(self) -> None:
        self._rows: dict[Hashable, int] = {}
        self._added: list[tuple[float, float, float, float]] = []
        self._task_sizes: list[Point] = []
        self._points = np.zeros((0, 4))
        """For each key: x, y, and half the width and height of the shape there, which are 0 for a mere corner."""

    def __contains__(self, key: Hashable) -> bool:
        return key in self._rows

    def __getitem__(self, key: Hashable) -> Point:
        x, y = self._points[self._rows[key], :2]
        return round(x), round(y)

    def add(self, key: Hashable, point: Point, size: Point = (0, 0)) -> None:
        self._rows[key] = len(self._added)
        self._added.append((*point, size[0] / 2, size[1] / 2))

    def add_task_size(self, box: Box) -> None:
        if box.width and box.height:
            self._task_sizes.append((box.width, box.height))

    def add_frame(self, key: Hashable, box: Box) -> None:
        self.add((key, 0), (box.left, box.top))
        self.add((key, 1), (box.right, box.bottom))

    def frame(self, key: Hashable) -> Box:
        return Box(*self[key, 0], *self[key, 1])

    def scale(self) -> bool:
        """Scales the points to fit our shapes.

        Returns False if the shapes lie on top of each other at any scale, as in a file whose positions are all 0.
        """
        self._points = np.array(self._added, dtype=float).reshape(-1, 4)
        width, height = map(median, zip(*self._task_sizes or [(100, 80)], strict=True))
        across = min(max(1.05 * Form.TASK.value[0] / width, 0.5), 4)
        down = min(max(Form.TASK.value[1] / height, 0.85 * across), 1.25 * across)
        tried = [np.array([across, down]) * 1.12**step for step in range(6)]
        crowded = [self._crowded_share(factors) for factors in tried]
        best = next(index for index, share in enumerate(crowded) if share <= min(crowded) + 0.02)
        self._points[:, :2] *= tried[best]
        return crowded[best] < 0.5

    def _crowded_share(self, factors: np.ndarray) -> float:
        shapes = self._points[self._points[:, 2] > 0][:_SAMPLE]
        apart = np.abs(shapes[:, None, :2] - shapes[None, :, :2]) * factors
        touching = (apart < shapes[:, None, 2:] + shapes[None, :, 2:] + 12).all(axis=2)
        return float((touching.sum(axis=1) > 1).mean()) if len(shapes) else 1

    def beside(self, key: Hashable, anchor: Hashable, side: int, size: Point) -> None:
        """Adds a shape left of (-1), right of (1) or below (0) the anchor, making or finding room for it."""
        points, half = self._points, np.array(size) / 2
        x, y, half_width, half_height = points[self._rows[anchor]]
        if side and half_width:
            spot = np.array([x + side * (half_width + _COLUMN / 2 + half[0]), y])
            if self._is_taken(spot, half + np.array([_GAP, 0])):
                points[side * (points[:, 0] - x) > half_width, 0] += side * _COLUMN
        else:
            spots = [np.array([x + _COLUMN * step, y + half_height + 70]) for step in (0, 1, -1, 2, -2)]
            spot = next((spot for spot in spots if not self._is_taken(spot, half + _GAP / 2)), spots[0])
        self._rows[key] = len(points)
        self._points = np.vstack((points, (*spot, *half)))

    def _is_taken(self, spot: np.ndarray, half: np.ndarray) -> bool:
        shapes = self._points[self._points[:, 2] > 0]
        return bool((np.abs(shapes[:, :2] - spot) < shapes[:, 2:] + half).all(axis=1).any())

    def widen(self, frames: list[Hashable]) -> None:
        """Widens lanes to reach past the shapes in them. Those that ended level still do."""
        shapes = self._points[self._points[:, 2] > 0]
        reach: dict[Point, Point] = {}
        for key in frames:
            box = self.frame(key)
            near = (box.left - 2 * _COLUMN < shapes[:, 0]) & (shapes[:, 0] < box.right + 2 * _COLUMN)
            inside = shapes[near & (box.top < shapes[:, 1]) & (shapes[:, 1] < box.bottom)]
            left, right = reach.setdefault((box.left, box.right), (box.left, box.right))
            if len(inside) and box.width > box.height:
                left = min(left, (inside[:, 0] - inside[:, 2]).min() - LANE_HEADER - _GAP)
                reach[box.left, box.right] = left, max(right, (inside[:, 0] + inside[:, 2]).max() + _GAP)
        for key in frames:
            box = self.frame(key)
            self._points[[self._rows[key, 0], self._rows[key, 1]], 0] = reach[box.left, box.right]

    def move_below(self, top: float) -> float:
        """Moves the whole picture to just below `top`, and returns the y at which it then ends."""
        points = self._points
        points[:, :2] += np.array([_MARGIN, top + _MARGIN]) - (points[:, :2] - points[:, 2:]).min(axis=0)
        return float((points[:, 1] + points[:, 3]).max()) + _MARGIN
