"""Makes pieces of work from the rows of a log that say when each was scheduled, started, suspended and so on."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from math import nan
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.log import Floats, Indexes, Progress
from modeler.exchange.logs.reading.names import coded_names, name_key


class Transition(IntEnum):
    """What an event does to a piece of work."""

    SCHEDULE = 0
    START = 1
    SUSPEND = 2
    RESUME = 3
    COMPLETE = 4
    ABORT = 5
    SKIP = 6
    ASSIGN = 7
    UNKNOWN = 8


_SPELLINGS = {
    Transition.SCHEDULE: r"schedul(e|ed)|enabled?|ready|created?|new|queued|open\.notrunning(\.ready)?",
    Transition.START: r"start(ed)?|begin|in progress|open\.running(\.inprogress)?",
    Transition.SUSPEND: r"suspend(ed)?|paused?|open\.running\.suspended",
    Transition.RESUME: r"resumed?",
    Transition.COMPLETE: r"|true|completed?|end(ed)?|finish(ed)?|done|closed|(closed\.)?completed(\.\w+)?",
    Transition.ABORT: r"false|(ate_|pi_)?abort(ed|_activity|_case)?|cancel(l?ed)?|closed\.cancelled(\.\w+)?",
    Transition.SKIP: r"withdrawn?|(auto|manual)?skip(ped)?",
    Transition.ASSIGN: r"(re)?assign(ed)?|open\.notrunning\..*",
}
"""The words of the standard and the BPAF lifecycle of XES, and everyday ones. A run's own log has true and false."""
_IN_ORDER = (Transition.SCHEDULE, Transition.START, Transition.COMPLETE)
_MOST_SPELLINGS, _OFTEN, _NEARLY_ALL, _STRAY = 20, 0.3, 0.85, 0.05
_ORDER_IN_AN_INSTANT = np.array([0, 1, 2, 2, 3, 3, 3, 3, 3])
_ROWS_AT_ONCE = 50_000
_MOST_AT_ONCE = 50
"""Among how many unfinished pieces of one activity in one case an event is matched."""


def transition_named(cell: str) -> Transition:
    word = cell.lower()
    return next((each for each, words in _SPELLINGS.items() if re.fullmatch(words, word)), Transition.UNKNOWN)


def learned_transitions(cells: Sequence[str], keys: Indexes, times: Floats) -> dict[str, Transition]:
    """What unknown words mean, if a piece of work has two or three that come in a fixed order, and ends with the last.

    Rows with the same key are of one activity in one case.
    """
    if len(spelt := set(cells)) > _MOST_SPELLINGS or Transition.UNKNOWN not in map(transition_named, spelt):
        return {}
    words, (distinct, piece) = coded_names(cells), np.unique(keys, return_inverse=True)
    first = np.full((len(words.names) + 1, len(distinct)), np.nan)
    np.fmin.at(first, (words.indexes, piece), times)
    usual = {
        word: its
        for word, its in zip(words.names, first, strict=False)
        if transition_named(word) in (*_IN_ORDER, Transition.UNKNOWN) and np.isfinite(its).mean() >= _OFTEN
    }
    order = sorted(
        usual, key=lambda word: sum(np.sign(np.nan_to_num(usual[word] - its)).sum() for its in usual.values())
    )
    found = dict(zip(order[::-1], _IN_ORDER[::-1], strict=False))
    if not 1 < len(order) <= len(_IN_ORDER) or np.isfinite(usual[order[-1]]).mean() < _NEARLY_ALL:
        return {}
    is_ordered = all(
        (usual[one] > usual[other]).sum() < _STRAY * (usual[one] < usual[other]).sum() for one, other in pairwise(order)
    )
    agrees = all(transition_named(word) in (meaning, Transition.UNKNOWN) for word, meaning in found.items())
    unknown = [word for word in order if transition_named(word) == Transition.UNKNOWN]
    return {word: found[word] for word in unknown if is_ordered and agrees}


def transitions_in(cells: Sequence[str], learned: Mapping[str, Transition]) -> Indexes:
    meanings = {name_key(word): meaning for word, meaning in learned.items()}
    by_cell = {cell: int(meanings.get(name_key(cell), transition_named(cell))) for cell in set(cells)}
    return np.fromiter(map(by_cell.__getitem__, cells), np.int64, len(cells))


class Paired(NamedTuple):
    """Pieces of work, each as the rows of its start and its end, and the rows that belong to none."""

    first: Indexes
    """The same as `last` if there is no start."""
    last: Indexes
    scheduled: Floats
    suspended: Floats
    unfinished: list[int]
    """The starts of work that is still under way when the log ends."""
    unused: dict[str, list[int]]
    """Rows that were left out, by the reason."""


@dataclass(slots=True, eq=False)
class _Begun:
    row: int
    time: float
    resource: int
    scheduled: float
    suspended: float = 0
    suspended_at: float | None = None

    def resume(self, time: float) -> None:
        if self.suspended_at is not None:
            self.suspended, self.suspended_at = self.suspended + time - self.suspended_at, None


def paired(keys: Indexes, times: Floats, transitions: Indexes, resources: Indexes, progress: Progress) -> Paired:
    """Follows the lifecycle of each piece of work. Rows with the same key are of one activity in one case."""
    order = np.lexsort((_ORDER_IN_AN_INSTANT[transitions], times, keys))
    pairing = _Pairing()
    for done in range(0, len(order), _ROWS_AT_ONCE):
        rows = order[done : done + _ROWS_AT_ONCE]
        columns = (rows, keys[rows], times[rows], transitions[rows], resources[rows])
        for event in zip(*(column.tolist() for column in columns), strict=True):
            pairing.take(*event)
        progress(done / len(order))
    pairing.close_key()
    first, last, scheduled, suspended = np.array(pairing.work, float).reshape(-1, 4).T
    return Paired(
        first.astype(np.int64), last.astype(np.int64), scheduled, suspended, pairing.unfinished, pairing.unused
    )


class _Pairing:
    """Takes the events of one key after another, each in the order of time."""

    def __init__(self) -> None:
        self.work: list[float] = []
        """Four numbers for each piece of work: the first four fields of `Paired`."""
        self.unfinished: list[int] = []
        self.unused: dict[str, list[int]] = defaultdict(list)
        self._key, self._last_end = -1, -np.inf
        self._scheduled: list[float] = []
        """When the work that has not started was scheduled, the earliest first."""
        self._begun: list[_Begun] = []

    def close_key(self) -> None:
        for begun in self._begun:
            if begun.time >= self._last_end:
                self.unfinished.append(begun.row)
            else:
                self.unused["the work is started and never completed"].append(begun.row)
        self._scheduled, self._begun, self._last_end = [], [], -np.inf

    def take(self, row: int, key: int, time: float, transition: int, resource: int) -> None:
        if key != self._key:
            self.close_key()
            self._key = key
        if transition == Transition.START or transition == Transition.RESUME:
            paused = [each for each in self._begun[-_MOST_AT_ONCE:] if each.suspended_at is not None]
            if paused:
                _doing(paused, resource, time).resume(time)
            elif transition == Transition.START or not self._begun:
                self._begun.append(_Begun(row, time, resource, self._next_scheduled()))
        elif transition == Transition.COMPLETE or (transition == Transition.ABORT and self._begun):
            self._end(row, time, resource)
        elif transition == Transition.SCHEDULE:
            self._scheduled.append(time)
        elif transition == Transition.SUSPEND:
            if running := [each for each in self._begun[-_MOST_AT_ONCE:] if each.suspended_at is None]:
                _doing(running, resource, time).suspended_at = time
        elif transition == Transition.UNKNOWN:
            self.unused["the lifecycle has no such transition"].append(row)
        elif transition != Transition.ASSIGN:
            self._next_scheduled()
            self.unused["the work is skipped, or given up before it starts"].append(row)

    def _next_scheduled(self) -> float:
        return self._scheduled.pop(0) if self._scheduled else nan

    def _end(self, row: int, time: float, resource: int) -> None:
        if self._begun:
            self._begun.remove(begun := _doing(self._begun[:_MOST_AT_ONCE], resource, time))
            begun.resume(time)
            self.work += (begun.row, row, begun.scheduled, begun.suspended)
        else:
            self.work += (row, row, self._next_scheduled(), 0)
        self._last_end = time


def _doing(begun: list[_Begun], resource: int, time: float) -> _Begun:
    """The work that an event is about: what its resource last began, or else the earliest."""
    if len(begun) == 1 or resource < 0:
        return begun[0]
    own = [each for each in begun if each.resource == resource] or begun[:1]
    return next((each for each in reversed(own) if each.time < time), own[0])
