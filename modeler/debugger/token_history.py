"""What one token has been doing. A second run finds out, so the first need remember nothing about any token."""

from collections import deque
from typing import NamedTuple

from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.core.flow import Flow
from modeler.engine.core.kernel import Observer
from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation, Status
from modeler.engine.tokens.relations import outermost_carrier
from modeler.engine.tokens.token import Token
from modeler.model.figure_specs import CASE_TIME_PARTS
from modeler.model.snapshot import Snapshot

_MOST_STRETCHES = 500
_PARTS = sorted(CASE_TIME_PARTS, key=lambda part: (part == "work", part == "resource_wait"))
"""The parts of a case's time in the order in which a token goes through them at one block."""
_ENDINGS = {"end": "ended", "merge": "merged into another", "cancel": "was cancelled"}


class Stretch(NamedTuple):
    start: float
    end: float
    part: str
    """As in the figures of cases: work, resource_wait, blocked or inactive."""
    block: str


class TokenHistory(Observer):
    def __init__(self, snapshot: Snapshot, replication: int, number: int) -> None:
        self.number = number
        self.ending = ""
        """Such as "ended at Done"."""
        self._start(snapshot, replication)
        self._listen_from: int = ENDLESS
        self._stretches: deque[Stretch] = deque(maxlen=_MOST_STRETCHES)
        self._token: Token | None = None
        self._block, self._since = "", 0.0
        self._times: dict[str, float] = {}

    @property
    def steps(self) -> int:
        return self._view.steps

    def is_behind(self, steps: int) -> bool:
        return self.steps < steps and not (self._is_over or self.ending)

    def catch_up(self, steps: int, most: int) -> None:
        """Listening is slow, so it begins only when the token is about to be made."""
        view, before = self._view, self.steps
        if view.tokens_made + 1 >= self.number or before >= self._listen_from:
            self._simulation.observe([self])
            self._advance(min(most, 1000, steps - before))
            return
        self._advance(min(most, steps - before, self.number - view.tokens_made - 1, self._listen_from - before))
        if view.tokens_made >= self.number:  # A split has made many in one step.
            self._listen_from = before
            self._simulation.close()
            self._start(self._simulation.snapshot, self._view.replication)

    def _start(self, snapshot: Snapshot, replication: int) -> None:
        self._simulation = Simulation(snapshot, replication)
        self._view = self._simulation.view
        self._is_over = False

    def _advance(self, steps: int) -> None:
        try:
            self._is_over = self._simulation.advance(steps) is Status.FINISHED
        except RunError:
            self._is_over = True

    def move(self, token: Token, flow: Flow) -> None:
        self.note("arrive", token, flow.target.name)

    def note(self, event: str, token: Token, element: str) -> None:
        if event in ("seize", "release", "enter", "exit"):
            return  # These come while the token is between two states, and its accounts cannot be read.
        if self._token is None and token.id == self.number:
            self._token, self._since = token, self._view.in_units(token.created)
            self._times = self._view.times_of(token)
        if self._token and not self.ending and (token is self._token or token is outermost_carrier(self._token)):
            self._stretches += self._latest()
            self._since, self._times = self._simulation.time, self._view.times_of(self._token)
            if event in ("arrive", "create"):
                self._block = element
            elif event in _ENDINGS and token is self._token:
                self.ending = f"{_ENDINGS[event]} at {element}"

    def _latest(self) -> list[Stretch]:
        """Since the token was last heard of, as the engine's own accounts divide that time."""
        assert self._token is not None
        start, now, times = self._since, self._simulation.time, self._view.times_of(self._token)
        spent = {part: times[part] - self._times[part] for part in _PARTS}
        if min(spent.values()) < -1e-9 or abs(sum(spent.values()) - (now - start)) > 1e-6:
            spent = {"blocked": now - start}  # At a join it has taken over the accounts of the last to come.
        found = []
        for part, length in spent.items():
            if length > 1e-9:
                found.append(Stretch(start, start := start + length, part, self._block))
        return found

    def stretches(self, time: float, doing: str | None = None) -> list[Stretch]:
        """Up to `time`, at which it is `doing` one of the parts."""
        found = list(self._stretches)
        if self._token and not self.ending and not self._simulation.error:
            found += self._latest()
            if doing and time > (now := self._simulation.time):
                found.append(Stretch(now, time, doing, self._block))
        joined: list[Stretch] = []
        for stretch in found:
            if joined and joined[-1][2:] == stretch[2:]:
                stretch = stretch._replace(start=joined.pop().start)
            joined.append(stretch)
        return joined

    def labels(self) -> dict[str, str]:
        """As they last were. They outlive the token, and an error that leaves it in no queue."""
        return self._view.labels_of(self._token) if self._token else {}

    def close(self) -> None:
        self._token = None
        self._simulation.close()
