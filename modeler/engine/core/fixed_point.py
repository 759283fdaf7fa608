"""Fixed-point times and amounts, and the limits of a run.

Times are whole microseconds ("ticks") and amounts whole millionths, so that sums are exact.
"""

from typing import Final

from mypy_extensions import i64

ONE: Final[i64] = 1_000_000
"""The amount 1."""
MILLIONTHS: Final = 1e6
DAY: Final = 86_400_000_000

LARGEST: Final = 9e18
"""The most ticks or millionths. `i64` wraps silently, so sums are tested against this as floats first."""
ENDLESS: Final[i64] = 9_200_000_000_000_000_000
"""Later than any time, and more than any amount."""

_SAFE: Final = 4_000_000_000_000_000_000

MAX_TOKENS: Final = 10_000_000
MAX_TOKEN_MOVES: Final = 1_000_000
"""The most moves that one token may make while the clock stands still."""
MAX_INSTANT_MOVES: Final = 50_000_000
MAX_INSTANT_FIRINGS: Final = 1_000_000
MAX_REDRAWS: Final = 1000
MAX_PARTITIONS: Final = 100_000
MAX_TRACKED_UNITS: Final = 10_000
MAX_ITEMS: Final = 1_000_000
"""The most items in a list, or characters in a text."""
MAX_LIST_DEPTH: Final = 10


def whole(number: float) -> i64:
    """Rounds to the nearest integer. Halves round away from zero."""
    return i64(number + 0.5) if number >= 0.0 else -i64(0.5 - number)


def format_number(number: float) -> str:
    return format(number + 0.0, ".15g")


def in_ones(amount: i64) -> float:
    return float(amount) / MILLIONTHS


def format_amount(amount: i64) -> str:
    return format_number(in_ones(amount))


def capped_sum(a: i64, b: i64) -> i64:
    """Returns `a + b`, or `ENDLESS` with the right sign if the sum is out of range."""
    if -_SAFE < a < _SAFE and -_SAFE < b < _SAFE:
        return a + b
    rough = float(a) + float(b)
    return a + b if abs(rough) <= LARGEST else ENDLESS if rough > 0.0 else -ENDLESS
