"""The numbers behind a fit's histogram and Q-Q plot."""

from typing import NamedTuple

import numpy as np

from modeler.analysis.fitting.families import Sample
from modeler.analysis.fitting.ranking import Fit


class Histogram(NamedTuple):
    """The bins of a sample, with the count that was observed in each and the count that a fit expects."""

    edges: Sample
    observed: Sample
    expected: Sample
    """The count that the fit predicts for each bin."""


def histogram(values: Sample, fit: Fit, most_bins: int = 40) -> Histogram:
    """Bins the values. A long tail is cut off, as it would squeeze everything else into the first bar."""
    bins = int(min(most_bins, max(5, np.sqrt(len(values)))))
    least, most, usual = values.min(), values.max(), np.quantile(values, 0.98)
    most = usual if least < usual < least + (most - least) / 3 else most
    if unit := fit.step or float((values % 1 == 0).all() or least == most):
        steps = round((most - least) / unit) + 1
        each = np.ceil(steps / bins)
        edges = least + unit * (each * np.arange(np.ceil(steps / each) + 1) - 0.5)
    else:
        edges = np.linspace(least - (most - least) * 1e-9, most, bins + 1)
    observed = np.histogram(values, edges)[0].astype(float)
    return Histogram(edges, observed, np.diff(fit.share_up_to(edges)) * len(values))


def quantile_pairs(values: Sample, fit: Fit, most_points: int = 200) -> tuple[Sample, Sample]:
    """Returns the fit's quantiles and the sample's, which lie on a Q-Q plot's diagonal where the two agree."""
    points = min(most_points, len(values))
    shares = (np.arange(points) + 0.5) / points
    return fit.quantiles(shares), np.quantile(values, shares, method="inverted_cdf")
