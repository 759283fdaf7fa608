"""The checks, edits and forecasts of workdays, appointments and `leaves_zone`."""

import pytest

from modeler.diagram.zone_regions import zone_members
from modeler.expressions.typed_units import with_standard_units
from modeler.model.checks import check
from modeler.model.data.loader import Data
from modeler.model.edits.renaming import rename
from modeler.model.edits.time_units import in_unit
from modeler.model.loads import expected_loads
from modeler.model.storage.reading import from_data
from modeler.model.workdays import workday_seconds
from tests.engine.models import activity, block, flow, model, sink
from tests.engine.test_business_time import OFFICE, WEEKDAYS


def office(*steps, source=None, until=10080, **fields):
    first = block("source", "In", **source or {"every": 60})
    return from_data(model([first, *steps, sink()], schedules=[OFFICE], run={"until": until}, **fields))


def problems(checked):
    return check(checked, Data())


def mended(checked, words):
    [problem] = problems(checked)
    assert words in problem.message
    fixed = problem.fixes[0].apply(checked)
    assert problems(fixed) == []
    return fixed


def booking(**fields):
    return {"appointments": {"schedule": "Office", "every": 25, **fields}}


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("4 weeks", "4 w"),
        ("5 business days", "5 workdays"),
        ("5 Working Days + 2hours", "5 workdays + 2 h"),
        ("triangular(10, 15, 30) min", "triangular(10 min, 15 min, 30 min)"),
        ("erlang(2, 3) working days", "erlang(2 workdays, 3)"),
        ("weight / 2 hours", "weight / 2 h"),
        ("delay days", "delay * 1 d"),
        ('if(kind = "2 days", [3 weeks], 1 week)', 'if(kind = "2 days", [3 weeks], 1 w)'),
        ("2 * w", "2 * w"),
        ("uniform(1 h, 2) min", "uniform(1 h, 2) min"),
        ("5 fortnights", "5 fortnights"),
    ],
)
def test_units_as_people_type_them(typed, stored):
    assert with_standard_units(typed) == stored


@pytest.mark.parametrize(
    ("shifts", "hours"),
    [
        ([(WEEKDAYS, "08:00", "12:00"), (WEEKDAYS[:4], "13:00", "16:30")], 7.5),
        ([(WEEKDAYS, "08:00", "14:00"), (WEEKDAYS, "12:00", "18:00")], 10),
        ([(["sun", "mon"], "22:00", "06:00")], 8),
        ([(["mon"], "08:00", "12:00"), (["tue"], "08:00", "14:00")], 6),
    ],
)
def test_a_workday_is_the_most_common_day(shifts, hours):
    weekly = [{"days": days, "from": first, "to": last} for days, first, last in shifts]
    made = from_data(model(schedules=[{"name": "S", "weekly": weekly}]))
    assert workday_seconds(made, made.schedules[0]) == hours * 3600


@pytest.mark.parametrize(
    ("written", "words", "meant"),
    [
        ("2 workdays", "Workdays need a schedule", "2 workdays"),
        ("uniform(3 d, 2 w)", "takes 3 of its workdays", "uniform(3 workdays, 10 workdays)"),
    ],
)
def test_an_activity_is_offered_the_schedule_of_its_staff(written, words, meant):
    made = office(activity("A", written, "Clerk"), resources=[{"name": "Clerk", "schedule": "Office"}])
    fixed = mended(made, words).by_name["A"]
    assert (fixed.duration, fixed.schedule) == (meant, "Office")


def test_days_in_a_service_level_with_a_schedule():
    made = office(service_levels=[{"name": "S", "of": "Out", "within": "3 d", "schedule": "Office"}])
    assert mended(made, "24 hours").by_name["S"].within == "3 workdays"


@pytest.mark.parametrize(
    ("made", "words"),
    [
        (office(source={"every": "1 workday", "schedule": "Office"}), "only in an activity, zone or service level"),
        (office(activity("A", "-1 workday", schedule="Office")), "cannot be negative"),
        (office(activity("A", "uniform(1 workday, 7 h)", schedule="Office")), "min must not be above max"),
        (office(source=booking(no_show=10)), "For 10%, write 0.1"),
        (office(source=booking(no_show=1)), "all are no-shows"),
        (office(source=booking(per_slot=0)), "room for 0"),
        (office(source=booking(every=0)), "more than 0"),
        (office(source=booking(offset="now()")), "booked ahead"),
        (office(source=booking(), variables={"appointment": 1}), "is a variable"),
        (office(source=booking(), until=500), "first opens at 540"),
        (office(source=booking(offset=100), until=600), "is at 640"),
    ],
)
def test_faults_are_named(made, words):
    [problem] = problems(made)
    assert words in problem.message


def test_the_time_unit_and_names_can_change():
    work = activity("A", "if(now() > appointment + 5, 1 workday, 30)", schedule="Office")
    made = office(work, source=booking(every=30, offset="uniform(-10, 5)"))
    changed = rename(in_unit(made, "hours"), made.by_name["Office"].id, "Open")
    booked = changed.by_name["In"].appointments
    assert (booked.schedule, booked.every, booked.offset) == ("Open", 0.5, "uniform(-10 min, 5 min)")
    assert changed.by_name["A"].duration == "if(now() > appointment + 5 min, 1 workday, 30 min)"
    assert problems(changed) == []


def test_the_load_of_appointments_that_take_workdays():
    """20 slots a day, each for 2 of whom 90% come, bring 36 half days of work."""
    staff = [{"name": "Clerk", "units": 20, "schedule": "Office"}]
    work = activity("A", "0.5 workdays", "Clerk", schedule="Office")
    [load] = expected_loads(office(work, source=booking(per_slot=2, no_show=0.1), resources=staff), Data()).values()
    assert load.share == pytest.approx(0.9)


def seated(*after, flows=(), **fields):
    steps = (block("enter_zone", "Sit", zone="Seats"), activity("A", 1, capacity=1, leaves_zone="Seats", **fields))
    return office(*steps, *after, flows=flows, zones=[{"name": "Seats"}])


def test_a_zone_ends_at_the_activity_that_leaves_it():
    made = seated(activity("B", 1))
    assert (problems(made), zone_members(made)) == ([], {"Seats": {"Sit", "A"}})


def test_those_who_give_up_must_still_leave_the_zone():
    mended(seated(max_wait=1, flows=[flow("A", "Out", "timeout")]), "without leaving the zone")


def test_a_second_exit_would_stop_the_run():
    mended(seated(block("exit_zone", "Go", zone="Seats")), "would stop the run")
