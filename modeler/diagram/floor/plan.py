"""Where everything is on a model's floor. Coordinates are in the model's unit of length, and y points down."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from modeler.diagram.floor.belts import Ends, ends_of, spot_of
from modeler.diagram.floor.placing import placed
from modeler.diagram.geometry import Box, Polyline, between, union
from modeler.model.data.loader import Data
from modeler.model.elements.blocks import Block, Conveyor, Sink, Source, Transport
from modeler.model.elements.resources import Resource
from modeler.model.fields import Point
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.ways import Ways

_FARTHEST = 1e9
_MOST_COMPARED = 300


class Track:
    """A line along which something moves. Its legs may count for other lengths than those with which they are drawn."""

    def __init__(self, points: Sequence[Point], lengths: Sequence[float] | None = None) -> None:
        self.points = tuple(points)
        self._passed = [0.0, *accumulate(lengths or [math.dist(*leg) for leg in pairwise(points)])]
        self.length = self._passed[-1]

    def at(self, share: float) -> tuple[Point, bool]:
        """The point after this share of its length, and whether it leads to the left there."""
        passed = self._passed
        gone = self.length * (0 if share < 0 else 1 if share > 1 else share)
        leg = bisect_right(passed, gone, 1, len(passed) - 1)
        (x, y), (to_x, to_y) = self.points[leg - 1], self.points[leg]
        part = (gone - passed[leg - 1]) / (passed[leg] - passed[leg - 1] or 1)
        return (x + (to_x - x) * part, y + (to_y - y) * part), to_x < x


class Plan:
    """The spots, paths and belts of a model. What has no position is given one, which is not saved."""

    def __init__(self, model: Model, data: Data) -> None:
        self.model, self.data, self.ways = model, data, Ways(model, data.tables)
        self.conveyors = {block.id: block for block in model.blocks if isinstance(block, Conveyor)}
        self.ends = {key: ends_of(model, conveyor) for key, conveyor in self.conveyors.items()}
        self._belt_lengths = {ends: fixed(model, self.conveyors[key].length) for key, ends in self.ends.items()}
        keys = dict.fromkeys([*model.place_named, *(key for ends in self.ends.values() for key in ends)])
        given = {place.name: _within_reach(place.at) for place in model.places if place.at}
        self.spots = placed(list(keys), given, self._distance)
        """Each place by its name, and each other end of a conveyor by its key."""
        self.belts = {
            key: Track([self.spots[start], *map(_within_reach, self.conveyors[key].bends), self.spots[end]])
            for key, (start, end) in self.ends.items()
        }
        """The line of each conveyor, by its id."""
        self.paths: dict[str, Polyline] = {
            path.id: (self.spots[path.from_], self.spots[path.to])
            for path in model.paths
            if path.from_ in self.spots and path.to in self.spots
        }
        self.stops = {block.id: key for block in model.blocks if (key := self._stop_of(block))}
        """The spot of each block that has one whatever the token, by the block's id."""
        self.names = {key: model.by_id[block].name for block, key in self.stops.items() if key not in model.place_named}
        """What each spot that is more than a junction is called."""
        self.names |= {place.name: place.name for place in model.places if not place.junction}
        self._tracks: dict[tuple[str, ...], Track | None] = {}

    def _stop_of(self, block: Block) -> str | None:
        if isinstance(block, Conveyor | Transport) or not (block.holds_tokens or isinstance(block, Source | Sink)):
            return None
        key = spot_of(self.model, block)
        return key if key in self.spots and getattr(block, "place", None) in (None, key) else None

    def _distance(self, origin: str, goal: str) -> float | None:
        places = self.model.place_named
        distance = self.ways.distance(origin, goal) if origin in places and goal in places else None
        return distance or self._belt_lengths.get(Ends(origin, goal))

    def track(self, way: tuple[str, ...]) -> Track | None:
        """The line through these places. None if one of them is no longer on the plan."""
        if way not in self._tracks:
            if len(way) > 1 and all(name in self.spots for name in way):
                points = [self.spots[name] for name in way]
                legs = zip(pairwise(way), pairwise(points), strict=True)
                self._tracks[way] = Track(points, [self.ways.distance(*leg) or math.dist(*at) for leg, at in legs])
            else:
                self._tracks[way] = None
        return self._tracks[way]

    @cached_property
    def stations(self) -> dict[str, list[Resource]]:
        """By spot, the resources that have it as their home, or have none and are used only by its blocks."""
        spots: dict[str, set[str | None]] = {}
        for block in self.model.blocks:
            for request in getattr(block, "resources", ()) if block.holds_tokens else ():
                for name in (request.resource, *request.any_of):
                    spots.setdefault(name, set()).add(self.stops.get(block.id))
        found: dict[str, list[Resource]] = {}
        for resource in self.model.resources:
            if resource.home and resource.home in self.spots:
                found.setdefault(resource.home, []).append(resource)
            elif not resource.home and len(own := spots.get(resource.name, set())) == 1 and (key := next(iter(own))):
                found.setdefault(key, []).append(resource)
        return found

    def blocks_at(self, spot: str) -> list[Block]:
        return [block for block in self.model.blocks if self.stops.get(block.id) == spot]

    @cached_property
    def bounds(self) -> Box | None:
        """The box around all but the picture. None if there is nothing."""
        points = [*self.spots.values(), *(point for belt in self.belts.values() for point in belt.points)]
        return union(between(point, point) for point in points) if points else None

    @cached_property
    def spacing(self) -> float:
        """How near a named spot usually is to the next."""
        points = list({self.spots[key] for key in self.names})[:_MOST_COMPARED]
        nearest = sorted(min((math.dist(a, b) for b in points if b != a), default=math.inf) for a in points)
        return nearest[len(nearest) // 3] if nearest else math.inf

    def picture_box(self, aspect: float) -> Box | None:
        """Where the model's picture lies, given its height as a share of its width."""
        if not (picture := self.model.floor_picture):
            return None
        (left, top), width = _within_reach(picture.corner), min(max(picture.width, 1e-3), _FARTHEST)
        return Box(left, top, left + width, top + width * aspect)


def _within_reach(point: Point) -> Point:
    return min(max(point[0], -_FARTHEST), _FARTHEST), min(max(point[1], -_FARTHEST), _FARTHEST)
