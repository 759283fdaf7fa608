"""Keeps a model's data files and pictures within reach when it is saved in another folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path as FilePath

from modeler.model.edits.elements import replaced
from modeler.model.edits.renaming import in_scenarios_too
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Source
from modeler.model.fields import File, Path, walk, with_value
from modeler.model.model import Model
from modeler.model.pictures import picture_files
from modeler.model.scenarios.applying import applied


def data_files(model: Model) -> Iterator[tuple[Element, Path, str]]:
    """Each field that names a file, in the model and then in its scenarios."""
    yield from _own_files(model)
    for scenario in (each for each in model.scenarios if each.changes):
        files = _own_files(applied(model, scenario).model)
        yield from (file for file in files if file[0] is not model.by_id.get(file[0].id))


def _own_files(model: Model) -> Iterator[tuple[Element, Path, str]]:
    for element in (*(block for block in model.blocks if isinstance(block, Source)), *model.tables):
        yield from ((element, path, name) for path, field, name in walk(element) if field.has(File) and name)


def relocated(model: Model, new_name: Callable[[str], str]) -> Model:
    changed: dict[str, Element] = {}
    for element, path, name in _own_files(model):
        if (new := new_name(name)) != name:
            changed[element.id] = with_value(changed.get(element.id, element), path, new)
    moved = replaced(model, changed.values())
    for owner, path, name in picture_files(model):
        if FilePath(name).suffix and (new := new_name(name)) != name:
            if isinstance(owner, Model):
                moved = with_value(moved, path, new)
            else:
                moved = replaced(moved, [with_value(owner, path, new)])
    return in_scenarios_too(model, moved, lambda variant: relocated(variant, new_name))


def seen_from(folder: FilePath, file: FilePath) -> str:
    """The file's name relative to the folder, unless they are on different drives."""
    folder, file = folder.resolve(), file.resolve()
    return FilePath(os.path.relpath(file, folder) if file.drive == folder.drive else file).as_posix()
