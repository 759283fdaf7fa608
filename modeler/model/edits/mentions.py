"""Where a name is used. Renaming rewrites exactly what this finds."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import msgspec

from modeler.expressions.catalogue import FUNCTIONS, ITEM
from modeler.expressions.parser import format_name, format_text
from modeler.expressions.targets import Target
from modeler.expressions.tree import Text
from modeler.expressions.words import Word, named_by, respelt, with_calls, words
from modeler.model.checks.element_facts import facts_of
from modeler.model.checks.faults import Owner
from modeler.model.checks.targets import targets_of
from modeler.model.elements.base import Element, table_of
from modeler.model.elements.blocks import Activity, Assign, Decide, Record, Source
from modeler.model.elements.places import PLACE
from modeler.model.elements.resources import Failure, Resource
from modeler.model.elements.run_settings import ServiceLevel
from modeler.model.equipment import sets_up_places
from modeler.model.fields import (
    Field,
    Figure,
    Label,
    Pairs,
    Path,
    QueueRule,
    ReadsVariables,
    RefersTo,
    Variable,
    value_at,
    walk,
)
from modeler.model.figures import steps_of
from modeler.model.model import Model, Table, section_of
from modeler.model.problems import describe, format_path
from modeler.model.rows.cells import NAME, cells_in, columns_read
from modeler.model.travelling import resources_read_by

ValueKind = Literal["variable", "label", "tally"]
_LITERALS = ("variables", "unit_labels")


@dataclass(frozen=True)
class Mention:
    """One place in a model where a name is used, and how to write another name there."""

    owner: Owner
    path: Path
    rewrite: Callable[[str], Any] | None = None
    """Gives the value at `path` for a new name. None where the name is a key, the last step of `path`."""
    is_in_key: bool = False
    """Whether `rewrite` gives that key instead, of which the name is a part, as in `done[i]`."""

    @property
    def element_id(self) -> str | None:
        return self.owner.id if isinstance(self.owner, Element) else None

    def __str__(self) -> str:
        return f"{describe(self.owner) if isinstance(self.owner, Element) else 'Model'}, {format_path(self.path)}"


def values_holding(
    model: Model, name: str, is_quoted: bool = False, any_case: bool = False
) -> Iterator[tuple[Owner, Path, Field, Any]]:
    """Yields every value of the elements whose JSON holds the name. Walking all would take ten times as long."""
    encoder = msgspec.json.Encoder(enc_hook=dict)

    def encode(value: object) -> str:
        return encoder.encode(value).decode()

    ending = r"[\"'\\]" if is_quoted else ""
    spelt = re.compile(re.escape(encode(name)[1:-1]) + ending, re.IGNORECASE if any_case else 0)
    own_fields = model.without_elements()
    owners: list[Owner] = [own_fields, *model.elements()]
    for owner in owners if name else ():
        if spelt.search(encode(owner)):
            yield from ((model if owner is own_fields else owner, *entry) for entry in walk(owner))


def _words_in(model: Model, field: Field, value: Any) -> list[Word]:
    if not isinstance(value, str) or not (field.holds_expressions or field.has(ReadsVariables)):
        return []
    if (reference := field.mark(RefersTo)) and (element := model.named_in(reference.section).get(value)):
        return [] if section_of(element) == reference.section else list(words(value))
    return list(words(value, field.has(QueueRule)))


def _in_text(
    owner: Owner, path: Path, text: str, chosen: list[Word], format_new: Callable[[str], str]
) -> list[Mention]:
    return [Mention(owner, path, lambda new: respelt(text, chosen, format_new(new)))] if chosen else []


def _is_named_by_value(model: Model, section: str) -> bool:
    """Whether the model works out names of this kind while it runs, so that any equal text may be one."""
    all_facts = facts_of(model)
    calls = (call for facts in all_facts for use in facts.uses for call in use.usage.calls if call.arguments)
    computed = (FUNCTIONS.get(call.function) for call in calls if not isinstance(call.arguments[0], Text))
    if any(function and section in function.names for function in computed) or any(
        of == section
        and (columns_read(field, name) or (field.is_expression and name and name not in model.named_in(of)))
        for facts in all_facts
        for _, field, of, name in facts.references
    ):
        return True
    if section == "places":
        usages = (use.usage for facts in all_facts for use in facts.uses)
        named = (name for usage in usages for name in (*usage.names, *usage.item_names, *usage.labels))
        columns = (name for block in model.blocks for row in getattr(block, "rows", None) or () for name in row)
        return PLACE in {*named, *columns, *(name for facts in all_facts for _, name in facts.sets)}
    if section == "blocks":
        reads_block = (word for facts in all_facts for use in facts.uses for word in use.usage.properties)
        return any(isinstance(b, Decide) and b.go_to is not None for b in model.blocks) or "block" in reads_block
    return section == "resources" and any(path[-1] == "as_" for facts in all_facts for path, _ in facts.sets)


def _swapped(value: Any, old: str, new: str) -> Any:
    if isinstance(value, Pairs):
        return Pairs((key, _swapped(item, old, new)) for key, item in value.items())
    if isinstance(value, tuple):
        return tuple(_swapped(item, old, new) for item in value)
    return new if value == old else value


def _in_data(owner: Owner, path: Path, data: Any, name: str) -> list[Mention]:
    return [Mention(owner, path, lambda new: _swapped(data, name, new))] if _swapped(data, name, "") != data else []


def _in_figure(model: Model, owner: Owner, path: Path, section: str, name: str) -> Iterator[Mention]:
    """Yields the mention of a name, if any, in the step of a figure's path that `path` leads to.

    A flow without a name is called after the blocks at its ends.
    """
    figure = value_at(owner, path[:-1])
    named = next((kind for kind, place in steps_of(figure).names if place == path[-1]), "")
    if figure[path[-1]] == name and {"allocations": "lanes"}.get(named, named) == section:
        yield Mention(owner, path, str)
    elif (named, section) == ("flows", "blocks"):
        ends = next(((f.from_, f.to) for f in model.flows if not f.name and f.label == figure[path[-1]]), ())
        if name in ends:
            yield Mention(owner, path, lambda new: " → ".join(_swapped(ends, name, new)))


def mentions_of_element(model: Model, element: Element) -> Iterator[Mention]:
    name, section = element.name, section_of(element)
    by_value, targets = table_of(element) is None and _is_named_by_value(model, section), targets_of(model)

    def naming(found: list[Word]) -> list[Word]:
        texts = ((word, _sections_named(found[max(place - 2, 0) : place])) for place, word in enumerate(found))
        return [
            word
            for word, sections in texts
            if word[:2] == ("text", name) and (section in sections or (by_value and not sections))
        ]

    for owner, path, field, value in values_holding(model, name, is_quoted=True):
        reference = field.mark(RefersTo)
        is_measured = isinstance(owner, ServiceLevel) and field.name == "of" and section == "blocks"
        is_set_up = path == ("setup", "on") and section == "resources" and _sets_up_a_resource(owner)
        if field.has(Figure):
            yield from _in_figure(model, owner, path, section, name)
        elif value == name and (is_measured or is_set_up or (reference and reference.section == section)):
            yield Mention(owner, path, str)
        elif found := _words_in(model, field, value):
            yield from _in_text(owner, path, value, naming(found), format_text)
        elif _holds_data(owner, path) and (section == "places" if _gives_distances(model, owner) else by_value):
            yield from _in_data(owner, path, value, name)
        yield from _in_key(owner, path, targets, naming, format_text)


def references_and_texts(model: Model) -> tuple[dict[tuple[str, str], list[Mention]], set[str]]:
    """The plain references to each section and name, and every other text in the model that could be a name."""
    references: dict[tuple[str, str], list[Mention]] = {}
    texts: set[str] = set()
    owners: list[Owner] = [model.without_elements(), *model.elements()]
    for owner in owners:
        for path, field, value in walk(owner):
            reference = field.mark(RefersTo) if isinstance(owner, Element) else None
            if reference and value in model.named_in(reference.section):
                references.setdefault((reference.section, value), []).append(Mention(owner, path, str))
            elif path not in (("name",), ("id",)):
                found = [*_words_in(model, field, value), *(words(str(path[-1])) if path[0] == "set" else ())]
                texts.update(_texts_in(value), (word.value for word in found if word.kind == "text"))
    return references, texts


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Pairs | tuple):
        for item in value.items() if isinstance(value, Pairs) else value:
            yield from _texts_in(item)


def _in_key(
    owner: Owner,
    path: Path,
    targets: dict[str, Target],
    choose: Callable[[list[Word]], list[Word]],
    format_new: Callable[[str], str],
) -> Iterator[Mention]:
    """Yields the mention, if any, inside a target such as `done[i]`."""
    key = str(path[-1])
    if isinstance(owner, Assign) and path[0] == "set" and not targets[key].is_plain:
        mentions = _in_text(owner, path, key, choose(list(words(key))), format_new)
        yield from (replace(mention, is_in_key=True) for mention in mentions)


def _sets_up_a_resource(owner: Owner) -> bool:
    return isinstance(owner, Activity) and not sets_up_places(owner)


def _sections_named(before: list[Word]) -> tuple[str, ...]:
    function = FUNCTIONS.get(named_by(before) or "")
    return function.names if function else ()


def _gives_distances(model: Model, owner: Owner) -> bool:
    return isinstance(owner, Table) and owner.name == model.distances


def _holds_data(owner: Owner, path: Path) -> bool:
    return path[0] in ("rows", "columns") if isinstance(owner, Source | Table) else path[0] in _LITERALS


def mentions_in_figures(model: Model, names: list[tuple[str, str]]) -> Iterator[Mention]:
    """Yields the mentions of the last name in figures whose path leads through all, such as a zone and its subset."""
    for owner, path, field, _ in values_holding(model, names[-1][1]):
        if field.has(Figure):
            figure = value_at(owner, path[:-1])
            steps = [
                step for step in steps_of(figure).names if step[0] not in ("partitions", "label", "value", "copies")
            ]
            found = [(kind, figure[place]) for kind, place in steps[: len(names)]]
            if found == names and steps[len(names) - 1][1] == path[-1]:
                yield Mention(owner, path, str)


def mentions_of_value(model: Model, kind: ValueKind, name: str) -> Iterator[Mention]:
    """Yields the mentions of a variable, a label or a tally: where it is set as well as where it is read."""
    read_as = {"variable": ("name",), "label": ("member",) if name in model.variables else ("name", "member")}
    set_in = {"variable": ("variables", "set"), "label": ("labels",) if name in model.variables else ("labels", "set")}
    targets = targets_of(model)

    def reading(found: list[Word], has_item: bool = False) -> list[Word]:
        return [
            word
            for word, calls in with_calls(found)
            if word.value == name
            and word.kind in read_as.get(kind, ())
            and not (word[:2] == ("name", ITEM) and (has_item or ("best", 1) in calls))
        ]

    for owner, path, field, value in values_holding(model, name):
        if field.has(ReadsVariables) and kind != "variable":
            continue
        has_item = isinstance(owner, Assign) and owner.for_ is not None and field.name == "set"
        found = _words_in(model, field, value)
        of_unit = _read_of_units(model, owner, path, found, name)
        if chosen := [word for word in reading(found, has_item) if word not in of_unit]:
            yield from _in_text(owner, path, value, _without_row_words(owner, path, field, value, chosen), format_name)
        yield from _in_key(owner, path, targets, reading, format_name)
        if field.has(Figure):
            yield from _in_figure(
                model, owner, path, {"variable": "variables", "tally": "tallies"}.get(kind, kind), name
            )
        elif kind == "tally":
            if isinstance(owner, Record) and path == ("tallies", name):
                yield Mention(owner, path)
            elif isinstance(owner, ServiceLevel) and path == ("of",) and value == name:
                yield Mention(owner, path, str)
        elif field.annotation is Pairs and path[-1] == name and field.name in set_in[kind]:
            yield Mention(owner, path)
        elif field.has(Label if kind == "label" else Variable) and value == name:
            yield Mention(owner, path, str)
        elif kind == "label" and isinstance(owner, Source) and path == ("rows",) and any(name in row for row in value):
            yield _column(owner, value, name)


def _read_of_units(model: Model, owner: Owner, path: Path, found: list[Word], name: str) -> dict[Word, list[Resource]]:
    """Where a name is read of `unit` or of a remembered unit, with the resources that the unit may belong to."""
    return {
        word: resources
        for before, word in zip(found, found[2:], strict=False)
        if (before.kind, word.kind, word.value) == ("name", "member", name)
        and (resources := resources_read_by(model, owner, path, before.value)) is not None
    }


def mentions_of_unit_label(model: Model, resource: Resource, name: str) -> Iterator[Mention]:
    """Yields where a label of a resource's units is given, and where it is read of no other resource that has it."""
    yield Mention(resource, ("unit_labels", name))
    for owner, path, field, value in values_holding(model, name):
        chosen = [
            word
            for word, resources in _read_of_units(model, owner, path, _words_in(model, field, value), name).items()
            if [each.id for each in resources if name in each.unit_labels] == [resource.id]
        ]
        yield from _in_text(owner, path, value, chosen, format_name)


def _without_row_words(owner: Owner, path: Path, field: Field, text: str, found: list[Word]) -> list[Word]:
    """Leaves out `row`, its columns and a stop's `name`, where they are no labels or variables."""
    parts = [value_at(owner, path[:length]) for length in range(len(path))]
    has_row = any(map(table_of, parts))
    has_name = any(isinstance(part, Failure) and (has_row or part.where is not None) for part in parts)
    cells = cells_in(text, field.has(QueueRule)) if has_row else ()
    outside = (word for word in found if not any(cell.start <= word.start < cell.end for cell in cells))
    return [word for word in outside if not (has_name and word[:2] == ("name", NAME))]


def _column(source: Source, rows: tuple[Pairs, ...], name: str) -> Mention:
    return Mention(source, ("rows",), lambda new: tuple(with_key(row, name, new) for row in rows))


def with_key(pairs: Pairs, old: str, new: str) -> Pairs:
    return Pairs((new if key == old else key, value) for key, value in pairs.items())
