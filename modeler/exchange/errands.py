"""What the window has another process do, so that it neither stutters nor has to wait. Answers are plain data."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal, NamedTuple

from modeler.analysis.execution.errors import WorkerError
from modeler.diagram.colours import Colours
from modeler.engine.errors import RunError
from modeler.exchange.imported import Imported
from modeler.exchange.logs.columns import USUAL_HEADINGS, LogColumns, guess_columns, require_columns
from modeler.model import data_files
from modeler.model.data_files import TIME, Calendar, EarlyArrivalError
from modeler.model.elements import ReadAs
from modeler.model.fields import Point
from modeler.model.figures import rounded
from modeler.model.problems import ModelError
from modeler.tables.errors import TableError
from modeler.tables.sheet import Sheet

Use = Literal["arrivals", "rates", "table"]

_SHOWN_ROWS, _SHOWN_COLUMNS, _SHOWN_FITS = 100, 200, 8


class Failure(NamedTuple):
    message: str


def serve(pipe: Connection) -> None:
    while True:
        pipe.send(_perform(pipe.recv()))


def _perform(errand: Callable[[], Any]) -> Any:
    try:
        return errand()
    except (ModelError, TableError, RunError, WorkerError) as error:
        return Failure(str(error))
    except OSError as error:
        return Failure(f"{error.filename or 'The file'} cannot be used: {error.strerror or error}.")


class Preview(NamedTuple):
    sheets: tuple[str, ...]
    columns: dict[str, list[str]]
    """Their first cells."""
    row_numbers: list[int]
    summary: str = ""
    fault: str = ""
    found: Any = None
    """What the errand makes of the table, as far as it got."""


@lru_cache(maxsize=1)
def _open(path: Path, how: ReadAs, *expected: str) -> Sheet:
    return data_files.open_sheet(path, how, *expected)


def _preview(path: Path, how: ReadAs, *expected: str) -> tuple[Sheet, Preview]:
    sheet = _open(path, ReadAs(sheet=how.sheet, dates=how.dates, decimal=how.decimal), *expected)
    columns = {heading: list(cells[:_SHOWN_ROWS]) for heading, cells in list(sheet.columns.items())[:_SHOWN_COLUMNS]}
    return sheet, Preview(sheet.sheets, columns, list(sheet.row_numbers[:_SHOWN_ROWS]))


class DataFound(NamedTuple):
    heading: str | None = None
    """Of the times or the counts."""
    times: tuple[str, ...] = ()
    """Of the first rows, on the model's clock."""
    first_day: datetime | None = None
    """Given if the model starts on another."""


def preview_data(path: Path, how: ReadAs, use: Use, calendar: Calendar, unit: str) -> Preview:
    sheet, preview = _preview(path, how, *([TIME] if use == "arrivals" else []), *map(str, how.columns.values()))
    found = DataFound()
    try:
        if use == "arrivals":
            found = DataFound(heading := data_files.time_heading(sheet, how))
            shown = tuple(map(rounded, data_files.times_in(sheet, heading, calendar)[:_SHOWN_ROWS]))
            times = data_files.arrivals_in(sheet, how, calendar).times
            first = min(sheet.dates(heading)) if sheet.kind(heading) == "dates" else calendar.start
            found = DataFound(heading, shown, first if first.date() != calendar.start.date() else None)
            summary = f"{len(times):,} arrivals, from time {rounded(times[0])} to {rounded(times[-1])} {unit}."
        elif use == "rates":
            found = DataFound(data_files.count_heading(sheet, how))
            counts = data_files.counts_in(sheet, how)
            summary = f"{len(counts):,} periods, in which {rounded(sum(counts))} arrivals are expected in all."
        else:
            summary = f"{len(data_files.grid_in(sheet, how).rows):,} rows. The first column names them."
    except TableError as error:
        first_day = error.first if isinstance(error, EarlyArrivalError) else None
        return preview._replace(fault=str(error), found=found._replace(first_day=first_day))
    return preview._replace(summary=summary, found=found)


def preview_log(path: Path, how: ReadAs, chosen: LogColumns | None) -> Preview:
    """What it finds is `LogColumns`, which are guessed unless they are `chosen`."""
    from modeler.exchange.logs.events import read_log

    sheet, preview = _preview(path, how, *USUAL_HEADINGS)
    columns = chosen or guess_columns(sheet, LogColumns())
    try:
        require_columns(sheet, columns)
        cases = read_log(sheet, columns).cases
    except TableError as error:
        return preview._replace(fault=str(error), found=columns)
    activities = {work.activity for case in cases for work in case}
    summary = f"{len(cases):,} cases, with {sum(map(len, cases)):,} events of {len(activities):,} activities."
    return preview._replace(summary=summary, found=columns)


def import_log(path: Path, how: ReadAs, columns: LogColumns) -> Imported:
    from modeler.exchange.logs.comparison import compared
    from modeler.exchange.logs.events import read_log

    return compared(read_log(_preview(path, how, *USUAL_HEADINGS)[0], columns))


def import_diagram(path: Path) -> Imported:
    from modeler.exchange.bpmn.importing import import_bpmn

    return import_bpmn(path)


class FitShown(NamedTuple):
    name: str
    verdict: str
    distance: str
    mean: str
    expression: str
    svg: str


class FitsFound(NamedTuple):
    headings: list[str]
    heading: str
    is_numbers: bool
    fits: list[FitShown]


class FitChoices(NamedTuple):
    heading: str | None
    gaps: bool
    scale: float
    """From the unit of plain numbers to the model's."""
    unit: timedelta


def preview_fits(path: Path, how: ReadAs, choices: FitChoices, size: Point, colours: Colours) -> Preview:
    import numpy as np

    from modeler.analysis.fitting.ranking import POOR_ADVICE, FitError, rank_fits
    from modeler.analysis.fitting.samples import measurable, observations_in
    from modeler.exchange.charts.fits import fit_picture

    sheet, preview = _preview(path, how)
    try:
        headings = measurable(sheet)
        heading = choices.heading if choices.heading in headings else headings[-1]
        preview = preview._replace(found=FitsFound(headings, heading, sheet.kind(heading) == "numbers", []))
        observed = observations_in(sheet, heading, choices.unit, choices.gaps)
        values = np.array(observed.values) * (choices.scale if preview.found.is_numbers else 1)
        fits = rank_fits(values)[:_SHOWN_FITS]
    except (TableError, FitError) as error:
        return preview._replace(fault=str(error))
    for fit in fits:
        figures = f"{fit.distance:.3f}", rounded(fit.mean)
        picture = fit_picture(values, fit, size, colours)
        preview.found.fits.append(FitShown(fit.name, fit.verdict, *figures, fit.expression, picture))
    advice = f" {POOR_ADVICE}" if fits[0].verdict == "poor" else ""
    return preview._replace(summary=observed._replace(values=values.tolist()).summary + advice)
