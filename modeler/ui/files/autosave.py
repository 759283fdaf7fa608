"""Keeps a copy of unsaved work, and offers it after a crash.

Each window has a copy and a lock of its own. A copy whose lock's process is gone was left by a crash.
"""

import json
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from platformdirs import user_state_path
from PySide6.QtCore import QLockFile, QObject

from modeler.atomic_write import write_atomically
from modeler.model.model import FORMAT
from modeler.model.problems import ModelError
from modeler.model.storage.reading import from_data
from modeler.ui.shell.window import Window
from modeler.ui.widgets.messages import ask
from modeler.ui.widgets.timers import delayed

DELAY_MS = 3000


def state_folder() -> Path:
    """Where recovery copies and the log are. The environment variable MODELER_STATE chooses another."""
    folder = Path(os.environ.get("MODELER_STATE") or user_state_path("process-modeler", appauthor=False))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _lock_of(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # Age says nothing: a window may be open for weeks.
    return lock


class Autosave(QObject):
    """Writes a recovery copy of a window's model shortly after an edit, and deletes it on saving or closing."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self._held: tuple[Path, QLockFile] | None = None
        self._timer = delayed(self, DELAY_MS, self.save)
        self._document.changed.connect(self._schedule)
        self._document.file_changed.connect(self._schedule)
        self._document.draft_changed.connect(self._schedule)
        window.closing.connect(self._discard)

    def _schedule(self) -> None:
        if not self._document.has_unsaved_work:
            self._discard()
        elif not self._timer.isActive():  # Edits in a row must not put it off.
            self._timer.start()

    def save(self) -> bool:
        document = self._document
        # With all defaults written out, which is fifty times as quick as leaving them out.
        model = msgspec.json.encode(document.latest_base, enc_hook=dict)
        model = model.replace(b"{", b'{"format":%d,' % FORMAT, 1)
        places = {name: place and str(place) for name, place in (("path", document.path), ("folder", document.folder))}
        about = json.dumps({"title": document.title, **places}).encode()
        try:
            if self._held is None:
                copy = state_folder() / f"{uuid.uuid4().hex}.unsaved"
                self._held = copy, _lock_of(copy)
                self._held[1].tryLock(0)
            write_atomically(self._held[0], about + b"\n" + model)
        except OSError as error:
            self._window.tell(f"No recovery copy could be kept: {error.strerror or error}. Save your work soon.")
            self._timer.start()  # The next edit may be a long time in coming.
            return False
        return True

    def _discard(self) -> None:
        self._timer.stop()
        if self._held:
            (copy, lock), self._held = self._held, None
            with suppress(OSError):
                copy.unlink()
            lock.unlock()


def _abandoned() -> Iterator[Path]:
    """The recovery copies that crashes left. Each is locked while it is handled, so only one program offers it."""
    with suppress(OSError):
        for copy in sorted(state_folder().glob("*.unsaved"), key=lambda path: -path.stat().st_mtime):
            if (lock := _lock_of(copy)).tryLock(0):
                yield copy
                lock.unlock()


def offer_recovery(window: Window, new_window: Callable[[], Window]) -> None:
    """Offers each copy that a crash left. It is opened in this window if that is empty, else in a new one."""
    for copy in _abandoned():
        try:
            about, data = map(json.loads, copy.read_bytes().split(b"\n", 1))
            title, path, folder = about["title"], *(about[key] and Path(about[key]) for key in ("path", "folder"))
            model, written = from_data(data), copy.stat().st_mtime
        except (OSError, ValueError, KeyError, TypeError, RecursionError, ModelError):
            window.tell(f"The recovery copy {copy} cannot be read.")
            continue
        headline = f"Process Modeler closed while {title} had unsaved changes."
        when = f"They were kept at {datetime.fromtimestamp(written):%H:%M on %d %B %Y}."
        answer = ask(window, headline, when, "Recover", "Discard", cancel="Later")
        if answer == "Recover":
            target = new_window() if window.document.model.by_id or window.document.has_unsaved_work else window
            # A file that was saved again since then must not be replaced by older work.
            is_newer = path and path.is_file() and path.stat().st_mtime > written
            target.replace_model(model, None if is_newer else path, folder, modified=True)
            if not target.part(Autosave).save():
                continue
        if answer:
            copy.unlink(missing_ok=True)


def install(window: Window) -> None:
    Autosave(window)
