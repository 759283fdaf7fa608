"""Why a request for resources and materials isn't granted."""

from dataclasses import replace
from math import inf

from modeler.engine.calendars import Calendar
from modeler.engine.core.fixed_point import ENDLESS, format_amount, in_ones
from modeler.engine.evaluation.values import format_value
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.travel_reasons import no_unit_will_do
from modeler.engine.reporting.waits import Wait, listed
from modeler.engine.resources.holdings import Holding, first_absent
from modeler.engine.resources.materials import Material, Storage
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.requests import ResourceRequest
from modeler.engine.resources.staffing import Staffing
from modeler.engine.resources.supply import RequestItem, Supply
from modeler.engine.resources.units import Unit, Units
from modeler.engine.statistics.unit_states import DOWN, STATES, WRAP_UP
from modeler.engine.tokens.token import NO_TOKEN, REQUESTING, Token
from modeler.model.figure_specs import STATE_TITLES

_MOST_REPAIRS_EXPLAINED = 50


def shortage(paused: PausedRun, token: Token, request: ResourceRequest) -> Wait | None:
    """Explains the first request item that cannot be met, given those before it. None if the request can start.

    An item that is off shift is explained in preference to any other.
    """
    request_class, amounts = request.request_class, request.amounts
    if request.can_start(token):
        return None
    priority = token.priority if request_class.preempts else -inf
    index = next(at for at in range(len(amounts)) if not request_class.fits(token, amounts[: at + 1], priority, 0))
    off_shift = [at for at, item in enumerate(request_class.items) if amounts[at] and item.is_off_shift()]
    index = off_shift[0] if off_shift else index
    item = request_class.items[index]
    waits = []
    for supply in item.options:
        earlier = sum(amounts[at] for at in range(index) if list(request_class.items[at].options) == [supply])
        waits.append(_at_supply(paused, token, item, supply, min(amounts[index] + earlier, ENDLESS), priority))
    place = paused.place_of(token, item.options[0].queues)
    if len(waits) == 1:
        return waits[0].at(place)
    return Wait(
        "shift" if all(wait.kind == "shift" for wait in waits) else "resource",
        listed([wait.cause for wait in waits], "or"),
        tuple(name for wait in waits for name in wait.elements),
        waits[0].figures,
        [holder for wait in waits for holder in wait.holders],
        place=place,
        up_to_holders=all(wait.up_to_holders for wait in waits),
        up_to_time=any(wait.up_to_time for wait in waits),
    )


def _at_supply(
    paused: PausedRun, token: Token, item: RequestItem, supply: Supply, amount: int, priority: float
) -> Wait:
    figures = {"needs": in_ones(amount), "free": in_ones(max(supply.room, 0))}
    needs, first = format_amount(amount), supply.first()
    element = supply.resource if isinstance(supply, Pool) else supply.name
    if supply.enforces_order and first and first.token is not token and supply.can_give(item, amount, priority):
        cause = f"{supply.name} has enough free, but enforces the order of its queue"
        fixed = not supply.discipline.live
        return Wait("order", cause, (element,), figures, [first.token], "first is", up_to_holders=fixed)
    if isinstance(supply, Material):
        on_order = f", {format_amount(supply.ordered)} on order" if supply.ordered else ""
        cause = f"needs {needs} {supply.name}, {format_amount(supply.room)} in stock{on_order}"
        figures["on_order"] = in_ones(supply.ordered)
        return Wait("material", cause, (supply.name,), figures, up_to_time=supply.reorder_policy.will_deliver())
    if isinstance(supply, Storage):
        cause = f"needs room for {needs} {supply.name}, and there is room for {format_amount(max(supply.room, 0))}"
        return Wait("storage", cause, (supply.name,), figures)
    assert isinstance(supply, Pool)
    if supply.units and (wait := no_unit_will_do(paused, token, item, supply.units, amount, figures)):
        return wait
    if supply.units and supply.can_give(item, amount, priority) and supply.reserved_from(token):
        return _in_minimum_run(supply.units, token, figures)
    return _at_pool(paused, item, supply, amount, figures)


def _in_minimum_run(units: Units, token: Token, figures: dict[str, float]) -> Wait:
    pool, key = units.pool, units.key_for(token)
    kept = next(unit for unit in units.all if unit.is_idle() and units.is_reserved_from(unit, key))
    cause = f"{pool.name} is free, but has {kept.run_left:,} to do of its minimum run of {format_value(kept.setup_key)}"
    entries = (entry for queue in pool.queues for entry in queue.entries(queue.size))
    ahead = next(entry.token for entry in entries if units.key_for(entry.token) == kept.setup_key)
    return Wait("changeover", cause, (pool.resource,), figures, [ahead], "it is kept for", up_to_holders=True)


def absence(paused: PausedRun, holding: Holding) -> Wait:
    """Why units that a token holds are not there for its work."""
    pool, staffing = holding.pool, holding.pool.staffing
    assert isinstance(staffing, Staffing)
    elements, calendar = (pool.resource,), staffing.calendar
    if not holding.is_off_shift():
        unit = next(unit for unit in holding.single_units() if unit.stopped_by)
        cause = f"it holds unit {unit.index + 1} of {pool.name}, {_stop(unit)}"
        return _with_repairs(paused, Wait("breakdown", cause, elements, up_to_holders=True), [unit])
    cause = f"it holds {pool.name}, which is off shift"
    if calendar and not calendar.is_open:
        return paused.closed("shift", cause, calendar, *elements)
    return Wait("shift", cause, elements, up_to_time=calendar is not None or paused.changes_with_time(staffing.units))


def never_on_shift_together(paused: PausedRun, token: Token) -> Wait | None:
    """The reason for a token whose work needs resources that no time has on shift together. None for any other."""
    is_interrupted = token.is_interrupted()
    request = token.extras().whole_request if is_interrupted else token.request
    items = zip(request.request_class.items, request.amounts, strict=True) if request else ()
    pools = [item.options[0] for item, amount in items if amount and len(item.options) == 1]
    holding = token.holdings if is_interrupted else None
    while holding is not None:
        if holding.kept and isinstance(holding.pool.staffing, Staffing) and holding.pool.staffing.suspends:
            pools.append(holding.pool)
        holding = holding.next
    names = paused.run.features.shift_overlap.never_together(
        (pool.resource, pool.staffing.calendar.name)
        for pool in pools
        if isinstance(pool, Pool) and isinstance(pool.staffing, Staffing) and pool.staffing.calendar
    )
    cause = f"needs {listed(names)}, whose shifts never overlap"
    return Wait("shift", cause, tuple(names), up_to_holders=True) if names else None


def _with_repairs(paused: PausedRun, wait: Wait, stopped: list[Unit]) -> Wait:
    """Adds to a wait that these units would end if they were repaired: what their repairs wait for in turn."""
    awaited = [_awaited_by_repair(paused, unit) for unit in stopped]
    waits = [each for each in awaited if each]
    is_under_way = len(waits) < len(awaited)
    wait = replace(
        wait,
        up_to_holders=wait.up_to_holders and not is_under_way and all(each.up_to_holders for each in waits),
        up_to_time=wait.up_to_time or is_under_way or any(each.up_to_time for each in waits),
    )
    if not (told := [each for each in waits if each.cause]):
        return wait
    cause = told[0].cause if told[0].cause.startswith("needs") else f"waits, as {told[0].cause}"
    holders = list(dict.fromkeys(holder for each in (wait, *told) for holder in each.holders))
    return replace(
        wait,
        cause=f"{wait.cause}; {'its' if len(stopped) == 1 else 'a'} repair {cause}",
        elements=tuple(dict.fromkeys((*wait.elements, *told[0].elements))),
        holders=holders,
        holders_are="held up by" if wait.holders else told[0].holders_are,
    )


def _awaited_by_repair(paused: PausedRun, unit: Unit) -> Wait | None:
    """None if the repair is under way. One that the answer has dealt with gets a wait that adds nothing to it."""
    helper = paused.repairers.get(unit) if unit.awaits_repair else None
    if helper is None:
        return None
    request = helper.request if helper.state == REQUESTING else None
    key = (request.request_class, *request.amounts) if request else helper
    if key in paused.repairs_explained:
        return Wait("breakdown", "", up_to_holders=True)
    if len(paused.repairs_explained) == _MOST_REPAIRS_EXPLAINED:
        return None
    paused.repairs_explained.add(key)
    if request:
        return never_on_shift_together(paused, helper) or shortage(paused, helper, request)
    absent = first_absent(helper, False)
    return absence(paused, absent) if absent else None


def _stop(unit: Unit) -> str:
    return f"which is {STATE_TITLES[STATES[unit.stopped_by.state if unit.stopped_by else DOWN]]}"


def _most_on_any_shift(staffing: Staffing, calendar: Calendar) -> int:
    totals = (
        sum(units.amount(NO_TOKEN) if units.fixed else ENDLESS for units in staffing.formulas_of(period.shifts))
        for period in calendar.periods
    )
    return max(totals, default=0)


def _at_pool(paused: PausedRun, item: RequestItem, pool: Pool, amount: int, figures: dict[str, float]) -> Wait:
    staffing, unit = pool.staffing, item.pinned
    assert isinstance(staffing, Staffing)
    needs = (
        f"needs {format_amount(amount)} {pool.name}" if unit is None else f"needs unit {unit.index + 1} of {pool.name}"
    )
    if item.banned and item.banned.pool is pool:
        needs += f" other than unit {item.banned.index + 1}"
    calendar, elements = staffing.calendar, (pool.resource,)
    if calendar and amount > (most := _most_on_any_shift(staffing, calendar)):
        cause = f"{needs}, and no shift has more than {format_amount(most)}"
        return Wait("resource", cause, elements, {**figures, "units": in_ones(most)}, up_to_holders=True)
    if calendar and not calendar.is_open and not pool.capacity:
        return paused.closed("shift", f"{needs}, which is off shift", calendar, *elements)
    timed = calendar is not None or paused.changes_with_time(staffing.units)
    if pool.is_off_shift(item):
        cause = f"{needs}, {'which is off shift' if pool.capacity else 'which has no units'}"
        if staffing.late_breaks and staffing.late_breaks.taken:
            cause = f"{needs}, which is taking a break late"
        return Wait("shift", cause, elements, figures, up_to_holders=not staffing.varies(), up_to_time=timed)
    down = pool.down.value() if unit is None else float(bool(unit.stopped_by and unit.stopped_by.state != WRAP_UP))
    wrapping_up = pool.in_state[WRAP_UP].value()
    holder = unit and unit.holder()
    holders = paused.holders_of(pool) if unit is None or unit.is_idle() else [holder] if holder else []
    state = f"{format_amount(max(pool.room, 0))} of {format_amount(pool.capacity)} free"
    state = state if unit is None or unit.is_idle() else _stop(unit) if unit.stopped_by else "which is busy"
    maintained = pool.maintenance.value()
    stops = ((down - maintained, "down"), (maintained, "in maintenance"), (wrapping_up, "in wrap-up")) * (unit is None)
    too_few = amount > pool.capacity
    wait = Wait(
        "breakdown"
        if down and not too_few and (unit is not None or in_ones(amount - pool.room) <= down)
        else "resource",
        f"{needs}, {state}" + "".join(f", {count:g} {words}" for count, words in stops if count),
        elements,
        {**figures, "units": in_ones(pool.capacity), "down": down},
        () if too_few else holders,
        up_to_holders=not staffing.varies(),
        up_to_time=timed or any(not holder.id for holder in holders),
    )
    if too_few or not (down or wrapping_up) or pool.units is None:
        return wait
    units = [unit] if unit else [each for each in pool.units.all if each.stopped_by and each.is_on_shift]
    return _with_repairs(paused, wait, units)
