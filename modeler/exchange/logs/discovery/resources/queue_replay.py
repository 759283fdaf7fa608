"""Replays a pool's work with random stops, to find the kind and the number of them that give the waits of the log."""

from bisect import bisect_right
from heapq import heappop, heappush
from math import inf
from typing import Literal, NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.resources.jobs import Jobs, Occupancy
from modeler.exchange.logs.log import Flags, Floats

Basis = Literal["busy", "clock"]

_MOST_JOBS, _MOST_REPEATS, _MOST_STOPS = 10_000, 10, 50_000
_ROUNDS, _WIDEST = 6, 4
_EXPLAINED = 0.92
"""No stops are needed if the replay has this share of the waiting without them."""


class _Waits(NamedTuple):
    mean: float
    """Weighted by work, so that the queue's order does not change it (Kleinrock's conservation law)."""
    share: float
    """Of the jobs, which wait at all."""


def fit_stops(
    jobs: Jobs, state: Occupancy, is_prompt: Flags, lengths: Floats, guess: float, tolerance: float
) -> tuple[float, Basis] | None:
    """The mean seconds between a unit's stops, near a `guess`, at which prompt work waits as long as it did.

    They count all time, unless busy time comes far nearer to the share of the work that waited.
    """
    replay = _Replay(jobs, state, is_prompt, lengths, tolerance)
    if replay.waits(inf, "busy").mean >= _EXPLAINED * replay.logged.mean:
        return None
    fits: dict[tuple[float, Basis], float] = {}
    for basis in ("busy", "clock"):
        low, high = guess / _WIDEST, guess * _WIDEST * (1 if basis == "busy" else 2)
        for _ in range(_ROUNDS):
            waits = replay.waits(middle := (low * high) ** 0.5, basis)
            low, high = (middle, high) if waits.mean > replay.logged.mean else (low, middle)
        fits[float((low * high) ** 0.5), basis] = abs(waits.share - replay.logged.share) * (2 if basis == "busy" else 1)
    return min(fits, key=fits.__getitem__)


class _Replay:
    """Serves the jobs in turn, in working time. Work with a delay comes when it started. A short log is repeated.

    A case's next job comes as long after the one before as it did, so that a queue which smooths work still does.
    """

    def __init__(self, jobs: Jobs, state: Occupancy, is_prompt: Flags, lengths: Floats, tolerance: float) -> None:
        comes = np.where(is_prompt, jobs.enabled, jobs.start)
        order = np.argsort(comes, kind="stable")[:_MOST_JOBS]
        order = order[np.argsort(jobs.case[order], kind="stable")]
        jobs, comes, self._is_prompt = jobs.only(order), comes[order], is_prompt[order]
        self._work, self._lengths, self._tolerance = jobs.end - jobs.start, lengths, tolerance
        follows = (np.diff(jobs.case) == 0) & (comes[1:] >= jobs.calendar.working(jobs.clock_end[:-1]) - tolerance)
        self._next_after = np.append(np.where(follows, comes[1:] - jobs.start[:-1], -1), -1).tolist()
        """For each job: the seconds from its start until the one after it comes, or -1 if that comes regardless."""
        self._firsts = sorted((comes[at].item(), at) for at in np.flatnonzero(np.append(True, ~follows)).tolist())
        changes = np.flatnonzero(np.diff(state.on_duty, prepend=-1))
        self._changes, self._units = state.times[changes].tolist(), state.on_duty[changes].tolist()
        self._times = state.times[state.times <= comes.max()]
        self._on_duty = np.append(0, (np.diff(self._times) * state.on_duty[: len(self._times) - 1]).cumsum())
        """The seconds of all units up to each of `_times`."""
        self.logged = self._measured((jobs.start - comes)[None])

    def waits(self, every: float, basis: Basis) -> _Waits:
        repeats = range(min(_MOST_JOBS // len(self._work), _MOST_REPEATS))
        return self._measured(np.array([self._with_stops(every, basis, seed) for seed in repeats]))

    def _measured(self, waits: Floats) -> _Waits:
        waits, work = waits[:, self._is_prompt], self._work[self._is_prompt]
        if not work.any():
            return _Waits(0, 0)
        return _Waits(float(np.average(waits.mean(axis=0), weights=work)), float((waits > self._tolerance).mean()))

    def _with_stops(self, every: float, basis: Basis, seed: int) -> list[float]:
        """Each `every` gets the same random numbers."""
        whole = self._work.sum() if basis == "busy" else self._on_duty[-1]
        count = min(int(whole / (every + self._lengths.mean() * (basis == "clock"))), _MOST_STOPS)
        places, picks = np.random.default_rng(seed).random((count, 2)).T
        lengths = self._lengths[(picks * len(self._lengths)).astype(np.int64)]
        if basis == "busy":
            stopped = self._work.cumsum().searchsorted(places * whole)
            return self._served((self._work + np.bincount(stopped, lengths, len(self._work))).tolist(), [])
        due = np.interp(places * whole, self._on_duty, self._times)
        return self._served(self._work.tolist(), sorted(zip(due.tolist(), lengths.tolist(), strict=True), reverse=True))

    def _served(self, held: list[float], stops: list[tuple[float, float]]) -> list[float]:
        """Each job's wait. `stops` has the time and length of each that goes ahead of the queue, the latest first."""
        changes, units, now = [*self._changes, inf], [*self._units[:-1], max(self._units[-1], 1)], self._changes[0]
        ends: list[float] = []

        def next_free(time: float) -> float:
            while True:
                while ends and ends[0] <= time:
                    heappop(ends)
                if len(ends) < units[(change := bisect_right(changes, time)) - 1]:
                    return time
                time = min([changes[change], *ends[:1]])

        waits, coming = [0.0] * len(held), list(self._firsts)
        while coming:
            comes, job = heappop(coming)
            while stops and stops[-1][0] <= max(comes, now := next_free(now)):
                due, length = stops.pop()
                heappush(ends, (now := next_free(max(now, due))) + length)
            heappush(ends, (now := next_free(max(now, comes))) + held[job])
            waits[job] = now - comes
            if self._next_after[job] >= 0:
                heappush(coming, (now + self._next_after[job], job + 1))
        return waits
