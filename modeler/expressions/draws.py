"""Which parameters each distribution accepts."""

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
    """`values` are as many as the function takes, with None for those that are not known before the run."""
    if function == "discrete":
        weights = [weight for weight in values[1::2] if weight is not None]
        all_zero = len(weights) * 2 == len(values) and not any(weights)
        return "weights cannot be negative, or all 0" if all_zero or min(weights, default=0) < 0 else None
    if function not in _RULES or None in values:
        return None
    holds, complaint = _RULES[function]
    return None if holds(*values) else complaint
