import base64
import struct
import zlib
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

import pytest

from modeler.model.problems import ModelError
from tests.exchange.bpmn.diagrams import outcome
from tests.exchange.flowcharts.drawings import chart, flows, imported, line, mxfile, packed, said, shape, visits

PLAIN = chart("Start>Prüfen>End")
CHOICE = "Start>Good?>A>End; Good?>B>End"


def png(kind, text):
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I4s", len(text), kind) + text + b"\0\0\0\0"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        mxfile(One=PLAIN),
        mxfile(One=packed(PLAIN)),
        mxfile(One=PLAIN).encode("utf-16"),
        f'<svg xmlns="http://www.w3.org/2000/svg" content={quoteattr(mxfile(One=packed(PLAIN)))}/>',
        f'<svg content="{base64.b64encode(mxfile(One=PLAIN).encode()).decode()}"/>',
        png(b"tEXt", b"mxfile\0" + quote(mxfile(One=PLAIN)).encode()),
        png(b"zTXt", b"mxGraphModel\0\0" + zlib.compress(quote(PLAIN).encode())),
    ],
    ids=range(8),
)
def test_every_way_to_store_a_diagram(tmp_path, content):
    result = imported(tmp_path, content, "chart.xml")
    assert flows(result) == {"Start>Prüfen", "Prüfen>End"}
    assert visits(result)["End"] == 1


def test_labels_lose_their_markup_and_keep_their_text(tmp_path):
    wrapped = shape("B", 400).replace('id="B" value="B"', "")
    cells = (
        shape("A", 200, text="<b>Check</b><br>a &lt; b&nbsp;&amp;<div>c</div>"),
        f'<object id="B" label="Ask %who%" who="Sales" placeholders="1">{wrapped}</object>',
    )
    assert "Check a < b & c>Ask Sales" in flows(imported(tmp_path, chart("Start>A>B>End", *cells)))


@pytest.mark.parametrize(
    ("labels", "chances", "names"),
    [
        (("Yes 30%", "No 70%"), [0.3, 0.7], ["Yes", "No"]),
        (("Yes (30 %)", "No"), [0.3, 0.7], ["Yes", "No"]),
        (("12,5%: yes", ""), [0.125, 0.875], ["yes", ""]),
        (("30%", "No (50%)"), [0.375, 0.625], ["", "No"]),
        (("0.3", "0.7"), [0.3, 0.7], ["0.3", "0.7"]),
        (("Discount > 30%", "Else"), [0.5, 0.5], ["Discount > 30%", "Else"]),
        (("10% discount", "None"), [0.5, 0.5], ["10% discount", "None"]),
        (("10% new", "90% known"), [0.1, 0.9], ["new", "known"]),
        (("No (1 in 10)", "Yes"), [0.1, 0.9], ["No (1 in 10)", "Yes"]),
        (("Pay 10%", "Pay 20%"), [0.5, 0.5], ["Pay 10%", "Pay 20%"]),
    ],
)
def test_chances_in_labels(tmp_path, labels, chances, names):
    result = imported(tmp_path, chart(CHOICE, line("Good?", "A", labels[0]), line("Good?", "B", labels[1])))
    leaving = result.model.flows_from["Good?"]
    assert ([flow.chance for flow in leaving], [flow.name for flow in leaving]) == (chances, names)
    assert ("50% go to" in said(result)) == (chances == [0.5, 0.5]) != ("means a chance of" in said(result))


@pytest.mark.parametrize(("text", "duration"), [("3 business days", 6048), ("2-3 days", "uniform(2880, 4320)")])
def test_a_delay_waits_as_long_as_it_says(tmp_path, text, duration):
    result = imported(tmp_path, chart("Start>A>End", shape("A", 200, 0, "shape=delay", text=text)))
    assert result.model.by_name[text].duration == duration


@pytest.mark.parametrize(("word", "least", "most"), [("XOR", 1, 1), ("OR", 1.1, 1.6), ("AND", 2, 2)])
def test_the_circles_of_a_process_chain_are_gateways_and_its_hexagons_take_no_time(tmp_path, word, least, most):
    circles = [shape(name, x, 0, "ellipse", text=word) for name, x in (("S", 200), ("J", 600))]
    result = imported(tmp_path, chart("Start>S>A>J>Paid>End; S>B>J", *circles, shape("Paid", 800, 0, "shape=hexagon")))
    found = visits(result)
    assert (least <= round(found["A"] + found["B"], 6) <= most, found["End"]) == (True, 1)
    assert [block.name for block in result.model.blocks if getattr(block, "duration", 0)] == ["A", "B"]


@pytest.mark.parametrize(
    "label", [shape("Yes 30%", 0, 0, "edgeLabel", parent="Good? to A"), shape("Yes 30%", 330, 5, "text", (40, 20))]
)
def test_a_label_may_be_a_part_of_its_connector_or_lie_beside_it(tmp_path, label):
    assert imported(tmp_path, chart(CHOICE, label)).model.by_name["Yes"].chance == 0.3


def test_connectors_that_only_touch_are_joined_and_listed(tmp_path):
    cells = shape("B", 400), shape("End", 600), line((303, 30), (395, 30)), line("B", (600, 30)), line("B", (450, 300))
    result = imported(tmp_path, chart("Start>A", *cells))
    assert flows(result) == {"Start>A", "A>B", "B>End"}
    assert 'Assumed: Connector from "A" to "B": it joins them' in said(result)
    assert 'Left out: Connector from "B": its other end touches nothing.' in said(result)


@pytest.mark.parametrize("end", ["A to End", (550, 31)])
def test_a_connector_may_run_into_another(tmp_path, end):
    assert "B>End" in flows(imported(tmp_path, chart("Start>Good?>A>End; Good?>B", line("B", end))))


def test_a_line_in_two_pieces_is_one_flow(tmp_path):
    cells = shape("End", 600), line("A", (450, 30), style="endArrow=none"), line((450, 30), "End")
    assert len(imported(tmp_path, chart("Start>A", *cells)).model.flows) == 2


@pytest.mark.parametrize("turned", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_pieces_without_an_arrowhead_may_be_drawn_either_way(tmp_path, turned):
    pieces = (("A", (250, 200)), ((250, 200), (650, 200)))
    cells = [line(*ends[::way], style="endArrow=none") for ends, way in zip(pieces, turned, strict=True)]
    result = imported(tmp_path, chart("Start>A", shape("End", 600), *cells, line((650, 200), "End")))
    assert (len(result.model.flows), flows(result), "Left out" in said(result)) == (2, {"Start>A", "A>End"}, False)


def test_a_block_arrow_between_steps_is_a_connector(tmp_path):
    down = shape("Arrow", 240, 80, "shape=singleArrow;direction=south", (20, 65), text="")
    assert flows(imported(tmp_path, chart("Start>A", down, shape("End", 200, 150)))) == {"Start>A", "A>End"}


def test_the_arrowhead_gives_the_direction(tmp_path):
    backwards = line("End", "A", style="startArrow=classic;endArrow=none")
    assert flows(imported(tmp_path, chart("Start>A", shape("End", 400), backwards))) == {"Start>A", "A>End"}


@pytest.mark.parametrize(("branches", "each"), [(None, 1), ("one", 0.5)])
def test_unlabelled_branches_are_a_choice_of_the_import_and_never_double_what_follows(tmp_path, branches, each):
    result = imported(tmp_path, chart("Start>A>B>D>End; A>C>D"), branches=branches)
    found = visits(result)
    assert (found["B"], found["D"]) == (pytest.approx(each, abs=0.2), 1)
    assert result.choices == (("branches", ("all", "one"), branches or "all"),)
    assert 'Assumed: Shape "A": ' in said(result)


def test_branches_within_branches_meet_once(tmp_path):
    found = visits(imported(tmp_path, chart("Start>A>B>C>F>End; B>D>F; A>E>F")))
    assert [found[name] for name in "CDEF"] == [1, 1, 1, 1]


@pytest.mark.parametrize("content", [chart("Start>A>B>End; B>A"), chart("Start>A>B>End; A>End", line("A", "B", "No"))])
def test_labelled_branches_and_those_that_lead_back_are_choices(tmp_path, content):
    result = imported(tmp_path, content)
    assert (visits(result)["End"], result.choices) == (1, ())


def test_a_chart_without_terminators_gets_them(tmp_path):
    result = imported(tmp_path, chart("A>B"))
    assert flows(result) == {"Start>A", "A>B", "B>End after B"}
    assert 'Assumed: Shape "A": cases start here' in said(result)


def test_a_part_that_is_cut_off_brings_no_cases(tmp_path):
    result = imported(tmp_path, chart("Start>A>End; Key>Meaning"))
    assert (visits(result)["A"], visits(result)["Key"]) == (1, 0)
    assert 'Left out: Shape "Key": no connector leads to it' in said(result)


def test_a_document_is_a_step_only_where_the_way_leads_through_it(tmp_path):
    cells = shape("Form", 400, 0, "shape=document"), shape("Files", 200, 150, "shape=cylinder3")
    result = imported(tmp_path, chart("Start>A>Form>B>End; A>Files>B", *cells))
    assert flows(result) == {"Start>A", "A>Form", "Form>B", "B>End"}
    assert [note.text for note in result.model.notes] == ["Files"]


def test_a_time_in_brackets_is_the_duration(tmp_path):
    result = imported(tmp_path, chart("Start>Check (1 h 30 min)>File (2 copies)>Call (3 hospitals)>End"))
    assert [getattr(block, "duration", 0) for block in result.model.blocks][1:4] == [90, *["triangular(5, 10, 20)"] * 2]


@pytest.mark.parametrize("style", ["swimlane", "rounded=0"])
def test_lanes_hold_the_steps_in_them(tmp_path, style):
    cells = (
        shape("Office", 100, 100, "swimlane", (820, 400)),
        shape("Sales", 20, 0, style, (800, 200), "Office"),
        shape("Stores", 20, 200, style, (800, 200), "Office"),
        shape("A", 200, 50, parent="Sales"),
        shape("Group", 400, 350, "group", text=""),
        shape("B", 0, 0, parent="Group"),
    )
    model = imported(tmp_path, chart("A>Group", *cells)).model
    assert (model.by_name["A"].lane, model.by_name["B"].lane, len(model.lanes)) == ("Sales", "Stores", 2)
    assert model.by_name["A"].position[1] < model.by_name["B"].position[1]


def test_hidden_layers_are_left_out(tmp_path):
    cells = '<mxCell id="old" parent="0" visible="0"/>', shape("B", 200, 150, parent="old")
    result = imported(tmp_path, chart("Start>A>End; A>B", *cells))
    assert flows(result) == {"Start>A", "A>End"}
    assert "hidden shapes" in said(result)


def bpmn(name, x, y, style, size=(50, 50)):
    return shape(name, x, y, f"shape=mxgraph.bpmn.{style}", size)


@pytest.mark.parametrize("parallel", ["gateway2;gwType=parallel", "shape;background=gateway;symbol=parallelGw"])
def test_bpmn_shapes_keep_their_meaning(tmp_path, parallel):
    cells = (
        bpmn("Both", 200, 0, parallel),
        bpmn("Done", 600, 0, parallel),
        bpmn("A (9 min)", 400, 0, "task", (100, 80)),
        bpmn("4 min", 430, 55, "event;outline=boundNonint;symbol=timer"),
        bpmn("20 min", 400, 200, "event;outline=catching;symbol=timer"),
    )
    result = imported(tmp_path, chart("Start>Both>A (9 min)>Done>End; Both>20 min>Done; 4 min>End late", *cells))
    blocks = outcome(result.model).statistics["blocks"]
    assert (blocks["End"]["cycle_time"]["max"], blocks["End late"]["input"]) == (20, blocks["End"]["input"])


def test_a_message_starts_the_other_pool(tmp_path):
    cells = (
        shape("Buyer", -50, -30, "swimlane", (800, 120)),
        shape("Seller", -50, 120, "swimlane", (800, 120)),
        bpmn("Order", 0, 150, "event;outline=standard;symbol=message"),
        line("Ask", "Order", style="dashed=1;startArrow=oval"),
    )
    found = visits(imported(tmp_path, chart("Start>Ask>End; Order>Ship>End 2", *cells)))
    assert (found["Ask"], found["Ship"]) == (1, 1)


def test_steps_inside_a_step_are_a_subprocess(tmp_path):
    cells = bpmn("Whole", 200, 0, "task", (500, 200)), shape("A", 230, 50), shape("B", 500, 50), shape("End", 800)
    result = imported(tmp_path, chart("Start>Whole>End; A>B", *cells))
    assert result.model.by_name["A"].page == result.model.by_name["Whole"].process
    assert (visits(result)["B"], visits(result)["End"]) == (1, 1)


def test_pages_that_continue_or_are_called_come_along_and_others_can_be_chosen(tmp_path):
    call = shape("Pay", 200).replace('id="Pay" value="Pay"', "")
    linked = f'<UserObject id="Pay" label="Pay" link="data:page/id,Paying-id">{call}</UserObject>'
    content = mxfile(
        Paying=chart("Start>Send>End"),
        First=chart("Start>Pay>2", linked, shape("2", 400, 0, "shape=offPageConnector")),
        Other=chart("Start>Else>End"),
        Rest=chart("2>File>End", shape("2", 0, 0, "shape=offPageConnector")),
    )
    result = imported(tmp_path, content)
    assert (visits(result)["Send"], visits(result)["File"], "Else" in result.model.by_name) == (1, 1, False)
    assert 'Left out: Page "Other"' in said(result)
    assert [flows(imported(tmp_path, content, page=page)) for page in ("Other", "3")] == [
        {"Start>Else", "Else>End"}
    ] * 2
    with pytest.raises(ModelError, match="Its pages are: Paying; First; Other; Rest"):
        imported(tmp_path, content, page="Last")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (mxfile(One="AAAA////"), 'its page "One" cannot be unpacked'),
        (mxfile(One=chart("Alone")), "no shapes that are joined by connectors"),
        (chart("A>B", shape("A", 0, parent="A")), "lies inside itself"),
        (chart("A>B", '<mxCell vertex="1"/>' * 30_000), "more than 30,000 shapes"),
        (mxfile(**dict.fromkeys("AB", packed(f"<a>{'<b/>'.join(['x' * 10**6] * 26)}</a>"))), "more than 50 MB"),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(ModelError, match=cause):
        imported(tmp_path, content)
