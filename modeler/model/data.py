"""The rows, rates and tables of a model, whether they stand in it or in files beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from modeler.model.blocks import Source
from modeler.model.fields import Pairs, Value
from modeler.model.model import Cell, Model
from modeler.model.problems import Problem, describe


@dataclass(frozen=True)
class Arrivals:
    times: Sequence[float]
    """In the model's time unit, rising, and none negative."""
    labels: dict[str, Sequence[Value | None]]
    """A value for each time; None where that row lacks the label."""


@dataclass(frozen=True)
class Grid:
    columns: tuple[str, ...]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Data:
    """Each by the id of its source or table. What could not be read is left out, and is among the problems."""

    arrivals: dict[str, Arrivals] = field(default_factory=dict)
    rates: dict[str, Sequence[float]] = field(default_factory=dict)
    tables: dict[str, Grid] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def load_data(model: Model, folder: Path | None = None) -> Data:
    """`folder` is where the model's file is."""
    data = Data()
    for source in model.blocks:
        if isinstance(source, Source) and source.rows is not None:
            _add_rows(data, source, source.rows)
        if isinstance(source, Source) and source.rates:
            data.rates[source.id] = source.rates.counts
    for table in model.tables:
        data.tables[table.id] = Grid(table.columns, table.rows)
    return data


def _add_rows(data: Data, source: Source, rows: tuple[Pairs, ...]) -> None:
    for index, row in enumerate(rows):
        if not isinstance(time := row.get("time"), int | float) or time < 0:
            message = 'Each row needs a "time": a number that is 0 or more.'
            data.problems.append(Problem(message, describe(source), source.id, ("rows", index)))
            return
    ordered = sorted(rows, key=lambda row: row["time"])
    names = dict.fromkeys(name for row in rows for name in row if name != "time")
    labels: dict[str, Sequence[Value | None]] = {name: [row.get(name) for row in ordered] for name in names}
    data.arrivals[source.id] = Arrivals([float(row["time"]) for row in ordered], labels)
