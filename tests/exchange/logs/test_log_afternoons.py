import pytest

from tests.exchange.logs.log_files import log_of, work_in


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
    assert work_in(log_of(tmp_path, text)) == [("A", 0, 20), ("B", 40, 70), ("A", 130, 135)]
