"""How long the engine works at a stretch before the window gets a turn."""

from time import perf_counter, thread_time

_SHORT, _LONG = 0.006, 0.015
_BUSY = 0.001
"""The window is in use if its thread works for more than so many seconds between two slices."""
_CALM = 0.04
"""The seconds for which slices stay short after that."""


class SliceLength:
    """Long slices lose less time to changing threads. Short ones keep panning and dragging smooth."""

    def __init__(self) -> None:
        self._worked = self._busy_at = 0.0

    def next(self, is_flat_out: bool) -> float:
        """Returns seconds. Call it on the window's thread before each slice."""
        before, self._worked = self._worked, thread_time()
        if self._worked - before > _BUSY:
            self._busy_at = perf_counter()
        return _LONG if is_flat_out and perf_counter() - self._busy_at > _CALM else _SHORT
