"""The build context, through which an object of a run reads its part of the model."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from modeler.engine.building.expression_compiler import Compiler
from modeler.engine.errors import Site
from modeler.engine.evaluation.formula import Assignment, Formula
from modeler.engine.evaluation.nodes import Node
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.resources.item_templates import ItemTemplate, MaterialItem, PoolChoice, ResourceItem, TurnoverItem
from modeler.engine.resources.materials import Material, Product
from modeler.engine.resources.request_templates import RequestTemplate
from modeler.engine.statistics.cost_accounts import CostAccount
from modeler.engine.statistics.grouped_tallies import GroupedTally
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.visits import VisitStatistics
from modeler.engine.tokens.token import NO_TOKEN
from modeler.expressions.catalogue import PREVIOUS
from modeler.expressions.parser import parse, parse_queue_rule
from modeler.expressions.tree import THIS_TOKEN, Member
from modeler.model.elements.base import Element
from modeler.model.elements.resources import Resource
from modeler.model.fields import Expression, Part, Path, value_at
from modeler.model.problems import describe

if TYPE_CHECKING:
    from modeler.engine.building.run_context import RunContext
    from modeler.engine.calendars import Calendar
    from modeler.engine.resources.pools import Pool


_ASKING_FIELDS = ("resources", "consumes", "produces", "preempt")


@cache
def _subclasses(kind: type[Part]) -> list[type[Part]]:
    return [kind, *(each for child in kind.__subclasses__() for each in _subclasses(child))]


class BuildContext(Struct, frozen=True):
    """One part of the model, with the run being built. It turns the part's fields into formulas and objects."""

    run: RunContext
    element: Element
    description: str
    part: Part
    path: Path = ()
    """The path from the element to the part."""
    lane: str | None = None
    hidden: bool = False
    """Whether the part is an activity that stands for a flow, a changeover or a repair, and has no name."""
    spelled: Mapping[str, str] = {}
    """Fields of the part that the element calls something else."""
    special: Mapping[str, Node] = {}

    @classmethod
    def of(cls, run: RunContext, element: Element) -> BuildContext:
        return cls(run, element, describe(element), element, lane=getattr(element, "lane", None))

    def site(self, *path: str | int) -> Site:
        if self.spelled:
            path = tuple(self.spelled.get(step, step) if isinstance(step, str) else step for step in path)
        return Site(self.description, self.element.id, self.path + path)

    def value(self, name: str) -> Any:
        """The value of a field as the model has it. Raises `AttributeError` if the part has no such field."""
        return getattr(self.part, name)

    def declares(self, name: str) -> bool:
        """Whether this part has the field. Raises `AttributeError` if no kind of part has it."""
        if hasattr(self.part, name):
            return True
        if not any(name in kind.__struct_fields__ for kind in _subclasses(Part)):
            raise AttributeError(f'No part of a model has a field "{name}".')
        return False

    def inside(self, name: str) -> BuildContext | None:
        part = self.value(name)
        return None if part is None else replace(self, part=part, path=(*self.path, name))

    def items(self, name: str) -> list[BuildContext]:
        parts = enumerate(self.value(name) or ())
        return [replace(self, part=part, path=(*self.path, name, index)) for index, part in parts]

    def formula(self, *path: str | int) -> Formula:
        expression = value_at(self.part, path)
        compiler = Compiler(self.run, self.site(*path), self.special, lenient=path == ("criteria",))
        return compiler.formula(parse(expression), str(expression))

    def number(self, name: str) -> float:
        """Evaluates a field that is worked out once, at the start."""
        if self.value(name) == 0:
            return 0.0
        return self.formula(name).number(NO_TOKEN)

    def optional(self, name: str) -> Formula | None:
        return None if self.value(name) is None else self.formula(name)

    def constant(self, name: str, expression: Expression) -> Formula:
        """Compiles an expression in place of a field whose default depends on others."""
        return Compiler(self.run, self.site(name)).formula(parse(expression))

    def label_or_field(self, name: str) -> Formula:
        """The field of this name if the part has it and it is set, or else the token's label of the same name."""
        if self.declares(name) and self.value(name) is not None:
            return self.formula(name)
        if name not in self.run.features.labels:
            return self.run.zero
        return Compiler(self.run, self.site(name)).formula(Member(THIS_TOKEN, name))

    def assignments(self, name: str) -> list[Assignment]:
        """Compiles a field of assignments. Only `set` assigns variables; any other sets only labels."""
        variables = self.run.variables if name == "set" else {}
        targets = self.value(name)
        return [Assignment(variables.get(key) or self.run.label(key), self.formula(name, key)) for key in targets]

    def discipline(self) -> Discipline:
        discipline = parse_queue_rule(self.value("queue"))
        if not discipline.keys and not discipline.last_first:
            return self.run.fifo
        special = {}
        if discipline.keys and PREVIOUS not in self.run.features.labels and PREVIOUS not in self.run.variables:
            special[PREVIOUS] = self.run.previous(self.element.name)
        sites = (
            self.site("queue", index) if len(discipline.keys) > 1 else self.site("queue")
            for index in range(len(discipline.keys))
        )
        keys = [Compiler(self.run, next(sites), special).formula(key.tree, key.text) for key in discipline.keys]
        return Discipline(
            self.run.kernel.entries, keys, [key.descending for key in discipline.keys], discipline.last_first
        )

    def calendar(self) -> Calendar | None:
        name = self.value("schedule")
        return None if name is None else self.run.calendars[name]

    def visits(self) -> VisitStatistics:
        return VisitStatistics(self.run.registry) if self.hidden else self.run.visits(self.element.name)

    def waiting(self) -> Level:
        return self.run.registry.level() if self.hidden else self.run.waiting(self.element.name)

    def account(self) -> CostAccount | None:
        """Where the element's costs add up. A changeover shares its activity's, and all repairs share one."""
        if not self.run.features.has_costs:
            return None
        if isinstance(self.element, Resource):
            self.run.repair_account = self.run.repair_account or CostAccount(self.run.registry)
            return self.run.repair_account
        if self.element.id not in self.run.accounts:
            self.run.accounts[self.element.id] = CostAccount(self.run.registry)
        return self.run.accounts[self.element.id]

    def time_figure(self) -> GroupedTally:
        return self.run.figure(self.run.ticks_per_unit)

    def pool(self, name: str) -> Pool:
        """The pool of a resource that serves this part's lane."""
        resource = self.run.model.by_name[name]
        assert isinstance(resource, Resource)
        lanes = [allocation.lane for allocation in resource.allocations]
        return self.run.pools[name][lanes.index(self.lane) + 1 if self.lane in lanes else 0]

    def choice(self) -> PoolChoice:
        """Returns the pools that this part names. The part is a request, or units to release."""
        name, resources = self.value("resource"), self.run.model.resources
        if name is None or isinstance(self.run.model.by_name.get(name), Resource):
            return PoolChoice(
                [self.pool(each) for each in (self.value("any_of") if name is None else [name])], None, {}
            )
        by_name = {resource.name: self.pool(resource.name) for resource in resources}
        return PoolChoice([], self.formula("resource"), by_name)

    def _resource_item(self) -> ItemTemplate:
        names = (self.value("as_"), self.value("same_as"), self.value("different_from"))
        memory, same, different = (None if name is None else self.run.memory(name) for name in names)
        return ResourceItem(self.formula("units"), self.choice(), memory, same, different)

    def _item_templates(self) -> list[ItemTemplate]:
        templates = [request._resource_item() for request in self.items("resources")]
        for portion in self.items("consumes"):
            templates.append(MaterialItem(portion.formula("quantity"), self.run.materials[portion.value("material")]))
        for portion in self.items("produces") if self.declares("produces") else ():
            if (material := self.run.materials[portion.value("material")]).capacity is not None:
                templates.append(MaterialItem(portion.formula("quantity"), material.storage))
        supplies = [template.supply if isinstance(template, MaterialItem) else None for template in templates]
        for supply in dict.fromkeys(supplies):
            if isinstance(supply, Material) and supply.storage in supplies:
                templates.append(TurnoverItem(self.run.zero, supply, supplies))
        return templates

    def request_template(self) -> RequestTemplate:
        asked = (self.lane, *(self.value(name) if self.declares(name) else None for name in _ASKING_FIELDS))
        request_template = self.run.request_templates.get(asked) or RequestTemplate(
            self.run.request_classes, self._item_templates(), self.label_or_field("preempt")
        )
        if not request_template.reads_token():
            self.run.request_templates[asked] = request_template
        return request_template

    def products(self) -> list[Product]:
        portions = [(self.run.materials[each.value("material")], each) for each in self.items("produces")]
        return [
            Product(material, None if material.capacity else each.formula("quantity")) for material, each in portions
        ]
