"""Making a shape stand for the rows of a table, and watching it run."""

from modeler.model.elements.resources import Resource
from modeler.model.fields import field_named
from modeler.model.storage.reading import from_data
from modeler.ui.forms.completion import offers
from modeler.ui.forms.draft import Draft, Place
from tests.model.test_rows import joinery, shop
from tests.ui.filling import close, field, fill, open_dialog, pick, press
from tests.ui.running import go_to, load


def dialog_of(window, data, element_id):
    load(window, data)
    window.document.select([element_id])
    return open_dialog(window)


def test_a_resource_is_given_a_table_and_its_rows_are_offered(window):
    form = dialog_of(window, shop() | {"resources": [{"name": "Machines"}]}, "Machines")
    pick(form, "for_each", "Tools")
    fill(form, "units", "row.count")
    close(form)
    [machines] = window.document.model.resources
    assert (machines.for_each, machines.units) == ("Tools", "row.count")
    place = Place(Draft(window.document, ["Machines"]), ("units",), field_named(Resource, "units"))
    assert [offer.inserted for offer in offers(place, "2 * row.c")[1]] == ["count"]
    window.document.select(["Cut"])
    form = open_dialog(window)
    offered = dict(field(form, "resources[1].resource").entries)
    assert "Mill" in offered and "Machines" not in offered
    close(form)


def test_a_bill_of_materials_is_made_in_the_dialog(window):
    data = joinery("Stool")
    data["blocks"][1]["consumes"] = [{"material": "Leg"}]
    form = dialog_of(window, data, "Join")
    press(form, "consumes[1]:more")
    pick(form, "consumes[1].for_each", "Bill")
    pick(form, "consumes[1].material", "row.part")
    fill(form, "consumes[1].quantity", "row.count")
    fill(form, "consumes[1].where", "row.product = product")
    close(form)
    assert window.document.model.blocks[1].consumes == from_data(joinery("Stool")).blocks[1].consumes


def test_the_card_shows_the_sum_of_its_rows_also_after_going_back(window):
    load(window, shop())
    for moment, text, waiting in ((7, "1/3 busy", 0), (2, "3/3 busy", 1)):
        gauge = go_to(window, moment).session.now.view.gauge("Machines")
        assert (gauge.text, gauge.waiting) == (text, waiting)
    assert gauge.tip == "Saw: 1/1 busy, 1 waiting\nMill: 2/2 busy"
    window.document.reveal("Machines/Saw")
    assert window.document.selection == ("Machines",)
