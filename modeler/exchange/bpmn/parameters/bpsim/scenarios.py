"""The scenarios of a file, each with all that it inherits."""

from dataclasses import dataclass, field
from typing import NamedTuple

from modeler.exchange.bpmn.document import Xml, child, children, descendants, name_of, number, reference, tag
from modeler.exchange.imported import Names, refusal

MAX_SCENARIOS = 100

MINUTES_IN = {"ms": 1 / 60000, "s": 1 / 60, "min": 1.0, "hour": 60.0, "day": 1440.0, "year": 525600.0}

WHOLE_SCENARIO = ""
"""The key of the scenario's own parameters, in place of an element's id."""

_EXCLUDES = {"Probability": "Condition", "Condition": "Probability"}


class Setting(NamedTuple):
    """The values of one parameter, with the units of the scenario in which they are written."""

    values: list[Xml]
    time_unit: str
    currency: str

    @property
    def is_zero(self) -> bool:
        """Whether it holds nothing but zeros, which some tools write for whatever was left empty."""
        texts = [text for value in self.values for name, text in value.attrib.items() if not name.endswith("Unit")]
        return bool(texts) and all(number(text) == 0 for text in texts)


@dataclass(eq=False)
class Scenario:
    """A BPSim scenario, with what it inherits filled in."""

    xml: Xml
    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    """Those of its ScenarioParameters, such as the seed."""
    settings: dict[str, dict[str, Setting]] = field(default_factory=dict)
    """By the id of an element, and then by the parameter's name. A property's name is "Property" and its own."""

    @property
    def is_blank(self) -> bool:
        """Whether it says nothing of any element, as in a file from a tool that always writes a scenario."""
        return all(each.is_zero for key, own in self.settings.items() if key for each in own.values())


def input_scenarios(definitions: Xml, file_name: str) -> list[Scenario]:
    """The scenarios in a file's order, without those that hold the results of another. Raises `ModelError`."""
    found = [item for item in descendants(definitions, "Scenario") if not item.get("result")]
    if len(found) > MAX_SCENARIOS:
        raise refusal(f"{file_name} has more than {MAX_SCENARIOS} BPSim scenarios.")
    by_id, names = {reference(item.get("id")): item for item in descendants(definitions, "Scenario")}, Names()
    scenarios = [
        Scenario(item, names.take(name_of(item) or item.get("id", "").strip() or "Scenario")) for item in found
    ]
    for scenario in scenarios:
        place, line = f'In {file_name}, the BPSim scenario "{scenario.name}"', [scenario.xml]
        while key := reference(line[-1].get("inherits")):
            if key not in by_id:
                raise refusal(f'{place} inherits from "{key[:60]}", which is not in the file.')
            if by_id[key] in line or len(line) > MAX_SCENARIOS:
                raise refusal(f"{place} inherits from scenarios that inherit from each other.")
            line.append(by_id[key])
        for ancestor in reversed(line):
            _overload(scenario, ancestor)
            if (unit := scenario.attributes.get("baseTimeUnit", "min")) not in MINUTES_IN:
                raise refusal(f'{place} has the time unit "{unit[:20]}". BPSim has: {", ".join(MINUTES_IN)}.')
    return scenarios


def _overload(scenario: Scenario, xml: Xml) -> None:
    """Applies the parameters that are written in a Scenario element. A later one replaces an earlier one."""
    if (own := child(xml, "ScenarioParameters")) is not None:
        scenario.attributes |= {name: text.strip() for name, text in own.attrib.items() if text.strip()}
    units = scenario.attributes.get("baseTimeUnit", ""), scenario.attributes.get("baseCurrencyUnit", "")
    holders = [(WHOLE_SCENARIO, [*children(own), *children(child(own, "PropertyParameters"))])]
    for holder in children(xml, "ElementParameters"):
        groups = (group for group in children(holder) if tag(group) != "VendorExtension")
        holders.append((reference(holder.get("elementRef")) or "?", [item for g in groups for item in children(g)]))
    for element_id, parameters in holders:
        written: dict[str, list[Xml]] = {}
        for parameter in parameters:
            name = f"Property {name_of(parameter)}" if tag(parameter) == "Property" else tag(parameter)
            if name != "PropertyParameters" and (values := list(filter(_is_input, children(parameter)))):
                written[name] = [*written.get(name, ()), *values] if name == "Role" else values
        settings = scenario.settings.setdefault(element_id, {})
        for name in written:
            settings.pop(_EXCLUDES.get(name, ""), None)
        settings |= {name: Setting(values, *units) for name, values in written.items()}


def _is_input(value: Xml) -> bool:
    is_empty = not children(value) and not any(text for name, text in value.attrib.items() if not name.endswith("Unit"))
    is_result = tag(value) == "ResultRequest" or value.get("result") or value.get("instance")
    return not is_result and (not is_empty or tag(value) == "StringParameter")
