"""Opening the model that a command is given."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from modeler.cli.terminal.failures import InputError
from modeler.model.model import Model
from modeler.model.problems import ModelError, listed, suggest
from modeler.model.snapshot import Snapshot, take_snapshot
from modeler.model.storage.reading import read_file

ModelFile = Annotated[Path, typer.Argument(help="The model, a .pflow file.", metavar="FILE", show_default=False)]


def open_checked(
    file: Path,
    adjust: Callable[[Model], Model] = lambda model: model,
    but_not_of: tuple[str, ...] = (),
    scenario: str | None = None,
) -> Snapshot:
    """Reads and checks a model, or one of its scenarios, and prints its warnings.

    Raises `ModelError` with the problems of both steps.
    `but_not_of` has fields of the model whose faults the caller reports itself.
    """
    model, problems = read_file(file)
    try:
        if scenario is not None:
            from modeler.cli.options.experiment_plan import scenario_called
            from modeler.model.scenarios.editing import on_its_own

            chosen = scenario_called(model, scenario)
            model = on_its_own(model, chosen, strictly=True)
        snapshot = take_snapshot(adjust(model), file.parent)
    except ModelError as error:
        raise ModelError([*problems, *error.problems]) from None
    if problems:
        raise ModelError([*problems, *snapshot.warnings])
    for warning in snapshot.warnings:
        if warning.element or not warning.path or warning.path[0] not in but_not_of:
            print(listed(warning), file=sys.stderr)
    return snapshot


def check_page(model: Model, page: str | None) -> None:
    """Raises `InputError` unless `page` names one of the model's processes, or is None for the main page."""
    if page is not None and page not in (names := [process.name for process in model.processes]):
        raise InputError(f'The model has no process "{page}".{suggest(page, names)}')
