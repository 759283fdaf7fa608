"""The blocks that one activity needs: for its lag time, messages, repetition, events and changes to properties."""

import re
from dataclasses import replace

from lxml import etree

from modeler.exchange.bpmn.document import child, is_true, number, text_of
from modeler.exchange.bpmn.importer.boundary_events import attach_events
from modeler.exchange.bpmn.importer.diagram import Diagram, Node, Scope
from modeler.exchange.bpmn.importer.draft import Page, Step, connect
from modeler.exchange.bpmn.importer.gateways import single_way_out
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.model.elements.blocks import (
    Activity,
    Assign,
    Decide,
    ProcessEnd,
    ProcessStart,
    Receive,
    Send,
    Sink,
    Source,
    Split,
    Subprocess,
)
from modeler.model.fields import Pairs

_REPEAT_CHANCE = 0.2
_MOST_INSTANCES = 1000


def attach(page: Page, diagram: Diagram, parameters: Parameters) -> list[Page]:
    """Adds the helpers of a page's steps, and returns the pages that were made for some of them."""
    own = {step.node: step for step in page.steps if not step.helps}
    events: dict[Node | None, list[Step]] = {}
    for node, step in own.items():
        events.setdefault(diagram.host_of(node), []).append(step)
        if step.kind not in (Source, Sink) and (sets := parameters.of(node.id).sets):
            beside = page.after if step.is_start or node.kind == "boundaryEvent" else page.before
            beside(step, Assign, f"Set at {step.name}", set=Pairs(sets))
    made = []
    for node, step in own.items():
        count = _instances(step)
        is_several_steps = step.receives or count > 1 or _is_loop(step) or "duration" in parameters.of(node.id).on_entry
        if node in events and node.is_activity and is_several_steps:
            made.append(_move_to_page(step, count, parameters))
        else:
            _expand(page, step, count, parameters)
        attach_events(page, step, events.get(node, []), parameters)
    for step in [step for step in page.steps if page.process and step.kind is Receive and not step.ins]:
        page.before(step, Decide, f"Before {step.name}")  # Only on the main page can a message start a token.
    return made


def _move_to_page(step: Step, count: int, parameters: Parameters) -> Page:
    """Turns a step into a call of a new page that holds it, so that its events apply to all that it consists of."""
    page = Page(
        Scope(etree.Element("process", name=step.name)), step.name, parameters.names.take(f"{step.name} (page)")
    )
    page.steps.append(inner := replace(step, ins=[], outs=[]))
    connect(page.helper(inner, -1, ProcessStart, f"Start of {step.name}"), inner)
    connect(inner, page.helper(inner, 1, ProcessEnd, f"End of {step.name}"))
    _expand(page, inner, count, parameters)
    step.kind, step.name, step.fields = Subprocess, f"Whole of {step.name}", {"process": page.process}
    step.remarks = [("Changed", f"{inner.mention} is on a page of its own, since its events apply to the whole of it.")]
    return page


def _expand(page: Page, step: Step, count: int, parameters: Parameters) -> None:
    entry = parameters.of(step.node.id).on_entry
    first = page.before(step, Activity, f"Before {step.name}", **entry) if entry else step
    first, last = _add_messages(page, step, first)
    if count > 1:
        _multiply(page, step, first, last, count)
    elif _is_loop(step):
        if last is not step:
            last = page.after(last, Decide, f"Repeat {step.name}?")
        single_way_out(page, last)
        connect(last, first, chance=_REPEAT_CHANCE)
        step.remarks.append(("Assumed", f"it is repeated {_REPEAT_CHANCE:.0%} of the time."))


def _add_messages(page: Page, step: Step, first: Step) -> tuple[Step, Step]:
    """Puts Send and Receive blocks around a step, and returns the first and the last of the row."""
    last, sends = step, list(step.sends)
    if step.kind is Sink and any(to == "caller" for _, to in sends):
        page.after(step, Sink, f"End after {step.name}")  # A token that is caught never gets there.
        step.kind = Decide
    waits_after = step.asks or step.is_start
    for message in () if waits_after else step.receives:
        first = page.before(first, Receive, f"Message to {step.name}", message=message)
    if sends and step.kind is Decide and len(step.outs) == 1:
        step.kind, step.fields = Send, dict(zip(("message", "to"), sends.pop(0), strict=True))
    for message, to in sends:
        if step.kind in (Sink, Split) or _is_race(step):
            page.before(step, Send, f"Message from {step.name}", message=message, to=to)
        else:
            last = page.after(last, Send, f"Message from {step.name}", message=message, to=to)
    for message in step.receives if waits_after else ():
        last = page.after(last, Receive, f"Message to {step.name}", message=message)
    return first, last


def _is_race(step: Step) -> bool:
    return step.kind is Receive and not step.onward


def _is_loop(step: Step) -> bool:
    return step.node.is_activity and child(step.node.xml, "standardLoopCharacteristics") is not None


def _instances(step: Step) -> int:
    if not step.node.is_activity or (loop := child(step.node.xml, "multiInstanceLoopCharacteristics")) is None:
        return 1
    count = number(text_of(child(loop, "loopCardinality")).strip("${}#= "))
    if not count or count % 1 or not 1 <= count <= _MOST_INSTANCES:
        step.remarks.append(("Assumed", "it has one instance, since the file gives no usable number."))
        return 1
    return int(count)


def _multiply(page: Page, step: Step, first: Step, last: Step, count: int) -> None:
    loop = child(step.node.xml, "multiInstanceLoopCharacteristics")
    if loop is not None and not is_true(loop, "isSequential"):
        page.before(first, Split, f"Instances of {step.name}").outs[0].fields["count"] = count
        page.after(last, Activity, f"All of {step.name}").joins = "family"
        return
    counter = f"[round of {re.sub(r'[][]', '', step.node.id)[:60]}]"
    page.before(first, Assign, f"First of {step.name}", set=Pairs({counter[1:-1]: 1}))
    again = page.after(last, Decide, f"More of {step.name}?")
    single_way_out(page, again)
    counting = page.helper(step, 0, Assign, f"Next of {step.name}", set=Pairs({counter[1:-1]: f"{counter} + 1"}))
    connect(again, counting, when=f"{counter} < {count}")
    connect(counting, first)
