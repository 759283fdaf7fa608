"""Labels, variables and the properties of tokens."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.errors import Fault, MissingLabel
from modeler.engine.evaluation.codes import OBJECT, TOO_LARGE, Codes
from modeler.engine.evaluation.nodes import Node, number_code
from modeler.engine.evaluation.values import as_number, as_token, equal, items_of
from modeler.engine.statistics.levels import Level
from modeler.engine.tokens.relations import children_of, outermost_carrier, parent_of
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel


class Name(Node):
    """The base of labels and variables: a named value that can be read and assigned."""

    def __init__(self, name: str) -> None:
        self.name: Final = name

    def set_number(self, token: Token, number: float) -> None:
        raise NotImplementedError

    def set(self, token: Token, value: object) -> None:
        raise NotImplementedError

    def set_code(self, token: Token, code: float, codes: Codes) -> None:
        self.set(token, codes.decode(code))


@final
class Label(Name):
    """A named value that each token has for itself. Its slot of `Token.labels` holds its code, or NaN if unset."""

    def __init__(self, name: str, slot: i64, zero_until_set: bool, codes: Codes) -> None:
        super().__init__(name)
        self.slot: Final = slot
        self.zero_until_set = zero_until_set
        self.codes: Final = codes

    def number(self, token: Token) -> float:
        slot = self.slot
        number = token.labels[slot]
        return number if number < TOO_LARGE else as_number(self.value(token))

    def code(self, token: Token, codes: Codes) -> float:
        slot = self.slot
        code = token.labels[slot]
        return code if code < TOO_LARGE or code > OBJECT else codes.encode(self.value(token))

    def value(self, token: Token) -> object:
        value = self.find(token)
        if value is None:
            raise MissingLabel(f'Token {token.id} has no label "{self.name}".')
        return value

    def find(self, token: Token) -> object:
        """Returns the token's value of this label, or None if it lacks one."""
        slot = self.slot
        code = token.labels[slot]
        if code < TOO_LARGE or code > OBJECT:
            return self.codes.decode(code)
        extra = token.extra
        if code == OBJECT and extra is not None and extra.objects is not None:
            return extra.objects.get(slot)
        return 0.0 if self.zero_until_set else None

    def set_number(self, token: Token, number: float) -> None:
        slot = self.slot
        token.labels[slot] = number

    def set(self, token: Token, value: object) -> None:
        self.set_code(token, self.codes.encode(value), self.codes)

    def set_code(self, token: Token, code: float, codes: Codes) -> None:
        self.set_number(token, code)
        if code == OBJECT:
            token.keep_object(self.slot, codes.decode(code))


@final
class Variable(Name):
    """A named value that the whole run shares. A number is kept in a level, which gives its statistics."""

    def __init__(self, name: str, kernel: Kernel, level: Level, value: object) -> None:
        super().__init__(name)
        self.kernel: Final = kernel
        self.level: Final = level
        self.other_value = None if isinstance(value, float) else value
        """Its value while that is not a number."""
        self.other_code: float = OBJECT
        """The code of `other_value`, once it has been asked for."""
        level.start_at(value if isinstance(value, float) else 0.0)

    def number(self, token: Token) -> float:
        return self.level.current if self.other_value is None else as_number(self.other_value)

    def value(self, token: Token) -> object:
        return self.level.current if self.other_value is None else self.other_value

    def code(self, token: Token, codes: Codes) -> float:
        if self.other_value is None:
            return number_code(self.level.current, codes)
        if self.other_code == OBJECT:
            self.other_code = codes.encode(self.other_value)
        return self.other_code

    def set_number(self, token: Token, number: float) -> None:
        self.other_value = None
        self.level.set(self.kernel.clock, number)

    def set(self, token: Token, value: object) -> None:
        if type(value) is float:
            self.set_number(token, value)
        elif self.other_value is None or not (isinstance(value, str) and equal(self.other_value, value)):
            self.other_value, self.other_code = value, OBJECT
            self.level.notify()


@final
class ThisToken(Node):
    """The token for which the expression is evaluated."""

    def value(self, token: Token) -> object:
        token.is_referenced = True
        return token


@final
class OfOther(Node):
    """A label or property of the token that `owner` gives."""

    def __init__(self, owner: Node, member: Node) -> None:
        self.owner: Final = owner
        self.member: Final = member

    def number(self, token: Token) -> float:
        return self.member.number(as_token(self.owner.value(token)))

    def value(self, token: Token) -> object:
        return self.member.value(as_token(self.owner.value(token)))


NUMERIC_PROPERTIES: Final = ("id", "case", "created", "age")


@final
class NumericProperty(Node):
    """A token's id, case, time of creation or age."""

    def __init__(self, kernel: Kernel, name: str) -> None:
        self.kernel: Final = kernel
        self.which: i64 = NUMERIC_PROPERTIES.index(name)

    def number(self, token: Token) -> float:
        if self.which <= 1:
            return float(token.id if self.which == 0 else token.case)
        return self.kernel.in_units(token.created if self.which == 2 else self.kernel.clock - token.created)


@final
class CurrentBlock(Node):
    """The name of the block where a token, or its batch, is. In a copy of a process, its usual name."""

    def __init__(self, usual_names: dict[str, str]) -> None:
        self.usual_names: Final = usual_names

    def value(self, token: Token) -> object:
        block = outermost_carrier(token).block
        return "" if block is None else self.usual_names.get(block.name, block.name)


@final
class Parent(Node):
    """The token that carries this one, or else the one that it was split from."""

    def value(self, token: Token) -> object:
        parent = parent_of(token)
        if parent is None:
            raise Fault(f"Token {token.id} has no parent.")
        parent.is_referenced = True
        return parent


@final
class Children(Node):
    """The list of a token's members, and then of the living copies that were split from it."""

    def value(self, token: Token) -> object:
        return items_of(list(children_of(token)))

    def count(self, token: Token) -> i64:
        return i64(0) if token.relations() is None else len(children_of(token))
