"""Whether an edit can change a run."""

from functools import cache

from msgspec.structs import replace

from modeler.model.elements import experiments
from modeler.model.fields import Part, fields_of
from modeler.model.model import SECTIONS, Model
from modeler.model.scenarios.inputs import without_looks

_COLOURS = ("colour_by", "token_colours", "token_icon", "icon", "colour")
_FLOOR = ("floor_picture", "junction")
_NOTES = ("description", "notes", "dashboards", "report")
_LOOKS = ("position", "size", "bends", *_NOTES, *_COLOURS, *_FLOOR, *experiments.FIELDS)


def runs_alike(one: Model, other: Model) -> bool:
    for name in telling_fields(Model):
        mine, theirs = getattr(one, name), getattr(other, name)
        if mine is theirs or name == "name":
            continue
        if name not in SECTIONS:
            if mine != theirs:
                return False
        elif len(mine) != len(theirs) or not all(map(_alike, mine, theirs)):
            return False
    return True


def experiments_alike(one: Model, other: Model) -> bool:
    if one.scenarios != other.scenarios:
        one, other = (replace(each, scenarios=without_looks(each.scenarios)) for each in (one, other))
    return all(getattr(one, name) == getattr(other, name) for name in experiments.FIELDS) and runs_alike(one, other)


def _alike(one: Part, other: Part) -> bool:
    if one is other or type(one) is not type(other):
        return one is other
    return all(getattr(one, name) == getattr(other, name) for name in telling_fields(type(one)))


@cache
def telling_fields(kind: type[Part]) -> tuple[str, ...]:
    """The names of the fields that can change a run."""
    return tuple(field.name for field in fields_of(kind) if field.name not in _LOOKS)
