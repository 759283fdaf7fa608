"""The marks that show that a shape or flow was added, removed or changed. Each kind has a sign as well as a colour."""

from collections.abc import Iterator

from modeler.diagram.geometry import Box, Polyline, around, middle_of, towards
from modeler.diagram.rendering.primitives import Line, Mark, Rect
from modeler.diagram.rendering.renderer import arrow_head
from modeler.model.fields import Point
from modeler.model.scenarios.differences import Kind

INKS: dict[Kind, str] = {"added": "success", "removed": "error", "changed": "warning"}
_NAMED_INSIDE = 80
"""A narrower shape has its name above or below it, where a sign must not go."""
_SIGNS: dict[Kind, tuple[Polyline, ...]] = {
    "added": (((-4, 0), (4, 0)), ((0, -4), (0, 4))),
    "removed": (((-4, 0), (4, 0)),),
    "changed": (((-4, 3), (0, -4)), ((0, -4), (4, 3)), ((4, 3), (-4, 3))),
}


def sign_marks(kind: Kind, centre: Point) -> Iterator[Mark]:
    """A disc with a plus, a minus or a delta."""
    yield Rect(around(centre, 17, 17), 8.5, INKS[kind], "canvas", 1.5)
    for stroke in _SIGNS[kind]:
        yield Line(tuple((centre[0] + x, centre[1] + y) for x, y in stroke), "canvas", 1.7)


def shape_difference_marks(kind: Kind, box: Box) -> list[Mark]:
    frame = box.grown(4)
    is_small = box.width < _NAMED_INSIDE
    corner = (frame.left - 3, frame.top + 9) if is_small else (frame.left + 1, frame.top + 1)
    return [Rect(frame, 13, "", INKS[kind], 2, kind == "removed"), *sign_marks(kind, corner)]


def flow_difference_marks(kind: Kind, route: Polyline, has_sign: bool) -> list[Mark]:
    line = Line((*route[:-1], towards(route[-1], route[-2], 6)), INKS[kind], 2.2, kind == "removed")
    return [line, arrow_head(route, INKS[kind]), *(sign_marks(kind, middle_of(route)) if has_sign else ())]
