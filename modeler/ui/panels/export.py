"""Copying and exporting what a panel shows."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol, TypeVar

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QCursor, QGuiApplication, QImage, QImageWriter
from PySide6.QtWidgets import QMenu, QProgressDialog, QWidget

from modeler.atomic_write import write_atomically
from modeler.tables.writing import safe_row, write_csv
from modeler.ui.files.file_dialogs import Cancelled, export
from modeler.ui.run import Runner
from modeler.ui.shell.menus import context_menu
from modeler.ui.shell.window import Window
from modeler.ui.widgets.icons import icon

T = TypeVar("T")
Cell = str | float | None
Rows = Callable[[], Iterable[Sequence[Cell]]]
"""A function that returns the rows of a table, the headings first."""

_ROWS_AT_ONCE = 2000


def with_progress(parent: QWidget, items: Sequence[T]) -> Iterator[T]:
    """Yields the items. If there are many, it pauses the run and shows a progress dialog that can cancel."""
    if len(items) <= _ROWS_AT_ONCE:
        yield from items
        return
    _window_of(parent).part(Runner).pause()  # The dialog lets it go on, and the rows would be of different moments.
    dialog = QProgressDialog(f"Working out {len(items):,} rows…", "Cancel", 0, len(items), parent)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setMinimumDuration(300)
    try:
        for start in range(0, len(items), _ROWS_AT_ONCE):
            dialog.setValue(start)
            if dialog.wasCanceled():
                raise Cancelled
            yield from items[start : start + _ROWS_AT_ONCE]
    finally:
        dialog.reset()
        dialog.deleteLater()


def copy_rows(rows: Iterable[Sequence[Cell]]) -> None:
    text = io.StringIO()
    with suppress(Cancelled):
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(safe_row, rows))
        QGuiApplication.clipboard().setText(text.getvalue())


class Slide(Protocol):
    """A chart at the size of a slide."""

    def image(self) -> QImage: ...

    def svg(self) -> str: ...


def add_exports(menu: QMenu, widget: QWidget, rows: Rows, slide: Slide | None = None) -> None:
    """Adds menu entries that copy or export the widget's numbers, or a picture: the slide, or else the widget."""

    def image() -> QImage:
        return slide.image() if slide else widget.grab().toImage()

    def save_drawing(path: Path) -> None:
        write_atomically(path, slide.svg().encode() if slide else b"")

    def save_image(path: Path) -> None:
        if not QImageWriter(buffer := QBuffer(), b"PNG").write(image()):
            raise OSError("the picture cannot be made")
        write_atomically(path, bytes(buffer.data().data()))

    def save_table(path: Path) -> None:
        write_csv(path, rows())

    menu.addAction(icon("copy"), "Copy the data", lambda: copy_rows(rows()))
    menu.addAction("Copy as an image", lambda: QGuiApplication.clipboard().setImage(image()))
    menu.addSeparator()
    menu.addAction(icon("export"), "Export as CSV…", lambda: _export(widget, "CSV table", ".csv", save_table))
    png = "Export as PNG…" if slide else "Export as an image…"
    menu.addAction(png, lambda: _export(widget, "PNG image", ".png", save_image))
    if slide:
        menu.addAction("Export as SVG…", lambda: _export(widget, "SVG drawing", ".svg", save_drawing))


def _export(widget: QWidget, kind: str, suffix: str, write: Callable[[Path], object]) -> None:
    export(_window_of(widget), "Export", kind, suffix, write)


def _window_of(widget: QWidget) -> Window:
    """The main window that a widget belongs to. Qt's `window()` would stop at a dock that floats."""
    while not isinstance(widget, Window):
        widget = widget.parentWidget()
    return widget


def show_menu(widget: QWidget, fill: Callable[[QMenu], object]) -> None:
    """Opens a menu at the pointer. It doesn't block, so the run goes on behind it."""
    fill(menu := context_menu(widget))
    menu.popup(QCursor.pos())
