"""The report as PowerPoint slides, with real titles, text and tables."""

import io
import re
from datetime import datetime
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE, PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from modeler.diagram.geometry import Box
from modeler.diagram.rendering.colours import LIGHT
from modeler.exchange.reports.document import Document, printable
from modeler.exchange.reports.formats import drawingml
from modeler.exchange.reports.formats.drawingml import FONT, emu
from modeler.exchange.reports.layout.drawings import Label, Paint
from modeler.exchange.reports.layout.pages import BULLET_INDENT, Card, Page, Picture, Style, Text, paginate
from modeler.exchange.reports.layout.tables import PAD_ACROSS, PAD_DOWN, Grid
from modeler.exchange.reports.layout.text import at_most, estimated_width

_SLIDE, _TITLE, _BODY = Box(0, 0, 960, 540), Box(48, 22, 912, 72), Box(48, 82, 912, 506)
_COVER_TITLE, _COVER_SUBTITLE = Box(72, 110, 888, 290), Box(72, 310, 888, 400)
_NUMBER = Box(840, 510, 912, 530)
_STYLE = Style((_BODY.width, _BODY.height), None, 15, 12, 1.05, 0.42, estimated_width)
_COVER_LAYOUT, _TITLE_ONLY_LAYOUT = 0, 5
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
"""PowerPoint's table style without fills or lines."""


def to_pptx(document: Document) -> bytes:
    deck: Any = Presentation()
    _prepare_template(deck)
    title = at_most(3, document.title, _COVER_TITLE.width, 38, estimated_width, True)
    properties = deck.core_properties
    properties.title, properties.author, properties.last_modified_by, properties.comments = title[:255], "", "", ""
    properties.created = properties.modified = datetime.now()
    cover = deck.slides.add_slide(deck.slide_layouts[_COVER_LAYOUT])
    _fill(cover.shapes.title, _COVER_TITLE, [Text(title, 38, is_bold=True)], MSO_ANCHOR.BOTTOM)
    _fill(cover.placeholders[1], _COVER_SUBTITLE, [Text(document.subtitle, 16, "muted")])
    _add_panel(cover, Box(72, 298, 192, 302), "accent")
    for page in paginate(document, _STYLE):
        _add_slide(deck, page)
    deck.save(content := io.BytesIO())
    return content.getvalue()


def _prepare_template(deck: Any) -> None:
    """Widens the default template to 16:9 and gives it the report's font, so that added slides match."""
    stretch = emu(_SLIDE.width) / deck.slide_width
    deck.slide_width, deck.slide_height = emu(_SLIDE.width), emu(_SLIDE.height)
    for holder in (deck.slide_master, *deck.slide_layouts):
        for frame in holder.element.xpath(".//p:sp/p:spPr/a:xfrm"):
            frame.x, frame.cx = round(frame.x * stretch), round(frame.cx * stretch)
    for placeholder in deck.slide_master.placeholders:
        if placeholder.placeholder_format.type == PP_PLACEHOLDER.TITLE:
            placeholder.left, placeholder.top, placeholder.width, placeholder.height = _frame(_TITLE)
    (level,) = deck.slide_master.element.xpath(".//p:titleStyle/a:lvl1pPr")
    level.set("algn", "l")
    level.find("{*}defRPr").attrib.update({"sz": "2600", "b": "1"})
    theme = deck.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme._blob = re.sub(rb'<a:latin typeface="\w+"', f'<a:latin typeface="{FONT}"'.encode(), theme.blob)


def _frame(box: Box) -> tuple[Any, Any, Any, Any]:
    return emu(box.left), emu(box.top), emu(box.width), emu(box.height)


def _colour(ink: str) -> Any:
    return RGBColor(*bytes.fromhex(LIGHT[ink][1:]))  # type: ignore[no-untyped-call]


def _add_slide(deck: Any, page: Page) -> None:
    slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY_LAYOUT])
    size = 26 if estimated_width(page.title, 26, True) <= _TITLE.width else 19
    title = Text(at_most(2, page.title, _TITLE.width, size, estimated_width, True), size, "accent", True)
    _fill(slide.shapes.title, _TITLE, [title], MSO_ANCHOR.MIDDLE)
    for box, what in _with_texts_joined(page):
        box = box.moved(_BODY.left, _BODY.top)
        if isinstance(what, list):
            _fill(slide.shapes.add_textbox(*_frame(box)), box, what, gap=0.6 * _STYLE.text)
        elif isinstance(what, Card):
            shape = _add_panel(slide, box, "window") if what.is_shaded else slide.shapes.add_textbox(*_frame(box))
            _fill(shape, box, list(what.texts), pad=what.pad)
        elif isinstance(what, Grid):
            _add_table(slide, box, what)
        else:
            _add_picture(slide, box, what)
    _add_number(slide, len(deck.slides))


def _with_texts_joined(page: Page) -> list[tuple[Box, list[Text] | Card | Grid | Picture]]:
    """Paragraphs that follow one another share a text box, as if they had been typed."""
    found: list[tuple[Box, list[Text] | Card | Grid | Picture]] = []
    for box, what in page.placed:
        if not isinstance(what, Text):
            found.append((box, what))
        elif found and isinstance(texts := found[-1][1], list) and found[-1][0].width == box.width:
            found[-1] = found[-1][0]._replace(bottom=box.bottom), [*texts, what]
        else:
            found.append((box, [what]))
    return found


def _add_panel(slide: Any, box: Box, ink: str) -> Any:
    shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *_frame(box))
    shape.element.remove(shape.element.find("{*}style"))
    shape.fill.solid()
    shape.fill.fore_color.rgb = _colour(ink)
    shape.line.fill.background()
    return shape


def _fill(
    shape: Any, box: Box, texts: list[Text], anchor: MSO_ANCHOR = MSO_ANCHOR.TOP, pad: float = 0, gap: float = 0
) -> None:
    shape.left, shape.top, shape.width, shape.height = _frame(box)
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, anchor
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = emu(pad)
    _write(frame, texts, PP_ALIGN.LEFT, gap)


def _write(frame: Any, texts: list[Text], alignment: PP_ALIGN, gap: float = 0) -> None:
    for at, text in enumerate([text for text in texts if text.text] or texts[:1]):
        paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
        paragraph.text, paragraph.alignment, paragraph.space_after = printable(text.text) or " ", alignment, Pt(gap)
        for font in (run.font for run in paragraph.runs):
            font.size, font.bold, font.color.rgb = Pt(text.size), text.is_bold, _colour(text.ink)
        if text.has_bullet:
            properties, indent = paragraph._p.get_or_add_pPr(), emu(BULLET_INDENT * text.size)
            properties.attrib.update({"marL": str(indent), "indent": str(-indent)})
            properties.append(parse_xml(f'<a:buChar {nsdecls("a")} char="•"/>'))


def _add_number(slide: Any, number: int) -> None:
    frame = slide.shapes.add_textbox(*_frame(_NUMBER)).text_frame
    frame.word_wrap, frame.margin_right, frame.paragraphs[0].alignment = True, 0, PP_ALIGN.RIGHT
    style = f'<a:rPr sz="1000">{drawingml.fill_of(Paint(LIGHT["muted"][1:], 1))}</a:rPr>'
    opening = f'<a:fld {nsdecls("a")} id="{{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}}" type="slidenum">'
    frame.paragraphs[0]._p.append(parse_xml(f"{opening}{style}<a:t>{number}</a:t></a:fld>"))


def _add_table(slide: Any, box: Box, grid: Grid) -> None:
    table = slide.shapes.add_table(len(grid.rows), len(grid.widths), *_frame(box)).table
    table._tbl.tblPr.find("{*}tableStyleId").text = _PLAIN_TABLE
    for column, width in zip(table.columns, grid.widths, strict=True):
        column.width = emu(width)
    for at, (row, (cells, height)) in enumerate(zip(table.rows, grid.rows, strict=True)):
        row.height = emu(height)
        for column, (cell, content) in enumerate(zip(row.cells, cells, strict=True)):
            cell.margin_left = cell.margin_right = emu(PAD_ACROSS * grid.size)
            cell.margin_top = cell.margin_bottom = emu(PAD_DOWN * grid.size)
            cell.vertical_anchor = MSO_ANCHOR.TOP if at else MSO_ANCHOR.BOTTOM
            cell.fill.solid()
            cell.fill.fore_color.rgb = _colour("accent_soft" if not at else "panel" if at % 2 else "window")
            texts = [Text(content.text, grid.size, is_bold=not at), Text(content.remark, grid.size, content.ink)]
            _write(cell.text_frame, texts, PP_ALIGN.LEFT if grid.is_left_aligned(column) else PP_ALIGN.RIGHT)


def _add_picture(slide: Any, box: Box, picture: Picture) -> None:
    if picture.png:
        added = slide.shapes.add_picture(io.BytesIO(picture.png), *_frame(box))
        added._element.nvPicPr.cNvPr.set("descr", picture.description)
        return
    tree = slide.shapes._spTree
    first, name = tree.max_shape_id + 1, drawingml.xml_text(picture.description)
    parts = [
        f'<p:grpSp {nsdecls("p", "a")}><p:nvGrpSpPr><p:cNvPr id="{first}" name="Picture" descr="{name}"/>',
        f"<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr>{drawingml.group_frame(box)}</p:grpSpPr>",
    ]
    for number, shape in enumerate(picture.drawing.placed(box), first + 1):
        parts.append(f'<p:sp><p:nvSpPr><p:cNvPr id="{number}" name="Shape {number}"/><p:cNvSpPr/><p:nvPr/></p:nvSpPr>')
        text = _label_body(shape) if isinstance(shape, Label) else ""
        parts.append(f"<p:spPr>{drawingml.shape_properties(shape)}</p:spPr>{text}</p:sp>")
    tree.append(parse_xml("".join(parts) + "</p:grpSp>"))


def _label_body(label: Label) -> str:
    font = f'<a:rPr sz="{max(round(label.size * 100), 100)}" b="{label.is_bold:d}">{drawingml.fill_of(label.fill)}'
    return (
        f"<p:txBody><a:bodyPr {drawingml.LABEL_BODY}/>"
        f'<a:p><a:pPr algn="{drawingml.ALIGNMENTS[label.anchor][0]}"/>'
        f"<a:r>{font}</a:rPr><a:t>{drawingml.xml_text(label.text)}</a:t></a:r></a:p></p:txBody>"
    )
