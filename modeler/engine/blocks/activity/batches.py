"""Batches and groups."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.blocks.activity.collectors import Bucket, Collector, bucket_of
from modeler.engine.blocks.flow_choice import Flow
from modeler.engine.core.activations import Event
from modeler.engine.core.fixed_point import ENDLESS, ONE, capped_sum, spell_amount
from modeler.engine.queues.entries import Rule
from modeler.engine.tokens.relations import kin_of, load
from modeler.engine.tokens.token import CARRIED, NOBODY, QUEUED, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.building.build_context import Scope
    from modeler.engine.calendars import Calendar
    from modeler.engine.evaluation.formula import Formula

# The marks of a ticket. A bucket goes by the size and the smallest size of its first.
AMOUNT: Final = 0
SIZE: Final = 1
SMALLEST: Final = 2


class Gatherer(Collector):
    def __init__(self, scope: Scope, rule: Rule, rank: i64) -> None:
        super().__init__(scope, rule, rank)
        self.by: Final[Formula | None] = scope.optional("by")
        self.amount: Final[Formula | None] = scope.optional("amount")
        self.full_size: Final[Formula | None] = scope.optional("size")
        self.min_size: Final[Formula | None] = scope.optional("min_size")
        self.ripens_after: Final[Formula | None] = scope.optional("max_wait")
        self.when: Final[Formula | None] = scope.optional("when")
        self.calendar: Final[Calendar | None] = scope.calendar()
        self.marks = vec[i64]([0, 0, 0])
        """The latest, which the next token shares if it has the same."""

    def serve(self, activity: Activity) -> None:
        super().serve(activity)
        if self.when is not None:
            self.when.watch(self)
        if self.calendar is not None:
            self.calendar.watch(self)

    def is_in_hours(self) -> bool:
        return self.calendar is None or self.calendar.is_open

    def may_go(self) -> bool:
        return self.is_in_hours() and (self.when is None or self.when.holds(NOBODY))

    def key_of(self, token: Token) -> object:
        return None if self.by is None else self.by.key(token)

    def marks_of(self, token: Token) -> vec[i64]:
        amount = ONE if self.amount is None else self.amount.amount(token)
        size, formula = ENDLESS, self.full_size
        if formula is not None:
            size = formula.amount(token) if self.amount is not None else min(formula.count(token), 9 * ONE * ONE) * ONE
            if amount > size:
                cause = f"It gives {spell_amount(size)}, and this token alone counts for {spell_amount(amount)}."
                raise formula.error(cause, token)
        smallest = i64(0) if self.min_size is None else self.min_size.amount(token)
        if self.marks[AMOUNT] != amount or self.marks[SIZE] != size or self.marks[SMALLEST] != smallest:
            self.marks = vec[i64]([amount, size, smallest])
        return self.marks

    def is_enough(self, marks: vec[i64], amount: i64, overdue: bool) -> bool:
        return amount >= marks[SIZE] or (self.fewer_will_do(marks, overdue) and amount >= marks[SMALLEST])

    def fewer_will_do(self, marks: vec[i64], overdue: bool) -> bool:
        return overdue if self.ripens_after is not None else self.min_size is not None or marks[SIZE] == ENDLESS

    def is_complete(self, bucket: Bucket) -> bool:
        return bucket.first is not None and self.is_enough(bucket.first.marks, bucket.amount, bucket.overdue > 0)

    def completes(self, token: Token, flow: Flow) -> bool:
        if self.awake or self.line.size or not self.may_go():
            return False
        marks, bucket = self.marks_of(token), self.buckets.get(self.key_of(token))
        if bucket is None or bucket.first is None:
            return self.is_enough(marks, marks[AMOUNT], False)
        return self.is_enough(bucket.first.marks, capped_sum(bucket.amount, marks[AMOUNT]), bucket.overdue > 0)

    def receive(self, activity: Activity, token: Token, flow: Flow, at_once: bool) -> None:
        marks, bucket = self.marks_of(token), self.bucket_for(self.key_of(token))
        if self.top_up(activity, bucket, token, marks[AMOUNT]):
            return
        bucket.amount = capped_sum(bucket.amount, marks[AMOUNT])
        if bucket.amount == ENDLESS:
            raise activity.site.error("The amounts that wait here add up to more than 9e12.", token.id)
        ticket = self.issue(activity, token)
        ticket.marks = marks
        bucket.add(ticket)
        if self.ripens_after is not None:
            token.extras().ripening = self.kernel.set_timer(self, self.ripens_after.due(token), token)
        self.reconsider(bucket)

    def top_up(self, activity: Activity, bucket: Bucket, token: Token, amount: i64) -> bool:
        """Puts the token in a short batch that hasn't started, if there is one."""
        return False

    def fire(self, event: Event) -> None:
        token = event.token
        assert token is not None
        ticket, bucket = token.ticket, bucket_of(token)
        assert ticket is not None and bucket is not None
        ticket.overdue = True
        bucket.overdue += 1
        self.reconsider(bucket)

    def take_from(self, bucket: Bucket, token: Token) -> None:
        ticket, extra = token.ticket, token.extra
        assert ticket is not None
        bucket.amount -= ticket.marks[AMOUNT]
        bucket.overdue -= i64(ticket.overdue)
        if extra is not None and extra.ripening is not None:
            self.kernel.cancel(extra.ripening)
            extra.ripening = None
        self.unqueue(token)

    def take_load(self, bucket: Bucket) -> list[Token]:
        """The first tokens, as far as they fit. What they leave free is in `bucket.room`."""
        taken: list[Token] = []
        ticket = bucket.first
        room = i64(0) if ticket is None else ticket.marks[SIZE]
        while ticket is not None and ticket.marks[AMOUNT] <= room:
            room -= ticket.marks[AMOUNT]
            taken.append(ticket.token)
            self.take_from(bucket, ticket.token)
            ticket = bucket.first
        bucket.room = room
        return taken


@final
class Groups(Gatherer):
    def may_form(self, activity: Activity) -> bool:
        return self.may_go()

    def form(self, activity: Activity, bucket: Bucket) -> None:
        for token in self.take_load(bucket):
            assert token.ticket is not None
            activity.end_patience(token)
            self.size += 1
            token.ticket.token = token
            self.line.add(token.ticket)
        self.reconsider(bucket)
        self.wake()


@final
class Batches(Gatherer):
    def may_form(self, activity: Activity) -> bool:
        return activity.has_place() and self.may_go()

    def form(self, activity: Activity, bucket: Bucket) -> None:
        members = self.take_load(bucket)
        for member in members:
            activity.spend(member)
        first = members[0]
        self.cases.allow(1, activity.site)
        batch = self.cases.copy(first)
        batch.priority = first.priority
        batch.arrived = first.arrived
        batch.state = QUEUED
        kin_of(batch).is_batch = True
        batch.extras().gathered = members
        if first.extra is not None and first.extra.deadline is not None and first.extra.deadline.slot >= 0:
            batch.extras().deadline = deadline = first.extra.deadline
            deadline.token = batch
            first.extra.deadline = None
        for member in members:
            self._pack(activity, batch, member)
        activity.enrol(batch)
        if bucket.filling is not None:
            bucket.filling.extras().fills_from = None
        bucket.filling = batch if bucket.room > 0 else None
        if bucket.room > 0:
            batch.extras().fills_from = bucket
        self.reconsider(bucket)
        self.kernel.note("create", batch, self.name)
        self.let_in(activity, batch)

    def _pack(self, activity: Activity, batch: Token, member: Token) -> None:
        activity.collect(member)
        member.state = CARRIED
        load(batch, member)

    def top_up(self, activity: Activity, bucket: Bucket, token: Token, amount: i64) -> bool:
        batch = bucket.filling
        if batch is None or amount > bucket.room or not self.may_go():
            return False
        bucket.room -= amount
        token.claim = None
        activity.count_waiting(1.0)
        gathered = batch.extras().gathered
        assert gathered is not None
        gathered.append(token)
        self._pack(activity, batch, token)
        # The batch's present wait is counted later, as a whole, and this member wasn't there for the part so far.
        so_far = Token(0, 0, 0.0, 0)
        activity.spend_for(so_far, batch)
        token.add_times(so_far, -1.0)
        return True

    def seal(self, token: Token) -> None:
        bucket = token.extras().fills_from
        if bucket is not None:
            token.extras().fills_from = bucket.filling = None
            self.reconsider(bucket)
