"""Values that were rounded, each of which stands for an interval."""

from typing import Any

import numpy as np

from modeler.analysis.fitting.families import Candidate, Family, Sample

_MOST_DIVISIONS = 100
_MOST_SPREAD = 4000
_MOST_ROUNDS = 8


def rounding_step(sample: Sample) -> float:
    """The largest step of which all the sorted values are multiples, such as 1, 0.5 or 15. It is 0 if there is none."""
    distinct = sample[np.unique(sample.round(9), return_index=True)[1]]
    gaps = np.diff(np.union1d(distinct, [0]))
    nearest = float(gaps[gaps > 5e-10].min(initial=np.inf))
    for division in range(1, _MOST_DIVISIONS + 1):
        multiples = distinct / (nearest / division)
        if 0 < np.abs(multiples).max() < 1e9 and np.abs(multiples - multiples.round()).max() < 1e-5:
            return float(f"{nearest / division:.9g}")
    return 1 if (distinct % 1 == 0).all() else 0


def is_coarse(sample: Sample, step: float) -> bool:
    """Whether rounding to this step can shift the parameters of a fit."""
    return bool(20 * step > min(sample.std(), np.median(np.abs(sample[sample != 0]))))


def fit_rounded(family: Family, sample: Sample, step: float, has_true_zeros: bool) -> Candidate | None:
    """Fits a family to rounded values by expectation maximisation.

    Equal values are spread over their interval, at first evenly and then as the latest fit would have them. With
    `has_true_zeros`, only as many zeros are fitted as the latest fit would give.
    """
    if len(sample) > _MOST_SPREAD:
        sample = sample[((np.arange(_MOST_SPREAD) + 0.5) * len(sample) / _MOST_SPREAD).astype(int)]
    others = int(np.count_nonzero(sample))
    if others < 2:
        return None
    spread = _spread(sample[-others:] if has_true_zeros else sample, step, None)
    found = family(spread)
    for _ in range(_MOST_ROUNDS if is_coarse(sample, step) else 0):
        if found is None:
            break
        above = float(found.law.sf(step / 2)) if has_true_zeros else 0
        fitted = sample[-round(others / above) :] if above > others / len(sample) else sample
        before, spread = spread, _spread(fitted, step, found.law)
        found = family(spread) or found
        if len(spread) == len(before) and np.abs(spread - before).mean() < step / 500:
            break
    return found


def _spread(sample: Sample, step: float, law: Any) -> Sample:
    _, firsts, places, counts = np.unique(sample, return_index=True, return_inverse=True, return_counts=True)
    shares = (np.arange(len(sample)) - firsts[places] + 0.5) / counts[places]
    lows, highs = np.maximum(sample - step / 2, 0 if sample[0] >= 0 else -np.inf), sample + step / 2
    evenly: Sample = lows + shares * (highs - lows)
    if law is None:
        return evenly
    below, up_to = law.cdf(lows[firsts])[places], law.cdf(highs[firsts])[places]
    values = law.ppf(below + shares * (up_to - below))
    return np.sort(np.where((lows < values) & (values < highs), values, evenly))
