"""Which parameters each distribution accepts, and its mean."""

import math
from collections.abc import Callable, Sequence

_Rule = tuple[Callable[..., bool], str]
_ENDS: _Rule = (lambda least, most: least <= most, "min must not be above max")
_ESTIMATES: _Rule = (lambda least, mode, most: least <= mode <= most, "the mode must lie between min and max")
_MEAN: _Rule = (lambda mean: mean >= 0, "the mean cannot be negative")
_SHAPE: _Rule = (lambda shape, scale: shape > 0 and scale >= 0, "shape and scale must be above 0")
_RULES: dict[str, _Rule] = {
    "uniform": _ENDS,
    "randint": _ENDS,
    "exponential": _MEAN,
    "poisson": _MEAN,
    "normal": (lambda _mean, sd, *_: sd >= 0, "sd cannot be negative"),
    "lognormal": (lambda mean, sd: mean > 0 and sd >= 0, "the mean must be above 0, and sd cannot be negative"),
    "triangular": _ESTIMATES,
    "pert": _ESTIMATES,
    "erlang": (lambda mean, k: mean >= 0 and k >= 1 and k % 1 == 0, "k is 1, 2, 3…, and the mean cannot be negative"),
    "gamma": _SHAPE,
    "weibull": _SHAPE,
    "beta": (lambda a, b: a > 0 and b > 0, "a and b must be above 0"),
    "chance": (lambda p: 0 <= p <= 1, "p must be from 0 to 1, such as 0.25 for 25%"),
}


def parameter_fault(function: str, values: Sequence[float | None]) -> str | None:
    """What is wrong with a distribution's parameters, or None.

    `values` are as many as the function takes, with None for those that are not known before the run.
    """
    if function == "discrete":
        weights = [weight for weight in values[1::2] if weight is not None]
        all_zero = len(weights) * 2 == len(values) and not any(weights)
        return "weights cannot be negative, or all 0" if all_zero or min(weights, default=0) < 0 else None
    if function not in _RULES or None in values:
        return None
    if function == "normal" and len(values) == 4 and (fault := parameter_fault("uniform", values[2:])):
        return fault
    holds, complaint = _RULES[function]
    return None if holds(*values) else complaint


def normal_share(mean: float, sd: float, least: float = -math.inf, most: float = math.inf) -> float:
    """The share of a normal distribution that lies between two bounds. `sd` is above 0."""
    low, high = ((bound - mean) / sd / math.sqrt(2) for bound in (least, most))
    return (math.erfc(low) - math.erfc(high)) / 2


def _normal_mean(mean: float, sd: float, least: float = -math.inf, most: float = math.inf) -> float:
    if sd == 0:
        return mean
    low, high = (math.exp(-(((bound - mean) / sd) ** 2) / 2) / math.sqrt(2 * math.pi) for bound in (least, most))
    return mean + sd * (low - high) / normal_share(mean, sd, least, most)


_MEANS: dict[str, Callable[..., float]] = {
    "uniform": lambda least, most: (least + most) / 2,
    "randint": lambda least, most: (least + most) / 2,
    "exponential": float,
    "poisson": float,
    "chance": float,
    "normal": _normal_mean,
    "lognormal": lambda mean, _sd: mean,
    "triangular": lambda least, mode, most: (least + mode + most) / 3,
    "pert": lambda least, mode, most: (least + 4 * mode + most) / 6,
    "erlang": lambda mean, _k: mean,
    "gamma": lambda shape, scale: shape * scale,
    "weibull": lambda shape, scale: scale * math.gamma(1 + 1 / shape),
    "beta": lambda a, b: a / (a + b),
    "discrete": lambda *pairs: sum(x * w for x, w in zip(pairs[::2], pairs[1::2], strict=True)) / sum(pairs[1::2]),
    "series": lambda *values: sum(values) / len(values),
}


def mean_of_draw(function: str, values: Sequence[float]) -> float | None:
    """The mean of a distribution, or None if `function` is not one or these parameters give it no mean."""
    try:
        return _MEANS[function](*values) if function in _MEANS and not parameter_fault(function, values) else None
    except ArithmeticError:
        return None
