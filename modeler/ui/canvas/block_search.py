"""A small list that finds a kind of block as one types, and adds it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout

from modeler.diagram.edits.adding import place_after
from modeler.model.edits.connecting import can_follow
from modeler.model.edits.presets import PRESETS, matching
from modeler.model.edits.renaming import RenameError
from modeler.model.elements.base import Shape
from modeler.model.elements.blocks import Block, Outlet
from modeler.model.fields import Point
from modeler.ui.canvas.adding import add_to_selection, build, palette_icon
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.name_editor import renamed
from modeler.ui.widgets import icons
from modeler.ui.widgets.theme import styled

_TALLEST = 290


def search(canvas: Canvas, point: Point, text: str = "") -> None:
    """Opens the block search. Its choice is added to the selection if it can be, or else placed at `point`."""
    selection = canvas.document.selection
    box = canvas.box_of(selection[0]) if len(selection) == 1 else None
    beside = (box.right + 16, box.top) if box else point
    BlockSearch(canvas, beside, lambda template: add_to_selection(canvas, template, point), text, may_rename=bool(box))


def search_after(canvas: Canvas, source: Block, point: Point, outlet: Outlet) -> None:
    builder = partial(place_after, source=source, position=point, outlet=outlet)
    BlockSearch(canvas, point, lambda template: build(canvas, template, builder), "", can_follow)


class BlockSearch(QFrame):
    """A popup that lists the kinds of block that match what is typed. It can also rename the selection."""

    def __init__(
        self,
        canvas: Canvas,
        point: Point,
        add: Callable[[Shape], None],
        text: str,
        suits: Callable[[Shape], bool] = lambda template: True,
        may_rename: bool = False,
    ) -> None:
        super().__init__(canvas)
        self._canvas, self._add, self._suits = canvas, add, suits
        self._named = canvas.document.selected[0] if may_rename else None
        styled(self, "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._field, self._list, self._help = QLineEdit(text), QListWidget(), styled(QLabel(), "muted")
        self._field.setPlaceholderText("Add a block…")
        self._field.setAccessibleName("Kind of block to add")
        self._field.addAction(icons.icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self._list.setAccessibleName("Matching blocks")
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setIconSize(QSize(18, 18))
        self._help.setWordWrap(True)
        self._help.setTextFormat(Qt.TextFormat.PlainText)
        self._help.setFixedHeight(3 * self.fontMetrics().height())
        self._help.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 8, 6)
        for widget in (self._field, self._list, self._help):
            layout.addWidget(widget)
        self._field.textChanged.connect(self._fill)
        self._field.installEventFilter(self)
        self._list.itemClicked.connect(self._choose)
        self._list.currentTextChanged.connect(self._explain)
        canvas.document.changed.connect(self._dismiss)
        canvas.document.page_changed.connect(self._dismiss)
        self.resize(250, min(_TALLEST, canvas.height() - 8))
        at, room = canvas.to_view(point), canvas.size() - self.size()
        self.move(QPoint(int(max(4, min(at.x(), room.width() - 4))), int(max(4, min(at.y(), room.height() - 4)))))
        self.show()
        self._fill()
        self._field.setFocus()

    def _fill(self) -> None:
        self._list.clear()
        for preset in matching(self._field.text(), self._canvas.document.page):
            if self._suits(preset.template):
                icon = palette_icon(preset.template)
                self._list.addItem(QListWidgetItem(icon, preset.title))
        self._offer_name(self._field.text().strip())
        self._list.setCurrentRow(0)
        rows = self._list.count() * max(self._list.sizeHintForRow(0), 0)
        self._list.setFixedHeight(min(rows + 2, _TALLEST - 100, self._canvas.height() - 110))
        self.resize(self.width(), self.sizeHint().height())
        self._explain(self._list.item(0).text() if self._list.count() else "")

    def _offer_name(self, name: str) -> None:
        """Lists a Rename entry: first if no kind matches, or if the text is capitalised and in no kind's title."""
        if self._named and name:
            titles = [self._list.item(row).text().lower() for row in range(self._list.count())]
            is_first = name[0].isupper() and not any(name.lower() in title for title in titles)
            item = QListWidgetItem(icons.icon("edit"), f"Rename {self._named.name or 'the flow'} to “{name}”")
            self._list.insertItem(0 if is_first else len(titles), item)

    def _explain(self, title: str) -> None:
        other = "Everything that refers to it follows." if title else "No kind of block has this name."
        self._help.setText(PRESETS[title].help if title in PRESETS else other)

    def _choose(self) -> None:
        if self._list.count() and self.isVisible():
            if preset := PRESETS.get(self._list.currentItem().text()):
                self._dismiss()
                self._add(preset.template)
            elif self._named:
                self._rename(self._named.id, self._field.text())

    def _rename(self, key: str, name: str) -> None:
        try:
            self._canvas.document.edit("Rename", lambda model: renamed(model, key, name))
        except RenameError as error:
            self._help.setText(str(error))
        else:
            self._dismiss()

    def _dismiss(self) -> None:
        if self._field.hasFocus():
            self._canvas.setFocus()
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                QCoreApplication.sendEvent(self._list, event)
            elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._choose()
            elif event.key() == Qt.Key.Key_Tab:
                self._choose()
                if self._canvas.hasFocus():
                    self._canvas.document.fields_requested.emit()
            elif event.key() == Qt.Key.Key_Escape:
                self._dismiss()
            else:
                return False
            return True
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._dismiss()
        return False
