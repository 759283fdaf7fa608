"""The File menu: new, open, save and recent files. It also notices when the open file changes on disk."""

import filecmp
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog

from modeler.assets import RESOURCES
from modeler.atomic_write import write_atomically
from modeler.model.edits.presets import NEW_MODEL
from modeler.model.edits.relocating import data_files, relocated, seen_from
from modeler.model.model import Model
from modeler.model.pictures import file_fault, picture_files
from modeler.model.problems import ModelError, Problem
from modeler.model.storage.outputs import MODEL_SUFFIX
from modeler.model.storage.reading import MAX_FILE_BYTES, read_file
from modeler.model.storage.writing import save
from modeler.ui.files.file_dialogs import choose_file_to_write, recent_files, remember_file, usual_folder
from modeler.ui.files.file_watcher import Watcher
from modeler.ui.shell.document import Edit
from modeler.ui.shell.undo_actions import add_undo_and_redo
from modeler.ui.shell.window import Window
from modeler.ui.widgets.messages import as_written, ask

_Key = QKeySequence.StandardKey


class Files(QObject):
    """Opens and saves a window's model, and asks before unsaved work or another program's changes are lost."""

    window_requested = Signal()
    """The user asked for another window, with a new model in it."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self._known_content: object = None
        """What the model's file held when it was last read or written."""
        self._declined_content: object = None
        """What it held when the user last chose not to reload it."""
        self._watcher = Watcher(self)
        self._watcher.changed.connect(self._notice_change)
        self._document.loaded.connect(self._watch)
        self._document.file_changed.connect(self._show_title)
        self._document.changed.connect(self._show_title)

    def new(self) -> None:
        self._window.replace_model(NEW_MODEL)

    def choose_and_open(self) -> None:
        offered = (opener for opener in self._window.openers if opener.title)
        kinds = {opener.title: " ".join(f"*{suffix}" for suffix in opener.suffixes) for opener in offered}
        kinds = {"All that can be opened": " ".join(kinds.values()), **kinds}
        filters = ";;".join(f"{title} ({patterns})" for title, patterns in kinds.items())
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", str(usual_folder(self._window)), filters)
        if name:
            self._window.open_file(Path(name))

    def open(self, path: Path) -> None:
        if self.may_discard():
            self._read(path.absolute())

    def save(self) -> bool:
        self._window.flushing.emit()
        path = self._document.path
        if path is None:
            return self.save_as()
        if _content_of(path) not in (self._known_content, None):
            headline = f"{path.name} has been changed by another program."
            answer = ask(self._window, headline, "Replacing it loses those changes.", "Save as…", "Replace")
            if answer != "Replace":
                return answer is not None and self.save_as()
        return self.save_to(path)

    def save_as(self) -> bool:
        self._window.flushing.emit()
        path = choose_file_to_write(self._window, "Save as", "Process models", MODEL_SUFFIX)
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        try:
            relocate = self._relocation(path.parent)
            save(relocate(self._document.base), path)
        except OSError as error:
            advice = "Your model is still open and any earlier file is as it was. Try Save as, in another place."
            self._window.warn(f"Cannot save {path}: {error.strerror or error}.", advice)
            return False
        if path.parent != self._document.folder:
            self._document.rewrite_history(relocate, path.parent)
        self._document.mark_saved(path)
        self._watch()
        self._window.tell(f"Saved {path}")
        return True

    def _relocation(self, folder: Path) -> Edit:
        """The edit that names files from `folder`. Pictures, and an example's data files, are copied there."""
        old = self._document.folder or Path()
        copied = set() if old == folder and self._document.path else _copy_pictures(self._document.base, old, folder)
        for _, _, name in data_files(self._document.base) if old.is_relative_to(RESOURCES) else ():
            if name == Path(name).name and (old / name).is_file() and not (folder / name).exists():
                write_atomically(folder / name, (old / name).read_bytes())
                copied.add(name)

        def new_name(name: str) -> str:
            if name in copied:
                return Path(name).name
            is_far_away = Path(name).is_absolute() and not Path(name).is_relative_to(folder)
            return name if old == folder or is_far_away else seen_from(folder, old / name)

        return partial(relocated, new_name=new_name)

    def may_discard(self) -> bool:
        self._window.flushing.emit()
        if self._document.latest_model != self._document.model:  # The desktop can send a file at any time.
            self._window.tell("Close the dialog first. It has changes that would be lost.")
            return False
        if not self._document.is_modified:
            return True
        headline = f"Save the changes to {self._document.title}?"
        answer = ask(self._window, headline, "Otherwise they are lost.", "Save", "Don't save")
        return answer == "Don't save" or (answer == "Save" and self.save())

    def _read(self, path: Path) -> None:
        try:
            model, problems = read_file(path)
        except ModelError as error:
            self._window.warn(str(error))
            return
        self._document.undo_stack.setClean()
        # Saving over a file that was read only in part would lose the rest, so that opens as a copy.
        self._window.replace_model(model, None if problems else path, path.parent, modified=bool(problems))
        if problems:
            headline = f"Parts of {path.name} could not be read. The rest is open as a copy, and the file is unchanged."
            self._list_problems(headline, problems)

    def _reload(self, path: Path) -> None:
        """Replaces the model with the file's, as one step that can be undone."""
        try:
            model, problems = read_file(path)
        except ModelError as error:
            self._window.warn(str(error))
            return
        self._document.edit("Reload", lambda _: model)
        if problems:  # The file's content stays unknown, so saving asks before it replaces what was not read.
            self._document.undo_stack.resetClean()
            self._list_problems(f"Parts of {path.name} could not be read. The rest has been reloaded.", problems)
        else:
            self._document.mark_saved(path)
            self._watch()
            self._window.tell(f"Reloaded {path.name}. Undo brings back what you had.")

    def _list_problems(self, headline: str, problems: Sequence[Problem]) -> None:
        lines = [str(problem) for problem in problems]
        self._window.warn(headline, "\n".join(lines[:8]), "\n".join(lines) if lines[8:] else "")

    def _watch(self) -> None:
        path = self._document.path
        self._known_content, self._declined_content = path and _content_of(path), None
        self._watcher.watch([path] if path else [])
        if path:
            remember_file(path)

    def _notice_change(self) -> None:
        path = self._document.path
        if path is None or (content := _content_of(path)) == self._known_content:
            return
        if content is None:
            self._document.undo_stack.resetClean()
            self._window.tell(f"{path.name} has been moved or deleted. Save to write it again.")
            return
        if content == self._declined_content:
            return
        self._window.flushing.emit()
        headline = f"{path.name} has been changed by another program."
        text = "Reloading replaces the model in this window. Undo brings it back."
        answer = ask(self._window, headline, text, "Reload", cancel="Keep mine", cancel_is_default=True)
        if path != self._document.path:  # The desktop has sent another file meanwhile.
            return
        self._declined_content = content
        self._document.undo_stack.resetClean()
        if answer:
            self._reload(path)

    def _show_title(self) -> None:
        self._window.setWindowTitle(f"{self._document.title.replace('[*]', '')}[*] – Process Modeler")
        self._window.setWindowModified(self._document.is_modified)


def _copy_pictures(model: Model, old: Path, folder: Path) -> set[str]:
    """Copies pictures to a folder, unless another file has the name there. Returns the names of those that it has."""
    copied = set()
    for _, _, name in picture_files(model):
        source, copy = old / name, folder / Path(name).name
        if not file_fault(source):
            with suppress(OSError):  # The picture is then named where it is.
                if not os.path.lexists(copy):
                    write_atomically(copy, source.read_bytes())
                if filecmp.cmp(source, copy, shallow=False):
                    copied.add(name)
    return copied


def _content_of(path: Path) -> object:
    """What a file holds, for comparing: its JSON without the spacing, or else its bytes. None if it cannot be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError:
        return None
    try:
        return json.dumps(json.loads(content))
    except (ValueError, RecursionError):
        return content


def _list_recent(window: Window) -> None:
    menu = window.menus.menu("File/Open recent")
    menu.clear()
    for path in recent_files():
        menu.addAction(as_written(f"{path.name}   ({path.parent})"), partial(window.open_file, path))
    if menu.isEmpty():
        menu.addAction("No recent files").setEnabled(False)


def install(window: Window) -> None:
    files, add = Files(window), partial(window.add_action, "File")
    window.may_discard = files.may_discard
    window.add_opener("Process models", [MODEL_SUFFIX], files.open)
    add("&New model", files.new, icon="new", shortcut=_Key.New, group=10)
    add("New &window", files.window_requested.emit, shortcut="Ctrl+Shift+N", group=10)
    opening = add("&Open…", files.choose_and_open, icon="open", shortcut=_Key.Open, group=10)
    window.menus.menu("File/Open recent", group=10).aboutToShow.connect(partial(_list_recent, window))
    saving = add("&Save", files.save, icon="save", shortcut=_Key.Save, group=20)
    add("Save &as…", files.save_as, shortcut="Ctrl+Shift+S", group=20)
    window.menus.menu("File/Import", group=30)
    window.menus.menu("File/Export", group=30)
    add("&Close window", window.close, shortcut="Ctrl+W", group=90)
    add("&Quit", QApplication.closeAllWindows, shortcut="Ctrl+Q", group=90)

    window.add_toolbar("File").addActions([opening, saving, *add_undo_and_redo(window)])
    window.document.load(NEW_MODEL)
