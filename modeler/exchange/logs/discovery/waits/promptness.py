"""Finds work that waits only because nobody is available, although the log shows idle units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, run_starts, share
from modeler.exchange.logs.discovery.calendars import HOUR, INSTANT
from modeler.exchange.logs.discovery.resources.jobs import Jobs
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST_EXPECTED, _RARE, _SELDOM, _SOME = 30, 0.03, 0.06, 0.03
_MOST_JOBS, _SHORT = 5000, 0.1
_LATEST = HOUR / 2


class Promptness(NamedTuple):
    """For each of a pool's jobs: what the waits on its edge of the process graph show."""

    is_prompt: Flags
    """That it has no outside delay."""
    may_queue: Flags
    """That it may have none."""
    is_first: Flags
    """That the log shows no wait, as the job is its case's first event."""


def find_promptness(
    jobs: Jobs,
    ready: Floats,
    edge: Indexes,
    classes: Sequence[Indexes],
    may_pass: Flags,
    is_first: Flags,
    tolerance: float,
) -> Promptness:
    """`ready` is `jobs.enabled` by the clock. Each of `classes` is a way to sort the jobs that the queue may favour.

    An edge has no delay if some of its work hardly waits, and either it is served in turn or oldest case first within
    its class, or no work walks in past it. Work that `may_pass` a queue, as by preempting, shows nothing by walking in.
    """
    waits, is_open = jobs.clock_start - ready, jobs.calendar.contains(ready)
    passed, expected = _walk_ins(jobs, (waits <= tolerance) & ~may_pass, tolerance)
    found = Promptness(np.zeros(len(edge), bool), np.zeros(len(edge), bool), is_first)
    for at in members_by_key(edge).values():
        starts_at_once = share(waits[at] <= tolerance) >= _SOME
        is_never_passed = (usual := expected[at].sum()) >= _FEWEST_EXPECTED and passed[at].sum() <= _RARE * usual
        shortest = percentile(waits[at[is_open[at]]], 100 * _SOME)
        hardly_waits = shortest <= max(_SHORT * (jobs.start - jobs.enabled)[at].mean(), tolerance)
        is_in_turn = hardly_waits and any(
            _is_in_turn(jobs, at[:_MOST_JOBS], each, classes) for each in (ready, jobs.case)
        )
        is_prompt = is_in_turn or (starts_at_once and is_never_passed and not may_pass[at].any())
        found.is_prompt[at], found.may_queue[at] = is_prompt, is_prompt or starts_at_once
    return found


def _walk_ins(jobs: Jobs, is_at_once: Flags, tolerance: float) -> tuple[Indexes, Floats]:
    """For each job: how many started as they came while it waited, and how many do so in any such time.

    That goes on as usual during an outside delay, and never while work queues, whatever the queue's order.
    """
    walk_ins = np.sort(jobs.start[is_at_once & (jobs.since_last_end() > tolerance)])
    since, until = jobs.enabled + tolerance, np.maximum(jobs.start - tolerance, jobs.enabled + tolerance)
    passed = walk_ins.searchsorted(until) - walk_ins.searchsorted(since)
    return passed, (until - since) * len(walk_ins) / max(np.ptp(jobs.start), 1)


def _is_in_turn(jobs: Jobs, at: Indexes, turn: Floats | Indexes, classes: Sequence[Indexes]) -> bool:
    """Whether these jobs overtake one that waits with the `turn` before theirs far less often than at random waits."""
    shuffled = jobs.enabled[at] + np.random.default_rng(0).permutation((jobs.start - jobs.enabled)[at])
    for kinds in (np.zeros(len(at), np.int64), *(each[at] for each in classes)):
        seen, by_chance = (_overtakings(jobs.enabled[at], each, turn[at], kinds) for each in (jobs.start[at], shuffled))
        if by_chance >= _FEWEST_EXPECTED and seen <= _SELDOM * by_chance:
            return True
    return False


def _overtakings(enabled: Floats, start: Floats, turn: Floats | Indexes, kinds: Indexes) -> int:
    """How often a job starts while the one of its kind before it waits. Of those with one turn, the last counts."""
    order = np.lexsort((start, turn, kinds))
    follows = (np.diff(kinds[order]) == 0) & (np.diff(turn[order]) > 0)
    return int((follows & (np.diff(start[order]) < -INSTANT) & (start[order[1:]] >= enabled[order[:-1]])).sum())


def late_start(jobs: Jobs, ready: Floats) -> float:
    """For how many seconds after an opening units may not have begun on the work that waited for it."""
    openings = jobs.calendar.openings(jobs.clock_start.min(), jobs.clock_start.max())
    opening = openings.searchsorted(jobs.clock_start + INSTANT) - 1
    waited = np.flatnonzero(opening >= 0)
    waited = waited[ready[waited] < openings[opening[waited]]]
    waited = waited[np.lexsort((jobs.clock_start[waited], opening[waited], jobs.person[waited]))]
    firsts = waited[run_starts(jobs.person[waited], opening[waited])]
    lags = jobs.clock_start[firsts] - openings[opening[firsts]]
    return min(2 * percentile(lags[lags <= _LATEST], 75), _LATEST)
