"""Who sends each message of a model, and who takes it."""

from modeler.model.elements.blocks import Receive, Send
from modeler.model.elements.flows import Flow
from modeler.model.model import Model


class Messages:
    """The senders and receivers of a model's messages, by the message's name."""

    def __init__(self, model: Model) -> None:
        self.senders: dict[str, list[Send]] = {}
        self.starts: dict[str, list[str]] = {}
        """The names of the Receive blocks to which no flow leads, so that the message starts a token there."""
        self.awaited: dict[str, list[Receive | Flow]] = {}
        """The other Receive blocks, and the flows of events."""
        for block in model.blocks:
            if isinstance(block, Send):
                self.senders.setdefault(block.message, []).append(block)
            elif isinstance(block, Receive) and block.message and model.flows_to[block.name]:
                self.awaited.setdefault(block.message, []).append(block)
            elif isinstance(block, Receive) and block.message:
                self.starts.setdefault(block.message, []).append(block.name)
        for flow in model.flows:
            if flow.message and flow.outlet == "event":
                self.awaited.setdefault(flow.message, []).append(flow)
