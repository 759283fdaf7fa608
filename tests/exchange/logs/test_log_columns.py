"""Which column of a log is taken for which."""

import re
from dataclasses import asdict
from datetime import datetime, timedelta

import pytest

from modeler.exchange.logs.columns import LogColumns
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from modeler.tables.errors import TableError
from tests.exchange.logs.log_files import log_of

CELLS = {
    "case": lambda case, step: f"C{case}",
    "number": lambda case, step: 1000 + case,
    "activity": lambda case, step: ("Register", "Check", "Decide")[step],
    "row": lambda case, step: 3 * case + step,
    "kind": lambda case, step: ("web", "phone")[case % 2],
    "amount": lambda case, step: f"{case}.25",
    "who": lambda case, step: ("Clerk A", "Clerk B", "Clerk C", "Clerk D")[(case + step) % 4],
    "team": lambda case, step: ("Front", "Back")[step > 0],
    "opened": lambda case, step: f"2024-01-{1 + case % 28:02} 08:00",
    "ready": lambda case, step: f"2024-01-{1 + case % 28:02} {9 + step:02}:00",
    "start": lambda case, step: f"2024-01-{1 + case % 28:02} {9 + step:02}:10",
    "end": lambda case, step: f"2024-01-{1 + case % 28:02} {9 + step:02}:30",
    "due": lambda case, step: f"2024-03-{1 + case % 28:02} {9 + step:02}:00",
    "minutes": lambda case, step: 20 + step,
}


def columns_of(folder, heading, rows):
    (path := folder / "log.csv").write_text("\n".join([heading, *rows]), encoding="utf-8")
    return load_log(path)[1]


def table(folder, columns):
    """`columns` are headings, each with the kind of its cells after "="."""
    headings, kinds = zip(*(column.split("=") for column in columns.split(",")), strict=True)
    rows = [[str(CELLS[kind](case, step)) for kind in kinds] for case in range(40) for step in range(3)]
    (path := folder / "log.csv").write_text("\n".join(map(",".join, [headings, *rows])))
    return path


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            "case:channel=kind,case:concept:name=case,case:startdate=opened,concept:name=activity,org:group=team,"
            "org:resource=who,time:enabled=ready,time:timestamp=end",
            "case=case:concept:name,activity=concept:name,end=time:timestamp,resource=org:resource,"
            "enabled=time:enabled,group=org:group",
        ),
        (
            "Ticket=number,Status=activity,Time in=start,Time out=end",
            "case=Ticket,activity=Status,start=Time in,end=Time out",
        ),
        (
            "Employee No=number,Department=kind,Task=activity,Timestamp=end,Done by=who",
            "case=Employee No,activity=Task,end=Timestamp,resource=Done by",
        ),
        (
            "APPL_ID=number,ACTION=activity,EMP_ID=who,START_TS=start,MINUTES_SPENT=minutes",
            "case=APPL_ID,activity=ACTION,start=START_TS,resource=EMP_ID,duration=MINUTES_SPENT",
        ),
        (
            "Case type=kind,Ticket=number,Activity=activity,Time=end",
            "case=Ticket,activity=Activity,end=Time",
        ),
        (
            "Order line=row,Order=number,Task ID=row,Task name=activity,Due=due,Timestamp=end",
            "case=Order,activity=Task name,end=Timestamp",
        ),
        (
            "Case ID=case,Activity ID=row,Activity name=activity,Case start=opened,Start=start,End=end,User=who",
            "case=Case ID,activity=Activity name,start=Start,end=End,resource=User",
        ),
        (
            "Betrag=amount,Kanal=kind,Vorgang=number,Schritt=activity,Bis=end,Von=start",
            "case=Vorgang,activity=Schritt,start=Von,end=Bis",
        ),
        (
            "CaseID=case,ActivityName=activity,StartTime=start,EndTime=end,ResourceName=who,Role=team",
            "case=CaseID,activity=ActivityName,start=StartTime,end=EndTime,resource=ResourceName,group=Role",
        ),
        (
            "case_id=case,activity=activity,planned_start=due,actual_start=start,planned_end=due,actual_end=end",
            "case=case_id,activity=activity,start=actual_start,end=actual_end",
        ),
        (
            "case=case,activity=activity,start=start,end=end,assigned_to=who,resource_cost=amount",
            "case=case,activity=activity,start=start,end=end,resource=assigned_to",
        ),
        (
            "case=case,activity=activity,start=start,end=end,duration (min)=minutes",
            "case=case,activity=activity,start=start,end=end",
        ),
        (
            "case=case,activity=activity,start=start,duration (min)=minutes",
            "case=case,activity=activity,start=start,duration=duration (min)",
        ),
    ],
)
def test_guesses(tmp_path, columns, expected):
    log, found = load_log(table(tmp_path, columns))
    assert ",".join(f"{role}={heading}" for role, heading in asdict(found).items() if heading) == expected
    assert len(log.case_names) == 40


def test_a_choice_overrides_the_guess_and_an_empty_one_means_none(tmp_path):
    path = table(tmp_path, "case=case,Channel=kind,activity=activity,end=end,resource=who")
    log, found = load_log(path, chosen=LogColumns(case="channel", resource=""))
    assert (found.case, found.resource, log.case_names) == ("Channel", None, ["web", "phone"])


def test_columns_with_one_value_in_a_case_are_its_attributes(tmp_path):
    log, _ = load_log(table(tmp_path, "case=case,activity=activity,end=end,case:channel=kind,Sum=amount,Team=team"))
    at = log.case_names.index("C3")
    assert {name: values[at] for name, values in log.attributes.items()} == {"channel": "phone", "Sum": 3.25}


def test_a_column_of_times_without_any_is_named(tmp_path):
    (path := tmp_path / "log.csv").write_text("case,activity,time:timestamp\n1,A,?\n1,B,?")
    with pytest.raises(TableError, match='"time:timestamp"'):
        load_log(path)


def test_an_object_centric_log_is_named(tmp_path):
    (path := tmp_path / "log.csv").write_text(
        "ocel:eid,ocel:activity,ocel:timestamp,ocel:type:order\ne1,A,2024-01-01,['o1']\ne2,B,2024-01-02,['o1']"
    )
    with pytest.raises(TableError, match="object-centric"):
        load_log(path)


@pytest.mark.parametrize("heading", ["Visit No", "call_id", "Vorgang"])
def test_the_case_of_a_long_log_is_found_under_any_heading(tmp_path, heading):
    rows = [
        f"{10 * case + step},V{case},{'AB'[case % 2]},{'XYZ'[step]},{10 * case + step}"
        for case in range(4000)
        for step in range(3)
    ]
    assert len(log_of(tmp_path, "\n".join([f"Event ID,{heading},Kind,Step,Time", *rows])).case_names) == 4000


def test_day_numbers_are_times_under_any_heading(tmp_path):
    rows = [f"C{case},Talk,{45719.1875 + case},{45719.3125 + case},{45719.4375 + case}" for case in range(5)]
    log = log_of(tmp_path, "\n".join(["Call ID,Activity,Queued At,Answered At,Ended At", *rows]))
    assert (set(log.start - log.scheduled), set(log.end - log.start)) == ({10800}, {10800})


@pytest.mark.parametrize(("goes_on", "activities"), [(True, ["Check", "Pay"]), (False, ["Check", "Left before Check"])])
def test_without_resources_a_missing_start_is_giving_up_only_where_the_case_ends(tmp_path, goes_on, activities):
    rows = [f"{case},Check,{case},{case + 1 if case % 5 else ''},{case + 3}" for case in range(20)]
    rows += [f"{case},Pay,{case + 3},{case + 4},{case + 5}" for case in range(20) if goes_on]
    assert log_of(tmp_path, "\n".join(["case,activity,ready,start,end", *rows])).activity_names == activities


def test_a_call_is_worked_on_from_when_it_is_answered(tmp_path):
    rows = [f"{n},Answered,{n + 8}:00,{n + 8}:01,{n + 8}:04,{n + 8}:10,Agent {'AB'[n % 2]}" for n in range(1, 9)]
    rows = [re.sub(r"(\d+:\d+)", r"2025-03-03 \1", row) for row in rows]
    heading = "Call ID,Activity,Call Start,Queued At,Answered At,Call End,Agent"
    (tmp_path / "calls.csv").write_text("\n".join([heading, *rows]), encoding="utf-8")
    log = load_log(tmp_path / "calls.csv")[0]
    assert (set(log.start - log.scheduled), set(log.end - log.start)) == ({180}, {360})
    assert [resource.name for resource in discover(log).model.resources] == ["Agent"]


def test_a_column_of_durations_is_not_taken_for_the_activity(tmp_path):
    rows = [
        f"{n},2025-03-03 09:{n:02},2025-03-03 10:{n:02},{40 + n % 9} s,{'Answered' if n % 5 else 'Passed on'}"
        for n in range(60)
    ]
    columns = columns_of(tmp_path, "Call ID,Start,End,Wrap-up,Outcome", rows)
    assert (columns.case, columns.activity) == ("Call ID", "Outcome")


def test_an_unnamed_resource_is_found_although_rounded_durations_overlap(tmp_path):
    """Three people work side by side and without a pause, for 580 seconds at a time."""
    rows = (
        f"{turn // 2}-{(desk + turn) % 3},{'AB'[turn % 2]},P{desk},{datetime(2024, 1, 1) + timedelta(0, 580 * turn)},10"
        for turn in range(100)
        for desk in range(3)
    )
    assert columns_of(tmp_path, "Case,Activity,Owner,Start,Minutes spent", rows).resource == "Owner"


def test_an_unnamed_resource_is_found_where_the_date_has_its_own_column(tmp_path):
    """Three people work side by side, at the same times on each of ten days."""
    rows = (
        f"{day}-{turn // 2}-{(desk + turn) % 3},{'AB'[turn % 2]},2025-03-{day:02},{9 + turn}:{day + desk:02},"
        f"{9 + turn}:{45 + day + desk},P{desk}"
        for day in range(1, 11)
        for turn in range(8)
        for desk in range(3)
    )
    assert columns_of(tmp_path, "Case,Activity,Date,Start,End,Provider", rows).resource == "Provider"


def test_an_unnamed_resource_may_work_on_batches(tmp_path):
    zero = datetime(2024, 1, 1)
    rows = (
        f"{turn // 2}-{(oven + turn) % 3}-{part},{'AB'[turn % 2]},{zero + timedelta(0, 600 * turn + 30 * oven)},"
        f"{zero + timedelta(0, 600 * turn + 30 * oven + 500)},Oven {oven}"
        for turn in range(40)
        for oven in range(3)
        for part in range(4)
    )
    assert columns_of(tmp_path, "Case,Activity,Start,End,Equipment", rows).resource == "Equipment"


@pytest.mark.parametrize("passed_on", [0, 1])
def test_the_queue_of_a_call_is_its_activity_and_not_its_outcome(tmp_path, passed_on):
    queues = [("Sales", "Claims")[call % 3 == 0] for call in range(60)]
    stages = [*enumerate(queues), *((call, "Specialist") for call in range(0, 60 * passed_on, 10))]
    rows = (
        f"{call},{'Answered' if row % 7 else 'Abandoned'},{queue},2025-03-03 {9 + row // 60}:{row % 60:02}"
        for row, (call, queue) in enumerate(stages)
    )
    assert columns_of(tmp_path, "Call ID,Outcome,Queue,Call End", rows).activity == "Queue"


@pytest.mark.parametrize(("every", "group"), [(4, "agent_team"), (3, None)], ids=["of the agent", "of the case"])
def test_a_team_is_a_role_only_if_each_resource_has_one(tmp_path, every, group):
    rows = (f"{n},Help,2025-03-03 09:{n:02},P{n % 4},T{n % every // 2}" for n in range(60))
    assert columns_of(tmp_path, "Case,Activity,End,agent,agent_team", rows).group == group


@pytest.mark.parametrize(
    ("person", "several"), [("Provider", "Agent team"), ("User full name", "User group"), ("Asset", "Machine type")]
)
def test_a_column_of_teams_or_types_is_the_resource_only_if_none_names_their_members(tmp_path, person, several):
    rows = [
        f"{turn // 2}-{(desk + turn) % 4},{'AB'[turn % 2]},{datetime(2024, 1, 1) + timedelta(0, 600 * turn + desk)},9,"
        f"T{desk // 2},P{desk}"
        for turn in range(60)
        for desk in range(4)
    ]
    heading = f"Case,Activity,Start,Minutes spent,{several}"
    assert columns_of(tmp_path, f"{heading},{person}", rows).resource == person
    assert columns_of(tmp_path, heading, (row.rpartition(",")[0] for row in rows)).resource == several


@pytest.mark.parametrize("headings", [("Track Out", "Queue In", "Track In"), ("Fertig", "Bereit", "Los")])
def test_three_times_in_order_are_when_work_was_ready_began_and_ended(tmp_path, headings):
    zero = datetime(2024, 1, 1)
    rows = (
        f"{row // 2},{'AB'[row % 2]}," + ",".join(str(zero + timedelta(0, 600 * row + at)) for at in (500, 0, row % 3))
        for row in range(60)
    )
    columns = columns_of(tmp_path, f"Case,Activity,{','.join(headings)}", rows)
    assert (columns.end, columns.enabled, columns.start) == headings


def test_times_in_an_unknown_spelling_are_named_as_the_cause(tmp_path):
    rows = (f"{row // 2},{'AB'[row % 2]},2025年3月3日 9時{row}分" for row in range(60))
    with pytest.raises(TableError, match=r"2025年3月3日 9時0分.* is not a date"):
        columns_of(tmp_path, "Case,Activity,END_DTTM", rows)
