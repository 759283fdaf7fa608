"""Writes an activity: its duration, resources, priority and batches."""

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.distributions import Drawn
from modeler.exchange.logs.discovery.building.resources import Resources
from modeler.model.elements.blocks import Activity
from modeler.model.elements.collections import AnyCollection, Batch, Gate


def build_activity(context: Context, resources: Resources, number: int) -> Activity:
    staffing, name = context.found.staffing, context.activity_names[number]
    duration, requests = _duration(context, number), resources.requests(number)
    pools = [staffing.pools[pool] for need in staffing.needs.get(number, ()) for pool in need.pools]
    priorities = [dict(pool.order.priorities).get(number, 0) for pool in pools if pool.order]
    collect: AnyCollection | None = None
    runs_in = starts_in = None
    if pools and not requests:
        hours = pools[0].hours
        runs_in = context.schedules.name_of(hours.calendar, name) if hours.at_shift_end == "suspend" else None
        starts_in = context.schedules.name_of(hours.calendar, name) if pools[0].waits_for_opening else None
        collect = Gate(schedule=starts_in) if starts_in else None
    notes = [duration.source]
    if batching := staffing.batches.get(number):
        wait = context.distributions.spelt("{}", batching.max_wait)
        collect = Batch(size=batching.size, max_wait=wait, schedule=starts_in)
        notes.append(f"The log's batches have {batching.mean_size:.1f} cases on average.")
    return Activity(
        name=name,
        description=" ".join(notes),
        duration=duration.expression,
        resources=requests,
        priority=max(priorities, default=0) or None,
        collect=collect,
        schedule=runs_in,
    )


def _duration(context: Context, number: int) -> Drawn:
    found, name, rows = context.found, context.activity_names[number], context.rows_of[number]
    rows = rows[found.staffing.is_job[rows]]
    work, cases = found.staffing.work[rows], found.log.case[rows]
    if number in found.staffing.batches or not (division := found.attributes.affecting(cases, work)):
        return context.distributions.time(work, name)
    choices = {
        group: context.distributions.time(work[at], f"{name}, {division.test([group])}".replace('"', "")).expression
        for group, at in sorted(members_by_key(division.groups(cases)).items(), key=lambda item: len(item[1]))
    }
    return Drawn(division.choice(choices), f"From {len(rows):,} values in the log, by {division.attribute.heading}.")
