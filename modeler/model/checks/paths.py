"""Blocks that no token reaches, and loops that no token leaves."""

from collections.abc import Iterator
from functools import partial

import msgspec

from modeler.model.checks.faults import error, quoted, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.elements.blocks import Activity, Block, ProcessStart, Source
from modeler.model.messages import Messages
from modeler.model.model import Model
from modeler.model.problems import Fix, Problem
from modeler.model.reachability import reached


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    roots = (block.name for block in model.blocks if isinstance(block, Source | ProcessStart))
    starts = (name for names in Messages(model).starts.values() for name in names)
    reachable = reached((*roots, *starts), lambda name: [flow.to for flow in model.flows_from.get(name, ())])
    for block in model.blocks:
        if block.name not in reachable:
            fix = Fix("Delete it", partial(_without, block.name))
            yield warning(block, (), "No token can reach it: no way leads here from a source.", fix)
    yield from _closed_loops(known)


def _without(name: str, model: Model) -> Model:
    blocks = tuple(block for block in model.blocks if block.name != name)
    flows = tuple(flow for flow in model.flows if name not in (flow.from_, flow.to))
    return msgspec.structs.replace(model, blocks=blocks, flows=flows)


def _is_instant(block: Block) -> bool:
    if isinstance(block, Activity):
        return block.duration == 0 and not (block.collect or block.resources or block.consumes or block.setup)
    return not (block.holds_tokens or isinstance(block, Source))


def _closed_loops(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    instant = {
        block.name
        for block in model.blocks
        if _is_instant(block)
        and (flows := model.flows_from[block.name])
        and not any(flow.is_timed or flow.to not in known.blocks for flow in flows)
        and not any(flow.outlet == "event" for flow in flows)
    }
    ways_out = (name for name in instant if any(flow.to not in instant for flow in model.flows_from[name]))
    free = reached(ways_out, lambda name: [flow.from_ for flow in model.flows_to[name] if flow.from_ in instant])
    trapped = instant - free
    for name in known.blocks if trapped else ():
        way = []
        while name in trapped:
            trapped.remove(name)
            way.append(name)
            name = model.flows_from[name][0].to
        if name in way:
            loop = quoted([*way[way.index(name) :][:10], name], " → ".join)
            yield error(known.blocks[name], (), f"Tokens would go round {loop} for ever, and no time would pass.")
