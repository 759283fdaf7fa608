"""Imported diagrams against BPMN's token game. Set DIAGRAMS to try more than the usual number."""

import os
from collections import Counter

import pytest

from modeler.exchange.bpmn.exporter.exporting import to_bpmn
from modeler.model.storage.writing import to_data
from tests.engine.models import Events, start
from tests.exchange.bpmn.diagrams import imported
from tests.exchange.bpmn.token_game import TokenGame
from tests.exchange.bpmn.well_formed import WellFormed, nodes_in

SEEDS = range(int(os.environ.get("DIAGRAMS", "40")))
CASES, GAP = 3, 7
"""The cases overlap, so that joins and messages must keep them apart."""


def check_against_the_game(model, diagram):
    game = TokenGame(diagram.start)
    with start(to_data(model)) as simulation:
        events = Events(simulation)
        results = simulation.run()
    assert results.warnings == []
    ends = [node.id for pool in diagram.pools for node in nodes_in(pool) if node.kind == "endEvent"]
    counts = Counter(end for end, _ in game.ends)
    assert {end: results.statistics["blocks"][end]["input"] for end in ends} == {e: CASES * counts[e] for e in ends}
    sinks = {node.id for pool in diagram.pools for node in pool.nodes}
    expected = sorted((end, time) for end, time in game.ends if end in sinks)
    for case in range(1, CASES + 1):
        opened = min(time for number, _, time in events.of("create") if number == case)
        found = [(end, time - opened) for number, end, time in events.of("end") if number == case and end in sinks]
        assert found == [(end, pytest.approx(time, abs=1e-4)) for end, time in expected]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_end_event_gets_the_tokens_of_the_game_at_the_same_times(seed, tmp_path):
    diagram = WellFormed(seed)
    check_against_the_game(imported(tmp_path, diagram.xml(CASES, GAP)).model, diagram)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_so_it_does_after_an_export(seed, tmp_path):
    diagram = WellFormed(seed, has_instances=False)
    model = imported(tmp_path, to_bpmn(imported(tmp_path, diagram.xml(CASES, GAP)).model)).model
    check_against_the_game(model, diagram)
