"""Sets a model from another file beside a base, to list their differences or to run it as a scenario."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from modeler.model.edits.elements import Names, with_unique_ids
from modeler.model.edits.relocating import data_files, relocated, seen_from
from modeler.model.edits.time_units import in_unit
from modeler.model.elements.experiments import Scenario
from modeler.model.elements.flows import Flow, default_flow_ids
from modeler.model.model import SECTIONS, Model
from modeler.model.problems import ModelError, Problem
from modeler.model.scenarios.differences import differences
from modeler.model.scenarios.editing import free_scenario_name
from modeler.model.scenarios.recording import recorded

_MUST_AGREE = ("start", "currency", "until", "warmup", "drain", "stop_when")
"""With another length of run, say, the differences of the results would not be those of the processes."""


def matched(base: Model, other: Model) -> Model:
    """The other model in the base's time unit, without its scenarios, and with the base's ids for the same elements.

    Elements match by name, and flows by their ends. The rest match by id, unless the files were written separately.
    """
    other = in_unit(with_unique_ids(replace(other, scenarios=())), base.time_unit)
    ours = [element for element in other.elements() if not isinstance(element, Flow)]
    ids = {each.id: twin.id for each in ours if type(twin := base.by_name.get(each.name)) is type(each) and twin}
    ids = _first_claims(ids.items())
    is_copy = bool(ids) and all(key == twin for key, twin in ids.items())
    same = [(each.id, each.id) for each in other.elements() if is_copy and type(base.by_id.get(each.id)) is type(each)]
    ids = _first_claims([*ids.items(), *(pair for pair in same if not isinstance(other.by_id[pair[0]], Flow))])
    ends = {block.name: ids.get(block.id, f"?{block.id}") for block in other.blocks}
    ways = dict(zip(base.default_flow_ids(), base.flows, strict=True))
    flows = zip(other.flows, default_flow_ids(other.flows, ends), strict=True)
    ids = _first_claims([*ids.items(), *((flow.id, ways[way].id) for flow, way in flows if way in ways), *same])
    names = Names(base, other)
    for element in other.elements():
        if element.id not in ids:
            ids[element.id] = names.id(element.id) if element.id in base.by_id else element.id
    return replace(other, **{s: tuple(replace(e, id=ids[e.id]) for e in getattr(other, s)) for s in SECTIONS})


def _first_claims(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A one-to-one mapping, in which earlier pairs win."""
    found, claimed = dict[str, str](), set[str]()
    for key, twin in pairs:
        if key not in found and twin not in claimed:
            found[key] = twin
            claimed.add(twin)
    return found


def seen_beside(other: Model, other_folder: Path, folder: Path) -> Model:
    """A model with its data files named from another folder."""
    if other_folder.resolve() == folder.resolve():
        return other
    return relocated(other, lambda name: seen_from(folder, other_folder / name))


def with_file_as_scenario(base: Model, other: Model, name: str) -> Model:
    """Adds a model, whose data files are named from the base's folder, as a scenario.

    It runs with the base's seed, replications and responses. Raises `ModelError` if they cannot be compared fairly.
    """
    if other.time_unit != base.time_unit and (file := next(data_files(other), None)):
        cause = f'"{name}" counts time in {other.time_unit} and the base in {base.time_unit}, and its data file'
        raise ModelError([Problem(f'{cause} "{file[2]}" cannot be converted. Give both the same time unit.')])
    other = matched(base, replace(other, currency=base.currency and (other.currency or base.currency)))
    settings = [field for each in differences(base, other) if each.section == "settings" for field in each.fields]
    if unfair := [field for field in settings if field.field in _MUST_AGREE]:
        raise ModelError(
            Problem(
                f'"{field.title}" is {field.before} in the base and {field.after} in "{name}".'
                " Their results can be compared only if it is the same in both."
            )
            for field in unfair
        )
    scenario = recorded(base, other, Scenario(name=free_scenario_name(base, name)))
    return replace(base, scenarios=(*base.scenarios, scenario))


def names_for(files: list[Path]) -> list[str]:
    """A different name for each file: its own without the suffix, and with its folder's if that is not enough."""
    stems = Counter(file.stem for file in files)
    names = [f"{file.resolve().parent.name}/{file.stem}" if stems[file.stem] > 1 else file.stem for file in files]
    return [name if name not in names[:place] else f"{name} {place + 1}" for place, name in enumerate(names)]
