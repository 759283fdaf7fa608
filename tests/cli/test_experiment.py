import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

import modeler
from tests.analysis.queues import clinic_data

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def clinic(command):
    Path("clinic.pflow").write_text(json.dumps(clinic_data(until=100)))


def test_the_command_and_the_api_agree_and_names_stay_text_in_a_spreadsheet(command):
    data = clinic_data(until=100) | {"scenarios": [{"name": "=1+1", "variables": {"nurses": 2}}]}
    Path("clinic.pflow").write_text(json.dumps(data))
    status, output, _ = command("experiment clinic.pflow --json --csv out.csv --seed 3 --baseline =1+1")
    found = modeler.build(data).changed(seed=3).experiment().against("=1+1")
    assert (status, json.loads(output)) == (0, modeler.plain(found))
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[-1]["scenario"], float(rows[-1]["mean"])) == ("'=1+1", found.rows()[-1]["mean"])


def test_a_trace_covers_all_replications_in_order(command):
    assert command("run clinic.pflow --replications 3 --jobs 2 --trace trace.csv")[0] == 0
    numbers = [row["replication"] for row in csv.DictReader(Path("trace.csv").read_text().splitlines())]
    assert numbers == sorted(numbers)
    assert set(numbers) == {"1", "2", "3"}


def test_a_run_error_gives_status_1_and_the_findings_so_far(command):
    status, output, errors = command("experiment clinic.pflow --sweep gap=-1..-1")
    assert status == 1
    assert 'scenario "gap = -1", replication 1, seed 1' in errors
    assert "did not finish" in errors
    assert "Cycle time" in output


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("--sweep nurses", "VARIABLE=FROM..TO"),
        ("--sweep nurse=1..3", 'Did you mean "nurses"'),
        ("--scenario Nope", 'no scenario "Nope"'),
        ("--baseline Nope", 'no scenario "Nope"'),
        ("--within soon", "needs a number"),
        ("--within 0", "more than 0"),
        ("--replications 1", "at least 2"),
        ("--optimise", "which variables may change"),
        ("--range nurses=1..3 --minimise Speed", 'no response "Speed"'),
        ("--range nurses=1..3 --require Speed", "RESPONSE<=NUMBER"),
        ("--what-would-help --advise-warmup", "Choose one"),
        ("--advise-warmup --by cases.finished", "has a mean"),
        ("--response X=", "either a figure or a formula"),
        ("--csv clinic.pflow", "another name"),
    ],
)
def test_a_bad_option_gives_status_2_and_its_cause(command, options, says):
    status, output, errors = command(f"experiment clinic.pflow {options}")
    assert (status, output) == (2, "")
    assert says in errors
    assert "warning" not in errors


def test_one_replication_loads_nothing_heavy(command):
    script = (
        "import atexit, sys, modeler; assert 'modeler.model' not in sys.modules;"
        "heavy = {'scipy', 'multiprocessing', 'PySide6', 'optuna'};"
        "atexit.register(lambda: print(*heavy & set(sys.modules), file=sys.stderr));"
        "from modeler.cli import main; main()"
    )
    call = [sys.executable, "-c", script, "run", Path("clinic.pflow").resolve(), "--json"]
    done = subprocess.run(call, capture_output=True, text=True, cwd=ROOT)
    assert (done.returncode, done.stderr.strip()) == (0, "")
