"""Tokens are hidden from the garbage collector, so the engine must free them itself, and never by deep recursion."""

import gc
import tracemalloc
from sys import getallocatedblocks

import pytest

from modeler.engine.errors import RunError
from modeler.engine.simulation import IS_COMPILED, Simulation
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, arrivals, block, flow, model, sink, start
from tests.engine.pieces import acquire, assign, collect, copies, enter, leave, pool, split, weighed

pytestmark = pytest.mark.skipif(not IS_COMPILED, reason="interpreted, all objects are ordinary ones")

DEEP = 100_000


def source(**fields):
    return block("source", "In", every=1, labels={"w": "uniform(5, 9)", "due": "uniform(0, 1)"}, **fields)


def allocated():
    gc.collect()
    return getallocatedblocks()


def tangle(duration):
    """Uses everything that links tokens to each other."""
    work = activity("Work", duration, "R", priority="w", preempt=True, deadline=500, setup={"by": "w > 7"})
    steps = [assign(me="list(token)", last="token"), enter(), split(), collect("join", first=2)]
    more = [block("cancel", "Cancel"), collect("batch", size=3, max_wait=2), block("unbatch", "Unbatch"), work]
    return model(
        [source(), *steps, *more, leave(), sink()],
        [activity("Side", "exponential(2)", capacity=9, queue="ORDER BY text(w), due"), "Join"],
        flows=[copies(2, "Side"), flow("Work", "Exit", "expired")],
        resources=[pool(units=2, failures=[{"every": 20, "repair": 1}])],
        zones=[weighed(200)],
        run={"until": 1e6},
        variables={"last": 0},
    )


def conversation(duration):
    """Uses everything that links the tokens of a process instance."""
    steps = [block("send", "Ask", message="Request"), split(), activity("Work", duration, "R")]
    return model(
        [source(), *steps, collect("join", by="inclusive"), sink()],
        ["Split", block("receive", "Wait", message="Reply"), "Join"],
        [block("receive", "Asked", message="Request"), block("send", "Answer", message="Reply"), "Out"],
        flows=[flow("Work", "Out", "event", after=3, interrupts=False), flow("In", "Out", "event", after=500)],
        resources=[pool(units=2)],
        run={"until": 1e6},
    )


@pytest.mark.parametrize("tangle", [tangle, conversation])
def test_memory_is_flat_in_the_length_of_a_run(tangle):
    with start(tangle(1)) as simulation:
        simulation.advance(until=2000)
        before = allocated()
        simulation.advance(until=22_000)
        assert allocated() - before < 2000


@pytest.mark.parametrize("closes", [True, False])
@pytest.mark.parametrize("tangle", [tangle, conversation])
def test_memory_is_flat_over_runs_that_are_given_up(closes, tangle):
    snapshot = take_snapshot(from_data(tangle(5)))

    def give_up(runs):
        for run in range(runs):
            simulation = Simulation(snapshot)
            simulation.advance(2000 + run)
            if closes:
                simulation.close()
        del simulation
        return allocated()

    before = give_up(5)
    assert give_up(200) - before < 200


def test_memory_is_flat_over_runs_that_fail():
    """The token at fault has waited, and is in no line and not on the agenda."""
    data = model(
        [source(), activity("Work", "if(token.id < 9, 5, -1)", "R"), sink()], resources=[pool()], run={"until": 99}
    )
    snapshot = take_snapshot(from_data(data))

    def fail(runs):
        for _ in range(runs):
            with Simulation(snapshot) as simulation, pytest.raises(RunError, match="negative time"):
                simulation.run()
        return allocated()

    before = fail(5)
    assert fail(100) - before < 200


@pytest.mark.parametrize(
    "steps", [[activity("Work", 1e6, "R")], [enter(), activity("Work", 1e6), leave()]], ids=["resource", "zone"]
)
def test_a_waiting_token_with_two_labels_takes_at_most_500_bytes(steps):
    with start(model([source(limit=20_000), *steps, sink()], resources=[pool()], zones=[weighed(10)])) as simulation:
        simulation.advance(until=10_000)
        tracemalloc.start()
        simulation.advance(until=20_000)
        taken, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert 100 < taken / 10_000 <= 500


def rounds(*steps, **fields):
    chain = [arrivals(0, n=[0]), assign(n="n + 1"), *steps, block("decide", "Again"), activity("Rest", 1e6), sink()]
    return model(chain, flows=[flow("Again", "Set", when=f"n < {DEEP}")], **fields)


CHAINS = {
    "queue": model([source(limit=DEEP), activity("Work", 1e6, "R"), sink()], resources=[pool(queue="ORDER BY w")]),
    "families": rounds(split(), activity("Work", 1)),
    "holdings": model(
        [arrivals(0), split()],
        [acquire("Take", "R"), collect("join"), activity("Rest", 1e6), sink()],
        flows=[copies(DEEP, "Take")],
        resources=[pool(units=DEEP)],
    ),
    "labels": model(
        [source(limit=DEEP), assign(before="last", last="token"), activity("Rest", 1e6), sink()], variables={"last": 0}
    ),
    "blocks": model([source(limit=9), *(activity(f"Step {n}", 60, capacity=1) for n in range(2000)), sink()]),
}


@pytest.mark.parametrize("chain", CHAINS)
def test_a_long_chain_is_freed_when_its_run_is_dropped(chain):
    snapshot = take_snapshot(from_data(CHAINS[chain]))
    Simulation(snapshot).close()
    before = allocated()
    Simulation(snapshot).advance(until=DEEP)
    assert allocated() - before < 1000
