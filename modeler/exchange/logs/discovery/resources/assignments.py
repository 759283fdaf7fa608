"""Finds work that waits for one of several pools, and not for the first that is free, and what decides which."""

from collections.abc import Sequence

import numpy as np

from modeler.exchange.logs.discovery.arrays import share
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, Attributes
from modeler.exchange.logs.discovery.resources.pools import Assignment, Need, Pool
from modeler.exchange.logs.discovery.resources.teams import (
    FEWEST,
    NEARLY_ALL,
    commonest_by_key,
    first_of_case,
    work_side_by_side,
)
from modeler.exchange.logs.log import Floats, Log
from modeler.expressions.parser import format_text

_SELDOM, _OFTEN = 0.02, 3


def with_assignments(
    log: Log, ready: Floats, pools: list[Pool], needs: dict[int, list[Need]], attributes: Attributes
) -> dict[int, list[Need]]:
    """If no attribute decides the pool, that becomes an attribute of the case."""
    activities_of: dict[tuple[int, ...], list[int]] = {}
    for activity, its in needs.items():
        for need in (each for each in its if each.pools[1:]):
            activities_of.setdefault(need.pools, []).append(activity)
    found = {
        numbers: _assignments(log, ready, [pools[each] for each in numbers], activities, attributes)
        for numbers, activities in activities_of.items()
    }
    return {
        activity: [need._replace(assignment=found.get(need.pools, {}).get(activity)) for need in its]
        for activity, its in needs.items()
    }


def _assignments(
    log: Log, ready: Floats, teams: list[Pool], activities: list[int], attributes: Attributes
) -> dict[int, Assignment | None]:
    work = {each: _Work(log, ready, teams, [each]) for each in activities}
    is_separate = {activity: its.has_separate_queues() for activity, its in work.items()}
    found = {each: work[each].by_attribute(attributes.all) for each in activities if is_separate[each] is not False}
    are_teams = any(is_separate.values()) or not teams[0].numbers
    if left := [activity for activity, assignment in found.items() if not assignment and are_teams]:
        whole = _Work(log, ready, teams, list(found)).for_whole_cases(attributes)
        for activity in (each for each in left if whole or is_separate[each]):
            found[activity] = whole or work[activity].as_attribute(attributes, f"{log.activity_names[activity]} team")
    return found


class _Work:
    """What several pools did, at some activities."""

    def __init__(self, log: Log, ready: Floats, teams: list[Pool], activities: list[int]) -> None:
        rows = np.concatenate([each.rows for each in teams])
        team = np.arange(len(teams)).repeat([len(each.rows) for each in teams])
        order = np.argsort(ready[rows], kind="stable")
        order = order[np.isin(log.activity[rows[order]], activities)]
        self._team, rows = team[order], rows[order]
        self._case, self._ready, self._start = log.case[rows], ready[rows], log.start[rows]
        self._names, self._cases = [each.name for each in teams], len(log.firsts)

    def has_separate_queues(self) -> bool | None:
        """Whether work passes that of another team far more often than that of its own. None if that is not plain."""
        if len(self._team) < FEWEST or not work_side_by_side(self._start, self._team):
            return False
        competes = (self._ready[1:] < self._start[:-1]) & (np.diff(self._ready) > 0)
        passes, is_across = np.diff(self._start) < 0, np.diff(self._team) != 0
        across, within = passes[competes & is_across], passes[competes & ~is_across]
        if len(across) >= FEWEST and share(across) <= _SELDOM:
            return False
        return True if across.sum() >= FEWEST <= len(within) and share(across) > _OFTEN * share(within) else None

    def by_attribute(self, attributes: Sequence[Attribute]) -> Assignment | None:
        for attribute in (each for each in attributes if each.categories):
            team = commonest_by_key(kinds := attribute.codes[self._case], self._team)
            if share(team[kinds] == self._team) >= NEARLY_ALL and len(np.unique(team[kinds])) == len(self._names):
                return Assignment(attribute, {kind: int(team[kind]) for kind in np.unique(kinds).tolist()})
        return None

    def for_whole_cases(self, attributes: Attributes) -> Assignment | None:
        """If cases keep to their first team."""
        is_kept = first_of_case(self._case, self._start, self._team)[self._case] == self._team
        later = len(self._case) - len(np.unique(self._case))
        keeps = later >= FEWEST and (~is_kept).sum() <= (1 - NEARLY_ALL) * later
        return self.as_attribute(attributes, "Team") if keeps else None

    def as_attribute(self, attributes: Attributes, heading: str) -> Assignment:
        """A case that had none of this work gets a team at random, which then cannot seem to be the cause of that."""
        values = np.random.default_rng(0).choice(self._team, self._cases)
        values[self._case] = first_of_case(self._case, self._start, self._team)[self._case]
        categories = tuple(map(format_text, self._names))
        attributes.all.append(
            made := Attribute(heading, attributes.new_label(heading), values.astype(float), categories)
        )
        return Assignment(made, {each: each for each in range(len(categories))})
