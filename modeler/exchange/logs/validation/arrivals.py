"""Compares how many cases arrive, and at which hours. Only hours that both the log and the runs cover count."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.log import Floats, Log
from modeler.exchange.logs.validation.findings import Compared, Profile, judged

HOURS_PER_WEEK = 168

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_NORMAL_99, _KUIPER_99 = 2.58, 2.0
"""The values that a standard normal deviation, and Kuiper's statistic, exceed once in 100 times."""


class Hourly(NamedTuple):
    """For each hour of a week or a day: the arrivals in it, and for how many hours it was observed."""

    counts: Floats
    observed: Floats

    def folded(self, hours: int) -> "Hourly":
        return Hourly(*(values.reshape(-1, hours).sum(axis=0) for values in self))

    @property
    def rates(self) -> Floats:
        return self.counts / np.where(self.observed > 0, self.observed, np.nan)


def hourly(log: Log, arrivals: Floats, span: tuple[float, float] | None = None) -> Hourly:
    """Without a `span`, the arrivals were observed from the first until one mean gap after the last."""
    if not len(arrivals):
        return Hourly(np.zeros(HOURS_PER_WEEK), np.zeros(HOURS_PER_WEEK))
    first, last = arrivals.min(), arrivals.max()
    start, end = span or (first, last + (last - first) / max(len(arrivals) - 1, 1))
    since = log.week_seconds(np.array([start]))[0] / 3600

    def passed(hours: float) -> Floats:
        weeks, rest = divmod(hours, HOURS_PER_WEEK)
        return np.asarray(weeks + np.clip(rest - np.arange(HOURS_PER_WEEK), 0, 1))

    hours = (log.week_seconds(arrivals) / 3600 + 1e-9).astype(int) % HOURS_PER_WEEK
    observed = passed(since + (max(end, last) - start) / 3600) - passed(since)
    return Hourly(np.bincount(hours, minlength=HOURS_PER_WEEK).astype(float), observed.round(9))


def compared_arrivals(logged: Hourly, runs: Sequence[Hourly], has_dates: bool) -> tuple[list[Compared], Profile | None]:
    """Goes by the week, or by the day if the two share no hour of the week, or else only by the mean rate."""
    simulated = Hourly(*np.sum(runs, axis=0))
    for hours in (HOURS_PER_WEEK, 24, 1) if has_dates else (1,):
        real, ours = logged.folded(hours), simulated.folded(hours)
        shared = np.minimum(np.minimum(real.observed, ours.observed), 1)
        expected = np.nan_to_num([real.rates * shared, ours.rates * shared])
        if expected.any():
            break
    else:
        return [], None
    counts = np.maximum([side.counts[shared > 0].sum() for side in (real, ours)], 1)
    noise = float(np.sqrt((1 / counts).sum()))
    per = "week" if hours == HOURS_PER_WEEK and shared.all() else "hour"
    real_rate, our_rate = expected.sum(axis=1) / shared.sum() * (HOURS_PER_WEEK if per == "week" else 1)
    weight = abs(our_rate - real_rate) / (real_rate or our_rate)
    figures = [judged("arrival rate", per, real_rate, our_rate, _NORMAL_99 * noise * real_rate, weight)]
    if hours == 1:
        return figures, None
    if real_rate and our_rate:
        shares = expected / expected.sum(axis=1, keepdims=True)
        by_day = shares.reshape(2, -1, 24)
        figures += _least_alike(by_day.sum(axis=1), [hour_name(hour, 24) for hour in range(24)], noise)
        figures += _least_alike(by_day.sum(axis=2), _DAYS, noise)
    logged_rates, our_rates = ([rate if rate >= 0 else None for rate in side.rates.tolist()] for side in (real, ours))
    return figures, Profile(list(range(hours + 1)), logged_rates, our_rates)


def hour_name(hour: int, hours: int) -> str:
    """An hour of a day, or of a week of so many `hours`."""
    return f"{_DAYS[hour // 24] + ' ' if hours > 24 else ''}{hour % 24:02}:00"


def _least_alike(shares: Floats, names: Sequence[str], noise: float) -> list[Compared]:
    """The run of hours or of weekdays in which the two shares differ most, if the arrivals fall in more than one."""
    if shares.any(axis=0).sum() < 2:
        return []
    count, ahead = shares.shape[1], np.cumsum(shares[1] - shares[0]).round(9)
    # A stretch differs as much as the rest of the cycle does, so the shortest is named.
    ends = [np.flatnonzero(ahead == extreme).tolist() for extreme in (ahead.min(), ahead.max())]
    pairs = [pair for low in ends[0] for high in ends[1] if low != high for pair in ((low, high), (high, low))]
    busiest = int(shares[0].argmax())
    before, last = min(pairs, key=lambda pair: (pair[1] - pair[0]) % count) if ahead.any() else (busiest - 1, busiest)
    inside = (before + 1 + np.arange((last - before) % count)) % count
    real, ours = shares[:, inside].sum(axis=1)
    if names is _DAYS:
        when = f"on {names[last]}" if len(inside) == 1 else f"from {names[inside[0]]} to {names[last]}"
    else:
        when = f"from {names[inside[0]]} to {names[(last + 1) % count]}"
    return [judged("arrival share", when, real, ours, _KUIPER_99 * noise, abs(ours - real))]
