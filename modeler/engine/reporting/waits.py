"""The form of an answer to "why is this waiting?", and what the answers look up."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from modeler.engine.building.run_context import Plan
from modeler.engine.calendars import Calendar
from modeler.engine.core.fixed_point import ENDLESS, spell_number
from modeler.engine.evaluation.formula import Formula
from modeler.engine.queues.wait_queue import Line
from modeler.engine.tokens.live_tokens import find_tokens, index_holders
from modeler.engine.tokens.token import Token

Kind = Literal[
    "max_content",
    "constraint",
    "custom_check",
    "order",
    "capacity",
    "collection",
    "gate",
    "output",
    "resource",
    "shift",
    "breakdown",
    "material",
    "storage",
    "changeover",
    "schedule",
    "ready",
]
"""`ready`: nothing holds it back, and its test is still to come in this instant."""

_NAMED_HOLDERS = 5


@dataclass(frozen=True)
class Wait:
    kind: Kind
    cause: str
    elements: tuple[str, ...] = ()
    """The names in `cause` of blocks, zones, resources, materials and schedules."""
    figures: dict[str, float] = field(default_factory=dict)
    holders: Sequence[Token] = ()
    """Those who have what it needs, or whom it needs."""
    holders_are: str = "held by"
    place: int = 0
    """In its queue, from 1."""
    suspended: bool = False
    """Its work was interrupted."""
    up_to_holders: bool = False
    """The wait can end only if one of the holders moves; without holders, never."""
    up_to_time: bool = False
    """A shift, a repair or a delivery may end it."""

    def __str__(self) -> str:
        parts = [self.cause]
        if self.holders:
            parts.append(f"{self.holders_are} {name_tokens(self.holders)}")
        if self.place > 1:
            parts.append(f"{ordinal(self.place)} in the queue")
        return "; ".join(parts)

    def at(self, place: int) -> Wait:
        return replace(self, place=place)


def name_tokens(tokens: Sequence[Token]) -> str:
    names = [str(number) for number in sorted(token.id for token in tokens[:_NAMED_HOLDERS] if token.id)]
    others = len(tokens) - len(names)
    if not names:
        return "a repair or changeover"
    return f"token{'s' * (len(names) > 1)} {listed([*names, *[f'{others:,} more'] * bool(others)])}"


def listed(words: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{suffix}"


class Moment:
    """A run at rest. What is looked up here is good until the run goes on."""

    def __init__(self, plan: Plan, with_places: bool = True) -> None:
        self.plan = plan
        self.with_places = with_places
        """Finding a token's place in its queue means walking the queue."""

    @cached_property
    def lines(self) -> list[Line]:
        plan = self.plan
        lines: list[Line] = [line for zone in plan.zones.values() for line in zone.admission.lines()]
        lines += [queue for crowd in plan.market.crowds.values() for queue in crowd.queues]
        return lines + [line for waiter in plan.waiters for line in waiter.lines()]

    def some_tokens(self, per_line: int, at_work: int) -> list[Token]:
        """Helpers, whose id is 0, are among them."""
        return find_tokens(self.plan.kernel, self.lines, per_line, at_work)

    @cached_property
    def tokens(self) -> list[Token]:
        return self.some_tokens(ENDLESS, ENDLESS)

    @cached_property
    def _holders(self) -> dict[object, list[Token]]:
        return index_holders(self.tokens)

    def holders_of(self, held: object) -> list[Token]:
        """Of a pool, a zone, a part of a subset, or an activity's places."""
        return self._holders.get(held, [])

    def place_of(self, token: Token, lines: Iterable[Line]) -> int:
        """In a queue that is kept as these lines."""
        lines, ticket = list(lines) if self.with_places else [], token.ticket
        while ticket is not None and ticket.line not in lines:
            ticket = ticket.sibling
        return 0 if ticket is None else 1 + sum(line.count_before(ticket) for line in lines)

    def changes_with_time(self, formula: Formula) -> bool:
        """Whether it reads something that can change though no token moves."""
        plan = self.plan
        coming = [material for material in plan.materials.values() if material.buyer.will_deliver()]
        signals = (*plan.calendars.values(), *map(plan.staffed, plan.pools), *(material.stock for material in coming))
        return any(signal in signals for signal in formula.signals)

    def closed(self, kind: Kind, what: str, calendar: Calendar, *elements: str) -> Wait:
        opens = calendar.period.start
        if opens == ENDLESS:
            return Wait(
                kind, f"{what}, and {calendar.name} never opens again", (*elements, calendar.name), up_to_holders=True
            )
        time = self.plan.kernel.in_units(float(opens))
        cause = f"{what} until {calendar.name} opens, at {spell_number(round(time, 4))}"
        return Wait(kind, cause, (*elements, calendar.name), {"opens": time}, up_to_time=True)
