"""A log's rows as cases, each a list of work with a start and an end."""

import unicodedata
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import numpy as np

from modeler.exchange.imported import Remark
from modeler.exchange.logs.columns import FINISHED, STARTED, LogColumns, require_columns
from modeler.exchange.logs.log import Log
from modeler.model.model import Model
from modeler.tables import days
from modeler.tables.afternoons import with_afternoons
from modeler.tables.dates import are_day_numbers, in_one_zone
from modeler.tables.errors import CellError, TableError
from modeler.tables.notes import Note
from modeler.tables.numbers import is_missing
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import clock_beside, with_clock_times
from modeler.tables.units import UNIT_SECONDS


class Work(NamedTuple):
    """One activity instance in an event log: when it ran, and which resource did it."""

    start: float
    """When the work began, in seconds from the log's origin."""
    end: float
    activity: str
    resource: str


def read_log(sheet: Sheet, columns: LogColumns) -> Log:
    """Reads a table's rows as an event log. Raises `TableError`."""
    case, activity, end = require_columns(sheet, columns)
    remarks: list[Remark] = []

    def remark(count: int, text: str) -> None:
        if count:
            remarks.append(Remark("Left out", f"{count:,} row{'' if count == 1 else 's'} of {sheet.name}", text))

    start, end = (
        columns.start and (clock_beside(sheet, columns.start) or columns.start),
        clock_beside(sheet, end) or end,
    )
    timed, sheet = list(dict.fromkeys(filter(None, (start, end)))), days.with_whole_days(sheet)
    for heading in timed:
        sheet = with_clock_times(sheet, heading)
    clocks = [heading for heading in timed if sheet.kind(heading) == "clock"]
    day_of = {heading: _date_heading(sheet, heading) for heading in clocks}
    if not sheet.says_minutes_seconds(end):
        dates = [days.filled_down(sheet, day).columns[day] for day in day_of.values() if day]
        # Work that ends on another date than it starts may end at an earlier hour.
        for together in [timed] if all(cells == dates[0] for cells in dates) else [[each] for each in timed]:
            sheet = with_afternoons(sheet, together, [sheet.columns[case], *dates])
    for heading, day in day_of.items():
        sheet = days.with_dates(sheet, heading, day) if day else sheet
    needed = [sheet.filled_indexes(heading) for heading in (case, activity, end)]
    if not (whole := sorted(set(needed[0]).intersection(*needed[1:]))):
        raise TableError(f'{sheet.name} has no row with a value in each of "{case}", "{activity}" and "{end}".')
    remark(len(sheet) - len(whole), "the case, the activity or the time is missing.")
    sheet = sheet.only(whole) if len(whole) < len(sheet) else sheet
    origin, starts, ends = _times(sheet, case, start, end, len(day_of) == 2 and len({*day_of.values()}) == 1)
    if (backwards := next((i for i, (a, b) in enumerate(zip(starts, ends, strict=True)) if b < a), None)) is not None:
        raise sheet.error(end, backwards, f'is before the start in "{start}".')
    resources = _names(sheet, columns.resource) if columns.resource else [""] * len(sheet)
    cases_of_rows = [key if key.isascii() else unicodedata.normalize("NFKC", key) for key in sheet.columns[case]]
    rows = list(zip(cases_of_rows, map(Work, starts, ends, _names(sheet, activity), resources), strict=True))
    if columns.transition:
        unused: Counter[str] = Counter()
        rows = list(_paired(rows, [cell.lower() for cell in sheet.columns[columns.transition]], unused))
        for why, count in unused.items():
            remark(count, why)
        if not rows:
            raise TableError(f'{sheet.name}: no row says "complete" in the column "{columns.transition}".')
    remarks += (_as_remark(sheet, note) for note in sheet.notes)
    keys, works = zip(*rows, strict=True)
    begun, ended, what, who = map(np.array, zip(*works, strict=True))
    (cases, of_case), (activities, of_activity), (people, of_who) = (
        np.unique(each, return_inverse=True) for each in (keys, what, np.append(who, ""))
    )
    count = len(rows)
    return Log(
        sheet.name, origin, of_case, of_activity, of_who[:-1] - 1, np.full(count, -1), begun * 1.0, ended * 1.0,
        np.full(count, bool(start)) | (ended > begun), np.full(count, np.nan), np.zeros(count), np.zeros(count, bool),
        cases.tolist(), activities.tolist(), people.tolist()[1:], [], np.zeros(len(cases), bool), remarks=remarks,
    ).only(np.ones(count, bool))  # fmt: skip


def cases_of(log: Log) -> list[list[Work]]:
    """The work of each case."""
    who = [*log.resource_names, ""]
    names = [log.activity_names[each] for each in log.activity], [who[each] for each in log.resource]
    works = list(map(Work, log.start.tolist(), log.end.tolist(), *names))
    return [works[first:last] for first, last in zip(log.firsts, [*log.firsts[1:], len(log)], strict=True)]


def _as_remark(sheet: Sheet, note: Note) -> Remark:
    text = note.text.removeprefix("Left out, ")
    return Remark("Assumed" if text == note.text else "Left out", sheet.name, text[0].lower() + text[1:])


def _names(sheet: Sheet, heading: str) -> list[str]:
    """A column's cells as names.

    Spellings that differ only in spaces, letter case or a full stop become the commonest of them.
    """
    usual: dict[str, str] = {}
    spelled = {}
    for cell, _ in Counter(sheet.columns[heading]).most_common():
        name = " ".join(unicodedata.normalize("NFC", cell).split())
        name = "" if is_missing(name) else name
        spelled[cell] = usual.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
    return [spelled[cell] for cell in sheet.columns[heading]]


def _times(
    sheet: Sheet, case: str, start: str | None, end: str, share_a_day: bool
) -> tuple[datetime, list[float], list[float]]:
    """Returns the log's origin, and each row's start and end in seconds. A row without a start takes no time.

    `share_a_day` says that the start and the end are times of day with no date of their own.
    """
    if sheet.kind(end) == "numbers" and not sheet.time_unit(end) and are_day_numbers(sheet.numbers(end)):
        sheet = replace(sheet, date_style="serial")
    indexes, begun = sheet.filled(start) if start else ([], sheet)
    origin, kind = Model().start_time, sheet.kind(end)
    if kind == "numbers":
        ends, given = _seconds(sheet, end, None), _seconds(begun, start, sheet.time_unit(end)) if start else []
    elif kind == "clock":
        ends, given = sheet.clock_seconds(end), begun.clock_seconds(start) if start else []
    else:
        try:
            moments = in_one_zone(sheet.zoned_dates(end) + (begun.zoned_dates(start) if start else []))
        except CellError as error:
            raise TableError(f"{sheet.name}: one of its times {error}") from None
        origin = min(moments)
        seconds = [(moment - origin).total_seconds() for moment in moments]
        ends, given = seconds[: len(sheet)], seconds[len(sheet) :]
    starts = list(ends)
    for index, time in zip(indexes, given, strict=True):
        starts[index] = time
    if share_a_day:
        ends = _ends_past_midnight(sheet, starts, ends)
    if kind == "clock" and max(starts) <= days.DAY:
        moved = _starts_past_midnight(sheet, sheet.columns[case], starts)
        starts, ends = moved, [time + new - old for time, new, old in zip(ends, moved, starts, strict=True)]
    return origin, starts, ends


def _date_heading(sheet: Sheet, clock: str) -> str | None:
    day = days.day_heading(asking := replace(sheet, notes=[]), clock, None)
    if day and sheet.kind(day) != "dates":
        raise sheet.error(day, 0, "is not a date, which the times of a log need.")
    for note in asking.notes:
        sheet.note(Note(note.text))
    return day


def _seconds(sheet: Sheet, heading: str, otherwise: str | None) -> list[float]:
    unit = sheet.time_unit(heading) or otherwise or "minutes"
    seconds = [UNIT_SECONDS[unit] * number for number in sheet.numbers(heading)]
    if max(map(abs, seconds), default=0) > 3e9:
        raise TableError(f'{sheet.name}: the numbers in "{heading}" are too large for {unit}. Write them as dates.')
    sheet.note(Note(f'The numbers in "{heading}" are {unit}.'))
    return seconds


def _ends_past_midnight(sheet: Sheet, starts: list[float], ends: list[float]) -> list[float]:
    """An end that is only a little before its start is a fault, and stays."""
    moved = [end + days.DAY * (start - end > days.DAY / 2) for start, end in zip(starts, ends, strict=True)]
    if moved != ends:
        sheet.note(Note("Work that ends at an earlier time of day than it starts is taken to run past midnight."))
    return moved


def _starts_past_midnight(sheet: Sheet, cases: Sequence[str], starts: list[float]) -> list[float]:
    """Without dates, cases follow each other as they first appear, and the rows of a case in their order."""
    rows_of: dict[str, list[int]] = {}
    for index, case in enumerate(cases):
        rows_of.setdefault(case, []).append(index)
    moved = list(starts)
    for rows, first in zip(
        rows_of.values(), days.run_on([starts[rows[0]] for rows in rows_of.values()], days.DAY / 2), strict=True
    ):
        for index, time in zip(rows, days.run_on([starts[index] for index in rows], days.DAY / 2), strict=True):
            moved[index] = time + first - starts[rows[0]]
    later = (
        "A time over 12 hours before the one above it is on the next day" if moved != starts else "All is on one day"
    )
    sheet.note(Note(f"The log has no dates. {later}."))
    return moved


def _paired(rows: list[tuple[str, Work]], transitions: list[str], unused: Counter[str]) -> Iterator[tuple[str, Work]]:
    """Merges start and completion rows: each completion with the earliest open start of its activity in its case."""
    under_way: dict[tuple[str, str], deque[Work]] = {}
    for index in sorted(range(len(rows)), key=lambda index: (rows[index][1].end, transitions[index] not in STARTED)):
        case, work = rows[index]
        begun = under_way.setdefault((case, work.activity), deque())
        if transitions[index] in STARTED:
            begun.append(work)
        elif transitions[index] in FINISHED:
            first = begun.popleft() if begun else work
            yield case, work._replace(start=first.start, resource=work.resource or first.resource)
        else:
            unused["they neither start nor complete an activity."] += 1
    unused["they start work that is never completed."] += sum(map(len, under_way.values()))
