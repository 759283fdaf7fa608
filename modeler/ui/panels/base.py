"""What the panels of a run have in common: they follow it only while they are seen, and never crowd out the engine."""

from __future__ import annotations

from pkgutil import resolve_name
from time import perf_counter
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from modeler.ui.run import Runner
from modeler.ui.run.keeper import Keeper
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import label
from modeler.ui.widgets.theme import styled, theme

if TYPE_CHECKING:
    from modeler.debugger.kept.results_file import Kept
    from modeler.debugger.session import Session
    from modeler.engine.reporting.results import Results


class LivePanel(QWidget):
    """The base of the panels that show a run. It calls `refresh` as the run moves, while the panel is visible."""

    rest_seconds = 0.3
    """The least time between two refreshes while the model runs."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__()
        self.main, self.runner, self.document = window, runner, window.document
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        styled(self, "panel")
        self._due = 0.0
        self.keeper = window.part(Keeper)
        self.keeper.changed.connect(self.renew)
        runner.moved.connect(self._follow)
        theme.changed.connect(self.renew)

    def refresh(self, session: Session) -> None:
        raise NotImplementedError

    def show_kept(self, kept: Kept[Results]) -> None:
        """Shows the results that were kept with the model, if the panel's slot asks for them."""

    def forget(self) -> None:
        """Lets go of whatever is large, and of anything of the engine."""

    def renew(self) -> None:
        """Refreshes now, if it is seen."""
        if self.isVisible() and (session := self.runner.session):
            began = perf_counter()
            self.refresh(session)
            self._due = began + max(self.rest_seconds, 20 * (perf_counter() - began))
        elif self.isVisible() and self.keeper.run:
            self.show_kept(self.keeper.run)

    def _follow(self) -> None:
        if not self.runner.is_busy or (self.runner.is_running and perf_counter() >= self._due):
            self.renew()

    def showEvent(self, event: QShowEvent) -> None:
        self.renew()

    def hideEvent(self, event: QHideEvent) -> None:
        self.forget()


class PanelSlot(QStackedWidget):
    """Shows advice until there is a run, and then the panel, whose "module:class" is imported on first use."""

    def __init__(self, window: Window, runner: Runner, panel_class: str, advice: str, shows_kept: bool = False) -> None:
        super().__init__()
        self._window, self._runner, self._panel_class = window, runner, panel_class
        self._keeper = window.part(Keeper) if shows_kept else None
        self.panel: LivePanel | None = None
        shown = label(advice, "muted", wrap=True)
        shown.setAlignment(Qt.AlignmentFlag.AlignCenter)
        shown.setMargin(12)
        self.addWidget(shown)
        self.setProperty("help_page", "running")
        styled(self, "panel")
        runner.state_changed.connect(self._follow)
        if self._keeper:
            self._keeper.changed.connect(self._follow)

    def _follow(self) -> None:
        has_run = self._runner.snapshot is not None or bool(self._keeper and self._keeper.run)
        if has_run and self.panel is None and self.isVisible():
            panel: LivePanel = resolve_name(self._panel_class)(self._window, self._runner)
            self.panel = panel
            self.addWidget(panel)
        self.setCurrentIndex(int(has_run and self.panel is not None))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
