"""Tokens. What only some of them need is kept apart, so that the plain ones stay small and quick to make.

The garbage collector doesn't track these objects, so `unlink` must be called on every token that is done with.
"""

from __future__ import annotations

from math import nan
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64, mypyc_attr

from modeler.engine.core.activations import Activation, Event
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.core.free_list import FreeList

if TYPE_CHECKING:
    from modeler.engine.core.block import Block
    from modeler.engine.core.flow import Route
    from modeler.engine.movement.rides import Ride
    from modeler.engine.movement.travel import Approach
    from modeler.engine.queues.entries import EntryFactory, QueueEntry
    from modeler.engine.queues.wait_queue import WaitQueue
    from modeler.engine.resources.holdings import Holding
    from modeler.engine.resources.materials import Reservation
    from modeler.engine.resources.requests import ResourceRequest
    from modeler.engine.resources.setup_states import ResourceSet
    from modeler.engine.resources.units import Unit
    from modeler.engine.statistics.source_cases import SourceCases
    from modeler.engine.tokens.instances import Listener
    from modeler.engine.tokens.relations import Relations
    from modeler.engine.tokens.side_tasks import SideTask
    from modeler.engine.zones.zone import Membership

# States. The first five are waits, and a ride may be one.
QUEUED: Final = 0
AWAITING_ZONE: Final = 1
REQUESTING: Final = 2
PAUSED: Final = 3
AWAITING_OUTPUT: Final = 4
RIDING: Final = 5
SETTING_UP: Final = 6
AWAITING_UNITS: Final = 7
WORKING: Final = 8
CARRIED: Final = 9
MOVING: Final = 10
ENDED: Final = 11
STATE_NAMES: Final = (
    "queued",
    "waiting to enter",
    "waiting for resources",
    "paused",
    "waiting for output",
    "on a conveyor",
    "changeover",
    "waiting for units to come",
    "working",
    "in a batch",
    "moving",
    "ended",
)

NOT_BEGUN: Final = ENDLESS
"""The `work_left` of a token that was interrupted before the length of its work was known."""

_NO_LABELS: Final = vec[float]()


class Origin:
    """What a case needs to know of the source that opened it."""

    def __init__(self, counted: bool, replaces_cases: bool) -> None:
        self.counted = counted
        """Whether its cases are in the figures of cases."""
        self.replaces_cases = replaces_cases
        self.cases: SourceCases | None = None
        """The figures of its own cases, which are kept where cases carry those of another source."""

    def replace_case(self) -> None:
        """Called when one of its cases has ended, if it `replaces_cases`."""


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class TokenExtras:
    """The attributes that only some tokens need, made on first use."""

    def __init__(self) -> None:
        # What each visit to an activity reads comes first, so that it takes up few lines of the processor's cache.
        self.gathered: list[Token] | None = None
        """The members that a batch stands for in the figures of the activity where it was formed."""
        self.work_left: i64 = -1
        """The ticks left of interrupted work, or -1. `whole_work` and `first_request` describe the same work."""
        self.setup_key: object = None
        self.sets_up: ResourceSet | None = None
        """The resources whose units must be set up for `setup_key`."""
        self.units_before: list[Unit] | None = None
        """The single units that interrupted work had, which it takes again if they are free."""
        self.whole_request: ResourceRequest | None = None
        """The resources that interrupted work needs, with any that it still holds."""
        self.max_wait_timer: Event | None = None
        self.deadline: Event | None = None
        self.listeners: list[Listener] | None = None
        """The events and messages that it waits for at its block."""
        self.off_before: float = 0.0
        """How long its resources had been off shift when it began to wait for them."""
        self.ride: Ride | None = None
        """Its move, while it is at a Transport block."""
        self.objects: dict[int, object] | None = None
        """Labels, by slot, whose values are lists, tokens or unusual texts."""
        self.relations: Relations | None = None
        self.batch_timer: Event | None = None
        self.entrants: list[Token] | None = None
        """The tokens on whose behalf it waits to enter a zone."""
        self.fills_from: WaitQueue | None = None
        """The bucket from which a short batch takes more members until its work starts."""
        self.reservations: list[Reservation] | None = None
        self.side_task: SideTask | None = None
        self.whole_work: i64 = 0
        self.first_request: i64 = 0
        self.is_off_shift = False
        """While it is paused: whether that is for units that are off shift, rather than stopped."""
        self.approaches: list[Approach] | None = None
        """The units that it has sent for, while it is `AWAITING_UNITS`."""


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Token(Activation):
    """An entity that moves through the process, with its labels, what it holds and the times that it has spent.

    A token has at most one piece of work in hand, so it is that work's activation too.
    """

    def __init__(self, number: i64, case: i64, now: float, labels: i64) -> None:
        super().__init__()
        self.moves: i32 = 0
        """The number of moves since it last spent any time."""
        # What each activity reads comes first, then what resources do.
        self.block: Block | None = None
        self.route: Route | None = None
        """The way by which it is about to leave, while `is_routed`."""
        self.state: i32 = MOVING
        self.is_routed = False
        self.is_victim = False
        """Whether its work is picked to be interrupted. Set only while victims are being chosen."""
        self.is_sent = False
        """Whether it is in `Kernel.leaving`."""
        self.is_referenced = False
        """Whether something, such as an expression's value, may read it after it has ended. It is then not reused."""
        self.extra: TokenExtras | None = None
        self.arrived = now
        self.since = now
        """The time up to which `work`, `resource_wait`, `blocked` and `inactive` have been counted."""
        self.work: float = 0.0
        self.request: ResourceRequest | None = None
        self.holdings: Holding | None = None
        """The linked list of the resource units that it holds. Those of its present activity come first."""
        self.entry: QueueEntry | None = None
        """Its own queue entry, which is in a queue while the token waits, and is kept for the next wait."""
        self.resource_wait: float = 0.0
        self.blocked: float = 0.0
        self.inactive: float = 0.0
        self.labels: Final = vec[float]([nan] * labels) if labels else _NO_LABELS
        """The values of its labels, by slot. `Label` knows how they are encoded."""
        self.memberships: Membership | None = None
        self.cost: float = 0.0
        self.id = number
        """The token's number; 0 for the helpers that do repairs and changeovers."""
        self.case = case
        self.created = now
        self.source: Origin | None = None

    def renew(self, number: i64, case: i64, now: float) -> None:
        """Resets an ended token, to which nothing refers, for reuse."""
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
        if self.extra is not None and self.extra.objects is not None:
            self.extra.objects = None

    def fire(self) -> None:
        if self.block is not None:
            self.block.finish(self)

    def extras(self) -> TokenExtras:
        if self.extra is None:
            self.extra = TokenExtras()
        return self.extra

    def relations(self) -> Relations | None:
        return None if self.extra is None else self.extra.relations

    def lap(self, now: float) -> None:
        """Moves `since` up to now. The caller has already added the time in between to the token's times."""
        if now != self.since:
            self.since = now
            self.moves = 0

    def go(self, route: Route) -> None:
        self.route = route
        self.is_routed = True

    def is_interrupted(self) -> bool:
        return self.extra is not None and self.extra.work_left >= 0

    def has_timer(self) -> bool:
        """Whether a `max_wait`, a `deadline` or a zone's `max_stay` is running for it."""
        extra, membership = self.extra, self.memberships
        while membership is not None and membership.timer is None:
            membership = membership.next
        if membership is not None:
            return True
        return extra is not None and (extra.max_wait_timer is not None or extra.deadline is not None)

    def is_at_work(self) -> bool:
        """Whether its units are in use: for a changeover, on their way to it, or in its work."""
        return SETTING_UP <= self.state <= WORKING

    def awaits_start(self) -> bool:
        """Whether its work at an activity is yet to begin."""
        return (self.state <= REQUESTING or self.state == AWAITING_UNITS) and not self.is_interrupted()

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
        """Copies from the other token the labels that this one lacks."""
        labels = self.labels
        if other.extra is not None and other.extra.objects is not None:
            for kept, other_value in other.extra.objects.items():
                if labels[kept] != labels[kept]:
                    self.keep_object(kept, other_value)
        for slot in range(len(labels)):
            if labels[slot] != labels[slot]:
                labels[slot] = other.labels[slot]

    def keep_object(self, slot: i64, other_value: object) -> None:
        extra = self.extras()
        objects = extra.objects
        if objects is None:
            extra.objects = {slot: other_value}
        else:
            objects[slot] = other_value

    def unlink(self) -> None:
        """Ends the token and drops its references. Its numbers and texts stay readable."""
        self.state = ENDED
        self.block = None
        self.route = None
        self.is_routed = False
        self.entry = None
        self.request = None
        self.source = None
        extra = self.extra
        if extra is not None:
            self.extra = None
            objects = extra.objects
            if objects is not None:
                for slot, other_value in objects.items():
                    if isinstance(other_value, str):
                        self.keep_object(slot, other_value)


def is_counted(token: Token) -> bool:
    """Whether the token is of a case that the figures count: not a control token, and not a helper."""
    return token.source is not None and token.source.counted


NO_TOKEN: Final = Token(0, 0, 0.0, 0)
"""Stands in for the token where an expression has none."""


@final
class TokenFactory:
    """Makes tokens, reusing ended ones if it can. These keep their queue entry and their emptied `extra`."""

    def __init__(self, entries: EntryFactory) -> None:
        self.entries: Final = entries
        self.label_count: i64 = 0
        self.spare: Final = FreeList()

    def make(self, number: i64, case: i64, now: float) -> Token:
        if not self.spare.size:
            return Token(number, case, now, self.label_count)
        token: Token = self.spare.take()
        token.renew(number, case, now)
        return token

    def end(self, token: Token) -> None:
        token.state = ENDED
        token.is_routed = False
        if token.is_referenced or token.is_sent or not self.spare.put(token):
            if token.entry is not None:
                self.entries.retire(token.entry)
            token.unlink()

    def stop_reuse(self) -> None:
        """Stops reusing tokens for good, since an observer or an inspection may refer to one after it has ended."""
        for token in self.spare.close():
            token.unlink()
