import re
from dataclasses import replace

import pytest
from lxml import etree
from msgspec import structs

from modeler.diagram.rendering.colours import LIGHT
from modeler.exchange.reports.content import compose
from modeler.exchange.reports.document import Diagram, Paragraph, Table, Tiles
from modeler.exchange.reports.figure import Figure
from modeler.model.elements.report_plan import ReportPart, ReportPlan
from tests.engine.models import activity, block, model, sink


def items(report, title, kind):
    (section,) = (each for each in compose(report).sections if each.title == title)
    return [item for item in section.items if isinstance(item, kind)]


def told(report, title):
    return " ".join(each.text for each in items(report, title, Paragraph))


def frames(diagram, ink):
    """How many shapes have a frame in this colour, the key's sign aside."""
    rectangles = etree.fromstring(diagram.svg.encode()).iter("{*}rect")
    return sum(each.get("stroke") == LIGHT[ink] and each.get("fill") is None for each in rectangles)


def desk(scenarios, every=10, **fields):
    """One arrival in each `every` minutes, with work for 15: the wait grows by 5 with one clerk and is 0 with two."""
    return model(
        [block("source", "In", every=every, limit=5), activity("Serve", 15, "Clerk"), sink()],
        resources=[{"name": "Clerk", "units": "clerks", "wage": 60}],
        variables={"clerks": 1},
        currency="$",
        scenarios=[{"name": name, "variables": {"clerks": count}} for name, count in scenarios.items()],
        run={"until": 200},
        **fields,
    )


def test_it_opens_with_what_a_manager_asks(clinic):
    assert [each.title for each in compose(clinic).sections][:4] == [
        "In short",
        "Service levels",
        "Cost and overtime",
        "Scenarios compared",
    ]


def test_the_author_chooses_and_orders_the_parts_and_writes_the_summary(clinic):
    parts = (ReportPart(kind="dashboard", dashboard="Waiting room"), ReportPart(kind="answer", shown=False))
    plan = ReportPlan(title="For the board", summary="Hire nobody.\n\nPhone the results.", parts=parts)
    document = compose(replace(clinic, model=structs.replace(clinic.model, report=plan)))
    titles = [each.title for each in document.sections]
    assert (document.title, titles[:2], "In short" in titles) == ("For the board", ["Summary", "Waiting room"], False)
    assert [each.text for each in document.sections[0].items] == ["Hire nobody.", "Phone the results."]


def test_the_model_s_own_word_replaces_case_and_token(clinic):
    def texts(item):
        if isinstance(item, Table):
            return [item.title, *item.headings, *(text for row in item.rows for cell in row for text in cell[:2])]
        if isinstance(item, Tiles):
            return [text for tile in item.tiles for text in tile]
        return [item.title, item.caption] if isinstance(item, Figure) else [item[0]]

    every = " ".join(text for section in compose(clinic).sections for item in section.items for text in texts(item))
    assert "patients finished" in every
    assert re.findall(r"(?i).{0,30}\b(?:case|token)s?\b", every) == []


def test_the_answer_and_the_comparison_rest_on_the_same_replications(clinic):
    base = clinic.comparison.scenarios[0]
    assert base.replications == clinic.results.replications == 6
    assert base.responses["Cycle time"].mean == pytest.approx(clinic.shown.statistics["cases"]["cycle_time"]["mean"])


def test_the_better_buy_is_named_with_the_price_of_its_gain(report_of):
    report = report_of(desk({"Two": 2, "Four": 4}))
    # Waits of 0, 5, 10, 15 and 20 go, for $200 a clerk.
    text = told(report, "Scenarios compared")
    assert "Two: cycle time 10 min less; total cost $200 more, or about $20 for each minute gained." in text
    assert "Four: cycle time 10 min less; total cost $600 more, or about $60 for each minute gained." in text
    assert "gains most for the money" in told(report, "In short").partition('"Two"')[2]


def test_a_scenario_that_gains_nothing_is_not_recommended(report_of):
    report = report_of(desk({"Two": 2}, every=20))
    assert told(report, "In short").startswith('No scenario is significantly better than Base in "Cycle time".')
    assert "gained" not in told(report, "Scenarios compared")


def test_what_was_removed_is_marked_on_the_as_is_diagram(clinic):
    as_is, to_be = items(clinic, "As-is and to-be: X-ray results by phone", Diagram)
    assert (frames(as_is, "error"), frames(to_be, "error")) == (1, 0)
    assert "▼" in to_be.svg.partition("shorter")[0].rpartition("Below")[0]
    assert "Review →" not in told(clinic, "As-is and to-be: X-ray results by phone")


def test_a_changed_variable_is_marked_on_the_element_that_uses_it(clinic):
    (to_be,) = items(clinic, "As-is and to-be: Third doctor", Diagram)
    assert frames(to_be, "warning") == 1


def test_the_calendar_shows_first_the_wait_that_has_a_service_level(clinic):
    assert items(clinic, "By hour of the day", Figure)[0].title == "Wait at See the doctor"


def test_a_peak_is_named_only_if_it_stands_out_from_chance(clinic):
    assert "minutes for 12:00, against" in told(clinic, "By hour of the day")
    assert "no clear difference" in told(clinic, "By weekday")


def test_a_resource_that_a_scenario_changes_is_compared_however_late_it_is_listed(report_of):
    change = {"action": "set", "section": "resources", "element": "Clerk", "values": {"units": 2}}
    data = desk({}) | {"scenarios": [{"name": "Two", "changes": [change]}]}
    report = report_of(data | {"resources": [*({"name": name} for name in "ABCD"), {"name": "Clerk"}]})
    assert "Clerk utilization" in [each.name for each in report.comparison.responses]
    assert 'Changed: Resource "Clerk". Units: 1 → 2' in told(report, "As-is and to-be: Two")


def test_a_saving_that_comes_from_a_shorter_run_is_called_so(report_of):
    data = desk({"Two": 2}) | {"run": {"until": 45, "drain": True}}
    report = report_of(data)
    assert "but with wages for a run that is 15 min shorter" in told(report, "In short")
    assert 'The runs of "Base" last 15 min longer than those of "Two"' in told(report, "Scenarios compared")


def test_the_cost_names_overtime_pay_and_repairs(report_of):
    """The one job ends 10 minutes after the shift, for the fitter has taken 10 minutes over the machine."""
    stop = {"every": 1000, "first": 5, "repair": 10, "resources": [{"resource": "Fitter"}]}
    staff = {"name": "Clerk", "schedule": "Day", "at_shift_end": "stay", "wage": 60, "overtime_wage": 120}
    data = model(
        [block("source", "In", every=1, first=0, limit=1), activity("Serve", 30, "Clerk", "Machine"), sink()],
        resources=[staff, {"name": "Machine", "failures": [stop]}, {"name": "Fitter", "cost_per_use": 7}],
        schedules=[{"name": "Day", "cycle": 1440, "periods": [{"from": 0, "to": 30}]}],
        currency="$",
        run={"until": 100},
    )
    text = told(report_of(data), "Cost and overtime")
    assert "Of that, all wages come to $50, overtime is paid $20 and repairs and maintenance cost $7." in text
