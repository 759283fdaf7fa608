"""Names must be unique, and every name that is used must stand for something that may be used there."""

from collections.abc import Iterator

from modeler.expressions.catalogue import (
    CUSTOM_CHECK_NAMES,
    FUNCTIONS,
    ITEM,
    PREVIOUS,
    PULLER,
    TAKEN,
    TOKEN_PROPERTIES,
    UNIT,
)
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call, Name, Number, Text
from modeler.model.checks.element_facts import Facts, Use, note_expression
from modeler.model.checks.faults import Owner, error, warning
from modeler.model.checks.known_names import KnownNames, has_token
from modeler.model.checks.targets import target_problems
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Assign, Source
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Ahead, Clockless, Field, Path, QueueRule, WaitedOn
from modeler.model.model import kind_in
from modeler.model.problems import Problem, describe
from modeler.model.rows.cells import ROW


def problems(known: KnownNames) -> Iterator[Problem]:
    yield from _identities(known)
    yield from target_problems(known.model, known.facts)
    for facts in known.facts:
        owner = facts.owner
        for path, field, section, name in facts.references:
            if name not in known.names[section]:
                yield from _loose_reference(known, facts, path, field, section, name)
        for use in facts.uses:
            yield from (error(owner, use.path, message) for message in _use_faults(known, owner, use))
        for path, name in facts.labels_named:
            if message := _label_fault(known, path, name):
                # A chart or a colouring that has lost its label does not keep the model from running.
                yield (warning if path[0] in ("dashboards", "colour_by") else error)(owner, path, message)
        for path, name in facts.sets:
            if name in known.model.variables and not isinstance(owner, Assign):
                yield error(owner, path, f'"{name}" is a variable, so a label cannot have that name.')
    for source_id, arrivals in known.data.arrivals.items():
        if isinstance(source := known.model.by_id.get(source_id), Source):
            for name in filter(known.model.variables.__contains__, arrivals.labels):
                path = ("rows" if source.file is None else "file",)
                yield error(source, path, f'"{name}" is a variable, so a column cannot have that name.')


def _identities(known: KnownNames) -> Iterator[Problem]:
    names: dict[bool, dict[str, Element]] = {False: {}, True: {}}
    by_id: dict[str, Element] = {}
    for element in known.model.elements():
        by_name = names[element.has_own_names]
        if not element.name.strip() and element.needs_name:
            yield error(element, ("name",), "It needs a name.")
        elif element.name and element.name in by_name:
            yield error(element, ("name",), f"{describe(by_name[element.name])} has this name too.")
        elif element.id in by_id:
            yield error(element, ("id",), f'{describe(by_id[element.id])} has the id "{element.id}" too.')
        by_name.setdefault(element.name, element)
        by_id.setdefault(element.id, element)


def _missing(known: KnownNames, sections: tuple[str, ...], name: str) -> str:
    kind = kind_in(sections)
    if not name:
        return f"Choose a {kind}."
    candidates = (other for section in sections for other in known.names[section])
    return f'There is no {kind} "{name}".{known.suggest(name, candidates)}'


def _loose_reference(
    known: KnownNames, facts: Facts, path: Path, field: Field, section: str, name: str
) -> list[Problem]:
    """Checks a reference that names no element. Where the field allows it, it is an expression that gives a name.

    Those that give a schedule have been worked out by now.
    """
    try:
        tree = parse(name) if field.is_expression and section != "schedules" else None
    except ExpressionError:
        tree = None
    if isinstance(tree, Text):
        if tree.value in known.names[section]:
            return []
        name, tree = tree.value, None
    names_nothing = isinstance(tree, Name) and tree.name not in known.model.variables and _unset(known, tree.name)
    is_arithmetic = isinstance(tree, Call) and tree.function in ("+", "-", "*", "/")
    if tree is None or names_nothing or is_arithmetic or isinstance(tree, Number):
        return [error(facts.owner, path, _missing(known, (section,), name))]
    own = Facts(facts.owner, facts.unit_seconds)
    note_expression(own, path, field, name)
    return own.problems + [error(own.owner, path, fault) for fault in _use_faults(known, own.owner, own.uses[0])]


def _unset(known: KnownNames, label: str) -> bool:
    return label not in known.labels and known.knows_all_labels


def _label_fault(known: KnownNames, path: Path, name: str) -> str | None:
    if path[-1] in ("same_as", "different_from"):
        if name not in known.remembered_units:
            return f'No request remembers its unit as "{name}".{known.suggest(name, known.remembered_units)}'
    elif _unset(known, name):
        return f'Nothing sets the label "{name}".{known.suggest(name, known.labels)}'
    return None


def _unknown_name(known: KnownNames, name: str) -> str:
    if name in CUSTOM_CHECK_NAMES:
        return f'"{name}" exists only in the custom check of a zone.'
    if name == ROW:
        return f'"{name}" exists only as row.COLUMN, in what stands for each row of a table. Choose the table.'
    if name == PULLER:
        return f'"{name}" exists only where a Pull or Drop block says which tokens it means, or which come first.'
    if name == UNIT:
        return (
            f'"{name}" exists only where a request says which units it takes, and in the speed and home of a resource.'
        )
    if name == TAKEN:
        return f'"{name}" exists only where a batch says which tokens it accepts.'
    if name == ITEM:
        return f'"{name}" exists only in the second value of best, sum and filter, and in an Assign for other tokens.'
    if name == PREVIOUS:
        return f'"{name}" exists only in the duration of a changeover, and in the queue rules that lead to one.'
    advice = known.suggest(name, [*known.labels, *known.model.variables])
    if not advice and name.lower() in FUNCTIONS:
        advice = f" For the function, write {FUNCTIONS[name.lower()].signature}."
    elif not advice and name in TOKEN_PROPERTIES:
        advice = f" Did you mean token.{name}?"
    return f'"{name}" is no variable, and nothing sets it as a label.{advice or " Text goes in quotes."}'


def _use_faults(known: KnownNames, owner: Owner, use: Use) -> Iterator[str]:
    usage, field, variables = use.usage, use.field, known.model.variables
    for name in (*usage.names, *usage.item_names):
        if name in variables or name in known.special_names(owner, use.path, field):
            continue
        if _unset(known, name):
            yield _unknown_name(known, name)
        elif name in usage.names and not has_token(owner, field):
            yield f'It cannot read the label "{name}": this field is not worked out for a token. Use a variable.'
    if usage.names_token and not has_token(owner, field):
        yield "It cannot read the token: this field is not worked out for one."
    of_units = set()
    for holder, name in usage.members:
        if (readable := known.units_read(owner, use.path, holder)) is not None:
            of_units.add(name)
            if name not in readable:
                yield f'The units have no label "{name}".{known.suggest(name, readable)}'
    for name in usage.labels:
        if _unset(known, name) and name not in of_units:
            yield f'Nothing sets the label "{name}".{known.suggest(name, [*known.labels, *TOKEN_PROPERTIES])}'
    for call in usage.calls:
        yield from _call_faults(known, call)
    if usage.draws and field.has(WaitedOn):
        yield "It cannot draw a random number, as it is tested again and again. Draw into a label or variable first."
    if usage.reads_clock and field.has(Clockless):
        yield "It cannot read the clock, as the passing of time does not test it again. Use a schedule."
    changes = usage.reads_clock or usage.reads_figures
    if field.has(Ahead) and (changes or any(name in variables and name in known.assigned for name in usage.names)):
        yield "Appointments are booked ahead, so it cannot read the clock, live figures or variables that change."
    if isinstance(owner, Schedule) and field.name == "units" and (usage.draws or changes):
        yield "A period's units can be made only of numbers and variables."
    if usage.draws and field.has(QueueRule):
        names = (*usage.names, *usage.item_names)
        if changes or any(name in variables or name == PREVIOUS for name in names):
            yield "A key with the time, a variable or a live figure in it is tested repeatedly, so it cannot draw."


def _call_faults(known: KnownNames, call: Call) -> Iterator[str]:
    function = FUNCTIONS.get(call.function)
    if not (function and function.names and call.arguments and isinstance(first := call.arguments[0], Text)):
        return
    if not any(first.value in known.names[section] for section in function.names):
        yield _missing(known, function.names, first.value)
    elif function.family == "Data" and function.accepts(len(call.arguments)):
        grid, column = known.data.tables.get(known.model.by_name[first.value].id), call.arguments[-1]
        if grid and isinstance(column, Text) and column.value not in grid.columns:
            advice = known.suggest(column.value, grid.columns)
            yield f'The table "{first.value}" has no column "{column.value}".{advice}'
