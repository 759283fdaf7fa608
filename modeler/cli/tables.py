"""The main figures of a run, as tables for a terminal."""

import sys

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from modeler.analysis.overview import Overview, overviews, spell_estimate
from modeler.engine.reporting.results import Results
from modeler.model.figures import rounded
from modeler.model.model import Model

_MOST_ROWS = 200


def print_results(model: Model, results: Results) -> None:
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 160)
    cases, runs = results.statistics["cases"], results.replications
    console.print(Text(model.name or "Results", style="bold"))
    console.print(
        f"{rounded(results.end_time)} {model.time_unit}, seed {model.run.seed}, "
        + (f"means of {runs:,} replications with 95% half-widths" if runs > 1 else "one replication")
        + f". Cases: {rounded(cases['created'])} created, {rounded(cases['finished'])} finished,"
        f" {rounded(cases['content']['current'])} unfinished."
    )
    for overview in overviews(results.statistics):
        console.print()
        console.print(_table(results, overview))
    for warning in results.warnings:
        console.print(Text.assemble("\n", ("Warning: ", "bold yellow"), warning))


def _table(results: Results, overview: Overview) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    if len(overview.rows) > _MOST_ROWS:
        table.caption = f"and {len(overview.rows) - _MOST_ROWS:,} more, which --json gives"
    table.add_column(overview.title, overflow="fold")
    for heading in overview.headings:
        table.add_column(heading, justify="right", overflow="fold")
    for name, paths in overview.rows[:_MOST_ROWS]:
        table.add_row(Text(name), *(spell_estimate(results, path) for path in paths))
    return table
