"""A report on paper. Qt lays out its text around blank pictures, over which the real ones are drawn as lines."""

import re
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QBuffer, QByteArray, QLocale, QMarginsF, QPointF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QImage,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtSvg import QSvgRenderer

from modeler.diagram.rendering.colours import LIGHT
from modeler.exchange.tasks.reports import Paper
from modeler.ui.exchange.pictures import written_to

_FOOT, _HEADING = 26, 40


def to_pdf(paper: Paper) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    is_letter = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 15, 16, 10))
    writer.setResolution(96)
    writer.setTitle(paper.title)
    writer.setCreator("Process Modeler")
    page = QSizeF(writer.width(), writer.height() - _FOOT)
    pictures = [QSvgRenderer(QByteArray(svg.encode())) for svg, _ in paper.pictures]
    rooms = [QSizeF(page.width() * (0.98 if wide else 0.47), page.height() * 0.42) for _, wide in paper.pictures]
    natural = [QSizeF(picture.defaultSize()) * 0.75 for picture in pictures]
    sizes = [
        s.scaled(s.boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio) for s, room in zip(natural, rooms, strict=True)
    ]
    document = _laid_out(paper.html, sizes, page, writer)
    _keep_headings_with_their_sections(document, sizes, page.height())
    frames = list(map(QRectF, map(_corner, filter(_is_picture, _blocks(document))), sizes))
    with QPainter(writer) as painter:
        for number in range(document.pageCount()):
            if number:
                writer.newPage()
            context: Any = QAbstractTextDocumentLayout.PaintContext()
            context.clip = area = QRectF(0, number * page.height(), page.width(), page.height())
            context.palette = QPalette(LIGHT["text"], LIGHT["panel"])
            painter.save()
            painter.translate(0, -area.top())
            painter.setClipRect(area)
            document.documentLayout().draw(painter, context)
            for picture, frame in zip(pictures, frames, strict=True):
                if area.contains(frame.center()):
                    picture.render(painter, frame)
            painter.restore()
            _sign(painter, QRectF(0, page.height(), page.width(), _FOOT), f"{number + 1} / {document.pageCount()}")
    return written_to(buffer)


def _laid_out(html: str, sizes: list[QSizeF], page: QSizeF, writer: QPdfWriter) -> QTextDocument:
    def blank(mark: re.Match[str]) -> str:
        size = sizes[int(mark[1])]
        return f'<img src="blank" width="{size.width():.0f}" height="{size.height():.0f}">'

    document, image = QTextDocument(), QImage(1, 1, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    document.documentLayout().setPaintDevice(writer)
    document.setDocumentMargin(0)
    document.addResource(QTextDocument.ResourceType.ImageResource.value, QUrl("blank"), image)
    document.setHtml(re.sub(r"<picture-(\d+)>", blank, html))
    document.setPageSize(page)
    return document


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _is_picture(block: QTextBlock) -> bool:
    return block.length() > 1 and block.begin().fragment().charFormat().isImageFormat()


def _corner(block: QTextBlock) -> QPointF:
    """The top left corner of a block's first line, which may have moved on to the next page."""
    corner = block.document().documentLayout().blockBoundingRect(block).topLeft()
    return corner + QPointF(0, block.layout().lineAt(0).y() if block.layout().lineCount() else 0)


def _keep_headings_with_their_sections(document: QTextDocument, sizes: list[QSizeF], page_height: float) -> None:
    sections: list[tuple[QTextBlock, list[float]]] = []
    heights = (size.height() for size in sizes)
    for block in _blocks(document):
        if block.blockFormat().headingLevel() and not QTextCursor(block).currentTable():
            sections.append((block, []))
        elif _is_picture(block):
            sections[-1][1].append(next(heights) + _HEADING)
    for heading, pictures in sections:
        # Charts stand two to a row.
        needed = _HEADING + (sum(max(pictures[at : at + 2]) for at in range(0, len(pictures), 2)) or 3 * _HEADING)
        if _corner(heading).y() % page_height + needed > page_height:
            style = heading.blockFormat()
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(heading).setBlockFormat(style)


def _sign(painter: QPainter, foot: QRectF, text: str) -> None:
    font = painter.font()
    font.setPixelSize(9)
    painter.setFont(font)
    painter.setPen(LIGHT["muted"])
    painter.drawText(foot, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, text)
