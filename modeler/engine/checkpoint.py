"""Checkpoints: the contents of all of a run's objects, which can be written back into the same objects.

Compiled objects cannot be copied, since only their constructors can set `Final` attributes. Writing back needs to set
none of those, and keeps every reference between objects valid.
"""

from __future__ import annotations

from collections import deque
from datetime import date, timedelta
from enum import Enum
from sys import intern
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any, Final, final

from librt.vecs import append, vec
from msgspec import Struct
from mypy_extensions import i64

from modeler.engine.evaluation.tables import Table

_BYTES_PER_PART: Final = 18
_CONSTANT: Final[tuple[type, ...]] = (
    bytes, str, int, float, type, range, date, timedelta, Enum, BuiltinFunctionType, Struct, Table,
)  # fmt: skip


class _Saver:
    """Reads and writes the objects of one type. This base is for those that cannot change, but hold some that can."""

    def identity(self, item: Any) -> object:
        """What stands for the item in a set."""
        return id(item)

    def is_due(self, item: Any, seen: set[object]) -> bool:
        """Whether the item has yet to be saved. It is then added to those `seen`."""
        count = len(seen)
        seen.add(self.identity(item))
        return len(seen) > count

    def parts(self, item: Any) -> list[Any]:
        return list(item)

    def write(self, item: Any, parts: list[Any]) -> None:
        pass


@final
class _Function(_Saver):
    def parts(self, item: Any) -> list[Any]:
        if isinstance(item, MethodType):
            return [item.__self__]
        return [cell.cell_contents for cell in item.__closure__ or ()]


@final
class _Sequence(_Saver):
    def write(self, item: Any, parts: list[Any]) -> None:
        item.clear()
        item.extend(parts)


@final
class _Set(_Saver):
    def write(self, item: Any, parts: list[Any]) -> None:
        item.clear()
        item.update(parts)


@final
class _Dict(_Saver):
    def parts(self, item: Any) -> list[Any]:
        return [*item, *item.values()]

    def write(self, item: Any, parts: list[Any]) -> None:
        item.clear()
        size = len(parts) // 2
        for index in range(size):
            item[parts[index]] = parts[size + index]


class _Vec(_Saver):
    def is_due(self, item: Any, seen: set[object]) -> bool:
        return len(item) > 0  # Its length never changes, and each reading gives a new object, which none has seen.

    def write(self, item: Any, parts: list[Any]) -> None:
        for index, part in enumerate(parts):
            item[index] = part


@final
class _Numbers(_Vec):
    """For a `vec[float]` or a `vec[i64]`. These are most of a run's memory, so their numbers are never boxed."""

    def parts(self, item: Any) -> list[Any]:
        return [bytes(memoryview(item))]

    def write(self, item: Any, parts: list[Any]) -> None:
        if memoryview(item).format == "d":
            _write_floats(item, vec[float](memoryview(parts[0]).cast("d")))
        else:
            _write_integers(item, vec[i64](memoryview(parts[0]).cast("q")))


def _write_floats(target: vec[float], numbers: vec[float]) -> None:
    for index in range(len(numbers)):
        target[index] = numbers[index]


def _write_integers(target: vec[i64], numbers: vec[i64]) -> None:
    for index in range(len(numbers)):
        target[index] = numbers[index]


@final
class _Generator(_Saver):
    def parts(self, item: Any) -> list[Any]:
        return [item.bit_generator.state]

    def write(self, item: Any, parts: list[Any]) -> None:
        item.bit_generator.state = parts[0]


@final
class _Interpreted(_Saver):
    def parts(self, item: Any) -> list[Any]:
        return [vars(item)]


@final
class _Compiled(_Saver):
    def __init__(self, sample: Any) -> None:
        names = [intern(name) for name in sample.__mypyc_attrs__]
        self.settable: Final = [name for name in names if _can_set(sample, name)]
        self.names: Final = self.settable + [name for name in names if name not in self.settable]

    def identity(self, item: Any) -> object:
        return item  # None of the engine's classes defines equality, and this is quicker than making a number.

    def parts(self, item: Any) -> list[Any]:
        return [getattr(item, name) for name in self.names]

    def write(self, item: Any, parts: list[Any]) -> None:
        for index, name in enumerate(self.settable):
            setattr(item, name, parts[index])


def _can_set(item: object, name: str) -> bool:
    value = getattr(item, name)
    try:
        setattr(item, name, value)
    except AttributeError:
        return False
    return True


def _saver_for(sample: object) -> _Saver | None:
    """None for what a run never changes, which includes all of ours that is not the engine's: the model, its data."""
    kind, module = type(sample), type(sample).__module__
    if isinstance(sample, _CONSTANT) or (module.startswith("modeler.") and not module.startswith("modeler.engine.")):
        return None
    if kind.__name__.startswith("__mypyc_lambda"):  # The engine keeps only those that close over nothing.
        return None
    if isinstance(sample, (tuple, frozenset)):
        return _Saver()
    if isinstance(sample, (list, deque)):
        return _Sequence()
    if isinstance(sample, set):
        return _Set()
    if isinstance(sample, dict):
        return _Dict()
    if isinstance(sample, (FunctionType, MethodType)):
        return _Function()
    if kind.__name__.startswith("vec"):
        return _Numbers() if kind.__name__ in ("vec[float]", "vec[i64]") else _Vec()
    if module.startswith("numpy.random."):
        return _Generator()
    if module.startswith("modeler."):
        return _Compiled(sample) if hasattr(kind, "__mypyc_attrs__") else _Interpreted()
    raise TypeError(f"A checkpoint cannot save a {module}.{kind.__name__}.")


_SAVERS: Final[dict[type, _Saver | None]] = {}


@final
class Checkpoint:
    """The contents of all objects that can be reached from a root. They must not change until `save` has finished."""

    def __init__(self, root: object) -> None:
        self.items: Final[list[object]] = []
        self.savers: Final[list[_Saver]] = []
        self.parts: Final[list[Any]] = []
        """The parts of all the items that have been saved so far, in a row."""
        self.starts = vec[i64]([0])
        """Where in `parts` those of each item begin, and those of the last end."""
        self.seen: Final[set[object]] = set()
        self.size: i64 = 0
        """About how many bytes it takes."""
        self._note(root)

    def save(self, most: i64) -> bool:
        """Saves at most so many more objects, and returns whether all are saved."""
        for _turn in range(most):
            index = len(self.starts) - 1
            if index == len(self.items):
                self.seen.clear()
                return True
            saver = self.savers[index]
            parts = saver.parts(self.items[index])
            self.parts.extend(parts)
            self.starts = append(self.starts, len(self.parts))
            self.size += _BYTES_PER_PART * (len(parts) + 2) + (len(parts[0]) if isinstance(saver, _Numbers) else 0)
            for part in parts:
                kind = type(part)
                if not (part is None or kind is float or kind is int or kind is bool or kind is bytes or kind is str):
                    self._note(part)
        return False

    def _note(self, item: object) -> None:
        kind = type(item)
        try:
            saver = _SAVERS[kind]
        except KeyError:
            saver = _SAVERS[kind] = _saver_for(item)
        if saver is not None and saver.is_due(item, self.seen):
            self.items.append(item)
            self.savers.append(saver)

    def restore(self) -> None:
        """Writes the saved contents back. That can be done any number of times."""
        for index, saver in enumerate(self.savers):
            saver.write(self.items[index], self.parts[self.starts[index] : self.starts[index + 1]])
