"""Groups a log's resources into pools by the work that they do, and finds which pools each activity needs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from modeler.exchange.logs.discovery.conditions.attributes import Attribute
from modeler.exchange.logs.discovery.conditions.divisions import Division
from modeler.exchange.logs.discovery.resources.overflow import Overflow
from modeler.exchange.logs.log import NOBODY, TOGETHER, Flags, Floats, Indexes, Log

_ALIKE = 0.85
"""The least Bhattacharyya coefficient between two resources' shares of activities for them to be in one pool."""
_REGULARLY = 0.03
"""Resources are also alike if the same activities each make up this share of their work."""
_MOST_COMPARED, _MOST_POOLS = 1000, 60
_FEWEST_EVENTS = 12
_MOST, _MOST_ACTIVITIES, _LONGEST_NAME = 0.45, 3, 30
_NO_KIND = re.compile(r"(org:)?resource.*|[\s_]+(id|no|nr|name)\.?$", re.IGNORECASE)
_BY_PEOPLE = re.compile(r"[\s_](by|to)$", re.IGNORECASE)
_ALWAYS, _SOMETIMES, _SOMETIMES_BY_ROLE = 0.9, 0.1, 0.02


class Eligibility(NamedTuple):
    """Which pools take which cases, where some cases may go to several. Pools are places among those of the need."""

    division: Division
    pools: dict[int, tuple[int, ...]]
    """For each group of cases, in the order in which they are asked."""
    overflow: Mapping[tuple[int, int], Overflow]
    """By a pool that is asked first, and one that takes its work only when it is busy."""
    offered: Floats
    """For each piece of work: since when its pool could have taken it."""


class Assignment(NamedTuple):
    """Which of several pools an activity's work waited for."""

    rows: Indexes
    places: Indexes
    """For each of those rows of the log: the place of its pool among those of the need."""
    attribute: Attribute | None = None
    """What decides it, if that is the same for all of a case's work."""
    eligibility: Eligibility | None = None


class Need(NamedTuple):
    """Units of one pool, or one unit of several: of the one that is assigned, or else the first that is free."""

    pools: tuple[int, ...]
    units: int = 1
    assignment: Assignment | None = None


@dataclass(frozen=True)
class Pool:
    """Resources that do the same work. An activity for which the log names nobody has a pool without members."""

    name: str
    members: list[str]
    rows: Indexes
    """The work that it did. Work that took several of its members is listed for each."""
    person: Indexes
    """Who did each, as a number that is not negative."""
    numbers: Sequence[int] = ()
    """Those of its members, unless it is a part of another pool."""


def find_pools(log: Log, takes_time: Flags) -> tuple[list[Pool], dict[int, list[Need]]]:
    """Returns the pools, and what each activity needs. Activities that take no time keep nobody busy."""
    names, rows, person = _people(log)
    rows, person = rows[takes_time[log.activity[rows]]], person[takes_time[log.activity[rows]]]
    size = len(log.activity_names)
    done = sparse.csr_array((np.ones(len(rows)), (person, log.activity[rows])), (len(names), size))
    roles = _roles(log, names, rows, person)
    cluster = _clusters(done, roles * len(names) + _kinds(log, names))
    served = np.zeros((size, cluster.max(initial=0) + 1))
    np.add.at(served, (log.activity[rows], cluster[person]), 1)
    is_named = np.bincount(rows, minlength=len(log)) > 0
    staffed = np.bincount(log.activity[is_named], minlength=size)
    counts, breadth = np.bincount(log.activity, minlength=size), (served > 0).sum(axis=0)
    least = np.where(np.bincount(cluster, roles != NOBODY, len(breadth)) > 0, _SOMETIMES_BY_ROLE, _SOMETIMES)
    needs = {
        activity: _needs(served[activity] / staffed[activity], breadth, least)
        for activity in np.flatnonzero(staffed > counts / 4).tolist()
    }
    # Work by an outsider, or by nobody named, goes to the pool that does most of that activity.
    serves = np.zeros(served.shape, bool)
    for activity, its_needs in needs.items():
        serves[activity, [pool for need in its_needs for pool in need.pools]] = True
    unnamed = np.flatnonzero(np.asarray(serves.any(axis=1))[log.activity] & ~is_named)
    rows, person = np.append(rows, unnamed), np.append(person, np.full(len(unnamed), len(names)))
    activity_of, own = log.activity[rows], np.append(cluster, 0)[person]
    pool_of = np.where(serves[activity_of, own] & (person < len(names)), own, served.argmax(axis=1)[activity_of])
    pools: list[Pool] = []
    numbers, is_active = {}, done.sum(axis=1) > 0
    stems = Counter(map(stem_of, names))
    for number in np.flatnonzero(serves.any(axis=0)).tolist():
        at = np.flatnonzero((pool_of == number) & serves[activity_of, number])
        members = np.flatnonzero((cluster == number) & is_active)
        role, main = int(roles[members[0]]), main_work(log, rows[at])
        listed = [names[member] for member in members.tolist()]
        has_role_alone = role != NOBODY and len(np.unique(cluster[(roles == role) & is_active])) == 1
        numbers[number] = len(pools)
        name = log.group_names[role] if has_role_alone else name_of_pool(log, listed, main, stems)
        pools.append(Pool(name, listed, rows[at], person[at], members.tolist()))
    needs = {
        activity: [need._replace(pools=tuple(numbers[pool] for pool in need.pools)) for need in its_needs]
        for activity, its_needs in needs.items()
    }
    for activity in np.flatnonzero(counts * takes_time).tolist():
        if activity not in needs:
            needs[activity], at = [Need((len(pools),))], np.flatnonzero(log.activity == activity)
            pools.append(Pool(f"{log.activity_names[activity]} capacity", [], at, np.zeros(len(at), np.int64)))
    return pools, needs


def _people(log: Log) -> tuple[list[str], Indexes, Indexes]:
    """The names of single resources, and a row and a number among those names for each part that one had in work."""
    numbers: dict[str, int] = {}
    teams = [
        [numbers.setdefault(name, len(numbers)) for name in team.split(TOGETHER)] for team in log.resource_names
    ] + [[]]
    sizes = np.array([len(team) for team in teams])
    rows = np.arange(len(log)).repeat(sizes[log.resource])
    place = np.arange(len(rows)) - np.searchsorted(rows, rows)
    everyone = np.array([member for team in teams for member in team], np.int64)
    return list(numbers), rows, everyone[(sizes.cumsum() - sizes)[log.resource[rows]] + place]


def _roles(log: Log, names: list[str], rows: Indexes, person: Indexes) -> Indexes:
    """The group in which each resource mostly worked alone, or `NOBODY`."""
    is_single = np.array([TOGETHER not in name for name in log.group_names] + [False])[log.group[rows]]
    if not is_single.any():
        return np.full(len(names), NOBODY)
    places = person[is_single], log.group[rows[is_single]]
    worked = sparse.csr_array((np.ones(len(places[0])), places), (len(names), len(log.group_names)))
    return np.where(worked.sum(axis=1) > 0, np.asarray(worked.argmax(axis=1)).ravel(), NOBODY)


def _kinds(log: Log, names: list[str]) -> Indexes:
    """A number for each resource's column, or for the one of several joined roles after which it is numbered."""
    joined = {role for group in log.group_names if TOGETHER in group for role in group.split(TOGETHER)}
    kinds = [log.resource_columns.get(name, stem_of(name) if stem_of(name) in joined else "") for name in names]
    return np.unique(kinds, return_inverse=True)[1]


def _clusters(done: sparse.csr_array, roles: Indexes) -> Indexes:
    """Numbers each resource's pool. From the busiest down, each joins the most alike of its role, or starts another."""
    totals = done.sum(axis=1)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    cluster = np.zeros(len(roles), np.int64)
    profiles, of_role = np.zeros((0, done.shape[1])), np.zeros(0, np.int64)
    for person, counts in zip(order, done[order[:_MOST_COMPARED]].toarray(), strict=False):
        shares = profiles / profiles.sum(axis=1, keepdims=True)
        own = counts / counts.sum()
        does_the_same = ((shares >= _REGULARLY) == (own >= _REGULARLY)).all(axis=1)
        alike = np.maximum(np.sqrt(shares) @ np.sqrt(own), _ALIKE * does_the_same) * (of_role == roles[person])
        # A few events cannot show all that someone does, so less likeness is asked of them.
        least = _ALIKE * min(1, float(counts.sum()) / _FEWEST_EVENTS) ** 0.5
        if len(alike) and (alike.max() >= least or len(alike) >= _MOST_POOLS):
            cluster[person] = alike.argmax()
            profiles[cluster[person]] += counts
        else:
            cluster[person] = len(profiles)
            profiles, of_role = np.vstack((profiles, counts)), np.append(of_role, roles[person])
    if len(rest := order[_MOST_COMPARED:]):
        cluster[rest] = (done[rest] @ (profiles / profiles.sum(axis=1, keepdims=True)).T).argmax(axis=1)
    return cluster


def _needs(units: Floats, breadth: Indexes, least: Floats) -> list[Need]:
    """What an activity needs, from the mean units of each pool in its work. Specialists are asked first.

    A pool with fewer than its `least` only helps out.
    """
    needs = [Need((pool,), round(units[pool])) for pool in np.flatnonzero(units >= _ALWAYS).tolist()]
    others = np.flatnonzero((units < _ALWAYS) & (units >= np.minimum(least, units.max())))
    if not needs or units[others].sum() >= 0.5:
        needs.append(Need(tuple(sorted(others.tolist(), key=lambda pool: (breadth[pool], -units[pool])))))
    return needs


def main_work(log: Log, rows: Indexes) -> str:
    """The activity that is most of this work, or else the few commonest if their names are short."""
    counts = np.bincount(log.activity[rows])
    names = [
        log.activity_names[each]
        for each in np.argsort(-counts, kind="stable")[:_MOST_ACTIVITIES]
        if counts[each] > _SOMETIMES * len(rows)
    ]
    is_mixed = counts.max() < _MOST * len(rows) and len("/".join(names)) <= _LONGEST_NAME
    return "/".join(names) if is_mixed and names else log.activity_names[counts.argmax()]


def name_of_pool(log: Log, members: list[str], work: str, stems: Counter[str]) -> str:
    """Names a pool after its members without their numbers or letters, their first word, or else its work.

    Beside other kinds of resource, it is not a "pool" but has its column's heading, or is "staff".
    """
    stem = stem_of(members[0])
    if len(stem) > 1 and stems[stem] == len(members) and all(stem_of(member) == stem for member in members):
        return stem
    word = members[0].split(" ")[0]
    sharing = sum(count for each, count in stems.items() if each.split(" ")[0] == word)
    if (
        len(word) > 2
        and word[-1] != "."
        and 1 < sharing == len(members)
        and all(each.split(" ")[0] == word for each in members)
    ):
        return word
    if len(members) == 1 and not members[0].isdecimal():
        return members[0]
    heading = log.resource_columns.get(members[0], "")
    if _BY_PEOPLE.search(heading) or not (kind := _NO_KIND.sub("", heading)):
        return f"{work} {'staff' if _BY_PEOPLE.search(heading) else 'pool'}"
    is_whole_column = list(log.resource_columns.values()).count(heading) == len(members)
    return kind[0].upper() + kind[1:] if is_whole_column else f"{work} {kind}"


def stem_of(name: str) -> str:
    return re.sub(r"[\s_#-]*\d+$|[\s_-][A-Z]$", "", name[:200])
