"""The figures of anything that tokens go into and come out of."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.statistics.history import History
from modeler.engine.statistics.levels import Level, Peaks
from modeler.engine.statistics.observation_buffer import Daybook
from modeler.engine.statistics.tallies import Tally

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel

_FEW_TALLIES: Final = 200


@final
class Counter:
    """A cumulative figure."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.total: float = 0.0


@final
class Ledger:
    """Makes all statistics of a run, so that the warm-up can restart them and charts can follow them."""

    def __init__(self, kernel: Kernel, charted: bool) -> None:
        self.kernel: Final = kernel
        self.charted = charted
        self.peaks: Final = Peaks(kernel)
        self.restarted: float = 0.0
        self.counters: Final[list[Counter]] = []
        self.levels: Final[list[Level]] = []
        self.tallies: Final[list[Tally]] = []
        self.daybook: Final = Daybook()

    def counter(self, scale: float = 1.0) -> Counter:
        counter = Counter(scale)
        self.counters.append(counter)
        return counter

    def level(self, scale: float = 1.0) -> Level:
        level = Level(scale, self.kernel.clock)
        self.keep(level)
        return level

    def keep(self, level: Level) -> None:
        self.levels.append(level)
        level.peaks = self.peaks
        if self.charted:
            level.record_in(History(self.kernel))

    def tally(self, scale: float) -> Tally:
        tally = Tally(scale)
        self.keep_tally(tally)
        return tally

    def keep_tally(self, tally: Tally) -> None:
        """The daybook would slow a small model down, and doesn't know the times that a chart needs."""
        self.tallies.append(tally)
        if self.charted:
            tally.history = History(self.kernel)
        elif len(self.tallies) > _FEW_TALLIES:
            self.daybook.open_account(tally)
        tally.is_plain = tally.history is None and tally.daybook is None

    def restart(self) -> None:
        self.restarted = self.kernel.clock
        for counter in self.counters:
            counter.total = 0.0
        for level in self.levels:
            level.restart(self.restarted)
        for tally in self.tallies:
            tally.restart()


@final
class Passage(Level):
    """Input, output and stay time; as a level, the content. Whatever is counted here is counted in `whole` too."""

    def __init__(self, ledger: Ledger, scale: float = 1.0, whole: Passage | None = None) -> None:
        super().__init__(scale, ledger.kernel.clock)
        staytime = ledger.tally(ledger.kernel.ticks_per_unit)
        self.account: Final = staytime.account
        self.input: float = 0.0
        self.output: float = 0.0
        self.whole: Final = whole
        self.daybook: Final = ledger.daybook
        self.staytime: Final = staytime
        ledger.keep(self)

    def restart(self, now: float) -> None:
        super().restart(now)
        self.input = self.output = 0.0

    def enter(self, now: float, amount: float = 1.0) -> None:
        self.input += 1.0
        self.add(now, amount)
        if self.whole is not None:
            self.whole.enter(now, amount)

    def queue(self, now: float) -> None:
        """As `enter`, for one that may yet pass without waiting."""
        self.input += 1.0
        self.add_waiting(now, 1.0)
        if self.whole is not None:
            self.whole.queue(now)

    def leave(self, now: float, stay: float, amount: float = 1.0) -> None:
        self.output += 1.0
        self.fall(now, amount)
        self._observe(stay)
        if self.whole is not None:
            self.whole.leave(now, stay, amount)

    def shrink(self, now: float, amount: float) -> None:
        """Part of what one visit brought leaves early."""
        self.fall(now, amount)
        if self.whole is not None:
            self.whole.shrink(now, amount)

    def pass_through(self) -> None:
        self.input += 1.0
        self.output += 1.0
        self._observe(0.0)
        if self.whole is not None:
            self.whole.pass_through()

    def vanish(self, now: float, stay: float) -> None:
        """As `leave`, for one that goes on as part of another, which is counted as the output."""
        self.fall(now, 1.0)
        self._observe(stay)

    def _observe(self, stay: float) -> None:
        """As `Tally.observe`, without fetching a tally that has an account."""
        if self.account < 0:
            self.staytime.observe(stay)
        else:
            self.daybook.enter(self.account, stay)
