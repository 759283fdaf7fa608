import json
import re

import pytest
from jsonschema import Draft202012Validator

from modeler.assets import DOCS, RESOURCES
from modeler.expressions.parser import parse
from modeler.expressions.usage import usage_of
from modeler.model.checks.values import call_fault
from modeler.model.reference import generated_files
from modeler.model.storage.schema import json_schema
from tests.engine.models import activity, arrivals, model, sink, start
from tests.engine.random_models import random_model


@pytest.mark.parametrize(("name", "text"), generated_files().items(), ids=generated_files())
def test_generated_files_are_current(name, text):
    is_current = (DOCS / name).read_text(encoding="utf-8") == text
    assert is_current, "Run: python -m modeler.model.reference"


def test_the_schema_accepts_real_models_and_rejects_a_misspelt_field():
    Draft202012Validator.check_schema(json_schema())
    validator = Draft202012Validator(json_schema())
    examples = [json.loads(file.read_text(encoding="utf-8")) for file in (RESOURCES / "examples").glob("*.pflow")]
    for data in (*examples, *(json.loads(json.dumps(random_model(seed))) for seed in range(3))):
        validator.validate(data)
    for fields in ({"durration": 1}, {"on_preempt": "stop"}, {"collect": {"size": 2}}):
        assert not validator.is_valid(model([activity("A", **fields)]))


def test_the_manuals_expressions_give_what_it_says():
    page = (DOCS / "expressions.md").read_text(encoding="utf-8")
    worked = re.findall(r"^\| `([^`]+)` \| `([^`]+)` \|$", page, re.MULTILINE)
    calls = re.findall(r"`(\w+\([^`]+)`", page)
    assert len(worked) > 5 and len(calls) > 10
    with start(model([arrivals(0), sink()])) as simulation:
        assert [simulation.watch(text)(None) for text, _ in worked] == [json.loads(value) for _, value in worked]
    assert not any(call_fault(call, 60) for text in calls for call in usage_of(parse(text)).calls)
