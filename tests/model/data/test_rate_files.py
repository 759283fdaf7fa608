import pytest

from modeler.engine.simulation import Simulation
from modeler.exchange.tasks.previews import preview_data
from modeler.model.data.loader import calendar_of, load_data
from modeler.model.elements.base import ReadAs
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.engine.models import block, model, sink
from tests.model.data.test_data import model_with

MONDAY = "2024-01-01T00:00"


@pytest.fixture
def data_of(tmp_path):
    def load(text, start=MONDAY, period=60, **read_as):
        (tmp_path / "r.csv").write_text(text, encoding="utf-8")
        rates = {"period": period, "file": "r.csv", "read_as": read_as}
        return load_data(model_with({"rates": rates}, start=start), tmp_path)

    return load


def by_hour(data):
    """The arrivals in each hour of the run that has any, and the hours after which they repeat."""
    assert data.problems == []
    counts, period = data.counts_and_period("In", 60)
    hours = {}
    for minute in range(round(len(counts) * period)):
        hours[minute // 60] = hours.get(minute // 60, 0) + counts[int(minute // period)] / period
    return {hour: round(count, 6) for hour, count in hours.items() if count}, len(hours)


@pytest.mark.parametrize(
    "text",
    [
        "hour,count\n08:00,10\n09:00,20\n10:00,30",
        "When,How many\nhour,count\n8,10\n9,20\n10,30",
        "hour,calls\n10,30\n8,10\n9,20",
        "time,count\n8,10\n9,20\n10,30",
        "time,count\n800,10\n900,20\n1000,30",
        "minute,count\n480,10\n540,20\n600,30",
        "Slot,Patients\n8AM-9AM,10\n9-10am,20\n10:00 - 10:59,30",
        "Slot,Patients\n8 am,10\n9 am,20\n10 am,30",
        "from,to,n\n08:00,09:00,10\n09:00,10:00,20\n10:00,11:00,30",
        "from,to,n\n8,9,10\n9,10,20\n10,11,30",
        "hour ending,n\n9,10\n10,20\n11,30",
        "time,count\n08:00,4\n08:30,6\n09:00,10\n09:30,10\n10:00,30\n10:30,0",
        "time,calls per hour\n08:00,10\n08:30,10\n09:00,20\n09:30,20\n10:00,60",
        "time,rate\n,1/h\n08:00,10\n09:00,20\n10:00,60\n10:30,0",
        "hour,Mean gap (min)\n8,6\n9,3\n10,2",
        "hour,mean_iat,arrival_rate\n8,6,0.17\n9,3,0.33\n10,2,0.5",
        "hour,time between arrivals\n8,0:06:00\n9,0:03:00\n10,0:02:00",
        "hour,count\n7,NULL\n8,10\n9,20\n10,30\n,60",
    ],
)
def test_spellings_of_one_morning(data_of, text):
    assert by_hour(data_of(text)) == ({8: 10, 9: 20, 10: 30}, 24)


@pytest.mark.parametrize(
    "text",
    [
        "Hour,Mon,Tue,Sat,Total\n8,1,3,5,9\n9,2,4,,6\nTotal,3,7,5,15",
        ",Monday,Tuesday,Saturday\n08:00,1,3,5\n09:00,2,4,0",
        "Mon,Tue,Sat,Hour\n1,3,5,8\n2,4,0,9",
        ",Mo,Di,Sa\n8,1,3,5\n9,2,4,0",
        "Day,08:00,09:00\nMon,1,2\nTue,3,4\nSat,5,0",
        ",8,9\nMon,1,2\nTue,3,4\nSat,5,0",
        "weekday,hour,count\nMon,8,1\n,9,2\nTue,8,3\n,9,4\nSat,8,5",
    ],
)
def test_spellings_of_one_week(data_of, text):
    assert by_hour(data_of(text)) == ({8: 1, 9: 2, 32: 3, 33: 4, 128: 5}, 168)
    assert by_hour(data_of(text, "2024-01-02T09:00")) == ({0: 4, 95: 5, 143: 1, 144: 2, 167: 3}, 168)


@pytest.mark.parametrize(
    ("text", "start", "expected"),
    [
        ("hour,n\n23,1\n0,2", MONDAY, ({0: 2, 23: 1}, 24)),
        ("hour,n\n8,1\n9,2\n12,3", MONDAY, ({8: 1, 9: 2, 12: 3}, 24)),
        ("time,n\n08:00,2\n09:00,4", "2024-01-01T08:30", ({0: 3, 1: 2, 23: 1}, 24)),
        ("hour,n\n0,1\n1,2", "2024-01-01T08:00", ({0: 1, 1: 2}, 2)),
        ("hour,n\n" + "".join(f"{hour},{int(hour == 9)}\n" for hour in range(1, 25)), MONDAY, ({8: 1}, 24)),
        ("hour,n\n8,1\n9,2\n10,0\n8,3\n9,4\n10,0", MONDAY, ({8: 1, 9: 2, 32: 3, 33: 4}, 48)),
        ("date,hour,n\n2024-01-01,8,1\n2024-01-01,9,2\n2024-01-02,8,3", MONDAY, ({8: 1, 9: 2, 32: 3}, 48)),
        ("at,n\n2024-01-02 08:00,1\n2024-01-02 09:00,2", MONDAY, ({32: 1, 33: 2}, 48)),
        ("hour,Mon-Fri,Weekend\n8,0,1\n9,0,0", MONDAY, ({128: 1, 152: 1}, 168)),
        ("day,n\nSun,24", MONDAY, (dict.fromkeys(range(144, 168), 1), 168)),
        ("t,mean_iat\n0,6\n60,3", "2024-01-01T08:00", ({0: 10, 1: 20}, 2)),
        ("gap (s)\n60\n30", MONDAY, ({0: 60, 1: 120}, 2)),
        ("day,n\n1,24\n2,0", MONDAY, (dict.fromkeys(range(24), 1), 48)),
        ("period,n\n1,5\n2,6", MONDAY, ({0: 5, 1: 6}, 2)),
    ],
)
def test_rows_fall_where_their_times_say(data_of, text, start, expected):
    assert by_hour(data_of(text, start)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hour,kind,n\n8,a,1\n8,b,2\n9,a,1", 'row 3, column "hour": "8" overlaps row 2'),
        ("time,n\n06:00,1\n09:00,2\n17:00,3", '"17:00" does not say how long its row lasts'),
        ("time,n\n08:00,1\nnoon,2\n09:00,3", '"noon" is not a time'),
        ("from,to,rate\n0,8,2\n8,17,10", "in each row, or per hour?"),
        ("day,hour,n\nMon,0,1\nMon,1,1\nSun,24,2", "overlaps row"),
        ("hour,gap\n8,0\n9,1", '"0" is no gap'),
        ("at,n\n2019-01-02 08:00,1\n2019-01-02 09:00,2", "its rates begin on 2019-01-02"),
        ("weekday,hour,n\n1,8,1\n2,8,2", "Sunday or Monday"),
    ],
)
def test_what_is_unclear_is_refused_with_the_cause(data_of, text, message):
    assert message in data_of(text).problems[0].message


def test_the_user_s_choices_come_first(data_of):
    text = "time,rate\n08:00,10\n08:30,20"
    assert [notice.fixes[0].title for notice in data_of(text).notices] == ["Keep this reading", "Set it to 30"]
    assert data_of(text, period=30, values="per_hour").notices == []
    assert by_hour(data_of(text, values="per_hour")) == ({8: 15}, 24)
    assert by_hour(data_of(text, clock="in_order")) == ({0: 10, 1: 20}, 2)


def test_a_run_has_the_file_s_times(tmp_path):
    (tmp_path / "r.csv").write_text("time,count\n08:00,400\n08:30,600")
    data = model([block("source", "In", rates={"period": 60, "file": "r.csv"}), sink()])
    for until, created in ((480, 0), (510, 400), (2880, 2000)):
        with Simulation(take_snapshot(from_data(data | {"run": {"until": until}}), tmp_path)) as simulation:
            assert simulation.run().statistics["cases"]["created"] == pytest.approx(created, rel=0.15)


@pytest.mark.parametrize(
    "text",
    [
        "Hour,n\n11-12,1\n12-1,2\n1-2,4",
        "Hour,n\n11,1\n12,2\n1,4",
        "Hour,n\n11-12,1\n12-1 PM,2\n1-2,4",
        "Time,n\n11,1\n12,2\n1,4",
        "Time,n\n11:00,1\n12:00,2\n1:00,4",
        "Time,n\n11:00-11:59,1\n12:00-12:59,2\n01:00-01:59,4",
        "from,to,n\n11,12,1\n12,1,2\n1,2,4",
        "Hour ending,n\n12,1\n1,2\n2,4",
        "Hour,AM/PM,n\n11,AM,1\n12,PM,2\n1,PM,4",
        "Hour,Minute,n\n11,0,1\n11,30,0\n12,0,2\n12,30,0\n13,0,1\n13,30,3",
        "Hour,n\n10,closed\n11,1\n12,2\n13,4",
        "Hour,Mean gap\n11,1 h\n12,30 min\n13,15 min",
    ],
)
def test_spellings_of_the_hours_around_noon(data_of, text):
    assert by_hour(data_of(text)) == ({11: 1, 12: 2, 13: 4}, 24)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hour,n\n11-12,1\n12-1,2", {11: 1, 12: 2}),
        ("Hours,n\n10-6,8", dict.fromkeys(range(10, 18), 1)),
        ("Shift,n\n6-2,8\n2-10,0\n10-6,16", dict.fromkeys(range(6, 14), 1) | dict.fromkeys([22, 23, *range(6)], 2)),
        ("Hour,n\n" + "".join(f"{(hour - 1) % 12 + 1},{int(hour == 20)}\n" for hour in range(7, 22)), {20: 1}),
        ("Hour,n\n" + "".join(f"{(hour - 1) % 12 + 1},{int(hour == 20)}\n" for hour in range(24)), {20: 1}),
        ("Day,11,12,1\nMon,1,2,4\nTue,0,0,5", {11: 1, 12: 2, 13: 4, 37: 5}),
        ("Hour,Mon,Tue\n12-1,1,closed\n1-2,2,Closed", {12: 1, 13: 2}),
        ("Hour,M,T,W,Th,F\n8:00,1,2,3,4,5\n9:00,0,0,0,0,0", {8: 1, 32: 2, 56: 3, 80: 4, 104: 5}),
        ("Hour,S,M,T,W,T,F,S\n8:00,7,0,2,0,4,0,6\n9:00,0,0,0,0,0,0,0", {152: 7, 32: 2, 80: 4, 128: 6}),
        ("Day,8:00,9:00\nM,1,0\nT,2,0\nW,0,0\nR,4,0\nF,0,0", {8: 1, 32: 2, 80: 4}),
    ],
)
def test_hours_and_weekdays_as_people_write_them(data_of, text, expected):
    assert by_hour(data_of(text))[0] == expected


@pytest.mark.parametrize(
    "months",
    [
        "Jan Feb Mar",
        "1 2 3",
        "Januar Februar März",
        "2024-01 2024-02 2024-03",
        "Jan-24 Feb-24 Mar-24",
        "2024-01-01 2024-02-01 2024-03-01",
    ],
)
def test_a_month_lasts_as_long_as_in_the_calendar(data_of, months):
    rows = (f"{month},{count}" for month, count in zip(months.split(), (310, 580, 930), strict=True))
    counts, period = data_of("\n".join(["Month,Orders", *rows])).counts_and_period("In", 60)
    assert (period, list(counts[:91])) == (1440, [10] * 31 + [20] * 29 + [30] * 31)


def test_months_without_a_year_come_back_each_year(data_of):
    counts, _ = data_of("Month,Orders\nFeb,812", "2024-02-01T00:00").counts_and_period("In", 60)
    assert (counts[28], counts[29], counts[365], counts[366]) == (28, 0, 0, 29)


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("Hour,Mon,Tue\n12-1,1,2\n1-2,3,5", ("12:00–13:00", "13:00–14:00")),
        ("Day,Time,n\nTue,08:00,1\nTue,08:30,2", ("Tue 08:00–08:30", "Tue 08:30–09:00")),
        ("Month,n\nFeb,1", ("01 Feb–29 Feb",)),
        ("n\n1\n2", ("00:00–01:00", "01:00–02:00")),
    ],
)
def test_the_preview_shows_when_each_row_applies(tmp_path, text, times):
    (path := tmp_path / "r.csv").write_text(text)
    calendar = calendar_of(model_with({"every": 1}, start=MONDAY))
    assert preview_data(path, ReadAs(), "rates", calendar, 60).found.times == times
