"""The places of a run, the distances between them, and the count of the trips that are made."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import LARGEST, format_number
from modeler.engine.evaluation.names import Label, Name
from modeler.engine.evaluation.values import describe
from modeler.engine.statistics.measured_period import Totals
from modeler.engine.tokens.relations import members_of, with_members
from modeler.engine.tokens.token import Token
from modeler.model.problems import suggest
from modeler.model.ways import place_name

if TYPE_CHECKING:
    from modeler.engine.errors import Site
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.statistics.registry import StatisticsRegistry
    from modeler.model.ways import Ways

NOWHERE: Final = -1
"""The index of the place of a token or a unit that has none."""


@final
class Floor:
    """A run's places, which it knows by their indexes. A token's place is in a label, as the place's name."""

    def __init__(self, names: list[str], label: Label, ways: Ways) -> None:
        self.names: Final = names
        self.label: Final = label
        self.ways: Final = ways
        self.indexes: Final = {name: index for index, name in enumerate(names)}
        self.distances: Final[dict[int, float]] = {}
        """The distances that have been asked for, by `pair`."""

    def pair(self, origin: i64, goal: i64) -> i64:
        """One number for a trip's two ends."""
        return origin * len(self.names) + goal

    def find(self, value: object) -> i64:
        """The index of the place that a value names, or `NOWHERE`."""
        return self.indexes.get(value if isinstance(value, str) else place_name(value), NOWHERE)

    def pick(self, formula: Formula, token: Token) -> i64:
        """The index of the place whose name a formula gives."""
        return self.require(formula.value(token), "It gives", formula.site, token)

    def place_of(self, token: Token, site: Site) -> i64:
        value = self.label.find(token)
        return i64(NOWHERE) if value is None else self.require(value, 'The label "place" is', site, token)

    def require(self, value: object, subject: str, site: Site, token: Token) -> i64:
        index = self.find(value)
        if index == NOWHERE:
            advice = suggest(value, self.names) if isinstance(value, str) else ""
            raise site.error(f"{subject} {describe(value)}, which is not the name of a place.{advice}", token.id)
        return index

    def put(self, token: Token, place: i64) -> None:
        """Sets the place of a token, and of those that it carries."""
        if members_of(token) is None:
            self.label.set(token, self.names[place])
            return
        for each in with_members(token):
            self.label.set(each, self.names[place])

    def distance(self, origin: i64, goal: i64) -> float:
        """Infinite if there is no way."""
        pair = self.pair(origin, goal)
        distance = self.distances.get(pair, -1.0)
        if distance < 0.0:
            found = self.ways.distance(self.names[origin], self.names[goal])
            self.distances[pair] = distance = inf if found is None else found
        return distance

    def length_of_trip(self, origin: i64, goal: i64, site: Site, token: Token, resource: str) -> float:
        """The distance that a unit of this resource has to go, or without a resource the token."""
        distance = self.distance(origin, goal)
        if distance == inf:
            who = f'A unit of "{resource}" cannot come. ' if resource else ""
            raise site.error(who + self.ways.why_none(self.names[origin], self.names[goal]), token.id)
        return distance


def ticks_for(distance: float, speed: Formula, token: Token) -> i64:
    """How long a trip takes. The speed is drawn only if there is a distance to cover."""
    if not distance:
        return 0
    number = speed.number(token)
    if number <= 0.0:
        raise speed.error(f"It gives {format_number(number)}, and a speed must be above 0.", token)
    ticks = distance / number * speed.kernel.ticks_per_unit
    if ticks > LARGEST - speed.kernel.clock:
        raise speed.error(f"It gives {format_number(number)}, at which the trip would never end.", token)
    return i64(ticks + 0.5)


@final
class PlaceLabel(Name):
    """The label `place` as a source sets it, which takes only the name of a place."""

    def __init__(self, floor: Floor, site: Site) -> None:
        super().__init__(floor.label.name)
        self.floor: Final = floor
        self.site: Final = site

    def set_number(self, token: Token, number: float) -> None:
        self.set(token, number)

    def set(self, token: Token, value: object) -> None:
        self.floor.put(token, self.floor.require(value, "It gives", self.site, token))


@final
class Traffic(Totals):
    """The trips of one resource's units, of one Transport block's tokens, or of all that go on their own."""

    def __init__(self, registry: StatisticsRegistry) -> None:
        super().__init__(1)
        self.distance: float = 0.0
        self.between: Final[dict[int, int]] = {}
        """The number of trips by `Floor.pair`."""
        registry.keep_totals(self)

    def count(self, floor: Floor, origin: i64, goal: i64) -> None:
        if origin != goal:
            pair = floor.pair(origin, goal)
            self.between[pair] = self.between.get(pair, 0) + 1
            self.distance += floor.distance(origin, goal)

    def total(self, part: int, now: float) -> float:
        return self.distance

    def restart(self, now: float) -> None:
        self.distance = 0.0
        self.between.clear()
