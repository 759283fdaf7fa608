"""Messages, signals, errors and escalations: what each step sends, and what it waits for."""

from collections.abc import Hashable

from modeler.exchange.bpmn.document import describe_xml, name_of
from modeler.exchange.bpmn.importer.channels import Channel, Network, find_channels, in_possible_order
from modeler.exchange.bpmn.importer.diagram import Diagram, Node
from modeler.exchange.bpmn.importer.draft import Page, Step
from modeler.exchange.bpmn.importer.handovers import start_by_each_message, start_instead_of_waiting
from modeler.exchange.bpmn.importer.steps import GUESSED_ARRIVALS
from modeler.exchange.bpmn.importer.timers import timer_of
from modeler.exchange.bpmn.parameters.base import NEVER_OCCURS, Parameters
from modeler.exchange.imported import Names, Remark
from modeler.model.elements.blocks import Decide, Receive, Source
from modeler.model.reachability import reached

_THROWN = ("error", "escalation", "cancel")
_THROWING = ("endEvent", "intermediateThrowEvent", "implicitThrowEvent")


def add_messages(pages: list[Page], diagram: Diagram, parameters: Parameters) -> None:
    network, names = Network(pages, diagram), Names()
    start_by_each_message(network, channels := find_channels(network))
    channels = in_possible_order(network, channels)
    channels += _starts_of_followers(network, channels, parameters)
    start_instead_of_waiting(network, channels)
    _assign(network, channels, names, parameters)
    _catch_thrown(network, names, parameters)
    if channels:
        woken = {Remark("Assumed", describe_xml(channel.target.node.xml), NEVER_OCCURS) for channel in channels}
        parameters.remarks[:] = [remark for remark in parameters.remarks if remark not in woken]
        text = "each is kept until a token takes it, and takes no time on its way. So it is with signals."
        diagram.remarks.append(Remark("Assumed", "Messages", text))
    for node, step in network.steps.items():
        if node.kind in _THROWING and not step.sends and node.trigger not in ("", "link", "terminate"):
            step.remarks.append(("Changed", _unheard(node)))


def _unheard(node: Node) -> str:
    is_compensation = node.trigger == "compensate"
    return "it compensates for nothing." if is_compensation else f"nothing that is simulated takes its {node.trigger}."


def _starts_of_followers(network: Network, channels: list[Channel], parameters: Parameters) -> list[Channel]:
    """Starts each pool that exchanges messages with another, and has no arrivals of its own, with that one's cases."""
    targets = {channel.target for channel in channels}
    sources = [source for source in network.sources if source not in targets] if channels else []
    reaches = _reaches(network, channels, sources)
    pools = [network.page_of[source] for source in network.sources]

    def has_arrivals(source: Step) -> bool:
        given = parameters.of(source.node.id)
        is_given = (given.gap is not None and not given.is_idle) or timer_of(source.node)
        return bool(is_given) or pools.count(network.page_of[source]) > 1

    def partner_of(source: Step) -> Step | None:
        own = reaches[source]
        others = {end for each in channels if {each.sender, each.target} & own for end in (each.sender, each.target)}
        return next((other for other in leaders if (others - own) & reaches[other]), None)

    leaders = {source: source for source in sources if has_arrivals(source)}
    free = [source for source in sources if source not in leaders]
    free.sort(key=lambda source: _first_step(source) in targets and not source.outs[0].target.asks)
    added = []
    while free:
        source, partner = next(((each, other) for each in free if (other := partner_of(each))), (free[0], None))
        free.remove(source)
        leaders[source] = leaders[partner] if partner else source
        first = _first_step(source)
        if partner and first and first in targets and not first.asks and first not in network.events:
            for channel in channels:
                channel.target = source if channel.target is first else channel.target
            source.remarks.append(("Assumed", f"it starts with each message for {first.mention}."))
            first.stop_waiting()
        elif partner:
            added.append(Channel(leaders[partner], source, f"Start of {network.page_of[source].title}"))
            source.remarks.append(("Assumed", f"it starts once with each case from {leaders[partner].mention}."))
    return added


def _first_step(source: Step) -> Step | None:
    """The step that follows a start, if it is the only one and follows nothing else."""
    return source.outs[0].target if len(source.outs) == len(source.outs[0].target.ins) == 1 else None


def _reaches(network: Network, channels: list[Channel], sources: list[Step]) -> dict[Step, set[Step]]:
    """For each source, the steps that its cases can come to, those of the pools that they start included."""
    started: dict[Step, list[Step]] = {}
    for channel in channels:
        if channel.target.kind is Source:
            started.setdefault(channel.sender, []).append(channel.target)
    return {each: reached([each], lambda step: network.onward(step) + started.get(step, [])) for each in sources}


def _assign(network: Network, channels: list[Channel], names: Names, parameters: Parameters) -> None:
    targets = {channel.target for channel in channels}
    sources = [source for source in network.sources if source not in targets] if channels else []
    reaches = _reaches(network, channels, sources).values()
    messages: dict[Hashable, list[Channel]] = {}
    for channel in channels:
        messages.setdefault(_identity(network, channel, channels), []).append(channel)
    for ways in messages.values():
        first = ways[0]
        events = (step for step in (first.target, first.sender) if not step.node.is_activity)
        named = (*(way.name for way in ways), *(name_of(step.node.xml) for step in events))
        name = names.take(next(filter(None, named), f"From {first.sender.name}")[:40])
        is_in_case = any({way.sender, way.target} <= reach for way in ways for reach in reaches)
        for sender in dict.fromkeys(way.sender for way in ways):
            sender.sends.append((name, "case" if is_in_case else "any"))
        for target in dict.fromkeys(way.target for way in ways):
            (target.catches if target.node.kind == "boundaryEvent" else target.receives).append(name)
            if not is_in_case:
                target.remarks.append(("Assumed", "its sender has arrivals of its own, so any case's message will do."))
            if len(senders := {way.sender for way in ways if way.target is target}) > 1 and not target.is_start:
                target.remarks.append(("Assumed", f"a message from any one of {len(senders)} senders will do."))
    for target in dict.fromkeys(channel.target for channel in channels):
        if target.receives:
            _make_receiver(target, parameters)


def _identity(network: Network, channel: Channel, channels: list[Channel]) -> Hashable:
    """What the channels that carry the same message have in common."""
    target, pool = channel.target, network.page_of[channel.sender]
    if target.kind is Source:
        return target
    if channel.message is not None:
        return channel.message
    if target.asks:  # Steps that have the same senders take turns at their replies.
        return pool, frozenset(each.sender for each in channels if each.target is target)
    return (target, pool) if target.node.is_activity else target


def _make_receiver(step: Step, parameters: Parameters) -> None:
    """Turns a step that does nothing but wait into a Receive block, and says when any other waits."""
    given = parameters.of(step.node.id)
    if step.kind is Source:
        step.remarks = [remark for remark in step.remarks if remark != GUESSED_ARRIVALS]
        if given.gap is not None and not (given.is_idle or step.helps):
            step.remarks.append(("Left out", "its own arrivals, since messages start it."))
    elif step.node.kind == "intermediateCatchEvent":
        if not step.is_guess and step.kind is not Decide:
            step.remarks.append(("Left out", "its own time, since it waits for its message."))
    elif step.node.kind != "receiveTask" or given.duration or given.requests or given.work or given.on_entry:
        if step.node.is_activity and step.node.kind != "receiveTask":
            order = "does its work, sends, and then waits for" if step.asks else "starts once it has"
            step.remarks.append(("Assumed", f"""it {order} the message "{'" and "'.join(step.receives)}"."""))
        return
    step.kind, step.fields, step.is_guess = Receive, {"message": step.receives.pop()}, False


def _catch_thrown(network: Network, names: Names, parameters: Parameters) -> None:
    """Has each error, escalation and cancel event send a message to the boundary events around it that catch it."""
    named: dict[tuple[str, str], str] = {}
    throwing = [step for node, step in network.steps.items() if node.kind in _THROWING and node.trigger in _THROWN]
    for host, events in network.events.items():
        catchers = [each for each in events if each.node.trigger in _THROWN]
        inside = host.node.covered if catchers else set()
        throwers = [step for step in throwing if step.node in inside] if catchers else []
        for event in (each for each in catchers if parameters.of(each.node.id).chance is None):
            for thrower in (each for each in throwers if _catches(event.node, each.node)):
                key = (thrower.node.trigger, thrower.node.code)
                if key not in named:
                    declared = network.diagram.shared.get(key[1] or "?")
                    named[key] = names.take(("" if declared is None else name_of(declared)[:40]) or key[0].title())
                thrower.sends += [] if (named[key], "caller") in thrower.sends else [(named[key], "caller")]
                event.catches += [] if named[key] in event.catches else [named[key]]


def _catches(event: Node, thrower: Node) -> bool:
    return event.trigger == thrower.trigger and (not event.code or not thrower.code or event.code == thrower.code)
