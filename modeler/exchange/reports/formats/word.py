"""The report as a Word document, with real headings, lists and tables."""

import io
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor

from modeler.diagram.geometry import Box
from modeler.diagram.rendering.colours import LIGHT
from modeler.exchange.reports.document import Diagram, Document, Image, Paragraph, Section, Table, Tiles, printable
from modeler.exchange.reports.figure import Figure
from modeler.exchange.reports.formats import drawingml
from modeler.exchange.reports.formats.drawingml import FONT, emu, xml_text
from modeler.exchange.reports.layout import pages
from modeler.exchange.reports.layout.drawings import Label
from modeler.exchange.reports.layout.pages import PAPER_MARGIN, Picture
from modeler.exchange.reports.layout.tables import PAD_ACROSS, PAD_DOWN, Grid, fitted
from modeler.exchange.reports.layout.text import LEADING, estimated_width
from modeler.model.fields import Point

_SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
_GROUPS = "http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"
_STYLE_NAMES = {
    "plain": "Normal",
    "lead": "Lead",
    "point": "List Bullet",
    "warning": "Warning",
    "note": "Note",
    "heading": "Heading 2",
}
_ROWS_KEPT_TOGETHER, _ROOM_FOR_HEADINGS = 10, 75


def to_docx(document: Document, sheet: Point) -> bytes:
    writer = _Writer(sheet)
    writer.add_title(document)
    for section in document.sections:
        writer.add_section(section)
    writer.file.save(content := io.BytesIO())
    return content.getvalue()


def _colour(ink: str) -> RGBColor:
    return RGBColor.from_string(LIGHT[ink][1:].upper())


def _twips(points: float) -> int:
    return round(20 * points)


def _xml(tag: str, attributes: str = "", content: str = "") -> Any:
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{content}</w:{tag}>")


def _run(text: str, colour: str = "", half_points: int = 0, is_bold: bool = False) -> str:
    style = f'<w:rFonts w:ascii="{FONT}" w:hAnsi="{FONT}" w:cs="{FONT}"/>' if half_points else ""
    style += ("<w:b/>" if is_bold else "") + (f'<w:color w:val="{colour.lstrip("#")}"/>' if colour else "")
    style += f'<w:sz w:val="{half_points}"/>' if half_points else ""
    lines = (f'<w:t xml:space="preserve">{xml_text(line)}</w:t>' for line in printable(text).split("\n"))
    return f"<w:r><w:rPr>{style}</w:rPr>{'<w:br/>'.join(lines)}</w:r>"


def _paragraph(style: str, content: str, alignment: str = "left", keeps_with_next: bool = False) -> str:
    keep = "<w:keepNext/>" if keeps_with_next else ""
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{keep}<w:jc w:val="{alignment}"/></w:pPr>{content}</w:p>'


def _cell(width: float, content: str, fill: str = "", is_low: bool = False) -> str:
    shade = f'<w:shd w:val="clear" w:color="auto" w:fill="{LIGHT[fill][1:]}"/>' if fill else ""
    low = '<w:vAlign w:val="bottom"/>' if is_low else ""
    return f'<w:tc><w:tcPr><w:tcW w:w="{_twips(width)}" w:type="dxa"/>{shade}{low}</w:tcPr>{content}</w:tc>'


def _row(cells: list[str], is_heading: bool = False) -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' if is_heading else ''}</w:trPr>{''.join(cells)}</w:tr>"


class _Writer:
    """Adds to a Word document. Tables are written as XML, since python-docx takes long over each cell."""

    def __init__(self, sheet: Point) -> None:
        self.file: Any = docx.Document()
        self._sheet, self._style = sheet, pages.paper_style(*sheet, estimated_width)
        self._room, self._is_turned, self._ids = self._style.room, False, count(1)
        self._text_above: float = 0
        """About how much of its page the section has used before its diagram."""
        self._set_styles()
        self._set_page(self.file.sections[0])
        for setting in self.file.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
            setting.set(qn("w:val"), "15")
        footer = self.file.sections[0].footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        footer._p.append(_xml("fldSimple", 'w:instr="PAGE"', _run("1")))

    def _set_styles(self) -> None:
        size, small = self._style.text, self._style.small
        looks = {
            "Normal": (size, "text", False, 0, 6),
            "Title": (2.2 * size, "text", True, 0, 6),
            "Heading 1": (1.5 * size, "accent", True, 18, 6),
            "Heading 2": (size, "text", True, 8, 4),
            "Chart Title": (size, "text", True, 6, 0),
            "List Bullet": (size, "text", False, 0, 4),
            "Lead": (1.15 * size, "text", False, 0, 8),
            "Warning": (size, "warning", False, 0, 6),
            "Note": (small, "muted", False, 0, 6),
            "Footer": (small, "muted", False, 0, 0),
            "Cell": (small, "text", False, 0, 0),
            "Gap": (4, "text", False, 0, 2),
        }
        styles = self.file.styles
        for name, (points, ink, is_bold, before, after) in looks.items():
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr | .//w:contextualSpacing"):
                inherited.getparent().remove(inherited)
            font, spacing = style.font, style.paragraph_format
            font.name, font.size, font.bold, font.color.rgb = FONT, Pt(points), is_bold, _colour(ink)
            spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1

    def _set_page(self, section: Any) -> None:
        section.orientation = WD_ORIENT.LANDSCAPE if self._is_turned else WD_ORIENT.PORTRAIT
        section.page_width, section.page_height = map(Pt, self._sheet[:: -1 if self._is_turned else 1])
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(PAPER_MARGIN)
        section.footer_distance = section.header_distance = Pt(PAPER_MARGIN / 2)

    def add_title(self, document: Document) -> None:
        properties = self.file.core_properties
        properties.title, properties.author, properties.comments = printable(document.title)[:255], "", ""
        properties.created = properties.modified = datetime.now()
        self.file.add_paragraph(printable(document.title), "Title")
        self.file.add_paragraph(printable(document.subtitle), "Note")

    def add_section(self, section: Section) -> None:
        was_turned, self._is_turned = self._is_turned, pages.is_turned(section, self._style)
        if was_turned or self._is_turned:
            self._room = (self._is_turned and self._style.turned_room) or self._style.room
            self._set_page(self.file.add_section())
        self._text_above = _ROOM_FOR_HEADINGS
        self.file.add_paragraph(printable(section.title), "Heading 1")
        for at, item in enumerate(items := list(pages.grouped(section.items))):
            if isinstance(item, list):
                self._add_charts(item)
            elif isinstance(item, Table):
                for place, grid in enumerate(fitted(item, self._room[0], self._style.small, estimated_width)):
                    self._add_heading(f"{item.title or section.title} (continued)" if place else item.title)
                    self._add_grid(grid)
            elif isinstance(item, Tiles):
                self._add_tiles(item)
            elif isinstance(item, Diagram | Image):
                self._add_diagram(item)
            elif isinstance(item, Paragraph):
                paragraph = self.file.add_paragraph(printable(item.text), _STYLE_NAMES[item.style])
                paragraph.paragraph_format.keep_with_next = True if not at and items[1:] else None
                text = pages.set_text(item, self._style)
                self._text_above += (
                    len(pages.text_lines(text, self._room[0], estimated_width)) * LEADING * text.size + 6
                )

    def _add_heading(self, title: str) -> None:
        if title:
            self.file.add_paragraph(printable(title), "Heading 2")

    def _append(self, xml: str) -> None:
        spaces = f'{nsdecls("w", "wp", "a")} xmlns:wps="{_SHAPES}" xmlns:wpg="{_GROUPS}"'
        for element in list(parse_xml(f"<w:body {spaces}>{xml}</w:body>")):
            self.file.element.body.sectPr.addprevious(element)

    def _add_table(self, widths: list[float], rows: list[str], across: float, down: float, borders: str = "") -> None:
        sides = (("top", down), ("left", across), ("bottom", down), ("right", across))
        margins = "".join(f'<w:{side} w:w="{_twips(size)}" w:type="dxa"/>' for side, size in sides)
        columns = "".join(f'<w:gridCol w:w="{_twips(width)}"/>' for width in widths)
        self._append(
            f'<w:tbl><w:tblPr><w:tblW w:w="{_twips(sum(widths))}" w:type="dxa"/><w:tblBorders>{borders}</w:tblBorders>'
            f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
            f"<w:tblGrid>{columns}</w:tblGrid>{''.join(rows)}</w:tbl>{_paragraph('Gap', '')}"
        )

    def _add_grid(self, grid: Grid) -> None:
        size = 0 if grid.size == self._style.small else round(2 * grid.size)

        def cells(at: int) -> Iterator[str]:
            keeps = at < len(grid.rows) - 1 and (at < 3 or len(grid.rows) <= _ROWS_KEPT_TOGETHER)
            for column, (cell, width) in enumerate(zip(grid.rows[at].cells, grid.widths, strict=True)):
                runs = [_run(cell.text, "", size, not at)] if cell.text or not cell.remark else []
                runs += [_run(cell.remark, LIGHT[cell.ink], size)] if cell.remark else []
                alignment = "left" if grid.is_left_aligned(column) else "right"
                content = "".join(_paragraph("Cell", run, alignment, keeps) for run in runs)
                yield _cell(width, content, "accent_soft" if not at else "" if at % 2 else "window", not at)

        rows = [_row(list(cells(at)), not at) for at in range(len(grid.rows))]
        self._add_table(list(grid.widths), rows, PAD_ACROSS * grid.size, PAD_DOWN * grid.size)

    def _add_tiles(self, tiles: Tiles) -> None:
        gaps = '<w:insideV w:val="single" w:sz="48" w:color="FFFFFF"/>'
        for cards, step in pages.card_rows(tiles, self._style):
            width, cells = min(step, self._room[0] / len(cards)), []
            for card in cards:
                runs = (_run(each.text, LIGHT[each.ink], int(2 * each.size), each.is_bold) for each in card.texts)
                cells.append(_cell(width, "".join(_paragraph("Cell", run) for run in runs), "window"))
            self._add_table([width] * len(cards), [_row(cells)], cards[0].pad + 2, cards[0].pad, gaps)

    def _add_charts(self, figures: list[Figure]) -> None:
        step = self._room[0] / len(figures)
        width, cells = step - (12 if figures[1:] else 1), []
        for figure in figures:
            scale = self._style.chart_scale
            height = min(figure.height_at(width / scale) * scale, self._room[1] - _ROOM_FOR_HEADINGS)
            drawing = self._drawing(pages.chart_picture(figure, width, height, self._style), width, height)
            above = _paragraph("ChartTitle", _run(figure.title)) + _paragraph("Note", _run(figure.caption))
            cells.append(_cell(step, above + _paragraph("Cell", drawing)))
        self._add_table([step] * len(figures), [_row(cells)], 0, 0)

    def _add_diagram(self, diagram: Diagram | Image) -> None:
        room = self._room[0] - 1, self._room[1] - _ROOM_FOR_HEADINGS
        for title, picture, (width, height) in pages.diagram_views(diagram, room, self._style):
            left = self._room[1] - self._text_above
            least = pages.least_height(picture, self._text_above / self._room[1], self._style)
            shrink = left / height if least <= left < height else 1
            self._add_heading(title)
            add = self._add_image if picture.png else self._add_drawing
            add(picture, width * shrink, height * shrink)
            self._text_above = _ROOM_FOR_HEADINGS

    def _add_image(self, picture: Picture, width: float, height: float) -> None:
        paragraph = self.file.add_paragraph()
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        added = paragraph.add_run().add_picture(io.BytesIO(picture.png), emu(width), emu(height))
        added._inline.docPr.attrib.update({"id": str(next(self._ids)), "descr": picture.description})

    def _add_drawing(self, picture: Picture, width: float, height: float) -> None:
        self._append(_paragraph("Normal", self._drawing(picture, width, height), "center"))

    def _drawing(self, picture: Picture, width: float, height: float) -> str:
        box, number = Box(0, 0, width, height), next(self._ids)
        parts = [
            f'<w:r><w:drawing><wp:inline><wp:extent cx="{emu(width)}" cy="{emu(height)}"/>',
            f'<wp:docPr id="{number}" name="Picture {number}" descr="{xml_text(picture.description)}"/>',
            f'<a:graphic><a:graphicData uri="{_GROUPS}"><wpg:wgp><wpg:cNvGrpSpPr/>',
            f"<wpg:grpSpPr>{drawingml.group_frame(box)}</wpg:grpSpPr>",
        ]
        for shape in (drawingml.frame_of(box), *picture.drawing.placed(box)):
            number, text = next(self._ids), "<wps:bodyPr/>"
            if isinstance(shape, Label):
                run = _run(shape.text, shape.fill.colour, max(round(2 * shape.size), 2), shape.is_bold)
                content = _paragraph("Cell", run, drawingml.ALIGNMENTS[shape.anchor][1])
                text = f"<wps:txbx><w:txbxContent>{content}</w:txbxContent></wps:txbx>"
                text += f"<wps:bodyPr {drawingml.LABEL_BODY}/>"
            parts.append(f'<wps:wsp><wps:cNvPr id="{number}" name="Shape {number}"/><wps:cNvSpPr/>')
            parts.append(f"<wps:spPr>{drawingml.shape_properties(shape)}</wps:spPr>{text}</wps:wsp>")
        return "".join(parts) + "</wpg:wgp></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
