"""Whether an edit can change a run."""

from functools import cache

from modeler.model.elements import experiments
from modeler.model.fields import Part, fields_of
from modeler.model.model import SECTIONS, Model

_LOOKS = ("position", "size", "bends", "description", "notes", "dashboards", "report", *experiments.FIELDS)


def runs_alike(one: Model, other: Model) -> bool:
    for name in _telling_fields(Model):
        mine, theirs = getattr(one, name), getattr(other, name)
        if mine is theirs or name == "name":
            continue
        if name not in SECTIONS:
            if mine != theirs:
                return False
        elif len(mine) != len(theirs) or not all(map(_alike, mine, theirs)):
            return False
    return True


def _alike(one: Part, other: Part) -> bool:
    if one is other or type(one) is not type(other):
        return one is other
    return all(getattr(one, name) == getattr(other, name) for name in _telling_fields(type(one)))


@cache
def _telling_fields(kind: type[Part]) -> tuple[str, ...]:
    return tuple(field.name for field in fields_of(kind) if field.name not in _LOOKS)
