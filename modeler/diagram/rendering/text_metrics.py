"""Fits text into a width without a font at hand, by the measures of a wide one, so that any other fits too."""

from functools import lru_cache
from unicodedata import east_asian_width

_EMS = {
    **dict.fromkeys("abdeghnopquvxyk", 0.62),
    **dict.fromkeys("csz", 0.54),
    **dict.fromkeys("iljIJ.,:;'|!· ", 0.3),
    **dict.fromkeys('ftr()[]-/"', 0.39),
    **dict.fromkeys("mwMW@%…<>=≤+", 0.9),
}
_MOST_LETTERS = 4000


@lru_cache(maxsize=8192)
def width_of(text: str, size: float) -> float:
    return size * sum(_EMS.get(letter) or (1 if east_asian_width(letter) in "WF" else 0.68) for letter in text)


def _head(text: str, size: float, width: float) -> str:
    """As much of the text's beginning as fits the width, but at least one letter."""
    for count, letter in enumerate(text):
        width -= width_of(letter, size)
        if width < 0:
            return text[: max(count, 1)]
    return text


def shortened(text: str, size: float, width: float) -> str:
    text = " ".join(text[:_MOST_LETTERS].split())
    return text if _head(text, size, width) == text else _head(text, size, width - size).rstrip() + "…"


@lru_cache(maxsize=8192)
def wrapped(text: str, size: float, width: float, most_lines: int) -> tuple[str, ...]:
    lines: list[str] = []
    for paragraph in text[:_MOST_LETTERS].splitlines():
        rest = " ".join(paragraph.split())
        while len(lines) <= most_lines:
            line = _head(rest, size, width)
            if line != rest and (space := rest.rfind(" ", 0, len(line) + 1)) > 0:
                line = rest[:space]
            if len(lines) == most_lines - 1 and line != rest:
                return (*lines, shortened(rest, size, width))
            lines.append(line)
            if not (rest := rest[len(line) :].lstrip()):
                break
    if len(lines) > most_lines:
        lines[most_lines - 1] = shortened(lines[most_lines - 1] + " …", size, width)
    return tuple(lines[:most_lines])
