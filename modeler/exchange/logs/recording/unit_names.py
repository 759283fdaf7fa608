"""Names the units that do a run's work, also where the engine only counts them."""

from modeler.engine.core.fixed_point import ONE
from modeler.engine.resources.holdings import Holding
from modeler.engine.resources.pools import Pool
from modeler.engine.tokens.token import Token
from modeler.exchange.logs.log import TOGETHER

_MOST_NAMED = 20
"""More units than this in one holding, like a part of a unit, go by the name of their pool."""
_MOST_IN_TURN = 200
"""In a larger pool, a further number is used only when all earlier ones are busy."""


def holdings_of(token: Token) -> list[Holding]:
    holdings, holding = [], token.holdings
    while holding is not None:
        holdings.append(holding)
        holding = holding.next
    return holdings


class _Numbers:
    """The numbers of one pool's units. The lowest are on shift, and of those the longest idle is taken first."""

    def __init__(self) -> None:
        self.count = 0
        self.idle: dict[int, None] = {}

    def take(self, on_shift: int, preferred: list[int]) -> int:
        number = next((number for number in preferred if number <= on_shift and number in self.idle), 0)
        if not number and self.count >= min(on_shift, _MOST_IN_TURN):
            number = next((number for number in self.idle if number <= on_shift), 0)
            number = number or (min(self.idle, default=0) if self.count >= on_shift else 0)
        if number:
            del self.idle[number]
            return number
        self.count += 1
        return self.count


class UnitNames:
    """Gives names such as "Clerk 2". Call `seized` and `released` when the kernel notes those events.

    Units that the engine tells apart keep their numbers. The others are numbered here, outside the run.
    """

    def __init__(self) -> None:
        self._pools: dict[Pool, _Numbers] = {}
        self._held: dict[Holding, list[int]] = {}
        self._holdings: dict[int, list[Holding]] = {}
        """By a token's id: what it held when it was last seen."""
        self._at_work: dict[int, dict[Pool, list[int]]] = {}
        """By a token's id: the numbers with which its present work began. Paused work goes on with them if it can."""

    def seized(self, token: Token) -> None:
        holding = token.holdings
        assert holding is not None
        self._free(holding)  # It is used again, so a token to which it was passed on has released it.
        pool, (count, part) = holding.pool, divmod(int(holding.amount), int(ONE))
        if pool.units is None and not part and count <= _MOST_NAMED:
            numbers = self._pools.get(pool) or self._pools.setdefault(pool, _Numbers())
            preferred = self._at_work[token.id].get(pool, []) if token.id in self._at_work else []
            self._held[holding] = [numbers.take(pool.capacity // ONE, preferred) for _ in range(count)]
        self._holdings[token.id] = holdings_of(token)

    def released(self, token: Token) -> None:
        left = holdings_of(token)
        for holding in self._holdings.pop(token.id, ()):
            if holding not in left:
                self._free(holding)
        if left:
            self._holdings[token.id] = left

    def begin_work(self, token: Token) -> str:
        """Returns the names of the units that the token holds."""
        names, taken = set(), self._at_work.setdefault(token.id, {})
        if holdings := holdings_of(token):
            self._holdings[token.id] = holdings
        for holding in holdings:
            numbers = self._held.get(holding) or [unit.index + 1 for unit in holding.single_units()[:_MOST_NAMED]]
            taken[holding.pool] = numbers = numbers[: holding.amount // ONE]
            names.update([f"{holding.pool.name} {number}" for number in numbers] or [holding.pool.name])
        return TOGETHER.join(sorted(names))

    def end_work(self, token: Token) -> None:
        self._at_work.pop(token.id, None)

    def _free(self, holding: Holding) -> None:
        for number in self._held.pop(holding, ()):
            self._pools[holding.pool].idle[number] = None
