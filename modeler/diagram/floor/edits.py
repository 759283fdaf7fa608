"""Edits that are made on the floor plan. Each starts from a `Plan`, and returns its model changed."""

import math
from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from modeler.diagram.floor.plan import Plan, Track
from modeler.model.edits.elements import Names, added, replaced
from modeler.model.edits.mentions import mentions_of_element
from modeler.model.edits.presets import PRESETS, create
from modeler.model.edits.removing import removed
from modeler.model.elements.blocks import Activity, Conveyor, Transport
from modeler.model.elements.looks import FloorPicture
from modeler.model.elements.places import Path, Place
from modeler.model.fields import Point, with_value
from modeler.model.model import Model

_USUAL_WIDTH = 50


def settled(plan: Plan, with_ends: bool = False) -> Model:
    """The model with the automatic positions written in, so that an edit does not rearrange the others.

    The ends of conveyors become places too. As a Transport block would then start from there, a model that has one
    gets them only `with_ends`.
    """
    places = [replace(place, at=plan.spots[place.name]) for place in plan.model.places if place.at is None]
    if not with_ends and any(isinstance(block, Transport) for block in plan.model.blocks):
        return replaced(plan.model, places)
    new, belts = places_for_ends(plan), []
    for key, ends in plan.ends.items():
        (start, end), belt = (new[spot].name if spot in new else spot for spot in ends), plan.conveyors[key]
        if new.keys() & ends:
            belts.append(replace(belt, from_=belt.from_ or start, to=belt.to or end))
    return replaced(added(plan.model, *new.values()), [*places, *belts])


def places_for_ends(plan: Plan) -> dict[str, Place]:
    """A new place for each end of a conveyor that is at none, by the key of its spot."""
    names, found = Names(plan.model), dict[str, Place]()
    for key, ends in plan.ends.items():
        for spot, side in zip(ends, ("start", "end"), strict=True):
            if spot not in plan.model.place_named and spot not in found:
                name = plan.names.get(spot, f"{plan.conveyors[key].name} {side}")
                found[spot] = names.fresh(Place(name=name, at=plan.spots[spot], junction=spot not in plan.names))
    return found


def with_place(model: Model, at: Point, is_junction: bool = False) -> tuple[Model, Place]:
    place = Names(model).fresh(Place(name="Junction" if is_junction else "Place", at=at, junction=is_junction))
    return added(model, place), place


def with_junction_on(model: Model, path: Path, at: Point) -> tuple[Model, Place]:
    """Adds a junction that divides a path in two. A length that was given as a number is shared between them."""
    model, junction = with_place(model, at, is_junction=True)
    before, after = (math.dist(at, model.place_named[end].at or at) for end in (path.from_, path.to))
    share = before / (before + after or 1)

    def part(share: float) -> float | str | None:
        if isinstance(path.length, str):
            return f"({path.length}) * {share:.4f}"
        return None if path.length is None else _short(path.length * share)

    second = Names(model).fresh(Path(from_=junction.name, to=path.to, length=part(1 - share), one_way=path.one_way))
    return added(replaced(model, [replace(path, to=junction.name, length=part(share))]), second), junction


def with_path(model: Model, origin: str, goal: str) -> tuple[Model, Path]:
    """Adds a path, unless one leads from the first place to the second already. Returns the path too."""
    for path in model.paths:
        if (path.from_, path.to) == (origin, goal) or ((path.to, path.from_) == (origin, goal) and not path.one_way):
            return model, path
    path = Names(model).fresh(Path(from_=origin, to=goal))
    return added(model, path), path


def with_conveyor(model: Model, course: Sequence[Point]) -> tuple[Model, str]:
    """Adds a Conveyor block that is as long as its course, and returns its id too. A free end gets a junction."""
    model, key = create(model, PRESETS["Conveyor"].template)
    belt, ends = model.by_id[key], []
    assert isinstance(belt, Conveyor)
    for point, side in ((course[0], "start"), (course[-1], "end")):
        if not (place := next((place for place in model.places if place.at == point), None)):
            place = Names(model).fresh(Place(name=f"{belt.name} {side}", at=point, junction=True))
            model = added(model, place)
        ends.append(place.name)
    belt = replace(belt, from_=ends[0], to=ends[1], bends=tuple(course[1:-1]))
    return replaced(model, [replace(belt, length=_drawn_length(model, belt) or belt.length)]), key


def with_bends(model: Model, conveyor_id: str, bends: Sequence[Point]) -> Model:
    belt = model.by_id[conveyor_id]
    assert isinstance(belt, Conveyor)
    return replaced(model, [replace(belt, bends=tuple(bends))])


def moved(model: Model, ids: Collection[str], move: Callable[[Point], Point]) -> Model:
    """Moves places and conveyors. A conveyor takes along the places at its ends."""
    belts = [block for block in model.blocks if isinstance(block, Conveyor) and block.id in ids]
    ends = {name for belt in belts for name in (belt.from_, belt.to)}
    places = [
        replace(each, at=move(each.at)) for each in model.places if each.at and (each.id in ids or each.name in ends)
    ]
    belts = [replace(belt, bends=tuple(map(move, belt.bends))) for belt in belts]
    return replaced(model, [*belts, *places])


def deleted(plan: Plan, ids: Collection[str]) -> Model:
    """Deletes elements, and with them the junctions at their ends that nothing else uses."""
    before = settled(plan)
    model = removed(before, ids)
    loose = (model.place_named.get(name) for name in _ends_in(before) - _ends_in(model))
    return removed(
        model, [each.id for each in loose if each and each.junction and not any(mentions_of_element(model, each))]
    )


def _ends_in(model: Model) -> set[str]:
    lines: list[Path | Conveyor] = [*model.paths, *(block for block in model.blocks if isinstance(block, Conveyor))]
    return {name for line in lines for name in (line.from_, line.to) if name}


def with_drawn_length(plan: Plan, conveyor_id: str) -> Model:
    return replaced(
        plan.model, [replace(plan.conveyors[conveyor_id], length=_short(plan.belts[conveyor_id].length, 4))]
    )


def _drawn_length(model: Model, belt: Conveyor) -> float | None:
    start, end = (getattr(model.place_named.get(name or ""), "at", None) for name in (belt.from_, belt.to))
    return _short(Track([start, *belt.bends, end]).length, 4) if start and end else None


def shifting(shift: Point) -> Callable[[Point], Point]:
    return lambda point: (_short(point[0] + shift[0]), _short(point[1] + shift[1]))


def scaled(model: Model, about: Point, factor: float, with_places: bool) -> Model:
    """Enlarges the picture about a point, and perhaps all on it, with the conveyors that are as long as drawn."""

    def move(point: Point) -> Point:
        x, y = (_short(centre + (own - centre) * factor) for own, centre in zip(point, about, strict=True))
        return x, y

    if picture := model.floor_picture:
        picture = replace(picture, width=_short(picture.width * factor), corner=move(picture.corner))
    if with_places:
        belts = (block for block in model.blocks if isinstance(block, Conveyor))
        lengths = {belt.id: length for belt in belts if belt.length == (length := _drawn_length(model, belt))}
        model = moved(model, model.by_id, move)
        for key, length in lengths.items():
            model = replaced(model, [with_value(model.by_id[key], ("length",), _short((length or 0) * factor, 4))])
    return replace(model, floor_picture=picture)


def with_picture(plan: Plan, file: str, aspect: float) -> Model:
    """Puts a picture where the old one was, or else under all that is on the plan."""
    if old := plan.model.floor_picture:
        return replace(plan.model, floor_picture=replace(old, file=file))
    box = plan.bounds
    width = _short(1.25 * max(box.width, box.height / aspect)) or _USUAL_WIDTH if box else _USUAL_WIDTH
    corner = shifting((-width / 2, -width * aspect / 2))(box.centre) if box else (0, 0)
    return replace(plan.model, floor_picture=FloorPicture(file=file, width=width, corner=corner))


def unplaced_activities(model: Model) -> list[Activity]:
    return [block for block in model.blocks if isinstance(block, Activity) and block.place is None]


def with_places_for_activities(model: Model) -> Model:
    """Gives each activity without a place one of its own name."""
    activities, names = unplaced_activities(model), Names(model)
    new = [names.fresh(Place(name=each.name)) for each in activities if each.name not in model.place_named]
    return replaced(added(model, *new), [replace(each, place=each.name) for each in activities])


def _short(number: float, digits: int = 7) -> float:
    return float(f"{number:.{digits}g}")
