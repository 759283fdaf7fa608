"""The making and ending of tokens, and the figures of their cases."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import MAX_TOKENS
from modeler.engine.resources.holdings import follow_absence, set_states, take_back_all
from modeler.engine.statistics.grouped_tallies import GroupedTally, LabelGrouping
from modeler.engine.statistics.registry import StatisticsRegistry
from modeler.engine.statistics.tallies import TallyCount
from modeler.engine.statistics.unit_states import WAITING
from modeler.engine.tokens.calls import move_to_call
from modeler.engine.tokens.relations import (
    Case,
    MergedCase,
    Relations,
    case_of,
    is_batch,
    leave_family,
    leave_parent,
    members_of,
    outermost_carrier,
    relations_of,
    set_down,
    unload,
    waits_for,
)
from modeler.engine.tokens.token import CARRIED, ENDED, MOVING, Origin, Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.errors import Site


@final
class Cases:
    """Creates, copies and ends the tokens of a run, and keeps the statistics of their cases."""

    def __init__(
        self, kernel: Kernel, registry: StatisticsRegistry, groupings: list[LabelGrouping], can_be_inactive: bool
    ) -> None:
        self.kernel: Final = kernel
        self.tokens_made: i64 = 0
        self.cases_made: i64 = 0
        self.living: i64 = 0
        self.merged_away: i64 = 0
        """Tokens that ended at joins and are kept until their cases end."""
        self.created: Final = registry.counter()
        self.lost: Final = registry.counter()
        """The finished cases whose last token ended at a sink that counts as a loss."""
        self.content: Final = registry.level()
        self.cycle_time: Final = GroupedTally(registry, kernel.ticks_per_unit, groupings)
        self.work: Final = GroupedTally(registry, kernel.ticks_per_unit, groupings)
        self.resource_wait: Final = GroupedTally(registry, kernel.ticks_per_unit, groupings)
        self.blocked: Final = GroupedTally(registry, kernel.ticks_per_unit, groupings)
        self.inactive: Final = GroupedTally(registry, kernel.ticks_per_unit, groupings)
        self.transaction_time: Final = (
            GroupedTally(registry, kernel.ticks_per_unit, groupings) if can_be_inactive else self.cycle_time
        )
        self.cost: Final = GroupedTally(registry, 1.0, groupings)
        self.finished: Final = TallyCount(self.cycle_time)
        registry.keep_totals(self.finished)

    def allow(self, more: i64, site: Site) -> None:
        if more > MAX_TOKENS - self.living - self.merged_away:
            raise site.error(f"{more:,} more would make over ten million live tokens, which is the limit.")

    def open(self, source: Origin) -> Token:
        self.tokens_made += 1
        self.cases_made += 1
        self.living += 1
        token = self.kernel.tokens.make(self.tokens_made, self.cases_made, self.kernel.clock)
        if token.source is not source:
            token.source = source
        if source.counted:
            self.created.total += 1.0
            self.content.add(self.kernel.clock, 1.0)
            if source.cases is not None:
                source.cases.content.add(self.kernel.clock, 1.0)
        return token

    def copy(self, original: Token) -> Token:
        """A new token of the same case, with the same labels and past, inside the same call."""
        self.tokens_made += 1
        self.living += 1
        token = self.kernel.tokens.make(self.tokens_made, original.case, self.kernel.clock)
        token.source = original.source
        token.block = original.block
        token.moves = original.moves
        token.inherit_labels(original)
        token.take_times(original)
        relations, case = relations_of(original), case_of(original)
        case.living += 1
        relations_of(token).case = case
        if relations.call is not None:
            move_to_call(token, relations.call)
        return token

    def branch_off(self, original: Token, site: Site) -> Token:
        """A copy of a token that may be waiting, in work or in a batch, with its times up to now."""
        self.allow(1, site)
        token, carrier = self.copy(original), original
        token.moves = 0
        outer = relations_of(carrier).carrier
        while outer is not None:
            token.add_times(outer, 1.0)
            carrier, outer = outer, relations_of(outer).carrier
        if carrier.block is not None and carrier.state != MOVING:
            carrier.block.accrue_time_to(token, carrier)
        return token

    def free(self, token: Token) -> None:
        """Takes a token out of whatever it is in, and counts its time up to now."""
        block = token.block
        if token.state == CARRIED:
            carrier = outermost_carrier(token)
            self._take_from_batch(token)
            set_states(token, WAITING, True)
            follow_absence(carrier)
        elif token.state != MOVING and block is not None:
            block.evict(token)
        token.state = MOVING
        token.is_routed = False

    def _take_from_batch(self, token: Token) -> None:
        """Takes a carried token out of its batch. Batches that hold nothing else end."""
        wrapper, carrier = token, relations_of(token).carrier
        while carrier is not None and relations_of(carrier).is_batch and len(members_of(carrier) or []) == 1:
            wrapper, carrier = carrier, relations_of(carrier).carrier
        if wrapper is token:
            self._take_from_others(token)
            return
        self.free(wrapper)
        while wrapper is not token:
            member = unload(wrapper)[0]
            self.end(wrapper, "cancel")
            wrapper = member

    def _take_from_others(self, token: Token) -> None:
        carrier = relations_of(token).carrier
        assert carrier is not None
        chain = [token]
        top = outermost_carrier(token)
        while chain[-1] is not top:
            chain.append(relations_of(chain[-1]).carrier or top)
        block = top.block
        assert block is not None
        # What the batch has spent since its last lap isn't yet in any part, and goes where it is going to.
        block.accrue_time_to(token, top)
        for outer in chain[2:]:
            token.add_times(outer, 1.0)
        set_down(carrier, token)
        token.since = self.kernel.clock
        token.block = block
        token.is_referenced = True  # By the figures of the activity where the batch may still be.
        (members_of(carrier) or []).remove(token)

    def cancel(self, token: Token, event: str = "cancel") -> None:
        """Ends a token, and any that it carries, wherever it is."""
        if token.state == ENDED:
            return
        self.free(token)
        pending: list[Token] | None = None
        while True:
            token.state = MOVING
            if members_of(token) is not None:
                pending = [] if pending is None else pending
                pending.extend(reversed(unload(token)))
            self.end(token, event)
            if not pending:
                return
            token = pending.pop()

    def cancel_others(self, tokens: list[Token], survivor: Token) -> None:
        """Cancels these tokens, except for one and those that it carries."""
        for token in tokens:
            if token is not survivor and outermost_carrier(token) is not survivor:
                self.cancel(token)

    def merge(self, token: Token, survivor: Token) -> None:
        """Ends a token at a join. If the survivor is of another case, the token's case lasts until that one ends."""
        if token.case != survivor.case and not is_batch(token):
            case, host = case_of(token), case_of(survivor)
            if not waits_for(host, case):  # Two cases that waited for each other would never end.
                case.living += 1
                case.has_merged_away = token.is_referenced = True
                self.merged_away += 1
                host.merged = host.merged or []
                host.merged.append(MergedCase(case, token, survivor))
        self.end(token, "merge")

    def end(self, token: Token, event: str) -> None:
        """Ends a token that is in no queue and carries no members. `event` is for the trace, unless it is empty."""
        if self.kernel.observed and event and token.block is not None:
            self.kernel.note(event, token, token.block.name)
        if token.holdings is not None:
            take_back_all(token)
        while token.memberships is not None:
            token.memberships.zone.exit(token, token.memberships, False)
        self.living -= 1
        if token.extra is None or token.extra.relations is None:
            self._finish(token, token.source, token.created, token.cost)
        else:
            self._drop_relations(token, token.extra.relations)
        self.kernel.tokens_changed.notify()
        self.kernel.forget(token)

    def _drop_relations(self, token: Token, relations: Relations) -> None:
        """Takes an ending token out of its case, family and call. Only living children remain in `relations`."""
        if relations.parent is not None:
            leave_parent(relations)
        leave_family(relations)
        if relations.call is not None:
            move_to_call(token, None)
        token.is_referenced |= relations.children is not None and relations.children.size > 0
        case = relations.case
        relations.case = relations.outrun = None
        relations.is_batch = False
        if case is None:
            self._finish(token, token.source, token.created, token.cost)
            return
        case.cost += token.cost
        case.living -= 1
        if not case.living:
            self._finish(token, token.source, case.opened, case.cost)
            if case.merged is not None:
                self._finish_merged(case, token)

    def _finish_merged(self, ended: Case, last_token: Token) -> None:
        """Ends the cases that went into one that has ended, unless they have other tokens left."""
        pending = [(ended, last_token)]
        while pending:
            host, last = pending.pop()
            all_merged, host.merged = host.merged or [], None
            for merged in all_merged:
                case = merged.case
                self.merged_away -= 1
                case.living -= 1
                if not case.living:
                    merged.add_times_of(last, self.kernel.clock)
                    self._finish(merged.token, merged.origin, case.opened, case.cost)
                    pending.append((case, merged.token))

    def _finish(self, token: Token, source: Origin | None, opened: float, cost: float) -> None:
        assert source is not None
        if source.counted:
            self.content.fall(self.kernel.clock, 1.0)
            if self.cycle_time.is_bare():
                self._take_figures(token, self.kernel.clock - opened, cost)
            else:
                self._observe_figures(token, self.kernel.clock - opened, cost, opened)
            if source.cases is not None:
                source.cases.finish(self.kernel.clock, opened)
        if source.replaces_cases:
            source.replace_case()

    def _observe_figures(self, token: Token, cycle_time: float, cost: float, opened: float) -> None:
        self.cycle_time.observe_for(token, cycle_time, opened)
        self.work.observe_for(token, token.work, opened)
        self.resource_wait.observe_for(token, token.resource_wait, opened)
        self.blocked.observe_for(token, token.blocked, opened)
        self.inactive.observe_for(token, token.inactive, opened)
        if self.transaction_time is not self.cycle_time:
            self.transaction_time.observe_for(token, cycle_time - token.inactive, opened)
        self.cost.observe_for(token, cost, opened)

    def _take_figures(self, token: Token, cycle_time: float, cost: float) -> None:
        """As `_observe_figures` for bare tallies. Testing each of them slows a short case measurably."""
        self.cycle_time.take(cycle_time)
        self.work.take(token.work)
        self.resource_wait.take(token.resource_wait)
        self.blocked.take(token.blocked)
        self.inactive.take(token.inactive)
        if self.transaction_time is not self.cycle_time:
            self.transaction_time.take(cycle_time - token.inactive)
        self.cost.take(cost)
