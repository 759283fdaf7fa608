"""How tokens belong together: cases of several tokens, parents and children, families and batches."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64, mypyc_attr

from modeler.engine.core.free_list import SwapList
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.token import ENDED, NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.queues.disciplines import Discipline
    from modeler.engine.tokens.calls import Call


def _by_id(tokens: list[Token]) -> list[Token]:
    for index in range(1, len(tokens)):
        if tokens[index].id < tokens[index - 1].id:
            return sorted(tokens, key=id_of)
    return tokens


def id_of(token: Token) -> int:
    return token.id


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Case:
    """What the tokens of one case share. It is made only once the case has a second token."""

    def __init__(self, opened: float) -> None:
        self.opened = opened
        self.living: i64 = 1
        self.cost: float = 0.0
        self.merged: list[MergedCase] | None = None
        """The cases that went into this one at joins. Each counts among the `living` of its own until this one ends."""
        self.has_merged_away = False


@final
@mypyc_attr(acyclic=True)
class MergedCase:
    """A case whose token went into a token of another case at a join, and which ends when that case does."""

    def __init__(self, case: Case, token: Token, survivor: Token) -> None:
        self.case: Final = case
        self.token: Final = token
        """The token that ended at the join. Its labels and times are still read."""
        self.origin: Final = token.source
        self.since: Final = survivor.since
        self.work: Final = survivor.work
        self.resource_wait: Final = survivor.resource_wait
        self.blocked: Final = survivor.blocked
        self.inactive: Final = survivor.inactive

    def add_times_of(self, last: Token, now: float) -> None:
        """Gives the token the time since the join, in the parts in which the other case's last token spent it."""
        work, resource_wait = max(last.work - self.work, 0.0), max(last.resource_wait - self.resource_wait, 0.0)
        blocked, inactive = max(last.blocked - self.blocked, 0.0), max(last.inactive - self.inactive, 0.0)
        total, token = work + resource_wait + blocked + inactive, self.token
        if total > 0.0:
            scale = (now - self.since) / total
            token.work += scale * work
            token.resource_wait += scale * resource_wait
            token.blocked += scale * blocked
            token.inactive += scale * inactive
        else:
            token.blocked += now - self.since


def case_of(token: Token) -> Case:
    """The token's `Case`, which is made now if it had none."""
    relations = relations_of(token)
    if relations.case is None:
        relations.case = Case(token.created)
    return relations.case


def waits_for(case: Case, other: Case) -> bool:
    """Whether a case went into the other one, directly or by way of further cases."""
    pending = [other] if case.has_merged_away else []
    seen: set[Case] = set()
    while pending:
        for merged in pending.pop().merged or []:
            if merged.case is case:
                return True
            if merged.case not in seen:
                seen.add(merged.case)
                pending.append(merged.case)
    return False


class FamilyQueue(WaitQueue):
    """A queue in which tokens may wait for the rest of their family, and which is told when that shrinks."""

    def __init__(self, discipline: Discipline) -> None:
        super().__init__(discipline)
        self.next_of_family: FamilyQueue | None = None

    def reconsider(self) -> None:
        raise NotImplementedError


@final
class Family:
    """The living tokens of one split. A family inside it counts as one of its parts."""

    def __init__(self, size: i64) -> None:
        self.parts: Final = SwapList(NO_TOKEN, size)
        """Its tokens and inner families."""
        self.outer: Family | None = None
        self.place: i64 = 0
        """Its index among the parts of the outer family."""
        self.wrappers: i64 = 0
        """How many families around it have it as their only part. They are not kept, or a loop would pile them up."""
        self.joined = False
        """Whether a join has let its survivor go on. Any members that are left end when they reach a join."""
        self.queues: FamilyQueue | None = None
        """The linked list of the queues in which members wait for the others."""

    def add(self, part: Token | Family) -> None:
        self._link_part(part, self.parts.add(part))

    def _link_part(self, part: Token | Family, place: i64) -> None:
        if isinstance(part, Token):
            relations = relations_of(part)
            relations.family, relations.place_in_family = self, place
        else:
            part.outer, part.place = self, place

    def replace(self, place: i64, part: Token | Family) -> None:
        self.parts.items[place] = part
        self._link_part(part, place)

    def lose(self, place: i64) -> None:
        """Removes the part at an index. A family that has no parts left is removed from its outer one in turn."""
        family: Family | None = self
        while family is not None:
            if family.parts.take_out(place):
                family._link_part(family.parts.items[place], place)
            queue = family.queues
            while queue is not None:
                queue.reconsider()
                queue = queue.next_of_family
            if family.parts.size:
                family.collapse()
                return
            place = family.place
            family = family.detach()

    def collapse(self) -> None:
        """If its only part is another family, that takes its place and counts it among its `wrappers`."""
        if self.parts.size == 1 and not self.joined and isinstance(inner := self.parts.items[0], Family):
            inner.wrappers += self.wrappers + 1
            inner.outer = None
            self.parts.take_out(0)
            outer = self.detach()
            if outer is not None:
                outer.replace(self.place, inner)

    def unwrap(self) -> None:
        """Makes the innermost of its `wrappers` a real family again."""
        if self.wrappers:
            wrapper = Family(1)
            wrapper.wrappers, self.wrappers = self.wrappers - 1, 0
            if self.outer is not None:
                self.outer.replace(self.place, wrapper)
            wrapper.add(self)

    def add_queue(self, queue: FamilyQueue) -> None:
        queue.next_of_family, self.queues = self.queues, queue

    def drop_queue(self, queue: FamilyQueue) -> None:
        if self.queues is queue:
            self.queues = queue.next_of_family
        before = self.queues
        while before is not None:
            if before.next_of_family is queue:
                before.next_of_family = queue.next_of_family
            before = before.next_of_family

    def detach(self) -> Family | None:
        """Clears the link to the outer family, and returns that family."""
        outer = self.outer
        self.outer = None
        return outer

    def members(self) -> list[Token]:
        """Returns its tokens and those of its inner families, in order of id."""
        found: list[Token] = []
        pending = vec[Family]([self])
        while len(pending):
            pending, family = pop(pending)
            for place in range(family.parts.size):
                part: Token | Family = family.parts.items[place]
                if isinstance(part, Token):
                    found.append(part)
                else:
                    pending = append(pending, part)
        return _by_id(found)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Relations:
    """A token's links to others: its case, parent, children, family, batch and subprocess call."""

    def __init__(self) -> None:
        self.case: Case | None = None
        self.parent: Token | None = None
        self.place_among_children: i64 = 0
        self.children: SwapList | None = None
        self.family: Family | None = None
        self.place_in_family: i64 = 0
        self.outrun: Family | None = None
        """The family whose slower members it left behind at a join."""
        self.carrier: Token | None = None
        self.members: list[Token] | None = None
        """The tokens that it carries. Their times are kept less the carrier's, so they share whatever it spends."""
        self.is_batch = False
        self.call: Call | None = None


def relations_of(token: Token) -> Relations:
    if token.extra is not None and token.extra.relations is not None:
        return token.extra.relations
    relations = token.extras().relations = Relations()
    return relations


def family_of(token: Token) -> Family | None:
    return None if token.extra is None or token.extra.relations is None else token.extra.relations.family


def leave_family(relations: Relations) -> None:
    family = relations.family
    if family is not None:
        relations.family = None
        family.lose(relations.place_in_family)


def family_depth(token: Token) -> i64:
    """How many families the token is in, one inside the other."""
    depth, family = i64(0), family_of(token)
    while family is not None:
        depth += 1 + family.wrappers
        family = family.outer
    return depth


def close_family(family: Family, survivor: Token) -> None:
    """The survivor takes the family's place in the outer one, which doesn't wait for any that are left."""
    family.joined = True
    family.unwrap()
    outer = family.detach()
    leave_family(relations_of(survivor))
    if outer is not None:
        outer.replace(family.place, survivor)


def close_lone_families(token: Token, most: i64) -> None:
    """Takes a token out of up to so many families, innermost first, of which it is all that is left."""
    for _turn in range(most):
        family = family_of(token)
        if family is None or family.joined or family.parts.size > 1:
            return
        close_family(family, token)


def members_of(token: Token) -> list[Token] | None:
    return None if token.extra is None or token.extra.relations is None else token.extra.relations.members


def with_members(token: Token) -> list[Token]:
    """Returns the token and all that it carries, at any depth."""
    found, index = [token], 0
    while index < len(found):
        found.extend(members_of(found[index]) or [])
        index += 1
    return found


def cases_within(token: Token) -> list[int]:
    """The numbers of the cases that have no living token but this one and those that it carries."""
    seen: dict[int, int] = {}
    found: list[int] = []
    for each in with_members(token):
        relations = each.relations()
        seen[each.case] = seen.get(each.case, 0) + 1
        if relations is None or relations.case is None or relations.case.living == seen[each.case]:
            found.append(each.case)
    return found


def is_batch(token: Token) -> bool:
    return token.extra is not None and token.extra.relations is not None and token.extra.relations.is_batch


def case_opened(token: Token) -> float:
    if token.extra is None or token.extra.relations is None or token.extra.relations.case is None:
        return token.created
    return token.extra.relations.case.opened


def outermost_carrier(token: Token) -> Token:
    """Returns the outermost token that carries this one, or the token itself if it isn't in a batch."""
    relations = token.relations()
    while relations is not None and relations.carrier is not None:
        token = relations.carrier
        relations = token.relations()
    return token


def parent_of(token: Token) -> Token | None:
    relations = token.relations()
    if relations is None:
        return None
    return relations.parent if relations.carrier is None else relations.carrier


def children_of(token: Token) -> list[Token]:
    relations = token.relations()
    if relations is None:
        return []
    found = [] if relations.members is None else relations.members.copy()
    if relations.children is not None:
        found.extend(_by_id(relations.children.items[: relations.children.size]))
    return found


def adopt(parent: Token, child: Token) -> None:
    relations, theirs = relations_of(parent), relations_of(child)
    if relations.children is None:
        relations.children = SwapList(NO_TOKEN, 0)
    theirs.parent, theirs.place_among_children = parent, relations.children.add(child)


def leave_parent(relations: Relations) -> None:
    theirs = None if relations.parent is None or relations.parent.state == ENDED else relations.parent.relations()
    place = relations.place_among_children
    if theirs is not None and theirs.children is not None and theirs.children.take_out(place):
        relations_of(theirs.children.items[place]).place_among_children = place
    relations.parent = None


def load(carrier: Token, member: Token) -> None:
    relations = relations_of(carrier)
    members = relations.members
    if members is None:
        relations.members = [member]
    else:
        members.append(member)
    relations_of(member).carrier = carrier
    member.add_times(carrier, -1.0)


def set_down(carrier: Token, member: Token) -> None:
    """Releases one member. The caller takes it off the carrier's list, and has counted the carrier's time up to now."""
    relations_of(member).carrier = None
    member.add_times(carrier, 1.0)
    member.lap(carrier.since)
    member.block = carrier.block


def unload(carrier: Token) -> list[Token]:
    """Releases and returns all members. If the carrier is a batch, each gets an equal share of its cost."""
    relations = carrier.relations()
    members = None if relations is None else relations.members
    if relations is None or members is None:
        return []
    relations.members = None
    _set_down_all(carrier, members, 0)
    return members


def unload_some(carrier: Token, leaving: list[Token]) -> None:
    """Releases these members, as `unload` does. The others stay, in their order."""
    relations = relations_of(carrier)
    members = relations.members or []
    _set_down_all(carrier, leaving, len(members) - len(leaving))
    relations.members = [member for member in members if relations_of(member).carrier is carrier] or None


def _set_down_all(carrier: Token, leaving: list[Token], staying: i64) -> None:
    shares_cost = is_batch(carrier)
    share = carrier.cost / float(max(len(leaving) + staying, 1))
    for member in leaving:
        set_down(carrier, member)
        if shares_cost:
            member.cost += share
    if shares_cost and leaving:
        carrier.cost = share * float(staying)


def carried_by(token: Token) -> list[Token]:
    """Returns the token's members, and the members of those, to any depth."""
    found = list(members_of(token) or ())
    index = 0
    while index < len(found):
        found.extend(members_of(found[index]) or ())
        index += 1
    return found
