"""A model's times, chances and resources as a BPSim scenario. What BPSim cannot express is left out."""

from collections.abc import Callable
from contextlib import suppress

from modeler.exchange.bpmn.document import Xml
from modeler.exchange.bpmn.exporter.xml_elements import add
from modeler.exchange.bpmn.parameters.base import currency_code
from modeler.exchange.bpmn.parameters.bpsim_values import DISTRIBUTIONS
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.printing import format_tree
from modeler.expressions.spelling import format_number
from modeler.expressions.tree import Call
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity, Block, Source
from modeler.model.elements.flows import Flow
from modeler.model.fields import Expression
from modeler.model.loads.means import Means
from modeler.model.model import SECONDS_PER, Model
from modeler.model.workdays import with_workdays_resolved

_UNITS = {"seconds": "s", "minutes": "min", "hours": "hour", "days": "day"}
_GROUPS = {
    "ProcessingTime": "TimeParameters",
    "TransferTime": "TimeParameters",
    "Probability": "ControlParameters",
    "InterTriggerTimer": "ControlParameters",
    "TriggerCount": "ControlParameters",
    "Selection": "ResourceParameters",
    "Quantity": "ResourceParameters",
    "FixedCost": "CostParameters",
    "UnitCost": "CostParameters",
}
"""Each parameter's group, in the order of the schema."""

Value = tuple[str, dict[str, str]]
"""A BPSim value, as an XML tag with its attributes."""


class ScenarioWriter:
    """Collects the simulation parameters of exported elements, and writes them as a BPSim scenario."""

    def __init__(self, model: Model, id_of: Callable[[Element], str]) -> None:
        self._model, self._id_of = model, id_of
        self._means = Means(model)
        self._seconds = SECONDS_PER[model.time_unit]
        self._values: dict[str, dict[str, Value | None]] = {}

    def add_block(self, block: Block, is_task: bool) -> None:
        if isinstance(block, Source):
            self._set(self._id_of(block), InterTriggerTimer=block.every, TriggerCount=block.limit)
        elif isinstance(block, Activity) and is_task:
            values = self._set(self._id_of(block), ProcessingTime=self._without_workdays(block), FixedCost=block.cost)
            wanted = (
                (self._model.by_name.get(each.resource or ""), self._number(each.units)) for each in block.resources
            )
            calls = [f"bpsim:getResource('{self._id_of(one)}', {units:.0f})" for one, units in wanted if one and units]
            values["Selection"] = ("ExpressionParameter", {"value": " and ".join(calls)}) if calls else None

    def _without_workdays(self, activity: Activity) -> Expression:
        """The activity's duration, with workdays as the open time that they stand for."""
        with suppress(ExpressionError):
            return format_tree(with_workdays_resolved(self._model, activity, parse(activity.duration)))
        return activity.duration

    def add_flow(self, flow: Flow, share: float | None) -> None:
        self._set(self._id_of(flow), Probability=share, TransferTime=flow.duration)

    def add_timer(self, event_id: str, delay: Expression | None) -> None:
        self._set(event_id, InterTriggerTimer=delay)

    def write(self, definitions: Xml) -> None:
        for resource in self._model.resources:
            units = [self._number(each) or 0 for each in (resource.own_units, *(a.units for a in resource.allocations))]
            per_unit = (self._number(resource.cost_per_hour) or 0) * self._seconds / 3600
            per_use = resource.cost_per_use
            self._set(self._id_of(resource), Quantity=sum(units), UnitCost=per_unit or None, FixedCost=per_use or None)
        relationship, run = add(definitions, "relationship", type="BPSimData"), self._model.run
        scenario = add(add(add(relationship, "extensionElements"), "bpsim:BPSimData"), "bpsim:Scenario", id="Scenario")
        numbers = {"replication": str(run.replications), "seed": str(run.seed)}
        settings = add(scenario, "bpsim:ScenarioParameters", baseTimeUnit=_UNITS[self._model.time_unit], **numbers)
        if currency := currency_code(self._model.currency):
            settings.set("baseCurrencyUnit", currency)
        if run.until:
            add(add(settings, "bpsim:Duration"), "bpsim:FloatingParameter", value=format_number(run.until, 12))
        for element_id, values in self._values.items():
            holder = add(scenario, "bpsim:ElementParameters", elementRef=element_id) if any(values.values()) else None
            groups: dict[str, Xml] = {}
            for name, group in _GROUPS.items():
                if holder is not None and (value := values.get(name)):
                    if group not in groups:
                        groups[group] = add(holder, f"bpsim:{group}")
                    add(add(groups[group], f"bpsim:{name}"), f"bpsim:{value[0]}", **value[1])
        for end in ("source", "target"):
            add(relationship, end, definitions.get("id", ""))

    def _set(self, element_id: str, **expressions: Expression | None) -> dict[str, Value | None]:
        self._values[element_id] = {name: self._value(expression) for name, expression in expressions.items()}
        return self._values[element_id]

    def _number(self, expression: Expression) -> float | None:
        with suppress(ExpressionError, ArithmeticError):
            return self._means.fixed(parse(expression))
        return None

    def _value(self, expression: Expression | None) -> Value | None:
        if expression is None:
            return None
        if (fixed := self._number(expression)) is not None:
            return "FloatingParameter", {"value": format_number(fixed, 12)}
        with suppress(ExpressionError, ArithmeticError):
            if isinstance(tree := parse(expression), Call):
                arguments = [format_number(a, 12) for a in map(self._means.fixed, tree.arguments) if a is not None]
                for tag, (function, *attributes) in DISTRIBUTIONS.items():
                    if function == tree.function and len(attributes) == len(arguments) == len(tree.arguments):
                        most = {"max": "1E15"} if tag.startswith("Truncated") else {}
                        return tag, dict(zip(attributes, arguments, strict=True)) | most
        return None
