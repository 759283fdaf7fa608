import random

import pytest

from modeler.tables.sheet import read_sheet

ORDERS = "order,minutes\nA,5\nB,6\nC,7\nD,11\nE,4\n"
COLUMN = "minutes\n5\n6\n7\n11\n4\n"
HOURS = "hour,minutes\n0,5\n1,6\n2,7\n3,11\n4,4\n"


@pytest.fixture
def sheet_of(tmp_path):
    def read(text, **how):
        (path := tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return read_sheet(path, **how)

    return read


@pytest.mark.parametrize(
    ("text", "is_guess"),
    [
        (ORDERS + "Total,33", False),
        (ORDERS + "Total of all orders,33", False),
        (ORDERS + "Average,6.6", False),
        (ORDERS + "Sum,33\nMean,6.60\nStd dev,2.70\nMax,11\nCount,5", False),
        (HOURS + "Average,7", False),
        ("order,minutes\nA,5\nB,6\nMon total,11\nC,7\nD,11\nE,4\nTue total,22\nGrand Total,33", False),
        ("order,minutes\nTotal,33\nA,5\nB,6\nC,7\nD,11\nE,4", False),
        (ORDERS + ",33", True),
        (ORDERS + ",6.6", True),
        (ORDERS + ",33\n,6.6", True),
        (ORDERS + "Razem,33", True),
        (HOURS + "合計,33", True),
        (COLUMN + "33", True),
        (COLUMN + "6.6", True),
        (COLUMN + "\n33\n6.6", True),
        (COLUMN + "Total\n33", True),
    ],
)
def test_summaries_are_left_out_and_listed(sheet_of, text, is_guess):
    sheet = sheet_of(text)
    assert sheet.numbers("minutes") == [5, 6, 7, 11, 4]
    assert [(note.setting, note.is_guess) for note in sheet.notes] == [("totals", is_guess)]


@pytest.mark.parametrize(
    "text",
    [
        "x\n10\n20\n30",
        "hour,x\n0,10\n1,20\n2,30\n3,60",
        "x\n4\n6\n3\n7\n5",
        "x\n5\n5\n5\n5\n5\n5",
        "x\n0\n0\n0\n0\n3\n3",
        "name,x\nmin,2\nmode,5\nmax,7",
        "grade,x\nGood,5\nPoor,1\nAverage,2",
        "order,x\nA,5\nB,6\n,4",
        "x,kind\n10,a\n20,b\n30,",
    ],
)
def test_data_that_only_resembles_a_summary_is_kept(sheet_of, text):
    sheet = sheet_of(text)
    assert (len(sheet), sheet.notes) == (text.count("\n"), [])


def test_random_data_loses_no_row(sheet_of):
    dice = random.Random(1)
    for _ in range(300):
        values = [round(dice.expovariate(0.2), dice.choice((0, 1))) for _ in range(dice.randint(12, 40))]
        assert sheet_of("x\n" + "\n".join(f"{value:g}" for value in values)).numbers("x") == values


def test_the_user_can_keep_it(sheet_of):
    sheet = sheet_of(COLUMN + "33", totals="keep")
    assert (sheet.numbers("minutes")[-1], sheet.notes[0].is_guess) == (33, False)


def test_a_sum_of_durations(sheet_of):
    assert sheet_of("job,took\nA,0:40:00\nB,0:35:30\n,1:15:30").clock_seconds("took") == [2400, 2130]
