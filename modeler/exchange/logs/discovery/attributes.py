"""Finds the attributes of cases that decide a route or a duration, and spells out how."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import xlogy

from modeler.exchange.logs.discovery.arrays import evenly, share
from modeler.exchange.logs.log import Floats, Indexes, Log
from modeler.expressions.catalogue import DEFAULT_LABELS
from modeler.expressions.parser import format_name, format_text
from modeler.expressions.spelling import format_number

_MOST_VALUES, _MOST_ATTRIBUTES, _MOST_CASES = 12, 40, 5000
_FEWEST_CASES = 10
_EXPLAINED = 0.1
"""The least share of a choice's entropy, or of a duration's variance, that an attribute must explain."""
_TIE, _HARDLY = 0.005, 0.03
PREFERENCE = 1.1
"""How much more another attribute must explain than one that is in use. Labels are drawn independently."""


@dataclass(frozen=True, eq=False)
class Attribute:
    """A fact about each case, which can become a label."""

    heading: str
    label: str
    values: Floats
    """Each case's number, or the index of its category."""
    categories: tuple[str, ...] = ()
    """The few values that it takes, as expressions. A quantity has none."""

    @cached_property
    def codes(self) -> Indexes:
        return self.values.astype(np.int64)

    def test(self, codes: Sequence[int]) -> str:
        """The condition that it has one of these categories."""
        name, values = format_name(self.label), [self.categories[code] for code in codes]
        return f"{name} = {values[0]}" if len(values) == 1 else f"{name} IN ({', '.join(values)})"


@dataclass(frozen=True)
class Division:
    """Cases in a few groups, by one attribute."""

    attribute: Attribute
    threshold: float = 0

    def groups(self, cases: Indexes) -> Indexes:
        if self.attribute.categories:
            return self.attribute.codes[cases]
        return (self.attribute.values[cases] > self.threshold).astype(np.int64)

    def test(self, groups: Sequence[int]) -> str:
        if self.attribute.categories:
            return self.attribute.test(groups)
        return f"{format_name(self.attribute.label)} {'>' if groups[0] else '<='} {format_number(self.threshold, 12)}"

    def choice(self, values: dict[int, str]) -> str:
        """An expression with a value for each group. The last also serves for groups that are not listed."""
        alike: dict[str, list[int]] = {}
        for group, value in values.items():
            alike.setdefault(value, []).append(group)
        *others, (expression, _) = alike.items()
        for value, groups in reversed(others):
            expression = f"if({self.test(groups)}, {value}, {expression})"
        return expression


class Attributes:
    """A log's usable attributes, texts first, and those of them that the model has come to use."""

    def __init__(self, log: Log) -> None:
        self.all: list[Attribute] = []
        self.used: list[Attribute] = []
        self._labels = {*DEFAULT_LABELS, "token", "item", "previous"}
        doers = {"", *log.resource_names, *log.group_names}
        for heading, column in sorted(log.attributes.items(), key=lambda item: item[1].dtype != object):
            if column.dtype == object and doers.issuperset(column.tolist()):
                continue  # Who did the work follows from a case's route, and does not decide it.
            if len(self.all) < _MOST_ATTRIBUTES and (attribute := _attribute(heading, self.new_label(heading), column)):
                self.all.append(attribute)

    def new_label(self, heading: str) -> str:
        """A name like the heading that no other label has."""
        label = "".join(c if c.isalnum() else "_" for c in heading.rpartition(":")[2].strip())[:60] or "attribute"
        while label in self._labels or label[0].isdecimal():
            label = f"case_{label}"
        self._labels.add(label)
        return label

    def use(self, attribute: Attribute) -> None:
        if attribute not in self.used:
            self.used.append(attribute)

    def deciding(self, cases: Indexes, outcomes: Indexes) -> Division | None:
        """The division that best predicts which way each case went, if any does so beyond chance."""
        taken = evenly(len(cases), _MOST_CASES)
        cases, outcomes, ways = cases[taken], outcomes[taken], int(outcomes.max(initial=0)) + 1
        whole = float(_entropy(np.bincount(outcomes, minlength=ways)))
        found = {}
        for attribute in self.all if len(cases) >= _FEWEST_CASES else ():
            division = Division(attribute, 0 if attribute.categories else _threshold(attribute.values[cases], outcomes))
            table = np.zeros((_MOST_VALUES, ways))
            np.add.at(table, (division.groups(cases), outcomes), 1)
            parameters = (np.count_nonzero(table.any(axis=1)) - 1) * (ways - 1) + 2 * (not attribute.categories)
            gain = whole - _entropy(table).sum() - parameters * np.log(len(cases)) / 2
            found[division] = gain / whole if gain > 1 else 0
        return self._best(found)

    def affecting(self, cases: Indexes, times: Floats) -> Division | None:
        """The division by category that best explains how long each piece of work took, if any does."""
        taken = evenly(len(cases), _MOST_CASES)
        varies = times.std() > max(_HARDLY * times.mean(), 1e-3)
        cases, times = cases[taken], times[taken] - times[taken].mean()
        found = {}
        for attribute in self.all if varies else ():
            if attribute.categories:
                counts, sums = np.bincount(attribute.codes[cases]), np.bincount(attribute.codes[cases], times)
                explained = (sums**2 / np.maximum(counts, 1)).sum() / (times**2).sum()
                found[Division(attribute)] = explained - len(counts) * np.log(len(cases)) / len(cases)
        return self._best(found)

    def _best(self, found: dict[Division, float]) -> Division | None:
        scores = {one: score * (PREFERENCE if one.attribute in self.used else 1) for one, score in found.items()}
        best = next((one for one, score in scores.items() if score >= max(scores.values()) - _TIE), None)
        if best is None or found[best] < _EXPLAINED:
            return None
        self.use(best.attribute)
        return best


def _attribute(heading: str, label: str, column: np.ndarray) -> Attribute | None:
    if column.dtype == object:
        # A value is often missing because the case ended early, so it must not seem to be the cause of that.
        if len(known := column[column != ""]) > len(column) / 2 and (known != known[0]).any():
            column = np.where(column == "", np.random.default_rng(0).choice(known, len(column)), column)
        if not 2 <= len(texts := sorted(set(column.tolist()))) <= _MOST_VALUES or max(map(len, texts)) > 100:
            return None
        codes = {text: float(code) for code, text in enumerate(texts)}
        return Attribute(heading, label, np.array([codes[text] for text in column]), tuple(map(format_text, texts)))
    if share(is_known := np.abs(column) < 1e12) < 0.9:
        return None
    values = np.where(is_known, column, np.percentile(column[is_known], 50, method="inverted_cdf"))
    distinct, inverse = np.unique(values, return_inverse=True)
    if len(distinct) <= _MOST_VALUES // 2:
        listed = tuple(format_number(value, 15) for value in distinct)
        return Attribute(heading, label, inverse.astype(float), listed) if len(distinct) > 1 else None
    # A number that grows from case to case is a serial number or a time.
    return None if abs(np.corrcoef(inverse, np.arange(len(inverse)))[0, 1]) > 0.9 else Attribute(heading, label, values)


def _entropy(counts: Floats | Indexes) -> Floats:
    """The entropy of each row's counts, times their sum."""
    total = counts.sum(axis=-1)
    return np.asarray(xlogy(total, total) - xlogy(counts, counts).sum(axis=-1))


def _threshold(values: Floats, outcomes: Indexes) -> float:
    """The roundest number in the gap that best separates the outcomes."""
    order = np.argsort(values)
    values, below = values[order], np.eye(outcomes.max() + 1)[outcomes[order]].cumsum(axis=0)
    left = _entropy(below[:-1]) + _entropy(below[-1] - below[:-1])
    at = int(np.where(np.diff(values) > 0, left, np.inf).argmin())
    rounded = (float(format_number((values[at] + values[at + 1]) / 2, digits)) for digits in range(1, 12))
    return next((value for value in rounded if values[at] <= value < values[at + 1]), float(values[at]))
