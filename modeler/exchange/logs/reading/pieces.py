"""Joins the rows of work that was interrupted, where a log has a row for each piece."""

from dataclasses import replace

import numpy as np

from modeler.exchange.imported import Remark
from modeler.exchange.logs.log import NOBODY, Flags, Log

_FEWEST, _OFTEN, _FAR_COMMONER, _NEARLY_ALL = 20, 0.2, 5, 0.85
_SAME_MOMENT = 1.0


def with_pieces_joined(log: Log) -> Log:
    """A row is a piece if its case does the same activity next, and its resource was called away as it ended.

    Rework can look so by chance, so that must be far commoner among an activity's repeated rows than among its others.
    Work starts again each time if its last piece is nearly always the longest.
    """
    is_repeated = np.append((np.diff(log.case) == 0) & (np.diff(log.activity) == 0), False)
    is_repeated &= np.roll(log.start, -1) >= log.end
    if is_repeated.sum() < _FEWEST:
        return log
    is_piece, is_cut, remarks = np.zeros(len(log), bool), _ends_for_new_work(log), list(log.remarks)
    lengths = log.end - log.start
    for activity in np.flatnonzero(np.bincount(log.activity, is_cut & is_repeated) >= _FEWEST).tolist():
        repeated, others = ((log.activity == activity) & flags for flags in (is_repeated, ~is_repeated))
        if is_cut[repeated].mean() > max(_OFTEN, _FAR_COMMONER * is_cut[others].mean()):
            is_piece |= (pieces := repeated & is_cut)
            text = "each ends as its resource turns to new work, and is then repeated. So it is part of the next."
            remarks.append(Remark("Assumed", f'{pieces.sum():,} events of "{log.activity_names[activity]}"', text))
    firsts = np.flatnonzero(~np.roll(is_piece, 1))
    start, scheduled, suspended = log.start.copy(), log.scheduled.copy(), log.suspended.copy()
    is_short = lengths <= lengths[~is_piece][(~is_piece).cumsum() - ~is_piece]
    """Whether a piece is no longer than the last of its work."""
    short, counts = (np.bincount(log.activity, flags) for flags in (is_piece & is_short, is_piece))
    restarted = frozenset(np.flatnonzero(short > _NEARLY_ALL * counts).tolist())
    gaps = np.where(is_piece, np.roll(log.start, -1) - log.end + lengths * np.isin(log.activity, list(restarted)), 0)
    start[~is_piece], scheduled[~is_piece] = log.start[firsts], log.scheduled[firsts]
    suspended[~is_piece] = np.add.reduceat(log.suspended + gaps, firsts)
    joined = replace(log, start=start, scheduled=scheduled, suspended=suspended, restarted=restarted, remarks=remarks)
    return joined.only(~is_piece) if is_piece.any() else log


def _ends_for_new_work(log: Log) -> Flags:
    """For each row: whether its resource next started another case's work, at once and as soon as that was ready."""
    ready = np.roll(log.end, 1)
    ready[log.firsts] = log.due[log.firsts]
    order = np.lexsort((log.start, log.resource))
    one, following = order[:-1], order[1:]
    is_cut = np.zeros(len(log), bool)
    is_cut[one] = (
        (log.resource[one] == log.resource[following])
        & (log.case[one] != log.case[following])
        & (np.abs(log.start[following] - log.end[one]) <= _SAME_MOMENT)
        & (log.start[following] - np.fmax(ready, log.scheduled)[following] <= _SAME_MOMENT)
    )
    return np.asarray(is_cut & (log.resource != NOBODY))
