"""Edits that are made on the floor plan. Each starts from a `Plan`, and returns its model changed."""

import math
from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from modeler.diagram.floor.plan import Plan, Track
from modeler.model.edits.elements import Names, added, replaced
from modeler.model.edits.presets import PRESETS, create
from modeler.model.elements.blocks import Activity, Conveyor
from modeler.model.elements.looks import FloorPicture
from modeler.model.elements.places import Path, Place
from modeler.model.fields import Point
from modeler.model.model import Model

_USUAL_WIDTH = 50


def settled(plan: Plan) -> Model:
    """The model with the automatic positions written in, so that an edit does not rearrange the others."""
    places = (replace(place, at=plan.spots[place.name]) for place in plan.model.places if place.at is None)
    belts = (replace(each, course=plan.belts[key].points) for key, each in plan.conveyors.items() if not each.course)
    return replaced(plan.model, [*places, *belts])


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
    """Adds a Conveyor block that is as long as its course, and returns its id too."""
    template = PRESETS["Conveyor"].template
    return create(model, replace(template, course=tuple(course), length=_length_of(course)))


def on_course(conveyor: Conveyor, course: Sequence[Point]) -> Conveyor:
    """The conveyor along another line. Its length follows only if it was that of the old line."""
    follows = len(conveyor.course) > 1 and conveyor.length == _length_of(conveyor.course)
    return replace(conveyor, course=tuple(course), length=_length_of(course) if follows else conveyor.length)


def moved(model: Model, ids: Collection[str], move: Callable[[Point], Point]) -> Model:
    """Moves places and conveyors. The ends of other conveyors that lie on such a place go with it."""
    places = [place for place in model.places if place.id in ids and place.at]
    points, belts = {place.at for place in places}, []
    for belt in (block for block in model.blocks if isinstance(block, Conveyor)):
        course = tuple(move(point) if belt.id in ids or point in points else point for point in belt.course)
        belts += [on_course(belt, course)] if course != belt.course else []
    return replaced(model, [*belts, *(replace(place, at=move(place.at)) for place in places if place.at)])


def shifting(shift: Point) -> Callable[[Point], Point]:
    return lambda point: (_short(point[0] + shift[0]), _short(point[1] + shift[1]))


def scaled(model: Model, about: Point, factor: float, with_places: bool) -> Model:
    """Enlarges the picture about a point, and perhaps all that has been drawn on it."""

    def move(point: Point) -> Point:
        x, y = (_short(centre + (own - centre) * factor) for own, centre in zip(point, about, strict=True))
        return x, y

    if picture := model.floor_picture:
        picture = replace(picture, width=_short(picture.width * factor), corner=move(picture.corner))
    return replace(moved(model, model.by_id if with_places else (), move), floor_picture=picture)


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


def _length_of(course: Sequence[Point]) -> float:
    return float(f"{Track(course).length:.4g}")


def _short(number: float) -> float:
    return float(f"{number:.7g}")
