"""Writing while another program has the file open. Elsewhere than on Windows, its refusals are pretended."""

import errno
import os
import sys
from pathlib import Path

import pytest

from modeler import atomic_write
from modeler.atomic_write import write_atomically


@pytest.fixture
def file(tmp_path, monkeypatch):
    """A file that is being read."""
    path, replace = tmp_path / "Plan.pflow", Path.replace
    path.write_bytes(b"the old content")

    def refusing(draft, target):
        if target == path:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(atomic_write, "_PAUSES", (0, 0))
    if sys.platform != "win32":
        monkeypatch.setattr(atomic_write.sys, "platform", "win32")
        monkeypatch.setattr(Path, "replace", refusing)
    with path.open("rb"):
        yield path


@pytest.mark.parametrize("content", [b"new", b"new, and longer than the old"])
def test_a_file_that_is_being_read_is_written(file, content):
    write_atomically(file, content)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (content, [file])


def test_the_new_content_is_kept_if_writing_over_the_file_fails(file, monkeypatch):
    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(atomic_write.shutil, "copyfileobj", fail)
    with pytest.raises(OSError, match="may be damaged") as raised:
        write_atomically(file, b"new")
    (kept,) = set(file.parent.iterdir()) - {file}
    assert (kept.read_bytes(), kept.suffix) == (b"new", ".pflow")
    assert kept.name in raised.value.strerror


@pytest.mark.skipif(os.name != "nt", reason="Only Windows lets a reader keep writers out.")
def test_a_file_that_its_reader_has_locked_stays_whole_and_the_error_says_why(tmp_path):
    import _winapi

    path, share_only_reading = tmp_path / "Results.csv", 1
    path.write_bytes(b"old")
    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, share_only_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        with pytest.raises(PermissionError, match="open in another program"):
            write_atomically(path, b"new")
    finally:
        _winapi.CloseHandle(handle)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
