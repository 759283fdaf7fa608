"""What stands still while tokens wait for a material."""

from collections.abc import Iterable, Iterator

from modeler.model.acquired_units import AcquiredUnits
from modeler.model.checks.known_names import requested
from modeler.model.elements.blocks import Block
from modeler.model.model import Model
from modeler.model.requesters import requesters


def needed_with(model: Model, material: str) -> Iterator[str]:
    """The blocks that consume a material, and the resources that they request."""
    for block in _consumers(model, material):
        yield from (block.name, *requested(getattr(block, "resources", ())))


def perhaps_needed_with(model: Model, materials: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each material with what `needed_with` gives for it, and with what computed names may add to that."""
    names = {material.name for material in model.materials}
    portions = [(block.name, part.material) for block in model.blocks for part in getattr(block, "consumes", ())]
    computed = names.difference(name for _, name in portions) or names
    asking = requesters(model)
    for material in materials:
        blocks = {block for block, name in portions if name == material or (name not in names and material in computed)}
        resources = (name for name, each in asking.items() if any(block.name in blocks for block in each))
        yield from ((material, name) for name in (*blocks, *resources))


def held_for(model: Model, acquired: AcquiredUnits, material: str) -> Iterator[str]:
    """The resources that tokens may have acquired before they wait for a material."""
    for block in _consumers(model, material):
        yield from acquired.held_at(block.name)


def _consumers(model: Model, material: str) -> Iterator[Block]:
    return (each for each in model.blocks if any(part.material == material for part in getattr(each, "consumes", ())))
