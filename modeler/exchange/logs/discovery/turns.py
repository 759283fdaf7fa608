"""Narrows down when work joined a first-come, first-served queue after an outside delay, from its turn."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, share, under_way
from modeler.exchange.logs.discovery.jobs import Jobs, Occupancy
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST = 10
_SELDOM, _OFTEN = 0.05, 0.3
"""Of an activity's work that is ready while a unit is free: the shares that wait without a delay, and with one."""
_IN_TURN, _FAVOURED = 0.9, 0.2


class Turns(NamedTuple):
    """The work that went through one queue, in the order of its starts."""

    starts: Floats
    came_after: Floats
    """The latest time at which this or any earlier work was ready."""
    came_before: Floats
    """The earliest time at which this or any later work without a delay was ready."""
    delayed: frozenset[int]
    """The activities that have delays."""
    is_shared: bool
    """Whether work with and without delays takes turns. Otherwise the latter goes first, and is not listed."""

    def earliest(self, starts: Floats) -> Floats:
        """For work that had not started before these times: the earliest that it can have joined the queue."""
        return np.append(-np.inf, self.came_after)[np.searchsorted(self.starts, starts)]

    def latest(self, starts: Floats) -> Floats:
        """For work that started at these times: the latest that it can have joined the queue."""
        return np.append(self.came_before, np.inf)[np.searchsorted(self.starts, starts, "right")]


def find_turns(jobs: Jobs, ready: Floats, activity: Indexes, state: Occupancy, tolerance: float) -> Turns | None:
    """None if no work has a delay, or work is not taken in turn. `ready` is `jobs.enabled` by the clock."""
    finds_unit = state.idle[np.maximum(np.searchsorted(state.times, jobs.enabled) - 1, 0)] > 0
    waits = jobs.start - jobs.enabled > tolerance
    seen = {each: waits[at[finds_unit[at]]] for each, at in members_by_key(activity).items()}
    shares = {each: share(flags) for each, flags in seen.items() if len(flags) >= _FEWEST}
    delayed = frozenset(each for each, waited in shares.items() if waited > _OFTEN)
    is_delayed = np.isin(activity, list(delayed))
    is_prompt = np.isin(activity, [each for each, waited in shares.items() if waited <= _SELDOM])
    order = np.argsort(jobs.clock_start, kind="stable")
    prompt = ready[order[is_prompt[order]]]
    if not delayed or (len(prompt) and share(prompt >= np.maximum.accumulate(prompt) - tolerance) < _IN_TURN):
        return None
    is_shared = _passing(jobs, is_delayed, is_prompt) >= _FAVOURED * _passing(jobs, is_prompt, is_prompt)
    order = order[(is_delayed | is_shared)[order]]
    came_before = np.minimum.accumulate(np.where(is_prompt, ready, np.inf)[order][::-1])[::-1]
    return Turns(jobs.clock_start[order], np.maximum.accumulate(ready[order]), came_before, delayed, is_shared)


def _passing(jobs: Jobs, starts: Flags, waits: Flags) -> float:
    """The share of some jobs that started while one of some others was waiting."""
    return share(under_way(jobs.enabled[waits], jobs.start[waits], jobs.start[starts]) > 0)
