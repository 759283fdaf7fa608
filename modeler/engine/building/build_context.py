"""One part of the model, as the object that is being made from it sees it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from modeler.engine.building.expression_compiler import Compiler
from modeler.engine.errors import Site
from modeler.engine.evaluation.formula import Assignment, Formula
from modeler.engine.evaluation.nodes import Node
from modeler.engine.queues.entries import Rule
from modeler.engine.resources.item_templates import Choice, MaterialNeed, Need, ResourceNeed, TurnoverNeed
from modeler.engine.resources.materials import Material, Product
from modeler.engine.resources.request_templates import Demand
from modeler.engine.statistics.grouped_tallies import Figure
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.visits import Passage
from modeler.engine.tokens.token import NOBODY
from modeler.expressions.catalogue import PREVIOUS
from modeler.expressions.parser import parse, parse_queue_rule
from modeler.expressions.tree import THIS_TOKEN, Member
from modeler.model.elements.base import Element
from modeler.model.elements.resources import Resource
from modeler.model.fields import Expression, Part, Path, value_at
from modeler.model.problems import describe

if TYPE_CHECKING:
    from modeler.engine.building.run_context import Plan
    from modeler.engine.calendars import Calendar
    from modeler.engine.resources.pools import Pool


class Scope(Struct, frozen=True):
    plan: Plan
    element: Element
    description: str
    part: Part
    path: Path = ()
    """From the element to the part."""
    lane: str | None = None
    hidden: bool = False
    """The part is an activity that stands for a flow, a changeover or a repair, and has no name of its own."""
    spelled: Mapping[str, str] = {}
    """Fields of the part that the element calls something else."""
    special: Mapping[str, Node] = {}

    @classmethod
    def of(cls, plan: Plan, element: Element) -> Scope:
        return cls(plan, element, describe(element), element, lane=getattr(element, "lane", None))

    def site(self, *path: str | int) -> Site:
        if self.spelled:
            path = tuple(self.spelled.get(step, step) if isinstance(step, str) else step for step in path)
        return Site(self.description, self.element.id, self.path + path)

    def value(self, name: str) -> Any:
        """None if the part has no such field."""
        return getattr(self.part, name, None)

    def inside(self, name: str) -> Scope | None:
        part = self.value(name)
        return None if part is None else replace(self, part=part, path=(*self.path, name))

    def items(self, name: str) -> list[Scope]:
        parts = enumerate(self.value(name) or ())
        return [replace(self, part=part, path=(*self.path, name, index)) for index, part in parts]

    def formula(self, *path: str | int) -> Formula:
        expression = value_at(self.part, path)
        compiler = Compiler(self.plan, self.site(*path), self.special, lenient=path == ("criteria",))
        return compiler.formula(parse(expression), str(expression))

    def number(self, name: str) -> float:
        """Of a field that is worked out once, at the start."""
        if self.value(name) == 0:
            return 0.0
        return self.formula(name).number(NOBODY)

    def optional(self, name: str) -> Formula | None:
        return None if self.value(name) is None else self.formula(name)

    def constant(self, name: str, expression: Expression) -> Formula:
        """For a field whose default depends on others."""
        return Compiler(self.plan, self.site(name)).formula(parse(expression))

    def label_or_field(self, name: str) -> Formula:
        if self.value(name) is None and name not in self.plan.survey.labels:
            return self.plan.zero
        return self.optional(name) or Compiler(self.plan, self.site(name)).formula(Member(THIS_TOKEN, name))

    def assignments(self, name: str) -> list[Assignment]:
        """Only `set` assigns variables."""
        variables = self.plan.variables if name == "set" else {}
        targets = self.value(name)
        return [Assignment(variables.get(key) or self.plan.label(key), self.formula(name, key)) for key in targets]

    def rule(self) -> Rule:
        rule = parse_queue_rule(self.value("queue"))
        if not rule.keys and not rule.last_first:
            return self.plan.plain_rule
        special = {}
        if rule.keys and PREVIOUS not in self.plan.survey.labels and PREVIOUS not in self.plan.variables:
            special[PREVIOUS] = self.plan.previous(self.element.name)
        sites = (self.site("queue", *[index] * (len(rule.keys) > 1)) for index in range(len(rule.keys)))
        keys = [Compiler(self.plan, next(sites), special).formula(key.tree, key.text) for key in rule.keys]
        return Rule(self.plan.kernel.tickets, keys, [key.descending for key in rule.keys], rule.last_first)

    def calendar(self) -> Calendar | None:
        name = self.value("schedule")
        return None if name is None else self.plan.calendars[name]

    def passage(self) -> Passage:
        return Passage(self.plan.ledger) if self.hidden else self.plan.passage(self.element.name)

    def waiting(self) -> Level:
        return self.plan.ledger.level() if self.hidden else self.plan.waiting(self.element.name)

    def time_figure(self) -> Figure:
        return self.plan.figure(self.plan.ticks_per_unit)

    def _pool(self, name: str) -> Pool:
        resource = self.plan.model.by_name[name]
        assert isinstance(resource, Resource)
        lanes = [allocation.lane for allocation in resource.allocations]
        return self.plan.pools[name][lanes.index(self.lane) + 1 if self.lane in lanes else 0]

    def choice(self) -> Choice:
        """Of a request, or of units to release."""
        name, resources = self.value("resource"), self.plan.model.resources
        if name is None or isinstance(self.plan.model.by_name.get(name), Resource):
            return Choice([self._pool(each) for each in (self.value("any_of") if name is None else [name])], None, {})
        by_name = {resource.name: self._pool(resource.name) for resource in resources}
        return Choice([], self.formula("resource"), by_name)

    def _resource_need(self) -> Need:
        names = (self.value("as_"), self.value("same_as"), self.value("different_from"))
        memory, same, different = (None if name is None else self.plan.memory(name) for name in names)
        return ResourceNeed(self.formula("units"), self.choice(), memory, same, different)

    def _needs(self) -> list[Need]:
        needs = [request._resource_need() for request in self.items("resources")]
        for portion in self.items("consumes"):
            needs.append(MaterialNeed(portion.formula("quantity"), self.plan.materials[portion.value("material")]))
        for portion in self.items("produces"):
            if (material := self.plan.materials[portion.value("material")]).capacity is not None:
                needs.append(MaterialNeed(portion.formula("quantity"), material.storage))
        supplies = [need.supply if isinstance(need, MaterialNeed) else None for need in needs]
        for supply in dict.fromkeys(supplies):
            if isinstance(supply, Material) and supply.storage in supplies:
                needs.append(TurnoverNeed(self.plan.zero, supply, supplies))
        return needs

    def demand(self) -> Demand:
        asked = (self.lane, *map(self.value, ("resources", "consumes", "produces", "preempt")))
        demand = self.plan.demands.get(asked) or Demand(self.plan.market, self._needs(), self.label_or_field("preempt"))
        if not demand.reads_token():
            self.plan.demands[asked] = demand
        return demand

    def products(self) -> list[Product]:
        portions = [(self.plan.materials[each.value("material")], each) for each in self.items("produces")]
        return [
            Product(material, None if material.capacity else each.formula("quantity")) for material, each in portions
        ]
