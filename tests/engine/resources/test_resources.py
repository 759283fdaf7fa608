"""Preemption, shifts, materials and costs."""

import pytest

from tests.engine.models import activity, arrivals, block, end_times, ends, figures, flow, model, results, sink
from tests.engine.pieces import acquire, assign, collect, events, hours, need, pool, portions


def jobs(*rows, a=None, b=None, work=(), **fields):
    """Each row is (time, duration, priority, preempt, units of A, units of B).

    Cases are numbered as they arrive, so rows with the same time by falling priority.
    """
    time, *columns = zip(*rows, strict=True)
    source = arrivals(*time, **dict(zip(("t", "priority", "preempt", "a", "b"), columns, strict=True)))
    steps = [source, activity("Work", "t", need("A", "a"), need("B", "b"), **dict(work)), sink()]
    return model(steps, resources=[pool("A") | (a or {}), pool("B") | (b or {})], **fields)


def test_the_victim_has_the_lowest_priority_and_then_the_latest_start():
    rows = (0, 10, 0, 0, 1, 0), (1, 10, 0, 0, 1, 0), (2, 10, 1, 0, 1, 0), (3, 2, 5, 1, 1, 0)
    assert end_times(jobs(*rows, a={"units": 3})) == [10, 13, 12, 5]


def test_a_victim_that_turns_out_unneeded_is_spared():
    rows = (0, 10, 0, 0, 1, 0), (0, 10, 1, 0, 3, 0), (3, 2, 5, 1, 3, 0)
    assert end_times(jobs(*rows, a={"units": 4})) == [12, 10, 5]


def test_the_last_taken_is_spared_first():
    rows = (0, 10, 0, 0, 1, 0), (0, 10, 1, 0, 1, 0), (0, 10, 2, 0, 2, 0), (3, 2, 5, 1, 3, 0)
    assert end_times(jobs(*rows, a={"units": 4})) == [12, 10, 12, 5]


def test_nobody_is_interrupted_until_the_whole_request_can_be_met():
    rows = (0, 10, 0, 0, 1, 0), (0, 4, 9, 0, 0, 1), (1, 2, 5, 1, 1, 1)
    assert end_times(jobs(*rows)) == [4, 12, 6]


def test_one_request_can_have_victims_at_two_resources():
    assert end_times(jobs((0, 10, 0, 0, 1, 0), (0, 10, 1, 0, 0, 1), (1, 2, 5, 1, 1, 1))) == [12, 12, 3]


def test_a_victim_frees_its_other_resources_too():
    assert end_times(jobs((0, 10, 0, 0, 1, 1), (1, 5, 0, 0, 0, 1), (2, 1, 5, 1, 1, 0))) == [15, 7, 3]


def test_a_resumption_counts_as_a_start():
    # The first job resumes at 3, after the second has started, and so is the victim again at 4.
    rows = (0, 10, 0, 0, 1, 1), (1, 10, 0, 0, 1, 0), (2, 1, 5, 1, 0, 1), (4, 2, 5, 1, 1, 0)
    assert end_times(jobs(*rows, a={"units": 2})) == [13, 11, 3, 6]


def test_a_victim_can_preempt_in_its_turn():
    rows = (0, 10, 0, 0, 1, 0), (0, 10, 1, 1, 1, 1), (2, 3, 5, 1, 0, 1), (3, 10, 0, 0, 1, 0)
    assert end_times(jobs(*rows, a={"units": 2})) == [13, 10, 5, 18]


def test_interrupted_work_goes_before_new_work_whatever_the_queue_rule():
    rows = (0, 10, 0, 0, 1, 0), (1, 2, 5, 1, 1, 0), (2, 1, 0, 0, 1, 0)
    data = jobs(*rows, a={"queue": "lifo"})
    assert end_times(data) == [12, 3, 13]
    assert figures(data, "resources.A.input", "resources.A.request_input", "blocks.Work.wait.count") == [4, 4, 3]


def test_a_victim_can_leave():
    data = jobs(
        (0, 9, 0, 0, 1, 0), (2, 1, 5, 1, 1, 0), work={"on_preempt": "leave"}, flows=[flow("Work", "Out", "preempted")]
    )
    assert end_times(data) == [2, 3]
    assert figures(data, "cases.work.max") == [2]


def test_a_victim_keeps_its_material_and_its_duration_and_does_not_time_out():
    work = {"consumes": portions(), "on_preempt": "restart", "max_wait": 1, "cost": 7}
    data = jobs((0, 0, 0, 0, 1, 0), (2, 0, 5, 1, 1, 0), work=work, materials=[{"name": "M", "stock": 2}])
    data["blocks"][1]["duration"] = "series(5, 3, 100)"
    data["flows"].append(flow("Work", "Out", "timeout"))
    assert end_times(data) == [10, 5]
    assert figures(data, "materials.M.consumed", "cases.work.max", "cases.cost.max") == [2, 7, 7]


def test_acquired_units_cannot_be_taken_and_can_be_released_in_parts():
    steps = [acquire("Take", need("R", 3)), activity("A", 4), block("release", "Some", resources=[need("R", 1)])]
    data = model(
        [arrivals(0), *steps, activity("B", 4), block("release", "Rest"), sink()],
        [arrivals(1, 1, name="U", n=[1, 2]), activity("C", 1, need("R", "n"), priority=9, preempt=True), "Out"],
        resources=[pool(units=3)],
    )
    assert end_times(data) == [8, 5, 9]


def test_a_timed_flow_can_be_preempted():
    data = model(
        [arrivals(0, 1, p=[0, 1])],
        [sink()],
        flows=[flow("In", "Out", duration=4, resources=[need("R")], priority="p", preempt=True, cost=3)],
        resources=[pool()],
    )
    assert end_times(data) == [8, 5]
    assert figures(data, "cases.work.mean", "cases.resource_wait.max", "cases.cost.mean") == [4, 4, 3]


def test_an_enforced_order_holds_a_free_unit_for_the_first_in_line():
    rows = (0, 5, 0, 0, 0, 1), (1, 1, 0, 0, 1, 1), (2, 1, 0, 0, 1, 0)
    assert end_times(jobs(*rows)) == [5, 6, 3]
    assert end_times(jobs(*rows, a={"enforce_order": True})) == [5, 6, 7]


def test_where_queues_offer_different_tokens_the_earlier_request_goes_first():
    rows = (0, 5, 0, 0, 1, 1), (1, 1, 0, 0, 1, 1), (2, 1, 0, 0, 1, 1)
    assert end_times(jobs(*rows, a={"queue": "lifo"})) == [5, 6, 7]
    assert end_times(jobs(*rows, a={"queue": "lifo"}, b={"queue": "lifo"})) == [5, 7, 6]


def shifts(*rows, periods, work=(), **resource):
    return jobs(*rows, a={"schedule": "S", **resource}, work=work, schedules=[hours(*periods)], run={"until": 40})


def test_a_thinner_shift_suspends_as_preemption_does_and_the_work_always_resumes():
    rows = (0, 10, 0, 0, 1, 0), (1, 10, 0, 0, 1, 0), (2, 10, 1, 0, 1, 0)
    data = shifts(*rows, periods=[(0, 5, 3), (5, 40, 2)], work={"on_preempt": "restart"})
    assert end_times(data) == [10, 16, 12]
    assert figures(data, "cases.resource_wait.max", "cases.inactive.max") == [5, 0]


def test_nothing_starts_until_units_are_free_and_overtime_counts_as_offered():
    rows = (0, 6, 0, 0, 1, 0), (0, 8, 0, 0, 1, 0), (1, 2, 0, 0, 1, 0)
    data = shifts(*rows, periods=[(0, 5, 2), (5, 10, 1)], at_shift_end="finish")
    assert end_times(data) == [6, 8, 10]
    assert figures(data, "resources.A.utilization") == [1]


def test_work_that_cannot_be_suspended_runs_past_its_shift():
    assert end_times(shifts((0, 9, 0, 0, 1, 0), periods=[(0, 5)], work={"suspendable": False})) == [9]


def test_adjoining_periods_interrupt_nothing():
    assert not events(shifts((0, 9, 0, 0, 1, 0), periods=[(0, 5), (5, 10)]), "suspend")


def test_a_wait_is_inactive_only_while_nobody_is_on_shift():
    data = shifts((0, 5, 0, 0, 1, 0), (1, 1, 0, 0, 1, 0), periods=[(0, 3), (10, 20)])
    assert end_times(data) == [12, 13]
    assert figures(data, "cases.inactive.mean", "cases.resource_wait.max", "cases.transaction_time.max") == [7, 4, 5]


def test_all_shift_changes_of_an_instant_come_before_any_test():
    schedules = [hours((5, 20), name="Opens"), hours((0, 5), (10, 20), name="Closes")]
    a, b = {"schedule": "Opens"}, {"schedule": "Closes", "at_shift_end": "finish"}
    assert end_times(jobs((0, 1, 0, 0, 1, 1), a=a, b=b, schedules=schedules, run={"until": 30})) == [11]


@pytest.mark.parametrize(
    ("start", "holidays", "wanted"),
    [
        ("2024-01-01T00:00", [], 28),
        ("2024-01-01T00:00", ["2024-01-02"], 28),
        ("2024-01-01T00:00", ["2024-01-01"], 52),
        ("2024-01-02T03:00", [], 22),
    ],
)
def test_a_night_shift_belongs_to_the_day_on_which_it_begins(start, holidays, wanted):
    nights = {"name": "S", "weekly": [{"days": ["mon", "tue"], "from": "22:00", "to": "06:00"}], "holidays": holidays}
    data = jobs((0, 6, 0, 0, 1, 0), a={"schedule": "S"}, schedules=[nights], run={"until": 99})
    assert end_times(data | {"start": start, "time_unit": "hours"}) == [wanted]


def test_a_gap_that_ends_at_closing_time_arrives_at_the_next_opening():
    data = model([block("source", "In", every=2, schedule="S"), sink()], schedules=[hours((0, 4), cycle=10)])
    assert end_times(data | {"run": {"until": 20}}) == [2, 10, 12, 20]


def test_units_follow_a_variable():
    data = model(
        [arrivals(0, 0), activity("Work", 10, "R"), sink()],
        [arrivals(2, 4, 20, name="Plan", k=[2, 0, 2]), assign(n="k"), sink("End")],
        resources=[pool(units="n")],
        variables={"n": 1},
    )
    assert end_times(data)[:2] == [26, 28]


def test_an_allocation_has_its_own_hours_and_a_lane_without_one_uses_the_resource():
    data = model(
        [arrivals(0), activity("Front", 2, "R", lane="L"), activity("Back", 1, "R", lane="K"), sink()],
        resources=[pool(schedule="S", allocations=[{"lane": "L"}], cost_per_hour=60, cost_per_use=10)],
        lanes=[{"name": "L"}, {"name": "K"}],
        schedules=[hours((5, 10))],
        run={"until": 10},
    )
    assert end_times(data) == [6]
    paths = "resources.R.utilization", "resources.R.cost", "resources.R.allocations.L.cost", "cases.cost.max"
    assert figures(data, *paths) == pytest.approx([3 / 15, 23, 12, 23])


def uses(*times, q, work=(), **material):
    steps = [arrivals(*times, q=q), activity("Use", 1, consumes=portions("q"), **dict(work)), sink()]
    return model(steps, materials=[{"name": "M", **material}], run={"until": 30})


def test_orders_are_placed_at_time_0_until_the_position_is_above_the_mark():
    data = uses(20, q=[0], reorder_at=10, order_quantity=5, lead_time=4, order_cost=2)
    assert figures(data, "materials.M.orders", "materials.M.stock.current", "materials.M.on_order.mean") == [3, 15, 2]


def test_waiting_tokens_count_as_need_only_at_the_resource_step():
    material = {"stock": 1, "reorder_at": 0, "order_up_to": 1, "lead_time": 5}
    assert end_times(uses(0, 0, q=[3, 3], **material)) == [6, 6]
    assert end_times(uses(0, 0, q=[3, 3], work={"capacity": 1}, **material)) == [6, 12]


def test_a_small_need_passes_a_large_one_for_material():
    assert end_times(uses(0, 1, q=[5, 2], stock=2, regular={"every": 10, "quantity": 3})) == [21, 2]


def test_a_token_that_gives_up_is_no_longer_a_need():
    data = uses(0, 3, q=[5, 4], work={"max_wait": 2}, stock=1, reorder_at=0, order_up_to=1, lead_time=4)
    data["flows"].append(flow("Use", "Out", "timeout"))
    assert end_times(data) == [2, 5]
    assert figures(data, "materials.M.orders") == [1]


def test_the_cost_of_a_batch_is_shared_equally():
    oven = collect("batch", "Oven", 30, "R", size=2) | {"cost": 8, "consumes": portions(3)}
    data = model(
        [arrivals(0, 4, c=[1, 2]), activity("Prepare", cost="c"), oven, sink()],
        resources=[pool(cost_per_hour=20, cost_per_use=4)],
        materials=[{"name": "M", "stock": 3, "unit_cost": 2}],
    )
    paths = "cases.cost.min", "cases.cost.max", "cases.work.min", "cases.blocked.max"
    assert figures(data, *paths) == pytest.approx([15, 16, 30, 4])


def test_figures_restart_at_the_warm_up_and_a_stay_counts_whole():
    steps = [arrivals(0, 1, 5), activity("Work", 5, "R"), sink()]
    data = model(steps, resources=[pool(cost_per_hour=60, cost_per_use=100)], run={"warmup": 5, "until": 20})
    resource = [f"resources.R.{path}" for path in ("input", "output", "request_staytime.mean", "utilization", "cost")]
    assert figures(data, *resource) == pytest.approx([2, 3, 4.5, 2 / 3, 210])
    assert figures(data, "cases.created", "cases.finished", "cases.cycle_time.mean") == [1, 3, 8]


def test_what_a_token_holds_at_a_sink_is_released_with_one_warning():
    data = model([arrivals(0, 0), acquire("Take", "Crane"), activity("Work", 2), sink()], resources=[pool("Crane")])
    (warning,) = results(data).warnings
    assert "Crane" in warning
    assert ends(data) == [[1, "Out", 2], [2, "Out", 4]]
