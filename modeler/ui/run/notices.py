"""What the window says about the run: a banner, the status bar, and the question about a million tokens."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from modeler.debugger.goals import Stop
from modeler.debugger.time_format import format_made
from modeler.model.plain_words import in_own_words
from modeler.model.problems import ModelError
from modeler.ui.canvas import Canvas
from modeler.ui.run.banner import Banner
from modeler.ui.run.keeper import Keeper
from modeler.ui.run.readout import Readout
from modeler.ui.run.runner import Runner
from modeler.ui.shell.window import MODEL_VIEW, Window
from modeler.ui.widgets import messages
from modeler.ui.widgets.controls import icon_button, named

_REFUSAL = "The model cannot run."


class Notices(QObject):
    """Reports the run's state, progress, stops and errors in the banner and the status bar."""

    def __init__(self, window: Window, runner: Runner, keeper: Keeper) -> None:
        super().__init__(window)
        self._window, self._runner, self._keeper = window, runner, keeper
        self.banner = Banner(window.part(Canvas))
        self._told, self._has_offered = "", False
        self.status, self._progress = Readout(), QProgressBar()
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        named(self._progress, "run_progress", "Progress of the run")
        self._progress.setFixedSize(110, 8)
        self._progress.setTextVisible(False)
        self._cancel = icon_button("close", "Cancel", "cancel_run", runner.pause)
        for widget in (self._cancel, self._progress, self.status):
            window.statusBar().insertPermanentWidget(0, widget)
        self._cancel.setFixedHeight(20)
        runner.state_changed.connect(self._show_state)
        keeper.changed.connect(self._offer_kept)
        runner.document.loaded.connect(lambda: setattr(self, "_has_offered", False))
        runner.moved.connect(self._show_progress)
        runner.progressed.connect(self._show_progress)
        runner.state_changed.connect(self._count_lines)
        runner.stopped.connect(self._tell_stop)
        runner.refused.connect(self._tell_problems)
        runner.document.problems_changed.connect(self._follow_problems)
        self._show_progress()

    def _show_state(self) -> None:
        runner = self._runner
        if self._window.statusBar().currentMessage() == self._told:
            self._window.statusBar().clearMessage()
        if runner.is_stale:
            text = "The model or its data has changed, so these results are out of date."
            self.banner.say("warning", text, "Run again", runner.run)
        elif runner.title:
            self.banner.say("info", f"This run is {runner.title}.", "Back to the model", runner.reset)
        else:
            self.banner.hide()

    def _offer_kept(self) -> None:
        """Points once to the results with which a model has opened."""
        run, experiment = self._keeper.run, self._keeper.experiment
        if (run or experiment) and not self._has_offered:
            self._has_offered = True
            if run:
                self._window.panels.setCurrentWidget(self._panel("Summary"))
            if experiment and self._window.view == MODEL_VIEW:
                self._window.tell(f"The Experiment view has the findings of {format_made(experiment.made)}.")

    def _show_progress(self) -> None:
        runner, session = self._runner, self._runner.session
        waits = session is not None and runner.is_busy and (runner.is_flat_out or not runner.is_running)
        self._progress.setVisible(waits)
        self._cancel.setVisible(waits)
        if session is None:
            self.status.clear()
            return
        if waits:
            done = session.progress
            self._progress.setRange(0, 0 if done is None else 100)
            self._progress.setValue(int(100 * (done or 0)))
        state = "Going back" if session.is_replaying else "Running" if runner.is_busy else "Paused"
        if session.is_over and not runner.is_busy:
            state = "Stopped by an error" if session.now.simulation.error else "Finished"
        counts = {"activation": session.now.view.activations, "token": session.now.view.live_tokens}
        words = " · ".join([state, *(f"{n:,} {word}{'' if n == 1 else 's'}" for word, n in counts.items())])
        self.status.say(in_own_words(session.snapshot.model, words))

    def _tell_stop(self, stop: Stop) -> None:
        runner, session = self._runner, self._runner.session
        if stop.element_id:
            runner.document.reveal(stop.element_id)
        if stop.token:
            runner.select_token(stop.token)
        if stop.kind == "error":
            text = f"{stop.text} This run is {runner.title}." if runner.title else stop.text
            self.banner.say("error", text, *(("Step back", runner.step_back) if session else ()))
        elif stop.kind == "breakpoint":
            self.banner.say("info", stop.text, "Continue", runner.go_on)
        elif stop.kind == "crowded":
            self._ask_about_crowd()
        elif session and stop.kind == "finished" and (warnings := session.now.simulation.warnings()):
            more = f"Show all {len(warnings)}" if len(warnings) > 1 else "Console"
            self.banner.say("warning", warnings[0], more, partial(self._show_panel, "Console"))
        elif session and session.now.recent_steps.records:
            self._told = str(session.now.recent_steps.records[-1])
            self._window.statusBar().showMessage(self._told)

    def _ask_about_crowd(self) -> None:
        text = (
            "Usually more arrives than some step can handle. Going on needs more memory, and the limit is ten million."
        )
        headline = "A million tokens are in the model at once."
        answer = messages.ask(self._window, headline, text, "Go on", cancel="Stay paused", cancel_is_default=True)
        if answer and (session := self._runner.session):
            session.allows_crowd = True
            self._runner.go_on()

    def _tell_problems(self, error: ModelError) -> None:
        errors = [problem for problem in error.problems if problem.severity == "error"]
        self._runner.document.check_now()
        self.banner.say("error", f"{_REFUSAL} {errors[0]}")
        self._show_panel("Problems")

    def _follow_problems(self) -> None:
        if not self.banner.isHidden() and self.banner.text.text().startswith(_REFUSAL):
            errors = [problem for problem in self._runner.document.problems if problem.severity == "error"]
            self.banner.say("error", f"{_REFUSAL} {errors[0]}") if errors else self._show_state()

    def _count_lines(self) -> None:
        session = self._runner.session
        count = len(session.now.view.console) + len(session.now.simulation.warnings()) if session else 0
        is_counted = count and not self._runner.is_running
        self._window.set_panel_title(self._panel("Console"), f"Console ({count:,})" if is_counted else "Console")

    def _show_panel(self, name: str) -> None:
        self._window.show_panel(self._panel(name))

    def _panel(self, name: str) -> QWidget:
        panels = self._window.panels
        return next(panel for panel in map(panels.widget, range(panels.count())) if panel.objectName() == name)
