"""A sample of a log's rows, with the tests of headings and cells by which its columns get their roles."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from modeler.exchange.logs.reading.attributes import DUE
from modeler.exchange.logs.reading.time_columns import time_column
from modeler.tables.dates import are_day_numbers
from modeler.tables.days import DURATION_WORDS, first_cells, holds_only_dates
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.numbers import read_numbers, shown_mark
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import kind_as_time

SAMPLE, MANY_NAMES = 3000, 20
HEADINGS = {
    "case": (
        "case:concept:name$",
        "(case|trace)[ :-]?(id|key|no|nr|number|name)?$",
        "trace|(process )?instance|case(?!:)",
        "patient|order|ticket|claim|incident|application|request|job|lot",
    ),
    "activity": (
        "concept:name$",
        r"(\w+:)?activity( ?name)?$",
        "activity|task|step|action|operation",
        "event( name| type)?$",
    ),
    "resource": (
        "org:resource$",
        "resource$",
        r"(resource|employee|emp\b|worker|performer|operator|agent|staff|user|machine|originator)(?!.*(cost|rate|count))",
        "assignee|assigned to|(performed|done|executed|handled|processed|completed|changed|modified|updated) by",
        "technician|tech$|handler",
    ),
    "group": ("org:role$", "role$", "(org:)?group$|(resource )?pool$"),
    "enabled": (r".*\b(enabled?|ready|queued)", "queue (in|entry|start)"),
    "start": ("time:start|start ?time(stamp)?$", ".*(start|begin|from)"),
    "end": ("time:timestamp$", ".*(complete|end|finish|stop)", "time|.*stamp"),
    "duration": (
        r"((activity|task|step|work) ?)?duration|(processing|service|handling|working) ?time",
        r"(time|minutes|mins|hours|seconds) (spent|taken|worked)",
        "elapsed|(run|handle|talk|op|operation) ?time|dauer",
    ),
}
"""What a heading may start with, the surest first. Each list begins with the name that XES gives, if there is one."""
NOT_EVENT_TIMES = re.compile(rf"{DUE.pattern}|\b(plan|expected|birth)")


def kind_of(sheet: Sheet, heading: str) -> str:
    """As `kind_as_time`, but a spreadsheet's day numbers are dates under any heading."""
    kind, cells = kind_as_time(sheet, heading), first_cells(sheet, heading)
    numbers = read_numbers(cells, shown_mark(cells) or "point") if kind == "numbers" else []
    known = [number for number in numbers if number is not None]
    return "dates" if known and are_day_numbers(known) else kind


class ColumnSample:
    """Some rows of a log. `found` has the heading for each role so far, or "" where there is to be none."""

    def __init__(self, sheet: Sheet, found: dict[str, str]) -> None:
        self.sheet, self.found, self.chosen = sheet, found, set(found.values())
        self.seconds = cache(lambda heading: time_column(sheet, heading).seconds)
        """The times in a column. Raises `TableError`."""
        self.distinct = {heading: set(cells) for heading, cells in sheet.columns.items()}
        kinds = {heading: kind_of(sheet, heading) for heading in sheet.columns}
        dates = [heading for heading in sheet.columns if kinds[heading] == "dates"]
        clocks = [heading for heading in sheet.columns if kinds[heading] == "clock"]
        clocks = [heading for heading in clocks if not DURATION_WORDS.search(heading_key(heading))]
        whole_days = [heading for heading in dates if holds_only_dates(sheet, heading)]
        if clocks and whole_days == dates:  # The dates then only say on which day each time falls.
            dates = clocks if dates else []
        self.others = [heading for heading in sheet.columns if heading not in (*dates, *whole_days)]
        self.dates = [h for h in dates if not NOT_EVENT_TIMES.search(heading_key(h))] or dates
        self.times = self.dates or [heading for heading in sheet.columns if kinds[heading] in ("numbers", "clock")]

    def settle(self, role: str, headings: Iterable[str]) -> None:
        if role not in self.found and (free := next((h for h in headings if h not in self.found.values()), None)):
            self.found[role] = free

    def named(self, role: str, headings: list[str]) -> list[str]:
        """The headings that speak for a role, the surest first."""
        by_length = sorted(headings, key=len)
        fitting = (h for pattern in HEADINGS[role] for h in by_length if re.match(pattern, heading_key(h)))
        return list(dict.fromkeys(fitting))

    def repeats(self, heading: str) -> bool:
        """Whether a column has names, and not a number of its own for nearly each row."""
        return self.distinct[heading] != {""} and len(self.distinct[heading]) <= max(MANY_NAMES, len(self.sheet) / 3)

    def recurs(self, heading: str) -> bool:
        """Whether its values come twice on average, in the first rows. The later ones of a sample are far apart."""
        cells = self.sheet.columns[heading][:SAMPLE]
        return len(set(cells)) <= len(cells) / 2

    def activities(self) -> Sequence[str]:
        """Each row's activity, which is empty until that column is found."""
        return self.sheet.columns.get(self.found.get("activity", ""), [""] * len(self.sheet))

    def varies(self, heading: str, case: str | None = None) -> bool:
        """Whether a column varies within a case, as an activity does and the case's own attributes do not."""
        if not (case := case or self.found.get("case")):
            return len(self.distinct[heading]) <= 100
        cases = self.sheet.columns[case]
        return len(set(zip(cases, self.sheet.columns[heading], strict=True))) > len(set(cases))

    def precedes(self, later: str, exceptions: float = 0.2) -> Callable[[str], bool]:
        """A test of whether the times of a column are nearly always no later than those of the column `later`."""

        def test(heading: str) -> bool:
            try:
                return bool(np.mean(self.seconds(heading) > self.seconds(later)) <= exceptions)
            except TableError:  # Reading the log will report it.
                return True

        return test
