"""Numbers, written with either decimal mark and any grouping of thousands."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from modeler.tables.errors import AmbiguityError

DecimalMark = Literal["point", "comma"]

NULLS = frozenset({"", "null", "(null)", "\\n", "<na>", "#n/a", "#nv", "#div/0!", "#value!", "(blank)"})
"""What databases and spreadsheets write for no value, in small letters. It is never a name."""
_MISSING = NULLS | {"-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "nan", "nat", "none", "nil"}
_MONEY = "[$€£¥₹]"


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    """The pattern of a number with this decimal mark and thousands separator.

    An amount of money may have its sign on either side, and accountants write -5 as (5) or 5-.
    """
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group}'’ \u00a0\u202f]\d{{3}})+|\d+)"
    digits = rf"(?P<digits>(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?)"
    before = rf"(?:{_MONEY}\s?)?(?:(?P<bracket>\()|(?P<minus>[-−])|\+)?(?:{_MONEY}\s?)?"
    after = rf"(?(bracket)|(?(minus)|(?P<late_minus>-)?))\s?(?:(?P<percent>%)|{_MONEY})?(?(bracket)\))"
    return re.compile(before + digits + after)


_PATTERNS: dict[DecimalMark, re.Pattern[str]] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_DROPPED = dict.fromkeys(map(ord, "'’ \u00a0\u202f"))
_TO_PYTHON = {"point": _DROPPED | {ord(","): None}, "comma": _DROPPED | {ord("."): None, ord(","): "."}}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_number(cell: str) -> bool:
    return any(read_number(cell, mark) is not None for mark in _PATTERNS)


def shown_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The decimal mark of the first cell that can be read in only one way."""
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
    return None


def usual_mark(cells: Sequence[str], separator: str) -> DecimalMark:
    """The decimal mark to assume where no cell shows it: a comma if semicolons separate the cells, else a point.

    Raises `AmbiguityError` if a number has the other mark.
    """
    usual: DecimalMark = "comma" if separator == ";" else "point"
    other = "." if usual == "comma" else ","
    for index, cell in enumerate(cells):
        if other in cell and is_number(cell):
            readings = f"{read_number(cell, 'point'):g} or {read_number(cell, 'comma'):g}"
            raise AmbiguityError(index, f'could be {readings}. Set "decimal" to "point" or "comma".')
    return usual


def read_number(cell: str, mark: DecimalMark) -> float | None:
    if not (found := _PATTERNS[mark].fullmatch(unicodedata.normalize("NFKC", cell))):
        return None
    number = float(found["digits"].translate(_TO_PYTHON[mark])) / (100 if found["percent"] else 1)
    return None if math.isinf(number) else -number if any(found.group("bracket", "minus", "late_minus")) else number


def read_numbers(cells: Sequence[str], mark: DecimalMark) -> list[float | None]:
    """Reads a column's cells as numbers, with None for each cell that is no number."""
    joined = "\n".join(cells)
    if re.fullmatch(r"[-\d.\n]*" if mark == "point" else r"[-\d,\n]*", joined):
        try:  # Ten times as fast, for the usual column.
            plain: list[float | None] = list(map(float, joined.replace(",", ".").split("\n")))
            if len(plain) == len(cells) and math.inf not in plain and -math.inf not in plain:
                return plain
        except ValueError:
            pass
    by_cell = {cell: read_number(cell, mark) for cell in set(cells)}
    return [by_cell[cell] for cell in cells]
