"""The Experiment view and menu. The view is built when it is first shown, which keeps the start of the window quick."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QToolBar, QWidget

from modeler.model.elements.experiments import FIELDS
from modeler.model.fields import Path
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column

if TYPE_CHECKING:
    from modeler.ui.experiments.view import ExperimentView

EXPERIMENT_VIEW = "Experiment"

_STUDIES = (
    ("&Compare scenarios", "experiment", "Ctrl+E"),
    ("What would &help?", "", None),
    ("Advise on the &warm-up", "clock", None),
    ("&Optimise", "", None),
)


class Experiments(QWidget):
    """Adds the Experiment menu's actions, and holds the `ExperimentView`, which it builds on first use."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self.setProperty("help_page", "experiments")
        for index, (text, icon, shortcut) in enumerate(_STUDIES):
            window.add_action("Experiment", text, partial(self._open, index), icon=icon, shortcut=shortcut, group=10)
        self.start_action = window.add_action(
            "Experiment", "&Run this experiment", self._start, icon="run", shortcut="Ctrl+Return", group=20
        )
        self.stop_action = window.add_action("Experiment", "&Stop", self._stop, icon="stop", group=20)
        self.export_action = window.add_action("Experiment", "&Export findings…", self._export, icon="export", group=30)
        self.stop_action.setEnabled(False)
        self.export_action.setEnabled(False)
        window.document.dialog_requested.connect(self._go_to_field)
        window.view_changed.connect(self._hide_run_controls)

    @cached_property
    def view(self) -> "ExperimentView":
        from modeler.ui.experiments.view import ExperimentView

        view = ExperimentView(self._window)
        view.state_changed.connect(self._enable_actions)
        column(self, view)
        view.show()
        return view

    def showEvent(self, event: QShowEvent) -> None:
        self.view.setFocus()

    def compare(self) -> None:
        """Runs the scenarios, and shows the one that is being edited against the base."""
        name = self._window.document.scenario
        self._open(0)
        self.view.compare.start_for(name)

    def _open(self, index: int) -> None:
        self._window.show_view(EXPERIMENT_VIEW)
        self.view.tabs.setCurrentIndex(index)

    def _start(self) -> None:
        self._window.show_view(EXPERIMENT_VIEW)
        self.view.page.start()

    def _stop(self) -> None:
        for page in self.view.pages:
            page.stop()

    def _export(self) -> None:
        self.view.page.export()

    def _enable_actions(self) -> None:
        self.start_action.setEnabled(not self.view.page.is_running)
        self.stop_action.setEnabled(any(page.is_running for page in self.view.pages))
        self.export_action.setEnabled(self.view.page.findings is not None)

    def _go_to_field(self, element_id: str | None, path: Path) -> None:
        document = self._window.document
        if element_id is None and path[::2] == ("scenarios", "changes"):
            names = dict(enumerate(scenario.name for scenario in document.base.scenarios))
            document.show_scenario(names.get(int(path[1])))
        elif element_id is None and path and path[0] in FIELDS:
            self._open(len(_STUDIES) - 1 if path[0] == "optimisation" else 0)
            self.view.compare.show_setup(True)

    def _hide_run_controls(self, view: str) -> None:
        """Hides the canvas's Run toolbar in the Experiment view, which has a Run button of its own."""
        if view == EXPERIMENT_VIEW and isinstance(controls := self._window.findChild(QToolBar, "Run"), QToolBar):
            controls.hide()


def install(window: Window) -> None:
    window.add_view(EXPERIMENT_VIEW, Experiments(window))
