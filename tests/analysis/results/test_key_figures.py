import pytest

from modeler.analysis.results.headline import headline
from modeler.analysis.results.key_figures import key_figures
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, block, figures, results, sink
from tests.engine.test_movement import at, floor, walker

WORK = activity("Work", 10)
STEPS = {
    "zone": [block("enter_zone", "Here", zone="Z"), WORK, block("exit_zone", "Exit", zone="Z")],
    "acquire": [block("acquire", "Here", resources=[{"resource": "Cart"}]), WORK, block("release", "Free")],
    "carrier": [block("transport", "Here", to="B", by="Cart")],
    "belt": [block("conveyor", "Here", length=20, speed=1, item_length=10)],
}
"""At each, tokens pass one at a time, every 10 minutes."""


def line(kind, **fields):
    assets = {"zones": [{"name": "Z", "max_content": 1}], "resources": [walker("Cart")]}
    return floor([at("A", *[0] * 11), *STEPS[kind], sink()], **assets, **fields)


@pytest.mark.parametrize("kind", STEPS)
def test_the_longest_wait_is_a_key_figure_wherever_it_is(kind):
    found = results(line(kind))
    waits = {each.title: each for each in key_figures(from_data(line(kind)), found) if each.element}
    assert list(waits) == ["Wait at Here, 90% within"]
    assert waits["Wait at Here, 90% within"].value(headline(found)) == 90


@pytest.mark.parametrize("kind", STEPS)
def test_a_service_level_measures_any_such_wait(kind):
    data = line(kind, service_levels=[{"name": "Soon", "of": "Here", "within": 25}])
    assert figures(data, "service_levels.Soon.count", "service_levels.Soon.within") == [11, 3]
