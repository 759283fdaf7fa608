"""What every importer gives: a model that runs, and remarks on how it differs from the file."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Literal, NamedTuple

from modeler.model.edits.elements import Names as UniqueNames
from modeler.model.model import Model
from modeler.model.problems import ModelError, Problem

Verdict = Literal["Warning", "Assumed", "Changed", "Left out"]

ONLY_LOG_SUFFIXES = (".xes", ".gz", ".zip")
"""The suffixes of files that can hold nothing but an event log."""
LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", *ONLY_LOG_SUFFIXES)

DIAGRAM_SUFFIXES = (".bpmn", ".bpmn2", ".xml", ".drawio", ".dio", ".svg", ".png", ".vsdx", ".vsdm")
BRANCHES = ("all", "one")
"""How many are taken of several unlabelled connectors that leave a flowchart's step. The first is the default."""

_LONGEST_NAME = 120


@dataclass(frozen=True)
class Remark:
    """Something that an import assumed, changed or left out, and the element that it concerns."""

    verdict: Verdict
    element: str
    text: str
    element_id: str | None = None
    """The element's id in the new model, if it is there."""
    is_minor: bool = False
    """Whether it has no effect on any result."""

    def __str__(self) -> str:
        return f"{self.verdict}: {self.element}: {self.text}"


class Compared(NamedTuple):
    """One figure of cycle time, as an event log has it and as the model made from the log gives it."""

    figure: str
    logged: float
    simulated: float

    @property
    def difference(self) -> str:
        return f"{self.simulated / self.logged - 1:+.0%}" if self.logged else ""


class Choice(NamedTuple):
    """Something that a diagram leaves open: the option of the import that settles it, its values, and the one taken."""

    option: str
    values: tuple[str, ...]
    taken: str


@dataclass(frozen=True)
class Imported:
    """The result of an import: the model, and remarks on how it differs from the file."""

    model: Model
    remarks: tuple[Remark, ...]
    comparison: tuple[Compared, ...] = ()
    """The cycle times of an imported event log, beside the model's."""
    limits: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()

    @property
    def summary(self) -> str:
        counts: dict[str, Sized] = {
            "block": self.model.blocks,
            "flow": self.model.flows,
            "resource": self.model.resources,
        }
        counts["scenario"] = self.model.scenarios
        return ", ".join(
            f"{len(items):,} {word}{'s' if len(items) > 1 else ''}" for word, items in counts.items() if items
        )


def refusal(message: str) -> ModelError:
    return ModelError([Problem(message)])


class Names(UniqueNames):
    """Hands out unique names for those in a file, which may be too long or span lines."""

    def take(self, wanted: str) -> str:
        return self.name(" ".join(wanted.split())[:_LONGEST_NAME].strip())
