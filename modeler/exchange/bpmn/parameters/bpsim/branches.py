"""The probabilities and conditions of the sequence flows that leave one node."""

from modeler.exchange.bpmn.document import name_of, number
from modeler.exchange.bpmn.importer.diagram import Node, Sequence
from modeler.exchange.bpmn.parameters.base import Given
from modeler.exchange.bpmn.parameters.bpsim.settings import Settings
from modeler.exchange.bpmn.parameters.bpsim.values import rounded
from modeler.model.fields import Expression

_EVENLY = "its flows without a probability share what is left evenly, which is BPSim's default."


def read_branches(source: Node, flows: list[Sequence], settings: Settings) -> None:
    """Gives the flows their chances or conditions, with BPSim's defaults for those that have neither."""
    is_given = any(settings.has(flow.id, "Probability", "Condition") for flow in flows)
    is_labelled = any("%" in f"{name_of(flow.xml)}{flow.condition}" or number(flow.condition) for flow in flows)
    if source.kind == "parallelGateway" or not (is_given or (source.kind == "exclusiveGateway" and not is_labelled)):
        return
    chances = {flow: value for flow in flows if (value := settings.take(flow.id, "Probability")) is not None}
    tests = {flow: value for flow in flows if (value := settings.take(flow.id, "Condition")) is not None}
    given = {flow: settings.parameters.given.setdefault(flow.id, Given()) for flow in flows}
    if len(flows) == 1:
        if tests or any(chance not in (1, 100) for chance in chances.values()):
            settings.remark("Left out", flows[0].id, "its probability or condition, since it is the only way on.")
        return
    for flow, test in tests.items():
        given[flow].when = str(test).lower() if isinstance(test, bool) else str(test)
    numbers = [chance for chance in chances.values() if not isinstance(chance, str)]
    if max(numbers, default=0) > 1:
        settings.remark("Assumed", source.id, "the probabilities of its flows are percentages, as one is above 1.")
        chances = {flow: f"({each}) / 100" if isinstance(each, str) else each / 100 for flow, each in chances.items()}
    unset = [flow for flow in flows if flow not in chances and flow not in tests]
    if source.kind != "exclusiveGateway":
        if not tests and source.kind != "eventBasedGateway" and (share := _share_of_rest(chances, len(unset))):
            open_flows = [flow for flow in unset if not (flow.is_default and source.kind.endswith("Gateway"))]
            chances |= dict.fromkeys(open_flows, share)
            if open_flows:
                settings.remark("Assumed", source.id, _EVENLY)
        for flow, chance in chances.items():
            if isinstance(chance, str):
                given[flow].when = f"chance({chance})"
            else:
                given[flow].chance = chance
        return
    if tests and not chances and (default := next((flow for flow in unset if flow.is_default), None)):
        for flow in unset:
            given[flow].when = None if flow is default else "false"
        return
    chances |= dict.fromkeys(unset, _share_of_rest(chances, len(unset)))
    if unset[1:]:
        settings.remark("Assumed", source.id, _EVENLY)
    fixed = {flow: chance for flow, chance in chances.items() if not isinstance(chance, str)}
    if tests or len(fixed) < len(chances):
        _as_conditions(
            {given[flow].when or "" for flow in tests}, [(given[f], chances[f]) for f in flows if f in chances]
        )
        return
    if abs((total := sum(fixed.values())) - 1) > 0.005 and total > 0:
        settings.remark("Changed", source.id, f"the probabilities of its flows add up to {total:.0%}, and are scaled.")
    for flow, chance in fixed.items():
        given[flow].chance = rounded(chance)


def _share_of_rest(given: dict[Sequence, Expression], among: int) -> Expression:
    chances = list(given.values())
    numbers = [chance for chance in chances if not isinstance(chance, str)]
    if len(numbers) == len(chances):
        return max(round(1 - sum(numbers), 9), 0) / max(among, 1)
    return f"max(1 - {' - '.join(f'({chance})' for chance in chances)}, 0) / {among}"


def _as_conditions(tests: set[str], chances: list[tuple[Given, Expression]]) -> None:
    """Spells chances as conditions that are tried in turn, and that give way to those of the other flows."""
    unless = "".join(f"NOT ({test}) AND " for test in sorted(tests))
    for index, (given, chance) in enumerate(chances[:-1]):
        rest = " + ".join(f"({each})" for _, each in chances[index:])
        given.when = f"{unless}chance(({chance}) / max({rest}, 1e-9))"
