"""Means with 95% confidence intervals."""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from math import sqrt


@lru_cache(maxsize=256)
def t_quantile(degrees: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))


class Sample:
    """Takes any number of observations in a fixed amount of memory (Welford's method)."""

    __slots__ = ("_mean", "_squares", "count")

    def __init__(self, values: Iterable[float | None] = ()) -> None:
        self.count, self._mean, self._squares = 0, 0.0, 0.0
        for value in values:
            self.add(value)

    def add(self, value: float | None, times: int = 1) -> None:
        """None is no observation."""
        if value is not None:
            self.count += times
            distance = value - self._mean
            self._mean += distance * times / self.count
            self._squares += distance * times * (value - self._mean)

    def with_more(self, value: float | None, times: int) -> "Sample":
        """Leaves this one as it is."""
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
