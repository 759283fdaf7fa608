import io
import zipfile

import pytest

from modeler.model.problems import ModelError
from tests.exchange.flowcharts.drawings import flows, imported, said, visits


def cells(**values):
    return "".join(f'<Cell N="{name}" V="{value}"/>' for name, value in values.items())


def section(name, **rows):
    return (
        f"<Section N='{name}'>"
        + "".join(f'<Row N="{row}">{cells(**own)}</Row>' for row, own in rows.items())
        + "</Section>"
    )


STEP = cells(Width=1, Height=0.5, LocPinX=0.5, LocPinY=0.25)
MASTERS = {
    "Process.12": STEP,
    "Start/End": STEP,
    "Decision": STEP,
    "Off-page reference": STEP,
    "Swimlane": cells(Width=12, Height=2),
    "Dynamic connector": cells(BeginX=0, BeginY=0, EndX=0, EndY=0),
    "Gateway": STEP
    + section("Property", BpmnElementType={"Value": "Brama"}, BpmnGatewayType={"Format": "a;b;c;d;e;f"}),
}


def shape(key, master, x, y=5, more=""):
    """Its id is its text."""
    return f'<Shape ID="{key}" Master="{master}">{cells(PinX=x, PinY=y)}{more}<Text><cp/>{key}\n</Text></Shape>'


def page(shapes, *lines):
    """Each line is like "A>B", or a tuple of that and its text."""
    connects = ""
    for way, text in ((each, "") if isinstance(each, str) else each for each in lines):
        key = way.replace(">", "-")
        shapes += f'<Shape ID="{key}" Master="Dynamic connector"><Text>{text}</Text></Shape>'
        for cell, end in zip(("BeginX", "EndX"), way.split(">"), strict=True):
            connects += f'<Connect FromSheet="{key}" FromCell="{cell}" ToSheet="{end}"/>'
    return f"<PageContents><Shapes>{shapes}</Shapes><Connects>{connects}</Connects></PageContents>"


def archive(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in parts.items():
            file.writestr(name, text)
    return content.getvalue()


def vsdx(**pages):
    masters = {
        name: f'<MasterContents><Shapes><Shape ID="5">{own}</Shape></Shapes></MasterContents>'
        for name, own in MASTERS.items()
    }
    parts = {}
    for kind, listed in (("page", pages), ("master", masters)):
        entries = relations = ""
        for number, (name, text) in enumerate(listed.items()):
            entries += f'<{kind.title()} ID="{name}" NameU="{name}"><Rel id="r{number}"/></{kind.title()}>'
            relations += f'<Relationship Id="r{number}" Target="{kind}{number}.xml"/>'
            parts[f"visio/{kind}s/{kind}{number}.xml"] = text
        parts[f"visio/{kind}s/{kind}s.xml"] = f"<List>{entries}</List>"
        parts[f"visio/{kind}s/_rels/{kind}s.xml.rels"] = f"<Relationships>{relations}</Relationships>"
    return archive(parts)


def read(folder, **pages):
    return imported(folder, vsdx(**pages), "chart.vsdx")


ENDS = shape("In", "Start/End", 1) + shape("Out", "Start/End", 9)


def test_masters_connects_labels_and_swimlanes(tmp_path):
    lanes = "".join(
        shape(key, "Swimlane", 6, y, section("User", visHeadingText={"Value": name}))
        for key, name, y in (("1", "Sales", 5), ("2", "Stores", 3))
    )
    steps = shape("Good?", "Decision", 3) + shape("A", "Process.12", 5) + shape("B", "Process.12", 5, 3)
    model = read(
        tmp_path, One=page(lanes + ENDS + steps, "In>Good?", ("Good?>A", "Yes 30%"), "Good?>B", "A>Out", "B>Out")
    ).model
    a, b = model.by_name["A"], model.by_name["B"]
    assert [type(model.by_name[name]).__name__ for name in ("In", "Good?", "Out")] == ["Source", "Decide", "Sink"]
    assert [flow.chance for flow in model.flows_from["Good?"]] == [0.3, 0.7]
    assert (a.lane, b.lane, a.position[1] < b.position[1]) == ("Sales", "Stores", True)


def test_shapes_in_a_group_are_where_the_group_puts_them(tmp_path):
    inner = shape("A", "Process.12", 0.5, 0.25) + shape("B", "Process.12", 2.5, 0.25)
    place = cells(PinX=5, PinY=5, Width=3, Height=0.5, LocPinX=1.5, LocPinY=0.25, Angle=3.14159265)
    group = f'<Shape ID="G" Type="Group">{place}<Shapes>{inner}</Shapes></Shape>'
    loose = f'<Shape ID="L" Master="Dynamic connector">{cells(BeginX=1.5, BeginY=5, EndX=3.45, EndY=5)}</Shape>'
    result = read(tmp_path, One=page(ENDS + group + loose, "B>A", "A>Out"))
    assert flows(result) == {"In>B", "B>A", "A>Out"}
    assert 'Connector from "In" to "B": it joins them' in said(result)


def test_the_kind_of_a_gateway_is_read_in_any_language(tmp_path):
    parallel = section("Property", BpmnGatewayType={"Value": "d"})
    gateways = shape("Both", "Gateway", 3, 5, parallel) + shape("Done", "Gateway", 7, 5, parallel)
    steps = shape("A", "Process.12", 5) + shape("B", "Process.12", 5, 3)
    found = visits(
        read(tmp_path, One=page(ENDS + gateways + steps, "In>Both", "Both>A", "Both>B", "A>Done", "B>Done", "Done>Out"))
    )
    assert [found[name] for name in ("A", "B", "Out")] == [1, 1, 1]


def test_an_off_page_reference_leads_to_its_page(tmp_path):
    mark = shape("1", "Off-page reference", 3, 5, section("Hyperlink", Link={"SubAddress": "Three"}))
    rest = {
        name: page(
            ENDS + shape("1", "Off-page reference", 3) + shape(name, "Process.12", 5), f"1>{name}", f"{name}>Out"
        )
        for name in ("Two", "Three")
    }
    found = visits(read(tmp_path, One=page(ENDS + mark, "In>1"), **rest))
    assert (found["Three"], "Two" in found) == (1, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (vsdx(One=page(ENDS, "In>Out"))[:-40], "damaged or cut short"),
        (archive({"visio/pages/pages.xml": '<a><Page><Rel id="r"/></Page></a>'}), "pages.xml.rels is missing"),
        (vsdx(One=" " * 50_000_001), "unpacks to more than 50 MB"),
    ],
    ids=range(3),
)
def test_a_faulty_archive_is_refused(tmp_path, content, cause):
    with pytest.raises(ModelError, match=cause):
        imported(tmp_path, content, "chart.vsdx")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.xml", '<Package xmlns="http://www.wfmc.org/2009/XPDL2.2"/>', "an XPDL file.*as BPMN 2.0"),
        ("a.bpmn", archive({"ModelInfo.xml": "", "1.diag": ""}), "a Bizagi Modeler project.*as BPMN 2.0"),
        ("a.vsd", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Visio 2010 or earlier.*as .vsdx"),
        ("a.vdx", "<VisioDocument/>", "Visio 2010 or earlier"),
        ("a.zip", archive({"a.bpmn": ""}), "an archive. Unpack it"),
        ("a.bpmn.gz", b"\x1f\x8b\x08", "an archive. Unpack it"),
        ("a.pptx", archive({"ppt/presentation.xml": ""}), "an Office document"),
        ("a.pdf", b"%PDF-1.7", "a PDF"),
        ("a.png", b"\x89PNG\r\n\x1a\n", "Include a copy of my diagram"),
        ("a.svg", "<svg/>", "Include a copy of my diagram"),
        ("a.dmn", '<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"/>', "a decision or case model"),
        ("a.igx", b"\0\1\2\xff", "an iGrafx file"),
    ],
    ids=range(12),
)
def test_other_formats_are_named_with_what_to_do(tmp_path, name, content, words):
    with pytest.raises(ModelError, match=words):
        imported(tmp_path, content, name)
