"""The attributes of cases that may decide a route, a time or a queue's order, and the labels that they become."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite

import numpy as np

from modeler.exchange.logs.discovery.arrays import share
from modeler.exchange.logs.discovery.calendars import DAY
from modeler.exchange.logs.log import DAYS_TO, Flags, Floats, Indexes, Log
from modeler.expressions.catalogue import DEFAULT_LABELS
from modeler.expressions.parser import format_name, format_text
from modeler.expressions.spelling import format_number

_MOST_VALUES, _MOST_ATTRIBUTES = 12, 40
MOST_KEYS = 100
"""The most values of an attribute by which batches are formed."""
_NEVER = 1e6
"""The days to the due date of a case that has none."""
PREFERENCE = 1.1
"""How much more another attribute must explain than one that is in use, so that a model has few labels."""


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

    @property
    def expression(self) -> str:
        return format_name(self.label)

    def test(self, codes: Sequence[int]) -> str:
        """The condition that it has one of these categories."""
        name, values = self.expression, [self.categories[code] for code in codes]
        return f"{name} = {values[0]}" if len(values) == 1 else f"{name} IN ({', '.join(values)})"


class BatchTotal(Attribute):
    """A sum over the cases of a batch, with a value for each batch. In place of a label it has an expression."""

    @property
    def expression(self) -> str:
        return self.label


@dataclass(frozen=True, eq=False)
class VisitCount:
    """How often a case has done an activity so far, which can become a label."""

    activity: int
    heading: str
    label: str
    rows: Indexes
    """The activity's work in the log."""
    firsts: Indexes
    """The first row of each case."""

    def before(self, cases: Indexes, rows: Indexes) -> Floats:
        """Its value in each of the cases before one of the log's rows."""
        return (self.rows.searchsorted(rows) - self.rows.searchsorted(self.firsts[cases])).astype(float)


Fact = Attribute | VisitCount


class Attributes:
    """A log's usable attributes, texts first, and those of them that the model has come to use."""

    def __init__(self, log: Log) -> None:
        self.all: list[Attribute] = []
        self.many_valued: list[Attribute] = []
        """Those with too many categories to decide anything but which cases go in a batch."""
        self.used: list[Fact] = []
        self.visit_counts: dict[int, VisitCount] = {}
        """By activity."""
        self._labels = {*DEFAULT_LABELS, "token", "item", "previous"}
        doers = {"", *log.resource_names, *log.group_names}
        self.columns = {
            heading: column
            for heading, column in sorted(log.attributes.items(), key=lambda item: item[1].dtype != object)
            if column.dtype != object or not doers.issuperset(column.tolist())
        }
        """The log's, without those of who did the work. That follows from a case's route, and does not decide it."""
        for heading, column in self.columns.items():
            if len(self.all) < _MOST_ATTRIBUTES and (attribute := _attribute(heading, self.new_label(heading), column)):
                (self.many_valued if len(attribute.categories) > _MOST_VALUES else self.all).append(attribute)
        self.due_dates = {
            each: (log.arrivals + DAY * np.nan_to_num(log.attributes[each.heading].astype(float), nan=_NEVER)).round()
            for each in self.all
            if each.heading.startswith(DAYS_TO) and log.attributes[each.heading].dtype != object
        }
        """For each attribute that counts the days to a due date: when each case is due."""

    @property
    def quantities(self) -> dict[Attribute, Floats]:
        """Those that can be added up, with each case's number."""
        headings = [heading for heading, column in self.columns.items() if column.dtype != object]
        numbers = {
            each: np.array(each.categories, float)[each.codes] if each.categories else each.values
            for each in self.all
            if each.heading in headings
        }
        return {each: values for each, values in numbers.items() if values.min() >= 0 and each not in self.due_dates}

    def new_label(self, heading: str) -> str:
        """A name like the heading that no other label has."""
        label = "".join(c if c.isalnum() else "_" for c in heading.rpartition(":")[2].strip())[:60] or "attribute"
        while label in self._labels or label[0].isdecimal():
            label = f"case_{label}"
        self._labels.add(label)
        return label

    def count_visits(self, log: Log, activities: Iterable[int]) -> None:
        for activity in activities:
            name, rows = log.activity_names[activity], np.flatnonzero(log.activity == activity)
            heading, label = f'how often a case has done "{name}"', self.new_label(f"{name.replace(':', ' ')} count")
            self.visit_counts[activity] = VisitCount(activity, heading, label, rows, log.firsts)

    def is_known(self, attribute: Attribute) -> Flags:
        """For each case: whether the log has its value, so that it was not filled in."""
        column = self.columns.get(attribute.heading, attribute.values)
        return np.asarray(column != "" if column.dtype == object else np.isfinite(column))

    def use(self, *facts: Fact) -> None:
        self.used = list(dict.fromkeys([*self.used, *facts]))


def category_of(value: str | float) -> str:
    """An attribute's value as an expression."""
    return format_text(value) if isinstance(value, str) else format_number(value, 15) if isfinite(value) else ""


def _attribute(heading: str, label: str, column: np.ndarray) -> Attribute | None:
    if column.dtype == object:
        # A value is often missing because the case ended early, so it must not seem to be the cause of that.
        if len(known := column[column != ""]) > len(column) / 2 and (known != known[0]).any():
            column = np.where(column == "", np.random.default_rng(0).choice(known, len(column)), column)
        if not 2 <= len(texts := sorted(set(column.tolist()))) <= MOST_KEYS or max(map(len, texts)) > 100:
            return None
        codes = {text: float(code) for code, text in enumerate(texts)}
        return Attribute(heading, label, np.array([codes[text] for text in column]), tuple(map(category_of, texts)))
    if share(is_known := np.abs(column) < 1e12) < 0.9:
        return None
    values = np.where(is_known, column, np.percentile(column[is_known], 50, method="inverted_cdf"))
    distinct, inverse = np.unique(values, return_inverse=True)
    if len(distinct) <= _MOST_VALUES // 2:
        listed = tuple(map(category_of, distinct.tolist()))
        return Attribute(heading, label, inverse.astype(float), listed) if len(distinct) > 1 else None
    # A number that grows from case to case is a serial number or a time.
    return None if abs(np.corrcoef(inverse, np.arange(len(inverse)))[0, 1]) > 0.9 else Attribute(heading, label, values)
