"""A field that names a data file."""

from functools import partial
from pathlib import Path

from modeler.model.edits.relocating import seen_from
from modeler.ui.files.file_dialogs import choose_file_to_read
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor
from modeler.ui.forms.editors.text_fields import Line
from modeler.ui.forms.hooks import FILE_TOOLS
from modeler.ui.widgets.controls import column, icon_button, row, text_button

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
TABLES = f"Tables (*{' *'.join(TABLE_SUFFIXES)})"


def as_stored(path: Path, folder: Path | None) -> str:
    """A file's path as the model stores it: relative to the model's folder, if it has one."""
    return seen_from(folder, path) if folder else path.as_posix()


class _PathLine(Line):
    waits_for_finish = True

    def read(self, text: str) -> str:
        return text.strip()


class FileEditor(Editor):
    """The editor for the path of a data file, with buttons to browse and for each of `FILE_TOOLS`."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._line = _PathLine(place)
        self._tools = [text_button(text, f"{place.name}:{text}", partial(self._use, text)) for text in FILE_TOOLS]
        layout, tools = column(self, spacing=2), row(None, *self._tools)
        tools.addStretch()
        layout.addLayout(row(None, self._line, icon_button("open", "Choose a file", f"{place.name}:browse", self._ask)))
        layout.addLayout(tools)
        self.setFocusProxy(self._line)

    def refresh(self) -> None:
        self._line.refresh()
        for tool in self._tools:
            tool.setEnabled(bool(self.place.value))

    def _use(self, text: str) -> None:
        self.place.draft.flush()
        FILE_TOOLS[text](self, self.place)

    def _ask(self) -> None:
        folder = self.place.draft.document.folder
        if chosen := choose_file_to_read(self, "Choose a data file", TABLES, folder):
            self.place.set(as_stored(chosen, folder))
            if FILE_TOOLS:
                self._use(next(iter(FILE_TOOLS)))
