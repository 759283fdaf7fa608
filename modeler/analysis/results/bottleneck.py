"""Finds the bottleneck: what causes the most waiting in its open hours."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from modeler.engine.reporting.results import Results
from modeler.model.acquired_units import AcquiredUnits
from modeler.model.checks.known_names import requested
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity, Conveyor, Pull, Store, Transport, Unbatch
from modeler.model.elements.collections import Join
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.zones import Zone
from modeler.model.equipment import resources_kept_if_blocked
from modeler.model.loads.means import Means
from modeler.model.material_use import held_for, needed_with, perhaps_needed_with
from modeler.model.model import Model
from modeler.model.pulling import vehicle_blocks, where_cases_wait
from modeler.model.reachability import reached
from modeler.model.requesters import makes_batches, requesters

_SATURATED = 0.85
_MOSTLY = 0.75
_UNEVEN_LOAD, _UNEVEN_QUEUE = 0.15, 3
"""A copy stands out if its load is that much above the others' mean or, without a load, its queue that many times."""
_LEAST_REPAIR_WAIT, _LONG_REPAIR_WAIT, _VERY_LONG_REPAIR_WAIT = 0.02, 0.1, 0.25
_AT_WORK = ("processing", "setup", "wrap_up", "travelling_empty", "travelling_loaded")
_STOPPED = ("down", "maintenance")


class OneCopy(NamedTuple):
    """The copy of a process in which an element is much busier than in the others."""

    number: int
    others_waiting: float
    """How many tokens wait in all the other copies together."""
    others_load: float
    """The mean load of the other copies."""


class Scarce(NamedTuple):
    """A resource, a zone, a conveyor or an activity's places, for which tokens may have to wait."""

    element: Element
    waiting: float
    """How many tokens wait for it on average, while it is open."""
    time_open: float
    """The share of the time in which it is open."""
    load: float | None
    """The share of its capacity that is at work or stopped while it is open, where that is known."""
    present: float
    """How many tokens wait for it or have it on average, open or not."""
    states: Mapping[str, float] = {}
    """The share of its open time in each state, for a resource's busiest pool or for places with changeovers."""
    awaiting_repair: float = 0
    """The share of its open time in which its stops wait for their repairers. That is part of its load."""
    holds_up: "Scarce | None" = None
    """For a bottleneck whose queue forms elsewhere: where it does."""
    copy: OneCopy | None = None
    """The copy that the queue, the load and the states are of, if they are not those of all copies together."""

    @property
    def waiting_caused(self) -> float:
        return (self.waiting + (self.copy.others_waiting if self.copy else 0)) * self.time_open

    @property
    def is_saturated(self) -> bool:
        return (self.load or 0) >= _SATURATED

    @property
    def stopped(self) -> float:
        return sum(self.states.get(state, 0) for state in _STOPPED)

    @property
    def occupancy(self) -> float:
        """The share of its capacity that is not free, whether or not it is at work."""
        return min((self.load or 0) + self.states.get("blocked", 0) + self.states.get("waiting", 0), 1)

    @property
    def has_usual_queue(self) -> bool:
        """Whether its occupancy can explain its queue: at most twice that of a single server with random times."""
        return self.waiting * (1 - self.occupancy) <= 2 * self.occupancy**2

    @property
    def is_plain(self) -> bool:
        """Whether it hardly does anything but process or stand idle."""
        return sum(share for state, share in self.states.items() if state not in ("processing", "idle")) < 0.005


class Collecting(NamedTuple):
    """A block at which tokens wait for a batch, a partner or a gate, to pull others or to be pulled."""

    element: Activity | Pull | Store
    waiting: float
    """How many tokens wait there on average, for whatever reason."""
    collecting: float
    """An estimate of how many of those wait for their collection, and not for a place or a resource."""


def bottleneck(model: Model, results: Results) -> Scarce | None:
    """Where tokens wait most, unless that is itself held up by something busier. None if nothing waits."""
    scarce = {each.element.name: each for each in _scarce(model, results)}
    explained = set(_explained_by_lack(model, results, scarce))
    queues = (each for name, each in scarce.items() if name not in explained)
    longest = max(queues, key=lambda each: each.waiting_caused, default=None)
    if longest is None or not longest.waiting_caused:
        return None
    saturated = [each for each in scarce.values() if each.is_saturated]
    filling = _filling(longest, scarce) if isinstance(longest.element, Zone) else None
    names = reached([(filling or longest).element.name], lambda name: _held_up_by(model, name, scarce))
    causes = [each for name, each in scarce.items() if name in names]
    causes = [each for each in causes if each.states.get("blocked", 0) <= (each.load or 0)] or causes
    if isinstance(longest.element, Zone) and not filling:
        causes = saturated or causes
    found = max(causes, key=lambda each: (round(each.load or 0, 2), not each.is_plain, each.waiting_caused))
    if repairer := _overloaded_repairer(found, scarce):
        return repairer._replace(holds_up=longest)
    is_cause = found.occupancy >= 0.5 and longest.waiting_caused > 2 * found.waiting_caused
    return found._replace(holds_up=longest) if is_cause else found


def _filling(zone: Scarce, scarce: Mapping[str, Scarce]) -> Scarce | None:
    """The resource that is hardly ever free and whose queue would fill most of a zone, if there is one."""
    taken = (each for each in scarce.values() if isinstance(each.element, Resource) and each.occupancy >= _SATURATED)
    longest = max(taken, key=lambda each: each.waiting_caused, default=None)
    members = zone.present - zone.waiting_caused
    return longest if longest and longest.waiting_caused >= _MOSTLY * members else None


def _overloaded_repairer(stopped: Scarce, scarce: Mapping[str, Scarce]) -> Scarce | None:
    """A resource for which this one's stops wait long, and that is busier than this would be without that wait."""
    if not isinstance(stopped.element, Resource) or stopped.awaiting_repair < _LONG_REPAIR_WAIT:
        return None
    own_load = (stopped.load or 0) - stopped.awaiting_repair
    others = (scarce[name] for name in repairers_of(stopped.element) if name in scarce and name != stopped.element.name)
    busiest = max(others, key=lambda each: each.load or 0, default=None)
    if busiest is None or (busiest.load or 0) <= own_load:
        return None
    return busiest if busiest.is_saturated or stopped.awaiting_repair >= _VERY_LONG_REPAIR_WAIT else None


def repairers_of(resource: Resource) -> list[str]:
    return list(dict.fromkeys(name for stop in resource.failures for name in requested(stop.resources)))


def awaiting_repair(model: Model, results: Results) -> list[Scarce]:
    """The resources that lose time worth having by waiting for repairers, the one that loses most first."""
    found = [
        each
        for each in _scarce(model, results)
        if each.awaiting_repair >= max(_LEAST_REPAIR_WAIT, each.stopped / 5) and each.waiting >= 0.005
    ]
    return sorted(found, key=lambda each: -each.awaiting_repair)


def _explained_by_lack(model: Model, results: Results, scarce: Mapping[str, Scarce]) -> Iterator[str]:
    """What has a queue because of a material.

    That queue mostly lacks stock or is longer than its occupancy explains, or tokens that wait mostly hold the units.
    """
    acquired, short = AcquiredUnits(model), short_materials(model, results)
    lacking: dict[str, float] = defaultdict(float)
    for lacked, name in perhaps_needed_with(model, [each.name for each in short]) if short else ():
        lacking[name] += results.statistics["materials"][lacked]["waiting_for_stock"]["mean"]
    for name, waiting in lacking.items():
        if (each := scarce.get(name)) is None or each.occupancy >= _SATURATED:
            continue
        if waiting >= _MOSTLY * each.waiting_caused or not each.has_usual_queue:
            yield name
    for material in short:
        for name in held_for(model, acquired, material.name):
            if name in scarce and scarce[name].states["waiting"] > (scarce[name].load or 0):
                yield name


def short_materials(model: Model, results: Results) -> list[Material]:
    """The materials whose lack holds work up, the longest queue first.

    Not so one that is needed with something saturated: its stock need not cover all who queue for that.
    """
    statistics = results.statistics["materials"]
    saturated = {each.element.name for each in _scarce(model, results) if each.occupancy >= _SATURATED}
    found = [
        material
        for material in model.materials
        if (figures := statistics[material.name])["waiting_for_stock"]["mean"] >= 0.005
        and figures["fill_rate"] is not None
        and figures["fill_rate"] < 0.995
        and saturated.isdisjoint(needed_with(model, material.name))
    ]
    return sorted(found, key=lambda material: -statistics[material.name]["waiting_for_stock"]["mean"])


def longest_collection(model: Model, results: Results, scarce: Scarce | None) -> Collecting | None:
    """The block at which most tokens wait for their collection, if they are more than wait for the bottleneck."""

    def weight(each: Collecting) -> float:
        if not isinstance(getattr(each.element, "collect", None), Join):
            return each.collecting
        # Their partners may be the very tokens that are at the bottleneck.
        branches = max(len(model.flows_to[each.element.name]) - 1, 1)
        return each.collecting / branches - (scarce.present if scarce else 0)

    caused = (scarce.holds_up or scarce).waiting_caused if scarce else 0
    longest = max(_collecting(model, results), key=weight, default=None)
    return longest if longest and weight(longest) > caused else None


def _collecting(model: Model, results: Results) -> Iterator[Collecting]:
    statistics, loads = results.statistics, {each.element.name: each.load for each in _scarce(model, results)}
    for station in where_cases_wait(model):
        content = statistics["blocks"][station.name]["content"]["mean"]
        yield Collecting(station, content, content)
    of_vehicles = vehicle_blocks(model)
    for block in model.blocks:
        if isinstance(block, Activity) and block.collect and block.name not in of_vehicles:
            figures, needs = statistics["blocks"][block.name], [name for name in _needs(block) if name in loads]
            waiting = figures["waiting"]["mean"]
            if block.capacity is not None:
                yield Collecting(block, waiting, waiting * (1 - max(loads.get(n) or 0 for n in (block.name, *needs))))
            else:
                requests = max((statistics["resources"][name]["request_content"]["mean"] for name in needs), default=0)
                yield Collecting(block, waiting, max(waiting - requests * _tokens_per_batch(figures), 0))


def _held_up_by(model: Model, name: str, scarce: Mapping[str, Scarce]) -> Iterator[str]:
    """The names of the blocks, resources and zones for which an element may have to wait in turn."""
    element = model.by_name.get(name)
    if isinstance(element, Activity):
        yield from _needs(element)
        yield from _next_blocks(model, name) if element.wait_for_output else ()
    elif isinstance(element, Conveyor):
        yield from _next_blocks(model, name)
    elif isinstance(element, Resource):
        for block in model.blocks:
            if isinstance(block, Activity):
                yield from needs if name in (needs := _needs(block)) else ()
                yield from _next_blocks(model, block.name) if name in resources_kept_if_blocked(model, block) else ()
        if scarce[name].states.get("waiting", 0) > 0.1:
            yield from (each for each in _used_later(model, name) if each in scarce and scarce[each].is_saturated)


def _next_blocks(model: Model, name: str) -> list[str]:
    return [flow.to for flow in model.flows_from[name] if flow.outlet == "out"]


def _used_later(model: Model, resource: str) -> Iterator[str]:
    """The blocks that tokens may come to from where they get the resource, and what is requested there."""
    takers = (block.name for block in model.blocks if resource in requested(getattr(block, "resources", ())))
    for name in reached(takers, lambda name: _next_blocks(model, name)):
        yield name
        if isinstance(block := model.by_name[name], Transport):
            yield from requested(block.resources)
        elif isinstance(block, Activity):
            yield from requested((*block.resources, *(block.setup.resources if block.setup else ())))


def _needs(activity: Activity) -> list[str]:
    return [request.resource for request in activity.resources if request.resource]


def _when_open(figures: Mapping[str, Any], key: str, level: str) -> float:
    return (figures[key] if key in figures else figures[level]["mean"]) or 0


def _states_of(pool: Mapping[str, Any]) -> dict[str, float]:
    return {state: share or 0 for state, share in pool.get("states_when_open", pool["states"]).items()}


def _load_in(states: Mapping[str, float]) -> float:
    return min(sum(states[state] for state in (*_AT_WORK, *_STOPPED)), 1)


def _tokens_per_batch(figures: Mapping[str, Any]) -> float:
    """From the figures of an activity that collects tokens."""
    return float(figures["staytime"]["count"] / figures["output"]) if figures["output"] else 1


def _tokens_per_request(model: Model, blocks: Mapping[str, Any]) -> dict[str, float]:
    """For each resource that batches request: how many tokens one of its requests stands for, on average."""

    def onward(name: str) -> list[str]:
        return [] if isinstance(model.by_name[name], Unbatch) else _next_blocks(model, name)

    batching = [each.name for each in model.blocks if makes_batches(each)]
    sizes = {name: _tokens_per_batch(blocks[each]) for each in batching for name in reached([each], onward)}
    sizes |= {name: _tokens_per_batch(blocks[name]) for name in batching}
    found = {}
    for name, asking in requesters(model).items() if sizes else ():
        if sum(requests := [blocks[each.name]["output"] for each in asking]):
            found[name] = fmean([sizes.get(each.name, 1) for each in asking], requests)
    return found


def _of_resource(resource: Resource, tokens_each: float, figures: Mapping[str, Any]) -> Scarce:
    pools = (figures, *(figures["allocations"][each.lane] for each in resource.allocations))
    pool = max(pools, key=lambda each: _load_in(_states_of(each)))
    states = _states_of(pool)
    return Scarce(
        resource,
        tokens_each * _when_open(figures, "waiting_when_open", "request_content"),
        figures.get("time_open", 1) or 0,
        _load_in(states) or None,
        tokens_each * (figures["request_content"]["mean"] + figures["content"]["mean"]),
        states,
        pool.get("waiting_for_repair_when_open", pool.get("waiting_for_repair")) or 0,
    )


def _of_zone(zone: Zone, figures: Mapping[str, Any]) -> Scarce:
    waiting, time_open = _when_open(figures, "waiting_when_open", "request_content"), figures.get("time_open", 1)
    return Scarce(zone, waiting, time_open or 0, None, figures["request_content"]["mean"] + figures["content"]["mean"])


def _of_places(block: Activity, places: float, work: float | None, length: float, figures: Mapping[str, Any]) -> Scarce:
    """`places` are those of one copy, `work` is the mean duration, and `length` that of the measured period."""
    places *= len(figures.get("copies", ())) or 1
    waiting, time_open = _when_open(figures, "waiting_when_open", "waiting"), figures.get("time_open", 1) or 0
    offered = places * (length * time_open or 1)
    changeover = figures.get("changeover")
    setup = min(changeover["count"] * (changeover["mean"] or 0) / offered, 1) if changeover else 0
    if block.wait_for_output or block.collect:
        # Its content counts tokens that are only held up, or are the members of one batch.
        load = None if work is None else min(work * figures["output"] / offered + setup, 1)
    else:
        load = (_when_open(figures, "content_when_open", "content") - waiting) / places
    if block.collect:
        waiting *= load or 0  # While it has a free place, tokens wait for their collection and not for it.
    states = {"processing": max(load - setup, 0), "setup": setup} if load and setup else {}
    return Scarce(block, waiting, time_open, load, figures["content"]["mean"], states)


def _of_conveyor(conveyor: Conveyor, length: float, figures: Mapping[str, Any]) -> Scarce:
    """Its queue is that at its entrance, and those that stand still on it."""
    blocked, load, held = figures["blocked"], figures["utilization"] or 0, figures["held"] or 0
    standing = max(blocked["count"] * (blocked["mean"] or 0) / (length or 1), held)
    waiting, present = figures["waiting"]["mean"] + standing, figures["waiting"]["mean"] + figures["content"]["mean"]
    return Scarce(conveyor, waiting, 1, load, present, {"processing": load, "blocked": min(held, 1 - load)})


def _judged(scarce_of: Callable[[Mapping[str, Any]], Scarce], figures: Mapping[str, Any]) -> Scarce:
    """An element over all its copies, or in the one with the longest queue if that stands out."""
    total = scarce_of(figures)
    copies = {int(number): scarce_of(each) for number, each in figures.get("copies", {}).items()}
    if len(copies) < 2:
        return total
    number = max(copies, key=lambda each: (copies[each].waiting_caused, copies[each].load or 0))
    worst = copies.pop(number)
    waiting = sum(each.waiting for each in copies.values())
    load = sum(each.load or 0 for each in copies.values()) / len(copies)
    if worst.load is None:
        stands_out = worst.waiting > _UNEVEN_QUEUE * waiting / len(copies)
    else:
        stands_out = worst.load - load >= _UNEVEN_LOAD
    return worst._replace(present=total.present, copy=OneCopy(number, waiting, load)) if stands_out else total


def _scarce(model: Model, results: Results) -> Iterator[Scarce]:
    statistics, means = results.statistics, Means(model)
    length = results.end_time - (model.run.warmup if results.end_time > model.run.warmup else 0)
    tokens_each = _tokens_per_request(model, statistics["blocks"])
    for resource in model.resources:
        of_resource = partial(_of_resource, resource, tokens_each.get(resource.name, 1))
        yield _judged(of_resource, statistics["resources"][resource.name])
    for zone in model.zones:
        yield _judged(partial(_of_zone, zone), statistics["zones"][zone.name])
    for block in model.blocks:
        if isinstance(block, Activity) and (places := means.of(block.capacity)):
            of_places = partial(_of_places, block, places, means.of(block.duration), length)
            yield _judged(of_places, statistics["blocks"][block.name])
        elif isinstance(block, Conveyor):
            yield _judged(partial(_of_conveyor, block, length), statistics["blocks"][block.name])
