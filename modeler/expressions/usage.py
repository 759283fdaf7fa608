"""What an expression reads and does, as far as its text tells."""

from dataclasses import dataclass, field
from functools import lru_cache

from modeler.expressions.catalogue import FUNCTIONS, TOKEN_PROPERTIES
from modeler.expressions.tree import OPERATORS, THIS_TOKEN, WORKDAYS, Call, Member, Name, Number, Tree


@dataclass
class Usage:
    """The names that an expression reads, the functions that it calls, and what else its value depends on."""

    names: list[str] = field(default_factory=list)
    """Variables, or labels of the token at hand."""
    item_names: list[str] = field(default_factory=list)
    """Variables, or labels of each item, in the second argument of `sum` or `filter`."""
    labels: list[str] = field(default_factory=list)
    """The labels that are read after a dot."""
    properties: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    """The calls of functions, known or not. Operators are left out."""
    names_token: bool = False
    has_workdays: bool = False
    draws: bool = False
    reads_clock: bool = False
    reads_figures: bool = False


@lru_cache(maxsize=16384)
def usage_of(tree: Tree) -> Usage:
    usage = Usage()
    _note(tree, usage, per_item=False)
    return usage


def _note(tree: Tree, usage: Usage, per_item: bool) -> None:
    if isinstance(tree, Name):
        (usage.item_names if per_item else usage.names).append(tree.name)
    elif isinstance(tree, Number):
        usage.has_workdays |= tree.unit == WORKDAYS
    elif isinstance(tree, Member):
        usage.reads_clock |= tree.name == "age"
        (usage.properties if tree.name in TOKEN_PROPERTIES else usage.labels).append(tree.name)
        _note(tree.owner, usage, per_item)
    elif isinstance(tree, Call):
        usage.names_token |= tree == THIS_TOKEN and not per_item
        if tree.function not in OPERATORS:
            usage.calls.append(tree)
        if function := FUNCTIONS.get(tree.function):
            usage.draws |= function.draws
            usage.reads_clock |= function.reads_clock
            usage.reads_figures |= function.family == "Live figures"
        for place, argument in enumerate(tree.arguments):
            _note(argument, usage, per_item or (place == 1 and function is not None and function.per_item))
