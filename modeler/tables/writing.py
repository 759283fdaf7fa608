"""Rows as a CSV file for a spreadsheet."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from modeler.atomic_write import open_atomically

_STARTS_OF_FORMULAS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Writes rows as CSV, in which text stays text even where it looks like a formula.

    The byte order mark tells Excel that it is UTF-8.
    """
    with open_atomically(path) as file:
        file.write("\N{BYTE ORDER MARK}")
        csv.writer(file).writerows(map(safe_row, rows))


def write_records(path: Path, records: Sequence[Mapping[str, object]]) -> None:
    """Writes records as CSV, under the keys of the first as headings."""
    write_csv(path, [*records[:1], *(record.values() for record in records)])


def safe_row(row: Iterable[object]) -> list[object]:
    return [safe_cell(value) for value in row]


def safe_cell(value: object) -> object:
    """The value, with an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_STARTS_OF_FORMULAS) else value
