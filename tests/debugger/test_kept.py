import json
from datetime import UTC, datetime

import pytest

from modeler.debugger.kept import fingerprints as fingerprints_module
from modeler.debugger.kept.baselines import baseline_value, caveat
from modeler.debugger.kept.fingerprints import Fingerprints, Origin
from modeler.debugger.kept.store import Store
from modeler.diagram.layout import lay_out
from modeler.engine.simulation import Simulation
from modeler.model.fields import with_value
from modeler.model.scenarios.inputs import reads_with_scenarios
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data
from tests.debugger.sessions import queue
from tests.engine.models import activity, block, model, sink

MADE = datetime(2024, 3, 1, 9, 30, tzinfo=UTC)
QUEUE = from_data(queue(2, 1, 100))
SLOWER = with_value(QUEUE, ("blocks", 1, "duration"), 1.5)


def origin(of, folder=None):
    return Origin(of, reads_with_scenarios(of, folder))


def fingerprints(of):
    return Fingerprints().of_run(of), Fingerprints().of_experiment(of)


def run(of, folder=None):
    with Simulation(take_snapshot(of, folder)) as simulation:
        return simulation.run()


def keep(path, of=QUEUE):
    (store := Store(path, origin(of, path.parent))).add_run(origin(of, path.parent), run(of, path.parent), MADE)
    return store


def reopened(path, of=QUEUE):
    return Store(path, origin(of, path.parent)).current(*[origin(of, path.parent)] * 2)


def test_a_run_comes_back_as_it_was_from_plain_json(tmp_path):
    keep(path := tmp_path / "m.pflow")
    assert (reopened(path).run.found, reopened(path).run.made) == (run(QUEUE), MADE)
    assert json.loads((tmp_path / "m.pflow.results").read_text())["kept_by"] == "Process Modeler"


def test_looks_and_saving_leave_the_fingerprint_as_it_is():
    looks = {"name": "New", "notes": [{"name": "N", "text": "Hi"}], "colour_by": "x", "description": "About"}
    changed = lay_out(from_data({**to_data(with_value(QUEUE, ("blocks", 1, "duration"), 1.0)), **looks}))
    assert fingerprints(origin(changed)) == fingerprints(origin(QUEUE))


def test_a_scenario_outdates_experiments_but_not_runs():
    before, after = (fingerprints(origin(m)) for m in (QUEUE, from_data(queue(2, 1, 100, scenarios=[{"name": "S"}]))))
    assert before[0] == after[0] and before[1] != after[1]


def test_a_scenario_counts_by_its_data_file_and_not_by_its_layout(tmp_path):
    def with_changes(*values):
        changes = [{"action": "set", "element": "In", "values": each} for each in values]
        scenarios = [{"name": "S", "changes": changes}]
        return fingerprints(origin(from_data(queue(2, 1, 100, scenarios=scenarios)), tmp_path))

    (tmp_path / "in.csv").write_text("time\n1\n")
    before = with_changes({"file": "in.csv"})
    assert all(before) and with_changes({"file": "in.csv", "position": [5, 5]}, {"position": [9, 9]}) == before
    (tmp_path / "in.csv").write_text("time\n2\n")
    after = with_changes({"file": "in.csv"})
    assert before[0] == after[0] and before[1] != after[1]


@pytest.mark.parametrize("changed", [SLOWER, with_value(QUEUE, ("run", "seed"), 2)])
def test_results_of_another_model_are_ignored(tmp_path, changed):
    keep(path := tmp_path / "m.pflow")
    assert reopened(path, changed).run is None


def test_results_of_another_version_are_ignored(tmp_path, monkeypatch):
    keep(path := tmp_path / "m.pflow")
    monkeypatch.setattr(fingerprints_module, "program_version", lambda: "99")
    assert reopened(path).run is None


def test_a_data_file_counts_by_its_content(tmp_path):
    fed = from_data(model([block("source", "In", file="in.csv"), activity("Serve", 1), sink()]))
    (data := tmp_path / "in.csv").write_text("time\n1\n2\n")
    keep(path := tmp_path / "m.pflow", fed)
    data.write_text("time\n1\n3\n")
    assert reopened(path, fed).run is None
    data.write_text("time\n1\n2\n")
    assert reopened(path, fed).run
    data.unlink()
    assert reopened(path, fed).run is None


@pytest.mark.parametrize(
    "damage",
    [lambda b: b[: len(b) // 2], lambda b: b.replace(b'"finished":49', b'"finished":51'), lambda b: b + b"\xff"],
)
def test_a_damaged_file_is_ignored_and_then_replaced(tmp_path, damage):
    keep(path := tmp_path / "m.pflow")
    file = tmp_path / "m.pflow.results"
    assert damage(file.read_bytes()) != file.read_bytes()
    file.write_bytes(damage(file.read_bytes()))
    assert reopened(path).run is None
    keep(path)
    assert reopened(path).run


def test_someone_elses_file_is_left_alone(tmp_path):
    (file := tmp_path / "m.pflow.results").write_text("My notes")
    with pytest.raises(FileExistsError):
        keep(tmp_path / "m.pflow")
    assert file.read_text() == "My notes"


def test_trying_edits_without_saving_keeps_the_results_of_the_saved_model(tmp_path):
    store = keep(path := tmp_path / "m.pflow")
    for tried in (with_value(QUEUE, ("run", "seed"), 2), SLOWER):
        store.add_run(origin(tried), run(tried), MADE)
    assert reopened(path).run.found == run(QUEUE)
    assert reopened(path, SLOWER).run.found == run(SLOWER)


def test_saving_over_another_model_drops_its_baseline(tmp_path):
    keep(path := tmp_path / "m.pflow").set_baseline(QUEUE, run(QUEUE), MADE)
    Store(None, origin(SLOWER)).follow_save(path, origin(SLOWER))
    assert reopened(path, SLOWER).baseline is None


def test_a_baseline_is_read_in_the_models_present_unit(tmp_path):
    keep(path := tmp_path / "m.pflow").set_baseline(QUEUE, run(QUEUE), MADE)
    in_seconds = from_data(queue(120, 60, 6000, time_unit="seconds"))
    baseline = reopened(path, in_seconds).baseline
    assert baseline_value(baseline, in_seconds, ("cases", "cycle_time", "mean")) == 60
    assert baseline_value(baseline, in_seconds, ("cases", "finished")) == 49
    assert "differ in length" not in caveat(baseline, in_seconds, run(in_seconds))
    longer = from_data(queue(2, 1, 200))
    assert "differ in length" in caveat(baseline, longer, run(longer))
