"""Keeps the findings of the Compare page with the model, and shows them there again."""

from contextlib import suppress

from PySide6.QtCore import QObject

from modeler.analysis.experiments.comparison import Comparison
from modeler.debugger.time_format import format_made
from modeler.model.data.loader import reads_of
from modeler.model.problems import ModelError
from modeler.model.snapshot import take_snapshot
from modeler.ui.experiments.study_page import Page
from modeler.ui.run.keeper import Keeper


class KeptComparison(QObject):
    """Hands a page's finished experiments to the keeper, and gives the page the kept one while it has no findings."""

    def __init__(self, page: Page[Comparison]) -> None:
        super().__init__(page)
        self._page, self._keeper = page, page.main.part(Keeper)
        page.finished.connect(self._keep)
        for signal in (self._keeper.changed, page.main.view_changed, page.document.problems_changed):
            signal.connect(self.offer)

    def _keep(self) -> None:
        page = self._page
        if page.findings and page.snapshot:
            self._keeper.keep_experiment(page.snapshot.model, page.files, page.findings)

    def offer(self) -> None:
        """A page with a snapshot has had its own run, even if that failed."""
        page, document, kept = self._page, self._page.document, self._keeper.experiment
        if kept and page.snapshot is None and document.scenario is None and not page.main.shows_workspace:
            if any(read.is_slow for read in reads_of(document.model, document.folder).values()):
                return  # The document is reading it, and then tells of its problems.
            with suppress(ModelError):
                page.restore(take_snapshot(document.model, document.folder), kept.found)
                page.notice.say(f"These findings were kept from {format_made(kept.made)}.")
