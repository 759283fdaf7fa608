"""Which step sends a message or a signal to which, and whether it can come before it is needed."""

from collections import deque
from dataclasses import dataclass

from modeler.exchange.bpmn.document import Xml, children, name_of, reference
from modeler.exchange.bpmn.importer.diagram import Diagram, Node
from modeler.exchange.bpmn.importer.draft import Page, Step
from modeler.model.elements.blocks import ProcessStart, Sink, Source
from modeler.model.reachability import reached

_SENDERS = ("sendTask", "intermediateThrowEvent", "endEvent")
_RECEIVERS = ("receiveTask", "intermediateCatchEvent", "startEvent", "boundaryEvent")


@dataclass(eq=False)
class Channel:
    """The way of a message or a signal from one step to another."""

    sender: Step
    target: Step
    name: str
    flow: Xml | None = None
    """The message flow, if one is drawn."""
    message: Xml | None = None
    """Otherwise, the message that both steps refer to. A signal has neither."""


class Network:
    """The steps of all pages, with the ways from one to another that no link shows."""

    def __init__(self, pages: list[Page], diagram: Diagram) -> None:
        self.diagram = diagram
        self.page_of = {step: page for page in pages for step in page.steps}
        self.steps = {step.node: step for step in self.page_of if not step.helps}
        self.sources = [step for step in self.page_of if step.kind is Source]
        self.entries = {page.scope: step for step, page in self.page_of.items() if step.kind is ProcessStart}
        self.events: dict[Step, list[Step]] = {}
        for node, step in self.steps.items():
            if (host := diagram.host_of(node)) and host in self.steps:
                self.events.setdefault(self.steps[host], []).append(step)

    def inside(self, step: Step) -> list[Step]:
        """The events on a step's boundary, and the start of the process that it calls."""
        called = step.node.inner if not step.helps else None
        return [*self.events.get(step, ()), *([self.entries[called]] if called else [])]

    def onward(self, step: Step) -> list[Step]:
        return [*(link.target for link in step.outs), *self.inside(step)]


def find_channels(network: Network) -> list[Channel]:
    """The channels of the message flows, and of messages and signals to which both a sender and a receiver refer."""
    diagram, channels = network.diagram, []
    for flow in (flow for holder in diagram.collaborations for flow in children(holder, "messageFlow")):
        start, end = (diagram.nodes.get(reference(flow.get(key))) for key in ("sourceRef", "targetRef"))
        end = end or _message_start(diagram, reference(flow.get("targetRef")))
        if start in network.steps and end in network.steps and start and end and start is not end:
            message = diagram.shared.get(reference(flow.get("messageRef")) or "?")
            name = name_of(flow) or ("" if message is None else name_of(message))
            channels.append(Channel(network.steps[start], network.steps[end], name, flow))
        else:
            diagram.leave_out(flow, "one of its ends is no step that is simulated.")
    drawn = {channel.target for channel in channels}
    senders: dict[Xml, list[Step]] = {}
    for node, step in network.steps.items():
        for referred in _referred_to(node, diagram) if node.kind in _SENDERS else ():
            senders.setdefault(referred, []).append(step)
    for node, step in network.steps.items():
        for referred in _referred_to(node, diagram) if node.kind in _RECEIVERS and step not in drawn else ():
            own = reached([step], network.onward) if step.kind is Source and referred in senders else set()
            message = None if node.trigger == "signal" else referred
            others = (sender for sender in senders.get(referred, ()) if sender not in own)
            channels += (Channel(sender, step, name_of(referred), None, message) for sender in others)
    return channels


def _message_start(diagram: Diagram, pool_id: str) -> Node | None:
    """The one start by a message in a pool, which is what a message flow to the pool's edge must mean."""
    called = {reference(pool.get("processRef")) for pool in diagram.pools if reference(pool.get("id")) == pool_id}
    nodes = (node for root in diagram.roots if reference(root.xml.get("id")) in called for node in root.nodes)
    starts = [node for node in nodes if node.kind == "startEvent" and node.trigger == "message"]
    return starts[0] if len(starts) == 1 else None


def _referred_to(node: Node, diagram: Diagram) -> list[Xml]:
    keys = (reference(holder.get(key)) for holder in (node.xml, *node.triggers) for key in ("messageRef", "signalRef"))
    return [diagram.shared[key] for key in dict.fromkeys(keys) if key and key in diagram.shared]


def in_possible_order(network: Network, channels: list[Channel]) -> list[Channel]:
    """Returns the channels but for those whose message could never come in time, and marks the steps that ask.

    A step that both sends and receives takes its message first, unless nothing could then go on.
    """
    spread = _Spread(network, channels)
    while stuck := spread.next_stuck():
        if asker := spread.asker():
            asker.asks = True
            spread.send(asker)
        else:
            for channel in spread.incoming.pop(stuck):
                why = f"{channel.sender.mention} cannot come before {stuck.mention}, so that does not wait for it."
                network.diagram.leave_out(stuck.node.xml if channel.flow is None else channel.flow, why)
            del spread.blocked[stuck]
            spread.pending.append(stuck)
    return [channel for channel in channels if channel.target in spread.incoming]


class _Spread:
    """Finds the steps that tokens can get past, if a step that receives waits for one of its senders."""

    def __init__(self, network: Network, channels: list[Channel]) -> None:
        self.network = network
        self.incoming: dict[Step, list[Channel]] = {}
        self.outgoing: dict[Step, list[Channel]] = {}
        for channel in channels:
            self.incoming.setdefault(channel.target, []).append(channel)
            self.outgoing.setdefault(channel.sender, []).append(channel)
        for step in self.incoming.keys() & self.outgoing.keys():
            started = {network.page_of[each.target] for each in self.outgoing[step] if each.target.kind is Source}
            is_answered = any(network.page_of[each.sender] in started for each in self.incoming[step])
            step.asks = step.node.kind == "sendTask" or (is_answered and _may_ask(step))
        self.pending = deque(network.sources)
        self.blocked: dict[Step, None] = {}
        self.passed: set[Step] = set()
        self.heard: set[Step] = set()
        self.returns: dict[Page, list[Step] | None] = {}
        """For each called page, the steps that follow its calls; None once it has been seen to end."""

    def next_stuck(self) -> Step | None:
        """Goes on as far as it can, and returns the step that has waited longest. A start comes last."""
        while self.pending:
            step = self.pending.popleft()
            if step in self.passed:
                continue
            if step.asks:
                self.send(step)
            if step in self.incoming and step not in self.heard:
                self.blocked[step] = None
            else:
                self._pass(step)
        return min(self.blocked, key=lambda step: step.kind is Source, default=None)

    def _pass(self, step: Step) -> None:
        self.passed.add(step)
        self.send(step)
        following = [link.target for link in step.outs]
        for inner in self.network.inside(step):
            self.pending.append(inner)
            after = self.returns.setdefault(self.network.page_of[inner], []) if inner.kind is ProcessStart else None
            if after is not None:
                after += following
                following = []
        if step.kind is Sink:
            following = self.returns.get(self.network.page_of[step]) or []
            self.returns[self.network.page_of[step]] = None
        self.pending += following

    def send(self, step: Step) -> None:
        for channel in self.outgoing.get(step, ()):
            self.heard.add(channel.target)
            if channel.target in self.blocked:
                del self.blocked[channel.target]
                self.pending.append(channel.target)

    def asker(self) -> Step | None:
        """A waiting step that should send first: preferably to one that waits too, and of the pool that came first."""
        order = {page: index for index, page in enumerate(dict.fromkeys(self.network.page_of.values()))}

        def rank(step: Step) -> tuple[bool, int]:
            frees = any(channel.target in self.blocked for channel in self.outgoing[step])
            return not frees, order[self.network.page_of[step]]

        able = (step for step in self.blocked if step in self.outgoing and not step.asks and _may_ask(step))
        return min(able, key=rank, default=None)


def _may_ask(step: Step) -> bool:
    return step.node.is_activity and step.node.kind != "receiveTask"
