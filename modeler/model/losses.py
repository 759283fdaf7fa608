"""The sinks at which cases are lost, so that they don't count as output."""

from modeler.model.elements.blocks import ProcessStart, Sink, Source
from modeler.model.model import Model
from modeler.model.reachability import reached


def loss_sinks(model: Model) -> list[str]:
    """The sinks that are marked so, and those that only tokens reach which give up, are turned away or are scrapped."""
    starts = [block.name for block in model.blocks if isinstance(block, Source | ProcessStart)]
    served = reached(starts, lambda name: [flow.to for flow in model.flows_from.get(name, ()) if flow.outlet == "out"])
    in_use = reached(starts, lambda name: [flow.to for flow in model.flows_from.get(name, ())])
    sinks = (block for block in model.blocks if isinstance(block, Sink) and block.name in in_use)
    return [sink.name for sink in sinks if sink.lost or sink.name not in served]
