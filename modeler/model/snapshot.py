"""A checked model with its data: all that a run needs, and all that is sent to another process."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from modeler.model.checks import check
from modeler.model.checks.copies import count_problems
from modeler.model.copies import Copies, with_copies
from modeler.model.data.loader import Data, load_data
from modeler.model.model import Model
from modeler.model.problems import ModelError, Problem
from modeler.model.rows.expansion import Expansion, expand


@dataclass(frozen=True)
class Snapshot:
    """A model that has passed its check, with its loaded data and its warnings. It is what a run starts from."""

    model: Model
    data: Data
    warnings: tuple[Problem, ...] = ()

    @cached_property
    def expansion(self) -> Expansion:
        """Raises `ModelError` if variables that were set after the check keep a `for_each` from being spelt out."""
        if (expansion := expand(self.model, self.data)).faults:
            raise ModelError(expansion.faults)
        return expansion

    @property
    def expanded(self) -> Model:
        """The model as it runs, with a resource or material for each row. Whatever reads figures by name needs it."""
        return self.expansion.model

    @cached_property
    def copies(self) -> Copies:
        """The copies of its processes. Raises `ModelError` if variables that were set after the check give none."""
        if problems := list(count_problems(self.expanded)):
            raise ModelError(problems)
        return with_copies(self.expanded, self.expansion.schedules_of_copies)

    def __getstate__(self) -> dict[str, object]:
        """Leaves the expansion out of a pickle, as it is quicker to make again."""
        return {name: value for name, value in vars(self).items() if name not in ("expansion", "copies")}


def take_snapshot(model: Model, folder: Path | None = None) -> Snapshot:
    """Loads a model's data and checks it. Raises `ModelError`, with the warnings too, if there is an error."""
    data = load_data(model, folder)
    problems = check(model, data)
    if any(problem.severity == "error" for problem in problems):
        raise ModelError(problems)
    return Snapshot(model, data, tuple(problems))
