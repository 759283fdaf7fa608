"""Each distribution of the expression language, with the parameters that make a sample most likely."""

import math
from collections.abc import Callable, Iterator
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


def candidates(sample: Sample, is_whole: bool) -> Iterator[Candidate]:
    digits = min(12, 4 + max(0, int(math.log10(np.abs(sample).max() / sample.std()))))
    yield from _bounded(sample, digits)
    yield _normal(sample, digits)
    if sample[0] > 0:
        yield from _skewed(sample)
        shift = float(format_number(sample[0] - (sample[-1] - sample[0]) / len(sample) / 4, digits))
        if len(sample) >= 20 and sample.std() / 4 < shift < sample[0]:
            for name, expression, law, parameters in _skewed(sample - shift):
                shifted = law.dist(*law.args, loc=shift, **law.kwds)
                yield Candidate(
                    f"Shifted {name}", f"{format_number(shift, 12)} + {expression}", shifted, parameters + 1
                )
    if is_whole:
        least, most = int(sample[0]), int(sample[-1])
        yield Candidate("Whole numbers", f"randint({least}, {most})", stats.randint(least, most + 1), 2)
    if is_whole and sample[0] >= 0:
        yield Candidate(
            "Poisson", format_call("poisson", sample.mean(), digits=digits), stats.poisson(sample.mean()), 1
        )


def _skewed(sample: Sample) -> Iterator[Candidate]:
    mean, logs = float(sample.mean()), np.log(sample)
    yield Candidate("Exponential", format_call("exponential", mean, digits=4), stats.expon(scale=mean), 1)
    if logs.std() < 1e-4:
        return
    if logs.std() < 5:
        law = stats.lognorm(logs.std(), scale=np.exp(logs.mean()))
        yield Candidate("Lognormal", format_call("lognormal", law.mean(), law.std(), digits=5), law, 2)
    skew = math.log(mean) - logs.mean()
    shape = _root(lambda shape: math.log(shape) - special.digamma(shape) - skew)
    yield Candidate(
        "Gamma", format_call("gamma", shape, mean / shape, digits=5), stats.gamma(shape, scale=mean / shape), 2
    )
    if 2 <= (phases := round(shape)) <= 20:
        law = stats.gamma(phases, scale=mean / phases)
        yield Candidate("Erlang", format_call("erlang", mean, phases, digits=4), law, 2)
    shape = _root(lambda shape: special.softmax(shape * logs) @ logs - logs.mean() - 1 / shape)
    scale = math.exp((special.logsumexp(shape * logs) - math.log(len(logs))) / shape)
    yield Candidate("Weibull", format_call("weibull", shape, scale, digits=5), stats.weibull_min(shape, scale=scale), 2)


def _root(equation: Callable[[float], float]) -> float:
    return math.exp(optimize.brentq(lambda power: equation(math.exp(power)), -10, 25, xtol=1e-7))


def _normal(sample: Sample, digits: int) -> Candidate:
    """Fits a normal distribution.

    Values that are never negative get a normal that is cut at 0, so that it can serve as a duration.
    """
    mean, sd = float(sample.mean()), float(sample.std())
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


def _bounded(sample: Sample, digits: int) -> Iterator[Candidate]:
    first, span = float(sample[0]), float(sample[-1] - sample[0])
    floor = -first / span if first >= 0 else -math.inf
    margin = 1 / (len(sample) - 1)
    least, most = first + span * max(-margin, floor), first + span * (1 + margin)
    yield Candidate(
        "Uniform", format_call("uniform", least, most, digits=digits), stats.uniform(least, most - least), 2
    )
    shares = (sample[:: 1 + len(sample) // 1000] - first) / span

    def misfit(guess: Sample, log_density: Callable[[Sample, float], Any]) -> float:
        low, peak, high = guess
        inside = np.clip((shares - low) / (high - low), 1e-9, 1 - 1e-9)
        return float(math.log(high - low) - log_density(inside, peak).mean())

    bounds = ((max(-2, floor), max(-margin / 4, floor)), (0.001, 0.999), (1 + margin / 4, 3))
    guess = (max(-0.03, bounds[0][0]), min(max(3 * shares.mean() - 1, 0.05), 0.95), 1.03)
    guess = tuple(np.clip(guess, *np.transpose(bounds)))
    for function, log_density in (("triangular", _log_triangular), ("pert", _log_pert)):
        low, peak, high = optimize.minimize(misfit, guess, (log_density,), "Nelder-Mead", bounds=bounds, tol=1e-3).x
        least, width = max(first + span * low, 0 if first >= 0 else -math.inf), span * (high - low)
        law = (
            stats.beta(1 + 4 * peak, 5 - 4 * peak, least, width)
            if function == "pert"
            else stats.triang(peak, least, width)
        )
        expression = format_call(function, least, least + peak * width, least + width, digits=digits)
        yield Candidate("PERT" if function == "pert" else "Triangular", expression, law, 3)


def _log_triangular(shares: Sample, peak: float) -> Any:
    return np.log(2 * np.minimum(shares / peak, (1 - shares) / (1 - peak)))


def _log_pert(shares: Sample, peak: float) -> Any:
    a, b = 4 * peak, 4 - 4 * peak
    return a * np.log(shares) + b * np.log1p(-shares) - special.betaln(1 + a, 1 + b)
