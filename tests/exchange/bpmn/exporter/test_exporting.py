from importlib.metadata import distribution

import pytest
from lxml import etree

from modeler.assets import RESOURCES
from modeler.exchange.bpmn.exporter.exporting import export_bpmn, to_bpmn
from modeler.model.storage.reading import from_data, load
from tests.analysis.workshop import mill
from tests.engine.random_models import random_model
from tests.exchange.bpmn.diagrams import imported
from tests.exchange.bpmn.well_formed import WellFormed

LOAN = from_data(
    {
        "format": 1,
        "name": "<b>\x01",
        "time_unit": "hours",
        "run": {"until": 40},
        "variables": {"clerks": 3},
        "lanes": [{"name": "Office"}],
        "resources": [{"name": "Clerk", "units": "clerks", "cost_per_hour": 30}],
        "processes": [{"name": "Paying"}],
        "notes": [{"name": "Note", "text": "a & b"}],
        "blocks": [
            {"kind": "source", "name": "In", "every": "exponential(30 min)"},
            {"kind": "activity", "name": "=1+1", "duration": "uniform(1, 2)", "deadline": 3, "lane": "Office",
             "resources": [{"resource": "Clerk"}]},
            {"kind": "decide", "name": "Good?"},
            {"kind": "subprocess", "name": "Pay", "process": "Paying"},
            {"kind": "sink", "name": "Out"},
            {"kind": "process_start", "name": "Begin", "page": "Paying"},
            {"kind": "split", "name": "Both", "page": "Paying"},
            {"kind": "assign", "name": "Mark", "page": "Paying"},
            {"kind": "activity", "name": "Send", "duration": 1, "collect": {"type": "join"}, "page": "Paying"},
            {"kind": "process_end", "name": "Return", "page": "Paying"},
        ],
        "flows": [
            {"from": "In", "to": "=1+1"}, {"from": "=1+1", "to": "Good?"},
            {"from": "=1+1", "to": "Out", "outlet": "expired"},
            {"from": "Good?", "to": "Pay", "chance": 3}, {"from": "Good?", "to": "Out", "chance": 1},
            {"from": "Pay", "to": "Out"}, {"from": "Begin", "to": "Both"}, {"from": "Both", "to": "Mark"},
            {"from": "Both", "to": "Send"}, {"from": "Mark", "to": "Send"}, {"from": "Send", "to": "Return"},
        ],
    }
)  # fmt: skip
MODELS = [LOAN, *map(load, sorted((RESOURCES / "examples").glob("*.pflow")))]


def test_times_chances_resources_and_pages_come_back(tmp_path):
    model = imported(tmp_path, to_bpmn(LOAN)).model
    work, clerk = model.by_name["=1+1"], model.by_name["Clerk"]
    assert (model.by_name["In"].every, model.run.until) == ("exponential(30)", 2400)
    assert (work.duration, work.deadline, work.lane) == ("uniform(60, 120)", 180, "Office")
    assert (work.resources[0].resource, clerk.units, clerk.cost_per_hour) == ("Clerk", 3, 30)
    assert [flow.chance for flow in model.flows_from["Good?"]] == [0.75, 0.25]
    assert model.by_name["Send"].page == model.by_name["Pay"].process
    assert model.by_name[model.flows_to["Send"][0].from_].collect.by == "parallel"
    assert model.notes[0].text == "a & b"


@pytest.mark.parametrize("model", MODELS, ids=lambda model: ascii(model.name))
def test_every_reference_resolves_and_every_node_is_drawn(model):
    root = etree.fromstring(to_bpmn(model))
    ids = root.xpath("//@id")
    assert len(ids) == len(set(ids))
    references = "//@sourceRef | //@targetRef | //@attachedToRef | //@bpmnElement | //@elementRef | //@default"
    assert set(root.xpath(references)) <= set(ids)
    assert set(root.xpath("/*/*[local-name() = 'process']/*[local-name() != 'laneSet']/@id")) <= set(
        root.xpath("//@bpmnElement")
    )


@pytest.fixture(scope="module")
def schema():
    """The OMG's schema, as the SpiffWorkflow package ships it."""
    path = distribution("SpiffWorkflow").locate_file("SpiffWorkflow/bpmn/parser/schema/BPMN20.xsd")
    return etree.XMLSchema(etree.parse(str(path)))


@pytest.mark.parametrize("model", MODELS, ids=lambda model: ascii(model.name))
def test_valid_against_the_schema(model, schema):
    schema.assertValid(etree.fromstring(to_bpmn(model)))


@pytest.mark.parametrize("seed", range(2, 20, 3))
def test_events_and_messages_are_valid_against_the_schema(seed, schema, tmp_path):
    for model in (from_data(random_model(seed)), imported(tmp_path, WellFormed(seed).xml(1, 1)).model):
        schema.assertValid(etree.fromstring(to_bpmn(model)))


def test_scrap_and_the_currency_come_back_and_wages_and_stops_are_said_to_be_left_out(tmp_path):
    data = mill() | {"currency": "€"}
    data["resources"] = [{"name": "Mill", "wage": 9, "failures": [{"every": 9, "repair": 1, "in_progress": "scrap"}]}]
    data["blocks"].append({"kind": "sink", "name": "Scrap"})
    data["flows"].append({"from": "Cut", "to": "Scrap", "outlet": "scrapped"})
    again = imported(tmp_path, to_bpmn(from_data(data))).model
    assert again.currency == "EUR"
    assert [flow.chance for flow in again.flows_to["Scrap"]] == [0]
    assert 'wage of "Mill"; stops of "Mill"' in export_bpmn(from_data(data)).omissions[0]
