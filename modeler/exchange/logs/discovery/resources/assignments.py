"""Finds work that waits for one of several pools, or for those that have the skill, and what decides which."""

from collections.abc import Iterator, Sequence

import numpy as np

from modeler.exchange.logs.discovery.arrays import commonest_by_key, first_of_case, members_by_key, share
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, Attributes
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.discovery.resources.overflow import find_help
from modeler.exchange.logs.discovery.resources.pools import Assignment, Eligibility, Need, Pool
from modeler.exchange.logs.discovery.resources.skills import PoolsByCase, pools_by_case
from modeler.exchange.logs.discovery.resources.teams import FEWEST, has_separate_queues
from modeler.exchange.logs.log import Floats, Indexes, Log
from modeler.expressions.parser import format_text

_NEARLY_ALL, _MOSTLY, _USUALLY = 0.97, 0.9, 0.8


def with_assignments(
    log: Log, ready: Floats, pools: list[Pool], needs: dict[int, list[Need]], attributes: Attributes
) -> dict[int, list[Need]]:
    """If cases keep to a pool that no attribute decides, it becomes an attribute."""
    activities_of: dict[tuple[int, ...], list[int]] = {}
    for activity, its in needs.items():
        for need in (each for each in its if each.pools[1:]):
            activities_of.setdefault(need.pools, []).append(activity)
    found = {
        numbers: _assignments(log, ready, [pools[each] for each in numbers], activities, attributes)
        for numbers, activities in activities_of.items()
    }
    attributes.use(*(each.attribute for its in found.values() for each in its.values() if each.attribute))
    eligible = (each.eligibility for its in found.values() for each in its.values() if each.eligibility)
    attributes.use(*(fact for each in eligible for fact in each.division.facts))
    return {
        activity: [need._replace(assignment=found.get(need.pools, {}).get(activity)) for need in its]
        for activity, its in needs.items()
    }


def _assignments(
    log: Log, ready: Floats, teams: list[Pool], activities: list[int], attributes: Attributes
) -> dict[int, Assignment]:
    work = {each: _Work(log, ready, teams, [each]) for each in activities}
    skilled = {
        each: found for each, its in work.items() if (found := pools_by_case(log, its.rows, its.team, attributes))
    }
    found_by_skill = _Work(log, ready, teams, list(skilled)).with_eligibility(skilled) if skilled else {}
    eligible = {each: its for each, its in found_by_skill.items() if work[each].has_common_queues(its.eligibility)}
    others = {activity: its for activity, its in work.items() if activity not in eligible}
    return eligible | _to_one_team(log, ready, teams, others, attributes)


def _to_one_team(
    log: Log, ready: Floats, teams: list[Pool], work: dict[int, "_Work"], attributes: Attributes
) -> dict[int, Assignment]:
    """For activities at which each team has a queue of its own."""
    is_separate = {activity: its.has_separate_queues() for activity, its in work.items()}
    deciding = {each: work[each].decided_by(attributes.all) for each in work if is_separate[each] is not False}
    if not (deciding and (any(deciding.values()) or any(is_separate.values()) or not teams[0].numbers)):
        return {}
    whole = _Work(log, ready, teams, list(deciding))
    if helped := whole.with_overflow(attributes.all):
        return whole.with_eligibility(dict.fromkeys(deciding, helped))
    if None in deciding.values():
        label = whole.kept_team(attributes)
        deciding = {activity: attribute or label for activity, attribute in deciding.items()}
    return {each: Assignment(work[each].rows, work[each].team, attribute) for each, attribute in deciding.items()}


class _Work:
    """What several pools did, at some activities."""

    def __init__(self, log: Log, ready: Floats, teams: list[Pool], activities: list[int]) -> None:
        rows = np.concatenate([each.rows for each in teams])
        team = np.arange(len(teams)).repeat([len(each.rows) for each in teams])
        at = np.isin(log.activity[rows], activities)
        self.team, self.rows = team[at], (rows := rows[at])
        self._case, self._ready, self._start, self._end = log.case[rows], ready[rows], log.start[rows], log.end[rows]
        self._activity = log.activity[rows]
        self._names, self._cases = [each.name for each in teams], len(log.firsts)

    def has_separate_queues(self) -> bool | None:
        return has_separate_queues(self._ready, self._start, self.team)

    def has_common_queues(self, eligibility: Eligibility | None) -> bool:
        """Whether the pools that take the same cases, other than by helping out, take them from one queue."""
        assert eligibility is not None
        for group, at in members_by_key(eligibility.division.groups(Sample(self._case).values)).items():
            first, *_ = pools = eligibility.pools.get(group, (0,))
            at = at[np.isin(self.team[at], [each for each in pools if (first, each) not in eligibility.overflow])]
            if has_separate_queues(self._ready[at], self._start[at], self.team[at]):
                return False
        return True

    def decided_by(self, attributes: Sequence[Attribute]) -> Attribute | None:
        return next((attribute for attribute, _ in self._homes(attributes, _NEARLY_ALL)), None)

    def with_overflow(self, attributes: Sequence[Attribute]) -> PoolsByCase | None:
        """If an attribute decides the team, except when that is busy."""
        for attribute, home in self._homes(attributes, _USUALLY):
            if overflow := find_help(self._ready, self._start, self._end, self.team, home).overflow:
                homes = dict(sorted(zip(attribute.codes[self._case].tolist(), home.tolist(), strict=True)))
                return Division.by_category(attribute), {
                    kind: (own, *(helper for helped, helper in overflow if helped == own))
                    for kind, own in homes.items()
                }
        return None

    def with_eligibility(self, by_activity: dict[int, PoolsByCase]) -> dict[int, Assignment]:
        """Adds when pools help those that are asked first. A pool's queue is that of all the activities."""
        places, home = members_by_key(self._activity), self.team.copy()
        for activity, (division, pools) in by_activity.items():
            groups = division.groups(Sample(self._case[at := places[activity]]).values)
            for group, (first, *_) in pools.items():
                home[at[groups == group]] = first
        overflow, offered = find_help(self._ready, self._start, self._end, self.team, home)
        return {
            each: Assignment(self.rows[at], self.team[at], None, Eligibility(*by_activity[each], overflow, offered[at]))
            for each, at in places.items()
        }

    def _homes(self, attributes: Sequence[Attribute], least: float) -> Iterator[tuple[Attribute, Indexes]]:
        """The attributes by which this share of the work went to its usual team, and that team for each piece."""
        for attribute in (each for each in attributes if each.categories):
            home = commonest_by_key(kinds := attribute.codes[self._case], self.team)[kinds]
            if share(home == self.team) >= least and len(np.unique(home)) == len(self._names):
                yield attribute, home

    def kept_team(self, attributes: Attributes) -> Attribute | None:
        """Adds the team as an attribute, if cases keep to their first.

        A case that had none of this work gets one at random, which then cannot seem to be the cause of that.
        """
        first = first_of_case(self._case, self._start, self.team)[self._case]
        later = len(self._case) - len(np.unique(self._case))
        if later < FEWEST or (first != self.team).sum() > (1 - _MOSTLY) * later:
            return None
        values = np.random.default_rng(0).choice(self.team, self._cases).astype(float)
        values[self._case] = first
        label = attributes.new_label("team")
        made = Attribute(f'its label "{label}"', label, values, tuple(map(format_text, self._names)))
        attributes.all.append(made)
        return made
