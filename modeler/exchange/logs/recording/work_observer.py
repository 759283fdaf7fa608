"""Follows the work of a run, from which an event log is made."""

from typing import NamedTuple

from modeler.engine.core.flow import Flow
from modeler.engine.run_out import RunOutObserver
from modeler.engine.simulation import Simulation
from modeler.engine.tokens.relations import is_batch, members_of, outermost_carrier
from modeler.engine.tokens.token import Token
from modeler.exchange.logs.log import left_before
from modeler.exchange.logs.recording.batch_cases import BatchCases
from modeler.model.elements.blocks import Acquire, Activity
from modeler.model.model import Model

_ENDINGS = frozenset({"finish", "end", "cancel", "merge"})


def logged_activities(model: Model) -> list[str]:
    """The names of the activities and flows that take time or resources, and so appear in an event log."""
    names = [block.name for block in model.blocks if _is_logged(block)]
    return names + [flow.label for flow in model.flows if flow.resources]


def departures(model: Model) -> list[str]:
    """The names in an event log for giving up the wait for an activity, and ending without further work."""
    left = {_awaited_at(model, flow.from_) for flow in model.flows if flow.outlet == "timeout"}
    return [left_before(name) for name in logged_activities(model) if name in left]


def _awaited_at(model: Model, name: str) -> str:
    """The work for which a case waits at a block: its own, or for an Acquire block the first that surely follows."""
    if not isinstance(model.by_name.get(name), Acquire):
        return name
    passed, block = set(), name
    while block not in passed and not _is_logged(model.by_name.get(block)):
        passed.add(block)
        onward = [flow.to for flow in model.flows_from.get(block, ()) if flow.outlet == "out"]
        block = onward[0] if len(onward) == 1 else block
    return name if block in passed else block


def _is_logged(block: object) -> bool:
    return isinstance(block, Activity) and bool(block.duration or block.resources)


class Begun(NamedTuple):
    """A piece of work that has started. Its times are in ticks."""

    activity: str
    enabled: int
    """When the token arrived at the activity, less any wait at Acquire blocks for the units that it brings."""
    start: int
    set_up: int
    """When its changeover ended, or else its start."""


Served = tuple[int, Token | None, int]
"""A case that work counts for, or 0; the token with its labels, unless deep in a batch; and when it was enabled."""


class WorkObserver(RunOutObserver):
    """An observer that calls `begin` and `record` at the start and the end of each piece of work at `activities`.

    Those may include `departures`, which take no time, and are recorded as the token ends.
    """

    def __init__(self, simulation: Simulation, activities: set[str]) -> None:
        self._view, self._activities = simulation.view, activities
        self._usual_names = simulation.snapshot.copies.usual_labels
        self._under_way: dict[int, Begun] = {}
        self._arrivals: dict[int, int] = {}
        """By each token's id: when it last moved, other than by giving up a wait."""
        self._timeouts = {
            flow.id: left_before(_awaited_at(simulation.snapshot.model, self._usual_names.get(flow.from_, flow.from_)))
            for flow in simulation.snapshot.expanded.flows
            if flow.outlet == "timeout"
        }
        self._acquires = {block.name for block in simulation.snapshot.expanded.blocks if isinstance(block, Acquire)}
        self._acquiring: set[int] = set()
        """The ids of the tokens that are at an Acquire block."""
        self._acquire_waits: dict[int, int] = {}
        """By the id of each token that has done no work since it acquired units: how long it waited for them."""
        self._departures: dict[int, Begun] = {}
        """By the id of each token that has done no work since it gave up a wait."""
        self._cases = BatchCases()

    def begin(self, token: Token) -> None:
        """Called when the token has started work."""

    def record(self, token: Token, work: Begun, end: int, cases: list[Served], completed: bool) -> None:
        """Called when the token's work has ended. `cases` are those that it counts for."""
        raise NotImplementedError

    def note(self, event: str, token: Token, element: str) -> None:
        if event == "start":
            if (element := self._usual_names.get(element, element)) in self._activities:
                now = self._view.clock_ticks
                self._under_way[token.id] = Begun(element, self._take_enabled(token), now, now)
                self._departures.pop(token.id, None)
                self.begin(token)
        elif event == "set_up":
            if (work := self._under_way.get(token.id)) and work.set_up == work.start:
                self._under_way[token.id] = work._replace(set_up=self._view.clock_ticks)
        elif event == "pull":
            self._cases.forget(outermost_carrier(token), has_ended=True)
        elif event in _ENDINGS:
            if token.id in self._under_way:
                self._end_work(token, event == "finish")
            if event != "finish":
                if (left := self._departures.pop(token.id, None)) and event == "end":
                    self.record(token, left, left.start, self._served(token, left), True)
                self._cases.forget(token, has_ended=True)
                self._arrivals.pop(token.id, None)
                self._acquire_waits.pop(token.id, None)
                self._acquiring.discard(token.id)

    def move(self, token: Token, flow: Flow) -> None:
        """Records the token's work as not completed if it is still under way: a deadline or preemption cut it short."""
        if token.id in self._under_way and flow.id:
            self._end_work(token, False)
        elif (departure := self._timeouts.get(flow.id, "")) in self._activities:
            now = self._view.clock_ticks
            self._departures[token.id] = Begun(departure, self._take_enabled(token), now, now)
        self._cases.forget(token, has_ended=False)
        if flow.id not in self._timeouts:
            if token.id in self._acquiring:
                self._acquire_waits[token.id] = self._view.clock_ticks - self._take_enabled(token)
            self._arrivals[token.id] = self._view.clock_ticks
        if token.holdings is None:
            self._acquire_waits.pop(token.id, None)
        self._acquiring.discard(token.id)
        if flow.target.name in self._acquires:
            self._acquiring.add(token.id)

    def _take_enabled(self, token: Token) -> int:
        """Since when the token has waited for its next work. A wait at an Acquire block counts only once."""
        return self._arrivals.get(token.id, self._view.clock_ticks) - self._acquire_waits.pop(token.id, 0)

    def _end_work(self, token: Token, completed: bool) -> None:
        work = self._under_way.pop(token.id)
        self.record(token, work, self._view.clock_ticks, self._served(token, work), completed)

    def _served(self, token: Token, work: Begun) -> list[Served]:
        """For a batch's first work, each of its members was enabled as it came to be batched."""
        cases, members = self._cases.of(token), members_of(token)
        if not members:
            return [(cases[0], token, work.enabled)]
        known = {each.case: each for each in members if not is_batch(each)}
        enabled = {case: self._arrivals.pop(each.id, work.enabled) for case, each in known.items() if is_batch(token)}
        known |= {} if is_batch(token) and cases[1:] else {token.case: token}
        return [(case, known.get(case), enabled.get(case, work.enabled)) for case in cases]
