"""File > Import and Export of diagrams, data and results, and the tools for data in forms."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from modeler.exchange.imported import DIAGRAM_SUFFIXES, ONLY_LOG_SUFFIXES
from modeler.exchange.other_formats import BY_SUFFIX
from modeler.exchange.reports import FORMATS
from modeler.ui.forms.editors.files import TABLE_SUFFIXES
from modeler.ui.forms.hooks import DISTRIBUTION_TOOLS, FILE_TOOLS
from modeler.ui.shell.window import Window

_READING = "Reading"


def _on_use(module: str, function: str, *first: object) -> Callable[..., Any]:
    """A function that imports its module only when it is called, which keeps the first window quick."""
    return lambda *rest: getattr(import_module(f"{__name__}.{module}"), function)(*first, *rest)


def _tell_of_reading(window: Window) -> None:
    if unread := window.document.data.unread:
        window.statusBar().showMessage(f"{_READING} {unread[0].path.name}…")
    elif window.statusBar().currentMessage().startswith(_READING):
        window.statusBar().clearMessage()


def install(window: Window) -> None:
    window.document.problems_changed.connect(partial(_tell_of_reading, window))
    window.add_opener("Diagrams", DIAGRAM_SUFFIXES, import_diagram := _on_use("importing", "import_diagram", window))
    window.add_opener("Event logs and data", TABLE_SUFFIXES, _on_use("importing", "open_table", window))
    window.add_opener("XES and packed event logs", ONLY_LOG_SUFFIXES, _on_use("importing", "open_log", window))
    window.add_opener("", BY_SUFFIX, import_diagram)
    window.add_action("Model", "Validate against an event &log…", _on_use("validating", "choose_log", window), group=90)
    importing, exporting = partial(window.add_action, "File/Import"), partial(window.add_action, "File/Export")
    importing("Diagram from BPMN, draw.io or Visio…", _on_use("importing", "choose_diagram", window), group=10)
    importing("Event log…", _on_use("importing", "choose_table", window, "log"), group=10)
    for text, use in (("Arrivals…", "arrivals"), ("Arrival rates…", "rates"), ("Table…", "table")):
        importing(text, _on_use("importing", "choose_table", window, use), group=20)
    exporting("Diagram as BPMN…", _on_use("exporting", "export_bpmn", window), group=10)
    exporting("Diagram with the run as PNG image…", _on_use("film_dialog", "export_moment", window), group=15)
    exporting("Floor plan as PNG image…", _on_use("film_dialog", "export_floor_plan", window), group=15)
    exporting("Animation as a film…", _on_use("film_dialog", "export_film", window), group=15)
    window.add_action("File", "&Report…", _on_use("exporting", "compose_report", window), group=30)
    for suffix, kind in FORMATS.items():
        exporting(f"Report as {kind}…", _on_use("exporting", "export_report", window, suffix), group=20)
    exporting("Event log as CSV…", _on_use("exporting", "export_event_log", window), group=20)
    FILE_TOOLS["Preview and columns…"] = _on_use("data_dialog", "edit_file_field")
    DISTRIBUTION_TOOLS["Fit from data…"] = _on_use("fit_dialog", "fit_from_data")
