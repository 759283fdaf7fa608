"""A run's results for other people: as a page, a workbook or, from the window, a PDF."""

from pathlib import Path

from modeler.exchange.reports.report import Report, with_run_history
from modeler.model.snapshot import Snapshot
from modeler.model.storage.writing import write_atomically

__all__ = ["Report", "write_report"]


def write_report(snapshot: Snapshot, report: Report, path: Path) -> None:
    """Writes a workbook if the path ends in .xlsx, and otherwise an HTML page. Raises `OSError`."""
    if path.suffix.lower() == ".xlsx":
        from modeler.exchange.reports.workbook import to_xlsx

        write_atomically(path, to_xlsx(report))
    else:
        from modeler.exchange.reports.page import to_html

        write_atomically(path, to_html(with_run_history(report, snapshot)).encode())
