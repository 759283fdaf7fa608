import json
from xml.etree import ElementTree

import pytest

import modeler
from modeler.model.edits.removing import removed
from modeler.model.edits.time_units import in_unit
from modeler.model.fields import with_value
from modeler.model.storage.writing import save
from tests.model.scenarios.office import changed, office, to_be

SHORT = changed(changed(office(), "Approve", capacity=None), "Second approval", resources=())


@pytest.fixture(autouse=True)
def files(tmp_path):
    save(SHORT, tmp_path / "as-is.pflow")
    save(removed(SHORT, ["Second approval"]), tmp_path / "to-be.pflow")
    save(to_be(), tmp_path / "both.pflow")


def change_in_cycle_time(output):
    as_is, other = json.loads(output)["scenarios"]
    assert as_is["name"] == "as-is"
    return other["name"], round(other["differences"]["Cycle time"]["mean"], 6)


def test_files_are_compared_as_scenarios_named_after_them(command, tmp_path):
    output = command("experiment as-is.pflow to-be.pflow --json --diagram both.svg")[1]
    assert change_in_cycle_time(output) == ("to-be", -5)
    assert "no change" in ElementTree.parse(tmp_path / "both.svg").getroot().itertext()
    found = modeler.load("as-is.pflow").experiment({"New": modeler.load("to-be.pflow")}, jobs=1)
    assert found["New"].differences["Cycle time"].mean == pytest.approx(-5)


def test_another_time_unit_is_converted_and_another_length_of_run_refused(command, tmp_path):
    other = in_unit(removed(SHORT, ["Second approval"]), "hours")
    save(other, tmp_path / "hours.pflow")
    assert change_in_cycle_time(command("experiment as-is.pflow hours.pflow --json")[1]) == ("hours", -5)
    save(with_value(other, ("run", "until"), 2), tmp_path / "hours.pflow")
    status, _, errors = command("experiment as-is.pflow hours.pflow")
    assert status
    assert '"Run until" is none in the base and 120 min in "hours"' in errors
    assert change_in_cycle_time(command("experiment as-is.pflow hours.pflow --until 9000 --json")[1]) == ("hours", -5)


def test_diff_lists_and_draws(command, tmp_path):
    output = command("diff as-is.pflow to-be.pflow -o both.svg")[1]
    assert output.splitlines()[0] == 'Removed: Activity "Second approval"'
    assert {"as-is", "to-be"} <= set(ElementTree.parse(tmp_path / "both.svg").getroot().itertext())
    first, second = modeler.load("as-is.pflow"), modeler.load("to-be.pflow")
    assert list(map(str, first.differences(second))) == output.splitlines()
    assert first.draw_differences(second, ("as-is", "to-be")) == (tmp_path / "both.svg").read_text("utf-8")
    assert command("diff as-is.pflow as-is.pflow")[1] == "There are no differences.\n"
    assert "Duration: 10 min → 8 min" in command("diff both.pflow --scenario 'To be'")[1]


def test_run_picks_a_scenario(command):
    found = json.loads(command("run both.pflow --scenario 'To be' --json")[1])
    assert found == modeler.plain(modeler.load("both.pflow").scenario("To be").run())
    assert set(found["statistics"]["blocks"]) == {"In", "Check", "Approve", "File", "Out"}
    assert 'Did you mean "To be"?' in command("run both.pflow --scenario 'To bee'")[2]
