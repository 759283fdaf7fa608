"""The Assign, Record and Withdraw blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec

from modeler.engine.blocks.base import Instant, Station
from modeler.engine.evaluation.containers import Slot
from modeler.engine.evaluation.formula import Assignment
from modeler.engine.evaluation.over_items import Item
from modeler.engine.evaluation.targets import tell_relabelled
from modeler.engine.tokens.relations import case_opened
from modeler.engine.tokens.token import Token, is_counted

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.statistics.grouped_tallies import GroupedTally


@final
class Assign(Instant):
    """The block that sets labels and variables."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.assignments: Final = vec[Assignment](context.assignments("set"))

    def act(self, token: Token) -> None:
        for place in range(len(self.assignments)):
            self.assignments[place].apply(token)


@final
class AssignFor(Instant):
    """The Assign block with `for`, which makes its assignments for each of several tokens in turn."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.whom: Final[Formula] = context.formula("for_")
        self.item: Final = Item(None)
        self.asker: Final = Slot()
        self.assignments: Final[list[Assignment]] = context.for_each_token(self.item, self.asker).assignments("set")

    def act(self, token: Token) -> None:
        self.asker.content = token
        for other in self.whom.tokens(token):
            self.item.content = other
            for assignment in self.assignments:
                assignment.apply(other)
            tell_relabelled(other)


@final
class Record(Instant):
    """The block that adds the values of expressions to the user's tallies."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.values: Final[list[Formula]] = [context.formula("tallies", name) for name in context.value("tallies")]
        self.figures: Final[list[GroupedTally]] = [context.run.tally(name) for name in context.value("tallies")]

    def act(self, token: Token) -> None:
        for index, value in enumerate(self.values):
            tally = self.figures[index]
            is_measured = tally.period.holds(case_opened(token)) if is_counted(token) else not tally.period.is_exclusive
            tally.record_for(token, value.number(token), self.kernel.clock, is_measured)


@final
class Withdraw(Instant):
    """The block that makes other waiting tokens give up, and leave by their blocks' `timeout` outlets."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.whom: Final[Formula | None] = context.optional("for_")

    def act(self, token: Token) -> None:
        if self.whom is not None:
            for other in self.whom.tokens(token):
                block = other.block
                if isinstance(block, Station) and block.can_be_called_away(other):
                    block.give_up(other)
