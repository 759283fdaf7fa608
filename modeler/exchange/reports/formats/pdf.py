"""The report as PDF. Qt paints it in a process of its own, which needs no display and leaves this one free of Qt."""

from functools import partial
from importlib import import_module

from modeler.analysis.execution.child_process import ChildProcess
from modeler.analysis.execution.errors import WorkerError
from modeler.exchange.reports.document import Document
from modeler.exchange.tasks import serve
from modeler.model.fields import Point


def to_pdf(document: Document, sheet: Point) -> bytes:
    """Raises `WorkerError` if Qt cannot start."""
    child = ChildProcess(serve)
    try:
        child.pipe.send(partial(_painted, document, sheet))
        content = child.pipe.recv()
    except (EOFError, OSError):
        content = None
    finally:
        child.stop()
    if not isinstance(content, bytes):
        raise WorkerError("The PDF could not be drawn. It needs the same system libraries as the window.")
    return content


def _painted(document: Document, sheet: Point) -> object:
    return import_module("modeler.ui.exchange.pdf").paint_report(document, sheet)
