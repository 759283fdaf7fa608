import pytest

from modeler.model.model import Model
from modeler.model.plain_words import case_word, format_duration, in_own_words


@pytest.mark.parametrize(
    ("minutes", "text"),
    [(0.04339, "2.6 s"), (0, "0 min"), (14.23, "14.2 min"), (150, "2.5 h"), (4608, "3.2 days"), (-2, "−2 min")],
)
def test_a_time_takes_the_unit_that_reads_best(minutes, text):
    assert format_duration(Model(), minutes) == text


def test_effort_is_never_in_days():
    assert format_duration(Model(time_unit="days"), 5, is_effort=True) == "120 h"


@pytest.mark.parametrize(
    ("name", "one", "many"),
    [
        ("", "case", "cases"),
        (" / ", "case", "cases"),
        ("Patient", "patient", "patients"),
        ("invoices", "invoice", "invoices"),
        ("enquiry", "enquiry", "enquiries"),
        ("batches", "batch", "batches"),
        ("bus", "bus", "buses"),
        ("people", "person", "people"),
        ("request for quote", "request for quote", "requests for quote"),
        ("PO", "PO", "POs"),
        ("Kunde / Kunden", "Kunde", "Kunden"),
        ("患者", "患者", "患者"),
    ],
)
def test_the_word_for_a_case_has_a_plural(name, one, many):
    model = Model(case_name=name)
    assert (case_word(model), case_word(model, 2)) == (one, many)


def test_our_words_give_way_to_the_models():
    text = "Cases: where a case's time goes, and 3 tokens, in the showcase"
    assert in_own_words(Model(), text) == text
    assert in_own_words(Model(case_name="invoice"), text) == (
        "Invoices: where an invoice's time goes, and 3 invoices, in the showcase"
    )
