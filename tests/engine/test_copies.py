"""Processes with copies."""

import io
from statistics import mean

import pytest
from msgspec.structs import replace

from modeler.analysis.experiments.added_capacity import reliefs_for
from modeler.analysis.experiments.variants import variant_of
from modeler.analysis.results.findings import findings
from modeler.engine.errors import RunError
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.simulation import Simulation
from modeler.model.edits.copying import clip, paste
from modeler.model.edits.renaming import rename, rename_value
from modeler.model.elements.experiments import Scenario
from modeler.model.fields import Pairs
from modeler.model.loads import expected_loads
from modeler.model.model import Model
from modeler.model.problems import ModelError
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data, load
from modeler.model.storage.writing import to_data
from tests.engine.models import activity, arrivals, block, end_times, figures, model, results, sink, start
from tests.test_examples import EXAMPLES

BANK = load(next(path for path in EXAMPLES if path.stem == "jockeying-bank"))


def cells(source=None, duration=10, needs="Machine", after=(), copies="n", **call):
    steps = [block("process_start", "Start"), activity("Work", duration, needs), block("process_end", "End")]
    return model(
        [
            source or arrivals(0, 1, 2, cell=[1, 2, 1]),
            block("subprocess", "Call", process="Cell", **call),
            *after,
            sink(),
        ],
        [step | {"page": "Cell"} for step in steps],
        processes=[{"name": "Cell", "copies": copies}],
        resources=[{"name": "Machine", "page": "Cell", "cost_per_hour": 60}],
        variables={"n": 2},
    )


def seen(**tallies):
    return [block("record", "Note", tallies=tallies)]


@pytest.mark.parametrize(
    ("call", "inputs"),
    [({}, [3, 1]), ({"choose": "in_turn"}, [2, 2]), ({"copy": 2}, [0, 4]), ({"copy": "1 + (token.id > 1)"}, [1, 3])],
)
def test_the_choice_of_a_copy(call, inputs):
    data = cells(arrivals(0, 0, 0, 50), **call)
    assert figures(data, "blocks.Work.copies.1.input", "blocks.Work.copies.2.input") == inputs


def test_copies_that_are_chosen_at_random_share_the_work_and_draw_apart():
    data = cells(block("source", "In", every=10, limit=400), "exponential(1)", choose="at_random")
    one, two = figures(data, "blocks.Work.copies.1", "blocks.Work.copies.2")
    assert 160 < one["input"] < 240
    assert one["staytime"]["max"] != two["staytime"]["max"]


def test_totals_are_those_of_all_copies_together():
    data = cells(copy="cell") | {
        "statistics_by": ["cell"],
        "service_levels": [{"name": "Soon", "of": "Work", "within": 1}],
    }
    found = results(data).statistics
    work, machine = found["blocks"]["Work"], found["resources"]["Machine"]
    assert (work["wait"]["count"], work["wait"]["max"], work["wait"]["mean"]) == (3, 8, pytest.approx(8 / 3))
    assert work["content"] == {"current": 0, "min": 0, "max": 3, "mean": pytest.approx(38 / 20)}
    assert [each["utilization"] for each in (machine, *machine["copies"].values())] == [0.75, 1, 0.5]
    assert (machine["on_shift"]["mean"], machine["cost"]) == (2, pytest.approx(30))
    assert found["costs"]["by_activity"] == {"Work": pytest.approx(30)}
    assert found["blocks"]["End"]["input"] == found["blocks"]["End"]["staytime"]["count"] == 3
    assert found["by"]["cell"]["2"]["blocks"]["Work"]["wait"]["count"] == 1
    assert found["service_levels"]["Soon"]["within"] == 2


def test_one_copy_gives_the_figures_of_a_plain_process_also_by_period_and_after_a_warm_up():
    def work(copies):
        data = cells(block("source", "In", every="exponential(5)"), "exponential(4)", copies=copies)
        found = results(data | {"run": {"until": 600, "warmup": 50}, "statistics_over": ["hour"]})
        branches = (found.statistics, found.statistics["over"]["hour"]["3"], found.all_cases.statistics)
        return [
            {name: figure for name, figure in each["blocks"]["Work"].items() if name != "copies"} for each in branches
        ]

    assert work(1) == work(None)


def test_names_mean_the_own_copy_inside_and_the_total_outside():
    note = seen(All='content("Work")', Two='waiting("Machine", 1) + count(tokens_at("Work", 2)) * 10')
    data = cells(duration='copy() * 10 + content("Work")', needs='if(cell, "Machine", "")', after=note, copy="cell")
    assert end_times(data) == [11, 22, 22]
    assert figures(data, "tallies.All.max", "tallies.Two.max") == [2, 10]


def test_a_reason_names_the_copy_and_a_trace_does_not():
    with start(cells(copy="cell")) as simulation:
        simulation.observe([trace := simulation.trace(file := io.StringIO())])
        simulation.advance(until=5)
        paused = simulation.paused()
        assert "Machine (copy 1)" in why_waiting(paused, next(each for each in paused.tokens if each.id == 3)).cause
        trace.flush()
    assert "start,Work\n" in file.getvalue() and "copy" not in file.getvalue()


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (cells(copies=0), "1 or more"),
        (cells(copies="n * 1000"), "at most 500"),
        (cells(copies="n / 3 + 1"), "whole number"),
        (cells(copy=3), "There is no copy 3"),
        (cells(copies=None, copy=1), "no copies to choose among"),
        (cells(after=seen(X="copy()")), "only on the page of a process with copies"),
        (cells(after=seen(X='content("Call", 1)')), "in no process with copies"),
        (cells(after=[activity("Pack", 1, "Machine")]), 'Each copy of "Cell" has its own "Machine"'),
        (cells(after=[block("pull", "Take", from_="Work")]), "Say which copy"),
        (cells(after=[activity("Work (copy 2)")]), "has this name too"),
    ],
)
def test_faults_are_found_before_the_run(data, says):
    with pytest.raises(ModelError, match=says):
        take_snapshot(from_data(data))


def test_a_copy_that_is_not_there_stops_the_run_at_the_declared_block():
    with pytest.raises(RunError, match=r'"Cell" has no copy 3\. They are numbered from 1 to 2'):
        results(cells(copy="cell + 1"))
    with pytest.raises(RunError, match=r"Work \(copy 2\)") as caught:
        results(cells(duration="1 / (copy() - 2) ^ 2", copy="cell"))
    assert caught.value.site.element_id == "Work"


def test_the_expected_load_is_shared_by_the_copies():
    snapshot = take_snapshot(from_data(cells(block("source", "In", every=10)) | {"run": {"until": 99}}))
    assert expected_loads(snapshot.model, snapshot.data)["Machine"].share == pytest.approx(0.5)


def test_the_places_of_all_copies_count_towards_a_finding():
    data = cells(block("source", "In", every="exponential(6)"), "exponential(9)") | {"run": {"until": 5000}}
    data["blocks"][-2] |= {"capacity": 1, "resources": []}
    found = results(data)
    busy = found.statistics["blocks"]["Work"]["content"]["mean"] - found.statistics["blocks"]["Work"]["waiting"]["mean"]
    assert any(f"{busy / 2:.0%}" in each.text for each in findings(from_data(data), found))


def run_of(snapshot, replication=1):
    with Simulation(snapshot, replication) as simulation:
        return simulation.run().statistics


def test_the_bank_survives_renaming_and_pasting():
    renamed = rename_value(rename(rename(BANK, "Serve", "Help"), "Line", "Queue"), "variable", "tellers", "n")
    assert run_of(take_snapshot(renamed))["cases"] == run_of(take_snapshot(BANK))["cases"]
    pasted, _ = paste(Model(run=BANK.run), clip(BANK, [each.id for each in BANK.blocks if not each.page]), None)
    assert len(run_of(take_snapshot(pasted))["resources"]["Teller"]["copies"]) == 5


def test_advice_tells_one_more_copy_from_one_more_in_each():
    more, in_each = reliefs_for(BANK, run_of(take_snapshot(BANK)))
    assert (more.title, more.apply(BANK).variables["tellers"]) == ("One more copy of Line", 6)
    assert in_each.title == "One more Teller in each copy of Line"


def test_a_customer_moves_to_a_line_that_has_become_shorter():
    data = to_data(replace(BANK, variables=Pairs({"tellers": 2}), sweeps=()))
    data["blocks"][0] = arrivals(0, 1, 2, name="Customers", service=[20, 4, 3])
    next(each for each in data["blocks"] if each["name"] == "Serve")["duration"] = "service"
    assert end_times(data) == [20, 5, 8]
    assert figures(data, "cases.resource_wait.max", "blocks.Join the shortest line.output") == [3, 3]


@pytest.mark.parametrize(("tellers", "delay", "sd"), [(4, 33.7, 17), (5, 5.15, 4.2), (6, 1.16, 0.78), (7, 0.357, 0.24)])
def test_the_bank_has_the_reference_delays(tellers, delay, sd):
    variant = variant_of(take_snapshot(BANK), Scenario(name="n", variables=Pairs({"tellers": tellers})))
    delays = [run_of(variant, replication)["cases"]["resource_wait"]["mean"] for replication in range(1, 10)]
    assert mean(delays) == pytest.approx(delay, abs=2.5 * sd / 3)


def test_the_warning_of_a_growing_queue_names_the_copy():
    data = cells(block("source", "In", every=2), copy=2) | {"run": {"until": 200}}
    assert [text.endswith("It grows in copy 2.") for text in results(data).warnings if "growing" in text] == [True]
