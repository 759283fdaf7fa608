"""Each tutorial can be followed in the window, shows its pictures, and quotes the window truly."""

from pptx import Presentation
from PySide6.QtCore import QUrl

from modeler.assets import DOCS
from modeler.model.scenarios.editing import on_its_own
from modeler.model.storage.reading import load
from modeler.ui.files.gallery import EXAMPLES
from modeler.ui.help.manual import Manual, show_help
from tests.manual import clinic, deadlock, dock
from tests.ui.driving import Gestures


def missing_from(page, follow):
    """The quotations and pictures that following a page gives, and that it lacks."""
    pictures = []
    said = follow(lambda name, _: pictures.append(f"images/{name}.png")) or []
    text = " ".join((DOCS / page).read_text(encoding="utf-8").replace("\n>", "\n").split())
    return [each for each in (*said, *pictures) if each not in text]


def test_the_loading_dock(window):
    assert missing_from("tutorial.md", lambda shoot: dock.follow(window, shoot)) == []


def test_the_deadlock(window):
    assert missing_from("deadlock.md", lambda shoot: deadlock.follow(window, shoot)) == []


def test_the_manual_opens_the_model_of_the_deadlock(window):
    show_help(window, "deadlock").browser.anchorClicked.emit(QUrl("quarry-road.pflow"))
    assert (window.document.model.name, window.document.path) == ("Quarry road", None)
    assert not window.findChild(Manual).isVisible()


def structure(model):
    """The flows and the staffing of the base and of each scenario."""
    variants = [model, *(on_its_own(model, scenario) for scenario in model.scenarios)]
    return [
        (
            {(flow.from_, flow.to, flow.chance) for flow in variant.flows},
            {(each.name, each.own_units, each.wage, each.schedule, each.stay_while) for each in variant.resources},
        )
        for variant in variants
    ]


def test_the_clinic_goes_from_an_empty_canvas_to_slides_in_150_gestures(window, app, tmp_path):
    app.installEventFilter(gestures := Gestures(window))
    path = tmp_path / "clinic.pptx"
    assert missing_from("clinic.md", lambda shoot: clinic.follow(window, shoot, path, "2 days", 2)) == []
    app.removeEventFilter(gestures)

    assert 100 <= gestures.count <= 150
    built, example = window.document.base, load(EXAMPLES / "outpatient-clinic.pflow")
    assert structure(built) == structure(example)
    assert [each.weekly for each in built.schedules] == [each.weekly for each in example.schedules]
    assert built.by_name["Review"].resources == example.by_name["Review"].resources
    assert len({each.position[1] for each in built.resources}) == 1, "The cards stand in one row."
    slides = Presentation(path).slides
    text = " ".join(word for slide in slides for word in slide.element.xpath(".//a:t/text()"))
    for words in ("Book X-rays", "90th percentile, by hour", "90th percentile, by weekday", "Overtime", "Third doctor"):
        assert words in text
