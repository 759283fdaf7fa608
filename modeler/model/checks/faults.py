"""Making problems, and the fixes that go with them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from modeler.model.edits.elements import replaced
from modeler.model.elements.base import Element
from modeler.model.fields import Path, with_value
from modeler.model.model import Model
from modeler.model.problems import Fix, Problem, describe

Owner = Element | Model
Fault = tuple[Path, str]
"""Where in a part something is wrong, and what."""


def error(owner: Owner, path: Path, message: str, *fixes: Fix | None) -> Problem:
    if isinstance(owner, Model):
        return Problem(message, path=path, fixes=tuple(filter(None, fixes)))
    return Problem(message, describe(owner), owner.id, path, fixes=tuple(filter(None, fixes)))


def warning(owner: Owner, path: Path, message: str, *fixes: Fix | None) -> Problem:
    if isinstance(owner, Model):
        return Problem(message, path=path, severity="warning", fixes=tuple(filter(None, fixes)))
    return Problem(message, describe(owner), owner.id, path, "warning", tuple(filter(None, fixes)))


def setting(title: str, changes: Mapping[str | None, Mapping[Path, Any]]) -> Fix:
    """A fix that sets fields of the elements with these ids. None stands for the model itself."""

    def apply(model: Model) -> Model:
        for element_id, values in changes.items():
            owner = model if element_id is None else model.by_id[element_id]
            for path, value in values.items():
                owner = with_value(owner, path, value)
            model = owner if isinstance(owner, Model) else replaced(model, [owner])
        return model

    return Fix(title, apply)


def quoted(names: Iterable[str], join: Callable[[Iterable[str]], str] = ", ".join) -> str:
    return join(f'"{name}"' for name in names)
