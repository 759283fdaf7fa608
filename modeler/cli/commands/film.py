"""`modeler film`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from modeler.atomic_write import open_atomically
from modeler.cli.options.model_file import ModelFile, check_page, open_checked
from modeler.cli.options.output_files import check_outputs
from modeler.cli.terminal.failures import InputError
from modeler.cli.terminal.progress import progress_bar
from modeler.model.model import Model


def command(
    file: ModelFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The film to write.", metavar="OUT.mp4")],
    start: Annotated[
        str | None, typer.Option("--from", help='Such as 90, 2 h or "2024-01-02 08:00".', metavar="TIME")
    ] = None,
    end: Annotated[str | None, typer.Option("--to", help="By default a day later.", metavar="TIME")] = None,
    seconds: Annotated[float, typer.Option(help="How long the film lasts.")] = 30,
    skip_closed: Annotated[bool, typer.Option(help="Leave out the hours when no schedule is open.")] = True,
    clock: Annotated[bool, typer.Option(help="Show the date and time.")] = True,
    heat_map: Annotated[
        bool, typer.Option(help="Redden each block by its mean queue, or each path by its trips.")
    ] = False,
    page: Annotated[str | None, typer.Option(help="Film this process, not the main page.", metavar="NAME")] = None,
    floor_plan: Annotated[bool, typer.Option("--floor-plan", help="Film the floor plan, not the diagram.")] = False,
) -> None:
    """Write a stretch of the animation as a film that PowerPoint plays. It needs no screen."""
    from modeler.debugger.film_timing import Timing, usual_stretch
    from modeler.ui.exchange.film import Film, write_film

    if output.suffix.lower() != ".mp4":
        raise InputError(f'A film is an MP4 file. End the name "{output.name}" with .mp4.')
    snapshot = open_checked(file)
    model = snapshot.model
    check_page(model, page)
    if floor_plan and page:
        raise InputError("--page names a page of the diagram, so it cannot go with --floor-plan.")
    if floor_plan and not model.has_floor_plan:
        raise InputError(f"{file.name} has no floor plan, as it has no places and no conveyors.")
    check_outputs([output], file, model)
    first = usual_stretch(model)[0] if start is None else _time(model, "--from", start)
    last = max(usual_stretch(model, first)[1], first) if end is None else _time(model, "--to", end)
    film = Film(snapshot, Timing(first, last, seconds, skip_closed), 1, page, None, heat_map, clock, floor_plan)
    with open_atomically(output) as written, TemporaryDirectory() as folder, progress_bar("Filming") as show:
        for progress in write_film(film, draft := Path(folder, "film.mp4")):
            show(progress.done)
        written.buffer.write(draft.read_bytes())


def _time(model: Model, option: str, text: str) -> float:
    from modeler.debugger.time_format import read_time

    try:
        return read_time(model, text)
    except ValueError as error:
        raise InputError(f"{option} {text}: {error}") from None
