"""Reading a model's data files, each only once for as long as it stays the same."""

from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from modeler.model.data import arrival_files, data_files, rate_files
from modeler.model.elements.base import ReadAs
from modeler.tables.errors import TableError
from modeler.tables.notes import Note

EXPECTED_HEADINGS: dict[object, tuple[str, ...]] = {
    arrival_files.arrivals_in: (data_files.TIME,),
    rate_files.rates_in: rate_files.USUAL_HEADINGS,
}
"""For each reader, the headings that help to tell the header from a title."""

_MOST_QUICK_BYTES = 200_000
_MOST_SPARE = 64


class Refusal(NamedTuple):
    """Why a file cannot be used. It is cached, as a large file with one bad cell is as slow to read as a good one."""

    message: str
    first: datetime | None = None
    """The date of the first arrival, if the fault is that it comes before the model starts."""


class Content(NamedTuple):
    """What a file means to the model, and the guesses that were made in reading it."""

    value: Any
    guesses: tuple[Note, ...]


class Read(NamedTuple):
    """A request to read a file as it is now, and the key under which the outcome is cached.

    It can be sent to another process and performed there.
    """

    path: Path
    size: int
    stamp: object
    how: ReadAs
    meaning: Callable[..., object]
    details: tuple[object, ...]

    @classmethod
    def of(cls, path: Path, how: ReadAs, meaning: Callable[..., object], *details: object) -> "Read":
        size, stamp = 0, None
        with suppress(OSError, ValueError):
            status = path.stat()
            size, stamp = status.st_size, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return cls(path.absolute(), size, stamp, how, meaning, details)

    @property
    def is_slow(self) -> bool:
        """Whether `outcome` would hold up a window."""
        return self.size > _MOST_QUICK_BYTES and self not in _outcomes

    def perform(self) -> object:
        expected = EXPECTED_HEADINGS.get(self.meaning, ())
        try:
            sheet = data_files.open_sheet(self.path, self.how, *expected)
            value = self.meaning(sheet, self.how, *self.details)
            return Content(value, tuple(note for note in sheet.notes if note.is_guess))
        except TableError as error:
            return Refusal(str(error), error.first if isinstance(error, data_files.EarlyArrivalError) else None)

    def remember(self, outcome: object) -> None:
        for outdated in [read for read in _outcomes if read.path == self.path and read.stamp != self.stamp]:
            del _outcomes[outdated]
        _outcomes[self] = outcome

    def outcome(self) -> Any:
        if self not in _outcomes:
            self.remember(self.perform())
        return _outcomes[self]


_outcomes: dict[Read, object] = {}


def forget_oldest(but: Collection[Read]) -> None:
    for read in [read for read in _outcomes if read not in but][:-_MOST_SPARE]:
        del _outcomes[read]
