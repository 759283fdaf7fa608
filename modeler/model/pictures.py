"""The picture files that a model names: its floor, and icons of the user's own."""

from collections.abc import Iterator
from pathlib import Path as FilePath

from modeler.model.elements.looks import PICTURE_SUFFIXES, SYMBOLS
from modeler.model.elements.resources import Resource
from modeler.model.fields import Path
from modeler.model.model import Model

MOST_PICTURE_BYTES = 30_000_000


def picture_files(model: Model) -> Iterator[tuple[Model | Resource, Path, str]]:
    """Each field that names a picture file, with its owner and the file's name."""
    named: list[tuple[Model | Resource, Path, str | None]] = [
        (model, ("floor_picture", "file"), model.floor_picture.file if model.floor_picture else None),
        (model, ("token_icon",), model.token_icon),
        *((model, ("token_colours", index, "icon"), each.icon) for index, each in enumerate(model.token_colours)),
        *((resource, ("icon",), resource.icon) for resource in model.resources),
    ]
    return ((owner, path, name) for owner, path, name in named if name and name not in SYMBOLS)


def file_fault(file: FilePath) -> str | None:
    """Why a picture cannot be shown, as far as that can be told without reading it."""
    try:
        if file.suffix.lower() not in PICTURE_SUFFIXES:
            return f'"{file.name}" is not a PNG, JPEG or SVG file.'
        if not file.is_file():
            return f'The picture "{file.name}" is not in {file.absolute().parent}.'
        size = file.stat().st_size
    except OSError as error:
        return f'Cannot read the picture "{file.name}": {error.strerror}.'
    if size > MOST_PICTURE_BYTES:
        return f'The picture "{file.name}" has {size / 1e6:,.0f} MB, and the most is {MOST_PICTURE_BYTES / 1e6:.0f} MB.'
    return None
