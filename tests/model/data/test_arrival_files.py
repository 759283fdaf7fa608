from datetime import date, time

import pytest

from modeler.model.data.loader import load_data
from tests.model.data.test_data import model_with
from tests.tables.workbooks import write_workbook


@pytest.fixture
def data_of(tmp_path):
    def load(text, start="2024-01-01T00:00", **read_as):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        return load_data(model_with({"file": "in.csv", "read_as": read_as}, start=start), tmp_path)

    return load


@pytest.mark.parametrize(
    "text",
    [
        "Date,Time\n2024-01-01,08:00\n2024-01-01,09:00\n2024-01-03,06:00",
        "Time,Due date,Date\n8:00 AM,2024-02-01,01.01.2024\n9:00 AM,2024-02-01,01.01.2024\n6:00 AM,,03.01.2024",
        "Date,Time\n2024-01-01 00:00:00,08:00\n,09:00\n2024-01-03 00:00:00,06:00",
        "Date,Time\n1/1/2024 12:00:00 AM,08:00\n1/1/2024 12:00:00 AM,09:00\nJan 3 2024 12:00 AM,06:00",
        "Date,Time\n45292,0.333333333\n45292,0.375\n45294,0.25",
        "Date,Time\n2024-01-01,0800\n2024-01-01,0900\n2024-01-03,0600",
        "Date,Time (h)\n2024-01-01,8\n2024-01-01,9\n2024-01-03,6",
        "Date,Time\n20240101,08:00\n20240101,09:00\n20240103,06:00",
        "Day,Time\n1,08:00\n1,09:00\n3,06:00",
        "Weekday,Time\nMon,08:00\nMon,09:00\nWed,06:00",
        "time\nhours\n8\n9\n54",
        "time,kind\n[Hrs],pallets\n8,1\n9,2\n54,1",
        "Time (hours)\n8\n9\n54",
        "time\n45292.3333333\n45292.375\n45294.25",
        "time_s\n28800\n32400\n194400",
    ],
)
def test_spellings_of_three_arrivals(data_of, text):
    data = data_of(text)
    assert (data.problems, data.notices) == ([], [])
    assert list(data.arrivals["In"].times) == [480, 540, 3240]


def test_a_workbook_with_dates_beside_times(tmp_path):
    write_workbook(tmp_path / "in.xlsx", A=[["Date", "Time"], [date(2024, 1, 2), time(8, 30)]])
    assert list(load_data(model_with({"file": "in.xlsx"}), tmp_path).arrivals["In"].times) == [1950]


def test_either_column_of_the_pair_can_be_chosen(data_of):
    text = "Arrival date,Arrival time,Due date,Due time\n2024-01-02,08:00,2024-01-03,10:00"
    for heading in ("Arrival date", "Arrival time"):
        arrivals = data_of(text, columns={"time": heading}).arrivals["In"]
        assert (list(arrivals.times), arrivals.labels["Due time"]) == ([1920], [3480])


def test_an_unclear_date_column_is_asked_for(data_of):
    text = "Ordered,Shipped,time\n2024-01-02,2024-01-03,08:00"
    assert "Which column has the date" in data_of(text).problems[0].message
    assert list(data_of(text, date_column="Shipped").arrivals["In"].times) == [3360]
    assert list(data_of(text, date_column="").arrivals["In"].times) == [480]
    assert list(data_of("time,due\n08:00,2024-01-03").arrivals["In"].times) == [480]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ("22:00 23:30 00:15 01:00", [1320, 1410, 1455, 1500]),
        ("23:50 00:05 23:58 00:10", [1430, 1438, 1445, 1450]),
        ("22:00 02:00 22:00 03:00", [1320, 1560, 2760, 3060]),
        ("11:00 08:00 15:00 09:00", [480, 540, 660, 900]),
    ],
)
def test_times_out_of_order_are_placed_with_a_warning(data_of, times, expected):
    data = data_of("\n".join(["time", *times.split()]))
    assert (list(data.arrivals["In"].times), len(data.notices)) == (expected, 1)


@pytest.mark.parametrize("times", ["08:00 12:00 16:00 08:00 13:00 15:00", "01:00 00:15 23:30 22:00"])
def test_times_that_could_be_either_are_refused_until_it_is_said(data_of, times):
    text = "\n".join(["time", *times.split()])
    assert "Is it on the next day?" in data_of(text).problems[0].message
    assert max(data_of(text, clock="same_day").arrivals["In"].times) < 1440
    assert max(data_of(text, clock="next_day").arrivals["In"].times) > 1440


@pytest.mark.parametrize("text", ["Date,Time\n2 Jan,08:00", "month,day,time\n2,3,08:00"])
def test_a_day_that_cannot_be_read_is_not_ignored(data_of, text):
    assert "does not say on which day" in data_of(text).problems[0].message


def test_a_night_shift_under_one_date(data_of):
    text = "Date,Time\n2024-01-01,23:30\n2024-01-01,00:15\n2024-01-01,01:00\n2024-01-02,22:00"
    assert "Row 3 may be past midnight" in data_of(text).notices[0].message
    assert list(data_of(text, clock="next_day").arrivals["In"].times) == [1410, 1455, 1500, 2760]


def test_times_may_count_from_the_start(data_of):
    assert "before the model starts" in data_of("time\n0:05", "2024-01-01T08:00").problems[0].message
    assert list(data_of("time\n0:05", "2024-01-01T08:00", clock="from_start").arrivals["In"].times) == [5]


def test_gaps_are_added_up(data_of):
    data = data_of("Interarrival (h)\n1\n0.5\n2", columns={"time": "Interarrival (h)"})
    assert list(data.arrivals["In"].times) == [60, 90, 210]


def test_a_row_without_a_time_is_left_out_with_a_warning(data_of):
    data = data_of("time,x\n1,a\nNULL,b\nNA,c\n4,d")
    assert (list(data.arrivals["In"].times), data.arrivals["In"].labels) == ([1, 4], {"x": ["a", "d"]})
    assert "rows 3 and 4" in data.notices[0].message


def test_a_row_that_is_left_out_still_gives_its_date_to_those_below(data_of):
    assert list(data_of("Date,Time\n2024-01-01,08:00\n2024-01-02,NULL\n,09:00").arrivals["In"].times) == [480, 1980]


def test_a_label_is_converted_unless_its_name_shows_its_unit(data_of):
    text = "time,work,rest_hours,Wait (s)\nmin,h,h,\n1,2,3,30"
    columns = {"wait": "Wait (s)"}
    assert data_of(text, columns=columns).arrivals["In"].labels == {"work": [120], "rest_hours": [3], "wait": [0.5]}
    assert data_of(text, convert_to="nothing").arrivals["In"].labels["work"] == [2]


def test_a_guess_is_confirmed_by_its_fix(tmp_path):
    (tmp_path / "in.csv").write_bytes("time,miasto\n1,Łódź\n".encode("cp1250"))
    (warning,) = load_data(model := model_with({"file": "in.csv"}), tmp_path).notices
    confirmed = warning.fixes[0].apply(model)
    assert (confirmed.by_id["In"].read_as.encoding, load_data(confirmed, tmp_path).notices) == ("cp1252", [])
