"""How fields are declared. Forms, checks, renaming, the schema and the reference all read these declarations."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, cached_property
from types import NoneType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import msgspec

from modeler.expressions.parser import parse, parse_queue_rule
from modeler.expressions.tree import Tree

Expression = bool | int | float | str
Value = bool | int | float | str | tuple["Value", ...]
"""A literal: what a variable starts as, or a cell of a row."""
Point = tuple[float, float]
Path = tuple[str | int, ...]
"""Attribute names, tuple indexes and `Pairs` keys that lead from a part to a value inside it."""
FigurePath = tuple[str, ...]
"""The keys that lead to a figure in the statistics of the results."""


class Pairs(Mapping[str, Any]):
    """Names with a value each. Unlike a dict it is immutable, and its order counts when two are compared."""

    __slots__ = ("_values",)

    def __init__(self, pairs: Mapping[str, Value] | Iterable[tuple[str, Value]] = ()) -> None:
        self._values = dict(pairs)

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pairs) and list(self._values.items()) == list(other._values.items())

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __repr__(self) -> str:
        return f"Pairs({self._values!r})"


NO_PAIRS = Pairs()


class FileData(Mapping[str, Any]):
    """Fields as the file spells them, not yet read into parts. It is immutable, provided that nobody edits a value."""

    __slots__ = ("_data",)

    def __init__(self, data: Mapping[str, Any] | None = None) -> None:
        self._data = dict(data or {})

    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FileData) and (self is other or json.dumps(self._data) == json.dumps(other._data))

    def __hash__(self) -> int:
        return hash(tuple(self._data))

    def __repr__(self) -> str:
        return f"FileData({self._data!r})"


NO_DATA = FileData()


class Part(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Anything with declared fields. Types check shape only, so a model with faults can still be saved."""


class Mark(Enum):
    """A flag in a field's annotation that tells checks and forms what the field holds and how to treat it."""

    PER_TOKEN = auto()
    """An expression (in `Pairs`: each value) that may read the token."""
    TOKENLESS = auto()
    """An expression that is evaluated without a token."""
    WAITED_ON = auto()
    """An expression that is tested again when what it reads changes, so it may not draw."""
    CLOCKLESS = auto()
    """An expression that may not read the clock, whose passing wakes nobody."""
    FIXED = auto()
    """An expression that is worked out before the run, from numbers and from variables as they start."""
    QUEUE_RULE = auto()
    DURATION = auto()
    """A time in the model's time unit, which is never negative unless it is also `SIGNED`."""
    SIGNED = auto()
    LENGTH = auto()
    """A length in the model's unit of length."""
    SPEED = auto()
    """A length per time unit."""
    AHEAD = auto()
    """An expression that is worked out long before it matters, so it may read nothing that changes during a run."""
    CONDITION = auto()
    LABEL = auto()
    """The name of a label (in a tuple: each)."""
    FILE = auto()
    """A path, relative to the model's file."""
    PICTURE = auto()
    """The name of an icon that comes with the program, or the path of a picture, relative to the model's file."""
    FIGURE = auto()
    """A `FigurePath`."""
    VARIABLE = auto()
    """The name of a variable."""
    READS_VARIABLES = auto()
    """Arithmetic that is worked out after a run. It may name variables, but is no expression of the model."""
    QUICK = auto()
    """Shown in the dock of quick properties as well as in the dialog."""
    DRAWN = auto()
    """Set by the editor or by gestures on the canvas; no form shows it."""
    MULTILINE = auto()


PerToken, Tokenless, WaitedOn, Clockless = Mark.PER_TOKEN, Mark.TOKENLESS, Mark.WAITED_ON, Mark.CLOCKLESS
QueueRule, Duration, Condition, Label = Mark.QUEUE_RULE, Mark.DURATION, Mark.CONDITION, Mark.LABEL
File, Figure, Quick, Drawn, Multiline = Mark.FILE, Mark.FIGURE, Mark.QUICK, Mark.DRAWN, Mark.MULTILINE
Variable, ReadsVariables, Fixed = Mark.VARIABLE, Mark.READS_VARIABLES, Mark.FIXED
Picture = Mark.PICTURE
Signed, Ahead, Length, Speed = Mark.SIGNED, Mark.AHEAD, Mark.LENGTH, Mark.SPEED


@dataclass(frozen=True)
class Help:
    """A field's help text and title, as forms, reports and the reference show them."""

    text: str
    title: str = ""
    """What users see the field called. By default its name in the file, in words."""


@dataclass(frozen=True)
class Tab:
    """The dialog's tab that shows a field. Fields without one are on "General"."""

    name: str


@dataclass(frozen=True)
class RefersTo:
    """Marks a field as the name of an element (in a tuple: each) in this list of the model, such as "zones"."""

    section: str


@dataclass(frozen=True)
class Money:
    """Marks a field as an amount in the model's currency."""

    per: str = ""
    """What follows the currency, such as "per hour"."""


@dataclass(frozen=True)
class Range:
    """The values that the model check allows for a plain number."""

    least: float | None = None
    above: float | None = None
    whole: bool = False
    most: float | None = None


@dataclass(frozen=True)
class SiblingTest:
    """A mark that depends on whether another field of the same part has a certain value."""

    sibling: str
    value: str

    def holds(self, part: Part) -> bool:
        return bool(getattr(part, self.sibling) == self.value)


class OnlyIf(SiblingTest):
    """The field applies only while the test holds. Otherwise forms hide it, and a value in it is an error."""


class CountIf(SiblingTest):
    """While the test holds, a field that is marked `Duration` is a count and no time. See `Field.within`."""


NotNegative, Positive = Range(least=0), Range(above=0)
Count, PositiveCount = Range(least=0, whole=True), Range(least=1, whole=True)
Probability = Range(least=0, most=1)

M = TypeVar("M")


@dataclass(frozen=True)
class Field:
    """The declaration of one field of a part: its names, type, default and marks."""

    name: str
    key: str
    """The field's name in the file."""
    annotation: Any
    """The field's type, without its marks and without None."""
    optional: bool
    default: Any
    """The default value, or `msgspec.NODEFAULT` if the file must give one."""
    marks: tuple[object, ...]

    def mark(self, kind: type[M]) -> M | None:
        return next((mark for mark in self.marks if isinstance(mark, kind)), None)

    def has(self, mark: Mark) -> bool:
        return mark in self.marks

    def applies_to(self, part: Part) -> bool:
        """Whether the field has any effect, given the other values of the part that has it."""
        test = self.mark(OnlyIf)
        return test is None or test.holds(part)

    def within(self, part: Part) -> Field:
        """The field with the marks that hold, given the other values of the part that has it."""
        return self._as_count if self._count_if and self._count_if.holds(part) else self

    @cached_property
    def _count_if(self) -> CountIf | None:
        return self.mark(CountIf)

    @cached_property
    def _as_count(self) -> Field:
        return replace(self, marks=tuple(mark for mark in self.marks if mark is not Duration))

    @property
    def title(self) -> str:
        declared = self.mark(Help)
        return (declared and declared.title) or self.key.replace("_", " ").capitalize()

    @property
    def help(self) -> str:
        declared = self.mark(Help)
        return declared.text if declared else ""

    @cached_property
    def is_expression(self) -> bool:
        return self.has(PerToken) or self.has(Tokenless) or self.has(Fixed)

    @cached_property
    def holds_expressions(self) -> bool:
        return self.is_expression or self.has(QueueRule)

    def trees(self, value: Any) -> list[Tree]:
        """The parsed expression in `value`, or each key of its queue rule. Raises `ExpressionError`."""
        return [key.tree for key in parse_queue_rule(value).keys] if self.has(QueueRule) else [parse(value)]

    @cached_property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.annotation) if get_origin(self.annotation) is Literal else ()

    @cached_property
    def item_type(self) -> Any:
        """X if the field's type is `tuple[X, ...]`, else None."""
        arguments = get_args(self.annotation)
        return arguments[0] if get_origin(self.annotation) is tuple and arguments[-1] is ... else None

    @cached_property
    def parts(self) -> tuple[type[Part], ...]:
        """The kinds of part that the field can hold, if it holds a single part."""
        return _part_types(self.annotation)

    @cached_property
    def item_parts(self) -> tuple[type[Part], ...]:
        """The kinds of part that the field can hold, if it holds a tuple of parts."""
        return _part_types(self.item_type)


def _part_types(annotation: Any) -> tuple[type[Part], ...]:
    options = () if get_origin(annotation) is tuple else get_args(annotation) or (annotation,)
    return tuple(option for option in options if isinstance(option, type) and issubclass(option, Part))


@cache
def fields_of(kind: type[Part]) -> tuple[Field, ...]:
    hints = get_type_hints(kind, include_extras=True)
    declared = []
    for info in msgspec.structs.fields(kind):
        hint = hints[info.name]
        bare, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
        if optional := NoneType in get_args(bare):
            bare = Union[tuple(option for option in get_args(bare) if option is not NoneType)]  # noqa: UP007
        declared.append(Field(info.name, info.encode_name, bare, optional, info.default, tuple(marks)))
    return tuple(declared)


def field_named(kind: type[Part], name: str) -> Field:
    return next(field for field in fields_of(kind) if field.name == name)


def tag_of(kind: type[Part]) -> str:
    """A block's `kind` or a collection's `type`; for any other part, its class name in the same spelling."""
    return str(kind.__struct_config__.tag or re.sub(r"(?<=.)(?=[A-Z])", "_", kind.__name__).lower())


def walk(part: Part, path: Path = ()) -> Iterator[tuple[Path, Field, Any]]:
    """Every value that is set in a part or the parts inside it, with each item of a tuple or `Pairs` on its own.

    Rows and other tuples of plain data come whole. Each field is as `Field.within` gives it.
    """
    for field in fields_of(type(part)):
        value = getattr(part, field.name)
        if value is None:
            continue
        here = (*path, field.name)
        if isinstance(value, Part):
            yield from walk(value, here)
        elif isinstance(value, Pairs):
            yield from (((*here, name), field, item) for name, item in value.items())
        elif not isinstance(value, tuple):
            yield here, field.within(part), value
        elif value and isinstance(value[0], Part):
            for index, item in enumerate(value):
                yield from walk(item, (*here, index))
        elif field.item_type is str:
            yield from (((*here, index), field, item) for index, item in enumerate(value))
        elif value:
            yield here, field, value


def parts_in(part: Part, path: Path = ()) -> Iterator[tuple[Path, Part]]:
    """A part and every part inside it, each with its path."""
    yield path, part
    for field in _fields_with_parts(type(part)):
        if (value := getattr(part, field.name)) and field.parts:
            yield from parts_in(value, (*path, field.name))
        elif value:
            for index, item in enumerate(value):
                yield from parts_in(item, (*path, field.name, index))


@cache
def _fields_with_parts(kind: type[Part]) -> tuple[Field, ...]:
    return tuple(field for field in fields_of(kind) if field.parts or field.item_parts)


def value_at(holder: Any, path: Path) -> Any:
    for step in path:
        holder = getattr(holder, str(step)) if isinstance(holder, Part) else holder[step]
    return holder


def with_value(holder: M, path: Path, value: Any) -> M:
    """A copy of a part, tuple or `Pairs` with the value at `path` replaced."""
    changed: Any = value
    if path:
        step, old = path[0], holder
        inner = with_value(value_at(old, path[:1]), path[1:], value) if path[1:] else value
        if isinstance(old, Part):
            changed = msgspec.structs.replace(old, **{str(step): inner})
        elif isinstance(old, Pairs):
            changed = Pairs({**old, str(step): inner})
        elif isinstance(old, tuple) and isinstance(step, int):
            changed = (*old[:step], inner, *old[step + 1 :])
    result: M = changed
    return result
