"""Finds times that grow in a line with a quantity of the case, as picking does with the lines of an order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from modeler.exchange.logs.discovery.conditions.attributes import Attribute
from modeler.exchange.logs.discovery.conditions.decision_trees import EXPLAINED
from modeler.exchange.logs.discovery.conditions.divisions import Sample
from modeler.exchange.logs.log import Floats

_FEWEST, _NEGLIGIBLE, _SAME_SPREAD = 30, 0.02, 1.5


class Line(NamedTuple):
    """A time of `base + slope * attribute` seconds, times a random factor."""

    attribute: Attribute
    base: float
    slope: float
    factors: Floats
    """A sample."""
    share: float
    """Of the variance, which the line explains beyond chance."""

    def expected(self, sample: Sample) -> Floats:
        """The mean time of each case."""
        return np.asarray((self.base + self.slope * sample.values(self.attribute)) * self.factors.mean())


def find_line(attributes: Sequence[Attribute], sample: Sample, seconds: Floats) -> Line | None:
    quantities = [each for each in attributes if not each.categories and each.values.min() >= 0]
    if len(seconds) < _FEWEST or not seconds.std():
        return None
    lines = (_fitted(each, sample.values(each), seconds) for each in quantities)
    return max(filter(None, lines), key=lambda line: line.share, default=None)


def _fitted(attribute: Attribute, values: Floats, seconds: Floats) -> Line | None:
    """None if it explains little, or if the factors would spread the times far more than they are."""
    (base, slope), residue = nnls(np.column_stack((np.ones(len(values)), values)), seconds)
    share = 1 - residue**2 / seconds.var() / len(seconds) - 2 * np.log(len(seconds)) / len(seconds)
    if share < EXPLAINED:
        return None
    base *= base > _NEGLIGIBLE * seconds.mean()
    usual = base + slope * values
    factors = seconds[usual > 0] / usual[usual > 0]
    factors *= seconds.mean() / usual.mean() / factors.mean()
    variance = (usual**2).mean() * (factors**2).mean() - seconds.mean() ** 2
    return Line(attribute, base, slope, factors, share) if variance < _SAME_SPREAD * seconds.var() else None
