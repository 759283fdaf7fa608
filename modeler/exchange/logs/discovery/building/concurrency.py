"""Writes pools whose members each serve several cases at once."""

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.resources.pool_behaviour import StaffedPool
from modeler.exchange.logs.discovery.resources.staffing import Staffing
from modeler.expressions.parser import format_text


def places_per_unit(staffing: Staffing, number: int) -> int:
    """How many cases share a unit of a pool. Where the engine tells units apart, each place is a whole unit."""
    pool = staffing.pools[number]
    if not pool.capacity.concurrency or pool.changeovers:
        return 1
    for activity, needs in staffing.needs.items():
        for need in needs:
            is_remembered = need.pools[1:] or activity in staffing.same_person
            if need.assignment or (number in need.pools and is_remembered):
                return 1
    return pool.capacity.concurrency.places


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
