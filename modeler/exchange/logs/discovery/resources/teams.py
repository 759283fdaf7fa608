"""Finds teams that do the same activities for different cases, as for a region, and so have separate queues."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from modeler.exchange.logs.discovery.arrays import members_by_key, share
from modeler.exchange.logs.discovery.calendars import HOUR, WEEK
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, Attributes
from modeler.exchange.logs.discovery.resources.pools import Need, Pool, name_of_pool, stem_of
from modeler.exchange.logs.log import Floats, Indexes, Log

FEWEST, _FEWEST_OF_MEMBER, _MOST_MEMBERS, _MOST_TEAMS = 30, 12, 1000, 30
NEARLY_ALL, _SIDE_BY_SIDE = 0.97, 0.4
_LINKED = 0.3
"""A member belongs with a category or a colleague that it meets at least this share as often as by chance."""


def with_teams(
    log: Log, pools: list[Pool], needs: dict[int, list[Need]], attributes: Attributes
) -> tuple[list[Pool], dict[int, list[Need]]]:
    """Divides the pools whose members keep to different cases. A need for one is then for any of its teams."""
    shared = {each for need in chain(*needs.values()) if need.units > 1 or need.pools[1:] for each in need.pools}
    stems = Counter(stem_of(member) for pool in pools for member in pool.members)
    found: list[Pool] = []
    numbers = []
    for number, pool in enumerate(pools):
        teams = [pool] if number in shared else _teams(log, pool, attributes, stems)
        numbers.append(range(len(found), len(found) + len(teams)))
        found += teams
    return found, {
        activity: [need._replace(pools=tuple(chain(*(numbers[each] for each in need.pools)))) for need in its]
        for activity, its in needs.items()
    }


def _teams(log: Log, pool: Pool, attributes: Attributes, stems: Counter[str]) -> list[Pool]:
    people, person = np.unique(pool.person, return_inverse=True)
    if not 1 < len(pool.members) <= _MOST_MEMBERS:
        return [pool]
    case = log.case[pool.rows]
    for attribute, kinds in _kinds(case, log.start[pool.rows], person, attributes):
        if (team := _team_of_work(person, kinds)) is None or not work_side_by_side(log.start[pool.rows], team):
            continue
        of_member = dict(zip(people.tolist(), commonest_by_key(person, team).tolist(), strict=True))
        parts = members_by_key(team)
        members = [
            [name for at, name in zip(pool.numbers, pool.members, strict=True) if of_member.get(at) == each]
            for each in parts
        ]
        if all(members) and (attribute or min(map(len, members)) > 1):  # Single people keep their cases in other ways.
            activity = log.activity_names[np.bincount(log.activity[pool.rows]).argmax()]
            return [
                Pool(
                    name_of_pool(its, _purpose(activity, attribute, kinds[at]), stems),
                    its,
                    pool.rows[at],
                    pool.person[at],
                )
                for its, at in zip(members, parts.values(), strict=True)
            ]
    return [pool]


def _kinds(
    case: Indexes, start: Floats, person: Indexes, attributes: Attributes
) -> Iterator[tuple[Attribute | None, Indexes]]:
    """Each way to sort a pool's work by its case: by an attribute, or by who did the case's first work there."""
    yield from ((each, each.codes[case]) for each in attributes.all if each.categories)
    if len(np.unique(case)) <= len(case) - FEWEST:
        yield None, first_of_case(case, start, person)[case]


def _team_of_work(person: Indexes, kinds: Indexes) -> Indexes | None:
    """The team of each piece of work, if members and kinds of cases fall into several that hardly mix."""
    counts = _counts(person, kinds)
    totals = counts.sum(axis=1, keepdims=True)
    linked = (counts >= _LINKED * totals * counts.mean(axis=0) * len(counts) / len(person)) & (counts > 1)
    linked &= (totals >= _FEWEST_OF_MEMBER) & (counts.sum(axis=0) >= _FEWEST_OF_MEMBER)
    graph = sparse.block_array([[None, sparse.csr_array(linked)], [sparse.csr_array(linked.T), None]])
    of_person, of_kind = np.split(connected_components(graph)[1], [len(counts)])
    is_known = linked.any(axis=1)[person] & linked.any(axis=0)[kinds]
    if share(is_known & (of_person[person] == of_kind[kinds])) < NEARLY_ALL * max(share(is_known), NEARLY_ALL):
        return None
    teams, sizes = np.unique_counts(of_person[person[is_known]])
    if not 1 < len(teams) <= _MOST_TEAMS or sizes.min() < FEWEST:
        return None
    team = np.where(linked.any(axis=1)[person], of_person[person], of_kind[kinds])
    return np.searchsorted(teams, np.where(np.isin(team, teams), team, teams[sizes.argmax()]))


def work_side_by_side(start: Floats, team: Indexes) -> bool:
    """Whether teams work in the same hours and weeks. Shifts, and staff who follow each other, do not."""
    for period in (start % WEEK // (2 * HOUR), (start - start.min()) // WEEK):
        counts = _counts(team, period.astype(np.int64))
        own, others = (
            each / np.maximum(each.sum(axis=1, keepdims=True), 1) for each in (counts, counts.sum(axis=0) - counts)
        )
        if np.minimum(own, others).sum(axis=1).min() < _SIDE_BY_SIDE:
            return False
    return True


def _purpose(activity: str, attribute: Attribute | None, kinds: Indexes) -> str:
    """What a team is named after if its members' names have nothing in common."""
    if not attribute:
        return activity
    category = attribute.categories[np.bincount(kinds).argmax()].strip('"')
    return f"{category} {activity}"


def _counts(one: Indexes, other: Indexes) -> Floats:
    """How often each pair of their numbers occurs."""
    return np.asarray(sparse.coo_array((np.ones(len(one)), (one, other))).toarray())


def commonest_by_key(keys: Indexes, values: Indexes) -> Indexes:
    """For each number up to the highest key: the value that most often stands beside it."""
    return np.asarray(_counts(keys, values).argmax(axis=1))


def first_of_case(case: Indexes, start: Floats, values: Indexes) -> Indexes:
    """For each number up to the highest case: the value of its first work."""
    order = np.argsort(-start, kind="stable")
    found = np.zeros(case.max() + 1, np.int64)
    found[case[order]] = values[order]
    return found
