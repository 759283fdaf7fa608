"""Watching never changes a run. Set SESSIONS to try more than the usual number."""

import os
import random

import numpy as np
import pytest

from modeler.analysis.results.findings import findings
from modeler.debugger import checkpoints
from modeler.debugger.goals import ANY_TOKEN, ANYWHERE
from modeler.debugger.inspection import holders_of, part_in_hand, tip_of
from modeler.debugger.scene import occupancies
from modeler.debugger.unit_states import row_figures, rows_of, timeline
from modeler.engine.reporting.token_reports import suspended_activations
from tests.debugger.sessions import do, due_every, open_session, settle
from tests.engine.models import results, start
from tests.engine.random_models import random_model

CONDITIONS = ("", "weight > 3", "chance(0.5)", 'log("watched")', "1 / (weight - 2) > 0", "nonsense(")
WATCHES = ('content("R1") > 0', 'waiting("R2") > 1', "uniform(0, 1) > 0.7", "weight > 1")


def look_at_everything(session, rng):
    now, model = session.now, session.snapshot.expanded
    occupancies(now, list(model.by_id), "colour", ["R1", *(zone.name for zone in model.zones)])
    for element in model.elements():
        now.view.gauge(element.id)
    for token in [token for token in now.paused.tokens if token.id][:8]:
        assert tip_of(now, token.id)
        holders_of(now, token.id)
        part_in_hand(now, token)
    now.view.active_activations(5)
    suspended_activations(now.paused, 5)
    for path in rng.sample(list(now.readings.paths()), 5):
        assert (now.readings.series(path, now.time).times <= now.time + 1e-9).all()
        now.readings.distribution(path, now.time)
    for row in rows_of(now, [pool.name for pool in now.view.pools()]):
        assert sum(share or 0 for share in row_figures(now, row)["states"].values()) in (0, pytest.approx(1))
        assert timeline(now, row, np.linspace(0, now.time, 5), 4).stripes.shape == (4, 5)
    assert findings(model, now.readings.glance(now.time)) == findings(model, now.simulation.results(now.time))
    assert all(map(str, now.recent_steps.records))


def act(session, rng):
    model, tokens = session.snapshot.model, [token.id for token in session.now.paused.tokens if token.id] or [1]
    time = rng.choice((rng.uniform(0, 1.2), rng.random() / 4)) * (session.length or 50)
    breakpoints = {block.id: rng.choice(CONDITIONS) for block in rng.sample(model.blocks, rng.randint(0, 2))}
    command, *arguments = rng.choice(
        [
            ("step",),
            ("step", ANY_TOKEN),
            ("step", rng.choice(tokens)),
            ("step_back",),
            ("step_back",),
            ("seek", time),
            ("seek", round(time)),
            ("run", time),
            ("run",),
            ("follow", rng.choice(tokens)),
            ("chart", rng.sample(list(session.now.readings.paths()), 3)),
            ("set_breakpoints", breakpoints | rng.choice(({}, {ANYWHERE: rng.choice(WATCHES)}))),
        ]
    )
    session.history_replay.ask_for_recent_steps(session.now)
    getattr(session, command)(*arguments)
    if rng.random() < 0.3:
        session.work(0)
        session.pause() if rng.random() < 0.5 else None
    else:
        settle(session)


def assert_same(session, plain):
    assert session.now.simulation.results(session.now.time) == plain.results(session.now.time)
    assert list(session.now.view.console) == list(plain.view.console)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SESSIONS", "16"))))
def test_any_session_sees_what_an_unwatched_run_does(seed, monkeypatch):
    monkeypatch.setattr(checkpoints.Checkpoints, "is_due", due_every(150))
    data, rng = random_model(seed), random.Random(seed)
    session = open_session(data)
    for turn in range(25):
        act(session, rng)
        look_at_everything(session, rng)
        if turn % 8 == 0 and not session.is_over:
            with start(data) as plain:
                if plain.advance(session.now.view.steps).name != "FINISHED":
                    assert_same(session, plain)
    session.set_breakpoints({})
    assert do(session, "run").kind == "finished"
    while session.has_work():
        session.work(1)
    with start(data, drain_ends=session.now.drain_ends) as plain:
        plain.finish()
        assert_same(session, plain)
    assert session.final_results == results(data)
    session.close()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SESSIONS", "10"))))
def test_a_biography_covers_a_token_s_whole_life(seed):
    session = open_session(random_model(seed))
    do(session, "seek", 25)
    for token in [token for token in session.now.paused.tokens if token.id][:4]:
        do(session, "follow", token.id)
        stretches = session.history_replay.token_history.stretches(session.now.time, part_in_hand(session.now, token))
        age = session.now.time - session.now.view.in_units(token.created)
        assert sum(each.end - each.start for each in stretches) == pytest.approx(age, abs=1e-6)
    session.close()
