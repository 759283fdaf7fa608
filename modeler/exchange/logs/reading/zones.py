"""Puts the times of a log on the clock of a time zone that the user names."""

from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from modeler.exchange.logs.reading.time_columns import TimeColumn
from modeler.model.problems import suggest
from modeler.tables.errors import TableError

_STEP = 1800
"""Clocks change only at multiples of so many seconds."""


def zone_names() -> list[str]:
    """The zones of places, such as "Europe/Berlin"."""
    return sorted(name for name in available_timezones() if "/" in name and not name.startswith(("Etc", "System")))


def zone_named(name: str) -> ZoneInfo:
    """Takes a zone's name or its city, in any letter case. Raises `TableError`."""
    names = sorted(available_timezones())
    spellings = {each.rpartition("/")[2].lower(): each for each in names} | {each.lower(): each for each in names}
    if not (found := spellings.get(name.lower().replace(" ", "_"))):
        raise TableError(f'There is no time zone "{name[:60]}".{suggest(name, names) or " One is Europe/Berlin."}')
    return ZoneInfo(found)


def move_to_zone(column: TimeColumn, zone: ZoneInfo) -> None:
    """Times that name no zone are taken to be on that clock already."""
    if column.offsets is None:
        return
    rows = np.flatnonzero(np.isfinite(universal := column.seconds - column.offsets))
    steps, step_of = np.unique(universal[rows].clip(0) // _STEP * _STEP, return_inverse=True)
    offsets = [datetime.fromtimestamp(step, zone).utcoffset() for step in steps.tolist()]
    column.offsets[rows] = np.array([offset.total_seconds() if offset else 0 for offset in offsets])[step_of]
    column.seconds[rows] = universal[rows] + column.offsets[rows]
