"""A checked model with its data: all that a run needs, and all that is sent to another process."""

from dataclasses import dataclass
from pathlib import Path

from modeler.model.checks import check
from modeler.model.data.loader import Data, load_data
from modeler.model.model import Model
from modeler.model.problems import ModelError, Problem


@dataclass(frozen=True)
class Snapshot:
    """A model that has passed its check, with its loaded data and its warnings. It is what a run starts from."""

    model: Model
    data: Data
    warnings: tuple[Problem, ...] = ()


def take_snapshot(model: Model, folder: Path | None = None) -> Snapshot:
    """Loads a model's data and checks it. Raises `ModelError`, with the warnings too, if there is an error."""
    data = load_data(model, folder)
    problems = check(model, data)
    if any(problem.severity == "error" for problem in problems):
        raise ModelError(problems)
    return Snapshot(model, data, tuple(problems))
