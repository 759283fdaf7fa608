import pytest

from modeler.exchange.logs.events import load_log
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import save
from modeler.tables.errors import TableError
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


@pytest.mark.parametrize("per_second", [1, 1000, 10**6, 10**9])
def test_times_since_1970(tmp_path, per_second):
    start, end = 1_704_704_400 * per_second, 1_704_706_200 * per_second
    log = log_of(tmp_path, f"case,activity,start,end\n1,A,{start},{end}")
    assert (work_in(log), str(log.origin), log.has_dates) == ([("A", 0, 30)], "2024-01-08 09:00:00", True)


def test_office_hours_stay_the_same_in_summer_time(tmp_path):
    log = log_of(tmp_path, "case,activity,time\n1,A,2024-01-08T09:00+01:00\n2,A,2024-07-08T09:00+02:00")
    assert (log.week_seconds(log.start) / 3600).tolist() == [9, 9]


def test_times_from_several_zones_are_put_on_one_clock(tmp_path):
    log = log_of(tmp_path, "case,activity,time\n1,A,2024-01-08T09:00+01:00\n1,B,2024-01-08T03:30-05:00")
    assert (work_in(log), log.origin.hour) == ([("A", 0, 0), ("B", 30, 30)], 9)


@pytest.mark.parametrize(
    "times",
    [
        ("2024-01-08T08:00Z", "2024-07-08T07:00Z"),
        ("2024-01-08T03:00-05:00", "2024-07-08T03:00-04:00"),
        ("1704700800", "1720422000"),
        ("2024-01-08 09:00", "2024-07-08 09:00"),
    ],
)
def test_a_chosen_zone_gives_its_clock(tmp_path, times):
    (path := tmp_path / "log.csv").write_text("case,activity,time\n1,A,{}\n2,A,{}".format(*times))
    log, _ = load_log(path, zone="berlin")
    assert (log.week_seconds(log.start) / 3600).tolist() == [9, 9]


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [("Duration (min)", "30", "15"), ("duration_seconds", "1800", "900"), ("Duration", "0:30:00", "0:15:00")],
)
@pytest.mark.parametrize(("time", "clocks"), [("start", ("09:00", "10:00")), ("end", ("09:30", "10:15"))])
def test_one_time_and_a_duration(tmp_path, heading, first, second, time, clocks):
    rows = f"1,A,2024-01-08 {clocks[0]},{first}\n1,B,2024-01-08 {clocks[1]},{second}"
    log = log_of(tmp_path, f"case,activity,{time},{heading}\n{rows}")
    assert (work_in(log), log.origin.minute) == ([("A", 0, 30), ("B", 60, 75)], 0)


@pytest.mark.parametrize("clocks", [("09:00", "09:30", "09:35"), ("09:30", "09:35", "10:15")])
def test_a_plain_timestamp_is_the_start_or_the_end_as_the_work_then_fits(tmp_path, clocks):
    rows = (f"1,{name},2024-01-08 {clock},{took}" for name, clock, took in zip("ABC", clocks, (30, 5, 40), strict=True))
    log = log_of(tmp_path, "\n".join(["case,activity,timestamp,duration (min)", *rows]))
    assert work_in(log) == [("A", 0, 30), ("B", 30, 35), ("C", 35, 75)]


def test_an_unknown_zone_is_refused(tmp_path):
    (path := tmp_path / "log.csv").write_text("case,activity,time\n1,A,2024-01-08T09:00Z")
    with pytest.raises(TableError, match=r'no time zone "Europe/Berlim".*Europe/Berlin'):
        load_log(path, zone="Europe/Berlim")


@pytest.mark.parametrize(("heading", "times"), [("Start", ("08:00:00", "08:10:20")), ("End", ("08:10:20", "08:15:10"))])
def test_rounded_durations_leave_no_overlap_between_a_person_s_work(tmp_path, heading, times):
    rows = (f"{case},Pick,2024-01-01 {time},{took},A" for case, time, took in zip("12", times, (11, 5), strict=True))
    log = log_of(tmp_path, "\n".join([f"Case,Activity,{heading},Duration (min),User", *rows]))
    assert log.end[0] == log.start[1]
    assert (log.end - log.start)[0 if heading == "Start" else 1] == (620 if heading == "Start" else 290)
