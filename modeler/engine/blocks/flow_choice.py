"""The ways in which an outlet chooses among its flows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.flow import Flow, Route
from modeler.engine.errors import Fault, Site
from modeler.engine.evaluation.value_index import ValueIndex
from modeler.engine.evaluation.values import describe
from modeler.engine.tokens.token import Token
from modeler.model.problems import suggest

if TYPE_CHECKING:
    from modeler.engine.evaluation.choices import WeightedChoice
    from modeler.engine.evaluation.formula import Formula


class Fork(Route):
    """The base of routes that choose among an outlet's flows."""

    def __init__(self, site: Site, options: list[Flow]) -> None:
        self.site: Final = site
        self.options: Final = vec[Flow](options)

    def flows(self) -> list[Flow]:
        return list(self.options)


@final
class ByCondition(Fork):
    """A route that takes the first flow whose condition holds, or else one without a condition."""

    def __init__(self, site: Site, options: list[Flow]) -> None:
        super().__init__(site, options)
        self.plain_last: Final = vec[Flow](sorted(options, key=lambda flow: flow.when is None))

    def pick(self, token: Token) -> Flow:
        for flow in self.plain_last:
            if flow.applies(token):
                return flow
        raise self.site.error("No flow applies to the token. Add one without a condition.", token.id)


@final
class ByChance(Fork):
    """A route that draws a flow at random, by weight."""

    def __init__(self, site: Site, options: list[Flow], weights: list[Formula], choice: WeightedChoice) -> None:
        super().__init__(site, options)
        self.weights: Final = weights
        self.choice: Final = choice

    def pick(self, token: Token) -> Flow:
        try:
            if not self.choice.is_settled:
                for place in range(i64(len(self.weights))):
                    self.choice.weigh(place, self.weights[place].number(token))
            return self.options[self.choice.draw()]
        except Fault as fault:
            raise self.site.error(f"No flow can be drawn. {fault}", token.id) from None


@final
class ByName(Fork):
    """A route that takes the flow to the block that an expression names."""

    def __init__(self, site: Site, options: list[Flow], name: Formula) -> None:
        super().__init__(site, options)
        self.name: Final = name
        self.destinations: Final = ValueIndex([flow.destination for flow in options])

    def pick(self, token: Token) -> Flow:
        code = self.name.code(token)
        place = self.destinations.find_code(code, self.name.kernel.codes)
        if place < 0:
            name = self.name.kernel.codes.decode(code)
            advice = suggest(str(name), [flow.destination for flow in self.options])
            cause = f"It gives {describe(name)}, and no flow leads to a block of that name.{advice}"
            raise self.name.error(cause, token)
        return self.options[place]
