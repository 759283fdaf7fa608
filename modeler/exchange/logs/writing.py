"""A run as an event log: a row for each piece of work, with calendar times."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import TextIO

from modeler.analysis.replications import Watcher
from modeler.engine.core.flow import Flow
from modeler.engine.core.kernel import Observer
from modeler.engine.errors import Site
from modeler.engine.simulation import Simulation
from modeler.engine.tokens.relations import outermost_carrier
from modeler.engine.tokens.token import Token
from modeler.engine.trace import byte_order_mark, csv_cell
from modeler.exchange.logs.batch_cases import BatchCases
from modeler.model.elements.blocks import Activity
from modeler.model.model import Model

HEADER = "case_id,activity,start_timestamp,end_timestamp,resource,completed\n"

_ENDINGS = frozenset({"finish", "end", "cancel", "merge"})


def event_log_watcher(file: TextIO, model: Model) -> Watcher:
    file.write(byte_order_mark(model) + HEADER)

    @contextmanager
    def watcher(simulation: Simulation, replication: int) -> Iterator[Observer]:
        yield EventLog(simulation, replication, file)

    return watcher


class EventLog(Observer):
    """An observer that writes a CSV row for each piece of work on a case, when that work ends."""

    def __init__(self, simulation: Simulation, replication: int, file: TextIO) -> None:
        model = simulation.snapshot.model
        self._view, self._file, self._start = simulation.view, file, model.start_time
        self._prefix = f"{replication}-" if model.run.replications > 1 else ""
        activities = (block for block in model.blocks if isinstance(block, Activity))
        self._works = {activity.name for activity in activities if activity.duration or activity.resources}
        self._works |= {flow.label for flow in model.flows if flow.resources}
        self._usual_names = simulation.snapshot.copies.usual_labels
        self._cell = cache(csv_cell)
        self._under_way: dict[int, tuple[str, str, str]] = {}
        """For each token's id: the activity, the time at which it started, and the resources."""
        self._stamp = (-1, "")
        self._cases = BatchCases()

    def note(self, event: str, token: Token, element: str) -> None:
        if event == "start":
            if (element := self._usual_names.get(element, element)) in self._works:
                self._under_way[token.id] = self._cell(element), self._now(), self._cell(_held_by(token))
        elif event == "pull":
            self._cases.forget(outermost_carrier(token), has_ended=True)
        elif event in _ENDINGS:
            if token.id in self._under_way:
                self._write(token, completed=event == "finish")
            if event != "finish":
                self._cases.forget(token, has_ended=True)

    def move(self, token: Token, flow: Flow) -> None:
        """Logs the token's work as not completed if it is still under way: a deadline or preemption cut it short."""
        if token.id in self._under_way and flow.id:
            self._write(token, completed=False)
        self._cases.forget(token, has_ended=False)

    def _write(self, token: Token, completed: bool) -> None:
        activity, start, resources = self._under_way.pop(token.id)
        rest = f",{activity},{start},{self._now()},{resources},{'true' if completed else 'false'}\n"
        for case in self._cases.of(token):
            if case:
                self._file.write(f"{self._prefix}{case}{rest}")

    def _now(self) -> str:
        if (now := self._view.clock_ticks) != self._stamp[0]:
            try:
                self._stamp = now, (self._start + timedelta(0, 0, int(now))).isoformat("T", "milliseconds")
            except OverflowError:
                raise Site("Event log").error("The run goes on past the year 9999, where calendars end.") from None
        return self._stamp[1]


def _held_by(token: Token) -> str:
    names, holding = [], token.holdings
    while holding is not None:
        names.append(holding.pool.resource)
        holding = holding.next
    return " + ".join(sorted(set(names)))
