"""A run's figures as plain data."""

from __future__ import annotations

from typing import Any, NamedTuple

import msgspec

from modeler.engine.reporting.figure_tree import Figures
from modeler.engine.reporting.spans import InPeriod, Span
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.registry import Counter
from modeler.engine.statistics.tallies import Tally
from modeler.model.figures import whole_if_possible

_PERCENTS = [50.0, 90.0, 95.0]
_OF_TALLY = ("min", "max", "mean", "stdev", *(f"p{percent:g}" for percent in _PERCENTS))
OBSERVATIONS = "observations"
"""The key of a tally's observations, each with its count. They are None if there are more than `_FEW`."""
_FEW = 500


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


class Percentiles(NamedTuple):
    """A leaf that is read as its tally is, with these percentiles besides the usual: 75 gives `p75`."""

    tally: Tally
    percents: tuple[float, ...]
    with_observations: bool = False
    """Whether to add `OBSERVATIONS`."""


def read(figures: Any, span: Span) -> Any:
    """The values of a tree of figures, or of one leaf, in a span."""
    if isinstance(figures, dict):
        return {name: read(figure, span) for name, figure in figures.items()}
    if isinstance(figures, Counter):
        return _plain(span.count(figures))
    if isinstance(figures, Level):
        low, high, last = (value / figures.scale for value in span.values(figures))
        mean = min(max(span.integral(figures) / span.length, low), high) if span.length else last
        return {"current": _plain(last), "min": _plain(low), "max": _plain(high), "mean": _plain(mean)}
    if isinstance(figures, Tally):
        return _of_tally(span.tally(figures), _PERCENTS, _OF_TALLY)
    if isinstance(figures, Percentiles):
        names = (*_OF_TALLY, *(f"p{percent:g}" for percent in figures.percents))
        found = _of_tally(tally := span.tally(figures.tally), [*_PERCENTS, *figures.percents], names)
        if figures.with_observations:
            found[OBSERVATIONS] = tally.weighted() if tally.count() <= _FEW else None
        return found
    if isinstance(figures, InPeriod):
        return read(figures.figures, figures.span)
    return _plain(figures(span))


def _of_tally(tally: Tally, percents: list[float], names: tuple[str, ...]) -> dict[str, Any]:
    if not tally.count():
        return {"count": 0, **dict.fromkeys(names)}
    values = (*tally.moments(), *tally.percentiles(percents))
    return {"count": tally.count(), **dict(zip(names, map(_plain, values), strict=True))}


def _plain(number: float | None) -> float | None:
    return None if number is None else whole_if_possible(number)


def blank(figures: Figures) -> Figures:
    """Returns a tree of the same shape as `figures`, with None at every leaf."""
    return {name: blank(value) if isinstance(value, dict) else None for name, value in figures.items()}
