"""Writes a report in each format. A format's library is imported only when it is asked for."""

import locale
import re
from dataclasses import replace

from modeler.exchange.reports.content import compose
from modeler.exchange.reports.document import Document
from modeler.exchange.reports.report import Report
from modeler.model.fields import Point

_A4, _LETTER = (595, 842), (612, 792)


def report_content(report: Report, suffix: str) -> bytes:
    """The content of a report's file, for one of the suffixes in `FORMATS`. Raises `WorkerError`."""
    if suffix.lower() == ".xlsx":
        from modeler.exchange.reports.formats.workbook import to_xlsx

        return to_xlsx(report, compose(replace(report, snapshot=None)))  # A workbook has no pictures.
    return document_content(compose(report), suffix)


def document_content(document: Document, suffix: str) -> bytes:
    """The content of a document's file, for one of the suffixes in `DOCUMENT_FORMATS`. Raises `WorkerError`."""
    match suffix.lower():
        case ".pptx":
            from modeler.exchange.reports.formats.slides import to_pptx

            return to_pptx(document)
        case ".docx":
            from modeler.exchange.reports.formats.word import to_docx

            return to_docx(document, _sheet())
        case ".pdf":
            from modeler.exchange.reports.formats.pdf import to_pdf

            return to_pdf(document, _sheet())
    from modeler.exchange.reports.formats.page import to_html

    return to_html(document).encode()


def _sheet() -> Point:
    """The size of the paper that is usual in the user's country, in points."""
    return _LETTER if re.search(r"_(US|CA|MX|United States|Canada|Mexico)", locale.setlocale(locale.LC_CTYPE)) else _A4
