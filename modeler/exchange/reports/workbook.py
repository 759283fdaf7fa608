"""The report as a workbook. Figures are numbers, and names are text even if they look like formulas."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from xlsxwriter import Workbook

from modeler.analysis.results.overview import overviews
from modeler.diagram.rendering.colours import LIGHT
from modeler.exchange.reports.report import Report
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, figure_owner, figure_paths, figure_title, figure_unit, figure_words

_MOST_COLUMNS, _MOST_ROWS, _MOST_CELLS = 16_383, 1_048_575, 2_000_000

Cell = str | float | tuple[float | None, str] | None
"""The content of a cell. A pair is a figure with its unit."""


def to_xlsx(report: Report) -> bytes:
    content, results = io.BytesIO(), report.results
    units: dict[FigurePath, str] = {}

    def figure(figures: Any, path: FigurePath) -> Cell:
        return figure_at(figures, path), units.get(path) or units.setdefault(path, figure_unit(report.model, path))

    with Workbook(content, {"in_memory": True}) as workbook:
        sheets = _Sheets(workbook)
        notes = [("Description", report.model.description), ("Time unit", report.model.time_unit), *report.facts()]
        sheets.add(
            "Summary",
            ["Model", report.title],
            [*notes, *(("Warning" if warns else "Finding", text) for text, warns in report.findings())],
            (26, 90),
        )
        both = [("", results.statistics), (" ±", results.half_widths)][: 1 + (results.replications > 1)]
        main: list[FigurePath] = []
        for title, headings, rows in overviews(results.statistics):
            header = [title, *(heading + suffix for heading in headings for suffix, _ in both)]
            sheets.add(title, header, ([name, *(figure(f, p) for p in paths for _, f in both)] for name, paths in rows))
            main += (path for _, paths in rows for path in paths if figure_at(results.statistics, path) is not None)
        every = list(_numbers(results.statistics))
        header = ["Of", "Figure", "Unit", "Value", "95% half-width"][: 3 + len(both)]
        named = ([figure_owner(path), figure_words(path), figure_unit(report.model, path)] for path in every)
        lines = ([*names, *(figure(f, path) for _, f in both)] for names, path in zip(named, every, strict=True))
        sheets.add("All figures", header, lines, (30, 30, 10))
        each = report.each or ([results] if results.replications == 1 else [])
        paths = list(dict.fromkeys([*main, *every]))[: min(_MOST_COLUMNS, _MOST_CELLS // max(len(each), 1))]
        values = ([number, *(figure(one.statistics, path) for path in paths)] for number, one in enumerate(each, 1))
        sheets.add("Replications", ["Replication", *map(figure_title, paths)], values, (13,))
        if report.comparison:
            _add_records(sheets, "Scenarios", report.comparison.rows())
            _add_records(sheets, "Scenario replications", report.comparison.replication_rows())
        sheets.add("Assumptions", ["Kind", "Name", "Settings", "Notes"], report.assumptions(), (14, 34, 70, 60))
    return content.getvalue()


def _add_records(sheets: "_Sheets", name: str, records: list[dict[str, Any]]) -> None:
    def cell(value: Any) -> Cell:
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return (value, "") if is_number or value is None else str(value)

    if records:
        sheets.add(name, list(records[0]), ([cell(value) for value in record.values()] for record in records))


def _numbers(statistics: dict[str, Any]) -> Iterator[FigurePath]:
    for path in figure_paths(statistics):
        found = figure_at(statistics, path)
        yield from ((*path, measure) for measure in found) if isinstance(found, Mapping) else (path,)


class _Sheets:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        heading = {"bold": True, "text_wrap": True, "valign": "bottom", "bottom": 1, "bg_color": LIGHT["accent_soft"]}
        self._heading, self._right_heading = map(workbook.add_format, (heading, heading | {"align": "right"}))
        self._text = workbook.add_format({"text_wrap": True, "valign": "top", "align": "left"})
        self._share, self._whole, self._fraction = (
            workbook.add_format({"num_format": code, "valign": "top"}) for code in ("0.0%", "#,##0", "#,##0.000")
        )

    def add(self, name: str, header: list[str], rows: Iterable[Sequence[Cell]], widths: Sequence[int] = (34,)) -> None:
        """Adds a worksheet. `widths` are the widths of the columns of text, which come first."""
        sheet = self._workbook.add_worksheet(name)
        sheet.freeze_panes(1, 1)
        for column, text in enumerate(header):
            is_text = column < len(widths)
            sheet.set_column(column, column, widths[column] if is_text else 16)
            sheet.write_string(0, column, text, self._heading if is_text else self._right_heading)
        for row, cells in zip(range(1, _MOST_ROWS + 1), rows, strict=False):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(row, column, cell, self._text)
                elif isinstance(cell, int | float):
                    sheet.write_number(row, column, cell, self._text)
                elif cell is not None and cell[0] is not None:
                    style = self._share if cell[1] == "%" else self._fraction if cell[0] % 1 else self._whole
                    sheet.write_number(row, column, cell[0], style)
