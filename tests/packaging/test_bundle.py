import bundle
import compile_engine
import pytest
from app_icon import draw_icon
from PySide6.QtGui import QImage

from modeler.cli import COMMANDS
from modeler.ui.shell.window import FEATURES


def test_what_is_imported_by_name_or_by_compiled_code_is_included(monkeypatch):
    shared = compile_engine.ENGINE / "native__mypyc.cpython-311-x86_64-linux-gnu.so"
    monkeypatch.setattr(compile_engine, "extensions", lambda: [shared])
    commands = [f"modeler.cli.commands.{name}" for name in COMMANDS.values()]
    assert {*commands, *FEATURES, "modeler.engine.native__mypyc", "librt.vecs"} <= set(bundle.hidden_imports())


@pytest.mark.parametrize("name", ["app.png", "app.ico", "app.icns"])
def test_the_icon_is_drawn_for_each_system(app, tmp_path, name):
    draw_icon(tmp_path / name)
    image = QImage(tmp_path / name)
    assert image.width() >= 256
    assert image.pixelColor(0, 0).alpha() == 0
    assert image.pixelColor(image.width() * 3 // 4, image.height() // 4).blue() > 180
