import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from modeler.assets import RESOURCES
from tests.engine.models import activity, arrivals, block, model, sink


@pytest.fixture(autouse=True)
def desk(command):
    steps = [block("source", "In", every=2), activity("[b]Desk", "pace", capacity=1), sink("=Out")]
    Path("desk.pflow").write_text(json.dumps(model(steps, variables={"pace": 1}, run={"until": 10})))


def test_options_change_the_run(command):
    status, output, _ = command("run desk.pflow --json --until '1 h' --warmup 20 --set 'pace=90 s'")
    results = json.loads(output)
    assert (status, results["end_time"], results["replications"]) == (0, 60, 1)
    assert results["statistics"]["cases"]["created"] == 21
    assert results["statistics"]["cases"]["work"]["mean"] == 1.5
    assert results["half_widths"]["cases"]["work"]["mean"] is None


def test_names_stay_text_in_the_table_and_the_trace(command):
    assert "[b]Desk" in command("run desk.pflow --trace trace.csv")[1]
    rows = list(csv.reader(Path("trace.csv").read_text().splitlines()))
    assert [row[1:] for row in rows if row[2] == "1"] == [
        ["2", "1", "1", "create", "In"],
        ["2", "1", "1", "arrive", "[b]Desk"],
        ["2", "1", "1", "start", "[b]Desk"],
        ["3", "1", "1", "finish", "[b]Desk"],
        ["3", "1", "1", "arrive", "'=Out"],
        ["3", "1", "1", "end", "'=Out"],
    ]


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("run nowhere.pflow", "nowhere.pflow"),
        ("run desk.pflow --set pase=2", 'Did you mean "pace"'),
        ("run desk.pflow --set pace=1,5", "needs a number"),
        ("run desk.pflow --set pace", "VARIABLE=VALUE"),
        ("run desk.pflow --until soon", "--until"),
        ("run desk.pflow --until -1", "until"),
        ("run desk.pflow --warmup 11", "warmup"),
        ("run desk.pflow --trace desk.pflow", "is being read"),
        ("run desk.pflow --trace no/such/folder.csv", "folder.csv"),
    ],
)
def test_a_bad_option_or_file_gives_status_2(command, line, says):
    status, output, errors = command(line)
    assert (status, output) == (2, "")
    assert says in errors


def test_a_run_error_names_time_token_element_field_and_value(command):
    Path("bad.pflow").write_text(json.dumps(model([arrivals(3, size=[2]), activity("Saw", "size - 5"), sink()])))
    assert command("check bad.pflow")[0] == 0
    error = 'error: At time 3, token 1: Activity "Saw", duration: It gives -3, a negative time.\n'
    assert command("run bad.pflow") == (1, "", error)


def test_the_check_lists_faults_of_shape_and_of_meaning_together(command):
    steps = [arrivals(0), activity("Saw", "1 +", capcity=1), sink()]
    Path("bad.pflow").write_text(json.dumps(model(steps)))
    status, _, errors = command("check bad.pflow")
    assert status == 2
    assert [line.split(":")[1] for line in errors.splitlines()] == [
        ' Activity "Saw", capcity',
        ' Activity "Saw", duration',
    ]


def test_a_run_imports_nothing_heavy():
    call = [sys.executable, "-X", "importtime", "-m", "modeler", "run", RESOURCES / "examples" / "dock.pflow"]
    call += ["--replications", "10"]
    imported = subprocess.run(call, capture_output=True, text=True, check=True, cwd=RESOURCES.parent).stderr
    assert "modeler.engine" in imported
    assert [name for name in ("PySide6", "scipy", "networkx", "pydantic") if name in imported] == []


def test_any_name_can_be_printed_whatever_the_locale():
    Path("abroad.pflow").write_text(json.dumps(model([arrivals(0), activity("Пила → 鋸", 1), sink()])))
    call = [sys.executable, "-m", "modeler", "run", Path("abroad.pflow").resolve(), "--json"]
    windows_pipe = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(call, capture_output=True, check=True, cwd=RESOURCES.parent, env=windows_pipe).stdout
    assert "Пила → 鋸" in json.loads(printed)["statistics"]["blocks"]
