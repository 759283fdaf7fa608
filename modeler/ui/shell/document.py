"""The open model, with its undo history, selection, page and problems. Every part of the window watches this."""

from collections.abc import Callable, Iterable
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QUndoCommand, QUndoStack

from modeler.diagram.layout import lay_out
from modeler.model.checks import check
from modeler.model.checks.scenarios import clash_problems
from modeler.model.data.loader import Data, load_data
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.flows import Flow
from modeler.model.model import Model
from modeler.model.problems import Problem
from modeler.model.rows.expansion import Expansion, expand
from modeler.model.scenarios.editing import Editing, editing, scenario_named
from modeler.ui.tasks.data_reader import reader
from modeler.ui.widgets.messages import as_written
from modeler.ui.widgets.timers import delayed

Edit = Callable[[Model], Model]

_LEAST_CHECK_DELAY_MS = 60


class Document(QObject):
    """The open model, with its file, undo history, selection, current page and problems. Change it with `edit`."""

    changed = Signal()
    """`model` was replaced by an edit, undo, redo, `show_scenario` or `load`. The selection and page already fit it."""
    loaded = Signal()
    """Another model was opened. Comes just before its `changed`."""
    saved = Signal()
    """The model is now as in its file, which may be another than before."""
    file_changed = Signal()
    """`path` or `is_modified` changed."""
    draft_changed = Signal()
    """The copy that a dialog is editing has changed, or the dialog has closed. See `latest_model`."""
    selection_changed = Signal()
    page_changed = Signal()
    problems_changed = Signal()
    """The check has run, a moment after the last change, and `problems` and `data` are fresh."""
    dialog_requested = Signal(object, object)
    """Emit with an element's id (None for the model itself) and a field path (may be empty) to open its dialog."""
    fields_requested = Signal()
    """The user wants to go on typing in the selection's fields, after its name."""
    revealed = Signal(str)
    """The element with this id should be scrolled into view."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.model = Model()
        """What is on show and is edited: the whole model, or the variant of one of its scenarios."""
        self._within: Editing | None = None
        """Set while that is a variant."""
        self.path: Path | None = None
        self.folder: Path | None = None
        """What the model's data files are relative to. An unsaved example or import has one too."""
        self.selection: tuple[str, ...] = ()
        """The ids of the selected elements, with or without a shape."""
        self.page: str | None = None
        """The name of the process on show, as in `Shape.page`. None is the main page."""
        self.problems: list[Problem] = []
        self.data = Data()
        self._expanded: tuple[Model, Data, Expansion] | None = None
        self._draft: Document | None = None
        self.undo_stack = QUndoStack(self)
        self.undo_stack.cleanChanged.connect(self.file_changed)
        self._check_timer = delayed(self, _LEAST_CHECK_DELAY_MS, self._check_when_idle)
        reader.finished.connect(self._take_data)

    @property
    def expansion(self) -> Expansion:
        """The model with an element for each row of a `for_each`, as far as its files have been read."""
        if self._expanded is None or self._expanded[0] is not self.model or self._expanded[1] is not self.data:
            self._expanded = self.model, self.data, expand(self.model, self.data)
        return self._expanded[2]

    @property
    def _editing(self) -> Editing:
        return self._within or Editing(self.model, None, self.model)

    @property
    def base(self) -> Model:
        """The whole model with its scenarios, as it is saved."""
        return self._editing.base

    @property
    def scenario(self) -> str | None:
        """The name of the scenario that is being edited. None is the base."""
        return self._editing.scenario

    @property
    def latest_base(self) -> Model:
        """The whole model, with the changes of `latest_model`."""
        return self._editing.edited(self.latest_model).base if self._draft else self.base

    @property
    def is_modified(self) -> bool:
        return not self.undo_stack.isClean()

    @property
    def latest_model(self) -> Model:
        """The model with the changes that have been made in open dialogs, and that OK is yet to apply."""
        return self._draft.latest_model if self._draft else self.model

    @property
    def has_unsaved_work(self) -> bool:
        return self.is_modified or self.latest_model != self.model

    @property
    def title(self) -> str:
        return self.path.stem if self.path else self.base.name or "Untitled"

    @property
    def selected(self) -> list[Element]:
        return [self.model.by_id[element_id] for element_id in self.selection]

    def load(self, model: Model, path: Path | None = None, folder: Path | None = None, modified: bool = False) -> None:
        """Replaces the model without asking. `Window.replace_model` asks about unsaved work first."""
        self.model, self.path, self.folder = lay_out(model), path, path.parent if path else folder
        self._within = None
        self.selection, self.page, self.problems, self.data = (), None, [], Data()
        self.undo_stack.clear()
        # Clearing does nothing to a stack that is empty, not even if it is marked as unsaved.
        self.undo_stack.resetClean() if modified else self.undo_stack.setClean()
        for signal in (self.loaded, self.changed, self.page_changed, self.selection_changed, self.file_changed):
            signal.emit()
        self._check_timer.start(_LEAST_CHECK_DELAY_MS)

    def track_draft(self, draft: "Document") -> None:
        """Counts the changes to a dialog's copy of this document as unsaved work, until `drop_draft`."""
        self._draft = draft
        draft.changed.connect(self.draft_changed)
        draft.draft_changed.connect(self.draft_changed)

    def drop_draft(self) -> None:
        self._draft = None
        self.draft_changed.emit()

    def mark_saved(self, path: Path) -> None:
        self.path, self.folder = path, path.parent
        self.undo_stack.setClean()
        self.file_changed.emit()
        self.saved.emit()
        self._check_timer.start()

    def rewrite_history(self, change: Edit, folder: Path) -> None:
        """Moves to another folder, with a change that no undo may take back."""
        self.folder = folder
        for step in map(self.undo_stack.command, range(self.undo_stack.count())):
            assert isinstance(step, _Step)
            step.rewrite(change)
        if (base := change(self.base)) != self.base:
            self._show(_laid_out(base, self.scenario), self.selection, self._page_id)

    def edit(self, title: str, change: Edit, select: Iterable[str] | None = None, merge: object = None) -> None:
        """Makes one undo step, unless nothing changes. Shapes that come without a position are given one.

        `select` is the selection afterwards. Edits in a row with an equal `merge` key become one step.
        """
        model = change(self.model)
        if model != self.model:
            selection = self.selection if select is None else tuple(select)
            self.undo_stack.push(_Step(self, title, self._editing.edited(lay_out(model)), selection, merge))

    def edit_base(self, title: str, change: Edit, scenario: str | None) -> None:
        """Makes one undo step of the whole model, whatever is on show, and then shows that scenario."""
        if (base := change(self.base)) != self.base:
            self.undo_stack.push(_Step(self, title, _laid_out(lay_out(base), scenario), self.selection, None))

    def show_scenario(self, name: str | None) -> None:
        """Has `model` and all edits be those of a scenario or, with None, of the base."""
        if name != self.scenario:
            self._show(_laid_out(self.base, name), self.selection, self._page_id)

    def select(self, ids: Iterable[str]) -> None:
        selection = self._existing(ids)
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def show_page(self, page: str | None) -> None:
        if page != self.page:
            self.page = page
            self.page_changed.emit()
            self.select(())

    def reveal(self, element_id: str) -> None:
        """Selects an element, turns to its page and scrolls to it."""
        element_id = self.expansion.declared_id(element_id)
        element = self.model.by_id.get(element_id)
        shape = self.model.by_name.get(element.from_) if isinstance(element, Flow) else element
        if isinstance(shape, Shape):
            self.show_page(shape.page)
        if element:
            self.select([element_id])
            self.revealed.emit(element_id)

    def check_now(self) -> list[Problem]:
        """Brings `problems` up to date at once, for whoever cannot wait or knows that a data file has changed."""
        self._check_timer.stop()
        began = perf_counter()
        self.data = load_data(self.model, self.folder, quickly=True)
        if self.data.unread:
            reader.start(self.data.unread[0])
        self.problems = check(self.model, self.data)
        if self.scenario is not None:
            self.problems += clash_problems(self.base, scenario_named(self.base, self.scenario))
        # A large model is checked only in a longer pause, so that the check never holds up a run of edits.
        self._check_timer.setInterval(min(1500, _LEAST_CHECK_DELAY_MS + int(4000 * (perf_counter() - began))))
        self.problems_changed.emit()
        return self.problems

    def check_if_due(self) -> list[Problem]:
        return self.check_now() if self._check_timer.isActive() else self.problems

    def _take_data(self) -> None:
        if self.data.unread:
            self.check_now()

    def _check_when_idle(self) -> None:
        is_slow = self._check_timer.interval() > 3 * _LEAST_CHECK_DELAY_MS
        if is_slow and QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._check_timer.start()
        else:
            self.check_now()

    def _existing(self, ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(element_id for element_id in dict.fromkeys(ids) if element_id in self.model.by_id)

    @property
    def _page_id(self) -> str | None:
        return next((process.id for process in self.model.processes if process.name == self.page), None)

    def _show(self, state: Editing, selection: tuple[str, ...], page_id: str | None) -> None:
        old_selection, old_page = self.selection, self.page
        model = self.model = state.model
        self._within = None if state.scenario is None else state
        self.selection = self._existing(selection)
        self.page = next((process.name for process in model.processes if process.id == page_id), None)
        self.changed.emit()
        if self.page != old_page:
            self.page_changed.emit()
        if self.selection != old_selection:
            self.selection_changed.emit()
        self._check_timer.start()


def _laid_out(base: Model, scenario: str | None) -> Editing:
    state = editing(base, scenario)
    return state if state.scenario is None else state._replace(model=lay_out(state.model))


class _Step(QUndoCommand):
    """One undoable edit, as the models before and after it. They share most of their parts, so this costs little."""

    def __init__(
        self, document: Document, title: str, state: Editing, selection: tuple[str, ...], merge: object
    ) -> None:
        super().__init__(as_written(title))
        self._document, self._merge = document, merge
        self._before, self._after = (document._editing, document.selection), (state, selection)
        self._page_id = document._page_id

    def redo(self) -> None:
        self._document._show(*self._after, self._page_id)

    def undo(self) -> None:
        self._document._show(*self._before, self._page_id)

    def rewrite(self, change: Edit) -> None:
        self._before, self._after = (
            (_laid_out(change(state.base), state.scenario), selection)
            for state, selection in (self._before, self._after)
        )

    def id(self) -> int:
        return -1 if self._merge is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if (
            isinstance(other, _Step)
            and other._merge == self._merge
            and other._before[0].scenario == self._after[0].scenario
        ):
            self._after = other._after
            self.setObsolete(self._after[0].base == self._before[0].base)
            return True
        return False
