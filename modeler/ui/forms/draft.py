"""What a form edits: elements of a document, and the place of each field in them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from modeler.model.checks.faults import Owner
from modeler.model.checks.known_names import KnownNames
from modeler.model.edits.changeovers import with_same_subject
from modeler.model.edits.connecting import without_stale_chances
from modeler.model.edits.elements import replaced
from modeler.model.elements.base import table_of
from modeler.model.elements.flows import Flow
from modeler.model.fields import Duration, Field, Path, field_named, value_at, with_value
from modeler.model.model import Model
from modeler.model.problems import format_path
from modeler.ui.forms.chances import with_typed_chances
from modeler.ui.shell.document import Document, Edit


class Draft:
    """What a form edits: one element, several of a kind, or with no ids the model itself.

    A form shows the values of the first element, and writes to all.
    """

    def __init__(self, document: Document, ids: Iterable[str] = ()) -> None:
        self.document, self.ids = document, tuple(ids)
        self.typed: Callable[[], None] | None = None
        """Stores what has been typed in a field and is not in the model yet."""
        self._scope: KnownNames | None = None

    @property
    def model(self) -> Model:
        return self.document.model

    @property
    def exists(self) -> bool:
        return all(element_id in self.model.by_id for element_id in self.ids)

    @property
    def owner(self) -> Owner:
        return self.model.by_id[self.ids[0]] if self.ids else self.model

    @property
    def scope(self) -> KnownNames:
        expanded = self.document.expansion.model
        if self._scope is None or self._scope.model is not expanded or self._scope.data is not self.document.data:
            self._scope = KnownNames(expanded, self.document.data)
        return self._scope

    def flush(self) -> None:
        store, self.typed = self.typed, None
        if store:
            store()

    def differs(self, name: str) -> bool:
        """Whether the elements disagree on a field."""
        value = getattr(self.owner, name)
        return any(getattr(self.model.by_id[element_id], name) != value for element_id in self.ids[1:])

    def with_value(self, model: Model, path: Path, value: Any) -> Model:
        """The model with the value at `path` set in all the draft's elements.

        The others get the whole field of the first, as they may lack the parts on the way.
        """
        if not self.ids:
            return with_value(model, path, value)
        if isinstance(self.owner, Flow) and path == ("chance",):
            return with_typed_chances(self.document, model, dict.fromkeys(self.ids, value))
        first, *others = before = [model.by_id[element_id] for element_id in self.ids]
        first, name = with_value(first, path, value), path[:1]
        after = (first, *(with_value(other, name, value_at(first, name)) for other in others))
        return replaced(model, map(with_same_subject, before, after))

    def edit(self, title: str, change: Edit, merge: object = None) -> None:
        self.flush()
        self.document.edit(title, lambda model: without_stale_chances(model, change(model)), merge=merge)


@dataclass
class Place:
    """The location of one value in a draft. An editor reads and writes the value through it."""

    draft: Draft
    path: Path
    field: Field
    compact: bool = False
    """Whether the editor is in the dock, where there is little room."""
    alias: str = ""
    """The object name, where the path gives no stable one."""
    read: Callable[[], Any] | None = None
    write: Callable[[Any, object], None] | None = None
    """`read` and `write` replace access by path, as for a value that is one key of a queue rule."""

    @property
    def name(self) -> str:
        return self.alias or format_path(self.path)

    @property
    def value(self) -> Any:
        return self.read() if self.read else value_at(self.draft.owner, self.path)

    @property
    def exists(self) -> bool:
        """Whether the value is still there. An undo can remove it while it is being typed in."""
        try:
            _ = self.value
        except (LookupError, AttributeError, TypeError):
            return False
        return self.draft.exists

    @property
    def part(self) -> Any:
        """The part that holds the field."""
        return value_at(self.draft.owner, self.path[:-1])

    @property
    def is_time(self) -> bool:
        """Whether the value is a time. That can depend on the part's other values, as for a stop by count."""
        return self.field.has(Duration) and self.exists and self.field.within(self.part).has(Duration)

    @property
    def columns(self) -> tuple[str, ...]:
        """The headings that the field can read as `row.COLUMN`: those of the nearest `for_each` around it."""
        parts = (value_at(self.draft.owner, self.path[:length]) for length in reversed(range(len(self.path))))
        table = next(filter(None, map(table_of, parts)), "") if self.field.name != "for_each" and self.exists else ""
        sheet = self.draft.document.expansion.sheets.get(table)
        return sheet.columns if sheet else ()

    @property
    def differs(self) -> bool:
        return len(self.path) == 1 and self.draft.differs(self.field.name)

    def set(self, value: Any, merge: object = None) -> None:
        if self.write:
            self.write(value, merge)
        else:
            title = f"Change {self.field.title.lower()}"
            self.draft.edit(title, lambda model: self.draft.with_value(model, self.path, value), merge)

    def beside(self, name: str) -> Place:
        return Place(self.draft, (*self.path[:-1], name), field_named(type(self.part), name), self.compact)

    def inside(self, step: str | int, field: Field | None = None) -> Place:
        return replace(self, path=(*self.path, step), field=field or self.field, alias="", read=None, write=None)
