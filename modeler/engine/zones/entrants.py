"""The tokens that enter a zone when one asks: itself, or those that it asks for."""

from __future__ import annotations

from mypy_extensions import i64

from modeler.engine.tokens.token import Token


def entrants_of(token: Token) -> list[Token]:
    entrants = None if token.extra is None else token.extra.entrants
    return [token] if entrants is None else entrants


def count_entrants(token: Token) -> i64:
    return i64(1) if token.extra is None or token.extra.entrants is None else i64(len(token.extra.entrants))
