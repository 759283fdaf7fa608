"""The tinted ground under the blocks of each zone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from modeler.diagram.geometry import Box, Polyline, union
from modeler.diagram.marks import Line, Mark, Rect

MARGIN = 14
NESTING = 8


class Tint(NamedTuple):
    box: Box
    marks: tuple[Mark, ...]


def nesting_depths(members: Mapping[str, set[str]]) -> dict[str, int]:
    """How many zones lie within each, up to three, so that an outer one can be drawn wider."""
    depths: dict[str, int] = {}
    for zone in sorted(members, key=lambda zone: len(members[zone])):
        inner = (depth for other, depth in depths.items() if members[other] and members[other] <= members[zone])
        depths[zone] = min(3, max(inner, default=-1) + 1)
    return depths


def enclosure(boxes: Sequence[Box], depth: int) -> Box:
    return union(boxes).grown(MARGIN + NESTING * depth)


def tint(ink: str, depth: int, boxes: Sequence[Box], lines: Sequence[Polyline], is_alone: bool) -> Tint:
    """One rounded area if no other block would lie in it; else a halo that follows the blocks and their flows."""
    whole = enclosure(boxes, depth)
    if is_alone:
        return Tint(whole, (Rect(whole, 16 + NESTING * depth, f"{ink}/8", f"{ink}/60", 1.2, dashed=True),))
    margin = 9 + 5 * depth
    halos = (Rect(box.grown(margin), 16, f"{ink}/14") for box in boxes)
    bands = (Line(line, f"{ink}/14", 2 * margin) for line in lines)
    corners = (Box(*point, *point).grown(margin) for line in lines for point in line)
    return Tint(union([whole, *corners]), (*halos, *bands))
