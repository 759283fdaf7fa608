import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from modeler.model.checks import check
from modeler.model.data.loader import load_data
from modeler.model.elements.blocks import Sink
from modeler.model.model import Model
from modeler.model.storage.reading import MAX_BLOCKS, from_data
from modeler.model.storage.writing import to_text
from tests.engine.models import activity, arrivals, block, flow, model, results, sink
from tests.engine.random_models import random_model

IN = arrivals(0, weight=[1])
R = [{"name": "R"}]
UNTIL = {"until": 10}


def problems(data):
    loaded = data if isinstance(data, Model) else from_data(data)
    return check(loaded, load_data(loaded))


def line(*steps, **fields):
    return model([IN, *steps, sink()], **fields)


def work(duration=1, *needs, shared=None, **fields):
    return line(activity("A", duration, *needs, **fields), **(shared or {}))


def zone(**fields):
    doors = block("enter_zone", "Enter", zone="Z"), block("exit_zone", "Exit", zone="Z")
    return line(*doors, zones=[{"name": "Z", **fields}], variables={"v": 1})


def schedule(**fields):
    return line(schedules=[{"name": "S", **fields}], run=UNTIL)


def shift(days, start, end):
    return {"days": days.split(), "from": start, "to": end}


def source(shared=None, **fields):
    return model([block("source", "In", **fields), sink()], **({"run": UNTIL} | (shared or {})))


def branches(first, second, kind="decide", **fields):
    ways = [flow("D", "Out", **first), flow("D", "Other", **second)]
    return model([IN, block(kind, "D", **fields)], [sink()], [sink("Other")], flows=ways)


def page(name, *steps):
    chain = [block("process_start", f"{name} start"), *steps, block("process_end", f"{name} end")]
    return [step | {"page": name} for step in chain]


ERRORS = [
    (work("wieght"), 'Activity "A", duration: "wieght" is no variable, and nothing sets it as a label. Did you mean'),
    (work("token.wieght"), 'Nothing sets the label "wieght"'),
    (work("now"), "For the function, write now()"),
    (work("uniform(1"), "a bracket is not closed"),
    (work("exponental(1)"), 'Did you mean "exponential"'),
    (work("triangular(1, 2)"), "Write triangular(min, mode, max)"),
    (work("triangular(1, 9, 2)"), "the mode must lie between"),
    (work("'5'"), "a number is needed"),
    (work(-1), "cannot be negative"),
    (work("1e9 d"), "beyond the clock's range"),
    (work("content(3)"), "a name in quotes"),
    (work("stock('A')"), 'no material "A"'),
    (work("previous"), "only in the duration of a changeover"),
    (work("count(enterFor)"), "only in the custom check"),
    (work("lookup('T', 1, 'b')", shared={"tables": [{"name": "T", "columns": ["k"], "rows": [[1]]}]}), 'no column "b"'),
    (work(1, "Rr", shared={"resources": R}), 'no resource "Rr". Did you mean "R"?'),
    (work(1, "Fork lift"), 'no resource "Fork lift"'),
    (work(1, {}), "Choose a resource"),
    (work(1, {"resource": "R", "any_of": ["R"]}, shared={"resources": R}), "not both"),
    (work(1, {"same_as": "doctor"}), 'No request remembers its unit as "doctor"'),
    (work(capacity=1.5), "whole number"),
    (work(capacity="weight"), 'cannot read the label "weight"'),
    (work(capacity="token.id"), "cannot read the token"),
    (work(capacity="randint(1, 2)"), "cannot draw"),
    (work(capacity="hour()"), "Use a schedule"),
    (work(collect={"type": "gate", "open": "token.age > 1"}), "Use a schedule"),
    (work(queue="shortest"), "a queue rule is"),
    (work(queue="ORDER BY now() * uniform(0, 1)"), "cannot draw"),
    (work(max_wait=1), '"timeout" outlet'),
    (work(queue_limit=1), '"full" outlet'),
    (work(deadline=1), '"expired" outlet'),
    (work(on_preempt="leave"), '"preempted" outlet'),
    (work(setup={"by": "weight"}), "needs something to set up"),
    (work(collect={"type": "batch"}), "Say when it is complete"),
    (work(collect={"type": "batch", "size": 2, "min_size": 3}), "more than the size"),
    (work(collect={"type": "batch", "size": 2, "enough": 3, "max_wait": 1}), "can never have 3"),
    (work(collect={"type": "batch", "size": 3, "enough": 2}), "none is set"),
    (work(collect={"type": "join", "match": "weight"}), "Only a join by flows"),
    (work(collect={"type": "join", "by": "flows", "first": 1}), "Only a join by family"),
    (work(collect={"type": "gate"}), "when the gate is open"),
    (work(wait_for_output=True), "must end at an activity"),
    (work(lane="L"), 'no lane "L"'),
    (line(block("enter_zone", "E")), "Choose a zone"),
    (line(block("withdraw", "W")), "which tokens"),
    (line(resources=[{"name": "In"}]), "has this name too"),
    (line(resources=[{"name": "R", "id": "In"}]), 'has the id "In" too'),
    (line(resources=[{"name": " "}]), "needs a name"),
    (line(variables={"weight": 1}), "a column cannot have that name"),
    (line(statistics_by=["kind"]), 'Nothing sets the label "kind"'),
    (line(start="soon"), "not a date and time"),
    (source({"run": {"drain": True, "stop_when": "false"}}, every=1), "until"),
    (line(run={"until": 5, "warmup": 5}), "warm-up"),
    (line(run={"replications": 0}), "1 or more"),
    (line(service_levels=[{"name": "S", "of": "In"}]), '"In" is no block where tokens wait, sink'),
    (line(flows=[flow("Out", "In")]), "no flow can leave it"),
    (line(flows=[flow("In", "Nowhere", when=True)]), 'no block "Nowhere"'),
    (line(materials=[{"name": "M", "reorder_at": 5}]), "needs an order quantity"),
    (line(materials=[{"name": "M", "reorder_at": 5, "order_up_to": 5}]), "above the reorder point"),
    (line(materials=[{"name": "M", "stock": 1e13}]), "largest amount"),
    (model([IN]), "No flow leaves"),
    (model([IN, block("decide", "D"), block("assign", "S"), "D"]), '"D" → "S" → "D" for ever'),
    (source(), "Say how tokens arrive"),
    (source(every=1, population=1), "one kind of arrival"),
    (source({"run": {}}, population=1), "until"),
    (source({"variables": {"v": 1}}, every=1, labels={"v": 2}), "a label cannot have that name"),
    (source(rates={"period": 1, "counts": [0]}), "Nothing would arrive"),
    (source(rates={"period": 1, "counts": [1, -1]}), "counts[2]: It must be 0 or more"),
    (branches({}, {}), "cannot choose"),
    (branches({"chance": 1}, {}), "needs one"),
    (branches({"chance": 1}, {"when": True}), "mix chance and when"),
    (branches({"chance": 0}, {"chance": 0}), "are 0"),
    (branches({"chance": 1}, {"chance": 1}, "split"), "have no chance"),
    (branches({"when": True, "count": 2}, {}), "Only a flow from a split"),
    (zone(max_stay=1), '"expired" outlet'),
    (zone(repeat_after=1), "does not interrupt can repeat"),
    (zone(most_repeats=1), "after how long"),
    (zone(constraints=[{"subset": "All", "limit": 1}]), 'no subset "All"'),
    (zone(subsets=[{"name": "A"}], constraints=[{"subset": "A", "calculation": "L", "limit": 1}]), "no calculation"),
    (zone(subsets=[{"name": "A"}, {"name": "A"}]), "there twice"),
    (zone(custom_check="chance(0.5)"), "cannot draw"),
    (schedule(), "never open"),
    (schedule(weekly=[shift("mon", "8", "9:00")]), "not a time of day"),
    (schedule(weekly=[shift("sun sun", "22:00", "06:00")]), "A day is given twice"),
    (schedule(weekly=[shift("mon", "8:00", "9:00")], holidays=["25/12/2024"]), "not a date"),
    (schedule(periods=[{"from": 0, "to": 9}], cycle=8), "after the cycle"),
    (schedule(periods=[{"from": 0, "to": 9, "units": "now()"}]), "only of numbers and variables"),
    (line(processes=[{"name": "P"}]), "needs a Process Start"),
    (model([block("process_start", "S"), sink()]), "belongs on the page of a process"),
    (model(page("P", block("subprocess", "Call", process="P")), processes=[{"name": "P"}]), "cannot call itself"),
    (model([IN, "P end"], page("P"), processes=[{"name": "P"}]), "another page"),
    (
        work(1, "A1", "A2", shared={"resources": [
            {"name": "A1", "enforce_order": True}, {"name": "A2", "enforce_order": True, "queue": "lifo"}
        ]}),
        "block each other",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("data", "says"), ERRORS, ids=[says for _, says in ERRORS])
def test_error(data, says):
    errors = [str(problem) for problem in problems(data) if problem.severity == "error"]
    assert any(says in error for error in errors), errors


@pytest.mark.parametrize(
    "data",
    [
        work("weight - 5"),
        work("10 + uniform(-1, 1)"),
        work("10 + 2 * uniform(-1, 1)"),
        work("max(0, normal(1, 1))"),
        work(1, "if(weight > 1, 'R', 'R')", shared={"resources": R}),
        work(capacity=1, queue="ORDER BY weight = previous DESC", setup={"by": "weight", "duration": "previous"}),
        work(capacity=1, queue="ORDER BY uniform(0, 1), now()"),
        zone(max_content="v + sum(members('Z'), weight)", custom_check="all(passFailValues) OR now() > 5"),
        schedule(weekly=[shift("sun", "22:00", "06:00"), shift("mon", "06:00", "24:00")]),
        source({"run": {"stop_when": "content('In') > 1"}}, every=1),
        branches({}, {}, go_to="'Out'"),
        branches({"when": "chance(0.5)"}, {"when": "chance(0.5)"}, "split"),
        model(
            [IN, block("enter_zone", "Enter", zone="Z"), block("subprocess", "Call", process="P"), sink()],
            page("P", block("exit_zone", "Exit", zone="Z")),
            processes=[{"name": "P"}],
            zones=[{"name": "Z"}],
        ),
    ],
)
def test_no_problem(data):
    assert problems(data) == []


WARNINGS = [
    (work("normal(1, 1)"), "negative time"),
    (work("2 * normal(1, 1)"), "negative time"),
    (work("10 + 2 * normal(1, 1)"), "negative time"),
    (work("2 * uniform(-1, 1)"), "negative time"),
    (branches({"when": "chance(0.3)"}, {"when": "chance(0.7)"}), "each draw chance()"),
    (branches({"when": True}, {}, go_to="'Out'"), "chooses by a block's name"),
    (zone(max_content=1) | {"blocks": [IN | {"priority": 1}, *zone()["blocks"][1:]]}, "no queue strategy"),
    (line(block("enter_zone", "Enter", zone="Z"), zones=[{"name": "Z"}]), 'without leaving the zone "Z"'),
    (line(block("acquire", "Take", resources=[{"resource": "R"}]), resources=R), 'without releasing "R"'),
    (
        source({"schedules": [{"name": "S", "periods": [{"from": 1, "to": 2}]}]}, rows=IN["rows"], schedule="S"),
        "no effect",
    ),
    (model([IN, sink()], [activity("Lost"), "Out"]), "No token can reach it"),
]


@pytest.mark.parametrize(("data", "says"), WARNINGS, ids=[says for _, says in WARNINGS])
def test_each_warning_has_a_fix_that_leaves_a_model_that_runs_cleanly(data, says):
    (problem,) = problems(data)
    assert (problem.severity, says in problem.message) == ("warning", True)
    mended = problem.fixes[0].apply(from_data(data))
    assert problems(mended) == []
    assert results(json.loads(to_text(mended))).warnings == []


def test_chances_in_turn_become_weights_and_the_plain_flow_gets_the_rest():
    data = branches({"when": "chance(0.3)"}, {"when": "chance(0.5)"})
    data["flows"].append(flow("D", "Out"))
    mended = problems(data)[0].fixes[0].apply(from_data(data))
    assert [(way.when, way.chance) for way in mended.flows_from["D"]] == [(None, 0.3), (None, 0.5), (None, 0.2)]


def test_a_remembered_element_is_judged_again_in_a_changed_model():
    loaded = from_data(work("v", shared={"variables": {"v": 1}}) | {"time_unit": "seconds"})
    assert problems(loaded) == []
    assert len(problems(msgspec.structs.replace(loaded, variables=Model().variables))) == 1
    long = from_data(work(1e12) | {"time_unit": "seconds"})
    assert (len(problems(long)), len(problems(msgspec.structs.replace(long, time_unit="days")))) == (0, 1)


def test_random_models_that_mix_all_features_have_no_errors():
    assert [str(p) for seed in range(20) for p in problems(random_model(seed)) if p.severity == "error"] == []


def test_too_many_blocks_are_refused_with_one_message():
    (problem,) = problems(Model(blocks=(Sink(name="Out"),) * (MAX_BLOCKS + 1)))
    assert "the limit is 50,000" in problem.message


def test_the_check_imports_nothing_heavy():
    code = "import sys, modeler.model.checks; print({'networkx', 'numpy', 'scipy'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.stdout.strip() == "set()"
