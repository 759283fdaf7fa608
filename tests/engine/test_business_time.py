"""Workdays, service levels in open time, appointments, and leaving a zone when work starts."""

import pytest

from modeler.engine.errors import RunError
from tests.engine.models import (
    Events,
    activity,
    arrivals,
    block,
    end_times,
    ends,
    figures,
    flow,
    model,
    results,
    sink,
    start,
)

WEEKDAYS = ["mon", "tue", "wed", "thu", "fri"]
OFFICE = {"name": "Office", "weekly": [{"days": WEEKDAYS, "from": "09:00", "to": "17:00"}]}
FRIDAY_13 = 109


def in_hours(*chains, until=600, schedule=OFFICE, **fields):
    return model(*chains, time_unit="hours", schedules=[schedule], run={"until": until}, **fields)


@pytest.mark.parametrize(
    ("duration", "end"),
    [("2 workdays", 205), ("1 workday", 181), ("0.5 workdays", 113), ("series(w * 1 workday + 1 h, 0)", 206)],
)
def test_workdays_skip_nights_and_the_weekend(duration, end):
    steps = [arrivals(FRIDAY_13), activity("A", duration, schedule="Office"), sink()]
    assert end_times(in_hours(steps, variables={"w": 2})) == [end]


def test_weeks_and_names_that_look_like_units():
    steps = [arrivals(0, workdays=[3]), activity("A", "2 w + w * workdays"), sink()]
    assert end_times(in_hours(steps, variables={"w": 2})) == [342]


@pytest.mark.parametrize(
    ("field", "outlet", "limit", "end"),
    [
        ("deadline", "expired", "1 workday", 181),
        ("max_wait", "timeout", "1 workday", 181),
        ("max_wait", "timeout", "0 workdays", FRIDAY_13),
        ("deadline", "expired", "1 d", 133),
    ],
)
def test_only_limits_in_workdays_count_open_time(field, outlet, limit, end):
    steps = [arrivals(FRIDAY_13), activity("A", 1, schedule="Office", capacity=0, **{field: limit}), sink()]
    assert ends(in_hours(steps, [sink("Late")], flows=[flow("A", "Late", outlet)])) == [[1, "Late", end]]


def test_a_batch_goes_short_after_a_workday():
    collect = {"type": "batch", "size": 5, "max_wait": "1 workday"}
    assert end_times(in_hours([arrivals(FRIDAY_13), activity("A", 1, schedule="Office", collect=collect), sink()])) == [
        182
    ]


def test_a_limit_past_the_last_period_never_comes():
    steps = [arrivals(0), activity("A", 1, schedule="Once", capacity=0, max_wait="2 workdays"), sink()]
    once = {"name": "Once", "periods": [{"from": 0, "to": 8}]}
    found = results(model(steps, [sink("Late")], flows=[flow("A", "Late", "timeout")], schedules=[once]))
    assert (found.end_time, found.statistics["cases"]["finished"]) == (8, 0)


@pytest.mark.parametrize("of", ["Out", "Age", "Wait"])
def test_a_service_level_counts_open_time(of):
    """Both wait until Monday 13:00: one for 8 open hours, the other for 9."""
    gate = activity("Wait", collect={"type": "gate", "schedule": "Monday"})
    steps = [arrivals(FRIDAY_13 - 1, FRIDAY_13), gate, block("record", "R", tallies={"Age": "token.age"}), sink()]
    data = in_hours(steps, service_levels=[{"name": "S", "of": of, "within": "1 workday", "schedule": "Office"}])
    data["schedules"].append({"name": "Monday", "periods": [{"from": 181, "to": 190}]})
    assert figures(data, "service_levels.S.count", "service_levels.S.within") == [2, 1]


def test_open_cases_are_overdue_and_run_out_in_open_time():
    """On Sunday, only Thursday's case is overdue. Friday's ends on Monday 10:00, after 5 open hours."""
    level = {"name": "S", "of": "Out", "within": "1 workday", "schedule": "Office"}
    steps = [arrivals(81, FRIDAY_13), activity("A", "178 - now()"), sink()]
    found = results(in_hours(steps, until=160, service_levels=[level]))
    assert found.statistics["service_levels"]["S"] == {"count": 1, "within": 0, "share": 0}
    assert found.all_cases.statistics["service_levels"]["S"] == {"count": 2, "within": 1, "share": 0.5}


def booked(schedule, run=None, source=None, start="2024-01-01T00:00", **appointments):
    made = block("source", "In", appointments={"schedule": "Slots", **appointments}, **source or {})
    return model([made, sink()], schedules=[{"name": "Slots", **schedule}], run=run or {}, start=start)


def periods(*stretches, **fields):
    return {"periods": [{"from": first, "to": last} for first, last in stretches], **fields}


def visits(data):
    """The time of each arrival, with that of its appointment."""
    seen = []

    class Arrivals(Events):
        def note(self, event, token, element):
            if event == "create":
                seen.append((self.kernel.in_units(self.kernel.clock), label.find(token)))

    with start(data) as simulation:
        label = simulation.context.labels["appointment"]
        Arrivals(simulation)
        simulation.run()
    return seen


def test_each_period_has_its_own_slots():
    assert end_times(booked(periods((0, 45), (10, 31), (45, 50)), every=20)) == [0, 10, 20, 30, 40, 45]


def test_no_slot_is_on_a_holiday_or_before_the_start():
    night = {"weekly": [{"days": ["sun", "mon", "tue"], "from": "23:00", "to": "02:00"}], "holidays": ["2024-01-01"]}
    data = booked(night, {"until": 4000}, start="2024-01-01T00:30", every="1 h")
    assert end_times(data) == [30, 2790, 2850, 2910]


def test_an_arrival_before_time_0_comes_at_0():
    assert visits(booked(periods((0, 40)), every=10, offset=-15)) == [(0, 0), (0, 10), (5, 20), (15, 30)]


@pytest.mark.parametrize("spread", [3, 50_000])
def test_offsets_far_past_the_gap_keep_their_values_and_their_order(spread):
    offsets = (spread, -spread, 0)
    seen = visits(booked(periods((100_000, 109_000)), every=1, offset=f"series{offsets}"))
    assert seen == sorted((100_000 + n + offsets[n % 3], 100_000 + n) for n in range(9000))


def test_no_shows_are_no_cases_and_leave_the_others_as_they_were():
    few, many = (booked(periods((100, 2100)), every=1, offset="normal(0, 5)", no_show=p) for p in (0.1, 0.3))
    assert set(visits(many)) < set(visits(few))
    missed, made = figures(few, "blocks.In.no_shows", "cases.created")
    assert (missed + made, missed) == (2000, pytest.approx(200, abs=45))


@pytest.mark.parametrize("nobody", [{"no_show": 1}, {"per_slot": "randint(0, 0)"}])
def test_a_run_in_which_nobody_comes_ends(nobody):
    assert end_times(booked(periods((0, 10), cycle=20), {"until": 100}, every=5, **nobody)) == []


def test_the_limit_and_the_drain_stop_appointments():
    hours = periods((0, 10), cycle=20)
    assert end_times(booked(hours, {"until": 100}, {"limit": 3}, every=5, per_slot=2)) == [0, 0, 5]
    assert end_times(booked(hours, {"until": 22, "drain": True}, every=5, offset=3)) == [3, 8]


def test_too_many_bookings_are_an_error():
    with pytest.raises(RunError, match="booked at once"):
        results(booked(periods((0, 10)), every=5, per_slot=2_000_000))


def seated(*times, seats, flows=(), **fields):
    steps = [
        arrivals(*times),
        block("enter_zone", "Sit", zone="Seats"),
        activity("A", 10, leaves_zone="Seats", **fields),
    ]
    return model([*steps, sink()], flows=flows, zones=[{"name": "Seats", "max_content": seats}])


def test_the_members_of_a_batch_leave_the_zone_when_it_starts():
    data = seated(0, 1, 2, 3, seats=2, capacity=1, collect={"type": "batch", "size": 2})
    with start(data) as simulation:
        events = Events(simulation)
        simulation.run()
    assert [time for _, _, time in events.of("exit")] == [1, 1, 11, 11]


def test_a_token_that_gives_up_keeps_its_seat_and_one_without_a_seat_passes():
    data = seated(0, 1, seats=2, capacity=1, max_wait=2)
    rest = model(
        [activity("Rest", 4), block("exit_zone", "Go", zone="Seats"), "Out"], [arrivals(20, name="Staff"), "A"]
    )
    data["blocks"] += rest["blocks"]
    data["flows"] += [*rest["flows"], flow("A", "Rest", "timeout")]
    assert figures(data, "zones.Seats.staytime.max", "zones.Seats.output", "cases.finished") == [6, 2, 3]
