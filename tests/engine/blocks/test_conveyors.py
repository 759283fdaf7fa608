"""The Conveyor block against worked timelines. More are in cases/conveyors.json."""

import pytest

from modeler.engine.errors import RunError
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.model.problems import ModelError
from tests.engine.models import activity, arrivals, block, end_times, ends, figures, flow, model, results, sink, start


def belt(name="Belt", length=10, speed=1, item_length=2, **fields):
    return block("conveyor", name, length=length, speed=speed, item_length=item_length, **fields)


def machine(duration, name="Machine"):
    return activity(name, duration, capacity=1, queue_limit=0)


def test_moving_is_work_and_standing_is_blocked():
    data = model([arrivals(0, 0, 0), belt(), machine(5), sink()])
    # They get on at 0, 2 and 4, and off at 10, 15 and 20.
    assert figures(data, "cases.work.mean", "cases.blocked.mean") == [15, 5]
    own = ("wait.mean", "staytime.mean", "blocked.max", "occupied.max", "occupied.mean", "held")
    assert figures(data, *(f"blocks.Belt.{each}" for each in own)) == pytest.approx([2, 13, 6, 6, 78 / 25, 6 / 25])


def test_the_entrance_goes_by_priority_and_then_by_arrival():
    data = model([arrivals(0, 0.5, 1, 1.5, priority=[0, 0, 1, 1]), belt(), sink()])
    assert end_times(data) == [10, 16, 12, 14]


def test_a_short_item_does_not_pass_a_long_one_that_waits_for_room():
    data = model([arrivals(0, 0, 0, size=[6, 6, 1]), belt(item_length="size"), sink()])
    assert end_times(data) == [10, 20, 26]


def test_three_thirds_fit():
    data = model([arrivals(0, 0, 0), belt(length=2, item_length="2 / 3"), sink()])
    assert figures(data, "blocks.Belt.content.max") == [3]


def test_nobody_gets_on_in_the_instant_in_which_a_belt_stops():
    data = model([arrivals(0, 2, 12, priority=[0, 0, 9]), belt(accumulating=False), machine(5), sink()])
    assert figures(data, "blocks.Belt.wait.max") == [3]


def test_an_activity_before_it_keeps_its_token_until_that_can_get_on():
    data = model([arrivals(0, 0, 0), activity("Fill", 1, capacity=1, wait_for_output=True), belt(), sink()])
    assert end_times(data) == [11, 13, 15]
    assert figures(data, "blocks.Belt.waiting.max", "blocks.Fill.staytime.max") == [0, 5]


def test_it_gives_to_the_first_of_several_machines_that_is_free():
    data = model([arrivals(0, 0, 0), belt(), machine(9, "A"), sink("a")], ["Belt", machine(3, "B"), sink("b")])
    assert ends(data) == [[1, "a", 19], [2, "b", 15], [3, "b", 18]]


def test_a_token_that_meets_a_condition_waits_for_that_way():
    """A faulty part must not be shipped because the repair bench is busy."""
    ways = [flow("Belt", "Shipped"), flow("Belt", "Machine", when="faulty")]
    data = model([arrivals(0, 0, 0, faulty=[1, 1, 0]), belt()], [machine(9), sink()], [sink("Shipped")], flows=ways)
    assert ends(data) == [[1, "Out", 19], [2, "Out", 28], [3, "Shipped", 21]]
    assert "Machine" in reasons(data, 15)[2]


def test_a_token_keeps_the_way_that_it_drew_while_that_is_blocked():
    ways = [flow("Belt", "Machine", chance=1), flow("Belt", "Past", chance=1)]
    data = model([arrivals(*[0] * 400), belt()], [machine(50), sink()], [sink("Past")], flows=ways)
    assert 160 < figures(data, "blocks.Out.input")[0] < 240


def test_a_random_length_is_drawn_once_for_each_token():
    """Were it drawn at each test, tokens that wait before a full belt would come out short."""
    feeder = activity("Fill", capacity=1, wait_for_output=True)
    last = belt(item_length="discrete(1, 1, 9, 1)")
    blocked = model([arrivals(*[0] * 60), feeder, last, machine(3), sink()])
    assert end_times(blocked) == end_times(model([arrivals(*[0] * 60), last, machine(3), sink()]))


def test_only_the_wait_at_the_entrance_times_out():
    data = model([arrivals(0, 0, 0), belt(max_wait=3), sink()], [sink("Gone")], flows=[flow("Belt", "Gone", "timeout")])
    assert ends(data) == [[1, "Out", 10], [2, "Out", 12], [3, "Gone", 3]]


@pytest.mark.parametrize(("number", "times"), [(2, [20, 17, 30, 40]), (3, [20, 30, 17, 40])])
def test_those_behind_a_withdrawn_token_close_up(number, times):
    whom = f'filter(tokens_at("Belt"), n = {number})'
    data = model(
        [arrivals(0, 0, 0, 0, n=[1, 2, 3, 4]), belt(), machine(10), sink()],
        [arrivals(17, name="Inspector"), block("withdraw", "Pick", for_=whom), sink("Done")],
        flows=[flow("Belt", "Out", "timeout")],
    )
    assert end_times(data)[:4] == times
    with start(data) as simulation:
        simulation.advance(until=18)
        assert simulation.view.riders(simulation.context.blocks["Belt"], 18)[-1].front == 7


def test_a_pull_takes_only_from_the_entrance():
    taker = [arrivals(1, name="Taker"), block("pull", "Take", from_="Belt", all=True, then="release"), sink("Done")]
    data = model([arrivals(0, 0), belt(), sink()], taker, flows=[flow("Belt", "Out", "timeout")])
    assert end_times(data) == [10, 1, 1]


def test_its_ends_are_places():
    data = model(
        [arrivals(0), belt(from_="A", to="B"), block("transport", "Walk", to="A", speed=1), sink()],
        places=[{"name": "A", "at": [0, 0]}, {"name": "B", "at": [3, 4]}],
    )
    assert end_times(data) == [15]


@pytest.mark.parametrize(("size", "pace"), [(2, 2), (6, 10), (3, 10 / 3), ("series(6, 4)", 5), ("series(6, 5)", 10)])
def test_utilization_is_the_share_of_what_the_belt_could_carry(size, pace):
    def run(every):
        return model([block("source", "In", every=every), belt(item_length=size), sink()], run={"until": 2000})

    assert figures(run(pace / 2), "blocks.Belt.output", "blocks.Belt.utilization") == pytest.approx(
        [2000 / pace, 1], rel=0.01
    )
    assert figures(run(pace * 2), "blocks.Belt.utilization") == pytest.approx([0.5], rel=0.01)


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({"speed": 0}, "speed"),
        ({"speed": "none"}, "more than 0"),
        ({"speed": 1e-12}, "clock's range"),
        ({"length": 0}, "length"),
        ({"item_length": 11}, "longer than the belt"),
        ({"item_length": "discrete(1, 90, 12, 10)"}, "An item of 12 m"),
        ({"item_length": "uniform(1, 12)"}, "longer than the belt"),
    ],
)
def test_the_check_names_a_belt_that_cannot_run(fields, says):
    with pytest.raises(ModelError) as failure:
        results(model([arrivals(0), belt(**fields), sink()], variables={"none": 0}))
    assert 'Conveyor "Belt"' in str(failure.value)
    assert says in str(failure.value)


@pytest.mark.parametrize(("size", "says"), [(11, "is 11 long, and the belt only 10"), (-1, "negative")])
def test_a_label_that_is_no_fit_length_stops_the_run(size, says):
    with pytest.raises(RunError, match=f'Conveyor "Belt".*{says}'):
        results(model([arrivals(0, size=[size]), belt(item_length="size"), sink()]))


def reasons(data, time):
    with start(data) as simulation:
        simulation.advance(until=time)
        paused = simulation.paused()
        return {token.case: wait.cause for token in paused.tokens if (wait := why_waiting(paused, token))}


def test_each_token_is_told_why_it_waits():
    data = model([arrivals(0, 0, 0, 0), belt(length=4), machine(10), sink()])
    assert reasons(data, 1)[2] == "the token before it clears the entrance of Belt only at 2"
    assert 1 not in reasons(data, 1)
    found = reasons(data, 9)
    assert found[2].startswith("it is at the end of the belt, but Machine")
    assert found[3].startswith("it can only close up on Belt, whose first token cannot leave: Machine")
    assert found[4] == "Belt is full (4 of 4 m taken, and it needs 2)"


def test_a_stopped_belt_is_the_reason_for_those_on_it_and_before_it():
    found = reasons(model([arrivals(0, 2, 9, 13), belt(accumulating=False), machine(5), sink()]), 14)
    assert found[3].startswith("Belt stands still, as its first token cannot leave: Machine")
    assert found[4] == "Belt stands still until its first token can leave"


def test_a_loop_of_full_belts_is_reported_as_a_deadlock():
    data = model([arrivals(0, 0, 0, 0), belt("A", 4), belt("B", 4), "A"], run={"until": 100})
    assert any("deadlock" in each.lower() for each in results(data).warnings)
