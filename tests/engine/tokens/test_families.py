"""Splits, joins, batches and groups."""

from modeler.engine.tokens.relations import family_of
from tests.engine.models import activity, arrivals, block, end_times, ends, figures, flow, model, results, sink, start
from tests.engine.pieces import acquire, assign, collect, copies, enter, events, leave, pool, split


def record(**tallies):
    return block("record", "Note", tallies=tallies)


def recorded(data):
    return {name: tally["mean"] for name, tally in results(data).statistics["tallies"].items()}


def test_the_original_takes_the_first_flow_that_applies_and_its_children_follow_in_order():
    data = model(
        [arrivals(0, x=[1]), split()],
        [assign(seen="seen * 100 + token.id * 10 + x"), sink()],
        flows=[flow("Split", "Out", when="x = 0"), flow("Split", "Set"), copies(2, "Set", x="x + 4")],
        variables={"seen": 0},
    )
    assert figures(data, "variables.seen.current", "blocks.Split.input", "blocks.Split.output") == [112535, 1, 3]


def test_a_join_closes_only_the_innermost_family():
    data = model(
        [arrivals(0), split(), split("Inner"), activity("A", 1), collect("join", "Near"), activity("C", 1)],
        ["Inner", activity("B", 3), "Near"],
        ["C", collect("join", "Far"), sink()],
        ["Split", activity("D", 2), "Far"],
    )
    assert end_times(data) == [4]
    assert figures(data, "blocks.Far.input", "blocks.Far.output", "cases.work.max") == [2, 1, 4]


def test_an_outer_join_waits_for_grandchildren():
    data = model(
        [arrivals(0), split(), collect("join"), sink()],
        ["Split", split("Inner"), sink("Gone")],
        ["Inner", activity("Slow", 6), "Gone"],
    )
    assert ends(data) == [[1, "Gone", 0], [1, "Gone", 6], [1, "Out", 6]]


def test_a_family_of_one_has_its_own_join_and_a_token_of_no_split_passes_alone():
    inner = [split("Inner"), collect("join", "Near"), activity("A", 3)]
    data = model(
        [arrivals(0), split(), *inner, collect("join", "Far"), collect("join", "Spare"), sink()],
        ["Split", activity("B", 4), "Far"],
    )
    assert end_times(data) == [4]


def test_the_survivor_keeps_its_labels_and_takes_over_the_rest():
    after = [record(x="x", y="y", id="token.id"), activity("After", 2), block("release", "Give"), leave(), sink()]
    data = model(
        [arrivals(0, x=[1]), split(), activity("A", 5), collect("join"), *after],
        ["Split", assign(x=2, y=3), acquire("Take", "R"), enter(), "Join"],
        resources=[pool()],
        zones=[{"name": "Z"}],
    )
    assert recorded(data) == {"x": 1, "y": 3, "id": 1}
    assert figures(data, "resources.R.staytime.max", "zones.Z.staytime.max") == [7, 7]


def test_a_duplicate_membership_exits_at_the_join():
    data = model(
        [arrivals(0), split(), enter(), activity("A", "token.id"), collect("join"), activity("B", 5), leave(), sink()],
        ["Split", "Enter"],
        zones=[{"name": "Z"}],
    )
    assert figures(data, "zones.Z.staytime.min", "zones.Z.staytime.max", "zones.Z.output") == [2, 7, 2]
    assert [event for event, *_ in events(data, "enter", "exit", "merge")].count("exit") == 2


def test_times_follow_the_token_that_came_last():
    data = model(
        [arrivals(0), split(), activity("A", 4, "R"), collect("join"), sink()],
        ["Split", activity("B", 1, "R"), "Join"],
        resources=[pool()],
    )
    assert figures(data, "cases.work.max", "cases.resource_wait.max", "cases.blocked.max") == [1, 4, 0]


def test_a_case_that_merges_into_another_finishes_with_it():
    data = model(
        [arrivals(0, 1, k=[1, 2]), collect("join", None, 2, by="flows", match="k"), sink()],
        [arrivals(2, 3, name="Parts", k=[2, 1]), activity("Make", 3), "Join"],
    )
    assert ends(data) == [[1, "Out", 8], [2, "Out", 7]]
    assert figures(data, "cases.finished", "cases.cycle_time.min", "cases.blocked.max") == [4, 5, 6]


def test_of_complete_batches_the_one_first_in_the_queue_goes_first():
    source = arrivals(0, 0, 1, 2, 3, 4, k=list("ccabba"))
    data = model([source, collect("batch", None, 10, capacity=1, size=2, by="k"), sink()])
    assert end_times(data) == [10, 10, 20, 30, 30, 20]
    assert figures(data, "blocks.Batch.input", "blocks.Batch.output", "blocks.Batch.content.current") == [6, 3, 0]


def test_a_batch_has_a_new_id_and_its_first_members_case_labels_and_size():
    note = record(id="token.id", case="token.case", n="n", members="count(token.children)")
    data = model([arrivals(0, 1, 2, n=[3, 1, 2]), collect("batch", size="n"), note, sink()])
    assert recorded(data) == {"id": 4, "case": 1, "n": 3, "members": 3}


def test_batches_nest_and_unbatch_one_layer_in_the_order_collected():
    packing = [collect("batch", "Box", size=2), collect("batch", "Pallet", size=2)]
    unpacking = [block("unbatch", "Boxes"), activity("A", 10, capacity=1), block("unbatch", "Items")]
    data = model(
        [arrivals(0, 0, 0, 0), *packing, *unpacking, block("unbatch", "Spare"), activity("B", 1, capacity=1), sink()]
    )
    assert end_times(data) == [11, 12, 21, 22]


def test_members_keep_what_they_hold_and_the_batch_gives_up_its_own_at_unbatch():
    steps = [acquire("Take", "R"), collect("batch", size=2), acquire("Load", "Cart"), activity("Move", 3)]
    data = model(
        [arrivals(0, 0), *steps, block("unbatch", "Unload"), activity("Rest", 2), block("release", "Give"), sink()],
        resources=[pool(units=2), pool("Cart")],
    )
    assert figures(data, "resources.R.staytime.min", "resources.Cart.staytime.max") == [5, 3]


def test_copies_find_their_family_again_after_a_batch():
    steps = [collect("batch", None, 1, size=3), block("unbatch", "Unbatch"), collect("join"), sink()]
    assert end_times(model([arrivals(0, 5, 10), split()], steps, flows=[copies(2, "Batch")])) == [6, 11, 11]


def test_a_group_is_complete_without_a_place_and_then_no_longer_times_out():
    group = collect("group", None, 5, capacity=1, size=2) | {"max_wait": 2}
    data = model([arrivals(0, 1, 2, 3, 4), group, sink()], [sink("Left")], flows=[flow("Group", "Left", "timeout")])
    assert ends(data) == [[1, "Out", 6], [2, "Out", 11], [3, "Out", 16], [4, "Out", 21], [5, "Left", 6]]


def test_a_population_is_renewed_when_the_last_copy_ends():
    data = model(
        [block("source", "In", population=1, limit=2), split(), sink()],
        ["Split", activity("Slow", 4), "Out"],
    )
    assert ends(data) == [[1, "Out", 0], [1, "Out", 4], [2, "Out", 4], [2, "Out", 8]]


def test_batches_nest_deeper_than_calls_can():
    wrap = [assign(n="n + 1"), collect("batch", None, 1, size=1), block("decide", "Again")]
    data = model(
        [arrivals(0, n=[0]), *wrap],
        [activity("Park", 9), sink()],
        flows=[flow("Again", "Set", when="n < 1500"), flow("Again", "Park")],
    )
    assert figures(data, "cases.finished", "cases.work.max") == [1, 1509]


def test_a_deeply_nested_batch_can_be_cancelled():
    data = model(
        [arrivals(0), split(), activity("Timer", 1500), block("cancel", "Cancel"), sink()],
        ["Split", collect("batch", None, 1, size=1), "Batch"],
    )
    assert (results(data).end_time, end_times(data)) == (1500, [1500])


def assembly(parts, **fields):
    return model(
        [arrivals(1), collect("join", None, 1, by="flows"), activity("Test", 49), sink()], [parts, "Join"], **fields
    )


def test_a_merged_case_shares_the_time_of_the_case_that_it_went_into():
    paths = "cases.cycle_time.min", "cases.cycle_time.max", "cases.work.min", "cases.blocked.max", "blocks.Out.input"
    assert figures(assembly(arrivals(0, name="Parts")), *paths) == [50, 51, 50, 1, 1]


def test_a_counted_case_survives_a_join_with_an_uncounted_one():
    assert ends(assembly(arrivals(0, name="Cards") | {"counted": False})) == [[2, "Out", 51]]


def test_a_population_is_replaced_only_when_the_case_that_it_went_into_ends():
    data = assembly(block("source", "Pallets", population=1, counted=False), run={"until": 50})
    assert figures(data, "blocks.Pallets.input") == [1]
    assert figures(data | {"run": {"until": 51}}, "blocks.Pallets.input") == [2]


def test_a_family_that_is_split_again_and_again_keeps_no_chain_and_still_needs_each_join():
    count = block("assign", "Count", set={"n": "n + 1"})
    back = block("assign", "Back", set={"n": "n - 1"})
    ways = [flow("Again", "Split", when="n < 300"), flow("Again", "Join"), flow("More", "Join", when="n > 0")]
    data = model(
        [arrivals(0, n=[0]), block("split", "Outer"), split(), activity("Work", 1), count, block("decide", "Again")],
        ["Split", activity("Copy", 2.5), sink("Copies")],
        [collect("join"), back, block("decide", "More"), collect("join", "Last"), sink()],
        ["Outer", activity("Other", 400), "Last"],
        flows=ways,
    )
    with start(data) as simulation:
        simulation.advance(until=290)
        family, depth = family_of(next(token for token in simulation.paused().tokens if token.id == 1)), 0
        while family is not None:
            family, depth = family.outer, depth + 1
        assert depth <= 5
        statistics = simulation.run().statistics
    assert (statistics["blocks"]["Join"]["output"], statistics["blocks"]["Out"]["cycle_time"]["max"]) == (300, 400)
