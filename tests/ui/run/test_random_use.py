"""Random use of the window while the engine's thread is at work. Set USES to try more than the usual number."""

import os
import random

import pytest

from modeler.debugger.goals import ANY_TOKEN
from modeler.model.edits.removing import removed
from modeler.model.edits.renaming import rename
from modeler.model.storage.writing import to_data
from modeler.ui.canvas import Canvas
from modeler.ui.panels.plotting.pinning import SHOWS, pin
from modeler.ui.run.animation.view_options import ViewOptions
from tests.engine.models import results
from tests.engine.random_models import random_model
from tests.ui.driving import choose
from tests.ui.running import load, settle, spin


def moves(window, runner, rng):
    document, session = window.document, runner.session
    block, element = rng.choice(document.model.blocks), rng.choice(list(document.model.elements()))
    paths = rng.sample(list(session.now.readings.paths()), 2) if session else []
    return [
        runner.run,
        runner.pause,
        runner.step,
        runner.step_back,
        lambda: rng.choice((runner.rush, runner.reset))(),
        lambda: runner.step(rng.choice((ANY_TOKEN, runner.token))),
        lambda: runner.seek(rng.uniform(0, 60)),
        lambda: runner.set_speed(rng.randint(40, 100)),
        lambda: runner.select_token(rng.randint(1, 30)),
        lambda: runner.set_breakpoint(block.id, rng.choice(("", "weight > 3", None))),
        lambda: document.reveal(element.id),
        lambda: document.edit("Rename", lambda model: rename(model, element.id, f"{element.name}{rng.random()}")),
        lambda: document.edit("Delete", lambda model: removed(model, [element.id])),
        document.undo_stack.undo,
        lambda: pin(window, paths, rng.choice(list(SHOWS))),
        lambda: window.part(ViewOptions).colour_by(rng.choice(("weight", "colour", None))),
        lambda: window.part(Canvas).zoom_to(rng.choice((0.1, 0.5, 1))),
        lambda: choose(window, "Run", "Heat map"),
        *[lambda: window.panels.setCurrentIndex(rng.randrange(window.panels.count()))] * 4,
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("USES", "2"))))
def test_nothing_breaks_and_the_results_stay_true(window, seed):
    runner, rng = load(window, random_model(seed)), random.Random(seed)
    runner.step()
    for _ in range(60):
        rng.choice(moves(window, runner, rng))()
        spin(rng.choice((0, 0, 0.01)))
    window.document.undo_stack.setIndex(0)
    for key in list(runner.breakpoints):
        runner.set_breakpoint(key, None)
    runner.rush()
    assert settle(window).results() == results(to_data(window.document.model))
