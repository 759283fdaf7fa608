"""The dialogs of Pull and Drop blocks, and a batch's choice of tokens."""

from PySide6.QtWidgets import QCheckBox

from modeler.model.storage.reading import from_data
from tests.engine.models import activity, block, model, sink
from tests.ui.filling import close, field, fill, open_dialog, pick, quick


def dialog_of(window, name):
    parts = [block("source", "Parts", every=1, labels={"colour": 1}), block("store", "Shelf")]
    orders = [block("source", "Orders", every=1), block("pull", "Pick", from_="Shelf", max=3)]
    oven = activity("Oven", 1, collect={"type": "batch", "size": 2})
    window.document.load(from_data(model(parts, [*orders, oven, sink()], run={"until": 9})))
    window.document.select([name])
    return open_dialog(window)


def test_the_usual_pull_needs_no_expression(window):
    form = dialog_of(window, "Pick")
    assert [text for text, _ in field(form, "from").entries] == ["Shelf", "Pick", "Oven", "= By expression"]
    pick(form, "where:kind", "With the same colour as the puller")
    pick(form, "order_by", "Last in, first out")
    field(form, "all").click()
    close(form)
    pull = window.document.model.by_name["Pick"]
    assert (pull.where, pull.order_by, pull.all, pull.max) == ("colour = puller.colour", "lifo", True, 1)
    form = open_dialog(window)
    pick(form, "where:kind", "= By a condition")
    fill(form, "where", "colour > 0")
    pick(form, "order_by", "In the order in which they wait")
    close(form)
    pull = window.document.model.by_name["Pick"]
    assert (pull.where, pull.order_by) == ("colour > 0", None)


def test_a_batch_accepts_at_most_one_of_a_kind_by_name(window):
    pick(form := dialog_of(window, "Oven"), "collect.accept:kind", "At most one whose colour is true")
    close(form)
    assert window.document.model.by_name["Oven"].collect.accept == "NOT colour OR count(filter(taken, colour)) = 0"


def test_the_side_panel_offers_not_to_count_a_source_only_if_it_feeds_a_store_or_a_pull(window):
    parts = [block("source", "Parts", every=1), block("store", "Shelf")]
    orders = [block("source", "Orders", every=1), block("pull", "Pick", from_="Shelf"), sink()]
    window.document.load(from_data(model(parts, orders, [block("source", "Mail", every=1), "Out"], run={"until": 9})))
    for name, is_shown in (("Parts", True), ("Orders", True), ("Mail", False)):
        window.document.select([name])
        assert any(tick.isVisible() for tick in quick(window).findChildren(QCheckBox)) == is_shown
