"""File > Export to pictures, and Print."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence, QPageLayout

from modeler.atomic_write import open_atomically
from modeler.ui.exchange.pictures import export_picture, print_pages
from modeler.ui.files.file_dialogs import export, may_write, writing
from modeler.ui.shell.window import Window
from modeler.ui.widgets.messages import show_modal

_KINDS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}


def _export(window: Window, suffix: str) -> None:
    window.flushing.emit()
    write = partial(export_picture, window.document.model, page=None if suffix == ".pdf" else window.document.page)
    export(window, "Export the diagram", _KINDS[suffix], suffix, write)


def _print(window: Window) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(window.document.title)
    printer.setPageOrientation(QPageLayout.Orientation.Landscape)
    dialog = QPrintDialog(printer, window)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    if not show_modal(dialog):
        return
    if not printer.outputFileName():
        if not print_pages(printer, window.document.model):
            window.warn("The printer cannot be used.")
    elif may_write(window, path := Path(printer.outputFileName())):
        with writing(window, path), open_atomically(path) as file:
            printer.setOutputFileName(str(file.name))
            if not print_pages(printer, window.document.model):
                raise OSError("printing to it failed")


def install(window: Window) -> None:
    for suffix, kind in _KINDS.items():
        window.add_action("File/Export", f"Diagram as {kind}…", partial(_export, window, suffix), group=10)
    printing = partial(_print, window)
    window.add_action("File", "&Print…", printing, icon="print", shortcut=QKeySequence.StandardKey.Print, group=30)
