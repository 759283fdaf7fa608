import json
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from tests.diagram.samples import block, way


@pytest.fixture
def export(tmp_path):
    blocks = [block("source", "Trucks"), block("sink", "Done")]
    (tmp_path / "dock.pflow").write_text(json.dumps({"format": 1, "blocks": blocks, "flows": way("Trucks", "Done")}))
    screenless = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}

    def run(name, *options):
        command = [sys.executable, "-m", "modeler", "export", tmp_path / "dock.pflow", "-o", tmp_path / name, *options]
        return subprocess.run(command, capture_output=True, text=True, env=screenless)

    return run


def test_each_kind_of_picture_is_written_without_a_screen(export, tmp_path):
    for name in ("a.svg", "a.PNG", "a.pdf"):
        assert export(name).returncode == 0
    assert ">Trucks</text>" in (tmp_path / "a.svg").read_text()
    assert len(set(QImage(tmp_path / "a.PNG").constBits())) > 100
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert b"/ToUnicode" in pdf and b"/Subtype /Image" not in pdf


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.doc"], "End it with one of"),
        (["a.svg", "--page", "P"], 'no process "P"'),
        (["no/a.svg"], "no/a.svg: there is no folder"),
    ],
)
def test_a_bad_request_names_its_cause(export, arguments, message):
    result = export(*arguments)
    assert result.returncode == 2 and message in result.stderr
