"""Shows on the canvas which scenario is being edited and how it differs from the base, and reverts a difference."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QFrame, QMenu

from modeler.diagram.comparison import marks_of
from modeler.diagram.geometry import Box
from modeler.diagram.page import shapes_on
from modeler.diagram.rendering.difference_marks import shape_difference_marks, sign_marks
from modeler.diagram.rendering.primitives import Mark, Text
from modeler.diagram.rendering.shapes import CAPTION_SIZE, box_of
from modeler.diagram.rendering.text_metrics import wrapped
from modeler.model.elements.base import Element, Shape
from modeler.model.fields import Point
from modeler.model.scenarios.differences import ModelDifference, differences
from modeler.model.scenarios.reverting import reverted
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.painting import draw
from modeler.ui.experiments import Experiments
from modeler.ui.scenarios.picker import MENU
from modeler.ui.shell.menus import context_menu
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import inside, label, row, text_button
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.messages import as_written
from modeler.ui.widgets.theme import styled, theme

_MOST_LISTED = 30
_MENU_WIDTH, _NAME_WIDTH = 520, 170
_ICONS = {"added": ("add", "success"), "removed": ("remove", "error"), "changed": ("edit", "warning")}


class Changes(QFrame):
    """The strip on the canvas that names the scenario being edited. It also paints the marks of its differences."""

    def __init__(self, window: Window) -> None:
        self._canvas, self._document = window.part(Canvas), window.document
        super().__init__(self._canvas)
        styled(self, "scenario")
        self.found: list[ModelDifference] = []
        self._removed: list[tuple[ModelDifference, Shape]] = []
        """The shapes that the base has on this page and the scenario does not."""
        self.name = label()
        self.count = text_button("", "scenario_changes", self._open_list, "down")
        self.count.setAccessibleName("The scenario's changes")
        compare = text_button("Compare", "scenario_compare", window.part(Experiments).compare, "experiment")
        compare.setToolTip("Run the base and the scenarios, and show what the changes did")
        row(self, self.name, self.count, compare, spacing=4).setContentsMargins(10, 2, 3, 2)
        listed = window.menus.menu(f"{MENU}/Changes", group=40)
        listed.aboutToShow.connect(partial(self._list, listed))
        self._revert = window.add_action(MENU, "Re&vert the selection", self._revert_selection, icon="undo", group=40)
        self._canvas.overlays.insert(0, self._paint)
        self._canvas.tips.insert(0, self._tip)
        self._canvas.menu_opening.connect(self._extend_menu)
        self._canvas.view_changed.connect(self._place)
        for signal in (self._document.changed, self._document.page_changed):
            signal.connect(self._follow)
        self._document.selection_changed.connect(self._enable)
        self._follow()

    def _follow(self) -> None:
        document, name = self._document, self._document.scenario
        if name is not None or self.isVisibleTo(self._canvas):
            self._canvas.update()
        self.found = [] if name is None else differences(document.base, document.model)
        gone = {each.id: each for each in self.found if each.kind == "removed" and each.section != "variables"}
        process = (
            document.base.by_id.get(page.id) if (page := document.model.by_name.get(document.page or "")) else None
        )
        is_in_base = gone and (process or not page)
        shapes = shapes_on(document.base, process.name if process else None) if is_in_base else ()
        self._removed = [(gone[shape.id], shape) for shape in shapes if shape.id in gone]
        if name is not None:
            self.name.setText(
                f"Scenario: {self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_WIDTH)}"
            )
            count = len(self._listed)
            self.count.setText(f"{count:,} change{'' if count == 1 else 's'}" if count else "No changes yet")
            self._place()
        self.setVisible(name is not None)
        self._enable()

    @property
    def _listed(self) -> list[ModelDifference]:
        return [difference for difference in self.found if not difference.is_implied]

    def _enable(self) -> None:
        self._revert.setEnabled(any(each.id in self._document.selection for each in self.found))

    def _place(self) -> None:
        if self._document.scenario is not None:
            self.adjustSize()
            self.move(self._canvas.width() - self.width() - 8, 8)

    def _paint(self, painter: QPainter) -> None:
        if self._document.scenario is None:
            return
        canvas, seen = self._canvas, self._canvas.visible_box.grown(20)
        for difference in self.found:
            boxes = map(canvas.box_of, difference.marked)
            if difference.kind != "removed" and any(box and box.meets(seen) for box in boxes):
                draw(painter, marks_of(canvas.page, difference), canvas.zoom)
        for _, shape in self._removed:
            if box_of(shape).meets(seen):
                draw(painter, self._outline(shape), canvas.zoom)
        painter.resetTransform()
        painter.setPen(QPen(theme.colour("resource"), 3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(canvas.rect()).adjusted(1.5, 1.5, -1.5, -1.5))

    def _outline(self, shape: Shape) -> Iterator[Mark]:
        """Where a removed shape was. If another has taken its place, only a sign."""
        box = box_of(shape)
        if self._canvas.page.shapes_in(box):
            yield from sign_marks("removed", (box.left - 3, box.bottom + 3))
            return
        yield from shape_difference_marks("removed", box)
        lines = wrapped(shape.name, CAPTION_SIZE, max(box.width - 6, 80), 2)
        top = box.centre[1] + 10 - 6 * len(lines) if box.width > 80 else box.bottom + 16
        for place, line in enumerate(lines):
            yield Text((box.centre[0], top + 12 * place), line, CAPTION_SIZE, "error")

    def _at(self, point: Point, element: Element | None) -> list[ModelDifference]:
        """The differences of an element, and of the removed shapes around a point."""
        own = [each for each in self.found if element and element.id in each.marked and each.kind != "removed"]
        return own + [difference for difference, shape in self._removed if _reach(shape).holds(point)]

    def _tip(self, point: Point) -> str | None:
        found = self._at(point, self._canvas.page.element_at(point, 5 / self._canvas.zoom)) if self.found else []
        lines = (line for each in found for line in (f"{each.subject} was {each.kind}", *map(str, each.fields)))
        return "\n".join(lines) or None

    def _extend_menu(self, menu: QMenu, element: Element | None) -> None:
        if found := self._at(self._canvas.menu_point, element):
            menu.addSeparator()
            for difference in found:
                self._add_reverts(menu, difference)

    def _add_reverts(self, menu: QMenu, difference: ModelDifference) -> None:
        verb = {"added": "Take out", "removed": "Put back", "changed": "Revert"}[difference.kind]
        entries = [(f"Revert {each}", each.field) for each in difference.fields]
        for text, field in entries + ([(f"{verb} {difference.subject}", "")] if len(entries) != 1 else []):
            menu.addAction(icon("undo"), self._for_menu(text), partial(self.revert, difference, field))

    def _for_menu(self, text: str) -> str:
        return as_written(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _MENU_WIDTH))

    def _open_list(self) -> None:
        self._list(menu := context_menu(self))
        menu.popup(self.count.mapToGlobal(self.count.rect().bottomLeft()))

    def _list(self, menu: QMenu) -> None:
        for entry in inside(menu, QMenu):
            entry.deleteLater()
        menu.clear()
        for difference in self._listed[:_MOST_LISTED]:
            inner = menu.addMenu(icon(*_ICONS[difference.kind]), self._for_menu(str(difference)))
            if difference.kind != "removed" and difference.id in self._document.model.by_id:
                inner.addAction(icon("search"), "Show", partial(self._document.reveal, difference.id))
            self._add_reverts(inner, difference)
        if not 0 < len(self._listed) <= _MOST_LISTED:
            rest = f"And {len(self._listed) - _MOST_LISTED:,} more" if self.found else "Nothing differs from the base"
            menu.addAction(rest).setEnabled(False)

    def revert(self, difference: ModelDifference, field: str = "", merge: object = None) -> None:
        if difference in self.found:
            change = partial(reverted, self._document.base, difference=difference, field=field)
            self._document.edit(f"Revert {difference.subject}", change, merge=merge)

    def _revert_selection(self) -> None:
        step, selection = object(), self._document.selection
        for difference in [each for each in self.found if each.id in selection and each.section != "variables"]:
            self.revert(difference, merge=step)


def _reach(shape: Shape) -> Box:
    return box_of(shape).grown(12)
