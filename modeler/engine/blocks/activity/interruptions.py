"""Suspending and resuming an activity's work, and keeping up the states of the units that it uses."""

from __future__ import annotations

from sys import float_info
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import whole
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.resources.holdings import (
    first_absent,
    holdings_for_work,
    offer_for_interruption,
    set_states,
    take_back_from_work,
    take_back_unretained,
)
from modeler.engine.statistics.unit_states import BLOCKED, PROCESSING, SETUP, WAITING
from modeler.engine.tokens.token import AWAITING_UNITS, NOT_BEGUN, PAUSED, SETTING_UP, WORKING, Token, TokenExtras

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.building.build_context import BuildContext

_NEVER_PREEMPTED: Final = float_info.max
"""The priority with which a changeover holds its units: only the end of a shift outranks it."""


@final
class Interruptions:
    """An activity's handling of preemption, shift ends and stops. An activity that can meet none of them has none."""

    def __init__(self, context: BuildContext, activity: Activity) -> None:
        self.activity: Final = activity
        self.kernel: Final = activity.kernel
        self.is_suspendable: bool = context.value("suspendable")
        self.is_listed: bool = self.is_suspendable and activity.request_template.may_be_interrupted()
        """Whether its pools keep a list of the work that can be interrupted."""
        self.follows_units: bool = context.run.features.follows_units
        self.of_members: bool = context.run.features.acquires
        """Whether the members of a batch may hold units."""
        self.is_changeover = False
        """Whether the activity is the hidden one at which helpers do changeovers for their clients."""
        self.can_scrap: bool = not context.hidden
        self.preempted_leave: bool = context.value("on_preempt") == "leave"
        self.preempted_restart: bool = context.value("on_preempt") == "restart"
        self.paused: Final = WaitQueue(context.run.fifo)
        """The tokens whose units are stopped or off shift."""

    def begin(self, token: Token) -> None:
        """Called when the token's work or changeover has started or resumed. Pauses it if units are absent."""
        if self.follows_units:
            if (token.time != self.kernel.now or self.is_changeover) and self._is_held_up(token):
                self.interrupt(token, False)
                return
            self._take_up_units(token)
        if self.is_listed and (token.state == WORKING or self._may_pause_changeover()):
            offer_for_interruption(token, token.priority if token.state == WORKING else _NEVER_PREEMPTED)

    def _take_up_units(self, token: Token) -> None:
        holding = token.holdings
        while holding is not None and not holding.kept:
            if holding.is_retained and holding.pool.eager:
                holding.pool.staffing.wake()  # The units could not be preempted until now.
            holding.is_retained = False
            holding = holding.next
        if token.extra is not None and token.extra.ride is not None:
            token.extra.ride.set_states(token)
            return
        self._set_states(token, WAITING if token.state == SETTING_UP else SETUP if self.is_changeover else PROCESSING)

    def _set_states(self, token: Token, state: i64) -> None:
        set_states(token, state, self.of_members)
        if not token.id and token.extra is not None and token.extra.side_task is not None:
            token.extra.side_task.note_work(state != WAITING)
        client = self._client_of(token)
        if client is not None and client.state == SETTING_UP:
            client.time = token.time if state == SETUP else i64(-1)
            set_states(client, state, self.of_members)

    def _client_of(self, token: Token) -> Token | None:
        if not self.is_changeover or token.extra is None or token.extra.side_task is None:
            return None
        return token.extra.side_task.client

    def _is_held_up(self, token: Token) -> bool:
        client = self._client_of(token)
        return first_absent(token, self.of_members) is not None if client is None else client.state != SETTING_UP

    def _may_pause_changeover(self) -> bool:
        return self.activity.setup is not None and self.activity.setup.is_suspendable

    def can_pause(self, token: Token) -> bool:
        if not self.is_suspendable or token.time == self.kernel.now:
            return False
        return token.state == WORKING or (token.state == SETTING_UP and self._may_pause_changeover())

    def finish(self, token: Token) -> None:
        """Counts a piece of work on the token's units, and gives back those that it doesn't keep while blocked."""
        output, holding = self.activity.output, token.holdings
        while holding is not None and not holding.kept:
            if holding.units is not None and token.id:
                holding.units.units.count_piece(token, holding, holding.amount)
            holding.is_retained = output is not None and holding.pool.resource in output.keeps
            holding = holding.next
        take_back_unretained(token)
        set_states(token, WAITING if output is None else BLOCKED, self.of_members)

    def let_go(self, token: Token) -> None:
        """Gives back all that a token took here, as it leaves."""
        if token.state == PAUSED:
            self._unqueue(token)
        take_back_from_work(token)
        if self.follows_units:
            set_states(token, WAITING, self.of_members)

    def interrupt(self, token: Token, preempted: bool) -> None:
        """Suspends the token's work or changeover. It keeps units that have stopped under it, and frees the rest."""
        activity, kernel = self.activity, self.kernel
        kernel.note("suspend", token, activity.name)
        if preempted and self.preempted_leave:
            activity.evict(token)
            kernel.send(token, activity.outlet("preempted"))
            return
        extra, was_setting_up = token.extras(), token.state == SETTING_UP
        self._note_work_left(token, extra, preempted and self.preempted_restart)
        activity.accrue_time(token)
        kernel.event_list.cancel(token)
        token.state = PAUSED
        if was_setting_up and activity.setup is not None:
            activity.setup.pause(token)
        if not self.follows_units:
            take_back_from_work(token)
            self._request_again(token, extra)
            return
        holdings = holdings_for_work(token)
        extra.units_before = [unit for holding in holdings for unit in holding.single_units()]
        for holding in holdings:
            holding.is_retained |= holding.absent > 0
        take_back_unretained(token)
        self._set_states(token, WAITING)
        if self._is_held_up(token):
            self.paused.add(self.paused.discipline.stamp(token, 0.0, kernel.next_serial()))
            self._note_cause(token)
        else:
            self._request_again(token, extra)

    def _note_work_left(self, token: Token, extra: TokenExtras, restarts: bool) -> None:
        if extra.work_left < 0:
            holding = token.holdings
            extra.first_request = self.kernel.next_serial() if holding is None or holding.kept else holding.requested
            extra.whole_request = None if token.request is None else token.request.for_resumption()
            extra.work_left = NOT_BEGUN
        if token.state == WORKING:
            if extra.work_left == NOT_BEGUN:
                extra.whole_work = self.activity.working_time(whole(token.since), token.time)
            extra.work_left = extra.whole_work if restarts else self.activity.working_time(self.kernel.now, token.time)

    def _note_cause(self, token: Token) -> None:
        absent = first_absent(token, self.of_members)
        token.extras().is_off_shift = absent is not None and absent.is_off_shift()

    def follow_absence(self, token: Token) -> None:
        """Pauses the token's work if units that it holds are absent, or resumes it if none is any longer."""
        if token.state != PAUSED:
            if token.time != self.kernel.now and token.state != AWAITING_UNITS and self._is_held_up(token):
                self.interrupt(token, False)
            return
        self.activity.accrue_time(token)
        if self._is_held_up(token):
            self._note_cause(token)
        else:
            self._unqueue(token)
            self._request_again(token, token.extras())

    def _unqueue(self, token: Token) -> None:
        assert token.entry is not None
        self.paused.remove(token.entry)
        token.entry.expire()

    def _request_again(self, token: Token, extra: TokenExtras) -> None:
        request = extra.whole_request
        if request is not None and token.holdings is not None and not token.holdings.kept:
            request = request.without(holdings_for_work(token))
        token.request = request
        if request is None:
            self.activity.grant(token)
        else:
            request.request_class.enqueue(token, request, True)
