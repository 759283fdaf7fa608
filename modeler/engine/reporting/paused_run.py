"""Looks up tokens, holders and places in queues while a run is at rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property

from modeler.engine.blocks.stores.store import Store
from modeler.engine.building.run_context import RunContext
from modeler.engine.calendars import Calendar
from modeler.engine.core.fixed_point import ENDLESS, format_number
from modeler.engine.evaluation.formula import Formula
from modeler.engine.live_tokens import find_tokens, index_holders
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.reporting.waits import Kind, Wait
from modeler.engine.resources.stops import Repair
from modeler.engine.resources.units import Unit
from modeler.engine.tokens.token import Token


class PausedRun:
    """Finds the tokens of a run at rest, and what they hold. Its answers are valid until the run goes on."""

    def __init__(self, run: RunContext, with_places: bool = True) -> None:
        self.run = run
        self.with_places = with_places
        """Whether `place_of` works out positions, which means walking the queue."""
        self.repairs_explained: set[object] = set()
        """The repairs that the present answer has looked into. They may wait for each other."""

    @cached_property
    def wait_queues(self) -> list[WaitQueue]:
        run = self.run
        wait_queues: list[WaitQueue] = [queue for zone in run.zones.values() for queue in zone.admission.wait_queues()]
        wait_queues += [
            queue for request_class in run.request_classes.classes.values() for queue in request_class.queues
        ]
        return wait_queues + [queue for waiter in run.waiters for queue in waiter.wait_queues()]

    def some_tokens(self, per_queue: int, at_work: int) -> list[Token]:
        """Returns up to `per_queue` tokens of each queue and `at_work` of the event list, with helpers (id 0)."""
        return find_tokens(self.run.kernel, self.wait_queues, per_queue, at_work)

    @cached_property
    def tokens(self) -> list[Token]:
        return self.some_tokens(ENDLESS, ENDLESS)

    def awaited_beside_stock(self, is_awaited: Callable[[Token], bool]) -> list[Token] | None:
        """Returns the awaited tokens that are not stock in a store. None if there is no stock."""
        stores = (each for each in self.run.waiters if isinstance(each, Store))
        if not (stock := {store.queue for store in stores if store.queue.size and not store.is_collected}):
            return None
        tokens = find_tokens(
            self.run.kernel, [queue for queue in self.wait_queues if queue not in stock], ENDLESS, ENDLESS
        )
        return [token for token in tokens if token.case and is_awaited(token)]

    @cached_property
    def _holders(self) -> dict[object, list[Token]]:
        return index_holders(self.tokens)

    def holders_of(self, held: object) -> list[Token]:
        """Returns the tokens that hold a pool, a zone, a part of a subset, an activity's places or a belt."""
        return self._holders.get(held, [])

    @cached_property
    def repairers(self) -> dict[Unit, Token]:
        """The helper token that does the repair of each stopped unit."""
        tasks = (token.extra.side_task for token in self.tokens if not token.id and token.extra)
        return {task.wear.unit: task.helper for task in tasks if isinstance(task, Repair)}

    def place_of(self, token: Token, wait_queues: Iterable[WaitQueue]) -> int:
        """Returns the token's position, from 1, in these queues taken as one; 0 if absent or not `with_places`."""
        wait_queues, entry = list(wait_queues) if self.with_places else [], token.entry
        while entry is not None and entry.queue not in wait_queues:
            entry = entry.sibling
        return 0 if entry is None else 1 + sum(queue.count_before(entry) for queue in wait_queues)

    def changes_with_time(self, formula: Formula) -> bool:
        """Whether the formula reads something that can change though no token moves."""
        run = self.run
        coming = [material for material in run.materials.values() if material.reorder_policy.will_deliver()]
        signals = (*run.calendars.values(), *map(run.staffed, run.pools), *(material.stock for material in coming))
        return any(signal in signals for signal in formula.signals)

    def closed(self, kind: Kind, what: str, calendar: Calendar, *elements: str) -> Wait:
        opens = calendar.period.start
        if opens == ENDLESS:
            return Wait(
                kind, f"{what}, and {calendar.name} never opens again", (*elements, calendar.name), up_to_holders=True
            )
        time = self.run.kernel.in_units(float(opens))
        cause = f"{what} until {calendar.name} opens, at {format_number(round(time, 4))}"
        return Wait(kind, cause, (*elements, calendar.name), {"opens": time}, up_to_time=True)
