"""The values of expressions: floats, texts, tokens and lists."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import MAX_ITEMS, MAX_LIST_DEPTH, format_number
from modeler.engine.errors import Fault
from modeler.engine.tokens.token import Token


@final
class Items:
    """An immutable list, as a value of expressions. One made by appending shares the other's storage if it can."""

    def __init__(self, storage: list[object], size: i64, depth: i64, weight: i64) -> None:
        if weight > MAX_ITEMS or depth > MAX_LIST_DEPTH:
            raise Fault(f"A list may hold {MAX_ITEMS:,} items, and lists may nest {MAX_LIST_DEPTH} deep.")
        self.storage: Final = storage
        self.size = size
        self.depth = depth
        self.weight = weight
        """The number of its items, with those of the lists inside it."""

    def values(self) -> list[object]:
        return self.storage[: self.size]

    def appended(self, item: object) -> Items:
        if isinstance(item, Items):
            return items_of([*self.values(), item])
        storage = self.storage if 0 < self.size == len(self.storage) else self.values()
        storage.append(item)
        return Items(storage, self.size + 1, self.depth, self.weight + 1)


def items_of(values: list[object]) -> Items:
    depth: i64 = 1
    weight: i64 = len(values)
    for value in values:
        if isinstance(value, Items):
            depth = max(depth, value.depth + 1)
            weight += value.weight
        elif isinstance(value, Token):
            value.is_referenced = True
    return Items(values, len(values), depth, weight)


def place_in(items: Items, position: float) -> int:
    """Converts a position in a list, counted from 1, to an index of its storage."""
    if not 1.0 <= position <= float(items.size) or position % 1.0:
        raise Fault(f"There is no item {format_number(position)} in a list of {items.size}. The first is item 1.")
    return int(position) - 1


def from_literal(literal: object) -> object:
    if isinstance(literal, tuple):
        return items_of([from_literal(item) for item in literal])
    return float(literal) if isinstance(literal, int | float) else str(literal)


def format_value(value: object) -> str:
    if isinstance(value, float):
        return format_number(value)
    if isinstance(value, Token):
        return f"token {value.id}"
    if isinstance(value, Items):
        return f"[{', '.join([format_value(item) for item in value.values()])}]"
    return str(value)


def describe(value: object) -> str:
    text = format_value(value)
    text = text if len(text) <= 60 else text[:60] + "…"
    return f'the text "{text}"' if isinstance(value, str) else f"the list {text}" if isinstance(value, Items) else text


def as_number(value: object) -> float:
    if isinstance(value, float):
        return value
    raise Fault(f"A number is needed, not {describe(value)}.")


def as_token(value: object) -> Token:
    if isinstance(value, Token):
        return value
    raise Fault(f"A token is needed, not {describe(value)}.")


def as_items(value: object) -> Items:
    if isinstance(value, Items):
        return value
    raise Fault(f"A list is needed, not {describe(value)}.")


def as_tokens(value: object) -> list[Token]:
    """Converts a value that is one token, or a list of them, to a Python list."""
    return [as_token(item) for item in value.values()] if isinstance(value, Items) else [as_token(value)]


def as_key(value: object) -> object:
    """Converts a value to a float or a text, which can be sorted, hashed and kept without keeping a token alive."""
    if isinstance(value, Token):
        return float(value.id)
    return format_value(value) if isinstance(value, Items) else value


def equal(left: object, right: object) -> bool:
    if left is right and type(left) is not float:
        return True
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    if isinstance(left, Items) and isinstance(right, Items):
        return left.size == right.size and all(equal(a, b) for a, b in zip(left.values(), right.values()))  # noqa: B905
    return bool(left == right)
