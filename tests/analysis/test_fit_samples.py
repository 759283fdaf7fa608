from dataclasses import replace
from datetime import timedelta
from statistics import mean

import pytest

from modeler.analysis.fitting.samples import likely_headings, observations_in
from modeler.tables.errors import TableError
from modeler.tables.sheet import read_sheet


@pytest.fixture
def minutes_in(tmp_path):
    def observe(text, heading=None, durations=None, **options):
        (path := tmp_path / "times.csv").write_text(text, encoding="utf-8")
        sheet = replace(read_sheet(path), durations=durations)
        heading = heading or likely_headings(sheet)[-1]
        unit = sheet.time_unit(heading)
        return observations_in(sheet, heading, timedelta(minutes=1), numbers_in=unit, **options).values

    return observe


@pytest.mark.parametrize(
    "text",
    [
        "Talk (mm:ss)\n04:30\n90:00",
        "Talk (min)\n04:30\n90:00",
        "Talk\n04:30\n1:30:00\n",
        "Talk\n4.5 min\n1 h 30 min",
        "Talk\n4m 30s\n1h30",
        "Nr;Dauer\n1;270 Sek.\n2;1,5 Std.",
        "Nr;Dauer (Std.)\n1;0,075\n2;1,5",
        "Nr;Dauer in Std.\n1;0,075\n2;1,5",
        "wait_std\n4.5\n90",
    ],
)
def test_spellings_of_two_durations(minutes_in, text):
    assert minutes_in(text) == pytest.approx([4.5, 90])


def test_minutes_or_hours_are_asked(minutes_in):
    with pytest.raises(TableError, match="minutes and seconds, or hours and minutes"):
        minutes_in("Talk\n04:30")
    assert minutes_in("Talk\n04:30", durations="minutes_seconds") == [4.5]
    assert minutes_in("Talk\n04:30:00", durations="minutes_seconds") == [4.5]
    assert minutes_in("Talk\n04:30", durations="hours_minutes") == minutes_in("Talk (h:mm)\n04:30") == [270]


def test_gaps_on_a_12_hour_clock(minutes_in):
    assert minutes_in("Came\n12:20\n12:50\n1:10", gaps=True) == [30, 20]


@pytest.mark.parametrize(
    ("text", "count", "average"),
    [
        ("Minutes,Frequency\n1,10\n2,20\n5,20\nTotal,50", 50, 3),
        ("Minutes,Share,Count,Cumulative\n1,20%,10,10\n2,40%,20,30\n5,40%,20,50", 50, 3),
        ("Time_[h];Share_of_calls\n1;0,2\n2;0,4\n5;0,4", 2500, 180),
        ("Minutes,Calls\n0-5,30\n5-10,10", 40, 3.75),
        ("Minutes,Calls\n1-5,30\n6-10,10", 40, 4.25),
        ("Length,Calls\n<1 h,20\n1-2 h,10\n2+ h,10", 40, 75),
        ("From,To,Calls\n0,5,30\n5,10,10", 40, 3.75),
    ],
)
def test_frequency_tables(minutes_in, text, count, average):
    values = minutes_in(text)
    assert (len(values), mean(values)) == (count, pytest.approx(average))


def test_a_column_that_may_be_frequencies_is_asked(minutes_in):
    text = "Minutes,Calls\n1,4\n2,9\n3,2"
    with pytest.raises(TableError, match='does "Calls" say how often'):
        minutes_in(text, "Minutes")
    assert len(minutes_in(text, "Minutes", frequency="Calls")) == 15
    assert minutes_in(text, "Minutes", frequency="") == [1, 2, 3]


@pytest.mark.parametrize("text", ["Call,Minutes\n1,1\n2,2\n3,3", "Item count,Minutes\n4,3\n9,1\n2,3"])
def test_other_columns_are_no_frequencies(minutes_in, text):
    assert len(minutes_in(text, "Minutes")) == 3
