"""Writes a model, and each of its scenarios that has the same diagram, as BPSim scenarios."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from modeler.exchange.bpmn.document import Xml
from modeler.exchange.bpmn.exporter.bpsim.parameters import Calendars, ModelParameters
from modeler.exchange.bpmn.exporter.bpsim.values import Value, plain_value
from modeler.exchange.bpmn.exporter.xml_elements import add
from modeler.exchange.bpmn.parameters.base import currency_code
from modeler.model.elements.base import Element
from modeler.model.elements.experiments import BASE
from modeler.model.model import Model
from modeler.model.scenarios.applying import applied
from modeler.model.scenarios.differences import differences

_UNITS = {"seconds": "s", "minutes": "min", "hours": "hour", "days": "day"}
_GROUPS = {
    "TimeParameters": ("WaitTime", "ProcessingTime"),
    "ControlParameters": ("Probability", "Condition", "InterTriggerTimer", "TriggerCount"),
    "ResourceParameters": ("Selection", "Quantity"),
    "PriorityParameters": ("Interruptible", "Priority"),
    "CostParameters": ("FixedCost", "UnitCost"),
    "PropertyParameters": ("Property",),
}
"""The parameters that are written, in the order of the schema."""
_MOST_NAMED = 3

Values = Mapping[tuple[str, str], tuple[Value, ...]]


def variants_of(model: Model) -> dict[str, Model]:
    """The scenarios that keep the base's steps and flows, by name. BPSim has one diagram for all its scenarios."""

    def diagram(of: Model) -> tuple[object, ...]:
        ids = {block.name: block.id for block in of.blocks}
        steps = {(block.id, type(block), type(getattr(block, "collect", None)), block.page) for block in of.blocks}
        return steps, {(flow.id, ids.get(flow.from_), ids.get(flow.to), flow.outlet) for flow in of.flows}

    variants = {scenario.name: applied(model, scenario).model for scenario in model.scenarios}
    return {name: variant for name, variant in variants.items() if diagram(variant) == diagram(model)}


class ScenarioWriter:
    """The BPSim data of a file. `id_of` gives an element's id there, and `tags` a block's tag by its own id."""

    def __init__(
        self, model: Model, variants: dict[str, Model], id_of: Callable[[Element], str], tags: Mapping[str, str]
    ) -> None:
        self._model, self._variants = model, variants
        self._calendars: Calendars = {}
        self._base = ModelParameters(model, id_of, tags, self._calendars)
        self._others = {name: ModelParameters(each, id_of, tags, self._calendars) for name, each in variants.items()}

    @property
    def element_ids(self) -> set[str]:
        """The ids of the elements that have a parameter in any scenario."""
        return {key for each in (self._base, *self._others.values()) for key, _ in each.values}

    def write(self, definitions: Xml) -> None:
        relationship = add(definitions, "relationship", type="BPSimData")
        data = add(add(relationship, "extensionElements"), "bpsim:BPSimData")
        base, unwritten = self._base.values, dict(self._calendars)
        for number, (name, own) in enumerate({BASE: self._base, **self._others}.items()):
            scenario = add(data, "bpsim:Scenario", id=f"scenario_{number}", name=name, vendor="Process Modeler")
            values = own.values
            if number and base.keys() <= values.keys():  # What is inherited cannot be taken away.
                scenario.set("inherits", "scenario_0")
                values = {key: value for key, value in values.items() if base.get(key) != value}
            self._write_settings(scenario)
            _write_elements(scenario, values)
            used = {text for each in values.values() for value in each for _, text in value.attributes}
            for title, text in [key for key, calendar_id in unwritten.items() if calendar_id in used]:
                add(scenario, "bpsim:Calendar", text, id=unwritten.pop((title, text)), name=title)
        for end in ("source", "target"):
            add(relationship, end, definitions.get("id", ""))

    def _write_settings(self, scenario: Xml) -> None:
        model, run = self._model, self._model.run
        units = {"baseTimeUnit": _UNITS[model.time_unit], "baseCurrencyUnit": currency_code(model.currency)}
        settings = add(
            scenario, "bpsim:ScenarioParameters", replication=str(run.replications), seed=str(run.seed), **units
        )
        with suppress(ValueError):
            start = plain_value("DateTime", f"{model.start_time.isoformat(timespec='seconds')}Z")
            _write_value(add(settings, "bpsim:Start"), start)
        if run.until:
            _write_value(add(settings, "bpsim:Duration"), plain_value("Floating", float(run.until)))

    def omissions(self) -> list[str]:
        """Sentences on what the file lacks of the model."""
        model, run, found = self._model, self._model.run, []
        parts = [name for name in ("zones", "materials", "tables", "service_levels") if getattr(model, name)]
        settings = {
            "the warm-up": run.warmup,
            "letting cases finish": run.drain and run.until,
            "the stop condition": run.stop_when,
        }
        parts += [words for words, value in settings.items() if value]
        if parts := [*(part.replace("_", " ") for part in parts), *_by_title(self._base.lost())]:
            found.append(f"BPMN and BPSim have no place for: {'; '.join(parts)}.")
        if averaged := _by_title(self._base.averaged):
            found.append(f"Written as a mean: {'; '.join(averaged)}.")
        everywhere = (each for own in (self._base, *self._others.values()) for each in own.unrounded)
        if unrounded := _by_title({(each.id, title): (each, title) for each, title in everywhere}.values()):
            found.append(f"Written without its rounding, since BPSim cannot round a draw: {'; '.join(unrounded)}.")
        for scenario in model.scenarios:
            if (own := self._others.get(scenario.name)) is None:
                found.append(f'The scenario "{scenario.name}" is left out, since it changes steps or flows.')
            elif lacking := self._lacking(own, self._variants[scenario.name]):
                found.append(f'The scenario "{scenario.name}" lacks its changes to: {"; ".join(lacking)}.')
        return found

    def _lacking(self, own: ModelParameters, variant: Model) -> list[str]:
        lost = {(element.id, title): element for each in (self._base, own) for element, title in each.lost()}
        changes = differences(self._model, variant)
        keys = ((change.id, field.title) for change in changes for field in change.fields)
        others = [each.subject for each in changes if each.section in ("zones", "materials", "tables")]
        if not others and own.values == self._base.values:
            others = [each.subject for each in changes if each.section == "variables"]
        return [*others, *_by_title((lost[key], key[1]) for key in keys if key in lost)]


def _by_title(fields: Iterable[tuple[Element, str]]) -> list[str]:
    """Words for fields of elements, such as 'wage of "Clerk", "Nurse"'."""
    names: dict[str, list[str]] = {}
    for element, title in fields:
        names.setdefault(title.lower(), []).append(f'"{element.label}"')
    return [
        f"{title} of {', '.join(own[:_MOST_NAMED])}{f' and {len(own) - _MOST_NAMED} more' if own[_MOST_NAMED:] else ''}"
        for title, own in names.items()
    ]


def _write_elements(scenario: Xml, values: Values) -> None:
    by_element: dict[str, dict[str, tuple[Value, ...]]] = {}
    for (element_id, name), value in values.items():
        by_element.setdefault(element_id, {})[name] = value
    for element_id, parameters in by_element.items():
        holder = add(scenario, "bpsim:ElementParameters", elementRef=element_id)
        for group, order in _GROUPS.items():
            if names := [name for tag in order for name in parameters if name.partition(" ")[0] == tag]:
                made = add(holder, f"bpsim:{group}")
                for name in names:
                    tag, _, own_name = name.partition(" ")
                    parameter = add(made, f"bpsim:{tag}", name=own_name)
                    for each in parameters[name]:
                        _write_value(parameter, each)


def _write_value(parent: Xml, value: Value) -> None:
    made = add(parent, f"bpsim:{value.tag}", **dict(value.attributes))
    for inner in value.inner:
        _write_value(made, inner)
