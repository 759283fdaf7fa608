import io
from contextlib import suppress

import pytest

from modeler.analysis.replications import replicate
from modeler.engine.errors import RunError
from modeler.engine.tokens.relations import is_batch, members_of
from modeler.exchange.logs.recording import batch_cases
from modeler.exchange.logs.writing import event_log_watcher
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.engine.random_models import random_model


def nested(depth, packing_time=1):
    """One case is packed in batch after batch, and then unpacked again, with work after each step."""
    blocks = [
        {"kind": "source", "name": "In", "rows": [{"time": 0}]},
        {"kind": "activity", "name": "Pack", "duration": packing_time, "collect": {"type": "batch", "size": 1}},
        {"kind": "assign", "name": "Up", "set": {"n": "n + 1"}},
        {"kind": "unbatch", "name": "Unpack"},
        {"kind": "activity", "name": "Check", "duration": 1},
        {"kind": "assign", "name": "Down", "set": {"n": "n - 1"}},
        {"kind": "sink", "name": "Out"},
    ]
    ends = ["In Pack", "Pack Up", "Up Unpack", "Unpack Check", "Check Down", "Down Out"]
    flows = [{"from": "Up", "to": "Pack", "when": f"n < {depth}"}, {"from": "Down", "to": "Unpack", "when": "n > 0"}]
    flows += [dict(zip(("from", "to"), pair.split(), strict=True)) for pair in ends]
    return {"format": 1, "variables": {"n": 0}, "blocks": blocks, "flows": flows}


def log_of(data, folder):
    with suppress(RunError):
        replicate(
            take_snapshot(from_data(data), folder), watchers=[event_log_watcher(file := io.StringIO(), from_data(data))]
        )
    return file.getvalue().splitlines()[1:]


@pytest.mark.parametrize(("packing_time", "rows"), [(1, 6000), (0, 3000)])
def test_deep_batches_are_logged_in_linear_time(tmp_path, monkeypatch, packing_time, rows):
    visits = []
    monkeypatch.setattr(batch_cases, "members_of", lambda token: visits.append(1) or members_of(token))
    assert [row.split(",")[0] for row in log_of(nested(3000, packing_time), tmp_path)] == ["1"] * rows
    assert len(visits) < 5 * rows


def test_the_cache_agrees_with_walking_each_batch_afresh(tmp_path, monkeypatch):
    cached, batches = batch_cases.BatchCases.of, []

    def walked(token):
        members = members_of(token) or []
        own = [] if members and is_batch(token) else [token.case]
        return own + [case for member in members for case in walked(member)]

    def checked(self, token):
        cases = cached(self, token)
        assert cases == list(dict.fromkeys(walked(token)))
        batches.append(len(cases) > 1)
        return cases

    monkeypatch.setattr(batch_cases.BatchCases, "of", checked)
    for seed in range(150):
        log_of(random_model(seed), tmp_path)
    assert sum(batches) > 100
