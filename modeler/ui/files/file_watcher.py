"""Notices when files change on disk. As a feature, it checks the model again when one of its data files does."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal
from PySide6.QtWidgets import QApplication

from modeler.model.scenarios.inputs import reads_with_scenarios
from modeler.ui.shell.window import Window
from modeler.ui.widgets.timers import delayed

Stamp = tuple[int, int] | None


def stamp_of(path: Path | None) -> Stamp:
    """A file's modification time and size, which differ once it has changed. None if there is no such file."""
    try:
        return (path.stat().st_mtime_ns, path.stat().st_size) if path else None
    except (OSError, ValueError):
        return None


class Watcher(QObject):
    """Watches some files, and signals once their changes have settled."""

    changed = Signal()
    """One of the files was changed, removed or put back. It waits until no dialog is open."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stamps: dict[Path, Stamp] = {}
        self._system = QFileSystemWatcher(self)
        self._settle = delayed(self, 300, self._look)  # Other programs often write a file in several steps.
        self._system.fileChanged.connect(lambda: self._settle.start())
        self._system.directoryChanged.connect(self._look_soon)

    def watch(self, paths: Iterable[Path]) -> None:
        """Watches these files and no others, for changes from now on."""
        if (stamps := {path: stamp_of(path) for path in paths}) == self._stamps:
            return
        self._stamps = stamps
        if watched := [*self._system.files(), *self._system.directories()]:
            self._system.removePaths(watched)
        # Qt forgets a file that is removed or replaced, so only its folder can tell when it is back.
        if there := {str(place) for path in stamps for place in (path, path.parent) if stamp_of(place)}:
            self._system.addPaths(sorted(there))

    def _look_soon(self) -> None:
        if not self._settle.isActive():  # A busy folder must not put it off.
            self._settle.start()

    def _look(self) -> None:
        if all(stamp_of(path) == stamp for path, stamp in self._stamps.items()):
            return
        if QApplication.activeModalWidget():
            self._settle.start()
        else:
            self.watch(list(self._stamps))
            self.changed.emit()


def install(window: Window) -> None:
    document, watcher = window.document, Watcher(window)

    def watch_data() -> None:
        watcher.watch(read.path for read in reads_with_scenarios(document.base, document.folder).values())

    document.problems_changed.connect(watch_data)
    watcher.changed.connect(document.check_now)
