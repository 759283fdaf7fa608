"""The unit in which a chart shows a figure."""

from typing import NamedTuple

from modeler.analysis.experiments.comparison import Estimate
from modeler.analysis.results import wording
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import spec_of
from modeler.model.figures import figure_unit, is_money, steps_of
from modeler.model.model import SECONDS_PER, Model

_LEAST_OF_A_UNIT, _MOST_OF_ITS_OWN_UNIT = 3, 300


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
        if self.name == "%":
            return f"{wording.format_estimate(found)}%" if half_width or at_least else f"{value:.1%}"
        return wording.format_estimate(found)


def unit_for(model: Model, path: FigurePath, largest: float) -> Unit:
    """Shares are percentages. Times that read badly in the model's unit take the longest of which they have a few."""
    name = figure_unit(model, path)
    if is_money(path):
        return Unit(name, is_money=True)
    spec = spec_of(steps_of(path).figure)
    if spec.unit == "time" and name and largest and not 1 <= abs(largest) <= _MOST_OF_ITS_OWN_UNIT:
        # A total such as overtime is not given in days, which would be read as working days.
        units = [unit for unit in SECONDS_PER if spec.is_tally or unit != "days" or name == "days"]
        seconds = abs(largest) * model.unit_seconds
        best = [units[0], *(unit for unit in units if seconds >= _LEAST_OF_A_UNIT * SECONDS_PER[unit])][-1]
        return Unit(best, model.unit_seconds / SECONDS_PER[best])
    return Unit(name, wording.scale_of(name))
