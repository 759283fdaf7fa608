"""Which blocks ask for each resource and zone, and whether single tokens or batches do the asking."""

from collections import defaultdict
from collections.abc import Iterator

from modeler.model.checks.known_names import requested
from modeler.model.elements.blocks import Block, EnterZone, Unbatch
from modeler.model.elements.collections import Batch
from modeler.model.model import Model
from modeler.model.reachability import reached


def requesters(model: Model) -> dict[str, list[Block]]:
    """The blocks that may request each resource, by its name.

    A computed name is taken to give any resource that nothing requests by name, or any at all if there is none.
    """
    resources = {resource.name for resource in model.resources}
    names = [(block, set(requested(getattr(block, "resources", ())))) for block in model.blocks]
    elsewhere = [requested(flow.resources) for flow in model.flows]
    elsewhere += [requested(stop.resources) for resource in model.resources for stop in resource.failures]
    computed = resources.difference(*(each for _, each in names), *elsewhere) or resources
    found: dict[str, list[Block]] = defaultdict(list)
    for block, each in names:
        for name in each if each <= resources else (each & resources) | computed:
            found[name].append(block)
    return dict(found)


def makes_batches(block: object) -> bool:
    return isinstance(getattr(block, "collect", None), Batch)


def queue_members(model: Model, name: str) -> str | None:
    """What the queue of a zone or block counts: "batches", "requests" if only some are, or else None."""
    makers = {block.name for block in model.blocks if makes_batches(block)}
    if not makers:
        return None
    openers = {block.name for block in model.blocks if isinstance(block, Unbatch)}

    def arriving(starts: set[str], ends: set[str], outlets: tuple[str, ...] | None = None) -> set[str]:
        def onward(block: str) -> Iterator[str]:
            return (flow.to for flow in model.flows_from[block] if outlets is None or flow.outlet in outlets)

        first = [each for start in starts for each in onward(start)]
        return set(reached(first, lambda block: () if block in ends else onward(block)))

    batched = arriving(makers, openers, ("out",))
    single = arriving(openers | {block.name for block in model.blocks if not model.flows_to[block.name]}, makers)
    asking = {block.name for block in model.blocks if isinstance(block, EnterZone) and block.zone == name} or {name}
    if asking.isdisjoint(batched):
        return None
    return "batches" if asking.isdisjoint(single) else "requests"
