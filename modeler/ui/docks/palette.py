"""The palette: drag a tile to the canvas, or click it and then the canvas."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QLabel, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from modeler.model.edits.presets import GROUPS, Preset, matching
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.adding import add_to_selection, palette_icon
from modeler.ui.canvas.gestures.placing import Placing
from modeler.ui.canvas.painting import font_of
from modeler.ui.shell.window import Window
from modeler.ui.widgets import icons
from modeler.ui.widgets.messages import plain_tip
from modeler.ui.widgets.theme import styled, theme

_TILE = QSize(64, 40)


class Tile(QAbstractButton):
    """The palette's button for one preset. It passes a drag's mouse moves on to the canvas, which previews the drop."""

    def __init__(self, canvas: Canvas, preset: Preset) -> None:
        super().__init__()
        self._canvas, self.preset = canvas, preset
        self._gesture: Placing | None = None
        self.setText(preset.title)
        self.setIcon(palette_icon(preset.template))
        self.setToolTip(plain_tip(preset.help))
        self.setAccessibleName(preset.title)
        self.setAccessibleDescription(preset.help)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumWidth(_TILE.width())
        self.setFixedHeight(_TILE.height())
        self.clicked.connect(self.add)
        canvas.gesture_changed.connect(self._follow_gesture)

    def add(self) -> None:
        add_to_selection(self._canvas, self.preset.template, self._canvas.visible_box.centre)

    def _follow_gesture(self) -> None:
        if self._gesture and self._canvas.gesture is not self._gesture:
            self._gesture = None
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.add()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._canvas.setFocus()
            self._canvas.begin(gesture := Placing(self._canvas, self.preset.template))
            self._gesture = gesture
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._canvas.cancel()
        self.add()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._canvas.move_gesture(self._canvas.mapFromGlobal(event.globalPosition()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and self.rect().contains(event.position().toPoint()):
            self._canvas.remarked.emit(f"Click on the canvas to place the {self.preset.title}. Escape cancels.")
        elif self._gesture:
            self.mouseMoveEvent(event)
            self._canvas.finish()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._gesture or self.hasFocus() or self.underMouse():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("accent_soft" if self._gesture or self.hasFocus() else "hover"))
                painter.drawRoundedRect(self.rect(), 7, 7)
            self.icon().paint(painter, QRect(QPoint(self.width() // 2 - 11, 2), QSize(22, 22)))
            painter.setFont(font_of(11))
            painter.setPen(theme.colour("text"))
            painter.drawText(self.rect().adjusted(-4, 23, 4, -1), Qt.AlignmentFlag.AlignCenter, self.text())


class Palette(QWidget):
    """The searchable grid of tiles from which shapes are added to the canvas."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._document = canvas.document
        self._columns = 3
        self._search = QLineEdit()
        self._search.setPlaceholderText("Search blocks")
        self._search.setAccessibleName("Search the palette")
        self._search.setClearButtonEnabled(True)
        self._search.addAction(icons.icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self._headings = {group: styled(QLabel(group), "caption") for group in GROUPS}
        self.tiles = {preset.title: Tile(canvas, preset) for presets in GROUPS.values() for preset in presets}
        content, scroller = QWidget(), QScrollArea()
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        column = QVBoxLayout(content)
        column.setContentsMargins(4, 0, 4, 0)
        column.addLayout(self._grid)
        column.addStretch()
        for widget in (*self._headings.values(), *self.tiles.values()):
            widget.setParent(content)
        scroller.setWidget(content)
        scroller.setWidgetResizable(True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout, top = QVBoxLayout(self), QVBoxLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        top.setContentsMargins(8, 0, 8, 2)
        top.addWidget(self._search)
        layout.addLayout(top)
        layout.addWidget(scroller)
        self._search.textChanged.connect(self._arrange)
        self._search.returnPressed.connect(self._add_first)
        self._document.page_changed.connect(self._arrange)
        self._arrange()

    def _add_first(self) -> None:
        if self._search.text() and (found := matching(self._search.text(), self._document.page)):
            self._search.clear()
            self.tiles[found[0].title].add()

    def _arrange(self) -> None:
        found = {preset.title for preset in matching(self._search.text(), self._document.page)}
        while self._grid.count():
            self._grid.takeAt(0)
        row = 0
        for group, presets in GROUPS.items():
            shown = [self.tiles[preset.title] for preset in presets if preset.title in found]
            self._headings[group].setVisible(bool(shown))
            self._grid.addWidget(self._headings[group], row, 0, 1, self._columns)
            for place, tile in enumerate(shown):
                self._grid.addWidget(tile, row + 1 + place // self._columns, place % self._columns)
            row += 2 + len(shown) // self._columns
        for column in range(self._grid.columnCount()):
            self._grid.setColumnStretch(column, column < self._columns)
        for title, tile in self.tiles.items():
            tile.setVisible(title in found)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (columns := max(1, (self.width() - 16) // _TILE.width())) != self._columns:
            self._columns = columns
            self._arrange()


def install(window: Window) -> None:
    window.add_dock("Palette", Palette(window.part(Canvas)), Qt.DockWidgetArea.LeftDockWidgetArea)
