"""Finds activities that work on several cases at once, and which cases may go together."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from modeler.exchange.logs.discovery.arrays import highest_before, members_by_key, percentile, run_starts, share
from modeler.exchange.logs.discovery.conditions.attributes import MOST_KEYS, Attribute, Attributes, Fact
from modeler.exchange.logs.discovery.conditions.divisions import Sample
from modeler.exchange.logs.discovery.routing.graph import Node, Routes
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log

_FEWEST, _FEWEST_TO_COMPARE, _SOME, _NEARLY_ALL = 5, 20, 0.05, 0.97
_AT_ONCE, _MOSTLY = 0.02, 0.8
_INTERLEAVED = 0.2
"""Batches with different keys share this much more of the time in which they gather than those with the same."""
_OVER_THE_LIMIT = 0.05
"""The share of batches that would exceed the largest total of an amount, were cases put in them regardless of it."""


@dataclass(frozen=True)
class Batches:
    """The batches of one activity."""

    rows: Indexes
    """Its work in the log, batch by batch, with the case first that was ready first."""
    firsts: Indexes
    """The place among `rows` at which each batch begins."""
    formed_at: int
    """This activity, or an earlier one since which the batches have stayed together."""
    goes_on: bool = False
    """Whether they stay together for the next activity."""
    keys: tuple[Fact, ...] = ()
    """What all the cases of a batch must have in common."""
    amount: Attribute | None = None
    """What a batch's limit applies to, such as weight, if not to the number of its cases."""

    @property
    def leaders(self) -> Indexes:
        """The row that stands for each batch."""
        return self.rows[self.firsts]

    @cached_property
    def sizes(self) -> Indexes:
        return np.diff(self.firsts, append=len(self.rows))

    @property
    def category(self) -> Attribute | None:
        """The key, if there is just one and it has categories."""
        key, *others = self.keys or (None,)
        return key if isinstance(key, Attribute) and key.categories and not others else None

    def for_members(self, values: np.ndarray) -> np.ndarray:
        """Repeats each batch's value for its rows."""
        return values.repeat(self.sizes)

    def totals(self, values: Floats) -> Floats:
        """Each batch's sum of the values of its rows."""
        return np.add.reduceat(values, self.firsts)

    def key_codes(self, log: Log) -> Indexes:
        """For each batch: a number that those with the same keys share. For a single key it is that key's category."""
        sample = Sample(log.case[self.leaders], self.leaders)
        if self.category:
            return self.category.codes[sample.cases]
        columns = np.column_stack([np.zeros(len(self.firsts)), *map(sample.values, self.keys)])
        return np.unique(columns, axis=0, return_inverse=True)[1]

    def tolerance(self, log: Log) -> float:
        """The seconds within which a batch counts as going at once."""
        return max(log.resolution, _AT_ONCE * float(np.median(log.end[self.leaders] - log.start[self.leaders])))

    def could_go(self, log: Log, enabled: Floats) -> Floats:
        """For each batch: the earliest that it plainly could have gone, from when each row of the log was `enabled`.

        That is when it was full, or had as many cases and had waited as long as nearly all short ones of its key.
        Unless most of those went then, or as their unit became free, the others were waiting for more cases.
        """
        times, start = enabled[self.rows], log.start[self.leaders]
        times = times[np.lexsort((times, self.for_members(self.firsts)))]
        first, full = times[self.firsts], times[self.firsts + self.sizes - 1]
        if self.amount:  # It may be full only once a case comes that does not fit.
            in_order = np.sort(times)
            full = np.maximum(full, in_order[in_order.searchsorted(start, "right") - 1])
        found, freed, tolerance = np.minimum(full, start), np.empty(len(start)), self.tolerance(log)
        order = np.lexsort((start, log.resource[self.leaders]))
        freed[order] = highest_before(log.resource[self.leaders[order]], log.end[self.leaders[order]])
        for at in members_by_key(self.key_codes(log)).values():
            if len(short := at[self.sizes[at] < percentile(self.sizes[at], 99)]) >= max(_FEWEST, _SOME * len(at)):
                fewest, wait = (percentile(each[short], 10) for each in (self.sizes, start - first))
                enough = times[self.firsts[at] + np.minimum(self.sizes[at], int(fewest)) - 1]
                due = np.maximum(first[at] + wait, enough)
                is_timely, is_short = start[at] <= np.maximum(due, freed[at]) + tolerance, np.isin(at, short)
                found[short] = start[short]
                follows_rule = is_timely | (share(is_timely[is_short]) >= _MOSTLY)
                found[at] = np.where(follows_rule, np.minimum(found[at], due), found[at])
        return np.asarray(found)


def find_batches(log: Log, routes: Routes, ready: Floats, attributes: Attributes) -> dict[int, Batches]:
    """By activity. Visits are then counted only where a batch is taken apart, so other counts leave `attributes`."""
    found = _simultaneous(log, ready)
    last = {activity: activity for activity in found}
    after = {before: each for each in found if (before := _only_step_before(routes, each)) in found}
    for before in [each for each in after if each not in after.values()]:
        while (activity := after.get(before)) is not None:
            if same := _kept_together(found[before], found[activity], len(log)):
                found[before], found[activity] = replace(found[before], goes_on=True), same
                last[same.formed_at] = activity
                attributes.visit_counts.pop(before, None)
            before = activity
    for activity, batches in found.items():
        if batches.formed_at == activity:
            counts = [each for at, each in attributes.visit_counts.items() if at == last[activity]]
            batches = _with_keys(log, ready, batches, [*attributes.all, *attributes.many_valued, *counts])
            found[activity] = replace(batches, amount=_limited_amount(log, batches, attributes))
    return found


def stand_for_work(log: Log, batches: dict[int, Batches]) -> Flags:
    """Marks the rows that stand for themselves or for a whole batch."""
    stands = ~np.isin(log.activity, list(batches))
    for each in batches.values():
        stands[each.leaders] = True
    return stands


def _simultaneous(log: Log, ready: Floats) -> dict[int, Batches]:
    """Work on different cases with the same resource, start and end, where that is no coincidence.

    The cases often waited for each other, or came from a batch, or the work takes another time for other cases.
    """
    order = np.lexsort((ready, log.end, log.start, log.resource, log.activity))
    is_first = run_starts(*(column[order] for column in (log.activity, log.resource, log.start, log.end)))
    leaders, firsts = order[is_first], np.flatnonzero(is_first)
    sizes = np.diff(firsts, append=len(order))
    gathered = np.maximum.reduceat(ready[order], firsts) > ready[leaders]
    seconds = log.end[leaders] - log.start[leaders]
    is_group = (sizes > 1) & (seconds > log.resolution)
    before = np.where(run_starts(log.case), -1, np.roll(log.activity, 1))[leaders]
    found: dict[int, Batches] = {}
    for activity, at in sorted(members_by_key(log.activity[leaders]).items(), key=lambda each: leaders[each[1]].min()):
        groups = at[is_group[at]]
        varies = len(np.unique(seconds[groups].round())) > max(_FEWEST, len(groups) / 10)
        is_plain = is_group[at] & (gathered[at] | np.isin(before[at], list(found)) | varies)
        if is_plain.sum() >= _FEWEST and min(sizes[groups].sum(), 2 * sizes[at][is_plain].sum()) >= sizes[at].sum() / 2:
            rows = order[firsts[at[0]] : firsts[at[-1]] + sizes[at[-1]]]
            found[activity] = Batches(rows, firsts[at] - firsts[at[0]], activity)
    return found


def _only_step_before(routes: Routes, activity: int) -> int:
    """The activity that alone leads to this one, and nowhere else, if no zone begins or ends between them. Else -1."""
    node = Node("activity", activity)
    before, *others = [source for source, target in routes.steps if target == node] or [node]
    if others or before == node or before.kind != "activity" or sum(edge[0] == before for edge in routes.steps) > 1:
        return -1
    zones = [*(each.activities for each in routes.limits), *(each.timed for each in routes.deadlines)]
    is_parted = any((before.number in each) != (activity in each) for each in zones)
    return -1 if is_parted or any(before.number in each.after for each in routes.deadlines) else before.number


def _kept_together(earlier: Batches, later: Batches, length: int) -> Batches | None:
    """The later batches with their cases in the order of the earlier ones, if they nearly all are the same."""
    places, numbers = np.full((2, length), -1)
    places[earlier.rows] = np.arange(len(earlier.rows))
    numbers[earlier.rows] = earlier.for_members(np.arange(len(earlier.firsts)))
    lowest, highest = (each.reduceat(numbers[later.rows - 1], later.firsts) for each in (np.minimum, np.maximum))
    if share((lowest == highest) & (lowest >= 0) & (earlier.sizes[lowest] == later.sizes)) < _NEARLY_ALL:
        return None
    order = np.lexsort((places[later.rows - 1], later.for_members(later.firsts)))
    return Batches(later.rows[order], later.firsts, earlier.formed_at)


def _with_keys(log: Log, ready: Floats, batches: Batches, facts: list[Fact]) -> Batches:
    """A key is the same throughout each batch, and batches of its values gather side by side.

    What only comes of the batch, such as its test result, is the same too, but those batches gather one after another.
    """
    sample, times = Sample(log.case[batches.rows], batches.rows), ready[batches.rows]
    shared = {}
    for fact in facts:
        values = sample.values(fact)
        if share(values == batches.for_members(values[batches.firsts])) >= _NEARLY_ALL:
            shared[fact] = values[batches.firsts]
    for fact, values in sorted(shared.items(), key=lambda each: -len(np.unique(each[1]))):
        codes = batches.key_codes(log)
        order = np.lexsort((log.start[batches.leaders], codes))
        before = np.empty_like(order)
        before[order] = np.roll(order, 1)
        last_before = np.maximum.reduceat(times, batches.firsts)[before]
        overlaps = batches.totals((times < batches.for_members(last_before)).astype(float)) / batches.sizes
        follows = (codes == codes[before]) & (log.start[batches.leaders] >= log.start[batches.leaders[before]])
        same, other = (overlaps[follows & each] for each in (values == values[before], values != values[before]))
        is_plain = len(other) >= _FEWEST_TO_COMPARE and other.mean() > same.sum() / max(len(same), 1) + _INTERLEAVED
        if is_plain and len(np.unique(values)) <= MOST_KEYS:
            batches = replace(batches, keys=(*batches.keys, fact))
    return batches


def _limited_amount(log: Log, batches: Batches, attributes: Attributes) -> Attribute | None:
    """The quantity whose totals stay under a ceiling that batches of the same sizes would often pass by chance."""
    codes = batches.for_members(batches.key_codes(log))
    order = np.lexsort((np.random.default_rng(0).random(len(codes)), codes))
    over = {}
    for attribute, numbers in attributes.quantities.items():
        amounts = numbers[log.case[batches.rows]]
        shuffled = np.empty_like(amounts)
        shuffled[np.argsort(codes, kind="stable")] = amounts[order]
        over[attribute] = int((batches.totals(shuffled) > np.percentile(batches.totals(amounts), 99.5)).sum())
    fewest = max(_OVER_THE_LIMIT * len(batches.firsts), 2 * _FEWEST)
    return max((each for each in over if over[each] >= fewest), key=over.__getitem__, default=None)
