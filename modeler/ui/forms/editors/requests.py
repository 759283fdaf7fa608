"""A request names one resource or several alternatives, and choosing either gives up the other."""

from typing import Any

import msgspec

from modeler.model.elements.base import Request
from modeler.model.model import Model
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editors.lists import ListEditor
from modeler.ui.forms.editors.references import Reference


def _as_alternatives(request: Request, model: Model) -> Request:
    named = (request.resource,) if request.resource in model.by_name and not request.any_of else request.any_of
    return msgspec.structs.replace(request, resource=None, any_of=named)


class RequestedResource(Reference):
    """Chooses a request's single resource, which clears its list of alternatives."""

    def __init__(self, place: Place) -> None:
        place.write = self._store
        super().__init__(place)

    def _store(self, name: Any, merge: object) -> None:
        draft = self.place.draft

        def change(model: Model) -> Model:
            request: Request = self.place.part
            if name is None:
                request = request if request.same_as else _as_alternatives(request, model)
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
        return self.place.draft.with_value(model, self.place.path[:-1], _as_alternatives(self.place.part, model))
