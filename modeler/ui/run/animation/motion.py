"""Tokens move in no time. To be followed by eye, each glides along the flows that it took."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from modeler.diagram.geometry import towards
from modeler.model.fields import Point

_SHUFFLE_SECONDS = 0.15


class _Journey(NamedTuple):
    way: list[Point]
    """The points to pass. From the last, the token goes on to its place, which may itself be moving."""
    began: float
    seconds: float


class Motion:
    """Animates tokens from their old places to their new ones, along the flows that they took."""

    def __init__(self) -> None:
        self._places: dict[int, Point] = {}
        self._journeys: dict[int, _Journey] = {}

    @property
    def is_moving(self) -> bool:
        return bool(self._journeys)

    def is_travelling(self, token: int) -> bool:
        return token in self._journeys and len(self._journeys[token].way) > 1

    def stay(self, places: dict[int, Point]) -> None:
        """Sets the places for a run that has not moved. Tokens that are on their way go on."""
        self._places = places

    def jump(self, places: dict[int, Point]) -> None:
        self._places, self._journeys = places, {}

    def glide(
        self,
        places: dict[int, Point],
        ways: Mapping[int, list[Point]],
        drifting: Iterable[int],
        now: float,
        seconds: float,
    ) -> None:
        """Starts tokens along their `ways` to new places.

        A token without a place vanishes at the end of its way. The `drifting` ones move with every frame.
        """
        shuffled = {token for token, place in places.items() if self._places.get(token, place) != place}
        for token in ways.keys() | (shuffled - set(drifting) - self._journeys.keys()):
            way = [*self._way_left(token, now), *ways.get(token, ())]
            length = sum(math.dist(*pair) for pair in pairwise(way))
            took = seconds * min(0.6 + length / 500, 2) if token in ways else min(seconds, _SHUFFLE_SECONDS)
            if way:
                self._journeys[token] = _Journey(way, now, took)
        self._places = places

    def at(self, now: float) -> dict[int, Point]:
        """Where each token is to be drawn at this real time."""
        self._journeys = {token: each for token, each in self._journeys.items() if now < each.began + each.seconds}
        return self._places | {token: self._way_left(token, now)[0] for token in self._journeys}

    def _way_left(self, token: int, now: float) -> list[Point]:
        end = [self._places[token]] if token in self._places else []
        if not (journey := self._journeys.get(token)):
            return end
        way, share = journey.way + end, min((now - journey.began) / journey.seconds, 1)
        return _rest_of(way, share * share * (3 - 2 * share))


def along(route: Sequence[Point], share: float) -> Point:
    return _rest_of(route, share)[0]


def _rest_of(way: Sequence[Point], share: float) -> list[Point]:
    """What is left of a way once this share of its length is gone."""
    lengths = [math.dist(*pair) for pair in pairwise(way)]
    gone = share * sum(lengths)
    for index, length in enumerate(lengths):
        if gone < length:
            return [towards(way[index], way[index + 1], gone), *way[index + 1 :]]
        gone -= length
    return [way[-1]]
