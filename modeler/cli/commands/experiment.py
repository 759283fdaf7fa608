"""`modeler experiment`."""

import sys
from collections.abc import Callable
from functools import partial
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
from modeler.atomic_write import write_atomically
from modeler.cli.options import experiment_plan
from modeler.cli.options.model_file import ModelFile, open_checked
from modeler.cli.options.output_files import check_outputs
from modeler.cli.options.overrides import Jobs, Replications, Scheduler, Seed, Settings, Until, Warmup, overridden
from modeler.cli.terminal.experiment_tables import print_findings
from modeler.cli.terminal.failures import InputError
from modeler.cli.terminal.printing import print_json
from modeler.cli.terminal.progress import progress_bar
from modeler.engine.errors import RunError
from modeler.model.elements.experiments import BASE, FIELDS
from modeler.model.model import Model
from modeler.model.scenarios.other_files import names_for
from modeler.tables.writing import write_records


def _option(name: str, metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False, **limits)


Texts = list[str] | None


def command(
    file: ModelFile,
    others: Annotated[
        list[Path] | None, typer.Argument(help="Models to compare with it, as scenarios.", metavar="[OTHER]...")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    csv: Annotated[Path | None, _option("--csv", "FILE", "Write the findings as CSV too.")] = None,
    picture: Annotated[
        Path | None, _option("--diagram", "FILE.svg", "Draw the first scenario against the baseline, with the waits.")
    ] = None,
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
    if any((others, picture, scenarios, sweeps, baseline, within, most)) + helping + advising + optimising > 1:
        raise InputError("Choose one: comparing scenarios, --what-would-help, --advise-warmup or --optimise.")
    if others and (scenarios or sweeps):
        raise InputError("Compare either files, or the scenarios and sweeps of one file.")
    if picture and picture.suffix.lower() != ".svg":
        raise InputError(f"--diagram {picture}: the name must end in .svg.")
    if replications == 1:
        raise InputError("--replications: an interval needs at least 2. For one, use `modeler run`.")

    def adjust_other(first: Model, model: Model) -> Model:
        """Times on the command line are in the first model's unit, and --set skips variables that this one lacks."""
        given = {"until": (until, first.run.until), "warmup": (warmup, first.run.warmup)}
        times = {name: f"{(time or 0) * first.unit_seconds!r} s" for name, (text, time) in given.items() if text}
        own = [each for each in settings or () if each.partition("=")[0].strip() in model.variables]
        return overridden(model, own, **times)

    def adjust(model: Model) -> Model:
        model = overridden(model, settings, until=until, warmup=warmup, seed=seed, replications=replications)
        if others:
            model = experiment_plan.with_files(model, [file, *others], partial(adjust_other, model))
        model = experiment_plan.with_scenarios(experiment_plan.with_more_responses(model, responses), scenarios, sweeps)
        model = experiment_plan.with_precision(model, within, None if helping or advising else by, most)
        return experiment_plan.with_optimisation(model, ranges, minimise, maximise, limits, trials)

    snapshot = open_checked(file, adjust, but_not_of=FIELDS)
    if by and not (helping or advising or (snapshot.model.precision and not optimising)):
        raise InputError("--by needs --within, --what-would-help or --advise-warmup.")
    if picture and not snapshot.model.scenarios:
        raise InputError("--diagram needs a scenario, or a second file.")
    check_outputs([csv, picture], file, snapshot.model)
    base_name = names_for([file, *others])[0] if others else BASE
    so_far: list[Callable[[], Any]] = []

    def remember(findings: Callable[[], Any]) -> None:
        so_far[:] = [findings]

    def report(found: Any) -> None:
        if csv:
            write_records(csv, found.rows())
        if picture:
            from modeler.exchange.scenario_diagrams import drawable_scenarios, scenario_svg

            if not (names := drawable_scenarios(snapshot.model, found)):
                raise InputError("--diagram needs a baseline that is no value of a sweep.")
            write_atomically(picture, scenario_svg(snapshot.model, found, names[0]).encode())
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
                found = compare_scenarios(snapshot, workers, remember, baseline or "", as_json, base_name)
    except (KeyboardInterrupt, RunError, WorkerError):
        if so_far:
            print("The experiment did not finish. These findings rest on the replications that did.", file=sys.stderr)
            report(so_far[0]())
        raise
    report(found)
