"""Overlapping shifts, handover, staying on, wages, and the queues of materials."""

import pytest

from tests.engine.models import activity, arrivals, block, end_times, figures, model, results, sink
from tests.engine.pieces import acquire, hours, need, pool, portions

RELEASE = block("release", "Release")
DAY = hours((0, 8), cycle=24)


def weekly(*shifts, **fields):
    """The schedule S. Each shift is (from, to, units), on every weekday."""
    days = ["mon", "tue", "wed", "thu", "fri"]
    return {"name": "S", "weekly": [{"days": days, "from": a, "to": b, "units": n} for a, b, n in shifts], **fields}


def office(source, *steps, schedule=DAY, others=(), until=72, **staff):
    resources = [pool("R", schedule="S", **staff), *others]
    chain = [source, *steps, sink()]
    return model(chain, resources=resources, schedules=[schedule], time_unit="hours", run={"until": until})


def test_a_night_shift_that_overlaps_a_holiday_still_runs():
    rota = weekly(("06:00", "14:00", 2), ("22:00", "08:00", 1), holidays=["2024-01-02"])
    data = office(arrivals(0), activity("Work", 1, "R"), schedule=rota, until=48, wage=1)
    assert figures(data, "costs.wages", "resources.R.on_shift.max") == pytest.approx([2 * 8 + 10, 2])


def test_shifts_overlap_across_the_end_of_the_week():
    rota = weekly(("00:00", "08:00", 1), ("20:00", "02:00", 1))
    rota["weekly"][1]["days"] = ["sun"]
    data = office(arrivals(0, 0, 0), activity("Work", 1, "R"), schedule=rota)
    assert end_times(data) == [1, 1, 2]


@pytest.mark.parametrize(("category", "most"), [("people", 2), ("machine", 1)])
def test_a_machine_does_not_double_where_its_hours_overlap(category, most):
    data = office(arrivals(0), activity("Work", 1, "R"), schedule=hours((0, 8), (6, 14)), category=category)
    assert figures(data, "resources.R.on_shift.max") == [most]


def test_acquired_staff_are_neither_busy_nor_paid_overnight():
    data = office(arrivals(7), acquire("Get", "R"), activity("Work", 3), RELEASE, until=48, wage=10, cost_per_hour=1)
    paths = "resources.R.utilization", "resources.R.overtime", "costs.total", "cases.inactive.mean", "cases.cost.mean"
    assert figures(data, *paths) == pytest.approx([3 / 16, 0, 163, 16, 3])


def test_half_a_unit_can_be_acquired_and_go_home():
    assert end_times(office(arrivals(7, 7), acquire("Get", need("R", 0.5)), activity("Work", 3), RELEASE)) == [26, 26]


def test_when_one_of_two_goes_home_the_other_takes_on_the_acquired_work_next():
    steps = acquire("Get", "R"), activity("Work", 3), RELEASE
    assert end_times(office(arrivals(0, 1), *steps, schedule=hours((0, 2, 2), (2, 20, 1)))) == [3, 5]


@pytest.mark.parametrize("ending", ["finish", "stay"])
def test_acquired_staff_who_finish_work_overtime(ending):
    data = office(arrivals(7), acquire("Get", "R"), activity("Work", 3), RELEASE, at_shift_end=ending)
    assert (end_times(data), figures(data, "resources.R.overtime")) == ([10], [2])


@pytest.mark.parametrize(("handover", "expected", "overtime"), [(True, [10, 11, 14], 2), (False, [10, 13, 16], 0)])
@pytest.mark.parametrize("failures", [[], [{"every": 1000, "repair": 1}]])
def test_handover_brings_new_people(handover, expected, overtime, failures):
    rota = hours((0, 8), (8, 20))
    rota["periods"][1]["handover"] = handover
    work = activity("Work", 3, "R")
    data = office(arrivals(7, 7, 7), work, schedule=rota, at_shift_end="finish", failures=failures)
    assert (end_times(data), figures(data, "resources.R.overtime")) == (expected, [overtime])


def test_a_late_shift_is_all_free_when_the_overlapping_early_one_ends():
    rota = hours((0, 8, 1), (6, 20, 1))
    rota["periods"][1]["handover"] = True
    data = office(arrivals(5, 8.5), activity("Work", 5, "R"), schedule=rota, at_shift_end="finish")
    assert (end_times(data), figures(data, "resources.R.overtime")) == ([10, 13.5], [2])


def staying(*times, work=None, **fields):
    return office(arrivals(*times), work or activity("Work", 2, "R"), at_shift_end="stay", **fields)


def test_nothing_new_starts_at_the_limit_of_overtime():
    assert end_times(staying(7, 7, 7, max_overtime=3)) == [9, 11, 26]


def test_nobody_stays_for_an_arrival_at_closing_time():
    assert end_times(staying(8)) == [26]


def test_lunch_is_not_the_end_of_the_day():
    data = staying(11, 11, 16, 16, schedule=weekly(("08:00", "12:00", 1), ("14:00", "17:00", 1)))
    assert end_times(data) == [13, 16, 18, 20]


def test_a_night_shift_stays_in_the_morning_and_not_at_its_break():
    nights = weekly(("22:00", "02:00", 1), ("04:00", "06:00", 1))
    assert end_times(staying(25, 25, 25, schedule=nights)) == [27, 30, 32]


def test_they_stay_for_those_who_wait_for_a_place():
    assert end_times(staying(7, 7, 7, work=activity("Work", 2, "R", capacity=1))) == [9, 11, 13]


def test_they_do_not_stay_for_one_who_needs_somebody_who_has_gone_home():
    data = staying(7, 7, work=activity("Work", 2, "R", "Room"), others=[pool("Room", schedule="S")], until=24)
    assert figures(data, "resources.R.overtime") == [0]


@pytest.mark.parametrize("inside", ['content("X-ray") + content("See") > 0', "cases_under_way() > 0"])
def test_they_stay_until_the_last_patient_has_gone_and_idle_overtime_is_paid(inside):
    steps = activity("X-ray", 2), activity("See", 1, "R")
    data = office(arrivals(7), *steps, at_shift_end="stay", stay_while=inside, units=2, wage=10, until=24)
    assert end_times(data) == [10]
    assert figures(data, "resources.R.overtime", "costs.wages") == pytest.approx([4, 200])


def test_costs_add_up_by_activity_and_by_lane():
    steps = activity("Cut", 2, "R", lane="Shop", cost=5, consumes=portions(3)), activity("Pack", 1, "R", lane="Shop")
    staff = pool("R", 0, wage=10, cost_per_use=1, allocations=[{"lane": "Shop", "units": 1}])
    steel = {"name": "M", "stock": 3, "unit_cost": 2, "reorder_at": 0, "order_quantity": 5, "order_cost": 7}
    fields = {"resources": [staff], "materials": [steel], "lanes": [{"name": "Shop"}], "time_unit": "hours"}
    costs = results(model([arrivals(0), *steps, sink()], run={"until": 8}, **fields)).statistics["costs"]
    assert costs.pop("by_activity") == pytest.approx({"Cut": 20 + 1 + 5 + 6, "Pack": 10 + 1})
    assert costs.pop("by_lane") == pytest.approx({"Shop": 93})
    assert costs == pytest.approx({"total": 100, "wages": 80, "overtime": 0, "per_case": 100, "unassigned": 57})


def stores(source, *needs, **material):
    work = activity("Work", 1, *needs, consumes=portions("q"))
    return model([source, work, sink()], materials=[{"name": "M", **material}], resources=[pool()], run={"until": 50})


def test_a_materials_queue_rule_orders_its_requests():
    data = stores(arrivals(0, 1, q=[4, 3]), queue="ORDER BY q", regular={"every": 10, "quantity": 4})
    assert end_times(data) == [21, 11]
    assert figures(data, "materials.M.request_staytime.mean") == [14.5]


def test_waiting_for_a_machine_does_not_lower_the_fill_rate_but_an_open_shortage_does():
    assert figures(stores(arrivals(0, 0, 0, 0, q=[1] * 4), "R", stock=3), "materials.M.fill_rate") == [0.75]


def test_tokens_wait_for_stock_only_while_the_first_of_them_lacks_it():
    data = stores(arrivals(0, 0, 0, 0, q=[1] * 4), "R", stock=3)
    assert figures(data, "materials.M.waiting_for_stock.mean", "materials.M.waiting_for_stock.max") == [48 / 50, 1]
