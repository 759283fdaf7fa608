"""A run's figures as plain data."""

from __future__ import annotations

from typing import Any

import msgspec

from modeler.engine.reporting.figure_tree import Figures
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.registry import Counter
from modeler.engine.statistics.tallies import Tally
from modeler.model.figures import whole_if_possible

_PERCENTS = [50, 90, 95]
_OF_TALLY = ("min", "max", "mean", "stdev", *(f"p{percent}" for percent in _PERCENTS))


class AllCases(msgspec.Struct, frozen=True):
    """The tallies of times and costs for every case that began in the measured period, each run to its end."""

    unfinished: float
    """How many of those cases could not end."""
    statistics: dict[str, Any]
    """The tallies, in the shape of `Results.statistics`. One whose `unfinished` is not 0 is a lower bound."""
    half_widths: dict[str, Any]


class Results(msgspec.Struct, frozen=True):
    """The results of a run, or of several replications. Its fields are those of `modeler run --json`."""

    end_time: float
    activations: float
    replications: int
    warnings: list[str]
    statistics: dict[str, Any]
    half_widths: dict[str, Any] | None = None
    """The half-widths of the confidence intervals, in the shape of `statistics`."""
    all_cases: AllCases | None = None
    """None while the run is under way."""


def read(figures: Any, start: float, now: float) -> Any:
    """The values of a tree of figures, or of one leaf, for the stretch from `start` to `now` in ticks."""
    if isinstance(figures, dict):
        return {name: read(figure, start, now) for name, figure in figures.items()}
    if isinstance(figures, Counter):
        return _plain(figures.total / figures.scale)
    if isinstance(figures, Level):
        low, high = figures.low / figures.scale, figures.high / figures.scale
        mean = min(max(figures.integral(now) / (now - start), low), high) if now > start else figures.value()
        return {"current": _plain(figures.value()), "min": _plain(low), "max": _plain(high), "mean": _plain(mean)}
    if isinstance(figures, Tally):
        if not figures.count():
            return {"count": 0, **dict.fromkeys(_OF_TALLY)}
        values = (*figures.moments(), *figures.percentiles(_PERCENTS))
        return {"count": figures.count(), **dict(zip(_OF_TALLY, map(_plain, values), strict=True))}
    return _plain(figures(now))


def _plain(number: float | None) -> float | None:
    return None if number is None else whole_if_possible(number)


def blank(figures: Figures) -> Figures:
    """Returns a tree of the same shape as `figures`, with None at every leaf."""
    return {name: blank(value) if isinstance(value, dict) else None for name, value in figures.items()}
