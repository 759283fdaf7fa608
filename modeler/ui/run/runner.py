"""The window's run. Everything that shows a run watches this, and reads it through `session`."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from modeler.debugger.goals import REACHED, Stop
from modeler.debugger.model_changes import runs_alike
from modeler.model.data.loader import reads_of
from modeler.model.fields import FigurePath
from modeler.model.problems import ModelError
from modeler.model.snapshot import Snapshot
from modeler.ui.run.frame_timer import FrameTimer
from modeler.ui.run.slice_length import SliceLength
from modeler.ui.run.worker import Worker
from modeler.ui.shell.window import Window
from modeler.ui.tasks.progress_dialog import snapshot_of
from modeler.ui.widgets.timers import delayed

if TYPE_CHECKING:
    from modeler.debugger.session import Session
    from modeler.engine.reporting.results import Results

FLAT_OUT, USUAL_SPEED = 100, 30
"""The top of the scale of speeds, and where it starts."""
_TENFOLD = 22
_LARGE_RUN_SECONDS = 0.5


class Runner(QObject):
    """Owns the window's debugger session: drives it on the worker thread, and signals each change."""

    state_changed = Signal()
    """Emitted when the run is started, paused or reset, or goes out of date."""
    moved = Signal()
    """Emitted when the run is at another time, or is gone. While it runs, this comes once a frame."""
    progressed = Signal()
    """Emitted in place of `moved` on the way from a checkpoint, which passes times that nobody asked to see."""
    stopped = Signal(object)
    """Emitted with a `Stop` when the run has stopped by itself."""
    refused = Signal(object)
    """Emitted with the `ModelError` that keeps the model from running."""
    token_changed = Signal()
    token_chosen = Signal()
    """Emitted when a token is chosen, even if it was selected already."""
    history_replayed = Signal()
    """Emitted when the session's history replay has caught up."""
    breakpoints_changed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self.document = window, window.document
        self.is_running = False
        self.is_stale = False
        self.title = ""
        """The name of the variant of the model that an experiment has opened. Empty for the model itself."""
        self.speed = USUAL_SPEED
        self.token: int | None = None
        self.breakpoints: dict[str, str] = {}
        self._session: Session | None = None
        self.origin = self.document.model, reads_of(self.document.model, None)
        """The document's model and the state of its data files when the run began."""
        self._rush: tuple[float | None] | None = None
        """Where it is running to flat out, whatever the speed: a time, or None for the end."""
        self._has_goal = self._was_behind = False
        self._goes_on = False
        """Whether to run on from the end of the seek that is under way."""
        self._worker = Worker(self)
        self._worker.rested.connect(self._after_slice)
        self._worker.failed.connect(self.reset)
        self._soon = delayed(self, 0, self._work)
        """Starts work from the event loop, for calls that come while their caller is still reading the engine."""
        self._frames, self._slices = FrameTimer(self), SliceLength()
        self._frames.timeout.connect(self._frame)
        self.document.loaded.connect(self._start_afresh)
        self.document.changed.connect(self._follow_edit)
        self.document.problems_changed.connect(self._judge_staleness)
        window.closing.connect(self._close)

    @property
    def session(self) -> Session | None:
        """The session, once the worker is at rest.

        Don't keep it, or anything of it, over a return to the event loop or a dialog.
        """
        self._worker.settle()
        return self._session

    @property
    def snapshot(self) -> Snapshot | None:
        return self._session.snapshot if self._session else None

    @property
    def is_busy(self) -> bool:
        """Whether the model is running, or a step or a seek is under way."""
        return self.is_running or self._has_goal

    @property
    def is_flat_out(self) -> bool:
        return self.is_running and (self._rush is not None or self.speed >= FLAT_OUT)

    @property
    def haste(self) -> float:
        """The playback speed, as a multiple of the usual one."""
        return float(10 ** ((self.speed - USUAL_SPEED) / _TENFOLD))

    def results(self) -> Results | None:
        return session.results() if (session := self.session) else None

    def open_run(self, snapshot: Snapshot, replication: int, title: str, steps: int | None = None) -> None:
        """Shows a variant of the document's model, paused after so many of the kernel's steps."""
        self._window.show_workspace()
        if self._open(snapshot, replication, title):
            self._go(lambda session: session.seek(steps=steps or 0))

    def run(self) -> None:
        self._rush = None
        self._run()

    def rush(self, time: float | None = None) -> None:
        """Runs flat out, to a time or to the end."""
        self._rush = (time,)
        self._run()

    def go_on(self) -> None:
        """Resumes the run in the way that it was running before it stopped."""
        self._run()

    def pause(self) -> None:
        if session := self.session:
            session.pause()
            self._halt()

    def step(self, mover: int | None = None) -> None:
        is_spent = self.is_stale and (session := self.session) is not None and session.is_over
        if self._ready(afresh=is_spent):
            self._go(lambda session: session.step(mover))

    def step_back(self) -> None:
        self._go(lambda session: session.step_back())

    def seek(self, time: float) -> None:
        if self._ready(afresh=False):
            self._go(lambda session: session.seek(time))

    def reset(self) -> None:
        if session := self.session:
            if session.now.seconds > _LARGE_RUN_SECONDS:
                gc.collect()  # Frees the runs before it, which the collector might not get to for a long time.
            session.close()
        self._session, self.title, self.is_stale = None, "", False
        self.select_token(None)
        self._halt()

    @contextmanager
    def closed_meanwhile(self) -> Iterator[None]:
        """Closes the run, and afterwards replays it to where it was. If it was running, it then goes on."""
        if not (session := self.session):
            yield
            return
        run, place = (session.snapshot, session.replication, self.title), session.now.place
        origin, token, was_running, allows_crowd = self.origin, self.token, self.is_running, session.allows_crowd
        self.reset()
        yield
        if self._open(*run) and (session := self.session):
            self.origin, session.allows_crowd = origin, allows_crowd
            self._judge_staleness()
            self.select_token(token)
            self._go(lambda session: session.seek(place.time, place.steps))
            self._goes_on = was_running and not self.is_stale

    def set_speed(self, speed: int) -> None:
        self.speed = speed
        if self.is_running and self._rush is None and (session := self.session) and not session.is_replaying:
            session.pause()
            self._frame()

    def select_token(self, token: int | None) -> None:
        if token != self.token:
            self.token = token
            if session := self.session:
                session.follow(token)
            self.token_changed.emit()
            self._soon.start()
        if token:
            self.token_chosen.emit()

    def ask_for_recent_steps(self) -> None:
        if not self.is_busy and (session := self.session):
            session.history_replay.ask_for_recent_steps(session.now)
            self._soon.start()

    def set_breakpoint(self, key: str, condition: str | None) -> None:
        """Sets the breakpoint of a block's id, or of `ANYWHERE`. A condition of None removes it."""
        self.breakpoints.pop(key, None)
        if condition is not None:
            self.breakpoints[key] = condition
        if session := self.session:
            session.set_breakpoints(self.breakpoints)
        self.breakpoints_changed.emit()

    def _run(self) -> None:
        if self._ready(afresh=True) and (session := self.session):
            self.is_running = True
            self._frames.start_running()
            if not session.is_rewinding:  # Otherwise it runs on from the goal of that, at a later frame.
                session.pause()
                self._aim(session, 0)
            self.state_changed.emit()

    def _go(self, command: Callable[[Session], None]) -> None:
        if session := self.session:
            self.is_running = self._goes_on = False
            command(session)
            self._has_goal = session.goal is not None
            self._frames.start_waiting()
            self.state_changed.emit()
            self._work()

    def _ready(self, afresh: bool) -> bool:
        """Opens a run if there is none, and returns whether there is one now.

        With `afresh`, a run that is over or out of date gives way to a new one.
        """
        self._window.flushing.emit()
        self._judge_staleness()  # Some network drives never tell of a change.
        session = self.session
        if session and not (afresh and (self.is_stale or session.is_over)):
            return True
        if session and self.title and not self.is_stale:
            return self._open(session.snapshot, session.replication, self.title)
        try:
            return (snapshot := snapshot_of(self._window)) is not None and self._open(snapshot, 1, "")
        except ModelError as error:
            self.refused.emit(error)
            return False

    def _open(self, snapshot: Snapshot, replication: int, title: str) -> bool:
        from modeler.debugger.session import Session
        from modeler.engine.errors import RunError

        self.reset()
        try:
            self._session = Session(snapshot, replication, self._charted())
        except RunError as error:
            self.stopped.emit(Stop("error", str(error), error.site.element_id))
            return False
        self.origin, self.title = (self.document.model, reads_of(self.document.model, self.document.folder)), title
        self._session.set_breakpoints(self.breakpoints)
        self._halt()
        return True

    def _charted(self) -> list[FigurePath]:
        return [pin.figure for each in self.document.model.dashboards for pin in each.pins if pin.show == "time"]

    def _aim(self, session: Session, seconds: float) -> None:
        """Sets the next goal of a run that goes on, after so many real seconds."""
        if self.is_flat_out:
            session.run(self._rush and self._rush[0])
        else:
            session.run(session.now.time + seconds * session.playback_speed.rate(session.now, self.haste))
        self._has_goal = True
        self._work()

    def _work(self) -> None:
        if (session := self.session) and session.has_work():
            self._was_behind = self._was_behind or session.goal is None
            self._worker.permit(partial(session.work, self._slices.next(self.is_flat_out)))

    def _after_slice(self) -> None:
        if not (session := self.session):
            return
        if self._has_goal and session.goal is None:
            self._has_goal, stop = False, session.stop or REACHED
            if self._goes_on and stop is REACHED:
                self._goes_on = False
                self._run()
            elif not self.is_running or stop is not REACHED or self._is_there(session):
                self._halt()
                self.stopped.emit(stop)
        elif not self.is_busy and self._was_behind and not session.has_work():
            self._was_behind = False
            self.history_replayed.emit()
        self._work()

    def _is_there(self, session: Session) -> bool:
        return self._rush is not None and self._rush[0] is not None and session.now.time >= self._rush[0] - 1e-6

    def _frame(self) -> None:
        if not (session := self.session):
            return
        (self.progressed if session.is_rewinding else self.moved).emit()
        if self.is_running:
            elapsed = self._frames.schedule_next(self.is_flat_out)
            if session.goal is None and (session.stop or REACHED) is REACHED and not self._is_there(session):
                self._aim(session, min(elapsed, 0.1))

    def _halt(self) -> None:
        self.is_running = self._has_goal = self._goes_on = False
        self._frames.stop()
        self.state_changed.emit()
        self.moved.emit()
        self._work()

    def _start_afresh(self) -> None:
        self.reset()
        self.breakpoints.clear()
        self.breakpoints_changed.emit()

    def _follow_edit(self) -> None:
        if not (session := self.session):
            return
        self._judge_staleness()
        session.chart(self._charted())
        if session.goal and not self._has_goal:
            self._has_goal = True
            if not self.is_running:
                self._frames.start_waiting()
        self._work()

    def _judge_staleness(self) -> None:
        model, (ran, reads) = self.document.model, self.origin
        is_stale = bool(self._session) and not (
            runs_alike(ran, model) and reads == reads_of(model, self.document.folder)
        )
        if is_stale != self.is_stale:
            self.is_stale = is_stale
            self.state_changed.emit()

    def _close(self) -> None:
        self._frames.stop()
        self._worker.stop()
        if self._session:
            self._session.close()
        self._session, self.is_running, self._has_goal = None, False, False
