"""The errors that stop a run, and the places in the model that they name."""

from msgspec import Struct

from modeler.model.fields import Path
from modeler.model.problems import Problem


class Site(Struct, frozen=True, gc=False):
    """The place in the model that an error names: an element, or a field of one."""

    element: str = ""
    element_id: str | None = None
    path: Path = ()

    def error(self, cause: str, token: int = 0) -> "RunError":
        return RunError(self, cause, token or None)


class RunError(Exception):
    """An error in the model that stops a run. `Simulation.advance` fills in the time and the step."""

    def __init__(self, site: Site, cause: str, token: int | None = None) -> None:
        super().__init__(site, cause, token)
        self.site, self.cause, self.token = site, cause, token
        self.time = 0.0
        self.step = 0

    def __str__(self) -> str:
        problem = Problem(self.cause, self.site.element, path=self.site.path)
        return f"At time {self.time:.12g}{f', token {self.token}' if self.token else ''}: {problem}"


class Fault(Exception):
    """An error inside an expression, which doesn't know its site. Its `Formula` makes a `RunError` of it."""


class MissingLabel(Fault):
    """The fault of reading a label that the token lacks."""
