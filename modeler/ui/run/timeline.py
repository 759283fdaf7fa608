"""The clock, and the slider that drags the run through time."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QStyle, QWidget

from modeler.debugger.time_format import format_date, format_time
from modeler.ui.run.readout import Readout
from modeler.ui.run.runner import Runner
from modeler.ui.widgets.controls import named, row
from modeler.ui.widgets.theme import styled

_NOTCHES = 10_000


class _Scrubber(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click goes to that very place, and not a page towards it."""
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x = round(event.position().x()) - 7
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, self.width() - 14))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Timeline(QWidget):
    """The toolbar's clock, and the slider that takes the run back or forward in time."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.clock, self.time = Readout("Wed 28 May 00:00:00"), styled(Readout("000,000.00 minutes"), "muted")
        named(self.clock, "clock", "Clock")
        self.slider = _Scrubber(Qt.Orientation.Horizontal)
        named(self.slider, "timeline", "Timeline")
        self.slider.setToolTip("Drag to go back or forward in time")
        self.slider.setRange(0, _NOTCHES)
        self.slider.setSingleStep(_NOTCHES // 200)
        self.slider.setPageStep(_NOTCHES // 10)
        self.slider.valueChanged.connect(lambda notch: runner.seek(self._length() * notch / _NOTCHES))
        row(self, self.clock, self.slider, self.time, spacing=8)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        runner.moved.connect(self._show)
        runner.document.changed.connect(self._show)
        self._show()

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(90, 0)

    def _length(self) -> float:
        session = self._runner.session
        return session.length if session else max(self._runner.document.model.run.until or 0, 0)

    def _show(self) -> None:
        session, length = self._runner.session, self._length()
        model, time = (session.snapshot.model, session.now.time) if session else (self._runner.document.model, 0.0)
        self.clock.say(format_date(model, time))
        self.time.say(f"{format_time(time) if time < 1e6 else f'{time:.4g}'} {model.time_unit}")
        self.slider.setEnabled(length > 0)
        if not self.slider.isSliderDown() and not (session and session.is_replaying):
            self.slider.blockSignals(True)
            self.slider.setValue(round(_NOTCHES * time / length) if length else 0)
            self.slider.blockSignals(False)
