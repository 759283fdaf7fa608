"""Resources, materials, stops and consumption for each row of a table."""

import pickle

import pytest

from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.scenarios import compare_scenarios
from modeler.analysis.experiments.variants import variant_of
from modeler.analysis.experiments.what_would_help import what_would_help
from modeler.analysis.results.findings import findings
from modeler.engine.errors import RunError
from modeler.engine.reporting.gauges import gauge_of_rows
from modeler.engine.simulation import Simulation
from modeler.model.checks import check
from modeler.model.data.loader import load_data
from modeler.model.edits.copying import clip, paste
from modeler.model.edits.renaming import rename, rename_value
from modeler.model.edits.time_units import in_unit
from modeler.model.elements.experiments import Scenario
from modeler.model.fields import Pairs, with_value
from modeler.model.model import Model
from modeler.model.responses import responses_of
from modeler.model.rows.expansion import MAX_ROWS
from modeler.model.scenarios.editing import editing
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, arrivals, block, end_times, figures, model, results, sink, start


def table(name, columns, *rows):
    width = len(columns.split())
    return {"name": name, "columns": columns.split(), "rows": [[*row, *[None] * width][:width] for row in rows]}


def shop(*rows, needs="tool", tables=(), more=None, **fields):
    tools = table("Tools", "tool count area", *(rows or [("Mill", 2, "North"), ("Saw", 1, "South")]))
    return model(
        [arrivals(0, 0, 0, 0, tool=["Mill", "Mill", "Saw", "Saw"], count=[1] * 4), activity("Cut", 5, needs), sink()],
        resources=[{"name": "Machines", "for_each": "Tools", "units": "row.count", **fields}],
        tables=[tools, *tables],
        **(more or {}),
    )


def joinery(*products, **fields):
    bill = table("Bill", "product part count", ("Stool", "Leg", 3), ("Stool", "Seat", 1), ("Table", "Leg", 4))
    item = {"for_each": "Bill", "where": "row.product = product", "material": "row.part", "quantity": "row.count"}
    work = activity("Join", 1, **{fields.pop("side", "consumes"): [item]})
    return model(
        [arrivals(*range(len(products)), product=products), work, sink()],
        materials=[{"name": "Stock", "for_each": "Parts", "stock": "row.stock", **fields}],
        tables=[bill, table("Parts", "part stock reorder lot", ("Leg", 11), ("Seat", 1, 0, 1))],
    )


def problems(data):
    read = from_data(data)
    return [str(problem) for problem in check(read, load_data(read))]


def run(read, folder=None):
    with Simulation(take_snapshot(read, folder)) as simulation:
        return simulation.run()


def test_each_row_is_a_resource_with_figures_of_its_own():
    assert end_times(shop()) == [5, 5, 5, 10]
    assert list(results(shop()).statistics["resources"]) == ["Mill", "Saw"]
    assert end_times(shop(needs="Mill")) == [5, 5, 10, 10]


def test_the_table_may_be_a_file_whose_headings_are_spelt_otherwise(tmp_path):
    (tmp_path / "tools.csv").write_text("Tool,Count\nMill,1\nSaw,2\n")
    read = from_data(shop() | {"tables": [{"name": "Tools", "file": "tools.csv"}]})
    assert run(read, tmp_path).statistics["resources"]["Mill"]["utilization"] == 1
    assert len(check(read, load_data(read, tmp_path / "elsewhere"))) == 1


def test_a_cell_may_name_a_schedule_and_follows_its_renaming():
    late = {"name": "Late", "periods": [{"from": 20, "to": 99}]}
    data = shop(("Mill", 2, "Late"), ("Saw", 2, None), schedule="row.area", more={"schedules": [late]})
    assert end_times(data) == [25, 25, 5, 5]
    assert run(rename(from_data(data), "Late", "Evening")).statistics == results(data).statistics


@pytest.mark.parametrize(
    "where", ["row.of = name", 'row.area = lookup("Tools", name, "area")', 'name IN ("Saw") AND row.up < 2 + 1']
)
def test_a_stop_is_made_for_each_row_that_is_picked(where):
    stop = {"for_each": "Plan", "where": where, "first": "row.up", "every": 99, "repair": "row.down"}
    plan = table("Plan", "of area up down", ("Saw", "South", 1, 3), ("Saw", "South", 2, 4))
    assert end_times(shop(failures=[stop], tables=[plan])) == [5, 5, 12, 17]


def test_a_stop_without_a_table_reads_the_resources_row():
    stop = {"where": 'row.area != ""', "first": 1, "every": 99, "repair": "2 * row.area"}
    assert end_times(shop(("Mill", 2, None), ("Saw", 2, 3), failures=[stop])) == [5, 5, 11, 11]


def test_a_token_takes_its_own_parts_and_waits_for_no_others():
    data = joinery("Stool", "Stool", "Table", "Lamp")
    assert end_times(data) == [1, 3, 4]
    assert figures(data, "materials.Leg.consumed", "materials.Seat.consumed") == [7, 1]
    assert "Seat" in " ".join(results(data).warnings)


def test_an_empty_cell_leaves_its_field_empty():
    data = joinery("Stool", "Stool", reorder_at="row.reorder", order_quantity="row.lot", lead_time=5)
    assert end_times(data) == [1, 6]
    assert figures(data, "materials.Leg.orders") == [0]


def test_products_may_come_from_a_table():
    with start(joinery("Stool", "Table", side="produces")) as simulation:
        simulation.run()
        assert [each.stock.value() for each in simulation.context.materials.values()] == [18, 2]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (shop(("Mill", 2), ("Saw", "two")), 'units: Table "Tools", row 2 (Saw), column "count": It holds the text'),
        (shop(("Mill", 2), ("Saw", -1)), 'units: Table "Tools", row 2 (Saw), column "count": '),
        (shop(("Mill", 2), ("Saw", None), units="row.count + 1"), 'row 2 (Saw), column "count": It is empty'),
        (shop(("Mill", 2), ("Mill", 1)), 'row 2 (Mill), column "tool": Row 1 has this name too'),
        (shop(("Mill", 2), (None, 1)), 'row 2, column "tool": It is empty'),
        (shop(("Mill", 2), ("Cut", 1)), 'for_each: Table "Tools", row 2 (Cut), column "tool": Activity "Cut" has'),
        (shop(units="row.cuont"), 'has no column "cuont". Did you mean "count"?'),
        (shop(units="row.count +"), "units: This cannot be read"),
        (shop(wage="rate"), 'wage: "rate" is no variable'),
        (shop(for_each="Tols"), 'There is no table "Tols". Did you mean "Tools"?'),
        (shop(needs="Machines"), '"Machines" stands for one in each row of "Tools"'),
        (shop(failures=[{"where": "chance(0.5)", "every": 1, "repair": 1}]), "cannot be worked out before the run"),
        (shop(*((f"T{n}", 1) for n in range(MAX_ROWS + 1))), "10,001 rows, and the limit is 10,000"),
        (
            shop(
                failures=[{"for_each": "Plan", "where": "row.of = name", "every": 9, "repair": 1}],
                tables=[table("Plan", "of", ["Mill"], ["Sae"])],
            ),
            'row 2 (Sae), column "of": There is no resource "Sae", so nothing stops for it. Did you mean "Saw"?',
        ),
    ],
)
def test_a_fault_is_told_once_with_its_row_and_column(data, said):
    assert [said in problem for problem in problems(data)] == [True], problems(data)


def test_a_bills_fault_names_its_row():
    data = joinery("Stool")
    data["tables"][0]["rows"][2][1] = "Legg"
    [problem] = problems(data)
    assert 'consumes[1].material: Table "Bill", row 3 (Table), column "part": ' in problem


def test_each_copy_of_a_process_has_all_the_rows_of_a_shape_on_its_page():
    data = shop(("Mill", 1), ("Saw", 1), page="Cell", more={"processes": [{"name": "Cell", "copies": 2}]})
    inside = [block("process_start", "Start"), data["blocks"][1], block("process_end", "End")]
    call = block("subprocess", "Call", process="Cell", copy="1 + (token.id = 2)")
    data |= model([data["blocks"][0], call, sink()], [each | {"page": "Cell"} for each in inside])
    assert end_times(data) == [5, 5, 5, 10]
    assert figures(data, "resources.Mill.input", "resources.Mill.copies.2.input") == [2, 1]


def test_a_run_error_names_the_row():
    data = joinery("Table")
    data["blocks"][1]["consumes"][0]["quantity"] = "row.count - 5 * token.id"
    with pytest.raises(RunError, match=r"consumes\[1\].row 3.quantity"):
        results(data)


def test_renaming_leaves_columns_alone_and_changes_no_figure():
    stop = {"every": "exponential(4)", "repair": 'if(name = "Saw", 2, 1)'}
    before = from_data(shop(failures=[stop], more={"variables": {"name": 1}}))
    after = rename(rename(before, "Machines", "Plant"), "Tools", "Kinds")
    after = rename_value(rename_value(after, "label", "count", "pieces"), "variable", "name", "title")
    assert run(after).statistics["resources"] == run(before).statistics["resources"]


def test_another_time_unit_keeps_the_times_in_a_table():
    before = from_data(shop(failures=[{"first": "row.count", "every": 99, "repair": "row.count"}]))
    assert run(in_unit(before, "seconds")).end_time == pytest.approx(60 * run(before).end_time)


@pytest.mark.parametrize("data", [shop(needs="Saw"), joinery("Stool")])
def test_pasted_blocks_bring_the_shape_and_tables_of_the_rows_that_they_use(data):
    source = from_data(data)
    pasted, _ = paste(Model(), clip(source, [each.id for each in source.blocks]), None)
    assert run(pasted).statistics == run(source).statistics


def test_a_scenario_may_change_a_cell_or_what_picks_rows():
    stop = {"where": "name = worn", "first": 1, "every": 99, "repair": 10}
    base = from_data(shop(failures=[stop], more={"variables": {"worn": ""}, "scenarios": [{"name": "More"}]}))
    state = editing(base, "More")
    base = state.edited(with_value(state.model, ("tables", 0, "rows", 1, 1), 2)).base
    snapshot = pickle.loads(pickle.dumps(take_snapshot(base)))
    for scenario, end in ((base.scenarios[0], 5), (Scenario(name="Worn", variables=Pairs({"worn": "Saw"})), 20)):
        with Simulation(variant_of(snapshot, scenario)) as simulation:
            assert simulation.run().end_time == end


def test_the_bottleneck_and_its_relief_are_one_row():
    data = shop(more={"run": {"until": 400, "replications": 2}})
    data["blocks"][0] = block("source", "In", every=2, labels={"tool": 'series("Mill", "Saw")'})
    snapshot = take_snapshot(from_data(data))
    assert [f.element.name for f in findings(snapshot.expanded, results(data)) if f.kind == "bottleneck"] == ["Saw"]
    best = what_would_help(snapshot, Workers(jobs=1)).suggestions[0]
    assert (best.relief.title, best.helps) == ("One more Saw", True)
    assert best.relief.apply(snapshot.model).resources[0].units == 'row.count + if(row.tool = "Saw", 1, 0)'


def test_a_queue_rule_reads_the_setup_of_its_own_resource():
    """The mill's work for "b" ends while the saw is repaired. The saw is still set up for "a"."""
    tokens = arrivals(0, 1, 2, 11, tool=["Saw", "Saw", "Saw", "Mill"], key=["a", "b", "a", "b"], work=[10, 1, 2, 1])
    stop = {"where": 'name = "Saw"', "basis": "count", "first": 1, "every": 99, "repair": 5}
    data = shop(queue="ORDER BY key != previous", failures=[stop])
    data["blocks"][:2] = [tokens, activity("Cut", "work", "tool", setup={"by": "key"})]
    assert end_times(data) == [10, 18, 17, 12]


def test_a_row_of_a_bill_that_no_case_matches_is_warned_of():
    data = joinery("Stool", "Table")
    assert problems(data) == []
    data["tables"][0]["rows"].append(["table", "Seat", 1])
    (found,) = problems(data)
    assert 'row 4 (table), column "product": The label "product" is never "table"' in found


@pytest.mark.parametrize(
    ("product", "warns"),
    [
        ('series("Stool", "Table", "Desk")', True),
        ('discrete("Stool", 1, if(chance(0.5), "Table", "Desk"), 2)', True),
        ('discrete("Stool", 1, "Table", 2)', False),
        ('text("De", "sk")', False),
    ],
)
def test_a_product_without_a_row_is_warned_of_where_the_products_are_known(product, warns):
    data = joinery()
    data["blocks"][0] = block("source", "In", every=1, labels={"product": product})
    found = problems(data | {"run": {"until": 5}})
    assert ['no row whose product is "Desk"' in each for each in found] == ([True] if warns else [])


def test_the_bill_of_a_flow_is_checked_too():
    data = joinery("Stool", "Table", "Desk")
    data["flows"][0]["consumes"] = data["blocks"][1].pop("consumes")
    (found,) = problems(data)
    assert 'no row whose product is "Desk"' in found


def test_a_product_that_is_routed_past_the_bill_needs_no_row():
    data = joinery("Stool", "Table", "Desk")
    assert len(problems(data)) == 1
    data["blocks"].insert(1, block("decide", "Which"))
    past = {"from": "Which", "to": "Out", "when": 'product = "Desk"'}
    data["flows"][:1] = [{"from": "In", "to": "Which"}, past, {"from": "Which", "to": "Join"}]
    assert problems(data) == []


def test_only_a_part_that_is_reordered_needs_a_lead_time():
    data = joinery("Stool", "Table", reorder_at="row.reorder", order_quantity="row.lot", lead_time="row.lot")
    assert problems(data) == []
    data["tables"][1]["rows"][0][2] = 0
    assert 'row 1 (Leg), column "lot": It is empty' in problems(data)[0]


def test_the_card_of_a_table_of_parts_says_when_work_waits_for_some():
    with start(joinery("Table", "Table", "Table")) as simulation:
        simulation.finish()
        gauge = gauge_of_rows(simulation.context.model.materials, simulation.context)
    assert gauge[:3] == ("short of 1/2", 0.5, 1)


def test_the_default_responses_have_the_rows_of_a_resource():
    figures = [each.figure for each in responses_of(from_data(shop())) if each.figure[0] == "resources"]
    assert figures == [("resources", "Mill", "utilization"), ("resources", "Saw", "utilization")]


def test_an_experiment_shows_the_resources_of_a_table_that_is_in_a_file(tmp_path):
    (tmp_path / "tools.csv").write_text("tool,count\nMill,2\nSaw,1\n")
    data = shop() | {"tables": [{"name": "Tools", "file": "tools.csv"}]}
    found = compare_scenarios(take_snapshot(from_data(data), tmp_path), Workers(jobs=1))
    assert found.scenarios[0].responses["Mill utilization"].mean == 0.5
