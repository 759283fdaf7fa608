"""The editors that say which tokens are pulled, dropped or accepted into a batch."""

from collections.abc import Iterator, Sequence
from typing import Any

from modeler.expressions.catalogue import PULLER, TAKEN
from modeler.expressions.parser import format_name
from modeler.model.elements.blocks import Drop, Store
from modeler.model.model import Model
from modeler.model.natural_order import natural_key
from modeler.model.pulling import has_waiting_tokens
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor
from modeler.ui.forms.editors.choices import Tick
from modeler.ui.forms.editors.expression import ExpressionLine
from modeler.ui.forms.editors.references import Reference
from modeler.ui.forms.editors.typed import DIFFERENT
from modeler.ui.widgets.controls import Combo, column

_TYPED = object()


class PulledBlock(Reference):
    """Chooses the block that a pull takes from, among those where tokens wait. Stores come first."""

    def entries(self) -> Sequence[tuple[str, Any]]:
        blocks = sorted(self.place.draft.model.blocks, key=lambda block: not isinstance(block, Store))
        commands = [entry for entry in super().entries() if not isinstance(entry[1], str)]
        return [*((block.name, block.name) for block in blocks if has_waiting_tokens(block)), *commands]


class AllTick(Tick):
    """Whether a pull takes all that wait. That replaces any number."""

    def choose(self, value: bool) -> None:
        draft = self.place.draft

        def change(model: Model) -> Model:
            return draft.with_value(draft.with_value(model, ("all",), value), ("max",), 1)

        draft.flush()
        draft.edit("Change how many are taken", change)


class NamedCondition(Editor):
    """A condition that is picked by name among the usual ones for each label, or else typed."""

    typed_title = "= By a condition"

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.box = Combo(f"{place.name}:kind", place.field.title, self._choose)
        self.line = ExpressionLine(place)
        self._is_typing_for: object = None
        """The elements for which the user asked to type a condition."""
        self.line.box.textEdited.connect(self._keep_typing)
        self.setFocusProxy(self.box)
        column(self, self.box, self.line, spacing=4)

    def named(self) -> Iterator[tuple[str, str | None]]:
        """The title and the text of each usual choice."""
        scope = self.place.draft.scope
        yield self.when_empty(), None
        yield from map(self.for_label, sorted(scope.labels_set - scope.token_lists, key=natural_key))

    def for_label(self, label: str) -> tuple[str, str]:
        """The title and the text of the usual condition on a label."""
        raise NotImplementedError

    def when_empty(self) -> str:
        return "Any token"

    def _keep_typing(self) -> None:
        self._is_typing_for = self.place.draft.ids

    def _choose(self, value: Any) -> None:
        self.place.draft.flush()
        self._is_typing_for = self.place.draft.ids if value is _TYPED else None
        if value is not _TYPED:
            self.place.set(value)
        self.refresh()
        if value is _TYPED:
            self.line.setFocus()

    def refresh(self) -> None:
        named = list(self.named())
        is_named = any(text == self.place.value for _, text in named)
        is_typed = not is_named or self._is_typing_for == self.place.draft.ids
        self.box.setPlaceholderText(DIFFERENT)
        current = DIFFERENT if self.place.differs else _TYPED if is_typed else self.place.value
        self.box.offer([*named, (self.typed_title, _TYPED)], current)
        self.line.setVisible(is_typed)
        self.line.refresh()


class WhichTokens(NamedCondition):
    """The tokens that a pull may take, or that a drop sets down."""

    def for_label(self, label: str) -> tuple[str, str]:
        other, name = "carrier" if isinstance(self.place.part, Drop) else "puller", format_name(label)
        return f"With the same {label} as the {other}", f"{name} = {PULLER}.{name}"

    def when_empty(self) -> str:
        return "All that it carries" if isinstance(self.place.part, Drop) else "Any token"


class AcceptedTokens(NamedCondition):
    """The tokens that may go together in a batch or group."""

    def for_label(self, label: str) -> tuple[str, str]:
        name = format_name(label)
        return f"At most one whose {label} is true", f"NOT {name} OR count(filter({TAKEN}, {name})) = 0"
