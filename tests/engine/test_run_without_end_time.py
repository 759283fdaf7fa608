import pytest

from modeler.model.problems import ModelError
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, arrivals, model, sink
from tests.exchange.bpmn.diagrams import outcome


def office(**arrivals):
    """Work of five hours, in a shift of eight."""
    hours = [{"days": ["mon", "tue", "wed", "thu", "fri"], "from": "09:00", "to": "17:00"}]
    work = {"kind": "activity", "name": "Work", "duration": 300, "resources": [{"resource": "Clerk"}]}
    return from_data(
        {
            "format": 1,
            "start": "2024-01-01T09:00",
            "schedules": [{"name": "Hours", "weekly": hours}],
            "resources": [{"name": "Clerk", "schedule": "Hours"}],
            "blocks": [{"kind": "source", "name": "In", **arrivals}, work, {"kind": "sink", "name": "Out"}],
            "flows": [{"from": "In", "to": "Work"}, {"from": "Work", "to": "Out"}],
        }
    )


@pytest.mark.parametrize(("limit", "end"), [(1, 300), (2, 7 * 1440 + 300)])
def test_the_run_ends_with_its_last_case_however_long_the_shifts_go_on(limit, end):
    results = outcome(office(every=7 * 1440, first=0, limit=limit))
    assert (results.end_time, results.statistics["cases"]["finished"], results.warnings) == (end, limit, [])


def test_it_waits_for_arrivals_at_a_rate_while_their_schedule_is_closed():
    results = outcome(office(rates={"period": 60, "counts": [0.1]}, schedule="Hours", limit=20))
    assert results.statistics["cases"]["finished"] == 20


@pytest.mark.parametrize(
    "endless",
    [
        {"materials": [{"name": "M", "regular": {"every": 1, "quantity": 1}}]},
        {"resources": [{"name": "R", "failures": [{"every": 1, "repair": 1, "basis": "clock"}]}]},
    ],
)
def test_deliveries_and_breakdowns_do_not_keep_it_going(endless):
    assert outcome(from_data(model([arrivals(0, 20), activity("A", 5), sink()], **endless))).end_time == 25


def test_a_source_that_never_stops_still_needs_an_end_time():
    with pytest.raises(ModelError, match="goes on for ever"):
        outcome(office(every=10))
