"""Takes a condition apart into the alternatives by which a long queue is indexed."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from modeler.engine.building.entry_values import EntryValues
from modeler.engine.building.terms import has_effects, negated, terms_of
from modeler.engine.queues.search.conditions import Alternative
from modeler.engine.queues.search.expressions import Bound, Conjunction, Scope, Side
from modeler.expressions.tree import Call, Tree

if TYPE_CHECKING:
    from modeler.engine.building.expression_compiler import Compiler

_MOST_ALTERNATIVES = 32
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


class ConditionSplitter:
    """Makes the alternatives of a condition. `shared` and `subject` are as for `EntryValues`."""

    def __init__(
        self, compiler: Callable[[], Compiler], scope: Scope, shared: Collection[str] = (), subject: str | None = None
    ) -> None:
        self._compiler, self._scope, self._values = compiler, scope, EntryValues(compiler, shared, subject)
        self._known_ways: dict[tuple[Tree, bool], list[list[Tree]]] = {}
        self._is_lenient = compiler().lenient

    def alternatives(self, condition: Tree) -> list[Alternative]:
        return [] if has_effects(condition) else [self._conjunction(each) for each in self._ways(condition, True)]

    def _ways(self, tree: Tree, truth: bool) -> list[list[Tree]]:
        """The disjunctive normal form of the condition having this truth, as far as that stays small."""
        if (tree, truth) not in self._known_ways:
            self._known_ways[tree, truth] = self._find_ways(tree, truth)
        return self._known_ways[tree, truth]

    def _find_ways(self, tree: Tree, truth: bool) -> list[list[Tree]]:
        ways: list[list[Tree]] = []
        match tree if self._values.is_mixed(tree) else None:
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
            if self._values.is_own(test):
                made.own_tests.append(self._compiler().formula(test).root)
            elif (read := self._add_equality(made, test) or self._add_bounds(made, test)) is not None:
                of_group += read
            else:
                made.other_tests.append(self._compiler().formula(test).root)
                of_group.append(test)
        made.inputs.extend(
            map(self._values.node, dict.fromkeys(each for tree in of_group for each in self._values.inputs(tree)))
        )
        return made

    def _add_equality(self, made: Conjunction, test: Tree) -> list[Tree] | None:
        """If the test is `=` or `IN` with an own value on one side, adds it and returns the other side."""
        if not (isinstance(test, Call) and test.function in ("=", "in")):
            return None
        item, *choices = test.arguments
        sides = [([item], False), (choices, test.function == "in")]
        for (own, own_spreads), (wanted, wanted_spreads) in (sides, sides[::-1]):
            if self._values.is_key(*own):
                made.own_sides.append(Side(list(map(self._values.node, own)), own_spreads))
                made.wanted_sides.append(Side(list(map(self._values.node, wanted)), wanted_spreads))
                return wanted
        return None

    def _add_bounds(self, made: Conjunction, test: Tree) -> list[Tree] | None:
        """If the test compares sums of which one term is an own value, adds it and returns the other terms."""
        if not (isinstance(test, Call) and test.function in ("<", "<=", "=", ">=", ">")):
            return None
        difference = Call("-", test.arguments)
        terms = terms_of(difference, lambda tree: not self._values.is_mixed(tree), self._values.is_constant)
        if (amount := next(filter(self._values.is_key, terms), None)) is None:
            return None
        terms.remove(amount)
        if test.function in ("<", "<=", "="):
            made.bounds.append(Bound(self._values.node(amount), [self._values.node(negated(term)) for term in terms]))
        if test.function in (">", ">=", "="):
            made.bounds.append(Bound(self._values.node(negated(amount)), list(map(self._values.node, terms))))
        return terms


def _all_of(parts: list[list[list[Tree]]]) -> list[list[Tree]]:
    """The ways to meet all of several conditions, from the ways to meet each. Empty if they are too many."""
    if prod(map(len, parts)) > _MOST_ALTERNATIVES:
        return []
    return [[test for way in ways for test in way] for ways in product(*parts)]
