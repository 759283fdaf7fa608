"""Colours for the values of a label."""

from modeler.diagram.rendering.colours import SERIES, series_role
from modeler.engine.evaluation.values import format_value
from modeler.model.figures import rounded
from modeler.model.natural_order import natural_key

_RAMP = ("series0", "series6", "series4", "series2", "series3")


class Colouring:
    """Gives each value of a label a colour of its own. Once there are too many numbers, ranges of them share one."""

    def __init__(self) -> None:
        self._inks: dict[str, str] = {}
        self._low, self._high = float("inf"), float("-inf")
        self._is_ranged = False

    def ink(self, value: object) -> str:
        if value is None:
            return "idle"
        if isinstance(value, float) and abs(value) < float("inf"):
            self._low, self._high = min(self._low, value), max(self._high, value)
            is_one_too_many = len(self._inks) == SERIES and format_value(value) not in self._inks
            self._is_ranged = self._is_ranged or is_one_too_many or value != round(value, 2)
            if self._is_ranged:
                share = (value - self._low) / (self._high - self._low or 1)
                return _RAMP[min(int(share * len(_RAMP)), len(_RAMP) - 1)]
        if (name := format_value(value)) not in self._inks and len(self._inks) < SERIES:
            self._inks[name] = series_role(len(self._inks))
        return self._inks.get(name, "idle")

    def legend(self) -> list[tuple[str, str]]:
        """The entries of the legend: each a text and its ink."""
        if not self._is_ranged:
            return [(name, self._inks[name]) for name in sorted(self._inks, key=natural_key)]
        width = (self._high - self._low) / len(_RAMP)
        return [(f"from {rounded(self._low + width * place)}", ink) for place, ink in enumerate(_RAMP)]
