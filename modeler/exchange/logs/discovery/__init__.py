"""From an event log to a model: routes, calendars, pools, durations and delays. See docs/log-discovery.md."""

from dataclasses import replace
from datetime import timedelta

import numpy as np

from modeler.exchange.imported import Imported, Remark
from modeler.exchange.logs.discovery.arrivals.first_waits import estimated_arrivals
from modeler.exchange.logs.discovery.building.context import Findings
from modeler.exchange.logs.discovery.building.model import build_model
from modeler.exchange.logs.discovery.calendars import ALWAYS, Calendar, with_holidays
from modeler.exchange.logs.discovery.conditions.attributes import Attributes
from modeler.exchange.logs.discovery.resources.shifts import calendar_of_work
from modeler.exchange.logs.discovery.resources.staffing import find_staffing
from modeler.exchange.logs.discovery.routing.decisions import find_decisions
from modeler.exchange.logs.discovery.routing.graph import Routes
from modeler.exchange.logs.discovery.routing.routes import find_routes
from modeler.exchange.logs.discovery.routing.wip_limits import find_wip_limits
from modeler.exchange.logs.discovery.selection import (
    begun_before,
    markers_in,
    unfinished_cases,
    with_modelled_activities,
    without_reminders,
)
from modeler.exchange.logs.discovery.starts import with_estimated_starts
from modeler.exchange.logs.discovery.waits.delay_bounds import find_delay_bounds
from modeler.exchange.logs.discovery.waits.giving_up import add_timeouts
from modeler.exchange.logs.log import NOBODY, Flags, Log, Progress, no_progress, part_of

LIMITS = (
    "Routes and times depend on attributes and earlier steps only where the log plainly shows that.",
    "Waiting that no busy pool or closed hour explains is a delay on the flow, which more staff does not shorten.",
    "A pool's members are alike, apart from their hours.",
    "Those who gave up are found only if they are in the log.",
    "Only demand and staff change with the date, and the process starts empty.",
)


def discover(log: Log, progress: Progress = no_progress) -> Imported:
    """Makes a model of the process that wrote the log. Its remarks say what was assumed or left out."""
    markers = markers_in(log)
    log = _from_monday(log)
    office = _office_hours(log)
    log, left_out = with_modelled_activities(log, office)
    log, deadlines = without_reminders(log, office)
    progress(0.05)
    is_unfinished = log.is_open if "end" in markers else unfinished_cases(log)
    is_late = np.zeros(len(log.firsts), bool) if "start" in markers else begun_before(log)
    progress(0.15)
    routes = find_routes(log, is_unfinished, is_late, deadlines)
    progress(0.3)
    log, estimated = with_estimated_starts(log, routes.ready)
    routes.limits = find_wip_limits(log, list(routes.sections.values()))
    progress(0.35)
    common = _office_hours(log)
    attributes = Attributes(log)
    attributes.count_visits(log, sorted(set(np.unique(log.activity).tolist()).difference(*routes.sections.values())))
    progress(0.4)
    staffing = find_staffing(log, routes, common, attributes, part_of(progress, 0.4, 0.7))
    bounds = find_delay_bounds(log, routes.ready, staffing, attributes)
    add_timeouts(log, routes, staffing, bounds)
    is_closed = any(each.is_closed for each in routes.limits)
    arrivals, on_arrivals = (log.arrivals, []) if is_closed else estimated_arrivals(log, staffing)
    remarks = [
        *log.remarks,
        *left_out,
        *estimated,
        *_on_cases(log, routes, is_unfinished, is_late),
        *on_arrivals,
    ]
    arrivals = arrivals[~is_late | is_late.all()]
    findings = Findings(log, routes, staffing, bounds, attributes, find_decisions(routes, attributes), common, arrivals)
    imported = build_model(findings, remarks, LIMITS, part_of(progress, 0.7, 1))
    progress(1)
    return imported


def _from_monday(log: Log) -> Log:
    """The log with its times counted from a Monday at 00:00."""
    shift = float(log.week_seconds(np.zeros(1))[0])
    times = {column: getattr(log, column) + shift for column in ("start", "end", "scheduled")}
    return replace(log, origin=log.origin - timedelta(seconds=shift), **times)


def _office_hours(log: Log) -> Calendar:
    """When the work is done that keeps a resource busy, or all of it if none does."""
    work = (log.resource != NOBODY) & (log.end > log.start)
    work |= ~work.any()
    start = log.start[work]
    weekly = calendar_of_work(start, log.end[work], log.continues[work]) if log.has_dates else ALWAYS
    return with_holidays(weekly, start[start <= log.case_starts.max()])


def _on_cases(log: Log, routes: Routes, is_unfinished: Flags, is_late: Flags) -> list[Remark]:
    found = (
        (is_unfinished, "case", "still under way when the log ends. The work counts, but not as the end of a case."),
        (is_late, "case", "begun before the log does. The work counts, but not as an arrival."),
        (log.aborted & ~routes.broken_off(log), "event", "given up part-way, and counted as work of that length."),
    )
    return [
        Remark("Assumed", f"{count:,} {noun}{'s' * (count > 1)}", text)
        for flags, noun, text in found
        if (count := int(flags.sum()))
    ]
