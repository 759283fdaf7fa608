"""How the time of a resource's pools and single units is used."""

from collections.abc import Callable
from functools import partial
from typing import Any

from modeler.engine.building.run_context import RunContext
from modeler.engine.reporting.cost_figures import pool_cost, wages
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.staffing import Staffing
from modeler.engine.statistics.unit_states import DOWN, IDLE, MAINTENANCE, PROCESSING, STATES, WAITING, StateTimes
from modeler.model.elements.resources import Resource

_Ticks = Callable[[float], float]
"""A number of unit-ticks, up to a time."""


def _share(part: _Ticks, whole: _Ticks) -> Callable[[float], float | None]:
    return lambda now: part(now) / total if (total := whole(now)) else None


def ticks_in_state(pools: list[Pool], state: int, now: float) -> float:
    """The unit-ticks that the pools have spent in a state. Over all states, they add up to the offered time."""
    return sum(_ticks_in_state(pool, state, now) for pool in pools)


def _ticks_in_state(pool: Pool, state: int, now: float) -> float:
    if state == PROCESSING:
        return max(pool.usage.integral(now) - sum(level.integral(now) for level in pool.in_state), 0.0)
    if state <= WAITING:
        return pool.in_state[state].integral(now)
    if state == DOWN:
        return max(pool.down.integral(now) - pool.maintenance.integral(now), 0.0)
    if state == IDLE:
        offered = pool.offered.integral(now) + pool.overtime.integral(now)
        idle = offered - pool.usage.integral(now) - pool.down.integral(now)
        return idle if abs(idle) > 1e-12 * offered else 0.0
    return pool.maintenance.integral(now) if state == MAINTENANCE else 0.0


def use_figures(run: RunContext, resource: Resource, pools: list[Pool]) -> dict[str, Any]:
    """The utilization, states, stops, overtime and cost of some of a resource's pools together."""

    def ticks(*levels: str) -> _Ticks:
        return lambda now: sum(getattr(pool, level).integral(now) for level in levels for pool in pools)

    def in_units(unit_ticks: _Ticks) -> _Ticks:
        return lambda now: unit_ticks(now) / run.ticks_per_unit

    offered = ticks("offered", "overtime")
    figures: dict[str, Any] = {
        "utilization": _share(ticks("usage"), offered),
        "cost": lambda now: sum(pool_cost(pool, now) for pool in pools),
        "states": {name: _share(partial(ticks_in_state, pools, at), offered) for at, name in enumerate(STATES)},
    }
    if len(pools) == 1:
        figures["on_shift"] = pools[0].offered
    if any(isinstance(pool.staffing, Staffing) and pool.staffing.varies() for pool in pools):
        figures["overtime"] = in_units(ticks("overtime"))
    if resource.wage or resource.overtime_wage:
        figures["wages"] = lambda now: sum(wages(pool, now) for pool in pools)
    if resource.failures:
        stopped = _share(ticks("down"), offered if resource.at_shift_end == "stay" else ticks("offered"))
        figures["breakdowns"] = lambda _now: sum(pool.breakdowns.total for pool in pools)
        figures["down_time"] = in_units(partial(ticks_in_state, pools, DOWN))
        figures["availability"] = lambda now: None if (lost := stopped(now)) is None else 1 - lost
    if any(failure.planned for failure in resource.failures):
        figures["maintenance_stops"] = lambda _now: sum(pool.maintenance_stops.total for pool in pools)
        figures["maintenance_time"] = in_units(ticks("maintenance"))
    return figures


def unit_figures(pool: Pool) -> dict[str, Any]:
    """The figures of each unit of a pool, where they are told apart."""
    units = {str(unit.index + 1): _of_unit(unit.times) for unit in pool.units.all} if pool.units else {}
    return {"units": units} if units else {}


def _of_unit(times: StateTimes) -> dict[str, Any]:
    def before(state: int) -> _Ticks:
        return lambda now: sum(times.ticks_in(each, now) for each in range(state))

    offered = before(len(STATES))
    return {
        "uses": lambda _now: times.uses,
        "utilization": _share(before(DOWN), offered),
        "states": {name: _share(partial(times.ticks_in, at), offered) for at, name in enumerate(STATES)},
    }
