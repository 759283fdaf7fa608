"""Asking for a file to read or write, and the files that were used lately."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from modeler.model.storage.outputs import MODEL_SUFFIX, data_paths, output_fault
from modeler.ui.shell.window import Window
from modeler.ui.widgets.messages import ask

_MOST_RECENT = 10


class Cancelled(Exception):
    """An export was given up, and the user needs no message about it."""


def recent_files() -> list[Path]:
    remembered = QSettings().value("recent", [], list)
    return [Path(name) for name in remembered if Path(name).is_file()] if isinstance(remembered, list) else []


def remember_file(path: Path) -> None:
    others = [str(other) for other in recent_files() if other != path]
    QSettings().setValue("recent", [str(path), *others][:_MOST_RECENT])


def choose_file_to_write(window: Window, title: str, kind: str, suffix: str, name: str = "") -> Path | None:
    """Asks where to save. The name that is offered is by default the model's, and a missing suffix is added."""
    name = "".join(" " if letter in '/\\:*?"<>|' else letter for letter in name or window.document.title)
    dialog = QFileDialog(window, title, str(usual_folder(window)), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name + suffix)
    is_accepted = dialog.exec()
    dialog.deleteLater()
    if not is_accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    is_confirmed = path.suffix.lower() == suffix
    if not is_confirmed:
        path = path.with_name(path.name + suffix)  # Qt takes the end of a name such as "Plan 1.2" for a suffix.
    if not may_write(window, path, is_model=suffix == MODEL_SUFFIX):
        return None
    if is_confirmed or not path.exists():
        return path
    return path if ask(window, f"{path.name} exists already.", "", "Replace", cancel_is_default=True) else None


def may_write(window: Window, path: Path, is_model: bool = False) -> bool:
    """Refuses, and says why, a file that would overwrite the model's data or, unless it is one itself, any model."""
    document = window.document
    fault = output_fault([path], data_paths(document.base, document.folder or Path()), may_replace_model=is_model)
    if fault:
        window.warn(fault)
    return not fault


def choose_file_to_read(parent: QWidget, title: str, kinds: str, folder: Path | None) -> Path | None:
    """Asks which file to open. `kinds` is a filter such as "Tables (*.csv *.xlsx)"."""
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder or Path.home()), f"{kinds};;All files (*)")
    return Path(name) if name else None


def usual_folder(window: Window) -> Path:
    path = window.document.path or next(iter(recent_files()), None)
    return path.parent if path else Path.home()


@contextmanager
def writing(window: Window, path: Path) -> Iterator[None]:
    """Tells the user if the file cannot be written, and ends quietly on `Cancelled`."""
    try:
        yield
    except Cancelled:
        pass
    except OSError as error:
        window.warn(f"Cannot write {path}: {error.strerror or error}.")


def export(window: Window, title: str, kind: str, suffix: str, write: Callable[[Path], object]) -> None:
    """Asks where, writes, and says how it went."""
    if path := choose_file_to_write(window, title, kind, suffix):
        with writing(window, path):
            write(path)
            window.tell(f"Exported {path}")
