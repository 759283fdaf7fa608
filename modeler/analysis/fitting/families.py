"""Each distribution of the expression language, with the parameters that make a sample most likely."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

from modeler.expressions.spelling import format_call, format_number

Sample = NDArray[np.float64]
"""An array of numbers. A sample that is to be fitted must be sorted, and its values not all the same."""


class Candidate(NamedTuple):
    """A distribution with parameters estimated from a sample, before its fit is scored."""

    name: str
    expression: str
    law: Any
    """A frozen distribution of scipy's."""
    parameters: int


Family = Callable[[Sample], Candidate | None]
"""Estimates the parameters of one kind of distribution, or gives None for a sample that it cannot have produced."""


def families() -> Iterator[Family]:
    """The continuous distributions."""
    yield from (_uniform, partial(_peaked, "triangular"), partial(_peaked, "pert"), _normal)
    for shifted in (False, True):
        yield from (partial(_skewed, one, shifted) for one in (_exponential, _lognormal, _gamma, _erlang, _weibull))


def counting_candidates(sample: Sample) -> Iterator[Candidate]:
    """The distributions of whole numbers."""
    least, most = int(sample[0]), int(sample[-1])
    yield Candidate("Whole numbers", f"randint({least}, {most})", stats.randint(least, most + 1), 2)
    if least >= 0:
        expression = format_call("poisson", sample.mean(), digits=_digits(sample))
        yield Candidate("Poisson", expression, stats.poisson(sample.mean()), 1)


def _digits(sample: Sample) -> int:
    return min(12, 4 + max(0, int(math.log10(np.abs(sample).max() / sample.std()))))


def _skewed(family: Family, shifted: bool, sample: Sample) -> Candidate | None:
    if sample[0] <= 0 or not shifted:
        return family(sample) if sample[0] > 0 else None
    shift = float(format_number(sample[0] - (sample[-1] - sample[0]) / len(sample) / 4, _digits(sample)))
    if len(sample) < 20 or not sample.std() / 4 < shift < sample[0] or not (found := family(sample - shift)):
        return None
    name, expression, law, parameters = found
    law = law.dist(*law.args, loc=shift, **law.kwds)
    return Candidate(f"Shifted {name}", f"{format_number(shift, 12)} + {expression}", law, parameters + 1)


def _exponential(sample: Sample) -> Candidate:
    mean = float(sample.mean())
    return Candidate("Exponential", format_call("exponential", mean, digits=4), stats.expon(scale=mean), 1)


def _lognormal(sample: Sample) -> Candidate | None:
    if not 1e-4 <= (logs := np.log(sample)).std() < 5:
        return None
    law = stats.lognorm(logs.std(), scale=np.exp(logs.mean()))
    return Candidate("Lognormal", format_call("lognormal", law.mean(), law.std(), digits=5), law, 2)


def _gamma_shape(sample: Sample) -> float:
    """It is 0 for values that are nearly equal."""
    logs = np.log(sample)
    skew = math.log(sample.mean()) - logs.mean()
    return _root(lambda shape: math.log(shape) - special.digamma(shape) - skew) if logs.std() >= 1e-4 else 0


def _gamma(sample: Sample) -> Candidate | None:
    if not (shape := _gamma_shape(sample)):
        return None
    scale = float(sample.mean()) / shape
    return Candidate("Gamma", format_call("gamma", shape, scale, digits=5), stats.gamma(shape, scale=scale), 2)


def _erlang(sample: Sample) -> Candidate | None:
    if not 2 <= (phases := round(_gamma_shape(sample))) <= 20:
        return None
    mean = float(sample.mean())
    return Candidate(
        "Erlang", format_call("erlang", mean, phases, digits=4), stats.gamma(phases, scale=mean / phases), 2
    )


def _weibull(sample: Sample) -> Candidate | None:
    if (logs := np.log(sample)).std() < 1e-4:
        return None
    shape = _root(lambda shape: special.softmax(shape * logs) @ logs - logs.mean() - 1 / shape)
    scale = math.exp((special.logsumexp(shape * logs) - math.log(len(logs))) / shape)
    return Candidate(
        "Weibull", format_call("weibull", shape, scale, digits=5), stats.weibull_min(shape, scale=scale), 2
    )


def _root(equation: Callable[[float], float]) -> float:
    return math.exp(optimize.brentq(lambda power: equation(math.exp(power)), -10, 25, xtol=1e-7))


def _normal(sample: Sample) -> Candidate:
    """Fits a normal distribution.

    Values that are never negative get a normal that is cut at 0, so that it can serve as a duration.
    """
    mean, sd, digits = float(sample.mean()), float(sample.std()), _digits(sample)
    if sample[0] < 0:
        return Candidate("Normal", format_call("normal", mean, sd, digits=digits), stats.norm(mean, sd), 2)

    def misfit(guess: Sample) -> float:
        centre, spread = guess * sd
        squares = (sd**2 + (mean - centre) ** 2) / spread**2
        return float(math.log(spread) + squares / 2 + special.log_ndtr(centre / spread))

    if mean < 4 * sd:
        mean, sd = optimize.minimize(misfit, (mean / sd, 1), bounds=((0, None), (0.5, 5))).x * sd
    law = stats.truncnorm(-mean / sd, np.inf, mean, sd)
    return Candidate("Normal", format_call("normal", mean, sd, 0, digits=digits), law, 2)


def _uniform(sample: Sample) -> Candidate:
    margin = float(sample[-1] - sample[0]) / (len(sample) - 1)
    least, most = max(sample[0] - margin, 0 if sample[0] >= 0 else -math.inf), sample[-1] + margin
    expression = format_call("uniform", least, most, digits=_digits(sample))
    return Candidate("Uniform", expression, stats.uniform(least, most - least), 2)


def _peaked(function: str, sample: Sample) -> Candidate:
    """Fits a "triangular" or a "pert" distribution."""
    first, span = float(sample[0]), float(sample[-1] - sample[0])
    floor = -first / span if first >= 0 else -math.inf
    margin = 1 / (len(sample) - 1)
    shares = (sample[:: 1 + len(sample) // 1000] - first) / span
    log_density = _log_pert if function == "pert" else _log_triangular

    def misfit(guess: Sample) -> float:
        low, peak, high = guess
        inside = np.clip((shares - low) / (high - low), 1e-9, 1 - 1e-9)
        return float(math.log(high - low) - log_density(inside, peak).mean())

    bounds = ((max(-2, floor), max(-margin / 4, floor)), (0.001, 0.999), (1 + margin / 4, 3))
    guess = (max(-0.03, bounds[0][0]), min(max(3 * shares.mean() - 1, 0.05), 0.95), 1.03)
    guess = tuple(np.clip(guess, *np.transpose(bounds)))
    low, peak, high = optimize.minimize(misfit, guess, method="Nelder-Mead", bounds=bounds, tol=1e-3).x
    least, width = max(first + span * low, 0 if first >= 0 else -math.inf), span * (high - low)
    expression = format_call(function, least, least + peak * width, least + width, digits=_digits(sample))
    if function == "pert":
        return Candidate("PERT", expression, stats.beta(1 + 4 * peak, 5 - 4 * peak, least, width), 3)
    return Candidate("Triangular", expression, stats.triang(peak, least, width), 3)


def _log_triangular(shares: Sample, peak: float) -> Any:
    return np.log(2 * np.minimum(shares / peak, (1 - shares) / (1 - peak)))


def _log_pert(shares: Sample, peak: float) -> Any:
    a, b = 4 * peak, 4 - 4 * peak
    return a * np.log(shares) + b * np.log1p(-shares) - special.betaln(1 + a, 1 + b)
