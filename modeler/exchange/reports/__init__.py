"""A run's results for other people: as a page, a workbook or, from the window, a PDF."""

from modeler.exchange.reports.report import Report, with_run_history
from modeler.model.snapshot import Snapshot

__all__ = ["Report", "report_content"]


def report_content(snapshot: Snapshot, report: Report, suffix: str) -> bytes:
    """The content of a report's file: a workbook for the suffix .xlsx, and otherwise an HTML page."""
    if suffix.lower() == ".xlsx":
        from modeler.exchange.reports.workbook import to_xlsx

        return to_xlsx(report)
    from modeler.exchange.reports.page import to_html

    return to_html(with_run_history(report, snapshot)).encode()
