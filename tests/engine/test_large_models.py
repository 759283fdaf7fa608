"""What the engine does to be quick with many blocks changes no result."""

import random

import pytest

from modeler.engine.errors import RunError
from tests.engine.models import activity, arrivals, block, end_times, figures, flow, model, results, sink, start
from tests.engine.pieces import events, hours, pool


@pytest.mark.parametrize("last", ["-1", "1 / 0"])
@pytest.mark.parametrize("before", [1, 4])
def test_a_duration_that_fails_stops_the_run_only_when_its_token_comes(before, last):
    work = activity("Work", f"series({'1, ' * before}{last})")
    assert len(end_times(model([arrivals(*range(before)), work, sink()]))) == before
    with pytest.raises(RunError, match=r"negative time|zero") as caught:
        results(model([arrivals(*range(before + 1)), work, sink()]))
    assert (caught.value.time, caught.value.token, caught.value.site.path) == (before, before + 1, ("duration",))


def test_a_duration_logs_when_its_work_starts():
    with start(model([arrivals(0, 5), activity("Work", 'log("here")'), sink()])) as simulation:
        simulation.run()
        assert list(simulation.kernel.console) == [(0, "here"), (5, "here")]


def test_work_cannot_run_past_the_clock():
    data = model([arrivals(0, 0, 0), activity("Work", 6e10, capacity=1), sink()], time_unit="minutes")
    with pytest.raises(RunError, match="past the range of the clock") as caught:
        results(data)
    assert caught.value.token == 3


def test_equal_requests_in_different_lanes_go_to_their_own_pools():
    data = model(
        [arrivals(0, 0), activity("Here", 4, "R", lane="North"), sink()],
        [arrivals(0, name="Other"), activity("There", 4, "R", lane="South"), "Out"],
        lanes=[{"name": "North"}, {"name": "South"}],
        resources=[pool(units=0, allocations=[{"lane": "North", "units": 1}, {"lane": "South", "units": 1}])],
    )
    assert figures(data, "blocks.Here.wait.max", "blocks.There.wait.max") == [4, 0]


@pytest.mark.parametrize("rule", ["FIFO", "LIFO"])
def test_when_many_pools_come_on_shift_the_most_urgent_and_then_the_earliest_of_their_firsts_starts(rule):
    draw, desks = random.Random(2), range(100)
    cases = [(case, draw.choice(desks), draw.randrange(3)) for case in range(1, 501)]
    source = arrivals(
        *(case / 100 for case, _, _ in cases),
        desk=[f"Desk {desk}" for _, desk, _ in cases],
        priority=[priority for _, _, priority in cases],
    )
    # Some desks share a stamp, so that they cannot be stood in for.
    steps = [activity(f"Desk {desk}", 1, f"R{desk}", *["Stamp"] * (desk % 8 == 0)) for desk in desks]
    data = model(
        [source, block("decide", "Route", go_to="desk")],
        [sink()],
        *([step, "Out"] for step in steps),
        flows=[flow("Route", step["name"]) for step in steps],
        resources=[*(pool(f"R{desk}", 3, schedule="S", queue=rule) for desk in desks), pool("Stamp", 99, queue=rule)],
        schedules=[hours((10, 20))],
        run={"until": 10},
    )
    sign = 1 if rule == "FIFO" else -1
    queues = [sorted((-priority, sign * case) for case, at, priority in cases if at == desk)[:3] for desk in desks]
    expected = []
    while any(queues):
        first = min(filter(None, queues), key=lambda queue: (queue[0][0], abs(queue[0][1])))
        expected.append(abs(first.pop(0)[1]))
    assert [case for _, case, _, time in events(data, "start") if time == 10] == expected
