"""Finds the afternoon among times that are written on a 12-hour clock, without AM or PM."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from modeler.tables.days import DAY, HOUR
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet

NOON = 12 * HOUR
HOUR_CHOICES = (("12-hour clock", "12_hour"), ("24-hour clock", "24_hour"))

_DAWN = 6 * HOUR
_UNMARKED = re.compile(r"(?:(.*\S) )?(\d\d?):([0-5]\d)(?::[0-5]\d(?:[.,]\d+)?)?")


def with_afternoons(sheet: Sheet, headings: Sequence[str], keys: Sequence[Sequence[str]] = ()) -> Sheet:
    """The sheet with AM or PM added to the times in these columns, if they are on a 12-hour clock.

    Times are expected to rise along a row, and down the rows that have the same date and the same cells in `keys`.
    """
    places, seconds, groups = [], [], []
    is_padded, has_early_end = True, False
    for index in range(len(sheet)):
        for heading in headings:
            if found := _UNMARKED.fullmatch(sheet.columns[heading][index]):
                if not 1 <= int(found[2]) <= 12:
                    return sheet
                places.append((heading, index))
                seconds.append(int(found[2]) * HOUR + int(found[3]) * 60)
                groups.append((found[1], *(cells[index] for cells in keys)))
                is_padded &= len(found[2]) == 2
                if len(places) > 1 and places[-2][1] == index and groups[-2] == groups[-1]:
                    has_early_end |= seconds[-2] - seconds[-1] > 2 * HOUR
        if index > 200 and not places:
            return sheet
    if (read := on_24_hours(sheet, headings[0], seconds, groups, is_padded, has_early_end)) is None:
        return sheet
    columns = {heading: list(sheet.columns[heading]) for heading in headings}
    for (heading, index), time in zip(places, read, strict=True):
        columns[heading][index] += " PM" if time % DAY >= NOON else " AM"
    return replace(sheet, columns={**sheet.columns, **columns})


def on_24_hours(
    sheet: Sheet, heading: str, seconds: list[int], groups: Sequence[Hashable], is_padded: bool, has_early_end: bool
) -> list[int] | None:
    """Times of day with the afternoon's moved by 12 hours, or None if they are on a 24-hour clock as they stand.

    Times of one group are of one day. `is_padded` says that 1:00 is written as 01:00, which speaks for 24 hours, and
    `has_early_end` that something ends before it starts, which speaks for 12.
    """
    if not seconds or not HOUR <= min(seconds) <= max(seconds) < NOON + HOUR:
        return None
    members: dict[Hashable, list[int]] = {}
    for index, group in enumerate(groups):
        members.setdefault(group, []).append(index)
    runs = [[seconds[index] for index in indexes] for indexes in members.values()]
    falls = [_passes_noon(*pair, is_padded) for run in runs for pair in pairwise(run) if pair[0] - pair[1] > HOUR]
    is_early = min(seconds) < _DAWN
    has_gap = is_early and max(seconds) >= 8 * HOUR and not any(_DAWN <= time < 8 * HOUR for time in seconds)
    is_likely = has_early_end or (2 * sum(falls) > len(falls) if is_padded else any(falls))
    is_likely |= has_gap and not is_padded and not any(run[0] < _DAWN < max(run) for run in runs)
    if not (is_likely or has_gap or (is_early and not is_padded) or sheet.hours == "12_hour"):
        return None
    reading = sheet.hours or ("12_hour" if is_likely else "24_hour")
    read = list(seconds)
    if reading == "12_hour":
        opening = min([_DAWN, *(run[0] // HOUR * HOUR for run in runs if run[0] < NOON <= max(run))])
        for indexes, run in zip(members.values(), runs, strict=True):
            for index, time in zip(indexes, _in_order(run, opening) or _by_hour(run, opening), strict=True):
                read[index] = time
    if read == seconds and not sheet.hours:
        reading = "24_hour"
    old, new = next(((old, new) for old, new in zip(seconds, read, strict=True) if old != new), (min(seconds),) * 2)
    example = f"{old // HOUR}:{old // 60 % 60:02} is {new // HOUR % 24:02}:{new // 60 % 60:02}"
    text = f'"{heading}" has no AM or PM. It is read on a {reading[:2]}-hour clock, so {example}.'
    sheet.note(Note(text, sheet.hours is None, "hours", reading, HOUR_CHOICES))
    return read if reading == "12_hour" else None


def _passes_noon(earlier: int, later: int, is_padded: bool) -> bool:
    """Whether a fall in the time is rather a step into the afternoon. With leading zeros, only a short step is."""
    return earlier - later >= 8 * HOUR if is_padded else earlier - later >= 5 * HOUR or later < _DAWN < earlier - HOUR


def _in_order(run: list[int], opening: int) -> list[int] | None:
    """Each time as the next on the dial after the one before, or None if that makes no likely day."""
    steps = [(later - earlier + HOUR) % NOON - HOUR for earlier, later in pairwise(run)]
    times = list(accumulate(steps, initial=run[0]))
    is_even = len(set(steps) - {0}) == 1
    if run[0] < opening and times[-1] < NOON:
        return [time + NOON for time in times]
    if is_even and run[0] == NOON and times[-1] - times[0] > 18 * HOUR:
        return [time - NOON for time in times]
    return times if is_even or (max(steps, default=0) <= 7 * HOUR and times[-1] <= DAY) else None


def _by_hour(run: list[int], opening: int) -> list[int]:
    """The hours before the day's first are those of the afternoon."""
    first = 7 * HOUR if opening == _DAWN and run[0] // HOUR != 6 else opening
    return [time + NOON * (time < first) for time in run]
