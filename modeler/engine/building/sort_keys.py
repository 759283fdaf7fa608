"""Takes live sort keys apart into the intervals by which a long queue is searched for its first entry."""

from collections.abc import Sequence
from functools import reduce

from modeler.engine.building.entry_values import EntryValues
from modeler.engine.building.terms import has_effects, negated
from modeler.engine.evaluation import nodes
from modeler.engine.evaluation.intervals import Age, Axis, Either, Interval, Monotonic, Shared
from modeler.engine.queues.search.order_index import LiveKeys
from modeler.expressions.tree import THIS_TOKEN, Call, Member, Number, Tree

_ARITHMETIC = ("+", "-", "*", "/", "min", "max")
_ORDERS = ("<", "<=", ">", ">=")
_UNARY = ("negate", "round", "floor", "ceil", "sqrt", "exp", "ln")
_FALSE, _TRUE = Number(0.0), Number(1.0)


class KeySplitter:
    """Makes the `LiveKeys` of a queue rule."""

    def __init__(self, values: EntryValues) -> None:
        self._values = values
        self._axes: dict[Tree, int] = {}
        self._inputs: dict[Tree, None] = {}

    def live_keys(self, keys: Sequence[Tree | None]) -> LiveKeys | None:
        """None stands for a key that is not live, and is returned if it matters how often the others are evaluated."""
        if any(has_effects(key) for key in keys if key):
            return None
        intervals = [self._interval(key) if key else None for key in keys]
        axes, inputs = ([self._values.node(tree) for tree in trees] for trees in (self._axes, self._inputs))
        return LiveKeys([None if isinstance(each, Shared) else each for each in intervals], axes, inputs)

    def _interval(self, tree: Tree) -> Interval:
        values = self._values
        if values.is_key(tree):
            return Axis(self._axes.setdefault(tree, len(self._axes)))
        match tree if values.is_mixed(tree) else None:
            case Member(owner, "age") if owner == THIS_TOKEN:
                return Age(values.compiler().run.kernel, self._interval(Member(owner, "created")))
            case Call("if", (test, then, otherwise)):
                return Either(self._interval(test), self._interval(then), self._interval(otherwise))
            case Call("not", (test,)):
                return self._interval(Call("if", (test, _FALSE, _TRUE)))
            case Call("and", (one, other)):
                return self._interval(Call("if", (one, Call("if", (other, _TRUE, _FALSE)), _FALSE)))
            case Call("or", (one, other)):
                return self._interval(Call("if", (one, _TRUE, Call("if", (other, _TRUE, _FALSE)))))
            case Call("abs", (operand,)):
                return self._interval(Call("max", (operand, negated(operand))))
            case Call(operator, (operand,)) if operator in _UNARY:
                return _monotonic(operator, self._interval(operand), Shared(nodes.Number(0.0)))
            case Call(operator, operands) if operator in (*_ARITHMETIC, *_ORDERS) and len(operands) > 1:
                return reduce(lambda left, right: _monotonic(operator, left, right), map(self._interval, operands))
        self._inputs |= dict.fromkeys(values.inputs(tree))
        return Shared(values.node(tree))


def _monotonic(operator: str, left: Interval, right: Interval) -> Interval:
    slots = [nodes.Number(0.0), nodes.Number(0.0)]
    node: nodes.Node
    if operator in _ORDERS:
        node = nodes.Comparison(operator, slots[0], slots[1], True)
    else:
        node = nodes.Arithmetic(operator, *slots) if operator in _ARITHMETIC else nodes.Unary(operator, slots[0])
    return Monotonic(node, slots, left, right, operator == "/")
