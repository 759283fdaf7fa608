"""Setting breakpoints, and their marks on the diagram."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from modeler.debugger.goals import ANYWHERE
from modeler.diagram.geometry import around
from modeler.diagram.rendering.primitives import Rect
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Block
from modeler.model.fields import Point
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.painting import draw
from modeler.ui.run.runner import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.input_dialog import ask_for_text


class Breakpoints(QObject):
    """The menu actions that set breakpoints, and the marks that show them on the canvas."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window)
        self._window, self._runner, self._document = window, runner, window.document
        self._canvas = canvas = window.part(Canvas)
        add = partial(window.add_action, "Run", group=40)
        self._toggle = add("Breakp&oint", self._toggle_selected, shortcut="F9", checked=False)
        self._condition = add("Breakpoint with a &condition…", self._ask_for_condition, shortcut="Shift+F9")
        self._watch = add("Pause &when…", self._ask_for_watch, checked=False)
        self._clear = add("Remove &all breakpoints", self._remove_all, shortcut="Ctrl+Shift+F9")
        canvas.overlays.append(self._paint)
        canvas.tips.insert(0, self._tip)
        canvas.menu_opening.connect(self._offer)
        self._document.selection_changed.connect(self._show_state)
        runner.breakpoints_changed.connect(self._show_state)
        runner.breakpoints_changed.connect(canvas.update)
        self._show_state()

    def _blocks(self) -> list[Block]:
        return [element for element in self._document.selected if isinstance(element, Block)]

    def _toggle_selected(self) -> None:
        is_wanted = self._toggle.isChecked()
        for block in self._blocks():
            self._runner.set_breakpoint(block.id, "" if is_wanted else None)

    def _ask_for_condition(self) -> None:
        block = self._blocks()[0]
        question = f'Pause when a token comes to "{block.name}" and this holds, such as token.id = 7 or token.age > 30:'
        if (condition := self._ask(block.id, "Breakpoint", question)) is not None:
            self._runner.set_breakpoint(block.id, condition)

    def _ask_for_watch(self) -> None:
        question = 'Pause as soon as this becomes true, such as waiting("Yard") > 5. Leave it empty to stop watching.'
        if (condition := self._ask(ANYWHERE, "Pause when", question)) is not None:
            self._runner.set_breakpoint(ANYWHERE, condition or None)
        self._show_state()

    def _ask(self, key: str, title: str, question: str) -> str | None:
        from modeler.debugger.breakpoints import condition_fault

        def read(text: str) -> str:
            if fault := condition_fault(self._document.model, self._document.data, text):
                raise ValueError(fault)
            return text.strip()

        return ask_for_text(self._window, title, question, self._runner.breakpoints.get(key, ""), read)

    def _remove_all(self) -> None:
        for key in list(self._runner.breakpoints):
            self._runner.set_breakpoint(key, None)

    def _offer(self, menu: QMenu, element: Element | None) -> None:
        if isinstance(element, Block):
            menu.addSeparator()
            menu.addActions([self._toggle, self._condition])

    def _show_state(self) -> None:
        blocks, breakpoints = self._blocks(), self._runner.breakpoints
        self._toggle.setEnabled(bool(blocks))
        self._toggle.setChecked(bool(blocks) and all(block.id in breakpoints for block in blocks))
        self._condition.setEnabled(len(blocks) == 1)
        self._watch.setChecked(ANYWHERE in breakpoints)
        self._clear.setEnabled(bool(breakpoints))

    def _paint(self, painter: QPainter) -> None:
        for key, condition in self._runner.breakpoints.items():
            if box := self._canvas.page.boxes.get(key):
                x, y = box.left - 1, box.top + 3
                draw(painter, [Rect(around((x, y), 14, 14), 7, "error", "canvas", 1.5)])
                if condition:
                    draw(painter, [Rect(around((x, y), 5, 5), 2.5, "canvas")])

    def _tip(self, point: Point) -> str | None:
        for key, condition in self._runner.breakpoints.items():
            if (box := self._canvas.page.boxes.get(key)) and around((box.left - 1, box.top + 3), 16, 16).holds(point):
                return f"Breakpoint, if {condition}" if condition else "Breakpoint"
        return None
