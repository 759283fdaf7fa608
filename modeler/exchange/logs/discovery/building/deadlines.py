"""Writes each deadline as a zone with a max stay, with the blocks by which cases enter and leave it."""

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.deadlines import ARRIVAL, Deadline
from modeler.exchange.logs.discovery.graph import Node, anchor_of
from modeler.model.elements.blocks import AnyBlock, Cancel, EnterZone, ExitZone
from modeler.model.elements.flows import Flow
from modeler.model.elements.zones import Zone
from modeler.model.model import Model
from modeler.model.workdays import workday_seconds


class DeadlineZones:
    """The zones of a model's deadlines. It adds their blocks and flows to those of the diagram."""

    def __init__(self, context: Context, blocks: list[AnyBlock], flows: list[Flow]) -> None:
        self._names, self._sections = context.names, context.found.routes.sections
        self._blocks, self._flows = blocks, flows
        self.all = [_zone(context, deadline) for deadline in context.found.routes.deadlines]
        self.deadlines = dict(zip((zone.name for zone in self.all), context.found.routes.deadlines, strict=True))
        self._exits: dict[tuple[str, str], str] = {}
        """The names of the Exit zone blocks, by their zones and the blocks that they lead to."""

    def left_at_start_of(self, activity: int) -> str | None:
        return next((zone for zone, deadline in self.deadlines.items() if activity in deadline.until_start), None)

    def add_entrance(self, zone: str, from_: str, expired_to: str) -> str:
        """Returns the name of the Enter zone block. A case that runs out of time calls off its parallel work."""
        name = self._names.take("Clock starts")
        self._add(EnterZone(name=name, zone=zone), Flow(from_=from_, to=name))
        for other in self.deadlines:
            expired_to = self._exit(other, expired_to) if other != zone else expired_to
        if any(self._runs_through(self.deadlines[zone], node) for node in self._sections):
            cancel = Cancel(name=self._names.take("Call off the rest"), scope="case")
            self._add(cancel, Flow(from_=cancel.name, to=expired_to))
            expired_to = cancel.name
        self._flows.append(Flow(from_=name, to=expired_to, outlet="expired"))
        return name

    def way_to(self, to: str, source: Node, target: Node, has_started: bool = True) -> str:
        """The block to which the flow of an edge leads: `to`, or an Exit zone block before it if a deadline is met.

        `has_started` is false for those who give up waiting for `source`.
        """
        if source.kind == "split" or any(_activity(source) in each for each in self._sections.values()):
            return to
        for zone, deadline in self.deadlines.items():
            is_inside = source == anchor_of(deadline) or self._runs_through(deadline, source)
            is_inside |= not has_started and _activity(source) in deadline.until_start
            if is_inside and not (self._runs_through(deadline, target) or _activity(target) in deadline.until_start):
                to = self._exit(zone, to)
        return to

    def _runs_through(self, deadline: Deadline, node: Node) -> bool:
        """Whether a case can still be in the zone when it has done an activity, or a whole parallel section."""
        if node in self._sections:
            return not (deadline.until_end | deadline.until_start).isdisjoint(self._sections[node])
        return _activity(node) in deadline.until_end

    def _exit(self, zone: str, to: str) -> str:
        if (zone, to) not in self._exits:
            name = self._exits[zone, to] = self._names.take("Clock stops")
            self._add(ExitZone(name=name, zone=zone, non_member="ignore"), Flow(from_=name, to=to))
        return self._exits[zone, to]

    def _add(self, block: AnyBlock, flow: Flow) -> None:
        self._blocks.append(block)
        self._flows.append(flow)


def _activity(node: Node) -> int | None:
    return node.number if node.kind == "activity" else None


def _zone(context: Context, deadline: Deadline) -> Zone:
    name, step = context.names.take("Time limit"), context.activity_names[deadline.step]
    schedule = context.schedules.name_of(deadline.calendar, name)
    if hours := next((each for each in context.schedules.all if each.name == schedule), None):
        drawn = context.distributions.workdays(deadline.seconds / workday_seconds(Model(), hours), name)
    else:
        drawn = context.distributions.time(deadline.seconds, name)
    begins = "its arrival" if deadline.after == ARRIVAL else f'"{context.activity_names[deadline.after]}"'
    context.assume(
        "Zone",
        name,
        f'a case has a deadline, as "{step}" comes a fixed time after {begins}, wherever the case has got to.'
        " The log cannot show how long late cases would have taken, so a longer deadline may seem to save too many.",
    )
    text = f"{len(deadline.rows):,} of the log's cases ran out of time. {drawn.source}"
    return Zone(name=name, description=text, max_stay=drawn.expression, schedule=schedule)
