"""Colours for the values of a label."""

from collections.abc import Iterable

from modeler.diagram.rendering.colours import INKS, SERIES, series_role
from modeler.engine.evaluation.values import format_value
from modeler.model.elements.looks import Colour, TokenColour
from modeler.model.figures import rounded
from modeler.model.natural_order import natural_key

_SUGGESTIVE_WORDS: dict[Colour, tuple[str, ...]] = {
    "red": ("urgent", "emergency", "critical", "immediate", "rush", "high"),
    "orange": ("amber", "medium"),
    "yellow": ("gold",),
    "green": ("low",),
    "purple": ("violet",),
    "brown": ("bronze",),
    "grey": ("gray", "silver"),
}
_INK_OF_WORD = {word: ink for colour, ink in INKS.items() for word in (colour, *_SUGGESTIVE_WORDS.get(colour, ()))}
_FREE_INKS = tuple(map(series_role, (0, 2, 5, 1, 3, 7, 6, 4)))
"""For values that suggest no colour. Green comes last, since people read it as "all is well"."""
_RAMP = ("series0", "series6", "series4", "series2", "series3")


class Colouring:
    """Gives each value of a label a colour: the one chosen for it, or the one that it suggests, or a free one.

    Once there are too many numbers, ranges of them share one.
    """

    def __init__(self, chosen: Iterable[TokenColour] = ()) -> None:
        self._chosen = {_key(each.value): each for each in chosen if each.value.strip()}
        self._inks: dict[str, str] = {}
        """The colours of the values that have turned up without a chosen one."""
        self._low, self._high = float("inf"), float("-inf")
        self._is_ranged = self._has_others = False

    def chosen_for(self, value: object) -> TokenColour | None:
        return None if value is None else self._chosen.get(_key(format_value(value)))

    def ink(self, value: object) -> str:
        if value is None:
            return "idle"
        name = format_value(value)
        if chosen := self._chosen.get(_key(name)):
            return INKS[chosen.colour]
        if isinstance(value, float) and abs(value) < float("inf") and not self._chosen:
            self._low, self._high = min(self._low, value), max(self._high, value)
            is_one_too_many = len(self._inks) == SERIES and name not in self._inks
            self._is_ranged = self._is_ranged or is_one_too_many or value != round(value, 2)
            if self._is_ranged:
                share = (value - self._low) / (self._high - self._low or 1)
                return _RAMP[min(int(share * len(_RAMP)), len(_RAMP) - 1)]
        if name not in self._inks:
            self._assign(name)
        return self._inks.get(name, "idle")

    def _assign(self, name: str) -> None:
        """A value that names a colour always gets it. One that only suggests it gives way to such a value."""
        key, reserved = _key(name), {INKS[each.colour] for each in self._chosen.values()}
        holders = {ink: other for other, ink in self._inks.items()}
        wanted = _INK_OF_WORD.get(key, "")
        is_claimed = wanted in reserved or _INK_OF_WORD.get(_key(holders.get(wanted, ""))) == wanted
        if wanted and (key in INKS or not is_claimed):
            self._inks[name] = wanted
            if wanted in holders and _key(holders[wanted]) not in INKS:
                del self._inks[holders[wanted]]
                self._assign(holders[wanted])
        elif free := [ink for ink in _FREE_INKS if ink not in reserved and ink not in holders]:
            self._inks[name] = free[0]
        else:
            self._has_others = True

    def legend(self) -> list[tuple[str, str]]:
        """The entries of the legend: each a text and its ink. The chosen colours come first, in their own order."""
        if self._is_ranged:
            width = (self._high - self._low) / len(_RAMP)
            return [(f"from {rounded(self._low + width * place)}", ink) for place, ink in enumerate(_RAMP)]
        return [
            *((each.title or each.value, INKS[each.colour]) for each in self._chosen.values()),
            *((name, self._inks[name]) for name in sorted(self._inks, key=natural_key)),
            *([("others", "idle")] if self._has_others else []),
        ]


def _key(value: str) -> str:
    """A value without what people vary in typing it: capitals, spaces at the ends, and quotes."""
    return value.strip().strip("\"'").casefold()
