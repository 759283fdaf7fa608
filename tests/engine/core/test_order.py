"""What goes first within one instant."""

import pytest

from modeler.engine.simulation import Status
from tests.engine.models import activity, arrivals, block, end_times, ends, figures, flow, model, results, sink, start
from tests.engine.pieces import acquire, assign, collect, end_order, enter, events, hours, leave, pool, portions


def test_a_delivery_comes_before_finished_work_and_that_before_an_arrival():
    def notes(name):
        return assign(name, seen=f'seen * 100 + {10 if name == "Finished" else 20} + stock("M")')

    data = model(
        [arrivals(5, name="New"), notes("Arrived"), sink()],
        [arrivals(0), activity("Work", 5), notes("Finished"), "Out"],
        materials=[{"name": "M", "regular": {"every": 5, "quantity": 1}}],
        variables={"seen": 0},
        run={"until": 5},
    )
    assert figures(data, "variables.seen.current") == [1121]


def test_ties_go_in_the_order_in_which_they_became_active():
    assert end_order(model([arrivals(0, 1, 2, t=[5, 4, 3]), activity("Work", "t"), sink()])) == [1, 2, 3]


def test_a_shift_change_comes_before_an_urgent_arrival():
    data = model(
        [arrivals(5) | {"priority": 9}, activity("Work", 1, "R"), sink()],
        resources=[pool(schedule="S", at_shift_end="finish")],
        schedules=[hours((0, 5), cycle=10)],
        run={"until": 20},
    )
    assert end_times(data) == [11]


def test_a_token_that_finishes_queues_behind_those_that_were_waiting():
    steps = [arrivals(0, 0), activity("First", 2, "R"), activity("Second", 1, "R", priority=9), sink()]
    assert end_times(model(steps, resources=[pool()])) == [5, 6]


def test_the_next_in_the_input_queue_competes_for_the_freed_resource():
    data = model(
        [arrivals(0, 0), activity("Urgent", 2, "R", capacity=1, priority=1), sink()],
        [arrivals(1, name="Other"), activity("Plain", 1, "R"), "Out"],
        resources=[pool()],
    )
    assert end_times(data) == [2, 4, 5]


def test_zones_are_tested_before_gates_and_each_in_file_order():
    data = model(
        [arrivals(0, name="A"), collect("gate", "Later", open="n"), sink()],
        [arrivals(1, name="B"), enter("Second", "Y"), leave("Off", "Y"), "Out"],
        [arrivals(2, name="C"), enter(), leave(), "Out"],
        [arrivals(3, name="D"), assign(n=1), "Out"],
        zones=[{"name": "Z", "max_content": "n"}, {"name": "Y", "max_content": "n"}],
        variables={"n": 0},
    )
    assert end_order(data) == [4, 3, 2, 1]


def test_a_value_that_changes_for_a_moment_lets_tokens_through():
    data = model(
        [arrivals(0, 0), collect("gate", open="go"), sink()],
        [arrivals(3, name="Pulse"), assign("On", go=1), assign("Off", go=0), "Out"],
        variables={"go": 0},
    )
    assert end_times(data) == [3, 3, 3]


@pytest.mark.parametrize("kind", ["zone", "resource"])
def test_a_token_that_leaves_and_comes_straight_back_has_lost_its_turn(kind):
    take, give = (enter, leave) if kind == "zone" else (lambda x: acquire(x, "R"), lambda x: block("release", x))
    steps = [take("Take"), activity("A", 2), give("Give"), take("Retake"), activity("B", 1), give("Regive")]
    data = model([arrivals(0, 0), *steps, sink()], zones=[{"name": "Z", "max_content": 1}], resources=[pool()])
    assert end_times(data) == [5, 6]


def test_work_of_no_length_is_an_activation_but_timers_and_shift_changes_are_not():
    data = model(
        [arrivals(0, 0), activity("Work", 0), collect("gate", open=False) | {"max_wait": 1}, sink()],
        flows=[flow("Gate", "Out", "timeout")],
        resources=[pool(schedule="S")],
        schedules=[hours((0, 1), cycle=2)],
        run={"until": 9},
    )
    assert results(data).activations == 4


def test_a_cancelled_timer_does_not_lengthen_the_run():
    steps = [arrivals(0, 0), activity("Work", 1, capacity=1, max_wait=50), sink()]
    assert results(model(steps, flows=[flow("Work", "Out", "timeout")])).end_time == 2


def test_a_live_queue_key_is_read_at_each_test():
    steps = [
        arrivals(0, 1, 8, rate=[1, 1, 5]),
        activity("Work", 10, capacity=1, queue="ORDER BY rate * token.age DESC"),
    ]
    assert end_times(model([*steps, sink()])) == [10, 30, 20]


def test_later_sort_keys_and_then_arrival_break_ties():
    source = arrivals(0, 1, 1, 1, 1, a=list("zbabb"), n=[0, 1, 0, 2, 1])
    assert end_order(model([source, activity("W", 2, capacity=1, queue="ORDER BY a, n DESC"), sink()])) == [
        1,
        3,
        4,
        2,
        5,
    ]


@pytest.mark.parametrize(("priority", "wanted"), [(0, [10, 20, 30]), (1, [10, 30, 20])])
def test_between_blocked_activities_priority_goes_first_and_then_the_longer_blocked(priority, wanted):
    data = model(
        [arrivals(0), activity("Next", 10, capacity=1, queue_limit=0), sink()],
        [arrivals(2, name="B in"), activity("B", 3, wait_for_output=True, priority=priority), "Next"],
        [arrivals(1, name="A in"), activity("A", 3, wait_for_output=True), "Next"],
        flows=[flow("Next", "Out", "full")],
    )
    assert end_times(data) == wanted


def test_a_blocked_token_keeps_its_place_but_not_its_resources():
    first = activity("First", 1, "R", capacity=1, wait_for_output=True, wait_as="inactive")
    data = model([arrivals(0, 0), first, activity("Next", 5, capacity=1, queue_limit=0), sink()], resources=[pool()])
    assert end_times(data) == [6, 11]
    assert figures(data, "resources.R.staytime.max", "cases.inactive.max", "cases.transaction_time.max") == [1, 5, 6]


def test_a_token_that_can_preempt_is_not_turned_away():
    source = arrivals(0, 1, 2, priority=[0, 0, 1], preempt=[0, 0, 1])
    data = model(
        [source, activity("Work", 5, "R", queue_limit=0), sink()],
        [sink("Lost")],
        flows=[flow("Work", "Lost", "full")],
        resources=[pool()],
    )
    assert ends(data) == [[1, "Out", 10], [2, "Lost", 1], [3, "Out", 7]]
    assert figures(data, "blocks.Work.input", "blocks.Work.output", "blocks.Work.wait.count") == [3, 3, 2]


def test_products_and_units_are_both_there_before_anyone_is_tested():
    data = model(
        [arrivals(0), activity("Make", 3, "R", produces=portions()), sink()],
        [arrivals(1, name="A"), activity("Plain", 5, "R"), "Out"],
        [arrivals(2, name="B"), activity("Urgent", 1, "R", consumes=portions(), priority=1), "Out"],
        resources=[pool()],
        materials=[{"name": "M"}],
    )
    assert end_times(data) == [3, 9, 4]


def test_a_duration_is_worked_out_when_work_starts():
    assert end_times(model([arrivals(1, 1), activity("Work", "now()", "R"), sink()], resources=[pool()])) == [2, 4]


def test_the_events_of_preempted_work():
    steps = [arrivals(0, 1, priority=[0, 1], preempt=[0, 1]), activity("Work", 2, "R"), sink()]
    noted = events(model(steps, resources=[pool()]), "create", "start", "suspend", "resume", "finish", "end")
    assert "; ".join(f"{time:g} {event} {case}" for event, case, _, time in noted) == (
        "0 create 1; 0 start 1; 1 create 2; 1 suspend 1; 1 start 2; "
        "3 finish 2; 3 resume 1; 3 end 2; 4 finish 1; 4 end 1"
    )


def test_rows_with_the_same_time_arrive_by_priority_in_and_between_sources():
    rows = arrivals(0, 0, 0, priority=[1, 5, 3], d=[1, 10, 100])
    other = arrivals(0, name="Other", d=[1000]) | {"priority": 4}
    data = model([rows, activity("Work", "d", capacity=1), sink()], [other, "Work"])
    assert sorted(end_times(data)) == [10, 1010, 1110, 1111]


def test_a_slice_is_bound_by_time_however_many_steps_it_may_take():
    with start(model([block("source", "In", every=1), sink()], run={"until": 1e9})) as simulation:
        assert (simulation.advance(seconds=0), simulation.view.steps) == (Status.BUSY, 1)


def test_those_who_give_up_are_not_done():
    work = activity("Work", 10, capacity=1, max_wait=1, queue_limit=1)
    data = model([arrivals(0, 0, 0), work, sink()], flows=[flow("Work", "Out", "timeout"), flow("Work", "Out", "full")])
    with start(data) as simulation:
        simulation.finish()
        assert simulation.view.counts_at(simulation.view.block("Work")) == (0, 0, 1)
