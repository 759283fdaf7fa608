"""What an experiment found, for a terminal."""

from rich.console import Console
from rich.text import Text

from modeler.analysis.experiments.comparison import Comparison
from modeler.analysis.experiments.optimiser import Optimum
from modeler.analysis.experiments.warmup_advice import WarmupAdvice
from modeler.analysis.experiments.what_would_help import Ranking
from modeler.analysis.results.wording import (
    HOW_TO_READ,
    format_estimate,
    format_replications,
    heading_of,
    judgement,
    remarks,
    unit_of,
)
from modeler.cli.terminal.printing import plain_console, print_table
from modeler.model.model import Model

_COLOURS = {"better": "green", "worse": "red", "not significant": "dim", "same": "dim"}


def print_findings(model: Model, found: Comparison | Ranking | Optimum | WarmupAdvice) -> None:
    console = plain_console()
    console.print(model.name or "Experiment", style="bold")
    if isinstance(found, Comparison):
        _print_comparison(console, model, found)
    elif isinstance(found, Ranking):
        for rank, suggestion in enumerate(found.suggestions, 1):
            console.print(f"{rank:>2}. {suggestion.sentence}", style="green" if suggestion.helps else None)
        if not any(suggestion.helps for suggestion in found.suggestions):
            console.print(found.verdict)
        _print_remarks(console, found.comparison)
    elif isinstance(found, Optimum):
        console.print(f"{len(found.trials):,} combinations tried. {found.verdict}")
        if found.confirmation:
            console.print()
            _print_comparison(console, model, found.confirmation)
    else:
        method = "" if found.is_terminating else f"By MSER-5 over {found.replications:,} replications: "
        console.print(method + found.verdict)


def _print_comparison(console: Console, model: Model, found: Comparison) -> None:
    scenarios = found.scenarios
    each = " of each scenario" if len(scenarios) > 1 else ""
    console.print(f"Means of {format_replications(found)}{each} with 95% half-widths, seed {found.seed}.")
    if len(scenarios) == 1:
        means = scenarios[0].responses
        rows = ([heading_of(model, r), format_estimate(means[r.name], unit_of(model, r))] for r in found.responses)
        print_table(console, ["Response", "Mean"], rows)
    for response in found.responses if len(scenarios) > 1 else ():
        unit, lines = unit_of(model, response), []
        for scenario in scenarios:
            line: list[str | Text] = [scenario.name, format_estimate(scenario.responses[response.name], unit)]
            if change := scenario.differences.get(response.name):
                verdict = judgement(response, change)
                line += [format_estimate(change, unit, signed=True), Text(verdict, _COLOURS.get(verdict, ""))]
            lines.append(line)
        print_table(console, [heading_of(model, response), "Mean", f"Difference from {found.baseline}", ""], lines)
    if len(scenarios) > 1:
        console.print(f"\n{HOW_TO_READ}", style="dim")
    _print_remarks(console, found)


def _print_remarks(console: Console, found: Comparison) -> None:
    for remark in remarks(found):
        console.print(f"\n{remark}", style="yellow")
