"""A table's headings and columns, and the numbers, dates and values in them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Literal

from modeler.tables.dates import (
    SERIAL_DAYS,
    SERIAL_ZERO,
    DateOrder,
    in_one_zone,
    is_date,
    on_local_clock,
    read_clock,
    read_dates,
    shown_order,
)
from modeler.tables.errors import CellError, TableError
from modeler.tables.files import MAX_CELLS, Rows, read_rows
from modeler.tables.header import find_header, heading_key, is_units, told_apart
from modeler.tables.notes import Note, rows_in_words
from modeler.tables.numbers import NULLS, DecimalMark, is_missing, is_number, read_numbers, shown_mark, usual_mark
from modeler.tables.text import CODE_PAGES
from modeler.tables.totals import find_totals
from modeler.tables.units import split_unit, time_unit_named

DateStyle = Literal["day_first", "month_first", "serial"]
Totals = Literal["leave_out", "keep"]
Hours = Literal["12_hour", "24_hour"]
Durations = Literal["hours_minutes", "minutes_seconds"]
Cell = bool | float | str | None
Kind = Literal["numbers", "dates", "clock", "text"]

_TRUTH = {"true": True, "false": False}
_DATE_HEADING = re.compile(r"\b(date|datum|deadline)\b|^due\b|stamp")
_COMPACT_DATE = re.compile(r"(19|20)\d\d[01]\d[0-3]\d")
_SAMPLE = 2000


@dataclass(frozen=True)
class Sheet:
    """A table from a CSV or XLSX file, as columns of text under their headings.

    Every method that reads a column's values raises `TableError`, naming the cell.
    """

    name: str
    columns: dict[str, Sequence[str]]
    row_numbers: Sequence[int]
    """The number of each row in the file, as a spreadsheet shows it."""
    separator: str
    sheets: tuple[str, ...]
    date_style: DateStyle | None = None
    decimal: DecimalMark | None = None
    units: dict[str, str] = field(default_factory=dict)
    """What a row of units says under each heading."""
    notes: list[Note] = field(default_factory=list)
    """What has been assumed so far in reading it. Sheets that are made from this one add to the same list."""
    hours: Hours | None = None
    """The clock of times without AM or PM, if it was chosen."""
    durations: Durations | None = None
    """What a length of time such as 4:30 is in, if that was chosen."""

    def note(self, note: Note) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def time_unit(self, heading: str) -> str | None:
        """The unit of time that a row of units or else the heading gives to a column."""
        return time_unit_named(self.units.get(heading, "")) or split_unit(heading)[1]

    def __len__(self) -> int:
        return len(self.row_numbers)

    def only(self, indexes: Sequence[int]) -> "Sheet":
        if indexes == range(len(self)):
            return self
        columns: dict[str, Sequence[str]] = {
            heading: [cells[index] for index in indexes] for heading, cells in self.columns.items()
        }
        return replace(self, columns=columns, row_numbers=[self.row_numbers[index] for index in indexes])

    def with_cells(self, heading: str, cells: Sequence[str]) -> "Sheet":
        return replace(self, columns={**self.columns, heading: cells})

    def find(self, *names: str) -> str | None:
        """The heading that spells the first of these names, in any letter case."""
        by_key = {heading_key(heading): heading for heading in reversed(self.columns)}
        found = (name if name in self.columns else by_key.get(heading_key(name)) for name in names)
        return next(filter(None, found), None)

    def require(self, name: str) -> str:
        if (heading := self.find(name)) is None:
            raise TableError(f'{self.name} has no column "{name}". Its columns are: {self.listed_headings}.')
        return heading

    @property
    def listed_headings(self) -> str:
        """The headings as text, for a message that a column is missing.

        It names a workbook's sheets too, since the table is often on another.
        """
        listed = ", ".join(list(self.columns)[:30])[:600]
        if len(self.sheets) > 1:
            return f'{listed}. To read another of its sheets ({", ".join(self.sheets)[:300]}), set "sheet"'
        return listed

    def error(self, heading: str, index: int, cause: str) -> TableError:
        cell = self.columns[heading][index]
        fault = f'"{cell[:60]}" {cause}' if cell else "the cell is empty."
        return TableError(f'{self.name}, row {self.row_numbers[index]}, column "{heading}": {fault}')

    def kind(self, heading: str) -> Kind:
        """What most of the column's first cells are."""
        cells = [cell for cell in self.columns[heading][:_SAMPLE] if not is_missing(cell)][:50]
        cells = cells or [cell for cell in self.columns[heading] if cell][:50]
        counts: dict[Kind, int] = {
            "numbers": sum(map(is_number, cells)),
            "dates": sum(map(is_date, cells)),
            "clock": sum(read_clock(cell) is not None for cell in cells),
        }
        best = max(counts, key=lambda kind: counts[kind])
        if best == "numbers" and cells and (self.date_style == "serial" or _DATE_HEADING.search(heading_key(heading))):
            if all(map(_COMPACT_DATE.fullmatch, cells)):
                return "dates"
            days = read_numbers(cells, shown_mark(cells) or "point")
            if all(day is not None and SERIAL_DAYS[0] <= day < SERIAL_DAYS[1] for day in days):
                return "dates"
        return best if counts[best] and counts[best] * 2 >= len(cells) else "text"

    def numbers(self, heading: str) -> list[float]:
        numbers = self._numbers(heading)
        if None in numbers:
            raise self.error(heading, numbers.index(None), "is not a number.")
        return [number for number in numbers if number is not None]

    def dates(self, heading: str, elapsed: bool = False) -> list[datetime]:
        """A column's dates by the local clock, or with `elapsed` by one that does not change for summer time."""
        with self._placing(heading):
            if elapsed:
                return in_one_zone(self.zoned_dates(heading))
            moments, how = on_local_clock(self.zoned_dates(heading))
        if how:
            self.note(Note(f'The times in "{heading}" {how}.'))
        return moments

    def zoned_dates(self, heading: str) -> list[datetime]:
        cells = self.columns[heading]
        is_serial = cells and is_number(cells[0]) and not _COMPACT_DATE.fullmatch(cells[0])
        if is_serial and (self.date_style == "serial" or self.kind(heading) == "dates"):
            days = self.numbers(heading)
            if (outside := next((index for index, day in enumerate(days) if not 0 <= day < 1e6), None)) is not None:
                raise self.error(heading, outside, "is not a spreadsheet's serial date.")
            self.note(Note(f'The numbers in "{heading}" are read as a spreadsheet\'s day numbers.'))
            return [SERIAL_ZERO + timedelta(seconds=round(day * 86400)) for day in days]
        with self._placing(heading):
            return read_dates(cells, self._date_order)

    def hour_seconds(self, heading: str) -> list[float]:
        """A column's times such as 8:30, read as hours and minutes, in seconds."""
        cells = self.columns[heading]
        by_cell = {cell: time.total_seconds() for cell in set(cells) if (time := read_clock(cell)) is not None}
        try:
            return [by_cell[cell] for cell in cells]
        except KeyError as error:
            raise self.error(heading, cells.index(error.args[0]), "is not a time such as 08:30.") from None

    def clock_seconds(self, heading: str) -> list[float]:
        """A column's times of day, or minutes and seconds since the start if its heading says so, in seconds."""
        cells, seconds = self.columns[heading], self.hour_seconds(heading)
        is_in_minutes = self.says_minutes_seconds(heading) and cells and cells[0].count(":") == 1
        return [time / 60 for time in seconds] if is_in_minutes else seconds

    def says_minutes_seconds(self, heading: str) -> bool:
        return re.search(r"(?<![:\w])(?:mm?|min):s", f"{heading} {self.units.get(heading)}".lower()) is not None

    def filled_indexes(self, heading: str) -> Sequence[int]:
        """The indexes of the rows that have a value in a column."""
        cells = self.columns[heading]
        missing = set(filter(is_missing, {cell for cell in cells if not cell[:1].isdigit()}))
        return [index for index, cell in enumerate(cells) if cell not in missing] if missing else range(len(cells))

    def column(self, heading: str) -> "Sheet":
        """A sheet of one column, which reads its dates and numbers as the whole does."""
        style, decimal = self.date_style or self._date_order, self._shown_mark(heading)
        return replace(self, columns={heading: self.columns[heading]}, date_style=style, decimal=decimal)

    def filled(self, heading: str) -> tuple[Sequence[int], "Sheet"]:
        """The indexes of the rows that have a value in a column, and that column of those rows."""
        indexes = self.filled_indexes(heading)
        return indexes, self.column(heading).only(indexes)

    def values(self, heading: str) -> list[Cell]:
        """A column's values: numbers, true and false as such, None for a missing value, and the rest as text."""
        cells, kind = self.columns[heading], self.kind(heading)
        if kind == "numbers" and None not in (numbers := self._numbers(heading)) and not _has_codes(cells):
            return list(numbers)
        distinct = list(set(cells))
        as_number = read_numbers(distinct, self._mark(heading))
        by_cell: dict[str, Cell] = {}
        for cell, number in zip(distinct, as_number, strict=True):
            if cell.lower() in NULLS or (is_missing(cell) and kind != "text"):
                by_cell[cell] = None
            elif number is None or _has_codes([cell]):
                by_cell[cell] = _TRUTH.get(cell.lower(), unicodedata.normalize("NFC", cell))
            else:
                by_cell[cell] = number
        return [by_cell[cell] for cell in cells]

    def _numbers(self, heading: str) -> list[float | None]:
        return read_numbers(self.columns[heading], self._mark(heading))

    def _shown_mark(self, heading: str) -> DecimalMark | None:
        cells = self.columns[heading]
        if self.separator in ("", ",") and "," not in "".join(cells):
            return (self.separator and self.decimal) or "point"
        if self.decimal:
            return self.decimal
        if len(cells) > _SAMPLE and all(is_date(cell) and not is_number(cell) for cell in cells[:_SAMPLE]):
            cells = cells[:_SAMPLE]  # A long column of dates is not searched for a number.
        return shown_mark(dict.fromkeys(cells)) or self._mark_of_file

    @cached_property
    def _mark_of_file(self) -> DecimalMark | None:
        return shown_mark(chain.from_iterable(cells[:_SAMPLE] for cells in self.columns.values()))

    def _mark(self, heading: str) -> DecimalMark:
        with self._placing(heading):
            return self._shown_mark(heading) or usual_mark(self.columns[heading], self.separator)

    @cached_property
    def _date_order(self) -> DateOrder | None:
        if self.date_style in ("day_first", "month_first"):
            return self.date_style
        either = (cells for cells in self.columns.values() if any(map(_may_be_either_order, cells[:_SAMPLE])))
        return shown_order(chain.from_iterable(either))

    @contextmanager
    def _placing(self, heading: str) -> Iterator[None]:
        try:
            yield
        except CellError as error:
            raise self.error(heading, error.index, str(error)) from None


def _may_be_either_order(cell: str) -> bool:
    return not cell[:4].isdecimal() and ("/" in cell or "-" in cell) and is_date(cell)


def _has_codes(cells: Sequence[str]) -> bool:
    """Whether some cell is a code, which as a number would lose its leading zeros or its last digits."""
    return re.search(r"\n(?:0\d+|\d{16,})\n", "\n" + "\n".join(cells) + "\n") is not None


def read_sheet(
    path: Path,
    sheet: str | None = None,
    dates: DateStyle | None = None,
    decimal: DecimalMark | None = None,
    expected: Collection[str] = (),
    encoding: str | None = None,
    totals: Totals | None = None,
) -> Sheet:
    """Reads the table in a CSV or XLSX file.

    `expected` are headings that help to tell the header from a title. Raises `TableError`.
    """
    return sheet_of(path.name, read_rows(path, sheet, encoding), sheet, dates, decimal, expected, encoding, totals)


def sheet_of(
    name: str,
    read: Rows,
    sheet: str | None,
    dates: DateStyle | None,
    decimal: DecimalMark | None,
    expected: Collection[str],
    encoding: str | None,
    totals: Totals | None,
    spare_rows: int = 0,
) -> Sheet:
    """The table in the rows of a file. Up to `spare_rows` rows that have too many cells are left out, with a note."""
    rows, separator, sheets, code_page, sheet_read = read
    filled = [index for index, row in enumerate(rows) if "".join(row).strip()]
    if not filled:
        raise TableError(f"{name} is empty.")
    start, has_headings = find_header(rows, filled, expected)
    header = rows[filled[start]] if has_headings else [""] * len(rows[filled[start]])
    body = filled[start + has_headings :]
    has_units = has_headings and len(body) > 1 and is_units(rows[body[0]], rows[body[1]])
    unit_row = rows[body.pop(0)] if has_units else []
    while body and rows[body[-1]][0].strip() == "```":
        body.pop()
    if not body:
        raise TableError(f"{name} has no rows below its headings.")
    width = len(header)
    if width * len(body) > MAX_CELLS:
        raise TableError(f"{name} has more than {MAX_CELLS:,} cells.")
    too_wide: list[int] = []
    for index in body:
        if len(row := rows[index]) != width:
            too_wide += [index + 1] if "".join(row[width:]).strip() else []
            if len(too_wide) > spare_rows:
                cause = (
                    f'it has {len(row)} cells for {width} headings. Put quotes around a value that holds "{separator}"'
                )
                raise TableError(f"{name}, row {index + 1}: {cause}.")
            rows[index] = row[:width] + [""] * (width - len(row))
    body = sorted(set(body) - {number - 1 for number in too_wide}) if too_wide else body
    columns: dict[str, Sequence[str]] = {}
    units = {}
    for place, written in enumerate(told_apart(header)):
        cells = [rows[index][place].strip() for index in body]
        heading = " ".join(unicodedata.normalize("NFC", written).split())
        if heading in columns:
            raise TableError(f'{name}, row {filled[start] + 1}: two columns are headed "{heading}".')
        if heading or any(cells):
            columns[heading := heading or f"Column {place + 1}"] = cells
            units[heading] = "".join(unit_row[place : place + 1]).strip()
    table = Sheet(name, columns, [index + 1 for index in body], separator, sheets, dates, decimal, units)
    if sheet is None and len(sheets) > 1:
        table.note(Note(f'The sheet "{sheet_read}" is read, as the first that holds a table.'))
    if code_page:
        table.note(_encoding_note(chain((rows[index] for index in body), rows), code_page, encoding))
    if start:
        above = [index + 1 for index in filled[:start]]
        table.note(Note(f"Left out, as a title above the table: {rows_in_words(above).lower()}."))
    if too_wide:
        table.note(Note(f"Left out, for having more cells than there are headings: {rows_in_words(too_wide).lower()}."))
    if has_units:
        table.note(Note(f"Row {filled[start + 1] + 1} is read as the units of the columns."))
    return _without_totals(table, totals)


def _encoding_note(rows: Iterable[list[str]], code_page: str, chosen: str | None) -> Note:
    cell = next((cell for row in rows if not "".join(row).isascii() for cell in row if not cell.isascii()), "")
    start = max(0, next((place for place, letter in enumerate(cell) if not letter.isascii()), 0) - 30)
    title = CODE_PAGES.get(code_page, code_page)
    text = f'The file does not name its encoding. Read as {title}, a cell says "{cell[start : start + 60].strip()}".'
    return Note(text, chosen is None, "encoding", code_page)


def _without_totals(sheet: Sheet, chosen: Totals | None) -> Sheet:
    mark = (sheet.decimal or sheet._mark_of_file) if sheet.separator else "point"
    mark = mark or ("comma" if sheet.separator == ";" else "point")
    if not (found := find_totals(list(sheet.columns.values()), sheet.row_numbers, mark)):
        return sheet
    which = rows_in_words([sheet.row_numbers[total.place] for total in found]).lower()
    cells = ", ".join(cells[found[0].place] for cells in sheet.columns.values() if cells[found[0].place])[:60]
    verb = "Kept as data, though like" if chosen == "keep" else "Left out, as"
    is_guess = chosen is None and not all(total.is_certain for total in found)
    choices = (("Leave out", "leave_out"), ("Keep as data", "keep"))
    text = f"{verb} a total or average of other rows: {which} ({cells})."
    sheet.note(Note(text, is_guess, "totals", chosen or "leave_out", choices))
    places = {total.place for total in found}
    return sheet if chosen == "keep" else sheet.only([index for index in range(len(sheet)) if index not in places])
