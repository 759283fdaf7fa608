"""Why a token waits for units that are on their way, or for one that its request's `where` allows."""

from modeler.engine.core.fixed_point import ONE, format_amount, format_number
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.waits import Wait, first_listed
from modeler.engine.resources.staffing import Staffing
from modeler.engine.resources.supply import RequestItem
from modeler.engine.resources.unit_choice import allows
from modeler.engine.resources.units import Unit, Units
from modeler.engine.tokens.token import Token

_MOST_NAMED = 3


def _name_of(unit: Unit) -> str:
    return unit.pool.name if len(unit.units.all) == 1 else f"{unit.pool.name} {unit.index + 1}"


def units_on_their_way(paused: PausedRun, token: Token) -> Wait:
    kernel, places = paused.run.kernel, paused.run.floor.names
    trips = [(each.unit, each.trip) for each in token.extras().approaches or () if each.trip]
    trips = [(unit, trip) for unit, trip in trips if trip.arrives >= kernel.now]
    arrives = kernel.in_units(float(max(trip.arrives for _, trip in trips)))
    coming = first_listed([f"{_name_of(unit)} from {places[trip.origin]}" for unit, trip in trips], _MOST_NAMED)
    cause = f"it waits at {places[trips[0][1].goal]} for {coming}, due at {format_number(round(arrives, 4))}"
    resources = tuple(dict.fromkeys(unit.pool.resource for unit, _ in trips))
    return Wait("travel", cause, resources, {"arrives": arrives}, up_to_time=True)


def no_unit_will_do(
    paused: PausedRun, token: Token, item: RequestItem, units: Units, amount: int, figures: dict[str, float]
) -> Wait | None:
    """The reason for an item with a `where`. None for any other, and where the pool's own reason is the whole of it."""
    rule, pool = item.rule, units.pool
    if rule is None or rule.where is None:
        return None
    allowed = [unit for unit in units.all if allows(item, token, unit)]
    if len(allowed) == len(units.all) or not pool.capacity:
        return None
    needs, elements = f"needs {format_amount(amount)} {pool.name} for which {rule.where.text}", (pool.resource,)
    is_settled = rule.kinds is not None and isinstance(pool.staffing, Staffing) and not pool.staffing.is_live
    if not allowed:
        return Wait("resource", f"{needs}, and there is none", elements, figures, up_to_holders=is_settled)
    on_shift = [unit for unit in allowed if unit.is_on_shift]
    if not on_shift:
        return Wait("shift", f"{needs}, and none is on shift", elements, figures, up_to_time=True)
    free, stopped = sum(unit.is_idle() for unit in on_shift), sum(unit.stopped_by is not None for unit in on_shift)
    holders = list(dict.fromkeys(holder for unit in on_shift if (holder := unit.holder())))
    is_timed = bool(stopped) or (isinstance(pool.staffing, Staffing) and pool.staffing.varies())
    is_timed |= paused.changes_with_time(rule.where) or any(not holder.id for holder in holders)
    return Wait(
        "resource",
        f"{needs}, {free:,} of {len(on_shift):,} such free" + (f", {stopped:,} stopped" if stopped else ""),
        elements,
        {**figures, "free": free, "units": len(on_shift)},
        holders if len(on_shift) * ONE >= amount else (),
        up_to_holders=is_settled and not is_timed and not free,
        up_to_time=is_timed,
    )
