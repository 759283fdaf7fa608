"""What each BPMN node becomes, before anything is done about the flows between them."""

from collections.abc import Iterator

from modeler.exchange.bpmn.document import child, children, in_words, name_of, text_of
from modeler.exchange.bpmn.importer.diagram import IS_HANDOVER, SUBPROCESSES, Node
from modeler.exchange.bpmn.importer.draft import Step
from modeler.exchange.bpmn.importer.timers import count_of_cycle, delay_of, timer_of
from modeler.exchange.bpmn.importer.times_in_names import duration_in
from modeler.exchange.bpmn.parameters.base import ANY_START, Given, Parameters
from modeler.exchange.imported import Verdict
from modeler.model.elements.blocks import Activity, Decide, Sink, Source, Subprocess
from modeler.model.fields import Expression, Pairs

DEFAULT_GAP = "exponential(10)"
GUESSED_ARRIVALS: tuple[Verdict, str] = ("Assumed", f"cases arrive every {DEFAULT_GAP} minutes.")

_USUAL_SETTINGS = {"startQuantity": "1", "completionQuantity": "1", "loopMaximum": "", "eventGatewayType": "exclusive"}


def step_for(node: Node, parameters: Parameters, is_called: bool) -> Step:
    """Makes the step for a node. A gateway starts as a Decide block, as does a start event that makes no cases."""
    step = Step(Decide, name_of(node.xml) or _usual_name(node), node)
    given = parameters.of(node.id)
    if node.kind == "startEvent" and not is_called:
        make_source(step, parameters)
    elif node.kind == "endEvent":
        step.kind = Sink
    elif node.inner:
        step.kind = Subprocess
        if given.duration or given.requests or given.work:
            step.remarks.append(("Left out", "its own duration, resources and cost: those of its steps apply."))
    elif node.kind == "intermediateCatchEvent" and node.trigger not in ("link", ""):
        _make_activity(step, given, delay_of(step, given))
    elif node.kind in ("intermediateCatchEvent", "intermediateThrowEvent", "implicitThrowEvent"):
        if given.duration or given.gap:
            _make_activity(step, given, given.duration or given.gap)
    elif not node.kind.endswith(("Gateway", "Event")):
        time = duration_in(step.name) if given.duration is None and node.kind != "receiveTask" else None
        _make_activity(step, given, time.minutes if time else given.duration)
        step.remarks += [("Assumed", f"it takes {time.words}, as its text says.")] if time else []
        if node.kind in (*SUBPROCESSES, "callActivity"):
            why = "the file asks" if given.is_task else "its steps are not in the file or call it again"
            step.remarks.append(("Changed", f"it is one activity, as {why}."))
    if node.xml.get(IS_HANDOVER):
        step.remarks.append(("Changed", "a message flow leaves the gateway before it, and is one of its branches."))
    step.remarks += (("Left out", f"its {setting}.") for setting in _unread_settings(node))
    return step


def _unread_settings(node: Node) -> Iterator[str]:
    """Names the node's settings that are not imported, and that would change where tokens go."""
    for holder in (node.xml, *children(node.xml, "standardLoopCharacteristics", "multiInstanceLoopCharacteristics")):
        for name, usual in _USUAL_SETTINGS.items():
            if holder.get(name, usual).strip().lower() != usual:
                yield f"{name} of {holder.get(name, '')[:40]}"
        if text_of(child(holder, "completionCondition")):
            yield "completion condition"
    if len(node.triggers) > 1:
        yield f"triggers other than the {node.trigger}"


def make_source(step: Step, parameters: Parameters) -> None:
    own = parameters.of(step.node.id) if step.helps is None else Given()
    given = own if own.gap is not None else parameters.given.get(ANY_START, own)
    gap = given.gap or timer_of(step.node)
    step.kind, step.fields = Source, {"every": gap or DEFAULT_GAP, **given.arrivals}
    if given.gap == 0 and "limit" in given.arrivals:
        step.fields |= {"every": 1, "first": 0, "quantity": given.arrivals["limit"]}
    elif not gap:
        step.remarks.append(GUESSED_ARRIVALS)
    elif not given.gap:
        step.fields["first"] = 0
        step.fields |= {} if (count := count_of_cycle(step.node)) is None else {"limit": count}
    if own.sets:
        step.fields["labels"] = Pairs(own.sets)


def _make_activity(step: Step, given: Given, duration: Expression | None) -> None:
    step.kind = Activity
    step.fields = {"duration": duration, "resources": given.requests, **given.work}
    step.is_guess = duration is None
    if not given.requests and children(step.node.xml, "performer", "humanPerformer", "potentialOwner"):
        step.remarks.append(("Left out", "its performer, since the file does not say how many there are."))


def _usual_name(node: Node) -> str:
    if node.kind.endswith("Gateway"):
        return "Gateway"
    plain = {"startEvent": "Start", "endEvent": "End", "subProcess": "Subprocess"}
    return plain.get(node.kind) or in_words(node.trigger or ("event" if node.kind.endswith("Event") else node.kind))
