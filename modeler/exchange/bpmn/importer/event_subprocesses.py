"""Event subprocesses, rewritten as events on the start of their process, which last as long as the process does."""

from collections.abc import Collection
from copy import deepcopy

from lxml import etree

from modeler.exchange.bpmn.document import Xml, children, descendants, is_true, name_of, reference, tag, text_of
from modeler.exchange.bpmn.importer.diagram import ON_START
from modeler.exchange.bpmn.parameters.base import minutes_in

_THROWERS = ("endEvent", "intermediateThrowEvent", "sendTask")


def with_handlers_attached(definitions: Xml, timed: Collection[str]) -> Xml:
    """The file with a boundary event for each event subprocess of which it is known what starts it.

    The event gets the id and the trigger of the subprocess's start. `timed` are the ids that BPSim gives a time.
    """
    if not any(is_true(each, "triggeredByEvent") for each in descendants(definitions, "subProcess")):
        return definitions
    definitions = deepcopy(definitions)
    caused = {reference(flow.get("targetRef")) for flow in descendants(definitions, "messageFlow")} | {*timed}
    sent = {key for node in descendants(definitions, *_THROWERS) for key in _references(node)}
    led_to = {reference(flow.get("targetRef")) for flow in descendants(definitions, "sequenceFlow")}
    for handler in [each for each in descendants(definitions, "subProcess") if is_true(each, "triggeredByEvent")]:
        hosts, starts = children(handler.getparent(), "startEvent"), children(handler, "startEvent")
        if len(hosts) == len(starts) == 1 and handler.get("id") and hosts[0].get("id") and starts[0].get("id"):
            has_cause = reference(starts[0].get("id")) in caused or _references(starts[0]) & sent
            if reference(hosts[0].get("id")) not in led_to and (has_cause or _has_own_cause(handler, starts[0])):
                _attach(handler, starts[0], hosts[0])
    return definitions


def _triggers(event: Xml) -> list[Xml]:
    return [each for each in children(event) if tag(each).endswith("EventDefinition")]


def _references(node: Xml) -> set[str]:
    holders = (node, *_triggers(node))
    return {reference(holder.get(key)) for holder in holders for key in ("messageRef", "signalRef")} - {""}


def _has_own_cause(handler: Xml, start: Xml) -> bool:
    """Whether its start is a timer with a time, or catches something that its process may throw."""
    for trigger in _triggers(start):
        if tag(trigger) == "timerEventDefinition":
            return bool(minutes_in(text_of(trigger)) or minutes_in(name_of(start)))
        if tag(trigger) in ("errorEventDefinition", "escalationEventDefinition"):
            throwers = descendants(handler.getparent(), *_THROWERS)
            return any(children(each, tag(trigger)) for each in throwers if each.getparent() is not handler)
    return False


def _attach(handler: Xml, start: Xml, host: Xml) -> None:
    own, key = reference(handler.get("id")), reference(start.get("id"))
    interrupts = str(is_true(start, "isInterrupting", default=True))
    event = etree.Element("boundaryEvent", id=key, name=name_of(start), cancelActivity=interrupts)
    event.attrib.update({"attachedToRef": host.get("id", ""), ON_START: "true"})
    event.extend(_triggers(start))
    start.set("id", f"{key} inside")
    for flow in children(handler, "sequenceFlow"):
        if reference(flow.get("sourceRef")) == key:
            flow.set("sourceRef", f"{key} inside")
    handler.set("triggeredByEvent", "false")
    handler.set("name", title := name_of(handler) or f"On {name_of(start) or 'event'}")
    handler.addprevious(event)
    handler.addnext(etree.Element("endEvent", id=f"{own} end", name=f"End of {title}"))
    handler.addnext(etree.Element("sequenceFlow", id=f"{own} in", sourceRef=key, targetRef=own))
    handler.addnext(etree.Element("sequenceFlow", id=f"{own} out", sourceRef=own, targetRef=f"{own} end"))
