"""Narrows down when work joined a queue after an outside delay, from the work that was served around it."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, share, under_way
from modeler.exchange.logs.discovery.resources.jobs import Jobs, Occupancy
from modeler.exchange.logs.discovery.resources.priorities import Order, by_priorities
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST, _FEWEST_QUEUED, _FEWEST_PAIRS = 10, 50, 200
_SELDOM, _OFTEN = 0.05, 0.3
"""Of an activity's work that is ready while a unit is free: the shares that wait without a delay, and with one."""
_IN_TURN, _FAVOURED, _RELATED = 0.9, 0.2, 0.15


class EntryBounds(NamedTuple):
    """When work with delays can have joined one queue, by the starts there. Other work is called prompt."""

    delayed: frozenset[int]
    """The activities that have delays."""
    order: Order | None
    """The queue's order, with the delays allowed for."""
    starts: Floats
    """Rising."""
    came_after: Floats
    """For each start: delayed work that started later had not joined the queue by this time."""
    came_before: Floats
    """For each start: delayed work that started earlier had joined the queue by this time."""

    def earliest(self, starts: Floats) -> Floats:
        """For work that had not started before these times: the earliest that it can have joined the queue."""
        return np.append(-np.inf, self.came_after)[np.searchsorted(self.starts, starts)]

    def latest(self, starts: Floats) -> Floats:
        """For work that started at these times: the latest that it can have joined the queue."""
        return np.append(self.came_before, np.inf)[np.searchsorted(self.starts, starts, "right")]


def find_entry_bounds(
    jobs: Jobs, ready: Floats, activity: Indexes, state: Occupancy, order: Order | None, tolerance: float
) -> EntryBounds | None:
    """None if they show nothing. `ready` is `jobs.enabled` by the clock, and `order` is what the queue's seems."""
    by_start = np.argsort(jobs.clock_start, kind="stable")
    jobs, ready, activity = jobs.only(by_start), ready[by_start], activity[by_start]
    finds_unit = state.finds_unit(jobs, tolerance)
    waits, start, never = jobs.start - jobs.enabled, jobs.clock_start, np.full(len(ready), np.inf)
    seen = {each: waits[at[finds_unit[at]]] > tolerance for each, at in members_by_key(activity).items()}
    shares = {each: share(flags) for each, flags in seen.items() if len(flags) >= _FEWEST}
    if not (delayed := frozenset(each for each, waited in shares.items() if waited > _OFTEN)):
        return None
    is_delayed = np.isin(activity, list(delayed))
    is_prompt = np.isin(activity, [each for each, waited in shares.items() if waited <= _SELDOM])
    is_queued = is_prompt & (waits > tolerance)
    if is_queued.sum() < _FEWEST_QUEUED or (order and not (is_prompt | is_delayed).all()):
        return None  # Only prompt work can show the queue's order.
    queued = under_way(jobs.enabled[is_queued] + tolerance, jobs.start[is_queued], jobs.start) > 0
    """For each job: whether prompt work was left waiting when it started."""
    if share(queued[is_delayed]) < _FAVOURED * share(queued[is_prompt]):
        # Prompt work goes first, and the rest in turn.
        return EntryBounds(
            delayed, order, start[is_delayed], np.maximum.accumulate(ready[is_delayed]), never[is_delayed]
        )
    if share(ready[is_prompt] < np.maximum.accumulate(ready[is_prompt]) - tolerance) > 1 - _IN_TURN:
        # In no plain order, delayed work queues no longer than nearly all prompt work does.
        longest = percentile(waits[is_queued], 90)
        return EntryBounds(
            delayed, order, start, jobs.calendar.clock(np.maximum(jobs.start - longest, 0), "left"), never
        )
    if _goes_first(jobs, ready, is_delayed, is_prompt):
        first = by_priorities(tuple((each, 1) for each in sorted(delayed)))
        return EntryBounds(delayed, first, start[is_prompt], start[is_prompt], never[is_prompt])
    came_before = np.minimum.accumulate(np.where(is_prompt, ready, np.inf)[::-1])[::-1]
    return EntryBounds(delayed, None, start, np.maximum.accumulate(ready), came_before)


def _goes_first(jobs: Jobs, ready: Floats, is_delayed: Flags, is_prompt: Flags) -> bool:
    """Whether delayed work passes prompt work.

    In turn, the more time lies between the arrivals of two prompt jobs, the more delayed ones start between them.
    """
    prompt = np.flatnonzero(is_prompt)
    queued_together = jobs.enabled[prompt[1:]] < jobs.start[prompt[:-1]]
    gaps, between = (
        np.diff(ready[prompt])[queued_together],
        np.diff(is_delayed.cumsum()[prompt])[queued_together],
    )
    is_measurable = len(gaps) >= _FEWEST_PAIRS and gaps.std() > 0 and between.std() > 0
    return bool(is_measurable and np.corrcoef(gaps, between)[0, 1] < _RELATED)
