"""Finds members and pools that never take some kinds of case, as for a language or a limit on the amount."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from modeler.exchange.logs.discovery.arrays import evenly, members_by_key, pair_counts
from modeler.exchange.logs.discovery.calendars import HOUR, WEEK
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, Attributes
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_choice
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log
from modeler.expressions.spelling import format_number

MOST_NAMED = 3
"""The most kinds of case that a pool's name lists."""
_MOST_ROWS, _MOST_GROUPS, _BINS = 60_000, 30, 16
_EXPECTED, _FEWEST_EXPECTED, _FEWEST_DONE = 15, 2, 5
_NEVER, _SOMETIMES = 0.02, 0.08
"""The shares of the work that chance would give somebody, up to which they lack a skill and from which they have it."""

PoolsByCase = tuple[Division, dict[int, tuple[int, ...]]]
"""Groups of cases, and the pools that take each."""


class _Skills(NamedTuple):
    """What the log shows of one attribute. Each array is by doer, activity and kind of case."""

    attribute: Attribute
    has: Flags
    lacks: Flags

    @property
    def overlap(self) -> bool:
        """Whether an activity that some cannot do for all cases has cases that several take."""
        return bool((self.lacks.any(axis=(0, 2)) & (self.has.sum(axis=0) > 1).any(axis=1)).any())


def periods_of(start: Floats) -> tuple[Indexes, Indexes]:
    """For each time: a number for its two hours of the week, and one for its week."""
    return (start % WEEK // (2 * HOUR)).astype(np.int64), ((start - start.min()) // WEEK).astype(np.int64)


def groups_by_skill(
    log: Log, rows: Indexes, person: Indexes, attributes: Attributes
) -> tuple[Indexes, list[str]] | None:
    """For each piece of a pool's work: its member's group. Then some words for the cases that each group takes.

    None unless members differ in their skills, and some cases are taken by several groups.
    """
    if not (found := list(_find_skills(log, rows, person, attributes))):
        return None
    has, lacks = (
        np.hstack([flags.reshape(len(flags), -1) for flags in each]) for each in list(zip(*found, strict=True))[1:]
    )
    of_person, known = np.zeros(len(has), np.int64), np.zeros((0, 2, has.shape[1]), bool)
    for member in np.argsort(-np.bincount(person, minlength=len(has)), kind="stable").tolist():
        own = np.array([has[member], lacks[member]])
        fits = np.flatnonzero(~(known & own[::-1]).any(axis=(1, 2)))
        if not len(fits):
            fits, known = np.array([len(known)]), np.append(known, [own], axis=0)
        if len(known) > _MOST_GROUPS:
            return None
        of_person[member] = fits[(known[fits] & own).sum(axis=(1, 2)).argmax()]
        known[of_person[member]] |= own
    group = of_person[person]
    found = list(_find_skills(log, rows, group, attributes))
    if not any(each.overlap for each in found):
        return None
    plainest = max(found, key=lambda each: (bool(each.attribute.categories), each.lacks.sum()))
    values, parts = plainest.attribute.values[log.case[rows]], members_by_key(group).values()
    if plainest.attribute.categories:
        return group, [_categories_in_words(plainest.attribute, each.any(axis=0)) for each in plainest.lacks]
    return group, [_range_in_words(plainest.attribute.heading, values[at], values) for at in parts]


def pools_by_case(log: Log, rows: Indexes, team: Indexes, attributes: Attributes) -> PoolsByCase | None:
    """For one activity's work: groups of cases, and the teams that take each, with the most specialised first.

    None unless some team never takes some group, and several take some.
    """
    found = list(_find_skills(log, rows, team, attributes))
    facts = [each.attribute for each in found]
    is_known = np.all(
        [np.ones(len(rows), bool), *(attributes.is_known(each)[log.case[rows]] for each in facts)], axis=0
    )
    sample, team = Sample(log.case[rows[is_known]]), team[is_known]
    if not any(each.overlap for each in found) or not (tree := explain_choice(facts, facts, sample, team)):
        return None
    counts = pair_counts(tree.division.groups(sample.values), team)
    takes = counts > _NEVER * np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(team)
    if takes.all(axis=0)[takes.any(axis=0)].all() or takes.sum(axis=1).max() < 2:
        return None
    breadth = counts.sum(axis=1) @ takes
    return tree.division, {
        group: tuple(sorted(np.flatnonzero(flags).tolist(), key=lambda each: (breadth[each], -counts[group, each])))
        for group, flags in enumerate(takes)
        if flags.any()
    }


def _find_skills(log: Log, rows: Indexes, doer: Indexes, attributes: Attributes) -> Iterator[_Skills]:
    """Those by which some doer lacks a skill. Only the cases of a doer's own hours and weeks are expected of it."""
    taken, doers = evenly(len(rows), _MOST_ROWS), int(doer.max()) + 1
    rows, doer = rows[taken], doer[taken]
    activities, activity = np.unique(log.activity[rows], return_inverse=True)
    lines, size = doer * len(activities) + activity, doers * len(activities)
    cells = [
        np.unique(each * len(activities) + activity, return_inverse=True)[1] for each in periods_of(log.start[rows])
    ]
    for attribute in attributes.all:
        if not len(at := np.flatnonzero(attributes.is_known(attribute)[log.case[rows]])):
            continue
        kind = _kinds(attribute)[log.case[rows[at]]]
        done = _counted(lines[at], kind, size).toarray()
        expected = np.min([_counted(lines[at], each[at], size) @ _shares(each[at], kind) for each in cells], axis=0)
        lacks = (expected >= _FEWEST_EXPECTED) & (done <= _NEVER * expected)
        lacks &= (expected >= _EXPECTED) | ((expected * lacks).sum(axis=1, keepdims=True) >= 2 * _EXPECTED)
        if lacks.any():
            has = done >= np.maximum(_SOMETIMES * expected, _FEWEST_DONE)
            yield _Skills(attribute, *(each.reshape(doers, len(activities), -1) for each in (has, lacks)))


def _kinds(attribute: Attribute) -> Indexes:
    """Each case's category, or which of several equally common ranges its quantity is in."""
    if attribute.categories:
        return attribute.codes
    return np.unique(np.quantile(attribute.values, np.arange(1, _BINS) / _BINS)).searchsorted(attribute.values)


def _counted(one: Indexes, other: Indexes, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(one)), (one, other)), (size, int(other.max()) + 1))


def _shares(cell: Indexes, kind: Indexes) -> Floats:
    counts = pair_counts(cell, kind)
    return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))


def _range_in_words(heading: str, own: Floats, values: Floats) -> str:
    """A few words for the part of a quantity's values that some of them cover."""
    expected = _EXPECTED * len(values) / len(own) / 2
    bounds = (("from", own.min(), values < own.min()), ("to", own.max(), values > own.max()))
    words = [f"{word} {format_number(bound, 2)}" for word, bound, beyond in bounds if beyond.sum() >= expected]
    return " ".join([heading, *words]) if words else f"Any {heading}"


def _categories_in_words(attribute: Attribute, lacks: Flags) -> str:
    """A few words for the categories that are not lacked."""
    own = [attribute.categories[each].strip('"') for each in np.flatnonzero(~lacks).tolist()]
    return "/".join(own) if len(own) <= MOST_NAMED else "" if lacks.any() else f"Any {attribute.heading}"
