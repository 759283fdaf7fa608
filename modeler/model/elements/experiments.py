"""What is to be compared, by which figures, and what is to be optimised."""

from typing import Annotated, Literal

import msgspec

from modeler.model.fields import (
    NO_DATA,
    NO_PAIRS,
    Drawn,
    Figure,
    FigurePath,
    FileData,
    Help,
    Pairs,
    Part,
    ReadsVariables,
    Variable,
)

BASE = "Base"
"""The scenario that changes nothing."""
MOST_SCENARIOS = 1000
FIELDS = ("scenarios", "sweeps", "responses", "precision", "optimisation")
"""The fields of a model that only experiments read."""

Better = Literal["lower", "higher", "neither"]


class Change(Part, frozen=True, kw_only=True):
    """One way in which a scenario differs from the base. Editing a scenario in the window writes these."""

    action: Annotated[
        Literal["add", "remove", "set", "move"], Help("To add or remove it, set its fields, or move it in its list.")
    ]
    section: Annotated[str, Help("Its list in the model, such as blocks, or variables. Needed to add or move.")] = ""
    element: Annotated[str, Help("The element's id, or the variable's name.")]
    called: Annotated[str, Help("Its name in the base, if that is not its id. Only messages use it.")] = ""
    values: Annotated[FileData, Help("The fields to set, or all fields of what is added.")] = NO_DATA
    was: Annotated[FileData, Help("What the base had in those fields, so that a later change is noticed.")] = NO_DATA
    after: Annotated[str, Help("For a move: the id of the element that it follows. If empty, it comes first.")] = ""

    @property
    def label(self) -> str:
        return self.called or self.element


class Scenario(Part, frozen=True, kw_only=True):
    """A variant of the model."""

    name: Annotated[str, Help("Unique among the scenarios.")]
    variables: Annotated[Pairs, Help("The variables that start with another value, and that value.")] = NO_PAIRS
    changes: Annotated[tuple[Change, ...], Drawn, Help("How its elements differ from those of the base.")] = ()


class Response(Part, frozen=True, kw_only=True):
    """A number by which scenarios are compared."""

    name: Annotated[str, Help("Unique among the responses and variables.")]
    figure: Annotated[
        FigurePath, Figure, Drawn, Help("The keys that lead to it in the statistics of the results.")
    ] = ()
    formula: Annotated[
        str | None, ReadsVariables, Help("Instead: arithmetic on other responses and on what variables start as.")
    ] = None
    better: Annotated[Better, Help("Which way is an improvement.")] = "lower"


class Sweep(Part, frozen=True, kw_only=True):
    """Evenly spaced values of a variable, or of a number in an element's field."""

    variable: Annotated[str, Variable, Help("The variable's name, or what to call the element's number.")]
    from_: Annotated[float, Help("The first value.")] = msgspec.field(name="from")
    to: Annotated[float, Help("No value is larger.")]
    step: Annotated[float, Help("From one value to the next.")] = 1
    element: Annotated[str, Help("Instead of a variable: the id of the element that has the number.")] = ""
    field: Annotated[str, Help("The field that holds it, such as capacity or resources[1].units.")] = ""
    number: Annotated[int, Help("Which number it is, where the field's expression has several.")] = 1

    @property
    def size(self) -> int:
        return int(min((self.to - self.from_) / self.step, 1e15) + 1e-9) + 1

    def value(self, index: int) -> float:
        number = float(f"{self.from_ + index * self.step:.12g}") if index else self.from_
        return 0 if abs(number) < 1e-9 * self.step else int(number) if float(number).is_integer() else number


class Precision(Part, frozen=True, kw_only=True):
    """Replications are added until a response is known well enough in every scenario."""

    response: Annotated[str, Help("The response's name. By default the first.")] = ""
    percent: Annotated[float, Help("The widest half-width, as a percentage of the mean.")] = 2
    most: Annotated[int, Help("Give up after this many replications.")] = 1000


class Requirement(Part, frozen=True, kw_only=True):
    """Limits on the mean of a response."""

    response: Annotated[str, Help("The response's name.")]
    at_least: Annotated[float | None, Help("The least that it may be.")] = None
    at_most: Annotated[float | None, Help("The most that it may be.")] = None


class Optimisation(Part, frozen=True, kw_only=True):
    """A search for the best values of some variables."""

    ranges: Annotated[tuple[Sweep, ...], Help("The variables, and the values that each may take.")] = ()
    goal: Annotated[Literal["minimise", "maximise"], Help("What to do to the objective.")] = "minimise"
    objective: Annotated[str, Help("A response's name. By default the first.")] = ""
    constraints: Annotated[tuple[Requirement, ...], Help("What the winner must also achieve.")] = ()
    trials: Annotated[int, Help("The most combinations of values to try.")] = 40
