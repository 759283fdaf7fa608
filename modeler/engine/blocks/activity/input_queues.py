"""An activity's input queue, plain or with a gate."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.core.flow import Flow
from modeler.engine.core.waiters import Waiter
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.expressions import Scope
from modeler.engine.queues.search.searched_queue import SearchedQueue
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.token import QUEUED, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.calendars import Calendar
    from modeler.engine.evaluation.formula import Formula


class InputQueue(Waiter):
    """The queue in which tokens wait for a place in an activity. Subclasses add a gate or a collection."""

    def __init__(
        self, context: BuildContext, discipline: Discipline, rank: i64, queue: WaitQueue | None = None
    ) -> None:
        super().__init__(context.run.kernel, context.element.label, rank)
        self.discipline: Final = discipline
        self.queue: Final = WaitQueue(discipline) if queue is None else queue
        """The tokens that wait only for a place, or for the gate."""
        self.size: i64 = 0
        self.activity: Activity | None = None

    def serve(self, activity: Activity) -> None:
        self.activity = activity
        if activity.capacity is not None:
            activity.capacity.watch(self)

    def is_open_for(self, token: Token) -> bool:
        return True

    def completes(self, token: Token, flow: Flow) -> bool:
        """Whether a token that arrived now would take a free place. While this is awake, others may go first."""
        return not self.awake and self.is_open_for(token)

    def receive(self, activity: Activity, token: Token, flow: Flow, at_once: bool) -> None:
        if not self.awake and activity.has_place() and self.is_open_for(token):
            activity.take_place(token, at_once)
        else:
            self.queue.add(self.issue(activity, token))

    def issue(self, activity: Activity, token: Token) -> QueueEntry:
        self.size += 1
        activity.count_waiting(1.0)
        token.state = QUEUED
        if token.request is not None:
            token.request = None
        return self.discipline.stamp(token, token.priority, self.kernel.next_serial())

    def withdraw(self, token: Token) -> None:
        self.unqueue(token)

    def unqueue(self, token: Token) -> None:
        self.size -= 1
        entry = token.entry
        assert entry is not None
        entry.leave_queue()
        entry.expire()
        if entry.sibling is not None:
            twin = entry.drop_sibling()
            twin.leave_queue()
            self.kernel.entries.retire(twin)

    def seal(self, token: Token) -> None:
        """Stops a short batch from taking more members. Does nothing for any other token."""

    def relabel(self, token: Token) -> None:
        """Called when another token has set a label of one that is at the activity."""

    def first_allowed(self) -> QueueEntry | None:
        return self.queue.first

    def test(self) -> None:
        activity = self.activity
        assert activity is not None
        if activity.has_place():
            self.queue.refresh_first()
            entry = None if activity.setup is None else activity.setup.next_in_run(self.queue)
            if entry is None:
                entry = self.first_allowed()
            if entry is not None:
                token = entry.token
                activity.accrue_time(token)
                self.unqueue(token)
                self.let_in(activity, token)
        activity.notify_space_freed()

    def let_in(self, activity: Activity, token: Token) -> None:
        activity.take_place(token, self.kernel.awake is None and not self.size)
        if self.size and activity.has_place():
            self.wake()

    def wait_queues(self) -> list[WaitQueue]:
        return [self.queue]


@final
class Gate(InputQueue):
    """An input queue that lets a token in only while its schedule is open and its condition holds."""

    def __init__(self, context: BuildContext, discipline: Discipline, rank: i64) -> None:
        condition = context.condition("open", Scope())
        queue = SearchedQueue(discipline, condition)
        super().__init__(context, discipline, rank, queue)
        self.searched: Final = queue
        self.condition: Final[Formula | None] = None if condition is None else condition.formula
        self.calendar: Final[Calendar | None] = context.calendar()

    def serve(self, activity: Activity) -> None:
        super().serve(activity)
        if self.condition is not None:
            self.condition.watch(self)
        if self.calendar is not None:
            self.calendar.watch(self)

    def is_in_hours(self) -> bool:
        return self.calendar is None or self.calendar.is_open

    def is_open_for(self, token: Token) -> bool:
        return self.is_in_hours() and (self.condition is None or self.condition.holds(token))

    def first_allowed(self) -> QueueEntry | None:
        if self.condition is not None and self.condition.reads_token:
            return self.searched.next_match(None, ENDLESS, ENDLESS) if self.is_in_hours() else None
        entry = self.queue.first
        return entry if entry is not None and self.is_open_for(entry.token) else None
