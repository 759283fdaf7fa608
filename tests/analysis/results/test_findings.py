import pytest

import modeler
from modeler.analysis.results.findings import findings
from modeler.analysis.results.headline import headline
from modeler.analysis.results.overview import overviews
from modeler.model.figures import figure_at
from modeler.model.storage.reading import from_data
from tests.analysis.workshop import DAYS, assembly, foundry, mill, presses, short_of_bolts, surgery
from tests.engine.models import activity, arrivals, block, flow, model, results, sink
from tests.engine.pieces import acquire, hours, pool


def found(data, kind):
    return [each for each in findings(from_data(data), results(data)) if each.kind == kind]


def line(*steps, every=1, until=300, **fields):
    return model([block("source", "In", every=every), *steps, sink()], run={"until": until}, **fields)


def test_the_bottleneck_of_a_line_is_not_what_it_holds_up():
    cut = activity("Cut", 1, capacity=1, wait_for_output=True)
    weld = activity("Weld", 2, capacity=1, queue_limit=1, wait_for_output=True)
    (bottleneck,) = found(line(cut, weld, activity("Pack", 1, capacity=1, queue_limit=1)), "bottleneck")
    assert bottleneck.element.name == "Weld"


def test_a_zone_is_the_bottleneck_only_if_nothing_in_it_is_saturated():
    def bottleneck(most):
        steps = block("enter_zone", "Enter", zone="Z"), activity("Work", 2, "R"), activity("Cool", 3)
        data = line(*steps, block("exit_zone", "Exit", zone="Z"), resources=[{"name": "R"}])
        return found(data | {"zones": [{"name": "Z", "max_content": most}]}, "bottleneck")[0].element.name

    assert (bottleneck(1), bottleneck(5)) == ("Z", "R")


def test_only_a_queue_that_keeps_growing_is_reported():
    def growing(duration):
        data = line(activity("Work", duration, capacity=1), every="exponential(1)", until=2000)
        return [each.element.name for each in found(data, "growing")]

    assert (growing("exponential(0.85)"), growing("exponential(1.15)")) == ([], ["Work"])


def test_each_sink_has_its_own_time():
    data = line(activity("Work", 2, capacity=1, max_wait=0.5), until=20.75)
    data["blocks"].append(sink("Gave up"))
    data["flows"].append(flow("Work", "Gave up", "timeout"))
    assert [each.text for each in found(data, "sink")] == [
        "Out: 10 (50%), after 2 min on average; 90% within 2 min.",
        "Gave up: 10 (50%), after 30 s on average; 90% within 30 s.",
    ]
    assert "1 was still open" in found(data, "cases")[0].text


OFFICE = [{"name": "Office", "weekly": [{"days": ["mon", "tue", "wed", "thu", "fri"], "from": "08:00", "to": "16:00"}]}]


def test_the_bottleneck_is_judged_in_open_hours():
    """The scanner gets twice what it can do by day, and catches up at night."""
    source = block("source", "In", every="exponential(10)", schedule="Office")
    steps = [source, activity("Greet", 8.7, "Clerk"), activity("Scanner", 20, capacity=1), sink()]
    data = model(steps, resources=[{"name": "Clerk", "schedule": "Office"}], schedules=OFFICE, run={"until": 40320})
    assert found(data, "bottleneck")[0].text.startswith("The bottleneck is Scanner: in open hours it is 9")


def test_waiting_through_the_night_does_not_make_a_bottleneck():
    """Post comes at all hours, and the clerk has signed the night's within minutes."""
    steps = activity("Sort", "exponential(24)", capacity=1), activity("Sign", 0.2, "Clerk")
    clerk = {"resources": [{"name": "Clerk", "schedule": "Office"}], "schedules": OFFICE}
    data = line(*steps, every="exponential(30)", until=40320 + 600, **clerk)
    assert found(data, "bottleneck")[0].element.name == "Sort"
    assert found(data, "growing") == []


def test_a_queue_that_builds_up_over_the_weekend_is_not_growing():
    clerk = {"resources": [{"name": "Clerk", "schedule": "Office"}], "schedules": OFFICE}
    assert found(line(activity("Sign", 2, "Clerk"), every=30, until=10080, **clerk), "growing") == []


def test_control_tokens_have_no_share_of_the_sinks():
    data = line(activity("Work", 1), every=10, until=105)
    data["blocks"] += [block("source", "Ticks", every=1, counted=False), sink("Other")]
    data["flows"].append(flow("Ticks", "Other"))
    assert [each.text[:14] for each in found(data, "sink")] == ["Out: 10 (100%)"]


def texts(data, *kinds):
    return [each.text for each in findings(from_data(data), results(data)) if each.kind in kinds]


def permit_office(**run):
    """Application k comes at time k and is done at 1 + 2k, so it takes k + 1."""
    levels = [{"name": "In time", "of": "Out", "within": 16}, {"name": "Seen", "of": "Decide", "within": 12}]
    return line(activity("Decide", 2, capacity=1), service_levels=levels) | {"run": {"until": 20.5} | run}


@pytest.mark.parametrize(("warmup", "count", "in_time", "seen"), [(0, 20, 15, 13), (10.5, 10, 5, 3)])
def test_service_levels_cover_the_same_cases_as_the_cycle_time(warmup, count, in_time, seen):
    statistics = headline(results(permit_office(warmup=warmup))).statistics
    assert statistics["cases"]["cycle_time"]["count"] == count
    assert statistics["service_levels"] == {
        "In time": {"count": count, "within": in_time, "share": in_time / count},
        "Seen": {"count": count, "within": seen, "share": seen / count},
    }


def test_a_service_level_as_a_response_covers_all_cases():
    assert modeler.build(permit_office()).experiment(jobs=1)["Base"].responses["In time"].mean == 0.75


def test_the_cycle_time_says_which_cases_it_is_of():
    assert texts(permit_office(), "cases") == [
        "9 cases finished, and 11 were still open at the end."
        " Cycle time of all 20, each run to its end: 11.5 min on average; 90% within 19 min."
    ]
    assert "of all 10 that began after the warm-up, each" in texts(permit_office(warmup=10.5), "cases")[0]


def test_only_a_recorded_tally_is_shown_where_no_case_began_after_the_warm_up():
    steps = [arrivals(0), activity("Work", 10), block("record", "Note", tallies={"Age": "token.age"}), sink()]
    statistics = headline(results(model(steps, run={"until": 20, "warmup": 5}))).statistics
    assert (statistics["cases"]["cycle_time"]["count"], statistics["tallies"]["Age"]["mean"]) == (0, 10)


@pytest.mark.parametrize("load", [0.8, 0.9])
def test_a_busy_but_stable_queue_is_seldom_called_growing(load):
    data = line(activity("Work", f"exponential({load})", capacity=1), every="exponential(1)", until=500)
    assert sum(bool(results(data, replication).warnings) for replication in range(1, 41)) <= 2


def test_a_queue_that_grows_on_top_of_a_backlog_is_growing():
    data = line(activity("Work", 1.25, capacity=1), until=500)
    data["blocks"].append(arrivals(*[0] * 300, name="Backlog"))
    data["flows"].append(flow("Backlog", "Work"))
    assert [each.element.name for each in found(data, "growing")] == ["Work"]


def test_a_long_queue_that_has_levelled_off_is_not_growing():
    data = line(activity("Work", 10, "R", max_wait=400), until=1300, resources=[{"name": "R"}])
    data["flows"].append(flow("Work", "Out", "timeout"))
    assert found(data, "growing") == []


def test_a_queue_that_grew_until_the_end_time_is_reported_although_it_was_drained():
    data = line(activity("Work", 2, capacity=1)) | {"run": {"until": 100.5, "drain": True}}
    assert "(50 at the end time)" in texts(data, "growing")[0]


def test_waiting_for_a_batch_or_a_gate_is_named():
    pack = activity("Pack", 0, collect={"type": "batch", "size": 10})
    assert texts(line(pack, until=301), "collection", "bottleneck") == [
        "Most waiting is at Pack: on average 4.49 tokens wait for enough others."
    ]
    gate = activity("Post", 0.1, "Clerk", collect={"type": "gate", "schedule": "Office"})
    data = line(gate, every=30, until=10080, schedules=OFFICE, resources=[{"name": "Clerk"}])
    collection, bottleneck = texts(data, "collection", "bottleneck")
    assert collection.endswith("of them for the gate to open.")
    assert bottleneck.startswith("Apart from that, the bottleneck is Clerk")


@pytest.mark.parametrize("oven", [{"capacity": 1}, {"resources": [{"resource": "R"}]}])
def test_full_batches_that_wait_for_an_oven_do_not_wait_for_others(oven):
    bake = activity("Bake", 8, collect={"type": "batch", "size": 4}) | oven
    assert found(line(bake, resources=[{"name": "R"}]), "collection") == []


def test_waiting_at_a_join_is_named_unless_the_partners_are_at_the_bottleneck():
    def kinds(slow):
        join = activity("Join", collect={"type": "join"})
        first = [block("source", "In", every="exponential(1)"), block("split", "Split"), slow, join, sink()]
        data = model(first, ["Split", activity("Quick", 0.1), "Join"], run={"until": 300})
        return [text.split(":")[0] for text in texts(data, "collection", "bottleneck")]

    assert kinds(activity("Check", "exponential(0.9)", capacity=1)) == ["The bottleneck is Check"]
    assert kinds(activity("Check", 20)) == ["Most waiting is at Join"]


def test_a_resource_without_a_schedule_is_busy_by_the_open_hours():
    source = block("source", "In", every="exponential(10)", schedule="Office")
    steps = [source, block("enter_zone", "Enter", zone="Z"), activity("Scan", 8, "Scanner")]
    shared = {"resources": [{"name": "Scanner"}], "zones": [{"name": "Z"}], "schedules": OFFICE}
    data = model([*steps, block("exit_zone", "Exit", zone="Z"), sink()], run={"until": 40320}, **shared)
    statistics = results(data).statistics
    scanner = statistics["resources"]["Scanner"]
    assert (scanner["utilization"], scanner["content_when_open"]) == pytest.approx((0.8 * 40 / 168, 0.77), rel=0.08)
    assert statistics["zones"]["Z"]["content_when_open"] == pytest.approx(
        scanner["content_when_open"] + scanner["waiting_when_open"]
    )
    assert f"in open hours it is {scanner['content_when_open']:.0%} busy" in texts(data, "bottleneck")[0]


def test_costs_and_overtime_are_said_in_the_currency():
    assert texts(surgery(), "cost", "overtime") == [
        "The total cost is $180, or $16.36 for each finished case. Wages are $125 of it.",
        "Overtime, over all units: 3 h by Doctor.",
    ]


def test_a_plain_model_has_plain_findings():
    data = line(activity("Work", "exponential(0.8)", "R"), resources=[{"name": "R"}])
    assert [each.kind for each in findings(from_data(data), results(data))] == ["cases", "bottleneck", "replication"]


@pytest.mark.parametrize("places", [{}, {"capacity": 1}])
def test_a_machine_that_is_never_idle_is_not_called_busy(places):
    (text,) = texts(mill(**places), "bottleneck")
    assert text.startswith("The bottleneck is Mill:")
    assert "Its time is 40% processing, 40% in changeovers and 20% down." in text
    assert "busy" not in text


def test_changeovers_of_places_are_not_called_busy_either():
    paint = activity("Paint", 4, capacity=1, setup={"by": "token.case", "duration": 6})
    assert (
        "Its time is 40% processing and 59% in changeovers." in texts(line(paint, every=5, until=1000), "bottleneck")[0]
    )


def test_down_time_counts_as_load():
    lathe = {"name": "Lathe", "failures": [{"basis": "count", "every": 1, "repair": 6}]}
    turn = activity("Turn", 4, "Operator", "Lathe")
    data = line(turn, every="exponential(11)", until=5000, resources=[{"name": "Operator"}, lathe])
    data["blocks"] += [block("source", "Calls", every=10, counted=False), activity("Answer", 1, "Operator")]
    data["flows"] += [flow("Calls", "Answer"), flow("Answer", "Out")]
    assert found(data, "bottleneck")[0].element.name == "Lathe"


def test_a_blocked_machine_is_not_the_bottleneck():
    steps = activity("Cut", 1, "Saw", wait_for_output=True), activity("Weld", 2.5, "Welder", capacity=1, queue_limit=0)
    (text,) = texts(line(*steps, resources=[{"name": "Saw"}, {"name": "Welder"}]), "bottleneck")
    assert text.startswith("The bottleneck is Welder: it is 99% busy. It holds up Saw, for which")


def test_beds_whose_patients_wait_for_the_doctor_are_not_the_bottleneck():
    steps = block("acquire", "Admit", resources=[{"resource": "Bed"}]), activity("See", 2, "Doctor")
    data = line(*steps, block("release", "Leave"), resources=[{"name": "Bed", "units": 3}, {"name": "Doctor"}])
    assert found(data, "bottleneck")[0].element.name == "Doctor"


def test_a_lack_of_material_is_blamed_only_where_it_holds_work_up():
    assert texts(assembly(stock=5), "material", "bottleneck") == [
        "A lack of Bolts holds work up: 50% of its requests were served at once,"
        " and on average 1.25 tokens wait for stock."
    ]
    assert texts(assembly(stock=10), "material", "bottleneck") == []
    assert [text[:24] for text in texts(assembly(10, 15), "material", "bottleneck")] == ["The bottleneck is Fitter"]


def test_a_small_lack_of_material_comes_after_a_larger_bottleneck():
    data = assembly(stock=9)
    data["blocks"].append(activity("Test", 20, capacity=1))
    data["flows"] = [each for each in data["flows"] if each["to"] != "Out"] + [flow("Fit", "Test"), flow("Test", "Out")]
    assert [text[:15] for text in texts(data, "material", "bottleneck")] == ["The bottleneck ", "A lack of Bolts"]


def turning_shop(steps, **lathe):
    """An order comes every 10 minutes of the day. The lathe is down for 4 after each, and the saw is 80% busy."""
    source = block("source", "In", every="exponential(10)", schedule="S")
    lathe = pool("Lathe", failures=[{"basis": "count", "every": 1, "repair": 4}], **lathe)
    resources = [lathe, *(pool(name, schedule="S", at_shift_end="finish") for name in ("Turner", "Helper", "Sawyer"))]
    schedules = [*DAYS, hours((0, 960), name="Long", cycle=1440)]
    steps = [source, *steps, activity("Saw", "exponential(8)", "Sawyer"), sink()]
    return model(steps, resources=resources, schedules=schedules, run={"until": 1440 * 20})


@pytest.mark.parametrize(
    "data",
    [
        turning_shop([activity("Turn", 5.5, "Lathe", "Turner")]),
        turning_shop([activity("Turn", 5.5, "Lathe", "Turner")], schedule="Long"),
        turning_shop([activity("Turn", 5.5, "Lathe", {"any_of": ["Turner", "Helper"]})]),
        turning_shop(
            [acquire("Get", "Lathe"), activity("Load", 5, "Turner"), activity("Run", 0.5), block("release", "Give")]
        ),
    ],
    ids=["no schedule", "longer hours", "either operator", "acquired"],
)
def test_a_machine_is_judged_in_the_hours_in_which_it_has_an_operator(data):
    (bottleneck,) = found(data, "bottleneck")
    assert bottleneck.element.name == "Lathe"
    assert "In those hours its time is" in bottleneck.text
    states = results(data).statistics["resources"]["Lathe"]["states_when_open"]
    assert (states["processing"], states["down"]) == pytest.approx((0.55, 0.4), abs=0.04)


def test_maintenance_at_night_is_no_load_on_a_machine_that_works_by_day():
    data = turning_shop([activity("Turn", 2, "Lathe", "Turner")])
    data["resources"][0]["failures"] = [{"basis": "clock", "planned": True, "every": 1440, "first": 500, "repair": 900}]
    assert found(data, "bottleneck")[0].element.name == "Sawyer"
    assert results(data).statistics["resources"]["Lathe"]["states_when_open"]["maintenance"] == 0


def test_a_fitter_who_is_off_shift_is_named():
    (repair,) = found(presses(1, 60, schedule="S"), "repair")
    assert repair.element.name == "Fitter"
    assert repair.text.startswith("Press waits for Fitter for 6")
    assert "Fitter is there for 33% of all hours" in repair.text
    assert found(presses(1, 14), "repair") == []


def test_a_fitter_who_cannot_keep_up_is_the_bottleneck():
    (bottleneck,) = found(presses(6, 2), "bottleneck")
    assert bottleneck.element.name == "Fitter"
    assert "requests wait for it. It holds up Press" in bottleneck.text


BOLT = [{"material": "Bolts"}]


def test_a_queue_that_grows_for_lack_of_a_material_is_not_blamed_on_idle_staff():
    data = short_of_bolts(activity("Fit", 2, "Fitter", consumes=BOLT))
    assert [each.element.name for each in found(data, "growing")] == ["Bolts"]


@pytest.mark.parametrize(
    "steps",
    [
        [activity("Fit", 2, "Fitter", consumes=BOLT, capacity=1)],
        [acquire("Get", "Fitter"), activity("Fit", 2, consumes=BOLT), block("release", "Give")],
    ],
)
def test_a_queue_behind_one_who_waits_for_a_material_names_it(steps):
    (text,) = texts(short_of_bolts(*steps), "growing")
    assert text.endswith('A lack of "Bolts" holds it up.')
    assert [text[:15] for text in texts(short_of_bolts(*steps), "material", "bottleneck")] == ["A lack of Bolts"]


def test_staff_who_cannot_keep_up_are_blamed_though_their_work_needs_a_material():
    data = short_of_bolts(activity("Fit", 40, "Fitter", consumes=BOLT))
    assert [each.element.name for each in found(data, "growing")] == ["Fitter"]


def test_a_queue_for_a_machine_is_not_blamed_on_its_idle_operators():
    data = line(activity("Work", 2, "Operator", "Machine"), resources=[pool("Operator", 3), pool("Machine")])
    assert [each.element.name for each in found(data, "growing")] == ["Machine"]


def test_a_queue_for_room_in_a_store_is_not_blamed_on_idle_staff():
    data = line(activity("Make", 0.1, "Fitter", produces=BOLT), resources=[pool("Fitter")])
    data["materials"] = [{"name": "Bolts", "capacity": 5}]
    assert [each.element.name for each in found(data, "growing")] == ["Make"]


def test_the_cost_is_given_for_each_good_case_where_some_are_scrapped():
    assert texts(foundry(), "cost") == [
        "The total cost is $120, or $15 for each good case ($12 for each finished one, counting the 2 lost)."
    ]
    assert texts(foundry(fails_after=1000), "cost") == ["The total cost is $120, or $12 for each finished case."]


def test_rejects_are_lost_if_their_sink_says_so_and_a_case_counts_once():
    data = model(
        [arrivals(0, 1, 2, 3), block("split", "Split"), activity("Make", 1, cost=3), block("decide", "Check")],
        ["Split", activity("Also", 0.5)],
        [sink()],
        [block("sink", "Reject", lost=True)],
        flows=[
            flow("Check", "Reject", when="token.case = 2"),
            flow("Check", "Out"),
            flow("Also", "Reject", when="token.case = 2"),
            flow("Also", "Out"),
        ],
    )
    statistics = results(data).statistics
    assert (statistics["cases"]["lost"], statistics["costs"]["per_good_case"]) == (1, 4)


def test_idle_benches_with_computed_names_are_no_bottleneck_while_parts_lack():
    data = short_of_bolts(activity("Fit", 2, 'text("Fit", "ter")', consumes=BOLT))
    assert [text[:15] for text in texts(data, "material", "bottleneck")] == ["A lack of Bolts"]


def test_the_materials_table_shows_only_the_wait_for_want_of_each_stock():
    work = activity("Fit", 1, consumes=[{"material": "Bolts"}, {"material": "Nuts"}])
    materials = [{"name": "Bolts", "stock": 9}, {"name": "Nuts", "reorder_at": -1, "order_quantity": 1, "lead_time": 4}]
    data = model([arrivals(0), work, sink()], materials=materials, run={"until": 10})
    statistics = results(data).statistics
    (table,) = (each for each in overviews(from_data(data), statistics) if each.title == "Materials")
    assert table.headings[-2:] == ["Waiting for stock", "Wait for stock"]
    shown = [[figure_at(statistics, path) for path in paths[-2:]] for _, paths in table.rows]
    assert shown == [[0, 0], [pytest.approx(0.4), pytest.approx(4)]]


def tills(copy, scan):
    inside = [block("process_start", "Start"), scan, block("process_end", "End")]
    outside = [block("source", "In", every=1, first=0), block("subprocess", "Pay", process="Till", copy=copy), sink()]
    shared = {"processes": [{"name": "Till", "copies": 3}], "resources": [{"name": "Cashier", "page": "Till"}]}
    return model(outside, [each | {"page": "Till"} for each in inside], run={"until": 300}, **shared)


@pytest.mark.parametrize(
    ("scan", "name"), [(activity("Scan", 4, "Cashier"), "Cashier"), (activity("Scan", 4, capacity=1), "Scan")]
)
def test_a_copy_that_is_much_busier_than_the_others_is_named(scan, name):
    (uneven,) = texts(tills(2, scan), "bottleneck")
    assert uneven.startswith(f"The bottleneck is {name} in copy 2 of Till: it is 100% busy")
    assert uneven.endswith("Outside that copy it is 0% busy on average.")
    assert texts(tills("series(1, 2, 3)", scan), "bottleneck")[0].startswith(f"The bottleneck is {name}: it is 100%")


def test_a_queue_of_batches_counts_their_members_or_is_called_so_and_is_warned_of_once():
    pairs, boat = {"type": "batch", "size": 2}, {"resources": [{"name": "Boat"}]}
    data = line(activity("Cross", 4, "Boat", collect=pairs), **boat)
    assert texts(data, "bottleneck")[0].endswith("74.00 tokens wait for it.")
    assert [each.element.name for each in found(data, "growing")] == ["Cross"]
    load, cross = activity("Load", collect=pairs), activity("Cross", 4, "Boat")
    assert texts(line(load, activity("Cross", 4, capacity=1)), "bottleneck")[0].endswith("batches wait for it.")
    assert texts(line(load, block("unbatch", "Off"), cross, **boat), "bottleneck")[0].endswith("tokens wait for it.")


def test_a_batch_is_not_named_before_the_longer_queue_that_the_bottleneck_causes():
    gather = activity("Gather", collect={"type": "group", "size": 6})
    steps = block("enter_zone", "Enter", zone="Z"), activity("Work", 2, "R"), block("exit_zone", "Exit", zone="Z")
    data = line(*steps, gather, resources=[{"name": "R"}], zones=[{"name": "Z", "max_content": 2}])
    assert found(data, "bottleneck")[0].element.name == "R"
    assert not found(data, "collection")


def test_a_full_buffer_is_blamed_on_the_machine_whose_queue_fills_it():
    enter, free = block("enter_zone", "Enter", zone="Z"), block("release", "Free")
    steps = [acquire("Get", "M"), activity("Load", 1, "Operator", leaves_zone="Z"), activity("Run", 2), free]
    operator = {"name": "Operator", "schedule": "S", "at_shift_end": "finish"}
    assets = {"resources": [pool("Saw"), pool("M"), operator], "zones": [{"name": "Z", "max_content": 8}]}
    data = line(activity("Cut", 0.9, "Saw"), enter, *steps, schedules=[hours((0, 12), cycle=20)], **assets)
    assert found(data, "bottleneck")[0].element.name == "M"


@pytest.mark.parametrize("is_formed_earlier", [False, True])
def test_a_waiting_batch_counts_for_its_members(is_formed_earlier):
    batch = {"collect": {"type": "batch", "size": 8}}
    oven = [activity("Form", **batch), activity("Bake", "exponential(6)", "Oven")]
    oven = oven if is_formed_earlier else [activity("Bake", "exponential(6)", "Oven", **batch)]
    steps = activity("Rinse", "exponential(0.75)", "Sink"), *oven, block("unbatch", "Apart")
    data = line(*steps, every="exponential(1)", until=20_000, resources=[{"name": "Sink"}, {"name": "Oven"}])
    assert found(data, "bottleneck")[0].element.name == "Oven"
