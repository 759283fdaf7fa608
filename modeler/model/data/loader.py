"""The rows, rates and tables of a model, whether they stand in it or in files beside it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import msgspec

from modeler.expressions.catalogue import DEFAULT_LABELS
from modeler.expressions.parser import ExpressionError
from modeler.expressions.tree import Member, Name, Text, nodes
from modeler.model.data import data_files
from modeler.model.data.arrival_files import Arrivals, arrivals_in
from modeler.model.data.data_files import TIME, Calendar, Grid
from modeler.model.data.file_cache import Read, Refusal, forget_oldest
from modeler.model.data.rate_files import RateCycle, rates_in
from modeler.model.edits.elements import replaced
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Source
from modeler.model.fields import Label, Pairs, Value, walk, with_value
from modeler.model.fixed_values import fixed
from modeler.model.model import Model, Table
from modeler.model.problems import Fix, Problem, describe
from modeler.tables.dates import SERIAL_DAYS
from modeler.tables.header import heading_key
from modeler.tables.notes import Note

__all__ = ["Arrivals", "Data", "Grid", "calendar_of", "load_data", "reads_of", "starting_on"]

_Reads = dict[tuple[str, tuple[str, ...]], Read]
"""File reads, by the id of the element and the path of the field that names the file."""


@dataclass(frozen=True)
class Data:
    """A model's arrivals, rates and tables, each by the id of its source or table.

    What could not be read is left out, and is among the problems.
    """

    arrivals: dict[str, Arrivals] = field(default_factory=dict)
    rates: dict[str, Sequence[float]] = field(default_factory=dict)
    """The numbers of each source's periods. `counts_and_period` says what they mean."""
    rate_cycles: dict[str, RateCycle] = field(default_factory=dict)
    """The rates that come from files."""
    tables: dict[str, Grid] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)
    """Warnings about files that could be read, but perhaps not as they were meant."""
    unread: list[Read] = field(default_factory=list)
    """The reads of large files that were left out for the sake of speed."""
    folder: Path | None = field(default=None, compare=False)
    """Where the files were looked for, and where those of the model's scenarios are."""

    def counts_and_period(self, source_id: str, period: float) -> tuple[Sequence[float], float]:
        """A source's expected arrivals in each period, and the length of one: `period`, unless its file has times."""
        cycle = self.rate_cycles.get(source_id)
        return cycle.counts_and_period(period) if cycle else (self.rates.get(source_id, ()), period)


def load_data(model: Model, folder: Path | None = None, quickly: bool = False) -> Data:
    """Loads a model's data.

    `folder` is where the model's file is. `quickly` leaves out large files that have not been read before.
    """
    loader = _Loader(model, reads := reads_of(model, folder), quickly, folder)
    for source in model.blocks:
        if isinstance(source, Source):
            loader.add_source(source)
    for table in model.tables:
        loader.add_table(table)
    forget_oldest(but={*reads.values()})
    return loader.data


def reads_of(model: Model, folder: Path | None) -> _Reads:
    """Lists the file reads that a model needs, without performing them.

    The result changes whenever a file, or how to read it, has changed.
    """
    folder, reads = folder or Path(), _Reads()
    for source in (block for block in model.blocks if isinstance(block, Source)):
        if source.file and source.file.strip():
            read = Read.of(folder / source.file, source.read_as, arrivals_in, calendar_of(model))
            reads[source.id, ("file",)] = read
        if (rates := source.rates) and rates.file and rates.file.strip():
            reads[source.id, ("rates", "file")] = Read.of(
                folder / rates.file, rates.read_as, rates_in, calendar_of(model)
            )
    for table in model.tables:
        if table.file and table.file.strip():
            reads[table.id, ("file",)] = Read.of(
                folder / table.file, table.read_as, data_files.grid_in, calendar_of(model)
            )
    return reads


def calendar_of(model: Model) -> Calendar:
    unit = timedelta(seconds=model.unit_seconds)
    try:
        return Calendar(model.start_time, unit)
    except ValueError:  # The check reports it.
        return Calendar(Model().start_time, unit)


def starting_on(day: datetime) -> Fix:
    start = f"{day.date().isoformat()}T00:00"
    return Fix(f"Start the model on {day.date()}", lambda model: msgspec.structs.replace(model, start=start))


def _with_value(element_id: str, path: tuple[str, ...], value: object, model: Model) -> Model:
    return replaced(model, [with_value(model.by_id[element_id], path, value)])


class _Loader:
    def __init__(self, model: Model, reads: _Reads, quickly: bool, folder: Path | None) -> None:
        self.model, self.reads, self.quickly, self.data = model, reads, quickly, Data(folder=folder)

    def add_source(self, source: Source) -> None:
        if source.rows is not None:
            self._add_rows(source, source.rows)
        elif source.file is not None and (arrivals := self._read(source, "file")):
            names = data_files.respelt(arrivals.labels, self._labels)
            labels = dict(zip(names, arrivals.labels.values(), strict=True))
            self.data.arrivals[source.id] = replace(arrivals, labels=labels)
            self._warn_of_late_arrivals(source, arrivals.times)
        if source.rates and source.rates.file is None:
            self.data.rates[source.id] = source.rates.counts
        elif source.rates and (cycle := self._read(source, "rates", "file")):
            self.data.rates[source.id], self.data.rate_cycles[source.id] = cycle.values, cycle
            self._warn_of_another_period(source, fixed(self.model, source.rates.period), cycle.row_length)

    def add_table(self, table: Table) -> None:
        if table.file is None:
            self.data.tables[table.id] = Grid(table.columns, table.rows)
        elif grid := self._read(table, "file"):
            self.data.tables[table.id] = replace(grid, columns=data_files.respelt(grid.columns, self._texts))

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
        until, (start, unit) = self.model.run.until, calendar_of(self.model)
        fixes: tuple[Fix, ...] = ()
        if SERIAL_DAYS[0] <= times[0] <= times[-1] < SERIAL_DAYS[1] and not (
            source.read_as.dates or source.read_as.unit
        ):
            message = f"Its times are read as {self.model.time_unit}, but they look like a spreadsheet's serial dates."
            message += ' If they are, set "dates" to "serial" in the file\'s preview.'
        elif until is not None and times[0] > until:
            message = f"Nothing arrives before the run ends: its first row is at time {times[0]:g}."
            with suppress(OverflowError):
                first = start + times[0] * unit
                fixes = (starting_on(first),) if first.date() > start.date() else ()
        else:
            return
        self.data.problems.append(Problem(message, describe(source), source.id, ("file",), "warning", fixes))

    def _warn_of_another_period(self, source: Source, period: float, length: float | None) -> None:
        if length is not None and abs(period - length) > 1e-3 * length:
            message = f"It is not used: the file's own times make each row {length:g} {self.model.time_unit} long."
            fix = Fix(f"Set it to {length:g}", partial(_with_value, source.id, ("rates", "period"), length))
            self.data.notices.append(
                Problem(message, describe(source), source.id, ("rates", "period"), "warning", (fix,))
            )

    def _warn_of_guess(self, element: Element, path: tuple[str, ...], name: str, guess: Note) -> None:
        message = f"{name}: {guess.text}"
        fixes: tuple[Fix, ...] = ()
        if guess.setting:
            message += f' Check it in the preview, or set "{guess.setting}".'
            setting = (*path[:-1], "read_as", guess.setting)
            fixes = (Fix("Keep this reading", partial(_with_value, element.id, setting, guess.value)),)
        self.data.notices.append(Problem(message, describe(element), element.id, path, "warning", fixes))

    def _read(self, element: Element, *path: str) -> Any:
        """The content of the file that a field names, or None if it is faulty or is left unread."""
        read = self.reads.get((element.id, path))
        if read and self.quickly and read.is_slow:
            self.data.unread.append(read)
            return None
        outcome = read.outcome() if read else Refusal("Choose a CSV or XLSX file.")
        if isinstance(outcome, Refusal):
            fixes = (starting_on(outcome.first),) if outcome.first else ()
            self.data.problems.append(Problem(outcome.message, describe(element), element.id, path, fixes=fixes))
            return None
        for guess in outcome.guesses:
            self._warn_of_guess(element, path, read.path.name if read else "", guess)
        return outcome.value

    @cached_property
    def _labels(self) -> dict[str, list[str]]:
        """The model's spellings of labels, by `heading_key`. A heading takes one, so its letter case is ignored."""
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


@lru_cache(maxsize=16384)
def _words_of(element: Element) -> tuple[list[str], list[str]]:
    """The names in an element's expressions, and the texts in them, which may be the headings of tables."""
    names, texts = [], []
    for _, declared, value in walk(element):
        if declared.has(Label):
            names.append(value)
        elif isinstance(value, str) and declared.holds_expressions:
            with suppress(ExpressionError):
                found = [node for tree in declared.trees(value) for node in nodes(tree)]
                names += [node.name for node in found if isinstance(node, Name | Member)]
                texts += [node.value for node in found if isinstance(node, Text)]
    return names, texts
