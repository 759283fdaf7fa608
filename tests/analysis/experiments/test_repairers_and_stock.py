"""What would help where work waits for a repairer or for stock, and responses where cases are lost."""

import pytest

import modeler
from modeler.analysis.experiments.added_capacity import reliefs_for
from tests.analysis.workshop import foundry, presses, short_of_bolts
from tests.engine.models import activity, results

FIT = activity("Fit", 2, "Fitter", consumes=[{"material": "Bolts"}])


def ranked(data):
    study = modeler.build(data)
    return study.what_would_help(jobs=1).suggestions


def test_one_more_fitter_is_offered():
    best = ranked(presses(6, 2.5) | {"run": {"until": 500}})[0]
    assert (best.name, best.helps) == ("One more Fitter", True)


@pytest.mark.parametrize("hours", [{}, {"weekly": [{"days": ["mon", "tue", "wed"], "from": "00:00", "to": "08:00"}]}])
def test_a_fitter_for_the_nights_is_offered_where_another_by_day_would_not_help(hours):
    data = presses(1, 60, schedule="S", wage=10) | ({"schedules": [{"name": "S", **hours}]} if hours else {})
    best = ranked(data)[0]
    assert (best.name, best.helps, best.cost.mean) == ("One more Fitter round the clock", True, pytest.approx(720))


@pytest.mark.parametrize(
    ("bolts", "title"),
    [
        ({}, "2 more Bolts in each delivery"),
        ({"stock": 160, "capacity": 160}, "40 more Bolts at the start"),
        ({"reorder_at": 2, "order_quantity": 8, "lead_time": 60, "capacity": 10}, "Reorder with 2 more Bolts left"),
        ({"reorder_at": 3, "order_up_to": 4, "lead_time": 90}, "Reorder with 1 more Bolts left"),
    ],
)
def test_more_stock_is_offered_where_it_lacks(bolts, title):
    study = modeler.build(data := short_of_bolts(FIT, **bolts))
    before = results(data).statistics
    (relief,) = (each for each in reliefs_for(study.model, before) if "Bolts" in each.title)
    after = modeler.Study(relief.apply(study.model), study.folder).run().statistics
    was, now = (each["materials"]["Bolts"]["waiting_for_stock"]["mean"] for each in (before, after))
    assert relief.title == title
    assert now < 0.9 * was


def test_more_stock_is_ranked_above_idle_staff():
    best = ranked(short_of_bolts(FIT))[0]
    assert (best.name, best.helps) == ("2 more Bolts in each delivery", True)


def test_more_scrap_is_dearer_for_each_good_case():
    def cost(fails_after):
        return modeler.build(foundry(fails_after)).experiment(jobs=1)["Base"].responses["Cost per good case"].mean

    assert (cost(1000), cost(43)) == (12, 15)
