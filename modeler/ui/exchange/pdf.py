"""A report on paper. Qt lays out its text around blank pictures, over which the real ones are drawn as lines."""

import re
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QBuffer, QByteArray, QLocale, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import QAbstractTextDocumentLayout, QImage, QPageSize, QPainter, QPalette, QPdfWriter, QTextDocument
from PySide6.QtSvg import QSvgRenderer

from modeler.diagram.colours import LIGHT
from modeler.exchange.reports.errands import Paper

_FOOT = 26


def to_pdf(paper: Paper) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    is_letter = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(40, 40, 40, 26))
    writer.setResolution(96)
    writer.setTitle(paper.title)
    writer.setCreator("Process Modeler")
    page = QSizeF(writer.width(), writer.height() - _FOOT)
    pictures = [QSvgRenderer(QByteArray(svg.encode())) for svg, _ in paper.pictures]
    rooms = [QSizeF(page.width() * (0.98 if wide else 0.47), page.height() * 0.6) for _, wide in paper.pictures]
    natural = [QSizeF(picture.defaultSize()) for picture in pictures]
    sizes = [
        s.scaled(s.boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio) for s, room in zip(natural, rooms, strict=True)
    ]
    document = _laid_out(paper.html, sizes, page, writer)
    frames = list(_frames(document, sizes))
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
    return bytes(buffer.data().data())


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


def _frames(document: QTextDocument, sizes: list[QSizeF]) -> Iterator[QRectF]:
    block, remaining = document.begin(), iter(sizes)
    while block.isValid():
        if block.length() > 1 and block.begin().fragment().charFormat().isImageFormat():
            yield QRectF(document.documentLayout().blockBoundingRect(block).topLeft(), next(remaining))
        block = block.next()


def _sign(painter: QPainter, foot: QRectF, text: str) -> None:
    font = painter.font()
    font.setPixelSize(9)
    painter.setFont(font)
    painter.setPen(LIGHT["muted"])
    painter.drawText(foot, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, text)
