"""What one element says, whatever the rest of the model holds. Remembered, since an edit leaves most as they were."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from modeler.expressions.parser import ExpressionError
from modeler.expressions.targets import target_of
from modeler.expressions.tree import Tree
from modeler.expressions.usage import Usage, usage_of
from modeler.model.checks.combinations import combination_faults
from modeler.model.checks.faults import Owner, error
from modeler.model.checks.inapplicable_fields import inapplicable_fields
from modeler.model.checks.values import call_fault, name_fault, negative_duration_warning, number_fault, result_fault
from modeler.model.elements.blocks import APPOINTMENT, Assign, Source
from modeler.model.fields import Field, Label, Pairs, Path, RefersTo, fields_of, walk
from modeler.model.model import Model
from modeler.model.problems import Problem


class Use(NamedTuple):
    """An expression in a field, or one key of a queue rule, with what it reads."""

    path: Path
    field: Field
    tree: Tree
    usage: Usage


@dataclass
class Facts:
    """What the checks learn from one element alone: its own problems, and the names that it reads and sets."""

    owner: Owner
    unit_seconds: int
    problems: list[Problem] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    references: list[tuple[Path, Field, str, str]] = field(default_factory=list)
    """Each reference to an element: its path, its field, the list of the model that it points into, and the name."""
    sets: list[tuple[Path, str]] = field(default_factory=list)
    """The labels that the element sets, and for an Assign block the variables too, each with its path."""
    labels_named: list[tuple[Path, str]] = field(default_factory=list)
    kept_if_blocked: list[Path] = field(default_factory=list)
    """The paths at which a request says that its units are kept by a blocked token."""

    def report(self, path: Path, message: str | None) -> None:
        if message:
            self.problems.append(error(self.owner, path, message))


# By identity, as hashing an element would cost as much as reading it. An entry keeps its owner, and so its key, alive.
_remembered: dict[int, Facts] = {}


def facts_of(model: Model) -> list[Facts]:
    """The facts of the model's own fields, then those of each element."""
    unit_seconds = model.unit_seconds
    found = [_gather(model.without_elements(), unit_seconds)]
    for element in model.elements():
        facts = _remembered.get(id(element))
        if facts is None or facts.unit_seconds != unit_seconds:
            facts = _remembered[id(element)] = _gather(element, unit_seconds)
        found.append(facts)
    if len(_remembered) > 2 * len(found) + 1000:
        _remembered.clear()
        _remembered.update((id(facts.owner), facts) for facts in found[1:])
    return found


def _gather(owner: Owner, unit_seconds: int) -> Facts:
    facts = Facts(owner, unit_seconds)
    for path, declared, value in walk(owner):
        if value is not declared.default or declared.mark(RefersTo) is not None:
            _note(facts, path, declared, value)
    for declared in fields_of(type(owner)):
        if declared.annotation is Pairs:
            for name in getattr(owner, declared.name):
                if not isinstance(owner, Assign) or target_of(name).is_plain:
                    facts.report((declared.name, name), name_fault(name))
    if isinstance(owner, Source) and owner.appointments:
        facts.sets.append((("appointments",), APPOINTMENT))
    for path, message in combination_faults(owner, unit_seconds):
        facts.report(path, message)
    facts.problems.extend(inapplicable_fields(owner))
    return facts


def _note(facts: Facts, path: Path, declared: Field, value: Any) -> None:
    if reference := declared.mark(RefersTo):
        facts.references.append((path, declared, reference.section, value))
    elif declared.has(Label):
        (facts.sets if declared.key == "as" else facts.labels_named).append((path, value))
    elif declared.holds_expressions:
        if declared.name == "set":
            _note_target(facts, path, declared, str(path[-1]))
        elif declared.name == "labels":
            facts.sets.append((path, str(path[-1])))
        note_expression(facts, path, declared, value)
    elif declared.name == "keep_if_blocked" and value:
        facts.kept_if_blocked.append(path)
    elif declared.item_type is float:
        for index, number in enumerate(value):
            facts.report((*path, index), number_fault(declared, number, facts.unit_seconds))
    elif declared.annotation in (int, float):
        facts.report(path, number_fault(declared, value, facts.unit_seconds))


def _note_target(facts: Facts, path: Path, declared: Field, key: str) -> None:
    target = target_of(key)
    if not target.indexes:
        facts.sets.append((path, target.name))
    if target.holder and "[" not in key:
        facts.sets.append((path, key))  # It may be one name with a dot, which only the whole model tells.
        return
    for tree in target.read:
        _note_use(facts, path, declared, tree)


def _note_use(facts: Facts, path: Path, declared: Field, tree: Tree) -> None:
    facts.uses.append(Use(path, declared, tree, usage := usage_of(tree)))
    for call in usage.calls:
        facts.report(path, call_fault(call, facts.unit_seconds))


def note_expression(facts: Facts, path: Path, declared: Field, value: Any) -> None:
    try:
        trees = declared.trees(value)
    except ExpressionError as fault:
        facts.report(path, f"This cannot be read: {fault}.")
        return
    for tree in trees:
        facts.report(path, result_fault(declared, tree, facts.unit_seconds))
        if isinstance(value, str):
            _note_use(facts, path, declared, tree)
            facts.problems.extend(negative_duration_warning(facts.owner, path, declared, value, tree))
