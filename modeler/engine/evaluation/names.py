"""Labels, variables and the properties of tokens."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.errors import Fault, MissingLabel
from modeler.engine.evaluation.nodes import Node
from modeler.engine.evaluation.value_index import ValueIndex
from modeler.engine.evaluation.values import as_number, as_token, equal, items_of
from modeler.engine.statistics.levels import Level
from modeler.engine.tokens.relations import children_of, outermost_carrier, parent_of
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel

# A label's slot holds a float: NaN if it is unset, a number below `TOO_LARGE`, or from there up a code.
# The first code says that the value is among the token's objects; the others number the usual texts.
TOO_LARGE: Final = 1e300
OBJECT: Final = 2e300
_CODE_STEP: Final = 1e290
_PER_CODE: Final = 1e-290
_MAX_CODES: Final = 100_000


class Name(Node):
    """The base of labels and variables: a named value that can be read and assigned."""

    def __init__(self, name: str) -> None:
        self.name: Final = name

    def set_number(self, token: Token, number: float) -> None:
        raise NotImplementedError

    def set(self, token: Token, value: object) -> None:
        raise NotImplementedError


@final
class Label(Name):
    """A named value that each token has for itself, encoded as a float in one slot of `Token.labels`."""

    def __init__(self, name: str, slot: i64, zero_until_set: bool) -> None:
        super().__init__(name)
        self.slot = slot
        self.zero_until_set = zero_until_set
        self.texts = vec[str]()
        self.places: Final = ValueIndex([])
        """The index of each text in `texts`."""

    def number(self, token: Token) -> float:
        number = token.labels[self.slot]
        return number if number < TOO_LARGE else as_number(self.value(token))

    def value(self, token: Token) -> object:
        value = self.find(token)
        if value is None:
            raise MissingLabel(f'Token {token.id} has no label "{self.name}".')
        return value

    def find(self, token: Token) -> object:
        """Returns the token's value of this label, or None if it lacks one."""
        number = token.labels[self.slot]
        if number < TOO_LARGE:
            return number
        if number > OBJECT:
            return self.texts[i64((number - OBJECT) * _PER_CODE - 0.5)]
        extra = token.extra
        if number == OBJECT and extra is not None and extra.objects is not None:
            return extra.objects.get(self.slot)
        return 0.0 if self.zero_until_set else None

    def set_number(self, token: Token, number: float) -> None:
        token.labels[self.slot] = number

    def set(self, token: Token, value: object) -> None:
        code = self.code_of(value) if isinstance(value, str) else value if isinstance(value, float) else OBJECT
        token.labels[self.slot] = code
        if code == OBJECT:
            token.keep_object(self.slot, value)

    def code_of(self, text: str) -> float:
        place = self.places.find(text)
        if place < 0:
            place = len(self.texts)
            if place == _MAX_CODES or len(text) > 200:
                return OBJECT
            self.texts = append(self.texts, text)
            self.places.add(text, place)
        return _code_at(place)


def _code_at(place: i64) -> float:
    return OBJECT + float(place + 1) * _CODE_STEP


@final
class LabelIs(Node):
    """The test `label = other` or `label != other`, for a constant or variable, without making the label's text."""

    def __init__(self, label: Label, other: Node, wanted: bool) -> None:
        self.label: Final = label
        self.other: Final = other
        self.wanted = wanted

    def number(self, token: Token) -> float:
        code, other = token.labels[self.label.slot], self.other.value(token)
        if code > OBJECT and isinstance(other, str):
            is_equal = code == _code_at(self.label.places.find(other))
        else:
            is_equal = equal(self.label.value(token), other)
        return 1.0 if is_equal == self.wanted else 0.0


@final
class Variable(Name):
    """A named value that the whole run shares. A number is kept in a level, which gives its statistics."""

    def __init__(self, name: str, kernel: Kernel, level: Level, value: object) -> None:
        super().__init__(name)
        self.kernel: Final = kernel
        self.level: Final = level
        self.other_value = None if isinstance(value, float) else value
        """Its value while that is not a number."""
        level.start_at(value if isinstance(value, float) else 0.0)

    def number(self, token: Token) -> float:
        return self.level.current if self.other_value is None else as_number(self.other_value)

    def value(self, token: Token) -> object:
        return self.level.current if self.other_value is None else self.other_value

    def set_number(self, token: Token, number: float) -> None:
        self.other_value = None
        self.level.set(self.kernel.clock, number)

    def set(self, token: Token, value: object) -> None:
        if type(value) is float:
            self.set_number(token, value)
        elif self.other_value is None or not (isinstance(value, str) and equal(self.other_value, value)):
            self.other_value = value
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
