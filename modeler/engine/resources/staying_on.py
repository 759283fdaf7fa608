"""Units that stay on after the last shift of a day."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import SHIFT, Event
from modeler.engine.core.waiters import SETTLED, Waiter
from modeler.engine.resources.pools import Pool
from modeler.engine.tokens.token import NO_TOKEN

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.request_classes import RequestClass
    from modeler.engine.resources.request_templates import RequestTemplate
    from modeler.engine.statistics.levels import Level


@final
class StayingOn(Waiter):
    """Decides whether a pool's units stay on after their shift, and for how long."""

    def __init__(self, pool: Pool, condition: Formula | None, longest: Formula | None) -> None:
        super().__init__(pool.kernel, pool.name, SETTLED)
        self.pool: Final = pool
        self.condition: Final = condition
        self.longest: Final = longest
        self.input_queues: Final[list[tuple[Level, RequestTemplate]]] = []
        """The number waiting at each activity where tokens need a place before they ask for the pool."""
        self.units: i64 = 0
        """How many stay on now."""
        self.limit: Event | None = None
        self.last_test: Event | None = None

    def begin(self, units: i64) -> None:
        self.units = units
        if not self.is_needed():
            self.units = 0
        elif self.longest is not None:
            self.limit = limit = Event(self)
            limit.priority = inf
            self.kernel.event_list.add(limit, self.longest.due(NO_TOKEN), SHIFT)
            if limit.time == self.kernel.now:
                self.close()

    def is_needed(self) -> bool:
        """Whether the condition holds; by default, whether anyone waits who could be served before the next shift."""
        if self.condition is not None:
            return self.condition.holds(NO_TOKEN)
        for queue in self.pool.queues:
            if queue.first is not None and queue.least_need <= self.units and _can_be_served(queue.request_class):
                return True
        for waiting, template in self.input_queues:
            classes = template.classes_so_far()
            if waiting.current and any(self.pool in each.supplies() and _can_be_served(each) for each in classes):
                return True
        return False

    def test(self) -> None:
        """A token may be between two blocks now, so the stay ends only if it is not needed when the instant is over."""
        if self.units and self.last_test is None and not self.is_needed():
            self.last_test = self.kernel.set_timer(self, self.kernel.now)

    def fire(self, event: Event) -> None:
        if event is self.limit or not self.is_needed():
            self.close()
            self.pool.staffing.wake()
        else:
            self.kernel.cancel(self.last_test)
            self.last_test = None

    def close(self) -> None:
        """Ends the stay."""
        self.kernel.cancel(self.limit)
        self.kernel.cancel(self.last_test)
        self.units, self.limit, self.last_test = 0, None, None


def _can_be_served(request_class: RequestClass) -> bool:
    """Whether nothing else that such a request needs is off shift or out of stock."""
    for index in range(len(request_class.items)):
        supply = request_class.items[index].options[0]
        if not isinstance(supply, Pool) and supply.waiting and request_class.least[index] > supply.room:
            return False
    return not request_class.off_shift
