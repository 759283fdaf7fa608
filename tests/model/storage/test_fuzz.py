"""Damaged models give only clear errors, from the reader to the engine. Set MODELS to try more than usual."""

import copy
import json
import os
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation
from modeler.expressions.catalogue import FUNCTIONS
from modeler.model.checks import check
from modeler.model.data.loader import load_data
from modeler.model.fields import fields_of
from modeler.model.loads import expected_loads
from modeler.model.model import Model
from modeler.model.problems import ModelError
from modeler.model.snapshot import Snapshot
from modeler.model.storage.reading import from_data, read_data
from modeler.model.storage.writing import to_text
from tests.engine.random_models import random_model


def keys_of(kind):
    for field in fields_of(kind):
        yield field.key
        for inner in (*field.parts, *field.item_parts):
            yield from keys_of(inner)


def places(data):
    """Each list or object with each of its keys."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield data, key
        yield from places(value)


KEYS = sorted(set(keys_of(Model)))
ODD = [None, True, 0, -1, 0.5, 1e-9, 9e12, 1e308, 2**63, "", " ", "\ud800", "\0", [], {}, [[]], [1], [{}], {"time": 1}]
ODD += ["token", "1/0", "'a'", "list()", "token.parent.age", "previous", "now()", "ORDER BY", "24:00", "0001-01-01"]
ARGUMENTS = st.lists(st.sampled_from(["0", "-1", "2", "1e308", "'a'", "token", "priority", "list(1)"]), max_size=3)
CALLS = st.builds(lambda name, values: f"{name}({', '.join(values)})", st.sampled_from(sorted(FUNCTIONS)), ARGUMENTS)


@st.composite
def damaged_models(draw):
    data = json.loads(json.dumps(random_model(draw(st.integers(0, 200)))))
    choose = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 2))):
        everywhere = list(places(data))
        (holder, key), (other, other_key) = choose.choice(everywhere), choose.choice(everywhere)
        value = copy.deepcopy(choose.choice([other[other_key], choose.choice(ODD), draw(CALLS)]))
        harm = choose.choice(["replace", "replace", "remove", "add"])
        if harm == "remove":
            del holder[key]
        elif harm == "replace":
            holder[key] = value
        elif isinstance(holder, dict):
            holder[choose.choice(KEYS)] = value
        else:
            holder.append(copy.deepcopy(holder[key]))
    return data


@settings(
    max_examples=int(os.environ.get("MODELS", "200")),
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(damaged_models())
def test_only_clear_errors_come_out(data):
    try:
        model = read_data(data).model
    except ModelError:
        return
    assert from_data(json.loads(to_text(model).encode())) == model
    loaded = load_data(model)
    problems = check(model, loaded)
    assert all(str(problem) for problem in problems)
    expected_loads(model, loaded)
    for problem in [problem for problem in problems if problem.fixes][:2]:
        check(problem.fixes[0].apply(model), loaded)
    if not any(problem.severity == "error" for problem in problems):
        with suppress(RunError), Simulation(Snapshot(model, loaded)) as simulation:
            simulation.advance(300)
