"""Work that has a row for each step of its lifecycle, or lacks a start or an end."""

import pytest

from modeler.tables.errors import TableError
from tests.exchange.logs.log_files import log_of, remarks_on, work_in


def log_with(folder, events):
    """Each event of the one case is a transition, a minute and perhaps a resource. Its activity is A."""
    rows = (f"1,A,{what},2024-01-08 09:{int(at):02},{''.join(who)}" for what, at, *who in map(str.split, events))
    return log_of(folder, "\n".join(["case,activity,lifecycle:transition,time,resource", *rows]))


@pytest.mark.parametrize(
    ("events", "spans"),
    [
        ("complete 5, start 0", [(0, 5)]),
        ("start 0, complete 0", [(0, 0)]),
        ("start 0, start 5, complete 5, complete 9", [(0, 5), (5, 9)]),
        ("start 0 X, start 2 Y, complete 4 Y, complete 9 X", [(0, 9), (2, 4)]),
        ("start 0, complete 3, complete 8", [(0, 3), (8, 8)]),
        ("START 0, suspend 2, resume 30, COMPLETE 33", [(0, 33)]),
        ("open.running 0, closed.completed 4", [(0, 4)]),
    ],
)
def test_pairs(tmp_path, events, spans):
    log = log_with(tmp_path, events.split(", "))
    assert ([work[1:] for work in work_in(log)], log.remarks) == (spans, [])


def test_work_that_is_given_up_is_not_joined_to_the_next_completion(tmp_path):
    log = log_with(tmp_path, ["start 0", "ate_abort 2", "start 40", "complete 50"])
    assert (work_in(log), log.aborted.tolist()) == ([("A", 0, 2), ("A", 40, 50)], [True, False])


@pytest.mark.parametrize("again", ["resume", "start"])
def test_suspended_time_is_counted(tmp_path, again):
    log = log_with(tmp_path, ["start 0", "suspend 2", f"{again} 30", "suspend 31", f"{again} 41", "complete 45"])
    assert (work_in(log), log.suspended.tolist()) == ([("A", 0, 45)], [38 * 60])


def test_scheduling_says_when_work_was_ready(tmp_path):
    log = log_with(tmp_path, ["schedule 0", "assign 1", "start 10", "complete 15"])
    assert (log.start - log.scheduled).tolist() == [600]


def test_withdrawn_work_is_listed(tmp_path):
    log = log_with(tmp_path, ["schedule 0", "withdraw 1", "start 10", "complete 15"])
    assert remarks_on(log) == ["Left out: Row 3 of log.csv: the work is skipped, or given up before it starts."]


def test_a_log_in_which_nothing_is_completed_is_refused(tmp_path):
    with pytest.raises(TableError, match='no row says "complete"'):
        log_with(tmp_path, ["start 0", "ate_abort 2", "start 4"])


def test_a_missing_start_is_marked_and_a_missing_end_leaves_the_case_open(tmp_path):
    rows = "1,A,09:00,09:10", "1,B,,09:30", "2,A,09:40,09:50", "2,B,09:55,"
    log = log_of(tmp_path, "\n".join(["case,activity,start,end", *rows]))
    assert work_in(log) == [("A", 0, 10), ("B", 30, 30), ("A", 40, 50)]
    assert (log.has_start.tolist(), log.is_open.tolist()) == ([True, False, True], [False, True])
