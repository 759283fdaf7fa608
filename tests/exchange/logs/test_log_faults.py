"""A few bad rows are left out and listed. Many are a reason to refuse the log."""

import pytest

from modeler.tables.errors import TableError
from tests.exchange.logs.log_files import log_of, remarks_on

GOOD = [f"{n},A,2024-01-{1 + n % 28:02} 09:00,2024-01-{1 + n % 28:02} 09:30" for n in range(200)]


def log_with(folder, bad, at=100):
    return log_of(folder, "\n".join(["case,activity,start,end", *GOOD[:at], *bad, *GOOD[at:]]))


@pytest.mark.parametrize("at", [0, 100])
@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("x,A,2024-01-05 09:00,soon", '"soon" is not a date'),
        ("x,A,2024-02-30 09:00,2024-03-01 09:00", '"2024-02-30 09:00"'),
        ("x,A,2024-01-05 09:00,2024-01-05 08:00", "is before the start"),
        ("x,A,2024-01-05 09:00,9999-12-31 00:00", "has not ended"),
        ("x,A,2004-01-05 07:00,2024-01-05 08:00", "is years from the rest"),
        ("x,A,2042-01-05 09:00,2042-01-05 09:30", "is years from the rest"),
        (",A,2024-01-05 09:00,2024-01-05 09:30", "is missing"),
        ("x,Check, again,2024-01-05 09:00,2024-01-05 09:30", "cells"),
        ("case,activity,start,end", '"end" is not a date'),
    ],
)
def test_one_bad_row(tmp_path, row, why, at):
    log = log_with(tmp_path, [row], at)
    (remark,) = remarks_on(log)
    assert (len(log), set(log.end - log.start)) == (200, {1800})
    assert remark.startswith("Left out") and f"row {at + 2}" in remark.lower() and why in remark


def test_many_bad_rows_are_refused_with_the_first(tmp_path):
    with pytest.raises(TableError, match=r'row 102, column "end": "soon" is not a date.*50 of 250 rows'):
        log_with(tmp_path, ["x,A,2024-01-05 09:00,soon"] * 50)


def test_a_case_that_began_months_before_the_others_is_kept(tmp_path):
    log = log_with(tmp_path, ["x,A,2023-06-05 09:00,2023-06-05 09:30"])
    assert (len(log), log.remarks) == (201, [])


def test_the_start_of_1970_is_no_time(tmp_path):
    log = log_with(tmp_path, ["x,A,1970-01-01 00:00,2024-01-05 09:30"] * 50)
    assert (log.origin.year, log.has_start.sum(), len(log)) == (2024, 200, 250)
