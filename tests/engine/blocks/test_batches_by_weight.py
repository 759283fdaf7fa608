"""A batch or group with an amount never goes below its smallest size."""

import random

import pytest

from modeler.engine.reporting.wait_reasons import why_waiting
from tests.engine.models import activity, arrivals, block, ends, figures, flow, model, sink, start


def loading(*weights, kind="batch", **fields):
    collect = {"type": kind, "size": 100, "amount": "w", "min_size": 80}
    return model([arrivals(*range(len(weights)), w=weights), activity("Load", collect=collect, **fields), sink()])


@pytest.mark.parametrize("kind", ["batch", "group"])
@pytest.mark.parametrize(
    ("weights", "gone"),
    [
        ((10, 95, 5), {2: 1}),
        ((50, 60, 35), {1: 2, 3: 2}),
        ((70, 45, 45), {2: 2, 3: 2}),
        ((60, 60, 60), {}),
        ((*[60] * 300, 45, 45), {301: 301, 302: 301}),
    ],
)
def test_those_that_fit_are_taken_in_order_from_the_first_token_that_makes_a_load(kind, weights, gone):
    assert {case: time for case, _, time in ends(loading(*weights, kind=kind))} == gone


def test_no_load_is_too_small_or_too_large():
    dice = random.Random(1)
    data = loading(*(dice.randint(1, 99) for _ in range(500)), capacity=1, duration=3)
    data["blocks"].append(block("record", "Note", tallies={"Sent": "sum(token.children, w)"}))
    data["flows"][-1:] = [flow("Load", "Note"), flow("Note", "Out")]
    count, least, most = figures(data, "tallies.Sent.count", "tallies.Sent.min", "tallies.Sent.max")
    assert (count > 200, least, most) == (True, 80, 100)


def test_the_wait_is_explained():
    with start(loading(60, 60)) as simulation:
        simulation.finish()
        paused = simulation.paused()
        assert "don't come to between 80 and 100" in why_waiting(paused, paused.tokens[0]).cause


def test_a_full_queue_takes_only_a_token_that_completes_a_load():
    data = loading(60, 60, 25, queue_limit=1)
    data["blocks"].append(sink("Away"))
    data["flows"].append(flow("Load", "Away", "full"))
    assert ends(data) == [[1, "Out", 2], [2, "Away", 1], [3, "Out", 2]]


def van(*times, kind="batch", **fields):
    collect = {"type": kind, "size": 4, "enough": 2, "max_wait": 10}
    return model([arrivals(*times), activity("Drive", 5, collect=collect, **fields), sink()])


@pytest.mark.parametrize("kind", ["batch", "group"])
def test_with_enough_it_goes_at_once_and_with_fewer_after_the_wait(kind):
    assert sorted(time for *_, time in ends(van(0, 3, 20, kind=kind))) == [8, 8, 35]


def test_with_more_than_enough_it_takes_up_to_its_size():
    assert sorted(time for *_, time in ends(van(0, 0, 1, 1, 2, 2, 3, capacity=1))) == [5, 5, 10, 10, 10, 10, 18]


def test_a_short_batch_is_said_to_need_only_enough():
    with start(van(0) | {"run": {"until": 1}}) as simulation:
        simulation.finish()
        paused = simulation.paused()
        assert why_waiting(paused, paused.tokens[0]).cause == "the batch has 1 of 2"
