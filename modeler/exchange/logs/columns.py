"""Which column of an event log is which."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from modeler.exchange.logs.log import Indexes
from modeler.exchange.logs.reading.attributes import CASE_PREFIX, DUE
from modeler.exchange.logs.reading.lifecycle import Transition, transition_named
from modeler.exchange.logs.reading.names import coded_exactly
from modeler.exchange.logs.reading.resource_columns import (
    EQUIPMENT,
    PEOPLE,
    TimedRows,
    are_paired,
    does_one_thing_at_a_time,
    is_waited_for,
    tells,
    work_apart,
)
from modeler.exchange.logs.reading.time_columns import duration_column, time_column
from modeler.tables.dates import are_day_numbers
from modeler.tables.days import DAY, DURATION_WORDS, day_heading, filled_down, first_cells, holds_only_dates
from modeler.tables.durations import holds_durations
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.numbers import read_numbers, shown_mark
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import kind_as_time

USUAL_HEADINGS = ("case", "case id", "activity", "concept:name")

RESOURCE_ROLES = ("resource", "second_resource", "third_resource", "fourth_resource")

_SAMPLE, _MANY_NAMES = 3000, 20
_SELDOM_ONCE, _FAULTY = 0.05, 0.02
_STANDARD_TIME = "time:timestamp"
_HEADINGS = {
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
_NOT_EVENT_TIMES = re.compile(rf"{DUE.pattern}|\b(plan|expected|birth)")
_NUMBERING = re.compile(r"(\b(id|no|nr|number|key|ref|reference)\.?|#)$")
_ARRIVAL = re.compile(r"\b(arriv|offered|received)")
_ANSWER = re.compile(r"\b(answer|picked up|connected)")
_TEAM = re.compile(r"\b(team|group)( name)?$")
_SEVERAL = re.compile(r"\b(team|group|role|pool|department|dept|type|category|grade|site|location)( name| id)?$")
"""How a heading ends that names several resources at once, such as "Agent team" or "Machine type"."""
_NO_WORK = re.compile(rf"{_NOT_EVENT_TIMES.pattern}|wait|queue|delay|\b(age|sla|lead|total|standard|estimated?)\b")
_LIKE_A_TIME = re.compile(r"\d+(\D+\d+){3}")
_OUTCOME = re.compile(r"\b(outcome|result|disposition)")
_NO_IDENTIFIER = re.compile(r"|-?\d+[.,]0*[1-9]\d*|\[.*\]")
_OF_OUR_OWN_LOG = {"resource": "unit", "group": "resource", "transition": "completed"}


@dataclass(frozen=True)
class LogColumns:
    """The heading of the column that plays each role in an event log. "" says that there is none to be guessed.

    A log with one time for each row has only `end`, and may say in `transition` what happened then.
    """

    case: str | None = None
    activity: str | None = None
    start: str | None = None
    end: str | None = None
    resource: str | None = None
    transition: str | None = None
    enabled: str | None = None
    """When the work was ready to be done."""
    group: str | None = None
    """The role or pool of the resource."""
    duration: str | None = None
    """How long the work took. It is read only where `start` or `end` is missing."""
    second_resource: str | None = None
    """What the work needed as well, such as the operator of a machine."""
    third_resource: str | None = None
    fourth_resource: str | None = None

    def __str__(self) -> str:
        return ", ".join(f'{role.replace("_", " ")} is "{name}"' for role, name in asdict(self).items() if name)


def guess_columns(sheet: Sheet, chosen: LogColumns) -> LogColumns:
    """Fills in what was not `chosen`: by headings, where the cells bear them out, and then by the cells alone.

    Raises `TableError` for an unknown heading.
    """
    found = {
        role: heading and sheet.require(heading) for role, heading in asdict(chosen).items() if heading is not None
    }
    rest = range(_SAMPLE, len(sheet), 1 + len(sheet) // _SAMPLE)
    sample = replace(sheet.only([*range(min(len(sheet), _SAMPLE)), *rest]), notes=[])
    return LogColumns(**{role: heading or None for role, heading in _Guess(sample, found).columns().items()})


def _kind(sheet: Sheet, heading: str) -> str:
    """As `kind_as_time`, but a spreadsheet's day numbers are dates under any heading."""
    kind, cells = kind_as_time(sheet, heading), first_cells(sheet, heading)
    numbers = read_numbers(cells, shown_mark(cells) or "point") if kind == "numbers" else []
    known = [number for number in numbers if number is not None]
    return "dates" if known and are_day_numbers(known) else kind


class _Guess:
    """Guesses the columns from a sample of the rows."""

    def __init__(self, sheet: Sheet, found: dict[str, str]) -> None:
        self.sheet, self.found, self.chosen = sheet, found, set(found.values())
        self.seconds = cache(lambda heading: time_column(sheet, heading).seconds)
        """The times in a column. Raises `TableError`."""
        self.distinct = {heading: set(cells) for heading, cells in sheet.columns.items()}
        kinds = {heading: _kind(sheet, heading) for heading in sheet.columns}
        dates = [heading for heading in sheet.columns if kinds[heading] == "dates"]
        clocks = [heading for heading in sheet.columns if kinds[heading] == "clock"]
        clocks = [heading for heading in clocks if not DURATION_WORDS.search(heading_key(heading))]
        whole_days = [heading for heading in dates if holds_only_dates(sheet, heading)]
        if clocks and whole_days == dates:  # The dates then only say on which day each time falls.
            dates = clocks if dates else []
        self.others = [heading for heading in sheet.columns if heading not in (*dates, *whole_days)]
        self.dates = [h for h in dates if not _NOT_EVENT_TIMES.search(heading_key(h))] or dates
        self.times = self.dates or [heading for heading in sheet.columns if kinds[heading] in ("numbers", "clock")]

    def columns(self) -> dict[str, str]:
        if {"unit", "resource", "completed", "enabled_timestamp"} <= set(self.sheet.columns):
            for role, heading in _OF_OUR_OWN_LOG.items():
                self.settle(role, [heading])
        self.settle("activity", filter(self.repeats, self.named("activity", self.others)))
        self.settle("case", self.likely_cases(self.named("case", self.others)))
        self.settle_times()
        resources = list(filter(self.repeats, self.named("resource", self.others)))
        collective = [heading for heading in resources if _SEVERAL.search(heading_key(heading))]
        individual = [heading for heading in resources if heading not in collective]
        self.settle("resource", individual)
        self.settle("group", filter(self.repeats, self.named("group", self.others)))
        self.settle("transition", filter(self.is_lifecycle, sorted(self.others, key=lambda h: "lifecycle" not in h)))
        repeating = [heading for heading in self.others if len(self.distinct[heading]) > 1 and self.recurs(heading)]
        repeating = [heading for heading in repeating if not holds_durations(self.sheet, heading)]
        repeating = [heading for heading in repeating if heading not in collective]
        names = [heading for heading in repeating if self.sheet.kind(heading) == "text" and self.varies(heading)]
        cases = sorted(filter(self.may_identify, repeating), key=lambda heading: -len(self.distinct[heading]))
        likely_case = self.found.get("case") or next(iter(self.unnamed_cases(cases)), None)
        names.sort(key=lambda heading: (not self.varies(heading, likely_case), bool(_OUTCOME.search(heading.lower()))))
        self.settle("activity", names)
        self.settle("activity", self.named("activity", self.others))
        if "case" not in self.found:
            self.settle("case", self.unnamed_cases(cases))
            self.take_resource_for_case()
        self.settle("case", self.named("case", self.others))
        self.settle_duration()
        self.settle_resources(individual)
        self.settle("resource", collective)
        if "resource" not in self.found and "group" in self.found:
            self.found["resource"] = self.found.pop("group")
        self.settle("group", filter(self.names_teams, self.others))
        return self.found

    def settle(self, role: str, headings: Iterable[str]) -> None:
        if role not in self.found and (free := next((h for h in headings if h not in self.found.values()), None)):
            self.found[role] = free

    def named(self, role: str, headings: list[str]) -> list[str]:
        """The headings that speak for a role, the surest first."""
        by_length = sorted(headings, key=len)
        fitting = (h for pattern in _HEADINGS[role] for h in by_length if re.match(pattern, heading_key(h)))
        return list(dict.fromkeys(fitting))

    def repeats(self, heading: str) -> bool:
        """Whether a column has names, and not a number of its own for nearly each row."""
        return self.distinct[heading] != {""} and len(self.distinct[heading]) <= max(_MANY_NAMES, len(self.sheet) / 3)

    def recurs(self, heading: str) -> bool:
        """Whether its values come twice on average, in the first rows. The later ones of a sample are far apart."""
        cells = self.sheet.columns[heading][:_SAMPLE]
        return len(set(cells)) <= len(cells) / 2

    def share_once(self, heading: str) -> float:
        """The share of the rows that are the first of their activity among those with the same value in a column."""
        return len(set(zip(self.sheet.columns[heading], self.activities(), strict=True))) / len(self.sheet)

    def activities(self) -> Sequence[str]:
        """Each row's activity, which is empty until that column is found."""
        return self.sheet.columns.get(self.found.get("activity", ""), [""] * len(self.sheet))

    def varies(self, heading: str, case: str | None = None) -> bool:
        """Whether a column varies within a case, as an activity does and the case's own attributes do not."""
        if not (case := case or self.found.get("case")):
            return len(self.distinct[heading]) <= 100
        cases = self.sheet.columns[case]
        return len(set(zip(cases, self.sheet.columns[heading], strict=True))) > len(set(cases))

    def may_identify(self, heading: str) -> bool:
        """Whether a column can name cases. Amounts cannot, nor can the lists of objects in an object-centric log."""
        cells = self.sheet.columns[heading]
        return sum(map(bool, map(_NO_IDENTIFIER.fullmatch, cells))) <= len(cells) / 10

    def likely_cases(self, named: list[str]) -> list[str]:
        """Those that are neither a kind of case, in which each activity would recur often, nor a number of the row."""
        sheet, sure = self.sheet, [h for h in named if re.match(_HEADINGS["case"][0], heading_key(h))]
        once = {heading: self.share_once(heading) for heading in named}
        best = max(once.values(), default=0)
        has_grouping = any(map(self.groups_rows, named))
        plausible = [h for h in named if once[h] >= max(_SELDOM_ONCE, 0.3 * best)]
        return sure + sorted(plausible, key=lambda h: has_grouping and len(self.distinct[h]) == len(sheet))

    def unnamed_cases(self, repeating: list[str]) -> list[str]:
        """The columns that may be the case where no heading says so, the likeliest first."""
        numbers = [h for h in self.others if _NUMBERING.search(heading_key(h)) and self.may_identify(h)]
        grouping = sorted(filter(self.groups_rows, numbers), key=lambda heading: -len(self.distinct[heading]))
        plausible = [heading for heading in (*repeating, *numbers) if self.share_once(heading) >= _SELDOM_ONCE]
        return grouping + plausible + repeating

    def take_resource_for_case(self) -> None:
        """A heading such as "Employee" names the case, if its values group the rows and the guessed case's do not."""
        case, resource = self.found.get("case"), self.found.get("resource")
        if not resource or resource in self.chosen or len(self.distinct[resource]) <= _MANY_NAMES:
            return
        if self.groups_rows(resource) and not (case and self.groups_rows(case)):
            self.found["case"] = self.found.pop("resource")
            self.settle("resource", filter(self.repeats, self.named("resource", self.others)))

    def groups_rows(self, heading: str) -> bool:
        """Whether rows share its values, and mostly have different activities where they do, as in a case."""
        return len(self.distinct[heading]) < len(self.sheet) and self.share_once(heading) >= 0.5

    def names_teams(self, heading: str) -> bool:
        """Whether a column has the team of each resource, and not that of each case."""
        if not (_TEAM.search(heading_key(heading)) and (resource := self.found.get("resource"))):
            return False
        cells = self.sheet.columns
        pairs = {(name, team) for name, team in zip(cells[resource], cells[heading], strict=True) if name and team}
        return 1 < len({team for _, team in pairs}) < len(pairs) == len({name for name, _ in pairs})

    def settle_times(self) -> None:
        """The times of the case as a whole serve only if there are no others."""
        times = [h for h in self.times if not CASE_PREFIX.match(h)] or self.times
        if self.found.get("case") and self.dates and any(map(self.varies, times)):
            times = [h for h in times if self.varies(h) or self.starts_only_work(h, times)]
        enabled = self.named("enabled", times) if len(times) > 1 else []
        answers = [heading for heading in times if _ANSWER.search(heading_key(heading))] * (len(times) > 2)
        answers = [heading for heading in answers if set(self.named("end", times)) - {heading}]
        if answers:  # What is called the start is then when the call came in.
            enabled += [heading for heading in self.named("start", times) if heading not in answers]
        if not enabled and len(times) > 2:
            enabled = [heading for heading in times if _ARRIVAL.search(heading_key(heading))]
        times = [heading for heading in times if heading not in enabled] or times
        starts = answers + self.named("start", times)
        ends = [heading for heading in self.named("end", times) if heading not in starts]
        if not starts and self.dates and len(times) == 2 and len(ends) != 1 and _STANDARD_TIME not in ends:
            ends = times if self.precedes(times[0])(times[1]) else times[::-1]  # The headings do not tell them apart.
        ordered = self.in_order(times) if not starts and not enabled and len(times) == 3 else None
        if ordered and ends in ([], ordered[2:]):
            enabled, starts, ends = ([each] for each in ordered)
        self.settle("end", ends)
        self.settle("end", [heading for heading in reversed(times) if self.dates and heading not in starts])
        self.settle("end", starts)
        self.settle("end", filter(_STANDARD_TIME.__eq__, self.sheet.columns))
        unread = [h for h in self.others if any(map(_LIKE_A_TIME.search, first_cells(self.sheet, h)[:1]))]
        self.settle("end", self.named("end", unread))  # So that the error is about its cells.
        if end := self.found.get("end"):
            self.settle("start", starts)
            others = [h for h in times if self.dates and len(times) == 2 and not self.precedes(h, 0)(end)]
            self.settle("start", filter(self.precedes(end), others))
            self.settle("enabled", filter(self.precedes(self.found.get("start") or end), enabled))

    def starts_only_work(self, heading: str, times: list[str]) -> bool:
        """Whether a start is the same throughout each case because only one of its events takes time."""
        ends = [each for each in self.named("end", times) if each != heading]
        if not (ends and self.named("start", [heading]) and re.match(_HEADINGS["end"][1], heading_key(ends[0]))):
            return False
        cells = self.sheet.columns
        rows = zip(cells[self.found["case"]], cells[heading], cells[ends[0]], strict=True)
        timed = [case for case, start, end in rows if start != end]
        return len(set(timed)) == len(timed)

    def in_order(self, times: list[str]) -> list[str] | None:
        """Columns of dates, if they have the same order in nearly all rows, and each varies within a case."""
        if not self.dates or not all(map(self.varies, times)):
            return None
        ordered = sorted(times, key=lambda later: sum(map(self.precedes(later, _FAULTY), times)))
        return ordered if all(self.precedes(b, _FAULTY)(a) for a, b in pairwise(ordered)) else None

    def settle_duration(self) -> None:
        """A log's one time and a duration in a known unit give the other time."""
        sheet, found = self.sheet, self.found
        if "start" in found or found.get("transition") or not (found.get("case") and (time := found.get("end"))):
            return
        named = self.named("duration", self.others)
        self.settle("duration", [h for h in named if sheet.time_unit(h) or holds_durations(sheet, h)])
        if self.named("start", [time]):
            timed = [h for h in self.others if sheet.time_unit(h) and not _NO_WORK.search(heading_key(h))]
            self.settle("duration", timed if len(timed) == 1 else [])
        if found.get("duration") and time not in self.chosen and self.is_start(time):
            found["start"] = found.pop("end")

    def is_start(self, time: str) -> bool:
        """By its heading, or else by whether fewer pieces of work of one case would then overlap."""
        if self.named("start", [time]) or re.match(_HEADINGS["end"][1], heading_key(time)):
            return bool(self.named("start", [time]))
        try:
            times, lengths = self.seconds(time), duration_column(self.sheet, self.found["duration"])
        except TableError:  # Reading the log will report it.
            return False
        cases = coded_exactly(self.sheet.columns[self.found["case"]]).indexes
        order = np.lexsort((times, cases))
        gaps, took = np.where(np.diff(cases[order]), np.inf, np.diff(times[order])), lengths.seconds[order]
        return bool((took[:-1] > gaps).sum() < (took[1:] > gaps).sum())

    def settle_resources(self, named: list[str]) -> None:
        """Looks for columns whose values each do one thing at a time. `named` has those whose headings say so."""
        if not (work := self.work()):
            return
        free = [h for h in self.others if h not in self.found.values() and not CASE_PREFIX.match(h)]
        free = [h for h in free if h in named or self.repeats(h)]
        of_case = {h for h in free if h not in named and not self.varies(h)}
        free = [h for h in free if h not in of_case or len(self.distinct[h]) <= _MANY_NAMES]
        values = cache(lambda heading: coded_exactly(self.sheet.columns[heading]).indexes)
        resources = [h for h in free if does_one_thing_at_a_time(values(h), work, h in named)]

        def adds_to(heading: str, earlier: list[Indexes]) -> bool:
            own = values(heading)
            if any(tells(own, each) if heading in of_case else are_paired(each, own) for each in earlier):
                return False
            is_apart = heading not in of_case and all(work_apart(each, own, work) for each in earlier)
            is_named = heading in named or any(each.search(heading_key(heading)) for each in (PEOPLE, EQUIPMENT))
            return not earlier or is_named or is_apart or is_waited_for(own, earlier, work, heading in of_case)

        for role in RESOURCE_ROLES:
            earlier = [values(heading) for each in RESOURCE_ROLES if (heading := self.found.get(each))]
            self.settle(role, (h for h in sorted(resources, key=of_case.__contains__) if adds_to(h, earlier)))
            if not self.found.get(role):
                break

    def work(self) -> TimedRows | None:
        """None unless the rows have starts and ends, one of which may come from the duration."""
        sheet, (start, end, duration) = self.sheet, map(self.found.get, ("start", "end", "duration"))
        if not (time := start or end):
            return None
        try:
            if start and end:
                starts, ends = self.seconds(start), self.seconds(end)
            elif duration:
                times, lengths = self.seconds(time), duration_column(sheet, duration).seconds
                starts, ends = (times, times + lengths) if start else (times - lengths, times)
            else:
                return None
            day = day_heading(sheet, time, None) if _kind(sheet, time) == "clock" else None
        except TableError:  # Reading the log will report it.
            return None
        days = DAY * coded_exactly(filled_down(sheet, day).columns[day]).indexes if day else 0
        return TimedRows(starts + days, ends + days, coded_exactly(self.activities()).indexes)

    def precedes(self, later: str, exceptions: float = 0.2) -> Callable[[str], bool]:
        """A test of whether the times of a column are nearly always no later than those of the column `later`."""

        def test(heading: str) -> bool:
            try:
                return bool(np.mean(self.seconds(heading) > self.seconds(later)) <= exceptions)
            except TableError:  # Reading the log will report it.
                return True

        return test

    def is_lifecycle(self, heading: str) -> bool:
        """Whether a column says what happened to the work. A row with its own start can only say how it ended."""
        cells = self.distinct[heading] - {""}
        if len(cells) > 20 or cells & {"true", "false", "True", "False", "TRUE", "FALSE"}:
            return False
        words = [transition_named(cell) for cell in cells]
        start, end = (self.sheet.columns.get(self.found.get(role, "")) for role in ("start", "end"))
        if start and start != end:
            return set(words) == {Transition.COMPLETE, Transition.ABORT}
        is_known = words.count(Transition.UNKNOWN) <= len(words) / 3
        signs = Transition.COMPLETE in words, Transition.START in words, "lifecycle" in heading.lower()
        return is_known and sum(signs) >= 2


def require_columns(sheet: Sheet, columns: LogColumns) -> tuple[str, str, str]:
    """Returns the headings of the case, the activity and a time. Raises `TableError` if one is not chosen."""
    if columns.case and columns.activity and (time := columns.end or (columns.duration and columns.start)):
        return columns.case, columns.activity, time
    if not columns.case and any(heading.startswith("ocel:") for heading in sheet.columns):
        raise TableError(f"{sheet.name} is an object-centric log. Export it again, flattened to one type of object.")
    missing = "case" if not columns.case else "activity" if not columns.activity else "end"
    what = "the time" if missing == "end" else f"the {missing}"
    raise TableError(
        f'{sheet.name}: which column holds {what} of each event? Choose it as "{missing}", or give --{missing}. '
        f"Its columns are: {sheet.listed_headings}."
    )
