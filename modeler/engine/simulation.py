"""One run of a model."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, Self, TextIO

from modeler.engine.blocks.source import Source
from modeler.engine.building.builder import build
from modeler.engine.building.expression_compiler import Compiler
from modeler.engine.building.run_context import RunContext
from modeler.engine.core import kernel as kernel_module
from modeler.engine.core.block import Block
from modeler.engine.core.fixed_point import ENDLESS, LARGEST
from modeler.engine.core.kernel import Observer
from modeler.engine.errors import RunError, Site
from modeler.engine.live_tokens import unlink_all
from modeler.engine.reporting.figure_tree import all_figures
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.results import Results, blank, read
from modeler.engine.reporting.run_view import RunView
from modeler.engine.reporting.stuck_tokens import stuck_warnings, time_will_help
from modeler.engine.run_control import Drain
from modeler.engine.statistics.history import History
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.tallies import Tally
from modeler.engine.tokens.token import CARRIED, NO_TOKEN, Token
from modeler.engine.trace import Trace
from modeler.expressions.catalogue import DEFAULT_LABELS
from modeler.expressions.parser import parse
from modeler.expressions.usage import usage_of
from modeler.model.snapshot import Snapshot

IS_COMPILED = not kernel_module.__file__.endswith(".py")

_SLICE = 500_000 if IS_COMPILED else 20_000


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

    def __init__(self, snapshot: Snapshot, replication: int = 1, charted: bool = False) -> None:
        self.snapshot = snapshot
        self.context = run = RunContext(snapshot, replication, charted)
        self.kernel = run.kernel
        self.view = RunView(run)
        self.error: RunError | None = None
        self._close = weakref.finalize(self, _close, run)
        self._close.atexit = False
        build(run)
        if snapshot.model.run.drain:
            calendars = list(run.calendars.values())
            self.kernel.ending = Drain(self.kernel, run.cases, calendars, lambda: time_will_help(PausedRun(run, False)))

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def advance(self, steps: int = ENDLESS // 2, until: float | None = None, activations: int | None = None) -> Status:
        """Takes at most `steps` steps. It rests at a time, or after so many more activations (timers too).

        A step is one test, one move along a flow, or one activation; `view.steps` counts them, and running that
        many again leads to the same state. Raises `RunError`, after which the run can still be read.
        """
        kernel = self.kernel
        if self.error:
            raise self.error
        horizon = ENDLESS if until is None or until * kernel.ticks_per_unit > LARGEST else self.context.ticks(until)
        try:
            return Status(
                kernel.advance(steps, horizon, ENDLESS if activations is None else kernel.fired + activations)
            )
        except RunError as error:
            error.time, error.step = kernel.in_units(kernel.clock), kernel.steps
            self.error = error
            raise

    def run(self, progress: Callable[[Simulation], None] | None = None) -> Results:
        self.finish(progress)
        return self.results()

    def finish(self, progress: Callable[[Simulation], None] | None = None) -> None:
        """Runs to the end. `progress` is called many times a second, and may raise to give up."""
        while self.advance(_SLICE) is not Status.FINISHED:
            if progress:
                progress(self)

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
        if kernel.finished or kernel.until != ENDLESS:
            return 1.0 if kernel.finished else min(int(kernel.now) / max(int(kernel.until), 1), 1.0)
        to_come = sum(int(block.to_come()) for block in run.blocks.values() if isinstance(block, Source))
        made = int(run.cases.cases_made)
        return None if to_come >= ENDLESS // 2 else max(made - int(run.cases.living), 0) / max(made + to_come, 1)

    def read(self, figures: Any, time: float | None = None) -> Any:
        """The present values of any branch or leaf of `view.figures()`."""
        return read(figures, self.context.registry.restarted, self.now(time))

    def results(self, time: float | None = None, figures: Any = None) -> Results:
        """Returns the results so far. `figures` is a part of `view.figures()` to read instead of the whole."""
        statistics = self.read(all_figures(self.context) if figures is None else figures, time)
        end_time = self.kernel.in_units(self.now(time))
        return Results(end_time, int(self.kernel.activations), 1, self.warnings(), statistics, blank(statistics))

    def warnings(self) -> list[str]:
        kernel = self.kernel
        warnings = [
            text if count == 1 else f"{text} This happened {count:,} times." for text, count in kernel.warnings.items()
        ]
        if not kernel.finished:
            return warnings
        stop, settings = self.context.stop_condition, self.snapshot.model.run
        stopped = stop is not None and stop.met
        if settings.warmup and self.now() <= self.context.ticks(settings.warmup):
            warnings.append(
                "The run was over before its warm-up, so the figures "
                + ("include the warm-up." if stopped else "are empty.")
            )
        if self.context.cases.living and not stopped:
            given_up = settings.drain and self.context.cases.content.current > 0
            warnings += stuck_warnings(
                PausedRun(self.context, False), cut_off=kernel.event_list.size > 0 and not given_up
            )
        return warnings

    def paused(self, with_places: bool = True) -> PausedRun:
        """Returns the paused run, for finding tokens and asking why they wait."""
        self.kernel.tokens.stop_reuse()
        return PausedRun(self.context, with_places)

    def trace(self, file: TextIO) -> Trace:
        """An observer that writes this run's trace."""
        return Trace(self.kernel, file, self.view.replication)

    def halt(self) -> None:
        """Makes `advance` return after the present step. Meant to be called by an observer."""
        self.kernel.halted = True

    def keep_history(self, level: Level) -> None:
        """Has one level of a run that is not charted keep its `History`."""
        level.record_in(History(self.kernel))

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
        tally.history = None
