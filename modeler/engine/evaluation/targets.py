"""What an assignment can set besides a label or variable: another token's label, and an item of a list."""

from __future__ import annotations

from typing import Final, final

from modeler.engine.errors import Fault
from modeler.engine.evaluation.formula import Formula
from modeler.engine.evaluation.names import Label, Name
from modeler.engine.evaluation.values import as_items, as_token, items_of, place_in
from modeler.engine.tokens.token import Token


class Target(Name):
    """The base of these. They hold a number as they do any other value."""

    def set_number(self, token: Token, number: float) -> None:
        self.set(token, number)


@final
class OthersLabel(Target):
    """A label of the token that `owner` gives."""

    def __init__(self, owner: Formula, label: Label) -> None:
        super().__init__(label.name)
        self.owner: Final = owner
        self.label: Final = label

    def value(self, token: Token) -> object:
        return self.label.value(as_token(self.owner.value(token)))

    def set(self, token: Token, value: object) -> None:
        for other in self.owner.tokens(token):
            self.label.set(other, value)
            tell_relabelled(other)


@final
class ListItem(Target):
    """An item of the list that `whole` holds. Setting it gives `whole` a new list, so that no other list changes."""

    def __init__(self, whole: Name, position: Formula) -> None:
        super().__init__(whole.name)
        self.whole: Final = whole
        self.position: Final = position

    def value(self, token: Token) -> object:
        items = as_items(self.whole.value(token))
        return items.storage[place_in(items, self.position.number(token))]

    def set(self, token: Token, value: object) -> None:
        try:
            items = as_items(self.whole.value(token))
            values = items.values()
            values[place_in(items, self.position.number(token))] = value
            self.whole.set(token, items_of(values))
        except Fault as fault:
            raise self.position.error(str(fault), token) from None


def tell_relabelled(token: Token) -> None:
    """Tells the queue and the block where a token is that another token has set its labels."""
    entry = token.entry
    if entry is not None and entry.queue is not None:
        entry.queue.relabel(entry)
    if token.block is not None:
        token.block.kernel.relabelled.notify()
        token.block.relabel(token)
