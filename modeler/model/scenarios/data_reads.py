"""The data files that an experiment reads: those of the base, and those that its scenarios bring."""

from pathlib import Path
from typing import NamedTuple

from modeler.model.data.file_cache import Read
from modeler.model.data.loader import reads_of
from modeler.model.model import Model
from modeler.model.scenarios.applying import applied


class InScenario(NamedTuple):
    """The key of a read that a scenario makes: its name, and the key that `reads_of` gives."""

    scenario: str
    key: object


def experiment_reads(base: Model, folder: Path | None) -> dict[object, Read]:
    """Like `reads_of`, the result changes whenever one of the files has."""
    reads: dict[object, Read] = dict(reads_of(base, folder).items())
    for scenario in base.scenarios:
        # Making a variant takes time, and few scenarios name a file.
        if any("'file'" in repr(change.values) for change in scenario.changes):
            own = reads_of(applied(base, scenario).model, folder)
            reads |= {InScenario(scenario.name, key): read for key, read in own.items()}
    return reads
