import logging

import numpy as np
import pytest

import modeler
from modeler.analysis.experiments.warmup_advice import mser
from tests.analysis.queues import clinic, mean_queue
from tests.engine.models import activity, block, model, sink

SOURCE = block("source", "In", every="exponential(5)", labels={"weight": 40})


def test_mser_cuts_where_a_transient_ends():
    noise = np.tile([9.9, 10.1], 50)
    assert mser(noise - np.r_[np.linspace(8, 2, 20), np.zeros(80)]) == 20
    assert mser(np.full(100, 0.1)) == 0


def test_the_warm_up_is_the_time_that_a_pipeline_takes_to_fill():
    data = model(
        [block("source", "In", every=1), activity("Ripen", 100), sink()],
        run={"until": 1000, "warmup": 700, "replications": 2},
    )
    advice = modeler.build(data).advise_warmup(jobs=1)
    assert (advice.warmup, advice.steady_mean) == (100, 100)
    assert advice.smoothed[10] == pytest.approx(advice.times[10], abs=2)


def test_a_queue_that_grows_without_end_gets_no_warm_up():
    for figure in ("cases.content", "cases.cycle_time.mean"):
        advice = clinic(nurses=2, until=2000, replications=4).advise_warmup(figure, jobs=1)
        assert advice.warmup is None
        assert "not settled" in advice.verdict


def test_the_bottleneck_is_ranked_first_and_its_gain_is_what_applying_it_gives():
    data = model(
        [
            SOURCE,
            activity("Greet", "exponential(3)", "Clerk"),
            activity("Treat", "exponential(9)", "Nurse"),
            activity("Pay", 0.1, "Till"),
            sink(),
        ],
        resources=[{"name": "Clerk"}, {"name": "Nurse", "units": 2}, {"name": "Till", "units": 5}],
        run={"until": 1000},
    )
    study = modeler.build(data)
    ranking = study.what_would_help(jobs=1)
    best = ranking.suggestions[0]
    assert [each.name for each in ranking.suggestions] == ["One more Nurse", "One more Clerk"]
    assert best.helps
    assert best.sentence.startswith("One more Nurse: cycle time ")
    assert best.sentence.endswith(" minutes less")
    improved = modeler.Study(best.relief.apply(study.model), study.folder)
    before, after = (each.experiment(jobs=1)["Base"].responses["Cycle time"].mean for each in (study, improved))
    assert after - before == pytest.approx(best.difference.mean)


def test_places_and_binding_zone_limits_are_tried_and_slack_ones_are_not():
    subsets = [{"name": "All", "calculations": [{"name": "Load", "value": "weight"}]}]
    constraints = [{"subset": "All", "calculation": "Load", "limit": 80}, {"subset": "All", "limit": 50}]
    steps = [block("enter_zone", "Enter", zone="Yard"), activity("Unload", 8), block("exit_zone", "Exit", zone="Yard")]
    data = model(
        [SOURCE, *steps, activity("Wash", "exponential(3)", capacity=1), sink()],
        zones=[{"name": "Yard", "max_content": 30, "subsets": subsets, "constraints": constraints}],
        run={"until": 500},
    )
    names = {each.name for each in modeler.build(data).what_would_help(jobs=1).suggestions}
    assert names == {"40 more Load for All in Yard", "One more place at Wash"}


def test_one_more_unit_joins_each_shift_without_changing_who_shares_the_rota():
    rota = {"name": "Rota", "cycle": 100, "periods": [{"from": 0, "to": 50, "units": 1}, {"from": 50, "to": 100}]}
    data = model(
        [SOURCE, activity("Work", 7, "A"), sink()],
        resources=[
            {"name": "A", "units": "crew", "schedule": "Rota"},
            {"name": "B", "units": "crew", "schedule": "Rota"},
        ],
        schedules=[rota],
        variables={"crew": 2},
        run={"until": 500},
    )
    study = modeler.build(data)
    (suggestion,) = study.what_would_help(jobs=1).suggestions
    changed = suggestion.relief.apply(study.model).by_name
    assert (changed["A"].units, changed[changed["A"].schedule].periods[0].units) == ("crew + 1", 2)
    assert (changed["B"], changed["Rota"]) == (study.model.by_name["B"], study.model.by_name["Rota"])


COSTS = {"Queue": "blocks.Treat.waiting.mean", "Cost": "10 * nurses + 50 * Queue"}


@pytest.mark.parametrize("trials", [14, 30], ids=["by optuna", "by trying all"])
def test_the_optimiser_finds_the_known_best_staffing(trials):
    best = min(range(1, 25), key=lambda nurses: 10 * nurses + 50 * mean_queue(nurses, 4))
    study = clinic(until=1500, warmup=100, replications=4).changed(responses=COSTS)
    found = study.optimise({"nurses": (1, 24)}, minimise="Cost", trials=trials, jobs=1)
    assert found.best == {"nurses": best} == {"nurses": 5}
    assert found.confirmed
    assert len(found.trials) == len({str(trial.variables) for trial in found.trials}) == min(trials, 24)
    fresh = found.confirmation["nurses = 5"].responses["Cost"]
    assert fresh.mean == pytest.approx(50 + 50 * mean_queue(5, 4), abs=2 * fresh.half_width)
    assert found.confirmation.first_replication > 3 * 4


def test_the_winner_meets_the_constraints_or_there_is_none():
    study = clinic(until=1000, replications=3).changed(responses={"Queue": COSTS["Queue"], "Staff": "nurses"})
    assert mean_queue(4, 4) > 0.27 > mean_queue(5, 4)
    assert study.optimise({"nurses": (2, 7)}, minimise="Staff", at_most={"Queue": 0.27}, jobs=1).best == {"nurses": 5}
    hopeless = study.optimise({"nurses": (1, 2)}, maximise="Staff", at_most={"Queue": 0.27}, jobs=1)
    assert (hopeless.best, hopeless.confirmed) == (None, False)
    assert "Nearest is nurses = 2" in hopeless.verdict


def test_a_search_is_quiet_and_repeatable_and_leaves_optunas_logging_as_it_was(capfd):
    study = clinic(until=50, replications=2).changed(responses={"trial": "100 + nurses"})
    level = pytest.importorskip("optuna").logging.get_verbosity()
    first, again = (study.optimise({"nurses": (1, 99)}, minimise="trial", trials=6, jobs=1) for _ in range(2))
    assert first == again
    assert [(row["trial"], row["trial_"] - row["nurses"]) for row in first.rows()[:2]] == [(1, 100), (2, 100)]
    assert (logging.getLogger("optuna").level, capfd.readouterr().err) == (level, "")
