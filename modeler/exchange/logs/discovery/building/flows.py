"""Puts a block that takes no time into a flow."""

from msgspec.structs import replace

from modeler.model.elements.flows import Flow


def parted_at(flow: Flow, block: str) -> tuple[Flow, Flow]:
    """The flow to the block, which has the condition or the chance, and the flow from it, which has any delay."""
    before = replace(flow, to=block, duration=None, is_wait=False, description="")
    return before, replace(flow, from_=block, outlet="out", when=None, chance=None)
