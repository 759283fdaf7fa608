"""Proxies, custom checks, partitions and the figures of zones."""

import pytest

from modeler.engine.errors import RunError
from tests.engine.models import activity, arrivals, block, end_times, figures, flow, model, results, sink
from tests.engine.pieces import assign, collect, enter, leave, weighed


def dock(source, zone, **entrance):
    return model([source, enter(**entrance), activity("Stay", 10), leave(), sink()], zones=[zone])


def trucks(source, zone, size=2):
    entrance = {"for": "token.children"}
    steps = [collect("batch", size=size), enter(**entrance), activity("Stay", 10), leave(**entrance), sink()]
    return model([source, *steps], zones=[zone])


def test_with_an_enforced_order_a_newcomer_that_sorts_first_enters():
    zone = weighed(10, enforce_order=True, queue="ORDER BY due")
    assert end_times(dock(arrivals(0, 1, 2, 3, w=[6, 6, 1, 1], due=[0, 5, 9, 1]), zone)) == [10, 20, 20, 13]


def test_when_the_first_in_line_gives_up_the_next_enters():
    data = dock(arrivals(0, 1, 2, w=[6, 6, 1]), weighed(10, enforce_order=True), max_wait=3)
    data["flows"].append(flow("Enter", "Out", "timeout"))
    assert end_times(data) == [10, 4, 14]
    load = [
        f"zones.Z.subsets.All.calculations.Load.{path}" for path in ("input", "request_output", "request_total.max")
    ]
    assert figures(data, *load, "zones.Z.request_staytime.mean") == pytest.approx([7, 13, 7, 5 / 3])


def test_a_lowered_limit_evicts_nobody_and_stops_only_its_subset():
    data = model(
        [arrivals(0, 2, 3, w=[8, 1, 1], k=[1, 0, 1]), enter(), activity("Stay", 10), leave(), sink()],
        [arrivals(1, name="Plan"), assign(most=2), "Out"],
        zones=[weighed("most", {"criteria": "k = 1"})],
        variables={"most": 10},
    )
    assert end_times(data) == [10, 1, 12, 20]


def test_a_missing_label_makes_only_its_own_comparison_false():
    source = block("source", "In", rows=[{"time": 0, "w": 6, "k": 1}, {"time": 0, "w": 6}, {"time": 0, "w": 5}])
    assert end_times(dock(source, weighed(10, {"criteria": "k != 2 OR w = 6"}))) == [10, 20, 10]


def test_requests_are_counted_for_those_who_would_enter():
    data = trucks(arrivals(0, 0, 1, 1, w=[1, 2, 3, 4]), weighed(99, max_content=3))
    assert end_times(data) == [10, 10, 20, 20]
    paths = "request_input", "request_content.max", "request_staytime.count", "request_staytime.mean", "content.max"
    assert figures(data, *(f"zones.Z.{path}" for path in paths)) == [4, 2, 4, 4.5, 2]


def test_a_proxy_for_nobody_passes():
    data = model(
        [arrivals(0), enter(for_="token.children"), leave(for_="token.children"), sink()],
        zones=[{"name": "Z", "max_content": 0}],
    )
    assert end_times(data) == [0]


@pytest.mark.parametrize("doors", [[enter(), enter("Again")], [enter(for_="list(token, token)")]])
def test_entering_twice_is_a_run_error(doors):
    with pytest.raises(RunError, match="Z"):
        results(model([arrivals(0), *doors, leave(), sink()], zones=[{"name": "Z"}]))


def test_a_proxy_needs_room_in_every_partition():
    data = trucks(
        arrivals(0, 0, 1, 1, 2, 2, w=[6, 1, 1, 6, 5, 4], k=list("abcabb")), weighed(10, {"partition_by": "k"})
    )
    assert end_times(data) == [10, 10, 20, 20, 12, 12]
    parts = [f"zones.Z.subsets.All.partitions.{key}.calculations.Load.total.max" for key in "abc"]
    assert figures(data, *parts, "zones.Z.subsets.All.calculations.Load.total.max") == [6, 10, 1, 16]


LISTS = "passFailValues", "matchesValues", "currentValues", "limitValues", "spaceAvailableValues", "spaceRequiredValues"


@pytest.mark.parametrize(
    ("subset", "weights", "wanted"),
    [
        ({}, [1, 2, 3, 4], [1, 2, 3, 10, 7, 7]),
        ({"criteria": "w > 1"}, [1, 2, 1, 9], [0, 1, 2, 10, 8, 9]),
        ({"criteria": "w > 1"}, [1, 2, 1, 1], [1, 0, 2, 10, 8, 0]),
        ({"partition_by": "k"}, [1, 2, 3, 9], [0, 1, 2, 10, 8, 9]),
        ({"partition_by": "k"}, [1, 2, 3, 4], [1, 1, 1, 10, 9, 3]),
    ],
)
def test_the_lists_of_a_custom_check(subset, weights, wanted):
    tests = " AND ".join(f"{name}[1] = {value}" for name, value in zip(LISTS, wanted, strict=True))
    zone = weighed(10, subset, custom_check=f"enterFor[1].id = 1 OR (count(enterFor) = 2 AND {tests})")
    assert end_times(trucks(arrivals(0, 0, 1, 1, w=weights, k=list("abab")), zone)) == [10, 10, 11, 11]


def test_a_custom_check_cannot_overrule_max_content():
    assert end_times(dock(arrivals(0, 0, 0, w=[9, 9, 9]), weighed(10, custom_check=True, max_content=2))) == [
        10,
        10,
        20,
    ]


def test_a_negative_value_makes_room_for_those_who_wait():
    assert end_times(dock(arrivals(0, 1, 2, w=[8, 6, -5]), weighed(10))) == [10, 12, 12]


def test_withdraw_calls_away_only_those_who_wait():
    work = activity("Work", 10, "R", capacity=2, max_wait=50)
    data = model(
        [arrivals(0, 0, 0), work, sink()],
        [arrivals(3, name="Call"), block("withdraw", "Away", for_='tokens_at("Work")'), "Out"],
        flows=[flow("Work", "Out", "timeout")],
        resources=[{"name": "R"}],
    )
    assert end_times(data) == [10, 3, 3, 3]
