import pytest

from tests.exchange.bpmn.diagrams import outcome
from tests.exchange.bpmn.parameters.bpsim_files import arrivals, calendar, figures, of, read, said

DAILY = "RRULE:FREQ=DAILY"
DAY, NIGHT = calendar("Day", "0101T09", "0101T17", DAILY), calendar("Night", "0101T17", "0102T09", DAILY)
WORK = of("A", ProcessingTime=5, Selection="getResource('clerk', 1)")


def role(*names):
    return f"<s:StringParameter value='{names[0]}'/>" + "".join(f"</s:Role><s:Role>{role(name)}" for name in names[1:])


ROLES = of("clerk", Role=role("sign", "file")) + of("boss", Role=role("sign"))


@pytest.mark.parametrize(
    ("selection", "requests"),
    [
        ("bpsim:getResource('clerk', 2) | bpsim:getResource('boss', 1)", [("Clerk", 2), ("Boss", 1)]),
        ("orResource(getResource('boss', 1), getResource('clerk', 1))", [(("Boss", "Clerk"), 1)]),
        (
            "getResource('room',1) | orResource(getResource('clerk',1), getResource('boss',1))",
            [("Room", 1), (("Clerk", "Boss"), 1)],
        ),
        (
            "orResource(getResource('room',1) | getResource('clerk',1), getResource('room',1) | getResource('boss',1))",
            [("Room", 1), (("Clerk", "Boss"), 1)],
        ),
        ("getResourceByRoles('sign', 1)", [(("Clerk", "Boss"), 1)]),
        ("getResourceByRoles(['sign', 'file'], 2)", [("Clerk", 2)]),
        ("getResource('Boss', getProperty('size'))", [("Boss", "size")]),
        ("<StringParameter value='file'", [("Clerk", 1)]),
    ],
)
def test_selection(tmp_path, selection, requests):
    found = read(tmp_path, of("A", Selection=selection), ROLES).model.by_name["A"].resources
    assert [(each.any_of or each.resource, each.units) for each in found] == requests


def test_two_of_a_role_may_come_from_different_resources(tmp_path):
    work = of("A", ProcessingTime=5, Selection="getResourceByRoles('sign', 2)")
    resources = figures(tmp_path, arrivals(), work, ROLES)["resources"]
    assert (resources["Clerk"]["input"], resources["Boss"]["input"]) == (100, 100)


def test_alternatives_of_different_sizes_take_the_first_that_is_free(tmp_path):
    work = of("A", ProcessingTime=15, Selection="orResource(getResource('clerk', 2), getResource('boss', 1))")
    found = figures(tmp_path, arrivals(), work, of("clerk", Quantity=2, UnitCost=1))
    assert (found["cases"]["cycle_time"]["max"], found["resources"]["Boss"]["input"]) == (15, 50)
    assert found["cases"]["cost"]["max"] == 30


def test_a_selection_replaces_the_resource_of_its_performer_and_all_performers_are_needed(tmp_path):
    performers = "".join(
        f'<performer id="{key}s"><resourceRef>{key}</resourceRef></performer>' for key in ("boss", "room")
    )
    result = read(
        tmp_path, of("bosss", Selection="getResource('clerk', 1)"), written=f'<task id="A" name="A">{performers}</task>'
    )
    assert [each.resource for each in result.model.by_name["A"].resources] == ["Clerk", "Room"]
    assert [(each.name, each.units) for each in result.model.resources] == [("Clerk", 1), ("Room", 1)]


@pytest.mark.parametrize("selection", ["getResource('nobody', 1)", "getResourceByRoles('cook', 1)", "3 + 4"])
def test_a_selection_that_finds_nothing_is_listed(tmp_path, selection):
    assert 'Left out: Task "A": its Selection' in said(read(tmp_path, of("A", Selection=selection)))


def test_a_resource_need_not_be_declared(tmp_path):
    (desk,) = read(tmp_path, of("A", Selection="getResource('desk', 1)"), of("desk", Quantity=4)).model.resources
    assert (desk.name, desk.units) == ("desk", 4)


@pytest.mark.parametrize(
    ("given", "calendars", "unit_hours"),
    [
        ({"Quantity": {None: 0, "Day": 3}}, DAY, 3 * 56),
        ({"Quantity": {None: 1, "Day": 3}}, DAY, 3 * 56 + 112),
        ({"Quantity": {"Day": 3, "Night": 2}}, DAY + NIGHT, 3 * 56 + 2 * 112),
        ({"Quantity": {None: 2, "Day": 0}}, DAY, 2 * 112),
        ({"Quantity": 2, "Availability": {"Day": True}}, DAY, 2 * 56),
        ({"Quantity": 2, "Availability": {"Day": False}}, DAY, 2 * 112),
        ({"Availability": {None: False, "Day": True, "c": False}}, DAY + calendar("c", "0103T00", "0104T00"), 48),
        ({"Quantity": {"Day": 3, "c": 1}}, DAY + calendar("c", "0101T12", "0101T13", DAILY), 3 * 49 + 7),
        ({"Availability": {"c": True}}, calendar("c", "0101T09", "0101T17", f"{DAILY};COUNT=2"), 16),
        ({"Availability": {"c": True}}, calendar("c", "0101T09", "0101T17", f"{DAILY};UNTIL=20240103"), 24),
        ({"Availability": {"c": True}}, calendar("c", "0101T09", "0101T17", f"{DAILY};INTERVAL=2"), 32),
        ({"Availability": {"c": True}}, calendar("c", "0101T09", "0101T17", DAILY, "EXDATE:20240102T090000"), 48),
        ({"Availability": {"c": True}}, calendar("c", "0101T09", "0101T17", "RRULE:FREQ=WEEKLY;BYDAY=MO,\n FR"), 16),
        ({"Availability": {"c": True}}, calendar("c", "0101T00", "0106T00", "RRULE:FREQ=WEEKLY"), 120),
        ({"Availability": {"c": True}}, calendar("c", "0101T09", "0101T17", "RRULE:FREQ=MONTHLY;BYDAY=1TU"), 8),
        ({"Availability": False}, "", 0),
    ],
)
def test_units_by_calendar(tmp_path, given, calendars, unit_hours):
    result = read(tmp_path, arrivals(), WORK, of("clerk", **given), calendars)
    on_shift = outcome(result.model).statistics["resources"]["Clerk"]["on_shift"]
    assert on_shift["mean"] * 168 == pytest.approx(unit_hours)


def test_a_calendar_does_not_apply_before_its_first_date(tmp_path):
    start = '<s:Start><s:DateTimeParameter value="2024-01-01T00:00:00Z"/></s:Start>'
    staff = of("clerk", Quantity={None: 1, "c": 2}), calendar("c", "0106T00", "0107T00", DAILY)
    on_shift = figures(tmp_path, arrivals(), WORK, *staff, more=start)["resources"]["Clerk"]["on_shift"]
    assert on_shift["mean"] == pytest.approx(9 / 7)


def test_weekly_hours_become_a_weekly_schedule(tmp_path):
    office = calendar("Office", "0101T09", "0101T17", "RRULE:FREQ=WEEKLY;BYDAY=MO,TU")
    model = read(tmp_path, WORK, of("clerk", Quantity={"Office": 3}, UnitCost=0.5), office).model
    (clerk,), ((shift,),) = model.resources, [schedule.weekly for schedule in model.schedules]
    assert (clerk.units, clerk.cost_per_hour, clerk.schedule) == (3, 30, "Office")
    assert (shift.days, shift.from_, shift.to) == (("mon", "tue"), "09:00", "17:00")


@pytest.mark.parametrize(
    ("hours", "cause"),
    [("", "is not in the file"), (calendar("c", "0101T09", "0101T17", "RRULE:FREQ=SECONDLY"), "is not supported")],
)
def test_an_unusable_calendar_is_listed(tmp_path, hours, cause):
    assert cause in said(read(tmp_path, WORK, of("clerk", Quantity={"c": 3}), hours))


def test_a_time_by_calendar(tmp_path):
    work = of("A", ProcessingTime={None: 5, "Day": 7})
    cycle = figures(tmp_path, arrivals(144), work, DAY)["cases"]["cycle_time"]
    assert cycle["mean"] == pytest.approx(5 + 2 / 3)


@pytest.mark.parametrize(
    ("gaps", "count"),
    [
        ({"Day": 10}, 7 * 48),
        ({"Day": 10, "Night": 60}, 7 * 64),
        (
            {None: '<NegativeExponentialDistribution mean="6000"', "Day": '<NegativeExponentialDistribution mean="2"'},
            1680,
        ),
    ],
)
def test_arrivals_by_calendar(tmp_path, gaps, count):
    created = figures(tmp_path, of("start", InterTriggerTimer=gaps), DAY, NIGHT)["cases"]["created"]
    assert created == pytest.approx(count, rel=0.06)


@pytest.mark.parametrize(("given", "cycle_time"), [({}, 120), ({"Interruptible": True}, 120 + 960)])
def test_only_interruptible_work_stops_at_the_end_of_a_shift(tmp_path, given, cycle_time):
    work = of("A", ProcessingTime=120, Selection="getResource('clerk', 1)", **given)
    cases = figures(tmp_path, arrivals(1, 16 * 60), work, of("clerk", Quantity={"Day": 1}), DAY)["cases"]
    assert cases["cycle_time"]["mean"] == cycle_time


@pytest.mark.parametrize(("is_interruptible", "urgent"), [(True, 5), (False, 95)])
def test_work_of_higher_priority_interrupts_what_may_be_interrupted(tmp_path, is_interruptible, urgent):
    clerk = "getResource('clerk', 1)"
    given = (
        of("A", ProcessingTime=100, Selection=clerk, Interruptible=is_interruptible),
        of("B", ProcessingTime=5, Selection=clerk, Priority=1),
        of("start2", InterTriggerTimer=20, TriggerCount=1),
    )
    blocks = figures(tmp_path, arrivals(1), *given, ways="start>A>end; start2>B>end2")["blocks"]
    assert blocks["end2"]["cycle_time"]["mean"] == urgent
