"""Writes each deadline as a zone with a max stay, with the blocks by which cases enter and leave it."""

import numpy as np
from msgspec.structs import replace

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.distributions import Drawn
from modeler.exchange.logs.discovery.building.wip_limits import LimitZones
from modeler.exchange.logs.discovery.building.zone_blocks import ZoneBlocks
from modeler.exchange.logs.discovery.calendars import DAY, HOUR
from modeler.exchange.logs.discovery.conditions.divisions import Division
from modeler.exchange.logs.discovery.routing.deadlines import Deadline
from modeler.exchange.logs.discovery.routing.graph import Node
from modeler.exchange.logs.log import Floats
from modeler.model.elements.blocks import Activity, Cancel, EnterZone, Sink
from modeler.model.elements.flows import Flow
from modeler.model.elements.zones import Zone
from modeler.model.model import Model
from modeler.model.workdays import workday_seconds

_STOP = "Clock stops"


class DeadlineZones:
    """The zones of a model's deadlines. It adds their blocks and flows to those of the diagram."""

    def __init__(self, context: Context, blocks: ZoneBlocks, limits: LimitZones) -> None:
        self._context, self._names, self._routes = context, context.names, context.found.routes
        self._blocks, self._limits = blocks, limits
        self.all = [_zone(context, deadline) for deadline in context.found.routes.deadlines]
        self.by_zone = dict(zip((zone.name for zone in self.all), context.found.routes.deadlines, strict=True))

    def left_at_start_of(self, activity: int | None) -> str | None:
        return next((zone for zone, deadline in self.by_zone.items() if activity in deadline.until_start), None)

    def add_entrance(self, zone: str, from_: str, entries: dict[Node, str]) -> str:
        """Returns the name of the Enter zone block. `entries` has the first block of each node."""
        name, deadline = self._names.take("Clock starts"), self.by_zone[zone]
        self._blocks.add(EnterZone(name=name, zone=zone), Flow(from_=from_, to=name))
        if not deadline.interrupts:
            self._blocks.flows.append(Flow(from_=name, to=self._add_reminder(deadline), outlet="expired"))
            return name
        step, timed = Node("activity", deadline.step), [Node("activity", each) for each in deadline.timed]
        flow = self._limits.with_exit(Flow(from_=name, to=entries[step], outlet="expired"), timed, step)
        for other, its in self.by_zone.items():
            if other != zone and not its.timed.isdisjoint(deadline.timed):
                flow = self._blocks.through_exit(flow, other, _STOP)
        leaves_section = any(not deadline.timed.isdisjoint(each) for each in self._routes.sections.values())
        if leaves_section and not self._routes.is_in_section(step):
            cancel = Cancel(name=self._names.take("Call off the rest"), scope="case")
            self._blocks.add(cancel, Flow(from_=cancel.name, to=flow.to))
            flow = replace(flow, to=cancel.name)
        self._blocks.flows.append(flow)
        return name

    def _add_reminder(self, deadline: Deadline) -> str:
        step = Activity(name=self._names.take(self._context.found.log.activity_names[deadline.step]), duration="0")
        self._blocks.blocks.append(end := Sink(name=self._names.take(f"After {step.name}")))
        self._blocks.add(step, Flow(from_=step.name, to=end.name))
        return step.name

    def with_exits(self, flow: Flow, source: Node, target: Node) -> Flow:
        """The flow of an edge, or one that leads to it through Exit zone blocks if deadlines have been met."""
        for zone, deadline in self.by_zone.items():
            if self._routes.is_in_section(source) != self._is_in_branch(deadline):
                continue
            is_inside = source == self._routes.anchor_of(deadline) or self._runs_through(deadline, source)
            is_left_at_start = self.left_at_start_of(_activity(source)) == zone and flow.outlet == "out"
            is_inside |= _activity(source) in deadline.until_start and not is_left_at_start
            if is_inside and not (self._runs_through(deadline, target) or _activity(target) in deadline.until_start):
                flow = self._blocks.through_exit(flow, zone, _STOP)
        return flow

    def _runs_through(self, deadline: Deadline, node: Node) -> bool:
        """Whether a case can still be in the zone when it has done an activity, or a whole parallel section."""
        if node in self._routes.sections:
            return not (self._is_in_branch(deadline) or deadline.timed.isdisjoint(self._routes.sections[node]))
        return _activity(node) in deadline.until_end

    def _is_in_branch(self, deadline: Deadline) -> bool:
        return self._routes.is_in_section(self._routes.anchor_of(deadline))


def _activity(node: Node) -> int | None:
    return node.number if node.kind == "activity" else None


def _zone(context: Context, deadline: Deadline) -> Zone:
    name, titles = context.names.take("Time limit"), context.found.log.activity_names
    schedule = context.schedules.name_of(deadline.calendar, name)
    hours = next((each for each in context.schedules.all if each.name == schedule), None)

    def written(seconds: Floats) -> Drawn:
        if hours:
            return context.distributions.workdays(seconds / workday_seconds(Model(), hours), name)
        drawn, days = context.distributions.time(seconds, name), np.median(seconds) / DAY
        is_whole = days >= 2 and abs(days - round(days)) < 0.001 and np.ptp(np.percentile(seconds, (2, 98))) < HOUR
        return drawn._replace(expression=f"{round(days)} d") if is_whole else drawn

    if (heading := deadline.attribute) is None:
        drawn = written(deadline.seconds)
    else:
        attribute = next(each for each in context.found.attributes.all if each.heading == heading)
        context.found.attributes.use(attribute)
        kinds = members_by_key(deadline.kinds).items()
        times = {kind: deadline.seconds[at] for kind, at in kinds}
        choices = {kind: written(times[kind]).expression for kind in sorted(times, key=lambda kind: times[kind].mean())}
        log = context.found.log
        others = (log.case_ends - log.arrivals)[~np.isin(attribute.codes, list(times))]
        if others.max(initial=0) > deadline.seconds.max():  # Kinds that were seldom or never late have a longer time.
            choices[-1] = written(others.max(keepdims=True)).expression
        drawn = Drawn(Division.by_category(attribute).choice(choices), f"The time is by {heading}.")
    begins = " and ".join(f'"{titles[each]}"' for each in sorted(deadline.after)) or "a case's arrival"
    effect = (
        "That is a deadline. The log cannot show how long late cases would have taken, so try a longer one with care."
        if deadline.interrupts
        else "It holds nothing up, as with a reminder." + (" It comes again until then." if deadline.repeats else "")
    )
    text = f'"{titles[deadline.step]}" comes a fixed time after {begins}, unless the case has got far enough. {effect}'
    context.assume("Zone", name, text)
    text = f"{len(deadline.rows):,} of the log's cases ran out of time. {drawn.source}"
    return Zone(
        name=name,
        description=text,
        max_stay=drawn.expression,
        interrupts=deadline.interrupts,
        repeat_after=written(deadline.repeats.seconds).expression if deadline.repeats else None,
        most_repeats=deadline.repeats.most if deadline.repeats else None,
        schedule=schedule,
    )
