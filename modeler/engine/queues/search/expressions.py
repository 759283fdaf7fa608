"""Conditions that users write, as a queue is searched by them. `building/conditions.py` takes them apart."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, final

from modeler.engine.errors import Fault, MissingLabel
from modeler.engine.evaluation.nodes import Node
from modeler.engine.evaluation.values import Items
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.conditions import Alternative, Condition, Terms
from modeler.engine.queues.search.trie import LARGEST, SMALLEST
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula

_ROUNDING: Final = 1e-12
"""More than the relative error that adding terms in another order can make."""


class Scope:
    """Prepares the evaluation of an expression for a queue entry. This base evaluates it for the entry's token."""

    def enter(self, entry: QueueEntry) -> Token:
        """Sets the special names, and returns the token for which to evaluate."""
        return entry.token

    def group_of(self, entry: QueueEntry) -> object:
        """What of an entry the special names that are not its own depend on."""
        return None


@final
class ExpressionCondition(Condition):
    """A condition that is one expression. `plan` gives its alternatives, and is called only if they are needed."""

    def __init__(self, formula: Formula, scope: Scope, plan: Callable[[], list[Alternative]]) -> None:
        self.formula: Final = formula
        self.scope: Final = scope
        self.plan: Final = plan
        self.planned: list[Alternative] | None = None

    def holds(self, entry: QueueEntry) -> bool:
        return self.formula.holds(self.scope.enter(entry))

    def alternatives(self) -> list[Alternative]:
        if self.planned is None:
            self.planned = self.plan()
        return self.planned


@final
class Side:
    """One side of `=` or `IN`. Among the choices of `IN`, a list stands for its items."""

    def __init__(self, nodes: list[Node], are_choices: bool) -> None:
        self.nodes: Final = nodes
        self.are_choices = are_choices

    def values(self, token: Token) -> list[object]:
        found: dict[object, None] = {}
        for node in self.nodes:
            try:
                value = node.value(token)
            except MissingLabel:
                if len(self.nodes) == 1:
                    raise
                raise Fault("An earlier choice may match.") from None
            if not isinstance(value, Items):
                found[value] = None
            elif self.are_choices:
                found.update(dict.fromkeys(value.values()))
            else:
                raise Fault("Equal lists are different keys.")
        return list(found)


def indexed_amount(node: Node, token: Token) -> float:
    """The node's value for a token. Raises `Fault` if it is outside the range that an index tells apart."""
    amount = node.number(token)
    if amount != 0.0 and not SMALLEST < abs(amount) < LARGEST:
        raise Fault("Such amounts are not told apart.")
    return amount


@final
class Bound:
    """The test that an entry's `amount` is at most the sum of the terms of `room`."""

    def __init__(self, amount: Node, room: list[Node]) -> None:
        self.amount: Final = amount
        self.room: Final = room

    def amount_of(self, token: Token) -> float:
        return indexed_amount(self.amount, token)

    def most(self, token: Token) -> float:
        total = size = 0.0
        for node in self.room:
            term = node.number(token)
            total += term
            size += abs(term)
        if not size < LARGEST:
            raise Fault("Such amounts are not told apart.")
        return total + size * _ROUNDING


@final
class Conjunction(Alternative):
    """Tests that must all hold. An entry's *own* values are those that cannot change while it waits."""

    def __init__(self, scope: Scope, is_lenient: bool) -> None:
        self.scope: Final = scope
        self.is_lenient = is_lenient
        """Whether a comparison with a missing label is false, and not a fault."""
        self.own_tests: Final[list[Node]] = []
        self.own_sides: Final[list[Side]] = []
        self.wanted_sides: Final[list[Side]] = []
        self.bounds: Final[list[Bound]] = []
        self.other_tests: Final[list[Node]] = []
        self.inputs: Final[list[Node]] = []
        """The own values that `wanted_sides`, the rooms of `bounds` and `other_tests` read."""

    def terms_of(self, entry: QueueEntry) -> Terms | None:
        token = self.scope.enter(entry)
        try:
            if not _all_hold(self.own_tests, token):
                return None
            keys, amounts = _keys(self.own_sides, token), [bound.amount_of(token) for bound in self.bounds]
        except MissingLabel:
            if self.is_lenient:
                return None
            raise
        return Terms(keys, amounts, (self.scope.group_of(entry), *[group_input(node, token) for node in self.inputs]))

    def wanted_of(self, member: QueueEntry) -> Terms | None:
        token = self.scope.enter(member)
        try:
            if not _all_hold(self.other_tests, token):
                return None
            return Terms(_keys(self.wanted_sides, token), [bound.most(token) for bound in self.bounds], None)
        except MissingLabel:
            if self.is_lenient:
                return None
            raise


def _all_hold(tests: list[Node], token: Token) -> bool:
    return all(test.number(token) != 0.0 for test in tests)


def _keys(sides: list[Side], token: Token) -> list[object]:
    """Every combination of one value of each side."""
    if not sides:
        return [None]
    keys = sides[0].values(token)
    for side in sides[1:]:
        values = side.values(token)
        keys = [(key, value) for key in keys for value in values]
    return keys


def group_input(node: Node, token: Token) -> object:
    """The node's value as part of the name of a group."""
    try:
        value = node.value(token)
    except MissingLabel:
        return None
    return tuple(value.values()) if isinstance(value, Items) else value
