"""Finds the attributes by which a log's cycle times differ, and the class of each case of a log or a run."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from modeler.exchange.logs.discovery.conditions.attributes import Attributes, category_of
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_amount
from modeler.exchange.logs.discovery.conditions.divisions import Sample
from modeler.exchange.logs.log import Indexes, Log

_MOST = 3


class Classes(NamedTuple):
    """The categories of one attribute."""

    heading: str
    label: str | None
    """The model's label of that name, if it has one."""
    categories: tuple[str, ...]

    def of_cases(self, log: Log) -> Indexes:
        """Each case's index among the categories, or -1."""
        numbers = {category: number for number, category in enumerate(self.categories)}
        values = log.attributes[self.heading].tolist()
        known = {value: numbers.get(category_of(value), -1) for value in set(values)}
        return np.array([known[value] for value in values], np.int64)


def find_classes(log: Log, labels: Collection[str]) -> list[Classes]:
    """Those that explain most of the cycle times, the model's `labels` first."""
    by_name = {label.casefold(): label for label in labels}
    done = np.flatnonzero(~log.is_open)
    times, found = (log.case_ends - log.arrivals)[done], {}
    for each in Attributes(log).all if len(done) else ():
        label = by_name.get(each.label.casefold(), by_name.get(each.heading.casefold()))
        if each.categories and (explained := explain_amount([each], [each], Sample(done), rankdata(times))):
            found[Classes(each.heading, label, each.categories)] = label is not None, explained.share
    return sorted(found, key=found.__getitem__, reverse=True)[:_MOST]
