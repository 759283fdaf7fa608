"""The content of a report, free of any format: sections of text, tiles, tables, charts and diagrams."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from modeler.exchange.reports.figure import Figure

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")

Ink = Literal["text", "muted", "accent", "success", "warning", "error"]


class Paragraph(NamedTuple):
    """Text, in which a line feed starts a new line."""

    text: str
    style: Literal["plain", "lead", "point", "warning", "note", "heading"] = "plain"
    """A lead stands out, a point has a bullet, and a note is small."""


class Tile(NamedTuple):
    """One large number, with what it is."""

    title: str
    value: str
    remark: str = ""


class Tiles(NamedTuple):
    """Large numbers side by side."""

    tiles: Sequence[Tile]


class Cell(NamedTuple):
    """A cell of a table. The remark is a second line, in its own ink."""

    text: str
    remark: str = ""
    ink: Ink = "muted"


class Table(NamedTuple):
    """A table whose first column names the rows."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    is_text: bool = False
    """Whether the other columns hold text too, and not numbers."""


class Diagram(NamedTuple):
    """A diagram, as SVG."""

    title: str
    svg: str


class Image(NamedTuple):
    """A picture as PNG, with what a screen reader calls it and its size in pixels."""

    description: str
    png: bytes
    size: tuple[int, int]


Item = Paragraph | Tiles | Table | Figure | Diagram | Image


class Section(NamedTuple):
    """One part of a report."""

    title: str
    items: Sequence[Item]


class Document(NamedTuple):
    """All that a report says."""

    title: str
    subtitle: str
    sections: Sequence[Section]


def printable(text: str) -> str:
    """The text with a space for each character that XML or a printer would refuse."""
    return _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))


def unbroken(text: str) -> str:
    """The text with spaces at which no line ends, as for a number with its interval and unit."""
    return text.replace(" ", "\u00a0")
