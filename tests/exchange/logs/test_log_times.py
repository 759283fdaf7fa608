import pytest

from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import save
from tests.engine.models import activity, block, model, sink
from tests.exchange.commands import modeler
from tests.exchange.logs.log_files import log_of, work_in


@pytest.mark.parametrize(
    ("times", "first", "second"),
    [
        ("date,start,end", "2024-01-15,23:45,00:15", "2024-01-16,00:45,01:00"),
        (
            "Start date,Start time,End date,End time",
            "15.01.2024,23:45,16.01.2024,0:15",
            "16.01.2024,0:45,16.01.2024,1:00",
        ),
        ("start,end", "23:45,00:15", "00:45,01:00"),
        ("start (h),end (h)", "0,0.5", "1,1.25"),
        ("start,end", "45302.5,45302.5208333333", "45302.5416666667,45302.5520833333"),
        ("start,end", "2024-03-31T01:45+01:00,2024-03-31T03:15+02:00", "2024-03-31T03:45+02:00,2024-03-31T04:00+02:00"),
    ],
)
def test_spellings_of_one_case(tmp_path, times, first, second):
    log = log_of(tmp_path, f"case,activity,{times}\n1,A,{first}\n1,B,{second}")
    assert work_in(log) == [("A", 0, 30), ("B", 60, 75)]


def test_a_log_begins_at_its_local_clock_time(tmp_path):
    assert log_of(tmp_path, "case,activity,time\n1,A,2024-01-08T09:00+10:00").origin.hour == 9


def test_null_is_no_time_and_no_resource(tmp_path):
    log = log_of(tmp_path, "case,activity,end,resource\n1,A,2024-01-08 09:00,NA\n2,A,NULL,Ann")
    assert log.resource.tolist() == [-1]
    assert [str(remark) for remark in log.remarks] == [
        "Left out: Row 3 of log.csv: the case, the activity or the time is missing."
    ]


@pytest.mark.parametrize(("name", "is_marked"), [("Prüfen", True), ("Check", False)])
def test_written_csv_tells_excel_that_its_accents_are_utf_8(tmp_path, name, is_marked):
    save(from_data(model([block("source", "In", every=1, limit=1), activity(name, 1), sink()])), tmp_path / "m.pflow")
    assert modeler("run", tmp_path / "m.pflow", "--trace", tmp_path / "a", "--event-log", tmp_path / "b")[0] == 0
    for text in ((tmp_path / file).read_text(encoding="utf-8") for file in "ab"):
        assert (text.startswith("\ufeff"), name in text) == (is_marked, True)
