"""A queue with an index gives what testing each entry in turn gives. Set MODELS to try more than the usual number."""

import os

import pytest

from modeler.engine.blocks.stores import puller_queue
from modeler.engine.queues import wait_queue
from modeler.engine.queues.search import searched_queue
from tests.engine.models import Events, start
from tests.engine.queues.long_queues import LONG_QUEUES
from tests.engine.queues.random_conditions import random_queue
from tests.engine.queues.random_orders import random_order

SEEDS = range(int(os.environ.get("MODELS", "45")))


def outcome(data):
    with start(data) as simulation:
        events = Events(simulation)
        simulation.finish()
        return simulation.results().statistics, events.rows


def scanned(data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(searched_queue, "SHORT_SEARCH", 10**6)
        patch.setattr(wait_queue, "SHORT_SORT", 10**6)
        patch.setattr(puller_queue, "MOST_NEWCOMERS", 0)
        patch.setattr("modeler.engine.building.build_context.without_common_terms", lambda *_: None)
        return outcome(data)


@pytest.mark.parametrize("rule", [rule for rule in LONG_QUEUES if not rule.startswith("drain")])
def test_an_ordinary_rule_behind_a_long_queue_gives_what_a_scan_gives(rule, monkeypatch):
    monkeypatch.setattr(wait_queue, "SHORT_SORT", 48)
    assert outcome(LONG_QUEUES[rule](600)) == scanned(LONG_QUEUES[rule](600))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_condition_finds_the_same_tokens_as_a_scan(seed, monkeypatch):
    monkeypatch.setattr(searched_queue, "SHORT_SEARCH", seed // 3 % 3)
    assert outcome(random_queue(seed)) == scanned(random_queue(seed))


@pytest.mark.parametrize("seed", range(3 * len(SEEDS)))
def test_a_random_live_order_gives_the_same_turns_as_sorting(seed, monkeypatch):
    monkeypatch.setattr(wait_queue, "SHORT_SORT", seed % 4 * 3)
    monkeypatch.setattr(searched_queue, "SHORT_SEARCH", seed % 3)
    indexed = outcome(random_order(seed))
    monkeypatch.setattr(wait_queue, "SHORT_SORT", 10**6)
    monkeypatch.setattr(searched_queue, "SHORT_SEARCH", 10**6)
    assert indexed == outcome(random_order(seed))
