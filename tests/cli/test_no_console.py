import sys

import pytest

from modeler import cli
from modeler.cli.terminal import no_console


@pytest.mark.parametrize(
    ("arguments", "status", "shown"),
    [(["Modèle.pflow"], 2, ['error: There is no file or command "Modèle.pflow".\n']), (["--version"], 0, [])],
)
def test_without_a_console_only_a_failure_is_shown_in_a_message_box(monkeypatch, arguments, status, shown):
    boxes = []
    monkeypatch.setattr(no_console, "_show", boxes.append)
    monkeypatch.setattr(sys, "argv", ["modeler", *arguments])
    with monkeypatch.context() as without, pytest.raises(SystemExit) as end:
        without.setattr(sys, "stdout", None)
        without.setattr(sys, "stderr", None)
        cli.main()
    assert (end.value.code, boxes) == (status, shown)
