import json
import zipfile
from collections import Counter

import pytest
from lxml import html
from python_calamine import CalamineWorkbook

from modeler.exchange.reports import FORMATS
from tests.analysis.workshop import mill, surgery
from tests.exchange.commands import modeler

MODEL = {
    "format": 1,
    "name": "<script>alert(1)</script>",
    "description": "Measured <i>in May</i>.",
    "run": {"until": 600, "replications": 3, "seed": 42},
    "resources": [{"name": "=1+1"}],
    "blocks": [
        {"kind": "source", "name": "In", "every": "exponential(10)"},
        {"kind": "activity", "name": "<b>", "duration": "uniform(4, 8)", "resources": [{"resource": "=1+1"}]},
        {"kind": "sink", "name": "Out"},
    ],
    "flows": [{"from": "In", "to": "<b>"}, {"from": "<b>", "to": "Out"}],
}


@pytest.fixture
def model(tmp_path):
    (path := tmp_path / "m.pflow").write_text(json.dumps(MODEL))
    return path


def report(model, suffix, *options):
    status, printed = modeler("run", model, "--json", "--report", path := model.with_suffix(suffix), *options)
    assert status == 0, printed
    return path, json.loads(printed)


def cycle_time_shares(page):
    """The percentages of the histogram's bars that are not empty."""
    tips = page.xpath("//figure[h3 = 'Cycle time']//rect/title/text()")
    return [share for tip in tips if (share := float(tip.split(": ")[1].rstrip("%")))]


def test_the_page_stands_alone_and_names_stay_text(model):
    path, results = report(model, ".html")
    page = html.parse(path).getroot()
    assert page.xpath("//script | //link | //img | //i | //@src | //@href") == []
    assert page.findtext(".//h1") == MODEL["name"]
    assert page.xpath("//div[@class='diagram']//text[. = '<b>']")
    text = page.text_content().replace("\u00a0", " ")
    mean, half_width = (
        results["all_cases"][part]["cases"]["cycle_time"]["mean"] for part in ("statistics", "half_widths")
    )
    for expected in ("Seed: 42", "Duration: uniform(4, 8)", MODEL["description"], f"{mean:.1f} ± {half_width:.1f}"):
        assert expected in text
    (caption,) = page.xpath("//figure[h3 = 'Cycle time']/p/text()")
    assert "only replication 1 of 3" in caption
    assert sum(cycle_time_shares(page)) == pytest.approx(100, abs=0.5)


def test_the_histogram_leaves_out_the_cases_that_began_before_the_warm_up(model):
    source = {"kind": "source", "name": "In", "rows": [{"time": time} for time in (9, 20, 30)]}
    model.write_text(json.dumps(MODEL | {"blocks": [source, *MODEL["blocks"][1:]], "run": {"until": 99, "warmup": 10}}))
    assert cycle_time_shares(html.parse(report(model, ".html")[0])) == [50, 50]


def test_the_workbook_has_numbers_for_each_replication_and_no_formulas(model):
    path, results = report(model, ".xlsx")
    workbook = CalamineWorkbook.from_path(path)
    header, *rows = workbook.get_sheet_by_name("Replications", load_merged_cells=False).to_python()
    values = [row[header.index("=1+1: utilization")] for row in rows]
    assert len(set(values)) == 3
    assert sum(values) / 3 == pytest.approx(results["statistics"]["resources"]["=1+1"]["utilization"])
    resource = dict(zip(*workbook.get_sheet_by_name("Resources", load_merged_cells=False).to_python(), strict=True))
    assert resource["Resources"] == "=1+1"
    assert resource["Utilization ±"] == pytest.approx(results["half_widths"]["resources"]["=1+1"]["utilization"])
    archive = zipfile.ZipFile(path)
    assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_run_in_which_nothing_finishes_has_a_report(model, suffix):
    path, results = report(model, suffix, "--until", 0)
    assert (results["statistics"]["cases"]["finished"], path.stat().st_size > 1000) == (0, True)


def test_outputs_are_checked_before_the_run(model, tmp_path):
    (data := tmp_path / "in.csv").write_text("time\n1\n")
    model.write_text(json.dumps({**MODEL, "tables": [{"name": "T", "file": "in.csv"}]}))
    for options, message in (
        (("--report", tmp_path / "r.doc"), "must end in .pptx, .docx, .pdf, .html or .xlsx"),
        (("--report", tmp_path / "none" / "r.html"), "there is no folder"),
        (("--event-log", data), "is the file that is being read"),
    ):
        status, printed = modeler("run", model, *options)
        assert (status, message in printed) == (2, True)
    assert data.read_text() == "time\n1\n"


def tables_in(path):
    workbook = CalamineWorkbook.from_path(path)
    return {
        name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in workbook.sheet_names
    }


def test_a_table_that_is_too_long_or_too_wide_goes_on_in_further_sheets(model, monkeypatch):
    def cells(tables):
        """Each cell with its table, its heading and the first cell of its row."""
        return Counter(
            (name.rstrip(" 0123456789"), heading, row[0], value)
            for name, (header, *rows) in tables.items()
            for row in rows
            for heading, value in zip(header[1:], row[1:], strict=True)
        )

    whole = tables_in(report(model, ".xlsx")[0])
    monkeypatch.setattr("modeler.exchange.reports.formats.workbook._MOST_ROWS", 3)
    monkeypatch.setattr("modeler.exchange.reports.formats.workbook._MOST_COLUMNS", 9)
    split = tables_in(report(model, ".xlsx")[0])
    assert {"All figures 2", "Replications 2"} <= split.keys() - whole.keys()
    assert all(2 <= len(rows) <= 3 and len(rows[0]) <= 9 for rows in split.values())
    assert cells(split) == cells(whole)


def test_text_that_is_too_long_for_a_cell_goes_on_below(model):
    description = "\N{PACKAGE}" * 20_000 + "".join(map(str, range(10_000)))
    model.write_text(json.dumps(MODEL | {"description": description}))
    rows = tables_in(report(model, ".xlsx")[0])["Summary"]
    pieces = [text for _, text in rows[1 : rows.index(["Time unit", "minutes"])]]
    assert "".join(pieces) == description
    assert max(len(piece.encode("utf-16-le")) // 2 for piece in pieces) <= 32_767


def rows_of(page, title):
    (table,) = page.xpath("//table[caption = $title]", title=title)
    return [[cell.text_content().replace("\u00a0", " ") for cell in row] for row in table.iter("tr")]


def test_a_plain_model_has_no_states_overtime_or_costs(model):
    page = html.parse(report(model, ".html")[0])
    assert page.xpath("//caption/text()") == ["Cases", "Blocks", "Resources"]
    assert rows_of(page, "Resources")[0] == ["", "Uses", "Utilization", "Mean waiting", "Mean wait"]


def test_costs_are_shown_by_activity_and_lane_in_a_currency_that_stays_text(model):
    model.write_text(json.dumps(surgery() | {"currency": "<i>"}))
    page = html.parse(report(model, ".html")[0])
    assert page.xpath("//i") == []
    assert rows_of(page, "Costs by activity")[1:] == [["Treat", "<i>165"], ["Outside activities", "<i>15"]]
    assert rows_of(page, "Costs by lane")[1:] == [["Clinic", "<i>165"]]
    assert dict(zip(*rows_of(page, "Resources"), strict=True))["Overtime"] == "3 h"
    assert "Cost without wages" in [row[0] for row in rows_of(page, "Cases")]
    assert tables_in(report(model, ".xlsx")[0])["Costs"][:3] == [
        ["Costs", "Amount (<i>)"],
        ["Total", 180],
        ["Wages", 125],
    ]


def test_states_are_a_table_and_stacked_bars_and_single_units_are_only_among_all_figures(model):
    model.write_text(json.dumps(mill()))
    page = html.parse(report(model, ".html")[0])
    assert rows_of(page, "Resource states") == [
        ["", "Processing", "In changeovers", "Down"],
        ["Mill", "40.0%", "40.0%", "20.0%"],
    ]
    assert page.xpath("//rect/title[contains(., ', Mill: ')]/text()") == [
        "Processing, Mill: 40",
        "In changeovers, Mill: 40",
        "Down, Mill: 20",
    ]
    tables = tables_in(report(model, ".xlsx")[0])
    assert [name for name, rows in tables.items() if "unit 1" in str(rows)] == ["All figures"]
