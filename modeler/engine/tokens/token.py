"""Tokens. What only some of them need is kept apart, so that the plain ones stay small and quick to make.

The garbage collector doesn't track these objects, so `unlink` must be called on every token that is done with.
"""

from __future__ import annotations

from math import nan
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64, mypyc_attr

from modeler.engine.core.activations import Activation, Event
from modeler.engine.core.free_list import Shelf

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.collectors import Bucket
    from modeler.engine.blocks.base import Block
    from modeler.engine.blocks.flow_choice import Route
    from modeler.engine.blocks.side_tasks import Errand
    from modeler.engine.blocks.source import Source
    from modeler.engine.queues.entries import Ticket, Tickets
    from modeler.engine.resources.materials import Reservation
    from modeler.engine.resources.pools import Holding
    from modeler.engine.resources.request_classes import Claim
    from modeler.engine.tokens.relations import Kin
    from modeler.engine.zones.zone import Membership

# States. The first four are waits.
QUEUED: Final = 0
AT_DOOR: Final = 1
REQUESTING: Final = 2
HELD_UP: Final = 3
SETTING_UP: Final = 4
WORKING: Final = 5
CARRIED: Final = 6
MOVING: Final = 7
ENDED: Final = 8
STATE_NAMES: Final = (
    "queued",
    "waiting to enter",
    "waiting for resources",
    "waiting for output",
    "changeover",
    "working",
    "in a batch",
    "moving",
    "ended",
)

_NO_LABELS: Final = vec[float]()


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Extra:
    def __init__(self) -> None:
        self.things: dict[int, object] | None = None
        """Labels, by slot, whose values are lists, tokens or unusual texts."""
        self.kin: Kin | None = None
        self.patience: Event | None = None
        self.ripening: Event | None = None
        self.deadline: Event | None = None
        self.entrants: list[Token] | None = None
        """Those for whom it waits at a zone."""
        self.gathered: list[Token] | None = None
        """Those whom it stands for in the figures of the activity where it was formed as a batch."""
        self.fills_from: Bucket | None = None
        """While it is a short batch that hasn't started."""
        self.reservations: list[Reservation] | None = None
        self.setup_key: object = None
        self.errand: Errand | None = None
        self.off_before: float = 0.0
        """How long its resources had been off shift when it began to wait for them."""
        self.work_left: i64 = -1
        """This and the next two describe interrupted work; -1 if it wasn't."""
        self.whole_work: i64 = 0
        self.first_request: i64 = 0


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Token(Activation):
    """A token has at most one piece of work in hand, so it is that work's activation too."""

    def __init__(self, number: i64, case: i64, now: float, labels: i64) -> None:
        super().__init__()
        self.moves: i32 = 0
        """Since it last spent any time."""
        # What each activity reads comes first, then what resources do.
        self.block: Block | None = None
        self.route: Route | None = None
        """The way by which it is about to leave, while `is_routed`."""
        self.state: i32 = MOVING
        self.is_routed = False
        self.is_victim = False
        """Only while victims are being chosen."""
        self.is_sent = False
        """It is among the kernel's `leaving`."""
        self.is_named = False
        """Something may still read it after it has ended, such as the value of an expression."""
        self.extra: Extra | None = None
        self.arrived = now
        self.since = now
        """The four parts of its time are counted up to here."""
        self.work: float = 0.0
        self.claim: Claim | None = None
        self.holdings: Holding | None = None
        """Those of its present activity come first."""
        self.ticket: Ticket | None = None
        """It is in a line while the token waits, and is kept for the next wait."""
        self.resource_wait: float = 0.0
        self.blocked: float = 0.0
        self.inactive: float = 0.0
        self.labels: Final = vec[float]([nan] * labels) if labels else _NO_LABELS
        """By slot. `Label` knows how they are encoded."""
        self.memberships: Membership | None = None
        self.cost: float = 0.0
        self.id = number
        """0 for the helpers that do repairs and changeovers."""
        self.case = case
        self.created = now
        self.source: Source | None = None

    def renew(self, number: i64, case: i64, now: float) -> None:
        """Makes a token that has ended, and that nothing names, as good as new."""
        self.state = MOVING
        self.moves = 0
        self.id = number
        self.case = case
        self.created = self.arrived = self.since = now
        self.priority = self.work = self.resource_wait = self.blocked = self.inactive = self.cost = 0.0
        if len(self.labels):
            labels = self.labels
            for slot in range(len(labels)):
                labels[slot] = nan
        if self.extra is not None and self.extra.things is not None:
            self.extra.things = None

    def fire(self) -> None:
        if self.block is not None:
            self.block.finish(self)

    def extras(self) -> Extra:
        if self.extra is None:
            self.extra = Extra()
        return self.extra

    def kin(self) -> Kin | None:
        return None if self.extra is None else self.extra.kin

    def lap(self, now: float) -> None:
        """The caller has added the time since the last lap to the parts."""
        if now != self.since:
            self.since = now
            self.moves = 0

    def go(self, route: Route) -> None:
        self.route = route
        self.is_routed = True

    def is_interrupted(self) -> bool:
        return self.extra is not None and self.extra.work_left >= 0

    def take_times(self, other: Token) -> None:
        self.work = other.work
        self.resource_wait = other.resource_wait
        self.blocked = other.blocked
        self.inactive = other.inactive

    def add_times(self, other: Token, sign: float) -> None:
        self.work += sign * other.work
        self.resource_wait += sign * other.resource_wait
        self.blocked += sign * other.blocked
        self.inactive += sign * other.inactive

    def inherit_labels(self, other: Token) -> None:
        """Takes the labels that it lacks."""
        labels = self.labels
        if other.extra is not None and other.extra.things is not None:
            for kept, thing in other.extra.things.items():
                if labels[kept] != labels[kept]:
                    self.keep_thing(kept, thing)
        for slot in range(len(labels)):
            if labels[slot] != labels[slot]:
                labels[slot] = other.labels[slot]

    def keep_thing(self, slot: i64, thing: object) -> None:
        extra = self.extras()
        things = extra.things
        if things is None:
            extra.things = {slot: thing}
        else:
            things[slot] = thing

    def unlink(self) -> None:
        """Its numbers and texts stay readable, for those who still name it."""
        self.state = ENDED
        self.block = None
        self.route = None
        self.is_routed = False
        self.ticket = None
        self.claim = None
        self.source = None
        extra = self.extra
        if extra is not None:
            self.extra = None
            things = extra.things
            if things is not None:
                for slot, thing in things.items():
                    if isinstance(thing, str):
                        self.keep_thing(slot, thing)


NOBODY: Final = Token(0, 0, 0.0, 0)
"""Stands in for the token where an expression has none."""


@final
class Tokens:
    """Makes tokens, from ended ones if it can. These keep their ticket, and their `extra` with nothing left in it."""

    def __init__(self, tickets: Tickets) -> None:
        self.tickets: Final = tickets
        self.label_count: i64 = 0
        self.spare: Final = Shelf()

    def make(self, number: i64, case: i64, now: float) -> Token:
        if not self.spare.size:
            return Token(number, case, now, self.label_count)
        token: Token = self.spare.take()
        token.renew(number, case, now)
        return token

    def end(self, token: Token) -> None:
        token.state = ENDED
        token.is_routed = False
        if token.is_named or token.is_sent or not self.spare.put(token):
            if token.ticket is not None:
                self.tickets.retire(token.ticket)
            token.unlink()

    def keep_apart(self) -> None:
        """From now on none is used again, since an onlooker may name it after it has ended."""
        for token in self.spare.close():
            token.unlink()
