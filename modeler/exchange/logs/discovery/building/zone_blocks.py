"""Puts Enter zone and Exit zone blocks into flows."""

from msgspec.structs import replace

from modeler.exchange.imported import Names
from modeler.exchange.logs.discovery.building.flows import parted_at
from modeler.model.elements.blocks import AnyBlock, EnterZone, ExitZone
from modeler.model.elements.flows import Flow
from modeler.model.fields import Expression


class ZoneBlocks:
    """Adds to a diagram's blocks and flows. Flows that go on alike share a block."""

    def __init__(self, names: Names, blocks: list[AnyBlock], flows: list[Flow]) -> None:
        self._names, self.blocks, self.flows = names, blocks, flows
        self._exits: dict[tuple[str, str, Expression | None], str] = {}
        """The names of the Exit zone blocks, by their zones, the blocks that they lead to, and the delay on the way."""
        self._entrances: dict[tuple[str, str], str] = {}

    def through_exit(self, flow: Flow, zone: str, title: str) -> Flow:
        """The flow to an Exit zone block, from which any delay and the rest of the way follow."""
        if (key := (zone, flow.to, flow.duration)) not in self._exits:
            name = self._exits[key] = self._names.take(title)
            self.add(ExitZone(name=name, zone=zone, non_member="ignore"), parted_at(flow, name)[1])
        return parted_at(flow, self._exits[key])[0]

    def through_entrance(self, flow: Flow, zone: str, title: str) -> Flow:
        """The flow, with any delay, to an Enter zone block that leads to its target."""
        if (key := (zone, flow.to)) not in self._entrances:
            name = self._entrances[key] = self._names.take(title)
            self.add(EnterZone(name=name, zone=zone), Flow(from_=name, to=flow.to))
        return replace(flow, to=self._entrances[key])

    def add(self, block: AnyBlock, flow: Flow) -> None:
        self.blocks.append(block)
        self.flows.append(flow)
