"""Writes an activity: its duration, resources, priority, batches, changeovers and longest wait."""

from modeler.exchange.logs.discovery.building.batches import build_batch
from modeler.exchange.logs.discovery.building.by_attribute import by_attribute
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.distributions import CLOSELY
from modeler.exchange.logs.discovery.building.durations import build_duration
from modeler.exchange.logs.discovery.building.resources import Resources
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.discovery.resources.pool_behaviour import StaffedPool
from modeler.exchange.logs.discovery.routing.graph import Node
from modeler.expressions.parser import format_name, format_text
from modeler.model.elements.blocks import Activity, Setup
from modeler.model.elements.collections import AnyCollection, Gate
from modeler.model.fields import Expression

_FEWEST_OWN = 5
"""With fewer changeovers of its own, an activity has those of its whole pool."""


def build_activity(context: Context, resources: Resources, number: int) -> Activity:
    staffing, name = context.found.staffing, context.activity_names[number]
    duration = build_duration(context, resources, number)
    requests = resources.requests(number)
    pools = [staffing.pools[pool] for need in staffing.needs.get(number, ()) for pool in need.pools]
    priority, preempt = _urgency(context, pools, number)
    runs_in = starts_in = None
    if pools and not requests:
        hours = pools[0].hours
        runs_in = context.schedules.name_of(hours.calendar, name) if hours.at_shift_end == "suspend" else None
        starts_in = context.schedules.name_of(hours.calendar, name) if pools[0].waits_for_opening else None
    if fixed := staffing.fixed_times.get(number):
        starts_in = context.schedules.name_of(fixed, name)
        context.assume("Activity", name, f'it starts only in the times of "{starts_in}", and cases wait for those.')
    collect: AnyCollection | None = Gate(schedule=starts_in) if starts_in else None
    notes = [duration.source]
    if staffing.forms_batches(number):
        collect = build_batch(context, number, starts_in)
    max_wait = None
    if timeout := context.found.routes.timeouts.get(Node("activity", number)):
        max_wait = context.distributions.time(timeout.patience, f"{name}, patience", CLOSELY).expression
        notes.append(f"Its max wait is estimated from those served, and from {timeout.cases:,} who gave up.")
        context.assume("Activity", name, "cases give up waiting for it, as more go elsewhere when it has a queue.")
    return Activity(
        name=name,
        description=" ".join(notes),
        duration=duration.expression,
        resources=requests,
        priority=priority,
        preempt=preempt,
        on_preempt="restart" if number in context.found.log.restarted else "resume",
        collect=collect,
        schedule=runs_in,
        setup=_setup(context, number),
        max_wait=max_wait,
    )


def _urgency(context: Context, pools: list[StaffedPool], number: int) -> tuple[Expression | None, Expression | None]:
    """The activity's priority, and when it preempts. Work that preempts comes before all that it interrupts."""
    if any(pool.capacity.takes_up_new_work for pool in pools):
        return "uniform(0, 1)", True
    orders = [dict(pool.order.priorities) for pool in pools if pool.order]
    priority = max((each.get(number, 0) for each in orders), default=0)
    if not (preemption := next((pool.preemption for pool in pools if pool.preemption), None)):
        return priority or None, None
    step = 1 + max((level for each in orders for level in each.values()), default=0)
    by_kind = {kind: priority + step * level for kind, level in sorted(preemption.levels.items())}
    attribute, preempts = preemption.attribute, number in preemption.activities
    if preempts:
        work = f"its work where {attribute.test(preemption.preempting)}" if attribute else "its work"
        text = f"{work} preempts, as it starts while all units are busy. The interrupted work goes on later."
        context.assume("Activity", context.activity_names[number], text)
    if attribute is None:
        return by_kind.get(number, priority) or None, preempts or None
    choice = Division.by_category(attribute).choice(
        {kind: str(value) for kind, value in (by_kind | {-1: priority}).items()}
    )
    return choice, attribute.test(preemption.preempting) if preempts else None


def _setup(context: Context, number: int) -> Setup | None:
    """The changeover of the first of the activity's pools that has them."""
    found, name = context.found, context.activity_names[number]
    needs = found.staffing.needs.get(number, [])
    for index in (index for need in needs for index in need.pools):
        is_own = found.log.activity[(pool := found.staffing.pools[index]).rows] == number
        if (setups := pool.changeovers) and (setups.times.seconds[is_own].any() or not setups.is_for_each_job):
            own = setups.times.is_measured & is_own
            at = own if own.sum() >= _FEWEST_OWN else setups.times.is_measured
            cases = found.log.case[pool.rows[at]]
            drawn = by_attribute(context, setups.times.seconds[at], Sample(cases), f"{name}, changeover")
            key = format_name(setups.attribute.label) if setups.attribute else format_text(name)
            kind = setups.attribute.heading if setups.attribute else "activity"
            text = f"it has a changeover, as a unit takes longer whenever the {kind} changes."
            if setups.is_for_each_job:
                key = "token.id"
                text = "a unit takes time before all work, as to travel or get ready. That is a changeover."
            context.assume("Activity", name, text)
            return Setup(by=key, duration=drawn.expression, on=context.pool_names[index] if needs[1:] else None)
    return None
