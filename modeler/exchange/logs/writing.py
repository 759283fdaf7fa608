"""A run as an event log: a row for each piece of work, with calendar times."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import NamedTuple, TextIO

from modeler.analysis.replications import Watcher
from modeler.engine.blocks.routes import Flow
from modeler.engine.errors import Site
from modeler.engine.kernel import Observer
from modeler.engine.kin import members_of
from modeler.engine.simulation import Simulation
from modeler.engine.tokens import Token
from modeler.engine.trace import csv_cell
from modeler.model.blocks import Activity

HEADER = "case_id,activity,start_timestamp,end_timestamp,resource,completed\n"


def event_log_watcher(file: TextIO) -> Watcher:
    file.write(HEADER)

    @contextmanager
    def watcher(simulation: Simulation, replication: int) -> Iterator[Observer]:
        yield EventLog(simulation, replication, file)

    return watcher


class _Started(NamedTuple):
    activity: str
    time: str
    resources: str


class EventLog(Observer):
    def __init__(self, simulation: Simulation, replication: int, file: TextIO) -> None:
        model = simulation.snapshot.model
        self._kernel, self._file, self._start = simulation.kernel, file, model.start_time
        self._prefix = f"{replication}-" if model.run.replications > 1 else ""
        activities = (block for block in model.blocks if isinstance(block, Activity))
        self._works = {activity.name for activity in activities if activity.duration or activity.resources}
        self._works |= {flow.label for flow in model.flows if flow.resources}
        self._cell = cache(csv_cell)
        self._under_way: dict[int, _Started] = {}

    def note(self, event: str, token: Token, element: str) -> None:
        if event == "start" and element in self._works:
            self._under_way[token.id] = _Started(element, self._now(), _held_by(token))
        elif event in ("finish", "end", "cancel", "merge"):
            self._write(token, completed=event == "finish")

    def move(self, token: Token, flow: Flow) -> None:
        """Work that is still under way was cut short, by a deadline or by preemption."""
        if flow.id:
            self._write(token, completed=False)

    def _write(self, token: Token, completed: bool) -> None:
        if started := self._under_way.pop(token.id, None):
            activity, resources = self._cell(started.activity), self._cell(started.resources)
            rest = f",{activity},{started.time},{self._now()},{resources},{'true' if completed else 'false'}\n"
            self._file.writelines(f"{self._prefix}{case}{rest}" for case in dict.fromkeys(_cases_of(token)) if case)

    def _now(self) -> str:
        try:
            return (self._start + timedelta(microseconds=int(self._kernel.now))).isoformat(timespec="milliseconds")
        except OverflowError:
            raise Site("Event log").error("The run goes on past the year 9999, where calendars end.") from None


def _held_by(token: Token) -> str:
    names, holding = [], token.holdings
    while holding is not None:
        names.append(holding.pool.resource)
        holding = holding.next
    return " + ".join(sorted(set(names)))


def _cases_of(token: Token) -> list[int]:
    """Work on a batch is work on each case in it."""
    members = members_of(token)
    return [case for member in members for case in _cases_of(member)] if members else [token.case]
