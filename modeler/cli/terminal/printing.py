"""What the commands share in printing."""

import io
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import msgspec

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text


def print_in_utf_8() -> None:
    """Switches output to UTF-8.

    Otherwise a pipe on Windows, or an ASCII locale, would end the command at the first arrow or foreign name.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def print_json(found: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(found), indent=1).decode())


def plain_console() -> "Console":
    """A console that reads no markup in users' text, and is wide enough for tables when it goes to a file."""
    from rich.console import Console

    return Console(highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else 160)


def print_table(
    console: "Console", headings: Sequence[str], rows: Iterable[Sequence["str | Text"]], caption: str | None = None
) -> None:
    """Prints a table. The first column, and any without a heading, hold words. The others hold figures."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, caption=caption)
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="right" if place and heading else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    console.print()
    console.print(table)
