"""Ranks distributions by how well they explain a sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from modeler.analysis.fitting.families import Candidate, Sample, candidates
from modeler.expressions.spelling import format_number

FEWEST_VALUES, MOST_SHOWN = 5, 8
POOR_ADVICE = "None fits well. The data may mix several kinds of case: fit each, or draw from a table with empirical()."

_MOST_FITTED = 20_000
_MOST_LISTED = 8


class FitError(Exception):
    """A sample cannot be fitted: it has too few values, or too large ones."""


@dataclass(frozen=True)
class Fit:
    """A distribution fitted to a sample, with its expression and measures of how well it fits."""

    name: str
    expression: str
    distance: float
    """The Kolmogorov-Smirnov statistic: the widest gap between the fit's cumulative shares and the sample's."""
    score: float
    """The Bayesian information criterion. Lower is better, and each parameter has to earn its place."""
    sample_size: int
    law: Any
    zeros: float = 0
    """The share of values that are 0 instead of being drawn from `law`."""

    @property
    def verdict(self) -> str:
        """The fit as "good", "fair" or "poor". A good one's distance is what chance would leave, or negligible."""
        by_chance = 1 / math.sqrt(self.sample_size)
        if self.distance <= max(by_chance, 0.02):
            return "good"
        return "fair" if self.distance <= max(1.6 * by_chance, 0.06) else "poor"

    @property
    def mean(self) -> float:
        return float(self.law.mean()) * (1 - self.zeros)

    def share_up_to(self, values: Sample) -> Sample:
        return np.asarray(self.zeros * (values >= 0) + (1 - self.zeros) * self.law.cdf(values))

    def quantiles(self, shares: Sample) -> Sample:
        drawn = self.law.ppf(np.clip((shares - self.zeros) / (1 - self.zeros), 1e-12, 1))
        return np.where(shares <= self.zeros, 0, drawn)


def rank_fits(values: Sequence[float] | Sample) -> list[Fit]:
    """Fits each distribution to the values, and returns the fits with the best first. Raises `FitError`."""
    sample = np.sort(np.asarray(values, dtype=float))
    if len(sample) < FEWEST_VALUES:
        raise FitError(f"A fit needs at least {FEWEST_VALUES} values, and there are {len(sample)}.")
    if not np.abs(sample).max() < 1e15:
        raise FitError("A fit needs values between -1e15 and 1e15.")
    sample = sample.round(9)  # Gaps and changes of unit leave errors, which would make equal values differ.
    if len(sample) > _MOST_FITTED:
        sample = sample[((np.arange(_MOST_FITTED) + 0.5) * len(sample) / _MOST_FITTED).astype(int)]
    if _is_constant(sample):
        law = stats.rv_discrete(values=([sample[0]], [1]))
        return [Fit("Constant", format_number(sample[0], 9), 0, 0, len(sample), law)]
    is_whole = bool((sample % 1 == 0).all())
    with np.errstate(all="ignore"):
        fits = _fits(sample, is_whole)
        fits += [_listed(sample)] if not fits or _has_few_values(sample) else []
    return sorted((fit for fit in fits if math.isfinite(fit.score + fit.mean)), key=lambda fit: fit.score)


def _is_constant(sample: Sample) -> bool:
    return bool(sample[-1] - sample[0] <= 1e-9 * max(1, abs(sample[-1])))


def _fits(sample: Sample, is_whole: bool) -> list[Fit]:
    """Fits and scores each candidate. No skewed distribution gives 0, so zeros get a share of their own."""
    positive = sample[sample > 0]
    if sample[0] != 0:
        return [_judged(candidate, sample, is_whole) for candidate in candidates(sample, is_whole)]
    fits = [_judged(candidate, sample, True) for candidate in candidates(sample, True)] if is_whole else []
    if not _is_constant(positive):
        zeros = 1 - len(positive) / len(sample)
        fits += (_judged(candidate, sample, is_whole, zeros) for candidate in candidates(positive, False))
    return fits


def _judged(candidate: Candidate, sample: Sample, is_whole: bool, zeros: float = 0) -> Fit:
    name, expression, law, parameters = candidate
    values, counts = np.unique(sample[sample > 0] if zeros else sample, return_counts=True)
    # Whole numbers may have been rounded, so each stands for an interval. That also lets counts compete fairly.
    half = 0.5 if is_whole else 0
    below, up_to = law.cdf(values - half), law.cdf(values + half)
    if is_whole:
        likelihood = np.log(np.maximum(up_to - below, law.sf(values - half) - law.sf(values + half))) @ counts
    else:
        likelihood = law.logpdf(values) @ counts
    shares = np.cumsum(counts) / counts.sum()
    distance = max(np.abs(shares - up_to).max(), np.abs(shares - counts / counts.sum() - below).max()) * (1 - zeros)
    if zeros:
        likelihood += len(sample) * (zeros * math.log(zeros) + (1 - zeros) * math.log(1 - zeros))
        name, expression = f"{name} or 0", f"if(chance({format_number(zeros, 4)}), 0, {expression})"
    score = (parameters + bool(zeros)) * math.log(len(sample)) - 2 * likelihood
    return Fit(name, expression, float(distance), float(score), len(sample), law, zeros)


def _has_few_values(sample: Sample) -> bool:
    """Whether the sample has only a few values that keep coming back, which are best listed as they are."""
    distinct = len(np.unique(sample))
    return distinct <= 2 or distinct <= min(_MOST_LISTED, len(sample) / 5)


def _listed(sample: Sample) -> Fit:
    values, counts = np.unique(sample, return_counts=True)
    shares = counts / len(sample)
    pairs = (
        f"{format_number(value, 9)}, {format_number(share, 3)}" for value, share in zip(values, shares, strict=True)
    )
    score = (len(values) - 1) * math.log(len(sample)) - 2 * float(np.log(shares) @ counts)
    law = stats.rv_discrete(values=(values, shares))
    is_whole = bool((values % 1 == 0).all())
    return Fit("Listed values", f"discrete({', '.join(pairs)})", 0, score if is_whole else -1e18, len(sample), law)
