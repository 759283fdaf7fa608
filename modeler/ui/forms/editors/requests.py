"""A request names one resource or several alternatives, and choosing either gives up the other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from modeler.model.edits.same_unit import earlier_users, remembering
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Acquire, Activity
from modeler.model.model import Model
from modeler.ui.forms.draft import Draft, Place
from modeler.ui.forms.editors.lists import ListEditor
from modeler.ui.forms.editors.references import Reference


def _as_alternatives(request: Request, draft: Draft) -> Request:
    is_name = request.resource is not None and request.resource in draft.scope.names["resources"]
    named = (request.resource,) if is_name and not request.any_of else request.any_of
    return msgspec.structs.replace(request, resource=None, any_of=named)


class _SameAs(NamedTuple):
    block_id: str


class RequestedResource(Reference):
    """Chooses a request's single resource, which clears its alternatives, or the unit that an earlier block had."""

    def __init__(self, place: Place) -> None:
        place.write = self._store
        super().__init__(place)

    def _earlier_users(self) -> list[Activity | Acquire]:
        draft, resource = self.place.draft, self.place.value
        is_own = len(draft.ids) == 1 and self.place.path[0] == "resources" and resource
        return earlier_users(draft.model, draft.owner.name, resource) if is_own else []

    def entries(self) -> Sequence[tuple[str, Any]]:
        same = ((f"The same {self.place.value} as at {each.name}", _SameAs(each.id)) for each in self._earlier_users())
        return [*super().entries(), *same]

    def current(self) -> Any:
        if label := self.place.part.same_as:
            for block in self._earlier_users():
                if any((request.resource, request.as_) == (self.place.value, label) for request in block.resources):
                    return _SameAs(block.id)
        return self.place.value

    def choose(self, value: Any) -> None:
        if not isinstance(value, _SameAs):
            super().choose(value)
            return
        draft, resource = self.place.draft, self.place.value

        def change(model: Model) -> Model:
            earlier = model.by_id[value.block_id]
            assert isinstance(earlier, Activity | Acquire)
            model, label = remembering(model, earlier, resource)
            return draft.with_value(model, (*self.place.path[:-1], "same_as"), label)

        draft.edit(f"Ask for the same {resource}", change)
        self.refresh()

    def _store(self, name: Any, merge: object) -> None:
        draft = self.place.draft

        def change(model: Model) -> Model:
            request: Request = self.place.part
            if name is None:
                request = request if request.same_as else _as_alternatives(request, draft)
            elif isinstance(self.current(), _SameAs):
                request = msgspec.structs.replace(request, same_as=None)
            request = msgspec.structs.replace(request, resource=name, any_of=() if name else request.any_of)
            return draft.with_value(model, self.place.path[:-1], request)

        draft.edit("Change resource", change, merge)


class AnyOf(ListEditor):
    """The editor for a request's list of alternative resources. Adding one moves its single resource into the list."""

    def add(self) -> None:
        draft = self.place.draft
        draft.edit("Add alternative", self._without_single_resource)
        super().add()

    def _without_single_resource(self, model: Model) -> Model:
        draft = self.place.draft
        return draft.with_value(model, self.place.path[:-1], _as_alternatives(self.place.part, draft))
