"""Alternative resources, breakdowns, changeovers, own figures, tables, deadlines, calendars, endings, subprocesses."""

import pytest

from modeler.engine.errors import RunError
from modeler.engine.simulation import Status
from tests.engine.models import activity, arrivals, block, end_times, ends, figures, flow, model, results, sink, start
from tests.engine.pieces import acquire, assign, collect, copies, enter, hours, leave, need, pool, portions, split


def test_any_of_takes_whichever_is_free_first_and_names_it():
    work = activity("Work", "t", {"any_of": ["A", "B"], "as": "agent"})
    data = model(
        [arrivals(0, 0, 1, t=[9, 4, 2]), work],
        [sink("By A")],
        [sink("By B")],
        flows=[flow("Work", "By A", when='agent = "A"'), flow("Work", "By B")],
        resources=[pool("A"), pool("B")],
    )
    assert ends(data) == [[1, "By A", 9], [2, "By B", 4], [3, "By B", 6]]
    assert figures(data, "resources.A.input", "resources.B.input", "resources.A.request_content.current") == [1, 2, 0]


def test_any_of_leaves_a_unit_for_another_part_of_the_same_request():
    work = activity("Work", 2, {"any_of": ["A", "B"]}, "A")
    assert end_times(model([arrivals(0), work, sink()], resources=[pool("A"), pool("B")])) == [2]


def test_any_of_prefers_a_free_resource_to_preempting():
    data = model(
        [arrivals(0), activity("Low", 10, "A"), sink()],
        [arrivals(1, name="Urgent"), activity("High", 2, {"any_of": ["A", "B"]}, priority=1, preempt=True), "Out"],
        resources=[pool("A"), pool("B")],
    )
    assert end_times(data) == [10, 3]


def test_a_resource_can_be_named_by_an_expression():
    steps = [arrivals(0, 0, 0, desk=["A", "B", "A"]), activity("Work", 3, "desk"), sink()]
    assert end_times(model(steps, resources=[pool("A"), pool("B")])) == [3, 3, 6]
    with pytest.raises(RunError, match='"B"'):
        results(model(steps, resources=[pool("A")]))


@pytest.mark.parametrize(("rule", "wanted"), [("same_as", [13, 12]), ("different_from", [6, 12])])
def test_a_request_can_name_the_unit_of_an_earlier_one(rule, wanted):
    # The second case takes the first unit from 2 to 12.
    first, review = activity("See", 1, {"resource": "R", "as": "doctor"}), activity("Review", 1, {"resource": "R"})
    review["resources"][0][rule] = "doctor"
    data = model(
        [arrivals(0), first, activity("Test", 4), review, sink()],
        [arrivals(2, name="Other"), activity("Long", 10, "R"), "Out"],
        resources=[pool(units=2)],
    )
    assert end_times(data) == wanted


def test_four_eyes_wait_although_the_first_pair_is_idle():
    approve = activity("Approve", 1, need("R", different_from="clerk"))
    data = model(
        [arrivals(0), activity("Check", 2, {"resource": "R", "as": "clerk"}), approve, sink()],
        [arrivals(1, name="Other"), activity("Long", 10, "R"), "Out"],
        resources=[pool(units=2)],
    )
    assert end_times(data) == [12, 11]


def failing(*times, duration, units=1, until=None, work=(), **failure):
    steps = [arrivals(*times), activity("Work", duration, "R", **dict(work)), sink()]
    return model(steps, resources=[pool(units=units, failures=[failure]), pool("Fitter")], run={"until": until})


def test_up_time_by_use_adds_up_over_jobs():
    # Busy 0-3 and 10-12, down 12-14, busy 14-15.
    data = failing(0, 10, duration=3, until=20, every=5, repair=2)
    assert end_times(data) == [3, 15]
    paths = [f"resources.R.{name}" for name in ("breakdowns", "down_time", "availability", "utilization")]
    assert figures(data, *paths, "cases.work.max", "cases.resource_wait.max") == pytest.approx([1, 2, 0.9, 0.3, 3, 2])


def test_an_idle_unit_fails_by_the_clock():
    assert end_times(failing(6, duration=6, until=30, every=5, repair=2, basis="clock")) == [15]


def test_repairs_queue_for_their_resources():
    data = failing(0, 0, duration=6, units=2, until=30, every=5, repair=3, resources=[need("Fitter")])
    assert end_times(data) == [9, 12]
    assert figures(data, "resources.R.down_time", "resources.Fitter.input", "cases.created") == [9, 2, 2]


def test_work_that_cannot_be_suspended_puts_a_breakdown_off():
    data = failing(0, 0, duration=4, until=30, work={"suspendable": False}, every=3, repair=2)
    assert end_times(data) == [4, 10]


@pytest.mark.parametrize("on_preempt", ["resume", "restart"])
def test_work_always_resumes_after_a_breakdown(on_preempt):
    assert end_times(failing(0, duration=6, until=30, work={"on_preempt": on_preempt}, every=5, repair=2)) == [8]


def test_work_that_ends_as_its_unit_fails_is_finished():
    assert end_times(failing(0, 0, duration=5, until=30, every=5, repair=2)) == [5, 12]


def paint(colours, *needs, setup=(), **fields):
    work = activity("Paint", 1, *needs, setup={"by": "colour", "duration": 3, **dict(setup)}, **fields)
    steps = [arrivals(*[0] * len(colours), colour=list(colours)), work, sink()]
    return model(steps, resources=[pool(units=2), pool("Fitter")])


def test_a_queue_rule_can_keep_to_the_previous_key():
    data = paint("rbrb", capacity=1, queue="ORDER BY colour = previous DESC")
    assert end_times(data) == [4, 9, 5, 10]
    assert figures(data, "blocks.Paint.changeover.count", "blocks.Paint.changeover.mean") == [2, 3]


def test_each_place_has_its_own_setup():
    assert end_times(paint("rbrb", capacity=2)) == [4, 4, 5, 5]


def test_without_a_capacity_each_unit_has_its_own_setup():
    assert end_times(paint("rbrb", "R")) == [4, 4, 5, 5]


def test_a_token_takes_the_free_place_that_is_set_up_for_it():
    work = activity("Paint", 1, capacity=2, setup={"by": "colour", "duration": 3})
    assert end_times(model([arrivals(0, 0, 10, 20, colour=list("rbbr")), work, sink()])) == [4, 4, 11, 21]


def test_a_changeover_holds_its_own_resources_only_while_it_lasts():
    data = paint("rb", capacity=2, setup={"resources": [need("Fitter")]})
    assert end_times(data) == [4, 7]
    assert figures(data, "resources.Fitter.staytime.max") == [3]


def test_the_length_of_a_changeover_can_read_the_previous_key():
    assert end_times(paint("rbg", capacity=1, setup={"duration": 'if(previous = "b", 10, 2)'})) == [3, 6, 17]


def test_own_figures_and_service_levels_break_down_by_label():
    # Waits of 0, 4 and 8.
    note = block("record", "Note", tallies={"Age": "token.age * 10"})
    data = model(
        [arrivals(0, 0, 0, grade=list("aba")), activity("Work", 4, capacity=1), note, sink()],
        statistics_by=["grade"],
        service_levels=[
            {"name": "Seen", "of": "Work", "within": 4},
            {"name": "Done", "of": "Out", "within": 'if(grade = "a", 12, 7)'},
            {"name": "Young", "of": "Age", "within": 40},
        ],
    )
    overall = "tallies.Age.mean", *(f"service_levels.{name}.within" for name in ("Seen", "Done", "Young"))
    assert figures(data, *overall) == [80, 2, 2, 1]
    parts = "cases.cycle_time.max", "blocks.Work.wait.mean", "tallies.Age.count", "service_levels.Seen.share"
    assert figures(data, *(f"by.grade.a.{path}" for path in parts)) == [12, 4, 2, 0.5]
    assert figures(data, *(f"by.grade.b.{path}" for path in parts)) == [8, 4, 1, 1]


def test_giving_up_misses_a_service_level():
    data = model(
        [arrivals(0, 0), activity("Work", 4, capacity=1, max_wait=1), sink()],
        flows=[flow("Work", "Out", "timeout")],
        service_levels=[{"name": "Seen", "of": "Work", "within": 2}],
    )
    assert figures(data, "service_levels.Seen") == [{"count": 2, "within": 1, "share": 0.5}]


def test_uncounted_tokens_stay_out_of_the_case_figures():
    data = model(
        [arrivals(0), activity("Work", 2), sink()],
        [arrivals(0, name="Control") | {"counted": False}, activity("Wait", 50), sink("End")],
    )
    paths = "cases.created", "cases.finished", "cases.content.max", "cases.cycle_time.max", "blocks.Wait.output"
    assert figures(data, *paths) == [1, 1, 1, 2, 1]


def test_a_table_routes_and_times_each_product():
    tables = [
        {
            "name": "Route",
            "columns": ["product", "1", "2", "3"],
            "rows": [["x", "A", "B", "Out"], ["y", "B", "Out", ""]],
        },
        {"name": "Times", "columns": ["product", "A", "B"], "rows": [["x", 1, 2], ["y", 10, 20]]},
    ]
    route = block("decide", "Next", go_to='lookup("Route", product, step)')
    data = model(
        [arrivals(0, 0, product=list("xy"), step=[0, 0]), assign(step="step + 1"), route, sink()],
        *(["Next", activity(name, 'lookup("Times", product, token.block)'), "Set"] for name in "AB"),
        tables=tables,
    )
    assert end_times(data) == [3, 20]


def oven(times, weights=None, kind="batch", **fields):
    steps = [arrivals(*times, w=weights or [1] * len(times)), collect(kind, "Oven", 10, **fields), sink()]
    return model(steps, schedules=[hours((5, 6), cycle=20)], variables={"hot": 0}, run={"until": 100})


@pytest.mark.parametrize("kind", ["batch", "group"])
@pytest.mark.parametrize(
    ("times", "weights", "fields", "wanted"),
    [
        ((0, 1, 2), [40, 60, 10], {"size": 100, "amount": "w"}, [11, 11]),
        ((0, 1, 2), [40, 50, 30], {"size": 100, "amount": "w"}, [12, 12]),
        ((0, 1, 2), [40, 40, 10], {"size": 100, "amount": "w", "min_size": 70}, [11, 11]),
        ((0, 7), None, {"size": 5, "min_size": 2, "max_wait": 3}, [17, 17]),
        ((0, 1), None, {"size": 5, "min_size": 2, "max_wait": 3}, [13, 13]),
        ((0, 1, 7), None, {"schedule": "S"}, [15, 15, 35]),
        ((0, 1, 2), None, {"size": 2, "schedule": "S"}, [15, 15]),
    ],
)
def test_collections_by_weight_and_time(kind, times, weights, fields, wanted):
    assert end_times(oven(times, weights, kind, **fields)) == wanted


def test_a_batch_takes_all_that_wait_once_its_condition_holds():
    data = model(
        [arrivals(0, 1, 2), collect("batch", "Oven", 10, when="hot"), sink()],
        [arrivals(4, name="Heat"), assign(hot=1), sink("End")],
        variables={"hot": 0},
    )
    assert end_times(data) == [14, 14, 14, 4]


def race(*after, first=1):
    branches = [["Split", activity(name, time, name.lower()), "Join"] for name, time in (("B", 5), ("C", 9))]
    steps = [arrivals(0), split(), activity("A", 7, "a"), collect("join", first=first), *after, sink()]
    return model(steps, *branches, resources=[pool(name) for name in "abc"])


@pytest.mark.parametrize(("first", "wanted"), [(1, 5), (2, 7), (3, 9), (4, 9)])
def test_a_join_goes_on_with_the_first_few(first, wanted):
    data = race(first=first)
    assert end_times(data) == [wanted]
    assert figures(data, "cases.finished", "blocks.Join.content.current", "blocks.Join.output") == [1, 0, 1]
    assert not results(data).warnings


def test_cancel_after_a_race_ends_the_losers_and_frees_what_they_hold():
    data = race(block("cancel", "Cancel"))
    assert figures(data, "cases.cycle_time.max", "resources.a.staytime.max", "resources.c.staytime.max") == [5, 5, 5]


def test_cancel_reaches_tokens_wherever_they_wait():
    data = model(
        [arrivals(0), split(), activity("Timer", 3), block("cancel", "Cancel"), sink()],
        [activity("Work", 9, "R"), "Out"],
        [enter(), activity("Stay", 9), leave(), "Out"],
        [collect("batch", size=5), "Out"],
        [collect("gate", open=False), "Out"],
        flows=[copies(2, name) for name in ("Work", "Enter", "Batch", "Gate")],
        resources=[pool()],
        zones=[{"name": "Z", "max_content": 1}],
    )
    found = results(data)
    assert (found.end_time, found.warnings, end_times(data)) == (3, [], [3])
    assert not any(each["content"]["current"] for each in found.statistics["blocks"].values())
    assert figures(data, "zones.Z.content.current", "zones.Z.input", "resources.R.input") == [0, 1, 1]


def test_a_deadline_ends_work_and_waiting_but_not_work_that_finishes_on_it():
    work = activity("Work", "t", "R", deadline="limit")
    data = model(
        [arrivals(0, 0, 0, t=[9, 1, 2], limit=[4, 3, 6]), work, sink()],
        [sink("Late")],
        flows=[flow("Work", "Late", "expired")],
        resources=[pool()],
    )
    assert ends(data) == [[1, "Late", 4], [2, "Late", 3], [3, "Out", 6]]
    assert figures(data, "cases.work.max", "resources.R.utilization") == [4, 1]


def test_a_member_that_overstays_is_taken_out_of_its_work():
    data = model(
        [arrivals(0, 0, t=[9, 4]), enter(), activity("Work", "t", "R"), leave(), sink()],
        [sink("Late")],
        flows=[flow("Enter", "Late", "expired")],
        zones=[{"name": "Z", "max_content": 1, "max_stay": 4}],
        resources=[pool()],
    )
    assert ends(data) == [[1, "Late", 4], [2, "Out", 8]]


def reminded(stay, **fields):
    return model(
        [arrivals(0), enter(), activity("Work", stay), leave(), sink()],
        [sink("Reminded")],
        flows=[flow("Enter", "Reminded", "expired")],
        zones=[{"name": "Z", "max_stay": 4, "interrupts": False, **fields}],
    )


@pytest.mark.parametrize(
    ("fields", "times"),
    [
        ({}, [4, 11]),
        ({"repeat_after": 3}, [4, 7, 10, 11]),
        ({"repeat_after": 3, "most_repeats": 1}, [4, 7, 11]),
        ({"repeat_after": 3, "most_repeats": 0}, [4, 11]),
        ({"repeat_after": 3, "most_repeats": "if(now() < 5, 1, 9)"}, [4, 7, 11]),
    ],
)
def test_a_reminder_repeats_until_the_member_leaves(fields, times):
    assert sorted(end_times(reminded(11, **fields))) == times


def test_a_reminder_cannot_repeat_in_no_time():
    with pytest.raises(RunError, match="repeat while the clock stands still"):
        end_times(reminded(11, repeat_after="now() - 4"))


def test_the_same_unit_is_remembered_for_each_resource():
    """The first token takes unit 1 of each. The second gets unit 2 of each, and keeps to it once unit 1 is free."""
    lens = {"resource": "tool", "as": "lens", "same_as": "lens"}
    way = [arrivals(0, 0, slow=[0, 1])]
    for step, tool in enumerate("ABAB"):
        way += [assign(f"Go {step}", tool=f'"{tool}"'), activity(f"Step {step}", f"1 + 9 * slow * ({step} = 1)", lens)]
        way += [block("record", f"Note {step}", tallies={f"unit {step}": "lens.number"})]
    data = model([*way, sink()], resources=[{"name": name, "units": 2} for name in "AB"])
    assert figures(data, "resources.A.input", "resources.B.input") == [4, 4]
    assert figures(data, *(f"tallies.unit {step}.mean" for step in range(4))) == [1.5] * 4


def test_three_business_days():
    week = {"name": "S", "weekly": [{"days": ["mon", "tue", "wed", "thu", "fri"], "from": "00:00", "to": "00:00"}]}
    data = model([arrivals(0, 2, 3.5, 5), activity("Wait", 3, schedule="S"), sink()], time_unit="days")
    assert end_times(data | {"schedules": [week], "run": {"until": 30}}) == [3, 5, 8.5, 10]
    holiday = week | {"holidays": ["2024-01-08"]}
    assert end_times(data | {"schedules": [holiday], "run": {"until": 30}}) == [3, 5, 9.5, 11]


def test_a_gate_can_wait_for_available_units():
    data = model(
        [arrivals(0), activity("Work", 7, "R"), sink()],
        [arrivals(1, name="Later"), collect("gate", open='available("R") >= 2'), "Out"],
        resources=[pool(units=2, schedule="S")],
        schedules=[hours((0, 5, 2), (9, 20, 3))],
        run={"until": 30},
    )
    assert end_times(data) == [11, 9]


def test_a_rate_that_is_scaled_to_nothing_comes_back_with_its_variable():
    data = model(
        [block("source", "In", rates={"period": 10, "counts": [100], "scale": "demand"}), sink()],
        [arrivals(20, name="Open"), assign(demand=2), sink("End")],
        variables={"demand": 0},
        run={"until": 40},
    )
    times = [time for _, end, time in ends(data) if end == "Out"]
    assert min(times) >= 20
    assert 340 < len(times) < 460


def test_draining_stops_arrivals_and_lets_the_rest_finish():
    data = model(
        [block("source", "In", every=2), activity("Work", 3, "R"), sink()],
        resources=[pool(schedule="S")],
        schedules=[hours((0, 8), cycle=10)],
        run={"until": 6, "drain": True},
    )
    found = results(data)
    assert (end_times(data), found.end_time, found.warnings) == ([5, 8, 13], 13, [])


def test_a_run_stops_as_soon_as_its_condition_holds():
    steps = [block("source", "In", every=2), assign(done="done + 1"), sink()]
    for until in (100, None):
        found = results(model(steps, variables={"done": 0}, run={"until": until, "stop_when": "done >= 3"}))
        assert (found.end_time, found.statistics["variables"]["done"]["mean"]) == (6, 1)


def store(*times, uses=2, **material):
    steps = [arrivals(*times), activity("Use", consumes=portions(uses)), sink()]
    return model(steps, materials=[{"name": "M", **material}], run={"until": 30})


def test_stock_is_reviewed_only_at_intervals():
    data = store(1, 2, 3, stock=4, reorder_at=2, order_up_to=6, lead_time=1, review_every=10)
    assert end_times(data) == [1, 2, 11]
    assert figures(data, "materials.M.orders", "materials.M.on_order.max", "materials.M.stock.current") == [1, 8, 6]


def test_orders_are_cut_to_fit_the_store():
    data = store(1, stock=4, capacity=5, reorder_at=2, order_quantity=10, lead_time=1)
    assert figures(data, "materials.M.orders", "materials.M.stock.max") == [1, 5]


def test_work_waits_for_room_for_what_it_produces():
    data = model(
        [arrivals(0, 0), activity("Make", 1, produces=portions(2)), sink()],
        [arrivals(5, name="Order"), acquire("Take", consumes=portions(2)), "Out"],
        materials=[{"name": "M", "capacity": 3}],
    )
    assert end_times(data) == [1, 6, 5]


@pytest.mark.parametrize(
    ("stock", "used", "made", "wanted"), [(2, 1, 1, [1, 1, 2]), (2, 2, 1, [1]), (1, 1, 2, [1]), (2, 1, 2, [])]
)
def test_work_counts_on_the_room_that_it_frees(stock, used, made, wanted):
    work = activity("Carry", 1, consumes=portions(used), produces=portions(made))
    data = model([arrivals(0, 0, 0), work, sink()], materials=[{"name": "M", "stock": stock, "capacity": 2}])
    assert end_times(data) == wanted
    assert figures(data, "materials.M.stock.max")[0] <= 2


def test_an_order_does_not_take_the_room_that_work_has_freed():
    work = activity("Carry", 5, consumes=portions(2), produces=portions(2))
    trays = {"name": "M", "stock": 3, "capacity": 3, "reorder_at": 2, "order_quantity": 2}
    data = model([arrivals(0), work, sink()], materials=[trays])
    assert figures(data, "materials.M.orders", "materials.M.stock.current") == [0, 3]


def on_page(page, *blocks):
    inside = [block("process_start", f"{page} start"), *blocks, block("process_end", f"{page} end")]
    return [each | {"page": page} for each in inside]


def test_callers_share_a_process_and_each_gets_its_own_token_back():
    data = model(
        [arrivals(0), block("subprocess", "First", process="P"), block("subprocess", "Again", process="Q"), sink()],
        [arrivals(1, name="Other"), block("subprocess", "Second", process="P"), sink("End")],
        on_page("P", activity("Work", 3, capacity=1)),
        on_page("Q", block("subprocess", "Inner", process="P"), activity("Rest", 1)),
        processes=[{"name": "P"}, {"name": "Q"}],
    )
    assert ends(data) == [[1, "Out", 10], [2, "End", 6]]
    assert figures(data, *(f"blocks.{name}.staytime.mean" for name in ("First", "Second", "Again"))) == [3, 5, 7]


@pytest.mark.parametrize(
    ("inside", "wanted"),
    [
        ([split(), activity("Work", 2), collect("join")], [2, 3]),
        ([collect("batch", size=2), activity("Work", 2), block("unbatch", "Unbatch")], [3, 3]),
    ],
)
def test_copies_and_batches_return_from_a_process(inside, wanted):
    data = model(
        [arrivals(0, 1), block("subprocess", "Call", process="P"), sink()],
        on_page("P", *inside),
        flows=[copies(2, "Work")] * (inside[0]["kind"] == "split"),
        processes=[{"name": "P"}],
    )
    assert end_times(data) == wanted
    assert figures(data, "blocks.Call.output", "blocks.Call.content.current") == [2, 0]


def two_callers(*pages, after=()):
    return model(
        [arrivals(0), block("subprocess", "First", process="P"), *after, sink()],
        [arrivals(1, name="Other"), block("subprocess", "Second", process="P"), sink("End")],
        *pages,
        processes=[{"name": page[0]["page"]} for page in pages],
    )


OVEN, UNBATCH = collect("batch", "Oven", 2, size=2), block("unbatch", "Unbatch")
INNER = block("subprocess", "Inner", process="Q")


@pytest.mark.parametrize(
    "pages",
    [
        [on_page("P", OVEN, UNBATCH)],
        [on_page("P", OVEN, INNER), on_page("Q", UNBATCH)],
        [on_page("P", INNER, UNBATCH), on_page("Q", OVEN)],
    ],
)
def test_members_of_a_batch_go_back_to_their_own_callers(pages):
    data = two_callers(*pages)
    assert ends(data) == [[1, "Out", 3], [2, "End", 3]]
    assert figures(data, "blocks.Second.staytime.max", "blocks.First.input", "blocks.Second.output") == [2, 1, 1]


def test_a_batch_that_leaves_a_process_goes_back_to_its_first_members_caller():
    data = two_callers(on_page("P", OVEN), after=[activity("Cool", 5), UNBATCH])
    assert ends(data) == [[1, "Out", 8], [2, "Out", 8]]
    assert figures(data, "blocks.First.staytime.max", "blocks.Second.staytime.max") == [3, 2]


def test_a_drain_uses_control_tokens_but_does_not_wait_for_them():
    clock = [arrivals(0, 0, name="Control") | {"counted": False}, activity("Tick", 1, capacity=1), assign(n="n + 1")]
    data = model(
        [arrivals(0), collect("gate", None, 2.5, open="n >= 9"), sink()],
        [*clock, "Tick"],
        variables={"n": 0},
        run={"until": 5, "drain": True},
    )
    with start(data) as simulation:
        assert simulation.advance(10_000) is Status.FINISHED
        found = simulation.results()
    assert (found.end_time, found.statistics["cases"]["finished"], found.warnings) == (11.5, 1, [])


def test_a_drain_waits_for_the_next_shift_however_much_else_happens():
    data = model(
        [arrivals(0), activity("Work", 20, "R"), sink()],
        resources=[pool(schedule="S")],
        materials=[{"name": "M", "regular": {"every": 1, "quantity": 1}}],
        schedules=[hours((10_100, 20_000))],
        run={"until": 5, "drain": True},
    )
    assert end_times(data) == [10_120]


def test_members_that_overstay_leave_their_batch_with_their_times_and_the_last_ends_it():
    data = model(
        [arrivals(0, 1), enter(), collect("batch", None, 9, "R", size=2) | {"cost": 6}, UNBATCH, leave(), sink()],
        flows=[flow("Enter", "Out", "expired")],
        zones=[{"name": "Z", "max_stay": 3}],
        resources=[pool()],
    )
    assert end_times(data) == [3, 4]
    paths = "cases.work.max", "cases.blocked.max", "cases.cost.mean", "resources.R.staytime.max"
    assert figures(data, *paths, "blocks.Batch.content.current") == [3, 1, 3, 3, 0]


@pytest.mark.parametrize(("taken", "ends"), [("tray", [5, 5]), ('"Small"', [5])])
def test_trays_whose_name_is_computed_circulate_from_a_full_store(taken, ends):
    work = activity("Carry", 5, consumes=[{"material": taken}], produces=[{"material": "tray"}])
    trays = [{"name": name, "stock": 2, "capacity": 2} for name in ("Small", "Large")]
    assert end_times(model([arrivals(0, 0, tray=["Small", "Large"]), work, sink()], materials=trays)) == ends
