"""Describes a figure that is broken down by the calendar or by a label: as bars, a heat map or a table."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import median
from typing import Any

from msgspec.structs import replace

from modeler.analysis.results.breakdowns import Breakdown, breakdown_of, number_at, periods_of, values_of
from modeler.analysis.results.headline import headline, is_lower_bound
from modeler.analysis.results.overview import format_estimate
from modeler.engine.reporting.results import Results
from modeler.engine.reporting.waits import first_listed
from modeler.exchange.charts.description import Bars, CategoryChart, HeatMap, Series, Table
from modeler.exchange.charts.histories import clock_of
from modeler.exchange.charts.titles import chart_title
from modeler.exchange.charts.units import unit_for
from modeler.model.calendar_periods import PERIOD_TITLES, REPEATING_PERIODS, first_date, period_name
from modeler.model.elements.dashboards import Pin
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import spec_of
from modeler.model.figures import figure_at, steps_of
from modeler.model.model import Model

_MOST_SERIES, _MOST_BARS = 8, 30
"""The most values of a label that are shown within each period, and by themselves."""
_RARE, _DWARFING = 0.1, 4
"""A bar is left out if it has under this share of the median bar's values, and is so many times any other's height."""
_NOWHERE: FigurePath = ("nowhere",)

_Grid = tuple[list[str], list[tuple[str, list[FigurePath]]]]
"""A chart's categories, and its series: each a name, and a path for each category."""


def breakdown_title(model: Model, breakdown: Breakdown) -> str:
    parts = (PERIOD_TITLES[breakdown.over] if breakdown.over else "", breakdown.by)
    return f"{chart_title(model, breakdown.figure)}, by {' and '.join(filter(None, parts))}"


def breakdown_chart(model: Model, pin: Pin, results: Results) -> CategoryChart:
    """The chart of a pin that is broken down, from results that have that breakdown."""
    shown, breakdown = headline(results), breakdown_of(pin)
    statistics = shown.statistics
    periods = periods_of(statistics, breakdown)
    values = values_of(statistics, breakdown, periods)
    if periods and values:
        whole = number_at(statistics, breakdown.path(periods[0], values[0]))[0]
        is_mean = len(whole) > len(breakdown.path()) or (spec_of(steps_of(whole).figure).is_tally and breakdown.by)
        if is_mean and not steps_of(breakdown.figure).measure:
            breakdown = breakdown._replace(figure=(*breakdown.figure, "mean"))
    notes = []
    if pin.show != "table" and len(values) > (most := _MOST_SERIES if breakdown.over else _MOST_BARS):
        notes.append(f"the {most} most frequent of {len(values):,} values")
        values = _most_frequent(shown, breakdown, periods, values, most)
    if pin.show == "heat_map":
        categories, columns = _week_grid(breakdown, periods)
    else:
        categories, columns = _grid(breakdown, periods, values)
    if breakdown.over and _is_total(breakdown.figure):
        cut = [_is_cut(model, results, breakdown.over, key) for key in periods]
        if breakdown.over in REPEATING_PERIODS:
            notes.append("totals of the whole run")
        elif any(cut):
            notes.append(f"* only part of the {breakdown.over}")
            categories = [f"{name}*" if is_cut else name for name, is_cut in zip(categories, cut, strict=True)]
    if pin.show != "table" and (odd := _rare_extremes(statistics, [path for _, each in columns for path in each])):
        notes.append(_note_on_rare(model, shown, categories, columns, odd))
        columns = [(name, [_NOWHERE if path in odd else path for path in each]) for name, each in columns]
    paths = [path for _, column in columns for path in column if path != _NOWHERE]
    unit = unit_for(model, breakdown.figure, max((abs(figure_at(statistics, path) or 0) for path in paths), default=0))

    def series(name: str, column: Sequence[FigurePath]) -> Series:
        means, halves = ([figure_at(tree, path) for path in column] for tree in (statistics, shown.half_widths))
        bounds = (is_lower_bound(statistics, path) for path in column)
        texts = [unit.format(model, *each) for each in zip(means, halves, bounds, strict=True)]
        means, halves = ([each and each * unit.factor for each in numbers] for numbers in (means, halves))
        return Series(name, means, halves if results.replications > 1 else (), texts)

    if any(is_lower_bound(statistics, path) for path in paths):
        notes.append("some are lower bounds, since cases could not end")
    is_full = any((figure_at(statistics, path) or 0) > 1 - 1e-9 for path in paths)
    if is_full and breakdown.figure[-1] == "utilization" and model.schedules:
        notes.append("overtime counts as 100%")
    intervals = "" if pin.show == "heat_map" else ", with 95% intervals"
    notes.append(f"{results.replications:,} replications{intervals}" if results.replications > 1 else "one replication")
    title, found = breakdown_title(model, breakdown), [series(*column) for column in columns]
    heading = PERIOD_TITLES[breakdown.over].capitalize() if breakdown.over else breakdown.by or ""
    note = " · ".join(notes)
    if pin.show == "heat_map":
        return HeatMap(title, categories, found, unit=unit.name, note=note, heading="Hour of the day")
    if pin.show == "table":
        return Table(title, categories, found, unit=unit.name, note=note, heading=heading)
    is_wordy = not breakdown.over and len(categories) * max(map(len, categories), default=0) > 40
    return Bars(title, categories, found, unit=unit.name, note=note, heading=heading, is_horizontal=is_wordy)


def _rare_extremes(statistics: dict[str, Any], paths: list[FigurePath]) -> set[FigurePath]:
    """The bars that rest on very few values and would dwarf all others, as do waits that begin after closing."""
    if not paths or not spec_of(steps_of(paths[0]).figure).is_tally or paths[0][-1] == "count":
        return set()
    counts = {path: count for path in paths if (count := figure_at(statistics, (*path[:-1], "count")))}
    sizes = {path: abs(figure_at(statistics, path) or 0) for path in counts}
    few = _RARE * median(counts.values()) if counts else 0
    usual = max((sizes[path] for path, count in counts.items() if count >= few), default=0)
    return {path for path, count in counts.items() if count < few and sizes[path] > _DWARFING * usual > 0}


def _note_on_rare(
    model: Model,
    shown: Results,
    categories: list[str],
    columns: list[tuple[str, list[FigurePath]]],
    odd: set[FigurePath],
) -> str:
    cells = [
        (f"{name} {categories[at]}".strip(), path)
        for name, each in columns
        for at, path in enumerate(each)
        if path in odd
    ]
    names = [name for name, _ in cells]
    highest = max(odd, key=lambda path: abs(figure_at(shown.statistics, path) or 0))
    value = format_estimate(model, replace(shown, half_widths=None), highest)
    return f"not drawn, as rare and up to {value}: {first_listed(names, 3)}"


def _grid(breakdown: Breakdown, periods: list[str], values: list[str]) -> _Grid:
    if not breakdown.over:
        return values, [("", [breakdown.path(value=value) for value in values])]
    with_year = breakdown.over == "month" or len({key[:4] for key in periods}) > 1
    names = [period_name(breakdown.over, key, with_year) for key in periods]
    return names, [
        (f"{breakdown.by} = {value}" if breakdown.by else "", [breakdown.path(key, value) for key in periods])
        for value in values
    ]


def _week_grid(breakdown: Breakdown, periods: list[str]) -> _Grid:
    days, hours = (sorted({key.split("-")[part] for key in periods}, key=int) for part in (0, 1))
    return [period_name("hour", hour) for hour in hours], [
        (period_name("weekday", day), [breakdown.path(f"{day}-{hour}") for hour in hours]) for day in days
    ]


def _most_frequent(shown: Results, breakdown: Breakdown, periods: list[str], values: list[str], most: int) -> list[str]:
    def frequency(value: str) -> float:
        return sum(figure_at(shown.statistics, (*breakdown.path(key, value)[:-1], "count")) or 0 for key in periods)

    kept = set(sorted(values, key=frequency, reverse=True)[:most])
    return [value for value in values if value in kept]


def _is_total(figure: FigurePath) -> bool:
    """Whether a figure adds up over time, so that it is larger for a longer period."""
    _, key, measure = steps_of(figure)
    is_ratio = spec_of(key).unit == "share" or key.endswith(("_when_open", "_case"))
    return measure == "count" or not (measure or is_ratio)


def _is_cut(model: Model, results: Results, kind: str, key: str) -> bool:
    """Whether the warm-up or the end of the run leaves only part of a day, a week or a month."""
    if (first := first_date(kind, key)) is None:
        return False
    start, clock = datetime(first.year, first.month, first.day), clock_of(model)
    days = {"day": 1, "week": 7}.get(kind) or 31 - (start + timedelta(31)).day + 1
    return clock.time(start) < model.run.warmup - 1e-9 or clock.time(start + timedelta(days)) > results.end_time + 1e-9
