"""A run as an event log: a row for each piece of work, with calendar times."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import lru_cache
from typing import TextIO

from modeler.analysis.replications import Watcher
from modeler.engine.core.kernel import Observer
from modeler.engine.errors import Site
from modeler.engine.evaluation.names import Label
from modeler.engine.evaluation.values import format_value
from modeler.engine.simulation import Simulation
from modeler.engine.tokens.token import Token
from modeler.engine.trace import byte_order_mark, csv_cell
from modeler.exchange.logs.log import TOGETHER
from modeler.exchange.logs.recording.unit_names import UnitNames, holdings_of
from modeler.exchange.logs.recording.work_observer import Begun, Served, WorkObserver, departures, logged_activities
from modeler.model.model import Model

HEADER = "case_id,activity,start_timestamp,end_timestamp,resource,completed,unit,enabled_timestamp"


def event_log_watcher(file: TextIO, model: Model) -> Watcher:
    has_header = False

    @contextmanager
    def watcher(simulation: Simulation, replication: int) -> Iterator[Observer]:
        nonlocal has_header
        log = EventLog(simulation, replication, file)
        if not has_header:
            headings = (csv_cell(f"label:{label.name}") for label in log.labels)
            file.write(byte_order_mark(model) + ",".join([HEADER, *headings]) + "\n")
            has_header = True
        yield log

    return watcher


class EventLog(WorkObserver):
    """An observer that writes a CSV row for each piece of work on a case, when that work ends."""

    def __init__(self, simulation: Simulation, replication: int, file: TextIO) -> None:
        model, view = simulation.snapshot.model, simulation.view
        super().__init__(simulation, {*logged_activities(model), *departures(model)})
        self.labels: list[Label] = [
            label for name in view.label_names if not name.startswith("[") and (label := view.label(name))
        ]
        self._file, self._start = file, model.start_time
        self._prefix = f"{replication}-" if model.run.replications > 1 else ""
        self._cell, self._stamp = lru_cache(4096)(csv_cell), lru_cache(4096)(self._timestamp)
        self._units = UnitNames()
        self._doers: dict[int, tuple[str, str]] = {}
        """By the id of each token at work: the cells of its resources and of their units."""

    def note(self, event: str, token: Token, element: str) -> None:
        if event == "seize":
            self._units.seized(token)
        elif event == "release":
            self._units.released(token)
        else:
            super().note(event, token, element)

    def begin(self, token: Token) -> None:
        resources = TOGETHER.join(sorted({holding.pool.resource for holding in holdings_of(token)}))
        self._doers[token.id] = self._cell(resources), self._cell(self._units.begin_work(token))

    def record(self, token: Token, work: Begun, end: int, cases: list[Served], completed: bool) -> None:
        resources, units = self._doers.pop(token.id, ("", ""))
        self._units.end_work(token)
        times = f"{self._stamp(work.start)},{self._stamp(end)}"
        outcome = "true" if completed else "false"
        rest = f",{self._cell(work.activity)},{times},{resources},{outcome},{units}"
        for case, own, enabled in cases:
            if 0 < case <= self.last_case:
                labels = "," * len(self.labels) if own is None else self._label_cells(own)
                self._file.write(f"{self._prefix}{case}{rest},{self._stamp(enabled)}{labels}\n")

    def _label_cells(self, token: Token) -> str:
        cells = ""
        for label in self.labels:
            text = "" if (value := label.find(token)) is None else format_value(value)
            cells += f",{text if isinstance(value, float) else self._cell(text)}"
        return cells

    def _timestamp(self, ticks: int) -> str:
        try:
            return (self._start + timedelta(0, 0, int(ticks))).isoformat("T", "milliseconds")
        except OverflowError:
            raise Site("Event log").error("The run goes on past the year 9999, where calendars end.") from None
