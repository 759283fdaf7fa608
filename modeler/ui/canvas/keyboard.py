"""Keys that act on the canvas but are no menu's shortcut."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent

from modeler.diagram.edits.arranging import shifted
from modeler.diagram.geometry import GRID
from modeler.diagram.routing.orthogonal import BOTTOM, LEFT, RIGHT, TOP, Side
from modeler.ui.canvas.block_search import search
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.pointer import Pointer

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
ARROWS: dict[int, Side] = {_Key.Key_Left: LEFT, _Key.Key_Right: RIGHT, _Key.Key_Up: TOP, _Key.Key_Down: BOTTOM}


class Keyboard(QObject):
    """The canvas's event filter for keys: arrows nudge or select, Escape cancels, and letters search for a block."""

    def __init__(self, canvas: Canvas, pointer: Pointer) -> None:
        super().__init__(canvas)
        self._canvas, self._pointer, self._document = canvas, pointer, canvas.document
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._pointer.space_is_down = False
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.ShortcutOverride:
            return False
        if event.key() == _Key.Key_Space:
            self._pointer.space_is_down = event.type() == QEvent.Type.KeyPress or event.isAutoRepeat()
            return True
        return event.type() == QEvent.Type.KeyPress and self._canvas.hasFocus() and self._press(event)

    def _press(self, event: QKeyEvent) -> bool:
        canvas, key, modifiers = self._canvas, event.key(), event.modifiers()
        if key == _Key.Key_Escape:
            canvas.cancel() if canvas.gesture else self._document.select(())
        elif canvas.gesture:
            return False
        elif key == _Key.Key_Menu:
            box = canvas.box_of(next(iter(self._document.selection), ""))
            self._pointer.menu_wanted.emit(box.centre if box else self._pointer.point)
        elif key in ARROWS and modifiers & _Modifier.ControlModifier:
            self._select_towards(ARROWS[key])
        elif key in ARROWS:
            self._nudge(ARROWS[key], GRID * (5 if modifiers & _Modifier.ShiftModifier else 1))
        elif event.text().isalpha() and not modifiers & (_Modifier.ControlModifier | _Modifier.AltModifier):
            search(canvas, self._pointer.point, event.text())
        else:
            return False
        return True

    def _nudge(self, side: Side, step: float) -> None:
        document = self._document
        if ids := self._canvas.carried():
            shifts = dict.fromkeys(ids, (side[0] * step, side[1] * step))
            document.edit("Move", lambda model: shifted(model, shifts), merge=("nudge", document.selection))
        else:
            self._canvas.pan_by(QPointF(*side) * -6 * step)

    def _select_towards(self, side: Side) -> None:
        """Selects the nearest shape in that direction. Being off to the side counts for more than being far."""
        canvas, selection = self._canvas, self._document.selection
        start = canvas.box_of(next(iter(selection), ""))
        x, y = start.centre if start else canvas.visible_box.centre
        distances = {}
        for key, box in canvas.page.boxes.items():
            dx, dy = box.centre[0] - x, box.centre[1] - y
            if (ahead := dx * side[0] + dy * side[1]) > 0 or not start:
                distances[key] = abs(ahead) + 3 * abs(dx * side[1] + dy * side[0])
        if distances:
            self._document.select([nearest := min(distances, key=distances.__getitem__)])
            canvas.bring_into_view(canvas.page.boxes[nearest])
