"""The one way in which the window, the reports and the debugger read a run."""

from collections import deque
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from modeler.engine.blocks.base import Instant, Station, WorkStation
from modeler.engine.blocks.conveyor.belt import LENGTH, Belt
from modeler.engine.blocks.conveyor.conveyor import Conveyor
from modeler.engine.blocks.subprocess import Subprocess
from modeler.engine.building.run_context import RunContext
from modeler.engine.core.block import Block
from modeler.engine.core.fixed_point import in_ones
from modeler.engine.evaluation.names import Label
from modeler.engine.reporting import token_reports
from modeler.engine.reporting.copy_totals import over_copies
from modeler.engine.reporting.figure_tree import Figures, all_figures, block_figures
from modeler.engine.reporting.gauges import Gauge, gauge_of, gauge_of_rows
from modeler.engine.reporting.movement_view import MovementView
from modeler.engine.reporting.resource_figures import units_now, use_figures
from modeler.engine.reporting.token_reports import ActivationReport, TokenReport
from modeler.engine.resources.pools import Pool
from modeler.engine.statistics.levels import Level
from modeler.engine.tokens.token import Token
from modeler.model.elements import blocks
from modeler.model.elements.base import SharedAsset
from modeler.model.elements.resources import Resource
from modeler.model.fields import FigurePath


class Counts(NamedTuple):
    """How many tokens wait at a block, are at work there, and are done there. Those who gave up are not done."""

    waiting: int
    busy: int
    done: int


class StopCounts(NamedTuple):
    """How many breakdowns and maintenance stops of a pool have begun, and how many of its units are stopped now."""

    breakdowns: int
    maintenance_stops: int
    stopped: int


class Rider(NamedTuple):
    """A token on a conveyor. Lengths are in the model's unit."""

    token: Token
    front: float
    """How far its front is from the entrance."""
    length: float
    share: float
    """`front` as a share of the belt's length."""
    size: float
    """`length` as a share of the belt's length."""
    is_moving: bool


def _rider(belt: Belt, token: Token, travelled: int, length: int, is_moving: bool) -> Rider:
    share = travelled / belt.ride
    return Rider(token, share * in_ones(belt.length), in_ones(length), share, length / belt.length, is_moving)


class RunView:
    """A read-only view of a run that is at rest. Times are in the model's unit, unless they are called ticks."""

    def __init__(self, run: RunContext) -> None:
        self._run, self._kernel = run, run.kernel
        self.model, self.replication = run.expansion.model, run.replication
        self.expansion, self.copies = run.expansion, run.copies

    @property
    def steps(self) -> int:
        """The number of steps taken, which names the state of the run."""
        return self._kernel.steps

    @property
    def fired(self) -> int:
        """The number of activations processed, with timers and shift changes."""
        return self._kernel.fired

    @property
    def activations(self) -> int:
        """The number of activations processed, without timers and shift changes."""
        return self._kernel.activations

    @property
    def live_tokens(self) -> int:
        return self._run.cases.living

    @property
    def tokens_made(self) -> int:
        return self._run.cases.tokens_made

    @property
    def console(self) -> deque[tuple[float, str]]:
        """The latest lines that log() wrote, each with its time."""
        return self._kernel.console

    @property
    def clock_ticks(self) -> int:
        """The time of the latest activation, in microseconds."""
        return self._kernel.now

    @property
    def clock(self) -> float:
        """The time of the latest activation."""
        return self.in_units(self._kernel.clock)

    @property
    def measured_from(self) -> float:
        """When the statistics last started: at 0, or at the end of the warm-up."""
        return self.in_units(self._run.registry.period.start)

    @property
    def next_ticks(self) -> int:
        """When the next activation is due; later than any time if there is none."""
        return self._kernel.next_time()

    @property
    def due_count(self) -> int:
        """The number of active activations."""
        return self._kernel.event_list.size

    def in_units(self, ticks: float) -> float:
        return ticks / self._run.ticks_per_unit

    def ticks(self, time: float) -> int:
        return self._run.ticks(time)

    def figures(self) -> Figures:
        """The tree of live figures, which `Simulation.read` turns into numbers."""
        return all_figures(self._run)

    @property
    def tree_size(self) -> int:
        """A number that grows when a new partition, label value or unit adds to the tree of figures."""
        return len(self._run.registry.tallies) + len(self._run.units)

    def block_figures(self, name: str) -> Figures:
        """One block's branch of the tree, made afresh. Empty if there is no such block."""
        run, block = self._run, self.model.by_name.get(name)
        if not isinstance(block, blocks.Block):
            return {}
        return over_copies(run, block, lambda each: block_figures(run.blocks[each.name]))

    @property
    def timed_flows(self) -> Collection[str]:
        """The ids of the flows that work as activities."""
        return self._run.timed_flows.keys()

    def block(self, element_id: str) -> Block | None:
        """Returns the run's block for the block or timed flow with this id, as `Token.block` refers to it."""
        element = self.copies.model.by_id.get(element_id)
        return self._run.timed_flows.get(element_id) or (self._run.blocks.get(element.name) if element else None)

    def blocks_for(self, element_id: str, copy: int | None = None) -> list[Block]:
        """The run's blocks for a shape: its own, or in a process with copies that of one copy or of each."""
        return [block for key in self.copies.ids_of(element_id, copy) if (block := self.block(key))]

    def waiting_in(self, element_id: str, copy: int | None = None) -> Level | None:
        """The number of tokens that wait at a shape, in one copy of its process or in all."""
        level = self.waiting_at(self.block(self.copies.ids_of(element_id, copy)[0]))
        return level if level is None or copy is not None else level.part_of or level

    def waiting_at(self, block: Block | None) -> Level | None:
        """The number of tokens that wait at a block. None where none can."""
        return block.waiting if isinstance(block, WorkStation) else block.visits if isinstance(block, Station) else None

    def counts_at(self, block: Block) -> Counts:
        if isinstance(block, Instant):
            return Counts(0, 0, int(block.visits.total))
        assert isinstance(block, Station | Subprocess)
        waiting = int(level.current) if (level := self.waiting_at(block)) else 0
        busy = int(block.visits.current) - (0 if isinstance(block, Conveyor) else waiting)
        return Counts(waiting, busy, int(block.visits.output - block.visits.unserved))

    def riders(self, block: Block | None, time: float, most: int = 10_000) -> list[Rider]:
        """The tokens on a conveyor, first to last, at a time up to the next activation. Empty for any other block.

        Of more than `most` it gives an even sample, which stays the same from moment to moment.
        """
        if not isinstance(block, Conveyor):
            return []
        every = 1 << (max(int(block.belt.riders.size) - 1, 0) // most).bit_length()
        return [_rider(block.belt, *each) for each in block.belt.positions(self._tick_at(time), every)]

    def rider(self, token: Token, time: float) -> Rider:
        """As `riders`, for one token that is on a conveyor."""
        assert isinstance(token.block, Conveyor)
        belt, entry, now = token.block.belt, token.block.entry_on_belt(token), self._tick_at(time)
        travelled = belt.travelled(entry, now)
        return _rider(belt, token, travelled, entry.marks[LENGTH], belt.travelled(entry, now + 1) > travelled)

    def _tick_at(self, time: float) -> int:
        return min(max(self.ticks(time), self.clock_ticks), self.next_ticks)

    def gauge(self, element_id: str, copy: int | None = None) -> Gauge | None:
        """Returns how full a shared asset is now, or None if the run's own model has no asset with this id."""
        rows = self.expansion.members(element_id)
        every = (self.copies.model.by_id[key] for row in rows for key in self.copies.ids_of(row.id, copy))
        if not (assets := [each for each in every if isinstance(each, SharedAsset)]):
            return None
        is_single = len(assets) == 1 and rows[0].id == element_id
        return gauge_of(assets[0], self._run) if is_single else gauge_of_rows(assets, self._run)

    def units_by_state(self, element_id: str) -> dict[str, float]:
        """How many units of a resource are in each state now, over its rows and copies."""
        rows = self.expansion.members(element_id)
        names = (self.copies.model.by_id[key].name for row in rows for key in self.copies.ids_of(row.id))
        return units_now([pool for name in names for pool in self._run.pools.get(name, ())])

    @cached_property
    def movement(self) -> MovementView | None:
        """None in a model without places."""
        return MovementView(self._run) if self.model.places else None

    def pools(self) -> list[Pool]:
        """Every pool, but for the empty own pool of a resource whose units are all allocated to lanes."""
        return [
            pool
            for pools in self._run.pools.values()
            for pool in pools
            if len(pools) == 1 or pool.offered.high or pool is not pools[0]
        ]

    def _resource_of(self, pool: Pool) -> Resource:
        resource = self.copies.model.by_name[pool.resource]
        assert isinstance(resource, Resource)
        return resource

    def pool_figures(self, pool: Pool) -> Figures:
        """The live utilization, states, overtime and cost of this pool alone."""
        return use_figures(self._run, self._resource_of(pool), [pool])

    def path_of(self, pool: Pool) -> FigurePath:
        """The branch of the tree of figures that holds the pool's units."""
        place = self._run.pools[pool.resource].index(pool)
        lane = ("allocations", self._resource_of(pool).allocations[place - 1].lane) if place else ()
        if in_copy := self.copies.places.get(self._resource_of(pool).id):
            return ("resources", in_copy.usual.name, "copies", str(in_copy.number), *lane)
        return ("resources", pool.resource, *lane)

    @cached_property
    def _pools_that_stop(self) -> list[Pool]:
        return [pool for each in self._run.model.resources if each.failures for pool in self._run.pools[each.name]]

    def stop_counts(self) -> dict[str, StopCounts]:
        """The stops so far of each pool that can have any, by its name."""
        return {
            pool.name: StopCounts(int(pool.breakdowns.total), int(pool.maintenance_stops.total), int(pool.down.value()))
            for pool in self._pools_that_stop
        }

    @property
    def label_names(self) -> list[str]:
        return list(self._run.labels)

    def label(self, name: str) -> Label | None:
        return self._run.labels.get(name)

    def labels_of(self, token: Token) -> dict[str, str]:
        return token_reports.labels_of(self._run, token)

    def times_of(self, token: Token) -> dict[str, float]:
        """The parts of a token's time, up to the latest activation."""
        return token_reports.times_of(self._run, token)

    def report(self, token: Token) -> TokenReport:
        return token_reports.report_token(self._run, token)

    def active_activations(self, most: int) -> list[ActivationReport]:
        """Reports the first `most` activations to be due, in order."""
        return token_reports.active_activations(self._run, most)

    def tokens_at_work(self, most: int) -> list[Token]:
        """Returns the tokens among `most` activations of the event list, in no particular order."""
        return [due for due in self._kernel.event_list.entries(most) if isinstance(due, Token)]
