"""Finds the cases in batches, which can nest to any depth."""

from modeler.engine.tokens.relations import is_batch, members_of
from modeler.engine.tokens.token import Token


class BatchCases:
    """Gives the cases that a token carries. It caches them, so that a deep batch is not walked again for each row.

    Call `forget` for each token that moves or ends.
    """

    def __init__(self) -> None:
        self._cached: dict[int, tuple[int, list[int]]] = {}
        """By a carrier's id: the id of its last member, which differs once it has gained one, and its cases."""
        self._carriers: dict[int, int] = {}
        """The id of the carrier of each token that is inside a cached one."""

    def of(self, token: Token) -> list[int]:
        """The cases that work on a token counts for, each once: its own, unless it is a batch, and its members'."""
        found: list[int] = []
        steps = 0
        # A carrier comes up a second time after its members, with the length of `found` and the steps before them.
        pending: list[tuple[Token, tuple[int, int] | None]] = [(token, None)]
        while pending:
            each, before = pending.pop()
            if not (members := members_of(each)):
                found.append(each.case)
            elif before:
                start, steps_before = before
                # Copying an inner batch's cases must not cost more than the walk that it saves.
                if each is token or len(found) - start <= steps - steps_before:
                    found[start:] = cases = list(dict.fromkeys(found[start:]))
                    self._cached[each.id], steps = (members[-1].id, cases), steps_before
            elif (cached := self._cached.get(each.id)) and cached[0] == members[-1].id:
                found += cached[1]
            else:
                pending.append((each, (len(found), steps)))
                steps += len(members)
                found += [] if is_batch(each) else [each.case]
                for member in reversed(members):
                    self._carriers[member.id] = each.id
                    pending.append((member, None))
        return found

    def forget(self, token: Token, has_ended: bool) -> None:
        """Drops what is cached of the batches that the token was in, and of the token itself if it has ended."""
        key = token.id
        if has_ended:
            self._cached.pop(key, None)
        while key in self._carriers:
            key = self._carriers.pop(key)
            self._cached.pop(key, None)
