"""What can be wrong with a model, and where."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal

from modeler.model.elements.base import Element
from modeler.model.fields import Path, tag_of
from modeler.model.model import Model

_MOST_IN_SUMMARY = 4


@dataclass(frozen=True)
class Fix:
    """An edit that is offered to the user to resolve a problem."""

    title: str
    apply: Callable[[Model], Model] = field(compare=False)
    is_of_base: bool = False
    """Whether it applies to the whole model even while a scenario is being edited."""


@dataclass(frozen=True)
class Problem:
    """An error or a warning about a model, with the element and field that it concerns and perhaps fixes."""

    message: str
    element: str = ""
    """The element in words, as `describe` gives it; empty for the model itself."""
    element_id: str | None = None
    path: Path = ()
    severity: Literal["error", "warning"] = "error"
    fixes: tuple[Fix, ...] = ()
    """The choices that resolve it, the likeliest first."""

    def __str__(self) -> str:
        place = ", ".join(filter(None, (self.element, format_path(self.path))))
        return f"{place}: {self.message}" if place else self.message

    def __getstate__(self) -> dict[str, object]:
        """Leaves the fixes out of a pickle, as a closure cannot be sent to another process."""
        return vars(self) | {"fixes": ()}


def listed(problem: Problem) -> str:
    """A problem as the command line prints it, with the choices if there are several."""
    choices = f"\n  Choices: {'; '.join(fix.title for fix in problem.fixes)}." if len(problem.fixes) > 1 else ""
    return f"{problem.severity}: {problem}{choices}"


class ModelError(Exception):
    """A model, or a file that it needs, cannot be used."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    @property
    def summary(self) -> str:
        """The first few errors, for a message in the window."""
        lines = [str(each) if each.element else each.message for each in self.problems if each.severity == "error"]
        rest = len(lines) - _MOST_IN_SUMMARY
        return "\n".join(lines[:_MOST_IN_SUMMARY] + ([f"And {rest:,} more."] if rest > 0 else []))


def describe(element: Element) -> str:
    return describe_as(tag_of(type(element)), element.label)


def describe_as(kind: str, name: str) -> str:
    return f'{kind.replace("_", " ").capitalize()} "{name}"'


def format_path(path: Path) -> str:
    """A field's path as the file spells it, but counting from 1: `constraints[1].limit`."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step.removesuffix('_')}" for step in path)
    return "".join(steps).removeprefix(".")


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence to add to a message, or nothing if no known word is near."""
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1)
    return f' Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""
