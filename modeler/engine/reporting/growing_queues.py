"""Finds the queues that keep growing, whose waits say more about the length of the run than about the process."""

import re
from collections.abc import Collection
from math import sqrt

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.base import Station, WorkStation
from modeler.engine.blocks.enter_exit_zone import EnterZone
from modeler.engine.blocks.messages import Receive
from modeler.engine.blocks.stores.store import Store
from modeler.engine.building.run_context import RunContext
from modeler.engine.reporting.resource_figures import use_figures
from modeler.engine.reporting.spans import Span
from modeler.engine.reporting.waits import first_listed
from modeler.engine.resources.materials import Material
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.supply import Supply
from modeler.engine.statistics.levels import Level
from modeler.model.checks.faults import quoted
from modeler.model.checks.known_names import requested
from modeler.model.elements.resources import Resource
from modeler.model.material_use import held_for, needed_with
from modeler.model.model import Model
from modeler.model.requesters import makes_batches, requesters

_LEAST_GROWTH = 10
_MOST_WARNINGS = 3
_LEAST_LACK = 0.05
"""A material lacks if its stock does not cover its requests for this share of their waiting, and of the time."""
_MOST_IDLE = 0.15
"""A resource that is idle for more of its open time is not to blame, if it is requested with something scarcer."""


def growth_warnings(run: RunContext, now: int, when: str = "now") -> list[str]:
    """Names the longest few. A block is not named if its queue may be that of a resource or a material that is."""
    start, bounded = run.registry.period.start, _bounded_queues(run.model)
    span = Span(start, now)
    lacking = [name for name, material in run.materials.items() if _lacks(material, span)]
    assets: dict[str, Level] = {name: run.requests(name) for name in (*run.pools, *lacking, *run.zones)}
    growing = {name: level for name, level in assets.items() if _grows(level, start, now, name in bounded)}
    for name in _waiting_for_others(run, span, growing):
        del growing[name]
    explained = sum(level.current for name, level in growing.items() if name not in run.zones)
    for block in (*run.blocks.values(), *run.timed_flows.values()):
        is_delay = isinstance(block, Receive) and block.message not in run.features.shared_messages
        if isinstance(block, Station) and not isinstance(block, EnterZone | Store) and not is_delay:
            level = block.waiting if isinstance(block, WorkStation) else block.visits
            has_own_queue = block.has_input_queue if isinstance(block, Activity) else isinstance(block, WorkStation)
            if (has_own_queue or level.current > explained) and _grows(level, start, now, block.name in bounded):
                growing[block.name] = level
    for name, blocks in requesters(run.model).items() if growing else ():
        if all(makes_batches(each) and each.name in growing for each in blocks):
            growing.pop(name, None)  # Its queue is that of the blocks, which count the batches' members.
    worst_copies: dict[str, str] = {}
    for usual, names in run.copies.names.items():
        total = next((growing[name].part_of for name in names if name in growing), None)
        if total is not None and _grows(total, start, now, names[0] in bounded):
            numbers = [str(number) for number, name in enumerate(names, 1) if name in growing]
            if len(numbers) < len(names):
                worst_copies[usual] = f" It grows in cop{'ies' if numbers[1:] else 'y'} {first_listed(numbers, 5)}."
            growing = {name: level for name, level in growing.items() if level.part_of is not total} | {usual: total}
    longest = sorted(growing, key=lambda name: -growing[name].current)[:_MOST_WARNINGS]
    return [
        f'The queue for "{name}" is still growing ({growing[name].current:,.0f} {when}), so waits depend on how'
        f" long the model runs.{_lack_behind(run, name, [each for each in lacking if each not in longest])}"
        + worst_copies.get(name, "")
        for name in longest
    ]


def _lacks(material: Material, span: Span) -> bool:
    return span.integral(material.short) > _LEAST_LACK * max(span.integral(material.requests), span.length)


def _waiting_for_others(run: RunContext, span: Span, growing: Collection[str]) -> set[str]:
    """The resources whose queues grow only because their tokens wait for something else as well."""
    idle = {name: _idle_share(run, name, span) for name in growing if name in run.pools}

    def is_scarcer(supply: Supply, than: float) -> bool:
        if isinstance(supply, Pool):
            return idle.get(supply.resource, 1.0) < than
        if isinstance(supply, Material):
            return supply.name in growing
        return (first := supply.first()) is not None and first.need > supply.room

    found = set()
    for request_class in run.request_classes.classes.values() if idle else ():
        supplies = request_class.supplies() if request_class.queue.size else []
        for name in (supply.resource for supply in supplies if isinstance(supply, Pool)):
            if idle.get(name, 0.0) > _MOST_IDLE and any(is_scarcer(other, idle[name]) for other in supplies):
                found.add(name)
    return found


def _idle_share(run: RunContext, name: str, span: Span) -> float:
    """That of the resource's busiest pool, in its open hours."""
    resource = run.model.by_name[name]
    assert isinstance(resource, Resource)
    pools = (use_figures(run, resource, [pool]) for pool in run.pools[name])
    shares: list[float | None] = [each.get("states_when_open", each["states"])["idle"](span) for each in pools]
    return min((share for share in shares if share is not None), default=0.0)


def _lack_behind(run: RunContext, name: str, lacking: list[str]) -> str:
    model, acquired = run.model, run.features.acquired
    causes = [each for each in lacking if name in (*needed_with(model, each), *held_for(model, acquired, each))]
    return f" A lack of {quoted(causes, ' and '.join)} holds it up." if causes else ""


def growing_queue_in(warning: str) -> str | None:
    """The name in a warning from `growth_warnings`. None for any other warning."""
    return found[1] if (found := re.search(r'The queue for "(.*)" is still growing', warning, re.DOTALL)) else None


def _bounded_queues(model: Model) -> set[str]:
    """The names of the queues that must level off, as tokens give up, are turned away or come from a population."""
    if any(getattr(block, "population", None) is not None for block in model.blocks):
        return set(model.by_name)
    names: set[str] = set()
    for block in model.blocks:
        if any(getattr(block, limit, None) is not None for limit in ("max_wait", "queue_limit")):
            names.update((block.name, getattr(block, "zone", ""), *requested(getattr(block, "resources", ()))))
            names.update(portion.material for portion in getattr(block, "consumes", ()))
    return names


def _grows(queue: Level, start: float, now: int, is_bounded: bool) -> bool:
    """Whether a queue has grown, and was not empty in the last half of the time."""
    if now <= start or queue.empty_at > (start + now) / 2:
        return False
    return has_grown(queue.low, queue.high, queue.current, queue.integral(now) / (now - start), is_bounded)


def has_grown(low: float, high: float, last: float, mean: float, is_bounded: bool) -> bool:
    """Whether a queue ends near its maximum and well above its mean.

    One that starts with a backlog is little above its mean, so anything beyond chance will do. Not so for a bounded
    queue, which looks the same once it has levelled off.
    """
    growth = last - low
    if growth < max(_LEAST_GROWTH, 0.7 * (high - low)):
        return False
    margin = growth / 4 if is_bounded else min(growth / 4, 2 * sqrt(last))
    return last - mean >= margin
