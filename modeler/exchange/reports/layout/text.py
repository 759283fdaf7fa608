"""Breaks text into lines."""

import re
from collections.abc import Callable, Iterator

from modeler.diagram.rendering.text_metrics import width_of
from modeler.exchange.reports.document import printable

Measure = Callable[[str, float, bool], float]
"""The width of a text at a size, bold or not."""

LEADING = 1.25
"""The height of a line, as a multiple of the size of its text."""


def estimated_width(text: str, size: float, is_bold: bool) -> float:
    """A `Measure` for Word and PowerPoint, which break the lines themselves. It errs on the wide side of Arial."""
    return width_of(text.replace("\u00a0", " "), size) * (1.04 if is_bold else 0.96)


def words_of(text: str) -> list[str]:
    """The pieces between which a line may end. Each keeps the spaces after it, and a line feed is a piece."""
    return re.findall(r"\n|[^ \n]+ *| +", printable(text))


def lines_of(text: str, width: float, size: float, measure: Measure, is_bold: bool = False) -> list[str]:
    """Lines that together are the text. Only a word that is wider than a whole line is broken."""

    def fits(line: str) -> bool:
        return measure(line.rstrip(" \n"), size, is_bold) <= width + 0.01

    lines = [""]
    for word in words_of(text):
        for piece in [word] if fits(word) else _broken(word, fits):
            if lines[-1].endswith("\n") or (lines[-1] and not fits(lines[-1] + piece)):
                lines.append("")
            lines[-1] += piece
    return lines if lines[0] else []


def _broken(word: str, fits: Callable[[str], bool]) -> Iterator[str]:
    piece = ""
    for letter in word:
        if piece and not fits(piece + letter):
            yield piece
            piece = ""
        piece += letter
    yield piece


def at_most(count: int, text: str, width: float, size: float, measure: Measure, is_bold: bool = False) -> str:
    """The text, cut short with an ellipsis if it takes more than so many lines."""
    lines = lines_of(" ".join(printable(text).split("\n")), width, size, measure, is_bold)
    return "".join(lines) if len(lines) <= count else "".join(lines[:count]).rstrip()[:-2] + "…"
