"""Why a request for resources and materials isn't granted."""

from math import inf

from modeler.engine.calendars import Calendar
from modeler.engine.core.fixed_point import ENDLESS, format_amount, in_ones
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.waits import Wait, listed
from modeler.engine.resources.materials import Material, Storage
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.requests import ResourceRequest
from modeler.engine.resources.staffing import Staffing
from modeler.engine.resources.supply import RequestItem, Supply
from modeler.engine.tokens.token import NO_TOKEN, Token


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
    needs = format_amount(amount)
    if isinstance(supply, Material):
        on_order = f", {format_amount(supply.ordered)} on order" if supply.ordered else ""
        cause = f"needs {needs} {supply.name}, {format_amount(supply.room)} in stock{on_order}"
        figures["on_order"] = in_ones(supply.ordered)
        return Wait("material", cause, (supply.name,), figures, up_to_time=supply.reorder_policy.will_deliver())
    if isinstance(supply, Storage):
        cause = f"needs room for {needs} {supply.name}, and there is room for {format_amount(max(supply.room, 0))}"
        return Wait("storage", cause, (supply.name,), figures)
    assert isinstance(supply, Pool)
    first = supply.first()
    if supply.enforces_order and first and first.token is not token and supply.can_give(item, amount, priority):
        cause = f"{supply.name} has enough free, but enforces the order of its queue"
        fixed = not supply.discipline.live
        return Wait("order", cause, (supply.resource,), figures, [first.token], "first is", up_to_holders=fixed)
    return _at_pool(paused, item, supply, amount, figures)


def _most_on_any_shift(staffing: Staffing, calendar: Calendar) -> int:
    formulas = {period.units or staffing.units for period in calendar.periods}
    return max((units.amount(NO_TOKEN) if units.fixed else ENDLESS for units in formulas), default=0)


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
    if calendar and not calendar.is_open:
        return paused.closed("shift", f"{needs}, which is off shift", calendar, *elements)
    timed = calendar is not None or paused.changes_with_time(staffing.units)
    if pool.is_off_shift(item):
        cause = f"{needs}, {'which is off shift' if pool.capacity else 'which has no units'}"
        return Wait("shift", cause, elements, figures, up_to_holders=not staffing.varies(), up_to_time=timed)
    down = pool.down.value() if unit is None else float(unit.is_down)
    holders = paused.holders_of(pool) if unit is None or unit.is_idle() else [unit.holder] if unit.holder else []
    state = f"{format_amount(max(pool.room, 0))} of {format_amount(pool.capacity)} free"
    state = state if unit is None or unit.is_idle() else "which is down" if down else "which is busy"
    too_few = amount > pool.capacity
    return Wait(
        "breakdown"
        if down and not too_few and (unit is not None or in_ones(amount - pool.room) <= down)
        else "resource",
        f"{needs}, {state}" + (f", {down:g} down" if down and unit is None else ""),
        elements,
        {**figures, "units": in_ones(pool.capacity), "down": down},
        () if too_few else holders,
        up_to_holders=not staffing.varies() and (too_few or not down),
        up_to_time=timed or (bool(down) and not too_few) or any(not holder.id for holder in holders),
    )
