import logging

import numpy as np
import pytest

import modeler
from modeler.analysis.experiments.warmup_advice import mser
from tests.analysis.queues import clinic, mean_queue
from tests.engine.models import activity, block, flow, model, sink
from tests.model.test_checks import shift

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
        assert "no steady state" in advice.verdict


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
    assert best.sentence.endswith(" min less")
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


def one_server(load, source=None, shared=None, needs=(), **run):
    arriving = block("source", "In", **({"every": "exponential(10)"} | (source or {})))
    steps = needs or [activity("A", f"exponential({10 * load})", capacity=1)]
    return model([arriving, *steps, sink()], run={"until": 480} | run, **(shared or {}))


DAY = {"start": "2024-01-01T08:00", "schedules": [{"name": "Day", "weekly": [shift("mon tue", "08:00", "16:00")]}]}
LISTED = {"every": None, "rows": [{"time": time} for time in range(0, 480, 10)]}
ON_SHIFT = DAY | {"resources": [{"name": "R", "schedule": "Day"}]}


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (one_server(0.5, drain=True), "arrivals stop"),
        (one_server(0.5, LISTED), "fixed list"),
        (one_server(0.5, LISTED, until=None), "used up"),
        (one_server(0.5, {"limit": 10}), "its limit"),
        (one_server(0.5, {"schedule": "Day"}, DAY), 'single opening period of "Day"'),
        (one_server(0.5, None, ON_SHIFT, [activity("A", 5, "R")]), "single shift"),
    ],
)
def test_a_terminating_model_is_advised_no_warm_up(data, says):
    advice = modeler.build(data).advise_warmup(jobs=1)
    assert (advice.warmup, advice.is_terminating, says in advice.verdict) == (None, True, True)


@pytest.mark.parametrize("load", [1, 1.05, 1.5])
@pytest.mark.parametrize("seed", range(1, 6))
def test_an_overloaded_model_is_advised_no_warm_up(load, seed):
    advice = modeler.build(one_server(load, seed=seed)).advise_warmup(jobs=1)
    assert (advice.warmup, advice.is_terminating) == (None, False)
    assert f'the expected load of "A" is {load:.0%}' in advice.verdict


def test_an_overload_that_only_a_longer_run_shows_is_found():
    steps = [block("acquire", "Take", resources=[{"resource": "R"}]), activity("A", "exponential(10.5)")]
    data = one_server(0, None, {"resources": [{"name": "R"}]}, [*steps, block("release", "Give")], seed=5)
    advice = modeler.build(data).advise_warmup(jobs=1)
    assert (advice.warmup, "in a longer run" in advice.verdict) == (None, True)


@pytest.mark.parametrize(
    "data",
    [
        one_server(0.8, until=20_000),
        one_server(0.9, {"limit": 1e6}, until=20_000),
        one_server(0, {"every": 10}, needs=[activity("A", 10, capacity=1)], until=5000),
        one_server(0, needs=[activity("A", "exponential(15)", capacity=1, max_wait=30)], until=5000)
        | {"flows": [flow("In", "A"), flow("A", "Out"), flow("A", "Out", "timeout")]},
    ],
    ids=["80%", "90% with a distant limit", "100% without chance", "150% with giving up"],
)
def test_a_stable_model_gets_its_advice(data):
    assert modeler.build(data).advise_warmup(jobs=1).warmup is not None


@pytest.mark.parametrize(
    "backlog", [{"rows": [{"time": 0}] * 600}, {"every": 0.01, "limit": 600}], ids=["rows", "a limit"]
)
def test_a_backlog_is_no_lasting_load(backlog):
    def verdict(load):
        data = one_server(load, until=10_000, replications=2)
        data["blocks"].append(block("source", "Backlog", **backlog))
        data["flows"].append(flow("Backlog", "A"))
        return modeler.build(data).advise_warmup(jobs=1).verdict

    assert "has not settled" in verdict(0.7)
    assert 'the expected load of "A" is 120%' in verdict(1.2)
