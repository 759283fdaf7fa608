"""A flow's chance, as a percentage."""

from typing import Any

from modeler.ui.forms.chances import percentage_of, read_chance
from modeler.ui.forms.editors.expression import ExpressionLine


class ChanceLine(ExpressionLine):
    """The editor for a flow's chance. It shows the share that the flow gets, whatever weights the file holds."""

    waits_for_finish = True

    def read(self, text: str) -> Any:
        return read_chance(text)

    def to_text(self, value: Any) -> str:
        share = percentage_of(self.place.draft.model, self.place.part)
        return super().to_text(value if share is None else share)

    def unit(self) -> str:
        return "" if percentage_of(self.place.draft.model, self.place.part) is None else "%"
