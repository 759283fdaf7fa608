"""What shifts and stops take from a pool, and from the work of tokens that have acquired its units."""

import math
from collections.abc import Mapping

from modeler.model.acquired_units import AcquiredUnits
from modeler.model.elements.resources import Resource
from modeler.model.loads.averages import Averages
from modeler.model.model import Model

_NEGLIGIBLE_SHARE = 0.02
"""The most of a run by which an early or late first stop may change the down time."""


def units_available(
    model: Model, averages: Averages, resource: Resource, lane: str | None, counts: Mapping[int, float]
) -> float:
    """The mean number of a pool's units that are on shift and up, if they always have work. NaN if unknown.

    `counts` has, by the index of each stop by count, what a unit counts in one unit of busy time.
    """
    pool = resource.pool_for(lane)
    if pool.schedule and resource.at_shift_end == "stay":
        return math.nan
    own = resource.own_units if isinstance(pool, Resource) else pool.units
    units = averages.on_shift(pool.schedule, own, add_up=resource.category != "machine")
    planned_share = down_per_up = 0.0
    for index, stop in enumerate(resource.failures):
        every = averages.of(stop.every)
        ratio = abs(averages.of(stop.repair) / (every or math.nan))
        if stop.first is not None:
            stops_skipped = abs(averages.of(stop.first) / (every or math.nan) - 1)
            if not stops_skipped * averages.of(stop.repair) <= _NEGLIGIBLE_SHARE * (model.run.until or math.inf):
                return math.nan
        if not stop.is_at_fixed_intervals:
            down_per_up += ratio * counts.get(index, 1)
        elif pool.schedule:
            return math.nan  # It may always fall outside the shifts, or always inside.
        else:
            planned_share += ratio
    return units * (1 - planned_share) / (1 + down_per_up)


def blocks_that_holdings_pause(model: Model) -> set[str]:
    """The names of the activities where a token may hold an acquired unit that can stop or go off shift."""
    pausing = {
        each.name
        for each in model.resources
        if each.failures
        or (each.at_shift_end == "suspend" and (each.schedule or any(pool.schedule for pool in each.allocations)))
    }
    acquired = AcquiredUnits(model)
    return {activity.name for name in pausing for activity in acquired.activities_holding(name)}
