"""The main figures of a run, as tables for a terminal."""

from rich.text import Text

from modeler.analysis.results.overview import format_estimate, overviews
from modeler.cli.terminal.printing import plain_console, print_table
from modeler.engine.reporting.results import Results
from modeler.model.figures import rounded
from modeler.model.model import Model

_MOST_ROWS = 200


def print_results(model: Model, results: Results) -> None:
    console = plain_console()
    cases, runs = results.statistics["cases"], results.replications
    console.print(model.name or "Results", style="bold")
    console.print(
        f"{rounded(results.end_time)} {model.time_unit}, seed {model.run.seed}, "
        + (f"means of {runs:,} replications with 95% half-widths" if runs > 1 else "one replication")
        + f". Cases: {rounded(cases['created'])} created, {rounded(cases['finished'])} finished,"
        f" {rounded(cases['content']['current'])} unfinished."
    )
    for title, headings, rows in overviews(results.statistics):
        cells = ([name, *(format_estimate(results, path) for path in paths)] for name, paths in rows[:_MOST_ROWS])
        more = f"and {len(rows) - _MOST_ROWS:,} more, which --json gives" if len(rows) > _MOST_ROWS else None
        print_table(console, [title, *headings], cells, more)
    for warning in results.warnings:
        console.print(Text.assemble("\n", ("Warning: ", "bold yellow"), warning))
