"""Makes a model from a file, or compares one with it. The readers are loaded only in the process that needs them."""

from collections.abc import Mapping
from pathlib import Path

from modeler.exchange.imported import Imported
from modeler.exchange.logs.columns import LogColumns
from modeler.exchange.logs.log import Progress, part_of
from modeler.exchange.logs.validation.findings import Validation
from modeler.model.elements.base import ReadAs
from modeler.model.snapshot import Snapshot

_READING = 0.4
"""About the share of the time that reading a log takes."""


def import_log(path: Path, how: ReadAs, columns: LogColumns, zone: str | None, progress: Progress) -> Imported:
    from modeler.exchange.logs.events import load_log
    from modeler.exchange.logs.importing import model_from_log

    log, _ = load_log(path, how, columns, zone, part_of(progress, 0, _READING))
    return model_from_log(log, part_of(progress, _READING, 1))


def validate_against(
    snapshot: Snapshot,
    path: Path,
    how: ReadAs,
    columns: LogColumns,
    zone: str | None,
    matches: Mapping[str, str],
    progress: Progress,
) -> Validation:
    from modeler.exchange.logs.events import load_log
    from modeler.exchange.logs.validation.comparison import validate

    log, _ = load_log(path, how, columns, zone, part_of(progress, 0, _READING))
    return validate(snapshot, log, matches, part_of(progress, _READING, 1))


def import_diagram(path: Path, **choices: str) -> Imported:
    from modeler.exchange import diagrams

    return diagrams.import_diagram(path, **choices)
