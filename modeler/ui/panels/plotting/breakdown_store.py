"""Works out, in the background, the breakdowns that cards show, and remembers them."""

from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from modeler.analysis.execution.background import Background
from modeler.analysis.results.breakdowns import Breakdown, breakdown_study, without_measure
from modeler.debugger.model_changes import runs_alike
from modeler.engine.errors import RunError
from modeler.engine.reporting.results import Results
from modeler.model.figures import percent_in
from modeler.model.snapshot import Snapshot
from modeler.model.storage.outputs import data_paths
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window

_MOST_KEPT = 60
_ALWAYS_READ = (None, 50, 90, 95)
"""The percentiles that come with every tally, as its other measures do."""


class BreakdownStore(QObject):
    """Runs the replications for what visible cards ask for, all together, and stops when none wants them any more."""

    changed = Signal()
    """Emitted when there are new results, or news of the progress."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._snapshot: Snapshot | None = None
        self._found: dict[Breakdown, Results | str] = {}
        self._asked = WeakKeyDictionary[QWidget, Breakdown]()
        self._suspects: set[Breakdown] = set()
        """Those that have failed together, and are tried one at a time."""
        self._batch: list[Breakdown] = []
        self._study: Background | None = None
        self._progress = ""
        self._timer = QTimer(self)
        self._timer.setInterval(40)
        self._timer.timeout.connect(self._poll)
        window.closing.connect(self._close)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def ask(self, card: QWidget, snapshot: Snapshot, breakdown: Breakdown) -> Results | str:
        """The results that hold a breakdown, or words that say why there are none, or none yet."""
        if snapshot is not self._snapshot:
            if not self._snapshot or not _run_alike(self._snapshot, snapshot):
                self._stop()
                self._found, self._suspects = {}, set()
            self._snapshot = snapshot
        if percent_in(breakdown.figure[-1]) in _ALWAYS_READ:
            breakdown = breakdown._replace(figure=without_measure(breakdown.figure))
        self._asked[card] = breakdown
        if breakdown in self._found:
            return self._found[breakdown]
        if not self.is_busy:
            self._timer.start()
        return self._progress or "Working it out…"

    def _poll(self) -> None:
        asked = (each for card, each in list(self._asked.items()) if isValid(card) and card.isVisible())
        wanted = [each for each in dict.fromkeys(asked) if each not in self._found]
        if self._study and not set(wanted) & set(self._batch):
            self._stop()
        if self._study:
            self._listen(self._study)
        elif wanted and self._snapshot:
            self._batch = wanted[:1] if self._suspects & set(wanted) else wanted
            self._study = Background(partial(breakdown_study, self._batch), self._snapshot)
        else:
            self._timer.stop()

    def _listen(self, study: Background) -> None:
        if not (messages := study.messages()):
            return
        last = messages[-1]
        self._progress = f"Working it out… {last.done:.0%}" if last.done else ""
        if last.is_last:
            if last.error and len(self._batch) > 1:
                self._suspects.update(self._batch)
            else:
                kept = list(self._found.items())[-_MOST_KEPT:]
                found = _in_words(last.error) if last.error else last.findings
                self._found = dict(kept) | dict.fromkeys(self._batch, found)
            self._stop()
        self.changed.emit()

    def _stop(self) -> None:
        if self._study:
            self._study.close()
        self._study, self._progress = None, ""

    def _close(self) -> None:
        self._stop()
        self._timer.stop()
        self._snapshot = None


def _run_alike(one: Snapshot, other: Snapshot) -> bool:
    has_same_data = one.data is other.data or not list(data_paths(one.model, Path()))
    return has_same_data and runs_alike(one.model, other.model)


def _in_words(error: Exception) -> str:
    """A fault of the breakdown itself is told without its place, which is a field that the user has not set."""
    is_own = isinstance(error, RunError) and error.site.path[:1] in (("statistics_by",), ("statistics_over",))
    return error.cause if is_own and isinstance(error, RunError) else str(error)


def store_of(runner: Runner) -> BreakdownStore:
    """The window's one store, which is made on first use."""
    window = runner.parent()
    assert isinstance(window, Window)
    return window.findChild(BreakdownStore) or BreakdownStore(window)
