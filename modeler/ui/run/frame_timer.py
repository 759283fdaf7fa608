"""The timing of a run's frames. Drawing them takes time from the engine."""

from time import perf_counter, thread_time

from PySide6.QtCore import QObject, Qt, QTimer

_QUICKEST_MS, _SLOWEST_MS, _WAITING_MS = 16, 250, 100
_SHARE_FLAT_OUT = 1 / 20


class FrameTimer(QTimer):
    """The timer that asks for each frame of a run. Flat out, it slows down to leave the engine most of the time."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setTimerType(Qt.TimerType.PreciseTimer)
        self._last = (0.0, 0.0)

    def start_running(self) -> None:
        self._last = (perf_counter(), thread_time())
        self.start(_QUICKEST_MS)

    def start_waiting(self) -> None:
        """Starts at a slow rate, enough to show the progress of a step or a seek."""
        self.start(_WAITING_MS)

    def schedule_next(self, is_flat_out: bool) -> float:
        """Sets the interval to the next frame by what the last has cost. Returns the seconds since the last."""
        before, self._last = self._last, (perf_counter(), thread_time())
        affordable = 1000 * (self._last[1] - before[1]) / _SHARE_FLAT_OUT
        self.setInterval(int(min(max(affordable, 2 * _QUICKEST_MS), _SLOWEST_MS)) if is_flat_out else _QUICKEST_MS)
        return self._last[0] - before[0]
