"""What every importer gives: a model that runs, and remarks on how it differs from the file."""

from collections.abc import Sized
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal, NamedTuple

from modeler.exchange.logs.validation.findings import Validation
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
    validation: Validation | None = None
    """How well the model fits the event log that it was made from."""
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


def plain_stem(file_name: str) -> str:
    """A file's name without its suffix, of which "orders.xes.gz" and "plan.drawio.svg" have two."""
    stem = PurePath(file_name).stem
    return PurePath(stem).stem if PurePath(stem).suffix.lower() in (".drawio", *LOG_SUFFIXES) else stem


def refusal(message: str) -> ModelError:
    return ModelError([Problem(message)])


def fit_for_a_name(text: str) -> str:
    """The text on one line, and no longer than a name may be."""
    return " ".join(text.split())[:_LONGEST_NAME].strip()


class Names(UniqueNames):
    """Hands out unique names for those in a file, which may be too long or span lines."""

    def take(self, wanted: str) -> str:
        return self.name(fit_for_a_name(wanted))
