"""Edits a name, or a note's text, where it stands."""

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QTextOption
from PySide6.QtWidgets import QTextEdit, QToolTip

from modeler.diagram.geometry import Box, around
from modeler.diagram.rendering.shapes import NAME_SIZE, Form, form_of
from modeler.model.edits.elements import replaced
from modeler.model.edits.presets import with_process_named
from modeler.model.edits.renaming import RenameError, rename
from modeler.model.elements.base import Element, Shape
from modeler.model.model import Model, Note
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.painting import font_of
from modeler.ui.widgets.messages import plain_tip


def renamed(model: Model, element_id: str, text: str) -> Model:
    """Renames an element. A subprocess passes the name on to its process. Raises `RenameError`."""
    changed = rename(model, element_id, " ".join(text.split()))
    return model if changed is model else with_process_named(changed, element_id)


class NameEditor(QTextEdit):
    """A text box over an element on the canvas, for editing its name or a note's text in place."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._element: Element | None = None
        self.setAccessibleName("Name")
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.hide()
        canvas.rename_requested.connect(self.start)
        canvas.view_changed.connect(self._place)
        canvas.document.loaded.connect(self._stop)
        canvas.document.changed.connect(self._stop)
        canvas.document.page_changed.connect(self._stop)
        self.textChanged.connect(self._place)

    def start(self, element_id: str) -> None:
        self.commit()
        if box := self._canvas.box_of(element_id):
            element = self._element = self._canvas.document.model.by_id[element_id]
            if not self._canvas.visible_box.meets(box):
                self._canvas.centre_on(box.centre)
            alignment = Qt.AlignmentFlag.AlignLeft if isinstance(element, Note) else Qt.AlignmentFlag.AlignHCenter
            self.document().setDefaultTextOption(QTextOption(alignment))
            self.setPlainText(element.text if isinstance(element, Note) else element.name)
            self.show()
            self._place()
            self.selectAll()
            self.setFocus()

    def commit(self, insist: bool = False) -> None:
        """Stores the text. If a name is refused it says why, and with `insist` the editor then stays open."""
        if (element := self._element) is None:
            return
        document, text = self._canvas.document, self.toPlainText()
        try:
            if isinstance(element, Note):
                model = replaced(document.model, [replace(element, text=text.strip())])
            else:
                model = renamed(document.model, element.id, text)
        except RenameError as error:
            self._canvas.remarked.emit(str(error))
            if insist:
                QToolTip.showText(self.mapToGlobal(QPoint(0, self.height() - 12)), plain_tip(str(error)), self)
                return
            model = document.model
        self._stop()
        document.edit("Edit note" if isinstance(element, Note) else "Rename", lambda _: model)

    def _stop(self) -> None:
        self._element = None
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()

    def _place(self) -> None:
        if self._element and (box := self._canvas.box_of(self._element.id)):
            self.setFont(font_of(max(NAME_SIZE, round(NAME_SIZE * self._canvas.zoom))))
            rect = self._canvas.view_rect(_name_box(self._element, box))
            self.resize(min(max(rect.width(), 112), self._canvas.width()), self.height())
            height = max(rect.height(), round(self.document().size().height()) + 10)
            place = QRect(rect.center().x() - self.width() // 2, rect.top(), self.width(), height)
            self.setGeometry(place.translated(max(0, -place.left()), max(0, -place.top())))

    def event(self, event: QEvent) -> bool:
        # Undo and Save go on to the window, so that a block just added can be taken back without leaving its name.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if event.matches(QKeySequence.StandardKey.Undo) and not self.document().isUndoAvailable():
                return False
            if event.matches(QKeySequence.StandardKey.Save) or Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F12:
                self.commit()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        new_line = isinstance(self._element, Note) and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() == Qt.Key.Key_Escape:
            self._stop()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not new_line:
            self.commit(insist=True)
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab stores the name and goes on to the element's other fields."""
        self.commit(insist=True)
        if forward and self._element is None:
            self._canvas.document.fields_requested.emit()
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.isVisible() and not self._shows_own_menu(event):
            self.commit()

    def _shows_own_menu(self, event: QFocusEvent) -> bool:
        return event.reason() == Qt.FocusReason.PopupFocusReason and self.underMouse()


def _name_box(element: Element, box: Box) -> Box:
    form, (x, y) = form_of(element) if isinstance(element, Shape) else None, box.centre
    if form is Form.NOTE:
        return box.grown(-3)
    if form is Form.CARD:
        return Box(box.left + 40, box.top + 6, box.right - 4, box.top + 26)
    if form is Form.TASK:
        return Box(box.left + 3, box.top + 14, box.right - 3, box.top + 36)
    if form is Form.LANE:
        return around((box.left + 80, y), 140, 20)
    return around((x, box.bottom + 16 if form else y), 120, 20)
