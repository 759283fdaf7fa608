"""Frequency tables, whose rows say how often a value, or a range of values, was observed. It raises `TableError`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from modeler.tables.days import first_cells
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet
from modeler.tables.units import time_unit_named

_VALUES_FOR_SHARES, _MOST_VALUES = 2500, 1_000_000
_SHARE = r"share|probabilit|\bprob\b|percent|proportion|relative|anteil|%"
_FREQUENCY = re.compile(r"frequen|\bfreq\b|fréquence|frecuencia|häufigkeit|occurrences")
_COUNT = re.compile(rf"{_SHARE}|\bcounts?\b|^(?:n|f|p|#)$|(?:number|no\.?|#) of|anzahl|observations|tally")
_CUMULATIVE = re.compile(r"\b[ck]um")
_LOWER, _UPPER = re.compile(r"(?:from|lower|von)\b.*"), re.compile(r"(?:to|upper|bis)\b.*")
_NUMBER = r"(\d+(?:[.,]\d+)?)"
_UNIT = r" ?([^\W\d]+\.?)??"
_BINS = (
    re.compile(rf"[\[(>]?{_NUMBER} ?(?:[-–—;]|, |to|bis) ?<? ?{_NUMBER}[\])]?{_UNIT}"),
    re.compile(rf"()(?:<=?|≤|under|up to|less than|below|bis) ?{_NUMBER}{_UNIT}"),
    re.compile(rf"(?:>=?|≥|over|more than|above|über) ?{_NUMBER}(){_UNIT}"),
    re.compile(rf"{_NUMBER}() ?\+{_UNIT}"),
    re.compile(rf"{_NUMBER}(){_UNIT} ?(?:\+|(?:or|and) (?:more|over|above))"),
)


def is_frequency(heading: str) -> bool:
    key = heading_key(heading)
    return bool(_FREQUENCY.search(key) or _COUNT.search(key) or _CUMULATIVE.search(key))


def holds_bins(sheet: Sheet, heading: str) -> bool:
    """Whether a column has ranges such as 0-5, or their lower ends beside a column of the upper ones."""
    cells = first_cells(sheet, heading)
    return bool(upper_heading(sheet, heading)) or 2 * sum(1 for cell in cells if _bin(cell)) > len(cells)


def upper_heading(sheet: Sheet, heading: str) -> str | None:
    if not _LOWER.fullmatch(heading_key(heading)) or sheet.kind(heading) != "numbers":
        return None
    return next((other for other in sheet.columns if _UPPER.fullmatch(heading_key(other))), None)


def unit_of_bins(sheet: Sheet, heading: str) -> str | None:
    """The unit of time that ranges such as "0-5 min" name."""
    found = {index: _bin(cell) for index, cell in enumerate(first_cells(sheet, heading))}
    units = {time_unit_named(each[3]) for each in found.values() if each and each[3]}
    if len(units) > 1:
        raise TableError(f'{sheet.name}, column "{heading}": give all the ranges in one unit.')
    return units.pop() if units else None


def frequency_heading(sheet: Sheet, heading: str, values: Sequence[float] | None) -> str | None:
    """The heading of the column that says how often each row's value was observed. `values` is None for ranges."""
    others = [other for other in sheet.columns if other not in (heading, upper_heading(sheet, heading))]
    others = [o for o in others if sheet.kind(o) == "numbers" and not _CUMULATIVE.search(heading_key(o))]
    if not others or is_frequency(heading):
        return None
    if values is None:
        is_listed = is_ordered = is_even = len(set(cells := sheet.columns[heading])) == len(cells)
    else:
        steps = [round(later - earlier, 9) for earlier, later in pairwise(values)]
        is_listed = len(set(values)) == len(values)
        is_ordered = bool(steps) and min(steps) > 0
        is_even = is_ordered and 2 * steps.count(min(steps)) > len(steps)
    named = [other for other in others if _FREQUENCY.search(heading_key(other))]
    counts = [other for other in others if _COUNT.search(heading_key(other))]
    if (named and (is_listed or len(sheet.columns) == 2)) or (counts and is_ordered):
        return min(named or counts, key=lambda other: re.search(_SHARE, other.lower()) is not None)
    others = [other for other in others if not _numbers_the_rows(sheet.columns[other])]
    if values is None and is_listed and len(others) == 1:
        return others[0]
    if asked := named or (others if is_even else counts if is_listed and len(sheet.columns) == 2 else []):
        advice = 'If so, choose it as the "frequency", and otherwise leave that empty'
        raise TableError(f'{sheet.name}: does "{asked[0]}" say how often each "{heading}" was observed? {advice}.')
    return None


def repeats_in(sheet: Sheet, frequency: str) -> list[int]:
    """How many values each row stands for. Shares are turned into a sample that has them."""
    indexes, filled = sheet.filled(frequency)
    numbers = filled.numbers(frequency)
    if (least := min(numbers, default=0)) < 0:
        raise filled.error(frequency, numbers.index(least), "is negative.")
    if not 0 < (total := sum(numbers)) < 1e300:
        raise TableError(f'{sheet.name}: the frequencies in "{frequency}" add up to {total:g}.')
    are_shares = any(number % 1 for number in numbers) or re.search(_SHARE, frequency.lower())
    size = _VALUES_FOR_SHARES if are_shares else min(total, _MOST_VALUES)
    sample = f" {size:,.0f} values in those proportions are fitted." if size != total else ""
    sheet.note(Note(f'"{frequency}" is read as how often each value was observed.{sample}'))
    by_index = dict(zip(indexes, numbers, strict=True))
    reached = accumulate((by_index.get(index, 0) for index in range(len(sheet))), initial=0.0)
    return [later - earlier for earlier, later in pairwise(round(part / total * size) for part in reached)]


def spread_over_bins(sheet: Sheet, heading: str, repeats: Sequence[int]) -> list[float]:
    """Each row's values, evenly spaced over its range."""
    bins = _edges(sheet, heading)
    sheet.note(Note(f'The values are spread evenly over each range in "{heading}".'))
    totals = dict.fromkeys(bins, 0)
    for edges, count in zip(bins, repeats, strict=True):
        totals[edges] += count
    return [low + (high - low) * (at + 0.5) / count for (low, high), count in totals.items() for at in range(count)]


def _bin(cell: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(cell.lower()) for pattern in _BINS)), None)


def _numbers_the_rows(cells: Sequence[str]) -> bool:
    numbers = {int(cell) for cell in cells if cell.isdecimal() and len(cell) < 16}
    return len(numbers) == len(cells) and max(numbers) - min(numbers) == len(cells) - 1


def _edges(sheet: Sheet, heading: str) -> list[tuple[float, float]]:
    """The ends of each row's range. 0-4 and 5-9 meet at 4.5, and an open range is as wide as the widest."""
    cells = sheet.columns[heading]
    if upper := upper_heading(sheet, heading):
        written = list(zip(cells, sheet.columns[upper], strict=True))
    else:
        written = [(found[1], found[2]) if (found := _bin(cell)) else (cell, cell) for cell in cells]
    ends = [low or "0" for low, _ in written] + [high or low for low, high in written]
    numbers = replace(sheet, columns={heading: ends}, row_numbers=[*sheet.row_numbers] * 2).numbers(heading)
    bins = list(zip(numbers, numbers[len(cells) :], strict=False))
    if wrong := [index for index, (low, high) in enumerate(bins) if high < low]:
        raise sheet.error(heading, wrong[0], "ends before it starts.")
    widest = max(high - low for low, high in bins)
    for index, (_, high_end) in enumerate(written):
        if not high_end:
            bins[index] = bins[index][0], bins[index][0] + widest
            sheet.note(Note(f'"{cells[index]}" has no upper end, and is taken to end at {bins[index][1]:g}.', True))
    gaps = [later[0] - earlier[1] for earlier, later in pairwise(sorted(set(bins)))]
    if min(gaps, default=0) < 0:
        raise TableError(f'{sheet.name}: the ranges in "{heading}" overlap. Give each value one range.')
    half = min(gaps) / 2 if gaps and min(gaps) <= 1 else 0
    return [(low - half if low else 0, high + half) for low, high in bins]
