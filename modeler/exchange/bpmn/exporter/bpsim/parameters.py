"""The BPSim parameters of one model, and the fields for which BPSim has no place."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from modeler.exchange.bpmn.exporter.bpsim.calendars import calendars_of
from modeler.exchange.bpmn.exporter.bpsim.values import Value, ValueWriter, plain_value
from modeler.exchange.bpmn.exporter.events import event_id, handler_of
from modeler.exchange.bpmn.parameters.bpsim.xpath import Unusable
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.printing import format_tree
from modeler.model.elements.base import Element, Request
from modeler.model.elements.blocks import Activity, Assign, Block, Cancel, ProcessEnd, Receive, Sink, Source, Split
from modeler.model.elements.collections import Join
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Resource
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Expression, field_named, fields_of
from modeler.model.loads.means import Means
from modeler.model.model import Model
from modeler.model.scenarios.wording import DRAWING
from modeler.model.workdays import with_workdays_resolved

_IN_THE_DIAGRAM = DRAWING | {
    "name",
    "caption",
    "id",
    "description",
    "page",
    "lane",
    "process",
    "from_",
    "to",
    "outlet",
    "message",
    "interrupts",
    "repeats",
    "category",
}

Calendars = dict[tuple[str, str], str]
"""The id of each calendar, by its name and its text. All scenarios of a file share them."""


def performer_id(activity_id: str) -> str:
    return f"{activity_id}_performer"


class ModelParameters:
    """Translates a model. `id_of` gives the id of an element in the BPMN file, and `tags` a block's tag, by its id."""

    def __init__(
        self, model: Model, id_of: Callable[[Element], str], tags: Mapping[str, str], calendars: Calendars
    ) -> None:
        self._model, self._id_of, self._calendars = model, id_of, calendars
        self._writer, self._means = ValueWriter(model), Means(model)
        self.values: dict[tuple[str, str], tuple[Value, ...]] = {}
        """By the id of an element and the name of a parameter. A property's name is "Property" and its own."""
        self.averaged: list[tuple[Element, str]] = []
        """The fields that are written as their mean, since BPSim would otherwise take them as 0."""
        self.unrounded: list[tuple[Element, str]] = []
        """The fields with a rounded draw, which is written without the rounding."""
        self._has_preemption = any(getattr(block, "preempt", None) for block in model.blocks)
        self._written: set[tuple[str, str]] = set()
        for block in model.blocks:
            self._block(block, tags.get(block.id, ""))
        for resource in model.resources:
            self._resource(resource)

    def lost(self) -> Iterator[tuple[Element, str]]:
        """Each field that is set and is not written, with its title."""
        for element in (*self._model.blocks, *self._model.flows, *self._model.resources):
            for field in fields_of(type(element)):
                value = getattr(element, field.name)
                is_shown = field.name in _IN_THE_DIAGRAM or isinstance(value, Join)
                if value != field.default and not is_shown and (element.id, field.name) not in self._written:
                    yield element, field.title

    @contextmanager
    def _writing(self, element: Element, *fields: str) -> Iterator[None]:
        """Counts the fields as written, unless the block ends because BPSim cannot express them."""
        with suppress(Unusable), self._noting_rounding(element, fields[0]):
            yield
            self._written.update((element.id, name) for name in fields)

    @contextmanager
    def _noting_rounding(self, element: Element, field: str) -> Iterator[None]:
        before = self._writer.unrounded
        yield
        if self._writer.unrounded > before:
            self.unrounded.append((element, field_named(type(element), field).title))

    def _put(self, element: Element, field: str, parameter: str, kind: str = "", key: str = "") -> None:
        """Writes a field if it is set. `kind` is that of a constant, where BPSim asks for one."""
        if (expression := getattr(element, field)) is None:
            return
        with self._writing(element, field):
            value = _constant(kind, self._writer.number(expression)) if kind else self._time(element, field, expression)
            self.values[key or self._id_of(element), parameter] = (value,)

    def _time(self, element: Element, field: str, expression: Expression) -> Value:
        """The value for an expression, or else for its mean. Workdays become the open time that they stand for."""
        with suppress(ExpressionError):
            expression = format_tree(with_workdays_resolved(self._model, element, parse(expression)))
        try:
            return self._writer.value(expression)
        except Unusable:
            if (mean := self._means.of(expression)) is None:
                raise
            self.averaged.append((element, field_named(type(element), field).title))
            return plain_value("Floating", float(mean))

    def _block(self, block: Block, tag: str) -> None:
        leaving = self._model.flows_from[block.name]
        if isinstance(block, Source):
            self._source(block)
        elif isinstance(block, Activity) and tag == "task":
            self._activity(block)
        elif isinstance(block, Assign):
            self._properties(block, "set")
        if getattr(block, "deadline", None) is not None and any(flow.outlet == "expired" for flow in leaving):
            self._put(block, "deadline", "InterTriggerTimer", key=f"{self._id_of(block)}_expired")
        elif isinstance(block, Receive) and any(flow.outlet == "timeout" for flow in leaving):
            self._put(block, "max_wait", "InterTriggerTimer", key=f"{self._id_of(block)}_timeout")
        elif isinstance(block, Cancel) and block.scope == "process":
            is_last = all(isinstance(self._model.by_name.get(flow.to), Sink | ProcessEnd) for flow in leaving)
            self._written |= {(block.id, "scope")} if is_last else set()
        for flow in (flow for flow in leaving if flow.outlet == "event" and handler_of(self._model, flow) != set()):
            self._event(flow)
        for outlet in dict.fromkeys(flow.outlet for flow in leaving if flow.outlet != "event"):
            self._flows([flow for flow in leaving if flow.outlet == outlet], isinstance(block, Split), tag)

    def _event(self, flow: Flow) -> None:
        key = event_id("", self._id_of(flow), "event")
        self._put(flow, "after", "InterTriggerTimer", key=key)
        self._put(flow, "limit", "TriggerCount", "Numeric", key)
        self._put(flow, "duration", "WaitTime")
        if (
            str(flow.when).startswith("chance")
            and flow.when
            and not (flow.interrupts and self._model.flows_to[flow.from_])
        ):
            with self._writing(flow, "when"):
                self._condition(flow, flow.when, True)
                if share := self.values.pop((self._id_of(flow), "Probability"), None):
                    self.values[key, "Probability"] = share

    def _source(self, source: Source) -> None:
        key = self._id_of(source)
        self._put(source, "every", "InterTriggerTimer")
        self._put(source, "limit", "TriggerCount", "Numeric")
        self._properties(source, "labels")
        with suppress(Unusable):
            if source.rates and (count := sum(source.rates.counts) * self._writer.number(source.rates.scale)):
                gap = self._writer.number(source.rates.period) * len(source.rates.counts) / count
                self.values[key, "InterTriggerTimer"] = (self._writer.value(f"exponential({gap})"),)
                self.averaged.append((source, "Rates"))
                self._written.add((source.id, "rates"))
        if source.schedule and (gaps := self.values.get((key, "InterTriggerTimer"))):
            with self._writing(source, "schedule"):
                calendars = self._calendar_ids(source.schedule, lambda _: 1)
                self.values[key, "InterTriggerTimer"] = tuple(gaps[0].valid_for(each) for each in calendars.values())

    def _properties(self, block: Assign | Source, field: str) -> None:
        pairs, written = getattr(block, field), 0
        for name in (name for name in pairs if name in self._writer.properties):
            with suppress(Unusable), self._noting_rounding(block, field):
                self.values[self._id_of(block), f"Property {name}"] = (self._writer.value(pairs[name]),)
                written += 1
        if written == len(pairs):
            self._written.add((block.id, field))

    def _activity(self, activity: Activity) -> None:
        key = self._id_of(activity)
        self._put(activity, "duration", "ProcessingTime")
        self._put(activity, "cost", "FixedCost")
        self._put(activity, "priority", "Priority")
        if not activity.resources:
            return
        self.values[key, "Interruptible"] = (plain_value("Boolean", self._is_interrupted(activity)),)
        self._written.add((activity.id, "suspendable"))
        with self._writing(activity, "resources"):
            selection = " | ".join(map(self._selection, activity.resources))
            self.values[performer_id(key), "Selection"] = (plain_value("Expression", selection),)
            if any(request.same_as or request.different_from for request in activity.resources):
                raise Unusable("asks for a certain unit")

    def _is_interrupted(self, activity: Activity) -> bool:
        """Whether the end of a shift or other work can really interrupt it."""
        names = (name for request in activity.resources for name in request.any_of or (request.resource,))
        used = [each for name in names if isinstance(each := self._model.by_name.get(name or ""), Resource)]
        by_shift = any(each.schedule and each.at_shift_end == "suspend" for each in used)
        return activity.suspendable and (by_shift or self._has_preemption)

    def _selection(self, request: Request) -> str:
        wanted = [self._model.by_name.get(name or "") for name in request.any_of or (request.resource,)]
        if not all(isinstance(each, Resource) for each in wanted):
            raise Unusable("chooses its resource by an expression")
        units = self._writer.xpath(request.units)
        calls = [f"bpsim:getResource('{self._id_of(each)}', {units})" for each in wanted if each]
        return f"bpsim:orResource({', '.join(calls)})" if calls[1:] else calls[0]

    def _flows(self, flows: list[Flow], is_split: bool, tag: str) -> None:
        for flow in flows:
            self._put(flow, "duration", "WaitTime")
            if flow.when is not None:
                with self._writing(flow, "when"):
                    self._condition(flow, flow.when, is_split or len(flows) == 2)
        with suppress(Unusable):
            weights = {flow: self._writer.number(flow.chance) for flow in flows if flow.chance is not None}
            for flow, weight in weights.items() if (whole := sum(weights.values())) > 0 else ():
                self.values[self._id_of(flow), "Probability"] = (plain_value("Floating", weight / whole),)
                self._written.add((flow.id, "chance"))
        if tag == "inclusiveGateway" and is_split:
            always = (flow for flow in flows if flow.when is None)
            self.values |= {(self._id_of(flow), "Condition"): (plain_value("Boolean", True),) for flow in always}

    def _condition(self, flow: Flow, when: Expression, is_drawn_alone: bool) -> None:
        value = self._writer.value(when)
        if value.tag == "UserDistribution" and str(when).startswith("chance") and is_drawn_alone:
            share = float(value.inner[0].attributes[0][1])
            self.values[self._id_of(flow), "Probability"] = (plain_value("Floating", share),)
        elif value.tag == "FloatingParameter":
            self.values[self._id_of(flow), "Condition"] = (plain_value("Boolean", bool(self._writer.number(when))),)
        else:
            self.values[self._id_of(flow), "Condition"] = (plain_value("Expression", self._writer.xpath(when)),)

    def _resource(self, resource: Resource) -> None:
        key, number = self._id_of(resource), self._writer.number
        if resource.at_shift_end == "finish":  # Its work is written as not interruptible.
            self._written.add((resource.id, "at_shift_end"))
        with self._writing(resource, "cost_per_hour"):
            if rate := number(resource.cost_per_hour) * self._model.unit_seconds / 3600:
                self.values[key, "UnitCost"] = (plain_value("Floating", rate),)
        if resource.cost_per_use:
            self._put(resource, "cost_per_use", "FixedCost", "Floating")
        with self._writing(resource, "units"):
            own = number(resource.own_units)
            allocated = sum(number(allocation.units) for allocation in resource.allocations)
            self.values[key, "Quantity"] = (_constant("Numeric", own + allocated),)

            def units_in(periods: list[Expression | None]) -> float:
                usual = periods.count(None) if resource.category != "machine" else None in periods
                return allocated + usual * own + sum(number(units) for units in periods if units is not None)

            if resource.schedule:
                with self._writing(resource, "schedule"):
                    calendars = self._calendar_ids(resource.schedule, units_in)
                    on_shift = (_constant("Numeric", units).valid_for(each) for units, each in calendars.items())
                    self.values[key, "Quantity"] = (_constant("Numeric", 0), *on_shift)

    def _calendar_ids(self, name: str, units_in: Callable[[list[Expression | None]], float]) -> dict[float, str]:
        if not isinstance(schedule := self._model.by_name.get(name), Schedule):
            raise Unusable("is no schedule")
        texts = calendars_of(self._model, schedule, units_in)
        titles = {units: f"{name}, {units:g}" if len(texts) > 1 else name for units in texts}
        known = self._calendars
        return {n: known.setdefault((titles[n], text), f"calendar_{len(known) + 1}") for n, text in texts.items()}


def _constant(kind: str, number: float) -> Value:
    """A constant of this kind, or a floating one if it is not whole."""
    return (
        plain_value(kind, int(number))
        if kind == "Numeric" and not number % 1
        else plain_value("Floating", float(number))
    )
