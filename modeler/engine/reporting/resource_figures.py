"""How the time of a resource's pools and single units is used."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from modeler.engine.building.run_context import RunContext
from modeler.engine.reporting.cost_figures import pool_cost, wages
from modeler.engine.reporting.spans import Amount, Span, complement, ratio, when_open
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.staffing import Staffing
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.unit_states import (
    DOWN,
    IDLE,
    MAINTENANCE,
    PROCESSING,
    SETUP,
    STATES,
    USES,
    StateTimes,
)
from modeler.model.elements.resources import Resource

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

N = TypeVar("N", float, "NDArray[np.float64]")


def units_by_state(pool: Pool, read: Callable[[Level], N]) -> dict[int, N]:
    """A pool's units by the index of their state. `read` gives a level's value, its values or its integral."""
    busy, stopped, maintained = read(pool.usage), read(pool.down), read(pool.maintenance)
    held = {state: read(pool.in_state[state]) for state in range(SETUP, DOWN)}
    return {
        PROCESSING: busy - sum(held.values()),
        **held,
        DOWN: stopped - maintained,
        MAINTENANCE: maintained,
        IDLE: read(pool.offered) + read(pool.overtime) - busy - stopped,
    }


def units_now(pools: list[Pool]) -> dict[str, float]:
    """How many units of these pools are in each state, by its name."""
    each_pool = [units_by_state(pool, Level.value) for pool in pools]
    return {name: sum(counts[state] for counts in each_pool) for state, name in enumerate(STATES)}


def _ticks_in_state(pools: list[Pool], state: int, span: Span) -> float:
    """The unit-ticks that the pools have spent in a state. Over all states, they add up to the offered time."""
    each_pool = [units_by_state(pool, span.integral) for pool in pools]
    ticks = sum(states.get(state, 0.0) for states in each_pool)
    return ticks if ticks > 1e-12 * sum(sum(states.values()) for states in each_pool) else 0.0


def use_figures(run: RunContext, resource: Resource, pools: list[Pool]) -> dict[str, Any]:
    """The utilization, states, stops, overtime and cost of some of a resource's pools together."""

    def ticks(*levels: str) -> Amount:
        return lambda span: sum(span.integral(getattr(pool, level)) for level in levels for pool in pools)

    def in_units(unit_ticks: Amount) -> Amount:
        return lambda span: unit_ticks(span) / run.ticks_per_unit

    def awaiting_repair(span: Span) -> float:
        return sum(span.integral(pool.units.awaiting_repair) for pool in pools if pool.units)

    offered = ticks("offered", "overtime")
    figures: dict[str, Any] = {
        "utilization": ratio(ticks("usage"), offered),
        "cost": lambda span: sum(pool_cost(pool, span) for pool in pools),
        "states": {name: ratio(partial(_ticks_in_state, pools, at), offered) for at, name in enumerate(STATES)},
    }
    hours = run.open_hours[resource.name] if resource.name in run.offered_when_closed else None
    if hours:
        figures["states_when_open"] = {name: when_open(share, hours) for name, share in figures["states"].items()}
    if len(pools) == 1:
        figures["on_shift"] = pools[0].offered
    if any(isinstance(pool.staffing, Staffing) and pool.staffing.varies() for pool in pools):
        figures["overtime"] = in_units(ticks("overtime"))
    if resource.wage or resource.overtime_wage:
        figures["wages"] = lambda span: sum(wages(pool, span) for pool in pools)
    if resource.outages:
        stopped = ratio(ticks("down"), offered if resource.at_shift_end == "stay" else ticks("offered"))
        figures["breakdowns"] = lambda span: sum(span.count(pool.breakdowns) for pool in pools)
        figures["down_time"] = in_units(partial(_ticks_in_state, pools, DOWN))
        figures["availability"] = complement(stopped)
    if any(failure.resources for failure in resource.failures):
        figures["repair_wait_time"] = in_units(awaiting_repair)
        figures["waiting_for_repair"] = ratio(awaiting_repair, offered)
        if hours:
            figures["waiting_for_repair_when_open"] = when_open(figures["waiting_for_repair"], hours)
    if any(failure.planned for failure in resource.outages):
        figures["maintenance_stops"] = lambda span: sum(span.count(pool.maintenance_stops) for pool in pools)
        figures["maintenance_time"] = in_units(ticks("maintenance"))
    return figures


def travel_figures(pool: Pool) -> dict[str, Any]:
    """The distance that all units of the pool's resource have gone, if they travel."""
    fleet = pool.units and pool.units.fleet
    return {"distance": lambda span: span.total(fleet.traffic)} if fleet and fleet.speed else {}


def unit_figures(pool: Pool) -> dict[str, Any]:
    """The figures of each unit of a pool, where they are told apart."""
    units = {str(unit.index + 1): _of_unit(unit.times) for unit in pool.units.all} if pool.units else {}
    return {"units": units} if units else {}


def _of_unit(times: StateTimes) -> dict[str, Any]:
    def before(state: int) -> Amount:
        return lambda span: sum(span.total(times, each) for each in range(state))

    offered = before(len(STATES))
    return {
        "uses": lambda span: span.total(times, USES),
        "utilization": ratio(before(DOWN), offered),
        "states": {name: ratio(partial(_unit_ticks, times, at), offered) for at, name in enumerate(STATES)},
    }


def _unit_ticks(times: StateTimes, state: int, span: Span) -> float:
    return span.total(times, state)
