"""Arrivals that change with the date, come in groups or stop on holidays, found again from a known model's log."""

from datetime import date, timedelta

import numpy as np
import pytest

from modeler.exchange.logs.discovery.arrivals.demand import find_demand
from modeler.exchange.logs.discovery.calendars import DAY, SLOTS_PER_DAY, SLOTS_PER_WEEK
from tests.exchange.logs.discovery.known_models import (
    OFFICE,
    WEEKDAYS,
    activity,
    as_study,
    cycle_minutes,
    gain_minutes,
    mean_minutes,
    plain_log,
    rediscovered,
    source,
    study,
)

MORNINGS = [0] * 9 + [6, 6, 6, 3, 3, 3, 3, 3] + [0] * 7


def office(scale=1, hours=OFFICE, **fields):
    rates = {"period": 60, "counts": MORNINGS, "scale": scale}
    arrivals = {"kind": "source", "name": "In", "rates": rates, "schedule": "Office", **fields}
    return study(
        [arrivals, activity("Receive", 0.01), activity("Check", "gamma(4, 8)", "Clerk")],
        resources=[{"name": "Clerk", "units": 4, "schedule": "Office"}],
        schedules=[hours],
        start="2024-01-01T00:00",
        run={"until": 210 * 1440},
    )


def test_a_peak_at_the_end_of_each_month_still_makes_its_queue(tmp_path):
    true = office("if(now() / 1 d % 30 >= 25, 2.2, 0.9)")
    model = rediscovered(true, tmp_path)
    assert cycle_minutes(true, 8) > 2 * cycle_minutes(office(1.12))
    assert gain_minutes(model, "Clerk") == pytest.approx(gain_minutes(true, "Clerk"), rel=0.25)


def test_steady_demand_gets_no_table(tmp_path):
    model = rediscovered(office(), tmp_path)
    assert model.by_name["Arrivals"].rates.scale == 1
    assert "Demand" not in model.by_name


@pytest.mark.parametrize("spread", [0.2, 0.5])
def test_busy_days_vary_as_much_as_they_did(spread):
    draws = np.random.default_rng(1)
    true = draws.gamma(1 / spread**2, spread**2, 700)
    days = np.arange(700).repeat(draws.poisson(40 * true))
    times = np.sort((days + draws.random(len(days))) * DAY)
    factors = find_demand(times, np.full(SLOTS_PER_WEEK, len(days) / 700 / SLOTS_PER_DAY), (), 1, date(2024, 1, 1))
    assert (factors.mean(), factors.std()) == pytest.approx((1, true.std()), rel=0.08)


def test_cases_that_come_together_are_a_quantity_and_have_no_delay(tmp_path):
    true = office(0.26, quantity="randint(1, 9)")
    model = rediscovered(true, tmp_path)
    assert mean_minutes(model, model.by_name["Arrivals"].quantity) == pytest.approx(5, rel=0.05)
    assert not any(flow.duration for flow in model.flows)
    assert cycle_minutes(model, 8) == pytest.approx(cycle_minutes(true, 8), rel=0.2)


def test_nothing_arrives_on_the_holidays_of_the_log(tmp_path):
    model = rediscovered(office(hours=OFFICE | {"holidays": ["2024-03-29", "2024-04-01"]}), tmp_path)
    log = plain_log(as_study(model), tmp_path)
    dates = {(log.origin + timedelta(seconds=time)).date().isoformat() for time in log.arrivals}
    assert {"2024-03-28", "2024-03-29", "2024-04-01", "2024-04-02"} & dates == {"2024-03-28", "2024-04-02"}


def test_orders_that_are_released_twice_a_day_keep_their_times(tmp_path):
    times = [{"days": WEEKDAYS, "from": f"{hour}:00", "to": f"{hour}:01"} for hour in ("06", "14")]
    arrivals = source(1, 4000, schedule="Release", quantity="if(hour() < 12, poisson(12), poisson(8))", first=0.5)
    true = study([arrivals, activity("Release order", 0.01)], schedules=[{"name": "Release", "weekly": times}])
    log = plain_log(as_study(rediscovered(true, tmp_path)), tmp_path)
    hours, counts = np.unique_counts(log.week_seconds(log.arrivals) % DAY // 3600)
    assert (hours.tolist(), counts[0] / counts.sum()) == ([6, 14], pytest.approx(0.6, abs=0.04))


def test_the_morning_s_post_is_never_larger_than_it_was(tmp_path):
    post = {"name": "Post", "weekly": [{"days": WEEKDAYS, "from": "10:00", "to": "10:01"}]}
    arrivals = source(1, 4000, schedule="Post", quantity="randint(25, 55)", first=0)
    log = plain_log(
        as_study(rediscovered(study([arrivals, activity("Open", 0.01)], schedules=[post]), tmp_path)), tmp_path
    )
    times, sizes = np.unique_counts(log.week_seconds(log.arrivals) % DAY + log.arrivals // DAY * DAY)
    assert (set(times % DAY), sizes.max() <= 55, sizes.mean()) == ({36000}, True, pytest.approx(40, rel=0.1))


def test_a_courier_s_rounds_come_every_day_and_together(tmp_path):
    draws = np.random.default_rng(1)
    minutes = [
        1440 * day + usual + late
        for day in range(60)
        for usual, late in zip((510, 780, 900), draws.normal(0, 10, 3), strict=True)
        for _ in range(draws.integers(17, 24))
    ]
    arrivals = {"kind": "source", "name": "In", "rows": [{"time": each} for each in sorted(minutes)]}
    true = study(
        [arrivals, activity("Receive", 0.01), activity("Test", "gamma(4, 1.5)", "Tech")],
        start="2024-01-01T00:00",
        resources=[{"name": "Tech", "units": 2}],
    )
    assert cycle_minutes(rediscovered(true, tmp_path)) == pytest.approx(cycle_minutes(true), rel=0.15)


def test_a_modest_peak_at_the_month_s_end_is_not_flattened():
    draws, first = np.random.default_rng(1), date(2024, 1, 1)
    is_peak = np.array([(first + timedelta(day)).day >= 27 for day in range(150)])
    days = np.arange(150).repeat(counts := draws.poisson(np.where(is_peak, 30, 20)))
    times = np.sort((days + draws.random(len(days))) * DAY)
    factors = find_demand(times, np.full(SLOTS_PER_WEEK, len(days) / 150 / SLOTS_PER_DAY), (), 1, first)
    logged, ours = (each[is_peak].mean() / each[~is_peak].mean() for each in (counts, factors))
    assert ours == pytest.approx(logged, rel=0.03)
