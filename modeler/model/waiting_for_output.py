"""Which tokens stay where they are until the next block accepts them."""

from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Block
from modeler.model.model import Model


def waits_for_output(block: Element | None, outlet: str = "out") -> bool:
    """Whether a token that leaves by this outlet first waits to be accepted, as on a conveyor."""
    return outlet == "out" and getattr(block, "wait_for_output", False)


def is_fed_only_by_waiting(model: Model, block: Block) -> bool:
    """Whether every token waits before the block until it is accepted, so that none is ever turned away as full."""
    incoming = model.flows_to[block.name]
    return all(waits_for_output(model.by_name.get(flow.from_), flow.outlet) and not flow.is_timed for flow in incoming)
