"""A flow's condition, which takes over from the equal chances that flows get when they are drawn."""

from typing import Any

from msgspec.structs import replace

from modeler.model.blocks import Split
from modeler.model.edits.elements import replaced
from modeler.model.flows import Flow
from modeler.model.model import Model
from modeler.ui.forms.draft import Place
from modeler.ui.forms.expression import ExpressionLine


def _rivals(model: Model, flow: Flow) -> list[Flow]:
    """The flows from its outlet, itself included."""
    return [other for other in model.flows_from[flow.from_] if other.outlet == flow.outlet]


class ConditionLine(ExpressionLine):
    def __init__(self, place: Place) -> None:
        place.write = self._write
        super().__init__(place)

    def _write(self, value: Any, merge: object) -> None:
        def change(model: Model) -> Model:
            rivals = _rivals(model, self.place.part)
            if value is not None and len({flow.chance for flow in rivals}) == 1:
                model = replaced(model, [replace(flow, chance=None) for flow in rivals if flow.chance is not None])
            return self.place.draft.with_value(model, self.place.path, value)

        self.place.draft.edit("Change condition", change, merge)

    def placeholder(self) -> str:
        model, flow = self.place.draft.model, self.place.part
        if flow.chance is not None:
            return "By chance"
        is_last_resort = any(other.when is not None for other in _rivals(model, flow) if other is not flow)
        return "Otherwise" if is_last_resort and not isinstance(model.by_name.get(flow.from_), Split) else "Always"
