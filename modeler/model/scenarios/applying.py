"""From a base and one of its scenarios to the model that the scenario stands for, which is called its variant."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from modeler.model.edits.elements import added, replaced
from modeler.model.edits.naming import free_name
from modeler.model.edits.renaming import RenameError, rename
from modeler.model.elements.base import Element
from modeler.model.elements.experiments import Change, Scenario
from modeler.model.fields import Pairs, field_named, fields_of
from modeler.model.model import SECTIONS, Model
from modeler.model.problems import ModelError, describe, suggest
from modeler.model.scenarios.wording import DRAWING, value_in_words
from modeler.model.storage.reading import read_part, read_value
from modeler.model.storage.writing import plain

VARIABLES = "variables"
OWN_FIELDS = (*SECTIONS, VARIABLES)
"""What a scenario can change. The rest, such as the run's length, is common to all, so that they can be compared."""


class Clash(NamedTuple):
    """A change of a scenario that does not fit its base.

    An "unusable" change is left out of the variant. With a "value" or a "name" clash, the scenario has its way.
    """

    kind: Literal["unusable", "value", "name"]
    change: Change
    message: str
    key: str = ""
    """The field of a "value" clash, as the file spells it. For a "name" clash, the id of the base's element."""


class Applied(NamedTuple):
    """A scenario's variant, which has no scenarios of its own, and the clashes that were met in making it."""

    model: Model
    clashes: list[Clash]


def applied(base: Model, scenario: Scenario) -> Applied:
    """Makes a scenario's changes to the base. It never fails: what does not fit is among the clashes."""
    clashes: list[Clash] = []
    model = replace(base, scenarios=())
    if scenario.changes:
        model = _Application(model, scenario, clashes).result()
    values = {name: value for name, value in scenario.variables.items() if name in model.variables}
    return Applied(replace(model, variables=Pairs({**model.variables, **values})), clashes)


def name_beside(name: str) -> str:
    """What an element of the base is called in a scenario that has given its name to another."""
    return f"{name} (base)"


_latest: list[tuple[object, Model]] = []


def prepared(base: Model, removed: Collection[str], names: Mapping[str, str]) -> Model:
    """The base without some elements, and with others renamed wherever they are mentioned. Both are given by id.

    Renaming takes time in a large model, and each edit of a scenario asks for the same, so the latest are remembered.
    """
    key = (set(removed), dict(names), replace(base, scenarios=()))
    if known := next((model for other, model in _latest if other == key), None):
        return known
    kept: dict[str, Any] = {s: tuple(e for e in getattr(base, s) if e.id not in key[0]) for s in SECTIONS if removed}
    model = renamed(replace(key[2], **kept), names)
    _latest[:] = [(key, model), *_latest[:3]]
    return model


def renamed(model: Model, names: Mapping[str, str]) -> Model:
    """Renames several elements, by id. One may take the name that another gives up."""
    wanted = set(names.values())
    for key in names:
        if (name := model.by_id[key].name) and name in wanted:
            model = rename(model, key, free_name(f"{name} ~", {*model.by_name, *wanted}))
    for key, name in names.items():
        with suppress(RenameError):  # The name is then set as any other field is, and the check reports it.
            model = rename(model, key, name)
    return model


class _Application:
    def __init__(self, base: Model, scenario: Scenario, clashes: list[Clash]) -> None:
        self.base, self.changes, self.clashes = base, scenario.changes, clashes
        self.removed = {change.element for change in self._of("remove")}

    def _of(self, action: str) -> Iterator[Change]:
        return (change for change in self.changes if change.action == action and change.section != VARIABLES)

    def _refuse(self, change: Change, message: str) -> None:
        self.clashes.append(Clash("unusable", change, message))

    def result(self) -> Model:
        new = {element.id: (change, element) for change in self._of("add") if (element := self._addition(change))}
        model = prepared(self.base, self.removed | (new.keys() & self.base.by_id.keys()), self._names(new))
        changed: dict[str, Element] = {}
        for change in self._of("set"):
            if element := changed.get(change.element) or model.by_id.get(change.element):
                changed[element.id] = self._set(element, change)
            elif fields := [key.replace("_", " ") for key in change.values if key not in DRAWING]:
                what = f'It changes "{change.label}" ({", ".join(fields)})'
                self._refuse(change, f"{what}, which the base no longer has.")
        model = added(replaced(model, changed.values()), *(element for _, element in new.values()))
        return self._with_variables(self._in_order(model))

    def _addition(self, change: Change) -> Element | None:
        if change.section not in SECTIONS:
            self._refuse(change, f'A model has no list "{change.section}".{suggest(change.section, SECTIONS)}')
            return None
        try:
            element: Element = read_part(SECTIONS[change.section], {**change.values, "id": change.element})
        except ModelError as error:
            self._refuse(change, f"What it adds cannot be read. {error.problems[0]}")
            return None
        twin = None if element.id in self.removed else self.base.by_id.get(element.id)
        if twin and any(plain(twin).get(k) != plain(element).get(k) for k in {*plain(twin), *plain(element)} - DRAWING):
            message = f"It adds {describe(element)}, and the base now has {describe(twin)} in its place."
            self.clashes.append(Clash("value", change, f"{message} The scenario's is used."))
        return element

    def _names(self, new: Mapping[str, tuple[Change, Element]]) -> dict[str, str]:
        """The names that elements of the base have in the scenario, where those differ."""
        gone = self.removed | new.keys()
        renames = [c for c in self._of("set") if c.element in self.base.by_id and c.element not in gone]
        renames = [change for change in renames if isinstance(change.values.get("name"), str)]
        names = {change.element: change.values["name"] for change in renames}
        given = [(change, names[change.element]) for change in renames] + [(c, e.name) for c, e in new.values()]
        for change, name in given:
            if (owner := self.base.by_name.get(name)) and owner.id not in gone and owner.id not in names:
                names[owner.id] = name_beside(name)
                verb = "adds an element called" if change.action == "add" else f'renames "{change.label}" to'
                message = f'It {verb} "{name}", and the base now has {describe(owner)}. Rename one of them.'
                self.clashes.append(Clash("name", change, message, owner.id))
        return names

    def _set(self, element: Element, change: Change) -> Element:
        fields = {field.key: field for field in fields_of(type(element)) if field.name != "id"}
        if unknown := next((key for key in change.values if key not in fields), None):
            self._refuse(change, f'{describe(element)} has no field "{unknown}".{suggest(unknown, fields)}')
            return element
        try:
            values = {key: read_value(fields[key], data) for key, data in change.values.items()}
        except ModelError as error:
            self._refuse(change, f"Its change of {describe(element)} cannot be read. {error.problems[0]}")
            return element
        for key, value in values.items():
            field, now = fields[key], getattr(element, fields[key].name)
            if key in change.was and plain(now) != change.was[key] and now != value:
                ours, theirs = (value_in_words(self.base, field.within(element), each) for each in (value, now))
                message = f'It sets "{field.title}" of {describe(element)} to {ours}, and the base has since changed it'
                self.clashes.append(Clash("value", change, f"{message} to {theirs}. The scenario's is used.", key))
        return replace(element, **{fields[key].name: value for key, value in values.items()})

    def _in_order(self, model: Model) -> Model:
        for change in self._of("move"):
            if change.section in SECTIONS:
                elements = list(getattr(model, change.section))
                ids = ["", *(element.id for element in elements)]
                if change.element in ids[1:] and change.after in ids and change.after != change.element:
                    moved = elements.pop(ids.index(change.element, 1) - 1)
                    ids.remove(change.element)
                    elements.insert(ids.index(change.after), moved)
                    model = replace(model, **{change.section: tuple(elements)})
        return model

    def _with_variables(self, model: Model) -> Model:
        values = dict(model.variables)
        for change in (change for change in self.changes if change.section == VARIABLES):
            if change.action == "remove":
                values.pop(change.element, None)
                continue
            try:
                values |= read_value(field_named(Model, VARIABLES), dict(change.values))
            except ModelError as error:
                self._refuse(change, f"Its variable cannot be read. {error.problems[0]}")
        return replace(model, variables=Pairs(values))
