"""One field's expression, ready to give a time, an amount, a count or a truth, and to say where it went wrong."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import LARGEST, MILLIONTHS, format_number, whole
from modeler.engine.errors import Fault, RunError, Site
from modeler.engine.evaluation.codes import OBJECT, TOO_LARGE
from modeler.engine.evaluation.names import Name
from modeler.engine.evaluation.nodes import Node, Number
from modeler.engine.evaluation.values import as_key, as_tokens
from modeler.engine.tokens.token import ENDED, Token

if TYPE_CHECKING:
    from modeler.engine.calendars import Calendar
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.core.waiters import Signal, Waiter


@final
class Formula:
    """A compiled expression. It gives a number, time, amount or truth for a token, or a `RunError` at its field."""

    def __init__(self, kernel: Kernel, site: Site, root: Node, numeric: bool) -> None:
        self.fixed = isinstance(root, Number) and abs(root.constant) < TOO_LARGE
        self.numeric = numeric
        """Whether it always gives a number."""
        self.root: Final = root
        self.kernel: Final = kernel
        self.constant: Final = root.constant if isinstance(root, Number) else 0.0
        self.site: Final = site
        is_count = self.fixed and 0.0 <= self.constant < 1e15 and not self.constant % 1.0
        self.fixed_count: i64 = i64(self.constant) if is_count else -1
        self.signals: list[Signal] = []
        """The signals of all that it reads that can change, other than the clock."""
        self.reads_clock = False
        self.live = False
        """Whether it reads the clock or has signals, so that its value can change while a token waits."""
        self.reads_token = False
        self.text = ""
        self.workdays_of: Calendar | None = None
        """The schedule in whose workdays it is written, if it is."""

    def watch(self, waiter: Waiter) -> None:
        for signal in self.signals:
            signal.watch(waiter)

    def error(self, cause: str, token: Token) -> RunError:
        return self.site.error(cause, token.id)

    def number(self, token: Token) -> float:
        return self.constant if self.fixed else self._evaluate(token)

    def _evaluate(self, token: Token) -> float:
        try:
            number = self.root.number(token)
        except Fault as fault:
            raise self.error(str(fault), token) from None
        if not abs(number) < TOO_LARGE:
            raise self.error(f"It gives {format_number(number)}, which is not a usable number.", token)
        return number

    def value(self, token: Token) -> object:
        if self.numeric:
            return self.number(token)
        try:
            return self._usable(self.root.value(token), token)
        except Fault as fault:
            raise self.error(str(fault), token) from None

    def code(self, token: Token) -> float:
        """Evaluates to the code of a value, as the kernel's `codes` have it."""
        if self.numeric:
            return self.number(token)
        try:
            code = self.root.code(token, self.kernel.codes)
        except Fault as fault:
            raise self.error(str(fault), token) from None
        if code == OBJECT:
            self._usable(self.kernel.codes.decode(code), token)
        return code

    def _usable(self, value: object, token: Token) -> object:
        if type(value) is float and not abs(value) < TOO_LARGE:
            raise self.error(f"It gives {format_number(value)}, which is not a usable number.", token)
        return value

    def holds(self, token: Token) -> bool:
        return self.number(token) != 0.0

    def key(self, token: Token) -> object:
        return as_key(self.value(token))

    def tokens(self, token: Token) -> list[Token]:
        """Evaluates to a token or a list of them, and returns those that have not ended."""
        try:
            return [found for found in as_tokens(self.value(token)) if found.state != ENDED]
        except Fault as fault:
            raise self.error(str(fault), token) from None

    def ticks(self, token: Token) -> i64:
        """Evaluates to a length of time in ticks, which is safe to add to the clock."""
        number = self.number(token)
        ticks = number * self.kernel.ticks_per_unit
        if not 0.0 <= ticks <= LARGEST - self.kernel.clock:
            cause = "a negative time" if ticks < 0.0 else "a time past the range of the clock"
            raise self.error(f"It gives {format_number(number)}, {cause}.", token)
        return i64(ticks + 0.5)

    def due(self, token: Token) -> i64:
        """Evaluates to a length of time, and returns the tick that is so long from now.

        A time in workdays runs only while their schedule is open. The tick is `ENDLESS` if that closes for good first.
        """
        ticks = self.ticks(token)
        if self.workdays_of is None or not ticks:
            return self.kernel.now + ticks
        return self.workdays_of.after(self.kernel.now, ticks, False)

    def signed_amount(self, token: Token) -> i64:
        number = self.number(token)
        if abs(number) * MILLIONTHS > LARGEST:
            raise self.error(f"It gives {format_number(number)}, and an amount may be at most 9e12.", token)
        return whole(number * MILLIONTHS)

    def amount(self, token: Token) -> i64:
        amount = self.signed_amount(token)
        if amount < 0:
            raise self.error(f"It gives {format_number(float(amount) / MILLIONTHS)}, a negative amount.", token)
        return amount

    def limit(self, token: Token) -> i64:
        """Evaluates to an amount that is only compared with others, so one out of range is clamped, not refused."""
        return whole(max(-LARGEST, min(LARGEST, self.number(token) * MILLIONTHS)))

    def count(self, token: Token) -> i64:
        return self.fixed_count if self.fixed_count >= 0 else self._count(token)

    def _count(self, token: Token) -> i64:
        number = self.number(token)
        count = whole(max(-1.0, min(number, 4e18)))
        if count < 0 or (number < 4e18 and abs(number - float(count)) > 1e-9):
            raise self.error(f"It gives {format_number(number)}, but must be a whole number that is 0 or more.", token)
        return count

    def most(self, token: Token) -> i64:
        """Evaluates to a limit that need not be whole, and returns how many fit under it."""
        return self.fixed_count if self.fixed_count >= 0 else i64(max(0.0, min(self.number(token) + 1e-9, 4e18)))


@final
class Assignment:
    """Sets a label or variable to the value of a formula."""

    def __init__(self, name: Name, formula: Formula) -> None:
        self.name: Final = name
        self.formula: Final = formula

    def apply(self, token: Token) -> None:
        if self.formula.numeric:
            self.name.set_number(token, self.formula.number(token))
        else:
            self.name.set_code(token, self.formula.code(token), self.formula.kernel.codes)
