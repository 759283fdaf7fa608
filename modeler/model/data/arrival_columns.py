"""Which column of a file of arrivals holds their times."""

import re

from modeler.model.data.data_files import GAP_HEADING, TIME
from modeler.model.elements.base import ReadAs
from modeler.tables import days
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import clock_beside, kind_as_time
from modeler.tables.units import split_unit

_ARRIVAL = re.compile(r"arriv|ankunft|eingang|llegada")
_LATER = re.compile(r"clos|\bend|finish|complet|depart|leave|left|resolv|discharg|talk|handl")


def time_heading(sheet: Sheet, how: ReadAs) -> str:
    """The column that was chosen, or is headed "time", or is the only likely one. Raises `TableError`."""
    if TIME in how.columns:
        heading = sheet.require(str(how.columns[TIME]))
        return clock_beside(sheet, heading) or heading
    with_unit = (heading for heading in sheet.columns if heading_key(split_unit(heading)[0]) == TIME)
    if found := sheet.find(TIME) or next(with_unit, None):
        return found
    ranks = {clock_beside(sheet, heading) or heading: 0 for heading in sheet.columns}
    ranks = {heading: _rank(sheet, heading) for heading in ranks}
    likely = [heading for heading, rank in ranks.items() if rank and rank == max(ranks.values())]
    if len(likely) == 1:
        sheet.note(Note(f'The arrival times are taken from "{likely[0]}".'))
        return likely[0]
    advice = "Choose the column of arrival times, or head it so"
    raise TableError(f'{sheet.name} has no column "time". {advice}. Its columns are: {sheet.listed_headings}.')


def _rank(sheet: Sheet, heading: str) -> int:
    """How likely a column holds the arrival times, from 0 for not at all."""
    key, kind = heading_key(split_unit(heading)[0] or heading), kind_as_time(sheet, heading)
    if GAP_HEADING.search(key):
        return 3
    if kind == "text" or any(words.search(key) for words in (_LATER, days.DURATION_WORDS, days.OTHER_DATES)):
        return 0
    if kind == "numbers":
        is_timed = days.TIME_WORDS.search(key) or sheet.time_unit(heading) or key in ("arrival", "arrived")
        return 5 if _ARRIVAL.search(key) and is_timed else 2 if days.TIME_WORDS.fullmatch(key) else 0
    if days.holds_only_dates(sheet, heading):
        return 1
    return 5 if _ARRIVAL.search(key) else 4
