"""Puts the forms in the window: the dock, the dialogs, and their entries in the menus."""

from functools import partial

from modeler.model.fields import Drawn, Path, fields_of
from modeler.model.model import Model
from modeler.ui.forms.dialog import open_dialog
from modeler.ui.forms.dock import QuickProperties
from modeler.ui.shell.window import Window


def install(window: Window) -> None:
    document, quick = window.document, QuickProperties(window.document)
    window.add_dock("Properties", quick)
    document.dialog_requested.connect(partial(_open, window))
    window.flushing.connect(partial(_flush, window))
    quick.grid_requested.connect(partial(_open_grid, window))

    def open_selected() -> None:
        _open(window, document.selection[0] if document.selection else None, ())

    window.add_action("Model", "&Properties…", open_selected, icon="settings", shortcut="Alt+Return", group=80)
    window.add_action(
        "Model", "Edit in a &grid…", partial(_open_grid, window), icon="table", shortcut="Ctrl+T", group=80
    )
    window.add_action("Model", "&Variables…", partial(_open, window, None, ("variables",)), icon="variable", group=80)
    window.add_action("Model", "&Run settings…", partial(_open, window, None, ("run", "until")), icon="clock", group=80)
    window.add_action("Model", "Model &settings…", partial(_open, window, None, ()), icon="model", group=80)


def _flush(window: Window) -> None:
    if form := window.part(QuickProperties).form:
        form.flush()


def _open(window: Window, element_id: str | None, path: Path) -> None:
    _flush(window)
    has_own_view = element_id is None and any(f.has(Drawn) and (f.name,) == path[:1] for f in fields_of(Model))
    if not has_own_view:
        open_dialog(window, window.document, element_id, path)


def _open_grid(window: Window) -> None:
    from modeler.ui.forms.block_grid import BlockGrid

    _flush(window)
    BlockGrid(window, window.document).open()


def go_to_field(window: Window, element_id: str | None, path: Path) -> None:
    """Selects the element, and puts the cursor in the field: in the dock if it is there, else in the dialog."""
    if element_id is None:
        window.document.select(())
    else:
        window.document.reveal(element_id)
    if path and path[0] not in ("from_", "to", "page", "id") and not window.part(QuickProperties).go_to(path):
        window.document.dialog_requested.emit(element_id, path)
