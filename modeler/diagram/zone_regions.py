"""Which blocks lie in each zone: those on a way from its Enter zone blocks to the blocks where it is left."""

from functools import partial

from modeler.model.elements.blocks import AFTER_START, Activity, EnterZone, ExitZone, Sink
from modeler.model.model import Model
from modeler.model.reachability import reached


def zone_members(model: Model) -> dict[str, set[str]]:
    """Block names by zone name, with the Enter and Exit blocks themselves."""
    zone_blocks: dict[str, tuple[set[str], set[str]]] = {zone.name: (set(), set()) for zone in model.zones}
    for block in model.blocks if zone_blocks else ():
        if isinstance(block, EnterZone | ExitZone) and block.zone in zone_blocks:
            zone_blocks[block.zone][isinstance(block, ExitZone)].add(block.name)
        elif isinstance(block, Activity) and block.leaves_zone in zone_blocks:
            zone_blocks[block.leaves_zone][1].add(block.name)
    return {zone: _between(model, entries, exits) for zone, (entries, exits) in zone_blocks.items()}


def _between(model: Model, entries: set[str], exits: set[str]) -> set[str]:
    inside = reached(entries, partial(_onward, model, entries, exits))
    if not exits & inside:
        return {name for name in inside if not isinstance(model.by_name.get(name), Sink)}

    def back(name: str) -> list[str]:
        return [] if name in entries else [flow.from_ for flow in model.flows_to[name] if flow.from_ in inside]

    return reached(exits & inside, back) | entries


def _onward(model: Model, entries: set[str], exits: set[str], name: str) -> list[str]:
    flows = [flow for flow in model.flows_from.get(name, []) if flow.outlet != "dropped"]
    if name in exits:
        is_activity = isinstance(model.by_name.get(name), Activity)
        flows = [flow for flow in flows if is_activity and flow.outlet not in AFTER_START]
    return [flow.to for flow in flows if flow.outlet == "out" or name not in entries]
