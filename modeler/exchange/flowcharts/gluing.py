"""Finds the shapes that each connector joins, also where it only touches them or runs into another line."""

from dataclasses import dataclass
from itertools import filterfalse, pairwise

import numpy as np
from numpy.typing import NDArray

from modeler.diagram.geometry import Box
from modeler.exchange.flowcharts.sheets import Connector, Shape, Sheet
from modeler.exchange.imported import Remark
from modeler.model.fields import Point

REACH = 12
"""How far, in pixels, a line may end from what it touches. An arrow that touches nothing reaches twice as far."""

_LONGEST_CHAIN = 50


@dataclass(eq=False)
class Arrow:
    """A connector with the shapes that it leads from and to."""

    source: Shape
    target: Shape
    line: Connector
    text: str
    is_loose: bool = False
    """Whether an end only touches its shape."""

    @property
    def label(self) -> str:
        return f"Connector from {self.source.label} to {self.target.label}"


class Boxes:
    """Looks shapes up by where they are."""

    def __init__(self, shapes: list[Shape]) -> None:
        self._shapes = sorted(shapes, key=lambda shape: shape.area)
        self._left, self._top, self._right, self._bottom = (
            np.array([s.box for s in self._shapes]).reshape(-1, 4).T.copy()
        )

    def _those(self, mask: NDArray[np.bool_]) -> list[Shape]:
        return [self._shapes[index] for index in np.flatnonzero(mask)]

    def near(self, point: Point, reach: float = 0) -> list[Shape]:
        """The shapes that hold a point or come within reach of it, the smallest first."""
        x, y = point
        across = (self._left <= x + reach) & (self._right >= x - reach)
        return self._those(across & (self._top <= y + reach) & (self._bottom >= y - reach))

    def around(self, shape: Shape) -> list[Shape]:
        """The larger shapes that a shape lies in, the smallest first."""
        return [each for each in self.near(shape.box.centre) if each.area > shape.area and _covers(each.box, shape.box)]


def _covers(outer: Box, inner: Box) -> bool:
    return outer.grown(REACH).encloses(inner)


def _depth(box: Box, point: Point) -> float:
    """How far a point lies inside a box. It is negative outside."""
    return min(point[0] - box.left, box.right - point[0], point[1] - box.top, box.bottom - point[1])


class Lines:
    """Looks connectors up by where they run."""

    def __init__(self, connectors: list[Connector]) -> None:
        segments = [(line, a, b) for line in connectors for a, b in pairwise(line.points)]
        self._owners = [line for line, _, _ in segments]
        self._starts = np.array([complex(*a) for _, a, _ in segments], dtype=complex)
        self._spans = np.array([complex(*b) for _, _, b in segments], dtype=complex) - self._starts
        self._squares = np.maximum(np.abs(self._spans) ** 2, 1e-9)

    def near(self, point: Point, reach: float) -> list[Connector]:
        """The connectors that pass within reach of a point, the nearest first."""
        offsets = complex(*point) - self._starts
        shares = np.clip((offsets * self._spans.conj()).real / self._squares, 0, 1)
        close = np.flatnonzero((distances := np.abs(offsets - shares * self._spans)) <= reach)
        return list(dict.fromkeys(self._owners[index] for index in close[np.argsort(distances[close], kind="stable")]))


def arrows_of(sheet: Sheet, remarks: list[Remark]) -> list[Arrow]:
    """The connectors of a page, each in the direction of its arrowhead."""
    return _Gluing(sheet, remarks).arrows()


class _Gluing:
    def __init__(self, sheet: Sheet, remarks: list[Remark]) -> None:
        self._sheet, self._remarks = sheet, remarks
        self._boxes = Boxes([shape for shape in sheet.shapes if shape.role != "frame"])
        self._lines = Lines(sheet.connectors)
        self._touching: set[Connector] = set()
        self._ends = {line: self._oriented(line) for line in sheet.connectors}

    def _oriented(self, line: Connector) -> list[Shape | Connector | None]:
        """What a line leads from, and to. Without an arrowhead at a shape, it leads from there into another line."""
        start, end = self._end(line, 0), self._end(line, 1)
        leaves_shape = not any(line.arrows) and isinstance(start, Connector) and isinstance(end, Shape)
        return [end, start] if line.arrows == (True, False) or leaves_shape else [start, end]

    def _is_middle_piece(self, line: Connector) -> bool:
        return not any(line.arrows) and all(isinstance(end, Connector) for end in self._ends.get(line, (None,)))

    def _end(self, line: Connector, side: int) -> Shape | Connector | None:
        if isinstance(glued := line.ends[side], Shape) and glued.role == "frame":
            inside = [each for each in self._sheet.shapes if each.is_step and _covers(glued.box, each.box)]
            largest = max(inside, key=lambda shape: shape.area, default=None)
            is_one_shape = largest and (largest.area > glued.area / 2 or len(inside) == 1)
            return largest if is_one_shape else glued
        if glued or not line.points:
            return glued
        point = line.points[-side]
        near = [each for each in self._boxes.near(point, REACH) if each is not line.ends[1 - side]]
        # A line that ends in the open space of a lane or a large box does not touch it.
        near = [each for each in near if _depth(each.box, point) < (REACH if each.role == "lane" else 4 * REACH)]
        solid = [each for each in near if each.role not in ("lane", "text")]
        found: Shape | Connector | None = min(solid, key=lambda each: abs(_depth(each.box, point)), default=None)
        found = found or next((other for other in self._lines.near(point, REACH / 2) if other is not line), None)
        found = found or next((each for each in near if each.role == "text" or line.kind == "message"), None)
        if not found and any(line.arrows):
            steps = (each for each in self._boxes.near(point, 2 * REACH) if each.is_step and each not in line.ends)
            found = next((each for each in steps if _depth(each.box, point) < 0), None)
        if found:
            self._touching.add(line)
        return found

    def _shape_at(self, line: Connector, side: int) -> tuple[Shape | None, list[Connector]]:
        """The shape at which a line starts (0) or ends (1), and the other lines through which it does so."""
        chain = [line]
        while isinstance(end := self._ends.get(chain[-1], (None, None))[side], Connector):
            if end in chain and self._is_middle_piece(chain[-1]):  # It has no direction of its own.
                end = self._ends[chain[-1]][1 - side]
            if not isinstance(end, Connector) or end in chain or len(chain) > _LONGEST_CHAIN:
                return None, []
            chain.append(end)
        return end, chain[1:]

    def arrows(self) -> list[Arrow]:
        found: dict[object, Arrow] = {}
        for line in filterfalse(self._is_middle_piece, self._sheet.connectors):
            (source, before), (target, after) = self._shape_at(line, 0), self._shape_at(line, 1)
            if not source or not target:
                self._list_loose(line, source, target)
                continue
            if source is target and line in self._touching and not (any(line.arrows) and line.points[2:]):
                continue  # It is drawn on a shape, as a stroke of a symbol is.
            # The pieces of a line that was drawn in several are one arrow.
            is_piece = before or after or any(isinstance(end, Connector) for end in self._ends[line])
            key = (source, target) if is_piece or (source, target) not in found else line
            arrow = found.setdefault(key, Arrow(source, target, line, ""))
            arrow.text = arrow.text or line.text
            arrow.line = line if any(line.arrows) and not any(arrow.line.arrows) else arrow.line
            arrow.is_loose |= line in self._touching
        return list(found.values())

    def _list_loose(self, line: Connector, source: Shape | None, target: Shape | None) -> None:
        if known := source or target:
            place = f"Connector {'from' if source else 'to'} {known.label}"
            self._remarks.append(Remark("Left out", place, "its other end touches nothing."))
        elif line.text or any(line.arrows):
            place = f'Connector "{line.text[:60]}"' if line.text else "Connector"
            self._remarks.append(Remark("Left out", place, "it joins no two shapes."))
