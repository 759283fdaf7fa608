"""The Run menu and its toolbar."""

import sys

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSlider, QToolBar, QToolButton

from modeler.debugger.goals import ANY_TOKEN
from modeler.debugger.time_format import read_time
from modeler.ui.run.runner import FLAT_OUT, USUAL_SPEED, Runner
from modeler.ui.run.timeline import Timeline
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import label, named
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.input_dialog import ask_for_text

_WIDE_LETTERS, _VERY_WIDE_LETTERS = 164, 192
_CTRL = "Meta" if sys.platform == "darwin" else "Ctrl"
"""The Control key. On macOS, Qt's "Ctrl" is Command, which with a comma or a full stop belongs to the system."""


class Controls(QObject):
    """The actions, speed slider and toolbar with which the user runs, steps and resets the model."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window)
        self._window, self._runner = window, runner
        add = window.add_action
        self._run = add("Run", "&Run", self._run_or_pause, icon="run", shortcut="F5", group=10)
        self._to_end = add("Run", "Run to the &end", runner.rush, icon="to_end", shortcut="F4", group=10)
        to_time = add("Run", "Run to a &time…", self._run_to_time, icon="clock", shortcut="Ctrl+R", group=10)
        self._reset = add("Run", "Re&set", runner.reset, icon="reset", shortcut="Shift+F5", group=10)
        self._step = add("Run", "Ste&p", runner.step, icon="step", shortcut="F6", group=20)
        self._by_block = add("Run", "Step by &block", lambda: runner.step(ANY_TOKEN), shortcut="F7", group=20)
        self._by_token = add(
            "Run", "Step until the selected token &moves", lambda: runner.step(runner.token), shortcut="F8", group=20
        )
        self._back = add("Run", "Step bac&k", runner.step_back, icon="step_back", shortcut="Shift+F6", group=20)
        self.speed = QSlider(Qt.Orientation.Horizontal)
        add("Run", "&Faster", lambda: self.speed.setValue(runner.speed + 10), shortcut=f"{_CTRL}+.", group=30)
        add("Run", "S&lower", lambda: self.speed.setValue(runner.speed - 10), shortcut=f"{_CTRL}+,", group=30)
        self._to_end.setIconText("To end")
        self._back.setIconText("Back")
        self._toolbar, self._speed_label = window.add_toolbar("Run"), label("Speed ", "muted")
        self._timeline = Timeline(runner)
        self._fill(self._toolbar, [self._by_block, self._by_token, to_time])
        for signal in (runner.state_changed, runner.token_changed):
            signal.connect(self._show_state)
        runner.state_changed.connect(self._come_forward)
        self._show_state()

    def _fill(self, toolbar: QToolBar, other_steps: list[QAction]) -> None:
        toolbar.addSeparator()
        toolbar.addActions([self._reset, self._back, self._run, self._step, self._to_end])
        step = toolbar.widgetForAction(self._step)
        assert isinstance(step, QToolButton)
        menu = QMenu(step)
        menu.addActions(other_steps)
        step.setMenu(menu)
        step.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        toolbar.addSeparator()
        named(self.speed, "speed", "Speed")
        self.speed.setRange(0, FLAT_OUT)
        self.speed.setValue(USUAL_SPEED)
        self.speed.setFixedWidth(84)
        self.speed.setToolTip("From slow motion to flat out")
        self.speed.valueChanged.connect(self._set_speed)
        toolbar.addWidget(self._speed_label)
        toolbar.addWidget(self.speed)
        toolbar.addSeparator()
        toolbar.addWidget(self._timeline)
        self._window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In a narrow window the buttons give up their words, so that the timeline keeps its place."""
        if isinstance(event, QResizeEvent):
            letters = event.size().width() / self._window.fontMetrics().horizontalAdvance("0")
            is_wide = letters >= _WIDE_LETTERS
            styles = Qt.ToolButtonStyle
            self._toolbar.setToolButtonStyle(styles.ToolButtonTextBesideIcon if is_wide else styles.ToolButtonIconOnly)
            run = self._toolbar.widgetForAction(self._run)
            run.setMinimumWidth(run.fontMetrics().horizontalAdvance("Pause") + 40 if is_wide else 0)
            self._timeline.time.setVisible(letters >= _VERY_WIDE_LETTERS)
        return False

    def _run_or_pause(self) -> None:
        self._runner.pause() if self._runner.is_busy else self._runner.run()

    def _run_to_time(self) -> None:
        model = self._window.document.model
        question = f"In {model.time_unit}, or with a unit (2 h), or as a date and time:"
        time = ask_for_text(self._window, "Run to a time", question, "", lambda text: read_time(model, text))
        if time is not None:
            session = self._runner.session
            is_behind = session and not self._runner.is_stale and time <= session.now.time
            self._runner.seek(time) if is_behind else self._runner.rush(time)

    def _set_speed(self, speed: int) -> None:
        self._runner.set_speed(speed)
        self._window.tell("Speed: flat out" if speed == FLAT_OUT else f"Speed: × {self._runner.haste:,.4g}")

    def _come_forward(self) -> None:
        if self._runner.is_busy:
            self._window.show_workspace()

    def _show_state(self) -> None:
        runner, session = self._runner, self._runner.session
        text = "Pause" if runner.is_running else "Run"
        self._run.setText("Pa&use" if runner.is_running else "&Run")
        self._run.setIcon(icon(text.lower(), "accent"))
        self._run.setToolTip(f"{text} (F5)")
        can_step = not (session and session.is_over) or runner.is_busy or runner.is_stale
        self._step.setEnabled(can_step)
        self._by_block.setEnabled(can_step)
        self._by_token.setEnabled(can_step and runner.token is not None)
        self._reset.setEnabled(session is not None)
        self._back.setEnabled(session is not None and (runner.is_busy or session.now.view.steps > 0))
