"""The build context, through which an object of a run reads its part of the model."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from modeler.engine.building.conditions import ConditionSplitter
from modeler.engine.building.entry_values import EntryValues
from modeler.engine.building.expression_compiler import ASKER, Compiler
from modeler.engine.building.movement import source_labels, with_rule
from modeler.engine.building.sort_keys import KeySplitter
from modeler.engine.building.terms import without_common_terms
from modeler.engine.errors import Site
from modeler.engine.evaluation.computed_names import NameChoice, NameIndex
from modeler.engine.evaluation.containers import Slot
from modeler.engine.evaluation.formula import Assignment, Formula
from modeler.engine.evaluation.names import Name
from modeler.engine.evaluation.nodes import Node
from modeler.engine.evaluation.over_items import Item
from modeler.engine.evaluation.targets import ListItem, OthersLabel
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.search.conditions import Alternative
from modeler.engine.queues.search.expressions import ExpressionCondition, Scope
from modeler.engine.resources.item_templates import (
    ItemTemplate,
    MaterialItem,
    PoolChoice,
    ResourceItem,
    material_item,
    with_turnovers,
)
from modeler.engine.resources.materials import Material, NoSupply, Product
from modeler.engine.resources.request_templates import RequestTemplate, Selection
from modeler.engine.statistics.cost_accounts import CostAccount
from modeler.engine.statistics.grouped_tallies import GroupedTally
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.visits import VisitStatistics
from modeler.engine.tokens.token import NO_TOKEN
from modeler.engine.zones.zone_choice import ZoneChoice
from modeler.expressions.catalogue import ITEM, PREVIOUS
from modeler.expressions.parser import MAX_LENGTH, parse, parse_queue_rule
from modeler.expressions.tree import THIS_TOKEN, Member, SortKey, Tree
from modeler.expressions.usage import usage_of
from modeler.model.copies import Place
from modeler.model.elements.base import Element, table_of
from modeler.model.elements.blocks import Transport
from modeler.model.elements.resources import Resource
from modeler.model.fields import Expression, Part, Path, value_at
from modeler.model.problems import describe

if TYPE_CHECKING:
    from modeler.engine.building.run_context import RunContext
    from modeler.engine.calendars import Calendar
    from modeler.engine.resources.pools import Pool


_LENIENT_FIELDS = (("criteria",), ("where",))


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

    @property
    def place(self) -> Place | None:
        """The copy of a process that the element is in, if any."""
        return self.run.copies.places.get(self.element.id)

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

    def reading(self, name: str, node: Node) -> BuildContext:
        """The same part, in whose expressions this name stands for the node."""
        return replace(self, special={**self.special, name: node})

    def items(self, name: str) -> list[BuildContext]:
        parts = enumerate(self.value(name) or ())
        return [replace(self, part=part, path=self._as_declared((*self.path, name, index))) for index, part in parts]

    def _as_declared(self, path: Path) -> Path:
        """The path that errors and random streams know an item by. One that was made for a row is called after it."""
        if isinstance(self.element, Transport):
            return ()  # The fields of its request are its own.
        origin = self.run.expansion.origin(self.element.id, path) if len(path) == 2 else None
        if origin is None:
            return path
        has_own_row = origin.row and table_of(value_at(origin.element, origin.path))
        return (*origin.path, f"row {origin.row.place + 1}") if origin.row and has_own_row else origin.path

    def compiler(self, *path: str | int) -> Compiler:
        return Compiler(self.run, self.site(*path), self.special, lenient=path in _LENIENT_FIELDS)

    def formula(self, *path: str | int) -> Formula:
        expression = value_at(self.part, path)
        return self.compiler(*path).formula(parse(expression), str(expression))

    def condition(self, name: str, scope: Scope, subject: str | None = None) -> ExpressionCondition | None:
        """Compiles a field by which a queue is searched. `subject` is as for `ConditionSplitter`."""
        if self.value(name) is None:
            return None

        def plan() -> list[Alternative]:
            splitter = ConditionSplitter(lambda: self.compiler(name), scope, self.special, subject)
            return splitter.alternatives(parse(self.value(name)))

        return ExpressionCondition(self.formula(name), scope, plan)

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
        target = self._target if name == "set" else self.run.label
        return [Assignment(target(key), self.formula(name, key)) for key in self.value(name)]

    def source_labels(self) -> list[Assignment]:
        return source_labels(self)

    def _target(self, key: str) -> Name:
        run, target = self.run, self.run.features.targets[key]
        compiler = Compiler(run, self.site("set", key), self.special)
        compiler.streams = -MAX_LENGTH  # Its draws are not those of the value, which has the same site.
        name: Name
        if target.owner is None:
            name = run.variables.get(target.name) or run.label(target.name)
        else:
            name = OthersLabel(compiler.formula(target.owner), run.label(target.name))
        for index in target.indexes:
            name = ListItem(name, compiler.formula(index))
        return name

    def for_each_token(self, item: Item, asker: Slot) -> BuildContext:
        """The context for fields that are evaluated for other tokens, on behalf of one that asks."""
        return replace(self, special={**self.special, ITEM: item, ASKER: asker})

    def named(self, field: str, section: str) -> NameChoice:
        """Compiles a field that holds the name of an element of this list of the model, or an expression for one."""
        name, index = self.value(field), self.run.names_in((section,))
        if name in index.places.all:
            return NameChoice(None, NameIndex(index.kind, [name]))
        return self.computed_name(field, index)

    def computed_name(self, field: str, index: NameIndex) -> NameChoice:
        """Compiles a field that gives one of these names. In a copy of a process, a usual name means its own."""
        copies, place = self.run.copies, self.place
        if not copies.places:
            return NameChoice(self.formula(field), index)
        meant = {name: name for name in index.names if name not in copies.names}
        meant |= {usual: own for usual in copies.names if (own := copies.own(usual, place)) and own in meant}
        return NameChoice(self.formula(field), NameIndex(index.kind, list(meant)), list(meant.values()))

    def zones(self, field: str) -> ZoneChoice:
        choice = self.named(field, "zones")
        return ZoneChoice(choice, [self.run.zones[name] for name in choice.names])

    def _materials(self) -> tuple[NameChoice, list[Material]]:
        choice = self.named("material", "materials")
        return choice, [self.run.materials[name] for name in choice.names]

    def discipline(self, name: str = "queue") -> Discipline:
        discipline = parse_queue_rule(self.value(name))
        if not discipline.keys and not discipline.last_first:
            return self.run.fifo
        special = dict(self.special)
        if discipline.keys and PREVIOUS not in self.run.features.labels and PREVIOUS not in self.run.variables:
            special[PREVIOUS] = self.run.previous(self.element.name)
        sites = (
            self.site(name, index) if len(discipline.keys) > 1 else self.site(name)
            for index in range(len(discipline.keys))
        )
        keys = [self._sort_key(key, next(sites), special) for key in discipline.keys]
        descending = [key.descending for key in discipline.keys]
        made = Discipline(self.run.kernel.entries, keys, descending, discipline.last_first)
        live = [key.tree if formula.live else None for key, formula in zip(discipline.keys, keys, strict=True)]
        if made.live and not any(self._may_be_relabelled(tree) for tree in live if tree):
            values = EntryValues(lambda: Compiler(self.run, self.site(name), special), special)
            made.plan = lambda: KeySplitter(values).live_keys(live)
        return made

    def _may_be_relabelled(self, tree: Tree) -> bool:
        """Whether it reads a label that another token can set."""
        usage = usage_of(tree)
        return not self.run.features.set_by_others.isdisjoint((*usage.names, *usage.item_names, *usage.labels))

    def _sort_key(self, key: SortKey, site: Site, special: Mapping[str, Node]) -> Formula:
        def compiled(tree: Tree) -> Formula:
            return Compiler(self.run, site, special).formula(tree, key.text)

        formula = compiled(key.tree)
        if not formula.live or (fixed := without_common_terms(key.tree, compiled)) is None:
            return formula
        formula = compiled(fixed)
        if self._may_be_relabelled(fixed):
            formula.signals, formula.live = [self.run.kernel.relabelled], True
        return formula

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
        return self.run.figure(self.run.ticks_per_unit) if self.hidden else self.run.time_figure(self.element.id)

    def pool(self, name: str) -> Pool:
        """The pool of a resource that serves this part's lane."""
        resource = self.run.model.by_name[name]
        assert isinstance(resource, Resource)
        lanes = [allocation.lane for allocation in resource.allocations]
        return self.run.pools[name][lanes.index(self.lane) + 1 if self.lane in lanes else 0]

    def choice(self, allows_lists: bool = False) -> PoolChoice:
        """Returns the pools that this part names. The part is a request, or units to release."""
        if self.value("resource") is None:
            return PoolChoice([self.pool(each) for each in self.value("any_of")], None, [])
        named = self.named("resource", "resources")
        named.lists = {} if allows_lists else None
        pools = [self.pool(name) for name in named.names]
        return PoolChoice(pools, None, []) if named.formula is None else PoolChoice([], named, pools)

    def _resource_item(self) -> ItemTemplate:
        names = (self.value("as_"), self.value("same_as"), self.value("different_from"))
        memory, same, different = (None if name is None else self.run.memory(name) for name in names)
        return with_rule(
            self, ResourceItem(self.formula("units"), self.choice(allows_lists=True), memory, same, different)
        )

    def _item_templates(self) -> list[ItemTemplate]:
        templates = [request._resource_item() for request in self.items("resources")]
        for portion in self.items("consumes"):
            choice, materials = portion._materials()
            templates.append(material_item(portion.formula("quantity"), choice, list(materials)))
        for portion in self.items("produces") if self.declares("produces") else ():
            choice, materials = portion._materials()
            if _need_room(materials):
                templates.append(material_item(portion.formula("quantity"), choice, [m.storage for m in materials]))
        return templates

    def _template_of(self, items: list[ItemTemplate], preempt: Formula) -> RequestTemplate:
        return RequestTemplate(self.run.request_classes, with_turnovers(items, self.run.zero), preempt)

    def _selection(self, items: list[ItemTemplate], preempt: Formula) -> Selection | None:
        """Leaves out what is consumed only `where` a condition holds. Equal conditions are tested once for all."""
        numbers: dict[object, int] = {}
        conditions: list[Formula] = []
        depends_on: dict[int, int] = {}
        for place, portion in enumerate(self.items("consumes"), len(self.value("resources"))):
            if (where := portion.value("where")) is not None:
                key = (place,) if usage_of(parse(where)).draws else where
                depends_on[place] = numbers.setdefault(key, len(numbers))
                if len(conditions) < len(numbers):
                    conditions.append(portion.formula("where"))
        if not conditions:
            return None
        nothing = MaterialItem(self.run.zero, NoSupply(self.run.kernel, self.run.fifo))

        def make(holding: set[int]) -> RequestTemplate:
            kept = [item for at, item in enumerate(items) if at not in depends_on or depends_on[at] in holding]
            return self._template_of(kept or [nothing], preempt)

        return Selection(conditions, make)

    def request_template(self) -> RequestTemplate:
        items, preempt = self._item_templates(), self.label_or_field("preempt")
        request_template = self._template_of(items, preempt)
        request_template.selection = self._selection(items, preempt)
        return request_template

    def products(self) -> list[Product]:
        portions = [(*each._materials(), each) for each in self.items("produces")]
        return [
            Product(choice, materials, None if _need_room(materials) else each.formula("quantity"))
            for choice, materials, each in portions
        ]


def _need_room(materials: list[Material]) -> bool:
    return any(material.capacity is not None for material in materials)
