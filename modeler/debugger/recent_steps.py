"""The latest things that happened, for telling each step and for animating it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from modeler.engine.blocks.base import Station
from modeler.engine.core.flow import Flow
from modeler.engine.core.kernel import Observer
from modeler.engine.reporting.run_view import RunView, StopCounts
from modeler.engine.reporting.token_reports import ActivationReport
from modeler.engine.reporting.waits import listed
from modeler.engine.tokens.relations import outermost_carrier
from modeler.engine.tokens.token import Token
from modeler.model.elements.blocks import Activity

_MOST_RECORDS, _MOST_EVENTS, _MOST_MOVES, _MOST_CLAUSES = 200, 60, 2000, 4

_DOES = {
    "create": "is created at {}",
    "pass": "passes {}",
    "wait": "waits at {}",
    "start": "starts {}",
    "set_up": "has had its changeover at {}",
    "finish": "finishes {}",
    "suspend": "is suspended at {}",
    "resume": "resumes {}",
    "seize": "takes {}",
    "release": "frees {}",
    "enter": "enters {}",
    "exit": "leaves {}",
    "pull": "is picked up at {}",
    "merge": "merges at {}",
    "cancel": "is cancelled at {}",
    "end": "ends at {}",
}
_OPENINGS = {
    "warm-up": "the warm-up ends, and the statistics start again",
    "shift change": "a schedule opens, closes or changes its shift",
    "order": "an order of {} is due",
    "regular_order": "a regular order of {} is due",
    "timer": "a timer of {} runs out",
}


class Event(NamedTuple):
    """One thing that a token did at an element, such as starting work or taking a resource."""

    token: int
    what: str
    """A key of `_DOES`."""
    element: str


class Move(NamedTuple):
    """A token's move along a flow, kept until it is animated."""

    token: int
    flow_id: str
    """Or the id of the Pull block that picked the token up."""


@dataclass
class StepRecord:
    """One activation, with all that it set off."""

    number: int
    time: float
    activation: ActivationReport | None
    events: list[Event] = field(default_factory=list)
    events_left_out: int = 0
    equipment: list[str] = field(default_factory=list)
    """Clauses about stops and changeovers."""

    def __str__(self) -> str:
        clauses = []
        if (due := self.activation) and due.type in _OPENINGS and not (self.equipment and due.type == "timer"):
            clauses.append(_OPENINGS[due.type].format(due.element))
        clauses += self.equipment
        deeds = defaultdict(list)
        for token, what, element in _worth_telling(self.events):
            deeds[token].append(_DOES[what].format(element))
        clauses += [f"token {token} {listed(done)}" for token, done in deeds.items()]
        if len(clauses) > _MOST_CLAUSES or self.events_left_out:
            clauses = [*clauses[:_MOST_CLAUSES], "and more follows"]
        text = "; ".join(clauses) or f"something was due at {due.element if due else 'this time'}, but no token moves"
        return f"{text[0].upper()}{text[1:]}."


def equipment_clauses(view: RunView, before: dict[str, StopCounts], due: ActivationReport | None) -> Iterator[str]:
    """What a step did that no token tells of: a changeover that ended, and stops that ended or began since `before`."""
    if due and due.type in ("shift change", "warm-up"):
        return  # The counts don't tell here: stopped units go off shift too, and a warm-up's end restarts them.
    block = view.copies.model.by_name.get(due.element) if due and due.type == "activation" and not due.token else None
    if isinstance(block, Activity) and block.setup:
        yield f"a changeover at {block.name} ends"
    for name, counts in view.stop_counts().items():
        broken, maintained, more_stopped = (new - old for new, old in zip(counts, before[name], strict=True))
        for count, one, several in (
            (broken + maintained - more_stopped, "is back in service", "are back in service"),
            (broken, "breaks down", "break down"),
            (maintained, "stops for maintenance", "stop for maintenance"),
        ):
            if count > 0:
                yield f"a unit of {name} {one}" if count == 1 else f"{count:,} units of {name} {several}"


def _worth_telling(events: list[Event]) -> list[Event]:
    """The events without each arrival after which the token does something more."""
    last = {event.token: index for index, event in enumerate(events)}
    return [each for index, each in enumerate(events) if each.what not in ("pass", "wait") or last[each.token] == index]


class RecentSteps(Observer):
    """An observer that keeps the latest step records and token moves of a run."""

    def __init__(self) -> None:
        self.records: deque[StepRecord] = deque(maxlen=_MOST_RECORDS)
        self.moves: deque[Move] = deque(maxlen=_MOST_MOVES)
        """The moves that are yet to be animated. The animation takes them out."""
        self.event_count = 0
        self._events: list[Event] = []

    def move(self, token: Token, flow: Flow) -> None:
        target = flow.target
        self.moves.append(Move(token.id, flow.id))
        self.note("wait" if isinstance(target, Station) else "pass", token, target.name)

    def note(self, event: str, token: Token, element: str) -> None:
        if event == "pull" and (pull := outermost_carrier(token).block):
            self.moves.append(Move(token.id, pull.id))
        self.event_count += 1
        self._events.append(Event(token.id, event, element))

    def record(
        self, number: int, time: float, activation: ActivationReport | None, equipment: Iterable[str] = ()
    ) -> None:
        """Adds the events since the last call to this activation's record. `activation` is given only at its start."""
        events, self._events = self._events, []
        if activation or (events and not (self.records and self.records[-1].number == number)):
            # After the last activation of a run, the clock has gone on to the end.
            due = activation.time if activation else None
            self.records.append(StepRecord(number, time if due is None else due, activation))
        if self.records and self.records[-1].number == number:
            self.records[-1].equipment += equipment
        if events:
            record = self.records[-1]
            room = _MOST_EVENTS - len(record.events)
            record.events += events[:room]
            record.events_left_out += len(events[room:])

    def forget(self) -> None:
        """Drops everything. It is for when the run goes on unobserved, so that these steps are no longer the latest."""
        self.records.clear()
        self.moves.clear()
        self._events.clear()
