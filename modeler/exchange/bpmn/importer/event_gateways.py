"""Event-based gateways: the first of their events decides where a token goes."""

from modeler.exchange.bpmn.importer.draft import Link, Page, Step
from modeler.exchange.bpmn.importer.gateways import given_chance
from modeler.exchange.bpmn.importer.guesses import EVENT_CHANCE, wait_against, when_unanswered
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.model.elements.blocks import Activity, Decide, Receive
from modeler.model.fields import Expression


def add_races(page: Page, parameters: Parameters) -> None:
    """Makes a Receive block of each gateway that has an event with a known time or sender.

    Where the file gives chances, or says nothing of any event, it stays a choice by chance.
    """
    for gateway in [step for step in page.steps if step.node.kind == "eventBasedGateway" and not step.helps]:
        links = list(gateway.outs)
        is_race = len(links) > 1 and all(given_chance(link, parameters) is None for link in links)
        are_events = all(_is_event(link.target) or _message_of(link.target) for link in links)
        if is_race and are_events and any(_message_of(link.target) or _time_of(link.target) for link in links):
            _race(page, gateway, links)


def _is_event(step: Step) -> bool:
    return step.node.kind in ("intermediateCatchEvent", "receiveTask") and step.kind is not Decide


def _message_of(step: Step) -> str | None:
    return step.fields["message"] if step.kind is Receive else next(iter(step.receives), None)


def _time_of(step: Step) -> Expression | None:
    return None if step.is_guess or _message_of(step) else step.fields.get("duration")


def _race(page: Page, gateway: Step, links: list[Link]) -> None:
    gateway.kind = Receive
    timers = [time for link in links if (time := _time_of(link.target))]
    awaits_reply = any(_message_of(link.target) for link in links)
    triggers = {link: (_message_of(link.target), _time_of(link.target)) for link in links}
    for link, (message, time) in triggers.items():
        event, link.outlet = link.target, "event"
        if message:
            link.fields["message"] = message
        elif time is not None:
            link.fields["after"] = time
        elif awaits_reply and event.node.trigger == "timer" and not any(a.outlet == "unanswered" for a in links):
            when_unanswered(link)
        else:
            link.fields["after"] = wait = wait_against(() if awaits_reply else timers, len(links) - len(timers))
            link.fields |= {"when": f"chance({EVENT_CHANCE})"} if awaits_reply else {}
            share = f", {EVENT_CHANCE:.0%} of the time" if awaits_reply else ""
            gateway.remarks.append(("Assumed", f"{event.mention} happens after {wait} minutes{share}."))
        _skip_wait(page, link)


def _skip_wait(page: Page, link: Link) -> None:
    """Keeps a token from waiting again for the event that has just happened."""
    event = link.target
    if event.receives and len(event.ins) > 1:
        message = event.receives.pop(0)
        page.before(event, Receive, f"Message to {event.name}", message=message)
        link.end_at(event)
    elif event.receives:
        del event.receives[0]
    elif len(event.ins) > 1:
        link.end_at(page.after(event, Decide, f"After {event.name}"))
    else:
        event.kind, event.fields, event.is_guess = Activity if event.node.is_activity else Decide, {}, False
