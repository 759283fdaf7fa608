"""Processes with copies: how many there are, and what may refer to them."""

from collections.abc import Iterator

from modeler.expressions.catalogue import COPY, FUNCTIONS
from modeler.expressions.constants import constant
from modeler.expressions.tree import Call, Text
from modeler.model.checks.element_facts import Facts
from modeler.model.checks.faults import error, setting
from modeler.model.checks.known_names import KnownNames
from modeler.model.checks.periods import range_faults
from modeler.model.checks.values import known_value
from modeler.model.copies import copied_process, copy_counts, copy_name
from modeler.model.elements.base import Element, SharedAsset
from modeler.model.elements.blocks import Block, Pull, Subprocess
from modeler.model.model import MAX_COPIES, Model
from modeler.model.problems import Problem, describe
from modeler.model.storage.reading import size_fault


def problems(known: KnownNames) -> Iterator[Problem]:
    model, counts = known.model, copy_counts(known.model)
    yield from count_problems(model)
    for facts in known.facts:
        own = copied_process(model, facts.owner) if counts and isinstance(facts.owner, Element) else None
        for use in facts.uses:
            faults = (_call_fault(model, counts, own, call) for call in use.usage.calls)
            yield from (error(facts.owner, use.path, fault) for fault in faults if fault)
        if isinstance(block := facts.owner, Subprocess | Pull) and (fault := _choice_fault(model, counts, block)):
            yield error(block, ("copy",), fault)
        if counts:
            yield from _outside_references(model, facts, own)


def count_problems(model: Model) -> Iterator[Problem]:
    """Variables may set the number of copies, so each run tests this with its own values."""
    counts = copy_counts(model)
    faults = [error(each, *fault) for each in model.processes for fault in range_faults(model, each)]
    yield from faults
    if faults or not counts or not all(1 <= count <= MAX_COPIES for count in counts.values()):
        return
    sizes = [(each, round(counts.get(copied_process(model, each) or "", 1))) for each in model.elements()]
    if fault := size_fault(sum(n for each, n in sizes if isinstance(each, Block)), sum(n for _, n in sizes)):
        yield error(model.by_name[max(counts, key=counts.__getitem__)], ("copies",), f"With its copies: {fault}")
        return
    for element, count in sizes:
        names = (copy_name(element.name, n + 1) for n in range(count) if copied_process(model, element))
        for name in filter(model.by_name.__contains__, names):
            yield error(model.by_name[name], ("name",), f"A copy of {describe(element)} has this name too.")


def _number_fault(counts: dict[str, float], process: str, number: float | None) -> str | None:
    if number is not None and (number < 1 or number > counts[process] or number % 1):
        return f'There is no copy {number:g}. Those of "{process}" are numbered from 1 to {counts[process]:g}.'
    return None


def _call_fault(model: Model, counts: dict[str, float], own: str | None, call: Call) -> str | None:
    if call.function == COPY and own is None:
        return "copy() exists only on the page of a process with copies."
    function = FUNCTIONS.get(call.function)
    if not (function and function.takes_copy and len(call.arguments) == 2 and isinstance(call.arguments[0], Text)):
        return None
    if (element := model.by_name.get(call.arguments[0].value)) is None:
        return None
    if (process := copied_process(model, element)) is None:
        return f"{describe(element)} is in no process with copies, so leave out the second value of {function.name}."
    return _number_fault(counts, process, constant(call.arguments[1], model.unit_seconds))


def _choice_fault(model: Model, counts: dict[str, float], block: Subprocess | Pull) -> str | None:
    named = model.by_name.get(block.process if isinstance(block, Subprocess) else block.from_)
    if block.copy is None or named is None:
        return None
    process = named.name if isinstance(block, Subprocess) else copied_process(model, named)
    if process not in counts:
        return f"{describe(named)} has no copies to choose among."
    return _number_fault(counts, process or "", known_value(block.copy, model.unit_seconds))


def _outside_references(model: Model, facts: Facts, own: str | None) -> Iterator[Problem]:
    for path, _, _, name in facts.references:
        element = model.by_name.get(name)
        if element is None or (process := copied_process(model, element)) in (None, own):
            continue
        message = f'Each copy of "{process}" has its own "{name}"'
        if isinstance(element, SharedAsset):
            fix = setting("Share it, on the main page", {element.id: {("page",): None, ("position",): None}})
            yield error(facts.owner, path, f"{message}, which only the blocks on that page can use.", fix)
        elif isinstance(facts.owner, Pull) and facts.owner.copy is None:
            yield error(facts.owner, ("copy",), f"{message}. Say which copy to take from.")
