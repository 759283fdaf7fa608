"""Replays a pool's work with random stops, to find the kind and the number of them that give the waits of the log."""

from bisect import bisect_right
from heapq import heappop, heappush, heapreplace
from math import inf
from random import Random
from typing import Literal, NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import latest_up_to, share
from modeler.exchange.logs.discovery.resources.jobs import Jobs, Occupancy
from modeler.exchange.logs.log import Flags, Floats

Basis = Literal["busy", "clock"]

_MOST_JOBS, _MOST_REPEATS, _MOST_STOPS = 10_000, 10, 50_000
_ROUNDS, _WIDEST, _MOST_AWAY, _STANDARD_ERRORS = 6, 4, 0.95, 3.5
_FEWEST_PROMPT = 100
_CYCLES = 5
"""The stops of an idle unit are replayed only from this many before the next job."""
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


class ReplayedWaits(NamedTuple):
    """The waits of the jobs in a few replays."""

    comes: Floats
    """When each job came, in rising working time."""
    waits: Floats
    """A row for each replay."""

    def at(self, times: Floats) -> Floats:
        """For each replay: the wait of a job that came at each of these times, or else next."""
        low, high = self.comes.searchsorted(times), self.comes.searchsorted(times, "right")
        places = low + (np.random.default_rng(0).random(len(times)) * (high - low)).astype(np.int64)
        return self.waits[:, np.minimum(places, len(self.comes) - 1)]


class HandoverReplay:
    """Replays jobs that come at other times than in the log, to find the stops that make as many queue."""

    def __init__(
        self, jobs: Jobs, comes: Floats, is_prompt: Flags, state: Occupancy, lengths: Floats, tolerance: float
    ) -> None:
        order = np.argsort(comes, kind="stable")[:_MOST_JOBS]
        self._jobs, self._comes, self._lengths, self._tolerance = jobs.only(order), comes[order], lengths, tolerance
        separate = self._jobs._replace(enabled=self._comes, case=np.arange(len(order)))
        self._replay = _Replay(separate, state, np.ones(len(order), bool), lengths, tolerance)
        self._logged, self._is_prompt = self._handovers(self._jobs.start), is_prompt[order]

    def needs_stops(self) -> bool:
        """Whether the log has more handovers than a replay without stops, beyond chance."""
        without = self._handovers(self._comes + self._replay.all_waits(inf, "clock", len(self._comes))[0])
        return bool(self._logged - without > _STANDARD_ERRORS * np.sqrt(2 * (1 - without) / len(self._comes)))

    def fit(self, most_away: float) -> float:
        """The mean seconds between a unit's stops that give the waits of prompt work, or else the log's handovers.

        Units are away for at most the share `most_away`, or twice that by the waits. Work queues no longer than it
        waited in all.
        """
        logged, prompt = self._jobs.start - self._jobs.enabled, self._is_prompt
        by_waits = (logged[prompt] > self._tolerance).sum() >= _FEWEST_PROMPT
        low, high = 0.0, min(most_away * (2 if by_waits else 1), _MOST_AWAY)
        for _ in range(_ROUNDS + by_waits):
            waits = self._replay.all_waits(self._every(away := (low + high) / 2), "clock", _MOST_JOBS * 2)
            if by_waits:
                is_too_few = waits[:, prompt].mean() < logged[prompt].mean()
            else:
                is_too_few = np.mean([self._handovers(self._comes + each) for each in waits]) < self._logged
            low, high = (away, high) if is_too_few and waits.mean() < logged.mean() else (low, away)
        return self._every((low + high) / 2)

    def waits(self, every: float) -> ReplayedWaits:
        return ReplayedWaits(self._comes, self._replay.all_waits(every, "clock", _MOST_JOBS * 4))

    def _every(self, away: float) -> float:
        return float(self._lengths.mean() * (1 - away) / away) if away else inf

    def _handovers(self, starts: Floats) -> float:
        ends = starts + self._jobs.end - self._jobs.start
        return share(starts - latest_up_to(np.zeros(len(ends), np.int64), ends, starts + 1e-3) <= self._tolerance)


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
        self._units[-1] = max(self._units[-1], 1)
        self.logged = self._measured((jobs.start - comes)[None])

    def waits(self, every: float, basis: Basis) -> _Waits:
        return self._measured(self.all_waits(every, basis))

    def all_waits(self, every: float, basis: Basis, most: int = _MOST_JOBS) -> Floats:
        """A row for each repeat, with each job's wait. There are at most `most` in all."""
        repeats = range(min(most // len(self._work), _MOST_REPEATS))
        return np.array([self._with_stops(every, basis, seed) for seed in repeats])

    def _measured(self, waits: Floats) -> _Waits:
        waits, work = waits[:, self._is_prompt], self._work[self._is_prompt]
        if not work.any():
            return _Waits(0, 0)
        return _Waits(float(np.average(waits.mean(axis=0), weights=work)), float((waits > self._tolerance).mean()))

    def _with_stops(self, every: float, basis: Basis, seed: int) -> list[float]:
        """Each `every` gets the same random numbers."""
        if basis == "clock":
            return self._served(self._work.tolist(), every, seed)
        whole = self._work.sum()
        places, picks = np.random.default_rng(seed).random((min(int(whole / every), _MOST_STOPS), 2)).T
        lengths = self._lengths[(picks * len(self._lengths)).astype(np.int64)]
        stopped = self._work.cumsum().searchsorted(places * whole)
        return self._served((self._work + np.bincount(stopped, lengths, len(self._work))).tolist(), inf, seed)

    def _served(self, held: list[float], every: float, seed: int) -> list[float]:
        """Each job's wait, where each unit stops at random after a mean time of `every`, once its work is done."""
        changes, units, lengths = self._changes, self._units, self._lengths.tolist()
        draws = [Random(seed * max(units) + unit) for unit in range(max(units))]
        due = [changes[0] + every * each.expovariate(1) for each in draws]
        free, memory = [(changes[0], unit) for unit in range(len(draws))], _CYCLES * (every + self._lengths.mean())
        waits, coming = [0.0] * len(held), list(self._firsts)
        while coming:
            comes, job = coming[0]
            freed, unit = free[0]
            change = bisect_right(changes, now := max(freed, comes)) - 1
            if units[change] <= unit:
                while change < len(units) and units[change] <= unit:
                    change += 1
                heapreplace(free, (changes[change] if change < len(units) else inf, unit))
            elif due[unit] <= now:
                begins, length = max(due[unit], comes - memory), draws[unit].choice(lengths)
                due[unit] = begins + length + every * draws[unit].expovariate(1)
                heapreplace(free, (max(begins, freed) + length, unit))
            else:
                heappop(coming)
                heapreplace(free, (now + held[job], unit))
                waits[job] = now - comes
                if self._next_after[job] >= 0:
                    heappush(coming, (now + self._next_after[job], job + 1))
        return waits
