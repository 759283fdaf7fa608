"""The Experiment view: what all studies share on the left, and a page for each study."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QSplitter, QTabWidget, QWidget

from modeler.ui.experiments.compare_page import ComparePage
from modeler.ui.experiments.kept import KeptComparison
from modeler.ui.experiments.optimise_page import OptimisePage
from modeler.ui.experiments.responses import ResponseList
from modeler.ui.experiments.settings import RunSettings
from modeler.ui.experiments.study_page import Page
from modeler.ui.experiments.warmup_page import WarmupPage
from modeler.ui.experiments.what_would_help_page import HelpPage
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, scrolling


class ExperimentView(QSplitter):
    """The Experiment view: the responses and run settings beside a tab for each study."""

    state_changed = Signal()
    """Another page is on show, or a study has started, ended or found something."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        compare = self.compare = ComparePage(window)
        self.pages: list[Page[Any]] = [compare, HelpPage(window), WarmupPage(window), OptimisePage(window)]
        self.settings, self.responses = RunSettings(window.document), ResponseList(window, compare.latest_figures)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Studies")
        for page in self.pages:
            self.tabs.addTab(page, page.title)
            page.state_changed.connect(self.state_changed)
        side = QWidget()
        layout = column(side, self.responses, self.settings, spacing=14)
        layout.setContentsMargins(12, 10, 10, 10)
        layout.addStretch()
        self.addWidget(scrolling(side))
        self.addWidget(self.tabs)
        self.widget(0).setMinimumWidth(230)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(1, 1)
        self.setSizes([256, 1000])
        self.setFocusProxy(self.tabs.tabBar())
        self.tabs.currentChanged.connect(self._turned)
        self.state_changed.connect(self._show_side)
        window.document.changed.connect(self._refresh)
        window.flushing.connect(self._flush)
        KeptComparison(compare).offer()

    @property
    def page(self) -> Page[Any]:
        return self.pages[self.tabs.currentIndex()]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _show_side(self) -> None:
        self.widget(0).setVisible(self.page is not self.compare or self.compare.is_setup_shown)

    def _turned(self) -> None:
        self._refresh()
        self.state_changed.emit()

    def _refresh(self) -> None:
        """Refreshes only what can be seen, so that editing the model costs nothing here."""
        if self.isVisible():
            self.responses.refresh()
            self.settings.refresh()
            self.page.refresh()

    def _flush(self) -> None:
        """Stores what is being typed, by taking the focus from its field."""
        if (typing := QApplication.focusWidget()) and self.isAncestorOf(typing):
            self.setFocus()
