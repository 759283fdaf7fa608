from datetime import date, time

import pytest

from modeler.engine.simulation import Simulation
from modeler.model.data.loader import load_data
from modeler.model.edits.time_units import in_unit
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.engine.models import block, model, sink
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


@pytest.mark.parametrize(
    "text",
    [
        "Date,Time,AM/PM\n2024-01-01,8:15,AM\n2024-01-01,12:40,PM\n2024-01-01,1:05,PM\n2024-01-02,2:00,pm",
        "Day,Hour,Minute\n1,8,15\n1,12,40\n1,13,5\n2,14,0",
        "Day,Hour,Min,AM/PM\nMon,8,15,a.m.\nMon,12,40,p.m.\nMon,1,5,p.m.\nTue,2,0,p.m.",
        "Year,Month,Day,Hour,Minute\n2024,1,1,8,15\n2024,1,1,12,40\n2024,1,1,13,5\n2024,1,2,14,0",
        "Day,Time (min)\n1,495\n1,760\n1,785\n2,2280",
        "Date;Heure;Client\n2024-01-01;8h15;A\n2024-01-01;12 h 40;B\n2024-01-01;13h05;C\n2024-01-02;14h;D",
        "Arrivée;n\n2024-01-01 8h15;1\n2024-01-01 12h40;1\n2024-01-01 13h05;1\n2024-01-02 14h;1",
        "Datum;Uhrzeit\n01.01.2024;8.15\n;12.40\n;13.05\n02.01.2024;14.00",
        "Datum;Uhrzeit\n01.01.2024;8,15\n01.01.2024;12,4\n01.01.2024;13,05\n02.01.2024;14",
        "Datum;Zeit\n01.01.2024;8.15 Uhr\n01.01.2024;12:40 Uhr\n01.01.2024;13.05 Uhr\n02.01.2024;14 Uhr",
        "No,Arrival time,Service time\n1,495,5\n2,760,4\n3,785,9\n4,2280,3",
        "No,Time between arrivals\n1,8 h 15 min\n2,4h25\n3,25 min\n4,1495 min",
        "Closed,Opened\n2024-01-03 09:00,2024-01-01 08:15\n,2024-01-01 12:40\n,2024-01-01 13:05\n,2024-01-02 14:00",
    ],
)
def test_spellings_of_four_times(data_of, text):
    data = data_of(text)
    assert (data.problems, data.notices) == ([], [])
    assert list(data.arrivals["In"].times) == [495, 760, 785, 2280]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("time\n11:40\n12:50\n1:10\n1:45", [700, 770, 790, 825]),
        ("time\n11:40\n12:50\n01:10", [700, 770, 790]),
        ("time\n7:30\n11:00\n2:00\n7:30\n9:00", [450, 660, 840, 1170, 1260]),
        ("time\n12:58\n1:02\n12:59\n1:05", [778, 779, 782, 785]),
        ("time\n9:00 AM\n10:00\n1:00 PM\n2:00", [540, 600, 780, 840]),
        ("Day,time\n1,9:00\n1,1:00\n2,2:00\n3,9:00", [540, 780, 2280, 3420]),
        ("Day,Hour\n1,11\n1,12\n1,1\n2,9", [660, 720, 780, 1980]),
        ("time\n1/1/2024 12:50\n1/1/2024 1:10", [770, 790]),
    ],
)
def test_the_afternoon_of_a_12_hour_clock(data_of, text, expected):
    data = data_of(text)
    assert list(data.arrivals["In"].times) == expected
    assert "12-hour clock" in data.notices[0].message


def test_early_hours_stay_where_nothing_passes_noon_or_it_is_said(data_of):
    data = data_of("time\n2:00\n9:00")
    assert (list(data.arrivals["In"].times), "24-hour clock" in data.notices[0].message) == ([120, 540], True)
    assert list(data_of("time\n1:10\n2:00", hours="12_hour").arrivals["In"].times) == [790, 840]
    assert list(data_of("time\n12:50\n1:10", hours="24_hour", clock="same_day").arrivals["In"].times) == [70, 770]
    assert list(data_of("time,Shift\n12:30,AM\n14:00,PM").arrivals["In"].times) == [750, 840]


def test_hours_are_of_the_day_beside_them(data_of):
    assert list(data_of("Day,Hour\n1,8\n2,14").arrivals["In"].times) == [480, 2280]
    assert list(data_of("Day,time\nM,08:00\nT,08:00\nW,08:00\nTh,08:00").arrivals["In"].times)[3] == 4800


def test_what_may_be_decimal_hours_is_asked(data_of):
    text = "Date,Time\n2024-01-01,8.25\n2024-01-01,9.50"
    assert "8.5 hours is 08:30" in data_of(text).problems[0].message
    assert list(data_of(text, unit="hours").arrivals["In"].times) == [495, 570]


def test_two_likely_columns_of_times_are_asked(data_of):
    assert "Choose the column" in data_of("Called,Seen\n08:00,08:10").problems[0].message


@pytest.mark.parametrize("text", ["n,gap (s)\n1,\n2,90", "n,gap (mm:ss)\n1,-\n2,1:30", "n,gap\n1,\n2,90 s"])
def test_an_empty_first_gap_is_an_arrival_at_the_start(data_of, text):
    assert list(data_of(text).arrivals["In"].times) == [0, 1.5]


def test_gaps_in_minutes_or_hours_are_asked(data_of):
    assert "minutes and seconds, or hours" in data_of("gap\n1:30").problems[0].message
    assert list(data_of("gap\n1:30", durations="hours_minutes").arrivals["In"].times) == [90]


def test_labels_are_converted_once_when_the_model_s_unit_changes(tmp_path):
    (tmp_path / "in.csv").write_text("time,work,due\n,seconds,\n2024-01-01 00:00,1800,2024-01-01 02:00")
    steps = [block("activity", "A", duration="work"), block("activity", "B", duration="due - now()")]
    before = from_data(model([block("source", "In", file="in.csv"), *steps, sink()]) | {"start": "2024-01-01T00:00"})
    with Simulation(take_snapshot(in_unit(before, "hours"), tmp_path)) as simulation:
        assert simulation.run().statistics["cases"]["cycle_time"]["mean"] == pytest.approx(2)
    assert load_data(in_unit(before, "hours"), tmp_path).arrivals["In"].labels == {"work": [30], "due": [120]}


_QUARTERS = [hour * 60 + minute for hour in range(8, 14) for minute in (0, 15, 30, 45)]


@pytest.mark.parametrize(
    ("cells", "read_as", "times"),
    [
        ([f"{time // 60}{time % 60:02}" for time in _QUARTERS], {}, _QUARTERS),
        (["0815", "1305"], {}, [495, 785]),
        (["2330", "0015"], {}, [1410, 1455]),
        (["815", "1305"], {"clock": "same_day"}, [495, 785]),
        (["815", "1305"], {"clock": "from_start"}, [815, 1305]),
        (["815", "1305"], {"unit": "minutes"}, [815, 1305]),
        (["815", "1365"], {}, [815, 1365]),
        (["5", "115", "230"], {}, [5, 115, 230]),
        (range(500, 2000, 50), {}, list(range(500, 2000, 50))),
        (_QUARTERS, {}, _QUARTERS),
    ],
)
def test_times_of_day_without_a_colon(data_of, cells, read_as, times):
    assert list(data_of("\n".join(["Time", *map(str, cells)]), **read_as).arrivals["In"].times) == times


def test_a_few_numbers_that_may_be_times_of_day_are_asked_about(data_of):
    (problem,) = data_of("Time\n815\n1305").problems
    assert 'row 3, column "Time": "1305" may be the time of day 13:05, or count from the start' in problem.message


@pytest.mark.parametrize(
    ("heading", "cells", "read_as", "values"),
    [
        ("Service time", ("5 min", "1 h 30 min", ""), {}, [5, 90, None]),
        ("Duration (mm:ss)", ("4:30", "0:15"), {}, [4.5, 0.25]),
        ("Duration", ("4:30", "0:15"), {"durations": "hours_minutes"}, [270, 15]),
        ("Duration", ("4:30", "0:15"), {}, ["4:30", "0:15"]),
        ("Service time", ("5 min", "6 min"), {"convert_to": "nothing"}, ["5 min", "6 min"]),
        ("Service start", ("08:30", "09:15"), {}, ["08:30", "09:15"]),
        ("Terms", ("30 days", "60 days"), {}, ["30 days", "60 days"]),
    ],
)
def test_labels_that_are_lengths_of_time(data_of, heading, cells, read_as, values):
    text = "\n".join([f"time,{heading}", *(f"{at},{cell}" for at, cell in enumerate(cells))])
    assert list(data_of(text, **read_as).arrivals["In"].labels[heading]) == values
