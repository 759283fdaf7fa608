"""What a run has cost: in all, by activity and by lane."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from modeler.engine.building.run_context import RunContext
from modeler.engine.resources.materials import Material
from modeler.engine.resources.pools import Pool

_Cost = Callable[[float], float]


def wages(pool: Pool, now: float) -> float:
    """What the pool's units are paid, on shift and in overtime, busy or not."""
    return pool.offered.integral(now) * pool.wage_per_tick + pool.overtime.integral(now) * pool.overtime_wage_per_tick


def pool_cost(pool: Pool, now: float) -> float:
    return pool.usage.integral(now) * pool.cost_per_tick + pool.uses.total * pool.cost_per_use + wages(pool, now)


def material_cost(material: Material) -> float:
    consumed = material.consumed.total / material.consumed.scale
    return consumed * material.unit_cost + material.orders.total * material.order_cost


def _unassigned_wages(pool: Pool, now: float) -> float:
    return wages(pool, now) - pool.usage.integral(now) * pool.wage_per_tick


def _sum_of(costs: list[_Cost]) -> _Cost:
    return lambda now: sum(cost(now) for cost in costs)


def cost_figures(run: RunContext) -> dict[str, Any]:
    """The `costs` branch of the figures. It is empty for a model without costs."""
    if not run.features.has_costs:
        return {}
    model, accounts = run.model, run.accounts
    pools = [pool for each in run.pools.values() for pool in each]
    by_activity: dict[str, list[_Cost]] = defaultdict(list)
    by_lane: dict[str, list[_Cost]] = {lane.name: [] for lane in model.lanes}
    for step in (*model.blocks, *model.flows):
        if step.id in accounts and any(
            getattr(step, name, None) for name in ("resources", "consumes", "cost", "setup")
        ):
            by_activity[step.label].append(accounts[step.id].total)
            if lane := getattr(step, "lane", None):
                by_lane[lane].append(accounts[step.id].total)
    for resource in model.resources:
        for allocation, pool in zip(resource.allocations, run.pools[resource.name][1:], strict=True):
            by_lane[allocation.lane].append(partial(_unassigned_wages, pool))

    def total(now: float) -> float:
        own = sum(account.own for account in accounts.values())
        return own + sum(pool_cost(pool, now) for pool in pools) + sum(map(material_cost, run.materials.values()))

    def unassigned(now: float) -> float:
        rest = (whole := total(now)) - sum(account.total(now) for account in accounts.values())
        return rest if abs(rest) > 1e-9 * abs(whole) else 0.0

    figures: dict[str, Any] = {
        "total": total,
        "wages": _sum_of([partial(wages, pool) for pool in pools]),
        "per_case": lambda now: total(now) / count if (count := run.cases.cycle_time.count()) else None,
        "unassigned": unassigned,
    }
    parts = {"by_activity": by_activity, "by_lane": by_lane}
    return figures | {
        key: {name: _sum_of(costs) for name, costs in part.items()} for key, part in parts.items() if part
    }
