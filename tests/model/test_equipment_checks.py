"""Fields for stops, blocking, shifts and materials that cannot apply."""

from itertools import islice

import pytest

from modeler.model.opening_times import opening_times
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, block, flow, model, sink
from tests.model.test_checks import IN, UNTIL, line, problems, shift

DAY = {"name": "Day", "cycle": 24, "periods": [{"from": 0, "to": 8}]}
KEPT = {"resource": "R", "keep_if_blocked": True}
MIN_RUN = {"by": "weight", "min_run": 2}
BOLT = [{"material": "Bolt"}]


def shop(*steps, shared=None, **resource):
    return line(*(steps or [activity("A", 1, "R")]), resources=[{"name": "R", **resource}], run=UNTIL, **(shared or {}))


def stopping(*steps, **stop):
    return shop(*steps, failures=[{"every": 10, "repair": 1, **stop}])


def on_shift(schedule=DAY, **resource):
    return shop(shared={"schedules": [schedule]}, schedule="Day", **resource)


def periods(*times, **fields):
    return DAY | {"periods": [{"from": start, "to": end, **fields} for start, end in times]}


def weekly(*shifts):
    return {"name": "Day", "weekly": list(shifts)}


def bolts(**fields):
    return {"materials": [{"name": "Bolt", "stock": 9, **fields}]}


def timed(**fields):
    return model([IN], [sink()], flows=[flow("In", "Out", duration=1, **fields)], resources=[{"name": "R"}])


def repaired(*requests, fitter=(), **shared):
    data = shop(failures=[{"every": 10, "repair": 1, "resources": list(requests)}], shared=shared)
    return data | {"resources": [*data["resources"], {"name": "F", **dict(fitter)}]}


def two_shifts(late, *steps):
    resources = [{"name": "R", "schedule": "Day"}, {"name": "S", "schedule": "Late"}]
    schedules = [DAY, late | {"name": "Late"}]
    return line(*(steps or [activity("A", 1, "R", "S")]), resources=resources, schedules=schedules, run={"until": 99})


GET, GIVE = block("acquire", "Get", resources=[{"resource": "R"}]), block("release", "Give")
TWO = {"resource": "F", "units": 2}

PROBLEMS = [
    (repaired(TWO), "error", 'needs 2 of "F", and can get at most 1', 0),
    (repaired({"resource": "F"}, {"resource": "F"}), "error", "could never start", 0),
    (repaired({"resource": "R"}), "error", "cannot do its own repair", 0),
    (repaired(TWO, fitter={"schedule": "Day"}, schedules=[periods((0, 4), (4, 8))]), "error", "at most 1", 0),
    (
        repaired({"resource": "F"}, fitter={"allocations": [{"lane": "L"}]}, lanes=[{"name": "L"}]),
        "error",
        "allocated to lanes",
        0,
    ),
    (stopping(GET, activity("A", 1), activity("B", 1), GIVE, in_progress="scrap"), "warning", "Nothing is scrapped", 3),
    (
        stopping(in_progress="finish") | model([IN, GET, activity("A", 1), "A"]),
        "warning",
        "waits for the release",
        1,
    ),
    (shop(late_breaks=True), "error", "there are no breaks", 1),
    (on_shift(periods((0, 12), (12, 24)), at_shift_end="stay", max_overtime=2), "warning", "round the clock", 1),
    (two_shifts(periods((8, 16))), "warning", '"R" and "S", whose shifts never overlap', 0),
    (two_shifts(periods((8, 16)), GET, activity("A", 1, "S"), GIVE), "warning", "never overlap", 0),
    (
        two_shifts(DAY | {"periods": [{"from": 0, "to": 8, "units": 0}, {"from": 8, "to": 9}]}),
        "warning",
        "is never done",
        0,
    ),
    (stopping(amount="weight"), "error", '"Counts" (basis) is "count"', 2),
    (on_shift(stay_while=True), "error", 'is "stay", and that is "suspend"', 2),
    (on_shift(max_overtime=5, at_shift_end="finish"), "error", 'is "stay", and that is "finish"', 2),
    (shop(at_shift_end="stay", max_overtime=5, shared={"schedules": [DAY]}), "error", "nobody stays on", 2),
    (shop(overtime_wage=5), "error", "no overtime to pay", 1),
    (shop(shared={"schedules": [periods((0, 4), (4, 8), handover=True)]}), "warning", "handover has no effect", 1),
    (on_shift(periods((0, 5), (4, 8))), "warning", 'Periods of "Day" overlap', 2),
    (on_shift(weekly(shift("sun", "22:00", "06:00"), shift("mon", "00:00", "09:00"))), "warning", "overlap", 2),
    (stopping(in_progress="scrap"), "error", 'flow from the "scrapped" outlet', 2),
    (
        stopping(activity("A", 1, "if(weight > 1, 'R', 'R')"), in_progress="scrap"),
        "error",
        'scrapped when "R" stops',
        2,
    ),
    (stopping(in_progress="scrap", basis="count"), "warning", "no work to scrap", 1),
    (stopping(planned=True, basis="clock", repair=10), "error", "never work again", 0),
    (stopping(basis="count", first=-1), "error", "must be 0 or more", 0),
    (stopping(basis="count", amount="wieght"), "error", 'Did you mean "weight"', 0),
    (stopping(resources=[{"resource": "R", "units": "weight"}]), "error", "not worked out for a token", 0),
    (shop(activity("A", 1, KEPT), activity("B")), "error", "does not wait for output", 2),
    (timed(resources=[KEPT]), "error", "Only an activity's own", 1),
    (shop(block("acquire", "Get", resources=[KEPT]), block("release", "Give")), "error", "activity's own", 1),
    (repaired(KEPT | {"resource": "F"}), "error", "own resources", 1),
    (shop(activity("A", 1, capacity=1, setup={"by": 1, "resources": [KEPT]})), "error", "can be kept", 1),
    (shop(activity("A", 1, KEPT, wait_for_output=True), activity("B", 1, "R")), "warning", '"B" needs', 1),
    (
        shop(activity("A", 1, capacity=1, setup=MIN_RUN, collect={"type": "gate", "open": True})),
        "error",
        "a capacity and a gate",
        1,
    ),
    (shop(activity("A", 1, "R", setup=MIN_RUN), enforce_order=True), "error", 'enforced order of "R"', 2),
    (
        shop(activity("A", 1, "R", setup=MIN_RUN, consumes=BOLT), shared=bolts(enforce_order=True)),
        "error",
        'enforced order of "Bolt"',
        2,
    ),
    (
        shop(activity("A", 1, "R", consumes=BOLT), shared=bolts(enforce_order=True, queue="lifo"), enforce_order=True),
        "error",
        "block each other",
        0,
    ),
    (shop(activity("A", 1, consumes=BOLT, queue="lifo"), shared=bolts()), "warning", 'wait only for "Bolt"', 1),
    (shop(shared=bolts(queue="ORDER BY previous")), "error", "exists only in", 0),
]


@pytest.mark.parametrize(("data", "severity", "says", "choices"), PROBLEMS, ids=[each[2] for each in PROBLEMS])
def test_the_problem_names_its_element_and_each_choice_mends_it(data, severity, says, choices):
    (problem,) = problems(data)
    assert says in problem.message
    assert (problem.severity, bool(problem.element), len(problem.fixes)) == (severity, True, choices)
    assert [problems(fix.apply(from_data(data))) for fix in problem.fixes] == [[]] * choices


@pytest.mark.parametrize(
    "data",
    [
        stopping(basis="count", amount="weight", every=1e12, first=0),
        repaired(TWO, fitter={"schedule": "Day"}, schedules=[periods((0, 4), (2, 8), units=1)]),
        repaired(TWO, fitter={"units": "n + 1"}, variables={"n": 1}),
        repaired({"any_of": ["R", "F"]}),
        two_shifts(periods((7, 16))),
        two_shifts(periods((8, 16)) | {"cycle": 25}),
        two_shifts(periods((8, 16)), activity("A", 1, {"any_of": ["R", "S"]})),
        two_shifts(periods((8, 16)), GET, activity("A", 1), GIVE, activity("B", 1, "S")),
        stopping(basis="count", every="normal(100, 1)"),
        stopping(basis="clock", repair=10),
        stopping(basis="clock", planned=True, repair="exponential(20)"),
        stopping(activity("A", 1, "R", suspendable=False), in_progress="scrap"),
        stopping(block("acquire", "Get", resources=[{"resource": "R"}]), block("release", "Go"), in_progress="scrap"),
        on_shift(at_shift_end="stay", stay_while=True, max_overtime=2, overtime_wage=3),
        shop(
            shared={"schedules": [DAY], "lanes": [{"name": "L"}]},
            at_shift_end="stay",
            allocations=[{"lane": "L", "schedule": "Day"}],
        ),
        on_shift(periods((0, 5), (4, 8), units=1, handover=True)),
        on_shift(periods((0, 5), (4, 8)), category="machine"),
        on_shift(periods((0, "0.1 + 0.2"), (0.3, 8))),
        shop(activity("A", 1, KEPT, wait_for_output=True), activity("B")),
        shop(activity("A", 1, KEPT | {"keep_if_blocked": False})),
        shop(activity("A", 1, "R", setup=MIN_RUN, collect={"type": "batch", "size": 1})),
        shop(activity("A", 1, consumes=BOLT, queue="lifo"), shared=bolts(queue="lifo")),
    ],
)
def test_no_problem(data):
    assert problems(data) == []


def test_work_on_a_remembered_unit_can_be_scrapped_too():
    steps = activity("A", 1, {"resource": "R", "as": "u"}, suspendable=False), activity("B", 1, {"same_as": "u"})
    assert [problem.element for problem in problems(stopping(*steps, in_progress="scrap"))] == ['Activity "B"']


@pytest.mark.parametrize(
    ("schedule", "hours"),
    [
        (periods((0, 10), (2, 4), (6, 12), (14, 15)), [(0, 12), (14, 15), (24, 36)]),
        (weekly(shift("sun", "22:00", "08:00"), shift("mon tue", "02:00", "04:00")), [(0, 8), (26, 28), (166, 176)]),
    ],
)
def test_a_schedule_is_open_when_any_period_is(schedule, hours):
    loaded = from_data(line(schedules=[schedule], time_unit="hours"))
    assert list(islice(opening_times(loaded, "Day"), 3)) == [pytest.approx(stretch) for stretch in hours]
