"""Message flows that hand a case over to another pool, drawn where BPMN has no place for them."""

from copy import deepcopy

from lxml import etree

from modeler.exchange.bpmn.document import Xml, descendants, name_of, reference, tag
from modeler.exchange.bpmn.importer.channels import Channel, Network
from modeler.exchange.bpmn.importer.diagram import IS_HANDOVER
from modeler.exchange.bpmn.importer.draft import Step, connect
from modeler.model.elements.blocks import Source, Split
from modeler.model.reachability import reached

_CHOICES = ("exclusiveGateway", "inclusiveGateway", "complexGateway")


def with_message_branches(definitions: Xml) -> Xml:
    """The file with each message flow from a gateway as one of its branches, which sends the message and ends."""

    def branches(root: Xml) -> list[tuple[Xml, Xml, Xml | None]]:
        flows = list(descendants(root, "messageFlow"))
        by_id = {reference(item.get("id")): item for item in descendants(root, "*") if item.get("id")} if flows else {}
        ends = ((flow, reference(flow.get("sourceRef")), reference(flow.get("targetRef"))) for flow in flows)
        return [(flow, by_id[a], by_id.get(b)) for flow, a, b in ends if a in by_id and tag(by_id[a]) in _CHOICES]

    found = branches(definitions := deepcopy(definitions)) if branches(definitions) else []
    for number, (flow, gateway, target) in enumerate(found):
        key, name = f"handover {number}", ("" if target is None else name_of(target)) or "another pool"
        send = etree.Element("intermediateThrowEvent", {IS_HANDOVER: "true"}, id=key, name=f"Pass to {name}")
        etree.SubElement(send, "messageEventDefinition")
        branch = {"id": flow.get("id", ""), "name": name_of(flow), "sourceRef": gateway.get("id", ""), "targetRef": key}
        gateway.addnext(etree.Element("sequenceFlow", sourceRef=key, targetRef=f"{key} end"))
        gateway.addnext(etree.Element("sequenceFlow", branch))
        gateway.addnext(etree.Element("endEvent", id=f"{key} end", name=f"Passed to {name}"))
        gateway.addnext(send)
        flow.attrib.update({"id": f"{key} message", "sourceRef": key, "name": ""})
    return definitions


def start_by_each_message(network: Network, channels: list[Channel]) -> None:
    """Where a pool has no start event and all its first steps get messages, lets each message start just its step."""
    targets = {channel.target for channel in channels}
    for entry in [source for source in network.sources if source.helps and source.outs[0].target.kind is Split]:
        split, page = entry.outs[0].target, network.page_of[entry]
        firsts = [link.target for link in split.outs]
        has_sender = any(network.page_of[each.sender] is page for each in channels)
        is_led = not has_sender or any(source not in targets and source is not entry for source in network.sources)
        if is_led and targets.issuperset(firsts):
            for step in (entry, split):
                page.steps.remove(step)
                del network.page_of[step]
            network.sources.remove(entry)
            for first in firsts:
                first.ins.clear()
                own = [channel for channel in channels if channel.target is first]
                _start_at(network, first, own, "no flow leads there")
                first.stop_waiting()


def start_instead_of_waiting(network: Network, channels: list[Channel]) -> None:
    """Makes a message a further way into a task, if it comes only in cases that do not take the task's own way in."""
    following = {step: network.onward(step) for step in network.page_of} if channels else {}
    for channel in channels:
        following[channel.sender] += [channel.target] if channel.target.kind is Source else []
    preceding: dict[Step, list[Step]] = {step: [] for step in following}
    for step, later in following.items():
        for each in later:
            preceding[each].append(step)
    others: dict[Step, list[Channel]] = {}
    for channel in channels:
        task = channel.target
        if task.node.is_activity and task.node.kind != "receiveTask" and task.kind is not Source and not task.asks:
            ours, theirs = (reached([end], preceding.__getitem__) for end in (task, channel.sender))
            common = ours & theirs
            is_in_sequence = task in theirs or channel.sender in ours
            parts = (step for step in common if sum(each in ours or each in theirs for each in following[step]) > 1)
            is_either = bool(common) and not is_in_sequence and all(_is_choice(each, following) for each in parts)
            if is_either and network.page_of[task].process is None:
                others.setdefault(task, []).append(channel)
    for task, own in others.items():
        _start_at(network, task, own, "it never comes in a case that gets there by a flow")


def _is_choice(step: Step, following: dict[Step, list[Step]]) -> bool:
    return step.node.kind == "exclusiveGateway" and not step.helps and len(following[step]) == len(step.outs)


def _start_at(network: Network, step: Step, channels: list[Channel], why: str) -> None:
    page = network.page_of[step]
    connect(start := page.helper(step, -1, Source, f"Message for {step.name}"), step)
    start.remarks.append(("Assumed", f"each message for {step.mention} starts that step, since {why}."))
    network.page_of[start] = page
    network.sources.append(start)
    for channel in channels:
        channel.target = start
