"""What a token is told, and the run reports, where a repair or a shift keeps it waiting."""

import pytest

from modeler.engine.reporting.wait_reasons import why_waiting
from tests.engine.models import activity, arrivals, block, model, results, sink, start
from tests.engine.pieces import acquire, hours, need, pool

RELEASE = block("release", "Release")


def machine(repairer="Fitter", units=1):
    return pool("M", units, failures=[{"every": 100, "first": 4, "repair": 5, "resources": [need(repairer)]}])


def reasons(data, time):
    with start(data) as simulation:
        simulation.advance(until=time)
        paused = simulation.paused()
        waits = {token.id: why_waiting(paused, token) for token in paused.tokens if token.id}
        return {number: str(wait) for number, wait in waits.items() if wait}


def line(*steps, times=(0, 0), until=100, **fields):
    return model([arrivals(*times), *steps, sink()], run={"until": until}, **fields)


def test_a_repair_waits_for_a_fitter_who_is_off_shift():
    resources = [machine(), pool("Fitter", schedule="S")]
    data = line(activity("Work", 6, "M"), resources=resources, schedules=[hours((30, 90))])
    told = reasons(data, 10)
    assert told[1].endswith("which is down; its repair needs 1 Fitter, which is off shift until S opens, at 30")
    assert "1 down; its repair needs 1 Fitter, which is off shift" in told[2]
    assert reasons(data, 32)[1].endswith("it holds unit 1 of M, which is down")


def test_a_repair_waits_for_a_fitter_who_is_busy():
    data = model(
        [arrivals(0), activity("Work", 6, "M"), sink()],
        [arrivals(1, name="Calls"), activity("Call", 50, "Fitter"), "Out"],
        resources=[machine(), pool("Fitter")],
        run={"until": 20},
    )
    assert reasons(data, 10)[1].endswith("which is down; its repair needs 1 Fitter, 0 of 1 free; held by token 2")
    assert results(data).warnings == []


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_repair_that_needs_what_the_paused_holder_keeps_is_a_deadlock(goes_on):
    data = line(acquire("Get", "M", "Fitter"), activity("Run", 6), RELEASE, resources=[machine(), pool("Fitter")])
    data["blocks"] += [block("source", "Ticks", every=7, counted=False)] if goes_on else []
    data["flows"] += [{"from": "Ticks", "to": "Out"}] if goes_on else []
    deadlock = results(data).warnings[0]
    assert deadlock.startswith('Deadlock: token 1 at "Run" waits for itself')
    assert "its repair needs 1 Fitter, 0 of 1 free" in deadlock


def test_units_that_repair_each_other_can_all_be_down():
    warnings = results(line(activity("Work", 6, "M"), resources=[machine("M", 2)])).warnings
    assert any("can never move" in text and "its repair needs 1 M, 0 of 2 free, 2 down" in text for text in warnings)


@pytest.mark.parametrize(
    "steps", [[activity("Work", 6, "Early", "Late")], [acquire("Get", "Late"), activity("Work", 6, "Early"), RELEASE]]
)
def test_shifts_that_never_overlap_are_named(steps):
    schedules = [hours((0, 8), name="A", cycle=24), hours((8, 16), name="B", cycle=24)]
    resources = [pool("Early", schedule="A"), pool("Late", schedule="B")]
    warnings = results(line(*steps, times=[0], resources=resources, schedules=schedules)).warnings
    assert '1 token at "Work" can never move. Token 1: needs Early and Late, whose shifts never overlap.' in warnings


def test_a_late_break_is_named():
    clerk = pool("Clerk", schedule="S", at_shift_end="finish", late_breaks=True)
    data = line(activity("Work", 15, "Clerk"), resources=[clerk], schedules=[hours((0, 10), (20, 90))])
    assert reasons(data, 22)[2] == "needs 1 Clerk, which is taking a break late"
