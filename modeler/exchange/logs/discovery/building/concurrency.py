"""Writes pools whose members each serve several cases at once."""

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.resources.pool_behaviour import StaffedPool
from modeler.exchange.logs.discovery.resources.staffing import Staffing
from modeler.expressions.parser import format_text


def places_per_unit(staffing: Staffing, number: int) -> int:
    """How many cases share a unit of a pool. Where the engine tells units apart, each place is a whole unit."""
    pool, needs = staffing.pools[number], [need for its in staffing.needs.values() for need in its]
    capacity, activities = (
        pool.capacity,
        {each for each, its in staffing.needs.items() if any(number in x.pools for x in its)},
    )
    is_chosen = any(need.assignment or (number in need.pools and need.pools[1:]) for need in needs)
    is_remembered = not activities.isdisjoint(staffing.same_person)
    if (
        not capacity.concurrency
        or is_chosen
        or is_remembered
        or pool.changeovers
        or capacity.wrap_up
        or capacity.absences
    ):
        return 1
    return capacity.concurrency.places


def slowdown(pool: StaffedPool, name: str) -> str:
    """An expression for the factor by which work takes longer than alone, from the cases that each member has."""
    if not ((concurrency := pool.capacity.concurrency) and concurrency.power):
        return "1"
    busy = f"content({format_text(name)})"
    return f"max(1, {concurrency.places} * {busy} / ({busy} + available({format_text(name)}))) ^ {concurrency.power:g}"


def remark_on_concurrency(context: Context, pool: StaffedPool, name: str, per_unit: int) -> str:
    """Adds a remark, and returns the same for the resource's description."""
    concurrency = pool.capacity.concurrency
    assert concurrency is not None
    places, slower = concurrency.places, concurrency.places**concurrency.power
    text = f"member serves up to {places} cases at once"
    text += f", which then each take {slower:.1f} times as long as alone." if concurrency.power else "."
    text += " A unit is a member." if per_unit > 1 else f" One more member is {places} more units."
    text += " Its utilization is the share of those places that are taken."
    context.assume("Resource", name, f"each {text}")
    return f"Each {text}"
