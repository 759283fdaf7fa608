"""Finds the table among a file's rows: below any title, and above any total."""

import re
from collections.abc import Collection
from statistics import median_high

from modeler.tables.dates import is_date, read_clock
from modeler.tables.numbers import is_number

_LOOK_AHEAD = 60
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totale|totaal):?|```", re.IGNORECASE)
_UNIT = re.compile(r"[(\[]\D*[)\]]|[-–$€£¥%#]?|s|secs?|seconds|mins?|minutes|h|hrs?|hours|d|days|[mk]?g|t|[mck]?m|pcs")


def heading_key(heading: str) -> str:
    """What two spellings of one heading have in common."""
    return re.sub(r"[\s_]+", " ", heading).strip().casefold()


def is_total(row: list[str]) -> bool:
    first, *others = [cell.strip() for cell in row if cell.strip()]
    return _TOTAL.fullmatch(first) is not None and all(map(is_number, others))


def is_units(row: list[str], below: list[str]) -> bool:
    """Whether a row under the headings only says what the numbers `below` it are measured in."""
    return all(_UNIT.fullmatch(cell.strip()) for cell in row) and any(
        unit.strip() and is_number(cell.strip()) for unit, cell in zip(row, below, strict=False)
    )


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
        if starts_table and (after_gap or (usual == 1 and all(map(_is_words, top[:place])))):
            start = place
            break
    if not all(_is_value(cell) for cell in top[start] if cell):
        return start, True
    return (start - 1, True) if start and len(top[start - 1]) >= usual and counts[start - 1] > 1 else (start, False)


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell) or read_clock(cell) is not None


def _is_words(row: list[str]) -> bool:
    return not any(map(_is_value, row))
