"""The zone that a block's field names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.computed_names import NameChoice
    from modeler.engine.zones.zone import Zone


@final
class ZoneChoice:
    """A zone that is `fixed`, or else picked for each token by its name."""

    def __init__(self, name: NameChoice, zones: list[Zone]) -> None:
        self.fixed: Final = zones[0] if name.formula is None else None
        self.name: Final = name
        self.zones: Final = zones

    def pick(self, token: Token) -> Zone:
        return self.zones[self.name.pick(token)] if self.fixed is None else self.fixed
