"""What every importer gives: a model that runs, and an account of how it differs from the file."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from modeler.model.edits.elements import Names as UniqueNames
from modeler.model.model import Model
from modeler.model.problems import ModelError, Problem

Verdict = Literal["Assumed", "Changed", "Left out"]

LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")

_LONGEST_NAME = 120


@dataclass(frozen=True)
class Remark:
    verdict: Verdict
    element: str
    text: str
    element_id: str | None = None
    """In the new model, if it is there."""

    def __str__(self) -> str:
        return f"{self.verdict}: {self.element}: {self.text}"


class Compared(NamedTuple):
    figure: str
    logged: float
    simulated: float

    @property
    def difference(self) -> str:
        return f"{self.simulated / self.logged - 1:+.0%}" if self.logged else ""


@dataclass(frozen=True)
class Imported:
    model: Model
    remarks: tuple[Remark, ...]
    comparison: tuple[Compared, ...] = ()
    """For an event log: its cycle times and the model's."""
    limits: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        counts = {"block": self.model.blocks, "flow": self.model.flows, "resource": self.model.resources}
        return ", ".join(f"{len(items):,} {word}{'s' * (len(items) != 1)}" for word, items in counts.items() if items)


def refusal(message: str) -> ModelError:
    return ModelError([Problem(message)])


class Names(UniqueNames):
    """For names from a file, which may be long or span lines."""

    def take(self, wanted: str) -> str:
        return self.name(" ".join(wanted.split())[:_LONGEST_NAME].strip())
