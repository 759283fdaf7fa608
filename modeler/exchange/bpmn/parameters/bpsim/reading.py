"""Reads one BPSim scenario into the simulation parameters of a diagram."""

import re

from modeler.exchange.bpmn.document import descendants, number, reference
from modeler.exchange.bpmn.importer.diagram import Diagram, Node, Sequence
from modeler.exchange.bpmn.parameters.base import Given, Parameters, currency_code
from modeler.exchange.bpmn.parameters.bpsim.activities import all_times, read_activity, settle_interruptions
from modeler.exchange.bpmn.parameters.bpsim.branches import read_branches
from modeler.exchange.bpmn.parameters.bpsim.resources import Resources
from modeler.exchange.bpmn.parameters.bpsim.scenarios import WHOLE_SCENARIO, Scenario
from modeler.exchange.bpmn.parameters.bpsim.selection import Selections
from modeler.exchange.bpmn.parameters.bpsim.settings import Settings, label_for
from modeler.exchange.bpmn.parameters.bpsim.triggers import read_triggers
from modeler.expressions.parser import format_name
from modeler.model.elements.run_settings import Run
from modeler.model.fields import Expression, Pairs

_MOST_REPLICATIONS, _LONGEST_RUN = 1000, 1e9


def read_bpsim(scenario: Scenario, diagram: Diagram, parameters: Parameters, base: Parameters | None) -> None:
    """Fills in the parameters. With `base`, the run's settings are those, so that scenarios can be compared."""
    settings = Settings(scenario, diagram.definitions, parameters)
    _read_run(settings, base)
    for extension in descendants(scenario.xml, "VendorExtension"):
        settings.remark("Left out", WHOLE_SCENARIO, f'the vendor extension "{extension.get("name", "")[:60]}".')
    if not scenario.is_blank:
        _read_elements(diagram, settings)
    settings.list_the_rest()
    parameters.remarks[:] = dict.fromkeys(parameters.remarks)


def _read_run(settings: Settings, base: Parameters | None) -> None:
    parameters, attributes = settings.parameters, settings.scenario.attributes
    until, warmup = (settings.constant(WHOLE_SCENARIO, name, is_time=True) or 0 for name in ("Duration", "Warmup"))
    if until + warmup > _LONGEST_RUN:
        settings.remark("Left out", WHOLE_SCENARIO, "its Duration, which is thousands of years.")
        until = 0
    if (replications := max(1, int(number(attributes.get("replication")) or 1))) > _MOST_REPLICATIONS:
        settings.remark("Changed", WHOLE_SCENARIO, f"it has {_MOST_REPLICATIONS:,} replications, not {replications:,}.")
    seed = re.fullmatch(r"[+-]?(\d{1,19})", attributes.get("seed", ""))
    parameters.run = Run(
        until=until + warmup if until else None,
        warmup=warmup if until else 0,
        replications=min(replications, _MOST_REPLICATIONS),
        seed=int(seed[1]) % 2**53 if seed else 1,
    )
    parameters.currency = currency_code(attributes.get("baseCurrencyUnit", ""))
    if start := settings.unread.get(WHOLE_SCENARIO, {}).pop("Start", None):
        parameters.start_at(stamp := start.values[-1].get("value", ""))
        if parameters.start is None:
            settings.remark("Left out", WHOLE_SCENARIO, f'its Start "{stamp[:40]}", which is not a date and time.')
    if base is None:
        settings.timetables.settle_start(settings.used_calendars())
        return
    ours, theirs = parameters.run, base.run
    pairs = {
        "length": ((ours.until, ours.warmup), (theirs.until, theirs.warmup)),
        "replications": (ours.replications, theirs.replications),
        "seed": (ours.seed, theirs.seed),
        "start": (parameters.start or base.start, base.start),
        "currency": (parameters.currency or base.currency, base.currency),
    }
    if differing := [name for name, (own, common) in pairs.items() if own != common]:
        text = f"it has the {' and '.join(differing)} of the base, so that their results can be compared."
        settings.remark("Changed", WHOLE_SCENARIO, text)
    parameters.run, parameters.start, parameters.currency = base.run, base.start, base.currency


def _read_elements(diagram: Diagram, settings: Settings) -> None:
    parameters = settings.parameters
    nodes = [node for node in diagram.nodes.values() if not node.kind.endswith("Gateway")]
    _read_properties(diagram, nodes, settings)
    selections = Selections(settings, Resources(settings))
    read_triggers(diagram, settings)
    activities: dict[str, Given] = {}
    for node in nodes:
        given = parameters.given[node.id]
        if not node.kind.endswith("Event"):
            read_activity(node, activities.setdefault(node.id, given), settings, selections)
        elif node.kind.startswith("intermediate"):
            given.duration = all_times(node.id, settings)
            if given.duration and given.gap is not None:
                given.duration = None
                settings.remark("Left out", node.id, "its other times, as its InterTriggerTimer says when it occurs.")
    settle_interruptions(activities, settings)
    leaving: dict[Node, list[Sequence]] = {}
    for flow in diagram.sequences:
        leaving.setdefault(flow.source, []).append(flow)
        if flow.id:
            parameters.given[flow.id].duration = all_times(flow.id, settings)
    for source, flows in leaving.items():
        read_branches(source, flows, settings)
    unset = (label for label in settings.read_properties if label not in {**parameters.variables, **parameters.labels})
    parameters.labels = dict.fromkeys(unset, 0) | parameters.labels


def _read_properties(diagram: Diagram, nodes: list[Node], settings: Settings) -> None:
    """Those of the whole scenario that stay as they are become variables, and all others labels."""
    parameters = settings.parameters
    holders = [*(node.id for node in nodes), *(flow.id for flow in diagram.sequences if flow.id)]
    for key in holders:
        parameters.given[key] = Given(sets=_properties(key, settings))
    changing = {label for key in holders for label in parameters.given[key].sets}
    common = _properties(WHOLE_SCENARIO, settings)
    fixed = {label: value for label, value in common.items() if label not in changing and not isinstance(value, str)}
    parameters.variables = Pairs(fixed)
    parameters.labels = {label: value for label, value in common.items() if label not in fixed}
    for scope in diagram.roots:
        parameters.labels |= _properties(reference(scope.xml.get("id")) or "?", settings)
    if changing and any(node.kind in ("parallelGateway", "inclusiveGateway") for node in diagram.nodes.values()):
        text = "a property that is set in one of several parallel branches is seen only in that branch."
        settings.remark("Changed", WHOLE_SCENARIO, text)


def _properties(element_id: str, settings: Settings) -> dict[str, Expression]:
    found = {}
    for key in [key for key in settings.unread.get(element_id, ()) if key.startswith("Property ")]:
        name = key.removeprefix("Property ")
        if (value := settings.take(element_id, key)) is None:
            continue
        if re.match(r"(log)?normal|uniform|triangular|expo", str(value)) and name in settings.tested_for_equality:
            # Otherwise a loop that counts it down to 0 would never end.
            text = f"{format_name(name)} is a whole number, since it is tested for equality."
            settings.remark("Assumed", element_id, text)
            value = f"round({value})"
        found[label_for(name)] = value
    return found
