"""An axis of dates and times, which can leave out stretches such as closed hours."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import count

import numpy as np

from modeler.analysis.results.readings import Numbers
from modeler.diagram.rendering.text_metrics import width_of
from modeler.exchange.charts.description import Clock
from modeler.exchange.charts.scales import Scale
from modeler.model.calendar_periods import MONTHS, WEEKDAYS
from modeler.model.figures import rounded
from modeler.model.opening_times import Stretch

_MINUTE, _HOUR, _DAY, _MONTH = 60, 3600, 86400, 2_629_800
_STEPS = (
    *(1, 2, 5, 15, 30),
    *(_MINUTE * each for each in (1, 2, 5, 10, 15, 30)),
    *(_HOUR * each for each in (1, 2, 3, 6, 12)),
    *(_DAY * each for each in (1, 2, 7, 14)),
    *(_MONTH * each for each in (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200)),
)
"""The seconds between two ticks."""


def format_moment(clock: Clock, time: float, length: float) -> str:
    """A time as a date that is exact enough on an axis of this length, such as "Tue 2 Jan 09:40"."""
    if (moment := clock.moment(time)) is None:
        return f"{rounded(time)} {clock.unit}"
    seconds = length * clock.unit_seconds
    day = f"{WEEKDAYS[moment.weekday()]} {moment.day} {MONTHS[moment.month - 1]}"
    day += f" {moment.year}" if seconds > 365 * _DAY else ""
    return f"{day} {moment:%H:%M:%S}" if seconds < 2 * _HOUR else f"{day} {moment:%H:%M}"


class TimeAxis:
    """Places the times of a span between two coordinates. The stretches that are left out take no room."""

    def __init__(self, clock: Clock, span: Stretch, left_out: Sequence[Stretch], left: float, right: float) -> None:
        self.clock, self.span, self.left, self.right = clock, span, left, right
        gaps = np.array(left_out, float).reshape(-1, 2).clip(*span)
        gaps = gaps[gaps[:, 1] > gaps[:, 0]]
        self.gaps = gaps if np.diff(gaps).sum() < 0.999 * (span[1] - span[0]) else gaps[:0]
        self._times = np.concatenate(([span[0]], self.gaps.ravel(), [span[1]]))
        lengths = np.diff(self._times)
        lengths[1::2] = 0
        self._length = float(lengths.sum())
        self._places = Scale(0, self._length, left, right).at(np.concatenate(([0.0], lengths.cumsum())))

    def places(self, times: Numbers) -> Numbers:
        """The coordinates of times. Those outside the span are at its ends."""
        return np.interp(times, self._times, self._places)

    def at(self, time: float) -> float:
        return float(np.interp(time, self._times, self._places))

    def time_at(self, place: float) -> float:
        return float(np.interp(place, self._places, self._times))

    def ticks(self, size: int, at_start: bool = False) -> list[tuple[float, str]]:
        """Round moments whose texts, of this size, don't touch: the coordinate and the text of each.

        A text is centred on its moment, or with `at_start` begins there.
        """
        seconds, most = self._length * self.clock.unit_seconds, max((self.right - self.left) / (4.5 * size), 1)
        step = next((step for step in _STEPS if seconds / step <= most), None)
        if len(self.gaps) and step and step > _HOUR:
            step = step if step < 3 * _HOUR or step > 2 * _DAY else _DAY if step > 3 * _HOUR else 2 * _HOUR
        if step is None or seconds < 2 or self.clock.moment(self.span[1] + step / self.clock.unit_seconds) is None:
            marked = Scale(*self.span, self.left, self.right).ticks(8 * size)
            return [(self.at(time), f"{text} {self.clock.unit}") for time, text in marked]
        moments = _round_moments(self.clock, self.span, step)
        places = self.places(np.array([self.clock.time(moment) for moment in moments])).tolist()
        # Of the moments in a stretch that is left out, the last stands for its end: Monday, not Saturday.
        by_place = dict(zip(places, moments, strict=True))
        found: list[tuple[float, str]] = []
        taken, previous = -np.inf, None
        for place, moment in by_place.items():
            if (shown := self._shown(moment, step)) is not None:
                text = _tick_text(shown, previous, step, self.span[1] * self.clock.unit_seconds > 7 * _DAY)
                width = width_of(text, size)
                if (start := place if at_start else place - width / 2) > taken:
                    found.append((place, text))
                    taken, previous = start + width + size / 2, shown
        return found

    def _shown(self, moment: datetime, step: int) -> datetime | None:
        """The moment that a tick is named after. One that is left out gives way to the end of its stretch."""
        time = self.clock.time(moment)
        at = int(self.gaps[:, 0].searchsorted(time, "right")) - 1
        if at < 0 or (time >= self.gaps[at, 1] and self.gaps[at, 1] < self.span[1]) or step >= _MONTH:
            return moment
        return None if self.gaps[at, 1] >= self.span[1] else self.clock.moment(float(self.gaps[at, 1]))


@lru_cache(maxsize=16)
def _round_moments(clock: Clock, span: Stretch, step: int) -> list[datetime]:
    first, last = (clock.moment(time) or clock.start for time in span)
    found = []
    for moment in _multiples(first, step):
        if moment > last:
            break
        found += [moment] if moment >= first else []
    return found


def _multiples(first: datetime, step: int) -> Iterator[datetime]:
    """The round moments from just before the first on. Steps of whole weeks fall on Mondays."""
    if step >= _MONTH:
        months = step // _MONTH
        start = (first.year * 12 + first.month - 1) // months * months
        return (datetime(max(month // 12, 1), month % 12 + 1, 1) for month in count(start, months))
    length = timedelta(seconds=step)
    return (datetime.min + number * length for number in count((first - datetime.min) // length))


def _tick_text(moment: datetime, previous: datetime | None, step: int, is_long: bool) -> str:
    """A tick names the day, the month or the year only where that differs from the tick before."""
    weekday, month = WEEKDAYS[moment.weekday()], MONTHS[moment.month - 1]
    if step >= 12 * _MONTH:
        return str(moment.year)
    if step >= _MONTH:
        return month if previous and previous.year == moment.year else f"{month} {moment.year}"
    if step >= 7 * _DAY:
        return f"{moment.day} {month}"
    if step >= _DAY:
        return f"{weekday} {moment.day}" + ("" if previous and previous.month == moment.month else f" {month}")
    time = f"{moment:%H:%M:%S}" if step < _MINUTE else f"{moment:%H:%M}"
    if previous and previous.date() == moment.date():
        return time
    return f"{weekday} {moment.day} {month} {time}" if is_long and not previous else f"{weekday} {time}"
