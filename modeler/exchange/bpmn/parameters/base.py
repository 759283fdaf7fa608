"""Simulation parameters, whichever tool's extension they came from. Times are in minutes."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from modeler.exchange.bpmn.document import number
from modeler.exchange.imported import Names, Remark
from modeler.expressions.spelling import format_call, format_number
from modeler.model.elements.base import Request
from modeler.model.elements.resources import Resource
from modeler.model.elements.run_settings import Run
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import NO_PAIRS, Expression, Pairs

ANY_START = ""
"""The key that stands for every start event, in place of an element's id."""

NEVER_OCCURS = "it never occurs, which is BPSim's default."

_MINUTES_IN = {"Y": 525600, "MO": 43200, "W": 10080, "D": 1440, "H": 60, "M": 1, "S": 1 / 60}
_AMOUNT = r"\d{1,9}(?:[.,]\d+)?"
_ISO_DURATION = re.compile(
    "P"
    + "".join(f"(?:(?P<{unit}>{_AMOUNT}){unit[0]})?" for unit in ("Y", "MO", "W", "D"))
    + "(?:T"
    + "".join(f"(?:(?P<{unit}>{_AMOUNT}){unit})?" for unit in "HMS")
    + ")?"
)
_SPOKEN = re.compile(rf"(?<![\w.,:-])({_AMOUNT}) ?(s(?=ec|\b)|m(?=in|\b)|h(?=ou?r|r|\b)|d(?=ay|\b)|w(?=eek)|mo(?=nth))")


@dataclass
class Given:
    """The simulation parameters that a file gives for one element."""

    duration: Expression | None = None
    gap: Expression | None = None
    """The time between the triggers of a start event, or until the trigger of any other event."""
    chance: float | None = None
    when: str | None = None
    is_task: bool = False
    """Whether a subprocess is to be simulated as a whole, without its steps."""
    is_idle: bool = False
    """Whether it is an event that the parameters leave out, so that it occurs only if a message sets it off."""
    requests: tuple[Request, ...] = ()
    sets: dict[str, Expression] = field(default_factory=dict)
    work: dict[str, Any] = field(default_factory=dict)
    """Further fields of an activity."""
    arrivals: dict[str, Any] = field(default_factory=dict)
    """Further fields of a source."""
    on_entry: dict[str, Any] = field(default_factory=dict)
    """The duration and cost of what comes before an activity, without its resources."""


@dataclass
class Parameters:
    """All the simulation parameters of a file: those of elements, and resources, schedules and run settings."""

    names: Names
    given: dict[str, Given] = field(default_factory=dict)
    resources: dict[str, Resource] = field(default_factory=dict)
    """The resources, by their id in the file. The schedules are keyed likewise."""
    schedules: dict[str, Schedule] = field(default_factory=dict)
    run: Run = field(default_factory=Run)
    least_arrival_time: float = 0
    """For how many minutes cases arrive at least, where the run has no length."""
    case_counts: dict[str, Expression] | None = None
    """If the run is to end with its last case: how many other scenarios ask for, by the source's name."""
    start: str | None = None
    currency: str = ""
    variables: Pairs = NO_PAIRS
    labels: dict[str, Expression] = field(default_factory=dict)
    """The labels with which every case starts."""
    remarks: list[Remark] = field(default_factory=list)

    def of(self, element_id: str) -> Given:
        return self.given.get(element_id or "?") or Given()

    def start_at(self, stamp: str) -> None:
        """Sets the model's start from an ISO timestamp, unless that cannot be read.

        Its time zone is dropped, since the hours of calendars are in local time too.
        """
        with suppress(ValueError):
            self.start = datetime.fromisoformat(stamp).replace(tzinfo=None).isoformat(timespec="minutes")


def currency_code(currency: str) -> str:
    """A currency as its code of three letters, such as EUR. Empty if it is neither that nor a sign with one meaning."""
    return currency if re.fullmatch("[A-Z]{3}", currency) else {"€": "EUR", "£": "GBP"}.get(currency, "")


def time_draw(function: str, *arguments: float) -> Expression | None:
    """A draw that is never negative, or the plain number that it comes to. None if the arguments make no sense."""
    if min(arguments) < 0 or (function in ("uniform", "triangular") and list(arguments) != sorted(arguments)):
        return None
    has_spread = function in ("normal", "lognormal")
    is_fixed = arguments[0] == arguments[-1] if function in ("uniform", "triangular") else False
    if is_fixed or (has_spread and not arguments[1]) or (function == "exponential" and not arguments[0]):
        return float(format_number(arguments[0]))
    if function not in ("uniform", "triangular", "normal") and not min(arguments):
        return None
    return format_call(function, *arguments, *([0] if function == "normal" and len(arguments) == 2 else []))


def minutes_in(text: str) -> float | None:
    """The minutes in a duration such as PT1H30M, the cycle R3/PT10M, or "2 days" as people name their timers."""
    for piece in re.findall(r"\bP[\d.,YMWDTHS]{2,40}\b", text.upper()):
        if (found := _ISO_DURATION.fullmatch(piece)) and found.lastgroup:
            return sum((number(amount) or 0) * _MINUTES_IN[unit] for unit, amount in found.groupdict().items())
    spoken = _SPOKEN.findall(text.lower())
    return sum((number(amount) or 0) * _MINUTES_IN[unit.upper()] for amount, unit in spoken) if spoken else None
