"""When the events of a BPSim scenario occur: the arrivals of cases, waits, and events on a boundary."""

import math
from copy import deepcopy

from lxml import etree

from modeler.exchange.bpmn.document import Xml, children, descendants, name_of, reference, tag
from modeler.exchange.bpmn.importer.diagram import Diagram, Node
from modeler.exchange.bpmn.parameters.base import NEVER_OCCURS, Given
from modeler.exchange.bpmn.parameters.bpsim.scenarios import Scenario
from modeler.exchange.bpmn.parameters.bpsim.settings import Settings, Varying
from modeler.exchange.bpmn.parameters.bpsim.values import rounded
from modeler.expressions.parser import parse
from modeler.expressions.tree import Call, Number
from modeler.model.elements.blocks import Rates
from modeler.model.fields import Expression
from modeler.model.weekly_hours import DAY, WEEK

_TRIGGERING = ("InterTriggerTimer", "TriggerCount")


def with_start_events(definitions: Xml, scenarios: list[Scenario]) -> Xml:
    """The file with a start event before each activity or gateway that no flow leads to, and that BPSim triggers.

    The triggers move to those events in the scenarios.
    """
    reached = {reference(flow.get("targetRef")) for flow in descendants(definitions, "sequenceFlow")}
    triggered = {key for each in scenarios for key, own in each.settings.items() if own.keys() & {*_TRIGGERING}}
    triggered -= reached

    def starters(root: Xml) -> list[Xml]:
        nodes = (node for process in children(root, "process") for node in children(process))
        found = (node for node in nodes if reference(node.get("id")) in triggered)
        return [
            node for node in found if not tag(node).endswith(("Event", "Flow")) and not node.get("triggeredByEvent")
        ]

    for node in starters(definitions := deepcopy(definitions)) if starters(definitions) else ():
        key = reference(node.get("id"))
        node.addprevious(etree.Element("startEvent", id=f"{key} start", name=f"Arrivals at {name_of(node) or key}"))
        node.addprevious(etree.Element("sequenceFlow", id=f"{key} flow", sourceRef=f"{key} start", targetRef=key))
        for scenario in scenarios:
            own = scenario.settings.get(key, {})
            scenario.settings[f"{key} start"] = {name: own.pop(name) for name in _TRIGGERING if name in own}
    return definitions


def read_triggers(diagram: Diagram, settings: Settings) -> None:
    given, nodes = settings.parameters.given, list(diagram.nodes.values())
    receivers = {reference(flow.get("targetRef")) for flow in descendants(diagram.definitions, "messageFlow")}
    throwers = [node for node in nodes if node.kind in ("endEvent", "intermediateThrowEvent")]
    thrown = {node.trigger for node in throwers} - {"", "message"}
    sent = {node.code for node in throwers if node.trigger == "message"} - {""}
    racing = {flow.target for flow in diagram.sequences if flow.source.kind == "eventBasedGateway"}
    starts = [node for scope in diagram.roots for node in scope.nodes if node.kind == "startEvent" and node.id]
    for node in starts:
        _read_arrivals(node, given.setdefault(node.id, Given()), settings)
    for node in nodes:
        if node.kind in ("boundaryEvent", "intermediateCatchEvent", "intermediateThrowEvent"):
            own = given.setdefault(node.id, Given())
            own.gap = settings.take(node.id, "InterTriggerTimer", is_time=True)
            if node.kind == "boundaryEvent" or node in racing:
                own.chance = settings.constant(node.id, "Probability")
            if node.kind == "boundaryEvent" and (count := settings.constant(node.id, "TriggerCount")) is not None:
                own.arrivals["limit"], own.chance = max(int(count), 1), own.chance if count >= 1 else 0
    gap = next(filter(None, (given[node.id].gap for node in starts)), None)
    for node in nodes:
        has_cause = node.id in receivers or node.trigger in ("timer", "compensate", *thrown) or node.code in sent
        if has_cause or settings.has(node.id, *_TRIGGERING, "Probability", "Condition"):
            continue
        if node.kind == "boundaryEvent":
            given[node.id].chance = 0
        elif gap and node in starts:
            given[node.id].gap, given[node.id].arrivals = gap, {"limit": 0}
        else:
            continue
        given[node.id].is_idle = True
        settings.remark("Assumed", node.id, NEVER_OCCURS)


def _read_arrivals(start: Node, given: Given, settings: Settings) -> None:
    if (count := settings.constant(start.id, "TriggerCount")) is not None:
        given.arrivals["limit"] = max(int(count), 0)
    if (gaps := settings.varying(start.id, "InterTriggerTimer", is_time=True)) is None:
        return
    given.gap = gaps.values[0]
    if len(set(gaps.values)) > 1:
        if rates := _rates(gaps, settings):
            given.arrivals |= {"every": None, "rates": rates}
            return
        given.gap = settings.expression(gaps, gaps.values[0])
        settings.remark("Assumed", start.id, "the calendar that is open at one arrival gives the time to the next.")
    if gaps.default is None and (hours := settings.hours(calendars := list(gaps.by_calendar))).values != {1}:
        if hours.values == {0}:
            given.arrivals["limit"] = 0
            settings.remark("Assumed", start.id, "it never occurs, since its calendars are closed throughout the run.")
        else:
            name = f"{name_of(start.xml) or 'Start'} hours" if calendars[1:] else calendars[0].name
            given.arrivals["schedule"] = settings.timetables.schedule(name, hours)


def _rates(gaps: Varying, settings: Settings) -> Rates | None:
    """The arrivals as rates, if all gaps are exponential. A long gap of the night then cannot skip the morning."""
    if not all(map(_mean_if_exponential, gaps.values)):
        return None
    timeline = settings.timetables.timeline(list(gaps.by_calendar), lambda calendars: gaps.during(calendars, 0))
    start, span = settings.timetables.start, round(timeline.pieces[-1].end)
    offset = start.weekday() * DAY + start.hour * 60 + start.minute if timeline.is_weekly else 0
    period = math.gcd(60, offset, *(round(piece.end) for piece in timeline.pieces))
    if span / period > 2 * WEEK:
        return None
    counts = []
    for first, last, gap in timeline.pieces:
        mean = _mean_if_exponential(gap)
        counts += [rounded(period / mean) if mean else 0] * ((round(last) - round(first)) // period)
    counts = counts[offset // period :] + counts[: offset // period]
    is_daily = timeline.is_weekly and counts == counts[: DAY // period] * 7
    return Rates(period=period, counts=tuple(counts[: DAY // period] if is_daily else counts))


def _mean_if_exponential(gap: Expression) -> float | None:
    match parse(gap):
        case Call(function="exponential", arguments=(Number(value=mean),)):
            return mean
    return None
