"""Every statistic of a run, as a tree whose leaves are still the live counters, levels and tallies."""

from collections.abc import Iterator
from functools import partial, singledispatch
from typing import Any

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.appointments import Appointments
from modeler.engine.blocks.base import Instant, Station, WorkStation
from modeler.engine.blocks.conveyor.conveyor import Conveyor
from modeler.engine.blocks.sink import Sink
from modeler.engine.blocks.source import Source
from modeler.engine.blocks.split_unbatch_cancel import Multiplier
from modeler.engine.blocks.stores.pull import Pull
from modeler.engine.blocks.subprocess import Subprocess
from modeler.engine.building.run_context import RunContext
from modeler.engine.core.block import Block
from modeler.engine.reporting.copy_totals import over_copies
from modeler.engine.reporting.cost_figures import cost_figures, lane_cost, material_cost
from modeler.engine.reporting.resource_figures import travel_figures, unit_figures, use_figures
from modeler.engine.reporting.spans import Derived, Span, complement, over_periods, ratio, when_open
from modeler.engine.statistics.grouped_tallies import GroupedTally
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.period_totals import INPUT, OUTPUT
from modeler.engine.statistics.source_cases import SourceCases
from modeler.engine.statistics.tallies import Tally
from modeler.engine.statistics.visits import VisitStatistics
from modeler.engine.zones.subsets import Part, Subset
from modeler.model.elements.base import Element, SharedAsset
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.zones import Zone
from modeler.model.figure_specs import CASE_TIME_PARTS
from modeler.model.model import ASSET_SECTIONS
from modeler.model.natural_order import natural_key

Figures = dict[str, Any]
"""A tree by name, of counters, levels, tallies, derived figures and further `Figures`."""

CASE_FIGURES = ("cycle_time", *CASE_TIME_PARTS, "transaction_time", "cost")
_CALCULATION_FIGURES = ("input", "output", "total", "per_token", "request_input", "request_total", "request_output")


def all_figures(run: RunContext) -> Figures:
    """Returns the run's tree of figures. Partitions and label values turn up over time, so ask again for those."""
    cases, model = run.cases, run.expansion.model

    def of_block(block: Element) -> Figures:
        return block_figures(run.blocks[block.name]) | _when_open(run, block.name)

    def of_asset(asset: SharedAsset) -> Figures:
        return asset_figures(asset, run) | _when_open(run, asset.name)

    figures: Figures = {
        "cases": {
            "created": cases.created,
            "finished": lambda span: span.total(cases.finished),
            **({"lost": cases.lost} if run.features.loss_sinks else {}),
            "content": cases.content,
            **{name: getattr(cases, name) for name in CASE_FIGURES},
        },
        "blocks": {block.name: over_copies(run, block, of_block) for block in model.blocks},
        **{
            section: {asset.name: over_copies(run, asset, of_asset) for asset in getattr(model, section)}
            for section in ASSET_SECTIONS
        },
        "variables": {name: each.level for name, each in run.variables.items() if name not in run.features.non_numeric},
    }
    extras = {
        "flows": _flows(run),
        "costs": cost_figures(run),
        "lanes": {lane.name: _lane(run, lane.name) for lane in model.lanes},
        "tallies": dict(run.tallies),
        "service_levels": {name: _service_level(figure) for name, figure in run.service_levels.items()},
        "by": {grouping.label.name: _by_value(run, at) for at, grouping in enumerate(run.groupings)},
    }
    return figures | {name: section for name, section in extras.items() if section}


def with_periods(figures: Figures, run: RunContext, now: int) -> Figures:
    """Adds the `over` branch, if the model asks for one. It can be read only until the run goes on."""
    breakdown = run.registry.periods
    return figures if breakdown is None else figures | {"over": over_periods(figures, breakdown, now)}


def _visit_figures(visits: VisitStatistics, prefix: str = "") -> Figures:
    return {
        f"{prefix}input": lambda span: span.visits(visits, INPUT),
        f"{prefix}output": lambda span: span.visits(visits, OUTPUT),
        f"{prefix}content": visits,
        f"{prefix}staytime": visits.staytime,
    }


def _visit_and_request_figures(members: VisitStatistics, requests: VisitStatistics) -> Figures:
    return _visit_figures(members) | _visit_figures(requests, "request_")


def block_figures(block: Block) -> Figures:
    if isinstance(block, Instant):
        stays = Tally(1.0)
        stays.zeros, stays.zeros_from = int(block.visits.total), [block.visits]
        output = block.departures if isinstance(block, Multiplier) else block.visits
        figures = {"input": block.visits, "output": output, "content": Level(1.0, 0.0), "staytime": stays}
        if isinstance(block, Source) and isinstance(block.arrivals, Appointments):
            figures["no_shows"] = block.arrivals.no_shows
        if isinstance(block, Source) and (cases := block.origin.cases) is not None:
            figures["cases"] = _of_source(cases)
        return figures | ({"cycle_time": block.cycle_time} if isinstance(block, Sink) else {})
    assert isinstance(block, Station | Subprocess)
    waits: Figures = {"waiting": block.waiting, "wait": block.wait} if isinstance(block, WorkStation) else {}
    if isinstance(block, Activity) and block.travel and (carriage := block.travel.carriage):
        waits["distance"] = lambda span: span.total(carriage.traffic)
    if isinstance(block, Conveyor):
        waits |= _belt_figures(block)
    if isinstance(block, Activity) and block.setup and isinstance(changeovers := block.setup.way.target, Activity):
        waits["changeover"] = changeovers.visits.staytime
    return _visit_figures(block.visits) | waits | ({"pulled": block.pulled} if isinstance(block, Pull) else {})


def _belt_figures(conveyor: Conveyor) -> Figures:
    return {
        "occupied": conveyor.occupied,
        "blocked": conveyor.blocked,
        "held": ratio(lambda span: span.integral(conveyor.held), lambda span: span.length),
        "utilization": ratio(lambda span: min(span.count(conveyor.needed), span.length), lambda span: span.length),
    }


def _of_source(cases: SourceCases) -> Figures:
    return {
        "finished": lambda span: span.total(cases.finished),
        "content": cases.content,
        "cycle_time": cases.cycle_time,
    }


def _when_open(run: RunContext, name: str) -> Figures:
    if (hours := run.open_hours.get(name)) is None:
        return {}

    def mean(level: Level) -> Derived:
        # No `Ratio`, since the means of several levels add up.
        return when_open(ratio(lambda span: span.integral(level), lambda span: span.length), hours).__call__

    waiting = run.waiting(name) if name in run.blocks else run.requests(name)
    return {
        "time_open": ratio(lambda span: span.total(hours.open_time), lambda span: span.length),
        "waiting_when_open": mean(waiting),
        "content_when_open": mean(run.visits(name)),
    }


def _lane(run: RunContext, name: str) -> Figures:
    blocks = [run.blocks[block.name] for block in run.model.blocks if getattr(block, "lane", None) == name]
    queues = [
        each.waiting if isinstance(each, Activity) else each.visits for each in blocks if isinstance(each, Station)
    ]
    visits = [block.visits for block in blocks if isinstance(block, Activity)]
    return {
        "work": run.lane_work(name),
        "wait": lambda span: sum(map(span.integral, queues)) / run.ticks_per_unit,
        "cost": lane_cost(run, name),
        "visits": lambda span: sum(span.visits(each, INPUT) for each in visits),
    }


def _flows(run: RunContext) -> Figures:
    figures: Figures = {}
    for flow in filter(None, map(run.expansion.model.by_id.get, run.timed_flows)):
        name, twins = flow.label, 1
        while name in figures:
            name = f"{flow.label} ({(twins := twins + 1)})"
        figures[name] = over_copies(run, flow, lambda each: block_figures(run.timed_flows[each.id]))
    return figures


@singledispatch
def asset_figures(asset: SharedAsset, run: RunContext) -> Figures:
    """The figures of a shared asset. Each kind of asset registers its own."""
    raise NotImplementedError(f"No figures are registered for {type(asset).__name__}.")


@asset_figures.register
def _zone(declared: Zone, run: RunContext) -> Figures:
    zone = run.zones[declared.name]
    return {
        **_visit_and_request_figures(zone.members, zone.requests),
        "subsets": {each.name: _subset(each) for each in zone.subsets},
    }


def _subset(subset: Subset) -> Figures:
    figures = _part(subset, subset.parts[0])
    if subset.partition_by:
        parts = sorted(subset.parts[1:], key=lambda part: natural_key(part.name))
        figures["partitions"] = {part.name: _part(subset, part) for part in parts}
    return figures


def _part(subset: Subset, part: Part) -> Figures:
    calculations = {
        name: {figure: getattr(total, figure) for figure in _CALCULATION_FIGURES}
        for name, total in zip(subset.calculations, part.totals, strict=True)
    }
    return {**_visit_and_request_figures(part.members, part.requests), "calculations": calculations}


@asset_figures.register
def _resource(resource: Resource, run: RunContext) -> Figures:
    own, *allocated = pools = run.pools[resource.name]
    figures = _visit_and_request_figures(run.visits(resource.name), run.requests(resource.name))
    figures |= use_figures(run, resource, pools) | travel_figures(own) | unit_figures(own)
    if resource.allocations:
        figures["allocations"] = {
            allocation.lane: _visit_and_request_figures(pool.usage, pool.requests)
            | use_figures(run, resource, [pool])
            | unit_figures(pool)
            for allocation, pool in zip(resource.allocations, allocated, strict=True)
        }
    return figures


@asset_figures.register
def _material(declared: Material, run: RunContext) -> Figures:
    material = run.materials[declared.name]
    requests = material.requests
    return {
        "stock": material.stock,
        "on_order": material.on_order,
        "orders": material.orders,
        "consumed": material.consumed,
        "cost": partial(material_cost, material),
        **_visit_figures(requests, "request_"),
        "waiting_for_stock": material.short,
        "wait_for_stock": ratio(
            lambda span: span.integral(material.short) / run.ticks_per_unit, lambda span: span.visits(requests, INPUT)
        ),
        "fill_rate": complement(
            ratio(lambda span: span.count(material.unfilled), lambda span: span.visits(requests, INPUT))
        ),
    }


def _service_level(met: Tally) -> Figures:
    def count(span: Span) -> int:
        return span.tally(met).count()

    def within(span: Span) -> int:
        return round(span.tally(met).moments()[2] * count(span)) if count(span) else 0

    return {"count": count, "within": within, "share": ratio(within, count)}


def _grouped(run: RunContext) -> Iterator[tuple[tuple[str, ...], GroupedTally]]:
    yield from ((("cases", name), getattr(run.cases, name)) for name in CASE_FIGURES)
    for name in (declared.name for declared in run.expansion.model.blocks):
        block = run.blocks[run.copies.names.get(name, [name])[0]]  # The copies of a block share their groups.
        if isinstance(block, WorkStation):
            yield ("blocks", name, "wait"), block.wait
        elif isinstance(block, Sink):
            yield ("blocks", name, "cycle_time"), block.cycle_time
    yield from ((("tallies", name), figure) for name, figure in run.tallies.items())
    yield from ((("service_levels", name), figure) for name, figure in run.service_levels.items())


def _by_value(run: RunContext, position: int) -> Figures:
    names = list(run.groupings[position].names)
    by_value: Figures = {name: {} for name in sorted(names, key=natural_key)}
    for path, figure in _grouped(run):
        for index, tally in figure.by[position].used():
            branch = by_value[names[index]]
            for step in path[:-1]:
                branch = branch.setdefault(step, {})
            branch[path[-1]] = _service_level(tally) if path[0] == "service_levels" else tally
    return by_value
