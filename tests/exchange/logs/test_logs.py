import csv
from datetime import datetime, timedelta

import pytest

from modeler import load as load_study
from modeler.exchange.logs.importing import model_from_log
from modeler.model.loads.means import Means
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import save
from modeler.tables.errors import TableError
from tests.exchange.commands import modeler
from tests.exchange.logs.discovery.known_models import activity
from tests.exchange.logs.log_files import log_in, remarks_on, work_in
from tests.exchange.samples import SAMPLES


def event_log(folder, blocks, flows, *options, **fields):
    """Each flow is its ends, and its other fields."""
    flows = [{"from": source, "to": target, **dict(*rest)} for source, target, *rest in flows]
    save(
        from_data({"format": 1, "blocks": [*blocks, {"kind": "sink", "name": "Out"}], "flows": flows, **fields}),
        folder / "m.pflow",
    )
    assert modeler("run", folder / "m.pflow", "--event-log", folder / "log.csv", *options)[0] == 0
    return list(csv.reader((folder / "log.csv").read_text().splitlines()))[1:]


def test_a_model_is_found_again_from_its_own_log(tmp_path):
    blocks = [
        {"kind": "source", "name": "In", "every": "exponential(10)", "limit": 2000},
        activity("Check", "triangular(2, 5, 8)", "Clerk"),
        activity("Repair", "exponential(12)", "Fitter"),
    ]
    flows = [
        ("In", "Check"),
        ("Check", "Out", {"chance": 7}),
        ("Check", "Repair", {"chance": 3, "duration": 20}),
        ("Repair", "Out"),
    ]
    event_log(tmp_path, blocks, flows, resources=[{"name": "Clerk"}, {"name": "Fitter"}])
    imported = model_from_log(log_in(tmp_path / "log.csv"))
    model, means = imported.model, Means(imported.model)
    (to_repair,) = model.flows_to["Repair"]
    chance = to_repair.chance / sum(flow.chance for flow in model.flows_from["Check"])
    found = [model.by_name["Arrivals"].every, model.by_name["Check"].duration, model.by_name["Repair"].duration]
    assert [*map(means.of, found), chance] == pytest.approx([10, 5, 12, 0.3], rel=0.1)
    # Where the fitter was busy all along, the delay cannot be told from queueing.
    assert 13 < means.of(to_repair.duration) <= 20
    assert [(resource.name, resource.units) for resource in model.resources] == [("Clerk", 1), ("Fitter", 1)]
    times = imported.validation.of("cycle time")
    assert [row.simulated for row in times] == pytest.approx([row.logged for row in times], rel=0.15)


def test_rows_of_a_run_have_calendar_times_and_keep_names_as_text(tmp_path):
    blocks = [
        {"kind": "source", "name": "In", "every": 1, "limit": 2},
        activity("=1+1", 1.5, "A, B", collect={"type": "batch", "size": 2}),
        activity("Late", 9, deadline=1),
    ]
    flows = [("In", "=1+1"), ("=1+1", "Late"), ("Late", "Out"), ("Late", "Out", {"outlet": "expired"})]
    rows = event_log(
        tmp_path,
        blocks,
        flows,
        "--replications",
        2,
        resources=[{"name": "A, B"}],
        time_unit="hours",
        start="2025-03-01T08:00",
    )
    assert [row[0] for row in rows] == ["1-1", "1-2"] * 2 + ["2-1", "2-2"] * 2
    assert rows[1][1:6] == ["'=1+1", "2025-03-01T10:00:00.000", "2025-03-01T11:30:00.000", "A, B", "true"]
    assert rows[2][1:6] == ["Late", "2025-03-01T11:30:00.000", "2025-03-01T12:30:00.000", "", "false"]


@pytest.mark.parametrize(
    ("goes_on_to", "last"), [("Out", ["Left before Serve", "03", "03"]), ("Call", ["Call", "03", "04"])]
)
def test_a_case_that_gives_up_has_a_row_unless_it_does_other_work(tmp_path, goes_on_to, last):
    blocks = [
        {"kind": "source", "name": "In", "every": 1, "limit": 2},
        activity("Serve", 10, "Clerk", max_wait=1),
        *[activity("Call", 1)] * (goes_on_to == "Call"),
    ]
    flows = [("In", "Serve"), ("Serve", "Out"), ("Serve", goes_on_to, {"outlet": "timeout"})]
    rows = event_log(
        tmp_path, blocks, flows + [("Call", "Out")] * (goes_on_to == "Call"), resources=[{"name": "Clerk"}]
    )
    minutes = [[row[0], row[1], *(row[at][14:16] for at in (2, 3, 7))] for row in rows]
    assert minutes == [["2", *last, "02"], ["1", "Serve", "01", "11", "01"]]


def test_starts_and_completions_on_rows_of_their_own_are_paired(tmp_path):
    rows = [
        ("B", "complete", 9),
        ("A", "Start", 0),
        ("a", "complete", 2),
        ("B", "start", 5),
        ("B", "assign", 3),
        ("C", "start", 9),
    ]
    lines = (f"{name};7;{what};{datetime(2024, 1, 1) + timedelta(minutes=at)}\n" for name, what, at in rows)
    (path := tmp_path / "log.csv").write_text("step;order;kind;when\n" + "".join(lines))
    log = log_in(path)
    assert work_in(log) == [("A", 0, 2), ("B", 5, 9)]
    assert remarks_on(log) == ["Left out: Row 7 of log.csv: the work has not ended, so its case is still open."]


def test_a_log_with_one_time_puts_it_on_the_flows(tmp_path):
    (path := tmp_path / "log.csv").write_text(
        "case,activity,time\n" + "".join(f"{n},A,{9 * n}\n{n},B,{9 * n + 7}\n" for n in range(9))
    )
    times = model_from_log(log_in(path)).validation.of("cycle time")
    assert {(row.logged, row.simulated) for row in times} == {(7, 7)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("case,activity\n1,A", "which column holds the time"),
        ("case,activity,start,end\n1,A,2024-01-02,2024-01-01", 'row 2, column "end": "2024-01-01" is before the start'),
        ("case,activity,end\n1,A,01/02/2024", "is ambiguous"),
    ],
)
def test_bad_logs(tmp_path, text, message):
    (path := tmp_path / "log.csv").write_text(text)
    with pytest.raises(TableError, match=message):
        log_in(path)


@pytest.mark.skipif(not SAMPLES.exists(), reason="needs the samples")
@pytest.mark.parametrize(("name", "cases"), [("patients", 500), ("production", 225)])
def test_sample_logs_become_models_that_run(tmp_path, name, cases):
    status, printed = modeler("import", SAMPLES / "tables" / f"{name}.csv", "-o", tmp_path / "m.pflow")
    assert status == 0
    mean, *_ = load_study(tmp_path / "m.pflow").validate(SAMPLES / "tables" / f"{name}.csv").of("cycle time")
    assert mean.simulated == pytest.approx(mean.logged, rel=0.25)
    assert "Limits of the method" in printed
    created = load_study(tmp_path / "m.pflow").changed(warmup=0).run().statistics["cases"]["created"]
    assert created == pytest.approx(cases, rel=0.1)


@pytest.mark.parametrize(
    ("in_progress", "end", "completed"),
    [("wait", "00:15", "true"), ("move", "00:10", "true"), ("scrap", "00:06", "false"), ("finish", "00:10", "true")],
)
def test_work_on_a_machine_that_stops_is_one_row(tmp_path, in_progress, end, completed):
    blocks = [{"kind": "source", "name": "In", "rows": [{"time": 0}]}, activity("Bake", 10, "Oven")]
    scrap = [("Bake", "Out", {"outlet": "scrapped"})] if in_progress == "scrap" else []
    oven = {"name": "Oven", "units": 2, "failures": [{"every": 6, "repair": 5, "in_progress": in_progress}]}
    rows = event_log(tmp_path, blocks, [("In", "Bake"), ("Bake", "Out"), *scrap], resources=[oven], run={"until": 60})
    assert [(row[2][11:16], row[3][11:16], *row[4:6]) for row in rows] == [("00:00", end, "Oven", completed)]


def test_work_that_pauses_with_an_acquired_unit_is_one_row(tmp_path):
    take = {"kind": "acquire", "name": "Take", "resources": [{"resource": "Oven"}]}
    blocks = [{"kind": "source", "name": "In", "rows": [{"time": 0}]}, take, activity("Bake", 10)]
    oven = {"name": "Oven", "failures": [{"every": 6, "repair": 5}]}
    rows = event_log(tmp_path, blocks, [("In", "Take"), ("Take", "Bake"), ("Bake", "Out")], resources=[oven])
    assert [(row[2][11:16], row[3][11:16], *row[4:6]) for row in rows] == [("00:00", "00:15", "Oven", "true")]
