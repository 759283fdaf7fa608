"""Measures the cases and the work of a log, in the same way whether it is real or simulated."""

from dataclasses import dataclass, fields, replace

import numpy as np

from modeler.exchange.logs.log import Flags, Floats, Indexes, Log
from modeler.exchange.logs.validation.classes import Classes


@dataclass(frozen=True)
class Recorded:
    """What a real log records. Of a simulated one no more is used, so that both are measured alike."""

    has_starts: Flags
    """For each activity that is compared: whether its work has starts."""
    has_arrivals: bool
    """Whether the log says when the first work of a case was ready, and not only when it started."""
    durations: Floats
    """The mean seconds of each activity that is compared."""
    classes: list[Classes]
    """Those that the model has labels for."""


def recorded_in(log: Log, compared: Indexes, count: int, classes: list[Classes]) -> Recorded:
    """`compared` has the index among the `count` compared activities of each activity of the log, or -1."""
    activity = compared[log.activity] + 1
    started, durations = (_means(activity, values, count + 1)[1:] for values in (log.has_start, log.end - log.start))
    return Recorded(started > 0.5, bool(np.isfinite(log.scheduled[log.firsts]).mean() > 0.9), durations, classes)


def _means(groups: Indexes, values: Floats | Flags, count: int) -> Floats:
    return np.asarray(np.bincount(groups, values, count) / np.maximum(np.bincount(groups, None, count), 1))


@dataclass(frozen=True)
class Measures:
    """The cycle times of finished cases, and the completed work in them at the compared activities, in seconds."""

    cycle_times: Floats
    classes: Indexes
    """A row for each case, with its category of each attribute that is compared, or -1."""
    case: Indexes
    """For each piece of work, its index in `cycle_times`. It never falls."""
    activity: Indexes
    waits: Floats
    durations: Floats

    def part(self, first: int, last: int) -> "Measures":
        """Those of the cases from `first` up to `last`."""
        rows = slice(*self.case.searchsorted((first, last)))
        work = self.activity[rows], self.waits[rows], self.durations[rows]
        return Measures(self.cycle_times[first:last], self.classes[first:last], self.case[rows] - first, *work)


def pooled(runs: list[Measures]) -> Measures:
    offsets = np.cumsum([0, *(len(run.cycle_times) for run in runs[:-1])])
    runs = [replace(run, case=run.case + offset) for run, offset in zip(runs, offsets, strict=True)]
    return Measures(*(np.concatenate([getattr(run, field.name) for run in runs]) for field in fields(Measures)))


def as_recorded(log: Log, compared: Indexes, recorded: Recorded) -> Log:
    """The log without the starts of those activities for which the real one has none.

    Work starts after its changeover, for the activities whose durations are then nearer to the real ones.
    """
    if log.changeover is not None and log.changeover.any():
        activity, real = compared[log.activity] + 1, np.append(np.inf, recorded.durations)
        whole, changeover = (_means(activity, values, len(real)) for values in (log.end - log.start, log.changeover))
        start = np.minimum(log.start + log.changeover * (real < whole - changeover / 2)[activity], log.end)
        log = replace(log, start=start).only(np.ones(len(log), bool))
    is_kept = np.append(recorded.has_starts, recorded.has_starts.any() or not len(recorded.has_starts))
    is_kept = is_kept[compared[log.activity]]
    if (is_kept | (log.start == log.end)).all():
        return log
    return replace(log, start=np.where(is_kept, log.start, log.end)).only(np.ones(len(log), bool))


def arrival_times(log: Log, recorded: Recorded) -> Floats:
    return log.arrivals if recorded.has_arrivals else log.case_starts


def measured(log: Log, arrivals: Floats, is_counted: Flags, compared: Indexes, classes: list[Classes]) -> Measures:
    """Measures the cases that are counted. Work waits from the end of the last compared work in its case."""
    rows = np.flatnonzero(is_counted[log.case] & ~log.aborted & (compared[log.activity] >= 0))
    case, start, end = log.case[rows], log.start[rows], log.end[rows]
    ready = np.fmax(_last_ends(case, start, end), arrivals[case])
    cycle_times, number = (log.case_ends - arrivals)[is_counted], np.cumsum(is_counted) - 1
    kinds = np.array([each.of_cases(log) for each in classes], np.int64).reshape(-1, len(is_counted)).T[is_counted]
    return Measures(cycle_times, kinds, number[case], compared[log.activity[rows]], start - ready, end - start)


def _last_ends(case: Indexes, start: Floats, end: Floats) -> Floats:
    """For each piece of work, the latest end of another in its case that is not after its start, or else NaN."""
    times, cases = np.column_stack((start, end)).ravel(), case.repeat(2)
    order = np.lexsort((times, cases))
    is_end = order % 2 == 1
    latest = order[np.maximum.accumulate(np.where(is_end, np.arange(len(order)), 0))]
    found = np.empty(len(order))
    found[order] = np.where((latest % 2 == 1) & (cases[latest] == cases[order]), times[latest], np.nan)
    return found[::2]
