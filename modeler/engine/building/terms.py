"""Takes sums apart, to tell what differs from token to token from what is the same for all."""

from collections.abc import Callable
from functools import reduce

from modeler.engine.evaluation.formula import Formula
from modeler.expressions.tree import Call, Member, Number, Tree
from modeler.expressions.usage import usage_of

Compile = Callable[[Tree], Formula]


def negated(tree: Tree) -> Tree:
    return Call("negate", (tree,))


def terms_of(tree: Tree, is_whole: Callable[[Tree], bool], is_factor: Callable[[Tree], bool]) -> list[Tree]:
    """Returns terms whose sum the tree is. It takes apart none that `is_whole`, and multiplies out any `is_factor`."""

    def terms(tree: Tree) -> list[Tree]:
        match None if is_whole(tree) else tree:
            case Call("+", (left, right)):
                return terms(left) + terms(right)
            case Call("-", (left, right)):
                return terms(left) + list(map(negated, terms(right)))
            case Call("negate", (inner,)):
                return list(map(negated, terms(inner)))
            case Call("*" | "/" as operator, (left, right)) if is_factor(right):
                return [Call(operator, (term, right)) for term in terms(left)]
            case Call("*", (left, right)) if is_factor(left):
                return [Call("*", (left, term)) for term in terms(right)]
            case Member(owner, "age"):
                return [Call("now"), negated(Member(owner, "created"))]
        return [tree]

    return terms(tree)


def has_effects(tree: Tree) -> bool:
    """Whether it matters how often the expression is evaluated."""
    usage = usage_of(tree)
    return usage.draws or any(call.function == "log" for call in usage.calls)


def without_common_terms(key: Tree, compiled: Compile) -> Tree | None:
    """Returns a sort key without the terms that change alike for all tokens, as `now()` does in `due - now()`.

    What is left sorts the same and never changes. None if there is no such key.
    """
    if has_effects(key):
        return None

    def is_fixed(tree: Tree) -> bool:
        return not compiled(tree).live

    terms = terms_of(key, is_fixed, lambda tree: is_fixed(tree) and not compiled(tree).reads_token)
    if not all(is_fixed(term) or not compiled(term).reads_token for term in terms):
        return None
    own = [term for term in terms if is_fixed(term)]
    return reduce(lambda left, right: Call("+", (left, right)), own) if own else Number(0.0)
