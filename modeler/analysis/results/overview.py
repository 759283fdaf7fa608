"""The main figures of a run, chosen and arranged as tables. The terminal and the reports show the same."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from modeler.analysis.experiments.comparison import Estimate
from modeler.analysis.results import wording
from modeler.engine.reporting.results import Results
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, format_figure

_TALLY = {"Count": "count", "Mean": "mean", "Min": "min", "Median": "p50", "95%": "p95", "Max": "max"}
_LEVEL = {"Mean": "mean", "Min": "min", "Max": "max", "At end": "current"}
_VISITS = {"In": "input", "Out": "output", "Mean content": "content.mean", "Mean stay": "staytime.mean"}
_BLOCK = {**_VISITS, "Mean waiting": "waiting.mean", "Mean wait": "wait.mean", "Max wait": "wait.max"}
_WAITS = {"Mean waiting": "request_content.mean", "Mean wait": "request_staytime.mean"}
_ZONE = {**_VISITS, "Max content": "content.max", **_WAITS}
_CALCULATION = {"In": "input", "Out": "output", "Mean total": "total.mean", "Max total": "total.max"}
_RESOURCE = {"Uses": "input", "Utilization": "utilization", "Availability": "availability", **_WAITS, "Cost": "cost"}
_MATERIAL = {"Mean stock": "stock.mean", "At end": "stock.current", "Orders": "orders", "Consumed": "consumed"}
_SERVICE = {"Count": "count", "Within": "within", "Share": "share"}


class Overview(NamedTuple):
    title: str
    headings: list[str]
    rows: list[tuple[str, list[FigurePath]]]
    """Each with its name, and a path for each heading."""


def overviews(statistics: dict[str, Any]) -> Iterator[Overview]:
    """Without empty tables and columns."""
    for title, columns, rows in _sections(statistics):
        steps = {heading: key.split(".") for heading, key in columns.items()}
        filled = [h for h in steps if any(figure_at(statistics, (*path, *steps[h])) is not None for _, path in rows)]
        if rows:
            yield Overview(title, filled, [(name, [(*path, *steps[h]) for h in filled]) for name, path in rows])


def format_estimate(results: Results, path: FigurePath) -> str:
    """With its half-width, if it has one."""
    mean, half_width = figure_at(results.statistics, path), figure_at(results.half_widths, path)
    if not half_width:
        return format_figure(path, mean)
    unit = "%" * format_figure(path, mean).endswith("%")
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


def _sections(statistics: dict[str, Any]) -> Iterator[tuple[str, dict[str, str], list[tuple[str, FigurePath]]]]:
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
    yield (
        "Cases",
        _TALLY,
        [row for row in times if figure_at(statistics, (*row[1], "max"))] + sinks * (len(sinks) > 1) + by_label,
    )
    yield "Blocks", _BLOCK, rows("blocks.*", "flows.*")
    yield "Zones", _ZONE, rows("zones.*", "zones.*.subsets.*", "zones.*.subsets.*.partitions.*")
    yield "Calculations", _CALCULATION, rows("zones.*.subsets.*.calculations.*")
    yield "Resources", _RESOURCE, rows("resources.*", "resources.*.allocations.*")
    yield "Materials", _MATERIAL, rows("materials.*")
    yield "Tallies", _TALLY, rows("tallies.*") + rows("by.*.*.tallies.*", name="{2}, {0} = {1}")
    yield "Service levels", _SERVICE, rows("service_levels.*") + rows("by.*.*.service_levels.*", name="{2}, {0} = {1}")
    yield "Variables", _LEVEL, rows("variables.*")
