"""An event log once it is read: arrays with an entry for each piece of work."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeler.exchange.imported import Remark

Floats = NDArray[np.float64]
Indexes = NDArray[np.int64]
Flags = NDArray[np.bool_]

Progress = Callable[[float], None]
"""Is told what share of a job is done, from 0 to 1. It may raise an exception to cancel the job."""

NOBODY = -1
"""The index of the resource or the group of work for which the log names none."""
TOGETHER = " + "
"""What stands between the names of resources that did one piece of work together."""
DAYS_TO = "Days to "
"""What the heading of an attribute begins with that is the time from a case's arrival to its due date."""
_ROUNDINGS = (86400.0, 3600.0, 60.0, 1.0)


def left_before(activity: str) -> str:
    """The name of the event that a case gave up waiting for an activity."""
    return f"Left before {activity}"


def rounding_unit(seconds: Floats) -> float:
    """The seconds of the day, hour, minute or second of which nearly all are multiples, or else of a millisecond."""
    seconds = seconds[:: len(seconds) // 2000 + 1]
    fits = (np.mean(np.abs(seconds - (seconds / step).round() * step) < 1e-3) > 0.95 for step in _ROUNDINGS)
    return next(compress(_ROUNDINGS, fits), 0.001)


def no_progress(done: float) -> None:
    """The `Progress` of a job that nobody watches."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` of a step that takes a job from the share `start` to the share `end`."""
    return lambda done: progress(start + done * (end - start))


@dataclass(frozen=True, eq=False)
class Log:
    """An event log. Each array has an entry for each piece of work, in the order of case, start and end.

    Cases are numbered from 0 in the order of their first starts. Times are seconds from `origin` by the local clock.
    """

    name: str
    origin: datetime
    """The time 0, by the local clock and without a zone."""
    case: Indexes
    activity: Indexes
    resource: Indexes
    """Who or what did the work, or `NOBODY`."""
    group: Indexes
    """The role or pool of the resource, or `NOBODY`."""
    start: Floats
    """The same as `end` where the start is not known."""
    end: Floats
    has_start: Flags
    scheduled: Floats
    """When the work was ready to be done, or NaN where the log does not say."""
    suspended: Floats
    """For how many seconds between its start and its end the log says that the work was suspended."""
    aborted: Flags
    """Whether the work was given up at `end`, and not completed."""
    case_names: list[str]
    activity_names: list[str]
    resource_names: list[str]
    group_names: list[str]
    is_open: Flags
    """For each case: whether it has work that was begun and never ended. Such work has no entry."""
    attributes: dict[str, Floats | NDArray[np.object_]] = field(default_factory=dict)
    """For each column that has one value in a case: each case's number or else NaN, or its text or else ""."""
    resource_columns: dict[str, str] = field(default_factory=dict)
    """Where columns name different kinds of resource, such as machines and operators: the heading for each name."""
    has_dates: bool = True
    """False if the times are plain numbers or times of day, so that weekdays mean nothing."""
    remarks: list[Remark] = field(default_factory=list)
    restarted: frozenset[int] = frozenset()
    """The activities whose work starts again after an interruption. The work that was lost counts as suspended."""
    changeover: Floats | None = None
    """In a simulated log: the seconds from each start to the end of its changeover."""

    def __len__(self) -> int:
        return len(self.case)

    @cached_property
    def has_durations(self) -> bool:
        return bool((self.end > self.start).any())

    @cached_property
    def firsts(self) -> Indexes:
        """The index of each case's first piece of work."""
        return np.flatnonzero(np.diff(self.case, prepend=-1))

    @cached_property
    def case_starts(self) -> Floats:
        return self.start[self.firsts]

    @cached_property
    def due(self) -> Floats:
        """When each piece of work was ready if the log says so, and else when it started."""
        return np.fmin(self.scheduled, self.start)

    @cached_property
    def arrivals(self) -> Floats:
        """When each case's first work was `due`."""
        return np.minimum.reduceat(self.due, self.firsts)

    @cached_property
    def case_ends(self) -> Floats:
        return np.maximum.reduceat(self.end, self.firsts)

    @cached_property
    def continues(self) -> Flags:
        """For each piece of work: whether whoever did its case's work before went straight on to it."""
        is_same = (np.diff(self.case, prepend=-1) == 0) & (np.diff(self.resource, prepend=0) == 0)
        at_once = np.abs(self.start - np.roll(self.end, 1)) <= self.resolution
        return np.asarray(is_same & at_once & (self.resource != NOBODY))

    @cached_property
    def resolution(self) -> float:
        """The seconds to which its times are rounded."""
        return rounding_unit(self.end)

    def week_seconds(self, times: Floats) -> Floats:
        """Times as seconds since the Monday 00:00 before each."""
        midnight = self.origin.replace(hour=0, minute=0, second=0, microsecond=0)
        return (times + (self.origin - midnight).total_seconds() + 86400 * self.origin.weekday()) % (7 * 86400)

    def with_aborted_work(self, case: Indexes, activity: int, start: Floats, end: Floats) -> "Log":
        """The log with more work, which names nobody. That comes last, until `only` puts it in order."""
        added: tuple[Any, ...] = (activity, NOBODY, NOBODY, start, end, True, np.nan, 0.0, True)
        columns: dict[str, Any] = {
            column: np.append(getattr(self, column), np.broadcast_to(values, len(case)))
            for column, values in zip(_OF_WORK, added, strict=True)
        }
        return replace(self, case=np.append(self.case, case), **columns)

    def only(self, kept: Flags) -> "Log":
        """The log of some of the work, in order, with its cases numbered anew. Other names keep their indexes."""
        rows = np.flatnonzero(kept)
        begins = np.full(len(self.case_names), np.inf)
        np.minimum.at(begins, self.case[rows], self.start[rows])
        cases = np.argsort(begins, kind="stable")[: np.isfinite(begins).sum()]
        number = np.zeros(len(begins), np.int64)
        number[cases] = np.arange(len(cases))
        rows = rows[np.lexsort((self.end[rows], self.start[rows], number[self.case[rows]]))]
        return replace(
            self,
            case=number[self.case[rows]],
            **{column: getattr(self, column)[rows] for column in _OF_WORK},
            changeover=None if self.changeover is None else self.changeover[rows],
            case_names=[self.case_names[case] for case in cases.tolist()],
            is_open=self.is_open[cases],
            attributes={name: values[cases] for name, values in self.attributes.items()},
        )


_OF_WORK = ("activity", "resource", "group", "start", "end", "has_start", "scheduled", "suspended", "aborted")
