"""Turns samples into expressions that keep their means and their tails."""

from typing import NamedTuple

import numpy as np

from modeler.analysis.fitting.ranking import Fit, rank_fits
from modeler.exchange.logs.discovery.arrays import evenly
from modeler.exchange.logs.log import Floats, Indexes
from modeler.expressions.parser import format_text, parse
from modeler.expressions.printing import format_tree
from modeler.expressions.spelling import format_number
from modeler.expressions.tree import WORKDAYS
from modeler.expressions.units import with_unit
from modeler.model.fields import Expression
from modeler.model.model import SECONDS_PER, Table, TimeUnit

CLOSELY = 0.05
"""Delays tend to mix very short and very long times, so a fit must follow them to this share of their mean."""
_FEWEST_TO_FIT, _MOST_FITTED, _MOST_FITS = 12, 1000, 60
_TABLE_ROWS, _MOST_LISTED, _COMMON = 200, 12, 0.03
_UNITS = (("h", 3600, 3 * 3600), ("min", 60, 60), ("s", 1, 0))
"""Each unit's name, its seconds, and the least mean time that is written in it."""


class Drawn(NamedTuple):
    """An expression for a sample, and a sentence on where it comes from."""

    expression: str
    source: str


class Distributions:
    """Fits samples. Those that no distribution fits become columns of one table, from which values are drawn."""

    def __init__(self, unit: TimeUnit, table_name: str) -> None:
        self._unit, self._table_name = unit, table_name
        self._columns: dict[str, Floats] = {}
        self._fits_left = _MOST_FITS

    def time(self, seconds: Floats, title: str, most_gap: float = np.inf) -> Drawn:
        """`most_gap` is how far a fit's quantiles may be from the sample's on average, as a share of the mean."""
        name, size = _unit_for(float(seconds.mean()))
        seconds = seconds.round(3)
        if (drawn := self._closed_form(seconds / size, most_gap)) is None:
            return self._tabulated(seconds / SECONDS_PER[self._unit], title)
        return drawn._replace(expression=self._with_unit(drawn.expression, name, size))

    def spelt(self, template: str, seconds: float) -> str:
        """An expression with one time in it, which goes where the template has {}."""
        name, size = _unit_for(seconds)
        return self._with_unit(template.format(format_number(seconds / size, 4)), name, size)

    def workdays(self, days: Floats, title: str) -> Drawn:
        drawn = self.number(days, f"{title}, workdays")
        return drawn._replace(expression=format_tree(with_unit(parse(drawn.expression), WORKDAYS)))

    def number(self, values: Floats, title: str) -> Drawn:
        return self._closed_form(values, np.inf) or self._tabulated(values, title)

    def count(self, values: Indexes, title: str) -> Expression:
        """An expression for whole numbers."""
        distinct, counts = np.unique_counts(values)
        if counts.max() >= 0.98 * counts.sum():
            return int(distinct[counts.argmax()])
        return self._same_values(values.astype(float), title)

    def quantity(self, values: Floats, title: str) -> str:
        """An expression for an attribute. One with common values keeps them, since a condition may part two of them."""
        has_steps = np.unique_counts(values).counts.max() >= max(_COMMON * len(values), _FEWEST_TO_FIT)
        return self._same_values(values, title) if has_steps else self.number(values, title).expression

    def _same_values(self, values: Floats, title: str) -> str:
        if len(np.unique(values)) <= _MOST_LISTED:
            return _discrete(values, 12)
        expression = self._tabulated(values, title).expression
        return expression if (values % 1).any() else f"round({expression})"

    def tables(self) -> tuple[Table, ...]:
        if not self._columns:
            return ()
        cells = ([float(format_number(value, 5)) for value in column] for column in self._columns.values())
        rows = tuple(zip(range(1, _TABLE_ROWS + 1), *cells, strict=True))
        text = (
            "Values from the log that no distribution fits, from the lowest to the highest. Each is the mean of an"
            f" equal share of them. Times are in {self._unit}."
        )
        return (Table(name=self._table_name, description=text, columns=("Row", *self._columns), rows=rows),)

    def _with_unit(self, expression: str, name: str, size: int) -> str:
        is_plain = size == SECONDS_PER[self._unit] or expression == "0"
        return expression if is_plain else format_tree(with_unit(parse(expression), name))

    def _closed_form(self, values: Floats, most_gap: float) -> Drawn | None:
        values, count = np.sort(values), f"{len(values):,} value{'s' * (len(values) > 1)} in the log"
        if _has_few_strays(values):
            return Drawn(
                format_number(values[len(values) // 2], 4),
                f"Nearly all of the {count} are this." if values[1:].size else f"From {count}.",
            )
        if values.std() <= 0.005 * abs(values.mean()):
            return Drawn(format_number(values.mean(), 4), f"The mean of {count}, which hardly differ.")
        if len(values) < _FEWEST_TO_FIT:
            return Drawn(_discrete(values), f"One of the {count}, which are too few to fit.")
        self._fits_left -= 1
        fits = rank_fits(values[evenly(len(values), _MOST_FITTED)]) if self._fits_left >= 0 else []
        fit = next((fit for fit in fits if _is_faithful(fit, values) and _gap(fit, values) <= most_gap), None)
        return Drawn(fit.expression, f"Fitted to {count}.") if fit else None

    def _tabulated(self, values: Floats, title: str) -> Drawn:
        sums = np.append(0, np.sort(values).cumsum())
        edges = np.linspace(0, len(values), _TABLE_ROWS + 1)
        while title in self._columns or title == "Row":
            title += "+"
        self._columns[title] = np.diff(np.interp(edges, np.arange(len(sums)), sums)) / edges[1]
        expression = f"empirical({format_text(self._table_name)}, {format_text(title)})"
        return Drawn(expression, f"Drawn from {len(values):,} values in the log.")


def _discrete(values: Floats, digits: int = 4) -> str:
    pairs = (f"{format_number(value, digits)}, {count}" for value, count in zip(*np.unique_counts(values), strict=True))
    return f"discrete({', '.join(pairs)})"


def _unit_for(seconds: float) -> tuple[str, int]:
    return next((name, size) for name, size, least in _UNITS if seconds >= least)


def _has_few_strays(values: Floats) -> bool:
    """Whether all but a few of the sorted values are the same, and those few hardly move the mean."""
    low, high = values[len(values) // 50], values[-1 - len(values) // 50]
    return bool(high - low <= 0.005 * abs(high) and abs(values.mean() - high) <= 0.005 * abs(high))


def _gap(fit: Fit, values: Floats) -> float:
    taken = evenly(len(values), _TABLE_ROWS)
    return float(np.abs(fit.quantiles((taken + 0.5) / len(values)) - values[taken]).mean() / np.abs(values).mean())


def _is_faithful(fit: Fit, values: Floats) -> bool:
    """Whether a fit has the sample's shape, its mean, which sets the load, and the mean of its highest twentieth."""
    error = float(values.std() / np.sqrt(len(values)))
    leeway = np.clip(1.5 * error, 0.003 * abs(values.mean()), 0.03 * abs(values.mean()))
    if fit.verdict == "poor" or abs(fit.mean - values.mean()) > leeway:
        return False
    tail = values[int(0.95 * len(values)) :].mean()
    fitted = fit.quantiles(0.95 + 0.05 * (np.arange(50) + 0.5) / 50).mean()
    return bool(abs(fitted - tail) <= 0.1 * abs(tail))
