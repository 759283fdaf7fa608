"""Makes a model from a file. The importers are loaded only in the process that needs them."""

from pathlib import Path

from modeler.exchange.imported import Imported
from modeler.exchange.logs.columns import USUAL_HEADINGS, LogColumns
from modeler.exchange.tasks.previews import open_preview
from modeler.model.elements.base import ReadAs


def import_log(path: Path, how: ReadAs, columns: LogColumns) -> Imported:
    from modeler.exchange.logs.comparison import compared
    from modeler.exchange.logs.events import read_log

    return compared(read_log(open_preview(path, how, *USUAL_HEADINGS)[0], columns))


def import_diagram(path: Path, **choices: str) -> Imported:
    from modeler.exchange import diagrams

    return diagrams.import_diagram(path, **choices)
