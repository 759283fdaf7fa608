"""The queue in which one request class waits at one supply."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS, capped_sum
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.conditions import Alternative, Condition, Terms, exact_amount
from modeler.engine.queues.search.searched_queue import SearchedQueue

if TYPE_CHECKING:
    from modeler.engine.resources.request_classes import RequestClass
    from modeler.engine.resources.requests import ResourceRequest
    from modeler.engine.resources.supply import Supply

_NONE: Final[i64] = 0


@final
class _AllFit(Condition):
    """The condition that each of the amounts in an entry's `marks` is free, for a class that `is_rigid`."""

    def __init__(self, request_class: RequestClass) -> None:
        self.request_class: Final = request_class

    def room(self, index: i64) -> i64:
        return max(self.request_class.items[index].chosen.room, _NONE)

    def holds(self, entry: QueueEntry) -> bool:
        return self.request_class.are_free(entry.marks)

    def alternatives(self) -> list[Alternative]:
        return [_Amounts(self)]


@final
class _Amounts(Alternative):
    def __init__(self, condition: _AllFit) -> None:
        self.condition: Final = condition

    def terms_of(self, entry: QueueEntry) -> Terms | None:
        return Terms([None], [exact_amount(amount) for amount in entry.marks], None)

    def wanted_of(self, member: QueueEntry) -> Terms | None:
        return Terms([None], [float(self.condition.room(index)) for index in range(len(member.marks))], None)


@final
class RequestQueue(SearchedQueue):
    """The requests of one class that wait at one supply.

    An entry's `need` is its amount here. Its `other_need` is its amount of the item at index `other`, which is of
    another supply.
    """

    def __init__(self, request_class: RequestClass, supply: Supply, other: i64) -> None:
        super().__init__(supply.discipline, _AllFit(request_class))
        self.supply: Final = supply
        self.is_listed = False
        """Whether it is among the supply's `candidates`."""
        self.least_need: i64 = ENDLESS
        """The smallest need of any entry that ever waited here."""
        self.request_class: Final = request_class
        self.other = other
        naming = [index for index, item in enumerate(request_class.items) if supply in item.options]
        musts = [index for index in naming if len(request_class.items[index].options) == 1]
        self.is_must = bool(musts)
        self.own: i64 = (musts or naming)[0]
        self.also: Final = vec[i64]((musts or naming)[1:])
        """The indexes of the items besides `own` that name this supply."""
        self.pinned: Final = None if request_class.preempts else request_class.items[self.own].pinned
        if self.pinned is not None:
            self.pinned.queues = append(self.pinned.queues, self)

    def cannot_start(self) -> bool:
        """Whether the queue is empty, or all in it wait for one unit that is not idle.

        `mark_candidate` is called when that changes.
        """
        if self.first is None:
            return True
        return self.pinned is not None and self.request_class.least[self.own] > 0 and not self.pinned.is_idle()

    def mark_candidate(self) -> None:
        if not self.is_listed:
            self.is_listed = True
            self.supply.candidates.add(self)

    def need_of(self, amounts: vec[i64]) -> i64:
        """The least that a request takes here, if it takes any."""
        need = amounts[self.own]
        for index in self.also:
            need = capped_sum(need, amounts[index]) if self.is_must else min(need, amounts[index])
        return need

    def join(self, entry: QueueEntry, request: ResourceRequest, interrupted: bool, untested: bool) -> None:
        entry.interrupted = interrupted
        if self.request_class.is_simple:
            entry.need = request.first_amount
        else:
            entry.need, entry.marks = self.need_of(request.amounts), request.amounts
            entry.other_need = _NONE if self.other < 0 else request.amounts[self.other]
        if entry.need < self.least_need:
            self.least_need = entry.need
            self.supply.eager |= not entry.need
        self.add(entry)
        self.mark_candidate()
        self.supply.waiting += 1
        self.supply.note_request(entry.token, entry.need)
        if untested:
            self.supply.wake()

    def leave(self, entry: QueueEntry, waited: float) -> None:
        self.remove(entry)
        self.supply.waiting -= 1
        self.supply.note_answer(entry.need, waited)
        if self.supply.enforces_order:
            self.supply.grew()

    def first_startable(self) -> QueueEntry | None:
        if not self.request_class.is_simple:
            return self._search()
        if self.first is None or self.first.need <= self.supply.room:
            return self.first
        room = max(self.supply.room, _NONE)
        return None if room < self.least_need else self.find(None, room, ENDLESS)

    def _search(self) -> QueueEntry | None:
        request_class = self.request_class
        if request_class.is_rigid:
            may_fit = request_class.are_free(request_class.least)
            return self.next_match(None, max(self.supply.room, _NONE), ENDLESS) if may_fit else None
        if request_class.leader is not None:
            request_class.leader.refresh()
            return self._if_startable(request_class.leader.first())
        entry: QueueEntry | None = None
        ahead = self.first
        while ahead is not None:
            # Priorities fall along the queue, so nobody further on can take more than this one.
            priority = -ahead.rank if request_class.preempts else -inf
            room = max(self.supply.reach(priority, self.need_of(request_class.most)), _NONE)
            other_room = ENDLESS
            if self.other >= 0:
                other_room = max(
                    request_class.items[self.other].options[0].reach(priority, request_class.most[self.other]), _NONE
                )
            entry = self.find(entry, room, other_room)
            if entry is None or self._if_startable(entry) is not None:
                return entry
            if not request_class.fits(None, request_class.least, priority, 0):
                return None
            ahead = entry.next
        return None

    def _if_startable(self, entry: QueueEntry | None) -> QueueEntry | None:
        """Returns the token's entry in this queue, if its request is of this class and can start."""
        if entry is None:
            return None
        token = entry.token
        if (
            token.request is None
            or token.request.request_class is not self.request_class
            or not token.request.can_start(token)
        ):
            return None
        own = token.entry
        while own is not None and own.queue is not self:
            own = own.sibling
        return own
