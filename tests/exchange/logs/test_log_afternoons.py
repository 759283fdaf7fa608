import pytest

from modeler.exchange.logs.columns import LogColumns, guess_columns
from modeler.exchange.logs.events import read_log
from modeler.tables.sheet import read_sheet


@pytest.mark.parametrize(
    "text",
    [
        "case,activity,start,end\n1,A,12:50,1:10\n1,B,1:30,2:00\n2,A,3:00,3:05",
        "case,activity,date,start,end\n1,A,2024-01-01,12:50,1:10\n1,B,2024-01-01,1:30,2:00\n2,A,2024-01-01,3:00,3:05",
        "case,activity,start,end\n1,A,1/1/24 12:50,1/1/24 1:10\n1,B,1/1/24 1:30,1/1/24 2:00\n"
        "2,A,1/1/24 3:00,1/1/24 3:05",
        "case,activity,start,AM/PM,end,AM/PM\n1,A,12:50,PM,1:10,PM\n1,B,1:30,PM,2:00,PM\n2,A,3:00,PM,3:05,PM",
        "case,activity,start,end\n1,A,12h50,13h10\n1,B,13h30,14h\n2,A,15h,15h05",
    ],
)
def test_spellings_of_one_afternoon(tmp_path, text):
    (path := tmp_path / "log.csv").write_text(text)
    sheet = read_sheet(path)
    work = [each for case in read_log(sheet, guess_columns(sheet, LogColumns())).cases for each in case]
    minutes = [((each.start - work[0].start) / 60, (each.end - each.start) / 60) for each in work]
    assert minutes == [(0, 20), (40, 30), (130, 5)]
