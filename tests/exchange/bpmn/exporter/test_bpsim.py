import pytest
from lxml import etree

import modeler
from modeler.exchange.bpmn.exporter.exporting import export_bpmn
from modeler.model.scenarios.applying import applied
from tests.exchange.bpmn.diagrams import imported, outcome
from tests.exchange.bpmn.exporter.test_exporting import MODELS
from tests.exchange.samples import SAMPLES

WEEKDAYS = ["mon", "tue", "wed", "thu", "fri"]
SCHEMA = SAMPLES / "specs" / "bpsim-1.0.xsd"


def office(**clerk):
    return {
        "start": "2024-01-03T06:00",
        "run": {"until": 20000},
        "variables": {"bosses": 1},
        "schedules": [
            {"name": "Open", "weekly": [{"days": WEEKDAYS, "from": "08:00", "to": "16:00"}]},
            {"name": "Shifts", "holidays": ["2024-01-09"], "weekly": [
                {"days": WEEKDAYS, "from": "08:00", "to": "14:00", "units": 2},
                {"days": WEEKDAYS, "from": "12:00", "to": "17:00"},
            ]},
            {"name": "Cycle", "periods": [{"from": 0, "to": 100}], "cycle": 150},
        ],
        "resources": [
            {"name": "Clerk", "cost_per_hour": 30, "schedule": "Shifts", **clerk},
            {"name": "Boss", "units": "bosses", "cost_per_use": 2},
            {"name": "Room", "units": 2, "schedule": "Cycle"},
        ],
        "blocks": [
            {"kind": "source", "name": "In", "every": 25, "schedule": "Open", "labels": {"size": "series(1, 2, 3)"}},
            {"kind": "activity", "name": "Check", "duration": "size * 20", "priority": 2, "cost": 1,
             "resources": [{"resource": "Room"}, {"any_of": ["Clerk", "Boss"]}]},
            {"kind": "assign", "name": "Shrink", "set": {"size": "size - 1"}},
            {"kind": "decide", "name": "Big?"},
            {"kind": "sink", "name": "Out"},
        ],
        "flows": [
            {"from": "In", "to": "Check", "duration": 4}, {"from": "Check", "to": "Shrink"},
            {"from": "Shrink", "to": "Big?"}, {"from": "Big?", "to": "Check", "when": "size / 2 >= 1"},
            {"from": "Big?", "to": "Out"},
        ],
    }  # fmt: skip


def with_scenarios():
    shorter, without_cost = office(), office()
    shorter["blocks"][1:4], shorter["flows"] = [], [{"from": "In", "to": "Out"}]
    del without_cost["blocks"][1]["cost"]
    study = modeler.build(office() | {"scenarios": [{"name": "Two bosses", "variables": {"bosses": 2}}]})
    for name, data in {"Free": without_cost, "Shorter": shorter, "Paid": office(wage=9, units=2)}.items():
        study = study.with_scenario(name, modeler.build(data))
    return study.model


def figures(model):
    found = outcome(model).statistics
    cases, resources = found["cases"], found["resources"].values()
    return [
        cases["finished"],
        cases["cycle_time"]["mean"],
        cases["cost"]["mean"],
        *(r["on_shift"]["mean"] for r in resources),
    ]


@pytest.mark.parametrize("at_shift_end", ["suspend", "finish"])
def test_a_model_that_bpsim_can_express_comes_back_with_the_same_results(tmp_path, at_shift_end):
    data = office()
    data["resources"] = [resource | {"at_shift_end": at_shift_end} for resource in data["resources"]]
    model = modeler.build(data).model
    content, omissions = export_bpmn(model)
    assert figures(imported(tmp_path, content).model) == pytest.approx(figures(model))
    assert omissions == []


def test_a_draw_that_loses_its_rounding_is_listed():
    data = office()
    task = next(block for block in data["blocks"] if "duration" in block)
    task["duration"] = "round(uniform(1, 3))"
    (omission,) = export_bpmn(modeler.build(data).model).omissions
    assert omission == f'Written without its rounding, since BPSim cannot round a draw: duration of "{task["name"]}".'


def test_a_selection_is_on_a_performer_and_joins_with_a_union():
    root = etree.fromstring(export_bpmn(modeler.build(office()).model).content)
    (selection,) = root.iter("{*}Selection")
    assert selection.getparent().getparent().get("elementRef") == next(root.iter("{*}performer")).get("id")
    assert ", 1) | bpsim:orResource(bpsim:getResource(" in selection[0].get("value")


def test_scenarios_come_back_unless_they_change_the_diagram(tmp_path):
    model = with_scenarios()
    content, omissions = export_bpmn(model)
    again = imported(tmp_path, content).model
    assert [each.get("inherits") is None for each in etree.fromstring(content).iter("{*}Scenario")] == [1, 0, 1, 0]
    assert [scenario.name for scenario in again.scenarios] == ["Two bosses", "Free", "Paid"]
    for ours, theirs in zip(model.scenarios[:2], again.scenarios, strict=False):
        assert figures(applied(again, theirs).model) == pytest.approx(figures(applied(model, ours).model))
    assert omissions == [
        'The scenario "Shorter" is left out, since it changes steps or flows.',
        'The scenario "Paid" lacks its changes to: wage of "Clerk".',
    ]


def test_a_time_that_bpsim_lacks_is_written_as_its_mean(tmp_path):
    data = office()
    data["blocks"][1]["duration"] = "pert(1, 2, 9)"
    content, omissions = export_bpmn(modeler.build(data).model)
    assert imported(tmp_path, content).model.by_name["Check"].duration == 3
    assert omissions == ['Written as a mean: duration of "Check".']


@pytest.mark.skipif(not SCHEMA.exists(), reason="The WfMC's schema is not part of the project")
@pytest.mark.parametrize("model", [with_scenarios(), *MODELS], ids=lambda model: ascii(model.name))
def test_valid_against_the_schema_of_bpsim(model):
    (data,) = etree.fromstring(export_bpmn(model).content).iter("{*}BPSimData")
    etree.XMLSchema(etree.parse(SCHEMA)).assertValid(data)
