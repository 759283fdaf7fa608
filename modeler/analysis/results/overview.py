"""The main figures of a run, chosen and arranged as tables. The terminal and the reports show the same."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from modeler.analysis.experiments.comparison import Estimate
from modeler.analysis.results import wording
from modeler.analysis.results.headline import is_lower_bound
from modeler.engine.reporting.results import Results
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import FIGURE_SPECS
from modeler.model.figures import figure_at, format_figure

_TALLY = {"Count": "count", "Mean": "mean", "Min": "min", "Median": "p50", "95%": "p95", "Max": "max"}
_LEVEL = {"Mean": "mean", "Min": "min", "Max": "max", "At end": "current"}
_MEASURES = {"Cases": _TALLY, "Tallies": _TALLY, "Variables": _LEVEL}
"""The columns of the tables in which each row is one tally or level."""


class Overview(NamedTuple):
    """One table of a run's main figures, whose cells are paths into the statistics."""

    title: str
    headings: list[str]
    rows: list[tuple[str, list[FigurePath]]]
    """Each row's name, and a figure's path for each heading."""


def overviews(statistics: dict[str, Any]) -> Iterator[Overview]:
    """The tables of main figures for these statistics, without empty tables and columns."""
    for title, rows in _sections(statistics):
        columns = _MEASURES.get(title) or _columns(title)
        steps = {heading: key.split(".") for heading, key in columns.items()}
        filled = [h for h in steps if any(figure_at(statistics, (*path, *steps[h])) is not None for _, path in rows)]
        if rows:
            yield Overview(title, filled, [(name, [(*path, *steps[h]) for h in filled]) for name, path in rows])


def format_estimate(results: Results, path: FigurePath) -> str:
    """A figure as text, with its half-width if it has one."""
    mean, half_width = figure_at(results.statistics, path), figure_at(results.half_widths, path)
    if is_lower_bound(results.statistics, path) and path[-1] != "stdev":
        return f"at least {format_figure(path, mean)}"
    if not half_width:
        return format_figure(path, mean)
    unit = "%" if format_figure(path, mean).endswith("%") else ""
    return (
        wording.format_estimate(Estimate(mean, half_width, results.replications), unit).replace(" ±", f"{unit} ±")
        + unit
    )


def _under(statistics: dict[str, Any], *pattern: str) -> list[FigurePath]:
    """The paths that there are of this form, in which "*" is any name."""
    paths: list[FigurePath] = [()]
    for step in pattern:
        paths = [(*path, name) for path in paths for name in figure_at(statistics, path) if step in ("*", name)]
    return paths


def _columns(table: str) -> dict[str, str]:
    """By heading, the dotted path of each figure that is declared for this table."""
    declared = ((spec.key, column) for spec in FIGURE_SPECS.values() for column in spec.columns)
    return {column.heading: f"{key}.{column.measure}".rstrip(".") for key, column in declared if table in column.tables}


def _sections(statistics: dict[str, Any]) -> Iterator[tuple[str, list[tuple[str, FigurePath]]]]:
    def rows(*patterns: str, name: str = "") -> list[tuple[str, FigurePath]]:
        found = []
        for steps in (pattern.split(".") for pattern in patterns):
            for path in _under(statistics, *steps):
                names = [part for part, step in zip(path, steps, strict=True) if step == "*"]
                found.append((name.format(*names) if name else " › ".join(names), path))
        return found

    times = [
        (name.replace("_", " ").capitalize(), path)
        for name, path in rows("cases.*")
        if figure_at(statistics, (*path, "count"))
    ]
    sinks = rows("blocks.*.cycle_time", name="Cycle time to {}")
    by_label = rows("by.*.*.cases.cycle_time", name="Cycle time, {} = {}")
    nonzero_times = [row for row in times if figure_at(statistics, (*row[1], "max"))]
    yield "Cases", nonzero_times + (sinks if len(sinks) > 1 else []) + by_label
    yield "Blocks", rows("blocks.*", "flows.*")
    yield "Zones", rows("zones.*", "zones.*.subsets.*", "zones.*.subsets.*.partitions.*")
    yield "Calculations", rows("zones.*.subsets.*.calculations.*")
    yield "Resources", rows("resources.*", "resources.*.allocations.*")
    yield "Materials", rows("materials.*")
    yield "Tallies", rows("tallies.*") + rows("by.*.*.tallies.*", name="{2}, {0} = {1}")
    yield "Service levels", rows("service_levels.*") + rows("by.*.*.service_levels.*", name="{2}, {0} = {1}")
    yield "Variables", rows("variables.*")
