"""BPSim's calendars, which are iCalendar events (RFC 5545). Their times are taken as the clock shows them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice, takewhile

from dateutil.rrule import rruleset, rrulestr

from modeler.exchange.bpmn.parameters.base import minutes_in
from modeler.exchange.bpmn.parameters.bpsim.xpath import Unusable
from modeler.model.opening_times import Stretch, joined

MAX_EVENTS, MAX_PERIODS = 1000, 10_000

_MINUTE, _WEEK = timedelta(minutes=1), timedelta(weeks=1)
_PLAIN = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST"}
_PARTS = {
    **dict.fromkeys(("MINUTELY", "HOURLY"), _PLAIN),
    **dict.fromkeys(("DAILY", "WEEKLY"), _PLAIN | {"BYDAY", "BYMONTH", "BYHOUR", "BYMINUTE"}),
    **dict.fromkeys(("MONTHLY", "YEARLY"), _PLAIN | {"BYDAY", "BYMONTH", "BYMONTHDAY", "BYSETPOS"}),
}
"""The parts of a rule that are read, by its frequency. With others, the search for a next date could take hours."""


@dataclass
class Event:
    """One event of a calendar, with the rule and the dates by which it repeats."""

    start: datetime
    length: timedelta
    rule: dict[str, str]
    added: list[datetime]
    skipped: list[datetime]

    @property
    def is_weekly(self) -> bool:
        """Whether each week is the same from its start on, for ever, in whole minutes."""
        is_plain = not self.rule.keys() & {"COUNT", "UNTIL", "BYMONTH"} and self.rule.get("INTERVAL", "1") == "1"
        is_regular = self.rule.get("FREQ") in ("DAILY", "WEEKLY") and not self.added and not self.skipped
        return is_plain and is_regular and self.length <= _WEEK

    def starts(self, since: datetime | None) -> Iterator[datetime]:
        """When it occurs. With `since`, a weekly event is taken to begin in the week before that."""
        first = self.start if since is None else self.start + ((since - self.start) // _WEEK - 1) * _WEEK
        dates = rruleset()
        if self.rule:
            rule = rrulestr(";".join(map("=".join, self.rule.items())), dtstart=first, ignoretz=True)
            dates.rrule(rule)  # type: ignore[arg-type]
        for date in self.added if self.rule else (first, *self.added):
            dates.rdate(date)
        for date in self.skipped:
            dates.exdate(date)
        return iter(dates)


class Calendar:
    """The events in the text of a calendar. Making one raises `Unusable` if they cannot be read."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        # A line that begins with a space continues the one before, unless the whole calendar is indented as XML.
        text = re.sub(r"\n[ \t]+(?![ \t]|[A-Z-]+(?:;[^:\n]*)?:)", "", text.upper().replace("\r", ""))
        blocks = [block.partition("END:VEVENT")[0] for block in text.split("BEGIN:VEVENT")[1:]]
        if not 0 < len(blocks) <= MAX_EVENTS:
            raise self._fault(f"does not have from 1 to {MAX_EVENTS:,} events")
        try:
            self.events = [_event(block.partition("BEGIN:VALARM")[0]) for block in blocks]
            for event in self.events:
                event.starts(None)
        except (ValueError, OverflowError, TypeError) as error:
            raise self._fault(f"cannot be read ({error})") from None

    def _fault(self, words: str) -> Unusable:
        return Unusable(f'depends on the calendar "{self.name}", which {words}')

    def stretches(self, origin: datetime, minutes: float, as_weekly: bool) -> list[Stretch]:
        """When it is open within so many minutes of `origin`, in minutes from then."""
        found: list[Stretch] = []
        try:
            for event in self.events:
                dates = islice(event.starts(origin if as_weekly else None), 20 * MAX_PERIODS)
                starts = list(takewhile(lambda start: start < minutes, ((date - origin) / _MINUTE for date in dates)))
                length = event.length / _MINUTE
                found += ((max(start, 0), min(start + length, minutes)) for start in starts if start + length > 0)
                if len(found) > MAX_PERIODS or len(starts) == 20 * MAX_PERIODS:
                    raise self._fault(f"has more than {MAX_PERIODS:,} periods in the run")
        except (ValueError, OverflowError, IndexError) as error:
            raise self._fault(f"cannot be read ({error})") from None
        return list(joined(iter(sorted(found))))


def _event(text: str) -> Event:
    lines: dict[str, list[str]] = {}
    for name, value in re.findall(r"(?<!\S)([A-Z-]{5,13})(?:;[^:\n]{0,200})?:(\S+)", text):
        lines.setdefault(name, []).append(value)
    if "DTSTART" not in lines or "RECURRENCE-ID" in lines or len(lines.get("RRULE", ())) > 1:
        raise ValueError("an event needs a DTSTART, at most one RRULE, and no RECURRENCE-ID")
    start = _moment(stamp := lines["DTSTART"][0])
    if "DTEND" in lines:
        length = _moment(lines["DTEND"][0]) - start
    else:
        length = _MINUTE * (minutes_in(lines.get("DURATION", ["" if "T" in stamp else "P1D"])[0]) or 0)
    if length <= timedelta():
        raise ValueError(f"the event of {start:%Y-%m-%d %H:%M} does not end after it starts")
    rule = dict(re.findall(r"([A-Z]+)=([^;]+)", "".join(lines.get("RRULE", ()))))
    if "RRULE" in lines and (rule.keys() - _PARTS.get(rule.get("FREQ", ""), set()) or int(rule.get("INTERVAL", 1)) < 1):
        raise ValueError(f"the rule {lines['RRULE'][0][:80]} is not supported")
    if len(rule.get("UNTIL", "")) == 8:
        rule["UNTIL"] += "T235959"
    added, skipped = (
        [_moment(each if "T" in each else f"{each}T{start:%H%M%S}") for line in listed for each in line.split(",")]
        for listed in (lines.get("RDATE", ()), lines.get("EXDATE", ()))
    )
    return Event(start, length, rule, added, skipped)


def _moment(stamp: str) -> datetime:
    return datetime.fromisoformat(stamp).replace(tzinfo=None)
