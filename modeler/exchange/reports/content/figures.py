"""Figures of the results as the cells of tables and the bars of charts."""

from collections.abc import Sequence

from modeler.analysis.results.headline import is_lower_bound
from modeler.analysis.results.overview import format_estimate
from modeler.exchange.charts.description import Bars, Series
from modeler.exchange.charts.units import unit_for
from modeler.exchange.reports.document import Cell, unbroken
from modeler.exchange.reports.figure import Figure
from modeler.exchange.reports.report import Report
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at

MOST_BARS = 10

Row = tuple[str, FigurePath]


def value_of(report: Report, path: FigurePath) -> float:
    return figure_at(report.shown.statistics, path) or 0


def cell_of(report: Report, path: FigurePath) -> Cell:
    return Cell(unbroken(format_estimate(report.model, report.shown, path)))


def largest(report: Report, rows: Sequence[Row]) -> list[Row]:
    """The rows whose figure is above 0, the largest first."""
    return sorted((row for row in rows if value_of(report, row[1]) > 0), key=lambda row: -value_of(report, row[1]))


def bar_chart(
    report: Report,
    title: str,
    rows: Sequence[Row],
    ink: str = "",
    measures: Sequence[tuple[str, str]] = (),
    note: str = "",
) -> list[Figure]:
    """A bar for each of the first rows, or no chart without rows.

    Given `measures`, each a name and the last step of a path, a row has a bar for each of them.
    """
    if not rows:
        return []
    note = " · ".join(filter(None, (f"the first {MOST_BARS} of {len(rows):,}" if rows[MOST_BARS:] else "", note)))
    names, paths = zip(*rows[:MOST_BARS], strict=True)
    columns = {name: [(*path[:-1], step) for path in paths] for name, step in measures} or {"": list(paths)}
    reach = max(abs(value_of(report, path)) for column in columns.values() for path in column)
    model, shown, unit = report.model, report.shown, unit_for(report.model, paths[0], reach)

    def series(name: str, column: Sequence[FigurePath]) -> Series:
        means, halves = ([figure_at(tree, path) for path in column] for tree in (shown.statistics, shown.half_widths))
        bounds = (is_lower_bound(shown.statistics, path) for path in column)
        texts = [unit.format(model, *each) for each in zip(means, halves, bounds, strict=True)]
        means, halves = ([each and each * unit.factor for each in numbers] for numbers in (means, halves))
        return Series(name, means, halves, texts, ink)

    found, least = [series(*column) for column in columns.items()], 100 if unit.name == "%" else 0
    unit_name = "" if unit.is_money else unit.name
    return [Figure(Bars(title, names, found, unit=unit_name, note=note, is_horizontal=True, least_reach=least))]
