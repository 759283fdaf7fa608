import imageio_ffmpeg
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel, QProgressBar, QPushButton, QSpinBox

from modeler.diagram.page import Page
from modeler.diagram.rendering.primitives import Text, text_box
from modeler.model.storage.reading import from_data
from modeler.ui.exchange.film_dialog import FilmDialog
from modeler.ui.run.animation.live_places import live_places
from modeler.ui.tasks.progress_dialog import ProgressDialog
from tests.debugger.sessions import queue
from tests.engine.models import activity, arrivals, block, model, sink
from tests.ui import filling
from tests.ui.driving import choose
from tests.ui.exchange.test_exchange import choosing, in_dialogs
from tests.ui.running import go_to, load, wait_until


def lasting(seconds):
    def fill(dialog):
        filling.fill(dialog, "end", "yesterday")
        assert dialog.findChild(QLabel, "fault").text().startswith("To: Give a number")
        assert not dialog.findChild(QPushButton, "ok").isEnabled()
        filling.fill(dialog, "end", "2024-01-01 00:30")
        dialog.findChild(QSpinBox).setValue(seconds)
        filling.press(dialog, "ok")

    return FilmDialog, fill


def test_a_film_leaves_the_run_on_show_where_it_is(window, tmp_path):
    runner = load(window, queue(2, 3, 100))
    steps = go_to(window, 10).session.now.view.steps
    with in_dialogs(lasting(1), choosing(tmp_path / "f.mp4")):
        choose(window, "File/Export", "Animation as a film")
    assert imageio_ffmpeg.count_frames_and_secs(str(tmp_path / "f.mp4"))[0] == 25
    assert (runner.session.now.time, runner.session.now.view.steps) == (10, steps)


def test_a_cancelled_film_leaves_the_old_file(window, tmp_path):
    def cancel(dialog):
        wait_until(lambda: dialog.findChild(QProgressBar).value() > 0)
        dialog.reject()

    load(window, queue(2, 3, 100))
    (folder := tmp_path / "films").mkdir()
    (folder / "f.mp4").write_text("old")
    with in_dialogs(lasting(60), choosing(folder / "f.mp4"), (ProgressDialog, cancel)):
        choose(window, "File/Export", "Animation as a film")
    assert [path.read_text() for path in folder.iterdir()] == ["old"]


def test_a_picture_has_the_tokens_of_the_moment(window, tmp_path):
    def amber_pixels(moment):
        go_to(window, moment)
        with in_dialogs(choosing(path := tmp_path / f"{moment}.png")):
            choose(window, "File/Export", "Diagram with the run")
        return bytes(QImage(str(path)).constBits()).count(bytes.fromhex("008ae0ff"))

    load(window, queue(2, 3, 100))
    assert amber_pixels(20) > amber_pixels(1) + 200


def test_a_queue_keeps_off_names():
    blocks = [
        arrivals(0) | {"position": [0, 0]},
        activity("Serve", 1) | {"position": [150, 0]},
        block("acquire", "Take a seat", position=[150, 90]),
        sink() | {"position": [150, 220]},
    ]
    page = Page(from_data(model(blocks)))
    names = [text_box(mark) for key in page.shapes for mark in page.marks(key) if isinstance(mark, Text)]
    for key in page.shapes:
        assert not any(live_places(page, key).queue.meets(name) for name in names)
