"""What stands still while tokens wait for a material."""

from collections.abc import Iterator

from modeler.model.acquired_units import AcquiredUnits
from modeler.model.checks.known_names import requested
from modeler.model.elements.blocks import Block
from modeler.model.model import Model


def needed_with(model: Model, material: str) -> Iterator[str]:
    """The blocks that consume a material, and the resources that they request."""
    for block in _consumers(model, material):
        yield from (block.name, *requested(getattr(block, "resources", ())))


def held_for(model: Model, acquired: AcquiredUnits, material: str) -> Iterator[str]:
    """The resources that tokens may have acquired before they wait for a material."""
    for block in _consumers(model, material):
        yield from acquired.held_at(block.name)


def _consumers(model: Model, material: str) -> Iterator[Block]:
    return (each for each in model.blocks if any(part.material == material for part in getattr(each, "consumes", ())))
