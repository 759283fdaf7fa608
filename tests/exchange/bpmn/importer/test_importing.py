import pytest

from modeler.exchange.bpmn import document as document_module
from modeler.exchange.bpmn.importer import diagram
from modeler.model.problems import ModelError
from tests.exchange.bpmn.diagrams import document, imported, outcome, scenario, steps


@pytest.fixture
def run(tmp_path):
    def figures(process, *rest, **parameters):
        results = outcome(imported(tmp_path, document(process, *rest, scenario(**parameters))).model)
        cases = results.statistics["cases"]
        assert results.warnings == []
        assert cases["finished"] == cases["created"] > 10
        visits = {name: block["input"] / cases["created"] for name, block in results.statistics["blocks"].items()}
        return {round(cases["cycle_time"][end], 6) for end in ("min", "max")}, visits

    return figures


def boundary(trigger, host="A", inside="", interrupts="true"):
    return (
        f'<boundaryEvent id="edge" name="edge" attachedToRef="{host}" cancelActivity="{interrupts}">'
        f"<{trigger}EventDefinition>{inside}</{trigger}EventDefinition></boundaryEvent>"
    )


def chance(p):
    return f'<s:Probability><s:FloatingParameter value="{p}"/></s:Probability>'


@pytest.mark.parametrize(
    ("ways", "cycle_times"),
    [
        ("start>and1>A>and2>D>end; and1>B>and2", {2 + 8}),
        ("start>and1>A>and2>C>and3>D>end; and1>B>and2; and1>E>and3", {2 + 4 + 8}),
        ("start>and1>A>and3>D>end; and1>and2>B>and3; and2>C>and3", {4 + 8}),
        ("start>and1>A>and2>D>end; and1>B>and2; and1>C>end", {2 + 8}),
        ("start>xor>A>and>D>end; xor>B>and", {1 + 8, 2 + 8}),
        ("start>and1>xor>A>and2>D>end; xor>B>and2; and1>C>and2", {4 + 8}),
        ("start>and1>xor>A>or>D>and2>end; xor>B>or; and1>C>and2", {1 + 8, 2 + 8}),
        ("start>or1>A>or2>D>end; or1>B>or2; or1>C>or2", {1 + 8, 4 + 8}),
        ("start>A>B>and>D>end; A>C>and", {1 + 4 + 8}),
        ("A>and>D; B>and", {2 + 8}),
    ],
    ids=[
        "paired",
        "one split, two joins",
        "two splits, one join",
        "a branch that ends apart",
        "choice into a parallel join",
        "choice inside a branch",
        "inclusive join inside a branch",
        "inclusive",
        "implicit split",
        "no start or end",
    ],
)
def test_work_after_a_join_is_done_once_and_on_time(run, ways, cycle_times):
    times, visits = run(steps(ways), A=1, B=2, C=4, D=8, E=3)
    assert (times, visits["D"]) == (cycle_times, 1)


def test_branches_that_merge_without_a_join_each_go_on(run):
    assert run(steps("start>and>A>C>end; and>B>C"))[1]["C"] == 2


@pytest.mark.parametrize("ways", ["start>A>B>A", "start>A>and>B>A; and>C>end", "A>B>A"])
def test_a_loop_without_a_way_out_is_given_one(run, ways):
    assert run(steps(ways))[1]["B"] >= 1


def test_rework_is_assumed_to_be_the_exception(tmp_path):
    result = imported(tmp_path, document(steps("start>A>xor>end; xor>A")))
    assert {flow.to: flow.chance for flow in result.model.flows_from["xor"]} == {"end": 0.8, "A": 0.2}
    assert 'Assumed: Decide "xor": 80% go to "end", 20% go to "A".' in map(str, result.remarks)
    assert result.model.by_name["A"].description.startswith("Assumed: it takes")


def test_percentages_and_probabilities_become_chances(tmp_path):
    text = document(steps("start>xor>A>end; xor>B>end"), scenario(xor_A=chance(99), xor_B=chance(1)))
    assert [flow.chance for flow in imported(tmp_path, text).model.flows_from["xor"]] == [0.99, 0.01]


def test_a_boundary_timer_interrupts_work(run):
    timer = boundary("timer", inside="<timeDuration>PT1H30M</timeDuration>")
    times, visits = run(steps("start>A>B>end; edge>C>end", timer), A=100, C=1)
    assert (times, visits["B"]) == ({91}, 0)


def test_an_event_that_does_not_interrupt_adds_a_branch(run):
    _, visits = run(steps("start>A>B>end; edge>C>end", boundary("message", interrupts="false")), edge=chance(1))
    assert (visits["B"], visits["C"]) == (1, 1)


def subprocess(ways, *written):
    return f'<subProcess id="S" name="S">{steps(ways, *written)}</subProcess>'


def test_a_subprocess_returns_once_when_all_its_branches_have_ended(run):
    inner = subprocess("start2>and3>A>end2; and3>and4>B>end3; and4>C>end3")
    times, visits = run(steps("start>and1>S>and2>D>end; and1>E>and2", inner), A=1, B=2, C=4, D=8, E=3)
    assert (times, visits["D"]) == ({12}, 1)


@pytest.mark.parametrize(("work", "cycle_time"), [(30, 30 + 2), (200, 120 + 4)])
def test_a_timer_on_a_subprocess_races_it(run, work, cycle_time):
    timer = boundary("timer", "S", "<timeDuration>PT2H</timeDuration>")
    ways = "start>and1>S>B>xor>and2>end; edge>C>xor; and1>E>and2"
    assert run(steps(ways, subprocess("start2>A>end2"), timer), A=work, B=2, C=4, E=1)[0] == {cycle_time}


def test_an_error_in_a_subprocess_is_caught_on_its_boundary(run):
    inner = subprocess("start2>xor>A>end2; xor>B>fail", '<endEvent id="fail"><errorEventDefinition/></endEvent>')
    _, visits = run(steps("start>S>C>end; edge>D>end", inner, boundary("error", "S")))
    assert visits["D"] == visits["B"] > 0


def test_a_boundary_event_written_inside_its_subprocess(run):
    inner = subprocess("start2>A>end2", boundary("message", "S"))
    _, visits = run(steps("start>S>end; edge>B>end", inner), edge=chance(0.5))
    assert 0 < visits["B"] < 1


def test_a_terminate_event_ends_the_other_branches(run):
    stop = '<endEvent id="stop"><terminateEventDefinition/></endEvent>'
    assert run(steps("start>and1>A>end; and1>and2>B>end; and2>C>stop", stop), A=9, B=9, C=1)[0] == {1}


def test_link_events_are_followed(run):
    link = '<intermediate{0}Event id="{0}"><linkEventDefinition name="L"/></intermediate{0}Event>'
    assert run(steps("start>A>Throw; Catch>B>end", link.format("Throw"), link.format("Catch")), A=1, B=2)[0] == {3}


def test_a_called_process_gets_a_page_and_no_arrivals_of_its_own(run):
    called = f'<process id="other">{steps("start2>A>end2")}</process>'
    call = '<callActivity id="S" calledElement="ns:other"/>'
    assert run(steps("start>S>end", call), called, A=5)[0] == {5}


@pytest.mark.parametrize(("sequential", "cycle_time"), [("true", 15), ("false", 5)])
def test_instances_of_a_task(run, sequential, cycle_time):
    loop = f'<multiInstanceLoopCharacteristics isSequential="{sequential}"><loopCardinality>3</loopCardinality>'
    times, visits = run(
        steps("start>A>end", f'<task id="A" name="A">{loop}</multiInstanceLoopCharacteristics></task>'), A=5
    )
    assert (times, visits["A"]) == ({cycle_time}, 3)


def test_a_monthly_start_still_brings_cases(run):
    start = (
        '<startEvent id="start"><timerEventDefinition><timeCycle>R/P1M</timeCycle></timerEventDefinition></startEvent>'
    )
    assert run(steps("start>A>end", start), A=1)[0] == {1}


def test_nothing_is_dropped_silently(tmp_path):
    extras = (
        '<dataObject name="Invoice"/><task id="Alone"/><sequenceFlow id="Loose" sourceRef="A" targetRef="gone"/>'
        f'<subProcess id="Handler" triggeredByEvent="true">{steps("start2>B>end2")}</subProcess>'
    )
    talk = '<collaboration><participant id="Bank" name="Bank"/><messageFlow id="Letter"/></collaboration>'
    result = imported(tmp_path, document(steps("start>A>end") + extras, talk))
    left_out = " ".join(str(remark) for remark in result.remarks if remark.verdict == "Left out")
    for name in ("Invoice", "Alone", "Loose", "Handler", "Bank", "Letter"):
        assert name in left_out
        assert name in result.model.description


def test_the_layout_and_lanes_are_kept(tmp_path):
    places = {"start": (100, 300), "A": (200, 50), "B": (400, 300), "end": (600, 50), "top": (0, 0)}
    shapes = "".join(
        f'<BPMNShape bpmnElement="{name}"><Bounds x="{x}" y="{y}" width="{800 if name == "top" else 100}" '
        f'height="{200 if name == "top" else 80}"/></BPMNShape>'
        for name, (x, y) in places.items()
    )
    lanes = '<laneSet><lane id="top" name="Sales"/></laneSet>'
    text = document(lanes + steps("start>A>B>end"), f"<BPMNDiagram><BPMNPlane>{shapes}</BPMNPlane></BPMNDiagram>")
    model = imported(tmp_path, text).model
    (x1, y1), (x2, y2), (x3, y3), (x4, y4) = (block.position for block in model.blocks)
    assert x1 < x2 < x3 < x4
    assert y2 == y4 < y1 == y3
    assert (model.by_name["A"].lane, model.by_name["B"].lane) == ("Sales", None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1", "windows-1252"])
def test_encodings_and_undeclared_prefixes(tmp_path, encoding):
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>' + document(
        steps("Prüfen>end") + "<x:y/>"
    )
    assert "Prüfen" in imported(tmp_path, text.encode(encoding)).model.by_name


def test_utf_8_that_calls_itself_utf_16(tmp_path):
    text = '<?xml version="1.0" encoding="utf-16"?>' + document(steps("Prüfen>end"))
    assert "Prüfen" in imported(tmp_path, text).model.by_name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("hello", "XML"),
        (document(steps("start>A>end"))[:-40], "not well-formed XML at line 1"),
        ("<html/>", "not BPMN 2.0: it holds <html>"),
        (document(""), "nothing to run"),
        ("<definitions>" + "<a>" * 5000, "not well-formed"),
    ],
)
def test_bad_files_name_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(ModelError, match=f"diagram.bpmn.*{cause}"):
        imported(tmp_path, text)


@pytest.mark.parametrize("declaration", ['"hidden"', 'SYSTEM "{}"'])
def test_entities_are_neither_expanded_nor_fetched(tmp_path, declaration):
    (other := tmp_path / "other.txt").write_text("hidden")
    note = "<textAnnotation><text>&e;</text></textAnnotation>"
    with pytest.raises(ModelError, match="declares XML entities") as refusal:
        imported(
            tmp_path, f"<!DOCTYPE d [<!ENTITY e {declaration.format(other.as_uri())}>]>" + document(steps("A") + note)
        )
    assert "hidden" not in str(refusal.value)


def test_an_outside_dtd_is_not_read(tmp_path):
    (other := tmp_path / "other.dtd").write_text('<!ENTITY e "hidden">')
    note = "<textAnnotation><text>a&e;</text></textAnnotation>"
    model = imported(tmp_path, f'<!DOCTYPE d SYSTEM "{other.as_uri()}">' + document(steps("A") + note)).model
    assert "hidden" not in model.notes[0].text


@pytest.mark.parametrize(("module", "limit"), [(diagram, "MAX_NODES"), (document_module, "MAX_FILE_BYTES")])
def test_limits(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(ModelError, match=r"more than 2 tasks|larger than"):
        imported(tmp_path, document(steps("start>A>end")))
