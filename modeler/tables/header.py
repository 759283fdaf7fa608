"""Finds the table among a file's rows: below any title, and with any row of units."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise, product, takewhile
from statistics import median_high

from modeler.tables.dates import is_date, read_clock
from modeler.tables.numbers import is_number
from modeler.tables.units import is_unit, time_unit_named

HALF_HEADING = re.compile(r"\ba\.?m\.?\W*(?:or )?p\.?m\b|meridi|^Column \d+$", re.IGNORECASE)
"""What the heading of a column of AM and PM contains."""

_LOOK_AHEAD = 60
_WEEK = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def heading_key(heading: str) -> str:
    """What two spellings of one heading have in common."""
    return re.sub(r"[\s_]+", " ", heading).strip().casefold()


def spelled_weekdays(cells: Sequence[str]) -> list[str]:
    """The cells with weekdays such as M, T, W, T, F written out, where their order or the other letters tell which."""
    short = [{"R": "Th", "U": "Su"}.get(cell.upper(), cell.rstrip(".").title()) for cell in cells]
    for start, first in product(range(min(len(cells), 10)), (0, 6, 5)):
        week = (_WEEK * 2)[first : first + 7]
        pairs = list(
            takewhile(lambda pair: pair[0] and pair[1].startswith(pair[0]), zip(short[start:], week, strict=False))
        )
        if len(pairs) >= 5 and len(cells) < 20:
            return [*cells[:start], *week[: len(pairs)], *cells[start + len(pairs) :]]
    letters = {"M": "Mon", "W": "Wed", "F": "Fri", "Th": "Thu", "Su": "Sun"}
    letters |= {"T": "Tue"} if "Th" in short else {}
    letters |= {"S": "Sat"} if "Su" in short else {"S": "Sun"} if "Sa" in short else {}
    is_week = len(letters.keys() & set(short)) >= 3
    return [letters.get(key, cell) for key, cell in zip(short, cells, strict=True)] if is_week else list(cells)


def told_apart(header: list[str]) -> list[str]:
    """Headings with those that are usually repeated made distinct: weekdays as letters, and AM/PM after each time."""
    named = [cell.strip() for cell in header if cell.strip()]
    if len(set(named)) == len(named):
        return header
    header = spelled_weekdays([cell.strip() for cell in header])
    return [f"{left} {cell}" if HALF_HEADING.search(cell) else cell for left, cell in pairwise(["", *header])]


def is_units(row: list[str], below: list[str]) -> bool:
    """Whether a row under the headings only says what the values `below` it are measured in."""
    units = [unit.strip() for unit, cell in zip(row, below, strict=False) if unit.strip() and _is_value(cell.strip())]
    cells = [cell.strip() for cell in row]
    return bool(units) and _is_words(cells) and (all(map(is_unit, cells)) or any(map(time_unit_named, units)))


def find_header(rows: list[list[str]], filled: list[int], expected: Collection[str]) -> tuple[int, bool]:
    """The place, among the `filled` rows, at which the table starts, and whether that row holds headings."""
    top = [[cell.strip() for cell in rows[index]] for index in filled[:_LOOK_AHEAD]]
    counts = [sum(map(bool, row)) for row in top]
    usual = median_high(counts[len(counts) // 2 :])
    # The corner of a matrix may be empty, but a row of group names has more gaps than that.
    wide = [place for place, row in enumerate(top) if counts[place] + (not row[0] and usual > 2) >= usual]
    keys = set(map(heading_key, expected))
    for place in wide:
        if _is_words(top[place]) and keys.intersection(map(heading_key, top[place])):
            return place, True
    wide = [place for place in wide if not re.match(r"#\s|```|sep=|.*:$", top[place][0])] or wide
    start = wide[0]
    for place in wide[1:8]:
        after_gap = filled[place] > filled[place - 1] + 1
        starts_table = _is_words(top[place]) and place + 1 < len(top) and not _is_words(top[place + 1])
        if starts_table and not after_gap and is_units(top[place], top[place + 1]):
            break
        if starts_table and (after_gap or (usual == 1 and all(map(_is_words, top[:place])))):
            start = place
            break
    is_matrix = not top[start][0] and all(row[0] and not _is_value(row[0]) for row in top[start + 1 : start + 3])
    if (is_matrix and counts[start] > 1) or not all(_is_value(cell) for cell in top[start] if cell):
        return start, True
    return (start - 1, True) if start and len(top[start - 1]) >= usual and counts[start - 1] > 1 else (start, False)


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell) or read_clock(cell) is not None


def _is_words(row: list[str]) -> bool:
    return not any(map(_is_value, row))
