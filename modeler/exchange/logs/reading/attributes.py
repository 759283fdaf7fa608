"""Finds the columns of a log that describe its cases."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from modeler.exchange.logs.log import Floats
from modeler.exchange.logs.reading.names import Coded, coded_exactly, first_rows
from modeler.tables.errors import TableError
from modeler.tables.sheet import Sheet

CASE_PREFIX = re.compile(r"^(case:|\(case\) ?|label:)", re.IGNORECASE)
"""What mining tools, and a run's own log, put before the heading of a case's attribute."""

_MOST = 60
_VARYING = 0.01
"""The share of cases in which an attribute may have more than one value."""


def case_attributes(sheet: Sheet, headings: Iterable[str], case: Coded) -> dict[str, Floats | NDArray[np.object_]]:
    """The value in each case of those columns that have only one. Times are left out, as is the variant of a route."""
    found: dict[str, Floats | NDArray[np.object_]] = {}
    count = len(case.names)
    for heading in list(headings)[:_MOST]:
        name = CASE_PREFIX.sub("", heading)
        if name in found or name.lower().startswith("variant") or sheet.kind(heading) in ("dates", "clock"):
            continue
        values = coded_exactly(sheet.columns[heading])
        filled = np.flatnonzero((values.indexes >= 0) & (case.indexes >= 0))
        cases, given = case.indexes[filled], values.indexes[filled]
        of_case = np.append(given, -1)[first_rows(cases, count)]
        if len(filled) and len(np.unique(cases[given != of_case[cases]])) <= _VARYING * count:
            found[name] = _typed(sheet, heading, values.names)[of_case]
    return found


def _typed(sheet: Sheet, heading: str, cells: list[str]) -> Floats | NDArray[np.object_]:
    """The distinct cells as numbers or else as text, followed by the value for none."""
    try:
        if sheet.kind(heading) == "numbers":
            return np.array([*sheet.column(heading).with_cells(heading, cells).numbers(heading), np.nan])
    except TableError:
        pass
    return np.array([*cells, ""], object)
