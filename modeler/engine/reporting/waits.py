"""The form of an answer to "why is this waiting?", and helpers for wording it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from modeler.engine.tokens.token import Token

Kind = Literal[
    "max_content",
    "constraint",
    "custom_check",
    "order",
    "capacity",
    "collection",
    "gate",
    "message",
    "store",
    "pull",
    "output",
    "conveyor",
    "resource",
    "shift",
    "breakdown",
    "material",
    "storage",
    "changeover",
    "travel",
    "schedule",
    "ready",
]
"""The kinds of reason. `ready` means that nothing holds the token back, and its test is still to come."""

_NAMED_HOLDERS = 5


@dataclass(frozen=True)
class Wait:
    """Why one token waits: the cause in words, the tokens that hold it up, and what could end the wait."""

    kind: Kind
    cause: str
    elements: tuple[str, ...] = ()
    """The names in `cause` of blocks, zones, resources, materials and schedules."""
    figures: dict[str, float] = field(default_factory=dict)
    holders: Sequence[Token] = ()
    """The tokens that have what it needs, or that it waits for."""
    holders_are: str = "held by"
    place: int = 0
    """Its position in its queue, from 1; 0 if that is not known."""
    suspended: bool = False
    """Whether its work was interrupted."""
    up_to_holders: bool = False
    """Whether the wait can end only if one of the holders moves. Without holders, it then never ends."""
    up_to_time: bool = False
    """Whether a shift, a repair or a delivery may end the wait."""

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
    return f"token{'s' if len(names) > 1 else ''} {listed([*names, f'{others:,} more'] if others else names)}"


def listed(words: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{suffix}"


def first_listed(names: list[str], most: int) -> str:
    """At most so many names as a phrase, which ends in "and others" if there are more."""
    return listed([*names[:most], "others"] if names[most:] else names)
