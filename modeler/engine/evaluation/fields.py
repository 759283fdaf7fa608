"""How an object that is being built reads the fields of its part of the model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from modeler.engine.errors import Site
    from modeler.engine.evaluation.formula import Formula


class Fields(Protocol):
    """The part of `BuildContext` that materials and subsets use, which keeps them from importing the builder."""

    def site(self, *path: str | int) -> Site: ...

    def value(self, name: str) -> Any: ...

    def formula(self, *path: str | int) -> Formula: ...

    def optional(self, name: str) -> Formula | None: ...

    def number(self, name: str) -> float: ...

    def inside(self, name: str) -> Fields | None: ...

    def items(self, name: str) -> Sequence[Fields]: ...
