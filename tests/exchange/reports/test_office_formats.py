import io
import re
from itertools import combinations

import docx
import pytest
from pptx import Presentation

from modeler.exchange.reports.content import compose
from modeler.exchange.reports.document import Cell, Document, Section, Table
from modeler.exchange.reports.formats import report_content
from modeler.exchange.reports.layout.pages import paginate, paper_style
from modeler.exchange.reports.layout.tables import fitted
from modeler.exchange.reports.layout.text import estimated_width, lines_of
from tests.engine.models import activity, block, model, sink

PAPER = paper_style(595, 842, estimated_width)
ODD = '<w:br/>&amp; "=1+1" {{x}}'


@pytest.fixture(scope="module")
def odd(report_of):
    steps = [block("source", "In", every=10), activity(ODD, 6, f"R {ODD}"), sink()]
    plan = {"title": f"T {ODD}", "summary": f"S {ODD}\x07"}
    return report_of(model(steps, resources=[{"name": f"R {ODD}"}], report=plan, run={"until": 100}))


def slides_of(report):
    return Presentation(io.BytesIO(report_content(report, ".pptx")))


def word_of(report):
    return docx.Document(io.BytesIO(report_content(report, ".docx")))


def test_each_part_starts_a_slide_and_nothing_leaves_its_slide_or_covers_another(clinic):
    deck, titles = slides_of(clinic), [each.title for each in compose(clinic).sections]
    assert list(dict.fromkeys(slide.shapes.title.text for slide in deck.slides)) == ["Outpatient clinic", *titles]
    for slide in deck.slides:
        boxes = [(each.left, each.top, each.left + each.width, each.top + each.height) for each in slide.shapes]
        assert all(0 <= a <= c <= deck.slide_width and 0 <= b <= d <= deck.slide_height for a, b, c, d in boxes)
        for one, other in combinations(boxes, 2):
            assert any(min(one[at + 2], other[at + 2]) - max(one[at], other[at]) < 10 for at in (0, 1))


def test_charts_are_shapes_and_not_pictures(clinic):
    for root in (word_of(clinic).element, *(slide.element for slide in slides_of(clinic).slides)):
        assert list(root.iter("{*}blip")) == []
    assert len(list(word_of(clinic).element.iter("{*}custGeom"))) > 500


def test_word_has_real_headings_and_tables(clinic):
    file = word_of(clinic)
    headings = [each.text for each in file.paragraphs if each.style.name == "Heading 1"]
    assert headings == [each.title for each in compose(clinic).sections]
    assert ["", "Base", "Third doctor", "Second nurse", "X-ray results by phone"] in (
        [cell.text for cell in table.rows[0].cells] for table in file.tables
    )


def test_the_user_s_text_stays_text(odd):
    for roots in ([word_of(odd).element], [slide.element for slide in slides_of(odd).slides]):
        texts = {each.text.strip() for root in roots for each in root.iter("{*}t") if each.text}
        assert {f"T {ODD}", f"S {ODD}", f"R {ODD}", ODD} <= texts


def test_the_pdf_has_pages_of_vector_drawings(odd):
    content = report_content(odd, ".pdf")
    assert len(re.findall(rb"/Type /Page\b", content)) >= 2 and b"/Subtype /Image" not in content


def test_a_wide_table_goes_on_below_without_breaking_words():
    headings = ["", *(f"Unpronounceable{at}" for at in range(14))]
    table = Table("Wide", headings, [[Cell("Row"), *(Cell(f"{at}23,456.7") for at in range(14))]])
    grids = fitted(table, 500, 8, estimated_width)
    assert [cell.text for grid in grids for cell in grid.rows[0].cells[1:]] == headings[1:]
    for grid in grids:
        assert sum(grid.widths) == pytest.approx(500) and grid.rows[1].cells[0].text == "Row"
        for cell, width in zip(grid.rows[0].cells[1:], grid.widths[1:], strict=True):
            assert lines_of(cell.text, width - grid.size, grid.size, estimated_width, True) == [cell.text]


@pytest.mark.parametrize("count", range(42, 52))
def test_a_long_table_keeps_all_rows_and_leaves_none_alone_on_a_page(count):
    table = Table("Long", ["", "Value"], [[Cell(f"Row {at}"), Cell("1")] for at in range(count)])
    pages = paginate(Document("Title", "", [Section("Part", [table])]), PAPER)
    parts = [what.rows[1:] for page in pages for _, what in page.placed if hasattr(what, "rows")]
    assert [row.cells[0].text for rows in parts for row in rows] == [f"Row {at}" for at in range(count)]
    assert min(map(len, parts)) >= 3
