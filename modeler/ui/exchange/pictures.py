"""A model as a picture or on paper, always in light colours. Needs no window."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QImageWriter,
    QPagedPaintDevice,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from modeler.atomic_write import write_atomically
from modeler.diagram.geometry import Box
from modeler.diagram.layout import lay_out
from modeler.diagram.page import Page
from modeler.diagram.rendering.colours import LIGHT
from modeler.diagram.rendering.svg import paper, to_svg
from modeler.model.model import Model
from modeler.ui.canvas.painting import draw, draw_own_icons

_MOST_PIXELS, _LONGEST_SIDE = 40_000_000, 16_000
_LONGEST_PDF_SIDE = 14_400
"""The longest side of a page, in points, that common PDF readers can show."""
_PDF_REPAIR = (b"/Trapped /False\n2\nendobj", b"/Trapped /False>>\nendobj")
"""Qt 6.8.0 leaves the document's information unclosed. The repair has the same length, which keeps the offsets."""


def export_picture(model: Model, path: Path, page: str | None = None) -> None:
    """Writes the diagram as SVG, PDF or PNG, by the path's suffix. Raises `OSError`.

    Without a `page`, a PDF has all pages and the other formats show the main page.
    """
    model, suffix = lay_out(model), path.suffix.lower()
    if suffix == ".svg":
        content = to_svg(model, page).encode()
    elif suffix == ".pdf":
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        _write_pdf(buffer, model, [Page(model, page)] if page else list(all_pages(model)))
        content = written_to(buffer)
    else:
        content = to_png(_image(Page(model, page)))
    write_atomically(path, content)


def start_without_screen() -> None:
    """Makes the application that drawing needs, in a process that has none."""
    from modeler.ui.shell.app import application

    # On Windows the offscreen platform has no fonts, and the usual one needs no screen.
    if os.name == "posix" and QGuiApplication.instance() is None:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()


def to_png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QImageWriter(buffer, b"png")
    writer.setCompression(30)  # The default takes three times as long, for a file a tenth smaller.
    writer.write(image)
    return bytes(buffer.data().data())


def written_to(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data()).replace(*_PDF_REPAIR)


def all_pages(model: Model) -> Iterator[Page]:
    return (Page(model, name) for name in (None, *(process.name for process in model.processes)))


def draw_page(
    painter: QPainter, page: Page, area: Box, into: QRectF, most: float, dark: bool = False, folder: Path | None = None
) -> None:
    """Draws an area of the page centred in `into`, as large as fits, up to the scale `most`.

    With the model's `folder`, resources have the user's own icons.
    """
    scale = min(into.width() / area.width, into.height() / area.height, most)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(into.center())
    painter.scale(scale, scale)
    painter.translate(-area.centre[0], -area.centre[1])
    # In a still picture, text that is too small to read still looks better than none.
    is_vector = isinstance(painter.device(), QPagedPaintDevice)
    draw(painter, page.marks_in(area), 1 if is_vector else 1.8 * scale * painter.device().devicePixelRatioF(), dark)
    if folder:
        draw_own_icons(painter, page, area, folder, dark)
    painter.restore()


def _image(page: Page) -> QImage:
    area = paper(page)
    scale = min(2, math.sqrt(_MOST_PIXELS / (area.width * area.height)), _LONGEST_SIDE / max(area.width, area.height))
    size = QSize(math.ceil(area.width * scale), math.ceil(area.height * scale))
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT["panel"]))
    with QPainter(image) as painter:
        draw_page(painter, page, area, QRectF(image.rect()), scale)
    return image


def _write_pdf(buffer: QBuffer, model: Model, pages: list[Page]) -> None:
    """Writes each page on a sheet that has the size of its diagram."""
    writer, painter = QPdfWriter(buffer), QPainter()
    writer.setTitle(model.name)
    writer.setCreator("Process Modeler")
    writer.setResolution(96)
    for page in pages:
        area = paper(page)
        size = QSizeF(area.width, area.height) * min(0.75, _LONGEST_PDF_SIDE / max(area.width, area.height))
        writer.setPageSize(
            QPageSize(size.expandedTo(QSizeF(9, 9)), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        writer.setPageMargins(QMarginsF())
        writer.newPage() if painter.isActive() else painter.begin(writer)
        draw_page(painter, page, area, QRectF(0, 0, writer.width(), writer.height()), 1)
    painter.end()


def print_pages(printer: QPagedPaintDevice, model: Model) -> bool:
    """Prints each page of the model on a sheet of its own. False if the printer cannot be used."""
    painter = QPainter()
    if not painter.begin(printer):
        return False
    for number, page in enumerate(all_pages(model)):
        if number:
            printer.newPage()
        draw_page(
            painter, page, paper(page), QRectF(0, 0, printer.width(), printer.height()), printer.logicalDpiX() / 96
        )
    return painter.end()
