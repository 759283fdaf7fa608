"""The expected load of resources and capacities: the work that the rates bring, over the time that is on offer.

Where something cannot be known before a run, such as the share of tokens that meet a condition, the traffic is worked
out twice with different guesses. Only a load that comes out the same both times is given.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from modeler.model.checks.known_names import requested
from modeler.model.copies import copies_of
from modeler.model.data.loader import Data
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Acquire, Activity, Conveyor, Transport
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Allocation, Resource
from modeler.model.equipment import resources_of, resources_that_scrap
from modeler.model.fixed_values import fixed
from modeler.model.loads.availability import blocks_that_holdings_pause, units_available
from modeler.model.loads.averages import Averages
from modeler.model.loads.traffic import Traffic
from modeler.model.model import Model

_Work = Activity | Acquire | Transport | Flow
_Pool = tuple[str, str | None]
"""The id of an activity or a resource, and for an allocation its lane."""


class Load(NamedTuple):
    """The expected load of a pool or an activity: the units or places that it needs, and those that it has."""

    needed: float
    """How many places or units the work would keep busy, on average. For a conveyor: the speed that it needs."""
    offered: float
    lane: str | None = None

    @property
    def share(self) -> float:
        return self.needed / self.offered if self.offered else math.inf


def expected_loads(model: Model, data: Data) -> dict[str, Load]:
    """The load of each resource, activity and conveyor that can be worked out, by id, for unfinished models too.

    A resource with allocations has the load of its busiest pool.
    """
    averages = Averages(model, data)
    works: list[_Work] = [block for block in model.blocks if isinstance(block, Activity | Acquire | Transport)]
    works += [flow for flow in model.flows if flow.resources]
    conveyors = [block for block in model.blocks if isinstance(block, Conveyor) and block.item_length != 0]
    if not (conveyors or any(getattr(work, "capacity", None) is not None or work.resources for work in works)):
        return {}
    first = Traffic(model, averages, guess=0)
    second = Traffic(model, averages, guess=1) if first.has_guessed else first
    remembered: defaultdict[str | None, list[Request]] = defaultdict(list)
    for request in (request for work in works for request in work.resources if request.as_):
        remembered[request.as_].append(request)
    needs: defaultdict[_Pool, float] = defaultdict(float)
    doubts: defaultdict[_Pool, float] = defaultdict(float)
    counts: defaultdict[_Pool, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    pausable = blocks_that_holdings_pause(model)
    for work in works:
        for pool, units in _units_per_token(model, averages, work, remembered):
            if pool[0] == work.id and work.name in pausable:
                continue
            duration = _duration(model, averages, work, pool)
            needs[pool] += first.rate_of(work) * units * duration
            doubts[pool] += (first.rate_of(work) - second.rate_of(work)) * units * duration
            for index, stop in enumerate(getattr(model.by_id[pool[0]], "failures", ())):
                if stop.basis == "count":
                    amount = units * averages.of(1 if stop.amount is None else stop.amount)
                    counts[pool][index] += first.rate_of(work) * amount
                    doubts[pool] += (first.rate_of(work) - second.rate_of(work)) * amount
    repairers = {name for r in model.resources for failure in r.failures for name in requested(failure.resources)}
    loads: dict[str, list[Load]] = {}
    for pool, needed in needs.items():
        if 0 < needed < math.inf and abs(doubts[pool]) <= 1e-6 * needed and model.by_id[pool[0]].name not in repairers:
            # Copies are taken together, as if they shared the work evenly.
            copies = copies_of(model, model.by_id[pool[0]])
            offered = _offered(model, averages, pool, needed, counts[pool]) * copies
            if offered >= 0:
                loads.setdefault(pool[0], []).append(Load(needed, offered, pool[1]))
    for conveyor in conveyors:
        needed, other = (each.rate_of(conveyor) * _pitch(model, averages, conveyor) for each in (first, second))
        if 0 < needed < math.inf and math.isclose(needed, other, rel_tol=1e-6) and averages.of(conveyor.speed) > 0:
            loads[conveyor.id] = [Load(needed, averages.of(conveyor.speed) * copies_of(model, conveyor))]
    return {element_id: max(pools, key=lambda load: load.share) for element_id, pools in loads.items()}


def _pitch(model: Model, averages: Averages, conveyor: Conveyor) -> float:
    """The mean length of belt that an item needs. Equal items also share out the rest, in which no other fits."""
    item, length = fixed(model, conveyor.item_length), fixed(model, conveyor.length)
    fitting = length / item + 1e-9 if item > 0 else 0
    return length / math.floor(fitting) if 1 <= fitting < math.inf else averages.of(conveyor.item_length)


def _duration(model: Model, averages: Averages, work: _Work, pool: _Pool) -> float:
    """The mean time for which a token keeps its place and units busy. Not a number where only a run can tell."""
    is_open = isinstance(work, Activity) and (work.setup or resources_that_scrap(model, work))
    if isinstance(work, Acquire | Transport) or is_open or _awaits_travel(model, work):
        return math.nan
    if not isinstance(work, Activity) or work.schedule is None:
        return averages.of(work.duration or 0)
    staff = model.by_id[pool[0]]
    has_same_hours = isinstance(staff, Resource) and staff.pool_for(work.lane).schedule == work.schedule
    return averages.in_activity(work, work.duration) if has_same_hours else math.nan


def _awaits_travel(model: Model, work: _Work) -> bool:
    names = (name for request in work.resources for name in resources_of(model, request))
    return getattr(work, "place", None) is not None and any(getattr(model.by_name.get(n), "speed", None) for n in names)


def _units_per_token(
    model: Model, averages: Averages, work: _Work, remembered: Mapping[str | None, list[Request]]
) -> Iterator[tuple[_Pool, float]]:
    """The places and units that one token takes. Not a number where only a run can tell."""
    if isinstance(work, Activity) and work.capacity is not None:
        yield (work.id, None), 1
    setup: tuple[Request, ...] = work.setup.resources if isinstance(work, Activity) and work.setup else ()
    for request in (*work.resources, *setup):
        names = list(requested([request])) or set(requested(remembered.get(request.same_as, ())))
        named = [model.by_name.get(name) for name in names]
        is_known = bool(named) and all(isinstance(resource, Resource) for resource in named)
        for resource in named if is_known else model.resources:
            assert isinstance(resource, Resource)
            pool = resource.pool_for(getattr(work, "lane", None))
            each = averages.of(request.units) if is_known and len(named) == 1 else math.nan
            yield (resource.id, pool.lane if isinstance(pool, Allocation) else None), each


def _offered(model: Model, averages: Averages, pool: _Pool, needed: float, counts: Mapping[int, float]) -> float:
    element = model.by_id[pool[0]]
    if not isinstance(element, Resource):
        return averages.of(getattr(element, "capacity", None))
    return units_available(model, averages, element, pool[1], {index: n / needed for index, n in counts.items()})
