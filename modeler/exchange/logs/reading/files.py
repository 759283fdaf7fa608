"""From the file of an event log to a table: CSV, XLSX or XES, as it is or packed."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, cast

from modeler.exchange.imported import LOG_SUFFIXES
from modeler.exchange.logs.columns import USUAL_HEADINGS
from modeler.exchange.logs.log import Progress, no_progress, part_of
from modeler.model.elements.base import ReadAs
from modeler.tables.files import reading_file, rows_in
from modeler.tables.sheet import Sheet, sheet_of

MAX_TABLE_BYTES = 400_000_000
MAX_XES_BYTES = 2_000_000_000

_BLOCK = 1 << 18
_SPARE_ROWS = 0.02
"""The share of a table's rows that may have too many cells."""


def open_log(path: Path, how: ReadAs, progress: Progress = no_progress, most: int | None = None) -> Sheet:
    """Reads an event log as a table with a row for each event, or its first `most` rows. Raises `TableError`."""
    with reading_file(path), _unpacked(path) as (name, stream, done):
        head = stream.read(_BLOCK)
        if head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith((b"<?xml", b"<log", b"<!")):
            from modeler.exchange.logs.reading.xes import xes_sheet

            return xes_sheet(name, _blocks(head, stream, MAX_XES_BYTES, done, progress), most)
        content = io.BytesIO()
        content.writelines(_blocks(head, stream, MAX_TABLE_BYTES, done, part_of(progress, 0, 0.1)))
        rows = rows_in(content.getvalue(), how.sheet, how.encoding, part_of(progress, 0.2, 0.8), most)
        content.close()
    spare = int(_SPARE_ROWS * len(rows.cells))
    sheet = sheet_of(name, rows, how.sheet, how.dates, how.decimal, USUAL_HEADINGS, how.encoding, how.totals, spare)
    return replace(sheet, hours=how.hours)


class _Position:
    """How far a file has been read, which tells the progress also where the unpacked size is not known."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self.file, self.size = file, size

    @property
    def share(self) -> float:
        return self.file.tell() / max(self.size, 1)


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[str, IO[bytes], _Position]]:
    """Gives the name and the content of the log in a file, which may be a gzip file or a ZIP archive."""
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        name, stream, magic = path.name, cast(IO[bytes], file), file.peek(4)
        try:
            if magic.startswith(b"PK") and path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(file))
                member = _only_log(archive)
                name, stream = PurePosixPath(member.filename).name, stack.enter_context(archive.open(member))
                magic = b"\x1f\x8b" if name.lower().endswith(".gz") else b""
            if magic.startswith(b"\x1f\x8b"):
                name, stream = name.removesuffix(".gz"), cast(IO[bytes], gzip.GzipFile(fileobj=stream))
            yield name, stream, _Position(file, path.stat().st_size)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise ValueError(f"it cannot be unpacked ({error})") from None


def _only_log(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """The log in an archive. Text files count only if there is no other, as they often describe the log."""
    files = [each for each in archive.infolist() if not PurePosixPath(each.filename).name.startswith(".")]
    logs = [each for each in files if each.filename.lower().endswith(LOG_SUFFIXES)]
    logs = [each for each in logs if not each.filename.lower().endswith((".txt", ".zip"))] or logs
    if len(logs) > 1:
        names = ", ".join(each.filename for each in logs[:5])[:300]
        raise ValueError(f"it holds {len(logs):,} files that could be the log ({names}). Unpack the one that you mean")
    if not logs:
        raise ValueError("it holds no CSV, XLSX or XES file. If it holds a diagram, unpack that and import it")
    if logs[0].flag_bits & 1:
        raise ValueError("it is protected by a password. Unpack it first")
    return logs[0]


def _blocks(head: bytes, stream: IO[bytes], limit: int, position: _Position, progress: Progress) -> Iterator[bytes]:
    block, size = head, 0
    while block:
        if max(size := size + len(block), position.size) > limit:
            raise ValueError(f"the log in it is larger than {limit // 1_000_000:,} MB")
        yield block
        progress(position.share)
        block = stream.read(_BLOCK)
