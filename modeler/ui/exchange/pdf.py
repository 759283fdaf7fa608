"""Paints the pages of a report into a PDF. It runs in a process of its own, which has no window."""

import os
from functools import cache, lru_cache
from itertools import accumulate

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPen,
    QPolygonF,
)

from modeler.diagram.geometry import Box
from modeler.diagram.rendering.colours import LIGHT
from modeler.exchange.reports.document import Document, printable
from modeler.exchange.reports.layout import pages
from modeler.exchange.reports.layout.drawings import Label, Outline, Paint
from modeler.exchange.reports.layout.pages import BULLET_INDENT, PAPER_MARGIN, Card, Picture, Text
from modeler.exchange.reports.layout.tables import PAD_ACROSS, PAD_DOWN, Grid
from modeler.exchange.reports.layout.text import LEADING, at_most
from modeler.model.fields import Point
from modeler.ui.canvas.painting import rect_of
from modeler.ui.exchange.pictures import written_to

_FAMILIES = ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"]
_FONT_PIXELS = 100
"""All text is set at this size and scaled, since a font has only whole sizes."""


def paint_report(document: Document, sheet: Point) -> bytes:
    if os.name == "posix":  # On Windows the offscreen platform has no fonts, and the usual one needs no screen.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    _application = QGuiApplication.instance() or QGuiApplication([])
    style, buffer = pages.paper_style(*sheet, _width), QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, painter = QPdfWriter(buffer), QPainter()
    writer.setResolution(72)
    writer.setTitle(printable(document.title))
    writer.setCreator("Process Modeler")
    size = QPageSize(QSizeF(*sheet), QPageSize.Unit.Point)
    every = pages.paginate(document, style)
    for number, page in enumerate(every, 1):
        way = QPageLayout.Orientation.Landscape if page.is_turned else QPageLayout.Orientation.Portrait
        writer.setPageLayout(QPageLayout(size, way, QMarginsF()))
        writer.newPage() if painter.isActive() else painter.begin(writer)
        for box, what in page.placed:
            _draw(painter, box.moved(PAPER_MARGIN, PAPER_MARGIN), what)
        foot = Box(PAPER_MARGIN, writer.height() - 0.7 * PAPER_MARGIN, writer.width() - PAPER_MARGIN, writer.height())
        title = at_most(1, document.title, foot.width - 60, style.small, _width)
        _draw_text(painter, foot, Text(title, style.small, "muted"))
        _draw_text(painter, foot, Text(f"{number} / {len(every)}", style.small, "muted"), "end")
    painter.end()
    return written_to(buffer)


@cache
def _font(is_bold: bool) -> QFont:
    font = QFont(_FAMILIES)
    font.setPixelSize(_FONT_PIXELS)
    font.setBold(is_bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=65536)
def _width(text: str, size: float, is_bold: bool) -> float:
    return QFontMetricsF(_font(is_bold)).horizontalAdvance(text) * size / _FONT_PIXELS


def _colour(paint: Paint) -> QColor:
    colour = QColor(f"#{paint.colour}")
    colour.setAlphaF(paint.opacity)
    return colour


def _draw(painter: QPainter, box: Box, what: Text | Card | Grid | Picture) -> None:
    if isinstance(what, Text):
        _draw_text(painter, box, what)
    elif isinstance(what, Card):
        if what.is_shaded:
            painter.fillRect(rect_of(box), QColor(LIGHT["window"]))
        box = box.grown(-what.pad)
        for text in what.texts:
            box = _draw_text(painter, box, text)
    elif isinstance(what, Grid):
        _draw_grid(painter, box, what)
    elif what.png:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.drawImage(rect_of(box), QImage.fromData(what.png))
    else:
        for shape in what.drawing.placed(box):
            _draw_label(painter, shape) if isinstance(shape, Label) else _draw_outline(painter, shape)


def _draw_text(painter: QPainter, box: Box, text: Text, anchor: str = "start") -> Box:
    """Draws a paragraph at the top of a box, and returns the rest of the box."""
    x, top = box.right if anchor == "end" else box.left, box.top
    label = Label((x, top + text.size), "•", text.size, Paint(LIGHT[text.ink][1:], 1), anchor, False, text.is_bold)
    if text.has_bullet:
        _draw_label(painter, label)
        x += BULLET_INDENT * text.size
    for line in pages.text_lines(text, box.width, _width):
        _draw_label(painter, label._replace(at=(x, top + text.size), text=line.rstrip(" \n")))
        top += LEADING * text.size
    return box._replace(top=top)


def _draw_grid(painter: QPainter, box: Box, grid: Grid) -> None:
    edges, top = list(accumulate(grid.widths, initial=box.left)), box.top
    for at, (cells, height) in enumerate(grid.rows):
        if not at % 2:
            band = Box(box.left, top, box.right, top + height)
            painter.fillRect(rect_of(band), QColor(LIGHT["window" if at else "accent_soft"]))
        for column, cell in enumerate(cells):
            room = Box(edges[column], top, edges[column + 1], top + height)
            room = room.grown(-PAD_ACROSS * grid.size, -PAD_DOWN * grid.size)
            anchor = "start" if grid.is_left_aligned(column) else "end"
            room = _draw_text(painter, room, Text(cell.text, grid.size, is_bold=not at), anchor)
            _draw_text(painter, room, Text(cell.remark, grid.size, cell.ink), anchor)
        top += height


def _draw_label(painter: QPainter, label: Label) -> None:
    shift = {"middle": 0.5, "end": 1}.get(label.anchor, 0) * _width(label.text, _FONT_PIXELS, label.is_bold)
    painter.save()
    painter.translate(*label.at)
    painter.rotate(-90 if label.is_upright else 0)
    painter.scale(label.size / _FONT_PIXELS, label.size / _FONT_PIXELS)
    painter.setFont(_font(label.is_bold))
    painter.setPen(_colour(label.fill))
    painter.drawText(QPointF(-shift, 0), label.text)
    painter.restore()


def _draw_outline(painter: QPainter, outline: Outline) -> None:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*point) for point in outline.points]))
    if outline.is_closed:
        path.closeSubpath()
    if outline.fill:
        painter.fillPath(path, _colour(outline.fill))
    if outline.stroke:
        dashes = Qt.PenStyle.DashLine if outline.is_dashed else Qt.PenStyle.SolidLine
        ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        painter.strokePath(path, QPen(_colour(outline.stroke), outline.width, dashes, *ends))
