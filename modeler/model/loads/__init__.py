"""The expected load of resources and capacities: the work that the rates bring, over the time that is on offer.

Where something cannot be known before a run, such as the share of tokens that meet a condition, the traffic is worked
out twice with different guesses. Only a load that comes out the same both times is given.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from modeler.model.checks.known_names import requested
from modeler.model.data.loader import Data
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Acquire, Activity
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Allocation, Resource
from modeler.model.loads.averages import Averages
from modeler.model.loads.traffic import Traffic
from modeler.model.model import Model

_Work = Activity | Acquire | Flow
_Pool = tuple[str, str | None]
"""The id of an activity or a resource, and for an allocation its lane."""


class Load(NamedTuple):
    """The expected load of a pool or an activity: the units or places that it needs, and those that it has."""

    needed: float
    """How many places or units the work would keep busy, on average."""
    offered: float
    lane: str | None = None

    @property
    def share(self) -> float:
        return self.needed / self.offered if self.offered else math.inf


def expected_loads(model: Model, data: Data) -> dict[str, Load]:
    """The load of each resource and activity that can be worked out, by id, for unfinished models too.

    A resource with allocations has the load of its busiest pool.
    """
    averages = Averages(model, data)
    works: list[_Work] = [block for block in model.blocks if isinstance(block, Activity | Acquire)]
    works += [flow for flow in model.flows if flow.resources]
    if not any(getattr(work, "capacity", None) is not None or work.resources for work in works):
        return {}
    first = Traffic(model, averages, guess=0)
    second = Traffic(model, averages, guess=1) if first.has_guessed else first
    remembered: defaultdict[str | None, list[Request]] = defaultdict(list)
    for request in (request for work in works for request in work.resources if request.as_):
        remembered[request.as_].append(request)
    needs: defaultdict[_Pool, float] = defaultdict(float)
    doubts: defaultdict[_Pool, float] = defaultdict(float)
    for work in works:
        for pool, each in _needs_per_token(model, averages, work, remembered):
            needs[pool] += first.rate_of(work) * each
            doubts[pool] += (first.rate_of(work) - second.rate_of(work)) * each
    repairers = {name for r in model.resources for failure in r.failures for name in requested(failure.resources)}
    loads: dict[str, list[Load]] = {}
    for (element_id, lane), needed in needs.items():
        offered = math.nan if model.by_id[element_id].name in repairers else _offered(model, averages, element_id, lane)
        if 0 < needed < math.inf and offered >= 0 and abs(doubts[element_id, lane]) <= 1e-6 * needed:
            loads.setdefault(element_id, []).append(Load(needed, offered, lane))
    return {element_id: max(pools, key=lambda load: load.share) for element_id, pools in loads.items()}


def _needs_per_token(
    model: Model, averages: Averages, work: _Work, remembered: Mapping[str | None, list[Request]]
) -> Iterator[tuple[_Pool, float]]:
    """Time for which one token keeps places and units busy. Not a number where only a run can tell."""
    is_drawn_out = isinstance(work, Activity) and (work.setup or work.schedule)
    duration = math.nan if isinstance(work, Acquire) or is_drawn_out else averages.of(work.duration or 0)
    if isinstance(work, Activity) and work.capacity is not None:
        yield (work.id, None), duration
    setup: tuple[Request, ...] = work.setup.resources if isinstance(work, Activity) and work.setup else ()
    for request in (*work.resources, *setup):
        names = list(requested([request])) or set(requested(remembered.get(request.same_as, ())))
        named = [model.by_name.get(name) for name in names]
        is_known = bool(named) and all(isinstance(resource, Resource) for resource in named)
        for resource in named if is_known else model.resources:
            assert isinstance(resource, Resource)
            pool = resource.pool_for(getattr(work, "lane", None))
            each = duration * averages.of(request.units) if is_known and len(named) == 1 else math.nan
            yield (resource.id, pool.lane if isinstance(pool, Allocation) else None), each


def _offered(model: Model, averages: Averages, element_id: str, lane: str | None) -> float:
    element = model.by_id[element_id]
    if not isinstance(element, Resource):
        return averages.of(getattr(element, "capacity", None))
    pool = element.pool_for(lane)
    units = averages.on_shift(pool.schedule, element.own_units if isinstance(pool, Resource) else pool.units)
    down_per_up = (
        averages.of(failure.repair) / (averages.of(failure.every) or math.nan) for failure in element.failures
    )
    return units / (1 + abs(sum(down_per_up)))
