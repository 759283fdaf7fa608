"""A log's rows as cases, each a list of work with a start and an end."""

import unicodedata
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from modeler.exchange.imported import Remark
from modeler.exchange.logs.columns import FINISHED, STARTED, LogColumns, require_columns
from modeler.model.model import Model
from modeler.tables.errors import TableError
from modeler.tables.sheet import Sheet


class Work(NamedTuple):
    """One activity instance in an event log: when it ran, and which resource did it."""

    start: float
    """When the work began, in seconds from the log's origin."""
    end: float
    activity: str
    resource: str


@dataclass(frozen=True)
class Log:
    """An event log, read into cases."""

    name: str
    origin: datetime
    cases: list[list[Work]]
    """The work of each case. Both cases and work are in the order of their starts."""
    has_durations: bool
    remarks: list[Remark]


def read_log(sheet: Sheet, columns: LogColumns) -> Log:
    """Reads a table's rows as an event log. Raises `TableError`."""
    case, activity, end = require_columns(sheet, columns)
    remarks: list[Remark] = []

    def remark(count: int, text: str) -> None:
        if count:
            remarks.append(Remark("Left out", f"{count:,} row{'' if count == 1 else 's'} of {sheet.name}", text))

    needed = zip(sheet.columns[case], sheet.columns[activity], sheet.columns[end], strict=True)
    if not (whole := [index for index, cells in enumerate(needed) if all(cells)]):
        raise TableError(f'{sheet.name} has no row with a value in each of "{case}", "{activity}" and "{end}".')
    remark(len(sheet) - len(whole), "the case, the activity or the time is empty.")
    sheet = sheet.only(whole) if len(whole) < len(sheet) else sheet
    origin, starts, ends = _times(sheet, columns.start, end)
    if (backwards := next((i for i, (a, b) in enumerate(zip(starts, ends, strict=True)) if b < a), None)) is not None:
        raise sheet.error(end, backwards, f'is before the start in "{columns.start}".')
    resources = _names(sheet, columns.resource) if columns.resource else [""] * len(sheet)
    rows = list(zip(sheet.columns[case], map(Work, starts, ends, _names(sheet, activity), resources), strict=True))
    if columns.transition:
        unused: Counter[str] = Counter()
        rows = list(_paired(rows, [cell.lower() for cell in sheet.columns[columns.transition]], unused))
        for why, count in unused.items():
            remark(count, why)
        if not rows:
            raise TableError(f'{sheet.name}: no row says "complete" in the column "{columns.transition}".')
    by_case: dict[str, list[Work]] = {}
    for key, work in rows:
        by_case.setdefault(key, []).append(work)
    cases = sorted((sorted(case, key=lambda work: work[:2]) for case in by_case.values()), key=lambda case: case[0])
    if sheet.kind(end) == "numbers":
        remarks.append(Remark("Assumed", f'Column "{end}"', "its numbers are minutes."))
    return Log(sheet.name, origin, cases, any(work.end > work.start for _, work in rows), remarks)


def _names(sheet: Sheet, heading: str) -> list[str]:
    """A column's cells as names.

    Spellings that differ only in spaces, letter case or a full stop become the commonest of them.
    """
    usual: dict[str, str] = {}
    spelled = {}
    for cell, _ in Counter(sheet.columns[heading]).most_common():
        name = " ".join(unicodedata.normalize("NFC", cell).split())
        spelled[cell] = usual.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
    return [spelled[cell] for cell in sheet.columns[heading]]


def _times(sheet: Sheet, start: str | None, end: str) -> tuple[datetime, list[float], list[float]]:
    """Returns the log's origin, and each row's start and end in seconds. A row without a start takes no time."""
    indexes, begun = sheet.filled(start) if start else ([], sheet)
    origin, kind = Model().start_time, sheet.kind(end)
    if kind == "numbers":
        ends = [60 * minutes for minutes in sheet.numbers(end)]
        given = [60 * minutes for minutes in begun.numbers(start)] if start else []
        if max(map(abs, (*ends, *given))) > 3e9:
            raise TableError(f'{sheet.name}: the numbers in "{end}" are too large for minutes. Write them as dates.')
    elif kind == "clock":
        ends = [time.total_seconds() for time in sheet.clock_times(end)]
        given = [time.total_seconds() for time in begun.clock_times(start)] if start else []
    else:
        ended, started = sheet.dates(end, in_utc=True), begun.dates(start, in_utc=True) if start else []
        origin = min(*started, *ended, datetime.max)
        ends, given = ([(moment - origin).total_seconds() for moment in column] for column in (ended, started))
    starts = list(ends)
    for index, time in zip(indexes, given, strict=True):
        starts[index] = time
    return origin, starts, ends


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
