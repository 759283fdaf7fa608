"""Flows, along which the kernel moves tokens from block to block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.errors import Site
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.core.block import Block
    from modeler.engine.evaluation.formula import Assignment, Formula


class Route:
    """The way out of an outlet: it picks the flow that a token takes."""

    def pick(self, token: Token) -> Flow:
        raise NotImplementedError

    def flows(self) -> list[Flow]:
        return []


@final
class Flow(Route):
    """A connection to a block, and the route that always picks it.

    A timed flow is two of these, with the same id and an activity between them.
    """

    def __init__(self, flow_id: str, target: Block, destination: str, inlet: i64) -> None:
        self.target: Final = target
        self.id = flow_id
        self.destination = destination
        """The name of the block at the end of the whole flow."""
        self.inlet = inlet
        """The index of this flow among the flows into the target."""
        self.when: Formula | None = None
        self.count: Formula | None = None
        self.labels: list[Assignment] = []

    def pick(self, token: Token) -> Flow:
        return self

    def flows(self) -> list[Flow]:
        return [self]

    def applies(self, token: Token) -> bool:
        return self.when is None or self.when.holds(token)


@final
class MissingFlow(Route):
    """The route of an outlet that has no flow. Taking it is a run error."""

    def __init__(self, site: Site, outlet: str) -> None:
        self.site: Final = site
        self.outlet = outlet

    def pick(self, token: Token) -> Flow:
        raise self.site.error(f'The token must leave by the "{self.outlet}" outlet, which has no flow.', token.id)
