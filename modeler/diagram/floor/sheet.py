"""The floor plan at one zoom. As on a map, names and icons keep about the same size whatever the zoom."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise

from modeler.diagram.floor.plan import Plan, Track
from modeler.diagram.geometry import Box, Polyline, around, between, middle_of, nearest_between, towards, union
from modeler.diagram.rendering.primitives import Line, Mark, Polygon, Rect, Text
from modeler.diagram.rendering.text_metrics import shortened, width_of
from modeler.diagram.spatial_index import SpatialIndex
from modeler.model.fields import Point

PATH_WIDTH, BELT_WIDTH, SCALE_BAR_ROOM = 7, 18, 210
PAD = Box(-56, -41, 56, 55)
"""The room around a spot for its units above, its tokens at work in the middle, and its name and queue below."""
_NAME_SIZE, _NAME_BELOW, _BELT_GAP = 11, 22, 21
_SMALLEST, _LARGEST = 0.78, 1.3
_MOST_LINKED, _MOST_ARROWS = 8, 200
_EMPTY = Box(0, 0, 50, 30)


class Sheet:
    """The marks of a plan, for a `zoom` in pixels for each unit of length. They have coordinates of their own."""

    def __init__(self, plan: Plan, zoom: float, has_picture: bool) -> None:
        self.plan, self.zoom, self._has_picture = plan, zoom, has_picture
        self.size = min(max(plan.spacing * zoom / (PAD.width + 10), _SMALLEST), 1.1 if has_picture else _LARGEST)
        """The pixels in one unit of the sheet. It is smaller where places are close together."""
        self.scale = zoom / self.size
        """The units of the sheet in one unit of length."""
        self.spots = {key: self.at(point) for key, point in plan.spots.items()}
        self.lines: dict[str, Polyline] = {key: tuple(map(self.at, line)) for key, line in plan.paths.items()}
        """The paths and the belts, by their ids."""
        self.lines |= {key: tuple(map(self.at, belt.points)) for key, belt in plan.belts.items()}
        self.belts = {key: Track(self._short_of_places(key)) for key in plan.belts}
        """The belts as they are drawn, which leaves room for the work at their ends."""

    def _short_of_places(self, belt: str) -> list[Point]:
        line = list(self.lines[belt])
        for key, end, inner in zip(self.plan.ends[belt], (0, -1), (1, -2), strict=True):
            if key in self.plan.names:
                line[end] = towards(line[end], line[inner], min(_BELT_GAP, math.dist(line[end], line[inner]) / 3))
        return line

    def at(self, point: Point) -> Point:
        return point[0] * self.scale, point[1] * self.scale

    @cached_property
    def _name_boxes(self) -> dict[str, tuple[Box, str]]:
        """The names of the spots and then of the belts, without those that would cover an earlier one."""
        plan, taken, found = self.plan, SpatialIndex(), {}
        wanted = [
            (key, name, (self.spots[key][0], self.spots[key][1] + _NAME_BELOW)) for key, name in plan.names.items()
        ]
        wanted += [(key, belt.name, self._beside(key, belt.name)) for key, belt in plan.conveyors.items()]
        for key, name, centre in wanted:
            text = shortened(name, _NAME_SIZE, PAD.width + 14)
            if not taken.keys_in(box := around(centre, width_of(text, _NAME_SIZE) + 12, 17)):
                taken.put(key, [box])
                found[key] = box, text
        return found

    def _beside(self, belt: str, name: str) -> Point:
        start, end = max(pairwise(self.lines[belt]), key=lambda leg: math.dist(*leg))
        (x, y), half = middle_of((start, end)), min(width_of(name, _NAME_SIZE), PAD.width + 14) / 2
        is_level = abs(end[0] - start[0]) >= abs(end[1] - start[1])
        return (x, y - BELT_WIDTH - 3) if is_level else (x + BELT_WIDTH + half, y)

    @cached_property
    def ground(self) -> list[Mark]:
        """What lies under the heat map and the tokens."""
        plan, marks = self.plan, list[Mark]()
        if not (self._has_picture or plan.paths or plan.belts) and len(plan.spots) <= _MOST_LINKED:
            pairs = (pair for pair in combinations(plan.spots, 2) if plan.ways.distance(*pair))
            marks += (Line((self.spots[one], self.spots[other]), "flow/22", 2) for one, other in pairs)
        if not self._has_picture and plan.spacing * self.scale >= 0.8 * PAD.width:
            room = min(plan.spacing * self.scale - 4 - PAD.width, 0) / 2
            pads = (PAD.grown(room, 0).moved(*self.spots[key]) for key in plan.names)
            marks += (Rect(pad, 12, "block", "control_border", 1) for pad in pads)
        marks += (Line(self.lines[key], "accent/16", PATH_WIDTH) for key in plan.paths)
        for path in plan.model.paths:
            if path.one_way and path.id in plan.paths:
                marks += _arrows(self.lines[path.id], 60, 3.5, "accent/70")
        for width, ink in ((BELT_WIDTH, "outline/75"), (BELT_WIDTH - 3, "outline/16")):
            marks += (Line(belt.points, ink, width) for belt in self.belts.values())
        for belt in self.belts.values():
            marks += _arrows(belt.points, 22, 4, "outline/55")
        for name in plan.model.place_named:
            side, ink = (11, "accent") if name in plan.names else (6, "accent/45")
            marks.append(Rect(around(self.spots[name], side, side), side / 2, "panel", ink, 1.6))
        return marks

    @cached_property
    def names(self) -> list[Mark]:
        marks: list[Mark] = []
        for key, (box, text) in self._name_boxes.items():
            is_belt = key not in self.spots
            marks.append(Rect(box, 8.5, "panel", "border" if is_belt else "control_border", 0.9))
            marks.append(Text((box.centre[0], box.centre[1] + 4), text, _NAME_SIZE, "muted" if is_belt else "text"))
        return marks

    def spot_at(self, point: Point) -> str | None:
        """The spot whose dot or name is at a point of the floor."""
        here = self.at(point)
        distance, key = min(((math.dist(here, spot), key) for key, spot in self.spots.items()), default=(0, None))
        if distance <= 10:
            return key
        return next((key for key, (box, _) in self._name_boxes.items() if key in self.spots and box.holds(here)), None)

    def line_at(self, point: Point, only_paths: bool = False) -> tuple[str, int, Point] | None:
        """The path or belt at a point of the floor: its id, the number of its leg, and the nearest point on that."""
        here, near = self.at(point), []
        for key, line in self.lines.items():
            for index, leg in enumerate(() if only_paths and key in self.plan.belts else pairwise(line)):
                x, y = nearest = nearest_between(*leg, here)
                if (distance := math.dist(nearest, here)) <= (BELT_WIDTH / 2 + 1 if key in self.plan.belts else 6):
                    near.append((distance, key, index, (x / self.scale, y / self.scale)))
        return min(near)[1:] if near else None


def _arrows(line: Sequence[Point], gap: float, size: float, ink: str) -> Iterator[Mark]:
    for start, end in pairwise(line):
        length = math.dist(start, end)
        count = min(max(int(length / gap), length > 16), _MOST_ARROWS)
        for index in range(count):
            x, y = towards(start, end, length * (index + 0.5) / count)
            dx, dy = (size * (end[axis] - start[axis]) / length for axis in (0, 1))
            back, tip = (x - dx / 2, y - dy / 2), (x + dx * 0.7, y + dy * 0.7)
            yield Polygon((tip, (back[0] - dy, back[1] + dx), (x, y), (back[0] + dy, back[1] - dx)), ink)


def whole_area(plan: Plan, picture: Box | None, room: Point) -> Box:
    """The area of the floor that shows all of a plan, with its names and queues, in so many pixels."""
    if plan.bounds is None:
        return picture or _EMPTY
    others = [picture] if picture else []
    area = union([plan.bounds, *others])
    if not (area.width or area.height):
        return around(area.centre, _EMPTY.width, _EMPTY.height)
    for _ in range(8):
        pixel = max(area.width / room[0], area.height / room[1])
        margin = min(1.1 if picture else _LARGEST, 0.6 * min(room) / PAD.width) * pixel
        pads = (Box(*(side * margin for side in PAD)).moved(*plan.spots[key]) for key in plan.names)
        area = union([plan.bounds.grown(20 * margin), *pads, *others])
    return area


def scale_bar(zoom: float, unit: str, end: Point) -> list[Mark]:
    """A bar of a round length, of at most 110 pixels, that ends at a point."""
    power = 10 ** math.floor(math.log10(110 / zoom))
    length = next(step * power for step in (5, 2, 1) if step * power * zoom <= 110.001)
    (right, y), text = end, f"{length:,.6g} {shortened(unit, 11, 60)}".strip()
    left = right - length * zoom
    frame = between((left - width_of(text, 11) - 16, y - 12), (right + 10, y + 12))
    return [
        Rect(frame, 8, "panel", "border", 1),
        *(
            Line(points, "muted", 1.2)
            for points in (((left, y), end), *(((x, y - 4), (x, y + 4)) for x in (left, right)))
        ),
        Text((left - 7, y + 4), text, 11, "muted", "end"),
    ]
