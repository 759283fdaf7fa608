"""What the results of scenarios depend on, for telling whether they are still current."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from modeler.model.data.file_cache import Read
from modeler.model.data.loader import reads_of
from modeler.model.elements.experiments import Change, Scenario
from modeler.model.fields import FileData
from modeler.model.model import Model
from modeler.model.scenarios.applying import applied
from modeler.model.scenarios.wording import DRAWING

_LOOKS = DRAWING | {"description", "icon", "colour"}
_ABOUT_FILES = frozenset(("file", "rates", "read_as"))


def without_looks(scenarios: tuple[Scenario, ...]) -> tuple[Scenario, ...]:
    """The scenarios without what cannot change a result, such as where they have moved a shape."""

    def bare(change: Change) -> Change:
        values = FileData({key: value for key, value in sorted(change.values.items()) if key not in _LOOKS})
        return replace(change, called="", values=values, was=FileData())

    def telling(scenario: Scenario) -> tuple[Change, ...]:
        changes = (bare(change) for change in scenario.changes if change.section not in ("notes", "dashboards"))
        return tuple(change for change in changes if change.action != "set" or change.values)

    return tuple(replace(each, changes=telling(each)) if each.changes else each for each in scenarios)


def reads_with_scenarios(model: Model, folder: Path | None) -> dict[Any, Read]:
    """What `reads_of` gives, and the reads of scenarios that have other files, whose keys start with their index."""
    reads: dict[Any, Read] = dict(reads_of(model, folder))
    for index, scenario in enumerate(model.scenarios):
        if any(not _ABOUT_FILES.isdisjoint(change.values) for change in scenario.changes):
            reads |= {(index, *key): read for key, read in reads_of(applied(model, scenario).model, folder).items()}
    return reads


def is_of_scenario(key: tuple[Any, ...]) -> bool:
    """Whether a key of `reads_with_scenarios` is that of a scenario's read."""
    return isinstance(key[0], int)
