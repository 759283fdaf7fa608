"""What was assumed or left out in reading a table."""

from typing import NamedTuple


class Note(NamedTuple):
    """A sentence on how a table was read, perhaps with the setting by which to read it otherwise."""

    text: str
    is_guess: bool = False
    """Whether the file could have meant something else, and no setting says. A model then warns of it."""
    setting: str = ""
    """The name of a field of `read_as`."""
    value: str | None = None
    """The setting's value for this reading. None if the table is refused until there is one."""
    choices: tuple[tuple[str, str | None], ...] = ()
    """The title and the value of each reading."""


def rows_in_words(numbers: list[int]) -> str:
    """Turns row numbers into "Row 4", "Rows 4 and 9" or "Rows 4, 9, 12 and 30 more"."""
    *first, last = [*map(str, numbers[:3]), f"{len(numbers) - 3:,} more"] if len(numbers) > 4 else map(str, numbers)
    return f"Rows {', '.join(first)} and {last}" if first else f"Row {last}"
