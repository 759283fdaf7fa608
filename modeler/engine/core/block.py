"""What the kernel, resources and zones ask of any block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from modeler.engine.core.flow import Flow, MissingFlow, Route
from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.errors import Site
    from modeler.engine.statistics.cost_accounts import CostAccount
    from modeler.engine.tokens.calls import Call


class Block(Waiter):
    """A node of the process at run time, at which tokens arrive along flows. The base of all blocks.

    As a `Waiter` it is the event handler of its timers, and can spread long work over several steps.
    """

    def __init__(self, kernel: Kernel, name: str, site: Site) -> None:
        super().__init__(kernel, name, UPKEEP)
        self.observed = False
        """Whether observers are told of the moves that end here."""
        self.history_number: i64 = 0
        """The number by which a `UnitHistory` names it. 0 until one does."""
        self.site: Final = site
        self.out: Route = MissingFlow(site, "out")
        self.other_outlets: Final[dict[str, Route]] = {}
        self.account: CostAccount | None = None
        """Where the costs that arise here are added up, in a model that has any."""

    @property
    def id(self) -> str:
        return self.site.element_id or ""

    def connect(self, outlet: str, route: Route) -> None:
        if outlet == "out":
            self.out = route
        else:
            self.other_outlets[outlet] = route

    def outlet(self, name: str) -> Route:
        """The route from an outlet other than `out`. If it has no flow, taking it is a run error."""
        return self.other_outlets.get(name) or MissingFlow(self.site, name)

    def arrive(self, token: Token, flow: Flow) -> None:
        """Takes in a token that came along `flow`, and either gives it a route or keeps it."""
        raise NotImplementedError

    def finish(self, token: Token) -> None:
        """Called when the token's work here ends."""
        raise NotImplementedError

    def grant(self, token: Token) -> None:
        """Called when the token has got the resources, or the entry to a zone, that it waited for."""
        raise NotImplementedError

    def interrupt(self, token: Token, preempted: bool) -> None:
        """Suspends the token's work: for higher priority if `preempted`, else for a shift's end or a breakdown."""
        raise NotImplementedError

    def can_pause(self, token: Token) -> bool:
        """Whether the token's work or changeover here may be suspended now."""
        raise NotImplementedError

    def follow_absence(self, token: Token) -> None:
        """Pauses or resumes the token's work here, after units that it holds have stopped or come back."""
        raise NotImplementedError

    def scrap(self, token: Token, is_acquired: bool) -> None:
        """Sends a token whose work a breakdown has spoilt out by the `scrapped` outlet, if there can be one.

        If the unit that broke down was acquired, only where that outlet has a flow.
        """
        raise NotImplementedError

    def evict(self, token: Token) -> None:
        """Takes the token out of this block before it is done. The caller says where it goes."""
        raise NotImplementedError

    def relabel(self, token: Token) -> None:
        """Called when another token has set a label of one that is here."""

    def keeps_as_stock(self, token: Token) -> bool:
        """Whether a token that is here is stock, for which no run goes on past its end time."""
        return False

    def open_call(self, call: Call, token: Token) -> None:
        """Called when a process instance that began here gets its first token."""

    def take_event(self, token: Token, call: Call | None, route: Route, interrupts: bool) -> Token | None:
        """Sends a token that is here, or a copy of it, along the route of an event, and returns the one that goes.

        For a Subprocess block the event is that of a call.
        """
        raise NotImplementedError

    def accrue_time_to(self, receiver: Token, token: Token) -> None:
        """Adds the time since `token.since` to the receiver's work, resource wait, blocked or inactive time."""

    def accrue_time(self, token: Token) -> None:
        self.accrue_time_to(token, token)
        token.lap(self.kernel.clock)
