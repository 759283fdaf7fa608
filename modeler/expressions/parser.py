"""Text to syntax tree."""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from string import ascii_lowercase
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, UnexpectedToken, v_args

from modeler.expressions.tree import (
    SECONDS_IN,
    THIS_TOKEN,
    WORKDAYS,
    Call,
    Member,
    Name,
    Number,
    QueueRule,
    SortKey,
    Text,
    Tree,
    branches,
)

MAX_LENGTH = 20_000
MAX_DEPTH = 200

KEYWORDS = frozenset({"or", "and", "not", "in", "true", "false", "token"})
NAME_PATTERN = r"[^\W\d]\w*"
TEXT_PATTERN = r""""[^"]*"|'[^']*'"""
NUMBER_PATTERN = rf"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?:\s*(?ai:{WORKDAYS}?|{'|'.join(SECONDS_IN)})\b)?"

# The lexer is contextual: "[" opens a name where a value may start, and an index after a value.
_GRAMMAR = rf"""
?either: both | either _OR both -> or_
?both: negation | both _AND negation -> and_
?negation: comparison | _NOT negation -> not_
?comparison: sum | sum COMPARE sum -> binary | sum _IN "(" arguments ")" -> in_
?sum: product | sum (PLUS | MINUS) product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | MINUS signed -> negate | PLUS signed -> keep
?power: postfix | postfix POWER signed -> binary
?postfix: atom | postfix "[" either "]" -> index | postfix "." (NAME | BRACKETED) -> member
?atom: NUMBER -> number | TEXT -> text | NAME -> word | BRACKETED -> name
     | NAME "(" [arguments] ")" -> call | "(" either ")"
arguments: either ("," either)*

_OR.2: /or\b/i | "||"
_AND.2: /and\b/i | "&&"
_NOT.2: /not\b/i | /!(?!=)/
_IN.2: /in\b/i
COMPARE: /<=|>=|<>|!=|==|=|<|>/
PLUS: "+"
MINUS: "-"
TIMES: /[*\/%]/
POWER: "^"
NUMBER: /{NUMBER_PATTERN}/
TEXT: /{TEXT_PATTERN}/
NAME: /{NAME_PATTERN}/
BRACKETED: /\[[^\[\]]+\]/
%ignore /\s+/
"""


class ExpressionError(Exception):
    """An expression cannot be parsed. `position` is the offset in the text at which it goes wrong."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


def _unbracketed(word: str) -> str:
    return word[1:-1].strip() if word.startswith("[") else str(word)


@v_args(inline=True)
class _Builder(Transformer[Token, Tree]):
    def or_(self, left: Tree, right: Tree) -> Tree:
        return Call("or", (left, right))

    def and_(self, left: Tree, right: Tree) -> Tree:
        return Call("and", (left, right))

    def not_(self, operand: Tree) -> Tree:
        return Call("not", (operand,))

    def in_(self, value: Tree, choices: tuple[Tree, ...]) -> Tree:
        return Call("in", (value, *choices))

    def binary(self, left: Tree, operator: Token, right: Tree) -> Tree:
        return Call({"==": "=", "<>": "!="}.get(operator, str(operator)), (left, right))

    def negate(self, _sign: Token, operand: Tree) -> Tree:
        return Call("negate", (operand,))

    def keep(self, _sign: Token, operand: Tree) -> Tree:
        return operand

    def index(self, items: Tree, position: Tree) -> Tree:
        return Call("index", (items, position))

    def member(self, owner: Tree, word: Token) -> Tree:
        return Member(owner, _unbracketed(word))

    def number(self, word: Token) -> Tree:
        digits = word.lower().rstrip(ascii_lowercase)
        if not math.isfinite(value := float(digits)):
            raise ExpressionError(f"{word} is too large a number", word.start_pos or 0)
        unit = word.lower()[len(digits) :]
        return Number(value, WORKDAYS if unit == "workday" else unit or None)

    def text(self, word: Token) -> Tree:
        return Text(word[1:-1])

    def word(self, word: Token) -> Tree:
        constants: dict[str, Tree] = {"true": Number(1.0), "false": Number(0.0), "token": THIS_TOKEN}
        return constants.get(word.lower(), Name(str(word)))

    def name(self, word: Token) -> Tree:
        return Name(_unbracketed(word))

    def call(self, word: Token, arguments: tuple[Tree, ...] | None) -> Tree:
        if word.lower() in ("token", "index", "negate", *KEYWORDS):
            raise ExpressionError(f'"{word}" is not a function', word.start_pos or 0)
        return Call(word.lower(), arguments or ())

    def arguments(self, *trees: Tree) -> tuple[Tree, ...]:
        return trees


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="either", parser="lalr", transformer=_Builder())


def _explain(text: str, error: UnexpectedInput) -> ExpressionError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        unclosed = text.count("(") > text.count(")")
        return ExpressionError("a bracket is not closed" if unclosed else "a value is missing at the end", len(text))
    position = error.pos_in_stream or 0
    found = str(error.token) if isinstance(error, UnexpectedToken) else text[position]
    if isinstance(error, UnexpectedCharacters) and found in "\"'":
        return ExpressionError(f"the quote at character {position + 1} is not closed", position)
    hint = ""
    if re.fullmatch(r"\d,\d", text[max(position - 1, 0) : position + 2]):
        hint = "; write decimals with a point"
    elif re.search(r"\d\s*$", text[:position]) and found[0].isalpha():
        hint = f"; the units of time are {', '.join(SECONDS_IN)} and {WORKDAYS}"
    elif re.search(r"\w\s+$", text[:position]) and found[0].isalpha():
        hint = "; a name with spaces goes in [square brackets]"
    return ExpressionError(f'"{found}" is unexpected at character {position + 1}{hint}', position)


def _depth(tree: Tree) -> int:
    level, depth = [tree], 0
    while level:
        level, depth = [branch for node in level for branch in branches(node)], depth + 1
    return depth


@lru_cache(maxsize=16384)
def _parse_text(text: str) -> Tree:
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"it is longer than {MAX_LENGTH:,} characters")
    if not text.strip():
        raise ExpressionError("it is empty")
    try:
        parsed: Any = _parser().parse(text)
    except UnexpectedInput as error:
        raise _explain(text, error) from None
    tree: Tree = parsed
    if _depth(tree) > MAX_DEPTH:
        raise ExpressionError(f"it nests more than {MAX_DEPTH} operations")
    return tree


def parse(expression: bool | int | float | str) -> Tree:
    """Returns the syntax tree of an expression, which may be a plain number. Raises `ExpressionError`."""
    return _parse_text(expression) if isinstance(expression, str) else Number(float(expression))


def _top_level_parts(text: str, start: int) -> Iterator[tuple[int, str]]:
    """The stretches between commas that are outside brackets and quotes, each with its offset."""
    depth = 0
    for mark in re.compile(rf"{TEXT_PATTERN}|[][(),]").finditer(text, start):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if mark[0] == "," and depth == 0:
            yield start, text[start : mark.start()]
            start = mark.end()
    yield start, text[start:]


def split_arguments(call: str) -> list[str]:
    """The text of each argument of a well-formed call."""
    return [part.strip() for _, part in _top_level_parts(call[: call.rindex(")")], call.index("(") + 1)]


def split_sort_keys(text: str) -> list[tuple[int, str, bool]] | None:
    """Splits a queue rule, even a broken one, into each key's offset, its text and whether it descends.

    Returns None if there is no ORDER BY.
    """
    if not (opening := re.match(r"\s*order\s+by\b", text, re.IGNORECASE)):
        return None
    keys = []
    for offset, part in _top_level_parts(text, opening.end()):
        direction = re.search(r"(?<=[\s)\]])(asc|desc)\s*$", part.lstrip(), re.IGNORECASE)
        key = part.removesuffix(direction[0]) if direction else part
        keys.append((offset, key, direction is not None and direction[1].lower() == "desc"))
    return keys


@lru_cache(maxsize=1024)
def parse_queue_rule(text: str) -> QueueRule:
    """Parses "fifo", "lifo", or ORDER BY with its sort keys. Raises `ExpressionError`."""
    if text.strip().lower() in ("fifo", "lifo"):
        return QueueRule(last_first=text.strip().lower() == "lifo")
    if (keys := split_sort_keys(text)) is None:
        raise ExpressionError('a queue rule is "fifo", "lifo" or "ORDER BY" and its sort keys')
    # Each key is padded, so that an error's position is one in the whole rule.
    return QueueRule(tuple(SortKey(_parse_text(" " * at + key), descends, key.strip()) for at, key, descends in keys))


def format_name(name: str) -> str:
    """How a variable or label is written in an expression."""
    return name if re.fullmatch(NAME_PATTERN, name) and name.lower() not in KEYWORDS else f"[{name}]"


def format_text(text: str) -> str:
    """An expression whose value is this text."""
    if '"' not in text:
        return f'"{text}"'
    if "'" not in text:
        return f"'{text}'"
    return "text(" + ", '\"', ".join(f'"{piece}"' for piece in text.split('"')) + ")"
