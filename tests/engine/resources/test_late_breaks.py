"""Breaks that work runs into, against worked timelines."""

import pytest

from tests.engine.models import activity, arrivals, block, end_times, figures, model, sink
from tests.engine.pieces import acquire, hours, pool

LUNCH = (0, 240), (270, 480)


def desk(source, *steps, periods=LUNCH, **clerk):
    clerk = pool("Clerk", **{"schedule": "S", "late_breaks": True, "at_shift_end": "finish", "wage": 60} | clerk)
    schedules = [hours(*periods, cycle=1440)]
    return model([source, *steps, sink()], resources=[clerk], schedules=schedules, run={"until": 2880})


def jobs(*lengths, at=230, **fields):
    return arrivals(*[at] * len(lengths), t=lengths), activity("Work", "t", "Clerk", **fields)


@pytest.mark.parametrize("ending", ["finish", "stay"])
@pytest.mark.parametrize(("first", "ends"), [(10, [240, 275]), (20, [250, 285]), (60, [290, 325])])
def test_the_break_follows_the_work_in_full_and_without_overtime(ending, first, ends):
    data = desk(*jobs(first, 5), at_shift_end=ending)
    assert end_times(data) == ends
    assert figures(data, "resources.Clerk.overtime", "resources.Clerk.wages") == pytest.approx([0, 900])


def test_by_default_the_break_is_cut_short():
    data = desk(*jobs(20, 5), late_breaks=False)
    assert (end_times(data), figures(data, "resources.Clerk.overtime")) == ([250, 275], [10])


def test_work_that_can_be_suspended_does_not_put_a_break_off():
    assert end_times(desk(*jobs(20, 5), at_shift_end="suspend")) == [280, 285]
    assert end_times(desk(*jobs(20, 5, suspendable=False), at_shift_end="suspend")) == [250, 285]


def test_each_takes_a_break_when_free():
    assert end_times(desk(*jobs(20, 35, 100, 100), units=2)) == [250, 265, 380, 395]


def test_where_one_of_two_is_due_for_a_break_the_first_to_be_free_takes_it():
    periods = (0, 240, 2), (240, 270, 1), (270, 480, 2)
    assert end_times(desk(*jobs(20, 100, 5), periods=periods)) == [250, 330, 285]


def test_two_missed_breaks_are_taken_one_after_the_other():
    periods = (0, 240), (270, 280), (290, 480)
    assert end_times(desk(*jobs(70, 5), periods=periods)) == [300, 345]
    assert end_times(desk(*jobs(30, 5), periods=periods)) == [260, 305]


def test_acquired_staff_take_their_break_when_they_are_released():
    steps = acquire("Get", "Clerk"), activity("A", 15), activity("B", 5), block("release", "Give")
    assert end_times(desk(arrivals(230, 230), *steps)) == [250, 300]


def test_the_end_of_the_day_is_no_break_and_a_missed_one_is_not_carried_over():
    data = desk(*jobs(270, 5))
    assert (end_times(data), figures(data, "resources.Clerk.overtime")) == ([500, 1445], [20])


def test_a_gap_before_new_people_come_is_no_break():
    data = desk(*jobs(20, 5))
    data["schedules"][0]["periods"][1]["handover"] = True
    assert end_times(data) == [250, 275]


def test_a_late_break_that_ends_with_the_day_starts_no_work():
    assert end_times(desk(*jobs(220, 5))) == [450, 1445]
