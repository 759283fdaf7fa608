"""One run of a model."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Generator, Iterable
from enum import Enum
from math import inf
from typing import Any, Self, TextIO

from msgspec.structs import replace

from modeler.engine.blocks.source import Source
from modeler.engine.building.builder import build
from modeler.engine.building.expression_compiler import Compiler
from modeler.engine.building.run_context import RunContext
from modeler.engine.checkpoint import Checkpoint
from modeler.engine.core import kernel as kernel_module
from modeler.engine.core.block import Block
from modeler.engine.core.fixed_point import ENDLESS, LARGEST
from modeler.engine.core.kernel import Observer
from modeler.engine.errors import RunError, Site
from modeler.engine.live_tokens import unlink_all
from modeler.engine.open_cases import WaysToSinks, count_overdue
from modeler.engine.reporting.figure_tree import Figures, all_figures, with_periods
from modeler.engine.reporting.growing_queues import growth_warnings
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.results import Results, blank, read
from modeler.engine.reporting.run_view import RunView
from modeler.engine.reporting.spans import Span
from modeler.engine.reporting.stuck_tokens import stuck_warnings, time_will_help
from modeler.engine.run_control import Drain
from modeler.engine.run_out import RunOut, RunOutObserver, make_drain
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.tallies import Tally
from modeler.engine.tokens.token import CARRIED, NO_TOKEN, Token
from modeler.engine.trace import Trace
from modeler.expressions.catalogue import DEFAULT_LABELS
from modeler.expressions.parser import parse
from modeler.expressions.usage import usage_of
from modeler.model.no_cases import causes_of_no_cases
from modeler.model.run_length import lets_cases_finish
from modeler.model.snapshot import Snapshot

IS_COMPILED = not kernel_module.__file__.endswith(".py")

SLICE_SECONDS = 0.05


Select = Callable[[Figures], Figures]


def _everything(figures: Figures) -> Figures:
    return figures


class Status(Enum):
    """Why `Simulation.advance` returned."""

    BUSY = kernel_module.BUSY
    """The steps that it was allowed are used up."""
    RESTING = kernel_module.RESTING
    """All tokens are at rest, and the next activation is further than it was asked to go."""
    HALTED = kernel_module.HALTED
    """An observer called `Simulation.halt`."""
    FINISHED = kernel_module.FINISHED


class Simulation:
    """One run of a model: it builds the run, advances it, and reads its results.

    The same snapshot and replication always take the same steps, however they are sliced or watched.

    With `charted`, each level and tally keeps a `History`. Raises `RunError` if even time 0 cannot be set up. Code
    outside the engine reads it through `view`, never through `context` or `kernel`. Tokens are not tracked by the
    garbage collector: they are freed by `close`, or when the last reference to this goes.
    """

    def __init__(
        self, snapshot: Snapshot, replication: int = 1, charted: bool = False, drain_ends: int | None = None
    ) -> None:
        """`drain_ends` is what `drain_overran` gave in an earlier run of the same replication."""
        self.snapshot = snapshot
        self.context = run = RunContext(snapshot, replication, charted)
        self.kernel = run.kernel
        self.view = RunView(run)
        self.error: RunError | None = None
        self._close = weakref.finalize(self, _close, run)
        self._close.atexit = False
        self._drain: Drain | None = None
        self._is_over = False
        self._grew_until_drain = grew = list[str]()
        build(run)
        if run.copies.places:
            all_figures(run)  # This starts the totals over the copies.
        if lets_cases_finish(snapshot.model):
            self._drain = make_drain(run, lambda: time_will_help(PausedRun(run, False)))
            self._drain.last_activation = ENDLESS if drain_ends is None else drain_ends
            if snapshot.model.run.until is None:
                sources = (block for block in run.blocks.values() if isinstance(block, Source))
                self._drain.sources = [source for source in sources if source.origin.counted]
                self._drain.at_start = lambda: grew.extend(growth_warnings(run, run.kernel.now, "at the last arrival"))
                self.kernel.asks_ending_always = True
            else:
                self._drain.at_start = lambda: grew.extend(growth_warnings(run, run.kernel.until, "at the end time"))
            self.kernel.ending = self._drain

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def advance(
        self,
        steps: int = ENDLESS // 2,
        until: float | None = None,
        activations: int | None = None,
        seconds: float = inf,
    ) -> Status:
        """Takes at most so many steps or seconds. It rests at a time, or after so many more activations (timers too).

        A step is one test, one move along a flow, or one activation; `view.steps` counts them, and running that
        many again leads to the same state. Raises `RunError`, after which the run can still be read.
        """
        kernel = self.kernel
        if self.error:
            raise self.error
        horizon = ENDLESS if until is None or until * kernel.ticks_per_unit > LARGEST else self.context.ticks(until)
        fired = ENDLESS if activations is None else kernel.fired + activations
        try:
            status = Status(kernel.advance_for(seconds, steps, horizon, fired))
            if status is Status.FINISHED and not self._is_over:
                self._is_over = True
                self._count_overdue()
            return status
        except RunError as error:
            error.time, error.step = kernel.in_units(kernel.clock), kernel.steps
            if error.site.element_id is not None:
                error.site = replace(error.site, element_id=self.context.copies.usual_id(error.site.element_id))
            self.error = error
            raise

    def _count_overdue(self) -> None:
        run = self.context
        if run.service_levels:
            ways = WaysToSinks([*run.blocks.values(), *run.timed_flows.values()])
            count_overdue(ways, PausedRun(run).tokens, float(self.now()))

    def finish(self, progress: Callable[[Simulation], None] | None = None) -> None:
        """Runs to the end time. `progress` is called many times a second, and may raise to give up."""
        while self.advance(seconds=SLICE_SECONDS) is not Status.FINISHED:
            if progress:
                progress(self)

    def run(self, progress: Callable[[Simulation], None] | None = None, select: Select = _everything) -> Results:
        """Runs to the end time and then runs the open cases out, which leaves nothing else to read of the run.

        `progress` is as for `finish`. `select` picks the figures to read from `view.figures()`.
        """
        stages = self.stages(SLICE_SECONDS, select)
        try:
            while True:
                next(stages)
                if progress:
                    progress(self)
        except StopIteration as done:
            results: Results = done.value
            return results
        finally:
            stages.close()

    def stages(self, seconds: float, select: Select = _everything) -> Generator[None, None, Results]:
        """Does what `run` does, and pauses about every so many seconds."""
        while self.advance(seconds=seconds) is not Status.FINISHED:
            yield
        if (drain_ends := self.drain_overran) is not None:
            with Simulation(self.snapshot, self.view.replication, drain_ends=drain_ends) as again:
                return (yield from again.stages(seconds, select))
        figures = select(self._figures_at(None))
        results, run_out = self.results(figures=figures), RunOut(self.context, self.now())
        if run_out.open_cases and self.kernel.observers:
            follows = self.context.model.run.whole_cases
            self.observe([each for each in self.kernel.observers if follows and isinstance(each, RunOutObserver)])
        yield from run_out.steps(seconds)
        return replace(
            results, warnings=results.warnings + run_out.warnings, all_cases=run_out.figures(select, figures)
        )

    @property
    def has_open_cases(self) -> bool:
        """Whether `run` would have to go on past the end of this finished run."""
        return RunOut(self.context, self.now()).open_cases > 0

    @property
    def drain_overran(self) -> int | None:
        """If a drain has finished by waiting in vain for its cases to move: the activation at which it should end.

        That is known only afterwards. The idle time would dilute every mean, so such a run is made again.
        """
        last = self._drain.last_progress() if self._drain and self.kernel.finished else -1
        return last if last >= 0 else None

    @property
    def is_finished(self) -> bool:
        return self.kernel.finished

    @property
    def time(self) -> float:
        """The time of the latest activation; once the run is over, its end time."""
        return self.kernel.in_units(self.now())

    def now(self, time: float | None = None) -> int:
        """Returns the current time in ticks. A later `time` is taken as far as nothing is due before it."""
        kernel, stop = self.kernel, self.context.stop_condition
        if kernel.finished:
            return kernel.now if kernel.until == ENDLESS or (stop and stop.met) else max(kernel.now, kernel.until)
        return kernel.now if time is None else max(kernel.now, min(self.context.ticks(time), kernel.next_time()))

    def fraction_done(self) -> float | None:
        """Returns the progress by the clock or, without an end time, by the cases to be made. None if unknown."""
        kernel, run = self.kernel, self.context
        if self._is_over or kernel.until != ENDLESS:
            return 1.0 if self._is_over else min(int(kernel.now) / max(int(kernel.until), 1), 1.0)
        to_come = sum(int(block.to_come()) for block in run.blocks.values() if isinstance(block, Source))
        made = int(run.cases.cases_made)
        return None if to_come >= ENDLESS // 2 else max(made - int(run.cases.living), 0) / max(made + to_come, 1)

    def _figures_at(self, time: float | None) -> Figures:
        return with_periods(all_figures(self.context), self.context, self.now(time))

    def read(self, figures: Any, time: float | None = None) -> Any:
        """The present values of any branch or leaf of `view.figures()`."""
        return read(figures, Span(self.context.registry.period.start, self.now(time)))

    def results(self, time: float | None = None, figures: Any = None) -> Results:
        """Returns the results so far. `figures` is a part of `view.figures()` to read instead of the whole."""
        statistics = self.read(self._figures_at(time) if figures is None else figures, time)
        end_time = self.kernel.in_units(self.now(time))
        return Results(end_time, int(self.kernel.activations), 1, self.warnings(), statistics, blank(statistics))

    def warnings(self) -> list[str]:
        kernel = self.kernel
        warnings = [
            text if count == 1 else f"{text} This happened {count:,} times." for text, count in kernel.warnings.items()
        ]
        growing = self._grew_until_drain or growth_warnings(self.context, self.now())
        if not kernel.finished:
            return warnings + growing
        stop, settings = self.context.stop_condition, self.snapshot.model.run
        stopped = stop is not None and stop.met
        if settings.warmup and self.now() <= self.context.ticks(settings.warmup):
            warnings.append(
                "The run was over before its warm-up, so the figures "
                + ("include the warm-up." if stopped else "are empty.")
            )
        if not self.context.cases.created.total and not self.context.cases.content.high:
            causes = causes_of_no_cases(self.snapshot.expanded, self.snapshot.data)
            warnings.append(
                " ".join(["No case arrived.", *(causes or ["Look at the sources' times and the length of the run."])])
            )
        if self.context.cases.living and not stopped:
            given_up = self._drain is not None and self.context.cases.content.current > 0
            warnings += stuck_warnings(
                PausedRun(self.context, False), cut_off=kernel.event_list.size > 0 and not given_up
            )
        return warnings + growing

    def paused(self, with_places: bool = True) -> PausedRun:
        """Returns the paused run, for finding tokens and asking why they wait."""
        self.kernel.tokens.stop_reuse()
        return PausedRun(self.context, with_places)

    def checkpoint(self) -> Checkpoint:
        """Begins a checkpoint of a run that has had no error. The run may be read, but not advanced, while it saves."""
        self.kernel.tokens.stop_reuse()  # Reading does both of these, and must not change a run that is half saved.
        self.kernel.next_time()
        return Checkpoint((self.context, self._grew_until_drain))

    def restore(self, checkpoint: Checkpoint) -> None:
        """Puts the run back, or forward, to a checkpoint that was saved of it before its end. It has no observers."""
        _close(self.context)
        checkpoint.restore()
        self.error, self._is_over = None, False
        self.observe([])

    def trace(self, file: TextIO) -> Trace:
        """An observer that writes this run's trace."""
        return Trace(self.kernel, file, self.view.replication, self.context.copies.usual_labels)

    def halt(self) -> None:
        """Makes `advance` return after the present step. Meant to be called by an observer."""
        self.kernel.halted = True

    def limit_histories(self, points: int, fewest_each: int) -> None:
        """Widens the points of all histories, so that together they would cover the run so far with about so many."""
        figures: list[Level | Tally] = [*self.context.registry.levels, *self.context.registry.tallies]
        width = self.kernel.clock / max(points / len(figures), fewest_each)
        for history in [figure.history for figure in figures]:
            if history and history.width < width:
                history.width = width

    def observe(self, observers: Iterable[Observer], moves_to: Iterable[Block] | None = None) -> None:
        """Replaces the observers. With `moves_to` they hear only of moves to those blocks, which costs far less."""
        kernel, run = self.kernel, self.context
        kernel.observers = list(observers)
        kernel.tokens.stop_reuse()
        kernel.observed = bool(kernel.observers) and moves_to is None
        chosen = set(moves_to or ())
        for block in (*run.blocks.values(), *run.timed_flows.values()):
            block.observed = kernel.observed or block in chosen

    def watch(self, expression: str) -> Callable[[Token | None], object]:
        """Compiles an expression into a function for inspecting the run, which draws nothing and logs nothing.

        The expression must have passed the check. Both this and the function raise `RunError`.
        """
        run, site, tree = self.context, Site("Watch"), parse(expression)
        usage = usage_of(tree)
        for name in (*usage.names, *usage.item_names, *usage.labels):
            if name not in run.labels and name not in run.variables and name not in DEFAULT_LABELS:
                raise site.error(f'Nothing sets "{name}".')
        formula = Compiler(run, site, watching=lambda name: _tokens_named(run, name)).formula(tree, expression)

        def evaluate(token: Token | None) -> object:
            if token is None and formula.reads_token:
                raise site.error("It reads a token, and there is none here.")
            run.kernel.inspecting = True
            try:
                return formula.value(token or NO_TOKEN)
            finally:
                run.kernel.inspecting = False

        return evaluate


def _tokens_named(run: RunContext, name: str) -> list[Token]:
    paused = PausedRun(run)
    if name in run.zones:
        return paused.holders_of(run.zones[name])
    return [token for token in paused.tokens if token.id and token.state != CARRIED and token.block is run.blocks[name]]


def _close(run: RunContext) -> None:
    kernel = run.kernel
    paused = PausedRun(run)
    tokens = paused.tokens
    kernel.stop()
    for waiter in (*run.waiters, *run.zones.values()):
        waiter.close()
    kernel.event_list.clear()
    for queue in paused.wait_queues:
        queue.clear()
    unlink_all(tokens)
    kernel.leaving.clear()
    kernel.tokens.stop_reuse()
    kernel.entries.spare.close()
    kernel.timers.close()
    kernel.moving, kernel.observers = None, []
    run.let_go()
    # The histories are most of its memory, and the garbage collector may not come for a long time.
    for level in run.registry.levels:
        level.history = None
    for tally in run.registry.tallies:
        tally.history = tally.kernel = None
