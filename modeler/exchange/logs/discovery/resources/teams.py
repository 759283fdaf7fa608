"""Finds teams that do the same activities for different cases, as for a region, and so have separate queues."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from modeler.exchange.imported import Names
from modeler.exchange.logs.discovery.arrays import commonest_by_key, first_of_case, members_by_key, pair_counts, share
from modeler.exchange.logs.discovery.conditions.attributes import Attributes, category_of
from modeler.exchange.logs.discovery.resources.pools import Need, Pool, main_work, name_of_pool, stem_of
from modeler.exchange.logs.discovery.resources.skills import MOST_NAMED, groups_by_skill, periods_of
from modeler.exchange.logs.log import Floats, Indexes, Log

FEWEST = 30
_FEWEST_OF_MEMBER, _MOST_MEMBERS, _MOST_KINDS = 12, 1000, 60
_OWN, _KNOWN, _SIDE_BY_SIDE = 0.88, 0.8, 0.4
_LINKED = 0.6
"""A member belongs with a kind of case that it meets at least this share as often as by chance."""
_SELDOM, _OFTEN, _LONGEST = 0.02, 3, 28


class _Kinds(NamedTuple):
    """A way to sort cases."""

    of_case: Indexes
    names: list[str]
    """The values of a column, with "" for none. Empty if cases are sorted by who did their first work."""


def with_teams(
    log: Log, ready: Floats, pools: list[Pool], needs: dict[int, list[Need]], attributes: Attributes
) -> tuple[list[Pool], dict[int, list[Need]]]:
    """Divides the pools whose members differ in their cases or skills. A need for one is then for any of its parts."""
    several = {each for need in chain(*needs.values()) if need.units > 1 for each in need.pools}
    shared = {each for need in chain(*needs.values()) if need.pools[1:] for each in need.pools}
    stems = Counter(stem_of(member) for pool in pools for member in pool.members)
    columns = list(filter(None, map(_kinds_in, attributes.columns.values())))
    found: list[Pool] = []
    numbers, names = [], Names()
    for number, pool in enumerate(pools):
        may_divide = number not in several and len(pool.members) > 1 and len(np.unique(pool.person)) <= _MOST_MEMBERS
        teams = _by_skills(log, pool, attributes, stems) if may_divide else [pool]
        if may_divide and number not in shared and not teams[1:]:
            teams = _teams(log, ready, pool, columns, stems)
        numbers.append(range(len(found), len(found) + len(teams)))
        found += [replace(each, name=names.take(each.name)) for each in teams]
    return found, {
        activity: [need._replace(pools=tuple(chain(*(numbers[each] for each in need.pools)))) for need in its]
        for activity, its in needs.items()
    }


def _kinds_in(column: np.ndarray) -> _Kinds | None:
    cells = column.tolist() if column.dtype == object else np.nan_to_num(column, nan=np.inf).tolist()
    if not 1 < len(places := {value: place for place, value in enumerate(dict.fromkeys(cells))}) <= _MOST_KINDS:
        return None
    names = [each if isinstance(each, str) else category_of(each) for each in places]
    return _Kinds(np.array([places[cell] for cell in cells]), names)


def _teams(log: Log, ready: Floats, pool: Pool, columns: list[_Kinds], stems: Counter[str]) -> list[Pool]:
    person = np.unique(pool.person, return_inverse=True)[1]
    case, start = log.case[pool.rows], log.start[pool.rows]
    is_first = first_of_case(case, start, np.arange(len(case)))[case] == np.arange(len(case))
    by_first = [_Kinds(first_of_case(case, start, person), [])] * bool((~is_first).sum() >= FEWEST)
    for kinds in (*columns, *by_first):
        kind = kinds.of_case[case]
        team = _team_of_work(person, kind, kinds.names.index("") if "" in kinds.names else None)
        if team is None or not _work_side_by_side(start, team):
            continue
        words = [_usual_kinds(kinds.names, kind, at) for at in members_by_key(team).values()]
        teams = _divided(log, pool, team, words, stems)
        # Single people may just keep the cases that they took from a common queue.
        is_common = (
            not kinds.names or has_separate_queues(ready[pool.rows][is_first], start[is_first], team[is_first]) is False
        )
        if min(len(each.members) for each in teams) >= (2 if is_common else 1):
            return teams
    return [pool]


def _by_skills(log: Log, pool: Pool, attributes: Attributes, stems: Counter[str]) -> list[Pool]:
    """Work that names nobody, or an outsider, stays with the group that does most."""
    at = np.flatnonzero(np.isin(pool.person, pool.numbers))
    person = np.unique(pool.person[at], return_inverse=True)[1]
    if not len(at) or not (found := groups_by_skill(log, pool.rows[at], person, attributes)):
        return [pool]
    team = np.full(len(pool.rows), np.bincount(found[0]).argmax())
    team[at] = found[0]
    return _divided(log, pool, team, found[1], stems)


def _divided(log: Log, pool: Pool, team: Indexes, words: list[str], stems: Counter[str]) -> list[Pool]:
    """A team whose members' names have nothing in common is named by its `words` and the pool's main activity."""
    people, person = np.unique(pool.person, return_inverse=True)
    of_member = dict(zip(people.tolist(), commonest_by_key(person, team).tolist(), strict=True))
    activity, teams = main_work(log, pool.rows), []
    for (number, at), purpose in zip(members_by_key(team).items(), words, strict=True):
        members = [name for each, name in zip(pool.numbers, pool.members, strict=True) if of_member.get(each) == number]
        work = purpose if purpose and len(purpose + activity) > _LONGEST else f"{purpose} {activity}".strip()
        name = name_of_pool(log, members or [""], work, stems)
        teams.append(Pool(name, members, pool.rows[at], pool.person[at]))
    return teams


def _team_of_work(person: Indexes, kinds: Indexes, blank: int | None) -> Indexes | None:
    """The team of each piece of work, if members and kinds of cases fall into several that hardly mix.

    The kind `blank` is that of cases without a value.
    """
    counts = pair_counts(person, kinds)
    totals = counts.sum(axis=1, keepdims=True)
    linked = (counts >= _LINKED * totals * counts.mean(axis=0) * len(counts) / len(person)) & (counts > 1)
    linked &= (totals >= _FEWEST_OF_MEMBER) & (counts.sum(axis=0) >= _FEWEST_OF_MEMBER)
    linked &= np.arange(linked.shape[1]) != blank
    graph = sparse.block_array([[None, sparse.csr_array(linked)], [sparse.csr_array(linked.T), None]])
    of_person, of_kind = np.split(connected_components(graph)[1], [len(counts)])
    is_known = linked.any(axis=1)[person] & linked.any(axis=0)[kinds]
    if share(is_known) < _KNOWN or share((of_person[person] == of_kind[kinds])[is_known]) < _OWN:
        return None
    teams, sizes = np.unique_counts(of_person[person[is_known]])
    if not 1 < len(teams) <= _MOST_KINDS or sizes.min() < FEWEST:
        return None
    team = np.where(linked.any(axis=1)[person], of_person[person], of_kind[kinds])
    return np.searchsorted(teams, np.where(np.isin(team, teams), team, teams[sizes.argmax()]))


def _work_side_by_side(start: Floats, team: Indexes) -> bool:
    """Whether teams work in the same hours and weeks. Shifts, and staff who follow each other, do not."""
    for period in periods_of(start):
        counts = pair_counts(team, period)
        own, others = (
            each / np.maximum(each.sum(axis=1, keepdims=True), 1) for each in (counts, counts.sum(axis=0) - counts)
        )
        if np.minimum(own, others).sum(axis=1).min() < _SIDE_BY_SIDE:
            return False
    return True


def has_separate_queues(ready: Floats, start: Floats, team: Indexes) -> bool | None:
    """Whether work passes that of another team far more often than that of its own. None if that is not plain."""
    if len(team) < FEWEST or not _work_side_by_side(start, team):
        return False
    order = np.argsort(ready, kind="stable")
    ready, start, team = ready[order], start[order], team[order]
    competes = (ready[1:] < start[:-1]) & (np.diff(ready) > 0)
    passes, is_across = np.diff(start) < 0, np.diff(team) != 0
    across, within = passes[competes & is_across], passes[competes & ~is_across]
    if len(across) >= FEWEST and share(across) <= _SELDOM:
        return False
    return True if across.sum() >= FEWEST <= len(within) and share(across) > _OFTEN * share(within) else None


def _usual_kinds(names: list[str], kinds: Indexes, own: Indexes) -> str:
    """A team's kinds of case, if they are few. `own` has the places of its work among the `kinds` of all teams'."""
    totals = np.bincount(kinds)
    counts = np.bincount(kinds[own], minlength=len(totals))
    is_usual = (counts > (1 - _OWN) * len(own)) & (2 * counts > totals)
    usual = sorted(filter(None, (names[each] for each in np.flatnonzero(is_usual) if names)))
    return "/".join(usual) if len(usual) <= MOST_NAMED else ""
