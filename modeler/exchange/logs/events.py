"""Reads the rows of a table as an event log."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple
from datetime import timedelta
from functools import reduce
from pathlib import Path
from typing import Literal

import numpy as np

from modeler.engine.reporting.waits import first_listed
from modeler.exchange.imported import Remark
from modeler.exchange.logs.columns import LogColumns, guess_columns, require_columns
from modeler.exchange.logs.log import (
    DAYS_TO,
    NOBODY,
    TOGETHER,
    Flags,
    Floats,
    Indexes,
    Log,
    Progress,
    no_progress,
    part_of,
)
from modeler.exchange.logs.reading.attributes import CASE_PREFIX, case_attributes
from modeler.exchange.logs.reading.files import open_log
from modeler.exchange.logs.reading.lifecycle import Paired, Transition, learned_transitions, paired, transitions_in
from modeler.exchange.logs.reading.names import Coded, coded_exactly, coded_names, together
from modeler.exchange.logs.reading.pieces import with_pieces_joined
from modeler.exchange.logs.reading.repairs import missing_ends, repeated_rows, with_batch_times
from modeler.exchange.logs.reading.resource_roles import RESOURCE_ROLES
from modeler.exchange.logs.reading.rounding import with_work_adjoining
from modeler.exchange.logs.reading.time_columns import EPOCH
from modeler.exchange.logs.reading.times import Times, read_times
from modeler.exchange.logs.reading.unserved import with_unserved_apart
from modeler.model.elements.base import ReadAs
from modeler.model.model import Model
from modeler.tables.errors import TableError
from modeler.tables.notes import Note, rows_in_words
from modeler.tables.sheet import Sheet

NOT_ENDED = "the work has not ended, so its case is still open"
_NO_END = "the work has no end, but cannot still be under way. It is taken to last as long as usual."

_FEW_ROWS, _FEW_OF_MANY = 3, 0.1
"""How many rows with a faulty time are left out, or what share of them. With more, the log is refused."""
_MOST_LISTED = 8
_INSTANCE = "concept:instance"
_OF_A_REPLICATION = re.compile(r"\d+-\d+")


def load_log(
    path: Path,
    how: ReadAs | None = None,
    chosen: LogColumns | None = None,
    zone: str | None = None,
    progress: Progress = no_progress,
) -> tuple[Log, LogColumns]:
    """Reads the log in a file, and returns it with its columns. Those not `chosen` are guessed. Raises `TableError`."""
    sheet = open_log(path, how or ReadAs(), part_of(progress, 0, 0.6))
    columns = guess_columns(sheet, chosen or LogColumns())
    return read_log(sheet, columns, zone, part_of(progress, 0.6, 1)), columns


def read_log(sheet: Sheet, columns: LogColumns, zone: str | None = None, progress: Progress = no_progress) -> Log:
    """Reads a table's rows as an event log, by the clock of `zone` or else its own. Raises `TableError`."""
    case_heading, activity_heading, end_heading = require_columns(sheet, columns)
    sheet = _first_replication(sheet, case_heading)
    case, activity = coded_exactly(sheet.columns[case_heading]), coded_names(sheet.columns[activity_heading])
    nobody = Coded(np.full(len(sheet), NOBODY), [])
    group = coded_names(sheet.columns[columns.group]) if columns.group else nobody
    headings = filter(None, (getattr(columns, role) for role in RESOURCE_ROLES))
    resources = {heading: coded_names(sheet.columns[heading]) for heading in headings}
    resource = reduce(together, resources.values()) if resources else nobody
    times = read_times(sheet, columns, case.indexes, zone, part_of(progress, 0.1, 0.6))
    times = with_batch_times(times, activity.indexes, resource.indexes)
    is_sound, remarks = _without_faults(sheet, times.faults)
    is_named = is_sound & (case.indexes >= 0) & (activity.indexes >= 0)
    is_whole = is_named & np.isfinite(times.end)
    is_unfinished = is_named & ~is_whole & np.isfinite(times.start)
    if not is_whole.any():
        raise TableError(
            f"{sheet.name} has no row with a value in each of "
            f'"{case_heading}", "{activity_heading}" and "{end_heading}".'
        )
    keys = _keys(sheet, case, activity)
    transitions = _transitions(sheet, columns.transition, keys, times)
    rows = np.flatnonzero(is_whole)
    repeats = repeated_rows(rows, activity.indexes, keys, times, (transitions, resource.indexes))
    rows = np.setdiff1d(rows, repeats, assume_unique=True)
    work = _work(rows, keys, times, transitions, resource.indexes, part_of(progress, 0.6, 0.85))
    if not (transitions[work.last] == Transition.COMPLETE).any():
        raise TableError(
            f'{sheet.name}: no row says "complete" in the column "{columns.transition}", and its words do not come'
            f' in pairs for each case in "{case_heading}" and activity in "{activity_heading}". Check those columns.'
        )
    is_missing = is_sound & ~is_whole & ~is_unfinished
    is_unfinished[work.unfinished] = True
    work, ends, estimated = _with_missing_ends(work, is_unfinished, times, (case, activity, resource))
    is_unfinished[estimated] = False
    unused = {
        "the case, the activity or the time is missing": np.flatnonzero(is_missing).tolist(),
        "an earlier row says the same": repeats.tolist(),
        **work.unused,
        NOT_ENDED: np.flatnonzero(is_unfinished).tolist(),
    }
    remarks += (_on_rows(sheet, rows, f"{why}.") for why, rows in unused.items() if rows)
    remarks += [_on_rows(sheet, estimated, _NO_END, "Assumed")] if estimated else []
    first, last = work.first, work.last
    starts = np.fmin(times.start[first], times.end[first])
    has_start = np.isfinite(times.start[first]) | (first != last) | (ends > starts)
    scheduled = np.minimum(np.fmin(_enabled(times.enabled[first], case.indexes[first], starts), work.scheduled), starts)
    zero = starts.min() if times.has_dates else 0
    others = [heading for heading in sheet.columns if heading not in (*astuple(columns), _INSTANCE)]
    arrivals = np.full(len(case.names), np.nan)
    np.fmin.at(arrivals, case.indexes[last], np.fmin(scheduled, starts) if times.has_dates else np.nan)
    attributes = case_attributes(sheet, others, case, arrivals)
    remarks += _unused(sheet, others, attributes.keys())
    progress(0.95)
    log = Log(
        name=sheet.name,
        origin=EPOCH + timedelta(seconds=float(zero)) if times.has_dates else Model().start_time,
        case=case.indexes[last],
        activity=activity.indexes[last],
        resource=_of_either(resource.indexes, last, first),
        group=_of_either(group.indexes, last, first),
        start=(starts - zero).round(6),
        end=(ends - zero).round(6),
        has_start=has_start & (ends > starts).any(),
        scheduled=(scheduled - zero).round(6),
        suspended=work.suspended,
        aborted=transitions[last] == Transition.ABORT,
        case_names=case.names,
        activity_names=activity.names,
        resource_names=resource.names,
        group_names=group.names,
        is_open=np.bincount(case.indexes[is_unfinished], minlength=len(case.names)) > 0,
        attributes=attributes,
        resource_columns=_columns_of_names(resources),
        has_dates=times.has_dates,
        remarks=[*remarks, *(_as_remark(sheet, note) for note in sheet.notes)],
    )
    if columns.duration and not (columns.start and columns.end):
        log = with_work_adjoining(log, bool(columns.end))
    return with_pieces_joined(with_unserved_apart(log.only(np.ones(len(log), bool))))


def _columns_of_names(resources: Mapping[str, Coded]) -> dict[str, str]:
    """The heading of each name's column. Columns that share names, as for a first and a second driver, are one."""
    found: dict[str, str] = {}
    for heading, coded in resources.items():
        names = [name for cell in coded.names for name in cell.split(TOGETHER)]
        shared = [found[name] for name in names if name in found]
        found |= dict.fromkeys(names, shared[0] if shared else heading)
    return found if len(set(found.values())) > 1 else {}


def _first_replication(sheet: Sheet, case: str) -> Sheet:
    """A run's own log may have several replications of the same days, which together would look like one busier run."""
    if case != "case_id" or not {"start_timestamp", "completed"} <= sheet.columns.keys():
        return sheet
    cells = sheet.columns[case]
    if not (_OF_A_REPLICATION.fullmatch(cells[0]) and _OF_A_REPLICATION.fullmatch(cells[-1])):
        return sheet
    prefix = cells[0].partition("-")[0] + "-"
    if len(rows := [row for row, cell in enumerate(cells) if cell.startswith(prefix)]) < len(sheet):
        sheet.note(Note("Left out, as they repeat the same days: all replications but the first."))
    return sheet.only(rows)


def _without_faults(sheet: Sheet, faults: Mapping[int, tuple[str, str]]) -> tuple[Flags, list[Remark]]:
    """Which rows are sound, and a remark on each kind of fault. Raises `TableError` if too many rows have one."""
    rows_by_fault: dict[tuple[str, str], list[int]] = {}
    for row in sorted(faults):
        rows_by_fault.setdefault(faults[row], []).append(row)
    if len(faults) > max(min(_FEW_ROWS, len(sheet) / 2), _FEW_OF_MANY * len(sheet)):
        (heading, cause), rows = max(rows_by_fault.items(), key=lambda item: len(item[1]))
        many = f" In all, {len(faults):,} of {len(sheet):,} rows have such faults." if len(faults) > 1 else ""
        raise sheet.error(heading, rows[0], cause + many)
    is_sound = np.ones(len(sheet), bool)
    is_sound[list(faults)] = False
    return is_sound, [
        _on_rows(sheet, rows, f'in "{heading}", "{sheet.columns[heading][rows[0]][:60]}" {cause}')
        for (heading, cause), rows in rows_by_fault.items()
    ]


def _keys(sheet: Sheet, case: Coded, activity: Coded) -> Indexes:
    """A number that rows share if they can be of the same piece of work."""
    keys = case.indexes * len(activity.names) + activity.indexes
    if _INSTANCE in sheet.columns and len((instance := coded_exactly(sheet.columns[_INSTANCE])).names) > 0:
        finer = keys * (len(instance.names) + 1) + instance.indexes
        if instance.indexes.min() >= 0 and len(np.unique(finer)) < len(finer):
            return finer
    return keys


def _work(rows: Indexes, keys: Indexes, times: Times, transitions: Indexes, who: Indexes, progress: Progress) -> Paired:
    """The pieces of work in some rows. Each row is one, unless work has several rows for the steps of its lifecycle."""
    has_start = np.isfinite(times.start[rows])
    if ((transitions[rows] == Transition.COMPLETE) | ((transitions[rows] == Transition.ABORT) & has_start)).all():
        return Paired(rows, rows, np.full(len(rows), np.nan), np.zeros(len(rows)), [], {})
    found = paired(keys[rows], times.end[rows], transitions[rows], who[rows], progress)
    return found._replace(
        first=rows[found.first],
        last=rows[found.last],
        unfinished=rows[found.unfinished].tolist(),
        unused={why: np.sort(rows[each]).tolist() for why, each in found.unused.items()},
    )


def _transitions(sheet: Sheet, heading: str | None, keys: Indexes, times: Times) -> Indexes:
    cells = sheet.columns[heading] if heading else [""] * len(sheet)
    if learned := learned_transitions(cells, keys, times.end):
        meanings = ", ".join(f'"{word}" as {meaning.name.lower()}' for word, meaning in learned.items())
        sheet.note(Note(f'By the order in which they come, the words in "{heading}" are read thus: {meanings}.'))
    return transitions_in(cells, learned)


def _with_missing_ends(
    work: Paired, is_unfinished: Flags, times: Times, columns: tuple[Coded, Coded, Coded]
) -> tuple[Paired, Floats, list[int]]:
    """The work with the unfinished rows that only lack their end, the end of each piece, and those rows.

    `columns` are of the case, the activity and the resource.
    """
    if not len(unfinished := np.flatnonzero(is_unfinished)):
        return work, times.end[work.last], []
    rows, ends = np.append(work.first, unfinished), np.append(times.end[work.last], np.full(len(unfinished), np.nan))
    case, activity, resource = (each.indexes[rows] for each in columns)
    ends = missing_ends(case, activity, resource, np.fmin(times.start, times.end)[rows], ends)
    added = unfinished[np.isfinite(ends[len(work.first) :])]
    whole = work._replace(
        first=np.append(work.first, added),
        last=np.append(work.last, added),
        scheduled=np.append(work.scheduled, np.full(len(added), np.nan)),
        suspended=np.append(work.suspended, np.zeros(len(added))),
    )
    return whole, ends[np.isfinite(ends)], added.tolist()


def _enabled(times: Floats, case: Indexes, starts: Floats) -> Floats:
    """Where each case has one time when ready throughout, that is its arrival, and says nothing of its later work."""
    earliest, begins = np.full((2, case.max() + 1), np.nan)
    np.fmin.at(earliest, case, times)
    if np.isnan(earliest).all() or (times > earliest[case]).any():
        return times
    np.fmin.at(begins, case, starts)
    return np.where(starts == begins[case], earliest[case], np.nan)


def _of_either(indexes: Indexes, rows: Indexes, otherwise: Indexes) -> Indexes:
    return np.where(indexes[rows] == NOBODY, indexes[otherwise], indexes[rows])


def _on_rows(sheet: Sheet, rows: Sequence[int], why: str, kind: Literal["Left out", "Assumed"] = "Left out") -> Remark:
    return Remark(kind, f"{rows_in_words([sheet.row_numbers[row] for row in rows])} of {sheet.name}", why)


def _unused(sheet: Sheet, headings: list[str], attributes: Collection[str]) -> list[Remark]:
    """A remark on the columns without a role that are no attribute, and that no note explains, as one does a date's."""
    notes = " ".join(note.text for note in sheet.notes)
    plain = (each for each in headings if not CASE_PREFIX.match(each) and any(sheet.columns[each]))
    unused = [f'"{each}"' for each in plain if not {each, DAYS_TO + each} & {*attributes} and f'"{each}"' not in notes]
    listed = first_listed(unused, _MOST_LISTED)
    text = f"these columns have no role and vary within a case, so they are not used: {listed}."
    return [Remark("Assumed", sheet.name, text)] if unused else []


def _as_remark(sheet: Sheet, note: Note) -> Remark:
    text = note.text.removeprefix("Left out, ")
    return Remark("Assumed" if text == note.text else "Left out", sheet.name, text[0].lower() + text[1:])
