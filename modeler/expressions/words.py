"""The words of an expression with their places. Unlike the parser, this reads broken and unfinished text too."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from modeler.expressions.parser import KEYWORDS, NAME_PATTERN, NUMBER_PATTERN

Kind = Literal["number", "text", "name", "member", "function", "keyword", "symbol"]

_WORD = re.compile(rf"""(?P<number>{NUMBER_PATTERN})|(?P<text>"[^"]*"?|'[^']*'?)|(?P<name>{NAME_PATTERN})|\S""")
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")
_OPENS_CALL = re.compile(r"\s*\(")
_OPENS_RULE = re.compile(r"\s*(order\s+by\b|fifo\s*$|lifo\s*$)", re.IGNORECASE)


class Word(NamedTuple):
    """One lexical token of an expression, with its kind and its place in the text."""

    kind: Kind
    value: str
    """The word's text, without its quotes or brackets."""
    start: int
    end: int

    @property
    def ends_value(self) -> bool:
        if self.kind in ("keyword", "symbol"):
            return self.value.lower() in ("token", "true", "false", ")", "]")
        return True


def words(text: str, is_queue_rule: bool = False) -> Iterator[Word]:
    position, last = 0, None
    if is_queue_rule and (opening := _OPENS_RULE.match(text)):
        yield (last := Word("keyword", opening[1], *opening.span(1)))
        position = opening.end()
    while found := _WORD.search(text, position):
        yield (last := _word(text, found, last, is_queue_rule))
        position = last.end


def _word(text: str, found: re.Match[str], last: Word | None, is_queue_rule: bool) -> Word:
    spelling, after_value = found[0], last is not None and last.ends_value
    after_dot = last is not None and last[:2] == ("symbol", ".")
    if spelling == "[" and not after_value and (bracketed := _BRACKETED.match(text, found.start())):
        return Word("member" if after_dot else "name", bracketed[1].strip(), *bracketed.span())
    kind: Kind = "symbol"
    if found.lastgroup == "text":
        kind, spelling = "text", spelling[1:].removesuffix(spelling[0])
    elif found.lastgroup == "number":
        kind = "number"
    elif found.lastgroup == "name" and after_dot:
        kind = "member"
    elif spelling.lower() in KEYWORDS or (is_queue_rule and after_value and spelling.lower() in ("asc", "desc")):
        kind = "keyword"
    elif found.lastgroup == "name":
        kind = "function" if _OPENS_CALL.match(text, found.end()) else "name"
    return Word(kind, spelling, *found.span())


def named_by(before: list[Word]) -> str | None:
    """The function whose first value comes after these words, in lower case."""
    opens_call = len(before) >= 2 and before[-2].kind == "function" and before[-1][:2] == ("symbol", "(")
    return before[-2].value.lower() if opens_call else None


def with_calls(found: list[Word]) -> Iterator[tuple[Word, list[tuple[str, int]]]]:
    """Each word with the calls that are open after it, outermost first: the function, and which value, from 0."""
    calls: list[tuple[str, int]] = []
    for place, word in enumerate(found):
        if word[:2] == ("symbol", "("):
            calls = [*calls, (named_by(found[max(place - 1, 0) : place + 1]) or "", 0)]
        elif calls and word[:2] == ("symbol", ")"):
            calls = calls[:-1]
        elif calls and word[:2] == ("symbol", ","):
            calls = [*calls[:-1], (calls[-1][0], calls[-1][1] + 1)]
        yield word, calls


def respelt(text: str, chosen: Iterable[Word], spelling: str) -> str:
    """The text with each of these words, given in order, replaced."""
    pieces, position = [], 0
    for word in chosen:
        before = text[position : word.start]
        # A name that loses its brackets must not run into the word beside it, as in NOT[a b].
        gap_before = " " if re.search(r"\w$", before) and re.match(r"\w", spelling) else ""
        gap_after = " " if re.match(r"\w", text[word.end : word.end + 1]) and re.search(r"\w$", spelling) else ""
        pieces += [before, gap_before, spelling, gap_after]
        position = word.end
    return "".join(pieces) + text[position:]
