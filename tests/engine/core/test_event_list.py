"""The event list against a sorted list."""

import random

import pytest

from modeler.engine.core.activations import CREATE, WORK, Activation
from modeler.engine.core.event_list import EventList
from modeler.engine.core.fixed_point import ENDLESS

LEADS = {
    "even": lambda draw, _turn: int(draw.expovariate(1e-6)),
    "ties": lambda draw, _turn: draw.randrange(4) * 1000,
    "single ticks": lambda draw, _turn: draw.randrange(300),
    "near and far": lambda draw, _turn: draw.randrange(10 ** draw.choice([3, 3, 3, 6, 9])),
    "a changing pace": lambda draw, turn: draw.randrange(10 ** (9, 4, 12)[turn // 6000]),
    "the end of the clock": lambda draw, _turn: draw.randrange(10**17),
}


def key(activation):
    return activation.time, -activation.priority, activation.order


@pytest.mark.parametrize("lead", LEADS.values(), ids=LEADS)
def test_activations_come_in_order_whatever_is_cancelled_or_looked_at(lead):
    draw, event_list, active = random.Random(1), EventList(), []
    taken, cancelled, now = [], [], 0

    def add(turn):
        activation = Activation()
        activation.priority = float(draw.randrange(2))
        # At the present instant it could rightly go before those that were taken.
        event_list.add(activation, min(now + 1 + lead(draw, turn), ENDLESS - 1), draw.choice([WORK, CREATE]))
        active.append(activation)

    for _ in range(300):
        add(0)
    for turn in range(18_000):
        taken.append(event_list.first())
        event_list.take(taken[-1])
        now = taken[-1].time
        add(turn)
        if (victim := draw.choice(active[-300:])).slot >= 0 and draw.random() < 0.2:
            event_list.cancel(victim)
            cancelled.append(victim)
            add(turn)
        if turn == 11_000:
            assert set(event_list.entries(ENDLESS)) == set(active) - {*taken, *cancelled}
        assert event_list.size == 300
    while event_list.size:
        taken.append(event_list.first())
        event_list.take(taken[-1])
    assert taken == sorted(set(active) - set(cancelled), key=key)
    assert all(activation.slot == -1 for activation in active)
    assert event_list.first().time == ENDLESS
