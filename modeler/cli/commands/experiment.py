"""`modeler experiment`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from modeler.analysis.execution.errors import WorkerError
from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.optimiser import optimise
from modeler.analysis.experiments.scenarios import compare_scenarios
from modeler.analysis.experiments.warmup_advice import CASES_UNDER_WAY, advise_warmup
from modeler.analysis.experiments.what_would_help import what_would_help
from modeler.analysis.results.responses import dotted_figure
from modeler.cli.options import experiment_plan
from modeler.cli.options.model_file import ModelFile, open_checked
from modeler.cli.options.output_files import check_outputs
from modeler.cli.options.overrides import Jobs, Replications, Scheduler, Seed, Settings, Until, Warmup, overridden
from modeler.cli.terminal.experiment_tables import print_findings
from modeler.cli.terminal.failures import InputError
from modeler.cli.terminal.printing import print_json
from modeler.cli.terminal.progress import progress_bar
from modeler.engine.errors import RunError
from modeler.model.elements.experiments import FIELDS
from modeler.model.model import Model
from modeler.tables.writing import write_records


def _option(name: str, metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False, **limits)


Texts = list[str] | None


def command(
    file: ModelFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    csv: Annotated[Path | None, _option("--csv", "FILE", "Write the findings as CSV too.")] = None,
    scenarios: Annotated[Texts, _option("--scenario", "NAME", "Compare only this one. Can be repeated.")] = None,
    sweeps: Annotated[Texts, _option("--sweep", "VARIABLE=FROM..TO[:STEP]", "Compare these. Can be repeated.")] = None,
    baseline: Annotated[str | None, _option("--baseline", "NAME", "Take differences from this scenario.")] = None,
    responses: Annotated[
        Texts,
        _option("--response", "NAME=FIGURE", "Also report this, such as Wait=blocks.Treat.wait.mean, or a formula."),
    ] = None,
    within: Annotated[str | None, _option("--within", "PERCENT", "Run until a response is known this well.")] = None,
    most: Annotated[int | None, _option("--most", "N", "Give that up after so many replications.", min=2)] = None,
    helping: Annotated[bool, typer.Option("--what-would-help", help="Try more of each resource and limit.")] = False,
    advising: Annotated[bool, typer.Option("--advise-warmup", help="Find how long the warm-up should be.")] = False,
    by: Annotated[
        str | None, _option("--by", "NAME", "The response for --within or --what-would-help; the figure for a warm-up.")
    ] = None,
    optimising: Annotated[bool, typer.Option("--optimise", "--optimize", help="Search for the best values.")] = False,
    ranges: Annotated[Texts, _option("--range", "VARIABLE=FROM..TO[:STEP]", "Search these. Can be repeated.")] = None,
    minimise: Annotated[str | None, _option("--minimise", "RESPONSE", "The objective.")] = None,
    maximise: Annotated[str | None, _option("--maximise", "RESPONSE", "The objective.")] = None,
    limits: Annotated[
        Texts, _option("--require", "RESPONSE<=N", "A constraint, with <= or >=. Can be repeated.")
    ] = None,
    trials: Annotated[int | None, _option("--trials", "N", "The most combinations to try.", min=1)] = None,
    replications: Replications = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    until: Until = None,
    warmup: Warmup = None,
    seed: Seed = None,
    settings: Settings = None,
) -> None:
    """Compare a model's scenarios, or ask what would help, which warm-up it needs, or which values are best."""
    optimising = optimising or any((ranges, minimise, maximise, limits, trials))
    if any((scenarios, sweeps, baseline, within, most)) + helping + advising + optimising > 1:
        raise InputError("Choose one: comparing scenarios, --what-would-help, --advise-warmup or --optimise.")
    if replications == 1:
        raise InputError("--replications: an interval needs at least 2. For one, use `modeler run`.")

    def adjust(model: Model) -> Model:
        model = overridden(model, settings, until=until, warmup=warmup, seed=seed, replications=replications)
        model = experiment_plan.with_scenarios(experiment_plan.with_more_responses(model, responses), scenarios, sweeps)
        model = experiment_plan.with_precision(model, within, None if helping or advising else by, most)
        return experiment_plan.with_optimisation(model, ranges, minimise, maximise, limits, trials)

    snapshot = open_checked(file, adjust, but_not_of=FIELDS)
    if by and not (helping or advising or (snapshot.model.precision and not optimising)):
        raise InputError("--by needs --within, --what-would-help or --advise-warmup.")
    check_outputs([csv], file, snapshot.model)
    so_far: list[Callable[[], Any]] = []

    def remember(findings: Callable[[], Any]) -> None:
        so_far[:] = [findings]

    def report(found: Any) -> None:
        if csv:
            write_records(csv, found.rows())
        if as_json:
            print_json(found)
        else:
            print_findings(snapshot.model, found)

    found: Any
    try:
        with progress_bar() as progress, Workers(jobs, scheduler, progress) as workers:
            if helping:
                found = what_would_help(snapshot, workers, remember, by or "")
            elif advising:
                figure = dotted_figure(snapshot.model, by) or (by,) if by else CASES_UNDER_WAY
                found = advise_warmup(snapshot, workers, remember, figure)
            elif optimising:
                found = optimise(snapshot, workers, remember)
            else:
                found = compare_scenarios(snapshot, workers, remember, baseline or "", keeps_figures=as_json)
    except (KeyboardInterrupt, RunError, WorkerError):
        if so_far:
            print("The experiment did not finish. These findings rest on the replications that did.", file=sys.stderr)
            report(so_far[0]())
        raise
    report(found)
