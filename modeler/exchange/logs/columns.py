"""Which column of an event log is which."""

import re
from dataclasses import asdict, dataclass

from modeler.tables.days import DURATION_WORDS, holds_only_dates
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import kind_as_time

STARTED, FINISHED = frozenset({"start", "started", "begin"}), frozenset({"complete", "completed", "end", "finish"})

_SAMPLE = 5000
_HEADINGS = {
    "case": (
        "case(:concept:name| ?id| ?(no|nr|number))?",
        "trace|(process )?instance|case",
        "patient|order|ticket|claim",
    ),
    "activity": ("activity( ?name)?|concept:name", "activity|task|step|action|operation", "event( name| type)?$"),
    "resource": ("(org:)?resource", "resource|employee|worker|performer|operator|agent|staff|user|machine|role"),
    "start": (".*(start|begin|from)",),
    "end": (".*(complete|end|finish|stop)", "time"),
}
"""What a heading may start with, the surest first."""

USUAL_HEADINGS = ("case", "case id", "activity")


@dataclass(frozen=True)
class LogColumns:
    """The heading of the column that plays each role in an event log.

    A log with one time for each row has only `end`, and may say in `transition` what happened then.
    """

    case: str | None = None
    activity: str | None = None
    start: str | None = None
    end: str | None = None
    resource: str | None = None
    transition: str | None = None


def guess_columns(sheet: Sheet, chosen: LogColumns) -> LogColumns:
    """Fills in what was not `chosen`, by headings and then by content. Raises `TableError` for an unknown heading."""
    found = {role: sheet.require(heading) for role, heading in asdict(chosen).items() if heading}
    distinct = {heading: {cell.lower() for cell in cells[:_SAMPLE]} for heading, cells in sheet.columns.items()}
    kinds = {heading: kind_as_time(sheet, heading) for heading in sheet.columns}
    dates = [heading for heading in sheet.columns if kinds[heading] == "dates"]
    clocks = [heading for heading in sheet.columns if kinds[heading] == "clock"]
    clocks = [heading for heading in clocks if not DURATION_WORDS.search(heading_key(heading))]
    whole_days = [heading for heading in dates if holds_only_dates(sheet, heading)]
    if clocks and whole_days == dates:  # The dates then only say on which day each time falls.
        dates = clocks if dates else []
    times = dates or [heading for heading in sheet.columns if kinds[heading] in ("numbers", "clock")]
    others = [heading for heading in sheet.columns if heading not in (*dates, *whole_days)]

    def settle(role: str, headings: list[str]) -> None:
        if free := [heading for heading in headings if heading not in found.values()]:
            found.setdefault(role, free[0])

    for role, patterns in _HEADINGS.items():
        for pattern in patterns:
            named = [h for h in (times if role in ("start", "end") else others) if re.match(pattern, heading_key(h))]
            settle(role, sorted(named, key=len))
    settle(
        "transition", [h for h, cells in distinct.items() if cells & STARTED and cells & FINISHED and len(cells) < 14]
    )
    settle("end", dates[::-1])
    if "end" not in found and "start" in found:
        found["end"] = found.pop("start")
    elif len(dates) == 2:
        settle("start", dates)
    rows = min(len(sheet), _SAMPLE)
    repeating = [heading for heading in others if 1 < len(distinct[heading]) <= rows / 2]
    settle(
        "activity",
        [heading for heading in repeating if sheet.kind(heading) == "text" and _varies(sheet, heading, found)],
    )
    settle("case", sorted(repeating, key=lambda heading: -len(distinct[heading])))
    if "start" in found and not chosen.transition and not _is_same(sheet, found["start"], found["end"]):
        found.pop("transition", None)
    return LogColumns(**found)


def _varies(sheet: Sheet, heading: str, found: dict[str, str]) -> bool:
    """Whether a column varies within a case, as an activity does and the case's own attributes do not."""
    if "case" not in found:
        return len(set(sheet.columns[heading][:_SAMPLE])) <= 100
    cases = sheet.columns[found["case"]][:_SAMPLE]
    return len(set(zip(cases, sheet.columns[heading], strict=False))) > len(set(cases))


def _is_same(sheet: Sheet, first: str, second: str) -> bool:
    return sheet.columns[first][:_SAMPLE] == sheet.columns[second][:_SAMPLE]


def require_columns(sheet: Sheet, columns: LogColumns) -> tuple[str, str, str]:
    """Returns the headings of the case, the activity and the end. Raises `TableError` if one is not chosen."""
    if columns.case and columns.activity and columns.end:
        return columns.case, columns.activity, columns.end
    missing = "case" if not columns.case else "activity" if not columns.activity else "end"
    what = "the time" if missing == "end" else f"the {missing}"
    raise TableError(
        f'{sheet.name}: which column holds {what} of each event? Choose it as "{missing}". '
        f"Its columns are: {sheet.listed_headings}."
    )
