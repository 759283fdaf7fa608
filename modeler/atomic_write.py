"""Writes a file beside its place, and puts it there only when it is whole. Every output goes through here."""

import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TextIO

_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)
"""The seconds between tries while another program, such as a virus scanner, has a file open on Windows."""


@contextmanager
def open_atomically(path: Path, keep_on: tuple[type[Exception], ...] = ()) -> Iterator[TextIO]:
    """Opens a UTF-8 file that replaces `path` when the block ends. If the block raises, any old file stays as it was.

    Another process may write to the file by its `name`. A link is followed, and permissions are kept. A pipe, a device
    or an open descriptor such as /dev/stdout cannot be replaced, and is written directly.

    After one of the exceptions in `keep_on`, what was written is kept under a new name, which a note on the exception
    gives. Raises `OSError`.
    """
    if is_stream(path):
        descriptor = _descriptor_named(path)
        # Opening a descriptor's file anew would empty it, and write over what else is sent there.
        opener = None if descriptor is None else lambda *_: os.dup(descriptor)
        with open(path, "w", encoding="utf-8", newline="", opener=opener) as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            _copy_permissions(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, target)
    except keep_on as error:
        with suppress(OSError):
            kept = draft.replace(_free_partial_name(target))
            error.add_note(f"{path} was not written. The part up to the error is in {kept}")
        raise
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)  # The user knows nothing of the draft.
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    """Writes a whole file with `open_atomically`."""
    with open_atomically(path) as file:
        file.buffer.write(content)


def is_stream(path: Path) -> bool:
    """Whether the path names a pipe, a device or an open descriptor, and not a place for a file."""
    return path.exists() and (_descriptor_named(path) is not None or not (path.is_file() or path.is_dir()))


def _descriptor_named(path: Path) -> int | None:
    """The descriptor of this process that an existing path leads to, such as 1 for /dev/stdout."""
    while not (path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve()):
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name)


def _copy_permissions(old: Path, new: Path) -> None:
    try:
        status = old.stat()
    except FileNotFoundError:
        return
    # Replacing needs no permission on the file, but a read-only one should stay.
    _retry_while_in_use(lambda: old.open("ab").close())
    if sys.platform != "win32":
        with suppress(OSError):  # A member of the group may set that, and only an administrator the owner.
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copymode(old, new)


def _replace(draft: Path, target: Path) -> None:
    """Windows does not replace a file that another program has open, but usually lets it be written over."""
    try:
        _retry_while_in_use(lambda: draft.replace(target))
    except PermissionError:
        if sys.platform != "win32":
            raise
        _write_over(draft, target)


def _write_over(draft: Path, target: Path) -> None:
    """Takes the room first, so that a full disk leaves the old file whole. A later failure keeps the draft."""
    with draft.open("rb") as new, target.open("r+b") as old:
        old.truncate(max(draft.stat().st_size, target.stat().st_size))
        try:
            shutil.copyfileobj(new, old)
            old.truncate()
            os.fsync(old.fileno())
        except OSError as error:
            new.close()
            kept = draft.replace(target.with_name(f"{target.stem} {draft.stem[1:9]}{target.suffix}"))
            error.strerror = f"{error.strerror}. The file may be damaged, and the new content is in {kept.name}"
            raise


def _retry_while_in_use(attempt: Callable[[], object]) -> None:
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            attempt()
            return
        time.sleep(pause)
    try:
        attempt()
    except PermissionError as error:
        if sys.platform == "win32":
            error.strerror = "It is open in another program, or read-only"
        raise


def _free_partial_name(path: Path) -> Path:
    """For trace.csv, the first of trace.partial.csv, trace.partial-2.csv and so on that is not taken."""
    names = (path.with_name(f"{path.stem}.partial{f'-{n}' if n > 1 else ''}{path.suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))
