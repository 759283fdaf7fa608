"""Tells apart the rows of those who left a queue unserved, as the export of a telephone system has them."""

from dataclasses import replace

import numpy as np

from modeler.exchange.imported import Remark
from modeler.exchange.logs.log import NOBODY, Log, left_before


def with_unserved_apart(log: Log) -> Log:
    """Work that was ready and has an end, but no start and nobody who did it, becomes an activity of its own.

    That is only so for an activity that has starts otherwise. If it never names anybody, the case must also end there,
    since the start may just be missing.
    """
    is_named = log.resource != NOBODY
    is_telling = np.isin(log.activity, log.activity[is_named]) | (np.diff(log.case, append=-1) != 0)
    is_unserved = np.isfinite(log.scheduled) & ~log.has_start & ~is_named & is_telling
    activity, names, remarks = log.activity.copy(), list(log.activity_names), list(log.remarks)
    for number in np.intersect1d(log.activity[is_unserved], log.activity[log.has_start]).tolist():
        rows = np.flatnonzero(is_unserved & (log.activity == number))
        activity[rows] = len(names)
        names.append(left_before(names[number]))
        text = f'they were ready but have no start, so the case left the queue unserved. They are "{names[-1]}".'
        remarks.append(Remark("Assumed", f'{len(rows):,} events of "{names[number]}"', text))
    return replace(log, activity=activity, activity_names=names, remarks=remarks)
