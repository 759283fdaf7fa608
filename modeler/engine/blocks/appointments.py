"""Arrivals by appointment."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.arrivals import NOBODY, Arrivals
from modeler.engine.core.fixed_point import ENDLESS, LARGEST, format_number, whole
from modeler.engine.tokens.token import NO_TOKEN, Token
from modeler.model.elements.blocks import APPOINTMENT

if TYPE_CHECKING:
    from modeler.engine.blocks.source import Source
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.core.activations import Event
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.names import Label
    from modeler.engine.evaluation.random_streams import Stream
    from modeler.engine.statistics.registry import Counter
    from modeler.model.slots import Slots

_LEAST_AHEAD: Final = 1000
_MOST_AHEAD: Final = 1_000_000
_KEPT: Final = 0
_MISSED: Final = 1
_EMPTY_SLOT: Final = 2


@final
class Appointments(Arrivals):
    """Arrivals that are booked into slots, and come early, late or not at all.

    Bookings are drawn in the order of their slots, and wait in a heap by their time of arrival. Nobody knows how early
    an offset can be, so they are drawn ahead: a thousand at least, and twice as far as the earliest offset so far.
    Each booking draws both its offset and whether it is kept, so changing either leaves the other as it was.
    """

    def __init__(self, context: BuildContext, slots: Slots) -> None:
        run = context.run
        super().__init__(run.kernel, context.element.name)
        self.slots: Final = slots
        self.per_slot: Final[Formula] = context.formula("per_slot")
        self.offset: Final[Formula] = context.formula("offset")
        self.no_show: Final[Formula] = context.formula("no_show")
        self.stream: Final[Stream] = run.stream((context.element.id, "no_shows"), "random")
        self.label: Final[Label] = run.label(APPOINTMENT)
        self.no_shows: Final[Counter] = run.registry.counter()
        self.bookings: Final[list[tuple[int, int, int, int]]] = []
        """The heap: each booking's time of arrival, its number, its slot and what becomes of it."""
        self.booked: i64 = 0
        self.slots_booked: i64 = 0
        self.next_slot: i64 = slots.at(0, ENDLESS)
        self.most_early: float = 0.0
        self.planned_slot: i64 = 0
        self.planned_outcome: i64 = _EMPTY_SLOT
        self.slot: i64 = 0
        """The slot of those who are arriving now."""

    def follow(self, source: Source, event: Event) -> None:
        self.slot = self.planned_slot
        if self.planned_outcome == _MISSED:
            self.no_shows.total += 1.0
        self.planned_outcome = _EMPTY_SLOT
        while source.allowed and self._must_book_on():
            self._book(self.next_slot)
            self.slots_booked += 1
            self.next_slot = self.slots.at(self.slots_booked, ENDLESS)
        if self.bookings:
            time, _, self.planned_slot, self.planned_outcome = heappop(self.bookings)
            event.detail = 0 if self.planned_outcome == _KEPT else NOBODY
            source.schedule(max(time, self.kernel.now), event)

    def _must_book_on(self) -> bool:
        if self.next_slot == ENDLESS:
            return False
        if len(self.bookings) < (1 if self.offset.fixed else _LEAST_AHEAD):
            return True
        most_early = -self.offset.constant * self.kernel.ticks_per_unit if self.offset.fixed else self.most_early
        return float(self.next_slot) - 2.0 * max(most_early, 0.0) <= float(self.bookings[0][0])

    def _book(self, slot: i64) -> None:
        count = self.per_slot.count(NO_TOKEN)
        if count + len(self.bookings) > _MOST_AHEAD:
            cause = self.per_slot if count > _MOST_AHEAD // 2 else self.offset
            raise cause.error(f"More than {_MOST_AHEAD:,} appointments would be booked at once.", NO_TOKEN)
        if not count:
            self._add(slot, slot, _EMPTY_SLOT)
        for _ in range(count):
            offset, chance = self.offset.number(NO_TOKEN), self.no_show.number(NO_TOKEN)
            if not 0.0 <= chance <= 1.0:
                raise self.no_show.error(f"It gives {format_number(chance)}, and a chance is from 0 to 1.", NO_TOKEN)
            ticks = offset * self.kernel.ticks_per_unit
            if abs(ticks) > LARGEST - float(slot):
                raise self.offset.error(f"It gives {format_number(offset)}, past the range of the clock.", NO_TOKEN)
            self.most_early = max(self.most_early, -ticks)
            if self.stream.next() < chance:
                self._add(slot, slot, _MISSED)
            else:
                self._add(slot + whole(ticks), slot, _KEPT)

    def _add(self, time: i64, slot: i64, outcome: i64) -> None:
        self.booked += 1
        booking: tuple[int, int, int, int] = (time, self.booked, slot, outcome)
        heappush(self.bookings, booking)

    def fill(self, token: Token) -> None:
        self.label.set_number(token, self.kernel.in_units(float(self.slot)))
