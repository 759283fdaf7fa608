"""What can be attached to an activity: boundary events, repetition, and changes to properties."""

import re

from modeler.exchange.bpmn.document import child, is_true, number, reference, text_of
from modeler.exchange.bpmn.importer.diagram import Diagram, Node
from modeler.exchange.bpmn.importer.draft import Link, Page, Step, connect
from modeler.exchange.bpmn.importer.gateways import single_way_out
from modeler.exchange.bpmn.importer.steps import delay_of
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.expressions.parser import format_text
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Activity, Assign, Decide, ProcessStart, Sink, Source, Split, Subprocess
from modeler.model.fields import Pairs

OUTCOME = "outcome"
"""The label in which a subprocess says which of its end events was reached."""

_EVENT_CHANCE, _REPEAT_CHANCE, _DEADLINE = 0.1, 0.2, 15
_SUBPROCESS_DEADLINE = 60
_MOST_INSTANCES = 1000


def throwers(event: Node, host: Node) -> list[Node]:
    """The end events inside a subprocess that this event on its boundary catches."""
    if not host.inner or event.trigger not in ("error", "escalation", "cancel"):
        return []
    ends = [node for node in host.inner.nodes if node.kind == "endEvent" and node.trigger == event.trigger]
    return [end for end in ends if not _code(event) or not _code(end) or _code(event) == _code(end)]


def outcome_of(end: Node) -> str:
    is_thrown = end.kind == "endEvent" and end.trigger in ("error", "escalation", "cancel")
    return format_text(f"{end.trigger} {_code(end)[:60]}".strip() if is_thrown else "done")


def _code(event: Node) -> str:
    return reference(event.triggers[0].get(f"{event.trigger}Ref"))


def attach(page: Page, diagram: Diagram, parameters: Parameters) -> None:
    own = {step.node: step for step in page.steps if not step.helps}
    events: dict[Node | None, list[Step]] = {}
    for node, step in own.items():
        events.setdefault(diagram.host_of(node), []).append(step)
    for node, step in own.items():
        if step.kind not in (Source, Sink) and (sets := parameters.of(node.id).sets):
            beside = page.after if step.kind is ProcessStart else page.before
            beside(step, Assign, f"Set at {step.name}", set=Pairs(sets))
        if step.kind in (Activity, Subprocess) and not step.joins:
            _multiply(page, step)
            _attach_events(page, step, events.get(node, []), parameters)


def _attach_events(page: Page, host: Step, events: list[Step], parameters: Parameters) -> None:
    caught, drawn = [], []
    for event in events:
        given, interrupts = parameters.of(event.node.id), is_true(event.node.xml, "cancelActivity", default=True)
        delay, chance = delay_of(event, given), given.chance
        is_timed = chance is None and (bool(delay) or (event.node.trigger == "timer" and host.kind is Activity))
        # Against made-up durations a short timer would always win, and a loop back from it would never end.
        if given.gap is None and isinstance(delay, float) and (host.is_guess or host.kind is Subprocess):
            is_timed &= delay >= (_DEADLINE if host.is_guess else _SUBPROCESS_DEADLINE)
        if interrupts and is_timed and not any(link.outlet == "expired" for link in host.outs):
            if not delay:
                event.remarks.append(("Assumed", f'"{event.name}" interrupts it after {_DEADLINE} minutes.'))
            host.fields["deadline"] = delay or _DEADLINE
            _dissolve(page, connect(host, event, "expired"), host)
        elif interrupts and chance is None and (ends := throwers(event.node, host.node)):
            caught.append((event, " OR ".join(dict.fromkeys(f"{OUTCOME} = {outcome_of(end)}" for end in ends))))
        else:
            if chance is None:
                event.remarks.append(("Assumed", f'"{event.name}" happens {_EVENT_CHANCE:.0%} of the time.'))
            chance = _EVENT_CHANCE if chance is None else min(max(chance / 100 if chance > 1 else chance, 0), 1)
            if interrupts:
                event.remarks.append(("Changed", f'"{event.name}" diverts the token once the work is done.'))
                drawn.append((event, chance))
            else:
                split = page.before(host, Split, f"During {host.name}")
                link = connect(split, event, when=f"chance({format_number(chance)})", duration=delay or None)
                _dissolve(page, link, split)
    repeats = child(host.node.xml, "standardLoopCharacteristics") is not None
    if drawn or repeats:
        single_way_out(page, host)
        for event, chance in drawn:
            _dissolve(page, connect(host, event, chance=chance), host)
        if repeats:
            connect(host, host, chance=_REPEAT_CHANCE)
            host.remarks.append(("Assumed", f"it is repeated {_REPEAT_CHANCE:.0%} of the time."))
    if caught:
        single_way_out(page, host)
        for event, condition in caught:
            _dissolve(page, connect(host, event, when=condition), host)


def _dissolve(page: Page, link: Link, heir: Step) -> None:
    """Removes a boundary event's step, which needs no block: the flow to what follows it takes its name."""
    event = link.target
    if len(event.ins) == len(event.outs) == 1 and event.outs[0].target is not event:
        (onward,) = event.outs
        onward.target.ins.remove(onward)
        link.end_at(onward.target)
        link.name, link.sequence = event.name, onward.sequence
        heir.remarks += event.remarks
        page.steps.remove(event)


def _multiply(page: Page, step: Step) -> None:
    if (loop := child(step.node.xml, "multiInstanceLoopCharacteristics")) is None:
        return
    count = number(text_of(child(loop, "loopCardinality")).strip("${}#= "))
    if not count or count % 1 or not 1 <= count <= _MOST_INSTANCES:
        step.remarks.append(("Assumed", "it has one instance, since the file gives no usable number."))
    elif not is_true(loop, "isSequential"):
        page.before(step, Split, f"Instances of {step.name}").outs[0].fields["count"] = int(count)
        page.after(step, Activity, f"All of {step.name}").joins = "family"
    else:
        counter = f"[round of {re.sub(r'[][]', '', step.node.id)[:60]}]"
        page.before(step, Assign, f"First of {step.name}", set=Pairs({counter[1:-1]: 1}))
        again = page.after(step, Decide, f"More of {step.name}?")
        single_way_out(page, again)
        counting = page.helper(step, 0, Assign, f"Next of {step.name}", set=Pairs({counter[1:-1]: f"{counter} + 1"}))
        connect(again, counting, when=f"{counter} < {count:g}")
        connect(counting, step)
