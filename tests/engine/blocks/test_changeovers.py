"""Changeovers on a resource, minimum runs, and machines that are blocked."""

import pytest

from tests.engine.models import activity, arrivals, block, end_times, ends, figures, model, sink
from tests.engine.pieces import acquire, hours, need, pool


def paint(*needs, setup=(), **fields):
    return activity("Paint", 1, *needs, setup={"by": "colour", "duration": 5, **dict(setup)}, **fields)


def jobs(colours, *steps, times=None, resources=(), **fields):
    source = arrivals(*times or [0] * len(colours), colour=list(colours))
    return model([source, *steps, sink()], resources=list(resources) or [pool("M")], **fields)


def breaking(first, repair, units=1, **fields):
    return pool("M", units, failures=[{"every": 1000, "first": first, "repair": repair, **fields}])


@pytest.mark.parametrize("in_progress", ["wait", "move"])
def test_a_changeover_pauses_at_a_breakdown(in_progress):
    data = jobs("r", paint("M"), resources=[breaking(2, 10, in_progress=in_progress)], run={"until": 20})
    assert end_times(data) == [16]
    paths = "resources.M.states.setup", "cases.work.mean", "cases.resource_wait.mean", "blocks.Paint.changeover.count"
    assert figures(data, *paths) == [5 / 20, 6, 10, 1]


def test_a_changeover_that_may_not_be_paused_puts_the_breakdown_off():
    data = jobs("r", paint("M", setup={"suspendable": False}), resources=[breaking(2, 10)], run={"until": 20})
    assert (end_times(data), figures(data, "resources.M.states.setup")) == ([16], [5 / 20])
    data["run"]["until"] = 5
    assert figures(data, "resources.M.down_time") == [0]


def test_work_that_moves_to_another_machine_needs_it_set_up():
    machines = breaking(5.5, 100, 2, in_progress="move")
    assert end_times(jobs("r", paint("M"), resources=[machines], run={"until": 50})) == [11]


def test_preempted_work_needs_its_machine_changed_back():
    source = arrivals(0, 5.5, colour=["r", "b"], priority=[0, 1], preempt=[0, 1])
    assert end_times(model([source, paint("M"), sink()], resources=[pool("M")])) == [17, 11.5]


def test_the_setter_is_free_while_the_changeover_is_paused_and_the_machine_waits_for_the_setter():
    data = model(
        [arrivals(0, colour=["r"]), paint("M", setup={"resources": [need("Setter")]}), sink()],
        [arrivals(3, name="Calls"), activity("Call", 9, "Setter"), "Out"],
        resources=[pool("M", schedule="S"), pool("Setter")],
        schedules=[hours((0, 2), (10, 18))],
        run={"until": 20},
    )
    assert end_times(data) == [16, 12]
    assert figures(data, "resources.M.states.waiting", "resources.Setter.states.setup") == [2 / 10, 5 / 20]


def test_an_acquired_machine_can_be_set_up():
    steps = acquire("Get", "M"), paint(setup={"on": "M"}), block("release", "Release")
    assert end_times(jobs("rrb", *steps)) == [6, 7, 13]


def test_naming_one_alternative_sets_up_whichever_is_taken():
    work = paint("Operator", {"any_of": ["M", "N"]}, setup={"on": "M"})
    assert end_times(jobs("rb", work, resources=[pool("Operator", 2), pool("M"), pool("N")])) == [6, 6]


@pytest.mark.parametrize(
    "work",
    [
        paint("M", setup={"min_run": 2}),
        paint("Operator", "M", setup={"min_run": 2, "on": "M"}),
        paint("M", setup={"min_run": 2, "on": "M"}, capacity=1),
        paint(setup={"min_run": 2}, capacity=1),
    ],
)
def test_a_minimum_run_is_kept_only_while_its_kind_waits(work):
    data = jobs("rbrrg", work, resources=[pool("Operator"), pool("M")])
    assert end_times(data) == [6, 13, 7, 19, 25]


def line(first, *second, **fields):
    work = activity("First", 1, *first, wait_for_output=True, **fields)
    return [arrivals(0, 0, 0), work, activity("Second", 10, *second, queue_limit=0), sink()]


def test_an_operator_whom_the_next_activity_needs_is_not_kept():
    resources = [pool("M"), pool("N"), pool("Operator", 2)]
    data = model(line(["M", "Operator"], "N", "Operator"), resources=resources)
    assert figures(data, "resources.M.states.blocked", "resources.Operator.states.blocked") == [18 / 31, 0]


@pytest.mark.parametrize(("keep", "capacity", "blocked"), [(False, None, 0), (None, 1, 0), (True, 1, 18 / 31)])
def test_keeping_when_blocked_can_be_chosen(keep, capacity, blocked):
    data = model(line([need("M", keep_if_blocked=keep)], "N", capacity=capacity), resources=[pool("M"), pool("N")])
    assert figures(data, "resources.M.states.blocked") == [blocked]


def test_a_blocked_machine_does_not_wear_and_is_not_on_overtime():
    machine = breaking(3.5, 1) | {"schedule": "S", "at_shift_end": "finish"}
    data = model(
        line(["M"], "N"), resources=[machine, pool("N")], schedules=[hours((0, 5), (8, 50))], run={"until": 50}
    )
    assert figures(data, "resources.M.breakdowns", "resources.M.overtime", "cases.finished") == [0, 0, 3]


def test_the_operator_of_a_blocked_machine_is_free():
    resources = [pool("M", category="machine"), pool("N"), pool("Operator", category="people")]
    data = model(line(["M", "Operator"], "N"), resources=resources)
    assert figures(data, "resources.M.states.blocked", "resources.Operator.states.blocked") == [18 / 31, 0]


@pytest.mark.parametrize(
    ("duration", "ends"),
    [('lookup("Times", previous, colour)', [9, 12]), ('lookup("Times", colour, previous)', [4, 13])],
)
def test_a_table_gives_its_longest_changeover_for_a_machine_that_is_set_up_for_nothing(duration, ends):
    rows = [["red", 0, 2, 3], ["blue", 8, 0, 4], ["grey", 5, 6, 0]]
    table = {"name": "Times", "columns": ["From", "red", "blue", "grey"], "rows": rows}
    assert end_times(jobs(["red", "blue"], paint(capacity=1, setup={"duration": duration}), tables=[table])) == ends


def test_the_queue_of_an_acquired_machine_can_avoid_changeovers():
    setup = {"by": "kind", "duration": 10, "on": "M"}
    take = block("acquire", "Take", resources=[{"resource": "M"}])
    steps = [take, activity("Load", 1, setup=setup), block("release", "Free")]
    machine = {"name": "M", "queue": "ORDER BY kind = previous DESC"}
    data = model([arrivals(0, 1, 2, kind=["a", "b", "a"]), *steps, sink()], resources=[machine])
    assert ends(data) == [[1, "Out", 11], [2, "Out", 23], [3, "Out", 12]]
