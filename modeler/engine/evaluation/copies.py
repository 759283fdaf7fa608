"""Reading the elements in the copies of a process."""

from __future__ import annotations

from typing import Final, final

from modeler.engine.core.fixed_point import format_number
from modeler.engine.errors import Fault
from modeler.engine.evaluation.nodes import Choice, Node
from modeler.engine.evaluation.values import as_items, items_of
from modeler.engine.tokens.token import Token


def copy_index(number: float, count: int, name: str) -> int:
    """Converts the number of a copy of the named element to an index."""
    if not 1.0 <= number <= float(count) or number % 1.0:
        numbered = f"They are numbered from 1 to {count}." if count else "It is in no process with copies."
        raise Fault(f'"{name}" has no copy {format_number(number)}. {numbered}')
    return int(number) - 1


@final
class OfCopy(Choice):
    """A live figure of the copy whose number an expression gives."""

    def __init__(self, name: str, copy: Node, options: list[Node]) -> None:
        self.name: Final = name
        self.copy: Final = copy
        self.options: Final = options

    def choose(self, token: Token) -> Node:
        return self.options[copy_index(self.copy.number(token), len(self.options), self.name)]


@final
class Joined(Node):
    """The items of several lists, one list after another."""

    def __init__(self, lists: list[Node]) -> None:
        self.lists: Final = lists

    def value(self, token: Token) -> object:
        return items_of([item for each in self.lists for item in as_items(each.value(token)).values()])
