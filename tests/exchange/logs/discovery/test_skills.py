"""Staff who take only some kinds of case, found again from a known model's log."""

from dataclasses import replace

import pytest

from modeler.exchange.logs.discovery import discover
from tests.exchange.logs.discovery.known_models import (
    WEEKDAYS,
    activity,
    cycle_minutes,
    gain_minutes,
    plain_log,
    rediscovered,
    source,
    study,
)

LANGUAGES = {"language": 'discrete("English", 68, "Spanish", 32)', "channel": 'discrete("Web", 1, "Phone", 1)'}


def centre(choice, staff, labels=LANGUAGES, **fields):
    blocks = [source("exponential(1.25)", 10_000, labels=labels), activity("Ring", 0.01)]
    resources = [{"name": name, "units": units} for name, units in staff.items()]
    return study([*blocks, activity("Call", "gamma(2, 3)", choice)], **{"resources": resources} | fields)


def test_one_more_agent_helps_the_callers_whose_language_they_speak(tmp_path):
    true = centre('list(language, "Both")', staff := {"English": 3, "Spanish": 1, "Both": 2})
    model = rediscovered(true, tmp_path)
    assert {each.name: (each.units, each.failures) for each in model.resources} == {
        k: (n, ()) for k, n in staff.items()
    }
    assert model.by_name["Call"].resources[0].resource == (
        'if(language = "English", list("English", "Both"), list("Spanish", "Both"))'
    )
    for name in staff:
        assert gain_minutes(model, name) == pytest.approx(gain_minutes(true, name), rel=0.25)


def test_large_amounts_wait_for_a_senior(tmp_path):
    choice = 'if(amount > 2000, "Senior", list("Junior", "Senior"))'
    true = centre(choice, {"Junior": 4, "Senior": 2}, {"amount": "round(exponential(1300))"})
    model = rediscovered(true, tmp_path)
    assert "2000" in model.by_name["Call"].resources[0].resource
    assert gain_minutes(model, "Senior") == pytest.approx(gain_minutes(true, "Senior"), rel=0.25)


def test_one_member_helps_out_only_from_a_long_queue(tmp_path):
    choice = 'if(language = "Spanish" OR waiting("English") >= 3, list(language, "Lead"), "English")'
    model = rediscovered(true := centre(choice, {"English": 4, "Spanish": 2, "Lead": 1}), tmp_path)
    assert {each.name: each.units for each in model.resources} == {"English": 4, "Spanish": 2, "Lead": 1}
    assert gain_minutes(model, "English") == pytest.approx(gain_minutes(true, "English"), rel=0.25)


def test_pools_whose_members_names_say_nothing_are_named_by_their_cases(tmp_path):
    log = plain_log(centre('list(language, "Both")', {"English": 2, "Spanish": 2, "Both": 2}), tmp_path)
    model = discover(replace(log, resource_names=["ak", "bl", "cm", "dn", "eo", "fp"])).model
    names = ["English Call pool", "English/Spanish Call pool", "Spanish Call pool"]
    assert sorted(each.name for each in model.resources) == names


def test_a_night_shift_that_meets_no_day_visitors_lacks_no_skill(tmp_path):
    shifts = [
        {"name": name, "weekly": [{"days": [*WEEKDAYS, "sat", "sun"], "from": start, "to": end}]}
        for name, start, end in (("Night", "00:00", "08:00"), ("Day", "08:00", "24:00"))
    ]
    staff = [
        {"name": f"{name} clerk", "units": 7, "schedule": name, "at_shift_end": "finish"} for name in ("Night", "Day")
    ]
    labels = {"kind": 'if(hour() >= 9 AND hour() < 22 AND chance(0.5), "Visit", "Call")'}
    true = centre('list("Night clerk", "Day clerk")', {}, labels, resources=staff, schedules=shifts)
    model = rediscovered(true, tmp_path)
    assert len(model.resources) == 1
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.1)


def test_a_head_who_takes_only_the_few_largest_amounts_is_a_pool_apart(tmp_path):
    choice = 'if(amount > 6000, "Head", if(amount > 2000, "Senior", list("Junior", "Senior")))'
    true = centre(choice, staff := {"Junior": 4, "Senior": 2, "Head": 1}, {"amount": "round(exponential(1300))"})
    assert {each.name: each.units for each in rediscovered(true, tmp_path).resources} == staff
