"""Schedules for values that depend on calendars."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple

from modeler.exchange.bpmn.document import Xml, name_of, reference, tag, text_of
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.exchange.bpmn.parameters.bpsim.calendars import Calendar, Event
from modeler.exchange.bpmn.parameters.bpsim.values import rounded
from modeler.exchange.bpmn.parameters.bpsim.xpath import Unusable
from modeler.exchange.imported import Remark, Verdict
from modeler.model.elements.schedules import Period, Schedule
from modeler.model.model import Model
from modeler.model.opening_times import Stretch
from modeler.model.weekly_hours import DAY, WEEK, Staffed, shifts_of

_YEAR = 365 * DAY


class Piece(NamedTuple):
    """A stretch of minutes throughout which a value stays the same."""

    start: float
    end: float
    value: Any


class Timeline(NamedTuple):
    """A value over time: over one week from Monday 00:00, or else over the run from its start."""

    pieces: list[Piece]
    is_weekly: bool

    @property
    def values(self) -> set[Any]:
        return {piece.value for piece in self.pieces}


class Timetables:
    """Reads a file's calendars when they are first needed, and adds the schedules made of them to the parameters."""

    def __init__(self, elements: dict[str, Xml], parameters: Parameters) -> None:
        self._parameters = parameters
        found = {key: element for key, element in elements.items() if tag(element) == "Calendar"}
        self._elements = {name_of(element): element for element in found.values()} | found
        self._calendars: dict[Xml, Calendar] = {}
        self._stretches: dict[tuple[Calendar, bool], list[Stretch]] = {}

    def calendar(self, key: str) -> Calendar:
        """The calendar with this id or name. Raises `Unusable`."""
        if (element := self._elements.get(reference(key))) is None:
            raise Unusable(f'depends on the calendar "{key[:60]}", which is not in the file')
        if element not in self._calendars:
            self._calendars[element] = Calendar(name_of(element) or "Calendar", text_of(element))
        return self._calendars[element]

    def settle_start(self, calendars: Iterable[Calendar]) -> None:
        """Lets a run without a start begin on the first day of these calendars, if they depend on dates."""
        events = [event for calendar in calendars for event in calendar.events]
        if self._parameters.start is None and not all(event.is_weekly for event in events):
            endless = [event.start for event in events if event.is_weekly]
            first = max(min(event.start for event in events), min(endless, default=datetime.min))
            self._parameters.start_at(first.date().isoformat())
            self._remark("Assumed", f"it starts on {first.date()}, with its calendars, since the file gives no start.")

    def _remark(self, verdict: Verdict, text: str) -> None:
        self._parameters.remarks.append(Remark(verdict, "Run", text))

    @property
    def start(self) -> datetime:
        return datetime.fromisoformat(self._parameters.start or Model().start)

    def timeline(self, calendars: Sequence[Calendar], value_in: Callable[[list[Calendar]], Any]) -> Timeline:
        """Cuts time wherever a calendar opens or closes. `value_in` gives a piece's value from those that are open."""
        is_weekly = all(event.is_weekly and self._has_begun(event) for each in calendars for event in each.events)
        until = self._parameters.run.until
        span = WEEK if is_weekly else until + max(until, 4 * WEEK) if until else _YEAR
        for calendar in calendars:
            if (calendar, is_weekly) not in self._stretches:
                origin = datetime.fromisoformat("2024-01-01") if is_weekly else self.start
                self._stretches[calendar, is_weekly] = calendar.stretches(origin, span, is_weekly)
        edges = {c: [edge for stretch in self._stretches[c, is_weekly] for edge in stretch] for c in calendars}
        if not is_weekly and any(
            e.rule and not e.rule.keys() & {"COUNT", "UNTIL"} for c in calendars for e in c.events
        ):
            self._remark("Changed", f"calendars that are not weekly are written out for {math.ceil(span / DAY)} days.")
        pieces: list[Piece] = []
        for start, end in pairwise(sorted({0, span, *(edge for own in edges.values() for edge in own)})):
            value = value_in([calendar for calendar in calendars if bisect_right(edges[calendar], start) % 2])
            pieces.append(Piece(pieces.pop().start if pieces and pieces[-1].value == value else start, end, value))
        return Timeline(pieces, is_weekly)

    def _has_begun(self, event: Event) -> bool:
        """Whether a weekly event is in force from the run's start on. It is, in a run for which no start is given."""
        if self._parameters.start is None or event.start <= self.start:
            return True
        return next((date for date in event.starts(self.start) if date >= self.start), event.start) >= event.start

    def schedule(self, name: str, timeline: Timeline) -> str:
        """The name of a schedule that is open while a number is above 0, and has it as its units if it varies."""
        has_units = len(timeline.values - {0}) > 1
        pieces = [Piece(start, end, value if has_units else None) for start, end, value in timeline.pieces if value]
        hours: dict[str, Any]
        if timeline.is_weekly and pieces:
            minutes: list[Staffed] = [None] * WEEK
            for start, end, units in pieces:
                minutes[round(start) : round(end)] = [(units,)] * (round(end) - round(start))
            hours = {"weekly": shifts_of(minutes)}
        else:
            hours = {"periods": tuple(Period(from_=rounded(a), to=rounded(b), units=units) for a, b, units in pieces)}
        schedules, key = self._parameters.schedules, f"{name}{hours}"
        if key not in schedules:
            schedules[key] = Schedule(name=self._parameters.names.take(name), **hours)
        return schedules[key].name
