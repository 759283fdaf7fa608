import pytest
from lxml import etree
from msgspec.structs import replace

from modeler.diagram.edits.arranging import moved
from modeler.diagram.page import Page
from modeler.diagram.rendering.primitives import Icon, Text
from modeler.diagram.rendering.svg import to_svg
from modeler.diagram.rendering.text_metrics import width_of, wrapped
from modeler.model.edits.assigning import assigned
from modeler.model.edits.elements import replaced
from modeler.model.edits.presets import PRESETS, create
from modeler.model.fields import Pairs, tag_of
from modeler.model.model import SECTIONS, Model
from modeler.model.storage.reading import from_data
from tests.diagram.samples import block, line, model_of, way


def words(page, key):
    return " ".join(mark.text for mark in page.marks(key) if isinstance(mark, Text))


def test_flows_are_labelled_with_conditions_shares_outlets_and_times():
    blocks = [block("decide", "D"), block("decide", "E"), block("activity", "A"), block("sink", "S")]
    flows = way("D", "A", chance=3) + way("D", "E", chance=1) + way("E", "A", when="x > 1") + way("E", "S")
    model = model_of(blocks, flows + way("A", "S", outlet="timeout") + way("A", "S", duration=2))
    labels = [words(Page(model), flow.id) for flow in model.flows]
    assert labels == ["75%", "25%", "x > 1", "else", "timeout", "2 min"]


def test_captions_show_what_variables_start_as_and_the_mean_of_a_long_distribution():
    work = block("activity", "A", duration="triangular(10 min, 20 min, 1 h)")
    model = model_of([work], resources=[{"name": "R", "units": "staff"}], variables={"staff": 3})
    page = Page(model)
    assert (words(page, "A"), words(page, "R")) == ("A mean 30 min", "R 3 units")
    page.update(replace(model, variables=Pairs({"staff": 1})))
    assert words(page, "R") == "R 1 unit"


@pytest.mark.parametrize(
    ("request_", "caption"),
    [('if(site = "X", "N", discrete("S", 9, "N", 1))', "N or S"), ('if(a, "N", b)', 'if(a, "N", b)'), ("N (1", "N (1")],
)
def test_a_request_that_chooses_among_resources_shows_their_names(request_, caption):
    model = model_of([block("activity", "A", resources=[{"resource": request_}])])
    assert words(Page(model), "A").endswith(caption)


def test_a_zone_holds_what_lies_between_its_doors_but_not_the_way_of_those_who_give_up():
    blocks = [block("enter_zone", "In", zone="Z"), block("activity", "A"), block("exit_zone", "Out", zone="Z")]
    blocks += [block("sink", "Left"), block("activity", "After")]
    flows = way("In", "A", "Out", "After") + way("In", "After", outlet="timeout") + way("A", "Left", outlet="full")
    assert Page(model_of(blocks, flows, zones=[{"name": "Z"}])).members == {"Z": {"In", "A", "Out"}}


def test_a_flow_makes_way_for_a_shape_and_straightens_when_it_is_gone():
    model = model_of(
        [block("source", "A", 0), block("sink", "B", 600), block("activity", "C", 300, 300)], way("A", "B")
    )
    page, key = Page(model), model.flows[0].id
    page.update(moved(model, {"C": (0, -300)}))
    assert len(page.routes[key]) > 2
    page.update(model)
    assert len(page.routes[key]) == 2


def test_unrelated_flows_do_not_share_a_line():
    places = {"A": (0, 0), "B": (0, 130), "X": (300, 260), "Y": (300, 390)}
    model = model_of([block("activity", name, *at) for name, at in places.items()], way("A", "X") + way("B", "Y"))
    first, second = Page(model).routes.values()
    assert first[1][0] != second[1][0]


def test_an_edit_redraws_only_what_it_touches():
    model = line()
    page = Page(model)
    assert max(area.right for area in page.update(moved(model, {"In": (0, 40)}))) < 400


def test_the_palette_offers_every_kind_of_block_and_each_can_be_drawn():
    model = Model()
    for preset in PRESETS.values():
        model, _ = create(model, preset.template)
    assert {tag_of(type(one)) for one in model.blocks} == set(map(tag_of, SECTIONS["blocks"]))
    texts = " ".join(etree.fromstring(to_svg(model)).itertext())
    assert all(preset.title in texts for preset in PRESETS.values())


def test_users_text_stays_text_in_svg():
    name = '<b>&"\x01é'
    tree = etree.fromstring(to_svg(model_of([block("activity", name)], name="</title>")))
    assert [node.text for node in tree.iter("{*}text", "{*}title")] == ["</title>", '<b>&" é']


@pytest.mark.parametrize("text", ["Check the credit history of the applicant " * 3, "W" * 200, "受付" * 40, "a\n" * 9])
def test_long_text_is_cut_to_its_room(text):
    lines = wrapped(text, 12, 100, 3)
    assert len(lines) == 3 and lines[-1].endswith("…")
    assert all(width_of(one, 12) <= 100 for one in lines)


def test_absurd_positions_and_sizes_do_no_harm():
    blocks = [block("source", "A", -1e300, 1e300), block("sink", "B", 1e18)]
    model = model_of(blocks, way("A", "B", bends=[[1e200, 5]]), notes=[{"name": "N", "size": [1e99, -4]}])
    assert len(to_svg(model)) < 10_000


def test_blocks_that_touch_still_have_a_line_between_them():
    blocks = [block("sink", "A", 22, 20), block("assign", "B", 46, 20), block("assign", "C", 46, 20)]
    assert all(
        len(route) > 1
        for route in Page(
            model_of(blocks, way("C", "C", outlet="timeout") + way("B", "B") + way("C", "B"))
        ).routes.values()
    )


@pytest.mark.parametrize(
    ("category", "units", "caption", "icon"),
    [(None, 2, "2 units", "resource"), ("people", 1, "1 person", "people"), ("machine", 3, "3 machines", "machine")],
)
def test_a_card_and_its_activity_show_whether_it_is_people_or_a_machine(category, units, caption, icon):
    model = line()
    model = replaced(model, [assigned(model.by_name["Crew"], model.by_name["Wash"])])
    page = Page(model)
    words(page, "Wash")
    page.update(replaced(model, [replace(model.by_name["Crew"], category=category, units=units)]))
    assert caption in words(page, "Crew")
    assert all(icon in [mark.name for mark in page.marks(key) if isinstance(mark, Icon)] for key in ("Crew", "Wash"))


def test_a_long_distribution_in_workdays_shows_its_mean_in_workdays():
    work = block("activity", "A", duration="triangular(1 workday, 12 h, 3.5 workdays)", schedule="Day")
    day = {"name": "Day", "weekly": [{"days": ["mon"], "from": "09:00", "to": "17:00"}]}
    assert words(Page(model_of([work], schedules=[day])), "A") == "A mean 2 workdays"


def test_a_subprocess_card_follows_the_number_of_copies():
    def with_copies(count):
        call = {"kind": "subprocess", "name": "Pay", "process": "Till", "position": [0, 0]}
        return from_data({"format": 1, "blocks": [call], "processes": [{"name": "Till", "copies": count}]})

    page = Page(with_copies(2))
    page.marks("Pay")
    assert page.update(with_copies(3))
    assert "3 × Till" in [mark.text for mark in page.marks("Pay") if isinstance(mark, Text)]
