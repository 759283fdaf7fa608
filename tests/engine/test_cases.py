"""Worked timelines, mistakes, and models with published results, kept as data in cases/."""

import json
from pathlib import Path
from statistics import fmean

import pytest

from modeler.engine.errors import RunError
from modeler.engine.simulation import IS_COMPILED
from modeler.model.problems import ModelError
from tests.engine.models import Events, figure, results, start


def cases(*files):
    texts = (Path(__file__).with_name("cases").joinpath(f"{file}.json").read_text("utf-8") for file in files)
    return [pytest.param(case["model"], case["expect"], id=case["name"]) for text in texts for case in json.loads(text)]


def assert_matches(found, wanted, path):
    if isinstance(wanted, list):
        assert wanted[0] <= found <= wanted[1], path
    else:
        assert found == pytest.approx(wanted), path


@pytest.mark.parametrize(
    ("model", "expect"),
    cases("basics", "zones", "collections", "resources", "everyday", "equipment", "movement", "conveyors", "mistakes"),
)
def test_case(model, expect):
    if "status" in expect:
        with pytest.raises(RunError if expect["status"] == 1 else ModelError) as failure:
            results(model)
        assert all(word.lower() in str(failure.value).lower() for word in expect["says"])
        return
    with start(model) as simulation:
        events = Events(simulation) if "ends" in expect else None
        found = simulation.run()
    if events:
        assert events.of("end") == sorted(expect["ends"])
    assert found.end_time == expect.get("end_time", found.end_time)
    for path, wanted in expect.get("statistics", {}).items():
        assert_matches(figure(found.statistics, path), wanted, path)
    assert all(word.lower() in " ".join(found.warnings).lower() for word in expect.get("warns", ()))
    assert bool(found.warnings) == ("warns" in expect)


@pytest.mark.skipif(not IS_COMPILED, reason="takes minutes on the interpreted engine")
@pytest.mark.parametrize(("model", "expect"), cases("published"))
def test_published_result(model, expect):
    runs = [results(model, replication + 1).statistics for replication in range(model["run"]["replications"])]
    for path, wanted in expect["statistics"].items():
        assert_matches(fmean(value for run in runs if (value := figure(run, path)) is not None), wanted, path)
