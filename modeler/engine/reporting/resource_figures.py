"""How the time of a resource's pools and single units is used."""

from functools import partial
from typing import Any

from modeler.engine.building.run_context import RunContext
from modeler.engine.reporting.cost_figures import pool_cost, wages
from modeler.engine.reporting.spans import Amount, Span, complement, ratio
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.staffing import Staffing
from modeler.engine.statistics.unit_states import DOWN, IDLE, MAINTENANCE, PROCESSING, STATES, USES, WAITING, StateTimes
from modeler.model.elements.resources import Resource


def ticks_in_state(pools: list[Pool], state: int, span: Span) -> float:
    """The unit-ticks that the pools have spent in a state. Over all states, they add up to the offered time."""
    return sum(_ticks_in_state(pool, state, span) for pool in pools)


def _ticks_in_state(pool: Pool, state: int, span: Span) -> float:
    if state == PROCESSING:
        return max(span.integral(pool.usage) - sum(span.integral(level) for level in pool.in_state), 0.0)
    if state <= WAITING:
        return span.integral(pool.in_state[state])
    if state == DOWN:
        return max(span.integral(pool.down) - span.integral(pool.maintenance), 0.0)
    if state == IDLE:
        offered = span.integral(pool.offered) + span.integral(pool.overtime)
        idle = offered - span.integral(pool.usage) - span.integral(pool.down)
        return idle if abs(idle) > 1e-12 * offered else 0.0
    return span.integral(pool.maintenance) if state == MAINTENANCE else 0.0


def use_figures(run: RunContext, resource: Resource, pools: list[Pool]) -> dict[str, Any]:
    """The utilization, states, stops, overtime and cost of some of a resource's pools together."""

    def ticks(*levels: str) -> Amount:
        return lambda span: sum(span.integral(getattr(pool, level)) for level in levels for pool in pools)

    def in_units(unit_ticks: Amount) -> Amount:
        return lambda span: unit_ticks(span) / run.ticks_per_unit

    offered = ticks("offered", "overtime")
    figures: dict[str, Any] = {
        "utilization": ratio(ticks("usage"), offered),
        "cost": lambda span: sum(pool_cost(pool, span) for pool in pools),
        "states": {name: ratio(partial(ticks_in_state, pools, at), offered) for at, name in enumerate(STATES)},
    }
    if len(pools) == 1:
        figures["on_shift"] = pools[0].offered
    if any(isinstance(pool.staffing, Staffing) and pool.staffing.varies() for pool in pools):
        figures["overtime"] = in_units(ticks("overtime"))
    if resource.wage or resource.overtime_wage:
        figures["wages"] = lambda span: sum(wages(pool, span) for pool in pools)
    if resource.failures:
        stopped = ratio(ticks("down"), offered if resource.at_shift_end == "stay" else ticks("offered"))
        figures["breakdowns"] = lambda span: sum(span.count(pool.breakdowns) for pool in pools)
        figures["down_time"] = in_units(partial(ticks_in_state, pools, DOWN))
        figures["availability"] = complement(stopped)
    if any(failure.planned for failure in resource.failures):
        figures["maintenance_stops"] = lambda span: sum(span.count(pool.maintenance_stops) for pool in pools)
        figures["maintenance_time"] = in_units(ticks("maintenance"))
    return figures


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
