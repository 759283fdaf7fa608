"""Makes what has to do with places and with choosing single units."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from modeler.engine.building.expression_compiler import Compiler
from modeler.engine.evaluation.formula import Assignment, Formula
from modeler.engine.evaluation.nodes import Constant
from modeler.engine.evaluation.values import from_literal
from modeler.engine.movement.fleets import Fleet
from modeler.engine.movement.floor import PlaceLabel, Traffic
from modeler.engine.movement.rides import Carriage
from modeler.engine.movement.travel import Travel
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.resources.item_templates import ItemTemplate, ResourceItem
from modeler.engine.resources.ruled_items import RuledItem
from modeler.engine.resources.unit_choice import UnitRule
from modeler.expressions.catalogue import UNIT, UNIT_PROPERTIES
from modeler.expressions.parser import parse, parse_queue_rule
from modeler.expressions.tree import Member, Name
from modeler.expressions.usage import usage_of
from modeler.model.elements.blocks import Activity, Transport
from modeler.model.elements.resources import Resource
from modeler.model.travelling import labels_of_units

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext


def _place_formula(context: BuildContext, field: str) -> Formula:
    """Compiles a field that holds the name of a place, or an expression for one."""
    if (name := context.value(field)) in context.run.model.place_named:
        return Formula(context.run.kernel, context.site(field), Constant(name), False)
    return context.formula(field)


def source_labels(context: BuildContext) -> list[Assignment]:
    """What a source sets on each token. A place that is named comes first, and one that is worked out comes last."""
    labels = context.assignments("labels")
    if (name := context.value("place")) is None:
        return labels
    place = Assignment(PlaceLabel(context.run.floor, context.site("place")), _place_formula(context, "place"))
    return [place, *labels] if name in context.run.model.place_named else [*labels, place]


def make_travel(context: BuildContext) -> Travel | None:
    """The travel of an activity or an Acquire block, or of its changeover or a repair. None without a place."""
    run, element = context.run, context.element
    if isinstance(element, Transport):
        own = replace(context, part=element)
        by = context.items("resources")[0].choice(allows_lists=True) if element.by is not None else None
        carriage = Carriage(own, run.floor, _place_formula(own, "to"), by, run.on_foot, Traffic(run.registry))
        return Travel(run.kernel, run.floor, own.site(), None, carriage)
    if getattr(element, "place", None) is None and getattr(element, "home", None) is None:
        return None
    if context.hidden:
        return Travel(run.kernel, run.floor, context.site(), None, None)
    return Travel(run.kernel, run.floor, context.site("place"), _place_formula(context, "place"), None)


def as_activity(context: BuildContext) -> BuildContext:
    """A Transport block as the activity that works it. A ride is never suspended."""
    fields = {name: context.value(name) for name in ("name", "resources", "lane", "priority", "max_wait")}
    return replace(context, part=Activity(**fields, suspendable=False), spelled={"resource": "by"})


def make_fleet(context: BuildContext) -> Fleet:
    assert isinstance(context.element, Resource)
    run, declared, rows = context.run, context.element.unit_labels, labels_of_units(context.element)
    differ = any(isinstance(values, tuple) for values in declared.values())
    kinds = {row: kind for kind, row in enumerate(dict.fromkeys(rows))}
    labels = {name: [from_literal(row[at]) for row in kinds] for at, name in enumerate(declared)}
    own, has_home = context.reading(UNIT, run.unit_cursor), context.value("home") is not None
    return Fleet(
        context.site(),
        run.unit_cursor,
        labels,
        [kinds[row] for row in rows] if differ else [],
        run.floor if has_home else None,
        _place_formula(own, "home") if has_home else None,
        own.optional("speed"),
        Traffic(run.registry),
    )


def with_rule(context: BuildContext, item: ResourceItem) -> ItemTemplate:
    """Adds a request's `where` and `order_by` to its item template, if it has any."""
    if not context.value("chooses_units"):
        return item
    context = context.reading(UNIT, context.run.unit_cursor)
    where = context.optional("where")
    by_labels = None
    if where is not None:
        for pool in (*item.choice.pools, *(named[0] for named in item.choice.named)):
            where.watch(pool)
        is_settled = not where.live and UNIT_PROPERTIES.keys().isdisjoint(usage_of(parse(where.text)).of_unit)
        by_labels = where if is_settled else None
    return RuledItem(item, UnitRule(where, _order(context), None), by_labels)


def _order(context: BuildContext) -> Discipline | None:
    """The order that `order_by` gives. "fifo" and "lifo" go by when the units became free."""
    if context.value("order_by") is None:
        return None
    rule = parse_queue_rule(context.value("order_by"))
    trees = [key.tree for key in rule.keys] or [Member(Name(UNIT), "idle_since")]
    compilers = (Compiler(context.run, context.site("order_by", at), context.special) for at in range(len(trees)))
    keys = [compiler.formula(tree) for compiler, tree in zip(compilers, trees, strict=True)]
    return Discipline(
        context.run.kernel.entries, keys, [key.descending for key in rule.keys] or [rule.last_first], False
    )
