"""The unit in which a chart shows a figure."""

from typing import NamedTuple

from modeler.analysis.experiments.comparison import Estimate
from modeler.analysis.results import wording
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import spec_of
from modeler.model.figures import figure_unit, is_money, steps_of
from modeler.model.model import Model
from modeler.model.plain_words import case_word, time_scale

_MOST_OF_ITS_OWN_UNIT = 300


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


def unit_for(model: Model, path: FigurePath, largest: float, is_alone: bool = False) -> Unit:
    """Shares are percentages. A time takes the unit that reads best; that of an axis keeps the model's while it can."""
    name = figure_unit(model, path)
    if is_money(path):
        return Unit(name, is_money=True)
    spec = spec_of(steps_of(path).figure)
    if spec.unit == "time" and name and (is_alone or not 1 <= abs(largest) <= _MOST_OF_ITS_OWN_UNIT):
        scale = time_scale(model, largest, is_effort=not spec.is_tally)
        return Unit(scale.name, scale.factor)
    return Unit(case_word(model, 2, name[:-1]) if name in ("cases", "tokens") else name, wording.scale_of(name))
