"""An example in the gallery: a thumbnail, a name and a few words."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton

from modeler.diagram.floor.plan import Plan
from modeler.diagram.floor.sheet import Sheet, whole_area
from modeler.diagram.layout import lay_out
from modeler.diagram.page import Page
from modeler.diagram.rendering.text_metrics import wrapped
from modeler.model.data.loader import load_data
from modeler.model.model import Model
from modeler.ui.canvas.painting import clear_pixmap, font_of
from modeler.ui.exchange.pictures import draw_page
from modeler.ui.floor.painting import backdrop_of, draw_floor
from modeler.ui.widgets.messages import plain_tip
from modeler.ui.widgets.theme import theme

CARD_SIZE = QSize(290, 200)
_THUMBNAIL_HEIGHT, _SHRINK = 124, 2.2


class ExampleCard(QAbstractButton):
    """The gallery's button for one example, with its thumbnail, name and description."""

    def __init__(self, model: Model, folder: Path) -> None:
        super().__init__()
        self._model, self._folder = model, folder
        self.page: Page | None = None
        self._thumbnail = QPixmap()
        self.setText(model.name)
        self.setAccessibleName(model.name)
        self.setAccessibleDescription(model.description)
        self.setToolTip(plain_tip(model.description))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setMinimumWidth(CARD_SIZE.width())
        self.setFixedHeight(CARD_SIZE.height())

    def load_thumbnail(self) -> None:
        self.page = Page(lay_out(replace(self._model, notes=())))
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        self._thumbnail = QPixmap()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.click() if event.key() == Qt.Key.Key_Return else super().keyPressEvent(event)

    def _draw_thumbnail(self, size: QSize) -> None:
        self._thumbnail = clear_pixmap(size, self.devicePixelRatioF())
        with QPainter(self._thumbnail) as painter:
            assert self.page
            into = QRectF(QRect(8, 8, size.width() - 16, size.height() - 16))
            if self._model.floor_picture:
                self._draw_floor(painter, into)
            else:
                draw_page(painter, self.page, self.page.bounds().grown(6), into, 0.55, theme.is_dark)

    def _draw_floor(self, painter: QPainter, into: QRectF) -> None:
        """Draws the floor plan as it looks in a larger view, since its names would hide it at this size."""
        plan = Plan(self._model, load_data(self._model, self._folder))
        area = whole_area(plan, (backdrop := backdrop_of(plan)).box, (into.width() * _SHRINK, into.height() * _SHRINK))
        zoom = min(into.width() / area.width, into.height() / area.height)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(into.center())
        painter.scale(zoom, zoom)
        painter.translate(-area.centre[0], -area.centre[1])
        draw_floor(painter, Sheet(plan, zoom * _SHRINK, True), backdrop, theme.is_dark)

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = QRect(6, 6, self.width() - 12, _THUMBNAIL_HEIGHT)
        if self.page and self._thumbnail.size() != frame.size() * self.devicePixelRatioF():
            self._draw_thumbnail(frame.size())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            is_lit = self.underMouse() or self.hasFocus()
            painter.setPen(QPen(theme.colour("accent" if is_lit else "border"), 1.5 if is_lit else 1))
            painter.setBrush(theme.colour("panel"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 11, 11)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("canvas" if theme.is_dark else "stripe"))
            painter.drawRoundedRect(frame, 7, 7)
            painter.drawPixmap(frame.topLeft(), self._thumbnail)
            self._paint_words(painter, frame.bottom() + 22)

    def _paint_words(self, painter: QPainter, y: int) -> None:
        heading = QFont(font_of(13))
        heading.setWeight(QFont.Weight.DemiBold)
        painter.setFont(heading)
        painter.setPen(theme.colour("text"))
        painter.drawText(
            14, y, painter.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() - 28)
        )
        painter.setFont(font_of(11))
        painter.setPen(theme.colour("muted"))
        for row, line in enumerate(wrapped(self._model.description, 11, self.width() - 28, 2)):
            painter.drawText(14, y + 18 + 15 * row, line)
