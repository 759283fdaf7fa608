"""A run's results for other people: as a page, a workbook or, from the window, a PDF."""

from collections.abc import Sequence
from pathlib import Path

from modeler.engine.reporting.results import Results
from modeler.exchange.reports.report import Report, course_of_first_replication
from modeler.model.snapshot import Snapshot
from modeler.model.writing import write_atomically


def write_reports(snapshot: Snapshot, results: Results, each: Sequence[Results], paths: list[Path]) -> None:
    """Each by its suffix, .xlsx or else HTML. Raises `OSError`."""
    for path in paths:
        if path.suffix.lower() == ".xlsx":
            from modeler.exchange.reports.workbook import to_xlsx

            write_atomically(path, to_xlsx(Report(snapshot.model, results, each)))
        else:
            from modeler.exchange.reports.page import to_html

            report = Report(snapshot.model, results, each, course_of_first_replication(snapshot))
            write_atomically(path, to_html(report).encode())
