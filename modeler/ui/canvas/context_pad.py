"""The buttons beside the selection, for what one most likely does next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QWidget

from modeler.diagram.edits.arranging import extent
from modeler.diagram.geometry import Box
from modeler.model.edits.connecting import can_pass_through, flow_to_extend
from modeler.model.edits.presets import PRESETS
from modeler.model.elements.blocks import Activity, Block
from modeler.model.elements.flows import Flow
from modeler.ui.canvas.actions import Actions
from modeler.ui.canvas.adding import add_to_selection, palette_icon
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.widgets import icons
from modeler.ui.widgets.theme import styled


class ContextPad(QFrame):
    """A row of buttons that floats beside the selection and offers the likely next steps."""

    def __init__(self, canvas: Canvas, actions: Actions) -> None:
        super().__init__(canvas)
        self._canvas, self._commands = canvas, actions.commands
        self._buttons: dict[QToolButton, Callable[[], object]] = {}
        self._box: Box | None = None
        styled(self, "floating")
        self.setAccessibleName("Next steps")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(3, 2, 3, 2)
        self._row.setSpacing(0)
        for title in ("Activity", "Decide", "Sink", "Return"):
            self._add_preset(title, f"Append {title}", partial(self._can_append, title))
        self._add_action(actions.add_block, "more", partial(self._can_append, "Activity"))
        self._add_action(actions.draw_flow)
        self._add_preset("Resource", "Add a resource for this", self._all_are_activities)
        for action in (actions.enclose, actions.open_page, actions.straighten, actions.properties, actions.delete):
            self._add_action(action)
        self.hide()
        for signal in (canvas.document.selection_changed, canvas.document.changed, canvas.gesture_changed):
            signal.connect(self._refresh)
        canvas.view_changed.connect(self._place)

    def _add_button(self, name: str, slot: Callable[[], object], when: Callable[[], object]) -> QToolButton:
        button = QToolButton(self)
        button.setAccessibleName(name)
        button.setToolTip(name)
        button.setIconSize(QSize(18, 18))
        button.setFixedSize(27, 27)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(partial(self._press, slot))
        self._row.addWidget(button)
        self._buttons[button] = when
        return button

    def _press(self, slot: Callable[[], object]) -> None:
        self._canvas.setFocus()  # This also finishes a name that is being typed.
        slot()

    def _add_preset(self, title: str, name: str, when: Callable[[], object]) -> None:
        template = PRESETS[title].template
        button = self._add_button(name, partial(add_to_selection, self._canvas, template, (0, 0)), when)
        button.setIcon(palette_icon(template))

    def _add_action(self, action: QAction, icon: str = "", when: Callable[[], object] | None = None) -> None:
        button = self._add_button(action.iconText(), action.trigger, when or action.isEnabled)
        button.setIcon(icons.icon(icon) if icon else action.icon())
        button.setToolTip(action.toolTip())

    def _can_append(self, title: str) -> bool:
        only, document = self._commands.only, self._canvas.document
        if can_pass_through(PRESETS[title].template):
            return isinstance(only, Flow) or bool(getattr(only, "outlets", ()))
        is_open = isinstance(only, Block) and only.outlets and not flow_to_extend(document.model, only)
        return bool(is_open) and title == ("Return" if document.page else "Sink")

    def _all_are_activities(self) -> bool:
        return all(isinstance(element, Activity) for element in self._canvas.document.selected)

    def _refresh(self) -> None:
        canvas, selection = self._canvas, self._canvas.document.selection
        shapes = [canvas.page.shapes[key] for key in self._commands.shapes]
        self._box = extent(shapes) if shapes else canvas.box_of(selection[0]) if len(selection) == 1 else None
        if self._box and not canvas.gesture:
            for button, when in self._buttons.items():
                button.setVisible(bool(when()))
            self._row.activate()
            self.adjustSize()
        self._place()

    def _place(self) -> None:
        canvas = self._canvas
        rect = canvas.view_rect(self._box) if self._box and not canvas.gesture else None
        if rect is None or not rect.intersects(canvas.rect()):
            self.hide()
            return
        x = min(max(4, rect.center().x() - self.width() // 2), canvas.width() - self.width() - 4)
        above = QRect(QPoint(x, rect.top() - self.height() - 8 - round(14 * canvas.zoom)), self.size())
        below = QRect(QPoint(x, min(rect.bottom() + 14, canvas.height() - self.height() - 4)), self.size())
        banners = canvas.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        is_hidden = any(
            each.isVisible() and each.geometry().intersects(above)
            for each in banners
            if each is not self and each.height() < canvas.height() / 2
        )
        is_better_below = (
            above.top() < 2 or is_hidden or (self._covers_a_shape(above) and not self._covers_a_shape(below))
        )
        self.move((below if is_better_below else above).topLeft())
        self.show()

    def _covers_a_shape(self, place: QRect) -> bool:
        return any(self._canvas.page.obstacles.meeting(self._canvas.scene_box(place)))
