"""A drawing as shapes of Word and PowerPoint, which stay sharp at any size and can be edited there."""

from collections.abc import Iterator
from html import escape

from modeler.diagram.geometry import Box, around
from modeler.diagram.rendering.text_metrics import width_of
from modeler.exchange.reports.document import printable
from modeler.exchange.reports.layout.drawings import Label, Outline, Paint

FONT = "Arial"
ALIGNMENTS = {"start": ("l", "left"), "middle": ("ctr", "center"), "end": ("r", "right")}
"""For each anchor of a text, its alignment in PowerPoint and in Word."""
LABEL_BODY = 'wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"'
_EMU_PER_POINT = 12700


def emu(points: float) -> int:
    return round(points * _EMU_PER_POINT)


def xml_text(text: str) -> str:
    return escape(printable(text).replace("\n", " "))


def fill_of(paint: Paint | None) -> str:
    if paint is None:
        return "<a:noFill/>"
    alpha = f'<a:alpha val="{round(paint.opacity * 100_000)}"/>' if paint.opacity < 1 else ""
    return f'<a:solidFill><a:srgbClr val="{paint.colour}">{alpha}</a:srgbClr></a:solidFill>'


def _place(box: Box, of_children: bool = False) -> str:
    offset, extent = ("chOff", "chExt") if of_children else ("off", "ext")
    size = f'cx="{max(emu(box.width), 1)}" cy="{max(emu(box.height), 1)}"'
    return f'<a:{offset} x="{emu(box.left)}" y="{emu(box.top)}"/><a:{extent} {size}/>'


def group_frame(box: Box) -> str:
    """The transform of a group whose shapes are given where they stand."""
    return f"<a:xfrm>{_place(box)}{_place(box, True)}</a:xfrm>"


def shape_properties(shape: Outline | Label) -> str:
    """The content of a shape's `spPr` element: its place, geometry, fill and line."""
    return "".join(_of_label(shape) if isinstance(shape, Label) else _of_outline(shape))


def frame_of(box: Box) -> Outline:
    """An unseen shape that gives a group its size, which would otherwise shrink to its shapes."""
    corners = (box[:2], (box.right, box.top), box[2:], (box.left, box.bottom))
    return Outline(corners, True, None, None, 0, False)


def _of_label(label: Label) -> Iterator[str]:
    length, thickness = width_of(label.text, label.size) * 1.1 + label.size / 2, 1.6 * label.size
    along, up = {"start": length / 2, "end": -length / 2}.get(label.anchor, 0), 0.34 * label.size
    x, y = label.at
    centre, turn = ((x - up, y - along), 270) if label.is_upright else ((x + along, y - up), 0)
    yield f'<a:xfrm rot="{turn * 60_000}">{_place(around(centre, length, thickness))}</a:xfrm>'
    yield '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln>'


def _of_outline(outline: Outline) -> Iterator[str]:
    box = outline.box
    yield f"<a:xfrm>{_place(box)}</a:xfrm><a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst/>"
    yield '<a:rect l="0" t="0" r="r" b="b"/><a:pathLst>'
    yield f'<a:path w="{max(emu(box.width), 1)}" h="{max(emu(box.height), 1)}">'
    for at, (x, y) in enumerate(outline.points):
        step = "lnTo" if at else "moveTo"
        yield f'<a:{step}><a:pt x="{emu(x - box.left)}" y="{emu(y - box.top)}"/></a:{step}>'
    yield f"{'<a:close/>' if outline.is_closed else ''}</a:path></a:pathLst></a:custGeom>{fill_of(outline.fill)}"
    dashes = '<a:prstDash val="dash"/>' if outline.is_dashed else ""
    yield f'<a:ln w="{emu(outline.width)}">{fill_of(outline.stroke)}{dashes}<a:round/></a:ln>'
