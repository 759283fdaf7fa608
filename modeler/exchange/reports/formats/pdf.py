"""The report as PDF, which Qt paints."""

from modeler.analysis.execution.errors import WorkerError
from modeler.exchange.reports.document import Document
from modeler.exchange.reports.painting import painted
from modeler.model.fields import Point


def to_pdf(document: Document, sheet: Point) -> bytes:
    """Raises `WorkerError` if Qt cannot start."""
    if not isinstance(content := painted("pdf", "paint_report", document, sheet), bytes):
        raise WorkerError("The PDF could not be drawn. It needs the same system libraries as the window.")
    return content
