"""What the units of each pool have been doing: the rows of the Resources panel, and their states over time."""

from collections.abc import Collection
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeler.analysis.results.readings import Numbers
from modeler.debugger.playback import Playback
from modeler.engine.reporting.resource_figures import units_by_state
from modeler.engine.resources.pools import Pool
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.unit_states import OFF_SHIFT, STATES
from modeler.model.elements.blocks import Acquire, Activity, Transport
from modeler.model.elements.resources import Resource
from modeler.model.equipment import resources_kept_if_blocked
from modeler.model.figure_specs import STATE_TITLES
from modeler.model.figures import figure_at
from modeler.model.model import Model

Indexes = NDArray[np.intp]

FORGOTTEN = OFF_SHIFT + 1
"""Stands for the state of a unit at a time before the oldest change that is still kept."""
MOST_STRIPES = 6
"""The most units that a pool's own row shows one by one."""


class Row(NamedTuple):
    """A pool, or one of its units."""

    pool: Pool
    unit: int | None = None
    """The unit's index in the pool."""


class Timeline(NamedTuple):
    """The states of a row at a series of times."""

    stripes: Indexes
    """For each stripe, from the top, the index of its state at each time."""
    units: int
    """The number of real units that the stripes stand for. 0 where units are sorted by state instead."""
    is_overtime: NDArray[np.bool_]


def unit_count(pool: Pool) -> int:
    """The number of units that are told apart."""
    return len(pool.units.all) if pool.units else 0


def rows_of(playback: Playback, expanded: Collection[str]) -> list[Row]:
    """A row for each pool, followed by its units if it has several and its name is among `expanded`."""
    rows = []
    for pool in playback.view.pools():
        count = unit_count(pool) if pool.name in expanded and unit_count(pool) > 1 else 0
        rows += [Row(pool), *(Row(pool, index) for index in range(count))]
    return rows


def row_title(playback: Playback, row: Row) -> str:
    """A row's name. Beside allocations, a resource's own units are told apart from the resource as a whole."""
    name = row.pool.name
    resource = playback.view.model.by_name.get(name)
    title = f"{name} (no lane)" if isinstance(resource, Resource) and resource.allocations else name
    return title if row.unit is None else f"{title}, unit {row.unit + 1}"


def row_figures(playback: Playback, row: Row) -> dict[str, Any]:
    """A row's utilization and states, and any overtime, cost, uses and queue in open hours."""
    view, pool = playback.view, row.pool
    if row.unit is None:
        figures = view.pool_figures(pool)
        if waiting := playback.readings.leaf((*view.path_of(pool), "waiting_when_open")):
            figures["waiting_when_open"] = waiting
    else:
        figures = figure_at(playback.readings.tree, (*view.path_of(pool), "units", str(row.unit + 1)))
    return dict(playback.simulation.read(figures, playback.time))


def possible_states(model: Model) -> list[str]:
    """The states that units of this model can be in, in the order in which they are shown."""
    stops = {stop.state for resource in model.resources for stop in resource.failures}
    activities = [block for block in model.blocks if isinstance(block, Activity)]
    acquires = any(isinstance(block, Acquire) for block in model.blocks)
    occurs = {
        "setup": any(activity.setup for activity in activities),
        "blocked": any(
            each.wait_for_output and (acquires or resources_kept_if_blocked(model, each)) for each in activities
        ),
    }
    occurs["travelling_empty"] = any(resource.speed is not None for resource in model.resources)
    occurs["travelling_loaded"] = any(isinstance(block, Transport) and (block.by or acquires) for block in model.blocks)
    occurs["waiting"] = occurs["travelling_empty"] or acquires or bool(stops) or occurs["setup"]
    return [state for state in STATE_TITLES if state in ("processing", "idle", *stops) or occurs.get(state)]


def _level_at(playback: Playback, level: Level, times: Numbers) -> Numbers:
    series = playback.readings.series_of(level, playback.time)
    return series.values[np.maximum(series.times.searchsorted(times, "right") - 1, 0)]


def counts_at(playback: Playback, pool: Pool, times: Numbers) -> dict[int, Numbers]:
    """By the index of a state, the number of the pool's units that were in it at each of the times."""
    counts = units_by_state(pool, lambda level: _level_at(playback, level, times))
    return {state: np.maximum(units, 0) for state, units in counts.items()}


def changes_at(playback: Playback, row: Row, times: Numbers) -> list[tuple[int, int, str]]:
    """A unit's state at each of the times, with the number of the token that held it, if any, and that one's block."""
    changes, places = _changes(playback, row, times)
    return [changes[place][1:] for place in places]


def _changes(playback: Playback, row: Row, times: Numbers) -> tuple[list[tuple[float, int, int, str]], Indexes]:
    """A unit's changes of state, and the index of the one that held at each of the times."""
    assert row.pool.units is not None and row.unit is not None
    unit = row.pool.units.all[row.unit]
    assert unit.histories is not None
    history = unit.histories.of(unit.history_number)
    changes = [(-np.inf, FORGOTTEN if history.has_forgotten else OFF_SHIFT, 0, ""), *history.changes()]
    ticks = np.fromiter(map(itemgetter(0), changes), float, len(changes))
    return changes, ticks.searchsorted((times * playback.view.ticks(1)).round(), "right") - 1


def _states_of_unit(playback: Playback, row: Row, times: Numbers) -> Indexes:
    changes, places = _changes(playback, row, times)
    return np.array([changes[place][1] for place in places.tolist()], dtype=np.intp)


def timeline(playback: Playback, row: Row, times: Numbers, height: int) -> Timeline:
    """A row's states in `height` stripes.

    They are real units where those are told apart, are few, and their changes are still kept. Otherwise the units
    are sorted by state.
    """
    pool = row.pool
    if row.unit is not None:
        states = _states_of_unit(playback, row, times)
        is_past_shift = _level_at(playback, pool.offered, times) <= row.unit
        is_overtime = is_past_shift & (states < OFF_SHIFT) & (_level_at(playback, pool.overtime, times) > 0)
        return Timeline(np.tile(states, (height, 1)), 1, is_overtime)
    counts = counts_at(playback, pool, times)
    order = [state for state in map(STATES.index, STATE_TITLES) if state in counts]
    tops = np.cumsum([counts[state] for state in order], axis=0)
    units = max(pool.offered.high / pool.offered.scale, float(tops[-1].max(initial=0)))
    is_real = 0 < unit_count(pool) <= MOST_STRIPES
    units = unit_count(pool) if is_real else units
    depths = (np.arange(height) + 0.5) / height * units
    stripes = np.array([*order, OFF_SHIFT])[(depths[:, None, None] >= tops[None]).sum(axis=1)]
    if is_real:
        real = np.array([_states_of_unit(playback, Row(pool, index), times) for index in range(unit_count(pool))])
        stripes = np.where((real == FORGOTTEN).any(axis=0), stripes, real[depths.astype(int)])
    return Timeline(stripes, unit_count(pool) if is_real else 0, _level_at(playback, pool.overtime, times) > 0)
