"""What a run has cost: in all, by activity and by lane."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from modeler.engine.building.run_context import RunContext
from modeler.engine.reporting.spans import Amount, Span, ratio
from modeler.engine.resources.materials import Material
from modeler.engine.resources.pools import Pool
from modeler.engine.statistics.cost_accounts import OWN_COST, WHOLE_COST, CostAccount
from modeler.engine.statistics.unit_states import WRAP_UP


def wages(pool: Pool, span: Span) -> float:
    """What the pool's units are paid, on shift and in overtime, busy or not."""
    return span.integral(pool.offered) * pool.wage_per_tick + _overtime_pay(pool, span)


def _overtime_pay(pool: Pool, span: Span) -> float:
    return span.integral(pool.overtime) * pool.overtime_wage_per_tick


def pool_cost(pool: Pool, span: Span) -> float:
    return (
        span.integral(pool.usage) * pool.cost_per_tick + span.count(pool.uses) * pool.cost_per_use + wages(pool, span)
    )


def material_cost(material: Material, span: Span) -> float:
    return span.count(material.consumed) * material.unit_cost + span.count(material.orders) * material.order_cost


def _of_accounts(accounts: Collection[CostAccount], part: int = WHOLE_COST) -> Amount:
    return lambda span: sum(span.total(account, part) for account in accounts)


def lane_cost(run: RunContext, lane: str) -> Amount:
    """The costs of a lane's blocks, and those wages of its allocations that are not among them."""
    in_lane = [block.id for block in run.model.blocks if getattr(block, "lane", None) == lane]
    of_blocks = _of_accounts([run.accounts[each] for each in in_lane if each in run.accounts])
    pools = [
        pool
        for resource in run.model.resources
        for allocation, pool in zip(resource.allocations, run.pools[resource.name][1:], strict=True)
        if allocation.lane == lane
    ]

    def wages_in_blocks(pool: Pool, span: Span) -> float:
        return (span.integral(pool.usage) - span.integral(pool.in_state[WRAP_UP])) * pool.wage_per_tick

    return lambda span: of_blocks(span) + sum(wages(pool, span) - wages_in_blocks(pool, span) for pool in pools)


def cost_figures(run: RunContext) -> dict[str, Any]:
    """The `costs` branch of the figures. It is empty for a model without costs."""
    if not run.features.has_costs:
        return {}
    model, accounts = run.model, run.accounts
    pools = [pool for each in run.pools.values() for pool in each]
    by_activity: dict[str, list[CostAccount]] = defaultdict(list)
    for step in (*model.blocks, *model.flows):
        if step.id in accounts and any(
            getattr(step, name, None) for name in ("resources", "consumes", "cost", "setup")
        ):
            by_activity[run.copies.usual(step).label].append(accounts[step.id])
    own, assigned = _of_accounts(accounts.values(), OWN_COST), _of_accounts(accounts.values())

    def total(span: Span) -> float:
        materials = sum(material_cost(material, span) for material in run.materials.values())
        return own(span) + sum(pool_cost(pool, span) for pool in pools) + materials

    def unassigned(span: Span) -> float:
        rest = (whole := total(span)) - assigned(span)
        return rest if abs(rest) > 1e-9 * abs(whole) else 0.0

    def good_cases(span: Span) -> float:
        return span.total(run.cases.finished) - span.count(run.cases.lost)

    parts = {
        "by_activity": {name: _of_accounts(each) for name, each in by_activity.items()},
        "by_lane": {lane.name: lane_cost(run, lane.name) for lane in model.lanes},
    }
    return {
        "total": total,
        "wages": lambda span: sum(wages(pool, span) for pool in pools),
        "overtime": lambda span: sum(_overtime_pay(pool, span) for pool in pools),
        **({"repairs": _of_accounts([run.repair_account])} if run.repair_account else {}),
        "per_case": ratio(total, lambda span: span.total(run.cases.finished)),
        **({"per_good_case": ratio(total, good_cases)} if run.features.loss_sinks else {}),
        "unassigned": unassigned,
        **{key: part for key, part in parts.items() if part},
    }
