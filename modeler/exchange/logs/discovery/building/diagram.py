"""Writes the process graph as blocks and flows, with the outside delays on the flows."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from modeler.exchange.imported import Remark
from modeler.exchange.logs.discovery.building.by_attribute import by_group
from modeler.exchange.logs.discovery.building.choices import Choice, choices_of
from modeler.exchange.logs.discovery.building.combinations import choose_branches
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.deadlines import DeadlineZones
from modeler.exchange.logs.discovery.building.distributions import CLOSELY, Drawn
from modeler.exchange.logs.discovery.building.flows import parted_at
from modeler.exchange.logs.discovery.building.holding import release_after_batch, release_on, with_acquire
from modeler.exchange.logs.discovery.building.labels import counting_block
from modeler.exchange.logs.discovery.building.wip_limits import LimitZones
from modeler.exchange.logs.discovery.building.zone_blocks import ZoneBlocks
from modeler.exchange.logs.discovery.routing.graph import END, START, Edge, Node
from modeler.exchange.logs.discovery.waits.delays import Delays
from modeler.exchange.logs.log import Floats, Progress
from modeler.model.elements.blocks import Activity, AnyBlock, Decide, Sink, Split, Unbatch
from modeler.model.elements.collections import Join
from modeler.model.elements.flows import Flow
from modeler.model.fields import Expression

_NEGLIGIBLE = 0.01
"""A delay is left out if it is less than this share of the mean time that a case takes for each of its events."""
_FEW_CHOSEN = 0.25
"""A step stands for a loss if ordinary flows bring it less than this share of what timeouts and deadlines do."""


class Diagram:
    """All blocks but the source, and all flows."""

    def __init__(
        self, context: Context, activities: dict[int, Activity], first: Sequence[AnyBlock], progress: Progress
    ) -> None:
        """`first` has the blocks that come straight after the source."""
        found, routes = context.found, context.found.routes
        self._context, self._activities, self._routes = context, activities, routes
        self._delays = Delays(routes, found.staffing, found.delay_bounds, found.log.case)
        self._least_delay = _NEGLIGIBLE * context.cycle_time * len(found.log.firsts) / len(found.log)
        self._delayed = 0.0
        """The seconds of delay in all the log's cases."""
        self._decisions = found.decisions
        self.source_name = context.names.take("Arrivals")
        self.blocks: list[AnyBlock] = list(first)
        way_in = [self.source_name, *(block.name for block in first)]
        self.flows = [Flow(from_=one, to=other) for one, other in pairwise(way_in)]
        zone_blocks = ZoneBlocks(context.names, self.blocks, self.flows)
        self.limits = LimitZones(context, zone_blocks)
        self.deadlines = DeadlineZones(context, zone_blocks, self.limits)
        self._lost: dict[str, str] = {}
        """The names of the sinks for lost cases, by their titles."""
        self._conditions: dict[Node, str] = {}
        """For the branches that are chosen before their split."""
        self._entries: dict[Node, str] = {}
        self._exits = {START: way_in[-1]}
        nodes = list(self._decisions)
        for node in [*nodes[1:], END]:
            self._add_blocks(node)
        for zone, deadline in self.deadlines.by_zone.items():
            if (anchor := routes.anchor_of(deadline)) in self._exits:
                self._exits[anchor] = self.deadlines.add_entrance(zone, self._exits[anchor], self._entries)
        for done, node in enumerate(nodes):
            progress(done / len(nodes))
            self._add_flows(node)
        for node, timeout in routes.timeouts.items():
            if node in self._entries:
                self._add_timeout(node, timeout.target)
        self._remark()

    def _add_blocks(self, node: Node) -> None:
        take = self._context.names.take
        blocks: list[AnyBlock]
        match node.kind:
            case "activity":
                activity = replace(self._activities[node.number], leaves_zone=self._zone_left_at(node))
                blocks = with_acquire(self._context, node.number, activity)
                if (batches := self._context.found.staffing.batches.get(node.number)) and not batches.goes_on:
                    blocks += release_after_batch(self._context, node.number)
                    blocks.append(Unbatch(name=take(f"After {activity.name}")))
                blocks += counting_block(self._context, node.number)
            case "split":
                blocks = [Split(name=take("In parallel"))]
                if combinations := self._routes.combinations.get(node):
                    choice, conditions = choose_branches(self._context, combinations)
                    blocks, self._conditions = [choice, *blocks], self._conditions | conditions
            case "join":
                blocks = [Activity(name=take("All done"), collect=Join())]
            case "branch":
                targets = self._decisions[node].targets
                names = [self._activities[each.number].name for each in targets if each.kind == "activity"]
                blocks = [Decide(name=take(f"{names[0]}?" if len(names) == 1 else "Which?"))] if targets[1:] else []
            case _:
                blocks = [Sink(name=take("Done"))]
        if blocks:
            self.blocks += blocks
            self.flows += (Flow(from_=one.name, to=other.name) for one, other in pairwise(blocks))
            self._entries[node], self._exits[node] = blocks[0].name, blocks[-1].name

    def _zone_left_at(self, node: Node) -> str | None:
        """The zone that cases leave as their work at an activity starts."""
        if node.kind != "activity":
            return None
        return self.deadlines.left_at_start_of(node.number) or self.limits.left_at_start_of(node)

    def _through_zones(self, flow: Flow, source: Node, target: Node) -> Flow:
        """The flow of an edge, or one that leads to it through the blocks by which cases leave and enter zones."""
        if not self._routes.is_in_section(source):
            flow = self.limits.with_entrance(flow, source, target)
            flow = self.limits.with_exit(flow, [source], target, self._zone_left_at(target))
        return self.deadlines.with_exits(flow, source, target)

    def _add_flows(self, node: Node) -> None:
        targets = self._decisions[node].targets
        if node.kind == "split":
            for branch in targets[::-1]:
                edge = (node, branch) if branch in self._entries else (branch, self._decisions[branch].targets[0])
                choice = Choice(when, caption="if chosen") if (when := self._conditions.get(branch)) else Choice()
                self._add_flow(self._exits[node], *edge, choice, self._copies(branch))
        elif node in self._exits:
            for target, choice in zip(targets, choices_of(self._decisions[node]), strict=True):
                self._add_flow(self._exits[node], node, target, choice, 1)

    def _add_timeout(self, node: Node, target: Node) -> None:
        to = self._sink_for_lost("Gave up") if target == END else self._entries[target]
        self.flows.append(self._through_zones(Flow(from_=self._entries[node], to=to, outlet="timeout"), node, target))

    def _sink_for_lost(self, title: str) -> str:
        if title not in self._lost:
            self._lost[title] = self._context.names.take(title)
            self.blocks.append(Sink(name=self._lost[title], lost=True))
        return self._lost[title]

    def _sink_after(self, node: Node) -> str:
        """Cases are lost after a step that nobody does, if nearly all come to it by giving up or by being late."""
        routes = self._routes
        chosen = sum(len(steps.cases) for (_, target), steps in routes.steps.items() if target == node)
        gave_up = sum(timeout.cases for timeout in routes.timeouts.values() if timeout.target == node)
        expired = sum(len(each.rows) for each in routes.deadlines if Node("activity", each.step) == node)
        if chosen >= _FEW_CHOSEN * (gave_up + expired) or self._activities[node.number].resources:
            return self._entries[END]
        return self._sink_for_lost("Expired" if expired > gave_up else "Gave up")

    def _add_flow(self, from_: str, source: Node, target: Node, choice: Choice, count: Expression) -> None:
        to = self._sink_after(source) if target == END else self._entries[target]
        flow = Flow(from_=from_, to=to, when=choice.when, chance=choice.chance, caption=choice.caption, count=count)
        seconds = self._delays.sample((source, target))
        if len(seconds) and seconds.mean() > self._least_delay:
            duration, text = self._delay((source, target), seconds, f"{from_} to {to}")
            text = f"Waiting that no busy pool or closed hour explains. {text}"
            flow = replace(flow, duration=duration, is_wait=self._context.found.log.has_durations, description=text)
            self._delayed += float(seconds.mean()) * len(self._routes.steps[source, target].cases)
        flow = self._through_zones(flow, source, target)
        if release := release_on(self._context, source, target):
            self.blocks.append(release)
        self.flows += parted_at(flow, release.name) if release else [flow]

    def _delay(self, edge: Edge, seconds: Floats, name: str) -> Drawn:
        if grouped := self._delays.by_group(edge, self._context.found.attributes):
            return by_group(self._context, *grouped, name, CLOSELY)
        return self._context.distributions.time(seconds, name, CLOSELY)

    def _copies(self, branch: Node) -> Expression:
        if branch not in self._routes.copies:
            return 1
        return self._context.distributions.count(self._routes.copies[branch], "Copies")

    def _remark(self) -> None:
        context, routes = self._context, self._routes
        if routes.rare_flows:
            text = f"together they are {routes.rare_share:.1%} of all steps from one activity to the next."
            context.remarks.append(Remark("Left out", f"{routes.rare_flows:,} rare flows", text))
        if self._delayed and context.found.log.has_durations:
            part = min(1, self._delayed / len(context.found.log.firsts) / context.cycle_time)
            text = (
                f"about {part:.0%} of the cycle time is waiting that no busy pool or closed hour explains."
                " It is on the flows, and more staff does not shorten it."
            )
            context.remarks += [Remark("Assumed", "Delays", text)] if part >= 0.01 else []
