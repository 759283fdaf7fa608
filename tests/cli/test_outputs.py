import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import modeler
from modeler.assets import RESOURCES
from modeler.tables.writing import write_csv
from tests.engine.models import activity, block, model, sink
from tests.waiting import TIMEOUT_SECONDS, wait_for

posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs links, pipes or signals.")


@pytest.fixture(autouse=True)
def files(command):
    line = [block("source", "In", every=2), activity("Desk", "limit - n", capacity=1), sink()]
    line.insert(1, block("assign", "Count", set={"n": "n + step"}))
    variables = {"limit": 1, "n": 0, "step": 0}
    data = model(line, variables=variables, run={"until": 10}, tables=[{"name": "T", "file": "in.csv"}])
    for name in ("desk.pflow", "other.pflow", "other.json"):
        Path(name).write_text(json.dumps(data))
    Path("damaged.pflow").write_text("{")
    Path("in.csv").write_text("key,value\n" + "".join(f"k{n},{n}\n" for n in range(1, 30)))
    Path("old.csv").write_text("good")


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def started(line, **streams):
    environment = os.environ | {"PYTHONPATH": str(RESOURCES.parent)}
    return subprocess.Popen([sys.executable, "-m", "modeler", *line.split()], env=environment, **streams)


@pytest.mark.parametrize("option", ["--trace", "--event-log"])
def test_a_run_error_keeps_the_old_file_and_puts_the_rows_so_far_beside_it(command, option):
    Path("old.partial.csv").write_text("taken")
    before = contents()
    status, _, errors = command(f"run desk.pflow --set step=0.4 {option} old.csv")
    after = contents()
    assert status == 1 and "old.partial-2.csv" in errors
    assert b"Desk" in after.pop("old.partial-2.csv") and after == before


def hear_ctrl_c():
    """A shell has its background jobs, and so their children, ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@posix_only
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_folder_as_it_was(ending):
    before = contents()
    with started("run desk.pflow --until 1e9 --trace old.csv --event-log new.csv", preexec_fn=hear_ctrl_c) as run:
        try:
            wait_for(lambda: sum(draft.stat().st_size > 0 for draft in Path().glob(".*.tmp")) == 2)
            run.send_signal(ending)
            assert run.wait(TIMEOUT_SECONDS) != 0
        finally:
            run.kill()
    assert contents() == before


def test_a_table_that_fails_half_way_leaves_the_old_one():
    before = contents()
    with pytest.raises(ZeroDivisionError):
        write_csv(Path("old.csv"), ([1 / number] for number in (1, 0)))
    assert contents() == before


@posix_only
def test_a_link_is_written_through_and_permissions_are_kept(command):
    Path("link.csv").symlink_to("old.csv")
    Path("old.csv").chmod(0o640)
    assert command("run desk.pflow --trace link.csv")[0] == 0
    assert Path("link.csv").is_symlink() and Path("old.csv").read_text().startswith("replication,")
    assert Path("old.csv").stat().st_mode & 0o777 == 0o640


@posix_only
def test_standard_output_and_pipes_are_written_directly():
    os.mkfifo("pipe")
    with (
        Path("old.csv").open("a") as output,
        started("run desk.pflow --json --trace /dev/stdout --event-log pipe", stdout=output),
    ):
        assert Path("pipe").read_text().startswith("case_id,")
    text = Path("old.csv").read_text()
    assert text.startswith("goodreplication,") and json.loads(text[text.index("{") :])["end_time"] == 10
    with started("experiment desk.pflow --jobs 1 --csv /dev/stdout", stdout=subprocess.PIPE) as run:
        assert b"scenario,response" in run.stdout.read()


@posix_only
def test_an_output_is_not_the_file_that_the_results_are_printed_to():
    with Path("old.csv").open("a") as output:
        assert started("run desk.pflow --trace old.csv", stdout=output).wait(TIMEOUT_SECONDS) == 2
    assert Path("old.csv").read_text() == "good"


@posix_only
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("target", ["desk.pflow", "in.csv", "other.pflow", "other.json"])
@pytest.mark.parametrize(
    "line",
    [
        "run desk.pflow --trace out.csv",
        "run desk.pflow --event-log out.csv",
        "run desk.pflow --report out.html",
        "experiment desk.pflow --csv out.csv",
        "export desk.pflow -o out.svg",
        "export desk.pflow -o out.bpmn",
        "fit in.csv --plot out.svg",
    ],
)
def test_no_command_overwrites_its_input_or_a_model(command, line, target, link):
    link(Path(line.split()[-1]), target)
    before = contents()
    status, output, errors = command(line)
    assert (status, output, contents()) == (2, "", before)
    assert "is being read" in errors or "is a model" in errors


@posix_only
@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("--trace damaged.pflow", "is a model"),
        ("--trace here/in.csv", "is being read"),
        ("--trace new.csv --event-log here/new.csv", "the same file"),
        ("--trace new.csv --event-log dangling.csv", "the same file"),
        ("--trace old.csv --event-log hard.csv", "the same file"),
        ("--report a.html --report a.html", "the same file"),
        ("--trace here", "it is a folder"),
        (f"--trace {'long' * 100}", "too long"),
    ],
)
def test_bad_outputs_are_refused_before_the_run(command, options, says):
    Path("here").symlink_to(".")
    Path("dangling.csv").symlink_to("new.csv")
    Path("hard.csv").hardlink_to("old.csv")
    before = contents()
    status, _, errors = command(f"run desk.pflow {options}")
    assert (status, contents()) == (2, before) and says in errors


def test_an_import_replaces_a_model_only_when_told_to(command):
    assert command("export desk.pflow -o desk.bpmn")[0] == 0
    before = contents()
    assert "--replace" in command("import desk.bpmn -o other.pflow")[2]
    assert command("import desk.bpmn -o desk.bpmn --replace")[0] == 2
    assert contents() == before
    assert command("import desk.bpmn -o other.pflow --replace")[0] == 0
    assert contents() != before


def test_a_study_is_not_saved_over_its_data():
    before = contents()
    with pytest.raises(modeler.ModelError, match="data files"):
        modeler.load("desk.pflow").save("in.csv")
    assert contents() == before
