"""The Pull block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.base import Station
from modeler.engine.blocks.measured_station import MeasuredStation
from modeler.engine.blocks.stores.candidates import Candidates, StoreIndex, WaitingTokens
from modeler.engine.blocks.stores.puller_queue import PullerQueue, candidates_for
from modeler.engine.blocks.stores.store import Store
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.core.flow import Flow
from modeler.engine.core.waiters import PULLERS, Signal
from modeler.engine.evaluation.values import items_of
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.keyed_queue import leave_keyed_queue
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.relations import load
from modeler.engine.tokens.token import CARRIED, QUEUED, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.stores.selection import Selection
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.computed_names import NameChoice
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.names import Label
    from modeler.engine.queues.disciplines import Discipline
    from modeler.engine.statistics.tallies import Tally


@final
class Pull(MeasuredStation):
    """The block where a token waits until it can take enough tokens from another block, to carry or to release.

    All Pull blocks have one rank, so that of their pullers the highest priority, and then the earliest, goes first.
    """

    def __init__(self, context: BuildContext, selection: Selection, source: NameChoice) -> None:
        super().__init__(context)
        self.rank = PULLERS
        self.selection: Final = selection
        self.source: Final = source
        self.stations: Final[list[Station]] = []
        """The blocks that it may take from, in the order of the names of `source`."""
        self.likely_sources: Final[list[Station]] = []
        """Those of `stations` that are taken to feed it, where it matters which sinks a token can reach."""
        self.candidates: Final[dict[Station, Candidates]] = {}
        self.priority: Final[Formula] = context.label_or_field("priority")
        self.discipline: Final[Discipline] = context.discipline()
        self.most: Final[Formula | None] = None if context.value("all") else context.formula("max")
        self.fewest: Final[Formula | None] = context.optional("min")
        self.carries: bool = context.value("then") == "carry"
        self.label: Final[Label | None] = context.run.label(context.value("as_")) if context.value("as_") else None
        self.pulled: Final[Tally] = context.run.registry.tally(1.0)
        """How many tokens each puller took."""
        self.due: Final[dict[PullerQueue, None]] = {}
        """The queues of pullers that are to be tested."""
        self.signals: Final[list[Signal]] = []
        """After any of these, all pullers are tested."""
        self.changes: i64 = 0
        for signal in [] if selection.where is None else selection.where.signals:
            self._watch(signal)

    def _watch(self, signal: Signal) -> None:
        signal.watch(self)
        self.signals.append(signal)

    def candidates_at(self, station: Station) -> Candidates:
        found = self.candidates.get(station)
        if found is None:
            if isinstance(station, Store):
                found = StoreIndex(self, station)
            else:
                found = WaitingTokens(self, station)
                self._watch(station.visits)
            self.candidates[station] = found
        return found

    def wait_queues(self) -> list[WaitQueue]:
        return [queue for candidates in self.candidates.values() for queue in candidates.pullers.values()]

    def close(self) -> None:
        self.selection.puller.content = ""

    def arrive(self, token: Token, flow: Flow) -> None:
        token.priority = self.priority.number(token)
        candidates = self.candidates_at(self.stations[self.source.pick(token)])
        most = ENDLESS if self.most is None else self.most.count(token)
        fewest = most if self.most is not None else i64(1)
        if self.fewest is not None:
            fewest = min(self.fewest.count(token), most)
        key = candidates.waiting_key(token)
        entry = self.discipline.stamp(token, token.priority, self.kernel.next_serial())
        entry.need, entry.other_need = fewest, most
        token.state = QUEUED
        self._enqueue(entry, candidates, key)
        self.hold(token)

    def _enqueue(self, entry: QueueEntry, candidates: Candidates, key: object) -> None:
        queue = candidates.pullers.get(key)
        if queue is None:
            queue = PullerQueue(candidates, key)
        queue.add(entry)
        self.reconsider(queue, entry.token)

    def relabel(self, token: Token) -> None:
        entry = token.entry
        if entry is None or token.state != QUEUED:
            return
        candidates = candidates_for(entry)
        key = candidates.waiting_key(token)
        self.discipline.evaluate(entry)
        leave_keyed_queue(entry)
        self._enqueue(entry, candidates, key)
        super().relabel(token)

    def reconsider(self, pullers: WaitQueue, newcomer: Token) -> None:
        """Has the pullers tested, since this puller or candidate has come or has been relabelled."""
        assert isinstance(pullers, PullerQueue)
        pullers.note_change(newcomer)
        self.due[pullers] = None
        self.wake()

    def offer(self) -> QueueEntry | None:
        changes: i64 = 0
        for signal in self.signals:
            changes += signal.changes
        if changes != self.changes or (self.selection.where is not None and self.selection.where.reads_clock):
            self.changes = changes
            for each in self.wait_queues():
                assert isinstance(each, PullerQueue)
                each.note_change(None)
                self.due[each] = None
        best: QueueEntry | None = None
        for queue in list(self.due):
            entry = queue.first_served()
            if entry is None:
                del self.due[queue]
            elif best is None or entry.precedes(best):
                best = entry
        return best

    def admit(self, entry: QueueEntry) -> None:
        puller, candidates = entry.token, candidates_for(entry)
        taken, station = candidates.choose(puller, entry.other_need), candidates.station
        self.hand_out(puller)
        self.kernel.send(puller, self.out)
        self.pulled.record(float(len(taken)), puller.arrived, self.visits.period.holds(puller.arrived))
        if self.label is not None:
            self.label.set(puller, items_of(list(taken)))
        for token in taken:
            station.hand_out(token)
            if self.carries:
                token.state = CARRIED
                load(puller, token)
                self.kernel.note("pull", token, self.name)
            else:
                self.kernel.send(token, station.release_route())
        self.wake()

    def evict(self, token: Token) -> None:
        entry = token.entry
        assert entry is not None
        self.visits.unserved += 1.0
        leave_keyed_queue(entry)
        entry.expire()
        self.accrue_time(token)
        self.depart(token)
