"""Removes the small overlaps and gaps that arise where a log gives one time and a duration, each rounded."""

from dataclasses import replace

import numpy as np

from modeler.exchange.logs.log import NOBODY, Floats, Indexes, Log, rounding_unit

_COARSEST = 60
"""Durations in whole hours are more likely true than rounded."""


def with_work_adjoining(log: Log, has_ends: bool) -> Log:
    """The time that comes from the duration becomes that of the adjacent work, if only rounding lies between them.

    The adjacent work is the nearest of the same case or resource. `has_ends` says that the ends are the logged times.
    A log without such overlaps stays as it is.
    """
    logged, derived = (-log.end, -log.start) if has_ends else (log.start, log.end)
    is_timed = log.end > log.start
    if not is_timed.any():
        return log
    slack = min(max(rounding_unit(logged), rounding_unit((log.end - log.start)[is_timed])), _COARSEST)
    nearest = np.array([_next_of_group(each, logged, derived - slack) for each in (log.case, log.resource)]).min(axis=0)
    if not (is_timed & (nearest < derived)).any():
        return log
    derived = np.where(is_timed & (nearest <= derived + slack), nearest, derived)
    return replace(log, start=-derived) if has_ends else replace(log, end=derived)


def _next_of_group(groups: Indexes, times: Floats, earliest: Floats) -> Floats:
    """For each entry: the first time in its group that is after its own and not before `earliest`, or inf."""
    keys = np.append(np.sort(groups + 1j * times), np.inf)
    found = keys[np.searchsorted(keys, groups + 1j * np.maximum(earliest, times + 1e-4))]
    return np.where((found.real == groups) & (groups != NOBODY), found.imag, np.inf)
