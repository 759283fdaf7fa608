"""What the engine does to be quick with many blocks changes no result."""

import random

import pytest

from modeler.engine.errors import RunError
from tests.engine.models import activity, arrivals, block, end_times, figures, flow, model, results, sink, start
from tests.engine.pieces import events, hours, pool


def long_line(**fields):
    source = block("source", "In", every="exponential(1)", labels={"kind": 'discrete("a", 1, "b", 2)'})
    steps = [activity(f"Step {i}", "exponential(1.2)", f"R{i // 2}") for i in range(120)]
    resources = [pool(f"R{i}", 3) for i in range(60)]
    return model([source, *steps, sink()], resources=resources, run={"until": 330, "warmup": 30}, **fields)


@pytest.mark.parametrize(
    "fields",
    [{}, {"statistics_by": ["kind"]}, {"service_levels": [{"name": "Soon", "of": "Step 100", "within": 0.5}]}],
    ids=["plain", "broken down", "judged"],
)
def test_figures_kept_in_the_observation_buffer_are_those_that_a_charted_run_keeps_at_once(fields):
    with start(long_line(**fields)) as booked, start(long_line(**fields), charted=True) as charted:
        assert len(booked.context.registry.observations.tallies) > 100
        assert not len(charted.context.registry.observations.tallies)
        for until in (20, 250, None):
            booked.advance(until=until)
            charted.advance(until=until)
            assert booked.results() == charted.results()
        assert booked.results().statistics["blocks"]["Step 100"]["wait"]["count"] > 50


def test_durations_drawn_ahead_are_those_drawn_one_by_one():
    def timeline(duration):
        work = activity("Work", duration, capacity=1) | {"id": "work"}
        return end_times(model([arrivals(*range(200)), work, sink()]))

    drawn = "uniform(1, 2) * series(1, 3) + gamma(randint(1, 2), 1)"
    assert timeline(drawn) == timeline(f"{drawn} + 0 * now()")
    assert len(set(timeline(drawn))) == 200


@pytest.mark.parametrize("last", ["-1", "1 / 0"])
@pytest.mark.parametrize("before", [1, 2, 3, 4, 73, 74])
def test_a_duration_that_fails_stops_the_run_only_when_its_token_comes(before, last):
    work = activity("Work", f"series({'1, ' * before}{last})")
    assert len(end_times(model([arrivals(*range(before)), work, sink()]))) == before
    with pytest.raises(RunError, match=r"negative time|zero") as caught:
        results(model([arrivals(*range(before + 1)), work, sink()]))
    assert (caught.value.time, caught.value.token, caught.value.site.path) == (before, before + 1, ("duration",))


def test_a_duration_that_logs_is_not_drawn_ahead():
    with start(model([arrivals(0, 5), activity("Work", 'log("here")'), sink()])) as simulation:
        simulation.run()
        assert list(simulation.kernel.console) == [(0, "here"), (5, "here")]


def test_work_drawn_ahead_cannot_run_past_the_clock():
    data = model([arrivals(0, 0, 0), activity("Work", 6e10, capacity=1), sink()], time_unit="minutes")
    with pytest.raises(RunError, match="would never end") as caught:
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
