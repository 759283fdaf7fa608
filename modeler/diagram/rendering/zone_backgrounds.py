"""The coloured background behind the blocks of each zone."""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from modeler.diagram.geometry import Box, Polyline, between, union
from modeler.diagram.rendering.primitives import Rect

_MARGIN, _NESTING = 14, 8
_MOST_FILLED = 100


class ZoneBackground(NamedTuple):
    """The rectangles that are drawn behind a zone's blocks, and the box around them all."""

    box: Box
    marks: tuple[Rect, ...]


class Way(NamedTuple):
    """A flow within a zone."""

    ends: Box
    route: Polyline


def nesting_depths(members: Mapping[str, set[str]]) -> dict[str, int]:
    """How many zones lie within each, up to three, so that an outer one can be drawn wider."""
    depths: dict[str, int] = {}
    for zone in sorted(members, key=lambda zone: len(members[zone])):
        inner = (depth for other, depth in depths.items() if members[other] and members[other] <= members[zone])
        depths[zone] = min(3, max(inner, default=-1) + 1)
    return depths


def zone_background(
    ink: str, depth: int, boxes: list[Box], ways: Iterable[Way], is_clear: Callable[[Box], bool]
) -> ZoneBackground:
    """Makes a zone's background: one rounded area if no other block would lie in it, else pieces that avoid those."""
    margin = _MARGIN + _NESTING * depth
    whole = union(boxes).grown(margin)
    if is_clear(whole):
        return ZoneBackground(whole, (Rect(whole, margin + 2, f"{ink}/8", f"{ink}/60", 1.2, dashed=True),))
    pieces = [box.grown(margin) for box in boxes]
    for ends, route in ways:
        if len(boxes) <= _MOST_FILLED and is_clear(ends.grown(margin)):
            pieces.append(ends.grown(margin))
        else:
            pieces += [between(*segment).grown(margin) for segment in pairwise(route)]
    # Each piece is drawn a little larger and darker first, which leaves an outline around them all.
    rims = (Rect(piece.grown(1), margin + 1, f"{ink}/40") for piece in pieces)
    return ZoneBackground(union(pieces).grown(1), (*rims, *(Rect(piece, margin, f"{ink}/8") for piece in pieces)))
