"""Takes a condition apart into the alternatives by which a long queue is indexed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from modeler.engine.building.terms import has_effects, negated, terms_of
from modeler.engine.evaluation.nodes import Node
from modeler.engine.queues.search.conditions import Alternative
from modeler.engine.queues.search.expressions import Bound, Conjunction, Scope, Side
from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.tree import THIS_TOKEN, Call, Name, Tree, branches
from modeler.expressions.usage import usage_of

if TYPE_CHECKING:
    from modeler.engine.building.expression_compiler import Compiler

_MOST_ALTERNATIVES = 32
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


def reads_token_at_hand(tree: Tree, others: Collection[str]) -> bool:
    """Whether the expression may read the token for which it is evaluated. `others` are the names that are no label."""
    usage = usage_of(tree)
    return usage.names_token or any(name not in others for name in (*usage.names, *usage.item_names))


def mentions(tree: Tree, names: Collection[str]) -> bool:
    usage = usage_of(tree)
    return any(name in names for name in (*usage.names, *usage.item_names))


class ConditionSplitter:
    """Makes the alternatives of a condition that is tested for each entry of a queue.

    The names in `shared` are the same for all entries of a group, and the rest is read of the entry. If `subject` is
    given, it is the other way round: only that name stands for the entry.
    """

    def __init__(
        self, compiler: Callable[[], Compiler], scope: Scope, shared: Collection[str] = (), subject: str | None = None
    ) -> None:
        self._compiler, self._scope, self._shared, self._subject = compiler, scope, shared, subject
        self._known_ways: dict[tuple[Tree, bool], list[list[Tree]]] = {}
        self._is_lenient = compiler().lenient
        self._no_labels = {*compiler().run.variables, *shared, *([subject] if subject else [])}

    def alternatives(self, condition: Tree) -> list[Alternative]:
        return [] if has_effects(condition) else [self._conjunction(each) for each in self._ways(condition, True)]

    def _reads_entry(self, tree: Tree) -> bool:
        if self._subject:
            return mentions(tree, [self._subject])
        return reads_token_at_hand(tree, self._no_labels) and self._compiler().formula(tree).reads_token

    def _is_own(self, tree: Tree) -> bool:
        """Whether its value for an entry stays the same while that waits."""
        reads_other = reads_token_at_hand(tree, self._no_labels) if self._subject else mentions(tree, self._shared)
        return not reads_other and not self._compiler().formula(tree).live

    def _is_mixed(self, tree: Tree) -> bool:
        return self._reads_entry(tree) and not self._is_own(tree)

    def _is_key(self, *trees: Tree) -> bool:
        return all(map(self._is_own, trees)) and any(map(self._reads_entry, trees))

    def _ways(self, tree: Tree, truth: bool) -> list[list[Tree]]:
        """The disjunctive normal form of the condition having this truth, as far as that stays small."""
        if (tree, truth) not in self._known_ways:
            self._known_ways[tree, truth] = self._find_ways(tree, truth)
        return self._known_ways[tree, truth]

    def _find_ways(self, tree: Tree, truth: bool) -> list[list[Tree]]:
        ways: list[list[Tree]] = []
        match tree if self._is_mixed(tree) else None:
            case Call("not", (inner,)):
                ways = self._ways(inner, not truth)
            case Call("and" | "or" as operator, parts):
                each = [self._ways(part, truth) for part in parts]
                ways = _all_of(each) if (operator == "and") == truth else [way for some in each for way in some]
            case Call("if", (test, then, otherwise)):
                first = _all_of([self._ways(test, True), self._ways(then, truth)])
                second = _all_of([self._ways(test, False), self._ways(otherwise, truth)])
                ways = first + second if first and second else []
            case Call(operator, sides) if operator in _OPPOSITES and not truth and not self._is_lenient:
                ways = [[Call(_OPPOSITES[operator], sides)]]
        return ways if 0 < len(ways) <= _MOST_ALTERNATIVES else [[tree if truth else Call("not", (tree,))]]

    def _conjunction(self, tests: list[Tree]) -> Conjunction:
        made, of_group = Conjunction(self._scope, self._is_lenient), list[Tree]()
        for test in tests:
            if self._is_own(test):
                made.own_tests.append(self._compiler().formula(test).root)
            elif (read := self._add_equality(made, test) or self._add_bounds(made, test)) is not None:
                of_group += read
            else:
                made.other_tests.append(self._compiler().formula(test).root)
                of_group.append(test)
        made.inputs.extend(map(self._node, dict.fromkeys(each for tree in of_group for each in self._inputs(tree))))
        return made

    def _node(self, tree: Tree) -> Node:
        return self._compiler().node(tree)

    def _add_equality(self, made: Conjunction, test: Tree) -> list[Tree] | None:
        """If the test is `=` or `IN` with an own value on one side, adds it and returns the other side."""
        if not (isinstance(test, Call) and test.function in ("=", "in")):
            return None
        item, *choices = test.arguments
        sides = [([item], False), (choices, test.function == "in")]
        for (own, own_spreads), (wanted, wanted_spreads) in (sides, sides[::-1]):
            if self._is_key(*own):
                made.own_sides.append(Side(list(map(self._node, own)), own_spreads))
                made.wanted_sides.append(Side(list(map(self._node, wanted)), wanted_spreads))
                return wanted
        return None

    def _add_bounds(self, made: Conjunction, test: Tree) -> list[Tree] | None:
        """If the test compares sums of which one term is an own value, adds it and returns the other terms."""
        if not (isinstance(test, Call) and test.function in ("<", "<=", "=", ">=", ">")):
            return None
        difference = Call("-", test.arguments)
        terms = terms_of(difference, lambda tree: not self._is_mixed(tree), self._is_constant)
        if (amount := next(filter(self._is_key, terms), None)) is None:
            return None
        terms.remove(amount)
        if test.function in ("<", "<=", "="):
            made.bounds.append(Bound(self._node(amount), [self._node(negated(term)) for term in terms]))
        if test.function in (">", ">=", "="):
            made.bounds.append(Bound(self._node(negated(amount)), list(map(self._node, terms))))
        return terms

    def _is_constant(self, tree: Tree) -> bool:
        return self._is_own(tree) and not self._reads_entry(tree)

    def _inputs(self, tree: Tree) -> Iterator[Tree]:
        """The own values through which the expression reads the entry."""
        if not self._reads_entry(tree):
            return
        if self._is_own(tree):
            yield tree
        elif _goes_over_items(tree):
            yield Name(self._subject) if self._subject else THIS_TOKEN
        else:
            for branch in branches(tree):
                yield from self._inputs(branch)


def _goes_over_items(tree: Tree) -> bool:
    function = FUNCTIONS.get(tree.function) if isinstance(tree, Call) and len(tree.arguments) == 2 else None
    return function is not None and function.per_item


def _all_of(parts: list[list[list[Tree]]]) -> list[list[Tree]]:
    """The ways to meet all of several conditions, from the ways to meet each. Empty if they are too many."""
    if prod(map(len, parts)) > _MOST_ALTERNATIVES:
        return []
    return [[test for way in ways for test in way] for ways in product(*parts)]
