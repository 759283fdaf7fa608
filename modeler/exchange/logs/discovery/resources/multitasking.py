"""Shares out the time of units that have several pieces of work in hand."""

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, under_way
from modeler.exchange.logs.discovery.resources.jobs import Jobs
from modeler.exchange.logs.log import Floats, Indexes

_FEWEST, _STEADIER, _LITTLE = 100, 0.9, 0.5


def shares_attention(jobs: Jobs, people: int) -> bool:
    """Whether people take longer the more they have in hand, so that its times vary less once they are shared out."""
    lengths = jobs.end - jobs.start
    if (is_timed := lengths > 0).sum() < _FEWEST:
        return False
    own = lengths * attention(jobs, people)
    return bool(np.log(own[is_timed].clip(1e-9)).var() < _STEADIER * np.log(lengths[is_timed]).var())


def takes_up_new_work(jobs: Jobs, shares: Floats) -> bool:
    """Whether work mostly loses its time beside other work, and not before it starts."""
    return bool((jobs.start - jobs.enabled).sum() < _LITTLE * ((jobs.end - jobs.start) * (1 - shares)).sum())


def own_attention(jobs: Jobs) -> Floats:
    """As `attention`, where each person shares their time among their own jobs."""
    shares = np.ones(len(jobs.end))
    for at in members_by_key(jobs.person).values():
        shares[at] = attention(jobs.only(at), 1)
    return shares


def attention(jobs: Jobs, units: int, levels: Indexes | None = None) -> Floats:
    """For each job: the share of its time in which it had a unit. Each level shares those that higher ones leave."""
    levels = np.zeros(len(jobs.end), np.int64) if levels is None else levels
    times, set_aside = np.unique(np.append(jobs.start, jobs.end)), np.zeros(len(levels))
    left = np.full(len(times) - 1, units)
    for _, at in sorted(members_by_key(levels).items(), reverse=True):
        in_hand = under_way(jobs.start[at], jobs.end[at], times[:-1])
        lost = np.append(0, ((1 - np.minimum(1, left / np.maximum(in_hand, 1))) * np.diff(times)).cumsum())
        set_aside[at] = np.interp(jobs.end[at], times, lost) - np.interp(jobs.start[at], times, lost)
        left = np.maximum(left - in_hand, 0)
    return np.asarray(1 - set_aside / np.maximum(jobs.end - jobs.start, 1e-9))
