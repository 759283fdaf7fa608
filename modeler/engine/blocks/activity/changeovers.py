"""Changeovers: of an activity's places or, if it has no capacity, of the units of its first resource."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import mypyc_attr

from modeler.engine.core.flow import Flow
from modeler.engine.evaluation.names import Variable
from modeler.engine.evaluation.values import equal
from modeler.engine.resources.pools import Holding
from modeler.engine.tokens.side_tasks import SideTask
from modeler.engine.tokens.token import AWAITING_OUTPUT, MOVING, NO_TOKEN, SETTING_UP, WORKING, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.names import Label


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Changeover(SideTask):
    """The side task that sets a place or unit up for one token, whose work begins when it is done."""

    def __init__(self, activity: Activity, token: Token) -> None:
        super().__init__(activity.kernel, token)
        self.activity: Final = activity

    def done(self) -> None:
        token = self.client
        assert token is not None
        self.activity.accrue_time(token)
        token.cost += self.helper.cost
        token.extras().side_task = None
        self.activity.begin_work(token)
        # A shift may have ended, or a failure come due, while the work could not be interrupted.
        holding = token.holdings
        while holding is not None:
            holding.pool.review()
            holding = holding.next


@final
class Setup:
    """An activity's changeover settings. It tracks what each place or unit is set up for, and starts changeovers."""

    def __init__(self, by: Formula, way: Flow, previous: Label, latest: list[Variable], per_place: bool) -> None:
        self.by: Final = by
        self.way: Final = way
        self.previous: Final = previous
        """The helper token's label that holds the key from before the changeover."""
        self.latest: Final = vec[Variable](latest)
        """What queue rules read as `previous`: the key of the work that last ended."""
        self.per_place = per_place
        self.idle_places: Final[list[object]] = []
        """The keys of the places that have been used and are not in use, longest idle first."""
        self.busy_places: Final[dict[int, object]] = {}

    def announce(self, token: Token) -> None:
        """Works out the token's setup key. Call it before the request, so that a unit set up for it is preferred."""
        token.extras().setup_key = self.by.key(token)

    def begin(self, activity: Activity, token: Token) -> bool:
        """Returns whether a changeover is needed, and has been started."""
        extra = token.extras()
        key = extra.setup_key
        previous = self._take_place(activity, token, key) if self.per_place else self._take_units(token, key)
        if equal(previous, key):
            return False
        changeover = Changeover(activity, token)
        changeover.helper.inherit_labels(token)
        changeover.helper.case = token.case
        self.previous.set(changeover.helper, "" if previous is None else previous)
        token.state = SETTING_UP
        extra.side_task = changeover
        changeover.run(self.way)
        return True

    def _take_place(self, activity: Activity, token: Token, key: object) -> object:
        idle = self.idle_places
        self.busy_places[token.id] = key
        if key in idle:
            idle.remove(key)
            return key
        has_unused = activity.capacity is None or len(idle) + len(self.busy_places) <= activity.capacity.most(NO_TOKEN)
        return None if has_unused or not idle else idle.pop(0)

    def _take_units(self, token: Token, key: object) -> object:
        """Returns the key of the last unit taken that was set up for another, or else the same key."""
        previous, holding = key, _first_holding(token)
        unit = None if holding is None else holding.units
        while unit is not None:
            if not equal(unit.setup_key, key):
                previous = unit.setup_key if previous is key else previous
                unit.setup_key = key
            unit = unit.next
        return previous

    def accrue_time_to(self, receiver: Token, token: Token) -> None:
        side_task = token.extras().side_task
        assert side_task is not None
        helper = side_task.helper
        receiver.add_times(helper, 1.0)
        if helper.state != MOVING and helper.block is not None:
            helper.block.accrue_time_to(receiver, helper)

    def abandon(self, token: Token) -> None:
        """Breaks off the token's changeover, which leaves the place or unit set up for nothing."""
        extra = token.extras()
        assert extra.side_task is not None
        extra.side_task.call_off()
        extra.side_task = None
        if self.per_place:
            self.busy_places[token.id] = None
        else:
            self._take_units(token, None)

    def vacate(self, token: Token) -> None:
        if self.per_place and token.id in self.busy_places:
            self.idle_places.append(self.busy_places.pop(token.id))
        if token.extra is not None:
            key, token.extra.setup_key = token.extra.setup_key, None
            if key is not None and (token.state == WORKING or token.state == AWAITING_OUTPUT):
                for place in range(len(self.latest)):
                    self.latest[place].set(token, key)


def _first_holding(token: Token) -> Holding | None:
    """Returns the holding of the request's first resource: the last in the token's list that isn't kept."""
    first: Holding | None = None
    holding = token.holdings
    while holding is not None and not holding.kept:
        first = holding
        holding = holding.next
    return first
