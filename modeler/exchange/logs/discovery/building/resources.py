"""Writes pools as resources, and what activities need as requests."""

from functools import cached_property

from msgspec.structs import replace

from modeler.exchange.logs.discovery.building.concurrency import places_per_unit, remark_on_concurrency
from modeler.exchange.logs.discovery.building.context import Context, in_words
from modeler.exchange.logs.discovery.building.overtime import stay_while
from modeler.exchange.logs.discovery.building.schedules import time_of_day
from modeler.exchange.logs.discovery.building.teams import team_of
from modeler.exchange.logs.discovery.building.turnover import Turnover
from modeler.exchange.logs.discovery.calendars import DAY, SLOT, SLOTS_PER_HOUR
from modeler.exchange.logs.discovery.resources.daily_breaks import DailyBreak
from modeler.exchange.logs.discovery.resources.pauses import Pauses
from modeler.exchange.logs.discovery.resources.pool_behaviour import StaffedPool
from modeler.exchange.logs.discovery.resources.pools import Need
from modeler.exchange.logs.discovery.resources.rosters import Leave
from modeler.model.elements.base import Request
from modeler.model.elements.resources import Failure, Resource
from modeler.model.fields import Expression

_MOST_LISTED, _UNDIVIDED, _WORTH_SAYING = 40, 0.9, 0.1
_FULL_TIME = 50
"""The most hours that one person is taken to work in a week."""


class Resources:
    """A model's resources."""

    def __init__(self, context: Context) -> None:
        self._context, self._staffing = context, context.found.staffing
        self.turnover = Turnover(context)
        self.all = [self._resource(number, name) for number, name in context.pool_names.items()]
        firsts = sorted(set(self._staffing.same_person.values()))
        self._labels = {
            first: context.found.attributes.new_label(f"handler {at or ''}") for at, first in enumerate(firsts)
        }
        self._doers: dict[tuple[int, tuple[int, ...]], str] = {}
        """The labels that durations read, by activity and pools."""

    def remember(self, activity: int, need: Need) -> str:
        """The label that from now on gets the name of the pool that meets this need of an activity."""
        return self._doers.setdefault((activity, need.pools), self._labels.get(activity) or self._doer_label)

    @cached_property
    def _doer_label(self) -> str:
        return self._context.found.attributes.new_label("done by")

    def requests(self, activity: int) -> tuple[Request, ...]:
        requests, named = [], self._context.pool_names
        for need in self._staffing.needs.get(activity, ()):
            names = tuple(named[pool] for pool in need.pools if pool in named)
            label = self._doers.get((activity, need.pools), self._labels.get(activity))
            if len(names) > 1 and not need.assignment:
                requests.append(Request(any_of=names, as_=label))
            elif names:
                resource = team_of(self._context, activity, need.assignment, names) if need.assignment else names[0]
                units: Expression = min(need.units, int(self._staffing.pools[need.pools[0]].capacity.units.max()))
                places = places_per_unit(self._staffing, need.pools[0])
                units = f"{units} / {places}" if places > 1 else units
                same_as = self._labels.get(self._staffing.same_person.get(activity, -1))
                requests.append(Request(resource=resource, units=units, as_=label, same_as=same_as))
        return tuple(requests)

    def _resource(self, number: int, name: str) -> Resource:
        staffed, places = self._staffing.pools[number], places_per_unit(self._staffing, number)
        context, capacity, members = self._context, staffed.capacity, staffed.pool.members
        calendar = staffed.hours.calendar
        counts = capacity.units / places
        units = int(counts[calendar.is_open].min())
        listed = ", ".join(members[:_MOST_LISTED]) + (", …" if len(members) > _MOST_LISTED else "")
        notes = [f"In the log: {listed}." if members else "The log names nobody for this work."]
        notes.append(
            remark_on_concurrency(context, staffed, name, places)
            if capacity.concurrency
            else self._on_units(staffed, name)
        )
        if staffed.order:
            notes.append(f"It takes work {staffed.order.words}.")
        stops = [self._stop(name, each, staffed) for each in (capacity.wrap_up, capacity.absences) if each]
        roster = capacity.roster
        stops += [self._leave(name, roster.leave)] if roster and roster.leave else []
        schedule = context.schedules.name_of(calendar, name, counts.clip(units) - units)
        hours = calendar.is_open.sum() / SLOTS_PER_HOUR
        if schedule and hours > _FULL_TIME and len(members) > units:
            text = f"one more unit works all of its {hours:.0f} hours a week."
            context.assume(
                "Resource", name, f"{text} For one more on a single shift, add a period with 1 unit to its schedule."
            )
        return Resource(
            name=name,
            description=" ".join(notes),
            units=self.turnover.units(name, units, roster.vacancies if roster else None),
            queue=staffed.order.rule if staffed.order else "fifo",
            schedule=schedule,
            at_shift_end=staffed.hours.at_shift_end if schedule else "suspend",
            stay_while=stay_while(context, staffed) if schedule else None,
            failures=tuple(stops),
        )

    def _on_units(self, staffed: StaffedPool, name: str) -> str:
        """Adds any remarks on a pool's units, and returns where their number comes from."""
        context, capacity, members = self._context, staffed.capacity, staffed.pool.members
        if (most := int(capacity.units.max())) != len(members):
            named = f"the log names {len(members):,}" if members else "the log names nobody"
            why = "work queues when so many are busy" if capacity.is_limit else "so much work goes on at once"
            count = f"{'up to ' if most > capacity.units[staffed.hours.calendar.is_open].min() else ''}{most:,}"
            context.assume("Resource", name, f"it has {count} unit{'s' if most > 1 else ''} where {named}, as {why}.")
        if capacity.takes_up_new_work:
            text = "its members have several things in hand. In the model, new work interrupts other work at random."
            context.assume("Resource", name, text)
        elif capacity.attention.mean() < _UNDIVIDED and not staffed.preemption:
            text = "its members have several things in hand. The model does one at a time, in its share of the time."
            context.assume("Resource", name, text)
        if capacity.is_limit:
            return "Its units are how many were busy whenever work had to queue."
        return "No queue shows its limit, so its units are the most that were usually at work together."

    def _stop(self, name: str, pauses: Pauses, staffed: StaffedPool) -> Failure:
        distributions = self._context.distributions
        length = distributions.time(pauses.seconds, f"{name} stop").expression
        mean = in_words(float(pauses.seconds.mean()))
        why = "since the log has it idle for so long while work waits"
        if pauses.every is None:
            text = f"a unit wraps up for about {mean} after each piece of work, {why}. That counts as busy time."
            if pauses.seconds.mean() > _WORTH_SAYING * staffed.work.mean():
                self._context.assume("Resource", name, text)
            return Failure(every=1, basis="count", repair=length, wrap_up=True, in_progress="finish")
        lost = pauses.seconds.mean() / (pauses.seconds.mean() + pauses.every)
        text = f"a unit is away for {lost:.0%} of the time, about {mean} at once, as for breaks or other duties, {why}."
        self._context.assume("Resource", name, f"{text} That is a stop, and not in its utilization.")
        return Failure(
            every=distributions.spelt("exponential({})", pauses.every),
            repair=length,
            basis=pauses.basis,
            in_progress="finish",
        )

    def with_daily_breaks(self, begins: float) -> tuple[Resource, ...]:
        """All the resources, for a model that starts at the log's time `begins`."""
        found = []
        for (number, name), resource in zip(self._context.pool_names.items(), self.all, strict=True):
            stops = (self._daily(name, each, begins) for each in self._staffing.pools[number].capacity.daily_breaks)
            found.append(replace(resource, failures=(*resource.failures, *stops)))
        return tuple(found)

    def _daily(self, name: str, daily: DailyBreak, begins: float) -> Failure:
        """Each unit has its own time for it, between those of the log."""
        times = f"between {time_of_day(int(daily.earliest))} and {time_of_day(int(daily.latest))}"
        text = f"each day a unit takes a break of about {in_words(daily.seconds)} {times}. That is a planned stop."
        self._context.assume("Resource", name, text)
        spelt, first = self._context.distributions.spelt, (daily.earliest - begins) % DAY
        last = first + max(daily.latest - daily.earliest - daily.seconds, SLOT)
        return Failure(
            every="1 d",
            first=f"uniform({spelt('{}', first)}, {spelt('{}', last)})",
            repair=spelt("{}", round(daily.seconds / 60) * 60),
            basis="clock",
            planned=True,
            in_progress="finish",
        )

    def _leave(self, name: str, leave: Leave) -> Failure:
        distributions, mean = self._context.distributions, float(leave.seconds.mean())
        text = f"its members miss {leave.share:.0%} of their days, as for leave. That is a stop."
        self._context.assume("Resource", name, text)
        length = distributions.time(leave.seconds, f"{name} leave").expression
        stop = Failure(
            every=distributions.spelt("{}", mean / leave.share), repair=length, basis="clock", in_progress="finish"
        )
        if leave.is_staggered:
            return replace(stop, planned=True, stagger=True)
        return replace(stop, every=distributions.spelt("exponential({})", mean / leave.share - mean))
