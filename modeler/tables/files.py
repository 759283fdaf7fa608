"""From a file to rows of text, blank ones included, so that a row's place is its number in a spreadsheet."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from modeler.tables.errors import TableError
from modeler.tables.numbers import shown_mark
from modeler.tables.text import UNICODE, decoded, usual_code_page

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 30_000_000
MAX_ROWS = 5_000_000

_SAMPLE = 2000
_ROWS_AT_ONCE = 10_000
_SEPARATORS = "\t;|,"
_TOO_MANY = f"it has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells"


class Rows(NamedTuple):
    """The cells of a CSV file or of one sheet of a workbook, as text, with the names of a workbook's sheets."""

    cells: list[list[str]]
    separator: str
    """The character between the cells of a CSV file; empty for a workbook."""
    sheets: tuple[str, ...] = ()
    code_page: str | None = None
    """The encoding of text that is neither Unicode nor plain ASCII."""
    sheet: str | None = None
    """The name of the sheet that was read."""


def read_rows(path: Path, sheet: str | None = None, code_page: str | None = None) -> Rows:
    """Reads a CSV file, or a sheet of a workbook: by default the first that is visible and holds a table.

    `code_page` is the encoding of text that is not Unicode: by default this computer's. Raises `TableError`.
    """
    with reading_file(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
        return rows_in(path.read_bytes(), sheet, code_page)


@contextmanager
def reading_file(path: Path) -> Iterator[None]:
    """Turns an `OSError` or a `ValueError` into a `TableError` that names the file."""
    try:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a file")
        yield
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror or error}.") from None
    except ValueError as error:
        raise TableError(f"Cannot read {path}: {error}.") from None


def rows_in(
    content: bytes,
    sheet: str | None,
    code_page: str | None,
    progress: Callable[[float], object] = bool,
    most: int | None = None,
) -> Rows:
    """As `read_rows`, for a file's content. Of a CSV file it reads the first `most` rows. Raises `ValueError`."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("it is an old or password-protected workbook. Save it as XLSX or CSV")
    if content.startswith(b"PK\x03\x04"):
        return _workbook_rows(content, sheet)
    return _text_rows(content, code_page, progress, most)


def _text_rows(content: bytes, code_page: str | None, progress: Callable[[float], object], most: int | None) -> Rows:
    text, encoding = decoded(content, code_page or usual_code_page())
    text = text.replace("\0", "")
    separator = _separator(text[:100_000].splitlines()[:60])
    lines = max(text.count("\n"), text.count("\r"))
    if lines > MAX_ROWS or lines + text.count(separator) > MAX_CELLS:
        raise ValueError(_TOO_MANY)
    ends_in_quote, is_unicode = text.rstrip().endswith('"'), encoding in UNICODE or text.isascii()
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # `StringIO` takes four bytes a letter.
    del text
    reader, rows = csv.reader(stream, delimiter=separator, skipinitialspace=True), list[list[str]]()
    wanted = islice(reader, most)
    try:
        while chunk := list(islice(wanted, _ROWS_AT_ONCE)):
            if rows:  # In a long table, equal cells share their memory.
                shared = dict[str, str]().setdefault
                for row in chunk:
                    row[:] = map(shared, row, row)
            rows += chunk
            progress(reader.line_num / (lines + 1))
    except csv.Error:
        raise ValueError(
            f"a cell that reaches line {reader.line_num} is too long, or its quote is not closed"
        ) from None
    if rows and rows[-1] and rows[-1][-1].endswith(("\n", "\r")) and not ends_in_quote and len(rows) != most:
        raise ValueError(f"a quote in row {len(rows)} is not closed")
    return Rows(rows, separator, (), None if is_unicode else encoding)


def _separator(lines: list[str]) -> str:
    """Finds the separator that cuts the longest run of lines into equally many cells."""

    def longest_run(separator: str) -> int:
        widths = [len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True)]
        return max((len(list(run)) for width, run in groupby(widths) if width > 1), default=0)

    if lines and (declared := re.fullmatch(rf"sep=([{_SEPARATORS}])", lines[0], re.IGNORECASE)):
        return declared[1]
    lines = [line for line in lines if line.strip()]
    numbers = [line for line in lines if re.fullmatch(r"\s*-?\d+(,\d+)?\s*", line)]
    above = [line for line in lines if line not in numbers]
    if numbers and any("," not in line for line in (*above[-1:], *numbers)) and lines[: len(above)] == above:
        return ";"  # A single column with decimal commas.
    best = max(_SEPARATORS, key=longest_run)
    return best if longest_run(best) else ","


def _workbook_rows(content: bytes, sheet: str | None) -> Rows:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _refuse_oversized(zipfile.ZipFile(io.BytesIO(content)))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(workbook.sheet_names)
        if sheet is None:
            wanted = [about.name for about in workbook.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        elif not (wanted := [name for name in names if name.casefold() == sheet.casefold()]):
            raise ValueError(f'it has no sheet "{sheet}". Its sheets are: {", ".join(names)}')
        chosen: tuple[str | None, list[list[Any]]] = None, []
        for name in wanted:
            found = workbook.get_sheet_by_name(name, load_merged_cells=False)
            is_table = found.width > 1 or any(type(row[-1]) is not str for row in found.to_python(nrows=_SAMPLE))
            if is_table or (found.height and chosen[0] is None):
                chosen = name, found.to_python(skip_empty_area=False)
            if is_table:
                break
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError) as error:
        raise ValueError(f"it is not a sound XLSX workbook ({error})") from None
    rows = chosen[1]
    if shown_mark(cell for row in rows[:_SAMPLE] for cell in row if type(cell) is str) == "comma":
        rows = [[_without_points(cell) for cell in row] for row in rows]
    cells = [[cell if type(cell) is str else _format_cell(cell) for cell in row] for row in rows]
    return Rows(cells, "", names, sheet=chosen[0])


def _without_points(cell: object) -> object:
    """Drops the points from text such as 1.234, which would later pass for a cell that holds a decimal number."""
    return cell.replace(".", "") if isinstance(cell, str) and re.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3})+", cell) else cell


def _refuse_oversized(archive: zipfile.ZipFile) -> None:
    """Raises `ValueError` for an archive that is no workbook, or is too large to read.

    The reader fills the rectangle around a sheet's cells, so one stray cell far away could exhaust memory.
    """
    if "xl/workbook.xml" not in archive.namelist():
        raise ValueError("it is neither CSV nor XLSX")
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB")
    for member in archive.namelist():
        xml = archive.read(member) if "sheet" in member else b""
        if far := re.findall(rb' r="([A-Z]{2,}|[A-Z](?=\d{8}))(\d+)"[^>/]*>', xml):
            letters = max((column for column, _ in far), key=lambda column: (len(column), column))
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
            height = max(map(int, re.findall(rb' r="[A-Z]+(\d+)"[^>/]*>', xml)))
            if height > MAX_ROWS or width * height > MAX_CELLS:
                raise ValueError(f"{_TOO_MANY}: its cells reach column {letters.decode()} and row {height}")


def _format_cell(cell: object) -> str:
    """A workbook's cell as a CSV file would hold it, so that both kinds of file are read by the same rules."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(cell)
