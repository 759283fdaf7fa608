import shlex
import sys

import pytest

from modeler.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `modeler` in this process, in a scratch folder, and gives the status, the output and the errors."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["modeler", *shlex.split(line)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run
