"""Walks the declarations, and edits every field through its widgets. `Drawn` fields are the canvas's."""

import json

import msgspec
from PySide6.QtCore import QPoint

from modeler.model.elements.blocks import Source
from modeler.model.elements.flows import Flow
from modeler.model.elements.places import Path, Place
from modeler.model.elements.resources import Failure
from modeler.model.fields import Drawn, File, OnlyIf, Pairs, Point, fields_of, tag_of, value_at
from modeler.model.model import SECTIONS, Model, Process, Table
from modeler.model.problems import format_path
from modeler.model.storage.reading import from_data, load
from modeler.model.storage.writing import save, to_text
from modeler.ui.forms import wording
from modeler.ui.forms.editor import Editor, is_offered
from modeler.ui.forms.editors import choices, grids, lists, pairs, parts, pulling, queue_rule, weekly
from modeler.ui.forms.editors.alternatives import ALTERNATIVES, Chooser
from modeler.ui.forms.editors.files import FileEditor
from modeler.ui.forms.editors.typed import Typed
from tests.ui import filling
from tests.ui.driving import answering, drag

SET_BY = {(Table, "columns"): "rows", (Failure, "wrap_up"): "planned"}
"""The fields that the editor of another sets."""


def declared(kind):
    """Each field that a form must offer, with those of the parts inside it."""
    for field in fields_of(kind):
        if not field.has(Drawn):
            yield kind, field.name
            for inner in (*field.parts, *field.item_parts):
                yield from declared(inner)


def one_of_each():
    sections = {
        section: tuple(kind(name=tag_of(kind)) for kind in kinds)
        for section, kinds in SECTIONS.items()
        if kinds not in ((Flow,), (Path,))
    }
    sections["places"] = (Place(name="place"), Place(name="door"), Place(name="yard"))
    sections["paths"] = (Path(from_="door", to="yard"),)
    sections["processes"] = (Process(name="process", copies=2),)
    sections["blocks"] = tuple(msgspec.structs.replace(each, page="process") for each in sections["blocks"])
    return Model(**sections, flows=(Flow(from_="split", to="sink"), Flow(from_="activity", to="sink")))


class Walker:
    def __init__(self, dialog, edited):
        self.dialog, self.edited = dialog, edited

    def value(self, path):
        return value_at(self.dialog.form.draft.owner, path)

    def editor(self, path):
        found = (e for e in self.dialog.findChildren(Editor) if e.place.path == path and not isinstance(e, Chooser))
        return next((e for e in found if e.place.draft is self.dialog.form.draft and is_offered(e, self.dialog)), None)

    def part(self, path):
        kind = type(self.value(path))
        fields = [f for f in fields_of(kind) if not f.has(Drawn)]
        fields.sort(key=lambda f: (f.name in ("copy", "all", "wrap_up"), bool(f.choices), f.name != "wait_for_output"))
        for field in fields * 2:  # A choice can bring fields with it.
            if (kind, field.name) not in self.edited:
                self.choose_alternative(kind, path, field)
                self.field(kind, (*path, field.name), field)

    def choose_alternative(self, kind, path, field):
        if (kind, field.name) == (Source, "schedule"):
            filling.pick(self.dialog, "kind", "At intervals")
        for option in ALTERNATIVES[kind].options if kind in ALTERNATIVES else ():
            if field.name in option.fields:
                filling.pick(self.dialog, format_path((*path, "kind")), option.title)

    def field(self, kind, path, field):
        before, editor = self.value(path), self.editor((*path[:-1], SET_BY.get((kind, field.name), field.name)))
        if field.parts and not field.optional:
            self.part(path)
        elif editor is None:
            return
        else:
            self.edit(editor, path, field)
        assert before != self.value(path) or field.parts, path
        assert self.value(path) != field.default or field.parts, path
        model = self.dialog.document.model
        assert from_data(json.loads(to_text(model))) == model, path
        self.edited.add((kind, field.name))

    def edit(self, editor, path, field):
        form, name = self.dialog, editor.place.name
        if isinstance(editor, parts.PartRows):
            for kind in field.parts:
                if len(field.parts) > 1:
                    filling.pick(form, name, wording.kind_title(kind))
                elif isinstance(editor, parts.OptionalPart):
                    filling.press(form, name)
                self.part(path)
        elif isinstance(editor, weekly.WeeklyEditor):
            drag(filling.field(form, f"{name}:grid"), QPoint(60, 30), QPoint(90, 30))
            filling.press(form, f"{name}:more")
            self.part((*path, 0))
        elif isinstance(editor, lists.ListEditor):
            filling.press(form, f"{name}:add")
            if field.item_parts:
                item = self.editor((*path, 0))
                if isinstance(item, lists.PartItem) and item.more.isVisible():
                    filling.press(form, f"{name}[1]:more")
                self.part((*path, 0))
        elif isinstance(editor, grids.Grid):
            filling.paste(form, name, f"time\t{path[-1]}\tc\td\n1\t{len(path[-1])}\t3\t1\n")
            self.edited.update((kind, f.name) for kind in field.item_parts for f in fields_of(kind))
            assert all(None not in msgspec.structs.astuple(item) for item in self.value(path) if field.item_parts)
        elif isinstance(editor, pairs.PairsEditor):
            filling.press(form, f"{name}:add")
            filling.fill(form, f"{name}[1].name", f"my {field.name}")
            filling.fill(form, f"{name}[1].value", "7")
            assert self.value(path) == Pairs({f"my {field.name}": 7})
        else:
            self.edit_single_value(editor, path, field)

    def edit_single_value(self, editor, path, field):
        form, name = self.dialog, editor.place.name
        if isinstance(editor, choices.Tick):
            filling.press(form, name)
        elif isinstance(editor, choices.Days):
            filling.press(form, f"{name}:sun")
        elif isinstance(editor, queue_rule.QueueRuleEditor):
            filling.pick(form, name, "Maximum")
            filling.fill(form, f"{name}[1]", "weight")
            assert self.value(path) == "ORDER BY weight DESC"
        elif isinstance(editor, pulling.NamedCondition):
            filling.pick(form, f"{name}:kind", "= By sort keys" if field.name == "order_by" else "= By a condition")
            filling.fill(form, name, f"weight > {len(self.edited)}")
        elif isinstance(editor, choices.TimeUnitChoice):
            with answering("Keep the numbers"):
                filling.pick(form, name, "Seconds")
        elif field.name == "wrap_up":
            filling.pick(form, name, "Wrap-up")
        elif isinstance(editor, choices.Choice):
            others = [text for text, value in editor.box.entries if value not in (None, editor.current())]
            if not others:  # A constraint's subset, of which there is one.
                filling.press(form, "subsets:add")
                filling.press(form, "subsets[2].calculations:add")
                others = ["Subset 1"]
            awaited = {test.value for f in fields_of(type(editor.place.part)) if (test := f.mark(OnlyIf))}
            filling.pick(form, name, next((text for text, value in editor.box.entries if value in awaited), others[0]))
        elif field.annotation == Point:
            filling.fill(form, name, "12; 4,5")
            assert (self.value(path), editor.text) == ((12, 4.5), "12, 4.5")
        else:
            assert isinstance(editor, Typed | FileEditor)
            is_number = field.annotation in (int, float)
            text = "17" if is_number else "a.csv" if field.has(File) else f"x{len(self.edited)}"
            filling.fill(form, name, text)
            assert self.value(path) in (17, text, (text,)), (form.windowTitle(), path)


def test_every_field_can_be_edited_and_survives_saving(window, tmp_path):
    document, edited = window.document, set()
    document.load(one_of_each())
    for element_id in (None, *document.model.by_id):
        document.dialog_requested.emit(element_id, ())
        dialog = filling.dialog()
        Walker(dialog, edited).part(())
        draft, steps = dialog.document.model, document.undo_stack.count() + (dialog.document.model != document.model)
        filling.close(dialog)
        assert (document.model, document.undo_stack.count()) == (draft, steps)
    save(document.model, tmp_path / "all.pflow")
    assert load(tmp_path / "all.pflow") == document.model
    kinds = (Model, *(kind for kinds in SECTIONS.values() for kind in kinds))
    assert {field for kind in kinds for field in declared(kind)} - edited == set()
