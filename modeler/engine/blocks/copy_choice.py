"""The ways in which a Subprocess block chooses a copy of its process. The options lead to their starts."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.flow_choice import Fork
from modeler.engine.core.flow import Flow
from modeler.engine.errors import Fault, Site
from modeler.engine.evaluation.copies import copy_index
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.statistics.levels import Level


@final
class ByNumber(Fork):
    """A route to the copy whose number an expression gives."""

    def __init__(self, site: Site, options: list[Flow], process: str, number: Formula) -> None:
        super().__init__(site, options)
        self.process: Final = process
        self.number: Final = number

    def pick(self, token: Token) -> Flow:
        try:
            return self.options[copy_index(self.number.number(token), len(self.options), self.process)]
        except Fault as fault:
            raise self.number.error(str(fault), token) from None


@final
class ShortestQueue(Fork):
    """A route to the first of the copies with the fewest tokens. `contents` has those of each copy's blocks."""

    def __init__(self, site: Site, options: list[Flow], contents: list[list[Level]]) -> None:
        super().__init__(site, options)
        self.contents: Final = contents

    def pick(self, token: Token) -> Flow:
        best, fewest = 0, inf
        for index, levels in enumerate(self.contents):
            tokens = 0.0
            for level in levels:
                tokens += level.current
            if tokens < fewest:
                best, fewest = index, tokens
        return self.options[best]


@final
class InTurn(Fork):
    """A route to each copy in turn."""

    def __init__(self, site: Site, options: list[Flow]) -> None:
        super().__init__(site, options)
        self.latest = -1

    def pick(self, token: Token) -> Flow:
        self.latest = (self.latest + 1) % len(self.options)
        return self.options[self.latest]
