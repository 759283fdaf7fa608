"""Numbers in the debugger's sentences, without the digits that nobody reads."""

from math import floor, isfinite, log10

from modeler.engine.core.fixed_point import format_number


def shortened(number: float, digits: int = 6) -> float:
    """Rounds to significant digits, but never to more than a whole number."""
    if not number or not isfinite(number):
        return number
    return round(number, max(0, digits - 1 - floor(log10(abs(number)))))


def format_above(number: float, limit: float) -> str:
    """Writes a number with four digits, or as many more as it takes to show that it exceeds the limit."""
    versions = (shortened(number, digits) for digits in range(4, 16))
    return format_number(next((version for version in versions if version > limit), number))
