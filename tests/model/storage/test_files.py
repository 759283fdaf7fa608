import json

import pytest

from modeler.model.problems import ModelError
from modeler.model.storage import reading
from modeler.model.storage.reading import from_data, load, read_data, read_file
from modeler.model.storage.writing import save, to_data, to_text
from tests.engine.models import activity, arrivals, block, model, sink
from tests.engine.random_models import random_model

LINE = model([arrivals(0), activity("Schweißen", 2), sink()])


@pytest.mark.parametrize("seed", range(10))
def test_saving_and_loading_gives_an_equal_model_and_the_same_text(seed, tmp_path):
    original = from_data(random_model(seed))
    save(original, tmp_path / "model.pflow")
    assert load(tmp_path / "model.pflow") == original
    assert to_text(load(tmp_path / "model.pflow")) == to_text(original)


def test_defaults_are_left_out_and_each_element_has_a_line():
    text = to_text(from_data(LINE))
    assert '    {"kind": "activity", "name": "Schweißen", "duration": 2},\n' in text
    assert '    {"from": "In", "to": "Schweißen"},\n' in text


def test_the_order_of_labels_is_kept():
    data = model([block("source", "In", every=1, labels={"z": 1, "a": "z"}), sink()])
    assert list(to_data(from_data(data))["blocks"][0]["labels"]) == ["z", "a"]


def test_a_model_with_errors_is_saved_and_opened_as_it_is():
    broken = from_data(model([activity("A", "1 +", "Nobody", capacity=-1), "Nowhere"]))
    assert from_data(json.loads(to_text(broken))) == broken


def test_every_fault_of_shape_is_listed_and_the_rest_is_read():
    data = model([activity("A", durration=1, suspendable="no"), block("snk", "B"), sink()], time_unit="minute")
    loaded, problems = read_data(data)
    assert list(map(str, problems)) == [
        'Activity "A", durration: There is no such field. Did you mean "duration"?',
        'Activity "A", suspendable: Expected true or false, got text.',
        'Block "B", kind: "snk" is not known. Did you mean "sink"?',
        'time_unit: "minute" is not known. Did you mean "minutes"?',
    ]
    assert [step.name for step in loaded.blocks] == ["A", "Out"]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "not valid JSON at line 1"),
        (b'{"format": 1,\n "blocks": [,]}', "line 2, column 13"),
        (b"[]", "not a model"),
        (b'{"format": 2, "blocks": []}', "needs a newer"),
        (b'{"format": 1, "name": "a", "name": "b"}', '"name" is given twice'),
        (b'{"format": 1, "run": {"until": NaN}}', "not a usable number"),
        (b'{"format": 1,\n"name": "\xe9"}', "line 2 is not UTF-8"),
        (b'{"format": 1, "blocks": [%b0]}' % (b"0," * 50_000), "the limit is 50,000"),
        (b'{"format": 1, "blocks": [%b0]}' % (b"0," * 5000), "stopped after 1,000 faults"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"format": 1, "blocks": [], "variables": {"v": %b}}' % (b"[" * 150 + b"]" * 150), "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(content, says, tmp_path):
    (tmp_path / "model.pflow").write_bytes(content)
    with pytest.raises(ModelError, match=says):
        load(tmp_path / "model.pflow")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_reads_the_same(encoding, tmp_path):
    (tmp_path / "model.pflow").write_text(to_text(from_data(LINE)), encoding, newline="\r\n")
    assert load(tmp_path / "model.pflow") == from_data(LINE)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    save(from_data(LINE), tmp_path / "model.pflow")
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10)
    with pytest.raises(ModelError, match="larger than"):
        read_file(tmp_path / "model.pflow")
