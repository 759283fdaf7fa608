"""Names of elements that are worked out during a run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.errors import Fault
from modeler.engine.evaluation.codes import OBJECT, Codes
from modeler.engine.evaluation.nodes import Choice, Node
from modeler.engine.evaluation.value_index import ValueIndex
from modeler.engine.evaluation.values import Items, describe
from modeler.engine.tokens.token import Token
from modeler.model.problems import suggest

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula


@final
class NameIndex:
    """The names that a computed name may be, numbered from 0. `kind` says of what, such as "zone or resource"."""

    def __init__(self, kind: str, names: list[str]) -> None:
        self.kind: Final = kind
        self.names: Final = names
        self.places: Final = ValueIndex(list(names))

    def place_of(self, code: float, codes: Codes) -> i64:
        place = self.places.find_code(code, codes)
        if place < 0:
            name = codes.decode(code)
            advice = suggest(name, self.names) if isinstance(name, str) else ""
            raise Fault(f"It gives {describe(name)}, which is not the name of a {self.kind}.{advice}")
        return place


@final
class NamedNode(Choice):
    """A function of an element, such as `stock(part)`. It has a node for each element that the name may be of."""

    def __init__(self, codes: Codes, name: Node, index: NameIndex, options: list[Node]) -> None:
        self.codes: Final = codes
        self.name: Final = name
        self.index: Final = index
        self.options: Final = options

    def choose(self, token: Token) -> Node:
        return self.options[self.index.place_of(self.name.code(token, self.codes), self.codes)]


@final
class NameChoice:
    """A field that names an element: the only one of `names`, or the one that a formula gives for each token."""

    def __init__(self, formula: Formula | None, index: NameIndex, meant: list[str] | None = None) -> None:
        self.formula: Final = formula
        self.index: Final = index
        self.names: Final = index.names if meant is None else meant
        """The element that each name of the index means: in a copy of a process, that copy's own."""
        self.lists: dict[tuple[int, ...], int] | None = None
        """Where the formula may give a list of names: a number for each so far, by their places in `names`."""

    def pick(self, token: Token) -> i64:
        """Returns the place in `names` of the element that is meant. The numbers of `lists` follow the last place."""
        if self.formula is None:
            return 0
        try:
            return self._place_of(self.formula.code(token), self.formula.kernel.codes)
        except Fault as fault:
            raise self.formula.error(str(fault), token) from None

    def _place_of(self, code: float, codes: Codes) -> i64:
        if code != OBJECT or self.lists is None or not isinstance(items := codes.decode(code), Items):
            return self.index.place_of(code, codes)
        places = tuple(dict.fromkeys([int(self.index.place_of(codes.encode(each), codes)) for each in items.values()]))
        if not places:
            raise Fault(f"It gives an empty list, where the name of a {self.index.kind} is needed.")
        return places[0] if len(places) == 1 else len(self.names) + self.lists.setdefault(places, len(self.lists))
