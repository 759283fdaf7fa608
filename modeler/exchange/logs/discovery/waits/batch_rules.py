"""Finds when an activity's batches go: how many cases they take, and how long a short one waits."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import evenly, members_by_key, percentile, share
from modeler.exchange.logs.discovery.resources.batches import Batches
from modeler.exchange.logs.discovery.waits.censoring import drawn_within, uncensored
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST_FULL, _FEWEST, _MOST_BATCHES, _MOST_WAITS = 3, 10, 2000, 40
_OFTEN_FULL, _OFTEN_LEFT, _NEARLY_ALL, _AS_WELL = 0.05, 0.25, 0.9, 1.05
_FEWEST_OF_KEY = 20
ANY_AMOUNT = 0.001
"""A smallest size that any load reaches."""


class BatchRule(NamedTuple):
    """When a batch goes. Sizes are in cases, or in its amount."""

    sizes: Floats
    """A sample of the most that it takes. That has one value unless the limit varies."""
    min_size: float
    """0 if there is none."""
    max_wait: float
    """The seconds after which it goes although it is not full."""
    enough: float
    """With so much it goes without that wait. 0 if it must be full."""


class Departures(NamedTuple):
    """What a log shows of an activity's batches. The first three are for each batch, the others for each case."""

    earliest: Floats
    """The last time before it went at which it could have gone, had its rule let it."""
    latest: Floats
    """When it took no more cases."""
    codes: Indexes
    """Of its keys."""
    ready: Floats
    amounts: Floats


class _Filling:
    """How batches filled up, from the time when each case joined the queue."""

    def __init__(self, batches: Batches, seen: Departures, joined: Floats) -> None:
        self._firsts, self._latest, self._loads = batches.firsts, seen.latest, batches.totals(seen.amounts)
        self.first, self.last = (each.reduceat(joined, batches.firsts) for each in (np.minimum, np.maximum))
        by_batch, by_key = (np.lexsort((joined, batches.for_members(each))) for each in (batches.firsts, seen.codes))
        self._own_times, self._own_sums = joined[by_batch], np.append(0, seen.amounts[by_batch].cumsum())
        self._times, self._sums = joined[by_key], seen.amounts[by_key].cumsum()
        self._last_places = np.maximum.reduceat(np.argsort(by_key), batches.firsts)

    def reaches(self, load: float, at: Indexes) -> Floats:
        """For these batches: when each had so much, or would have had with the cases of its key that came next."""
        if load == np.inf:
            return np.full(len(at), np.inf)
        firsts, lacking, end = self._firsts[at], load - self._loads[at], len(self._times) - 1
        within = self._own_sums[1:].searchsorted(self._own_sums[firsts] + load - 1e-6).clip(firsts, end)
        beyond = self._sums.searchsorted(self._sums[self._last_places[at]] + lacking - 1e-6).clip(max=end)
        later = np.maximum(self._times[beyond], self._latest[at])
        return np.asarray(np.where(lacking <= 0, self._own_times[within], later))


class BatchQueue:
    """The queue at which an activity forms its batches."""

    def __init__(self, batches: Batches, seen: Departures, tolerance: float, together: float) -> None:
        """Batches that go within `together` seconds share out the same cases, so that one leaves none behind."""
        self._batches, self._seen, self._tolerance, self._together = batches, seen, tolerance, together
        self._loads, self._codes = batches.totals(seen.amounts), batches.for_members(seen.codes)
        self._goes = batches.for_members(seen.latest)
        self._slack = percentile(seen.amounts, 98) if batches.amount else 1
        self._was_idle = seen.earliest >= seen.latest - tolerance
        coming = np.sort(self._codes + 1j * seen.ready)
        come, just_come = (
            coming.searchsorted(seen.codes + 1j * (seen.latest + each)) for each in (-tolerance, tolerance)
        )
        gone = np.sort(self._codes + 1j * self._goes).searchsorted(seen.codes + 1j * (seen.latest + together), "right")
        self._leaves_some, self._leaves_any = come > gone, just_come > gone
        self._has_delays = self._shows_delays()

    def _shows_delays(self) -> bool:
        """Whether batches often go without a case that seems ready, although they plainly had room for it.

        That is no delay if it only happens behind a lasting queue, in which batches wait that are already closed.
        """
        has_room = self._loads <= percentile(self._loads, 99) - self._slack
        waits = (self._seen.latest - np.maximum.reduceat(self._seen.ready, self._batches.firsts))[
            np.argsort(self._seen.latest)
        ]
        is_lasting = np.mean(np.diff(waits) ** 2) < waits.var() / 2 if waits[1:].size else False
        is_small = has_room & (self._loads <= percentile(self._loads, 10)) & (not is_lasting)
        tried = (has_room & self._was_idle, is_small, self._was_idle)
        return next((share(self._leaves_some[at]) > _OFTEN_LEFT for at in tried if at.sum() >= _FEWEST), False)

    def entries(self) -> tuple[Floats, Floats]:
        """For each case: the earliest and the latest that it joined the queue.

        With delays, that was after the last batch that went without it, and had room or had waited with a unit free.
        """
        seen = self._seen
        if not self._has_delays:
            return seen.ready, seen.ready
        has_room = np.zeros(len(self._loads), bool)
        for at in members_by_key(seen.codes).values():
            has_room[at] = ~self._limit(at)[1]
        went = np.sort(np.append((seen.codes + 1j * seen.latest)[has_room | self._was_idle], -1))
        missed = went[went.searchsorted(self._codes + 1j * (self._goes - self._together)) - 1]
        return np.maximum(np.where(missed.real == self._codes, missed.imag, -np.inf), seen.ready), self._goes

    def rules(self) -> dict[int, BatchRule]:
        """Those of the key's categories, if they plainly differ. Under -1 is the rule for all others."""
        least, most = (np.maximum(each - self._seen.ready, 0) for each in self.entries())
        joined = self._seen.ready + drawn_within(uncensored(least, most), least, most)
        filling = _Filling(self._batches, self._seen, joined)
        everyone = np.arange(len(self._loads))
        common, errors = self._rule(everyone, filling)
        if not (category := self._batches.category):
            return {-1: common}
        groups = {code: at for code, at in members_by_key(self._seen.codes).items() if len(at) >= _FEWEST_OF_KEY}
        found = {code: self._rule(at, filling) for code, at in groups.items()}
        limits = {rule.sizes.mean() for code, (rule, _) in found.items() if rule.sizes.max() <= self._loads.max()}
        has_own_limits = bool(limits) and max(limits) - min(limits) >= self._slack
        own_errors = sum(found[code][1] * len(at) for code, at in groups.items()) / len(everyone)
        if not has_own_limits and errors <= 2 * own_errors + self._tolerance:
            return {-1: common}
        rules = {code: rule for code, (rule, _) in found.items()}
        for code, rule in rules.items():
            if not has_own_limits or rule.sizes.max() > self._loads.max():
                rules[code] = rule._replace(sizes=common.sizes.max(keepdims=True) if has_own_limits else common.sizes)
        return rules if len(rules) == len(category.categories) else rules | {-1: common}

    def _limit(self, at: Indexes) -> tuple[Floats, Flags]:
        """A sample of the most that these batches can take, and whether each was full.

        Where the log shows no limit, more demand should meet none, so that is twice the largest.
        """
        loads = self._loads[at]
        limit = percentile(loads, 99.5 if self._batches.amount else 99)
        is_full, is_limited = loads > limit - self._slack, self._leaves_some[at] & (not self._has_delays)
        if is_limited.sum() >= _FEWEST and share(is_full[is_limited]) < _NEARLY_ALL and not self._batches.amount:
            return uncensored(loads, np.where(is_limited, loads, np.inf)), is_full | is_limited
        is_often_full = is_full.sum() >= min(_FEWEST_FULL, len(at)) and share(is_full) >= _OFTEN_FULL
        piles_up = is_full.sum() >= max(2 * _FEWEST_FULL, (loads == limit - 1).sum()) and limit == loads.max()
        if is_often_full or piles_up or (is_full & is_limited).sum() >= _FEWEST_FULL:
            return np.array([limit]), is_full
        return np.array([2 * loads.max()]), np.zeros(len(at), bool)

    def _rule(self, at: Indexes, filling: _Filling) -> tuple[BatchRule, float]:
        """The rule that best tells when these batches could go, and its mean error in seconds.

        A batch that had to wait for a unit shows only bounds. Of rules that do as well, the least strict is taken.
        Where the waits of short batches vary, the max wait is that which is right on average.
        """
        sizes, is_full = self._limit(at)
        if self._batches.amount and not self._has_delays:
            is_full &= self._leaves_any[at]
        taken = evenly(len(at), _MOST_BATCHES)
        at, is_full = at[taken], is_full[taken]
        earliest, latest = self._seen.earliest[at], self._seen.latest[at]
        first = filling.first[at]
        is_exact = self._was_idle[at] & ~is_full
        shown = (np.sort(each)[evenly(len(each), _MOST_WAITS)] for each in (latest - first, (latest - first)[is_exact]))
        waits = np.unique(np.concatenate([[0, (latest - first).max()], *shown]))
        is_prompted = is_exact & (filling.last[at] >= latest - self._tolerance)
        smallest = [0, *(percentile(self._loads[at], each) for each in (0, 2, 10))]
        enough = [
            percentile(self._loads[at[is_prompted]], each) for each in (2, 10, 50) if is_prompted.sum() >= _FEWEST
        ]
        # Full batches alone show no smallest size, and with one the last few cases would never go.
        shapes = [
            *((each, 0.0) for each in smallest if each < sizes.min()),
            *((0.0, each) for each in enough if each < sizes.max()),
        ]
        not_before, by = np.array(
            [[filling.reaches(each, at) for each in (low, high or np.inf)] for low, high in shapes]
        ).swapaxes(0, 1)
        due = np.minimum(np.maximum(first + waits[:, None, None], not_before), by)
        due = np.where(is_full, np.minimum(due, latest), due)
        misses = due - np.clip(due, earliest, latest)
        errors = np.abs(misses).mean(axis=2)
        best, least = np.argwhere(errors <= _AS_WELL * errors.min() + 1e-6)[0]
        min_size, at_once = shapes[least]
        is_timed = self._loads[at] < (at_once or np.inf)
        if share(np.abs(misses[best, least, is_exact & is_timed]) > self._tolerance) > 0.5:
            best = np.abs(misses[:, least, is_timed].mean(axis=1)).argmin()
        min_size = min_size or (ANY_AMOUNT if self._passes_over else 0)
        return BatchRule(sizes, min_size, float(waits[best]), at_once), float(errors[best, least])

    @cached_property
    def _passes_over(self) -> bool:
        """Whether a batch takes later cases in place of one that does not fit, as it does with a smallest size."""
        order = np.lexsort((self._goes, self._seen.ready, self._codes))
        passes = (np.diff(self._goes[order]) < -self._together) & (np.diff(self._codes[order]) == 0)
        return bool(self._batches.amount and not self._has_delays and passes.sum() > _OFTEN_FULL * len(self._loads))
