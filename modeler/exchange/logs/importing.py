"""Makes a model from an event log, and finds how well it fits that log."""

from dataclasses import replace

from modeler.exchange.imported import Imported
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.log import Log, Progress, no_progress, part_of
from modeler.exchange.logs.validation import wording
from modeler.exchange.logs.validation.cases import with_marked_arrivals
from modeler.exchange.logs.validation.comparison import validate
from modeler.model.fields import with_value
from modeler.model.snapshot import take_snapshot


def model_from_log(log: Log, progress: Progress = no_progress) -> Imported:
    """The model's description says how well it fits, so that whoever gets the file knows. Raises `RunError`."""
    imported = discover(with_marked_arrivals(log), part_of(progress, 0, 0.5))
    found = validate(take_snapshot(imported.model), log, progress=part_of(progress, 0.5, 1))
    fit = " ".join(["As imported:", wording.headline(found), *wording.main_points(found)[:2]])
    model = with_value(imported.model, ("description",), f"{imported.model.description}\n{fit}".strip())
    return replace(imported, model=model, validation=found)
