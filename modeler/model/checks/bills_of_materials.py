"""Compares the rows of a bill of materials with the values that tokens' labels can have, where those are known."""

from collections.abc import Iterator, Sequence
from typing import Any

from modeler.expressions.catalogue import DEFAULT_LABELS
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call, Name, Text, Tree, literal_number
from modeler.model.checks.faults import warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.elements.base import Portion
from modeler.model.elements.blocks import Assign, Block, Source
from modeler.model.elements.flows import Flow
from modeler.model.fields import Path, value_at
from modeler.model.model import Model
from modeler.model.problems import Problem, suggest
from modeler.model.reachability import reached
from modeler.model.rows.cells import Sheet, as_text
from modeler.model.rows.expansion import Expansion
from modeler.model.rows.picking import Scope, matches_in

_MOST_LISTED = 3
_CHOICES = {"series": slice(None), "discrete": slice(None, None, 2), "if": slice(1, None)}
"""The functions that give one of their arguments, and which arguments those may be."""


def problems(model: Model, expansion: Expansion, known: KnownNames) -> Iterator[Problem]:
    """Warns of rows that no token matches, and of tokens that match no row. The model must have no errors."""
    owners: list[Block | Flow] = [*model.blocks, *model.flows]
    for owner in owners:
        for side in ("consumes", "produces"):
            portions: Sequence[Portion] = getattr(owner, side, ())
            for index, portion in enumerate(portions):
                for sheet, column, label in _matches(portion, expansion):
                    if (by_block := _label_values(known, label)) is None:
                        continue
                    path: Path = (side, index, "where")
                    every = set[Any]().union(*by_block.values())
                    for message in _stray_rows(sheet, column, label, every):
                        yield warning(owner, path, message)
                    arriving = _arriving(known, owner, label, by_block)
                    unlisted = sorted(map(as_text, _without_rows(arriving, label, portions, expansion, model)))
                    for value in unlisted[:_MOST_LISTED]:
                        message = f'The table "{sheet.name}" has no row whose {column} is "{value}", so work with that'
                        yield warning(owner, path, f"{message} {label} {side} nothing from it.")


def _matches(portion: Portion, expansion: Expansion) -> Iterator[tuple[Sheet, str, str]]:
    """The table, with each column that must equal a name, and that name."""
    if portion.for_each is not None and portion.where is not None:
        sheet = expansion.sheets[portion.for_each]
        for column, other in matches_in(parse(portion.where)) if sheet.rows else ():
            if isinstance(other, Name):
                yield sheet, column, other.name


def _label_values(known: KnownNames, label: str) -> dict[str, set[Any]] | None:
    """The values that each block may give a label, by the block's name. None unless all are known before the run."""
    if label not in known.labels_set or label in DEFAULT_LABELS or not known.knows_all_labels:
        return None
    found: dict[str, set[Any]] = {}
    for source in known.model.blocks:
        if (listed := known.data.arrivals.get(source.id)) and label in listed.labels:
            found[source.name] = {each for each in listed.labels[label] if isinstance(each, str | int | float)}
    for facts in known.facts:
        for path in (path for path, name in facts.sets if name == label):
            if not isinstance(owner := facts.owner, Source | Assign) or path[0] not in ("labels", "set"):
                return None
            try:
                values = list(_values_of(parse(value_at(owner, path))))
            except ExpressionError:
                return None
            if None in values:
                return None
            found.setdefault(owner.name, set()).update(values)
    return found


def _values_of(tree: Tree) -> Iterator[str | float | None]:
    """What an expression may give, with None for what cannot be told."""
    if isinstance(tree, Call) and tree.function in _CHOICES:
        for argument in tree.arguments[_CHOICES[tree.function]]:
            yield from _values_of(argument)
    else:
        yield tree.value if isinstance(tree, Text) else literal_number(tree)


def _stray_rows(sheet: Sheet, column: str, label: str, values: set[Any]) -> Iterator[str]:
    """A message for the first few values in a column that the label never has. Likely misspellings come first."""
    texts = {as_text(value).casefold() for value in values}
    strays = [rows[0] for cell, rows in sheet.rows_with(sheet.place_of(column)).items() if cell not in values]
    strays.sort(key=lambda row: as_text(row.cell(column)).strip().casefold() not in texts)
    for row in strays[:_MOST_LISTED]:
        cell = as_text(row.cell(column))
        advice = suggest(cell, sorted(map(as_text, values)))
        yield row.says([column], f'The label "{label}" is never "{cell}", so this row is never used.{advice}')


def _arriving(known: KnownNames, owner: Block | Flow, label: str, by_block: dict[str, set[Any]]) -> set[Any]:
    """The label's values that come to a block or a flow. None do if a flow on the way may turn some aside."""
    model = known.model
    block = known.blocks[owner.from_] if isinstance(owner, Flow) else owner
    upstream = set(reached([block.name], lambda name: (flow.from_ for flow in model.flows_to[name])))
    upstream -= {block.name} if block is owner else set()
    if block.page is not None:
        upstream |= {each.name for each in model.blocks if each.page != block.page}
    for facts in known.facts:
        is_on_the_way = isinstance(facts.owner, Flow) and facts.owner.from_ in upstream
        if is_on_the_way and any(label in use.usage.names and use.path[0] != "consumes" for use in facts.uses):
            return set()
    setters = upstream & by_block.keys()
    latest = {name for name in setters if isinstance(known.blocks[name], Assign)} or setters
    return set[Any]().union(*(by_block[name] for name in latest))


def _without_rows(
    values: set[Any], label: str, portions: Sequence[Portion], expansion: Expansion, model: Model
) -> set[Any]:
    """The values that are in none of these portions' tables, and for which no single portion is picked either."""
    for portion in portions:
        for sheet, column, name in _matches(portion, expansion):
            if name == label:
                values = values - sheet.rows_with(sheet.place_of(column)).keys()
        if portion.for_each is None and portion.where is not None:
            where = parse(portion.where)
            values = {each for each in values if not Scope({}, model.unit_seconds, {label: each}).value(where)}
    return values
