"""Makes a zone's custom check, and restates its use of `passFailValues` as comparisons that a queue can index."""

from functools import reduce

from msgspec.structs import replace

from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.conditions import ConditionSplitter
from modeler.engine.building.entry_values import mentions
from modeler.engine.evaluation.containers import Slot
from modeler.engine.queues.search.conditions import Alternative
from modeler.engine.queues.search.expressions import ExpressionCondition
from modeler.engine.zones.custom_check import CheckLists, CustomCheck
from modeler.engine.zones.limits import Constraint
from modeler.expressions.catalogue import CUSTOM_CHECK_NAMES
from modeler.expressions.parser import parse
from modeler.expressions.tree import Call, Name, Number, Tree

_SHARED_LISTS = ("currentValues", "limitValues", "spaceAvailableValues")
"""Those that are the same for all tokens in the same partitions."""


def make_custom_check(context: BuildContext, constraints: list[Constraint]) -> CustomCheck | None:
    if context.value("custom_check") is None:
        return None
    tree = parse(context.value("custom_check"))

    def lists_of(read: Tree) -> tuple[CheckLists, BuildContext]:
        slots = {name: Slot() for name in CUSTOM_CHECK_NAMES if mentions(read, [name])}
        return CheckLists(slots, constraints), replace(context, special=slots)

    def plan() -> list[Alternative]:
        restated = _restated(tree, [_is_met(each, number) for number, each in enumerate(constraints, 1)])
        scope, reading = lists_of(restated)
        splitter = ConditionSplitter(lambda: reading.compiler("custom_check"), scope, _SHARED_LISTS)
        return splitter.alternatives(restated)

    lists, reading = lists_of(tree)
    return CustomCheck(ExpressionCondition(reading.formula("custom_check"), lists, plan), lists)


def _is_met(constraint: Constraint, number: int) -> Tree:
    def item(name: str) -> Tree:
        return Call("index", (Name(name), Number(float(number))))

    fits = Call("<=", (item("spaceRequiredValues"), item("spaceAvailableValues")))
    return fits if constraint.subset.criteria is None else Call("or", (Call("not", (item("matchesValues"),)), fits))


def _restated(tree: Tree, are_met: list[Tree]) -> Tree:
    match tree:
        case Name("passFailValues"):
            return Call("list", tuple(are_met))
        case Call("all" | "any" as function, (Name("passFailValues"),)) if are_met:
            return reduce(lambda left, right: Call("and" if function == "all" else "or", (left, right)), are_met)
        case Call("index", (Name("passFailValues"), Number(value, None))) if value in range(1, len(are_met) + 1):
            return are_met[int(value) - 1]
        case Call(function, arguments):
            return Call(function, tuple(_restated(each, are_met) for each in arguments))
    return tree
