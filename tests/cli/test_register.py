import shutil
import subprocess
import sys

import pytest

from modeler.cli.commands import register
from tests.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It is for Linux desktops.")


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data"


def test_removing_undoes_it(data):
    register.command()
    assert sorted(path.suffix for path in data.rglob("process-modeler.*")) == [".desktop", ".svg", ".xml"]
    assert f'Exec="{sys.executable}" ' in (data / "applications" / "process-modeler.desktop").read_text()
    register.command(remove=True)
    assert list(data.rglob("*process-modeler*")) == list(data.rglob("*pflow*")) == []


@pytest.mark.skipif(not shutil.which("gio"), reason="It needs a desktop's own reader of the entry.")
def test_the_entry_starts_a_program_whose_path_needs_quoting(data, tmp_path, monkeypatch):
    program, heard = tmp_path / 'my "$tools" \\ modeler', tmp_path / "heard"
    program.write_text(f'#!/bin/sh\nprintf "%s|" "$@" > {heard}.part && mv {heard}.part {heard}\n')
    program.chmod(0o755)
    monkeypatch.setattr(register, "_this_program", lambda: [str(program), "100%"])
    register.command()
    entry = data / "applications" / "process-modeler.desktop"
    subprocess.run(["gio", "launch", entry, tmp_path / "my dock.pflow"], check=True)
    wait_for(heard.exists)
    assert heard.read_text() == f"100%|open|{tmp_path / 'my dock.pflow'}|"
