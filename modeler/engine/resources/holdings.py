"""The units that a token holds, and what is done to all of a token's holdings at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from modeler.engine.statistics.unit_states import PROCESSING
from modeler.engine.tokens.relations import members_of, outermost_carrier, with_members
from modeler.engine.tokens.token import NO_TOKEN, PAUSED, Token

if TYPE_CHECKING:
    from modeler.engine.queues.entries import QueueEntry
    from modeler.engine.resources.pools import Pool
    from modeler.engine.resources.units import Unit
    from modeler.engine.statistics.cost_accounts import CostAccount


@final
@mypyc_attr(acyclic=True)
class Holding:
    """The units of one pool that a token holds from one request. A token's holdings form a linked list."""

    def __init__(self, pool: Pool) -> None:
        self.pool: Final = pool
        self.amount: i64 = 0
        self.since: float = 0.0
        self.requested: i64 = 0
        """The serial number of its request."""
        self.next: Holding | None = None
        self.kept = False
        """Whether it was taken at an Acquire block, and so lasts until it is released."""
        self.is_retained = False
        """Whether it outlasts the work that it was taken for: that work is paused, or is done and blocked."""
        self.is_leaving = False
        """Whether its units have been relieved at a handover, and go home when they are given back."""
        self.entry: QueueEntry | None = None
        """Its entry in the pool's `interruptible` queue, while its work can be interrupted."""
        # A plain pool keeps up none of the rest.
        self.units: Unit | None = None
        """The linked list of its single units, last taken first."""
        self.holder: Token = NO_TOKEN
        self.state: i64 = PROCESSING
        self.account: CostAccount | None = None
        self.absent: i64 = 0
        """How much of `amount` is stopped or off shift. That part is not busy, and holds up the token's work."""
        self.absent_since: float = 0.0
        self.unpaid: float = 0.0
        """The area under `absent`, up to `absent_since`."""

    def give_back(self, token: Token) -> None:
        self.pool.take_back(token, self)

    def worker(self) -> Token:
        """The token whose work uses the units: the holder, or the batch that it is in."""
        return outermost_carrier(self.holder)

    def single_units(self) -> list[Unit]:
        units: list[Unit] = []
        unit = self.units
        while unit is not None:
            units.append(unit)
            unit = unit.next
        return units

    def is_off_shift(self) -> bool:
        return self.absent > 0 and (self.units is None or any(unit.is_away for unit in self.single_units()))

    def withdraw_from_interruption(self) -> None:
        if self.entry is not None:
            self.entry.leave_queue()
            self.pool.kernel.entries.retire(self.entry)
            self.entry = None


def holdings_for_work(token: Token) -> list[Holding]:
    """Returns the holdings that the token took at its present activity, the last taken first."""
    found: list[Holding] = []
    holding = token.holdings
    while holding is not None and not holding.kept:
        found.append(holding)
        holding = holding.next
    return found


def take_back_all(token: Token) -> None:
    while token.holdings is not None:
        token.holdings.give_back(token)


def take_back_from_work(token: Token) -> None:
    while token.holdings is not None and not token.holdings.kept:
        token.holdings.give_back(token)


def take_back_unretained(token: Token) -> None:
    """Gives back what the token took for its work, but for what it retains, which can then not be taken from it."""
    holding = token.holdings
    while holding is not None and not holding.kept:
        following = holding.next
        if holding.is_retained:
            holding.withdraw_from_interruption()
        else:
            holding.give_back(token)
        holding = following


def offer_for_interruption(token: Token, priority: float) -> None:
    """Lists the token's work as interruptible at its pools. Call it when suspendable work starts or resumes."""
    holding = token.holdings
    while holding is not None and not holding.kept:
        pool = holding.pool
        if pool.interruptible is not None and holding.amount and not holding.is_leaving:
            holding.withdraw_from_interruption()
            holding.entry = entry = pool.kernel.entries.issue(token, priority, -token.order)
            entry.need = holding.amount
            pool.interruptible.add(entry)
        holding = holding.next


def pass_holdings(token: Token, receiver: Token) -> None:
    while token.holdings is not None:
        holding = token.holdings
        token.holdings = holding.next
        holding.next = receiver.holdings
        receiver.holdings = holding
        holding.holder = receiver


def set_states(token: Token, state: i64, of_members: bool) -> None:
    """Puts all units that the token holds in a state; with `of_members`, also those that its members have acquired."""
    if of_members and members_of(token) is not None:
        for each in with_members(token):
            set_states(each, state, False)
        return
    holding = token.holdings
    while holding is not None:
        holding.pool.set_state(holding, state)
        holding = holding.next


def first_absent(token: Token, of_members: bool) -> Holding | None:
    """Returns a holding with absent units, preferably one that is off shift; None if the token can work."""
    found: Holding | None = None
    if of_members and members_of(token) is not None:
        for each in with_members(token):
            own = first_absent(each, False)
            found = own if own is not None and (found is None or own.is_off_shift()) else found
        return found
    holding = token.holdings
    while holding is not None:
        if holding.absent and (found is None or holding.is_off_shift()):
            found = holding
        holding = holding.next
    return found


def follow_absence(worker: Token) -> None:
    """Pauses or resumes a token's work, if it has any, after a change in which of its units are absent."""
    if worker.block is not None and (worker.state == PAUSED or worker.is_at_work()):
        worker.block.follow_absence(worker)
