"""The order of a queue, found again from a known model's log."""

import csv
from datetime import timedelta

import pytest

from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from tests.benchmarks.what_ifs import write_log
from tests.exchange.logs.discovery.known_models import activity, cycle_figures, rediscovered, source, study

URGENT = {"tier": 'discrete("gold", 1, "plain", 4)'}


def workshop(queue, labels, delayed=0):
    """One pool does the steps before and after drying. So many percent of the cases wait for parts meanwhile."""
    steps = [activity(name, "gamma(3, 3)", "Fitter") for name in ("Mend", "Test", "Fit parts")]
    flows = [("In", "Receive"), ("Receive", "Mend"), ("Mend", "Dry"), ("Dry", "Test", {"chance": 100 - delayed})]
    flows += [("Dry", "Fit parts", {"chance": delayed, "duration": "exponential(300)"}), ("Fit parts", "Test")]
    arrivals = source(f"exponential({6.8 + delayed / 30})", 2500, labels=labels)
    return study(
        [arrivals, activity("Receive", "uniform(1, 40)"), activity("Dry", "uniform(1, 40)"), *steps],
        [*flows, ("Test", "Out")],
        resources=[{"name": "Fitter", "units": 3, "queue": queue}],
    )


@pytest.mark.parametrize("delayed", [0, 30])
@pytest.mark.parametrize(
    "queue", ['ORDER BY tier = "gold" DESC', "ORDER BY token.created", 'ORDER BY tier = "gold" DESC, token.created']
)
def test_the_order_is_found_also_where_some_work_has_delays(tmp_path, queue, delayed):
    assert rediscovered(workshop(queue, URGENT, delayed), tmp_path).by_name["Fitter"].queue == queue


def test_delays_alone_make_no_order(tmp_path):
    model = rediscovered(workshop("fifo", URGENT, 30), tmp_path)
    assert (model.by_name["Fitter"].queue, model.by_name["Mend"].priority) == ("fifo", None)


def test_a_column_of_due_dates_orders_the_queue(tmp_path):
    true = workshop("ORDER BY due", {"due": "now() + uniform(30, 300)"})
    with write_log(true, tmp_path / "run.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    lines = ["Case,Activity,Start,End,User,Due date"]
    for row in rows:
        cells = [row[each] for each in ("case_id", "activity", "start_timestamp", "end_timestamp", "unit")]
        due = true.model.start_time + timedelta(minutes=float(row["label:due"]))
        lines.append(",".join([*cells, due.isoformat(timespec="seconds")]))
    (path := tmp_path / "log.csv").write_text("\n".join(lines))
    model = discover(load_log(path)[0]).model
    assert model.by_name["Fitter"].queue == "ORDER BY token.created + Days_to_Due_date * 1 d"
    assert cycle_figures(model, "p50", "p90") == pytest.approx(cycle_figures(true, "p50", "p90"), rel=0.15)
