"""Guesses which columns of a log say when its work was ready, started and ended."""

import re
from itertools import pairwise

import numpy as np

from modeler.exchange.logs.log import NOBODY, Floats, Indexes, no_progress
from modeler.exchange.logs.reading.attributes import CASE_PREFIX
from modeler.exchange.logs.reading.column_sample import (
    HEADINGS,
    MANY_NAMES,
    NOT_EVENT_TIMES,
    SAMPLE,
    ColumnSample,
    kind_of,
)
from modeler.exchange.logs.reading.lifecycle import (
    Transition,
    learned_transitions,
    paired,
    transition_named,
    transitions_in,
)
from modeler.exchange.logs.reading.names import coded_exactly
from modeler.exchange.logs.reading.resource_columns import TimedRows
from modeler.exchange.logs.reading.time_columns import duration_column
from modeler.tables.days import DAY, day_heading, filled_down, first_cells, holds_only_dates
from modeler.tables.durations import holds_durations
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key

_FAULTY = 0.02
_STANDARD_TIME = "time:timestamp"
_ARRIVAL = re.compile(r"\b(arriv|offered|received)")
_OPENED = re.compile(
    r"\b(arriv|received|opened|created|submitted|raised|reported|registered|logged|ordered|placed)"
    r"|eingang|erstellt|ontvang|aangemaakt"
)
_ANSWER = re.compile(r"\b(answer|picked up|connected)")
_NO_WORK = re.compile(rf"{NOT_EVENT_TIMES.pattern}|wait|queue|delay|\b(age|sla|lead|total|standard|estimated?)\b")
_LIKE_A_TIME = re.compile(r"\d+(\D+\d+){3}")


def settle_times(sample: ColumnSample) -> None:
    """The times of the case as a whole serve only if there are no others."""
    times = [h for h in sample.times if not CASE_PREFIX.match(h)] or sample.times
    if sample.found.get("case") and sample.dates and any(map(sample.varies, times)):
        times = [h for h in times if sample.varies(h) or _starts_only_work(sample, h, times)]
    enabled = sample.named("enabled", times) if len(times) > 1 else []
    answers = [heading for heading in times if _ANSWER.search(heading_key(heading))] * (len(times) > 2)
    answers = [heading for heading in answers if set(sample.named("end", times)) - {heading}]
    if answers:  # What is called the start is then when the call came in.
        enabled += [heading for heading in sample.named("start", times) if heading not in answers]
    if not enabled and len(times) > 2:
        enabled = [heading for heading in times if _ARRIVAL.search(heading_key(heading))]
    times = [heading for heading in times if heading not in enabled] or times
    starts = answers + sample.named("start", times)
    ends = [heading for heading in sample.named("end", times) if heading not in starts]
    if not starts and sample.dates and len(times) == 2 and len(ends) != 1 and _STANDARD_TIME not in ends:
        ends = times if sample.precedes(times[0])(times[1]) else times[::-1]  # The headings do not tell them apart.
    ordered = _in_order(sample, times) if not starts and not enabled and len(times) == 3 else None
    if ordered and ends in ([], ordered[2:]):
        enabled, starts, ends = ([each] for each in ordered)
    sample.settle("end", ends)
    sample.settle("end", [heading for heading in reversed(times) if sample.dates and heading not in starts])
    sample.settle("end", starts)
    sample.settle("end", filter(_STANDARD_TIME.__eq__, sample.sheet.columns))
    unread = [h for h in sample.others if any(map(_LIKE_A_TIME.search, first_cells(sample.sheet, h)[:1]))]
    sample.settle("end", sample.named("end", unread))  # So that the error is about its cells.
    if end := sample.found.get("end"):
        sample.settle("start", starts)
        others = [h for h in times if sample.dates and len(times) == 2 and not sample.precedes(h, 0)(end)]
        sample.settle("start", filter(sample.precedes(end), others))
        sample.settle("enabled", filter(sample.precedes(sample.found.get("start") or end), enabled))


def settle_times_again(sample: ColumnSample) -> None:
    """Once the case is known, the times of cases as a whole can be told from those of their work."""
    guessed = [role for role in ("start", "end", "enabled") if sample.found.get(role, "") not in ("", *sample.chosen)]
    if sample.found.get("case") and not all(sample.varies(sample.found[role]) for role in guessed):
        for role in guessed:
            del sample.found[role]
        settle_times(sample)


def _starts_only_work(sample: ColumnSample, heading: str, times: list[str]) -> bool:
    """Whether a start is the same throughout each case because only one of its events takes time."""
    ends = [each for each in sample.named("end", times) if each != heading]
    if not (ends and sample.named("start", [heading]) and re.match(HEADINGS["end"][1], heading_key(ends[0]))):
        return False
    cells = sample.sheet.columns
    rows = zip(cells[sample.found["case"]], cells[heading], cells[ends[0]], strict=True)
    timed = [case for case, start, end in rows if start != end]
    return len(set(timed)) == len(timed)


def _in_order(sample: ColumnSample, times: list[str]) -> list[str] | None:
    """Columns of dates, if they have the same order in nearly all rows, and each varies within a case."""
    if not sample.dates or not all(map(sample.varies, times)):
        return None
    ordered = sorted(times, key=lambda later: sum(map(sample.precedes(later, _FAULTY), times)))
    return ordered if all(sample.precedes(b, _FAULTY)(a) for a, b in pairwise(ordered)) else None


def settle_duration(sample: ColumnSample) -> None:
    """A log's one time and a duration in a known unit give the other time."""
    sheet, found = sample.sheet, sample.found
    if "start" in found or found.get("transition") or not (found.get("case") and (time := found.get("end"))):
        return
    named = sample.named("duration", sample.others)
    sample.settle("duration", [h for h in named if sheet.time_unit(h) or holds_durations(sheet, h)])
    if sample.named("start", [time]):
        timed = [h for h in sample.others if sheet.time_unit(h) and not _NO_WORK.search(heading_key(h))]
        sample.settle("duration", timed if len(timed) == 1 else [])
    if found.get("duration") and time not in sample.chosen and _is_start(sample, time):
        found["start"] = found.pop("end")


def _is_start(sample: ColumnSample, time: str) -> bool:
    """By its heading, or else by whether fewer pieces of work of one case would then overlap."""
    if sample.named("start", [time]) or re.match(HEADINGS["end"][1], heading_key(time)):
        return bool(sample.named("start", [time]))
    try:
        times, lengths = sample.seconds(time), duration_column(sample.sheet, sample.found["duration"])
    except TableError:  # Reading the log will report it.
        return False
    cases = coded_exactly(sample.sheet.columns[sample.found["case"]]).indexes
    order = np.lexsort((times, cases))
    gaps, took = np.where(np.diff(cases[order]), np.inf, np.diff(times[order])), lengths.seconds[order]
    return bool((took[:-1] > gaps).sum() < (took[1:] > gaps).sum())


def timed_rows(sample: ColumnSample) -> TimedRows | None:
    """None unless the rows have starts and ends, one of which may come from the duration or from another row."""
    sheet, (start, end, duration) = sample.sheet, map(sample.found.get, ("start", "end", "duration"))
    if not (time := start or end):
        return None
    try:
        if start and end:
            starts, ends = sample.seconds(start), sample.seconds(end)
        elif duration:
            times, lengths = sample.seconds(time), duration_column(sheet, duration).seconds
            starts, ends = (times, times + lengths) if start else (times - lengths, times)
        elif (transition := sample.found.get("transition")) and sample.found.get("case"):
            starts, ends = _paired_starts(sample, transition, sample.seconds(time)), sample.seconds(time)
        else:
            return None
        day = day_heading(sheet, time, None) if kind_of(sheet, time) == "clock" else None
    except TableError:  # Reading the log will report it.
        return None
    days = DAY * coded_exactly(filled_down(sheet, day).columns[day]).indexes if day else 0
    return TimedRows(starts + days, ends + days, coded_exactly(sample.activities()).indexes)


def settle_arrival(sample: ColumnSample) -> None:
    """One time throughout each case, such as when a ticket was opened, is when its first work was ready."""
    if (
        sample.found.get("case")
        and (time := sample.found.get("start") or sample.found.get("end"))
        and sample.varies(time)
    ):
        opened = [h for h in sample.dates if _OPENED.search(heading_key(h)) and not holds_only_dates(sample.sheet, h)]
        opened = [h for h in opened if not sample.varies(h) and sample.precedes(time, _FAULTY)(h)]
        latest = [h for h in opened if all(map(sample.precedes(h), opened))]
        sample.settle("enabled", latest)


def settle_transition(sample: ColumnSample) -> None:
    sample.settle(
        "transition", (h for h in sorted(sample.others, key=lambda h: "lifecycle" not in h) if _is_lifecycle(sample, h))
    )


def settle_transition_by_order(sample: ColumnSample) -> None:
    """A column with words that are not known, as in another language, may still say "start" and then "complete"."""
    if sample.found.get("case") and sample.found.get("end") and not sample.found.get("start"):
        few = (h for h in sample.others if h not in sample.found.values() and 1 < len(sample.distinct[h]) <= MANY_NAMES)
        sample.settle("transition", (h for h in few if _learned(sample, h)))


def _keys(sample: ColumnSample) -> Indexes:
    """A number for each row, which those of one activity in one case share."""
    case, activity = (
        coded_exactly(each).indexes for each in (sample.sheet.columns[sample.found["case"]], sample.activities())
    )
    return np.asarray(case * (activity.max() + 2) + activity)


def _learned(sample: ColumnSample, heading: str) -> dict[str, Transition]:
    """From the first rows alone, since the later ones of a sample are far apart."""
    try:
        times = sample.seconds(sample.found["end"])
    except TableError:  # Reading the log will report it.
        return {}
    return learned_transitions(sample.sheet.columns[heading][:SAMPLE], _keys(sample)[:SAMPLE], times[:SAMPLE])


def _paired_starts(sample: ColumnSample, heading: str, times: Floats) -> Floats:
    """For each row that ends work: when that started, by a column's transitions. The others keep their time."""
    transitions, keys = transitions_in(sample.sheet.columns[heading], _learned(sample, heading)), _keys(sample)
    work, starts = paired(keys, times, transitions, np.full(len(keys), NOBODY), no_progress), times.copy()
    starts[work.last] = times[work.first]
    return starts


def _is_lifecycle(sample: ColumnSample, heading: str) -> bool:
    """Whether a column says what happened to the work. A row with its own start can only say how it ended."""
    cells = sample.distinct[heading] - {""}
    if len(cells) > 20 or cells & {"true", "false", "True", "False", "TRUE", "FALSE"}:
        return False
    words = [transition_named(cell) for cell in cells]
    start, end = (sample.sheet.columns.get(sample.found.get(role, "")) for role in ("start", "end"))
    if start and start != end:
        return set(words) == {Transition.COMPLETE, Transition.ABORT}
    is_known = words.count(Transition.UNKNOWN) <= len(words) / 3
    signs = Transition.COMPLETE in words, Transition.START in words, "lifecycle" in heading.lower()
    return is_known and sum(signs) >= 2
