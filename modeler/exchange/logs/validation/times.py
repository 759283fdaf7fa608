"""Compares cycle times, and each activity's wait, duration and visits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.special import stdtrit

from modeler.diagram.rendering.axis_ticks import ticks
from modeler.exchange.logs.log import Flags, Floats, Indexes
from modeler.exchange.logs.validation.classes import Classes
from modeler.exchange.logs.validation.findings import TOLERANCE, Compared, Profile, Topic, judged
from modeler.exchange.logs.validation.measures import Measures

_PERCENTILES = {"Median": 50, "90th percentile": 90, "95th percentile": 95}
_PARTS = 10
_BINS = 14
_FEWEST_IN_CLASS = 20
_HARDLY_ANY = 0.12
"""A share of the cases that are above a percentile."""


class TimeComparison:
    """Compares the measures of a log with those of a model's pooled runs. `unit` is the seconds of a unit of time."""

    def __init__(self, logged: Measures, simulated: Measures, unit: float) -> None:
        self._logged, self._simulated, self._unit = logged, simulated, unit
        self._parts = _parts(logged), _parts(simulated)
        self._whole = float(logged.cycle_times.mean() or simulated.cycle_times.mean() or unit) / unit

    def cycle_times(self) -> Iterator[Compared]:
        def statistics(measures: Measures) -> Floats:
            times = measures.cycle_times / self._unit
            return np.array([times.mean(), *np.percentile(times, list(_PERCENTILES.values()), method="inverted_cdf")])

        for name, real, ours, chance in zip(("Mean", *_PERCENTILES), *self._both(statistics), strict=True):
            figure = judged("cycle time", name, real, ours, chance, abs(ours - real) / max(real, self._whole))
            times, above = self._simulated.cycle_times / self._unit, 1 - _PERCENTILES.get(name, 100) / 100
            between = np.mean((times > min(real, ours)) & (times < max(real, ours)))
            is_in_gap = between < _HARDLY_ANY * above and abs(ours - real) > 2 * TOLERANCE * real
            yield replace(figure, is_in_gap=bool(is_in_gap))

    def by_class(self, classes: Sequence[Classes]) -> Iterator[Compared]:
        """The mean cycle time of each class that is common enough in the log, and that the model has."""
        for column, (heading, _, categories) in enumerate(classes):
            counts = np.bincount(self._logged.classes[:, column] + 1, minlength=len(categories) + 1)[1:]
            values = self._both(partial(self._class_means, column, len(categories)))
            for category, count, real, ours, chance in zip(categories, counts, *values, strict=True):
                if count >= _FEWEST_IN_CLASS and np.isfinite(ours):
                    weight = abs(ours - real) / max(real, self._whole)
                    yield judged("class", f"{heading} = {category}", real, ours, chance, weight)

    def _class_means(self, column: int, count: int, measures: Measures) -> Floats:
        return self._means(measures.classes[:, column] + 1, measures.cycle_times, count + 1)[1:]

    def _means(self, groups: Indexes, seconds: Floats, count: int) -> Floats:
        counts, totals = (np.bincount(groups, each, count) for each in (None, seconds / self._unit))
        return np.where(counts > 0, totals / np.maximum(counts, 1), np.nan)

    def activities(self, names: Sequence[str], has_starts: Flags) -> Iterator[Compared]:
        def visits(measures: Measures) -> Floats:
            return np.bincount(measures.activity, minlength=len(names)) / len(measures.cycle_times)

        often = self._both(visits)
        timed: dict[Topic, tuple[Floats, Floats, Floats]] = {
            "wait": self._both(lambda measures: self._means(measures.activity, measures.waits, len(names))),
            "duration": self._both(lambda measures: self._means(measures.activity, measures.durations, len(names))),
        }
        for at, name in enumerate(names):
            real_visits, our_visits, chance = (values[at] for values in often)
            gap = abs(our_visits - real_visits)
            each = np.nansum([values[0 if real_visits else 1][at] for values in timed.values()])
            weight = gap * max(each / self._whole, 1)
            yield judged("visits", name, real_visits, our_visits, chance, weight)
            for topic, values in timed.items():
                real, ours, chance = (column[at] for column in values)
                if np.isfinite(real + ours) and (topic == "wait" or has_starts[at]):
                    yield judged(topic, name, real, ours, chance, abs(ours - real) * real_visits / self._whole)

    def profile(self) -> Profile:
        """The share of cases in bins of cycle time, which are round in the unit of time that reads best."""
        samples = self._logged.cycle_times, self._simulated.cycle_times
        longest = max(float(np.percentile(times, 97)) for times in samples) or self._unit
        size = next(size for size in (86400, 3600, 60, 1) if longest >= 2 * size or size == 1)
        step = size * float(np.diff(ticks(0, longest / size, _BINS)[:2])[0])
        count = int(longest / step + 1e-9) + 1
        bins = (np.minimum(times / step + 1e-9, count - 1).astype(int) for times in samples)
        logged, simulated = ((100 * np.bincount(each, minlength=count) / len(each)).tolist() for each in bins)
        return Profile([step * at / self._unit for at in range(count + 1)], logged, simulated)

    def _both(self, statistics: Callable[[Measures], Floats]) -> tuple[Floats, Floats, Floats]:
        """The log's values, the model's, and how far apart chance may set them if the model is true.

        That comes from the differences between successive parts of the runs, which a trend does not inflate. If the log
        varies less than the runs do, the geometric mean of both counts, so that an erratic model is not excused.
        """
        (in_log, _), (in_runs, counts) = (_variance([statistics(part) for part in each]) for each in self._parts)
        in_one_run = in_runs * len(self._simulated.cycle_times) / len(self._logged.cycle_times)
        if len(self._logged.cycle_times) >= _PARTS * _FEWEST_IN_CLASS:
            in_one_run = np.minimum(in_one_run, np.sqrt(in_one_run * in_log))
        chance = stdtrit(np.maximum(counts, 4), 0.995) * np.sqrt(in_one_run + in_runs)
        return statistics(self._logged), statistics(self._simulated), chance


def _parts(measures: Measures) -> list[Measures]:
    count = len(measures.cycle_times)
    edges = np.linspace(0, count, min(_PARTS, count) + 1).astype(int).tolist()
    return [measures.part(first, last) for first, last in pairwise(edges)]


def _variance(parts: list[Floats]) -> tuple[Floats, Indexes]:
    """That of each statistic of a whole, from its values in the parts, and the degrees of freedom."""
    steps = np.diff(parts, axis=0)
    counts = np.maximum(np.isfinite(steps).sum(axis=0), 1)
    return np.nansum(steps**2, axis=0) / counts / 2 / len(parts), counts
