"""Follows the work of a run, from which an event log is made."""

from typing import NamedTuple

from modeler.engine.core.flow import Flow
from modeler.engine.run_out import RunOutObserver
from modeler.engine.simulation import Simulation
from modeler.engine.tokens.relations import outermost_carrier
from modeler.engine.tokens.token import Token
from modeler.exchange.logs.log import left_before
from modeler.exchange.logs.recording.batch_cases import BatchCases
from modeler.model.elements.blocks import Activity
from modeler.model.model import Model

_ENDINGS = frozenset({"finish", "end", "cancel", "merge"})


def logged_activities(model: Model) -> list[str]:
    """The names of the activities and flows that take time or resources, and so appear in an event log."""
    activities = (block for block in model.blocks if isinstance(block, Activity))
    names = [activity.name for activity in activities if activity.duration or activity.resources]
    return names + [flow.label for flow in model.flows if flow.resources]


def departures(model: Model) -> list[str]:
    """The names in an event log for giving up the wait for an activity, and ending without further work."""
    left = {flow.from_ for flow in model.flows if flow.outlet == "timeout"}
    return [left_before(name) for name in logged_activities(model) if name in left]


class Begun(NamedTuple):
    """A piece of work that has started. Its times are in ticks."""

    activity: str
    enabled: int
    """When the token arrived at the activity."""
    start: int
    set_up: int
    """When its changeover ended, or else its start."""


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
            flow.id: left_before(self._usual_names.get(flow.from_, flow.from_))
            for flow in simulation.snapshot.expanded.flows
            if flow.outlet == "timeout"
        }
        self._departures: dict[int, Begun] = {}
        """By the id of each token that has done no work since it gave up a wait."""
        self._cases = BatchCases()

    def begin(self, token: Token) -> None:
        """Called when the token has started work."""

    def record(self, token: Token, work: Begun, end: int, cases: list[int], completed: bool) -> None:
        """Called when the token's work has ended. `cases` are those that it counts for, with 0 for none."""
        raise NotImplementedError

    def note(self, event: str, token: Token, element: str) -> None:
        if event == "start":
            if (element := self._usual_names.get(element, element)) in self._activities:
                now = self._view.clock_ticks
                self._under_way[token.id] = Begun(element, self._arrivals.get(token.id, now), now, now)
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
                    self.record(token, left, left.start, self._cases.of(token), True)
                self._cases.forget(token, has_ended=True)
                self._arrivals.pop(token.id, None)

    def move(self, token: Token, flow: Flow) -> None:
        """Records the token's work as not completed if it is still under way: a deadline or preemption cut it short."""
        if token.id in self._under_way and flow.id:
            self._end_work(token, False)
        elif (departure := self._timeouts.get(flow.id, "")) in self._activities:
            now = self._view.clock_ticks
            self._departures[token.id] = Begun(departure, self._arrivals.get(token.id, now), now, now)
        self._cases.forget(token, has_ended=False)
        if flow.id not in self._timeouts:
            self._arrivals[token.id] = self._view.clock_ticks

    def _end_work(self, token: Token, completed: bool) -> None:
        self.record(token, self._under_way.pop(token.id), self._view.clock_ticks, self._cases.of(token), completed)
