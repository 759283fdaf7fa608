import pytest

from modeler.assets import RESOURCES
from modeler.engine.simulation import Simulation
from modeler.expressions.parser import parse
from modeler.expressions.printing import format_tree
from modeler.model.edits.copying import clip, paste
from modeler.model.edits.time_units import in_unit
from modeler.model.model import SECONDS_PER
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data, load
from tests.engine.models import activity, block, model

EXAMPLES = RESOURCES / "examples"


@pytest.mark.parametrize(
    "text",
    [
        "-(a + 1) * 2 min ^ -b - (c - 1e-07) % 3",
        "not (a or b) and (c = 1) != (d in (1, 'say \"x\"')) or not not e",
        "(-2) ^ (a ^ b) ^ c + token.parent.[a b] + (a + b)[1].id + if([in], list(), 0.25)",
    ],
)
def test_a_tree_is_spelt_as_text_that_means_the_same(text):
    assert parse(format_tree(parse(text))) == parse(text)


@pytest.mark.parametrize(
    ("minutes", "hours"),
    [
        (90, 1.5),
        (5, "5 min"),
        ("2 h+30 s", "2 h+30 s"),
        ("triangular(0, 2, 1 h)", "triangular(0, 2 min, 1 h)"),
        ("2 * erlang(6, 3) + gamma(2, 4) / 2", "2 * erlang(6 min, 3) + gamma(2, 4 min) / 2"),
        ("if(token.age > 30, size * 2, randint(1, 3))", "if(token.age > 30 min, size * 2 min, randint(1, 3) * 1 min)"),
        ("sqrt(now()) + start", "sqrt(now() / 1 min) * 1 min + start"),
        ("exponential(", "exponential("),
    ],
)
def test_a_duration_keeps_its_length(minutes, hours):
    data = model([block("assign", "Stamp", set={"start": "now()"}), activity("Work", minutes)])
    assert in_unit(from_data(data), "hours").by_name["Work"].duration == hours


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*.pflow")), ids=lambda file: file.stem)
def test_an_example_runs_the_same_in_seconds(file):
    def cases(example):
        with Simulation(take_snapshot(example, EXAMPLES)) as simulation:
            simulation.advance(activations=1500)
            times = simulation.results(simulation.time).statistics["cases"]["cycle_time"]
            return times["count"], *(
                each * SECONDS_PER[example.time_unit] for each in (simulation.time, times["max"] or 0)
            )

    assert cases(in_unit(load(file), "seconds")) == pytest.approx(cases(load(file)))


def test_a_pasted_block_reads_a_variable_in_the_unit_of_the_model_that_gave_its_value():
    source = from_data(model([activity("Work", "exponential(mean)")], variables={"mean": 30}))
    target = from_data({"format": 1, "time_unit": "hours", "blocks": [], "variables": {"mean": 0.5}})
    bare = from_data({"format": 1, "time_unit": "hours", "blocks": []})
    clipping = clip(source, ["Work"])
    twice = paste(paste(bare, clipping, None)[0], clipping, None)[0]
    assert [each.duration for each in twice.blocks] == ["exponential(mean * 1 min)"] * 2
    assert paste(target, clipping, None)[0].blocks[0].duration == "exponential(mean)"
