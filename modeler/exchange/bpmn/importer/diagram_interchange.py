"""Where a BPMN file draws its elements."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from modeler.diagram.geometry import Box, between, union
from modeler.exchange.bpmn.document import Xml, child, children, descendants, number, reference
from modeler.model.fields import Point

_FARTHEST = 1e6


@dataclass(eq=False)
class Plane:
    """One picture of a BPMN file, with coordinates of its own. Boxes and lines are by the id of what is drawn."""

    boxes: dict[str, Box] = field(default_factory=dict)
    lines: dict[str, list[Point]] = field(default_factory=dict)

    def is_overlap(self, some: list[str], others: list[str]) -> bool:
        """Whether two sets of elements overlap. Some tools draw several diagrams on a plane, each from its corner."""
        a, b = ([self.boxes[drawn] for drawn in ids if drawn in self.boxes] for ids in (some, others))
        return bool(a and b) and union(a).meets(union(b))


class Drawing:
    """All the planes of a BPMN file, indexed by the elements that they show."""

    def __init__(self, definitions: Xml) -> None:
        self._planes: dict[str, list[Plane]] = {}
        for element in descendants(definitions, "BPMNPlane"):
            plane = _read_plane(element)
            for drawn in plane.boxes:
                self._planes.setdefault(drawn, []).append(plane)

    def plane_of(self, ids: Iterable[str]) -> Plane | None:
        """The plane that shows most of these elements, or None if none is drawn."""
        counts = Counter(plane for drawn in ids for plane in self._planes.get(drawn, ()))
        return counts.most_common(1)[0][0] if counts else None


def _read_plane(element: Xml) -> Plane:
    plane = Plane()
    for shape in descendants(element, "BPMNShape"):
        if (bounds := child(shape, "Bounds")) is not None and (box := _numbers(bounds, "x", "y", "width", "height")):
            x, y, width, height = box
            plane.boxes.setdefault(reference(shape.get("bpmnElement")), between((x, y), (x + width, y + height)))
    for edge in descendants(element, "BPMNEdge"):
        points = (_numbers(waypoint, "x", "y") for waypoint in children(edge, "waypoint"))
        plane.lines[reference(edge.get("bpmnElement"))] = [(point[0], point[1]) for point in points if point]
    return plane


def _numbers(element: Xml, *attributes: str) -> list[float]:
    """The attributes as numbers, or an empty list unless all are usable."""
    read = (number(element.get(attribute, "0")) for attribute in attributes)
    usable = [value for value in read if value is not None and abs(value) < _FARTHEST]
    return usable if len(usable) == len(attributes) else []
