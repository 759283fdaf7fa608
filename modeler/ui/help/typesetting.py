"""Makes a page of the manual pleasant to read."""

from itertools import product

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
    QTextTableCellFormat,
)

from modeler.assets import DOCS


def typeset(document: QTextDocument, line: QColor, width: int, pixel_ratio: float) -> None:
    """Spaces headings, rules tables and narrows wide pictures, which Qt's Markdown import does not."""
    document.setDocumentMargin(22)
    ruled = QTextTableCellFormat()
    ruled.setBottomBorder(1)
    ruled.setBottomBorderBrush(line)
    ruled.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            style = table.format()
            style.setBorder(0)
            style.setBorderCollapse(True)
            style.setCellPadding(5)
            style.setTopMargin(6)
            style.setBottomMargin(10)
            table.setFormat(style)
            for place in product(range(table.rows()), range(table.columns())):
                table.cellAt(*place).setFormat(ruled)
    block = document.begin()
    while block.isValid():
        cursor, spacing = QTextCursor(block), QTextBlockFormat()
        if block.blockFormat().headingLevel():
            spacing.setTopMargin(20)
            spacing.setBottomMargin(6)
            cursor.mergeBlockFormat(spacing)
        elif block.text() == "\ufffc":
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor)
            picture = cursor.charFormat().toImageFormat()
            image = QImage(str(DOCS / picture.name()))
            picture.setWidth(shown := min(width, image.width()))
            # Qt itself would shrink it without smoothing, which loses strokes of the letters.
            pixels = min(round(shown * pixel_ratio), image.width())
            image = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), image)
            cursor.setCharFormat(picture)
        block = block.next()
