"""The order in which people expect text with numbers in it: 8, 9, 10 and Room 2, Room 10."""

import re

_NUMBER = re.compile(r"(^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$|\d+)")


def natural_key(text: str) -> tuple[list[str | float], str]:
    """A sort key that ignores case, and compares runs of digits, or a text that is one number, by their value."""
    parts = _NUMBER.split(text.casefold())
    return [float(part) if index % 2 else part for index, part in enumerate(parts)], text
