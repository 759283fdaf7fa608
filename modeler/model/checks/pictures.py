"""Pictures that cannot be shown. They are only warnings, as the model runs without them."""

from collections.abc import Iterator
from pathlib import Path

from modeler.model.checks.faults import warning
from modeler.model.data.loader import Data
from modeler.model.elements.looks import SYMBOLS
from modeler.model.model import Model
from modeler.model.pictures import file_fault, picture_files
from modeler.model.problems import Problem, suggest


def problems(model: Model, data: Data) -> Iterator[Problem]:
    for owner, path, name in picture_files(model):
        if not Path(name).suffix and path[0] != "floor_picture":
            yield warning(owner, path, f'There is no icon "{name}".{suggest(name, SYMBOLS)}')
        elif fault := file_fault((data.folder or Path()) / name):
            yield warning(owner, path, fault)
