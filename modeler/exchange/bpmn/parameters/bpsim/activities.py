"""The times, costs, priorities and resources of the activities in a BPSim scenario."""

import re
from collections.abc import Iterable

from modeler.exchange.bpmn.document import name_of
from modeler.exchange.bpmn.importer.diagram import Node
from modeler.exchange.bpmn.parameters.base import Given
from modeler.exchange.bpmn.parameters.bpsim.selection import Selections
from modeler.exchange.bpmn.parameters.bpsim.settings import Settings, label_for
from modeler.exchange.bpmn.parameters.bpsim.values import rounded
from modeler.expressions.parser import TEXT_PATTERN, format_name
from modeler.model.fields import Expression

_PARTS_OF = {
    "LagTime": ("TransferTime", "QueueTime", "WaitTime"),
    "Duration": ("SetUpTime", "ProcessingTime", "ValidationTime", "ReworkTime"),
}
"""The parts of each total. Only BPSim 2.0 lets a file give a total."""


def total(parts: Iterable[Expression]) -> Expression:
    terms = list(filter(None, parts))
    numbers = [term for term in terms if not isinstance(term, str)]
    return rounded(sum(numbers)) if len(numbers) == len(terms) else " + ".join(map(str, terms))


def all_times(element_id: str, settings: Settings) -> Expression | None:
    """The sum of all the times of a flow or an event, or None if it has none."""
    times = [time for name in _PARTS_OF for time in _times(element_id, name, settings).values()]
    return total(times) if times else None


def _times(element_id: str, whole: str, settings: Settings) -> dict[str, Expression]:
    """The times given for the parts of a total, or else for the total itself. Both would count the time twice."""
    parts, alone = (
        {name: time for name in names if (time := settings.take(element_id, name, is_time=True)) is not None}
        for names in (_PARTS_OF[whole], (whole,))
    )
    return parts if any(parts.values()) or not alone else alone


def read_activity(node: Node, given: Given, settings: Settings, selections: Selections) -> None:
    key = node.id
    if node.inner:
        given.on_entry = {"cost": cost} if (cost := settings.take(key, "FixedCost")) else {}
        return
    given.requests = selections.requests_of(node.xml)
    lags, work = _times(key, "LagTime", settings), _times(key, "Duration", settings)
    if lags.get("WaitTime") and given.requests:
        if sum(map(bool, lags.values())) > 1:
            work["WaitTime"] = lags.pop("WaitTime")
            settings.remark(
                "Assumed", key, "its resources are held during its WaitTime, which follows their allocation."
            )
        else:
            settings.remark("Assumed", key, "its WaitTime is its whole lag time, and so holds no resources.")
    given.on_entry = {"duration": lag} if (lag := total(lags.values())) else {}
    if work or not (node.kind == "receiveTask" or settings.has(key, "Duration", *_PARTS_OF["Duration"])):
        given.duration = total(work.values())
        if not work:
            settings.remark("Assumed", key, "its work takes no time, which is BPSim's default.")
    fields = {"cost": _cost(node, given, settings), "priority": settings.take(key, "Priority")}
    fields["capacity"] = max(round(settings.constant(key, "Quantity") or 0), 0)
    given.work = {name: value for name, value in fields.items() if value}
    given.work["suspendable"] = bool(settings.constant(key, "Interruptible"))


def _cost(node: Node, given: Given, settings: Settings) -> Expression:
    fixed = settings.take(node.id, "FixedCost") or 0
    if given.duration is None or not (rate := settings.take(node.id, "UnitCost")):
        return fixed
    if isinstance(given.duration, str):  # The cost and the work must have the same draw.
        label = label_for(f"time of {name_of(node.xml) or node.id}")
        given.sets[label], given.duration = given.duration, format_name(label)
    if isinstance(rate, str) or isinstance(given.duration, str):
        return total((fixed, f"({rate}) * {given.duration}" if isinstance(rate, str) else f"{rate} * {given.duration}"))
    return total((fixed, rate * given.duration))


def settle_interruptions(activities: dict[str, Given], settings: Settings) -> None:
    """Lets work of higher priority take resources from interruptible work.

    Where nothing could interrupt an activity, it is left with the usual setting.
    """

    def needs(given: Given) -> set[str]:
        texts = [name for request in given.requests for name in request.any_of or (request.resource or "",)]
        return {*texts, *(quoted[1:-1] for text in texts for quoted in re.findall(TEXT_PATTERN, text))}

    yielding: dict[str, list[Expression]] = {}
    for given in activities.values():
        for name in needs(given) if given.work.get("suspendable") else ():
            yielding.setdefault(name, []).append(given.work.get("priority", 0))
    lowest = {name: min(-1e99 if isinstance(p, str) else p for p in own) for name, own in yielding.items()}
    at_risk = {*lowest, *(each.name for each in settings.parameters.resources.values() if each.schedule)}
    for key, given in activities.items():
        priority, wanted = given.work.get("priority", 0), needs(given)
        if any(isinstance(priority, str) or priority > lowest[name] for name in wanted & lowest.keys()):
            given.work["preempt"] = True
            settings.remark("Assumed", key, "it takes resources from interruptible work of lower priority.")
        if not wanted & at_risk:
            given.work.pop("suspendable", None)
