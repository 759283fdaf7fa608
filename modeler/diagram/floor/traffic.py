"""The heat map of traffic: the more trips along a stretch, the wider and redder it is."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from modeler.diagram.floor.sheet import Sheet
from modeler.diagram.geometry import Box, Polyline, around, towards
from modeler.diagram.rendering.primitives import Line, Mark, Rect, Text
from modeler.diagram.rendering.text_metrics import shortened, width_of
from modeler.diagram.spatial_index import SpatialIndex
from modeler.model.fields import Point
from modeler.model.figures import rounded
from modeler.model.model import Model

_INKS = ("yellow", "waiting", "blocked", "error")
TRAFFIC_LEGEND = (("Trips, both ways", ""), ("few", _INKS[0]), ("most", _INKS[-1]))
DISTANCES_ROOM = 190
"""About the width of the card with the distances."""
_MOST_COUNTS, _MOST_RESOURCES = 20, 8
_BUSY_AREA = Box(-30, -34, 30, 52)
"""Around a place, where its units, name and queue would cover a count."""


class Traffic(NamedTuple):
    """What has moved since the warm-up."""

    trips: Mapping[tuple[str, str], int] = {}
    """By the places at which each stretch is entered and left."""
    rides: Mapping[str, int] = {}
    """By the id of each conveyor."""
    distances: Mapping[str, float] = {}
    """By the name of each resource that travels, over all its units."""


def has_travellers(model: Model) -> bool:
    return any(resource.speed is not None for resource in model.resources)


def heat_marks(sheet: Sheet, traffic: Traffic) -> tuple[list[Mark], list[Mark]]:
    """The coloured lines, and the counts of the busiest. Trips in both directions count together."""
    counts = Counter[Polyline]()
    for ends, count in traffic.trips.items():
        if ends[0] != ends[1] and all(end in sheet.spots for end in ends):
            counts[tuple(sorted(sheet.spots[end] for end in ends))] += count
    counts.update({sheet.belts[key].points: count for key, count in traffic.rides.items() if key in sheet.belts})
    busiest, lines, labels, taken = (+counts).most_common(), list[Mark](), list[Mark](), SpatialIndex()
    for line, count in reversed(busiest):
        share = count / busiest[0][1]
        lines.append(Line(line, _INKS[math.ceil(share * len(_INKS)) - 1], round(3 + 11 * share)))
    for key in sheet.plan.names:
        taken.put(key, [_BUSY_AREA.moved(*sheet.spots[key])])
    for line, count in busiest[:_MOST_COUNTS]:
        (start, end), text = max(pairwise(line), key=lambda leg: math.dist(*leg)), f"{count:,}"
        length, width = math.dist(start, end), width_of(text, 10) + 10
        boxes = (around(towards(start, end, share * length), width, 14) for share in (0.5, 0.3, 0.7, 0.15, 0.85))
        if length > width + 24 and (box := next((box for box in boxes if not taken.keys_in(box)), None)):
            taken.put(str(line), [box])
            labels += [Rect(box, 7, "panel", "border", 0.8), Text((box.centre[0], box.bottom - 3.5), text, 10)]
    return lines, labels


def distance_table(traffic: Traffic, unit: str, corner: Point) -> list[Mark]:
    """A card with the distance of each resource, the longest first. `corner` is at its top right."""
    longest = sorted(traffic.distances.items(), key=lambda item: -item[1])[:_MOST_RESOURCES]
    rows: Sequence[tuple[str, str]] = [(shortened(name, 11, 130), f"{rounded(far)} {unit}") for name, far in longest]
    if not rows:
        return []
    width = max(110, *(width_of(name + far, 11) + 14 for name, far in rows))
    card = Box(corner[0] - width - 20, corner[1], corner[0], corner[1] + 28 + 17 * len(rows))
    marks: list[Mark] = [Rect(card, 8, "panel", "border", 1)]
    marks.append(Text((card.left + 10, card.top + 17), "Distance travelled", 11, "muted", "start"))
    for index, (name, far) in enumerate(rows):
        y = card.top + 35 + 17 * index
        marks += [
            Text((card.left + 10, y), name, 11, "text", "start"),
            Text((card.right - 10, y), far, 11, "text", "end"),
        ]
    return marks
