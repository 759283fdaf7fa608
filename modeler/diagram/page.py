"""One page of a model as geometry. It follows the difference between two models, so an edit costs what it changes."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from time import thread_time
from typing import TypeVar

from modeler.diagram.geometry import Box, Polyline, between, nearest_on, union
from modeler.diagram.rendering.captions import flow_label
from modeler.diagram.rendering.primitives import Mark, Text, parts_in, text_box
from modeler.diagram.rendering.renderer import flow_marks, ink_of, shape_marks
from modeler.diagram.rendering.shapes import LANE_HEADER, box_of, footprint
from modeler.diagram.rendering.zone_backgrounds import Way, ZoneBackground, nesting_depths, zone_background
from modeler.diagram.routing.orthogonal import side_towards
from modeler.diagram.routing.route_cache import RouteCache
from modeler.diagram.spatial_index import SpatialIndex
from modeler.diagram.zone_regions import zone_members
from modeler.model.elements.base import Shape
from modeler.model.elements.blocks import Block
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Lane
from modeler.model.elements.zones import Zone
from modeler.model.fields import Point
from modeler.model.model import Model

LABEL_REACH = (110, 50)
"""How far across and down a label may stand from its shape or line."""

E = TypeVar("E", Shape, Flow)


def shapes_on(model: Model, page: str | None) -> Iterator[Shape]:
    """A page's shapes, from back to front. One whose page does not exist is on the main page, so it can be found."""
    pages = {process.name for process in model.processes}
    for shapes in (model.lanes, model.notes, model.assets(), model.blocks):
        yield from [shape for shape in shapes if shape.page == page or (page is None and shape.page not in pages)]


def _differing(old: Mapping[str, E], new: Mapping[str, E]) -> list[str]:
    changed = [key for key, element in new.items() if (was := old.get(key)) is not element and was != element]
    return changed + list(old.keys() - new.keys())


def _read_by_captions(model: Model) -> tuple[object, ...]:
    return model.variables, model.processes, model.tables, _categories(model)


def _categories(model: Model) -> dict[str, str]:
    """The categories of the resources, whose icons the activities show too."""
    return {resource.name: resource.category for resource in model.resources if resource.category}


class Page:
    """The geometry of one page of a diagram: boxes, routes, zone backgrounds and marks, and what lies at a point."""

    def __init__(self, model: Model, name: str | None = None) -> None:
        self.name = name
        self.model = Model()
        self.shapes: dict[str, Shape] = {}
        self.flows: dict[str, Flow] = {}
        self.boxes: dict[str, Box] = {}
        """The box of each shape, by id."""
        self.blocks: dict[str, Block] = {}
        """The page's blocks, by name."""
        self.lanes: list[Lane] = []
        self.obstacles = SpatialIndex()
        """The footprints of all shapes but lanes."""
        self._route_cache = RouteCache(self.obstacles)
        self.routes: Mapping[str, Polyline] = self._route_cache.routes
        """The route of each flow, by id: from the edge of its source to the edge of its target."""
        self.members: dict[str, set[str]] = {}
        """The names of the blocks in each zone, by its name."""
        self._depths: dict[str, int] = {}
        self._backgrounds: dict[str, ZoneBackground] = {}
        self._marks: dict[str, list[Mark]] = {}
        self._unsettled: dict[str, Sequence[Box]] = {}
        """Where obstacles were when the flows last made way."""
        self.update(model)

    def update(self, model: Model, in_passing: bool = False, seconds: float = math.inf) -> list[Box]:
        """Returns the areas that look different now, give or take `LABEL_REACH`.

        Flows don't make way for a shape that is only `in_passing`, until the next update that is not. Those that are
        not routed within so many `seconds` are left for later updates, while the page `is_rough`.
        """
        deadline = thread_time() + seconds
        old, old_shapes, old_flows, old_members = self.model, self.shapes, self.flows, self.members
        self.model = model
        self.shapes = {shape.id: shape for shape in shapes_on(model, self.name)}
        self.lanes = [lane for lane in model.lanes if self.shapes.get(lane.id) is lane]
        blocks = self.blocks = {block.name: block for block in model.blocks if self.shapes.get(block.id) is block}
        self.flows = {flow.id: flow for flow in model.flows if flow.from_ in blocks and flow.to in blocks}
        shape_ids, flow_ids = _differing(old_shapes, self.shapes), _differing(old_flows, self.flows)
        if old.time_unit != model.time_unit or [zone.name for zone in old.zones] != [zone.name for zone in model.zones]:
            shape_ids = list(old_shapes | self.shapes)
        areas = self._place(shape_ids)
        if _read_by_captions(old) != _read_by_captions(model):
            self._marks.clear()
            areas += self.boxes.values()
        moved = [] if in_passing else self._settle()
        names = {shape.name for shapes in (old_shapes, self.shapes) for key in shape_ids if (shape := shapes.get(key))}
        for flows in (old_flows, self.flows):
            names.update(name for key in flow_ids if (flow := flows.get(key)) for name in (flow.from_, flow.to))
        areas += self._reroute(names, moved, old_flows.keys() - self.flows.keys(), deadline)
        if (
            flow_ids
            or old.zones != model.zones
            or any(_role(old_shapes.get(key)) != _role(self.shapes.get(key)) for key in shape_ids)
        ):
            members = zone_members(model)
            if list(members.items()) != list(old_members.items()):
                self.members, self._depths = members, nesting_depths(members)
        return areas + self._update_backgrounds(old_members, areas)

    @property
    def is_rough(self) -> bool:
        return bool(self._route_cache.due)

    def _place(self, shape_ids: Iterable[str]) -> list[Box]:
        areas: list[Box] = []
        for key in shape_ids:
            self._marks.pop(key, None)
            shape, was = self.shapes.get(key), self.obstacles.boxes.get(key, [])
            if key in self.boxes:
                areas.append(self.boxes.pop(key))
            if shape:
                self.boxes[key] = box_of(shape)
                areas.append(self.boxes[key])
            now = [footprint(shape)] if shape and not isinstance(shape, Lane) else []
            if now != was:
                self.obstacles.put(key, now) if now else self.obstacles.remove(key)
                self._unsettled.setdefault(key, was)
        return areas

    def _settle(self) -> list[Box]:
        """The places where an obstacle came or went."""
        changes = [(was, self.obstacles.boxes.get(key, [])) for key, was in self._unsettled.items()]
        self._unsettled.clear()
        return [box for was, now in changes if was != now for box in (*was, *now)]

    def _reroute(self, names: set[str], moved: list[Box], gone: Iterable[str], deadline: float) -> list[Box]:
        cache, areas = self._route_cache, list[Box]()
        for key in gone:
            areas += cache.index.boxes.get(key, ())
            cache.remove(key)
        cache.disturb(moved)
        attached = self._flows_at(names)
        beside = self._flows_at({name for flow in attached.values() for name in (flow.from_, flow.to)})
        around = beside | {key: self.flows[key] for key in cache.due}
        rerouted = cache.update(self.model, self.blocks, around.values(), deadline)
        for key in attached.keys() | rerouted.keys():
            areas += (*rerouted.get(key, ()), *cache.index.boxes[key])
            self._marks.pop(key, None)
            names |= {self.flows[key].from_, self.flows[key].to}
        for block in filter(None, map(self.blocks.get, names)):
            self._marks.pop(block.id, None)
            areas.append(self.boxes[block.id])
        return areas

    def _flows_at(self, names: Iterable[str]) -> dict[str, Flow]:
        lists = (flows.get(name, ()) for name in names for flows in (self.model.flows_from, self.model.flows_to))
        return {flow.id: flow for flows in lists for flow in flows if self.flows.get(flow.id) is flow}

    def _update_backgrounds(self, old_members: dict[str, set[str]], changed: list[Box]) -> list[Box]:
        old, self._backgrounds = self._backgrounds, {}
        touched = union(changed) if changed else None
        for zone in sorted(self.model.zones, key=lambda zone: -self._depths.get(zone.name, 0)):
            was = old.get(zone.name)
            if was and self.members is old_members and not (touched and was.box.meets(touched)):
                self._backgrounds[zone.name] = was
            elif names := self.members.get(zone.name, set()) & self.blocks.keys():
                self._backgrounds[zone.name] = self._background_of(zone, names)
        pairs = ((old, self._backgrounds), (self._backgrounds, old))
        return [one.box for these, those in pairs for name, one in these.items() if those.get(name) != one]

    def _background_of(self, zone: Zone, names: set[str]) -> ZoneBackground:
        def is_clear(area: Box) -> bool:
            others = (self.shapes[key] for key, _ in self.obstacles.meeting(area))
            return not any(isinstance(other, Block) and other.name not in names for other in others)

        boxes = {name: self.obstacles.boxes[self.blocks[name].id][0] for name in sorted(names)}
        flows = (flow for name in boxes for flow in self.model.flows_from[name] if flow.to in names)
        ways = (Way(union((boxes[flow.from_], boxes[flow.to])), self.routes[flow.id]) for flow in flows)
        return zone_background(ink_of(zone, self.model), self._depths[zone.name], list(boxes.values()), ways, is_clear)

    def marks(self, element_id: str) -> list[Mark]:
        if element_id not in self._marks:
            model = self.model
            if flow := self.flows.get(element_id):
                label = flow_label(flow, self.blocks[flow.from_], model.flows_from[flow.from_], model)
                self._marks[element_id] = flow_marks(flow, self.routes[element_id], label)
            else:
                shape = self.shapes[element_id]
                routes = [(flow, self.routes[key]) for key, flow in self._flows_at([shape.name]).items()]
                sides = [side_towards(*route[:2]) for flow, route in routes if flow.from_ == shape.name]
                sides += [side_towards(route[-1], route[-2]) for flow, route in routes if flow.to == shape.name]
                self._marks[element_id] = shape_marks(shape, model, sides)
        return self._marks[element_id]

    def ground_in(self, area: Box) -> list[Mark]:
        """The marks of the lanes and zone backgrounds in an area."""
        lanes = [mark for lane in self.lanes if self.boxes[lane.id].meets(area) for mark in self.marks(lane.id)]
        backgrounds = (one for one in self._backgrounds.values() if one.box.meets(area))
        return lanes + [mark for one in backgrounds for mark in one.marks if mark.box.meets(area)]

    def flows_in(self, area: Box) -> list[str]:
        return sorted(self._route_cache.index.keys_in(area))

    def shapes_in(self, area: Box) -> list[str]:
        """The ids of the shapes in an area, without lanes, and blocks last."""
        return sorted(self.obstacles.keys_in(area), key=lambda key: (isinstance(self.shapes[key], Block), key))

    def marks_in(self, area: Box) -> Iterator[Mark]:
        """All the marks that may show in an area, from back to front."""
        near = area.grown(*LABEL_REACH)
        yield from self.ground_in(near)
        # Hundreds of flows may share the stretch that shows, and one line does for them all.
        yield from dict.fromkeys(part for key in self.flows_in(near) for part in parts_in(self.marks(key), area))
        for key in self.shapes_in(near):
            yield from parts_in(self.marks(key), area)

    def bounds(self) -> Box:
        lines = (box for boxes in self._route_cache.index.boxes.values() for box in boxes)
        shapes = (boxes[0] for boxes in self.obstacles.boxes.values())
        lanes, backgrounds = (
            (self.boxes[lane.id] for lane in self.lanes),
            (one.box for one in self._backgrounds.values()),
        )
        return union([*shapes, *lines, *lanes, *backgrounds] or [Box(0, 0, 400, 200)])

    def shape_at(self, point: Point, margin: float = 0) -> Shape | None:
        keys = reversed(self.shapes_in(between(point, point).grown(margin)))
        return next((self.shapes[key] for key in keys if self.boxes[key].grown(margin).holds(point)), None)

    def flow_at(self, point: Point, margin: float) -> Flow | None:
        near = self.flows_in(between(point, point).grown(margin))
        return self.flows[min(near, key=lambda key: nearest_on(self.routes[key], point)[0])] if near else None

    def lane_at(self, point: Point) -> Lane | None:
        return next((lane for lane in reversed(self.lanes) if self.boxes[lane.id].holds(point)), None)

    def element_at(self, point: Point, margin: float = 5) -> Shape | Flow | None:
        """What a click means: a shape, a line, a label, or a lane by its header."""
        if found := self.shape_at(point, 1) or self.flow_at(point, margin):
            return found
        area = between(point, point).grown(*LABEL_REACH)
        for key in (*self.shapes_in(area), *self.flows_in(area)):
            if any(isinstance(mark, Text) and text_box(mark).holds(point) for mark in self.marks(key)):
                return self.shapes.get(key) or self.flows[key]
        lane = self.lane_at(point)
        return lane if lane and point[0] <= self.boxes[lane.id].left + LANE_HEADER else None


def _role(shape: Shape | None) -> object:
    """All that matters of a shape to the zones' members."""
    return shape and (type(shape), shape.name, getattr(shape, "zone", None))
