"""Nodes whose value the engine keeps up, where others work theirs out."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from modeler.engine.evaluation.nodes import Node
from modeler.engine.evaluation.values import items_of
from modeler.engine.tokens.token import Token


@final
class Roster(Node):
    """The tokens at a block or in a zone. It is kept up only if an expression asks for them."""

    def __init__(self) -> None:
        self.tokens: Final[dict[int, Token]] = {}

    def add(self, token: Token) -> None:
        self.tokens[token.id] = token

    def remove(self, token: Token) -> None:
        self.tokens.pop(token.id, None)

    def value(self, token: Token) -> object:
        return items_of(list(self.tokens.values()))

    def count(self, token: Token) -> i64:
        return len(self.tokens)


@final
class Slot(Node):
    """A node that gives whatever was last put in its `content`."""

    def __init__(self) -> None:
        self.content: object = ""

    def value(self, token: Token) -> object:
        return self.content
