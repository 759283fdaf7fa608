"""Sweeping or optimising a number by picking it in a menu of its element."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from modeler.model.elements.base import Element
from modeler.model.elements.experiments import Sweep
from modeler.model.fields import Path, value_at, with_value
from modeler.model.model import Model
from modeler.model.scenarios.picked_numbers import numbers_to_offer, sweep_around
from modeler.ui.canvas import Canvas
from modeler.ui.shell.window import Window
from modeler.ui.widgets.messages import as_written

_LISTS: dict[str, Path] = {"Sweep a number": ("sweeps",), "Optimise a number": ("optimisation", "ranges")}


class Sweeping(QObject):
    """Offers the numbers of the selected element, in the Experiment menu and in the canvas's."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._document = window.document
        for title, path in _LISTS.items():
            menu = window.menus.menu(f"Experiment/{title}", group=25)
            menu.aboutToShow.connect(partial(self._fill, menu, path))
        window.part(Canvas).menu_opening.connect(self._extend_menu)

    def _numbers(self) -> list[Sweep]:
        selected = self._document.selected
        return list(numbers_to_offer(selected[0])) if len(selected) == 1 and self._document.scenario is None else []

    def _extend_menu(self, menu: QMenu, element: Element | None) -> None:
        if element and self._numbers():
            menu.addSeparator()
            for title, path in _LISTS.items():
                self._fill(menu.addMenu(title), path)

    def _fill(self, menu: QMenu, path: Path) -> None:
        menu.clear()
        for sweep in self._numbers():
            menu.addAction(as_written(f"{sweep.variable}: {sweep.from_:.10g}"), partial(self._add, path, sweep))
        if menu.isEmpty():
            menu.addAction("Select an element of the base that has a number").setEnabled(False)

    def _add(self, path: Path, sweep: Sweep) -> None:
        def change(model: Model) -> Model:
            old = value_at(model, path)
            is_there = any(each.variable == sweep.variable for each in old)
            return model if is_there else with_value(model, path, (*old, sweep_around(sweep)))

        self._document.edit(f"Vary {sweep.variable}", change)
        self._document.dialog_requested.emit(None, path)
