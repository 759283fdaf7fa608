"""How tokens belong together: cases of several tokens, families, batches and calls of subprocesses."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from modeler.engine.tokens import ENDED, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.collectors import Bucket
    from modeler.engine.blocks.subprocess import Call


@final
class Case:
    """Made only once a case has a second token."""

    def __init__(self, opened: float) -> None:
        self.opened = opened
        self.living: i64 = 1
        self.cost: float = 0.0


@final
class Family:
    """The tokens of one split. A family inside it counts as one of its members."""

    def __init__(self, outer: Family | None, living: i64) -> None:
        """It takes the place in the outer family of the token that is split."""
        self.outer = outer
        self.living = living
        self.tokens: list[Token] = []
        """Also those that have since left it."""
        self.inner: dict[Family, None] | None = None
        self.joined = False
        """Its first few have gone on without the rest."""
        self.buckets: list[Bucket] = []
        """Where members wait for the others."""
        if outer is not None:
            if outer.inner is None:
                outer.inner = {}
            outer.inner[self] = None

    def add(self, token: Token) -> None:
        """Makes this the token's innermost family. The caller sees to `living`."""
        kin_of(token).family = self
        self.tokens.append(token)
        if len(self.tokens) > 2 * self.living + 8:
            self.tokens = self._own_members()

    def lose_one(self) -> None:
        family: Family | None = self
        while family is not None:
            family.living -= 1
            for bucket in family.buckets:
                bucket.collector.reconsider(bucket)
            if family.living:
                return
            family = family.dissolve()

    def dissolve(self) -> Family | None:
        """Returns the family that it was in."""
        self.tokens.clear()
        return self.detach()

    def detach(self) -> Family | None:
        outer = self.outer
        self.outer = None
        if outer is not None and outer.inner is not None:
            del outer.inner[self]
        return outer

    def members(self) -> list[Token]:
        """The living ones, those of inner families too."""
        found: list[Token] = []
        pending = [self]
        while pending:
            family = pending.pop()
            pending.extend(family.inner or ())
            found.extend(family._own_members())
        return sorted(found, key=lambda token: token.id)

    def _own_members(self) -> list[Token]:
        return [token for token in dict.fromkeys(self.tokens) if family_of(token) is self]


@final
class Kin:
    def __init__(self) -> None:
        self.case: Case | None = None
        self.parent: Token | None = None
        self.children: dict[int, Token] | None = None
        self.family: Family | None = None
        self.outrun: Family | None = None
        """The family whose slower members it left behind at a join."""
        self.carrier: Token | None = None
        self.members: list[Token] | None = None
        """While carried, their times are kept less the carrier's, so that they share whatever it spends."""
        self.is_batch = False
        self.call: Call | None = None


def kin_of(token: Token) -> Kin:
    extra = token.extras()
    kin = extra.kin
    if kin is None:
        kin = Kin()
        extra.kin = kin
    return kin


def family_of(token: Token) -> Family | None:
    kin = token.kin()
    return None if kin is None else kin.family


def members_of(token: Token) -> list[Token] | None:
    kin = token.kin()
    return None if kin is None else kin.members


def case_opened(token: Token) -> float:
    kin = token.kin()
    case = None if kin is None else kin.case
    return token.created if case is None else case.opened


def outermost_carrier(token: Token) -> Token:
    """The token itself if it isn't in a batch."""
    kin = token.kin()
    while kin is not None and kin.carrier is not None:
        token = kin.carrier
        kin = token.kin()
    return token


def parent_of(token: Token) -> Token | None:
    kin = token.kin()
    if kin is None:
        return None
    return kin.parent if kin.carrier is None else kin.carrier


def children_of(token: Token) -> list[Token]:
    kin = token.kin()
    if kin is None:
        return []
    children = kin.children
    return [*(kin.members or ()), *(children.values() if children is not None else ())]


def adopt(parent: Token, child: Token) -> None:
    kin = kin_of(parent)
    children = kin.children
    if children is None:
        kin.children = {child.id: child}
    else:
        children[child.id] = child
    kin_of(child).parent = parent


def disown(child: Token, parent: Token) -> None:
    kin = parent.kin()
    if parent.state != ENDED and kin is not None and kin.children is not None:
        del kin.children[child.id]


def load(carrier: Token, member: Token) -> None:
    kin = kin_of(carrier)
    members = kin.members
    if members is None:
        kin.members = [member]
    else:
        members.append(member)
    kin_of(member).carrier = carrier
    member.add_times(carrier, -1.0)


def set_down(carrier: Token, member: Token) -> None:
    """The caller takes it off the carrier's list, and has counted the carrier's time up to now."""
    kin_of(member).carrier = None
    member.add_times(carrier, 1.0)
    member.lap(carrier.since)
    member.block = carrier.block


def unload(carrier: Token) -> list[Token]:
    """Sets all members down, each with an equal share of the cost."""
    kin = carrier.kin()
    members = None if kin is None else kin.members
    if kin is None or members is None:
        return []
    kin.members = None
    for member in members:
        set_down(carrier, member)
        if kin.is_batch:
            member.cost += carrier.cost / len(members)
    if kin.is_batch and members:
        carrier.cost = 0.0
    return members


def carried_by(token: Token) -> list[Token]:
    """Its members, and theirs."""
    found = list(members_of(token) or ())
    index = 0
    while index < len(found):
        found.extend(members_of(found[index]) or ())
        index += 1
    return found
