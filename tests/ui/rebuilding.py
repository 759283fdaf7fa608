"""Builds a model again from an empty canvas, with mouse and keyboard alone.

    xvfb-run python -m tests.ui.rebuilding [FOLDER FOR SCREENSHOTS]

does so for every example, and fails unless each comes out the same.
"""

import sys
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from modeler.diagram.geometry import union
from modeler.diagram.layout import lay_out
from modeler.diagram.page import shapes_on
from modeler.diagram.rendering.shapes import box_of
from modeler.model.edits.presets import PRESETS, UNDRAWN
from modeler.model.elements.blocks import Block
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Lane
from modeler.model.fields import Drawn, Pairs, fields_of, value_at
from modeler.model.model import Note, Process
from modeler.model.problems import format_path
from modeler.model.storage.writing import plain
from modeler.ui.canvas import Canvas
from modeler.ui.files.gallery import examples
from modeler.ui.forms import wording
from modeler.ui.forms.editor import Editor, is_offered
from modeler.ui.forms.editors import choices, grids, lists, parts, queue_rule, weekly
from modeler.ui.forms.editors.alternatives import ALTERNATIVES, Chooser
from modeler.ui.forms.relevance import is_set
from tests.ui import driving, filling
from tests.ui.scratch import scratch_window


def meaning(model):
    """Without what only concerns the drawing, and without the order of elements."""
    drawn = ("id", "position", "size", "bends")
    elements = [{key: value for key, value in plain(one).items() if key not in drawn} for one in model.elements()]
    own = {field.name: getattr(model, field.name) for field in fields_of(type(model)) if not field.has(Drawn)}
    return own, sorted(elements, key=lambda one: (one.get("name", ""), one.get("from", "")))


def rebuild(window, wanted):
    document, wanted = window.document, lay_out(wanted)
    driving.choose(window, "File", "New model")
    for element in (*wanted.schedules, *wanted.tables, *wanted.processes, *wanted.service_levels):
        _add_undrawn(window, element)
    for page in (None, *(process.name for process in wanted.processes)):
        document.show_page(page)
        _draw_page(window, wanted, page)
    flows = iter(sorted(document.model.flows, key=lambda flow: flow.from_))
    twins = {flow.id: next(flows).id for flow in sorted(wanted.flows, key=lambda flow: flow.from_)}
    _set_properties(window, None, wanted)
    for element in wanted.elements():
        key = twins[element.id] if isinstance(element, Flow) else document.model.by_name[element.name].id
        _set_properties(window, key, element)
    document.show_page(None)


def _add_undrawn(window, element):
    driving.choose(window, "Model/Add", next(one.name for one in UNDRAWN if type(one) is type(element)))
    if isinstance(element, Process):
        driving.choose(window, "Edit", "Select all")
        driving.choose(window, "Edit", "Delete")
        window.document.select([window.document.model.processes[-1].id])
        filling.open_dialog(window)
    filling.fill(form := filling.dialog(), "name", element.name)
    filling.close(form) if form.isVisible() else None


def _draw_page(window, wanted, page):
    document, canvas, shapes = window.document, window.part(Canvas), list(shapes_on(wanted, page))
    canvas.fit_to(union(map(box_of, shapes)).grown(100))
    for shape in shapes:
        known = {process.name for process in document.model.processes}
        title = next(title for title, preset in PRESETS.items() if type(preset.template) is type(shape))
        driving.drop(window, title, shape.position, "Note" if isinstance(shape, Note) else shape.name)
        if isinstance(shape, Lane):
            for corner in (slice(2, 4), slice(0, 2)):
                canvas.bring_into_view(box := box_of(document.selected[0]))
                driving.move(window, box[corner], box_of(shape)[corner])
        document.select(process.id for process in document.model.processes if process.name not in known)
        driving.action(window, "Edit", "Delete").trigger()
    names = {shape.name for shape in shapes if isinstance(shape, Block)}
    for flow in (flow for flow in wanted.flows if flow.from_ in names):
        driving.click(window, flow.from_, button=driving.RIGHT)
        menu = QApplication.activePopupWidget()
        entry = next(entry for entry in menu.actions() if entry.text().replace("&", "").startswith("Draw a flow"))
        outlets = menu.menuInAction(entry)
        menu.close()
        (next(one for one in outlets.actions() if f" {flow.outlet} " in one.text()) if outlets else entry).trigger()
        driving.click(window, flow.to)


def _set_properties(window, key, wanted):
    window.document.reveal(key) if key else window.document.select(())
    form = filling.open_dialog(window)
    _Filler(form).part((), wanted)
    filling.close(form)


class _Filler:
    def __init__(self, form):
        self.form = form

    def value(self, path):
        return value_at(self.form.form.draft.owner, path)

    def editor(self, path):
        found = (e for e in self.form.findChildren(Editor) if e.place.path == path and not isinstance(e, Chooser))
        return next(e for e in found if e.place.draft is self.form.form.draft and is_offered(e, self.form))

    def part(self, path, wanted):
        for option in ALTERNATIVES[type(wanted)].options if type(wanted) in ALTERNATIVES else ():
            if is_set(wanted, option.fields[0]) and not is_set(self.value(path), option.fields[0]):
                filling.pick(self.form, format_path((*path, "kind")), option.title)
        # A request can do without a resource only once it has a unit to wait for.
        for field in sorted(fields_of(type(wanted)), key=lambda field: field.name != "same_as"):
            here, value = (*path, field.name), getattr(wanted, field.name)
            if not field.has(Drawn) and field.name != "columns" and self.value(here) != value:
                self.field(here, field, value, wanted)

    def field(self, path, field, value, holder):
        if field.parts and type(self.value(path)) is type(value):
            self.part(path, value)
            return
        form, editor, name = self.form, self.editor(path), format_path(path)
        if isinstance(editor, parts.PartRows):
            filling.pick(form, name, wording.kind_title(type(value))) if field.parts[1:] else filling.press(form, name)
            self.part(path, value)
        elif isinstance(editor, grids.Grid):
            rows = [holder.columns, *value] if editor.has_own_headings else [[count] for count in value]
            filling.paste(form, name, "\n".join("\t".join("" if c is None else str(c) for c in row) for row in rows))
        elif isinstance(editor, lists.ListEditor | weekly.WeeklyEditor):
            if isinstance(editor, weekly.WeeklyEditor):
                filling.press(form, f"{name}:more")
            self.items(path, field, value)
        elif isinstance(value, Pairs):
            for number, (key, item) in enumerate(value.items(), 1):
                filling.press(form, f"{name}:add") if number > len(self.value(path)) else None
                filling.fill(form, f"{name}[{number}].name", key)
                filling.fill(form, f"{name}[{number}].value", item)
        else:
            self.single(editor, name, value)

    def items(self, path, field, value):
        for index, item in enumerate(value):
            if index >= len(self.value(path)):
                filling.press(self.form, f"{format_path(path)}:add")
            editor = self.editor((*path, index))
            if not field.item_parts:
                self.single(editor.editors[0], format_path((*path, index)), item)
                continue
            if isinstance(editor, lists.PartItem) and editor.more.isVisible():
                filling.press(self.form, f"{editor.place.name}:more")
            self.part((*path, index), item)

    def single(self, editor, name, value):
        if isinstance(editor, choices.Tick):
            filling.press(self.form, name)
        elif isinstance(editor, choices.Days):
            for day in set(value) ^ set(editor.place.value):
                filling.press(self.form, f"{name}:{day}")
        elif isinstance(editor, queue_rule.QueueRuleEditor):
            filling.pick(self.form, name, "Maximum" if value.endswith(" DESC") else "Minimum")
            filling.fill(self.form, f"{name}[1]", value.removeprefix("ORDER BY ").removesuffix(" DESC"))
        elif isinstance(editor, choices.TimeUnitChoice):
            with driving.answering("Keep the numbers"):
                filling.pick(self.form, name, value.capitalize())
        elif isinstance(editor, choices.Choice):
            filling.pick(self.form, name, next(text for text, entry in editor.box.entries if entry == value))
        else:
            filling.fill(
                self.form, name, ", ".join(value) if isinstance(value, tuple) else "" if value is None else value
            )


def main():
    with scratch_window() as window:
        for example in examples():
            rebuild(window, example)
            rebuilt = meaning(window.document.model)
            assert rebuilt == meaning(example), [one for one in rebuilt[1] if one not in meaning(example)[1]]
            print(f"{example.name}: {window.document.undo_stack.count()} edits")
            if folder := sys.argv[1:]:
                QTest.qWait(200)
                window.grab().save(str(Path(folder[0], f"{example.name}.png")))


if __name__ == "__main__":
    main()
