"""Finds work that waits only because nobody is available, although the log shows idle units."""

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, run_starts, share
from modeler.exchange.logs.discovery.calendars import HOUR, INSTANT
from modeler.exchange.logs.discovery.jobs import Jobs
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST_EXPECTED, _RARE, _SOME = 30, 0.03, 0.03
_IN_TURN, _VARIED = 0.9, 0.3
_LATEST = HOUR / 2


def find_prompt(jobs: Jobs, ready: Floats, edge: Indexes, may_pass: Flags, tolerance: float) -> Flags:
    """Marks the jobs of the edges that have no outside delay. `ready` is `jobs.enabled` by the clock.

    Work that starts as it comes shows that a unit was really free. That goes on as usual during an outside delay, and
    never while work queues, whatever the queue's order. Work that `may_pass` a queue, as by preempting, shows nothing.
    """
    is_at_once = jobs.clock_start - ready <= tolerance
    walk_ins = np.sort(jobs.start[is_at_once & ~may_pass & (jobs.since_last_end() > tolerance)])
    since, until = jobs.enabled + tolerance, np.maximum(jobs.start - tolerance, jobs.enabled + tolerance)
    passed = walk_ins.searchsorted(until) - walk_ins.searchsorted(since)
    expected = (until - since) * len(walk_ins) / max(np.ptp(jobs.start), 1)
    is_prompt = np.zeros(len(edge), bool)
    for at in members_by_key(edge).values():
        is_plain = expected[at].sum() >= _FEWEST_EXPECTED and passed[at].sum() <= _RARE * expected[at].sum()
        is_prompt[at] = is_plain and share(is_at_once[at]) >= _SOME
    return is_prompt & ~may_pass


def may_queue(jobs: Jobs, ready: Floats, edge: Indexes, tolerance: float) -> Flags:
    """Marks the jobs of the edges whose waits can be queueing: some start at once, or they vary and end in turn."""
    flags, waits = np.zeros(len(edge), bool), jobs.start - jobs.enabled
    for at in members_by_key(edge).values():
        is_in_turn = share(np.diff(jobs.start[at[np.argsort(ready[at], kind="stable")]]) >= -tolerance) > _IN_TURN
        is_varied = waits[at].std() > _VARIED * waits[at].mean()
        flags[at] = share(jobs.clock_start[at] - ready[at] <= tolerance) >= _SOME or (is_in_turn and is_varied)
    return flags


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
