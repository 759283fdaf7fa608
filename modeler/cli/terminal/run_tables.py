"""The main figures of a run, as tables for a terminal."""

from rich.text import Text

from modeler.analysis.results.findings import findings
from modeler.analysis.results.headline import headline
from modeler.analysis.results.overview import format_estimate, overviews
from modeler.cli.terminal.printing import plain_console, print_table
from modeler.engine.reporting.results import Results
from modeler.model.figures import rounded
from modeler.model.model import Model
from modeler.model.plain_words import case_word, format_duration

_MOST_ROWS = 200


def print_results(model: Model, results: Results) -> None:
    console = plain_console()
    runs = results.replications
    console.print(model.name or "Results", style="bold")
    console.print(
        f"{format_duration(model, results.end_time)}, seed {model.run.seed}, "
        + (f"means of {runs:,} replications with 95% half-widths" if runs > 1 else "one replication")
        + f". {rounded(results.statistics['cases']['created'])} {case_word(model, 2)} created.\n"
    )
    for finding in findings(model, results):
        console.print(Text.assemble(("Warning: " if finding.warns else "", "bold yellow"), finding.text))
    results = headline(results)
    for title, headings, rows in (each.in_own_words(model) for each in overviews(model, results.statistics)):
        cells = (
            [name, *(format_estimate(model, results, path) for path in paths)] for name, paths in rows[:_MOST_ROWS]
        )
        more = f"and {len(rows) - _MOST_ROWS:,} more, which --json gives" if len(rows) > _MOST_ROWS else None
        print_table(console, [title, *headings], cells, more)
