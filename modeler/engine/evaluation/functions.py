"""Functions of lists and texts, of the clock and of live figures, and `log`."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, floor
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import DAY, MAX_ITEMS, MILLIONTHS, format_number
from modeler.engine.errors import Fault
from modeler.engine.evaluation.nodes import Node
from modeler.engine.evaluation.values import Items, as_items, as_number, equal, format_value, items_of, place_in
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.calendars import Calendar
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.resources.pools import Pool
    from modeler.engine.statistics.levels import Level


def _numbers(value: object) -> list[float]:
    return [as_number(item) for item in as_items(value).values()]


def _total(numbers: list[float]) -> float:
    """Adds the numbers one by one, since the method of the builtin `sum` differs between versions of Python."""
    total = 0.0
    for number in numbers:
        total += number
    return total


def _some_numbers(value: object) -> list[float]:
    numbers = _numbers(value) if isinstance(value, Items) else [as_number(value)]
    if not numbers:
        raise Fault("An empty list has no smallest or largest item.")
    return numbers


def _index(values: list[object]) -> object:
    items = as_items(values[0])
    return items.storage[place_in(items, as_number(values[1]))]


def _range(values: list[object]) -> object:
    first, last = as_number(values[0]), as_number(values[1])
    if not (last - first < MAX_ITEMS and abs(first) < 1e15 and abs(last) < 1e15):
        raise Fault(
            f"range({format_number(first)}, {format_number(last)}) is too large. A list may hold {MAX_ITEMS:,} items."
        )
    return items_of([float(number) for number in range(ceil(first), floor(last) + 1)])


def _contains(values: list[object]) -> object:
    items = values[0].values() if isinstance(values[0], Items) else [values[0]]
    return float(any(equal(item, values[1]) for item in items))


def _text(values: list[object]) -> object:
    text = "".join([format_value(value) for value in values])
    if len(text) > MAX_ITEMS:
        raise Fault(f"A text may have {MAX_ITEMS:,} characters.")
    return text


OF_VALUES: Final[dict[str, Callable[[list[object]], object]]] = {
    "list": items_of,
    "index": _index,
    "range": _range,
    "text": _text,
    "append": lambda values: as_items(values[0]).appended(values[1]),
    "contains": _contains,
    "all": lambda values: float(all(_numbers(values[0]))),
    "any": lambda values: float(any(_numbers(values[0]))),
    "sum": lambda values: _total(_numbers(values[0])),
    "min": lambda values: min(_some_numbers(values[0])),
    "max": lambda values: max(_some_numbers(values[0])),
}


@final
class OfValues(Node):
    """A call of one of the list and text functions in `OF_VALUES`."""

    def __init__(self, name: str, arguments: list[Node]) -> None:
        self.function: Final = OF_VALUES[name]
        self.arguments: Final = vec[Node](arguments)

    def value(self, token: Token) -> object:
        return self.function([argument.value(token) for argument in self.arguments])


@final
class Count(Node):
    """The number of items in a list."""

    def __init__(self, items: Node) -> None:
        self.items: Final = items

    def number(self, token: Token) -> float:
        return float(self.items.count(token))


@final
class Log(Node):
    """A call of `log`, which writes a text to the console and gives 1. It writes nothing during an inspection."""

    def __init__(self, kernel: Kernel, text: Node) -> None:
        self.kernel: Final = kernel
        self.text: Final = text

    def number(self, token: Token) -> float:
        if self.kernel.keeps_log and not self.kernel.inspecting:
            self.kernel.console.append(
                (self.kernel.in_units(self.kernel.clock), format_value(self.text.value(token))[:1000])
            )
        return 1.0


CLOCK_READINGS: Final = ("now", "hour", "weekday")


@final
class Clock(Node):
    """The current time, hour or weekday. `since_monday` is how many ticks into its week time 0 lies."""

    def __init__(self, kernel: Kernel, reading: str, since_monday: i64) -> None:
        self.kernel: Final = kernel
        self.reading: i64 = CLOCK_READINGS.index(reading)
        self.since_monday = since_monday

    def number(self, token: Token) -> float:
        if self.reading == 0:
            return self.kernel.in_units(self.kernel.clock)
        time = self.kernel.now + self.since_monday
        return float(time % DAY // (DAY // 24) if self.reading == 1 else time // DAY % 7 + 1)


@final
class LevelNow(Node):
    """The current value of a level, such as a stock or the number waiting."""

    def __init__(self, level: Level) -> None:
        self.level: Final = level

    def number(self, token: Token) -> float:
        return self.level.value()


@final
class Available(Node):
    """The number of a resource's free units, over all its pools."""

    def __init__(self, pools: list[Pool]) -> None:
        self.pools: Final = pools

    def number(self, token: Token) -> float:
        free = 0.0
        for pool in self.pools:
            free += float(max(pool.room, 0))
        return free / MILLIONTHS


@final
class IsOpen(Node):
    """A test of whether a schedule is open now."""

    def __init__(self, calendar: Calendar) -> None:
        self.calendar: Final = calendar

    def number(self, token: Token) -> float:
        return 1.0 if self.calendar.is_open else 0.0


@final
class Found(Node):
    """A list of tokens that is searched for at each evaluation, for watch expressions, which have no roster."""

    def __init__(self, find: Callable[[], list[object]]) -> None:
        self.find: Final = find

    def value(self, token: Token) -> object:
        return items_of(self.find())
