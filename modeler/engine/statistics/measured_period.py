"""The stretch of a run in which a case, a wait or a stay must begin to be in the figures of all cases."""

from math import inf
from typing import Final, final


@final
class MeasuredPeriod:
    """From the warm-up on. It gets an end if arrivals go on while the open cases are run out."""

    def __init__(self) -> None:
        self.start: float = 0.0
        self.end: float = inf
        self.is_exclusive = False
        """Whether tallies leave out what began outside it, as they do while the figures of all cases are taken."""

    def is_bounded(self) -> bool:
        return self.start > 0.0 or self.end < inf

    def holds(self, began: float) -> bool:
        return self.start <= began <= self.end


class Totals:
    """A statistic that keeps some running totals, numbered from 0, and starts again when the measured period does."""

    def __init__(self, parts: int) -> None:
        self.parts: Final = parts

    def total(self, part: int, now: float) -> float:
        raise NotImplementedError

    def restart(self, now: float) -> None:
        """Does nothing here, for totals that are worked out from other statistics."""
