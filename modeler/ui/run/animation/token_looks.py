"""Which colour and icon each token gets, and the legend that explains them."""

from collections.abc import Iterable
from pathlib import Path

from modeler.debugger.label_colours import Colouring
from modeler.debugger.scene import TokenMarker
from modeler.diagram.geometry import Box, around
from modeler.diagram.rendering.primitives import Icon, Mark, Rect, Text
from modeler.diagram.rendering.shapes import symbol_icon
from modeler.diagram.rendering.text_metrics import shortened, width_of
from modeler.model.elements.blocks import Conveyor
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.ui.run.animation.sprites import STATE_LEGEND, Look, look_of
from modeler.ui.run.state_looks import STATE_LOOKS
from modeler.ui.widgets.user_pictures import icon_named

LegendEntry = tuple[str, str, str | None]
"""A text, its ink and its icon. An entry without an ink is a heading."""


class TokenLooks:
    """Gives tokens the model's icons and colours. It remembers the colours of the values that have turned up."""

    def __init__(self, model: Model, folder: Path | None) -> None:
        self.label, self._colouring, self._usual = model.colour_by, Colouring(model.token_colours), model.token_icon
        names = (model.token_icon, *(each.icon for each in model.token_colours))
        self._icons = {name: icon_named(name, folder) for name in names}
        self._titled = {each.title or each.value: each.icon for each in model.token_colours}
        can_block = any(isinstance(each, Conveyor) or getattr(each, "wait_for_output", False) for each in model.blocks)
        self._states = [*STATE_LEGEND, *[("blocked", STATE_LOOKS["blocked"].ink)] * can_block]
        self.passing = Look("disc", "idle" if self.label else "token", icon=self._icons[self._usual])
        """The look of a token on its way that was not read."""

    def of(self, marker: TokenMarker, halo: str = "") -> Look:
        if not self.label:
            return look_of(marker, "", halo, self._icons[self._usual])
        chosen = self._colouring.chosen_for(marker.label)
        icon = self._icons[(chosen and chosen.icon) or self._usual]
        return look_of(marker, self._colouring.ink(marker.label), halo, icon)

    def legend_entries(self, cases: str = "") -> list[LegendEntry]:
        """What the colours mean. If they follow no label, there are entries only under the heading `cases`."""
        if self.label:
            values = ((text, ink, self._titled.get(text) or self._usual) for text, ink in self._colouring.legend())
            return [(self.label, "", None), *values]
        return [(cases, "", None), *((text, ink, self._usual) for text, ink in self._states)] if cases else []


def legend(entries: Iterable[LegendEntry], start: Point, width: float = 1e9) -> list[Mark]:
    """A legend in a row from `start`. Beyond `width` it goes on in further rows, and the last is at `start`."""
    rows: list[list[tuple[float, str, str, str | None]]] = [[]]
    x = right = start[0]
    for name, ink, icon in entries:
        text = shortened(name, 11, 180)
        room = width_of(text, 11) + 12 + 16 * bool(ink)
        if x + room + (0 if ink else 60) > start[0] + width and rows[-1]:
            x = start[0]
            rows.append([])
        rows[-1].append((x, text, ink, icon))
        x += room
        right = max(right, x)
    top, marks = start[1] - 18 * (len(rows) - 1), list[Mark]()
    for number, row in enumerate(rows):
        y = top + 18 * number
        for x, text, ink, icon in row:
            if symbol := symbol_icon(icon):
                marks.append(Icon(around((x + 5, y), 15, 15), symbol, ink))
            elif ink:
                marks.append(Rect(around((x + 5, y), 10, 10), 5, ink))
            marks.append(Text((x + 16 * bool(ink), y + 4), text, 11, "text" if ink else "muted", "start"))
    frame = Rect(Box(start[0] - 10, top - 12, right, start[1] + 12), 8, "panel", "border", 1)
    return [frame, *marks] if marks else []
