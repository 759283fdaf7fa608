"""Before a run, the window asks which tokens are the cases, if those of one source carry those of another."""

from tests.analysis.results.test_store_findings import kits
from tests.ui.driving import answering
from tests.ui.running import load, settle


def run(window, runner):
    runner.rush()
    return settle(window).results()


def test_the_answer_is_an_edit_that_leaves_the_others_out(window):
    runner = load(window, kits())
    with answering('Count "Orders"') as texts:
        assert run(window, runner).statistics["cases"]["finished"] == 10
    assert 'tokens from "Orders" pick up tokens from "Parts"' in texts[0]
    window.document.undo_stack.undo()
    assert window.document.model.by_name["Parts"].counted


def test_cancelling_runs_nothing_and_counting_both_is_asked_once(window):
    runner = load(window, kits())
    with answering("Cancel", "Count both"):
        assert run(window, runner) is None
        assert run(window, runner).statistics["cases"]["finished"] == 30
        assert run(window, runner).statistics["cases"]["finished"] == 30
