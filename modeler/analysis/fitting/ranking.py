"""Ranks distributions by how well they explain a sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import stats

from modeler.analysis.fitting.families import Candidate, Sample, counting_candidates, families
from modeler.analysis.fitting.rounding import fit_rounded, is_coarse, rounding_step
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
    step: float = 0
    """What the values are taken to have been rounded to, or 0 if that makes no difference."""

    @property
    def rounding(self) -> str:
        """A sentence to add to the description of the sample, if its values are taken as rounded."""
        return f" They are taken as rounded to the nearest {self.step:.4g}." if self.step else ""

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
    if len(sample) > _MOST_FITTED:
        sample = sample[((np.arange(_MOST_FITTED) + 0.5) * len(sample) / _MOST_FITTED).astype(int)]
    step = rounding_step(sample)
    sample = sample.round(9)  # Gaps and changes of unit leave errors, which would make equal values differ.
    if _is_constant(sample):
        law = stats.rv_discrete(values=([sample[0]], [1]))
        return [Fit("Constant", format_number(sample[0], 9), 0, 0, len(sample), law)]
    with np.errstate(all="ignore"):
        fits = _fits(sample, step)
        fits += [_listed(sample, step)] if not fits or _has_few_values(sample) else []
    if step and is_coarse(sample, step):
        fits = [
            replace(fit, step=step) if isinstance(getattr(fit.law, "dist", None), stats.rv_continuous) else fit
            for fit in fits
        ]
    return sorted((fit for fit in fits if math.isfinite(fit.score + fit.mean)), key=lambda fit: fit.score)


def _is_constant(sample: Sample) -> bool:
    return bool(sample[-1] - sample[0] <= 1e-9 * max(1, abs(sample[-1])))


def _fits(sample: Sample, step: float) -> list[Fit]:
    """Fits and scores each candidate. Zeros may be short times that were rounded, or have a share of their own."""
    is_whole, positive = bool((sample % 1 == 0).all()), sample[sample > 0]
    found = _candidates(sample, step, False) if sample[0] != 0 or step else []
    found += counting_candidates(sample) if is_whole else ()
    fits = [_judged(candidate, sample, step) for candidate in found]
    if sample[0] == 0 and not _is_constant(positive):
        for candidate in _candidates(sample, step, True):
            zeros = 1 - len(positive) / len(sample) / candidate.law.sf(step / 2)
            fits += [_judged(candidate, sample, step, float(zeros))] if zeros > 0 else []
    return fits


def _candidates(sample: Sample, step: float, has_true_zeros: bool) -> list[Candidate]:
    drawn = sample[sample > 0] if has_true_zeros else sample
    if step and (drawn[0] == 0 or is_coarse(sample, step)):
        found = [fit_rounded(family, sample, step, has_true_zeros) for family in families()]
    else:
        found = [family(drawn) for family in families()]
    return [candidate for candidate in found if candidate]


def _judged(candidate: Candidate, sample: Sample, step: float, zeros: float = 0) -> Fit:
    name, expression, law, parameters = candidate
    values, counts = np.unique(sample, return_counts=True)
    # A rounded value stands for an interval. That also lets counts and listed values compete fairly.
    lows, highs = values - step / 2, values + step / 2
    below, up_to = law.cdf(lows), law.cdf(highs)
    logs = np.log(np.maximum(up_to - below, law.sf(lows) - law.sf(highs))) if step else law.logpdf(values)
    if zeros:
        below, up_to = zeros * (values > 0) + (1 - zeros) * below, zeros + (1 - zeros) * up_to
        logs = np.where(values > 0, logs + math.log(1 - zeros), math.log(up_to[0]))
        name, expression = f"{name} or 0", f"if(chance({format_number(zeros, 4)}), 0, {expression})"
    shares = np.cumsum(counts) / len(sample)
    distance = max(np.abs(shares - up_to).max(), np.abs(shares - counts / len(sample) - below).max())
    score = (parameters + bool(zeros)) * math.log(len(sample)) - 2 * (logs @ counts)
    return Fit(name, expression, float(distance), float(score), len(sample), law, zeros)


def _has_few_values(sample: Sample) -> bool:
    """Whether the sample has only a few values that keep coming back, which are best listed as they are."""
    distinct = len(np.unique(sample))
    return distinct <= 2 or distinct <= min(_MOST_LISTED, len(sample) / 5)


def _listed(sample: Sample, step: float) -> Fit:
    values, counts = np.unique(sample, return_counts=True)
    shares = counts / len(sample)
    pairs = (
        f"{format_number(value, 9)}, {format_number(share, 3)}" for value, share in zip(values, shares, strict=True)
    )
    score = (len(values) - 1) * math.log(len(sample)) - 2 * float(np.log(shares) @ counts)
    law = stats.rv_discrete(values=(values, shares))
    return Fit("Listed values", f"discrete({', '.join(pairs)})", 0, score if step else -1e18, len(sample), law)
