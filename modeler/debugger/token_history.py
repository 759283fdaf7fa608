"""What one token has been doing. A second run finds out, so the first need remember nothing about any token."""

from collections import deque
from typing import NamedTuple

from modeler.debugger.playback import SLICE_SECONDS
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.core.flow import Flow
from modeler.engine.core.kernel import Observer
from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation, Status
from modeler.engine.tokens.relations import outermost_carrier
from modeler.engine.tokens.token import RIDING, Token
from modeler.model.figure_specs import CASE_TIME_PARTS
from modeler.model.snapshot import Snapshot

_MOST_STRETCHES = 500
_PARTS = sorted(CASE_TIME_PARTS, key=lambda part: (part == "work", part == "resource_wait"))
"""The parts of a case's time in the order in which a token goes through them at one block."""
_PARTS_OF_RIDE = _PARTS[::-1]
"""A ride on a conveyor is shown as all its moving, and then all its standing."""
_ENDINGS = {"end": "ended", "merge": "merged into another", "cancel": "was cancelled"}


class Stretch(NamedTuple):
    """An interval that a token spent at one block, in one part of a case's time."""

    start: float
    end: float
    part: str
    """One of work, resource_wait, blocked and inactive, as in the figures of cases."""
    block: str


class TokenHistory(Observer):
    """Records where one token's time went, by observing a second run of the same replication."""

    def __init__(self, snapshot: Snapshot, replication: int, number: int) -> None:
        self.number = number
        self.ending = ""
        """How the token ended, such as "ended at Done". Empty until it has."""
        self._start(snapshot, replication)
        self._observe_from: int = ENDLESS
        self._stretches: deque[Stretch] = deque(maxlen=_MOST_STRETCHES)
        self._token: Token | None = None
        self._block, self._since = "", 0.0
        self._times: dict[str, float] = {}
        self._order = _PARTS

    @property
    def steps(self) -> int:
        return self._view.steps

    def is_behind(self, steps: int) -> bool:
        return self.steps < steps and not (self._is_over or self.ending)

    def catch_up(self, steps: int, most: int) -> None:
        """Takes at most `most` steps towards `steps`. Observing is slow, so it begins just before the token is made."""
        view, before = self._view, self.steps
        if view.tokens_made + 1 >= self.number or before >= self._observe_from:
            self._simulation.observe([self])
            self._advance(min(most, 1000, steps - before))
            return
        self._advance(min(most, steps - before, self.number - view.tokens_made - 1, self._observe_from - before))
        if view.tokens_made >= self.number:  # A split has made many in one step.
            self._observe_from = before
            self._simulation.close()
            self._start(self._simulation.snapshot, self._view.replication)

    def _start(self, snapshot: Snapshot, replication: int) -> None:
        self._simulation = Simulation(snapshot, replication)
        self._view = self._simulation.view
        self._is_over = False

    def _advance(self, steps: int) -> None:
        try:
            self._is_over = self._simulation.advance(steps, seconds=SLICE_SECONDS) is Status.FINISHED
        except RunError:
            self._is_over = True

    def move(self, token: Token, flow: Flow) -> None:
        self.note("arrive", token, flow.target.name)

    def note(self, event: str, token: Token, element: str) -> None:
        if event in ("seize", "release", "enter", "exit", "set_up"):
            return  # These come while the token is between two states, and its times cannot be read.
        if self._token is None and token.id == self.number:
            self._token, self._since = token, self._view.in_units(token.created)
            self._times = self._view.times_of(token)
        if self._token and not self.ending and (token is self._token or token is outermost_carrier(self._token)):
            self._stretches += self._latest()
            self._since, self._times = self._view.clock, self._view.times_of(self._token)
            self._order = _PARTS_OF_RIDE if token.state == RIDING else _PARTS
            if event in ("arrive", "create", "pull"):
                self._block = element
            elif event in _ENDINGS and token is self._token:
                self.ending = f"{_ENDINGS[event]} at {element}"

    def _latest(self) -> list[Stretch]:
        """The stretches since the token's last event, as the engine's own totals divide that time."""
        assert self._token is not None
        start, now, times = self._since, self._view.clock, self._view.times_of(self._token)
        spent = {part: times[part] - self._times[part] for part in self._order}
        if min(spent.values()) < -1e-9 or abs(sum(spent.values()) - (now - start)) > 1e-6:
            spent = {"blocked": now - start}  # At a join it has taken over the times of the last to come.
        found = []
        for part, length in spent.items():
            if length > 1e-9:
                found.append(Stretch(start, start := start + length, part, self._block))
        return found

    def stretches(self, time: float, doing: str | None = None) -> list[Stretch]:
        """The token's history up to `time`. `doing` is the part of a case's time that is running for it then."""
        found = list(self._stretches)
        if self._token and not self.ending and not self._simulation.error:
            found += self._latest()
            if doing and time > (now := self._view.clock):
                found.append(Stretch(now, time, doing, self._block))
        joined: list[Stretch] = []
        for stretch in found:
            if joined and joined[-1][2:] == stretch[2:]:
                stretch = stretch._replace(start=joined.pop().start)
            joined.append(stretch)
        return joined

    def labels(self) -> dict[str, str]:
        """The token's labels as they last were, even after it has ended or an error has left it in no queue."""
        return self._view.labels_of(self._token) if self._token else {}

    def close(self) -> None:
        self._token = None
        self._simulation.close()
