"""The unit in which a chart shows a figure."""

from typing import NamedTuple

from modeler.analysis.experiments.comparison import Estimate
from modeler.analysis.results import wording
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_unit, is_money
from modeler.model.model import SECONDS_PER, Model

_LEAST_OF_A_UNIT = 3


class Unit(NamedTuple):
    """A unit's name, and the factor that turns a figure of the results into it."""

    name: str
    factor: float = 1
    is_money: bool = False

    def format(self, model: Model, value: float | None, half_width: float | None = None, at_least: bool = False) -> str:
        """A figure of the results as text in this unit, with its interval."""
        if value is None:
            return ""
        found = Estimate(value * self.factor, half_width and half_width * self.factor, 0, at_least)
        if self.is_money:
            return wording.format_cost(model, found)
        return wording.format_estimate(found) + ("%" if self.name == "%" else "")


def unit_for(model: Model, path: FigurePath, largest: float) -> Unit:
    """Shares are percentages. Times take the longest unit of which the largest value has a few."""
    name = figure_unit(model, path)
    if is_money(path):
        return Unit(name, is_money=True)
    if name == model.time_unit and largest:
        seconds = abs(largest) * model.unit_seconds
        fitting = [unit for unit, length in SECONDS_PER.items() if seconds >= _LEAST_OF_A_UNIT * length]
        best = fitting[-1] if fitting else "seconds"
        # The model's own unit reads well from 1 on.
        best = model.time_unit if 1 <= abs(largest) <= _LEAST_OF_A_UNIT else best
        return Unit(best, model.unit_seconds / SECONDS_PER[best])
    return Unit(name, wording.scale_of(name))
