"""Small fields that edit one value of the model."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit

from modeler.model.checks.values import number_fault
from modeler.model.fields import Path, field_named, value_at, with_value
from modeler.model.model import Model
from modeler.model.responses import responses_of
from modeler.ui.forms.text_conversion import format_value, read_field
from modeler.ui.shell.document import Document
from modeler.ui.widgets.controls import Combo, named, restyle
from modeler.ui.widgets.messages import plain_tip


class NumberBox(QLineEdit):
    """A box that edits the model's number at `path`. A refused number stays in it, and `complain` is told why."""

    def __init__(
        self,
        document: Document,
        path: Path,
        title: str,
        complain: Callable[[str], None],
        shown: Callable[[Model], Any] | None = None,
    ) -> None:
        super().__init__()
        self._document, self._path, self._complain = document, path, complain
        self._shown = shown or (lambda model: value_at(model, path))
        named(self, ".".join(map(str, path)), title)
        self.editingFinished.connect(self._commit)

    def refresh(self) -> None:
        restyle(self, "")
        self.setText(format_value(self._shown(self._document.model)))

    def _commit(self) -> None:
        if not self.isModified():
            return
        model = self._document.model
        field = field_named(type(value_at(model, self._path[:-1])), str(self._path[-1]))
        try:
            number = read_field(field, self.text().rstrip("% "), model.unit_seconds)
            if fault := number is not None and number_fault(field, number, model.unit_seconds):
                raise ValueError(fault)
        except ValueError as error:
            restyle(self, "error")
            self._complain(f"{self.accessibleName()}: {error}")
            return
        self._complain("")
        self._document.edit(f"Change {self.accessibleName().lower()}", lambda m: with_value(m, self._path, number))
        self.refresh()


class TextCombo(Combo):
    """A combo box whose entries are plain texts, and which is as wide as they are."""

    def __init__(self, name: str, title: str, chosen: Callable[[str], object] = lambda _: None) -> None:
        super().__init__(name, title, chosen)
        self.setToolTip(plain_tip(title))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(210)

    def offer_texts(self, texts: Sequence[str], current: str | None = None) -> None:
        """Replaces the entries. Without `current`, what was chosen stays so if it is still there."""
        current = self.currentText() if current is None else current
        self.offer([(text, text) for text in texts], current if current in texts else next(iter(texts), None))

    def offer_responses(self, model: Model, current: str | None = None) -> None:
        """Lists the model's responses. A `current` that is none of them is listed too, since the model names it."""
        names = [response.name for response in responses_of(model)]
        self.offer_texts([*names, current] if current and current not in names else names, current)
