"""`modeler export`."""

from pathlib import Path
from typing import Annotated

import typer

from modeler.atomic_write import write_atomically
from modeler.cli.options.model_file import ModelFile, check_page
from modeler.cli.options.output_files import check_outputs
from modeler.cli.terminal.failures import InputError
from modeler.model.model import Model
from modeler.model.storage.reading import load


def _svg(model: Model, output: Path, page: str | None) -> None:
    from modeler.diagram.rendering.svg import to_svg

    write_atomically(output, to_svg(model, page).encode())


def _picture(model: Model, output: Path, page: str | None) -> None:
    from modeler.ui.exchange.pictures import export_picture, start_without_screen

    start_without_screen()
    export_picture(model, output, page)


def _bpmn(model: Model, output: Path, _page: str | None) -> None:
    from modeler.exchange.bpmn.exporter.exporting import export_bpmn

    content, omissions = export_bpmn(model)
    write_atomically(output, content)
    for sentence in omissions:
        print(sentence)


_WRITERS = {".png": _picture, ".svg": _svg, ".pdf": _picture, ".bpmn": _bpmn}


def command(
    file: ModelFile,
    output: Annotated[
        Path, typer.Option("--output", "-o", help=f"The file to write: {', '.join(_WRITERS)}.", metavar="OUT")
    ],
    page: Annotated[str | None, typer.Option(help="Draw this process, not the main page.", metavar="NAME")] = None,
) -> None:
    """Write a model's diagram to a file. It needs no screen, and lays out what has no position."""
    if (write := _WRITERS.get(output.suffix.lower())) is None:
        raise InputError(
            f'Cannot tell what to write from the name "{output.name}". End it with one of: {", ".join(_WRITERS)}.'
        )
    model = load(file)
    check_page(model, page)
    check_outputs([output], file, model)
    write(model, output, page)
