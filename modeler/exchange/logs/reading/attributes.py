"""Finds the columns of a log that describe its cases."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from modeler.exchange.logs.log import DAYS_TO, Floats
from modeler.exchange.logs.reading.names import Coded, coded_exactly, first_rows
from modeler.exchange.logs.reading.time_columns import time_column
from modeler.tables.days import DAY
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.sheet import Sheet

CASE_PREFIX = re.compile(r"^(case:|\(case\) ?|label:)", re.IGNORECASE)
"""What mining tools, and a run's own log, put before the heading of a case's attribute."""
DUE = re.compile(r"\b(due|deadline|target|promised)")
"""What the heading of a due date has in it."""

_MOST = 60
_VARYING = 0.01
"""The share of cases in which an attribute may have more than one value."""


def case_attributes(
    sheet: Sheet, headings: Iterable[str], case: Coded, arrivals: Floats
) -> dict[str, Floats | NDArray[np.object_]]:
    """The value in each case of those columns that have only one. Times are left out, as is the variant of a route.

    A due date becomes the days from the case's entry in `arrivals`, which are seconds since 1970, or NaN.
    """
    found: dict[str, Floats | NDArray[np.object_]] = {}
    count = len(case.names)
    for heading in list(headings)[:_MOST]:
        name, kind = CASE_PREFIX.sub("", heading), sheet.kind(heading)
        is_due = kind == "dates" and bool(DUE.search(heading_key(heading)))
        if name in found or name.lower().startswith("variant") or (kind in ("dates", "clock") and not is_due):
            continue
        values = coded_exactly(sheet.columns[heading])
        filled = np.flatnonzero((values.indexes >= 0) & (case.indexes >= 0))
        cases, given = case.indexes[filled], values.indexes[filled]
        of_case = np.append(given, -1)[first_rows(cases, count)]
        if len(filled) and len(np.unique(cases[given != of_case[cases]])) <= _VARYING * count:
            if is_due:
                found[DAYS_TO + name] = ((_dates(sheet, heading, values.names)[of_case] - arrivals) / DAY).round(6)
            else:
                found[name] = _typed(sheet, heading, values.names)[of_case]
    return found


def _dates(sheet: Sheet, heading: str, cells: list[str]) -> Floats:
    """The distinct cells as seconds since 1970, followed by NaN for none. All are NaN if they are ambiguous."""
    try:
        return np.append(time_column(sheet.column(heading).with_cells(heading, cells), heading).seconds, np.nan)
    except TableError:
        return np.full(len(cells) + 1, np.nan)


def _typed(sheet: Sheet, heading: str, cells: list[str]) -> Floats | NDArray[np.object_]:
    """The distinct cells as numbers or else as text, followed by the value for none."""
    try:
        if sheet.kind(heading) == "numbers":
            return np.array([*sheet.column(heading).with_cells(heading, cells).numbers(heading), np.nan])
    except TableError:
        pass
    return np.array([*cells, ""], object)
