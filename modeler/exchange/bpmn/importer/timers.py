"""When a timer goes off, and how often."""

import re
from typing import NamedTuple

from modeler.exchange.bpmn.document import children, text_of
from modeler.exchange.bpmn.importer.diagram import Node
from modeler.exchange.bpmn.importer.draft import Step
from modeler.exchange.bpmn.importer.times_in_names import NamedTime, time_in
from modeler.exchange.bpmn.parameters.base import Given, minutes_in
from modeler.model.fields import Expression

_MINUTES_APART = {"hourly": 60, "daily": 1440, "weekly": 10080, "monthly": 43200}
_EVERY_ONE = re.compile(r"\b(?:every|each) (?=[a-z])")


class Repetition(NamedTuple):
    """Whether an event happens more than once, and at most how often."""

    repeats: bool = False
    limit: int | None = None


def _texts(node: Node, *tags: str) -> list[str]:
    return [text for trigger in node.triggers for item in children(trigger, *tags) if (text := text_of(item))]


def timer_of(node: Node) -> float | None:
    """The minutes in the duration or cycle of a timer's definition."""
    texts = _texts(node, "timeDuration", "timeCycle")
    return next((minutes for text in texts if (minutes := minutes_in(text)) is not None), None)


def _time_in_name(name: str) -> NamedTime | None:
    words = name.lower()
    named = next((_MINUTES_APART[word] for word in re.findall(r"\w+", words) if word in _MINUTES_APART), None)
    return time_in(_EVERY_ONE.sub("1 ", words)) or (NamedTime(named, f"{named} minutes") if named else None)


def delay_of(event: Step, given: Given) -> Expression | None:
    """The time until an event happens, if the file tells."""
    delay = given.duration if given.gap is None else given.gap
    if delay is None and event.node.trigger == "timer":
        delay = timer_of(event.node)
        if delay is None and (time := _time_in_name(event.name)) and time.minutes:
            delay = time.minutes
            event.remarks.append(("Assumed", f'"{event.name}" means {time.words}.'))
    return delay


def count_of_cycle(node: Node) -> int | None:
    """The 3 in a timer's cycle such as R3/PT10M."""
    found = (re.match(r"R(\d{1,9})/", text, re.IGNORECASE) for text in _texts(node, "timeCycle"))
    return next((int(count[1]) for count in found if count), None)


def repetition_of(event: Step, given: Given) -> Repetition:
    """How often an event with a known time happens, if it does not interrupt."""
    node = event.node
    if (limit := given.arrivals.get("limit", count_of_cycle(node))) is not None:
        return Repetition(True, limit) if limit != 1 else Repetition()
    if node.trigger != "timer":
        return Repetition(given.gap is not None)
    if _texts(node, "timeCycle", "timeDuration", "timeDate"):
        return Repetition(bool(_texts(node, "timeCycle")))
    if is_cycle := bool({"every", "each", *_MINUTES_APART} & set(re.findall(r"\w+", event.name.lower()))):
        event.remarks.append(("Assumed", f'"{event.name}" repeats.'))
    return Repetition(is_cycle)
