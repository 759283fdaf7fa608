"""Going back from checkpoints."""

import pytest

from modeler.debugger import checkpoints
from modeler.debugger.checkpoints import Checkpoints
from modeler.engine.simulation import Simulation
from tests.debugger.sessions import do, due_every, open_session, queue, settle


@pytest.fixture
def session(monkeypatch):
    monkeypatch.setattr(Checkpoints, "is_due", due_every(500))
    monkeypatch.setattr("modeler.debugger.session._MOST_STEPS", 100)
    session = open_session(queue(1, 0.5, 2000))
    do(session, "seek", 1500)
    yield session
    session.close()


@pytest.fixture
def steps_run(monkeypatch):
    counts, advance = [], Simulation.advance

    def counted(self, *arguments, **options):
        before, status = self.view.steps, advance(self, *arguments, **options)
        counts.append(self.view.steps - before)
        return status

    monkeypatch.setattr(Simulation, "advance", counted)
    return counts


def begin(session, command, *arguments):
    getattr(session, command)(*arguments)
    session.work(0)
    assert session.is_rewinding


def test_each_of_many_steps_back_runs_only_from_a_checkpoint_and_is_told(session, steps_run):
    fired = session.now.view.fired
    for back in range(1, 40):
        steps_run.clear()
        do(session, "step_back")
        assert session.now.view.fired == session.now.recent_steps.records[-1].number == fired - back
        assert sum(steps_run) < 800 < session.now.view.steps / 5


def test_a_seek_forward_uses_the_checkpoints_of_the_first_time(session, steps_run):
    expected = session.results()
    do(session, "seek", 400)
    steps_run.clear()
    do(session, "seek", 1500)
    assert session.results() == expected
    assert sum(steps_run) < 800


def test_steps_that_are_asked_for_on_the_way_back_start_from_its_goal(session):
    do(session, "seek", 1000)
    fired = session.now.view.fired
    do(session, "seek", 1500)
    begin(session, "seek", 1000)
    for command in ("step_back", "step_back", "step_back", "step"):
        getattr(session, command)()
    settle(session)
    assert session.now.view.fired == fired - 2


def test_a_pause_on_the_way_back_leaves_a_run_that_can_go_on(session):
    expected = session.results()
    begin(session, "step_back")
    session.pause()
    assert not session.has_work()
    do(session, "run", 1500)
    assert session.results() == expected


def test_few_checkpoints_are_kept_and_the_nearer_ones_lie_closer(session, monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST_CHECKPOINTS", 5)
    do(session, "seek", 1999)
    first, second, _, last_but_one, last = (each.position.steps for each in session.now.checkpoints.saved)
    assert second - first > last - last_but_one > session.now.view.steps - last - 600


def test_the_memory_of_checkpoints_is_bounded(session, monkeypatch):
    most = 3 * session.now.checkpoints.saved[-1].checkpoint.size
    monkeypatch.setattr(checkpoints, "MOST_BYTES", most)
    do(session, "seek", 1999)
    assert 0 < sum(each.checkpoint.size for each in session.now.checkpoints.saved) <= most
