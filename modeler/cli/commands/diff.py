"""`modeler diff`."""

from pathlib import Path
from typing import Annotated

import typer

from modeler.atomic_write import write_atomically
from modeler.cli.options.experiment_plan import scenario_called
from modeler.cli.options.model_file import ModelFile
from modeler.cli.options.output_files import check_outputs
from modeler.cli.terminal.failures import InputError
from modeler.cli.terminal.printing import print_json
from modeler.diagram.comparison import Side, comparison_svg
from modeler.diagram.layout import lay_out
from modeler.model.elements.experiments import BASE
from modeler.model.problems import suggest
from modeler.model.scenarios.applying import applied
from modeler.model.scenarios.differences import differences
from modeler.model.scenarios.other_files import matched, names_for, seen_beside
from modeler.model.storage.reading import load


def command(
    file: ModelFile,
    other: Annotated[Path | None, typer.Argument(help="The model to compare it with.", metavar="[OTHER]")] = None,
    scenario: Annotated[str | None, typer.Option(metavar="NAME", help="Instead: one of its scenarios.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT.svg", help="Draw both diagrams, with the marks.")
    ] = None,
    page: Annotated[str | None, typer.Option(metavar="NAME", help="Draw this process, not the main page.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the differences as JSON.")] = False,
) -> None:
    """List what was added, removed and changed from one model to another."""
    if output and output.suffix.lower() != ".svg":
        raise InputError(f"-o {output}: the name must end in .svg.")
    model = load(file)
    if other and scenario is None:
        first, second = names_for([file, other])
        own = load(other)
        check_outputs([output], other, own)
        before, after = Side(first, model), Side(second, matched(model, seen_beside(own, other.parent, file.parent)))
        if own.time_unit != model.time_unit and not as_json:
            print(f"{second} counts time in {own.time_unit}. Its times were converted to {model.time_unit}.")
    elif scenario is not None and not other:
        model = lay_out(model) if output else model
        variant, clashes = applied(model, scenario_called(model, scenario))
        before, after = Side(BASE, model), Side(scenario, variant)
        for clash in clashes:
            typer.echo(f"warning: {clash.message}", err=True)
    else:
        raise InputError("Give either a second file or --scenario.")
    pages = {process.name: process.id for side in (before, after) for process in side.model.processes}
    if page is not None and page not in pages:
        raise InputError(f'Neither model has a process "{page}".{suggest(page, pages)}')
    check_outputs([output], file, model)
    if output:
        write_atomically(output, comparison_svg(before, after, pages.get(page or "")).encode())
    found = differences(before.model, after.model)
    if as_json:
        print_json(found)
    else:
        print("\n".join(map(str, found)) or "There are no differences.")
