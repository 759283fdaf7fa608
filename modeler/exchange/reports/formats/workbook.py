"""The report as a workbook. Figures are numbers, and names are text even if they look like formulas."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, product, zip_longest
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from modeler.analysis.results.headline import headline
from modeler.analysis.results.overview import overviews
from modeler.diagram.rendering.colours import LIGHT
from modeler.exchange.charts.description import CategoryChart
from modeler.exchange.reports.content.assumptions import assumptions
from modeler.exchange.reports.document import Document, Paragraph
from modeler.exchange.reports.figure import Figure
from modeler.exchange.reports.report import Report
from modeler.model.fields import FigurePath
from modeler.model.figures import (
    figure_at,
    figure_owner,
    figure_paths,
    figure_title,
    figure_unit,
    figure_words,
    is_money,
    is_of_unit,
)
from modeler.model.money import currency_of

_MOST_COLUMNS, _MOST_ROWS = 16_384, 1_048_576
_LONGEST_NAME = 28
"""The name of a worksheet has at most 31 characters, which leaves room for a number."""
_LONGEST_TEXT = 16_383
"""A cell holds 32,767 UTF-16 code units, and a character takes up to two."""

Cell = str | float | tuple[float | None, str] | None
"""The content of a cell. A pair is a figure with its unit."""


def to_xlsx(report: Report, document: Document) -> bytes:
    content, results = io.BytesIO(), report.shown
    units: dict[FigurePath, str] = {}

    def figure(figures: Any, path: FigurePath) -> Cell:
        return figure_at(figures, path), units.get(path) or units.setdefault(path, figure_unit(report.model, path))

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # Rows wait in temporary files, since tens of millions of cells would not fit in memory.
        workbook = Workbook(content, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheets = _Sheets(workbook)
        money = f" ({currency})" if (currency := currency_of(report.model)) else ""
        sheets.add("Summary", ["Report", document.title], _summary(report, document), (26, 90))
        if charts := list(_chart_rows(document)):
            sheets.add(
                "Charts", ["Part", "Chart", "Category", "Series", "Unit", "Value", "±"], charts, (22, 40, 22, 22, 10)
            )
        both = [("", results.statistics), (" ±", results.half_widths)][: 1 + (results.replications > 1)]
        main: list[FigurePath] = []
        for overview in overviews(report.model, results.statistics):
            title, headings, rows = overview.in_own_words(report.model)
            headings = [
                heading + (money if all(is_money(paths[at]) for _, paths in rows) else "")
                for at, heading in enumerate(headings)
            ]
            header = [title, *(heading + suffix for heading in headings for suffix, _ in both)]
            cells = ([name, *(figure(f, p) for p in paths for _, f in both)] for name, paths in rows)
            sheets.add(overview.title, header, cells)
            main += (path for _, paths in rows for path in paths if figure_at(results.statistics, path) is not None)
        every = list(_numbers(results.statistics))
        header = ["Of", "Figure", "Unit", "Value", "95% half-width"][: 3 + len(both)]
        named = ([figure_owner(path), figure_words(path), figure_unit(report.model, path)] for path in every)
        lines = ([*names, *(figure(f, path) for _, f in both)] for names, path in zip(named, every, strict=True))
        sheets.add("All figures", header, lines, (30, 30, 10))
        each = list(map(headline, report.each)) or ([results] if results.replications == 1 else [])
        paths = list(dict.fromkeys([*main, *(path for path in every if not is_of_unit(path))]))
        values = ([number, *(figure(one.statistics, path) for path in paths)] for number, one in enumerate(each, 1))
        sheets.add("Replications", ["Replication", *map(figure_title, paths)], values, (13,))
        if report.comparison:
            _add_records(sheets, "Scenarios", report.comparison.rows())
            _add_records(sheets, "Scenario replications", report.comparison.replication_rows(), (34, 13))
        sheets.add("Assumptions", ["Kind", "Name", "Settings", "Notes"], assumptions(report.model), (14, 34, 70, 60))
        workbook.close()
    return content.getvalue()


def _summary(report: Report, document: Document) -> Iterator[Sequence[Cell]]:
    """What the report rests on, and its sentences."""
    model = report.model
    yield from (("Description", model.description), ("Time unit", model.time_unit), ("Basis", document.subtitle))
    yield from [("Currency", currency)] if (currency := currency_of(model)) else ()
    for section in document.sections:
        told = (item for item in section.items if isinstance(item, Paragraph) and item.style != "note")
        yield from (("Warning" if item.style == "warning" else section.title, item.text) for item in told)


def _chart_rows(document: Document) -> Iterator[Sequence[Cell]]:
    """A row for each bar and cell of the report's charts, as a pivot table takes them."""
    for section in document.sections:
        for chart in (item.chart for item in section.items if isinstance(item, Figure)):
            if isinstance(chart, CategoryChart):
                for series, (at, name) in product(chart.series, enumerate(chart.categories)):
                    numbers = (series.values[at], ""), (series.half_width(at) or None, "")
                    yield section.title, chart.title, name, series.name, chart.unit, *numbers


def _add_records(sheets: "_Sheets", name: str, records: list[dict[str, Any]], widths: Sequence[int] = (34,)) -> None:
    def cell(value: Any) -> Cell:
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return (value, "") if is_number or value is None else str(value)

    if records:
        sheets.add(name, list(records[0]), ([cell(value) for value in record.values()] for record in records), widths)


def _numbers(statistics: dict[str, Any]) -> Iterator[FigurePath]:
    for path in figure_paths(statistics, with_units=True):
        found = figure_at(statistics, path)
        yield from ((*path, measure) for measure in found) if isinstance(found, Mapping) else (path,)


def _lines(cells: Sequence[Cell]) -> Iterable[Sequence[Cell]]:
    """A row as rows of a worksheet. Text that is too long for a cell goes on in the cells below."""
    if not any(isinstance(cell, str) and len(cell) > _LONGEST_TEXT for cell in cells):
        return [cells]
    return zip_longest(*map(_pieces, cells))


def _pieces(cell: Cell) -> Sequence[Cell]:
    if not isinstance(cell, str):
        return [cell]
    return [cell[start : start + _LONGEST_TEXT] for start in range(0, len(cell), _LONGEST_TEXT)]


class _Sheets:
    """Adds tables to a workbook, each on as many worksheets as it needs."""

    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        heading = {"bold": True, "text_wrap": True, "valign": "bottom", "bottom": 1, "bg_color": LIGHT["accent_soft"]}
        self._heading, self._right_heading = map(workbook.add_format, (heading, heading | {"align": "right"}))
        self._text = workbook.add_format({"text_wrap": True, "valign": "top", "align": "left"})
        self._share, self._whole, self._fraction = (
            workbook.add_format({"num_format": code, "valign": "top"}) for code in ("0.0%", "#,##0", "#,##0.000")
        )

    def add(self, name: str, header: list[str], rows: Iterable[Sequence[Cell]], widths: Sequence[int] = (34,)) -> None:
        """Adds a table. `widths` are the widths of the columns that name a row, which come first.

        What does not fit goes on in worksheets called "Name 2" and so on, which repeat those columns and the header.
        """
        name = name if len(name) <= _LONGEST_NAME else name.replace("Service levels", "Service")[:_LONGEST_NAME]
        headings, lines = list(_lines(header)), chain.from_iterable(map(_lines, rows))
        fixed, room = len(widths), _MOST_COLUMNS - len(widths)
        parts = [slice(start, start + room) for start in range(fixed, max(len(header), fixed + 1), room)]

        def split(cells: Sequence[Cell]) -> Iterator[list[Cell]]:
            return ([*cells[:fixed], *cells[part]] for part in parts)

        added, ahead = 0, list(islice(lines, 1))
        while ahead or not added:
            numbers = range(added + 1, (added := added + len(parts)) + 1)
            sheets = [self._workbook.add_worksheet(f"{name} {number}" if number > 1 else name) for number in numbers]
            for row, line in enumerate(headings):
                for sheet, cells in zip(sheets, split(line), strict=True):
                    self._write_headings(sheet, row, cells, widths)
            for row, line in zip(range(len(headings), _MOST_ROWS), chain(ahead, lines), strict=False):
                for sheet, cells in zip(sheets, split(line), strict=True):
                    self._write_cells(sheet, row, cells)
            ahead = list(islice(lines, 1))

    def _write_headings(self, sheet: Worksheet, row: int, cells: Sequence[Cell], widths: Sequence[int]) -> None:
        sheet.freeze_panes(1, 1)
        for column, text in enumerate(cells):
            is_text = column < len(widths)
            sheet.set_column(column, column, widths[column] if is_text else 16)
            sheet.write_string(row, column, text or "", self._heading if is_text else self._right_heading)

    def _write_cells(self, sheet: Worksheet, row: int, cells: Sequence[Cell]) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                sheet.write_string(row, column, cell, self._text)
            elif isinstance(cell, int | float):
                sheet.write_number(row, column, cell, self._text)
            elif cell is not None and cell[0] is not None:
                style = self._share if cell[1] == "%" else self._fraction if cell[0] % 1 else self._whole
                sheet.write_number(row, column, cell[0], style)
