"""Has a token ask again for the very unit that it had at an earlier block."""

import re

from msgspec.structs import replace

from modeler.model.checks.element_facts import facts_of
from modeler.model.edits.elements import replaced
from modeler.model.edits.naming import free_name
from modeler.model.elements.blocks import Acquire, Activity
from modeler.model.fields import with_value
from modeler.model.model import Model
from modeler.model.reachability import reached


def earlier_users(model: Model, block_name: str, resource: str) -> list[Activity | Acquire]:
    """The blocks that ask for a resource, and from which flows lead to the named block."""
    before = reached([block_name], lambda name: [flow.from_ for flow in model.flows_to.get(name, ())]) - {block_name}
    askers = (block for block in model.blocks if isinstance(block, Activity | Acquire) and block.name in before)
    return [block for block in askers if any(request.resource == resource for request in block.resources)]


def remembering(model: Model, block: Activity | Acquire, resource: str) -> tuple[Model, str]:
    """Has a block remember its unit of a resource, unless it does already. Returns the label's name too."""
    index, request = next(each for each in enumerate(block.resources) if each[1].resource == resource)
    if request.as_:
        return model, request.as_
    taken = {*model.variables, *(name for facts in facts_of(model) for _, name in facts.sets)}
    label = free_name("_".join(re.findall(r"\w+", resource.lower())) or "unit", taken, "_")
    return replaced(model, [with_value(block, ("resources", index), replace(request, as_=label))]), label
