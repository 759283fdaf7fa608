"""Keeps the window's latest results beside the model, offers them again on opening, and holds the baseline."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from modeler.debugger.kept.fingerprints import Origin
from modeler.debugger.model_changes import experiments_alike, runs_alike
from modeler.model.data.loader import reads_of
from modeler.model.model import Model
from modeler.model.scenarios.inputs import reads_with_scenarios
from modeler.model.storage.outputs import results_beside
from modeler.ui.run.runner import Runner
from modeler.ui.run.worker import Worker
from modeler.ui.shell.window import Window

if TYPE_CHECKING:
    from modeler.analysis.experiments.comparison import Comparison
    from modeler.debugger.kept.results_file import Baseline, Kept
    from modeler.debugger.kept.store import Current, Store
    from modeler.engine.reporting.results import Results


class _Judged(NamedTuple):
    """What is current for one state of the document: its model on show, if a run is wanted, and its whole model."""

    shown: Origin | None
    whole: Origin
    current: Current


class _Files:
    """The part of the keeper that only its thread touches. The store imports the engine, so it is made on first use."""

    def __init__(self, path: Path | None, saved: Origin) -> None:
        self._path, self._saved = path, saved
        self._store: Store | None = None
        self.judged: _Judged | None = None
        self.failure: OSError | None = None

    def change(self, change: Callable[[Store], object]) -> None:
        from modeler.debugger.kept.store import Store

        self._store = self._store or Store(self._path, self._saved)
        try:
            change(self._store)
        except OSError as error:
            self.failure = error

    def follow_save(self, path: Path, saved: Origin) -> None:
        if self._is_needed() or _has_results(path):
            self.change(lambda store: store.follow_save(path, saved))
        self._path, self._saved = path, saved

    def judge(self, shown: Origin | None, whole: Origin) -> None:
        if self._is_needed():
            self.change(lambda store: setattr(self, "judged", _Judged(shown, whole, store.current(shown, whole))))

    def _is_needed(self) -> bool:
        return self._store is not None or (self._path is not None and _has_results(self._path))


def _has_results(model_path: Path) -> bool:
    return os.path.lexists(results_beside(model_path))


class Keeper(QObject):
    """Knows which kept results are true of the document as it is now. Files are read and written on a thread."""

    changed = Signal()
    """Emitted when `run`, `experiment` or `baseline` has changed."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window)
        self._window, self._runner, self._document = window, runner, window.document
        self.run: Kept[Results] | None = None
        """The kept run, from the opening of the model until a run is started, while it is true of the model."""
        self.experiment: Kept[Comparison] | None = None
        self.baseline: Baseline | None = None
        self._files = _Files(None, self._whole())
        self._judged: _Judged | None = None
        self._has_run = False
        self._latest: tuple[Results, datetime] | None = None
        self._jobs = deque[Callable[[], object]]()
        self.is_busy = self._is_closed = False
        self._worker = Worker(self)
        self._worker.rested.connect(self._after_job)
        self._worker.failed.connect(self._after_job)
        self._keep = window.add_action("Run", "Keep this run as the basel&ine", self._keep_baseline, group=55)
        self._drop = window.add_action("Run", "F&orget the baseline", self._drop_baseline, group=55)
        self._document.loaded.connect(self._open)
        self._document.saved.connect(self._follow_save)
        self._document.changed.connect(self._publish)
        self._document.problems_changed.connect(self._judge)
        for signal in (runner.state_changed, runner.history_replayed):
            signal.connect(self._follow_run)
        window.closing.connect(self._close)
        self._publish()

    def keep_experiment(self, model: Model, reads: Any, found: Comparison) -> None:
        """`reads` is what `reads_with_scenarios` gave when the experiment began."""
        made = _now()
        self._change(lambda store: store.add_experiment(Origin(model, reads), found, made))

    def _whole(self) -> Origin:
        return Origin(self._document.base, reads_with_scenarios(self._document.base, self._document.folder))

    def _shown(self) -> Origin | None:
        document = self._document
        return None if self._has_run else Origin(document.model, reads_of(document.model, document.folder))

    def _open(self) -> None:
        self._files = _Files(self._document.path, self._whole())
        self._judged, self._latest, self._has_run = None, None, False
        self._publish()
        self._judge()

    def _follow_save(self) -> None:
        if path := self._document.path:
            self._queue(partial(self._files.follow_save, path, self._whole()))

    def _follow_run(self) -> None:
        runner = self._runner
        self._has_run = self._has_run or runner.snapshot is not None
        results = session.final_results if not runner.is_busy and (session := runner.session) else None
        if results and not (self._latest and self._latest[0] is results):
            made, origin = _now(), Origin(*runner.origin)
            self._latest = (results, made)
            if not runner.title:
                self._change(lambda store: store.add_run(origin, results, made))
        elif runner.snapshot is None:
            self._latest = None
        self._publish()

    def _on_show(self) -> tuple[Model, Results, datetime] | None:
        """The finished run that the panels show, if any."""
        if self.run:
            return self._document.model, self.run.found, self.run.made
        session = None if self._runner.is_busy else self._runner.session
        return (session.snapshot.model, *self._latest) if session and session.final_results and self._latest else None

    def _keep_baseline(self) -> None:
        if shown := self._on_show():
            self._change(lambda store: store.set_baseline(*shown))
            self._window.tell("This run is the baseline. Summary and Statistics show how later runs differ from it.")

    def _drop_baseline(self) -> None:
        self._change(lambda store: store.drop_baseline())

    def _change(self, change: Callable[[Store], object]) -> None:
        self._queue(partial(self._files.change, change))
        self._queue(partial(self._files.judge, self._shown(), self._whole()))

    def _judge(self) -> None:
        """Has the fingerprints worked out again, unless nothing has changed that could affect them."""
        self._publish()
        judged = self._judged
        if not (judged and self._is_whole_alike(judged) and (self._has_run or self._is_shown_alike(judged))):
            self._queue(partial(self._files.judge, self._shown(), self._whole()))

    def _is_shown_alike(self, judged: _Judged) -> bool:
        then, now = judged.shown, self._shown()
        return bool(then and now and then.reads == now.reads and runs_alike(then.model, now.model))

    def _is_whole_alike(self, judged: _Judged) -> bool:
        then = judged.whole
        return experiments_alike(then.model, self._document.base) and then.reads == self._whole().reads

    def _publish(self) -> None:
        """Withdraws at once what an edit has outdated. What an edit brings back takes until it has been judged."""
        run = experiment = baseline = None
        if judged := self._judged:
            run, experiment, baseline = judged.current
            run = run if run and self._is_shown_alike(judged) else None
            experiment = experiment if experiment and self._is_whole_alike(judged) else None
        is_same = run is self.run and experiment is self.experiment and baseline is self.baseline
        self.run, self.experiment, self.baseline = run, experiment, baseline
        self._keep.setEnabled(self._on_show() is not None)
        self._drop.setEnabled(baseline is not None)
        if not is_same:
            self.changed.emit()

    def _queue(self, job: Callable[[], object]) -> None:
        self._jobs.append(job)
        if not (self.is_busy or self._is_closed):
            self._start_job()

    def _start_job(self) -> None:
        self.is_busy = bool(self._jobs)
        if self._jobs:
            self._worker.permit(self._jobs.popleft())

    def _after_job(self) -> None:
        self._judged, failure, self._files.failure = self._files.judged, self._files.failure, None
        if failure:
            name = Path(failure.filename or "a file").name
            self._window.tell(f"The results are not kept in {name}: {failure.strerror or failure}.")
        self._start_job()
        self._publish()

    def _close(self) -> None:
        self._is_closed = True
        self._worker.stop()
        while self._jobs:
            self._jobs.popleft()()


def _now() -> datetime:
    return datetime.now().astimezone()
