from itertools import permutations

import pytest

from modeler.debugger.label_colours import Colouring
from modeler.diagram.rendering.colours import INKS
from modeler.model.checks import check
from modeler.model.data.loader import load_data
from modeler.model.elements.looks import TokenColour
from modeler.model.storage.reading import from_data
from tests.debugger.sessions import queue


@pytest.mark.parametrize("values", list(permutations(["other", "Blue", "urgent", "Green"])))
def test_a_value_gets_the_colour_that_it_suggests_in_any_order(values):
    colouring = Colouring()
    for value in values:
        colouring.ink(value)
    inks = dict(colouring.legend())
    assert (inks["Blue"], inks["urgent"], inks["Green"]) == (INKS["blue"], INKS["red"], INKS["green"])
    assert len(set(inks.values())) == 4


@pytest.mark.parametrize("values", list(permutations(["urgent", "red", "critical"])))
def test_values_that_suggest_one_colour_are_told_apart(values):
    colouring = Colouring()
    for value in values:
        colouring.ink(value)
    assert colouring.ink("red") == INKS["red"] and len(set(map(colouring.ink, values))) == 3


def test_chosen_colours_come_first_and_are_not_given_to_others():
    colouring = Colouring([TokenColour(value="2", colour="blue", title="Minor"), TokenColour(value="1")])
    assert (colouring.ink(1.0), colouring.ink(3.0)) == (INKS["red"], INKS["orange"])
    assert [text for text, _ in colouring.legend()] == ["Minor", "1", "3"]


def test_colouring_by_a_label_that_nothing_sets_does_not_stop_a_run():
    model = from_data(queue(2, 1, 10, colour_by="class"))
    assert [(each.severity, each.path) for each in check(model, load_data(model))] == [("warning", ("colour_by",))]
