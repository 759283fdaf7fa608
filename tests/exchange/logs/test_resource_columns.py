"""Resources in two columns, or under a heading that does not say so."""

import random
from datetime import datetime, timedelta
from itertools import accumulate

import pytest

from modeler.exchange.logs.columns import LogColumns
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from tests.exchange.logs.test_log_columns import columns_of


def times(start, minutes):
    return ",".join(str(datetime(2024, 1, 1) + timedelta(minutes=each)) for each in (start, start + minutes))


def shop_rows(operators):
    """Every five minutes, the next of four machines is loaded by the next operator, and then runs alone.

    The same operators file the papers later.
    """
    for job in range(300):
        machine, operator = f"M{job % 4}", f"P{job % operators}"
        yield f"{job},Load,{times(5 * job, 4 * operators)},{machine},{operator}"
        yield f"{job},Cut,{times(5 * job + 4 * operators, 7)},{machine},"
        yield f"{job},File,{times(2000 + 5 * job, 4 * operators)},,P{(job + 1) % operators}"


@pytest.mark.parametrize(
    ("machine", "operator", "people"), [("Machine", "Operator", 3), ("Machine", "Operator", 1), ("Anlage", "Wer", 3)]
)
def test_a_machine_and_its_operator_are_both_needed(tmp_path, machine, operator, people):
    columns = columns_of(tmp_path, f"Case,Activity,Start,End,{machine},{operator}", shop_rows(people))
    assert (columns.resource, columns.second_resource) == (machine, operator)
    log = load_log(tmp_path / "log.csv")[0]
    assert [log.resource_names[each] for each in log.resource[:2]] == ["M0 + P0", "M0"]


def test_a_column_that_is_not_read_is_named(tmp_path):
    columns_of(tmp_path, "Case,Activity,Start,End,Machine,Operator", shop_rows(3))
    log = load_log(tmp_path / "log.csv", chosen=LogColumns(second_resource=""))[0]
    (remark,) = log.remarks
    assert remark.text.endswith('so they are not used: "Operator".')


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("User name", lambda turn, desk: f"Name {desk}"),
        ("Station", lambda turn, desk: f"S{desk}" * (turn % 2)),
        ("Computer", lambda turn, desk: f"C{(desk + turn // 10) % 3}"),
    ],
    ids=["another name", "a place for some work", "any free desk"],
)
def test_a_column_that_only_goes_with_the_resource_is_not_a_second_one(tmp_path, heading, cell):
    rows = (
        f"{turn // 2}-{(desk + turn) % 3},{'AB'[turn % 2]},{times(10 * turn + desk, 9)},P{desk},{cell(turn, desk)}"
        for turn in range(100)
        for desk in range(3)
    )
    columns = columns_of(tmp_path, f"Case,Activity,Start,End,User,{heading}", rows)
    assert (columns.resource, columns.second_resource) == ("User", None)


@pytest.mark.parametrize("analyser", ["", "Analyser"])
def test_people_are_found_beside_a_machine_that_takes_many_cases_at_once(tmp_path, analyser):
    rows = (
        row
        for case in range(300)
        for row in (
            f"{case},Prepare,{times(2 * case, 5)},P{case % 3}",
            f"{case},Analyse,{times(2 * case + 5, 25)},{analyser}",
        )
    )
    assert columns_of(tmp_path, "Case,Activity,Start,End,Initials", rows).resource == "Initials"


def theatre_rows():
    """Operations follow each other in two rooms, with any of five surgeons. Nurses also prepare the patients."""
    for case in range(300):
        start = 60 * (case // 2) + 20 * (case % 2)
        yield f"{case},Prepare,{times(start, 25)},N{case % 2 + 2},,"
        yield f"{case},Operate,{times(start + 100, 60)},N{case % 7 + 4},S{case % 5},R{case % 2}"
        yield f"{case},Report,{times(start + 20_000, 50)},,S{case % 5},"


def test_three_kinds_of_resource_are_three_pools_although_two_do_the_same_work(tmp_path):
    columns = columns_of(tmp_path, "Case,Activity,Start,End,Nurse,Surgeon,Room", theatre_rows())
    assert {columns.resource, columns.second_resource, columns.third_resource} == {"Nurse", "Surgeon", "Room"}
    requests = discover(load_log(tmp_path / "log.csv")[0]).model.by_name["Operate"].resources
    assert sorted((each.resource, each.units) for each in requests) == [
        ("Operate Nurse", 1),
        ("Room", 1),
        ("Surgeon", 1),
    ]


def test_a_start_that_is_the_same_throughout_each_case_is_read_if_only_one_event_takes_time(tmp_path):
    rows = (
        f"{case},{name},{times(9 * case, length)}" for case in range(50) for name, length in (("Open", 0), ("Chat", 5))
    )
    assert columns_of(tmp_path, "Case,Activity,Start,End", rows).start == "Start"


def test_the_start_of_a_whole_case_is_not_that_of_its_events(tmp_path):
    rows = (
        f"{case},{name},{times(9 * case, length)}" for case in range(50) for name, length in (("Sign", 3), ("Pay", 5))
    )
    assert columns_of(tmp_path, "Case,Activity,Start,End", rows).start is None


@pytest.mark.parametrize("headings", ["Room,Endoscopist", "Endoscopist,Room"])
def test_the_cleaning_of_a_room_is_not_also_its_doctor_s(tmp_path, headings):
    draw, free, rows = random.Random(1), [0.0, 0.0], []
    for case, comes in enumerate(accumulate(draw.expovariate(1 / 22) for _ in range(1500))):
        start, length = max(comes, free[room := free.index(min(free))]), draw.uniform(20, 40)
        free[room] = start + length + draw.uniform(6, 10)
        names = {"Room": f"R{room}", "Endoscopist": f"D{(room + case // 100) % 2}"}
        rows.append(f"{case},Check in,{times(comes, 0)},,")
        rows.append(f"{case},Examine,{times(start, length)},{','.join(map(names.get, headings.split(',')))}")
    columns_of(tmp_path, f"Case,Activity,Start,End,{headings}", rows)
    model = discover(load_log(tmp_path / "log.csv")[0]).model
    assert {each.name: len(each.failures) for each in model.resources} == {"Room": 1, "Endoscopist": 0}


@pytest.mark.parametrize(("heading", "is_work"), [("ELAPSED_SEC", True), ("OP_SEC", True), ("WAIT_SEC", False)])
def test_a_compact_start_and_a_number_of_seconds(tmp_path, heading, is_work):
    rows = (
        f"{case},{name},20250303 {7 + case:02}{at}43,90" for case in range(15) for name, at in (("A", 10), ("B", 20))
    )
    columns = columns_of(tmp_path, f"TICKET,OP_CODE,START_DTTM,{heading}", rows)
    assert (columns.start, columns.duration) == (("START_DTTM", heading) if is_work else (None, None))
    assert load_log(tmp_path / "log.csv")[0].origin == datetime(2025, 3, 3, 7, 10, 43)


@pytest.mark.parametrize(("every", "second"), [(10, "Cabine"), (25, None)])
def test_a_column_with_one_value_is_a_resource_if_work_waits_for_it(tmp_path, every, second):
    rows = [f"{job},Sand,{times(every * job - 3000, 15)},P{job % 3}," for job in range(200)]
    rows += [f"{job},Spray,{times(every * job + 9000, 10)},P{job % 3},Cabine 1" for job in range(200)]
    assert columns_of(tmp_path, "Case,Activity,Start,End,Worker,Cabine", rows).second_resource == second
