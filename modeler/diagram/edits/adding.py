"""Edits that add shapes in the right place. Each returns the model and the id of what is new."""

from collections.abc import Iterable
from functools import partial
from math import dist

from msgspec.structs import replace

from modeler.diagram.edits.arranging import adopted, moved, shapes_among
from modeler.diagram.edits.making_room import pushed_clear, pushed_right, whole_steps, widened_lanes
from modeler.diagram.geometry import GRID, Box, on_grid, union
from modeler.diagram.layout.free_space import FreeSpace
from modeler.diagram.layout.lanes import across, with_box
from modeler.diagram.page import shapes_on
from modeler.diagram.rendering.shapes import box_of, footprint, size_of
from modeler.model.edits.assigning import assigned
from modeler.model.edits.connecting import can_pass_through, connect, flow_to_extend, insert, next_outlet
from modeler.model.edits.elements import added, replaced
from modeler.model.edits.presets import PRESETS, create
from modeler.model.elements.base import Shape
from modeler.model.elements.blocks import Block, EnterZone, ExitZone, Outlet
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Lane
from modeler.model.fields import Point
from modeler.model.model import Model

Built = tuple[Model, str]

_GAP = 44


def _block(model: Model, key: str) -> Block:
    block = model.by_id[key]
    assert isinstance(block, Block)
    return block


def _free_near(model: Model, page: str | None, template: Shape, wanted: Point, step: Point = (0, 130)) -> Point:
    nearby = (s for s in shapes_on(model, page) if s.position and abs(s.position[0] - wanted[0]) < 1200)
    return box_of(FreeSpace(nearby).put_near(template, wanted, step, snap=False)).centre


def place(model: Model, template: Shape, position: Point, page: str | None) -> Built:
    built, key = create(model, template, position, page)
    if isinstance(lane := built.by_id[key], Lane):
        built = replaced(built, [with_box(lane, lane_box(model, position, page))])
    return adopted(model, built, [key]), key


def place_clear(model: Model, template: Shape, wanted: Point, page: str | None) -> Built:
    """Adds a shape at `wanted`, or beside it if something is in the way."""
    return place(model, template, _free_near(model, page, template, on_grid(wanted)), page)


def lane_box(model: Model, point: Point, page: str | None) -> Box:
    """The box for a new lane, which joins the stack of lanes if it is near one, and else spans the blocks."""
    shapes = list(shapes_on(model, page))
    if lanes := [box_of(shape) for shape in shapes if isinstance(shape, Lane)]:
        stack = union(lanes)
        if stack.grown(0, 260).holds(point):
            top = stack.top - 180 if point[1] < stack.top + 20 else stack.bottom
            return stack._replace(top=top, bottom=top + 180)
    blocks = [footprint(shape) for shape in shapes if isinstance(shape, Block)]
    return across(union([*blocks, Box(*point, *point).grown(320, 0)]), point[1] - 90, point[1] + 90)


def into_flow(model: Model, key: str, flow: Flow) -> Model:
    """Puts a block that is there already into a flow, and makes room for it."""
    block = _block(model, key)
    source, target = model.by_name[flow.from_], model.by_name[flow.to]
    assert isinstance(source, Shape) and isinstance(target, Shape)
    model, own = insert(model, block, flow), footprint(block)
    before, after = footprint(source), footprint(target)
    if before.centre[0] >= after.centre[0]:
        return pushed_clear(model, key)
    if own.meets(before.grown(_GAP, 0)) and own.centre[0] > before.centre[0]:
        distance = whole_steps(before.right + _GAP - own.left)
        model, own = moved(model, {key: (distance, 0)}), own.moved(distance, 0)
    if own.top < after.bottom and after.top < own.bottom and own.right + _GAP > after.left + 4:
        model = pushed_right(model, target, whole_steps(own.right + _GAP - after.left), {key, source.id})
    return pushed_clear(model, key)


def place_in_flow(model: Model, template: Shape, position: Point, flow: Flow, page: str | None) -> Built:
    model, key = place(model, template, position, page)
    return into_flow(model, key, flow), key


def place_after(model: Model, template: Shape, source: Block, position: Point, outlet: Outlet) -> Built:
    model, key = place(model, template, position, source.page)
    return connect(model, source, _block(model, key), outlet), key


def _beside(block: Shape, template: Shape, direction: int) -> Point:
    own, new = footprint(block), footprint(replace(template, position=(0, 0)))
    x, y = box_of(block).centre
    return x + direction * whole_steps(own.width / 2 + _GAP + new.width / 2), y


def append(model: Model, template: Shape, source: Block) -> Built:
    """Adds a block after `source`: into its one flow if it has that, else on a new one."""
    x, y = _beside(source, template, 1)
    if can_pass_through(template) and (flow := flow_to_extend(model, source)) and flow.to in model.by_name:
        return place_in_flow(model, template, (x, y), flow, source.page)
    outlet = next_outlet(model, source)
    branch = [model.by_name.get(flow.to) for flow in model.flows_from[source.name]]
    if branch or size_of(source) == size_of(PRESETS["Decide"].template):
        x += 20  # For the labels of the branches.
    x = min((box_of(s).centre[0] for s in branch if isinstance(s, Shape) and box_of(s).centre[0] >= x - 60), default=x)
    position = _free_near(model, source.page, template, (x, y + 130 * bool(branch)))
    model = widened_lanes(model, source.page, footprint(replace(template, position=position)), box_of(source).centre)
    return place_after(model, template, source, position, outlet)


def place_for(model: Model, template: Shape, users: Iterable[str], page: str | None) -> Built:
    """Adds a resource, material or zone below the blocks `users`, and makes them use it."""
    shapes = shapes_among(model, users)
    box = union(map(footprint, shapes))
    wanted = on_grid((box.centre[0], box.bottom + 80))
    spots = (_free_near(model, page, template, wanted, step) for step in ((GRID, 0), (-GRID, 0), (0, 130)))
    model, key = place(model, template, min(spots, key=partial(dist, wanted)), page)
    return assign(model, key, [shape.id for shape in shapes]), key


def assign(model: Model, shared_id: str, users: Iterable[str]) -> Model:
    return replaced(model, filter(None, (assigned(model.by_id[shared_id], model.by_id[key]) for key in users)))


def enclose(model: Model, ids: Iterable[str], zone_id: str | None = None) -> Built:
    """Puts blocks in a zone, by default a new one.

    Every way into these blocks gets an Enter zone block, and every way out an Exit zone block.
    """
    inside = {shape.name: shape.id for shape in shapes_among(model, ids) if can_pass_through(shape)}
    page, new = _block(model, next(iter(inside.values()))).page, zone_id is None
    if zone_id is None:
        model, zone_id = create(model, PRESETS["Zone"].template, None, page)
    zone = model.by_id[zone_id].name
    ways_in = {key: [f for f in model.flows_to[name] if f.from_ not in inside] for name, key in inside.items()}
    ways_out: dict[tuple[str, str], list[Flow]] = {}
    for name, key in inside.items():
        if not model.flows_from[name]:
            ways_out[key, ""] = []
        for flow in model.flows_from[name]:
            if flow.to not in inside:
                ways_out.setdefault(("", flow.to), []).append(flow)
    for name, key in inside.items():
        if ways_in[key] or not model.flows_to[name]:
            model = _zone_block_before(model, EnterZone(name="Enter zone", zone=zone), key, ways_in[key])
    for (key, _), flows in ways_out.items():
        model = _zone_block_after(model, ExitZone(name="Exit zone", zone=zone), key or inside[flows[0].from_], flows)
    if new:
        box = union(map(footprint, shapes_among(model, inside.values())))
        [shape] = shapes_among(model, [zone_id])
        position = _free_near(model, page, shape, on_grid((box.centre[0], box.top - 70)), (0, -40))
        model = replaced(model, [replace(shape, position=position)])
    return model, zone_id


def _redirected(model: Model, flows: list[Flow], zone_block_id: str) -> Model:
    current = (model.by_id[flow.id] for flow in flows)
    return replaced(model, [replace(flow, to=model.by_id[zone_block_id].name, bends=()) for flow in current])


def _zone_block_before(model: Model, zone_block: Block, key: str, flows: list[Flow]) -> Model:
    block = _block(model, key)
    x, y = _beside(block, zone_block, -1)
    if _free_near(model, block.page, zone_block, (x - _GAP / 2, y)) != (x - _GAP / 2, y):
        distance = whole_steps(footprint(zone_block).width + _GAP)
        model, x = pushed_right(model, block, distance), x + distance
    model, zone_block_id = place(model, zone_block, _free_near(model, block.page, zone_block, (x, y)), block.page)
    return added(_redirected(model, flows, zone_block_id), Flow(from_=model.by_id[zone_block_id].name, to=block.name))


def _zone_block_after(model: Model, zone_block: Block, key: str, flows: list[Flow]) -> Model:
    block = _block(model, key)
    if not flows:
        return append(model, zone_block, block)[0]
    target = model.by_name.get(flows[0].to)
    if isinstance(target, Block) and box_of(target).left > box_of(block).right:
        model = _zone_block_before(model, zone_block, target.id, flows)
    else:
        x, y = box_of(block).centre
        model, zone_block_id = place_clear(model, zone_block, (x, y + 130), block.page)
        model = added(
            _redirected(model, flows, zone_block_id), Flow(from_=model.by_id[zone_block_id].name, to=flows[0].to)
        )
    return model
