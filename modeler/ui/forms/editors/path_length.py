"""A path's length, which says how long the path is drawn while it is left empty."""

from modeler.model.ways import length_of
from modeler.ui.forms.editors.expression import ExpressionLine


class PathLengthLine(ExpressionLine):
    """The editor for a path's length. Its placeholder is the length on the floor plan."""

    def placeholder(self) -> str:
        drawn = length_of(self.place.draft.model, self.place.part)
        return f"{drawn:.4g}, as drawn" if drawn else super().placeholder()
