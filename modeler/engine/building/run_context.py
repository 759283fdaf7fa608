"""The run context, which holds all the objects of one run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from modeler.engine.building.model_features import features_of
from modeler.engine.core.fixed_point import ENDLESS, MILLIONTHS, whole
from modeler.engine.core.kernel import Kernel
from modeler.engine.core.waiters import Signal, Waiter
from modeler.engine.errors import Site
from modeler.engine.evaluation.computed_names import NameIndex
from modeler.engine.evaluation.containers import Roster
from modeler.engine.evaluation.formula import Formula
from modeler.engine.evaluation.names import Label, Variable
from modeler.engine.evaluation.nodes import Number
from modeler.engine.evaluation.random_streams import Stream
from modeler.engine.evaluation.tables import CodedTable
from modeler.engine.evaluation.values import from_literal
from modeler.engine.movement.fleets import UnitCursor
from modeler.engine.movement.floor import Floor, Traffic
from modeler.engine.queues.disciplines import first_in_first_out
from modeler.engine.resources.request_classes import RequestClasses
from modeler.engine.resources.unit_memory import UnitMemory
from modeler.engine.resources.units import Unit
from modeler.engine.statistics.calendar_periods import CalendarPeriods
from modeler.engine.statistics.cost_accounts import CostAccount
from modeler.engine.statistics.grouped_tallies import GroupedTally, LabelGrouping
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.period_totals import PeriodBreakdown
from modeler.engine.statistics.registry import Counter, StatisticsRegistry
from modeler.engine.statistics.visits import VisitStatistics
from modeler.engine.tokens.calls import InstanceWatcher
from modeler.engine.tokens.cases import Cases
from modeler.engine.tokens.instances import Dispatcher
from modeler.expressions.catalogue import DEFAULT_LABELS
from modeler.model.elements.places import PLACE
from modeler.model.elements.resources import Resource
from modeler.model.model import SECONDS_PER, kind_in
from modeler.model.snapshot import Snapshot

if TYPE_CHECKING:
    from modeler.engine.calendars import Calendar
    from modeler.engine.core.block import Block
    from modeler.engine.resources.materials import Material
    from modeler.engine.resources.pools import Pool
    from modeler.engine.run_control import StopCondition
    from modeler.engine.statistics.open_hours import OpenHours
    from modeler.engine.zones.zone import Zone

T = TypeVar("T")


class RunContext:
    """All the objects of one run, by name: its kernel, blocks, shared assets, labels and statistics.

    Figures are made on first mention, since an expression may read any.
    """

    def __init__(self, snapshot: Snapshot, replication: int, charted: bool) -> None:
        self.copies = snapshot.copies
        self.model = model = snapshot.copies.model
        """The model with an element for each copy of a process. `expansion.model` has those under one usual name."""
        self.expansion = snapshot.expansion
        self.data = snapshot.data
        self.features = features_of(snapshot)
        self.replication = replication
        self.ticks_per_unit = SECONDS_PER[model.time_unit] * 1e6
        self.kernel = Kernel(self.ticks_per_unit, ENDLESS if model.run.until is None else self.ticks(model.run.until))
        self.registry = StatisticsRegistry(self.kernel, charted)
        if model.statistics_over:
            kinds = list(dict.fromkeys(model.statistics_over))
            periods = CalendarPeriods(list(kinds), model.start_time, self.kernel.until)
            self.registry.periods = PeriodBreakdown(self.kernel, periods)
        self.request_classes = RequestClasses(self.kernel)
        self.dispatcher: Dispatcher | None = None
        if self.features.keeps_instances:
            self.dispatcher = Dispatcher(self.kernel, self.features.shared_messages)
            self.kernel.move_watcher = InstanceWatcher()
            self.kernel.tokens_changed.count_changes()
        self._made: dict[tuple[str, str], Any] = {}
        self.labels: dict[str, Label] = {}
        self.groupings = [
            LabelGrouping(self.label(name), Site(path=("statistics_by",))) for name in model.statistics_by
        ]
        self.cases = Cases(self.kernel, self.registry, self.groupings, self.features.can_be_inactive)
        self.variables = {
            name: Variable(name, self.kernel, self.registry.level(), from_literal(value))
            for name, value in model.variables.items()
        }
        self.units: list[Unit] = []
        self.unit_cursor = UnitCursor()
        if model.places:
            self.label(PLACE)
            self.on_foot = Traffic(self.registry)
            """The trips of the tokens that no travelling unit carries."""
        self.tallies: dict[str, GroupedTally] = {}
        self.service_levels: dict[str, GroupedTally] = {}
        self.rosters: dict[str, Roster] = defaultdict(Roster)
        """The rosters of the blocks and zones whose tokens an expression reads, by name."""
        self.zero = Formula(self.kernel, Site(), Number(0.0), True)
        self.fifo = first_in_first_out(self.kernel.entries)
        self.calendars: dict[str, Calendar] = {}
        self.pools: dict[str, list[Pool]] = defaultdict(list)
        """The pools of each resource: its own, then its allocations in order."""
        self.accounts: dict[str, CostAccount] = {}
        """The costs of each block and timed flow that can have any, by its id."""
        self.repair_account: CostAccount | None = None
        self.materials: dict[str, Material] = {}
        self.zones: dict[str, Zone] = {}
        self.blocks: dict[str, Block] = {}
        self.timed_flows: dict[str, Block] = {}
        """The hidden activity of each timed flow, by the flow's id."""
        self.waiters: list[Waiter] = []
        """The stations, pools and arrival processes, which are searched for tokens and closed with the run."""
        self.open_hours: dict[str, OpenHours] = {}
        """By name, for the activities with a capacity, resources and zones that are not always open."""
        self.offered_when_closed: set[str] = set()
        """The resources whose open hours are not their own shifts. Their states are measured in both."""
        self.stop_condition: StopCondition | None = None

    @cached_property
    def floor(self) -> Floor:
        return Floor([place.name for place in self.model.places], self.label(PLACE), self.features.ways)

    def ticks(self, time: float) -> int:
        return whole(time * self.ticks_per_unit)

    def _once(self, kind: str, name: str, make: Callable[[], T]) -> T:
        if (kind, name) not in self._made:
            self._made[kind, name] = make()
        made: T = self._made[kind, name]
        return made

    def names_in(self, sections: tuple[str, ...]) -> NameIndex:
        """The names of the elements in these lists of the model: the usual ones, and those in each copy."""

        def make() -> NameIndex:
            models = (self.expansion.model, self.model)
            names = (element.name for model in models for section in sections for element in getattr(model, section))
            return NameIndex(kind_in(sections), list(dict.fromkeys(names)))

        return self._once("names", " ".join(sections), make)

    def label(self, name: str) -> Label:
        if name not in self.labels:
            self.labels[name] = Label(name, len(self.labels), name in DEFAULT_LABELS, self.kernel.codes)
            self.kernel.tokens.label_count = len(self.labels)
        return self.labels[name]

    def visits(self, name: str) -> VisitStatistics:
        """Returns the visit statistics of a block, zone or resource. A resource's content is in units."""
        scale = MILLIONTHS if isinstance(self.model.by_name[name], Resource) else 1.0
        return self._once("visits", name, lambda: VisitStatistics(self.registry, scale))

    def requests(self, name: str) -> VisitStatistics:
        return self._once("requests", name, lambda: VisitStatistics(self.registry))

    def waiting(self, name: str) -> Level:
        return self._once("waiting", name, self.registry.level)

    def stock(self, name: str) -> Level:
        return self._once("stock", name, lambda: self.registry.level(MILLIONTHS))

    def on_order(self, name: str) -> Level:
        return self._once("on_order", name, lambda: self.registry.level(MILLIONTHS))

    def lane_work(self, lane: str) -> Counter:
        """Returns the total time of the work that has been done in a lane."""
        return self._once("lane_work", lane, lambda: self.registry.counter(self.ticks_per_unit))

    def staffed(self, resource: str) -> Signal:
        """Returns the signal that is notified when the resource's units on shift, or up, change."""
        return self._once("staffed", resource, Signal)

    def previous(self, name: str) -> Variable:
        """The key that an activity, or a resource, was last set up for."""
        return self._once("previous", name, lambda: Variable("previous", self.kernel, Level(1.0, 0.0), ""))

    def memory(self, name: str) -> UnitMemory:
        # No label's name can hold a bracket, so the hidden ones clash with none.
        labels = self.label(name), self.label(f"[{name}]"), self.label(f"[{name}, earlier]")
        return self._once("memory", name, lambda: UnitMemory(*labels, self.units))

    def figure(self, scale: float) -> GroupedTally:
        return GroupedTally(self.registry, scale, self.groupings)

    def time_figure(self, element_id: str) -> GroupedTally:
        """A new tally of a block's times. Those of its copies keep their groups by label together."""
        first = self._once("time_figures", self.copies.usual_id(element_id), list[GroupedTally])
        first.append(GroupedTally(self.registry, self.ticks_per_unit, self.groupings, first[0] if first else None))
        return first[-1]

    def tally(self, name: str) -> GroupedTally:
        if name not in self.tallies:
            self.tallies[name] = self.figure(1.0)
        return self.tallies[name]

    def table(self, name: str) -> CodedTable:
        return self._once("table", name, lambda: CodedTable(self.features.table(name), self.kernel.codes))

    def stream(self, place: tuple[object, ...], method: str) -> Stream:
        return Stream(self.kernel, repr((self.model.run.seed, self.replication, *place)), method)

    def let_go(self) -> None:
        """Drops the references that rosters, variables and the codes have to tokens."""
        for roster in self.rosters.values():
            roster.tokens.clear()
        for variable in self.variables.values():
            variable.other_value = None
        self.kernel.codes.latest_object = None
