"""What the units of a pool have been doing: busy, down, idle or off shift."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeler.debugger.chart_series import Numbers
from modeler.debugger.playback import Playback
from modeler.engine.resources.pools import Pool
from modeler.engine.statistics.levels import Level
from modeler.model.elements.resources import Resource

STATES = ("busy", "down", "idle", "off shift")


class StateTimeline(NamedTuple):
    """How many units of a pool were in each state at a series of times."""

    units: float
    """The most units that the pool has had at once."""
    counts: Numbers
    """For each of `STATES` a row, with the units in it at each of the times asked for."""

    def by_unit(self, rows: int) -> NDArray[np.intp]:
        """The index of a state, for so many slices of the units. Units are alike, so the busy ones come first."""
        levels = (np.arange(rows) + 0.5) / rows * self.units
        tops = self.counts.cumsum(axis=0)[:-1]
        return np.asarray((levels[:, None, None] >= tops[None]).sum(axis=1))


def _most_units(pool: Pool) -> float:
    return max(pool.offered.high, pool.usage.high) / pool.offered.scale


def shares(playback: Playback, pool: Pool) -> list[float]:
    """For each of `STATES`, its share of the time of all the pool's units since the warm-up."""
    now = playback.simulation.now(playback.time)
    busy, down, offered, overtime = (
        level.integral(now) for level in (pool.usage, pool.down, pool.offered, pool.overtime)
    )
    whole = _most_units(pool) * (now - playback.view.ticks(playback.view.measured_from))
    times = (busy, down, offered + overtime - busy - down, whole - offered - overtime)
    return [max(time / whole, 0) if whole else 0.0 for time in times]


def utilization(playback: Playback, pool: Pool) -> float | None:
    """The share of their time on shift, overtime included, in which the pool's units were busy, as in the results."""
    now = playback.simulation.now(playback.time)
    on_shift = pool.offered.integral(now) + pool.overtime.integral(now)
    return pool.usage.integral(now) / on_shift if on_shift else None


def pool_title(playback: Playback, pool: Pool) -> str:
    """A pool's name. Beside allocations, a resource's own units are told apart from the resource as a whole."""
    resource = playback.view.model.by_name.get(pool.name)
    return f"{pool.name} (no lane)" if isinstance(resource, Resource) and resource.allocations else pool.name


def state_timeline(playback: Playback, pool: Pool, times: Numbers) -> StateTimeline:
    def at(level: Level) -> Numbers:
        series = playback.readings.series_of(level, playback.time)
        return series.values[np.maximum(series.times.searchsorted(times, "right") - 1, 0)]

    busy, down, offered = at(pool.usage), at(pool.down), at(pool.offered)
    units = max(_most_units(pool), busy.max(initial=0), offered.max(initial=0))
    idle = np.maximum(offered - busy - down, 0)
    return StateTimeline(units, np.array([busy, down, idle, np.maximum(units - busy - down - idle, 0)]))
