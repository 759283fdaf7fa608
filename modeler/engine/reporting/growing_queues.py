"""Finds the queues that keep growing, whose waits say more about the length of the run than about the process."""

import re
from math import sqrt

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.base import Station
from modeler.engine.blocks.enter_exit_zone import EnterZone
from modeler.engine.blocks.messages import Receive
from modeler.engine.building.run_context import RunContext
from modeler.engine.statistics.levels import Level
from modeler.model.checks.known_names import requested
from modeler.model.model import Model

_LEAST_GROWTH = 10
_MOST_WARNINGS = 3


def growth_warnings(run: RunContext, now: int, when: str = "now") -> list[str]:
    """Names the longest few. A block is not named if its queue may be that of a resource that is."""
    start, bounded = run.registry.period.start, _bounded_queues(run.model)
    assets: dict[str, Level] = {name: run.requests(name) for name in (*run.pools, *run.zones)}
    growing = {name: level for name, level in assets.items() if _grows(level, start, now, name in bounded)}
    explained = sum(level.current for name, level in growing.items() if name in run.pools)
    for block in (*run.blocks.values(), *run.timed_flows.values()):
        is_delay = isinstance(block, Receive) and block.message not in run.features.shared_messages
        if isinstance(block, Station) and not isinstance(block, EnterZone) and not is_delay:
            level = block.waiting if isinstance(block, Activity) else block.visits
            has_own_queue = isinstance(block, Activity) and block.has_input_queue
            if (has_own_queue or level.current > explained) and _grows(level, start, now, block.name in bounded):
                growing[block.name] = level
    longest = sorted(growing, key=lambda name: -growing[name].current)[:_MOST_WARNINGS]
    return [
        f'The queue for "{name}" is still growing ({growing[name].current:,.0f} {when}), so waits depend on how'
        " long the model runs."
        for name in longest
    ]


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
    return names


def _grows(queue: Level, start: float, now: int, is_bounded: bool) -> bool:
    """Whether a queue is near its maximum and well above its mean, and was not empty in the last half of the time.

    One that starts with a backlog is little above its mean, so anything beyond chance will do. Not so for a bounded
    queue, which looks the same once it has levelled off.
    """
    growth = queue.current - queue.low
    if growth < max(_LEAST_GROWTH, 0.7 * (queue.high - queue.low)) or now <= start:
        return False
    mean = queue.integral(now) / (now - start)
    margin = growth / 4 if is_bounded else min(growth / 4, 2 * sqrt(queue.current))
    return queue.current - mean >= margin and queue.empty_at <= (start + now) / 2
