"""Estimates when cases arrived, where a log begins each with work for which it may have queued."""

import numpy as np

from modeler.exchange.imported import Remark
from modeler.exchange.logs.discovery.arrays import share
from modeler.exchange.logs.discovery.resources.pool_behaviour import StaffedPool
from modeler.exchange.logs.discovery.resources.staffing import Staffing
from modeler.exchange.logs.log import Floats, Indexes, Log

_FEWEST, _SOME, _NEARLY_ALL = 100, 0.1, 0.9
_MORE_REGULAR = 1.25
"""Arrivals are not random if they find a unit free this much more often than one is."""


def estimated_arrivals(log: Log, staffing: Staffing) -> tuple[Floats, list[Remark]]:
    """When each case arrived. One whose first work started just as a unit became free had come some time before."""
    is_hidden = np.zeros(len(log), bool)
    is_hidden[log.firsts] = (np.isnan(log.scheduled) & (log.end > log.start))[log.firsts]
    is_hidden &= ~np.isin(log.activity, [*staffing.batches, *staffing.fixed_times])
    arrivals, is_staffed = log.arrivals.copy(), np.zeros(len(log), bool)
    for pool in (each for each in staffing.pools if each.pool.members):
        is_staffed[pool.rows] = True
        if len(at := np.flatnonzero(is_hidden[pool.rows])) >= _FEWEST:
            at = at[np.argsort(pool.jobs.start[at], kind="stable")]
            np.minimum.at(arrivals, log.case[pool.rows[at]], _before_queue(pool, at))
    if (queued := share(arrivals < log.arrivals)) > 0:
        text = (
            f"the log shows no wait before a case's first work, but {queued:.0%} start just as a unit becomes free."
            " They are taken to have queued, so the model's cycle time includes a wait that the log's does not."
        )
        return arrivals, [Remark("Assumed", "Arrivals", text)]
    text = "a case arrives when its first work starts, as the log shows no wait before that."
    return arrivals, [Remark("Assumed", "Arrivals", text)] if share((is_hidden & is_staffed)[log.firsts]) > 0.5 else []


def _before_queue(pool: StaffedPool, at: Indexes) -> Floats:
    """The arrivals of these jobs, in order of their starts: at random in each time in which no unit was free.

    They stay at their starts if arrivals are more regular than that, or if nearly all queue, as from a backlog.
    """
    jobs, state = pool.jobs.only(at), pool.capacity.occupancy
    since = np.maximum(state.full_since(jobs.start), jobs.start[0])
    queued = since < jobs.start - 2 * pool.tolerance
    is_random = share(~queued) <= _MORE_REGULAR * state.idle_share(jobs.start[:1], jobs.start[-1:])
    if not (is_random and _SOME <= share(queued) <= _NEARLY_ALL):
        return jobs.clock_start
    places = np.flatnonzero(queued)
    ahead = np.arange(len(places)) - since[places].searchsorted(since[places])
    # The last of n random times in a stretch is at this share of it.
    shares = np.random.default_rng(0).random(len(places)) ** (1 / (ahead + 1))
    comes, latest = [], np.inf
    for begins, start, part in zip(
        *(each[::-1].tolist() for each in (since[places], jobs.start[places], shares)), strict=True
    ):
        comes.append(latest := begins + part * (min(start, max(latest, begins)) - begins))
    found = jobs.clock_start.copy()
    found[places] = jobs.calendar.clock(np.array(comes[::-1]), "right")
    return found
