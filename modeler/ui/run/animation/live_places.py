"""Where at a block its tokens go, so that they cover no name and no other shape."""

from typing import NamedTuple

from modeler.diagram.geometry import Box, around
from modeler.diagram.page import Page
from modeler.diagram.rendering.primitives import Text, text_box
from modeler.diagram.rendering.shapes import form_of, live_box

_REACH = 110
"""How far from a shape the words of others are looked for."""
_SMALL_WIDTH, _HEIGHT = 72, 12


class LivePlaces(NamedTuple):
    """The strips of one block in which a run is shown."""

    work: Box | None
    """Inside a task. A small shape has no room, and shows one token at its centre."""
    queue: Box


def live_places(page: Page, key: str) -> LivePlaces:
    """The queue goes below a task or above a small shape, or else where it covers the least."""
    shape, box = page.shapes[key], page.boxes[key]
    near, x = box.grown(_REACH), box.centre[0]
    shapes = page.shapes_in(near)
    marks = (mark for other in (*shapes, *page.flows_in(near)) for mark in page.marks(other))
    taken = [text_box(mark) for mark in marks if isinstance(mark, Text)]
    taken += [page.boxes[other] for other in shapes if other != key]
    if is_small := form_of(shape).is_small:
        own = [text_box(mark) for mark in page.marks(key) if isinstance(mark, Text)]
        top, bottom = min([box.top, *(each.top for each in own)]), max([box.bottom, *(each.bottom for each in own)])
        strips = [around((x, y), _SMALL_WIDTH, _HEIGHT) for y in (box.top - 11, top - 9, bottom + 9)]
    else:
        heights = (box.bottom + 11, box.top - 11, box.bottom + 25)
        strips = [around((x, y), box.width - 8, _HEIGHT) for y in heights]
    queue = min(strips, key=lambda strip: sum(_overlap(strip, other) for other in taken))
    return LivePlaces(None if is_small else live_box(shape), queue)


def _overlap(one: Box, other: Box) -> float:
    across = min(one.right, other.right) - max(one.left, other.left)
    return max(across, 0) * max(min(one.bottom, other.bottom) - max(one.top, other.top), 0)
