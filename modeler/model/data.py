"""The rows, rates and tables of a model, whether they stand in it or in files beside it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from modeler.expressions.catalogue import DEFAULT_LABELS
from modeler.expressions.parser import ExpressionError, parse, parse_queue_rule
from modeler.expressions.tree import Member, Name, Text, nodes
from modeler.model import data_files
from modeler.model.blocks import Source
from modeler.model.data_files import TIME, Arrivals, Calendar, EarlyArrivalError, Grid
from modeler.model.elements import Element, ReadAs
from modeler.model.fields import Label, Pairs, QueueRule, Value, walk
from modeler.model.model import SECONDS_PER, Model, Table
from modeler.model.problems import Fix, Problem, describe
from modeler.tables.dates import SERIAL_DAYS
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key

__all__ = ["Arrivals", "Data", "Grid", "calendar_of", "load_data", "starting_on"]

T = TypeVar("T")


@dataclass(frozen=True)
class Data:
    """Each by the id of its source or table. What could not be read is left out, and is among the problems."""

    arrivals: dict[str, Arrivals] = field(default_factory=dict)
    rates: dict[str, Sequence[float]] = field(default_factory=dict)
    tables: dict[str, Grid] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def load_data(model: Model, folder: Path | None = None) -> Data:
    """`folder` is where the model's file is. A file is read again only when it, or how to read it, has changed."""
    loader = _Loader(model, folder or Path())
    for source in model.blocks:
        if isinstance(source, Source):
            loader.add_source(source)
    for table in model.tables:
        loader.add_table(table)
    return loader.data


def calendar_of(model: Model) -> Calendar:
    unit = timedelta(seconds=SECONDS_PER[model.time_unit])
    try:
        return Calendar(model.start_time, unit)
    except ValueError:  # The check reports it.
        return Calendar(Model().start_time, unit)


def starting_on(day: datetime) -> Fix:
    start = f"{day.date().isoformat()}T00:00"
    return Fix(f"Start the model on {day.date()}", lambda model: msgspec.structs.replace(model, start=start))


class _Loader:
    def __init__(self, model: Model, folder: Path) -> None:
        self.model, self.folder, self.data = model, folder, Data()

    def add_source(self, source: Source) -> None:
        if source.rows is not None:
            self._add_rows(source, source.rows)
        elif source.file is not None:
            with self._reporting(source, "file"):
                arrivals = self._read(data_files.arrivals_in, source.file, source.read_as, calendar_of(self.model))
                self.data.arrivals[source.id] = data_files.respell_arrivals(arrivals, self._labels)
                self._warn_of_late_arrivals(source, arrivals.times)
        if (rates := source.rates) and rates.file is None:
            self.data.rates[source.id] = rates.counts
        elif rates and rates.file is not None:
            with self._reporting(source, "rates", "file"):
                self.data.rates[source.id] = self._read(data_files.counts_in, rates.file, rates.read_as)

    def add_table(self, table: Table) -> None:
        if table.file is None:
            self.data.tables[table.id] = Grid(table.columns, table.rows)
            return
        with self._reporting(table, "file"):
            grid = self._read(data_files.grid_in, table.file, table.read_as)
            columns = tuple(data_files.respell(heading, self._texts) for heading in grid.columns)
            self.data.tables[table.id] = replace(grid, columns=columns) if len({*columns}) == len(columns) else grid

    def _add_rows(self, source: Source, rows: tuple[Pairs, ...]) -> None:
        for index, row in enumerate(rows):
            if not isinstance(time := row.get(TIME), int | float) or time < 0:
                message = 'Each row needs a "time": a number that is 0 or more.'
                self.data.problems.append(Problem(message, describe(source), source.id, ("rows", index)))
                return
        ordered = sorted(rows, key=lambda row: row[TIME])
        names = dict.fromkeys(name for row in rows for name in row if name != TIME)
        labels: dict[str, Sequence[Value | None]] = {name: [row.get(name) for row in ordered] for name in names}
        self.data.arrivals[source.id] = Arrivals([float(row[TIME]) for row in ordered], labels)

    def _warn_of_late_arrivals(self, source: Source, times: Sequence[float]) -> None:
        until, (start, unit), fix = self.model.run.until, calendar_of(self.model), None
        if SERIAL_DAYS[0] <= times[0] <= times[-1] < SERIAL_DAYS[1] and not source.read_as.dates:
            message = f"Its times are read as {self.model.time_unit}, but they look like a spreadsheet's serial dates."
            message += ' If they are, set "dates" to "serial" in the file\'s preview.'
        elif until is not None and times[0] > until:
            message = f"Nothing arrives before the run ends: its first row is at time {times[0]:g}."
            with suppress(OverflowError):
                first = start + times[0] * unit
                fix = starting_on(first) if first.date() > start.date() else None
        else:
            return
        self.data.problems.append(Problem(message, describe(source), source.id, ("file",), "warning", fix))

    def _read(self, meaning: Callable[..., T], file: str, how: ReadAs, *details: object) -> T:
        if not file.strip():
            raise TableError("Choose a CSV or XLSX file.")
        path, identity = self.folder / file, None
        with suppress(OSError, ValueError):
            status = path.stat()
            identity = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        outcome: T | TableError = _outcome(meaning, path.absolute(), identity, how, details)
        if isinstance(outcome, TableError):
            raise outcome.with_traceback(None)
        return outcome

    @contextmanager
    def _reporting(self, element: Element, *path: str) -> Iterator[None]:
        try:
            yield
        except TableError as error:
            fix = starting_on(error.first) if isinstance(error, EarlyArrivalError) else None
            self.data.problems.append(Problem(str(error), describe(element), element.id, path, fix=fix))

    @cached_property
    def _labels(self) -> dict[str, list[str]]:
        """A heading takes the model's spelling, so that its letter case does not matter."""
        names = (name for element in self.model.elements() for name in _words_of(element)[0])
        labels = (name for name in names if name not in self.model.variables)
        return _spellings((*labels, *self.model.statistics_by, *DEFAULT_LABELS))

    @cached_property
    def _texts(self) -> dict[str, list[str]]:
        return _spellings(text for element in self.model.elements() for text in _words_of(element)[1])


def _spellings(words: Iterable[str]) -> dict[str, list[str]]:
    spellings: dict[str, list[str]] = {}
    for word in dict.fromkeys(words):
        spellings.setdefault(heading_key(word), []).append(word)
    return spellings


@lru_cache(maxsize=64)
def _outcome(
    meaning: Callable[..., object], path: Path, _identity: object, how: ReadAs, details: tuple[object, ...]
) -> Any:
    """Errors are kept too: a large file with one bad cell is as slow to read as a good one."""
    expected = (TIME,) if meaning is data_files.arrivals_in else ()
    try:
        return meaning(data_files.open_sheet(path, how, *expected), how, *details)
    except TableError as error:
        error.__context__ = None  # Its frames hold the whole file.
        return error.with_traceback(None)


@lru_cache(maxsize=16384)
def _words_of(element: Element) -> tuple[list[str], list[str]]:
    """The names in its expressions, and the texts, which may be the headings of tables."""
    names, texts = [], []
    for _, declared, value in walk(element):
        if declared.has(Label):
            names.append(value)
        elif isinstance(value, str) and (declared.is_expression or declared.has(QueueRule)):
            with suppress(ExpressionError):
                trees = [parse(value)] if declared.is_expression else [key.tree for key in parse_queue_rule(value).keys]
                found = [node for tree in trees for node in nodes(tree)]
                names += [node.name for node in found if isinstance(node, Name | Member)]
                texts += [node.value for node in found if isinstance(node, Text)]
    return names, texts
