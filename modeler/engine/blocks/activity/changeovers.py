"""Changeovers: of an activity's places, or of the units of one of its resources."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from modeler.engine.core.flow import Flow
from modeler.engine.evaluation.names import Variable
from modeler.engine.evaluation.values import equal
from modeler.engine.resources.holdings import Holding, follow_absence
from modeler.engine.resources.setup_states import ResourceSet, SetupState
from modeler.engine.tokens.side_tasks import SideTask
from modeler.engine.tokens.token import AWAITING_OUTPUT, MOVING, NO_TOKEN, SETTING_UP, WORKING, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.evaluation.fields import Fields
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.names import Label
    from modeler.engine.queues.entries import QueueEntry
    from modeler.engine.queues.wait_queue import WaitQueue
    from modeler.engine.resources.units import Units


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
        self.activity.kernel.note("set_up", token, self.activity.name)
        self.activity.go_on(token)
        # The units could not be preempted until now.
        holding = token.holdings
        while holding is not None:
            if holding.pool.eager:
                holding.pool.staffing.wake()
            holding = holding.next


@final
class Setup:
    """An activity's changeover settings. It tracks what each place or unit is set up for, and starts changeovers."""

    def __init__(self, fields: Fields, way: Flow, previous: Label, latest: list[Variable], units: list[Units]) -> None:
        self.by: Final[Formula] = fields.formula("by")
        self.min_run: Final[Formula | None] = fields.optional("min_run")
        self.is_suspendable: bool = fields.value("suspendable")
        self.way: Final = way
        self.previous: Final = previous
        """The helper token's label that holds the key from before the changeover."""
        self.latest: Final = vec[Variable](latest)
        """What queue rules read as `previous`: the key of the work that last ended."""
        self.units: Final = units
        """The single units of each pool that it may set up. Empty if it sets up places."""
        self.resources: Final = ResourceSet([each.pool for each in units])
        self.idle_places: Final[list[SetupState]] = []
        """The places that have been used and are not in use, longest idle first."""
        self.busy_places: Final[dict[int, SetupState]] = {}

    def announce(self, token: Token) -> object:
        """Works out the token's setup key. Call it before the request, so that a unit set up for it is preferred."""
        extra = token.extras()
        if extra.sets_up is None:
            extra.setup_key, extra.sets_up = self.by.key(token), self.resources
        return extra.setup_key

    def next_in_run(self, queue: WaitQueue) -> QueueEntry | None:
        """Returns the first in the input queue that would continue a minimum run, if any."""
        if self.min_run is None:
            return None
        states = self.idle_places + [unit for units in self.units for unit in units.all if unit.is_on_shift]
        keys = {state.setup_key for state in states if state.run_left}
        if not keys:
            return None
        queue.refresh()
        entry = queue.first
        while entry is not None and self.announce(entry.token) not in keys:
            entry = entry.next
        return entry

    def begin(self, activity: Activity, token: Token) -> bool:
        """Returns whether a changeover is needed, and has been started."""
        extra = token.extras()
        key, first = extra.setup_key, self._take_first(activity, token)
        state = first
        while state is not None and equal(state.setup_key, key):
            state = state.next_held()
        if state is not None:
            self._change_over(activity, token, [each for each in _all_from(state) if not equal(each.setup_key, key)])
            return True
        state = first
        while state is not None:
            if state.run_left and not token.is_interrupted():
                state.run_left -= 1
            state = state.next_held()
        return False

    def _change_over(self, activity: Activity, token: Token, unready: list[SetupState]) -> None:
        extra = token.extras()
        changeover = Changeover(activity, token)
        changeover.helper.inherit_labels(token)
        changeover.helper.case = token.case
        self.previous.set(changeover.helper, "" if unready[0].setup_key is None else unready[0].setup_key)
        for state in unready:
            state.setup_key, state.half_done_for = extra.setup_key, 0
            state.run_left = i64(0) if self.min_run is None else max(self.min_run.count(token) - 1, i64(0))
        extra.side_task = changeover
        changeover.run(self.way)
        self._enter(activity, token)

    def _enter(self, activity: Activity, token: Token) -> None:
        """Puts the token in its changeover. Its `time` is when that will end, or -1 while that is not known."""
        token.state, token.time = SETTING_UP, -1
        token.order = activity.kernel.next_serial()  # Of several changeovers, the latest is interrupted first.
        assert activity.interruptions is not None
        activity.interruptions.begin(token)

    def _take_first(self, activity: Activity, token: Token) -> SetupState | None:
        """Returns the first of the token's units that are to be set up, or else the place that it now takes."""
        if self.units:
            holding = self._holding_of(token)
            if holding is None:
                raise activity.site.error(
                    "The token holds no unit of the resource that its changeover is on.", token.id
                )
            return holding.units
        if token.id not in self.busy_places:
            self.busy_places[token.id] = self._take_place(activity, token.extras().setup_key)
        return self.busy_places[token.id]

    def _take_place(self, activity: Activity, key: object) -> SetupState:
        idle = self.idle_places
        for index in range(len(idle)):
            if equal(idle[index].setup_key, key):
                return idle.pop(index)
        used = len(idle) + len(self.busy_places)
        if not idle or activity.capacity is None or used < activity.capacity.most(NO_TOKEN):
            return SetupState()
        for index in range(len(idle)):
            if not idle[index].run_left:
                return idle.pop(index)
        return idle.pop(0)

    def _holding_of(self, token: Token) -> Holding | None:
        """Returns the holding that is set up: the first in the activity's request, or else the last acquired."""
        found: Holding | None = None
        holding = token.holdings
        while holding is not None and (found is None or not holding.kept):
            found = holding if self.resources.has(holding.pool) else found
            holding = holding.next
        return found

    def _held_states(self, token: Token) -> list[SetupState]:
        if not self.units:
            return [self.busy_places[token.id]]
        holding = self._holding_of(token)
        return [] if holding is None else _all_from(holding.units)

    def pause(self, token: Token) -> None:
        """Pauses the token's changeover. Until it resumes, the place or unit is set up for nothing."""
        for state in self._held_states(token):
            state.setup_key, state.half_done_for = None, token.id
        follow_absence(_helper_of(token))

    def resume(self, activity: Activity, token: Token) -> bool:
        """Goes on with a paused changeover, or starts one if the token now has a unit that is set up otherwise.

        Returns whether the token is in a changeover.
        """
        extra, states = token.extras(), self._held_states(token)
        if extra.side_task is None or any(state.half_done_for != token.id for state in states):
            self.abandon(token)
            return self.begin(activity, token)
        for state in states:
            state.setup_key, state.half_done_for = extra.setup_key, 0
        # The helper's times are added as a whole at the end, and those so far are not the token's any more.
        so_far = Token(0, 0, 0.0, 0)
        self.accrue_time_to(so_far, token)
        token.add_times(so_far, -1.0)
        helper = _helper_of(token)
        self._enter(activity, token)
        follow_absence(helper)
        return True

    def accrue_time_to(self, receiver: Token, token: Token) -> None:
        helper = _helper_of(token)
        receiver.add_times(helper, 1.0)
        if helper.state != MOVING and helper.block is not None:
            helper.block.accrue_time_to(receiver, helper)

    def abandon(self, token: Token) -> None:
        """Breaks off the token's changeover, if it has one, which leaves the place or unit set up for nothing."""
        extra = token.extras()
        if extra.side_task is not None:
            extra.side_task.call_off()
            extra.side_task = None
            if token.state == SETTING_UP:
                for state in self._held_states(token):
                    state.setup_key = None

    def vacate(self, token: Token) -> None:
        if not self.units and token.id in self.busy_places:
            self.idle_places.append(self.busy_places.pop(token.id))
        key = None if token.extra is None else token.extra.setup_key
        if key is not None and (token.state == WORKING or token.state == AWAITING_OUTPUT):
            for place in range(len(self.latest)):
                self.latest[place].set(token, key)


def _all_from(state: SetupState | None) -> list[SetupState]:
    states: list[SetupState] = []
    while state is not None:
        states.append(state)
        state = state.next_held()
    return states


def _helper_of(token: Token) -> Token:
    side_task = token.extras().side_task
    assert side_task is not None
    return side_task.helper
