"""Random belts, chained and merging, against a naive simulation. Set BELTS to try more than the usual number."""

import os

import pytest

from modeler.engine.core.kernel import Observer
from tests.engine.blocks.stepped_belts import CELL, STEP, Belt, Line
from tests.engine.models import start


class Ends(Observer):
    def __init__(self, simulation):
        self.simulation, self.number, self.found = simulation, simulation.context.labels["number"], {}
        simulation.observe([self])

    def note(self, event, token, element):
        if event == "end" and element != "Done":
            self.found[self.number.find(token)] = (element, round(self.simulation.time / STEP, 4))


def is_tied(seed):
    line = Line(seed)
    while len(line.ends) < len(line.items) and not line.is_tied:
        line.step()
    return line.is_tied


@pytest.mark.parametrize("first", range(0, 10 * int(os.environ.get("BELTS", "30")), 10))
def test_items_are_where_a_naive_simulation_has_them(first):
    line = Line(next(seed for seed in range(first, first + 100) if not is_tied(seed)))
    belts = [each for each in line.stations if isinstance(each, Belt)]
    with start(line.model()) as simulation:
        ends = Ends(simulation)
        while len(line.ends) < len(line.items):
            line.step()
            if line.now % 17 == 0:
                simulation.advance(until=line.now * STEP)
                for belt in belts:
                    riders = simulation.view.riders(simulation.context.blocks[belt.name], line.now * STEP)
                    found = [(ends.number.find(each.token), round(each.front / CELL, 3)) for each in riders]
                    assert found == [(item.number, item.front) for item in belt.items], (belt.name, line.now)
        results = simulation.run()
    assert ends.found == line.ends
    figures = [results.statistics["blocks"][belt.name] for belt in belts]
    stood = sum(each["blocked"]["count"] * (each["blocked"]["mean"] or 0) for each in figures)
    assert stood == pytest.approx(sum(item.stood for item in line.items) * STEP)
    occupied = [each["occupied"]["mean"] * results.end_time for each in figures]
    assert occupied == pytest.approx([belt.occupied * CELL * STEP for belt in belts])
