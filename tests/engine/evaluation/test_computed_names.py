"""Names that are worked out in a run, and assignments to items and to other tokens."""

import pytest

from modeler.engine.errors import RunError
from modeler.model.edits.renaming import rename, rename_value
from modeler.model.problems import ModelError
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, arrivals, block, end_times, figures, model, results, sink


def assign(name="Set", **fields):
    return block("assign", name, **fields)


def seen(value):
    return block("record", "Note", tallies={"X": value})


def parts(*wanted, **fields):
    work = activity("Fit", 1, consumes=[{"material": "part"}], produces=[{"material": "made", "quantity": 2}])
    source = arrivals(*range(len(wanted)), part=wanted, made=["Scrap"] * len(wanted))
    materials = [{"name": "Bolt", "stock": 2}, {"name": "Nut", "stock": 1}, {"name": "Scrap", **fields}]
    return model([source, work, sink()], materials=materials)


def test_each_token_takes_the_material_that_it_names():
    data = parts("Nut", "Nut", "Bolt")
    assert end_times(data) == [1, 3]
    assert figures(data, *(f"materials.{name}.stock.current" for name in ("Bolt", "Nut", "Scrap"))) == [1, 0, 4]


def test_a_computed_product_waits_for_room():
    assert end_times(parts("Bolt", "Bolt", capacity=3)) == [1]


def test_each_token_enters_and_leaves_the_zone_that_it_names():
    steps = [block("enter_zone", "Enter", zone="ward"), activity("Stay", 10), block("exit_zone", "Exit", zone="ward")]
    zones = [{"name": name, "max_content": 1} for name in "AB"]
    assert end_times(model([arrivals(0, 1, 2, ward="AAB"), *steps, sink()], zones=zones)) == [10, 20, 12]


@pytest.mark.parametrize("data", [parts("Bolts"), parts("Bolt") | {"run": {"stop_when": "stock(text('Bolt', 's'))"}}])
def test_a_name_of_nothing_stops_the_run_with_the_nearest(data):
    with pytest.raises(RunError, match=r'"Bolts", which is not the name of a material. Did you mean "Bolt"\?'):
        results(data)


def test_renaming_follows_a_name_into_the_data():
    assert rename(from_data(parts("Nut")), "Nut", "Washer").blocks[0].rows[0]["part"] == "Washer"


def test_a_gate_notices_a_change_in_what_a_computed_name_reads():
    gate = activity("Gate", collect={"type": "gate", "open": "stock(which) > 0"})
    maker = [arrivals(5, name="Maker"), activity("Make", 1, produces=[{"material": "B"}]), "Out"]
    data = model([arrivals(0), gate, sink()], maker, materials=[{"name": "A"}, {"name": "B"}], variables={"which": "B"})
    assert end_times(data) == [6, 6]


def test_setting_an_item_changes_no_other_list():
    step = assign(set={"before": "done", "done[i]": "done[i] + 5", "grid[2][i]": 7})
    total = seen("sum(done) * 100 + sum(before) * 10 + grid[2][2]")
    data = model([arrivals(0, i=[2]), step, total, sink()], variables={"done": [0, 1], "grid": [[0], [0, 0]]})
    assert figures(data, "tallies.X.max") == [617]
    data["variables"]["done"] = [0]
    with pytest.raises(RunError, match="no item 2 in a list of 1"):
        results(data)


def others(**fields):
    waiting = [arrivals(0, 0, w=[1, 2]), activity("Wait", 5), seen("w"), sink()]
    return model(waiting, [arrivals(1, name="Boss", w=[100], rise=[10]), assign(**fields), "Out"])


@pytest.mark.parametrize(
    ("fields", "mean"),
    [
        ({"for": "tokens_at('Wait')", "set": {"w": "w + rise"}}, 11.5),
        ({"for": "tokens_at('Wait')", "set": {"w": "token.w + item.id"}}, 101.5),
        ({"set": {"mate": "tokens_at('Wait')[2]", "mate.w": "w"}}, 50.5),
        ({"set": {"best(tokens_at('Wait'), w).w": "rise"}}, 6),
    ],
)
def test_labels_are_set_on_other_tokens(fields, mean):
    assert figures(others(**fields), "tallies.X.mean") == [mean]


def test_a_name_with_a_dot_is_still_a_name():
    data = model([arrivals(0), assign(set={"order.size": 3, "a.b": 4}), seen("[order.size] + [a.b]"), sink()])
    assert figures(data | {"variables": {"a.b": 0}}, "tallies.X.max", "cases.finished") == [7, 1]


def test_faulty_targets_are_reported():
    for key, says in (("token.age", "cannot be set"), ("nothing[1]", "nothing sets it"), ("w[", "square brackets")):
        with pytest.raises(ModelError, match=says):
            take_snapshot(from_data(others(set={key: 1})))
    (warning,) = take_snapshot(from_data(others(set={"tokn.w": 1}))).warnings
    assert 'Did you mean "token"?' in warning.message


def test_renaming_follows_into_targets():
    old = from_data(others(set={"item": "list(1)", "item[w]": "best(item, item)", "tokens_at('Wait')[1].w": "w"}))
    new = rename(rename_value(rename_value(old, "label", "w", "my w"), "label", "item", "skus"), "Wait", "Queue")
    assert dict(new.by_name["Set"].set) == {
        "skus": "list(1)",
        "skus[[my w]]": "best(skus, item)",
        'tokens_at("Queue")[1].[my w]': "[my w]",
    }


def calls(choice, languages, **request):
    staff = [{"name": name} for name in ("English", "Spanish", "Both")]
    source = arrivals(*range(len(languages)), language=languages)
    return model([source, activity("Call", 10, {"resource": choice, **request}), sink()], resources=staff)


def test_a_token_waits_for_the_first_free_of_the_resources_that_it_lists():
    data = calls('list(language, "Both")', ["Spanish", "Spanish", "Spanish", "Spanish", "English"])
    assert end_times(data) == [10, 11, 20, 21, 14]
    assert figures(data, "resources.English.request_content.max") == [0]


def test_a_list_and_a_single_name_can_be_mixed():
    choice = 'if(language = "English", list("English", "English"), if(now() < 2, "Spanish", list("Spanish", "Both")))'
    assert end_times(calls(choice, ["Spanish", "Spanish", "Spanish", "English", "English"])) == [10, 20, 12, 13, 23]


def test_a_second_opinion_comes_from_another_of_the_listed_resources():
    data = calls('list(language, "Both")', ["Spanish"], **{"as": "first"})
    data["blocks"].append(activity("Check", 5, {"resource": 'list(language, "Both")', "different_from": "first"}))
    data["flows"][-1:] = [{"from": "Call", "to": "Check"}, {"from": "Check", "to": "Out"}]
    assert figures(data, "resources.Both.utilization") == pytest.approx([1 / 3])


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("filter(list(language), item = 0)", "It gives an empty list"),
        ('list(language, "Bot")', '"Bot", which is not the name of a resource. Did you mean "Both"'),
    ],
)
def test_a_list_must_name_resources(choice, message):
    with pytest.raises(RunError, match=message):
        results(calls(choice, ["English"]))
