from datetime import datetime

import pytest

from modeler.model.data.loader import load_data
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, block, model, sink
from tests.tables.workbooks import write_workbook


def model_with(source, **fields):
    return from_data({"format": 1, "blocks": [{"kind": "source", "name": "In", **source}], **fields})


def arrivals_of(folder, file, **source):
    data = load_data(model_with({"file": file, "labels": {"load": "weight * 2"}, **source}), folder)
    assert data.problems == []
    return list(data.arrivals["In"].times), {name: list(values) for name, values in data.arrivals["In"].labels.items()}


EXPECTED = ([0.5, 90, 20160], {"weight": [1.5, 20, 3]})

VARIANTS = {
    "clean": "time,weight\n0.5,1.5\n90,20\n20160,3\n",
    "semicolons": "time;weight\r\n0,5;1,5\r\n90;20\r\n20160;3\r\n",
    "tabs": "time\tweight\n0.5\t1.5\n90\t20\n20160\t3",
    "byte-order mark": "\ufefftime,weight\n0.5,1.5\n90,20\n20160,3\n",
    "letter case": "TIME,Weight\n0.5,1.5\n90,20\n20160,3\n",
    "blank rows": "\ntime,weight\n\n0.5,1.5\n,\n90,20\n20160,3\n\n",
    "title": "Arrivals, January\ntime,weight\n0.5,1.5\n90,20\n20160,3\n",
    "unsorted": "weight,time\n3,20160\n1.5,0.5\n20,90\n",
    "dates": "time,weight\n2024-01-01 00:00:30,1.5\n2024-01-01 01:30,20\n2024-01-15,3\n",
    "day first": "time,weight\n01/01/2024 00:00:30,1.5\n01/01/2024 01:30,20\n15/01/2024 00:00,3\n",
    "clock": "time,weight\n00:00:30,1.5\n1:30,20\n336:00,3\n",
}


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_saved_variants_give_one_result(tmp_path, text):
    (tmp_path / "in.csv").write_bytes(text.encode())
    assert arrivals_of(tmp_path, "in.csv") == EXPECTED


@pytest.mark.parametrize(
    "times", [(0.5, 90, 20160), (datetime(2024, 1, 1, 0, 0, 30), datetime(2024, 1, 1, 1, 30), datetime(2024, 1, 15))]
)
def test_a_workbook_gives_the_same(tmp_path, times):
    write_workbook(
        tmp_path / "in.xlsx", Data=[["Arrivals"], [], ["Time", "Weight"], *zip(times, (1.5, 20, 3), strict=True)]
    )
    assert arrivals_of(tmp_path, "in.xlsx") == EXPECTED


def test_ambiguous_dates_get_a_message_until_their_order_is_set(tmp_path):
    (tmp_path / "in.csv").write_text("time\n01/02/2024\n")
    (problem,) = load_data(model_with({"file": "in.csv"}), tmp_path).problems
    assert 'in.csv, row 2, column "time": "01/02/2024" is ambiguous' in str(problem)
    assert arrivals_of(tmp_path, "in.csv", read_as={"dates": "month_first"})[0] == [1440]
    assert arrivals_of(tmp_path, "in.csv", read_as={"dates": "day_first"})[0] == [31 * 1440]


def test_columns_are_mapped_and_a_date_label_is_a_time_on_the_clock(tmp_path):
    (tmp_path / "in.csv").write_text("Arrived,Mass (kg),due\n5,2,2024-01-02\n6,3,\n")
    read_as = {"columns": {"time": "arrived", "weight": "Mass (kg)"}}
    assert arrivals_of(tmp_path, "in.csv", read_as=read_as) == ([5, 6], {"due": [1440, None], "weight": [2, 3]})


@pytest.mark.parametrize(("day", "severity"), [("2017-03-05", "error"), ("2030-03-05", "warning")])
def test_dates_outside_the_run_offer_to_move_its_start(tmp_path, day, severity):
    (tmp_path / "in.csv").write_text(f"time\n{day} 01:00\n")
    model = model_with({"file": "in.csv"}, run={"until": 480})
    (problem,) = load_data(model, tmp_path).problems
    assert problem.severity == severity
    assert list(load_data(problem.fixes[0].apply(model), tmp_path).arrivals["In"].times) == [60]


def test_a_file_is_read_again_only_when_it_changes(tmp_path):
    (path := tmp_path / "in.csv").write_text("time\n1\n")
    model = model_with({"file": "in.csv"})
    assert load_data(model, tmp_path).arrivals["In"].times is load_data(model, tmp_path).arrivals["In"].times
    path.write_text("time\n22\n")
    assert list(load_data(model, tmp_path).arrivals["In"].times) == [22]


@pytest.mark.parametrize("text", ["4\n2.5", "period,calls\n8,4\n9,2.5\nTotal,6.5", "Slot;Staff;Count\na;1;4\nb;1;2,5"])
def test_rates_find_their_column(tmp_path, text):
    (tmp_path / "rates.csv").write_text(text)
    assert load_data(model_with({"rates": {"period": 60, "file": "rates.csv"}}), tmp_path).rates == {"In": (4, 2.5)}


def test_a_table_takes_the_model_s_spelling_of_its_headings(tmp_path):
    (tmp_path / "t.csv").write_text("PART,MINUTES\nbolt,2\n")
    model = model_with({"every": 'lookup("T", "bolt", "Minutes")'}, tables=[{"name": "T", "file": "t.csv"}])
    grid = load_data(model, tmp_path).tables["T"]
    assert (grid.columns, grid.rows) == (("PART", "Minutes"), [("bolt", 2)])


def test_a_missing_file_is_a_problem_of_its_field(tmp_path):
    (problem,) = load_data(model_with({"file": "none.csv"}), tmp_path).problems
    assert (problem.element_id, problem.path) == ("In", ("file",))
    assert "none.csv" in problem.message


def test_headings_that_differ_only_in_case_stay_two_labels(tmp_path):
    (tmp_path / "in.csv").write_text("time,Size,SIZE\n0,1,2\n")
    data = model([block("source", "In", file="in.csv"), activity("A", "size"), sink()])
    assert load_data(from_data(data), tmp_path).arrivals["In"].labels == {"size": [1], "SIZE": [2]}
