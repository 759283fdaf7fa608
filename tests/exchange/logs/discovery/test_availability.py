"""Staff who are not there although the log shows them idle, and work that is done only at certain times."""

import csv
import random
from datetime import datetime, timedelta
from functools import partial

import pytest

from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from modeler.exchange.logs.importing import model_from_log
from tests.benchmarks.what_ifs import write_log
from tests.exchange.logs.discovery.known_models import (
    OFFICE,
    WEEKDAYS,
    activity,
    as_study,
    cycle_minutes,
    gain_minutes,
    hours_of,
    mean_minutes,
    rediscovered,
    source,
    study,
)

FULL_TIME = range(5), 9, 17


def on_duty(hours, time, is_away):
    """The first time from this one on at which a person works, and the end of that shift. Times are in minutes."""
    (days, opens, closes), day = hours, int(time // 1440)
    while day % 7 not in days or time >= day * 1440 + closes * 60 or is_away(day):
        day += 1
    return max(time, day * 1440 + opens * 60), day * 1440 + closes * 60


def office_log(folder, staff, gap, late=0, is_away=lambda person, day: False, arrives=(range(7), 0, 24)):
    """Each case is done, in turn and in 30 minutes on average, by whoever can start first."""
    draw, free, time = random.Random(1), [0.0] * len(staff), 0.0
    with (folder / "log.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["case", "activity", "start", "end", "resource"])
        for case in range(5000):
            while on_duty(arrives, time := time + draw.expovariate(1 / gap), lambda day: False)[0] > time:
                pass
            shifts = [partial(on_duty, hours, is_away=partial(is_away, at)) for at, hours in enumerate(staff)]
            start, _, who = min((shifts[at](max(time, free[at]))[0], free[at], at) for at in range(len(staff)))
            start += draw.uniform(0, late) * (start % 1440 == staff[who][1] * 60)
            end = start + draw.gammavariate(4, 7.5)
            if (over := end - (closes := shifts[who](start)[1])) > 0:
                end = shifts[who](closes)[0] + over
            free[who] = end
            come, start, end = (
                datetime(2024, 1, 1) + timedelta(seconds=round(60 * each)) for each in (time, start, end)
            )
            writer.writerows([[case, "Submit", come, come, ""], [case, "Handle", start, end, f"Clerk {who}"]])
    return load_log(folder / "log.csv")[0]


def mean_error(imported):
    mean, *_ = imported.validation.of("cycle time")
    return mean.simulated / mean.logged - 1


@pytest.mark.parametrize("late", [0.5, 8])
def test_staff_who_start_a_little_late_do_not_make_the_night_a_delay(tmp_path, late):
    imported = model_from_log(office_log(tmp_path, [FULL_TIME] * 4, 45, late))
    assert mean_minutes(imported.model, imported.model.flows_to["Handle"][0].duration) < 5
    assert abs(mean_error(imported)) < 0.06


def test_part_timers_have_their_own_hours(tmp_path):
    staff = [FULL_TIME, FULL_TIME, (range(5), 9, 13), (range(2), 9, 17)]
    imported = model_from_log(office_log(tmp_path, staff, 16, arrives=FULL_TIME))
    model = imported.model
    shifts = model.by_name[(clerk := model.by_name["Clerk"]).schedule].weekly

    def units(day, time):
        return sum(each.units or clerk.units for each in shifts if day in each.days and each.from_ <= time < each.to)

    assert [units(day, time) for day in ("mon", "fri") for time in ("10:00", "15:00")] == [4, 3, 3, 2]
    assert mean_minutes(model, model.by_name["Handle"].duration) == pytest.approx(30, rel=0.03)
    assert abs(mean_error(imported)) < 0.15


def test_leave_in_turn_is_a_staggered_stop(tmp_path):
    log = office_log(tmp_path, [FULL_TIME] * 4, 13, 0, lambda person, day: day // 7 % 8 == 2 * person, FULL_TIME)
    model = discover(log).model
    (leave,) = (clerk := model.by_name["Clerk"]).failures
    assert (clerk.units, leave.stagger, leave.basis) == (4, True, "clock")
    assert mean_minutes(model, leave.repair) / mean_minutes(model, leave.every) == pytest.approx(1 / 8, rel=0.15)


def test_a_queue_behind_work_that_is_not_in_the_log_is_no_delay(tmp_path):
    blocks = [source("exponential(16)", 5000), activity("Submit", 0.01), activity("Handle", "gamma(4, 7)", "Clerk")]
    blocks += [source("exponential(50)", 1600, counted=False) | {"name": "More"}, activity("Other", 30, "Clerk")]
    flows = [("In", "Submit"), ("Submit", "Handle"), ("Handle", "Out"), ("More", "Other"), ("Other", "Out")]
    true = study(blocks, flows, resources=[{"name": "Clerk", "units": 3}])
    model = rediscovered(true, tmp_path, keep=lambda row: row["activity"] != "Other")
    assert not any(flow.duration for flow in model.flows)
    assert cycle_minutes(model, 8) == pytest.approx(cycle_minutes(true, 8), rel=0.15)
    assert gain_minutes(model, "Clerk") == pytest.approx(gain_minutes(true, "Clerk"), rel=0.3)


@pytest.mark.parametrize(
    ("duration", "resource", "hours"),
    [(0.01, None, ("10:00", "10:05")), ("gamma(4, 0.5)", "Clerk", ("09:00", "12:00"))],
)
def test_a_weekly_payment_run_is_a_gate(tmp_path, duration, resource, hours):
    run = {"name": "Run", "weekly": [{"days": ["thu"], "from": hours[0], "to": hours[1]}]}
    blocks = [source("exponential(30)", 2000, schedule="Office"), activity("Receive", 0.01)]
    blocks += [activity("Check", "gamma(4, 5)", "Clerk")]
    blocks += [activity("Pay", duration, resource, collect={"type": "gate", "schedule": "Run"})]
    true = study(blocks, resources=[{"name": "Clerk", "units": 2, "schedule": "Office"}], schedules=[OFFICE, run])
    model = rediscovered(true, tmp_path)
    assert hours_of(model, model.by_name["Pay"].collect)[0][:2] == (["thu"], hours[0])
    assert hours_of(model, model.by_name["Clerk"]) == [(WEEKDAYS, "09:00", "17:00")]
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.05)


@pytest.mark.parametrize("delay", [60, "exponential(600)"])
def test_a_delay_before_a_large_team_is_no_wrap_up(tmp_path, delay):
    blocks = [source("exponential(5)", 3000), activity("Order", 0.01), activity("Fit", "gamma(4, 11)", "Fitter")]
    flows = [("In", "Order"), ("Order", "Fit", {"duration": delay}), ("Fit", "Out")]
    (fitter,) = rediscovered(study(blocks, flows, resources=[{"name": "Fitter", "units": 12}]), tmp_path).resources
    assert (fitter.units, fitter.failures) == (12, ())


def test_a_team_that_works_on_after_closing_does_not_lengthen_the_day_of_one_that_pauses(tmp_path):
    blocks = [source("exponential(5)", 3000, schedule="Office"), activity("Order", 0.01)]
    blocks += [activity("Pick", "gamma(4, 5)", "Picker"), activity("Pack", "exponential(10)", "Packer")]
    staff = [{"name": "Picker", "units": 6}, {"name": "Packer", "units": 4, "at_shift_end": "finish"}]
    true = study(blocks, resources=[each | {"schedule": "Office"} for each in staff], schedules=[OFFICE])
    model = rediscovered(true, tmp_path)
    assert [hours_of(model, each) for each in model.resources] == [[(WEEKDAYS, "09:00", "17:00")]] * 2


def test_a_committee_that_meets_every_other_week_takes_all_that_wait(tmp_path):
    meets = {"name": "Meets", "periods": [{"from": "2 d + 10 h", "to": "2 d + 605 min"}], "cycle": "2 w"}
    blocks = [source("exponential(90)", 1500, schedule="Office"), activity("Review", "gamma(4, 10)", "Clerk")]
    blocks += [
        activity("Decide", 120, "Board", collect={"type": "batch", "size": 500, "max_wait": 0, "schedule": "Meets"})
    ]
    staff = [{"name": "Clerk", "schedule": "Office"}, {"name": "Board"}]
    true = study([*blocks, {"kind": "unbatch", "name": "Apart"}], resources=staff, schedules=[OFFICE, meets])
    model = rediscovered(true, tmp_path)
    assert hours_of(model, model.by_name["Decide"].collect) == [(["wed"], "10:00", "10:05")]
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.04)


def test_a_cashier_stays_for_those_who_are_still_being_served(tmp_path):
    blocks = [source("exponential(6)", 3000, schedule="Office"), activity("Ticket", 0.01)]
    blocks += [activity("Serve", "gamma(4, 3)", "Clerk"), activity("Pay", "gamma(4, 0.5)", "Cashier")]
    stays = {"schedule": "Office", "at_shift_end": "stay", "stay_while": "cases_under_way() > 0"}
    true = study(
        blocks, resources=[{"name": "Clerk", "units": 3} | stays, {"name": "Cashier"} | stays], schedules=[OFFICE]
    )
    assert cycle_minutes(rediscovered(true, tmp_path)) == pytest.approx(cycle_minutes(true), rel=0.1)


def test_a_long_queue_by_priority_is_no_delay_where_staff_pause_between_tasks(tmp_path):
    labels = {"speed": 'discrete("Express", 1, "Standard", 3)'}
    blocks = [
        source("exponential(13)", 5000, labels=labels),
        activity("Order", 0.01),
        activity("Pick", "gamma(4, 2.3)", "Picker"),
    ]
    pauses = [{"every": 1, "basis": "count", "repair": "exponential(1)"}, {"every": "exponential(400)", "repair": 30}]
    picker = {"name": "Picker", "units": 5, "schedule": "Office", "queue": 'ORDER BY speed = "Express" DESC'}
    picker |= {"at_shift_end": "finish", "failures": [each | {"in_progress": "finish"} for each in pauses]}
    true = study(blocks, resources=[picker], schedules=[OFFICE])
    model = rediscovered(true, tmp_path)
    assert not any(flow.duration for flow in model.flows)
    assert [each.wrap_up for each in model.by_name["Picker"].failures] == [True, False]
    assert gain_minutes(model, "Picker") == pytest.approx(gain_minutes(true, "Picker"), rel=0.25)


def test_travel_to_each_job_that_is_not_in_the_log_still_takes_the_engineer_s_time(tmp_path):
    get, back = (
        {"kind": "acquire", "name": "Get", "resources": [{"resource": "Engineer"}]},
        {"kind": "release", "name": "Back"},
    )
    blocks = [source("exponential(21)", 3000), activity("Call", 0.01), get, activity("Drive", "gamma(6, 5)")]
    true = study([*blocks, activity("Visit", "gamma(4, 17)"), back], resources=[{"name": "Engineer", "units": 6}])
    model = rediscovered(true, tmp_path, keep=lambda row: row["activity"] != "Drive")
    assert cycle_minutes(model, 8) == pytest.approx(cycle_minutes(true, 8), rel=0.1)
    assert mean_minutes(model, model.by_name["Visit"].setup.duration) == pytest.approx(30, rel=0.03)
    assert model.by_name["Engineer"].units == 6 and not any(flow.duration for flow in model.flows)


def test_the_time_between_two_shifts_is_no_stop(tmp_path):
    """Two posts round the clock, with breaks of 30 minutes. Each shift's people have names of their own."""
    blocks = [source("exponential(14)", 5000), activity("Call", 0.01), activity("Help", "gamma(4, 4.5)", "Agent")]
    breaks = {"every": "exponential(240)", "repair": 30, "basis": "clock", "in_progress": "finish"}
    true = study(blocks, resources=[{"name": "Agent", "units": 2, "failures": [breaks]}])

    def by_shift(row):
        row["unit"] += str(int(row["start_timestamp"][11:13]) // 8) * bool(row["unit"])
        return True

    model = rediscovered(true, tmp_path, keep=by_shift)
    (stop,) = model.by_name["Agent"].failures
    assert mean_minutes(model, stop.repair) == pytest.approx(30, rel=0.25)
    assert cycle_minutes(model, 8) == pytest.approx(cycle_minutes(true, 8), rel=0.15)


def test_someone_who_joins_is_not_there_from_the_first_day(tmp_path):
    log = office_log(tmp_path, [FULL_TIME] * 4, 13, 0, lambda person, day: person == 3 and day < 70, FULL_TIME)
    model = discover(log).model
    assert (model.by_name["Clerk"].units, dict(model.variables)) == ("4 - Clerk_vacancies", {"Clerk_vacancies": 1})
    on_shift = as_study(model).run().statistics["resources"]["Clerk"]["on_shift"]
    days = model.run.until * model.unit_seconds / 86400
    assert on_shift["mean"] == pytest.approx((4 - 70 / days) * 40 / 168, rel=0.02)


def test_leave_keeps_its_dates_where_a_post_is_vacant(tmp_path):
    def is_away(person, day):
        return 150 <= day < 400 if person == 3 else 28 * (person + 1) <= day < 28 * (person + 1) + 14

    log = office_log(tmp_path, [FULL_TIME] * 4, 14, 0, is_away, FULL_TIME)
    model = discover(log.only(log.end < 300 * 86400)).model  # The leaver's last work is never done.
    assert model.by_name["Clerk"].failures == ()
    assert "if(now() < 56 d, 0, if(now() < 70 d, 1," in model.by_name["Staff by date"].set["Clerk_vacancies"]


@pytest.mark.parametrize(("late_shift", "is_said"), [((range(5), 14, 22), True), (FULL_TIME, False)])
def test_a_unit_that_stands_for_several_people_is_mentioned(tmp_path, late_shift, is_said):
    remarks = discover(office_log(tmp_path, [FULL_TIME, late_shift], 90)).remarks
    assert any("one more unit works all of its 65 hours a week" in remark.text for remark in remarks) == is_said


def test_a_desk_stays_open_for_work_that_comes_after_the_last_arrival(tmp_path):
    """Customers come until five, and the desk tells them of repairs that end until six."""
    late = {"name": "Late", "weekly": [{"days": WEEKDAYS, "from": "09:00", "to": "18:00"}]}
    blocks = [source("exponential(15)", 4000, schedule="Office"), activity("Take in", "gamma(6, 0.8)", "Desk")]
    blocks += [activity("Repair", "gamma(2, 35)", "Fitter"), activity("Tell", "gamma(6, 0.5)", "Desk")]
    staff = [{"name": "Desk", "schedule": "Late", "at_shift_end": "finish"}]
    staff += [{"name": "Fitter", "units": 5, "schedule": "Late"}]
    model = rediscovered(study(blocks, resources=staff, schedules=[OFFICE, late]), tmp_path)
    _, opens, closes = hours_of(model, model.by_name["Desk"])[0]
    assert opens == "09:00"
    assert "18:00" <= closes <= "18:05"


def office_with_delays(units, every, failures, first="gamma(2, 15)", second="gamma(3, 15)", **hours):
    blocks = [source(f"exponential({every})", 6000, **hours), activity("Receive", 0.01)]
    blocks += [activity("Check", "gamma(4, 2.25)", "Clerk"), activity("Decide", "gamma(4, 1.5)", "Clerk")]
    flows = [("In", "Receive"), ("Receive", "Check", {"duration": first})]
    flows += [("Check", "Decide", {"duration": second}), ("Decide", "Out")]
    clerks = {"name": "Clerk", "units": units, "failures": failures, "at_shift_end": "finish", **hours}
    return study(blocks, flows, resources=[clerks], schedules=[OFFICE])


@pytest.mark.parametrize(
    ("units", "every", "fields"), [(3, 8, {}), (5, 4.6, {"schedule": "Office"}), (4, 6.6, {"first": 0}), (1, 27, {})]
)
def test_other_duties_are_found_behind_delays(tmp_path, units, every, fields):
    duties = {"every": "exponential(100)", "repair": "gamma(4, 7)", "basis": "clock", "in_progress": "finish"}
    model = rediscovered(true := office_with_delays(units, every, [duties], **fields), tmp_path)
    (stop,) = model.by_name["Clerk"].failures
    assert mean_minutes(model, stop.repair) == pytest.approx(28, rel=0.3)  # A gap includes some idle time.
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.1)
    assert gain_minutes(model, "Clerk") == pytest.approx(gain_minutes(true, "Clerk"), rel=0.25)


@pytest.mark.parametrize(
    ("units", "every", "second"), [(3, 6, "gamma(3, 15)"), (1, 19, "gamma(3, 15)"), (1, 22, "240 - now() % 120")]
)
def test_delays_alone_are_no_duties(tmp_path, units, every, second):
    assert rediscovered(office_with_delays(units, every, [], second=second), tmp_path).by_name["Clerk"].failures == ()


def test_nobody_stays_the_night_for_a_case_at_a_later_desk_that_has_closed(tmp_path):
    blocks = [
        source("exponential(4)", 6000, schedule="Office"),
        activity("Queue", 0.01),
        activity("Serve", 7, "Teller"),
    ]
    flows = [("In", "Queue"), ("Queue", "Serve"), ("Serve", "Out", {"chance": 9}), ("Serve", "Advise", {"chance": 1})]
    staff = [{"name": "Teller", "units": 2, "at_shift_end": "stay"}, {"name": "Adviser", "at_shift_end": "finish"}]
    staff = [each | {"schedule": "Office"} for each in staff]
    blocks.append(activity("Advise", 10, "Adviser"))
    true = study(blocks, [*flows, ("Advise", "Out")], resources=staff, schedules=[OFFICE])
    assert rediscovered(true, tmp_path).by_name["Teller"].stay_while == 'cases_under_way() > content("Advise")'


def test_work_that_also_needs_a_room_waits_for_breaks_and_has_no_delay(tmp_path):
    labels = {"level": 'discrete("high", 1, "low", 2)'}
    examine = activity("Examine", "gamma(4, 5)", resources=[{"resource": "Doctor"}, {"resource": "Room"}])
    blocks = [source("exponential(14)", 4000, labels=labels), activity("Sign in", 1), examine]
    stop = {"every": "exponential(250)", "repair": "uniform(15, 35)", "basis": "clock", "in_progress": "finish"}
    notes = {"every": 1, "repair": "uniform(1, 4)", "basis": "count", "wrap_up": True, "in_progress": "finish"}
    doctors = {"name": "Doctor", "units": 3, "queue": 'ORDER BY level = "high" DESC', "failures": [stop, notes]}
    true = study(
        [*blocks, activity("Test", "uniform(10, 20)"), activity("Review", "gamma(4, 2.5)", "Doctor")],
        resources=[doctors, {"name": "Room", "units": 5}],
    )
    model = rediscovered(true, tmp_path)
    assert not any(flow.duration for flow in model.flows)
    assert gain_minutes(model, "Doctor") == pytest.approx(gain_minutes(true, "Doctor"), rel=0.3)


def test_a_break_is_seen_although_others_go_from_one_case_to_the_next_meanwhile(tmp_path):
    stop = {"every": "exponential(250)", "repair": "uniform(15, 35)", "basis": "clock", "in_progress": "finish"}
    blocks = [source("exponential(8.7)", 4000), activity("Sign in", 1), activity("Examine", "gamma(4, 5)", "Doctor")]
    model = rediscovered(study(blocks, resources=[{"name": "Doctor", "units": 3, "failures": [stop]}]), tmp_path)
    (found,) = model.by_name["Doctor"].failures
    assert mean_minutes(model, found.every) == pytest.approx(250, rel=0.25)


def test_lunch_at_about_the_same_time_each_day_is_a_daily_stop(tmp_path):
    lunch = {"every": "1 d", "first": "uniform(720, 760)", "repair": 35, "basis": "clock", "planned": True}
    clerks = {"name": "Clerk", "units": 4, "schedule": "Office", "at_shift_end": "finish"}
    blocks = [
        source("exponential(5)", 8000, schedule="Office"),
        activity("Open", 1),
        activity("Check", "gamma(4, 4)", "Clerk"),
    ]
    true = study(blocks, resources=[clerks | {"failures": [lunch | {"in_progress": "finish"}]}], schedules=[OFFICE])
    model = rediscovered(true, tmp_path)
    (found,) = model.by_name["Clerk"].failures
    begins = model.start_time + timedelta(minutes=mean_minutes(model, found.first))
    assert (found.every, begins.hour) == ("1 d", 12)
    assert gain_minutes(model, "Clerk") == pytest.approx(gain_minutes(true, "Clerk"), rel=0.25)


def test_a_lunch_that_follows_long_work_is_found_although_that_has_delays(tmp_path):
    lunch = {"every": "1 d", "first": "uniform(720, 790)", "repair": 60, "basis": "clock", "planned": True}
    staff = {
        "name": "Translator",
        "units": 5,
        "schedule": "Office",
        "at_shift_end": "finish",
        "unit_labels": {"desk": 1},
    }
    blocks = [
        source("exponential(28)", 2500, schedule="Office"),
        activity("Quote", 5),
        activity("Translate", "gamma(3, 30)", "Translator"),
    ]
    flows = [("In", "Quote"), ("Quote", "Translate", {"duration": "lognormal(120, 140)"}), ("Translate", "Out")]
    true = study(
        blocks, flows, resources=[staff | {"failures": [lunch | {"in_progress": "finish"}]}], schedules=[OFFICE]
    )
    model = rediscovered(true, tmp_path)
    (found,) = [each for each in model.by_name["Translator"].failures if each.every == "1 d"]
    assert mean_minutes(model, found.repair) == pytest.approx(60, rel=0.15)


def test_a_spare_machine_is_kept_although_its_operators_are_the_limit(tmp_path):
    needs = [{"resource": "Operator"}, {"resource": "Lathe", "order_by": "ORDER BY uniform(0, 1)"}]
    blocks = [source("exponential(8)", 3000), activity("Book", 1), activity("Turn", "gamma(4, 5)", resources=needs)]
    true = study(blocks, resources=[{"name": "Operator", "units": 3}, {"name": "Lathe", "units": 4}])
    model = discover(load_log(write_log(true, tmp_path / "log.csv"))[0]).model
    assert {each.name: each.units for each in model.resources} == {"Operator": 3, "Lathe": 4}


def test_a_daily_lull_in_the_work_is_no_break(tmp_path):
    hours = [{"days": WEEKDAYS, "from": a, "to": b} for a, b in (("08:00", "12:00"), ("13:00", "17:00"))]
    blocks = [
        source("uniform(6, 14)", 6000, schedule="Sessions"),
        activity("Check in", 1),
        activity("Weigh", "gamma(4, 2)", "Nurse"),
    ]
    true = study(blocks, resources=[{"name": "Nurse"}], schedules=[{"name": "Sessions", "weekly": hours}])
    assert not rediscovered(true, tmp_path).by_name["Nurse"].failures
