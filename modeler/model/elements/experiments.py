"""What is to be compared, by which figures, and what is to be optimised."""

from typing import Annotated, Literal

import msgspec

from modeler.model.fields import NO_PAIRS, Drawn, Figure, FigurePath, Help, Pairs, Part, ReadsVariables, Variable

BASE = "Base"
"""The scenario that changes nothing."""
MOST_SCENARIOS = 1000
FIELDS = ("scenarios", "sweeps", "responses", "precision", "optimisation")
"""The fields of a model that only experiments read."""

Better = Literal["lower", "higher", "neither"]


class Scenario(Part, frozen=True, kw_only=True):
    """A variant of the model."""

    name: Annotated[str, Help("Unique among the scenarios.")]
    variables: Annotated[Pairs, Help("The variables that start with another value, and that value.")] = NO_PAIRS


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
    """Evenly spaced values of a variable."""

    variable: Annotated[str, Variable, Help("The variable's name.")]
    from_: Annotated[float, Help("The first value.")] = msgspec.field(name="from")
    to: Annotated[float, Help("No value is larger.")]
    step: Annotated[float, Help("From one value to the next.")] = 1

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
