"""What can be wrong with a table."""


class TableError(Exception):
    """A table cannot be used. The message names the file, the row and column where there is one, and the cause."""


class CellError(Exception):
    """The cell at `index` of a column cannot be read. The message goes on from the cell's text: "is no date."."""

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(cause)
        self.index = index


class AmbiguityError(CellError):
    """A cell can be read in two ways, and the file does not show which is meant."""
