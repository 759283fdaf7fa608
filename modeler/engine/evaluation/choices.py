"""Picking one of several values or ways: by weight, in turn, or from a table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import format_number
from modeler.engine.errors import Fault
from modeler.engine.evaluation.nodes import Choice, Node, is_constant
from modeler.engine.evaluation.random_streams import Stream
from modeler.engine.evaluation.tables import Table
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel


@final
class WeightedChoice:
    """Draws one of several indexes at random, by their weights."""

    def __init__(self, stream: Stream, count: i64, is_fixed: bool) -> None:
        self.is_fixed = is_fixed
        self.is_settled = False
        """Whether the weights are fixed, and have been given."""
        self.stream: Final = stream
        self.bounds: Final = vec[float]([0.0] * count)

    def weigh(self, place: i64, weight: float) -> None:
        """Sets one weight. Until `is_settled`, it must be called for each index in order before each draw."""
        if weight < 0.0:
            raise Fault(f"The weight {format_number(weight)} is negative.")
        self.bounds[place] = weight + (self.bounds[place - 1] if place else 0.0)

    def draw(self) -> i64:
        bounds = self.bounds
        last = len(bounds) - 1
        if not bounds[last] > 0.0:
            raise Fault("All the weights are 0.")
        self.is_settled = self.is_fixed
        point = self.stream.next() * bounds[last]
        place: i64 = 0
        while place < last and point >= bounds[place]:
            place += 1
        return place


@final
class Discrete(Choice):
    """One of several values, drawn by weight. The arguments are values and weights in turn."""

    def __init__(self, stream: Stream, arguments: list[Node]) -> None:
        self.values: Final = vec[Node](arguments[::2])
        self.weights: Final = vec[Node](arguments[1::2])
        self.choice: Final = WeightedChoice(stream, len(self.weights), all(is_constant(node) for node in self.weights))

    def choose(self, token: Token) -> Node:
        if not self.choice.is_settled:
            for place in range(len(self.weights)):
                self.choice.weigh(place, self.weights[place].number(token))
        return self.values[self.choice.draw()]


@final
class Series(Choice):
    """Gives its values one after another, and then starts again."""

    def __init__(self, kernel: Kernel, values: list[Node]) -> None:
        self.kernel: Final = kernel
        self.values: Final = vec[Node](values)
        self.turn: i64 = 0

    def choose(self, token: Token) -> Node:
        node = self.values[self.turn]
        if not self.kernel.inspecting:
            self.turn = (self.turn + 1) % len(self.values)
        return node


@final
class Empirical(Node):
    """A value drawn at random from the filled cells of a table's column."""

    def __init__(self, stream: Stream, table: Table, column: Node) -> None:
        self.stream: Final = stream
        self.table: Final = table
        self.column: Final = column

    def value(self, token: Token) -> object:
        values = self.table.values_of(self.column.value(token))
        return values[i64(self.stream.next() * len(values))]
