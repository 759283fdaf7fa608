"""The periods of the calendar by which figures are broken down: hours, weekdays, days, weeks and months."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import DAY, ENDLESS
from modeler.engine.errors import Site

_HOUR: Final = DAY // 24
_MOST_SLICES: Final = 1_000_000
_MOST_PERIODS: Final = 10_000
_CYCLIC: Final = ("hour", "weekday", "weekday_hour")
_SITE: Final = Site(path=("statistics_over",))


@final
class CalendarPeriods:
    """Numbers the periods of some kinds as they turn up.

    The clock is cut into *slices*, of an hour or a day, each of which lies in one period of each kind.
    """

    def __init__(self, kinds: list[str], start: datetime, until: i64) -> None:
        self.kinds: Final = kinds
        self.first_date: Final[date] = start.date()
        self.since_midnight: i64 = (start - datetime.combine(start.date(), time(), start.tzinfo)) // timedelta(
            microseconds=1
        )
        self.width: i64 = _HOUR if "hour" in kinds or "weekday_hour" in kinds else DAY
        self.until = until
        self.numbers: Final[dict[tuple[str, str], int]] = {}
        """The number of each period, by its kind and key."""
        self.of_slices: Final[dict[int, vec[i64]]] = {}
        self.first: i64 = 0
        self.last: i64 = ENDLESS
        """The first and last measured slices. What lies outside counts in their days, weeks and months."""
        if until != ENDLESS:
            self._check(self.slice_of(until))

    def slice_of(self, tick: i64) -> i64:
        """The end time belongs to the slice that ends there."""
        return (tick - i64(tick == self.until and tick > 0) + self.since_midnight) // self.width

    def end_of(self, index: i64) -> i64:
        return (index + 1) * self.width - self.since_midnight

    def _check(self, index: i64) -> None:
        if index > _MOST_SLICES:
            unit = "hours" if self.width == _HOUR else "days"
            raise _SITE.error(f"Figures can be broken down over at most {_MOST_SLICES:,} {unit}. Shorten the run.")
        days = (index - self.first) * self.width // DAY
        if days > _MOST_PERIODS * (1 if "day" in self.kinds else 7 if "week" in self.kinds else 30):
            for kind in ("day", "week", "month"):
                if kind in self.kinds:
                    raise _SITE.error(f"The run has more than {_MOST_PERIODS:,} {kind}s. Choose a longer period.")

    def periods_in(self, index: i64) -> vec[i64]:
        """Returns the number of the period of each kind in which a slice lies."""
        found = self.of_slices.get(index)
        if found is not None:
            return found
        measured = min(max(index, self.first), self.last)
        self._check(measured)
        keys = [(kind, self._key(kind, index if kind in _CYCLIC else measured)) for kind in self.kinds]
        numbers = vec[i64]([self.numbers.setdefault(key, len(self.numbers)) for key in keys])
        if len(self.of_slices) == _MOST_PERIODS:
            self.of_slices.clear()
        self.of_slices[index] = numbers
        return numbers

    def _key(self, kind: str, index: i64) -> str:
        days, hour = index * self.width // DAY, index * self.width % DAY // _HOUR
        if kind in _CYCLIC:
            weekday = (self.first_date.weekday() + days) % 7 + 1
            return str(hour) if kind == "hour" else str(weekday) if kind == "weekday" else f"{weekday}-{hour}"
        if self.first_date.toordinal() + days > date.max.toordinal():
            raise _SITE.error("The run goes on past the year 9999.")
        day = self.first_date + timedelta(days=int(days))
        back = 0 if kind == "day" else day.weekday() if kind == "week" else day.day - 1
        return date.fromordinal(max(day.toordinal() - back, 1)).isoformat()

    def start_at(self, tick: i64) -> None:
        """Forgets all periods, and begins again with the slice of this tick."""
        self.numbers.clear()
        self.of_slices.clear()
        self.first = self.slice_of(tick)
