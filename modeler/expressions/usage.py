"""What an expression reads and does, as far as its text tells."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from modeler.expressions.catalogue import FUNCTIONS, ITEM, TOKEN_PROPERTIES, UNIT
from modeler.expressions.tree import OPERATORS, THIS_TOKEN, WORKDAYS, Call, Member, Name, Number, Tree


@dataclass
class Usage:
    """The names that an expression reads, the functions that it calls, and what else its value depends on."""

    names: list[str] = field(default_factory=list)
    """Variables, or labels of the token at hand."""
    item_names: list[str] = field(default_factory=list)
    """Variables, or labels of each item, in the second argument of `best`, `sum` or `filter`."""
    labels: list[str] = field(default_factory=list)
    """The labels that are read after a dot."""
    properties: list[str] = field(default_factory=list)
    members: list[tuple[str, str]] = field(default_factory=list)
    """Those of `labels` and `properties` that are read of a plain name, as in `doctor.room`, each after that name."""
    calls: list[Call] = field(default_factory=list)
    """The calls of functions, known or not. Operators are left out."""
    names_token: bool = False
    has_workdays: bool = False
    draws: bool = False
    reads_clock: bool = False
    reads_figures: bool = False

    @property
    def of_unit(self) -> list[str]:
        """What is read as `unit.NAME`."""
        return [name for holder, name in self.members if holder == UNIT]


@lru_cache(maxsize=16384)
def usage_of(tree: Tree) -> Usage:
    usage = Usage()
    _note(tree, usage, _Scope())
    return usage


def lists_tokens(tree: Tree) -> bool | None:
    """Whether a list's items are tokens. None if its text does not tell."""
    match tree:
        case Call("filter", (items, _)):
            return lists_tokens(items)
        case Call("members" | "tokens_at") | Member(name="children"):
            return True
        case Call("range"):
            return False
    return None


class _Scope(NamedTuple):
    """What words mean inside the functions that go through a list."""

    has_item: bool = False
    names_are_items: bool = False
    token_is_item: bool = False

    def inside(self, call: Call) -> "_Scope":
        of_tokens = lists_tokens(call.arguments[0]) is not False
        token_is_item = self.token_is_item or (of_tokens and call.function != "best")
        return _Scope(True, self.names_are_items or of_tokens, token_is_item)


def _note(tree: Tree, usage: Usage, scope: _Scope) -> None:
    if isinstance(tree, Name):
        if not (scope.has_item and tree.name == ITEM):
            (usage.item_names if scope.names_are_items else usage.names).append(tree.name)
    elif isinstance(tree, Number):
        usage.has_workdays |= tree.unit == WORKDAYS
    elif isinstance(tree, Member):
        usage.reads_clock |= tree.name == "age"
        (usage.properties if tree.name in TOKEN_PROPERTIES else usage.labels).append(tree.name)
        usage.members += [(tree.owner.name, tree.name)] if isinstance(tree.owner, Name) else []
        _note(tree.owner, usage, scope)
    elif isinstance(tree, Call):
        usage.names_token |= tree == THIS_TOKEN and not scope.token_is_item
        if tree.function not in OPERATORS:
            usage.calls.append(tree)
        if function := FUNCTIONS.get(tree.function):
            usage.draws |= function.draws
            usage.reads_clock |= function.reads_clock
            usage.reads_figures |= function.family == "Live figures"
        for place, argument in enumerate(tree.arguments):
            _note(argument, usage, scope.inside(tree) if place == 1 and function and function.per_item else scope)
