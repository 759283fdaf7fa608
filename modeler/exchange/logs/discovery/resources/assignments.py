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
    has_separate_queues,
)
from modeler.exchange.logs.log import Floats, Log
from modeler.expressions.parser import format_text

_MOSTLY = 0.9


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
    return {
        activity: [need._replace(assignment=found.get(need.pools, {}).get(activity)) for need in its]
        for activity, its in needs.items()
    }


def _assignments(
    log: Log, ready: Floats, teams: list[Pool], activities: list[int], attributes: Attributes
) -> dict[int, Assignment]:
    work = {each: _Work(log, ready, teams, [each]) for each in activities}
    is_separate = {activity: its.has_separate_queues() for activity, its in work.items()}
    deciding = {each: work[each].decided_by(attributes.all) for each in activities if is_separate[each] is not False}
    if not (deciding and (any(deciding.values()) or any(is_separate.values()) or not teams[0].numbers)):
        return {}
    if None in deciding.values():
        label = _Work(log, ready, teams, list(deciding)).kept_team(attributes)
        deciding = {activity: attribute or label for activity, attribute in deciding.items()}
    return {each: Assignment(work[each].rows, work[each].team, attribute) for each, attribute in deciding.items()}


class _Work:
    """What several pools did, at some activities."""

    def __init__(self, log: Log, ready: Floats, teams: list[Pool], activities: list[int]) -> None:
        rows = np.concatenate([each.rows for each in teams])
        team = np.arange(len(teams)).repeat([len(each.rows) for each in teams])
        at = np.isin(log.activity[rows], activities)
        self.team, self.rows = team[at], (rows := rows[at])
        self._case, self._ready, self._start = log.case[rows], ready[rows], log.start[rows]
        self._names, self._cases = [each.name for each in teams], len(log.firsts)

    def has_separate_queues(self) -> bool | None:
        return has_separate_queues(self._ready, self._start, self.team)

    def decided_by(self, attributes: Sequence[Attribute]) -> Attribute | None:
        for attribute in (each for each in attributes if each.categories):
            team = commonest_by_key(kinds := attribute.codes[self._case], self.team)[kinds]
            if share(team == self.team) >= NEARLY_ALL and len(np.unique(team)) == len(self._names):
                return attribute
        return None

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
        made = Attribute("the team", attributes.new_label("team"), values, tuple(map(format_text, self._names)))
        attributes.all.append(made)
        return made
