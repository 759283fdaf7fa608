"""What the pages of all studies have in common: starting, stopping, progress, failures, and findings that go stale."""

from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from modeler.analysis.execution.background import Background, ProgressMessage, Study
from modeler.analysis.execution.jobs import ReplicationError
from modeler.debugger.model_changes import experiments_alike
from modeler.model.model import Model
from modeler.model.problems import ModelError
from modeler.model.scenarios.inputs import reads_with_scenarios
from modeler.model.snapshot import Snapshot
from modeler.tables.writing import write_records
from modeler.ui.experiments.debugging import open_in_debugger
from modeler.ui.experiments.grids import Grid
from modeler.ui.experiments.settings import where_to_run
from modeler.ui.files.file_dialogs import export
from modeler.ui.shell.window import Window
from modeler.ui.tasks.progress_dialog import snapshot_of
from modeler.ui.widgets.banner import Banner
from modeler.ui.widgets.controls import column, label, named, row, text_button
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.theme import styled

F = TypeVar("F")

_POLL_MS = 40
_SETUP_HEIGHT = 160


class Page(QWidget, Generic[F]):
    """The base of each study's page. It runs the study in another process, and shows its progress and findings.

    A subclass calls `add_setup`, fills `controls`, and gives `study`, `make_results` and `show_findings`.
    """

    state_changed = Signal()
    finished = Signal()
    """Emitted when a study has run to its end, and `findings` are its last."""

    title = ""
    start_text = ""
    about = ""
    """A description of the study, shown until there are findings."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.main, self.document = window, window.document
        self.findings: F | None = None
        self.snapshot: Snapshot | None = None
        """The model and data from which the findings came."""
        self.files: object = None
        """The state of the data files from which the findings came."""
        self._grids: list[Grid] = []
        self._work: Background | None = None
        self._timer = QTimer(self)
        self._timer.setInterval(_POLL_MS)
        self._timer.timeout.connect(self._listen)
        self._start = styled(text_button(self.start_text, "start", self.start, flat=False), "primary")
        self._start.setIcon(icon("run", "on_accent"))
        self._stop = text_button("Stop", "stop", self.stop, "stop", flat=False)
        self._export = text_button("Export", "export", self.export, "export")
        self._bar = QProgressBar()
        named(self._bar, "progress", "Progress")
        self._bar.setMinimumSize(40, 8)
        self._bar.setMaximumSize(150, 8)
        self._bar.setTextVisible(False)
        self._setup, self.controls = row(None, spacing=14), row(None, self._start)
        self.notice, self.stale = Banner("notice", "banner"), Banner("stale", "banner")
        self.verdict = Banner("verdict", "card")
        about = label(self.about, "muted", wrap=True)
        about.setAlignment(Qt.AlignmentFlag.AlignCenter)
        about.setContentsMargins(160, 0, 160, 40)
        self._results = QStackedWidget()
        self._results.addWidget(about)
        bar = row(None, spacing=8)
        bar.addLayout(self.controls)
        bar.addStretch()
        bar.addWidget(self._bar, 1)
        bar.addWidget(self._stop)
        bar.addWidget(self._export)
        layout = column(self, spacing=8)
        layout.setContentsMargins(12, 8, 12, 8)
        layout.addLayout(self._setup)
        layout.addLayout(bar)
        for banner in (self.notice, self.stale, self.verdict):
            layout.addWidget(banner)
        layout.addWidget(self._results, 1)
        window.closing.connect(self._abandon)
        self.document.loaded.connect(self._forget)
        self.document.problems_changed.connect(self.tell_if_stale)  # As after a change to a data file.
        self._show_state()

    def study(self) -> Study:
        raise NotImplementedError

    def make_results(self) -> QWidget:
        """Builds the widget for the findings. It is called when the first ones come, as plots are slow to import."""
        raise NotImplementedError

    def show_findings(self, model: Model, found: F) -> None:
        raise NotImplementedError

    def gist(self, model: Model) -> Model:
        """The model without what has no bearing on this study, for telling whether the findings are stale."""
        return model

    def refresh(self) -> None:
        """Brings the page up to date with the model."""
        for grid in self._grids:
            grid.refresh()
        self.tell_if_stale()

    def tell_if_stale(self) -> None:
        advice = "The model has changed since. Run again to bring these findings up to date."
        self.stale.say(advice if self.is_stale else "")

    def add_setup(self, grid: Grid, share: int) -> None:
        self._grids.append(grid)
        grid.setFixedHeight(_SETUP_HEIGHT)
        self._setup.addWidget(grid, share)

    @property
    def is_stale(self) -> bool:
        if self.findings is None or self.snapshot is None:
            return False
        if self.files != reads_with_scenarios(self.document.base, self.document.folder):
            return True
        return not experiments_alike(self.gist(self.snapshot.model), self.gist(self.document.base))

    @property
    def is_running(self) -> bool:
        return self._work is not None

    def start(self) -> None:
        if self._work:
            return
        self.main.flushing.emit()
        jobs, scheduler = where_to_run()
        if scheduler == "":
            self.notice.say("Give the address of the cluster's scheduler, or run on this computer.")
            return
        try:
            snapshot = snapshot_of(self.main)
        except ModelError as error:
            self._explain(error)
            return
        if not snapshot:
            return
        self._forget()
        self.snapshot, self._work = snapshot, Background(self.study(), snapshot, jobs, scheduler)
        self.files = reads_with_scenarios(snapshot.model, self.document.folder)
        self._bar.setRange(0, 0)
        self._timer.start()
        self._show_state()

    def stop(self) -> None:
        if self._work:
            self._work.cancel()

    def export(self) -> None:
        if (found := self.findings) is not None:
            export(self.main, "Export findings", "CSV", ".csv", lambda path: write_records(path, self.rows(found)))

    def rows(self, found: Any) -> list[dict[str, Any]]:
        return list(found.rows())

    def _listen(self) -> None:
        messages = self._work.messages() if self._work else []
        if not messages:
            return
        last = messages[-1]
        self._bar.setRange(0, 0 if last.done is None else 1000)
        self._bar.setValue(round(1000 * (last.done or 0)))
        found = next((message.findings for message in reversed(messages) if message.findings is not None), None)
        if last.is_last:
            self._finish(last)
        if found is not None and self.snapshot:
            self._show(self.snapshot.model, found)
        if last.is_last:
            self.refresh()
            if not (last.error or last.was_cancelled):
                self.finished.emit()
        self._show_state()

    def restore(self, snapshot: Snapshot, found: F) -> None:
        """Shows findings that were made earlier, of this very model and data."""
        self.snapshot, self.files = snapshot, reads_with_scenarios(snapshot.model, self.document.folder)
        self._show(snapshot.model, found)
        self._show_state()

    def _show(self, model: Model, found: F) -> None:
        self.findings = found
        if self._results.count() == 1:
            self._results.addWidget(self.make_results())
        self._results.setCurrentIndex(1)
        self.show_findings(model, found)

    def _finish(self, last: ProgressMessage) -> None:
        self._abandon()
        if last.error:
            self._explain(last.error)
        elif last.was_cancelled:
            kept = self.findings is not None or last.findings is not None
            caveat = " These findings rest on the replications that were finished." if kept else ""
            self.notice.say(f"Stopped.{caveat}")
        else:
            self.main.tell(f"{self.title.rstrip('?')}: finished.")

    def _explain(self, error: Exception) -> None:
        if isinstance(error, ReplicationError):
            job = error.job
            self.notice.say(str(error), "Open in the debugger", lambda: open_in_debugger(self.main, job, error.step))
        elif isinstance(error, ModelError):
            self.notice.say(error.summary)
        elif isinstance(error, RuntimeError):
            raise error  # A fault of this program, for the crash reporter.
        else:
            self.notice.say(str(error))

    def _abandon(self) -> None:
        self._timer.stop()
        if self._work:
            self._work.close()
        self._work = None
        self._show_state()

    def _forget(self) -> None:
        self.findings, self.snapshot = None, None
        self._results.setCurrentIndex(0)
        for banner in (self.notice, self.stale, self.verdict):
            banner.say("")
        self._abandon()

    def _show_state(self) -> None:
        self._start.setEnabled(not self.is_running)
        self._bar.setVisible(self.is_running)
        self._stop.setVisible(self.is_running)
        self._export.setVisible(self.findings is not None and not self.is_running)
        self.state_changed.emit()
