"""Writes each limit on work in progress as a zone with a max content."""

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.zone_blocks import ZoneBlocks
from modeler.exchange.logs.discovery.routing.graph import Node
from modeler.exchange.logs.discovery.routing.wip_limits import WipLimit
from modeler.model.elements.flows import Flow
from modeler.model.elements.zones import Zone

_MOST_LISTED = 6


class LimitZones:
    """The zones of a model's limits on work in progress. That of a closed process is its source's population."""

    def __init__(self, context: Context, blocks: ZoneBlocks) -> None:
        self._routes, self._blocks = context.found.routes, blocks
        limits = [each for each in self._routes.limits if not each.is_closed]
        self.all = [_zone(context, limit) for limit in limits]
        self._limits = dict(zip((zone.name for zone in self.all), limits, strict=True))

    def left_at_start_of(self, node: Node) -> str | None:
        """The zone in which cases that come to an activity keep their places until its work starts."""
        sources = [source for source, target in self._routes.steps if target == node]
        for zone, limit in self._limits.items():
            comes_after = not self._is_in(limit, node) and any(self._is_in(limit, each) for each in sources)
            if limit.until_next_start and comes_after:
                return zone
        return None

    def with_entrance(self, flow: Flow, source: Node, target: Node) -> Flow:
        for zone, limit in self._limits.items():
            if self._is_in(limit, target) and not self._is_in(limit, source):
                flow = self._blocks.through_entrance(flow, zone, "Wait for a place")
        return flow

    def with_exit(self, flow: Flow, sources: list[Node], target: Node, left_at_start: str | None = None) -> Flow:
        """Cases take the flow from any of the `sources`. The target may itself be where they leave a zone."""
        for zone, limit in self._limits.items():
            is_inside = any(self._is_in(limit, each) for each in sources)
            is_inside |= flow.outlet != "out" and any(self.left_at_start_of(each) == zone for each in sources)
            if zone != left_at_start and is_inside and not self._is_in(limit, target):
                flow = self._blocks.through_exit(flow, zone, "Free the place")
        return flow

    def _is_in(self, limit: WipLimit, node: Node) -> bool:
        return not limit.activities.isdisjoint(self._routes.activities_at(node))


def _zone(context: Context, limit: WipLimit) -> Zone:
    name = context.names.take("Work in progress")
    titles = [f'"{title}"' for number, title in context.activity_names.items() if number in limit.activities]
    listed = ", ".join(titles[:_MOST_LISTED]) + (", …" if len(titles) > _MOST_LISTED else "")
    text = f"no more than {limit.cases:,} are ever at {listed}, and then the next case comes in just as one leaves."
    text += " Each keeps its place until its next work starts." if limit.until_next_start else ""
    context.assume("Zone", name, f"{text} More staff does not raise this limit.")
    return Zone(name=name, description=f"In the log, {text}", max_content=limit.cases)
