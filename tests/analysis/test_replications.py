import gc
import statistics
import tracemalloc

import pytest
from scipy import stats

import modeler
from modeler.analysis.replications import replicate
from modeler.analysis.results.intervals import t_quantile
from modeler.analysis.results.summary import Summary
from modeler.engine.reporting.results import Results
from modeler.model.snapshot import take_snapshot
from tests.analysis.queues import clinic
from tests.engine.models import activity, arrivals, block, model, sink


def each_and_all(study):
    each = []
    return each, replicate(take_snapshot(study.model), each=lambda done: each.append(done.results.statistics))


def test_means_and_half_widths_are_those_of_students_t():
    each, results = each_and_all(clinic(replications=7))
    waits = [one["blocks"]["Treat"]["wait"]["mean"] for one in each]
    low, high = stats.t.interval(0.95, 6, loc=statistics.mean(waits), scale=stats.sem(waits))
    assert results.replications == len(set(waits)) == 7
    assert results.statistics["blocks"]["Treat"]["wait"]["mean"] == pytest.approx((low + high) / 2)
    assert results.half_widths["blocks"]["Treat"]["wait"]["mean"] == pytest.approx((high - low) / 2)
    assert results.statistics["variables"]["nurses"]["mean"] == 3
    assert results.half_widths["variables"]["nurses"]["mean"] == 0


def test_a_label_value_that_does_not_turn_up_counts_as_none_and_has_no_mean():
    source = block("source", "In", every=1, limit=1, labels={"kind": 'discrete("a", 1, "b", 1)'})
    data = model([source, activity("Work", 5), sink()], statistics_by=["kind"], run={"replications": 20})
    study = modeler.build(data).changed(
        responses={"Count": "by.kind.a.cases.cycle_time.count", "Time": "by.kind.a.cases.cycle_time.mean"}
    )
    each, results = each_and_all(study)
    seen = sum("a" in one["by"]["kind"] for one in each)
    tally = results.statistics["by"]["kind"]["a"]["cases"]["cycle_time"]
    assert 0 < seen < 20
    assert (tally["count"], tally["mean"]) == (pytest.approx(seen / 20), 5)
    found = study.experiment(jobs=1)
    assert found["Base"].responses["Count"].mean == pytest.approx(seen / 20)
    assert (found["Base"].responses["Time"].mean, found["Base"].responses["Time"].count) == (5, seen)
    assert f"no value in {20 - seen} of 20" in found.notes[0]
    misspelt = study.changed(responses={"Typo": "by.kind.A.cases.cycle_time.count"})
    assert "never turned up" in misspelt.experiment(jobs=1).notes[-1]
    with pytest.raises(modeler.ModelError, match="broken down"):
        study.changed(responses={"In": "by.kind.a.blocks.Work.input"}).experiment(jobs=1)


def test_warnings_that_differ_only_in_numbers_are_merged():
    summary = Summary()
    for number, warnings in enumerate(
        [['3 tokens at "Oven 1" are stuck.'], [], ['12 tokens at "Oven 1" are stuck.']], 1
    ):
        summary.add(number, Results(1, 1, 1, warnings + ['3 tokens at "Oven 2" are stuck.'] * (number == 2), {}))
    assert summary.warnings() == [
        'In 2 of 3 replications, as in replication 1: 3 tokens at "Oven 1" are stuck.',
        'In replication 2: 3 tokens at "Oven 2" are stuck.',
    ]


def test_a_queue_that_grows_in_different_copies_is_one_warning():
    summary, growing = Summary(), 'The queue for "Teller" is still growing.'
    for number, where in enumerate(("", " It grows in copy 2.", " It grows in copies 1 and 2."), 1):
        summary.add(number, Results(1, 1, 1, [growing + where], {}))
    assert summary.warnings() == [f"In all 3 replications, as in replication 1: {growing}"]


def test_intervals_cover_a_known_mean_about_95_times_in_100():
    """With 3 replications each, where the normal quantile in place of Student's would cover 81 times."""
    data = model([arrivals(0), activity("Work", "normal(100, 10, 0)"), sink()])
    covered, trials = 0, 400
    for seed in range(trials):
        results = modeler.build(data | {"run": {"seed": seed, "replications": 3}}).run(jobs=1)
        mean, half_width = (each["cases"]["cycle_time"]["mean"] for each in (results.statistics, results.half_widths))
        covered += abs(mean - 100) <= half_width
    assert 0.92 <= covered / trials <= 0.98


@pytest.fixture
def frequent_collections(monkeypatch):
    """Garbage levels off at a few megabytes, but only after more replications than a test has time for."""
    monkeypatch.setattr("modeler.analysis.execution.workers.SELDOM", 700)
    thresholds = gc.get_threshold()  # A command that another test ran in this process has raised the first.
    gc.set_threshold(700)
    yield
    gc.set_threshold(*thresholds)


def test_memory_grows_only_by_the_responses(frequent_collections):
    def peak(replications):
        tracemalloc.start()
        clinic(until=10, replications=replications).experiment(jobs=1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(2)
    # One replication's statistics take 15 kB. The margin is for garbage, whose collection differs between Pythons.
    assert peak(500) - peak(100) < 400 * 4000


def test_the_listed_quantiles_of_t_are_scipys():
    degrees = range(1, 40)
    assert list(map(t_quantile, degrees)) == pytest.approx(stats.t.ppf(0.975, degrees), abs=1e-9)
