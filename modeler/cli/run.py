"""`modeler run`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from modeler.cli.models import ModelFile, open_checked, refuse_to_overwrite
from modeler.cli.overrides import Seed, Settings, Until, Warmup, overridden
from modeler.cli.progress import progress_bar
from modeler.engine.simulation import Simulation
from modeler.engine.trace import HEADER, Trace


def command(
    file: ModelFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    trace: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each token's events as CSV.")] = None,
    until: Until = None,
    warmup: Warmup = None,
    seed: Seed = None,
    settings: Settings = None,
) -> None:
    """Run a model, without the window, and print its results."""
    snapshot = open_checked(file, lambda model: overridden(model, settings, until=until, warmup=warmup, seed=seed))
    with ExitStack() as stack:
        simulation = Simulation(snapshot)
        if trace:
            refuse_to_overwrite(trace, file)
            lines = stack.enter_context(trace.open("w", encoding="utf-8", newline=""))
            lines.write(HEADER)
            tracer = Trace(simulation.kernel, lines, 1)
            stack.callback(tracer.flush)
            simulation.observe([tracer])
        show = stack.enter_context(progress_bar())
        results = simulation.run(lambda running: show(running.fraction_done()))
    for time, text in simulation.kernel.console:
        print(f"{time:g}: {text}", file=sys.stderr)
    if as_json:
        print(msgspec.json.format(msgspec.json.encode(results), indent=1).decode())
    else:
        from modeler.cli.tables import print_results

        print_results(snapshot.model, results)
