"""The checks of Store, Pull and Drop blocks, and edits of models that have them."""

import pytest

from modeler.model.checks import check
from modeler.model.data.loader import Data
from modeler.model.edits.connecting import next_outlet
from modeler.model.edits.copying import clip, paste
from modeler.model.edits.renaming import rename, rename_value
from modeler.model.storage.reading import from_data
from tests.engine.models import block, model, sink


def shop(*more, from_="Top shelf", **fields):
    parts = [block("source", "Parts", every=1, labels={"colour": 1}, counted=False), block("store", "Top shelf")]
    orders = [block("source", "Orders", every=1), block("pull", "Pick", from_=from_, **fields), *more, sink()]
    return from_data(model(parts, orders, run={"until": 9}))


@pytest.mark.parametrize(
    ("faulty", "words"),
    [
        (shop(from_="Top shelve"), 'Did you mean "Top shelf"'),
        (shop(from_="Out"), "No token waits at"),
        (shop(then="release"), 'need a flow from the "out" outlet of "Top shelf"'),
        (shop(min=3, max=2), "at least 3, but takes at most 2"),
        (shop(all=True, max=2), "has no effect"),
        (shop(where="token.age > 5"), "reads the clock"),
        (shop(where="chance(0.5)"), "cannot draw"),
        (shop(where="colour = puller.color"), 'Nothing sets the label "color"'),
        (shop(max="puller.colour"), '"puller" exists only'),
        (shop(block("drop", "Drop")), 'from the "dropped" outlet'),
    ],
)
def test_a_fault_is_named(faulty, words):
    assert [problem for problem in check(faulty, Data()) if words in problem.message]


def test_a_store_needs_no_flow_out_and_a_pull_that_never_waits_may_read_the_clock():
    assert check(shop(where="token.age > 5", min=0), Data()) == []


def test_a_pull_follows_the_renaming_of_its_store_and_labels():
    old = shop(where="colour = puller.colour", order_by="ORDER BY colour", as_="got")
    new = rename_value(rename(old, old.by_name["Top shelf"].id, "Rack"), "label", "colour", "shade")
    pull = new.by_name["Pick"]
    assert (pull.from_, pull.where, pull.order_by) == ("Rack", "shade = puller.shade", "ORDER BY shade")


@pytest.mark.parametrize(("copied", "source"), [(["Pick"], "Top shelf"), (["Pick", "Top shelf"], "Top shelf 2")])
def test_a_pasted_pull_takes_from_the_copy_of_its_store_if_there_is_one(copied, source):
    old = shop()
    new, _ = paste(old, clip(old, [old.by_name[name].id for name in copied]), None)
    assert (new.by_name["Pick"].from_, new.by_name["Pick 2"].from_) == ("Top shelf", source)


def test_the_second_flow_from_a_drop_is_for_those_set_down():
    drawn = shop(block("drop", "Drop"))
    assert next_outlet(drawn, drawn.by_name["Drop"]) == "dropped"
