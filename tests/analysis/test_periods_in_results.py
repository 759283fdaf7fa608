import pytest
from msgspec.structs import replace

from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.scenarios import compare_scenarios
from modeler.analysis.replications import replicate
from modeler.analysis.results.breakdowns import Breakdown, measure_breakdowns
from modeler.analysis.results.headline import headline
from modeler.analysis.results.overview import overviews
from modeler.analysis.results.responses import figure_fault, with_responses
from modeler.model.edits.renaming import rename
from modeler.model.figures import figure_at, figure_paths, figure_title, figure_unit
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, block, model, results, sink
from tests.exchange.clinic import clinic
from tests.exchange.test_charts import counter


def test_a_response_of_one_hour_needs_no_statistics_over():
    model = from_data(counter())
    wanted = ("over.hour.9.blocks.Work.wait.max", "over.day.2030-01-01.cases.content.mean")
    model = replace(model, responses=with_responses(model, [("", text) for text in wanted]))
    [base] = compare_scenarios(take_snapshot(rename(model, "Work", "Serve")), Workers(jobs=1)).scenarios
    means = {name: each.mean for name, each in base.responses.items()}
    assert means == {"Work wait, maximum at 09:00": 20, "Cases under way on Tue 1 Jan 2030": None}


@pytest.mark.parametrize(
    ("figure", "fault"),
    [
        ("over.hour.24.cases.created", '"24" is no hour'),
        ("over.week.2024-01-02.cases.created", "the date of its Monday"),
        ("over.year.2024.cases.created", 'no period "year"'),
        ("over.hour.9.cases.made", 'no figure "made"'),
        ("over.hour.9", "Name a period"),
    ],
)
def test_a_wrong_period_is_named(figure, fault):
    assert fault in figure_fault(results(counter()).statistics, tuple(figure.split(".")))


def test_titles_and_units():
    wait, lane = ("over", "weekday_hour", "2-9", "blocks", "Work", "wait", "p99.5"), ("lanes", "Care", "wait")
    assert figure_title(wait) == "Work: wait on Tue 09:00, 99.5th percentile"
    assert (figure_title(lane), figure_unit(from_data(counter()), lane)) == ("Care: total wait", "minutes")


def test_periods_get_tables_of_their_own_and_swamp_no_list():
    statistics = results(counter() | {"statistics_over": ["weekday"]}).statistics
    assert list(figure_paths(statistics)) == list(figure_paths(results(counter()).statistics))
    waits = next(each for each in overviews(from_data(counter()), statistics) if each.title == "Waits by weekday")
    assert [(name, figure_at(statistics, paths[0])) for name, paths in waits.rows] == [("Mon", 10), ("Tue", 5)]


def test_lanes_have_a_table():
    tables = overviews(from_data(clinic(1)), results(clinic(1)).statistics)
    lanes = next(each for each in tables if each.title == "Lanes")
    assert lanes.headings == ["Visits", "Total work", "Total wait"]


def test_a_percentile_of_an_hour_with_few_waits_is_that_of_all_replications_together():
    """Two cases an hour take uniform(0, 10). The greater of two averages 6.7, and the 90th percentile is 9."""
    steps = [block("source", "In", every=30), activity("Work", "uniform(0, 10)"), sink()]
    snapshot = take_snapshot(from_data(model(steps, run={"until": 119, "replications": 200})))
    by_hour = Breakdown(("cases", "cycle_time", "p90"), "hour")
    found = measure_breakdowns(snapshot, [by_hour])
    value, half_width = (figure_at(tree, by_hour.path("1")) for tree in (found.statistics, found.half_widths))
    assert abs(value - 9) < half_width < 0.6


def test_a_percentile_of_many_waits_is_the_mean_of_the_replications():
    steps = [block("source", "In", every=0.1), activity("Work", "uniform(0, 10)"), sink()]
    data = model(steps, run={"until": 60, "replications": 2}, statistics_over=["hour"])
    snapshot, by_hour = take_snapshot(from_data(data)), Breakdown(("cases", "cycle_time", "p90"), "hour")
    found, usual = measure_breakdowns(snapshot, [by_hour]), headline(replicate(snapshot))
    assert figure_at(found.statistics, by_hour.path("0")) == figure_at(usual.statistics, by_hour.path("0")) > 8
