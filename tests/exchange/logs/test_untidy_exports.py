"""Logs as other systems export them: their own words, a case's opening time, repeated rows and missing ends."""

import random
from datetime import datetime, timedelta

import numpy as np
import pytest

from modeler.exchange.logs.columns import LogColumns
from modeler.exchange.logs.events import load_log
from tests.exchange.logs.log_files import log_of, remarks_on, work_in

STEPS = ("Intake", "Toets", "Besluit")


def stamp(minutes):
    return f"{datetime(2024, 1, 8) + timedelta(minutes=minutes):%Y-%m-%d %H:%M}"


def work(cases=200):
    """Each piece as its case, its step, who did it, its start and end, and when its case was opened."""
    draw, free = random.Random(1), dict.fromkeys("ABCD", 0)
    for case in range(cases):
        opened = ready = 12 * case
        for step in STEPS:
            who = min(free, key=free.get)
            start = max(ready + draw.randint(0, 2), free[who])
            ready = free[who] = start + draw.randint(8, 16)
            yield f"Z{case}", step, f"Desk {who}", start, ready, opened


def plain_rows():
    return [f"{case},{step},{who},{stamp(start)},{stamp(end)}" for case, step, who, start, end, _ in work()]


def plain_log(folder, rows):
    return log_of(folder, "\n".join(["case,activity,resource,start,end", *rows]))


@pytest.mark.parametrize("words", [("Gestart", "Afgerond"), ("IN", "OUT"), ("En cours", "Completed")])
@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (0, 2, 1, 3, 4)])
def test_unknown_words_for_start_and_complete_are_told_by_their_order(tmp_path, words, order):
    rows = [("Zaaknummer", "Processtap", "Status", "Tijdstip", "Behandelaar")]
    for case, step, who, *times, _ in work():
        rows += [(case, step, word, stamp(time), who) for word, time in zip(words, times, strict=True)]
    log = log_of(tmp_path, "\n".join(";".join(row[at] for at in order) for row in rows), "own.csv")
    assert work_in(log) == work_in(plain_log(tmp_path, plain_rows()))
    assert sorted(log.resource_names) == [f"Desk {each}" for each in "ABCD"]
    assert f'"{words[0]}" as start' in remarks_on(log)[0]


def test_a_column_with_two_values_in_no_order_is_no_lifecycle(tmp_path):
    draw = random.Random(2)
    rows = [
        f"{case},{step},{draw.choice('xy')},{stamp(end + late)}" for case, step, *_, end, _ in work() for late in (0, 1)
    ]
    (path := tmp_path / "log.csv").write_text("\n".join(["case,activity,channel,time", *rows]))
    assert load_log(path)[1].transition is None


@pytest.mark.parametrize("chosen", [LogColumns(), LogColumns(enabled="Opened")])
def test_the_time_when_a_case_was_opened_is_its_arrival(tmp_path, chosen):
    rows = [
        f"{case},{step},{stamp(start)},{end - start},{who},{stamp(opened)}"
        for case, step, who, start, end, opened in work()
    ]
    (path := tmp_path / "log.csv").write_text(
        "\n".join(["Number,Work type,Work start,Time worked (min),Assigned to,Opened", *rows])
    )
    log, columns = load_log(path, chosen=chosen)
    assert (columns.start, columns.end, columns.enabled) == ("Work start", None, "Opened")
    assert set(np.diff(np.sort(log.arrivals))) == {12 * 60}
    assert np.flatnonzero(np.isfinite(log.scheduled)).tolist() == log.firsts.tolist()


@pytest.mark.parametrize("again", [slice(5, 6), slice(200, 500)])
def test_rows_that_are_there_twice_are_left_out(tmp_path, again):
    log = plain_log(tmp_path, (rows := plain_rows()) + rows[again])
    assert work_in(log) == work_in(plain_log(tmp_path, rows))
    assert "an earlier row says the same" in remarks_on(log)[0]


@pytest.mark.parametrize(("every", "kept"), [(100, 0), (2, 100)])
def test_an_event_that_often_comes_twice_in_a_minute_is_kept(tmp_path, every, kept):
    rows = [f"{case},{step},{stamp(end)}" for case, step, *_, end, _ in work()]
    log = log_of(tmp_path, "\n".join(["case,activity,time", *rows, *rows[:: 3 * every]]))
    assert len(log) == len(rows) + kept


@pytest.mark.parametrize(("row", "is_open"), [(31, False), (32, False), (599, True)])
def test_work_without_an_end_is_under_way_only_at_the_end_of_the_log(tmp_path, row, is_open):
    rows = plain_rows()
    rows[row] = rows[row].rpartition(",")[0] + ","
    log = plain_log(tmp_path, rows)
    assert (len(log), log.is_open.sum()) == (600 - is_open, is_open)
    assert set((log.end - log.start) / 60) <= set(range(8, 17))


@pytest.mark.parametrize("blank", [3, 4])
def test_a_row_of_a_batch_that_lacks_a_time_has_that_of_the_others(tmp_path, blank):
    rows = [[f"Z{case}", "Wash", "Washer", stamp(case // 4 * 60), stamp(case // 4 * 61 + 20)] for case in range(100)]
    whole = work_in(plain_log(tmp_path, map(",".join, rows)))
    rows[5][blank] = ""
    assert work_in(plain_log(tmp_path, map(",".join, rows))) == whole
