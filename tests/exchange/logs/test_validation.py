"""A model beside a log: the model that wrote it is close, and one with a fault has that fault named."""

import json
from dataclasses import replace

import numpy as np
import pytest

import modeler
from modeler.exchange.logs.events import load_log
from modeler.exchange.logs.importing import model_from_log
from modeler.exchange.logs.validation import wording
from modeler.exchange.logs.validation.cases import before_the_cut
from tests.benchmarks.what_ifs import EXAMPLES, write_log
from tests.exchange.commands import modeler as command
from tests.exchange.logs.discovery.known_models import OFFICE, activity, source, study


def claims(delay=120, arrives_in="Office", check="Check"):
    return study(
        [source("exponential(20)", 1200, schedule=arrives_in), activity(check, 8, "Clerk"), activity("Pay", 5)],
        [("In", check), (check, "Pay", {"duration": delay}), ("Pay", "Out")],
        resources=[{"name": "Clerk"}],
        schedules=[OFFICE],
    )


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return write_log(claims().changed(seed=99), tmp_path_factory.mktemp("logs") / "claims.csv")


def test_the_model_that_wrote_the_log_is_close(log):
    found = claims().validate(log)
    assert (found.verdict, found.logged_cases, found.only_in_log, found.only_in_model) == ("close", 1200, [], [])
    # The wait in an M/D/1 queue at 40% load is a third of the work.
    assert found.of("cycle time")[0].logged == pytest.approx(8 / 3 + 8 + 120 + 5, rel=0.01)


def test_those_who_gave_up_are_compared_too(tmp_path):
    bank = modeler.load(EXAMPLES / "bank.pflow").changed(until=10_000)
    found = bank.validate(write_log(bank.changed(seed=99), tmp_path / "bank.csv"))
    assert (found.only_in_log, found.only_in_model) == ([], [])
    assert {each.verdict for each in found.figures if each.subject == "Left before Counter"} <= {
        "close",
        "may be chance",
    }
    assert (found.matches["Left before Counter"], found.of("arrival rate")[0].verdict) == (
        "Left before Counter",
        "close",
    )


def test_a_missing_delay_is_the_worst_mismatch(log):
    worst = wording.main_points(claims(delay=30).validate(log))[0]
    assert worst == 'Worst mismatch. Mean wait before "Pay": 120 min in the log, 30 min simulated (−75%).'


def test_arrivals_in_closed_hours_are_found(log):
    found = claims(arrives_in=None).validate(log)
    assert {figure.topic for figure in found.mismatches} == {"arrival rate", "arrival share"}


def test_activities_with_other_names_can_be_matched(log):
    found = claims(check="Assess").validate(log)
    assert (found.only_in_log, found.only_in_model) == (["Check"], ["Assess"])
    assert "lacks 1 of the log's 2 activities" in wording.headline(found)
    assert claims(check="Assess").validate(log, matches={"check": "Assess"}).only_in_log == []
    with pytest.raises(modeler.ModelError, match='The log has no activity "Chek"'):
        claims().validate(log, matches={"Chek": "Check"})


def test_the_command_prints_the_figures_and_writes_a_report(log, tmp_path):
    claims(delay=30).save(model := tmp_path / "claims.pflow")
    status, output = command("validate", model, log, "--json", "--report", tmp_path / "fit.html")
    figures = json.loads(output[output.index("{") :])["figures"]
    wait = next(each for each in figures if (each["topic"], each["subject"]) == ("wait", "Pay"))
    assert (status, wait["logged"], wait["simulated"]) == (0, pytest.approx(120), pytest.approx(30))
    assert "Worst mismatch" in (tmp_path / "fit.html").read_text("utf-8")


def test_an_import_tells_its_progress_and_keeps_its_fit(log):
    shares = []
    imported = model_from_log(load_log(log)[0], shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)
    assert "As imported: The model is close to the log" in imported.model.description


def test_a_stray_open_case_does_not_put_the_later_ones_out(log):
    whole = load_log(log)[0]
    is_open = np.isin(np.arange(1200), [700, *range(1180, 1200)])
    assert before_the_cut(replace(whole, is_open=is_open)).sum() == 1180


def tickets(queue, label="tier"):
    labels = {label: 'discrete("gold", 1, "plain", 4)'}
    blocks = [source("exponential(10)", 3000, labels=labels), activity("Open", 0.01), activity("Solve", 8, "Agent")]
    return study(blocks, resources=[{"name": "Agent", "queue": queue}])


def test_a_class_that_the_model_gets_wrong_is_named(tmp_path):
    true = tickets('ORDER BY tier = "gold" DESC')
    log = write_log(true.changed(seed=99), tmp_path / "tickets.csv")
    assert "differs" not in {figure.verdict for figure in true.validate(log).of("class")}
    found = tickets("fifo", "Tier").validate(log)
    assert (found.verdict, wording.figure_name(found.mismatches[0])) == (
        "differs",
        'Mean cycle time where tier = "gold"',
    )
    assert wording.unmatched(tickets("fifo", "colour").validate(log)) == [
        'The log\'s cycle times differ by "tier". The model has no such label.'
    ]


def test_a_median_that_lies_in_a_gap_is_explained(tmp_path):
    def orders(late):
        return study([source(10, 3000), activity("Ship", f"uniform(50, 70) + 1000 * chance({late})")])

    log = write_log(orders(0.48), tmp_path / "orders.csv")
    medians = [each.validate(log).of("cycle time")[1] for each in (orders(0.52), orders(0.9))]
    assert [(each.verdict != "close", each.is_in_gap) for each in medians] == [(True, True), (True, False)]
