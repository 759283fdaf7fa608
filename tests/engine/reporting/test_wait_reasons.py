"""Why a token waits, and the warnings about those that wait for ever."""

from typing import get_args

import pytest

from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.reporting.waits import Kind
from tests.engine.models import activity, arrivals, block, flow, model, results, sink, start
from tests.engine.pieces import acquire, assign, collect, enter, hours, leave, need, pool, portions, split, weighed


def queue(*steps, w=(6, 6, 1), **fields):
    source = arrivals(0, 1, 2, w=w)
    return model([source, *steps, sink()], **{"schedules": [hours((8, 50))], "run": {"until": 99}} | fields)


def zoned(zone):
    return queue(enter(), activity("Stay", 10), leave(), zones=[zone])


def served(*needs, work=(), **resource):
    return queue(activity("Work", 10, *needs, **dict(work)), resources=[pool(**resource), pool("Other")])


WAITS = [
    (
        zoned({"name": "Z", "max_content": 1}),
        (3, "max_content", {"would_be": 2, "limit": 1}),
        "Z would hold 2, max content 1; held by token 1; 2nd in the queue",
    ),
    (
        zoned(weighed(10)),
        (2, "constraint", {"would_be": 13, "limit": 10, "required": 6}),
        "Load of All in Z would be 13, limit 10; held by tokens 1 and 3",
    ),
    (zoned(weighed(10, custom_check="w < 5")), (1, "custom_check", {}), "the custom check of Z is false: w < 5"),
    (
        zoned(weighed(10, enforce_order=True)),
        (3, "order", {}),
        "it would fit, but Z enforces the order of its queue; first is token 2; 2nd in the queue",
    ),
    (
        served(need("R", "w"), units=10, enforce_order=True),
        (3, "order", {"needs": 1, "free": 4}),
        "R has enough free, but enforces the order of its queue; first is token 2; 2nd in the queue",
    ),
    (
        served(work={"capacity": 2}),
        (3, "capacity", {"capacity": 2, "occupied": 2}),
        "Work has 2 places and none is free; held by tokens 1 and 2",
    ),
    (queue(collect("batch", size=3, by="w")), (1, "collection", {"has": 2, "needs": 3}), "the batch for 6 has 2 of 3"),
    (
        model([arrivals(0), split(), collect("join"), sink()], ["Split", activity("Slow", 9), "Join"]),
        (1, "collection", {"has": 1, "needs": 2}),
        "the join has 1 of 2; it waits for token 2",
    ),
    (
        model([arrivals(0), collect("join", by="flows"), sink()], [arrivals(9, name="Parts"), "Join"]),
        (1, "collection", {"has": 1, "needs": 2}),
        "the join has no token from Parts",
    ),
    (queue(collect("gate", "Door", open="w < 5")), (1, "gate", {}), "the gate of Door is shut until w < 5"),
    (
        queue(collect("gate", "Door", schedule="S")),
        (1, "gate", {"opens": 8}),
        "the gate of Door is shut until S opens, at 8",
    ),
    (
        queue(activity("First", 1, wait_for_output=True), activity("Next", 9, capacity=1, queue_limit=1)),
        (3, "output", {"waiting": 1, "limit": 1}),
        "it has finished, but Next is full (1 waiting, limit 1); held by token 1",
    ),
    (
        served(need("R", "w"), units=10),
        (2, "resource", {"needs": 6, "free": 3, "units": 10, "down": 0}),
        "needs 6 R, 3 of 10 free; held by tokens 1 and 3",
    ),
    (
        served({"any_of": ["R", "Other"]}),
        (3, "resource", {"needs": 1, "free": 0, "units": 1, "down": 0}),
        "needs 1 R, 0 of 1 free or needs 1 Other, 0 of 1 free; held by tokens 1 and 2",
    ),
    (
        served("R", work={"priority": "-w", "preempt": True}),
        (1, "resource", {"needs": 1, "free": 0, "units": 1, "down": 0, "work_left": 8}),
        "suspended with 8 minutes of work left; needs 1 R, 0 of 1 free; held by token 3",
    ),
    (served("R", schedule="S"), (1, "shift", {"opens": 8}), "needs 1 R, which is off shift until S opens, at 8"),
    (
        served("R", failures=[{"every": 3, "repair": 9}]),
        (1, "breakdown", {"work_left": 7}),
        "suspended with 7 minutes of work left; it holds unit 1 of R, which is down",
    ),
    (
        served("R", failures=[{"every": 3, "repair": 9, "planned": True}]),
        (1, "breakdown", {"work_left": 7}),
        "suspended with 7 minutes of work left; it holds unit 1 of R, which is in maintenance",
    ),
    (
        served("R", failures=[{"every": 3, "repair": 9, "in_progress": "move"}]),
        (1, "breakdown", {"needs": 1, "free": 0, "units": 1, "down": 1, "work_left": 7}),
        "suspended with 7 minutes of work left; needs 1 R, 0 of 1 free, 1 down",
    ),
    (
        queue(
            activity("Use", consumes=portions("w")),
            materials=[{"name": "M", "stock": 5, "reorder_at": 0, "order_quantity": 20, "lead_time": 9}],
        ),
        (1, "material", {"needs": 6, "free": 4, "on_order": 20}),
        "needs 6 M, 4 in stock, 20 on order",
    ),
    (
        queue(activity("Make", produces=portions("w")), materials=[{"name": "M", "capacity": 10}]),
        (2, "storage", {"needs": 6, "free": 3}),
        "needs room for 6 M, and there is room for 3",
    ),
    (
        served(work={"capacity": 1, "setup": {"by": "w", "duration": 9}}),
        (1, "changeover", {}),
        "Work is being set up for 6",
    ),
    (served(work={"schedule": "S"}), (1, "schedule", {"opens": 8}), "its time doesn't run until S opens, at 8"),
    (
        queue(block("receive", "Wait", message="Reply"), block("send", "Answer", message="Reply")),
        (1, "message", {}),
        'it waits for the message "Reply" from Answer',
    ),
    (queue(block("store", "Shelf")), (1, "store", {}), "it lies in Shelf until a Pull block takes it"),
    (
        model(
            [arrivals(0, w=[6]), block("pull", "Pick", from_="Shelf", where="w = puller.w", max=2), sink()],
            [arrivals(1, 2, name="Parts", w=[6, 1]), block("store", "Shelf")],
        ),
        (1, "pull", {"has": 1, "needs": 2}),
        "wants 2 with w = 6; Shelf has 1",
    ),
    (
        queue(block("conveyor", "Belt", length=40, speed=1, item_length=8)),
        (2, "conveyor", {"clear_at": 8}),
        "the token before it clears the entrance of Belt only at 8",
    ),
    (
        queue(
            activity("Work", 10, "R", place="Ward"),
            resources=[pool(speed=2, home="Office")],
            places=[{"name": "Office", "at": [0, 0]}, {"name": "Ward", "at": [12, 16]}],
        ),
        (1, "travel", {"arrives": 10}),
        "it waits at Ward for R from Office, due at 10",
    ),
]


def wait_of(simulation, number):
    paused = simulation.paused()
    return why_waiting(paused, next(token for token in paused.tokens if token.id == number))


@pytest.mark.parametrize(("data", "about", "text"), WAITS, ids=[about[1] for _, about, _ in WAITS])
def test_the_explanation_at_time_5(data, about, text):
    number, kind, figures = about
    with start(data) as simulation:
        simulation.advance(until=5)
        wait = wait_of(simulation, number)
        assert (wait.kind, wait.figures, str(wait)) == (kind, figures, text)
        assert wait.suspended == ("work_left" in figures)
        assert all(name in wait.cause for name in wait.elements)


def test_every_kind_of_wait_is_explained_above():
    assert {about[1] for _, about, _ in WAITS} == set(get_args(Kind)) - {"ready"}


def test_a_token_is_ready_between_a_change_and_its_test_and_at_work_does_not_wait():
    kinds = []
    with start(served("R")) as simulation:
        simulation.advance(until=5)
        while wait := wait_of(simulation, 2):
            kinds.append(wait.kind)
            simulation.advance(1)
        assert (kinds[0], kinds[-1], simulation.time) == ("resource", "ready", 10)


def crossing(*more, take=acquire, **fields):
    chains = [
        [
            arrivals(0, name=f"In {a}"),
            take(f"Take {a}", a),
            activity(f"Use {a}", 1),
            take(f"Add {b}", b),
            sink(f"Out {a}"),
        ]
        for a, b in (("Crane", "Dock"), ("Dock", "Crane"))
    ]
    shared = {"resources": [pool("Crane"), pool("Dock")]} if take is acquire else {}
    return model(*chains, *more, **shared, **fields)


def test_a_deadlock_is_named_although_the_rest_of_the_run_is_cut_off():
    busy = [block("source", "Flow", every=1), activity("Slow", 5, capacity=1), sink()]
    text = " ".join(each for each in results(crossing(busy, run={"until": 20})).warnings if "growing" not in each)
    assert all(word in text for word in ("Crane", "Dock", "Add Dock", "Add Crane"))
    assert "deadlock" in text.lower()
    assert "Slow" not in text


def warnings_at_the_end(data):
    """Without what running the open cases out adds."""
    with start(data) as simulation:
        simulation.finish()
        return simulation.warnings()


def test_zones_can_deadlock():
    zones = [{"name": name, "max_content": 1} for name in ("Crane", "Dock")]
    assert "deadlock" in " ".join(results(crossing(take=enter, zones=zones)).warnings).lower()


def test_a_circular_wait_that_a_timer_will_break_is_no_deadlock():
    data = crossing(run={"until": 20}, flows=[flow("Add Dock", "Out Crane", "timeout")])
    data["blocks"][3]["max_wait"] = 50
    assert results(data).warnings == []


def test_a_copy_that_needs_what_its_waiting_parent_holds_is_a_deadlock():
    steps = [arrivals(0), acquire("Take", "R"), split(), collect("join"), block("release", "Give"), sink()]
    data = model(steps, ["Split", activity("Work", 1, "R"), "Join"], resources=[pool()])
    assert "deadlock" in " ".join(results(data).warnings).lower()


def test_a_run_that_is_cut_off_does_not_warn_of_a_gate_that_may_still_open():
    steps = [arrivals(0), collect("gate", "Door", open="go"), sink()]
    opener = [arrivals(50, name="Key"), assign(go=0), "Out"]
    assert warnings_at_the_end(model(steps, opener, variables={"go": 0}, run={"until": 20})) == []
    (warning,) = warnings_at_the_end(model(steps, opener, variables={"go": 0}))
    assert "Door" in warning
    assert "deadlock" not in warning.lower()


def test_a_request_that_no_shift_can_meet_does_not_keep_a_drain_going():
    steps = [arrivals(0), activity("Work", 1, need("R", 3)), sink()]
    shared = {"resources": [pool(schedule="S")], "schedules": [hours((0, 2), (2, 4, 2), cycle=10)]}
    found = results(model(steps, run={"until": 5, "drain": True}, **shared))
    assert found.end_time == 5
    assert found.warnings[0] == '1 token at "Work" can never move. Token 1: needs 3 R, and no shift has more than 2.'


def test_a_request_whose_parts_add_up_past_the_largest_amount_is_explained():
    work = activity("Work", 1, need("R", 5e12), need("R", 5e12))
    (warning,) = warnings_at_the_end(model([arrivals(0), work, sink()], resources=[pool(units=9e12)]))
    assert "can never move" in warning


def test_a_drain_goes_on_for_one_token_in_the_middle_of_hopeless_ones():
    steps = [arrivals(*[0] * 9, n=[9, 9, 9, 9, 1, 9, 9, 9, 9]), activity("Work", 1, need("R", "n")), sink()]
    data = model(steps, resources=[pool(schedule="S")], schedules=[hours((50, 60))], run={"until": 5, "drain": True})
    assert results(data).end_time == 51
