"""Lengths of time that are written as 4:30, or with a unit in each cell. Everything here raises `TableError`."""

import re
from dataclasses import replace

from modeler.tables.days import first_cells
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet
from modeler.tables.units import UNIT_SECONDS, time_unit_named

_TERM = re.compile(r"(\d[\d.,]*) ?([^\W\d]+)\.?,? ?")
_CHOICES = (("Minutes:seconds", "minutes_seconds"), ("Hours:minutes", "hours_minutes"))


def holds_durations(sheet: Sheet, heading: str) -> bool:
    """Whether a column has times such as 4:30, or such as "5 min"."""
    cells = first_cells(sheet, heading)
    return sheet.kind(heading) == "clock" or 2 * sum(1 for cell in cells if _terms(cell)) > len(cells)


def duration_seconds(sheet: Sheet, heading: str) -> list[float]:
    """The lengths of time in a column that `holds_durations` and has no empty cell."""
    if sheet.kind(heading) != "clock":
        return _with_units(sheet, heading)
    cells, seconds = sheet.columns[heading], sheet.hour_seconds(heading)
    short = [index for index, cell in enumerate(cells) if cell.count(":") == 1]
    title = f"{heading} {sheet.units.get(heading, '')}".lower()
    # A spreadsheet turns 4:30 into 4:30:00, whatever was meant.
    is_lengthened = not short and max(seconds) >= 3600 and not any(time % 60 for time in seconds)
    if not (short or is_lengthened):
        return seconds
    stated = "hours_minutes" if re.search(r"\bh+(?:ours?|rs?)?:m", title) else None
    stated = stated or ("minutes_seconds" if sheet.says_minutes_seconds(heading) else None)
    stated = stated or {"hours": "hours_minutes", "minutes": "minutes_seconds"}.get(sheet.time_unit(heading) or "")
    likely = "hours_minutes" if is_lengthened else "minutes_seconds" if len(short) < len(cells) else None
    if (reading := sheet.durations or stated or likely) is None:
        question = "minutes and seconds, or hours and minutes?"
        sheet.note(Note(f'Is "{cells[0]}" in "{heading}" {question}', True, "durations", None, _CHOICES))
        raise sheet.error(
            heading, 0, f'may be {question[:-1]}. Set "durations" to "minutes_seconds" or "hours_minutes".'
        )
    text = f'"{cells[short[0] if short else 0]}" in "{heading}" is read as {reading.replace("_", " and ")}.'
    sheet.note(Note(text, not (sheet.durations or stated), "durations", reading, _CHOICES))
    for index in (short or range(len(cells))) if reading == "minutes_seconds" else ():
        seconds[index] /= 60
    return seconds


def _terms(cell: str) -> list[tuple[str, str]]:
    """The numbers and units of a text such as "1 h 30 min" or "1h30". There are none if it is anything else."""
    if len(cell) > 60:
        return []
    cell = re.sub(r"(?<=\dh)(\d\d)$", r"\1min", cell)
    # A lone "m" may be metres or months.
    terms = [(number, "min" if word == "m" else word) for number, word in _TERM.findall(cell)]
    units = [(number, unit) for number, word in terms if (unit := time_unit_named(word))]
    is_whole = len(units) == len(terms) and not _TERM.sub("", cell)
    return units if is_whole and (len(units) > 1 or not cell.endswith("m")) else []


def _with_units(sheet: Sheet, heading: str) -> list[float]:
    cells = sheet.columns[heading]
    by_cell = {cell: _terms(re.sub(r"^(\d+) ?m$", r"\1 min", cell)) for cell in set(cells)}
    if wrong := [index for index, cell in enumerate(cells) if not by_cell[cell]]:
        raise sheet.error(heading, wrong[0], 'is not a time with its unit, such as "5 min".')
    terms = [(index, *term) for index, cell in enumerate(cells) for term in by_cell[cell]]
    rows = [sheet.row_numbers[index] for index, _, _ in terms]
    written = replace(sheet, columns={heading: [number for _, number, _ in terms]}, row_numbers=rows)
    seconds = [0.0] * len(cells)
    for (index, _, unit), number in zip(terms, written.numbers(heading), strict=True):
        seconds[index] += number * UNIT_SECONDS[unit]
    return seconds
