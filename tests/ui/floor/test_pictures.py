import base64
import json
import struct
import zlib

import pytest

from modeler.model.storage.reading import load
from modeler.ui.files.file_menu import Files
from modeler.ui.widgets.user_pictures import PictureError, read_picture
from tests.ui.driving import answering, choose
from tests.ui.exchange.test_exchange import choosing, in_dialogs
from tests.ui.floor.plans import drop, frames, green_share, picture, show, store, with_floor
from tests.ui.running import go_to

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 10 10">{}</svg>'


def huge_png(file):
    header = b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0)
    content = picture(file).read_bytes()
    file.write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])


def sparse(file):
    with file.open("wb") as opened:
        opened.truncate(31_000_000)


@pytest.mark.parametrize(
    ("name", "make", "says"),
    [
        ("a.png", lambda file: None, "is not in"),
        ("a.png", huge_png, "60,000 × 60,000 pixels"),
        ("a.jpg", sparse, "has 31 MB"),
        ("a.png", lambda file: file.write_text("words"), "is not a PNG or JPEG image"),
        ("a.svg", lambda file: file.write_text("<svg"), "is not an SVG drawing"),
    ],
)
def test_a_bad_picture_is_named_and_the_model_runs(window, tmp_path, name, make, says):
    make(file := tmp_path / name)
    canvas = show(window, store(floor_picture={"file": str(file)}, token_icon=str(file)))
    assert name in canvas.backdrop.fault and says in canvas.backdrop.fault
    go_to(window, 8)
    assert len(frames(window).scene.movers) == 1


def test_a_bad_picture_that_is_dropped_changes_nothing(window, tmp_path):
    show(window, store())
    huge_png(file := tmp_path / "a.png")
    with answering("OK") as texts:
        drop(window, file)
    assert "60,000" in texts[0] and window.document.model.floor_picture is None


def middle_of(file):
    image = read_picture(str(file), None).at_least(50)
    return image.pixelColor(image.rect().center()).getRgb()


@pytest.mark.parametrize("attribute", ["href", "xlink:href"])
def test_an_svg_shows_only_what_is_in_it(app, tmp_path, attribute):
    beside, image = picture(tmp_path / "beside.png"), '<image width="10" height="10" {}="{}"/>'
    for number, link in enumerate((beside, beside.as_uri(), beside.name)):
        (file := tmp_path / f"{number}.svg").write_text(SVG.format(image.format(attribute, link)))
        assert middle_of(file)[3] == 0
    inline = "data:image/png;base64," + base64.b64encode(beside.read_bytes()).decode()
    (file := tmp_path / "inline.svg").write_text(SVG.format(image.format("xlink:href", inline)))
    assert middle_of(file) == (0, 255, 0, 255)


def test_an_svg_takes_no_entity_from_another_file(app, tmp_path):
    (other := tmp_path / "other.xml").write_text('<rect width="10" height="10"/>')
    (file := tmp_path / "a.svg").write_text(
        f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{other.as_uri()}">]>{SVG.format("&e;")}'
    )
    with pytest.raises(PictureError):
        read_picture(str(file), None)


def test_pictures_go_along_on_save_as_and_replace_no_other_file(window, tmp_path):
    for folder in (old := tmp_path / "old" / "art", new := tmp_path / "new"):
        folder.mkdir(parents=True)
    floor, _ = picture(old / "floor.png"), picture(old / "box.png")
    (new / "box.png").write_text("another file")
    (file := old.parent / "m.pflow").write_text(
        json.dumps(store(floor_picture={"file": "art/floor.png"}, token_icon="art/box.png"))
    )
    window.part(Files).open(file)
    canvas = show(window)
    assert window.part(Files).save_to(new / "m.pflow")
    saved = load(new / "m.pflow")
    assert (saved.floor_picture.file, saved.token_icon) == ("floor.png", "../old/art/box.png")
    assert (new / "floor.png").read_bytes() == floor.read_bytes()
    assert (new / "box.png").read_text() == "another file"
    assert canvas.backdrop.picture


def test_the_exported_picture_has_the_floor(window, tmp_path):
    show(window, with_floor(tmp_path))
    with in_dialogs(choosing(file := tmp_path / "plan.png")):
        choose(window, "File/Export", "Floor plan")
    assert green_share(file.read_bytes()) > 0.3
