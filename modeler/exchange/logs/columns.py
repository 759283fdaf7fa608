"""Which column of an event log is which."""

import re
from dataclasses import asdict, dataclass, replace

from modeler.exchange.logs.reading.column_sample import (
    HEADINGS,
    MANY_NAMES,
    SAMPLE,
    ColumnSample,
)
from modeler.exchange.logs.reading.resource_roles import settle_resources
from modeler.exchange.logs.reading.time_roles import (
    settle_arrival,
    settle_duration,
    settle_times,
    settle_times_again,
    settle_transition,
    settle_transition_by_order,
)
from modeler.tables.durations import holds_durations
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.sheet import Sheet

USUAL_HEADINGS = ("case", "case id", "activity", "concept:name")


_SELDOM_ONCE = 0.05
_NUMBERING = re.compile(r"(\b(id|no|nr|number|key|ref|reference)\.?|#)$")
_TEAM = re.compile(r"\b(team|group)( name)?$")
_SEVERAL = re.compile(r"\b(team|group|role|pool|department|dept|type|category|grade|site|location)( name| id)?$")
"""How a heading ends that names several resources at once, such as "Agent team" or "Machine type"."""
_OUTCOME = re.compile(r"\b(outcome|result|disposition)")
_STATUS, _FEW_STATES = re.compile(r"\b(stat[eou]|estado)"), 3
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
    """When the work was ready to be done. If that is the same throughout each case, it is of the first work alone."""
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
    rest = range(SAMPLE, len(sheet), 1 + len(sheet) // SAMPLE)
    sample = replace(sheet.only([*range(min(len(sheet), SAMPLE)), *rest]), notes=[])
    return LogColumns(**{role: heading or None for role, heading in _Guess(sample, found).columns().items()})


class _Guess(ColumnSample):
    """Guesses the columns from a sample of the rows."""

    def columns(self) -> dict[str, str]:
        if {"unit", "resource", "completed", "enabled_timestamp"} <= set(self.sheet.columns):
            for role, heading in _OF_OUR_OWN_LOG.items():
                self.settle(role, [heading])
        self.settle("activity", filter(self.repeats, self.named("activity", self.others)))
        self.settle("case", self.likely_cases(self.named("case", self.others)))
        settle_times(self)
        resources = list(filter(self.repeats, self.named("resource", self.others)))
        collective = [heading for heading in resources if _SEVERAL.search(heading_key(heading))]
        individual = [heading for heading in resources if heading not in collective]
        self.settle("resource", individual)
        self.settle("group", filter(self.repeats, self.named("group", self.others)))
        settle_transition(self)
        repeating = [heading for heading in self.others if len(self.distinct[heading]) > 1 and self.recurs(heading)]
        repeating = [heading for heading in repeating if not holds_durations(self.sheet, heading)]
        repeating = [heading for heading in repeating if heading not in collective]
        names = [heading for heading in repeating if self.sheet.kind(heading) == "text" and self.varies(heading)]
        cases = sorted(filter(self.may_identify, repeating), key=lambda heading: -len(self.distinct[heading]))
        likely_case = self.found.get("case") or next(iter(self.unnamed_cases(cases)), None)
        names.sort(key=lambda h: (not self.varies(h, likely_case), self.says_outcome(h), self.has_gaps(h)))
        self.settle("activity", names)
        self.settle("activity", self.named("activity", self.others))
        if "case" not in self.found:
            self.settle("case", self.unnamed_cases(cases))
            self.take_resource_for_case()
        self.settle("case", self.named("case", self.others))
        settle_times_again(self)
        settle_transition_by_order(self)
        settle_duration(self)
        settle_arrival(self)
        settle_resources(self, individual)
        self.settle("resource", collective)
        if "resource" not in self.found and "group" in self.found:
            self.found["resource"] = self.found.pop("group")
        self.settle("group", filter(self.names_teams, self.others))
        return self.found

    def has_gaps(self, heading: str) -> bool:
        """Whether many cells are empty, as where some events name nobody. Every event has an activity."""
        return self.sheet.columns[heading].count("") > _SELDOM_ONCE * len(self.sheet)

    def says_outcome(self, heading: str) -> bool:
        """Whether a column says how work went, and not what work it was. A status with many values does the latter."""
        key = heading.lower()
        return bool(_OUTCOME.search(key) or (_STATUS.search(key) and len(self.distinct[heading]) <= _FEW_STATES))

    def share_once(self, heading: str) -> float:
        """The share of the rows that are the first of their activity among those with the same value in a column."""
        return len(set(zip(self.sheet.columns[heading], self.activities(), strict=True))) / len(self.sheet)

    def may_identify(self, heading: str) -> bool:
        """Whether a column can name cases. Amounts cannot, nor can the lists of objects in an object-centric log."""
        cells = self.sheet.columns[heading]
        return sum(map(bool, map(_NO_IDENTIFIER.fullmatch, cells))) <= len(cells) / 10

    def likely_cases(self, named: list[str]) -> list[str]:
        """Those that are neither a kind of case, in which each activity would recur often, nor a number of the row."""
        sheet, sure = self.sheet, [h for h in named if re.match(HEADINGS["case"][0], heading_key(h))]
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
        if not resource or resource in self.chosen or len(self.distinct[resource]) <= MANY_NAMES:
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
