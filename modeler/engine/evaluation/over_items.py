"""The functions that evaluate an expression for each item of a list: `sum`, `filter` and `best`."""

from __future__ import annotations

from typing import Final, final

from modeler.engine.errors import Fault
from modeler.engine.evaluation.containers import Slot
from modeler.engine.evaluation.names import Label
from modeler.engine.evaluation.nodes import Node
from modeler.engine.evaluation.values import as_items, as_token, describe, items_of
from modeler.engine.tokens.token import NO_TOKEN, Token


@final
class Item(Node):
    """The name `item`. Where a function gives tokens no such name, `for_tokens` is what it means instead."""

    def __init__(self, for_tokens: Node | None) -> None:
        self.content: object = ""
        self.for_tokens: Final = for_tokens

    def value(self, token: Token) -> object:
        if self.for_tokens is not None and isinstance(self.content, Token):
            return self.for_tokens.value(token)
        return self.content


@final
class LabelOrAskers(Node):
    """A label of the token at hand or, if that lacks it, of the token that asks."""

    def __init__(self, label: Label, asker: Slot) -> None:
        self.label: Final = label
        self.asker: Final = asker

    def value(self, token: Token) -> object:
        value, asker = self.label.find(token), as_token(self.asker.content)
        if value is None and asker is not NO_TOKEN:
            value = self.label.find(asker)
        return self.label.value(token) if value is None else value


class OverItems(Node):
    """The base of these functions. `each` is evaluated for an item that is a token, or else for the one that asks."""

    def __init__(self, items: Node, item: Item, each: Node, needs_token: bool) -> None:
        self.items: Final = items
        self.item: Final = item
        self.each: Final = each
        self.needs_token = needs_token

    def subject(self, item: object, asker: Token) -> Token:
        """Makes this the current item, and returns the token for which to evaluate `each`."""
        self.item.content = item
        return as_token(item) if isinstance(item, Token) or (self.needs_token and asker is NO_TOKEN) else asker


@final
class SumOver(OverItems):
    """The sum of an expression over a list."""

    def number(self, token: Token) -> float:
        total = 0.0
        for item in as_items(self.items.value(token)).values():
            total += self.each.number(self.subject(item, token))
        return total


@final
class Filter(OverItems):
    """The items of a list for which a test holds."""

    def value(self, token: Token) -> object:
        items = as_items(self.items.value(token)).values()
        return items_of([item for item in items if self.each.number(self.subject(item, token)) != 0.0])


@final
class Best(OverItems):
    """The first item of a list that has the lowest key."""

    def __init__(self, items: Node, item: Item, each: Node, needs_token: bool, asker: Slot) -> None:
        super().__init__(items, item, each, needs_token)
        self.asker: Final = asker

    def value(self, token: Token) -> object:
        best: object = None
        lowest: object = None
        self.asker.content = token
        for item in as_items(self.items.value(token)).values():
            key = self.each.value(self.subject(item, token))
            if lowest is None or _is_below(key, lowest):
                best, lowest = item, key
        if best is None:
            raise Fault("An empty list has no best item. Test its count first.")
        return best


def _is_below(left: object, right: object) -> bool:
    if isinstance(left, float) and isinstance(right, float):
        return left < right
    if isinstance(left, str) and isinstance(right, str):
        return left < right
    raise Fault(f"There is no order between {describe(left)} and {describe(right)}.")
