"""Values in fields that are marked `OnlyIf`, while the other field has a value under which they have no effect."""

from collections.abc import Iterator
from functools import cache

from modeler.model.checks.faults import Owner, error, setting
from modeler.model.elements.base import Element
from modeler.model.fields import Field, OnlyIf, Part, field_named, fields_of, parts_in
from modeler.model.problems import Problem


def inapplicable_fields(owner: Owner) -> Iterator[Problem]:
    owner_id = owner.id if isinstance(owner, Element) else None
    for path, part in parts_in(owner):
        for field, test in _conditional_fields(type(part)):
            if getattr(part, field.name) != field.default and not field.applies_to(part):
                title, now = field_named(type(part), test.sibling).title, getattr(part, test.sibling)
                yield error(
                    owner,
                    (*path, field.name),
                    f'This applies only if "{title}" ({test.sibling}) is "{test.value}", and that is "{now}".',
                    setting("Remove it", {owner_id: {(*path, field.name): field.default}}),
                    setting(f'Set "{title}" to "{test.value}"', {owner_id: {(*path, test.sibling): test.value}}),
                )


@cache
def _conditional_fields(kind: type[Part]) -> list[tuple[Field, OnlyIf]]:
    return [(field, test) for field in fields_of(kind) if (test := field.mark(OnlyIf))]
