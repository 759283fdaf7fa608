"""The outline, size and icon of each kind of element."""

from enum import Enum

from modeler.diagram.geometry import Box, around
from modeler.diagram.rendering.text_metrics import shortened, width_of, wrapped
from modeler.model.elements import blocks
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.collections import Group, Join
from modeler.model.elements.looks import SYMBOLS
from modeler.model.elements.resources import Lane, Resource
from modeler.model.fields import Point, tag_of
from modeler.model.model import Note

NAME_SIZE, CAPTION_SIZE = 12, 10
LINE_HEIGHT = 14
LABEL_WIDTH = 104
"""The width at which the name beside a small shape wraps."""
LANE_HEADER = 30
_FARTHEST = 10_000_000


class Form(Enum):
    """The outlines that a shape can have, each with its usual width and height."""

    TASK = (116, 80)
    CIRCLE = (40, 40)
    DIAMOND = (48, 48)
    TILE = (44, 44)
    CARD = (156, 60)
    LANE = (960, 200)
    NOTE = (200, 80)

    @property
    def is_small(self) -> bool:
        """Whether a shape of this form has its name outside it."""
        return self in (Form.CIRCLE, Form.DIAMOND, Form.TILE)


_FORMS: dict[type[Shape], Form] = {
    **dict.fromkeys((blocks.Activity, blocks.Subprocess), Form.TASK),
    **dict.fromkeys((blocks.Source, blocks.Sink, blocks.ProcessStart, blocks.ProcessEnd), Form.CIRCLE),
    **dict.fromkeys((blocks.Decide, blocks.Split), Form.DIAMOND),
    **dict.fromkeys((blocks.Transport, blocks.Conveyor), Form.TASK),
    Lane: Form.LANE,
    Note: Form.NOTE,
}


def form_of(shape: Shape) -> Form:
    if (
        isinstance(shape, blocks.Activity)
        and isinstance(shape.collect, Join)
        and not (shape.duration or shape.resources)
    ):
        return Form.DIAMOND
    return _FORMS.get(type(shape), Form.TILE if isinstance(shape, blocks.Block) else Form.CARD)


def symbol_icon(name: str | None) -> str | None:
    """The icon to draw for a field that names one of the program's symbols. None if it names anything else."""
    return f"symbols/{name}" if name in SYMBOLS else None


def icon_of(element: Element) -> str:
    if isinstance(element, blocks.Activity) and element.collect:
        return "batch" if isinstance(element.collect, Group) else tag_of(type(element.collect))
    if isinstance(element, Resource) and (icon := symbol_icon(element.icon) or element.category):
        return icon
    return tag_of(type(element))


def size_of(shape: Shape) -> Point:
    """A shape's width and height. A note is never too low for its text."""
    if not isinstance(shape, Lane | Note):
        return form_of(shape).value
    usual = Form.LANE.value if isinstance(shape, Lane) else (200 if len(shape.text) < 120 else 320, 0)
    width, height = (min(max(length, 40), _FARTHEST) for length in shape.size or usual)
    if isinstance(shape, Note):
        height = max(height, 22 + (LINE_HEIGHT + 2) * len(wrapped(shape.text, NAME_SIZE, width - 24, 60)))
    return width, height


def box_of(shape: Shape) -> Box:
    (x, y), (width, height) = shape.position or (0, 0), size_of(shape)
    if abs(x) > _FARTHEST or abs(y) > _FARTHEST:
        x, y = min(max(x, -_FARTHEST), _FARTHEST), min(max(y, -_FARTHEST), _FARTHEST)
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def name_lines(shape: Shape, width: float = LABEL_WIDTH) -> tuple[str, ...]:
    """The name of a small shape, wrapped into lines, and then any caption."""
    return wrapped(shape.name, NAME_SIZE, width, 3) + caption_lines(shape, width)


def caption_lines(shape: Shape, width: float = LABEL_WIDTH) -> tuple[str, ...]:
    """What stands under the name of a small shape. No flow shows where a pull takes its tokens from."""
    return (shortened(f"from {shape.from_ or '?'}", CAPTION_SIZE, width),) if isinstance(shape, blocks.Pull) else ()


def footprint(shape: Shape) -> Box:
    """A shape's box, together with its name if that stands below it."""
    box = box_of(shape)
    if not form_of(shape).is_small:
        return box
    lines = name_lines(shape)
    spare = max((width_of(line, NAME_SIZE) - box.width for line in lines), default=0)
    return box.grown(max(spare, 0) / 2, 0)._replace(bottom=box.bottom + 4 + LINE_HEIGHT * len(lines))


def live_box(shape: Shape) -> Box:
    """The strip that is kept free for a run's counts: inside a task or card, and above a small shape."""
    box, form = box_of(shape), form_of(shape)
    if form.is_small:
        return around((box.centre[0], box.top - 11), 60, 16)
    return Box(box.left + (44 if form is Form.CARD else 8), box.bottom - 19, box.right - 8, box.bottom - 4)
