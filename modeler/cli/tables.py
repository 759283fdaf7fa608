"""The main figures of a run, as tables for a terminal."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from modeler.engine.reporting.results import Results
from modeler.model.model import Model

Path = tuple[str, ...]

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
_SHARES = ("utilization", "availability", "share")
_MOST_ROWS = 200


def print_results(model: Model, results: Results) -> None:
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 160)
    cases, runs = results.statistics["cases"], results.replications
    console.print(Text(model.name or "Results", style="bold"))
    console.print(
        f"{_spell(results.end_time)} {model.time_unit}, seed {model.run.seed}, "
        + (f"means of {runs:,} replications with 95% half-widths" if runs > 1 else "one replication")
        + f". Cases: {_spell(cases['created'])} created, {_spell(cases['finished'])} finished,"
        f" {_spell(cases['content']['current'])} unfinished."
    )
    for title, columns, rows in _sections(results.statistics):
        if rows:
            console.print()
            console.print(_table(results, title, columns, rows))
    for warning in results.warnings:
        console.print(Text.assemble("\n", ("Warning: ", "bold yellow"), warning))


def _under(statistics: dict[str, Any], *pattern: str) -> list[Path]:
    """The paths that there are of this form, in which "*" is any name."""
    paths: list[Path] = [()]
    for step in pattern:
        paths = [(*path, name) for path in paths for name in _at(statistics, path) if step in ("*", name)]
    return paths


def _at(figures: Any, path: Sequence[str]) -> Any:
    for step in path:
        figures = figures.get(step) if isinstance(figures, dict) else None
    return figures


def _sections(statistics: dict[str, Any]) -> Iterator[tuple[str, dict[str, str], list[tuple[str, Path]]]]:
    def rows(*patterns: str, name: str = "") -> list[tuple[str, Path]]:
        found = []
        for steps in (pattern.split(".") for pattern in patterns):
            for path in _under(statistics, *steps):
                names = [part for part, step in zip(path, steps, strict=True) if step == "*"]
                found.append((name.format(*names) if name else " › ".join(names), path))
        return found

    times = [
        (name.replace("_", " ").capitalize(), path)
        for name, path in rows("cases.*")
        if _at(statistics, (*path, "count"))
    ]
    sinks = rows("blocks.*.cycle_time", name="Cycle time to {}")
    by_label = rows("by.*.*.cases.cycle_time", name="Cycle time, {} = {}")
    yield (
        "Cases",
        _TALLY,
        [row for row in times if _at(statistics, (*row[1], "max"))] + sinks * (len(sinks) > 1) + by_label,
    )
    yield "Blocks", _BLOCK, rows("blocks.*", "flows.*")
    yield "Zones", _ZONE, rows("zones.*", "zones.*.subsets.*", "zones.*.subsets.*.partitions.*")
    yield "Calculations", _CALCULATION, rows("zones.*.subsets.*.calculations.*")
    yield "Resources", _RESOURCE, rows("resources.*", "resources.*.allocations.*")
    yield "Materials", _MATERIAL, rows("materials.*")
    yield "Tallies", _TALLY, rows("tallies.*") + rows("by.*.*.tallies.*", name="{2}, {0} = {1}")
    yield "Service levels", _SERVICE, rows("service_levels.*") + rows("by.*.*.service_levels.*", name="{2}, {0} = {1}")
    yield "Variables", _LEVEL, rows("variables.*")


def _table(results: Results, title: str, columns: dict[str, str], rows: list[tuple[str, Path]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    if len(rows) > _MOST_ROWS:
        table.caption = f"and {len(rows) - _MOST_ROWS:,} more, which --json gives"
    rows = rows[:_MOST_ROWS]
    table.add_column(title, overflow="fold")
    cells = {
        heading: [_cell(results, (*path, *key.split("."))) for _, path in rows] for heading, key in columns.items()
    }
    cells = {heading: column for heading, column in cells.items() if any(column)}
    for heading in cells:
        table.add_column(heading, justify="right", overflow="fold")
    for index, (name, _) in enumerate(rows):
        table.add_row(Text(name), *(column[index] for column in cells.values()))
    return table


def _cell(results: Results, path: Path) -> str:
    value, half_width = _at(results.statistics, path), _at(results.half_widths, path)
    if value is None:
        return ""
    spell = "{:.1%}".format if path[-1] in _SHARES else _spell
    return spell(value) + (f" ± {spell(half_width)}" if half_width else "")


def _spell(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"
