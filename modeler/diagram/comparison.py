"""Two diagrams in one picture, with their differences marked. The window, `modeler diff` and reports all show this."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from modeler.diagram.geometry import Box, around, union
from modeler.diagram.layout import lay_out
from modeler.diagram.page import Page
from modeler.diagram.rendering.colours import LIGHT, Colours
from modeler.diagram.rendering.difference_marks import INKS, flow_difference_marks, shape_difference_marks, sign_marks
from modeler.diagram.rendering.primitives import Line, Mark, Rect, Text
from modeler.diagram.rendering.shapes import footprint
from modeler.diagram.rendering.svg import svg_of
from modeler.diagram.rendering.text_metrics import shortened, width_of, wrapped
from modeler.model.elements.base import Shape
from modeler.model.elements.flows import Flow
from modeler.model.fields import Point
from modeler.model.model import Model, Process
from modeler.model.scenarios.differences import Kind, ModelDifference, differences

_MARGIN, _HEADING, _LINE, _LEAST_WIDTH = 24, 30, 21, 680
_TITLE_SIZE, _WORDS_SIZE, _TAG_SIZE, _TAG_LINE = 20, 14, 13, 16
_MOST_LISTED = 12


class Side(NamedTuple):
    """One of the two diagrams."""

    title: str
    model: Model
    tags: Mapping[str, tuple[Sequence[str], str]] = {}
    """Lines of text to put below shapes, with their ink, by the shape's id."""


class Drawing(NamedTuple):
    """A picture: its area, and its layers of marks, each with the offset by which it is moved."""

    area: Box
    layers: list[tuple[Point, list[Mark]]]


def comparison_svg(
    before: Side, after: Side, page: str | None = None, colours: Colours = LIGHT, footnote: str = "", lists: bool = True
) -> str:
    """The `comparison_drawing` as SVG."""
    return svg_of(
        f"{before.title} and {after.title}", *comparison_drawing(before, after, page, footnote, lists), colours
    )


def comparison_drawing(
    before: Side, after: Side, page: str | None = None, footnote: str = "", lists: bool = True, aspect: float = 1.4
) -> Drawing:
    """Draws both diagrams, with a key and, if it `lists`, the differences in words. `page` is a process's id.

    They stand above or beside each other, whichever suits a space that is `aspect` times as wide as it is high.
    Elements are matched by id. Notes that are the same in both are left out.
    """
    found = differences(before.model, after.model)
    sides = [_drawn(before, page, found, "removed"), _drawn(after, page, found, "added")]
    both = union([area for area, _ in sides])
    is_tall = both.width < aspect * (both.height + _HEADING)
    layers: list[tuple[Point, list[Mark]]] = []
    width = max(both.width * 2 + _MARGIN if is_tall else both.width, _LEAST_WIDTH)
    x, y, bottom = 0.0, 0.0, 0.0
    for side, (area, marks) in zip((before, after), sides, strict=True):
        room = (width - _MARGIN) / 2 if is_tall else width
        title = Text((x, y + 17), shortened(side.title, _TITLE_SIZE, room), _TITLE_SIZE, "text", "start")
        layers.append(((0, 0), [title, Line(((x, y + 24), (x + room, y + 24)), "border", 1)]))
        layers.append(((x - both.left, y + _HEADING - area.top), marks))
        bottom = max(bottom, y + _HEADING + area.height)
        x, y = (room + _MARGIN, 0) if is_tall else (0, bottom)
    words = list(_key_and_list(found, footnote, lists, width, bottom + 12))
    bottom = max([bottom, *(mark.at[1] for mark in words if isinstance(mark, Text))])
    area = Box(0, 0, width, bottom).grown(_MARGIN / 2)
    return Drawing(area, [*layers, ((0, 0), words)])


def side_svgs(before: Side, after: Side, page: str | None = None, footnote: str = "") -> tuple[str, str]:
    """Each of the two diagrams as SVG of its own, with a key, for pages too small for both."""
    found = differences(before.model, after.model)

    def svg(side: Side, only_here: Kind) -> str:
        area, marks = _drawn(side, page, found, only_here)
        width = max(area.width, _LEAST_WIDTH)
        key = (area.left + _MARGIN, area.bottom), list(_key_and_list([], footnote, False, width - 2 * _MARGIN, 8))
        bottom = area.bottom + max(mark.at[1] for mark in key[1] if isinstance(mark, Text)) + _LINE / 2
        return svg_of(side.title, Box(area.left, area.top, area.left + width, bottom), [((0, 0), marks), key], LIGHT)

    return svg(before, "removed"), svg(after, "added")


def pages_that_differ(before: Model, after: Model) -> list[Process]:
    """The processes on whose pages something was added, removed or changed."""
    pages: dict[str, Process] = {}
    for key in (key for difference in differences(before, after) for key in difference.marked):
        for model in (before, after):
            element = model.by_id.get(key)
            shape = model.by_name.get(element.from_) if isinstance(element, Flow) else element
            if isinstance(shape, Shape) and isinstance(process := model.by_name.get(shape.page or ""), Process):
                pages[process.id] = process
    return list(pages.values())


def marks_of(page: Page, difference: ModelDifference, only_here: Kind = "added") -> list[Mark]:
    """The marks of one difference on a page: on its element or, if that is never drawn, on those that use it.

    `only_here` is "removed" for the first model's page. An implied flow is drawn as that, and its block has the sign.
    """
    marks, kind = list[Mark](), only_here if difference.is_implied else difference.kind
    for key in difference.marked:
        if key in page.routes:
            marks += flow_difference_marks(kind, page.routes[key], not difference.is_implied)
        elif key in page.boxes:
            marks += shape_difference_marks(kind, page.boxes[key])
    return marks


def _drawn(side: Side, page_id: str | None, found: list[ModelDifference], only_here: Kind) -> tuple[Box, list[Mark]]:
    process = side.model.by_id.get(page_id or "")
    marked = {difference.id for difference in found}
    model = lay_out(replace(side.model, notes=tuple(note for note in side.model.notes if note.id in marked)))
    page = Page(model if process or not page_id else Model(), process.name if process else None)
    marks = list(page.marks_in(page.bounds().grown(48)))
    marks += [mark for each in found if each.kind in (only_here, "changed") for mark in marks_of(page, each, only_here)]
    boxes = [page.bounds()]
    for key, (lines, ink) in side.tags.items():
        if shape := page.shapes.get(key):
            x, top = page.boxes[key].centre[0], max(footprint(shape).bottom, page.boxes[key].bottom) + 7
            height = _TAG_LINE * len(lines) + 5
            box = around((x, top + height / 2), max(width_of(line, _TAG_SIZE) for line in lines) + 12, height)
            marks.append(Rect(box, 6, f"{ink}/10", f"{ink}/60", 1))
            for row, line in enumerate(lines, 1):
                marks.append(Text((x, top + _TAG_LINE * row - 2), line, _TAG_SIZE, ink if row > 1 else "text"))
            boxes.append(box)
    return union(boxes).grown(_MARGIN, 18), marks


def _key_and_list(found: list[ModelDifference], footnote: str, lists: bool, width: float, y: float) -> Iterator[Mark]:
    x = 0.0
    for kind in INKS:
        yield from sign_marks(kind, (x + 9, y - 4))
        yield Text((x + 22, y), kind, _WORDS_SIZE, "muted", "start")
        x += 40 + width_of(kind, _WORDS_SIZE)
    for line in wrapped(footnote, _WORDS_SIZE, width - x, 4) or [""]:
        yield Text((x, y), line, _WORDS_SIZE, "muted", "start")
        y += _LINE
    y += 8
    listed = [difference for difference in found if lists and not difference.is_implied]
    shown, columns = listed[:_MOST_LISTED], 2 if width > 2 * _LEAST_WIDTH else 1
    rows, top = ceil(len(shown) / columns), y
    for column in range(columns):
        x, row = column * (width + _MARGIN) / columns, top
        for difference in shown[column * rows : (column + 1) * rows]:
            yield from sign_marks(difference.kind, (x + 9, row - 5))
            for line in wrapped(str(difference), _WORDS_SIZE, width / columns - 40, 3):
                yield Text((x + 24, row), line, _WORDS_SIZE, "text", "start")
                row += _LINE
        y = max(y, row)
    if lists and not 0 < len(listed) <= _MOST_LISTED:
        rest = f"And {len(listed) - _MOST_LISTED:,} more." if found else "There are no differences."
        yield Text((22, y), rest, _WORDS_SIZE, "muted", "start")
