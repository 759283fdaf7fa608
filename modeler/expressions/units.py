"""Reading and changing the units of time in a syntax tree."""

from collections.abc import Callable

from modeler.expressions.tree import WORKDAYS, Call, Member, Number, Tree, nodes

_SCALED = {
    **dict.fromkeys(("+", "-", "%", "negate", "abs", "min", "max", "series"), slice(None)),
    **dict.fromkeys(("uniform", "exponential", "normal", "lognormal", "triangular", "pert"), slice(None)),
    **dict.fromkeys(("gamma", "weibull", "if"), slice(1, None)),
    **dict.fromkeys(("erlang", "/"), slice(1)),
    "discrete": slice(0, None, 2),
}
"""For each function, the arguments that are times if the result is one."""


def time_arguments(call: Call) -> range:
    """The places of the arguments that are times if the result is one."""
    is_of_list = call.function in ("min", "max") and len(call.arguments) == 1
    return range(0) if is_of_list else range(len(call.arguments))[_SCALED.get(call.function, slice(0))]


def units_in(tree: Tree) -> set[str]:
    return {node.unit for node in nodes(tree) if isinstance(node, Number) and node.unit}


def with_numbers(tree: Tree, change: Callable[[Number], Tree]) -> Tree:
    """The tree with `change` applied to each of its numbers."""
    if isinstance(tree, Call):
        return Call(tree.function, tuple(with_numbers(argument, change) for argument in tree.arguments))
    if isinstance(tree, Member):
        return Member(with_numbers(tree.owner, change), tree.name)
    return change(tree) if isinstance(tree, Number) else tree


def without_workdays(tree: Tree, workday_seconds: float) -> Tree:
    """The tree with its workdays written in seconds."""
    return with_numbers(tree, lambda n: Number(n.value * workday_seconds, "s") if n.unit == WORKDAYS else n)


def with_unit(tree: Tree, unit: str) -> Tree:
    """Makes a time of a tree that has no units: `uniform(1, 2)` in hours is `uniform(1 h, 2 h)`."""
    if isinstance(tree, Number):
        return Number(tree.value, unit)
    if isinstance(tree, Call) and (places := time_arguments(tree)):
        arguments = enumerate(tree.arguments)
        return Call(tree.function, tuple(with_unit(each, unit) if at in places else each for at, each in arguments))
    return Call("*", (tree, Number(1.0, unit)))
