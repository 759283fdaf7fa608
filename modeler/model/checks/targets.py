"""What a model's Assign blocks set, and the faults in that."""

from collections.abc import Iterator

from modeler.expressions.catalogue import TOKEN_PROPERTIES
from modeler.expressions.targets import Target, target_of
from modeler.model.checks.element_facts import Facts, facts_of
from modeler.model.checks.faults import error, warning
from modeler.model.elements.blocks import Assign
from modeler.model.model import Model
from modeler.model.problems import Problem, suggest


def targets_of(model: Model) -> dict[str, Target]:
    """The target of each key of the model's Assign blocks."""
    targets = {key: target_of(key) for block in model.blocks if isinstance(block, Assign) for key in block.set}
    if dotted := [key for key, target in targets.items() if target.holder and "[" not in key]:
        names = {*model.variables, *(name for facts in facts_of(model) for _, name in facts.sets)}
        targets |= {key: Target(key) for key in dotted if key in model.variables or targets[key].holder not in names}
    return targets


def assigned_names(model: Model) -> set[str]:
    """The variables and labels that Assign blocks set, wholly or in part, on the token at hand."""
    return {target.name for target in targets_of(model).values() if target.owner is None}


def target_problems(model: Model, all_facts: list[Facts]) -> Iterator[Problem]:
    targets = targets_of(model)
    for block in (each for each in model.blocks if isinstance(each, Assign)):
        for key in block.set:
            target, holder = targets[key], target_of(key).holder
            if target.owner is not None and target.name in TOKEN_PROPERTIES:
                yield error(block, ("set", key), f'"{target.name}" is a property of every token, and cannot be set.')
            elif target.is_plain and holder and key not in model.variables and not _is_read(all_facts, key):
                advice = suggest(holder, ["token", *(name for facts in all_facts for _, name in facts.sets)])
                message = f'Nothing sets "{holder}", so this sets a label called "{key}", which nothing reads.{advice}'
                yield warning(block, ("set", key), message)


def _is_read(all_facts: list[Facts], label: str) -> bool:
    usages = (use.usage for facts in all_facts for use in facts.uses)
    is_named = any(name == label for facts in all_facts for _, name in facts.labels_named)
    return is_named or any(label in (*usage.names, *usage.item_names, *usage.labels) for usage in usages)
