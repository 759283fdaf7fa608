"""Runs the cases that are open at the end time to their end, so that times and costs cover every case.

Leaving them out would favour whatever keeps the slow cases from finishing.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from time import perf_counter

from modeler.engine.blocks.measured_station import MeasuredStation
from modeler.engine.blocks.source import Source
from modeler.engine.blocks.stores.store import Store, is_stored
from modeler.engine.building.run_context import RunContext
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.core.kernel import BUSY, FINISHED, Observer
from modeler.engine.errors import RunError
from modeler.engine.open_cases import WaysToSinks, observe_so_far
from modeler.engine.reporting.figure_tree import Figures, all_figures, with_periods
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.results import AllCases, Percentiles, blank, read
from modeler.engine.reporting.spans import InPeriod, Span
from modeler.engine.reporting.stuck_tokens import time_will_help
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.run_control import Drain
from modeler.engine.statistics.tallies import Tally
from modeler.engine.tokens.relations import case_opened
from modeler.engine.tokens.token import CARRIED, ENDED, Token
from modeler.model.figures import is_service_level
from modeler.model.run_length import lets_cases_finish

_LONGEST, _LONGEST_GAP, _SPARE_ACTIVATIONS = 20, 2, 200_000
"""It gives up after so many times the run's own activations, in all or since a case last ended, and these more."""
_SPARE_CASES = 200
"""It also gives up if, while no open case moves, as many later ones come to wait as the run made, and these more."""
_ACTIVATIONS_PER_LOOK = 100


def make_drain(run: RunContext, may_yet_move: Callable[[], bool]) -> Drain:
    drain = Drain(run.kernel, run.cases, list(run.calendars.values()), may_yet_move)
    awaited: list[Token] = []
    """Tokens that were no stock when last looked for. While one of them still is none, there is no need to look."""

    def is_proof(token: Token) -> bool:
        return token.state != ENDED and bool(token.case) and drain.is_awaited(token) and not is_stored(token)

    def only_stock_is_left() -> bool:
        while awaited and not is_proof(awaited[-1]):
            awaited.pop()
        found = None if awaited else PausedRun(run, False).awaited_beside_stock(drain.is_awaited)
        awaited.extend(found or [])
        return found == []

    if any(isinstance(waiter, Store) for waiter in run.waiters):
        drain.only_stock_is_left = only_stock_is_left
    return drain


class RunOutObserver(Observer):
    """An observer that goes on while open cases are run out, if the model logs whole cases."""

    last_case: float = inf
    """Cases with higher numbers came after the end time."""


class RunOut:
    """Takes the figures of all cases from a run that has finished at `end`, in ticks.

    If `open_cases` is not 0, `steps` runs on past the end. After that only `figures` and `warnings` can be read.
    """

    def __init__(self, run: RunContext, end: int) -> None:
        self._run, self._end = run, end
        self._blocks = [*run.blocks.values(), *run.timed_flows.values()]
        ways = WaysToSinks(self._blocks)
        self._sources = [block for block in run.blocks.values() if isinstance(block, Source)]
        # Cases that no flow leads to a sink, such as machines in a loop, are not meant to end.
        ending = ways.blocks_that_reach(ways.sinks)
        self._followed = [source for source in self._sources if source.origin.counted and source in ending]
        self._begun = self._count_begun()
        self._last_case = run.cases.cases_made
        self._former_stock: set[int] = set()
        """The cases that later ones have taken from stock. To wait for them would use up the whole stock."""
        self._last_activation = ENDLESS
        self._unfinished = 0
        self._cut_short: dict[Tally, int] = {}
        """How many observations of each tally are of something that was not over."""
        self.warnings: list[str] = []

    def _count_begun(self) -> int:
        return int(sum(source.visits.total for source in self._followed))

    @property
    def open_cases(self) -> int:
        """How many of the cases that began in the measured period have not finished."""
        cycle_time = self._run.cases.cycle_time
        early = 0 if cycle_time.period.is_exclusive else len(cycle_time.outside)
        return max(self._begun - cycle_time.count() + early, 0)

    def steps(self, seconds: float) -> Iterator[None]:
        """Runs the open cases out, and pauses about every so many seconds."""
        if not self.open_cases:
            return
        self._run.registry.period.is_exclusive = True
        if (breakdown := self._run.registry.periods) is not None:
            breakdown.stop()
        try:
            stop = self._run.stop_condition
            if not lets_cases_finish(self._run.model) or (stop and stop.met):
                if not self._run.model.run.run_out:
                    self._give_up('They are not followed, since "Follow open cases" is off.', "by")
                    return
                yield from self._go_on(seconds)
        except RunError as error:
            if self.open_cases:
                error.time = self._run.kernel.in_units(self._run.kernel.clock)
                self._give_up(f"A run error stopped them. {error}")
            return
        if self.open_cases:
            self._give_up()

    def _go_on(self, seconds: float) -> Iterator[None]:
        run, kernel = self._run, self._run.kernel
        kernel.resume()
        kernel.keeps_log = False
        if run.stop_condition:
            run.stop_condition.is_in_force = False
        if run.features.needs_later_arrivals:
            run.registry.bound_period(run.registry.period.start, float(self._end))
        else:
            for source in self._sources:
                source.allowed = 0 if source.origin.counted else source.allowed
        # A stop condition may have cut the last instant short, and its arrivals belong to the measured period.
        while kernel.advance_for(seconds, ENDLESS // 2, self._end, ENDLESS) == BUSY:
            yield
        self._begun, self._last_case = self._count_begun(), run.cases.cases_made
        for observer in kernel.observers:
            if isinstance(observer, RunOutObserver):
                observer.last_case = int(self._last_case)
        drain = make_drain(run, self._may_yet_move)
        drain.former_stock = self._former_stock
        for store in (block for block in self._blocks if isinstance(block, Store) and not block.is_collected):
            store.late_leavers = self._former_stock
        own, drain.last_case = kernel.fired, self._last_case
        drain.patience = max(drain.patience, kernel.fired)
        pause, left, last_ending = perf_counter() + seconds, self.open_cases, own
        idle_from, most_waiting = -1, inf
        while self.open_cases and not kernel.finished and drain.goes_on():
            # Each activation can take time in proportion to the queues, so their growth needs a bound of its own.
            waiting = run.cases.content.current - float(kernel.event_list.size)
            if drain.idle_from < 0 or drain.idle_from != idle_from:
                idle_from, most_waiting = drain.idle_from, waiting + int(self._last_case) + _SPARE_CASES
            if waiting > most_waiting:
                return
            if self.open_cases < left:
                left, last_ending = self.open_cases, kernel.fired
            drain.last_activation = self._last_activation = (
                min(_LONGEST * own, last_ending + _LONGEST_GAP * own) + _SPARE_ACTIVATIONS
            )
            fired = kernel.fired + max(_ACTIVATIONS_PER_LOOK, kernel.event_list.size, kernel.fired // 1000)
            while (status := kernel.advance_for(seconds, ENDLESS // 2, ENDLESS, fired)) != FINISHED:
                if perf_counter() >= pause:
                    yield
                    pause = perf_counter() + seconds
                if status != BUSY:
                    break

    def _may_yet_move(self) -> bool:
        coming = self._run.kernel.event_list.entries(ENDLESS)
        handlers = (getattr(due, "handler", None) for due in coming)
        if any(isinstance(handler, Source) and handler.allowed for handler in handlers):
            return True
        return time_will_help(PausedRun(self._run, False))

    def _give_up(self, reason: str = "", when: str = "even after") -> None:
        """Ends the open cases where they are, so that each tally gets what they have come to so far. Stock is left."""
        run, kernel, paused = self._run, self._run.kernel, PausedRun(self._run, False)
        kernel.tokens.stop_reuse()
        kernel.now = max(kernel.now, self._end)
        kernel.clock = float(kernel.now)
        origins = {source.origin for source in self._followed}
        tokens = [token for token in paused.tokens if token.source in origins and token.case <= self._last_case]
        with suppress(RunError):
            _miss_targets(tokens, kernel.clock)
        stored = {token for token in tokens if is_stored(token) or token.case in self._former_stock}
        tokens = [token for token in tokens if token not in stored]
        if stored and not tokens:
            return
        stock = {token.case for token in stored if run.registry.period.holds(case_opened(token))}
        self._unfinished = count = self.open_cases - len(stock - {token.case for token in tokens})
        if not count:
            return
        cases = "1 case does" if count == 1 else f"{count:,} cases do"
        cause = reason or _whereabouts(paused, tokens)
        if not reason and kernel.fired >= self._last_activation:
            cause = f"They were followed only as far as a run of this length allows. {cause}"
        if not reason and run.model.run.drain and run.features.needs_later_arrivals:
            cause += ' If they wait for later arrivals, set "Go short after" on their batch, or switch off'
            cause += ' "Let cases finish".'
        self.warnings.append(
            f'{cases} not finish {when} the end time, so their times are only "at least". {cause}'.strip()
        )
        counts = {tally: tally.count() for tally in run.registry.all_tallies()}
        with suppress(RunError):
            observe_so_far(WaysToSinks(self._blocks, by_any_outlet=False), tokens, kernel.clock)
            for token in tokens:
                if token.state != CARRIED:
                    run.cases.cancel(token)
        self._cut_short = {tally: tally.count() - counts.get(tally, 0) for tally in run.registry.all_tallies()}
        self._cut_short[run.cases.cycle_time] = count

    def figures(self, select: Callable[[Figures], Figures], tree: Figures) -> AllCases:
        """Reads the tallies and service levels of `tree`, or of what `select` picks if the run has gone on since."""
        period = self._run.registry.period
        tree = select(with_periods(all_figures(self._run), self._run, self._end)) if period.is_exclusive else tree
        was_exclusive, period.is_exclusive = period.is_exclusive, True
        statistics = self._read(tree, set(self._run.registry.tallies), Span(0, inf))
        period.is_exclusive = was_exclusive
        return AllCases(self._unfinished, statistics, blank(statistics))

    def _read(self, tree: Figures, kept: set[Tally], span: Span) -> Figures:
        found: Figures = {}
        for name, leaf in tree.items():
            figure, own = leaf if isinstance(leaf, InPeriod) else (leaf, span)
            tally = figure.tally if isinstance(figure, Percentiles) else figure
            if is_service_level(figure):
                found[name] = read(figure, own)
            elif isinstance(figure, dict) and (branch := self._read(figure, kept, own)):
                found[name] = branch
            elif isinstance(tally, Tally) and tally in kept and not ("total" in tree and name == "per_token"):
                found[name] = read(figure, own) | {"unfinished": self._cut_short.get(own.tally(tally), 0)}
        return found


def _miss_targets(tokens: list[Token], now: float) -> None:
    """Counts those left waiting against the service levels of their block. Stock misses only a target that is past."""
    for token in tokens:
        block = token.block
        if isinstance(block, MeasuredStation) and block.wait is not None and token.awaits_start():
            waited = (now - token.arrived) / block.wait.scale
            for target in block.wait.targets:
                if not block.keeps_as_stock(token) or not target.is_met_by(token, waited, token.arrived):
                    target.met.observe_for(token, 0.0, token.arrived)


def _whereabouts(paused: PausedRun, tokens: list[Token]) -> str:
    """Where the oldest of the tokens is, and why."""
    token = min(tokens, key=lambda token: token.id, default=None)
    if token is None or token.block is None:
        return ""
    wait = why_waiting(paused, token)
    return f'Token {token.id} is at "{token.block.name}"' + (f": {wait.cause}." if wait else ".")
