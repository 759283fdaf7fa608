"""Gives a model another time unit, without changing what it does.

A plain number that is a time gets its old unit, as in exponential(5 min). Labels that are seen to hold times take the
new unit. Other labels, variables and tables keep their numbers, which get the old unit where they are read as times.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from msgspec.structs import replace

from modeler.expressions.parser import ExpressionError, parse, parse_queue_rule
from modeler.expressions.printing import format_tree
from modeler.expressions.targets import target_of
from modeler.expressions.tree import COMPARISONS, SECONDS_IN, WORKDAYS, Call, Member, Name, Number, Text, Tree
from modeler.expressions.units import time_arguments
from modeler.model.data.data_files import TIME
from modeler.model.edits.changeovers import with_same_subject
from modeler.model.edits.elements import replaced
from modeler.model.edits.renaming import in_scenarios_too
from modeler.model.elements.blocks import APPOINTMENT, Source
from modeler.model.fields import Duration, Field, Pairs, Part, Path, QueueRule, Speed, walk, with_value
from modeler.model.model import SECONDS_PER, Model, Table, TimeUnit

P = TypeVar("P", bound=Part)


def in_unit(model: Model, unit: TimeUnit, native: Collection[str] = ()) -> Model:
    """Converts a model to another time unit.

    `native` names variables and tables whose values will be in the new unit. Data files stay as they are.
    """
    if unit == model.time_unit:
        return model
    change = _Change(model, unit, native)
    converted = replace(replaced(model, map(change.part, model.elements())), run=change.part(model.run), time_unit=unit)
    return in_scenarios_too(model, converted, lambda variant: in_unit(variant, unit, native))


def _assignments(model: Model) -> Iterator[tuple[str, Tree]]:
    for block in model.blocks:
        for name, value in getattr(block, "labels", getattr(block, "set", {})).items():
            with suppress(ExpressionError):
                yield name, parse(value)
                yield target_of(name).name, parse(value)


class _Change:
    def __init__(self, model: Model, unit: TimeUnit, native: Collection[str]) -> None:
        self._native, self._seconds, self._new_seconds = native, SECONDS_PER[model.time_unit], SECONDS_PER[unit]
        self._old_unit = model.time_unit
        self._one = Number(1.0, next(sign for sign, seconds in SECONDS_IN.items() if seconds == self._seconds))
        self._times = {APPOINTMENT for block in model.blocks if getattr(block, "appointments", None)}
        """The labels that hold times."""
        given = {name for block in model.blocks for row in getattr(block, "rows", None) or () for name in row}
        self._times |= {name for name, tree in _assignments(model) if self._is_time(tree)} - {*model.variables, *given}

    def part(self, part: P) -> P:
        before = part
        for path, field, value in walk(part):
            with suppress(ExpressionError):  # What cannot be read stays, for the check to report.
                if (new := self._value(path, field, value)) != value:
                    part = with_value(part, path, new)
        return with_same_subject(before, self._with_file_unit(part))

    def _with_file_unit(self, part: P) -> P:
        """Keeps the times that a file gives to labels or a table in the old unit, as the expressions now expect."""
        if not isinstance(part, Source | Table) or not part.file or part.read_as.convert_to:
            return part
        is_native = isinstance(part, Table) and part.name in self._native
        return part if is_native else with_value(part, ("read_as", "convert_to"), self._old_unit)

    def _value(self, path: Path, field: Field, value: Any) -> Any:
        if field.name == "rows" and isinstance(value[0], Pairs):
            return tuple(Pairs({k: self._number(v) if k == TIME else v for k, v in row.items()}) for row in value)
        if field.has(QueueRule):
            for key in parse_queue_rule(value).keys:
                tree = self._as_time(key.tree) if self._is_time(key.tree) else self._as_number(key.tree)
                value = value if tree == key.tree else value.replace(key.text, format_tree(tree))
            return value
        if not field.is_expression:
            return self._number(value) if field.has(Duration) else value
        tree = parse(value)
        if field.has(Speed):
            return self._speed(value, tree)
        is_time = field.has(Duration) or field.name == "within"
        is_time |= field.name in ("labels", "set") and path[-1] in self._times
        is_time |= field.name == "tallies" and self._is_time(tree)
        if is_time and not isinstance(value, str) and round(number := self._number(value), 4) == number:
            return number
        changed = self._as_time(tree) if is_time else self._as_number(tree)
        return value if changed == tree else format_tree(changed)

    def _speed(self, value: Any, tree: Tree) -> Any:
        if not isinstance(value, str) and round(number := value * self._new_seconds / self._seconds, 4) == number:
            return number
        if isinstance(tree, Call) and tree.function == "/" and self._is_time(tree.arguments[1]):
            return value  # It says its own unit, as in 5000 / 1 h.
        return value if self._is_native(tree) else format_tree(Call("/", (self._as_number(tree), self._one)))

    def _number(self, value: Any) -> Any:
        return value * self._seconds / self._new_seconds if isinstance(value, int | float) else value

    def _is_own_time(self, tree: Tree) -> bool:
        """Whether the tree's value follows the model's time unit by itself."""
        match tree:
            case Number(unit=unit):
                return unit is not None
            case Member(name="age" | "created") | Call(function="now"):
                return True
            case Name(name=name) | Member(name=name):
                return name in self._times
        return False

    def _is_time(self, tree: Tree) -> bool:
        if not isinstance(tree, Call) or self._is_own_time(tree):
            return self._is_own_time(tree)
        are_times = [self._is_time(argument) for argument in tree.arguments]
        if tree.function in ("*", "/"):
            return are_times == [True, False] or (tree.function == "*" and are_times == [False, True])
        return any(are_times[place] for place in time_arguments(tree))

    def _is_native(self, tree: Tree) -> bool:
        match tree:
            case Name(name=name) | Call(function="lookup" | "empirical", arguments=(Text(value=name), *_)):
                return name in self._native
        return False

    def _as_time(self, tree: Tree) -> Tree:
        """Rewrites a tree to be as long a time in the new unit as it was in the old."""
        if isinstance(tree, Text) or self._is_own_time(tree) or self._is_native(tree):
            return self._inside(tree)
        if isinstance(tree, Number):
            return Number(tree.value, self._one.unit if tree.value else None)
        if isinstance(tree, Call) and tree.function == "*":
            sides = tree.arguments
            return self._inside(tree, [max((0, 1), key=lambda side: self._likelihood(sides[side]))])
        if isinstance(tree, Call) and time_arguments(tree):
            return self._inside(tree, time_arguments(tree))
        return Call("*", (self._inside(tree), self._one))

    def _likelihood(self, factor: Tree) -> tuple[bool, ...]:
        """A sort key for how likely a factor is the time in a product.

        Either choice gives the right result, but one reads better.
        """
        return self._is_time(factor), self._is_native(factor), isinstance(factor, Call), isinstance(factor, Number)

    def _as_number(self, tree: Tree) -> Tree:
        """Rewrites a tree to give the same number in the new unit as it did in the old."""
        if isinstance(tree, Number) and tree.unit and tree.unit != WORKDAYS:
            return Number(tree.value * SECONDS_IN[tree.unit] / self._seconds)
        if self._is_time(tree):
            return Call("/", (self._as_time(tree), self._one))
        if isinstance(tree, Call) and tree.function in (*COMPARISONS, "/") and self._compares_times(tree):
            return self._inside(tree, range(len(tree.arguments)))
        return self._inside(tree)

    def _compares_times(self, call: Call) -> bool:
        return (all if call.function == "/" else any)(map(self._is_time, call.arguments))

    def _inside(self, tree: Tree, times: Collection[int] = ()) -> Tree:
        """The tree with its branches converted. `times` are the places of the arguments that are times."""
        if isinstance(tree, Member):
            return Member(self._as_number(tree.owner), tree.name)
        if not isinstance(tree, Call):
            return tree
        arguments = enumerate(tree.arguments)
        return Call(
            tree.function, tuple(self._as_time(a) if at in times else self._as_number(a) for at, a in arguments)
        )
