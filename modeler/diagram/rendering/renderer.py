"""The marks that draw each shape and flow."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from modeler.diagram.geometry import Box, Polyline, around, towards
from modeler.diagram.rendering.captions import card_caption, task_rows
from modeler.diagram.rendering.colours import INKS, series_role
from modeler.diagram.rendering.primitives import Icon, Line, Mark, Polygon, Rect, Text
from modeler.diagram.rendering.shapes import (
    CAPTION_SIZE,
    LANE_HEADER,
    LINE_HEIGHT,
    NAME_SIZE,
    Form,
    box_of,
    caption_lines,
    form_of,
    icon_of,
    live_box,
    name_lines,
)
from modeler.diagram.rendering.text_metrics import shortened, width_of, wrapped
from modeler.diagram.routing.orthogonal import BOTTOM, TOP, Side
from modeler.model.elements import blocks
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.zones import Zone
from modeler.model.fields import Point
from modeler.model.figure_specs import CASE_TIME_PARTS
from modeler.model.model import Model, Note

FLOW_LABEL_WIDTH = 130

_INKS: dict[type[Element], str] = {
    **dict.fromkeys((blocks.Source, blocks.ProcessStart), "success"),
    **dict.fromkeys((blocks.Acquire, blocks.Release, Resource), "resource"),
    **dict.fromkeys((blocks.Decide, blocks.Split), "warning"),
    **dict.fromkeys((blocks.Activity, blocks.Subprocess), "accent"),
    **dict.fromkeys((blocks.Transport, blocks.Conveyor), "accent"),
    **dict.fromkeys((blocks.Store, blocks.Pull, blocks.Drop, Material), "material"),
}
CASE_PART_INKS = dict(zip(CASE_TIME_PARTS, ("busy", "waiting", "blocked", "idle"), strict=True))
"""The colour role of each part of a case's time."""
STATE_INKS = {
    "processing": "busy",
    "setup": "series0",
    "wrap_up": "series4",
    "travelling_loaded": "series1",
    "travelling_empty": "series6",
    "blocked": "series3",
    "waiting": "waiting",
    "down": "down",
    "maintenance": "series5",
    "idle": "idle",
}
"""The colour role of each state of a resource's unit."""
_DIAMOND_SIGNS: dict[type[Shape], str] = {blocks.Decide: "close"}


def ink_of(element: Element, model: Model) -> str:
    """The colour role that marks an element. A zone shares its own with its Enter and Exit blocks."""
    if isinstance(element, Zone | blocks.EnterZone | blocks.ExitZone):
        name = element.name if isinstance(element, Zone) else element.zone
        return series_role(1 + next((index for index, zone in enumerate(model.zones) if zone.name == name), 0))
    if isinstance(element, blocks.Activity) and form_of(element) is Form.DIAMOND:
        return "warning"
    if isinstance(element, Resource) and element.colour:
        return INKS[element.colour]
    return _INKS.get(type(element), "outline")


def shape_marks(shape: Shape, model: Model, sides_in_use: Collection[Side] = ()) -> list[Mark]:
    """The marks that draw a shape, its body first. A small shape's name keeps off the sides that flows use."""
    box, form, ink = box_of(shape), form_of(shape), ink_of(shape, model)
    if form is Form.TASK:
        return list(_task(shape, box, model))
    if form is Form.CARD:
        return list(_card(shape, box, ink, card_caption(shape, model)))
    if form is Form.LANE:
        return list(_lane(shape, box))
    if isinstance(shape, Note):
        return list(_note(shape, box))
    name = list(_outside_name(shape, box, sides_in_use))
    if caption_lines(shape):
        name[-1] = name[-1]._replace(size=CAPTION_SIZE, ink="muted")
    return [*_small(shape, form, box, ink), *name]


def _lines(lines: Sequence[str], first: Text, height: float = LINE_HEIGHT) -> Iterator[Text]:
    x, y = first.at
    return (first._replace(at=(x, y + height * row), text=line) for row, line in enumerate(lines))


def _task(shape: Shape, box: Box, model: Model) -> Iterator[Mark]:
    yield Rect(box, 10, "block", "outline")
    if isinstance(shape, blocks.Subprocess):
        yield Rect(box.grown(-3), 7.5, "", "outline", 0.7)
    elif isinstance(shape, blocks.Conveyor):
        yield from _belt(live_box(shape))
    room = box.width - 12
    lines = wrapped(shape.name, NAME_SIZE, room, 4)
    rows = task_rows(shape, model, room - 10)[: (3, 3, 2, 1, 0)[len(lines)]]
    height = LINE_HEIGHT * len(lines) + 12 * len(rows) + 2 * bool(rows)
    x, top = box.centre[0], box.top + max(5, 35 - height / 2)
    yield from _lines(lines, Text((x, top + 11), "", NAME_SIZE))
    for row, (icon, ink, text) in enumerate(rows):
        text = shortened(text, CAPTION_SIZE, room - 10)
        left, y = x - (width_of(text, CAPTION_SIZE) + 13) / 2, top + LINE_HEIGHT * len(lines) + 8 + 12 * row
        yield Icon(around((left + 5, y), 11, 11), icon, ink)
        yield Text((left + 13, y + 3.5), text, CAPTION_SIZE, ink, "start")


def card_badge(box: Box) -> Box:
    """The disc on a card that holds its icon."""
    return around((box.left + 23, box.centre[1]), 30, 30)


def _belt(strip: Box) -> Iterator[Mark]:
    yield Rect(strip, strip.height / 2, "outline/8", "outline/45", 1)
    y = strip.centre[1]
    for x in (strip.left + strip.width * share for share in (0.25, 0.5, 0.75)):
        yield Line(((x - 2, y - 3.5), (x + 2, y), (x - 2, y + 3.5)), "outline/45", 1.2)


def _card(shape: Shape, box: Box, ink: str, caption: str) -> Iterator[Mark]:
    yield Rect(box, 12, f"{ink}/7", ink if isinstance(shape, Zone) else f"{ink}/55", 1.2, isinstance(shape, Zone))
    badge = card_badge(box)
    yield Rect(badge, 15, f"{ink}/20")
    yield Icon(badge.grown(-6), icon_of(shape), ink)
    left, room = box.left + 44, box.width - 49
    size = NAME_SIZE if width_of(shape.name, NAME_SIZE) <= room else CAPTION_SIZE
    yield Text((left, box.top + 24), shortened(shape.name, size, room), size, "text", "start")
    yield Text((left, box.top + 38), shortened(caption, CAPTION_SIZE, room), CAPTION_SIZE, "muted", "start")


def _lane(shape: Shape, box: Box) -> Iterator[Mark]:
    yield Rect(box, 4, "outline/3", "outline/35", 1)
    header = box._replace(right=box.left + LANE_HEADER)
    yield Rect(header, 4, "outline/12", "outline/35", 1)
    name = shortened(shape.name, NAME_SIZE, box.height - 12)
    yield Text((header.centre[0] + 4, header.centre[1]), name, NAME_SIZE, upright=True)


def _note(note: Note, box: Box) -> Iterator[Mark]:
    yield Rect(box, 4, "note", "note_border", 1)
    rows = max(1, int((box.height - 14) // (LINE_HEIGHT + 2)))
    first = Text((box.left + 12, box.top + 23), "", NAME_SIZE, "text" if note.text else "muted", "start")
    yield from _lines(wrapped(note.text or note.name, NAME_SIZE, box.width - 24, rows), first, LINE_HEIGHT + 2)


def _small(shape: Shape, form: Form, box: Box, ink: str) -> Iterator[Mark]:
    x, y = box.centre
    if form is Form.DIAMOND:
        yield Polygon(((x, box.top), (box.right, y), (x, box.bottom), (box.left, y)), f"{ink}/14", ink, 1.5)
    else:
        width = 3 if isinstance(shape, blocks.Sink | blocks.ProcessEnd) else 1.5
        yield Rect(box, box.width / 2 if form is Form.CIRCLE else 11, f"{ink}/13", ink, width)
    if isinstance(shape, blocks.Source):
        yield Polygon(((x - 4, y - 6.5), (x + 7, y), (x - 4, y + 6.5)), ink, ink)
    elif isinstance(shape, blocks.Sink):
        yield Rect(around((x, y), 12, 12), 2.5, ink)
    else:
        side = 24 if form is Form.TILE else 21
        yield Icon(around((x, y), side, side), _DIAMOND_SIGNS.get(type(shape), icon_of(shape)), ink)


def _outside_name(shape: Shape, box: Box, sides_in_use: Collection[Side]) -> Iterator[Text]:
    lines, x = name_lines(shape), box.centre[0]
    if BOTTOM not in sides_in_use:
        return _lines(lines, Text((x, box.bottom + 15), "", NAME_SIZE))
    if TOP not in sides_in_use:
        return _lines(lines, Text((x, box.top + 7 - LINE_HEIGHT * len(lines)), "", NAME_SIZE))
    return _lines(name_lines(shape, 76), Text((x - 6, box.bottom + 14), "", NAME_SIZE, "text", "end"))


def flow_marks(flow: Flow, route: Polyline, label: str) -> list[Mark]:
    """The marks that draw a flow, its line first."""
    ink = "flow" if flow.outlet in ("out", "dropped") else "warning"
    line = Line((*route[:-1], towards(route[-1], route[-2], 6)), ink, 2.4 if flow.is_timed else 1.4, ink != "flow")
    return [line, arrow_head(route, ink), *_flow_label(route, label, "muted" if ink == "flow" else ink)]


def arrow_head(route: Sequence[Point], ink: str) -> Polygon:
    tip, (x, y) = towards(route[-1], route[-2], 1.5), towards(route[-1], route[-2], 9.5)
    dx, dy = (tip[0] - x) * 0.45, (tip[1] - y) * 0.45
    return Polygon((tip, (x - dy, y + dx), (x + dy, y - dx)), ink, ink, 1)


def _flow_label(route: Polyline, label: str, ink: str) -> Iterator[Text]:
    """Places a label, preferably above a horizontal segment and off the first, which several flows may share."""

    def merit(index: int) -> float:
        start, end = route[index], route[index + 1]
        return min(math.dist(start, end), 120) * (2.5 if start[1] == end[1] else 1) * (0.3 if index == 0 else 1)

    start, end = list(pairwise(route))[max(range(len(route) - 1), key=merit)]
    length = math.dist(start, end)
    if start[1] == end[1]:
        lines = wrapped(label, CAPTION_SIZE, min(max(length - 14, 56), FLOW_LABEL_WIDTH), 3)
        widest = max((width_of(line, CAPTION_SIZE) for line in lines), default=0)
        x, y = towards(start, end, min(length / 2 - 3, widest / 2 + 22))
        return _lines(lines, Text((x, y + 6 - 12 * len(lines)), "", CAPTION_SIZE, ink), 12)
    lines = wrapped(label, CAPTION_SIZE, 96, 3)
    x, y = towards(start, end, min(length / 2, 50))
    return _lines(lines, Text((x + 6, y + 9 - 6 * len(lines)), "", CAPTION_SIZE, ink, "start"), 12)
