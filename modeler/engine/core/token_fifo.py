"""A plain first-in, first-out queue of tokens."""

from __future__ import annotations

from typing import final

from librt.vecs import extend, vec
from mypy_extensions import i64

from modeler.engine.tokens.token import NO_TOKEN, Token


@final
class TokenFifo:
    """A first-in, first-out queue of tokens, in a ring buffer whose length is a power of two.

    A deque would be called through Python, at several times the cost.
    """

    def __init__(self) -> None:
        self.ring = vec[Token]([NO_TOKEN] * 8)
        self.head: i64 = 0
        self.size: i64 = 0

    def push(self, token: Token) -> None:
        if self.size == len(self.ring):
            self.ring = extend(vec[Token](self.first(self.size)), vec[Token]([NO_TOKEN] * self.size))
            self.head = 0
        ring = self.ring
        ring[(self.head + self.size) & (len(ring) - 1)] = token
        self.size += 1

    def pop(self) -> Token:
        ring = self.ring
        token = ring[self.head]
        ring[self.head] = NO_TOKEN
        self.head = (self.head + 1) & (len(ring) - 1)
        self.size -= 1
        return token

    def first(self, most: i64) -> list[Token]:
        return [self.ring[(self.head + turn) & (len(self.ring) - 1)] for turn in range(min(most, self.size))]

    def clear(self) -> None:
        while self.size:
            self.pop()
