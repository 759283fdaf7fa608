"""Activations, which are the items of the event list, and the handlers of events."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i32, i64, mypyc_attr

if TYPE_CHECKING:
    from modeler.engine.tokens.token import Token

# Types, in the order in which they go at equal time and priority.
WARM_UP: Final = 0
SHIFT: Final = 1
ORDER: Final = 2
REGULAR_ORDER: Final = 3
WORK: Final = 4
CREATE: Final = 5
TIMER: Final = 6
TYPE_NAMES: Final = ("warm-up", "shift change", "order", "regular_order", "activation", "create", "timer")
TYPE_SHIFT: Final = 56


@mypyc_attr(acyclic=True)
class Activation:
    """Something that can be due at a time: the end of a token's work, or an `Event`."""

    def __init__(self) -> None:
        self.time: i64 = 0
        self.priority: float = 0.0
        self.order: i64 = 0
        """The tie-breaker: the type in the high bits, and the order of becoming active in the low ones."""
        self.slot: i32 = -1
        """Where it is in the event list; -1 when it isn't active."""

    def fire(self) -> None:
        raise NotImplementedError

    def precedes(self, other: Activation) -> bool:
        if self.time != other.time:
            return self.time < other.time
        if self.priority != other.priority:
            return self.priority > other.priority
        return self.order < other.order


class EventHandler:
    """An object that schedules events, and whose `fire` is called when one is due."""

    def __init__(self, name: str) -> None:
        self.name: Final = name

    def fire(self, event: Event) -> None:
        raise NotImplementedError


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Event(Activation):
    """Any activation but a token's work. It calls its handler, which decides what `detail` means."""

    def __init__(self, handler: EventHandler, token: Token | None = None, detail: i64 = 0) -> None:
        super().__init__()
        self.handler: EventHandler | None = handler
        self.token = token
        self.detail = detail

    def fire(self) -> None:
        if self.handler is not None:
            self.handler.fire(self)
