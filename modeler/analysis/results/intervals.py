"""Means with 95% confidence intervals."""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from math import sqrt

# fmt: off
_T_QUANTILES = (
    12.706204736175, 4.302652729749, 3.182446305284, 2.776445105198, 2.570581835636, 2.446911851145, 2.364624251593,
    2.306004135204, 2.262157162798, 2.228138851986, 2.200985160092, 2.178812829667, 2.160368656463, 2.144786687918,
    2.131449545560, 2.119905299221, 2.109815577833, 2.100922040241, 2.093024054408, 2.085963447266, 2.079613844728,
    2.073873067904, 2.068657610419, 2.063898561628, 2.059538552753, 2.055529438643, 2.051830516480, 2.048407141795,
    2.045229642133, 2.042272456301,
)
# fmt: on
"""Student's t at 97.5%, for 1 to 30 degrees of freedom. Loading scipy takes longer than so few short replications."""


@lru_cache(maxsize=256)
def t_quantile(degrees: int) -> float:
    if degrees <= len(_T_QUANTILES):
        return _T_QUANTILES[degrees - 1]
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))


class Sample:
    """The mean and 95% interval of any number of observations, in a fixed amount of memory (Welford's method)."""

    __slots__ = ("_mean", "_squares", "count")

    def __init__(self, values: Iterable[float | None] = ()) -> None:
        self.count, self._mean, self._squares = 0, 0.0, 0.0
        for value in values:
            self.add(value)

    def add(self, value: float | None, times: int = 1) -> None:
        """Adds an observation so many times. None is ignored."""
        if value is not None:
            self.count += times
            distance = value - self._mean
            self._mean += distance * times / self.count
            self._squares += distance * times * (value - self._mean)

    def with_more(self, value: float | None, times: int) -> "Sample":
        """A sample that also has this observation so many times. The original is not changed."""
        if not times:
            return self
        larger = copy(self)
        larger.add(value, times)
        return larger

    @property
    def mean(self) -> float | None:
        return self._mean if self.count else None

    @property
    def half_width(self) -> float | None:
        if self.count < 2:
            return None
        return t_quantile(self.count - 1) * sqrt(max(self._squares, 0.0) / (self.count - 1) / self.count)
