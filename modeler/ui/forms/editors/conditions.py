"""A flow's condition, which says what it means to leave it empty."""

from modeler.model.elements.blocks import Split
from modeler.ui.forms.editors.expression import ExpressionLine


class ConditionLine(ExpressionLine):
    """The editor for a flow's condition. Its placeholder says what an empty one means for this flow."""

    def placeholder(self) -> str:
        model, flow = self.place.draft.model, self.place.part
        if flow.outlet == "event":
            return "Always"
        if flow.chance is not None:
            return "By chance"
        if getattr(model.by_name.get(flow.from_), "go_to", None) is not None:
            return "When Go to names it"
        rivals = (other for other in model.flows_from[flow.from_] if other.outlet == flow.outlet and other is not flow)
        is_last_resort = any(other.when is not None for other in rivals)
        return "Otherwise" if is_last_resort and not isinstance(model.by_name.get(flow.from_), Split) else "Always"
