"""What the check, the findings, the tables and service levels say of stock and passengers in stores."""

import pytest

from modeler.analysis.results.findings import findings
from modeler.analysis.results.headline import headline
from modeler.analysis.results.key_figures import key_figures
from modeler.analysis.results.overview import overviews
from modeler.model.checks import check
from modeler.model.data.loader import Data
from modeler.model.figures import figure_at
from modeler.model.responses import responses_of
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, arrivals, block, flow, model, results, sink


def ferry(every=2, run=(), counted=False, load=(("max", 10), ("min", 0)), **fields):
    """A boat leaves the quay every 30 minutes."""
    cars = [block("source", "Cars", every=every, first=1), block("store", "Quay")]
    boat = [arrivals(0, name="Boat") | {"counted": counted}, block("pull", "Load", from_="Quay", **dict(load))]
    boat += [activity("Cross", 15), block("drop", "Unload"), activity("Return", 15), "Load"]
    flows = [flow("Unload", "Across", "dropped")]
    return model(cars, boat, [sink("Across")], flows=flows, run={"until": 480, **dict(run)}, **fields)


def bank(counted=False, expired="Expired", where="grp = puller.grp", **fields):
    """Units come at 0, 3, 6 and so on, and keep for 5. Requests come at 4, 11 and 18, and wait for 2."""
    units = block("source", "Units", every=3, first=0, labels={"grp": 1}, counted=counted)
    requests = block("source", "Requests", every=7, first=4, labels={"grp": "series(1, 2, 2)", "n": 1})
    issue = block("pull", "Issue", from_="Fridge", where=where, max_wait=2)
    chains = [units, block("store", "Fridge", max_wait=5)], [requests, issue, sink()], [sink("Expired")], [sink("Away")]
    flows = [flow("Fridge", expired, "timeout"), flow("Issue", "Away", "timeout")]
    return model(*chains, flows=flows, run={"until": 19}, **fields)


def said(data, kind):
    return [each.text for each in findings(from_data(data), results(data)) if each.kind == kind]


@pytest.mark.parametrize(("data", "fix", "source"), [(bank(True), 0, "Units"), (ferry(counted=True), 1, "Boat")])
def test_cases_that_carry_cases_are_named_and_either_source_can_be_left_out(data, fix, source):
    (problem,) = check(from_data(data), Data())
    mended = problem.fixes[fix].apply(from_data(data))
    assert not mended.by_name[source].counted
    assert check(mended, Data()) == []
    assert ["mix two kinds" in text for text in said(data, "warning")] == [True]


@pytest.mark.parametrize(
    ("where", "mended"),
    [
        ("grp = grp", "grp = puller.grp"),
        ("grp > 0 AND grp <= grp", "grp > 0 AND grp <= puller.grp"),
        ("grp = puller.grp AND n > 0", "grp = puller.grp AND puller.n > 0"),
    ],
)
def test_a_label_that_must_be_the_pullers_is_mended(where, mended):
    faulty = from_data(bank(where=where))
    (problem,) = check(faulty, Data())
    assert "Did you mean puller." in problem.message
    assert problem.fixes[0].apply(faulty).by_name["Issue"].where == mended


@pytest.mark.parametrize("data", [ferry(), ferry(counted=True), ferry(run={"drain": True}), ferry(run={"warmup": 99})])
def test_a_store_that_gets_more_cases_than_are_fetched_keeps_filling_up(data):
    (text,) = said(data, "growing")
    assert text.startswith("Quay keeps filling up")


@pytest.mark.parametrize("drain", [False, True])
def test_what_gathers_between_two_pickups_is_no_growth(drain):
    assert said(ferry(1, {"until": 479, "drain": drain}, load={"all": True, "min": 0}), "growing") == []


def test_cases_that_are_never_fetched_are_named_and_miss_their_service_level():
    data = ferry(7, {"drain": True}, load={"max": 10}, service_levels=[{"name": "S", "of": "Quay", "within": 999}])
    assert "Cycle time of 60 of the 69:" in said(data, "cases")[0]
    assert said(data, "warning")[0].startswith("The times leave out 9 cases")
    level = headline(results(data)).statistics["service_levels"]["S"]
    assert (level["within"], level["count"]) == (60, 69)


@pytest.mark.parametrize(
    ("data", "of", "within", "expected"), [(ferry, "Quay", 30, (15, 240)), (bank, "Issue", 9, (1, 3))]
)
def test_a_service_level_measures_the_wait_in_a_store_or_at_a_pull(data, of, within, expected):
    found = results(data(service_levels=[{"name": "S", "of": of, "within": within}]))
    level = headline(found).statistics["service_levels"]["S"]
    assert (level["within"], level["count"]) == expected


def test_at_the_end_time_those_who_are_overdue_in_a_store_have_missed():
    level = results(ferry(service_levels=[{"name": "S", "of": "Quay", "within": 30}])).statistics["service_levels"]["S"]
    assert (level["within"], level["count"]) == (15, 225)


def test_a_service_level_on_stock_measures_nothing():
    (problem,) = check(from_data(bank(service_levels=[{"name": "S", "of": "Fridge"}])), Data())
    assert "measures nothing" in problem.message


@pytest.mark.parametrize("expired", ["Expired", "Away"])
def test_stock_that_expires_is_a_finding(expired):
    (text,) = said(bank(expired=expired), "stock")
    assert text.startswith("Stock expires in Fridge: 4 of the 5 that left (80%)")


def test_the_key_figures_and_tables_of_stock():
    drawn, shown = from_data(bank()), headline(results(bank()))
    assert [each.value(shown) for each in key_figures(drawn, shown) if each.title == "Stock expired"] == [4]
    tables = {table.title: table for table in overviews(drawn, shown.statistics)}
    assert "Cycle time to Expired" not in dict(tables["Cases"].rows)
    paths = dict(zip(tables["Blocks"].headings, dict(tables["Blocks"].rows)["Issue"], strict=True))
    assert figure_at(shown.statistics, paths["Max wait"]) == 2


def test_a_sink_of_lost_cases_says_how_many_came_after_the_end():
    assert said(bank(), "sink")[-1].endswith("Of these, 1 got there after the end time.")


def kits(**fields):
    """An order every 10 minutes takes two of the parts that come every 5, and is packed in 3 minutes for 6."""
    parts = [block("source", "Parts", every=5, first=0), block("store", "Shelf")]
    orders = [block("source", "Orders", every=10, first=6), block("pull", "Pick", from_="Shelf", max=2)]
    return model(parts, [*orders, activity("Pack", 3, cost=6), sink()], run={"until": 99}, **fields)


def test_where_both_kinds_are_counted_each_has_its_own_figures():
    data = kits()
    found, shown = results(data), headline(results(data))
    assert found.statistics["cases"]["finished"] == 30
    figures = {each.title: each.value(shown) for each in key_figures(from_data(data), found)}
    assert next(iter(figures)) == "Orders: cases finished"
    assert (figures["Orders: cases finished"], figures["Orders: cycle time, mean"]) == (10, 3)
    assert (figures["Parts: cases finished"], figures["Parts: cycle time, mean"]) == (20, 6.5)
    assert not {"Cases finished", "Cost per finished case"} & set(figures)
    assert [text.split(".")[0] for text in said(data, "cases")] == [
        "Orders: 10 cases finished",
        "Parts: 20 cases finished",
    ]
    assert "or 6 for each finished case from Orders" in said(data, "cost")[0]
    names = [each.name for each in responses_of(from_data(data))]
    assert names[:2] == ["Orders cycle time", "Orders finished"]
    cases = next(each for each in overviews(from_data(data), shown.statistics) if each.title == "Cases")
    assert [name for name, _ in cases.rows] == ["Cycle time from Parts", "Cycle time from Orders"]


def test_passengers_come_before_their_vehicle_and_open_cases_are_run_out():
    both, cars = ferry(counted=True), ferry()
    assert responses_of(from_data(both))[0].name == "Cars cycle time"
    own, alone = results(both).statistics["blocks"]["Cars"]["cases"], results(cars).statistics["cases"]
    assert (own["finished"], own["content"], own["cycle_time"]) == (
        alone["finished"],
        alone["content"],
        alone["cycle_time"],
    )
