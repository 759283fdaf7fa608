"""The events on an activity's boundary."""

from typing import Any

from modeler.exchange.bpmn.document import is_true
from modeler.exchange.bpmn.importer.draft import Link, Page, Step, connect
from modeler.exchange.bpmn.importer.gateways import single_way_out
from modeler.exchange.bpmn.importer.guesses import EVENT_CHANCE, USUAL_LIMIT, when_unanswered
from modeler.exchange.bpmn.importer.timers import delay_of, repetition_of
from modeler.exchange.bpmn.parameters.base import Given, Parameters
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Activity, Decide, Receive, Split


def attach_events(page: Page, host: Step, events: list[Step], parameters: Parameters) -> None:
    links: list[Link] = []
    drawn: dict[Step, float] = {}
    # An event that catches one error goes before one that catches any.
    for event in sorted(
        events, key=lambda event: event.node.trigger in ("error", "escalation") and not event.node.code
    ):
        given, interrupts = parameters.of(event.node.id), is_true(event.node.xml, "cancelActivity", default=True)
        delay = None if event.catches else delay_of(event, given) or None
        if event.catches:
            again = {} if interrupts else {"repeats": True, "limit": given.arrivals.get("limit")}
            links += (_event(host, event, interrupts, message=each, **again) for each in event.catches)
        elif host.is_start or (delay and (given.chance is None or not interrupts)):
            fields: dict[str, Any] = repetition_of(event, given)._asdict() if delay and not interrupts else {}
            if given.chance is not None or not delay:
                fields["when"] = _draw(event, given, is_at_start=not delay)
            links.append(_event(host, event, interrupts, after=delay or 0, **fields))
        elif not interrupts:
            split = page.before(host, Split, f"During {host.name}")
            links.append(connect(split, event, when=_draw(event, given, is_at_start=True)))
        elif event.node.trigger == "timer" and given.chance is None and _awaits_reply(host):
            links.append(when_unanswered(connect(host, event)))
        elif event.node.trigger == "timer" and given.chance is None and host.kind is Activity and host.is_guess:
            event.remarks.append(("Assumed", f"{event.mention} interrupts it after {USUAL_LIMIT} minutes."))
            links.append(_event(host, event, True, after=USUAL_LIMIT))
        else:
            drawn[event] = _chance(event, given)
            text = f"{event.mention} diverts the token once the work is done."
            event.remarks += [("Changed", text)] if drawn[event] else []
    timed = [link for link in links if link.outlet == "event"]
    if len(timed) == 1 and host.kind is Activity and timed[0].fields.keys() == {"after"}:
        timed[0].outlet, host.fields["deadline"] = "expired", timed[0].fields.pop("after")
    if drawn:
        single_way_out(page, host)
        links += (connect(host, event, chance=chance) for event, chance in drawn.items())
    for link in links:
        _dissolve(page, link)


def _awaits_reply(host: Step) -> bool:
    return host.kind is Receive and not any(link.outlet == "unanswered" for link in host.outs)


def _event(host: Step, event: Step, interrupts: bool, **fields: Any) -> Link:
    return connect(host, event, "event", **fields, **({} if interrupts else {"interrupts": False}))


def _draw(event: Step, given: Given, is_at_start: bool) -> str:
    chance = _chance(event, given)
    if chance and is_at_start:
        event.remarks.append(("Assumed", f"if {event.mention} happens, it does so at the start."))
    return f"chance({format_number(chance)})"


def _chance(event: Step, given: Given) -> float:
    if given.chance is None:
        event.remarks.append(("Assumed", f"{event.mention} happens {EVENT_CHANCE:.0%} of the time."))
        return EVENT_CHANCE
    return min(max(given.chance / 100 if given.chance > 1 else given.chance, 0), 1)


def _dissolve(page: Page, link: Link) -> None:
    """Removes a boundary event's step, which needs no block: the flow to what follows it takes its name."""
    event = link.target
    if len(event.ins) == len(event.outs) == 1 and not event.sends:
        (onward,) = event.outs
        if onward.target is event or onward.fields or event.kind is not Decide:
            return
        onward.target.ins.remove(onward)
        link.end_at(onward.target)
        link.name, link.sequence = event.name, onward.sequence
        link.source.remarks += event.remarks
        page.steps.remove(event)
