"""Input queues that collect tokens into batches or groups."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.blocks.activity.collectors import Bucket, Collector, bucket_of
from modeler.engine.core.activations import Event
from modeler.engine.core.fixed_point import ENDLESS, ONE, capped_sum, format_amount
from modeler.engine.core.flow import Flow
from modeler.engine.evaluation.containers import Slot
from modeler.engine.evaluation.values import items_of
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.tokens.relations import load, relations_of
from modeler.engine.tokens.token import CARRIED, NO_TOKEN, QUEUED, Token
from modeler.expressions.catalogue import TAKEN

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.calendars import Calendar
    from modeler.engine.evaluation.formula import Formula

# The marks of an entry. A bucket goes by the sizes of its first entry.
AMOUNT: Final = 0
SIZE: Final = 1
SMALLEST: Final = 2
ENOUGH: Final = 3
"""With so much it goes without waiting. That is its size, unless the collection names less."""

_TRIES_AT_EACH_END: Final = 50


@final
class Load:
    """The tokens that would go together where some may be refused, and the room that they leave."""

    def __init__(self, room: i64) -> None:
        self.tokens: Final[list[Token]] = []
        self.room = room
        self.is_full = False
        """Whether a token that was accepted did not fit."""


class Gatherer(Collector):
    """The base of batches and groups: it collects tokens with the same key up to a number or an amount."""

    def __init__(self, context: BuildContext, discipline: Discipline, rank: i64) -> None:
        super().__init__(context, discipline, rank)
        self.by: Final[Formula | None] = context.optional("by")
        self.amount: Final[Formula | None] = context.optional("amount")
        self.full_size: Final[Formula | None] = context.optional("size")
        self.min_size: Final[Formula | None] = context.optional("min_size")
        self.enough: Final[Formula | None] = context.optional("enough")
        self.batch_wait: Final[Formula | None] = context.optional("max_wait")
        self.when: Final[Formula | None] = context.optional("when")
        self.calendar: Final[Calendar | None] = context.calendar()
        self.taken: Final = Slot()
        self.accept: Final[Formula | None] = context.reading(TAKEN, self.taken).optional("accept")
        self.accept_changes: i64 = 0
        """How often what `accept` reads had changed when the buckets were last considered."""
        self.picks_load = self.amount is not None and self.min_size is not None
        """Whether a load passes over tokens that don't fit, so as to reach the smallest size."""
        self.marks = vec[i64]([0, 0, 0, 0])
        """The marks last worked out, which the next token shares if its own are equal."""

    def serve(self, activity: Activity) -> None:
        super().serve(activity)
        if self.when is not None:
            self.when.watch(self)
        if self.calendar is not None:
            self.calendar.watch(self)
        if self.accept is not None:
            # That signal is for `filter(taken, ...)`, and would have every bucket walked at each move of any token.
            self.accept.signals = [each for each in self.accept.signals if each is not self.kernel.tokens_changed]
            self.accept.watch(self)

    def test(self) -> None:
        if self.accept is not None:
            changes: i64 = 0
            for signal in self.accept.signals:
                changes += signal.changes
            if changes != self.accept_changes:
                self.accept_changes = changes
                for bucket in list(self.buckets.values()):
                    self.reconsider(bucket)
            self._confirm_first()
        super().test()

    def relabel(self, token: Token) -> None:
        bucket = bucket_of(token)
        if self.accept is not None and bucket is not None and bucket.collector is self:
            self.reconsider(bucket)

    def _confirm_first(self) -> None:
        """Drops complete buckets from the front until one still is, since other tokens may have changed meanwhile."""
        while True:
            proxy = self.complete.first
            bucket = None if proxy is None else bucket_of(proxy.token)
            if bucket is None or self.is_complete(bucket):
                return
            self.reconsider(bucket)

    def accepts(self, token: Token, taken: list[Token]) -> bool:
        if self.accept is None:
            return True
        self.taken.content = items_of(list(taken))
        is_accepted = self.accept.holds(token)
        self.taken.content = ""
        return is_accepted

    def accepted_load(self, bucket: Bucket, start: QueueEntry) -> Load:
        """The tokens from this entry on that fit, and that `accept` lets go together."""
        found = Load(start.marks[SIZE])
        entry: QueueEntry | None = start
        while entry is not None and found.room > 0:
            if self.accepts(entry.token, found.tokens):
                if entry.need <= found.room:
                    found.tokens.append(entry.token)
                    found.room -= entry.need
                else:
                    found.is_full = True
                    if not self.picks_load:
                        break
            entry = entry.next
        return found

    def _is_ready(self, bucket: Bucket, start: QueueEntry) -> bool:
        found, marks = self.accepted_load(bucket, start), start.marks
        amount = marks[SIZE] - found.room
        if not found.tokens or (self.picks_load and amount < min(marks[SMALLEST], marks[SIZE])):
            return False
        return found.is_full or self.is_enough(marks, amount, bucket.overdue > 0)

    def is_in_hours(self) -> bool:
        return self.calendar is None or self.calendar.is_open

    def may_go(self) -> bool:
        return self.is_in_hours() and (self.when is None or self.when.holds(NO_TOKEN))

    def key_of(self, token: Token) -> object:
        return None if self.by is None else self.by.key(token)

    def marks_of(self, token: Token) -> vec[i64]:
        amount = ONE if self.amount is None else self.amount.amount(token)
        size, formula = ENDLESS, self.full_size
        if formula is not None:
            size = formula.amount(token) if self.amount is not None else min(formula.count(token), 9 * ONE * ONE) * ONE
            if amount > size:
                cause = f"It gives {format_amount(size)}, and this token alone counts for {format_amount(amount)}."
                raise formula.error(cause, token)
        smallest = i64(0) if self.min_size is None else self.min_size.amount(token)
        enough = size if self.enough is None else min(max(self.enough.amount(token), smallest), size)
        last = self.marks
        if last[AMOUNT] != amount or last[SIZE] != size or last[SMALLEST] != smallest or last[ENOUGH] != enough:
            self.marks = vec[i64]([amount, size, smallest, enough])
        return self.marks

    def is_enough(self, marks: vec[i64], amount: i64, overdue: bool) -> bool:
        return amount >= marks[ENOUGH] or (self.fewer_will_do(marks, overdue) and amount >= marks[SMALLEST])

    def fewer_will_do(self, marks: vec[i64], overdue: bool) -> bool:
        return overdue if self.batch_wait is not None else self.min_size is not None or marks[SIZE] == ENDLESS

    def is_complete(self, bucket: Bucket) -> bool:
        if bucket.first is None or not self.is_enough(bucket.first.marks, bucket.amount, bucket.overdue > 0):
            return False
        return not (self.picks_load or self.accept is not None) or self._start_of_load(bucket) is not None

    def _reaches_smallest(self, bucket: Bucket, entry: QueueEntry) -> bool:
        room, fitting = entry.marks[SIZE], bucket.find(entry.previous, entry.marks[SIZE], ENDLESS)
        while fitting is not None:
            room -= fitting.need
            if entry.marks[SIZE] - room >= min(entry.marks[SMALLEST], entry.marks[SIZE]):
                return True
            fitting = bucket.find(fitting, room, ENDLESS)
        return False

    def _start_of_load(self, bucket: Bucket) -> QueueEntry | None:
        """The first entry from which enough fit and are accepted. Of a long queue it tries the ends."""
        entry, tried = bucket.first, i64(0)
        while entry is not None:
            if self._reaches_smallest(bucket, entry) if self.accept is None else self._is_ready(bucket, entry):
                return entry
            tried += 1
            if tried == _TRIES_AT_EACH_END and bucket.size > 2 * _TRIES_AT_EACH_END:
                entry = bucket.entries(_TRIES_AT_EACH_END, True)[-1]
            else:
                entry = entry.next
        return None

    def completes(self, token: Token, flow: Flow) -> bool:
        if self.awake or self.queue.size or not self.may_go():
            return False
        marks, bucket = self.marks_of(token), self.buckets.get(self.key_of(token))
        if bucket is None or bucket.first is None:
            return self.is_enough(marks, marks[AMOUNT], False) and self.accepts(token, [])
        if not self.is_enough(bucket.first.marks, capped_sum(bucket.amount, marks[AMOUNT]), bucket.overdue > 0):
            return False
        if not self.picks_load and self.accept is None:
            return True
        trial = self.discipline.issue(token, token.priority, self.kernel.serial + 1)
        trial.marks, trial.need = marks, marks[AMOUNT]
        bucket.add(trial)
        has_load = self._start_of_load(bucket) is not None
        bucket.remove(trial)
        self.kernel.entries.retire(trial)
        return has_load

    def receive(self, activity: Activity, token: Token, flow: Flow, at_once: bool) -> None:
        marks, bucket = self.marks_of(token), self.bucket_for(self.key_of(token))
        if self.top_up(activity, bucket, token, marks[AMOUNT]):
            return
        bucket.amount = capped_sum(bucket.amount, marks[AMOUNT])
        if bucket.amount == ENDLESS:
            raise activity.site.error("The amounts that wait here add up to more than 9e12.", token.id)
        entry = self.issue(activity, token)
        entry.marks, entry.need = marks, marks[AMOUNT]
        bucket.add(entry)
        if self.batch_wait is not None:
            token.extras().batch_timer = self.kernel.set_timer(self, self.batch_wait.due(token), token)
        self.reconsider(bucket)

    def top_up(self, activity: Activity, bucket: Bucket, token: Token, amount: i64) -> bool:
        """Puts the token in a short batch that hasn't started, if there is one."""
        return False

    def fire(self, event: Event) -> None:
        token = event.token
        assert token is not None
        entry, bucket = token.entry, bucket_of(token)
        assert entry is not None and bucket is not None
        entry.overdue = True
        bucket.overdue += 1
        self.reconsider(bucket)

    def take_from(self, bucket: Bucket, token: Token) -> None:
        entry, extra = token.entry, token.extra
        assert entry is not None
        bucket.amount -= entry.marks[AMOUNT]
        bucket.overdue -= i64(entry.overdue)
        if extra is not None and extra.batch_timer is not None:
            self.kernel.cancel(extra.batch_timer)
            extra.batch_timer = None
        self.unqueue(token)

    def take_load(self, bucket: Bucket) -> list[Token]:
        """Takes the tokens that go together out of a complete bucket, and leaves the spare space in `bucket.room`."""
        taken: list[Token] = []
        entry = self._start_of_load(bucket) if self.picks_load or self.accept is not None else bucket.first
        if self.accept is not None and entry is not None:
            found = self.accepted_load(bucket, entry)
            for token in found.tokens:
                self.take_from(bucket, token)
            bucket.room = found.room
            return found.tokens
        room = i64(0) if entry is None else entry.marks[SIZE]
        while entry is not None and entry.need <= room:
            room -= entry.need
            following = bucket.find(entry, room, ENDLESS) if self.picks_load else entry.next
            taken.append(entry.token)
            self.take_from(bucket, entry.token)
            entry = following
        bucket.room = room
        return taken


@final
class Groups(Gatherer):
    """An input queue that holds tokens until a group is complete, and then lets them take places one by one."""

    def may_form(self, activity: Activity) -> bool:
        return self.may_go()

    def form(self, activity: Activity, bucket: Bucket) -> None:
        for token in self.take_load(bucket):
            assert token.entry is not None
            activity.cancel_max_wait(token)
            self.size += 1
            token.entry.token = token
            self.queue.add(token.entry)
        self.reconsider(bucket)
        self.wake()


@final
class Batches(Gatherer):
    """An input queue that packs tokens into a new batch token, which takes one place."""

    def may_form(self, activity: Activity) -> bool:
        return activity.has_place() and self.may_go()

    def form(self, activity: Activity, bucket: Bucket) -> None:
        members = self.take_load(bucket)
        for member in members:
            activity.accrue_time(member)
        first = members[0]
        self.cases.allow(1, activity.site)
        batch = self.cases.copy(first)
        batch.priority = first.priority
        batch.arrived = first.arrived
        batch.state = QUEUED
        relations_of(batch).is_batch = True
        batch.extras().gathered = members
        if first.extra is not None and first.extra.deadline is not None and first.extra.deadline.slot >= 0:
            batch.extras().deadline = deadline = first.extra.deadline
            deadline.token = batch
            first.extra.deadline = None
        for member in members:
            self._pack(activity, batch, member)
        if activity.has_events:
            activity.listen(batch)
        activity.add_occupant(batch)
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
        gathered = batch.extras().gathered
        assert gathered is not None
        if not self.accepts(token, gathered):
            return False
        bucket.room -= amount
        token.request = None
        activity.count_waiting(1.0)
        gathered.append(token)
        self._pack(activity, batch, token)
        # The batch's present wait is counted later, as a whole, and this member wasn't there for the part so far.
        so_far = Token(0, 0, 0.0, 0)
        activity.accrue_time_to(so_far, batch)
        token.add_times(so_far, -1.0)
        return True

    def seal(self, token: Token) -> None:
        bucket = token.extras().fills_from
        if isinstance(bucket, Bucket):
            token.extras().fills_from = bucket.filling = None
            self.reconsider(bucket)
