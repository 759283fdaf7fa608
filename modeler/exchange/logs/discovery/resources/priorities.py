"""Finds the order in which a pool takes waiting work, where that is not first come, first served."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import evenly, share
from modeler.exchange.logs.discovery.conditions.attributes import PREFERENCE, Attribute, Attributes
from modeler.exchange.logs.discovery.resources.changeovers import Changeovers
from modeler.exchange.logs.log import Floats, Indexes
from modeler.expressions.parser import format_name

_RIVALS = (1, 2, 3, 5, 8, 13, 21)
"""Each piece of work is compared with those that started so many places after it."""
_MOST_JOBS, _FEWEST_PASSES = 20_000, 15
_OUT_OF_TURN, _EXPLAINED, _NEARLY_ALL = 0.03, 0.6, 0.9


class Order(NamedTuple):
    """A queue's order: by the priority of activities, or else by a queue rule."""

    words: str
    rule: str = "fifo"
    priorities: tuple[tuple[int, int], ...] = ()
    """Activities, each with its priority."""
    attribute: Attribute | None = None


OLDEST_FIRST = Order("of the oldest case first", "ORDER BY token.created")


def by_priorities(priorities: tuple[tuple[int, int], ...]) -> Order:
    return Order("by the priorities of its activities", priorities=priorities)


class Waiting(NamedTuple):
    """The work that a pool did."""

    enabled: Floats
    start: Floats
    activity: Indexes
    case: Indexes
    changeovers: Changeovers | None
    queued: Indexes
    """The places of all but the work that followed other work without queueing again."""
    others_free: Floats
    """When the members of other pools who took part became free, or -inf."""


def find_order(work: Waiting, attributes: Attributes) -> Order | None:
    """The rule that explains most of the times when work passed other work that had waited longer."""
    order = work.queued[np.argsort(work.start[work.queued], kind="stable")]
    places = np.add.outer(evenly(len(order), _MOST_JOBS), (0, *_RIVALS))
    places = order[places[places[:, -1] < len(order)]]
    first, second = places[:, 0].repeat(len(_RIVALS)), places[:, 1:].ravel()
    competed = (work.enabled[second] < work.start[first]) & (work.start[first] < work.start[second])
    # Work that still waits for a machine is not passed by what its operator takes up meanwhile.
    was_held_up = (work.enabled[second] < work.enabled[first]) & (work.enabled[first] <= work.others_free[second])
    competed &= ~(was_held_up & np.isinf(work.others_free[first]))
    first, second = first[competed], second[competed]
    passed = work.enabled[first] > work.enabled[second]
    if len(np.unique(first[passed])) < _FEWEST_PASSES or share(passed) < _OUT_OF_TURN:
        return None
    best, most = None, _EXPLAINED
    for found, of_first, of_second in _rival_keys(work, attributes, first, second):
        wrong = np.where(of_first == of_second, passed, of_first < of_second)
        explained = (1 - wrong.sum() / passed.sum()) * (PREFERENCE if found.attribute in attributes.used else 1)
        if explained > (max(most, _NEARLY_ALL) if found.rule == "lifo" else most):  # Delays alone look somewhat so.
            best, most = found, explained + 0.01
    if best and best.attribute:
        attributes.use(best.attribute)
    return best


def _rival_keys(
    work: Waiting, attributes: Attributes, first: Indexes, second: Indexes
) -> Iterator[tuple[Order, Floats | Indexes, Floats | Indexes]]:
    """Each possible order, and the keys that the two of each pair had in it when the first was taken."""
    yield from ((found, key[first], key[second]) for found, key in _candidates(work, attributes, first, second))
    if (setups := work.changeovers) and setups.attribute:
        name, previous = format_name(setups.attribute.label), setups.previous[first]
        found = Order(f"of the same {name} first", f"ORDER BY {name} = previous DESC", attribute=setups.attribute)
        yield found, 1 * (setups.keys[first] == previous), 1 * (setups.keys[second] == previous)


def _candidates(
    work: Waiting, attributes: Attributes, first: Indexes, second: Indexes
) -> Iterator[tuple[Order, Floats | Indexes]]:
    """Each order by a fixed key, and each piece of work's key in it. The highest key goes first."""
    levels = _levels(work.activity, work.enabled, first, second)
    ranked = tuple((activity, int(levels[activity])) for activity in np.flatnonzero(levels).tolist())
    yield by_priorities(ranked), levels[work.activity]
    for attribute in attributes.all:
        if attribute.categories:
            yield _by_class(attribute, work.case, work.enabled, first, second)
        else:
            name, values = format_name(attribute.label), attribute.values[work.case]
            yield Order(f"with the highest {name} first", f"ORDER BY {name} DESC", attribute=attribute), values
            yield Order(f"with the lowest {name} first", f"ORDER BY {name}", attribute=attribute), -values
    yield OLDEST_FIRST, -work.case
    for attribute, due in attributes.due_dates.items():
        rule = f"ORDER BY token.created + {format_name(attribute.label)} * 1 d"
        yield Order("with the earliest due date first", rule, attribute=attribute), -due[work.case]
    for attribute in (each for each in attributes.all if each.categories):
        found, key = _by_class(attribute, work.case, work.case.astype(float), first, second)
        if key.any():
            words, rule = f"{found.words}, and then {OLDEST_FIRST.words}", f"{found.rule}, token.created"
            yield found._replace(words=words, rule=rule), key * (work.case.max() + 1) - work.case
    yield Order("that came last first", "lifo"), work.enabled


def _by_class(
    attribute: Attribute, cases: Indexes, turn: Floats, first: Indexes, second: Indexes
) -> tuple[Order, Indexes]:
    """The order in which the categories pass each other out of `turn`, and each piece of work's key in it."""
    levels = _levels(codes := attribute.codes[cases], turn, first, second)
    tests = [attribute.test(np.flatnonzero(levels == level).tolist()) for level in range(levels.max(), 0, -1)]
    rule = "ORDER BY " + ", ".join(f"{test} DESC" for test in tests)
    return Order(f"first where {', then where '.join(tests)}", rule, attribute=attribute), levels[codes]


def _levels(kinds: Indexes, enabled: Floats, first: Indexes, second: Indexes) -> Indexes:
    """A priority for each kind of work, from 0: one more than that of any kind which it mostly passes."""
    size = int(kinds.max()) + 1
    passes, yields = np.zeros((2, size, size))
    passed = enabled[first] > enabled[second]
    np.add.at(passes, (kinds[first[passed]], kinds[second[passed]]), 1)
    np.add.at(yields, (kinds[second[~passed]], kinds[first[~passed]]), 1)
    beats = (passes >= 3) & (passes > yields) & (passes > 3 * passes.T)
    levels = np.zeros(size, np.int64)
    for _ in range(size):
        levels = (beats * (levels + 1)).max(axis=1)
    return np.unique(levels, return_inverse=True)[1]
