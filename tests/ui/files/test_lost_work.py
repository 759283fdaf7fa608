"""Space, Enter and Escape lose no work in any dialog, and neither does another program that writes the file."""

import json
import os

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from modeler.model.storage.reading import load
from modeler.ui.files import autosave
from modeler.ui.files.autosave import offer_recovery, state_folder
from modeler.ui.files.file_menu import Files
from modeler.ui.files.file_watcher import Watcher
from modeler.ui.shell.app import open_window
from modeler.ui.widgets.input_dialog import ask_for_text
from tests.ui import filling
from tests.ui.driving import answering, choose, drop, press, type_text
from tests.ui.files.test_files import MODEL, opened, retitle
from tests.ui.running import wait_until

SPACE, ENTER, ESCAPE = KEYS = Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Escape
each_key = pytest.mark.parametrize("key", KEYS, ids=lambda key: key.name)


def copies():
    return "".join(copy.read_text() for copy in state_folder().glob("*.unsaved"))


def write_elsewhere(window, path, text, *answers):
    """Changes the file as another program would, and waits until the window has dealt with that."""
    noticed = []
    window.part(Files).findChild(Watcher).changed.connect(lambda: noticed.append(True))
    later = path.stat().st_mtime + 10
    with answering(*answers):
        path.write_text(text)
        os.utime(path, (later, later))
        wait_until(lambda: noticed)


def test_a_file_with_the_same_content_raises_no_question(window, tmp_path):
    path = opened(window, tmp_path)
    retitle(window)
    write_elsewhere(window, path, json.dumps(MODEL))
    write_elsewhere(window, path, json.dumps(MODEL, indent=4))
    with answering():
        press("Ctrl+S")
    assert load(path).name == "Harbour"


@each_key
def test_a_key_that_was_meant_for_a_name_does_not_reload(window, tmp_path, key):
    path = opened(window, tmp_path)
    drop(window, "Activity", (200, 100))
    press("F2")
    type_text("Unload", enter=False)
    write_elsewhere(window, path, changed := json.dumps(MODEL | {"name": "Quayside"}), key)
    assert window.document.model.name == "Dock" and "Unload" in window.document.model.by_name
    wait_until(lambda: "Unload" in copies())
    write_elsewhere(window, path, changed)


def test_reloading_can_be_undone_and_so_can_the_edits_before_it(window, tmp_path):
    path = opened(window, tmp_path)
    drop(window, "Sink", (200, 100))
    mine = window.document.model
    write_elsewhere(window, path, json.dumps(MODEL | {"name": "Quayside"}), "Reload")
    assert (window.document.model.name, window.isWindowModified()) == ("Quayside", False)
    choose(window, "Edit", "Undo")
    assert window.document.model == mine and window.isWindowModified()
    choose(window, "Edit", "Undo")
    assert len(window.document.model.blocks) == 1


def test_a_file_that_was_reloaded_in_part_is_not_saved_over_unasked(window, tmp_path):
    path = opened(window, tmp_path)
    write_elsewhere(window, path, text := json.dumps(MODEL | {"time_unt": "hours"}), "Reload", "OK")
    with answering(ESCAPE):
        choose(window, "File", "Save")
    assert path.read_text() == text


@each_key
def test_no_key_drops_unsaved_work_on_closing(window, tmp_path, key):
    path = opened(window, tmp_path)
    retitle(window)
    with answering(key):
        press("Ctrl+W")
    assert (load(path).name, window.isVisible()) == (("Dock", True) if key == ESCAPE else ("Harbour", False))


@each_key
@pytest.mark.parametrize("name", ["Plan 1.2", "Plan 1.2.pflow"])
def test_no_key_replaces_a_file(window, tmp_path, key, name):
    def type_name():
        dialog = QApplication.activeModalWidget()
        (box := dialog.findChild(QLineEdit, "fileNameEdit")).setText(str(tmp_path / name))
        QTest.keyClick(box, ENTER)
        if dialog.isVisible():
            dialog.reject()

    (path := tmp_path / "Plan 1.2.pflow").write_text("another")
    QTimer.singleShot(0, type_name)
    with answering(key):
        choose(window, "File", "Save as")
    assert path.read_text() == "another"


@each_key
def test_no_key_discards_a_recovery_copy(window, key):
    about = {"title": "Dock", "path": None, "folder": None}
    (state_folder() / "crashed.unsaved").write_text(f"{json.dumps(about)}\n{json.dumps(MODEL)}")
    with answering(key):
        offer_recovery(window, open_window)
    assert "Done" in copies()


def test_recovery_leaves_a_window_with_unsaved_settings_alone(window):
    about = {"title": "Dock", "path": None, "folder": None}
    (state_folder() / "crashed.unsaved").write_text(f"{json.dumps(about)}\n{json.dumps(MODEL)}")
    retitle(window)
    others = []
    with answering(ENTER):
        offer_recovery(window, lambda: others.append(open_window()) or others[0])
    assert (window.document.model.name, others[0].document.model.name) == ("Harbour", "Dock")
    with answering("Don't save"):
        others[0].close()


def settings_with(window, name, text):
    choose(window, "Model", "Model settings")
    filling.fill(dialog := filling.dialog(), name, text)
    return dialog


@each_key
@pytest.mark.parametrize(("text", "until"), [("99", 99), ("a lot", 480)])
def test_no_key_drops_what_was_typed_in_a_properties_dialog(window, key, text, until):
    dialog = settings_with(window, "run.until", text)
    with answering(key):
        QTest.keyClick(dialog, ESCAPE)
    assert window.document.latest_model.run.until == until
    if key == ESCAPE or until == 480:
        filling.close(dialog, "cancel")
    else:
        assert window.document.model.run.until == until


def test_closing_the_grid_asks_about_the_cell_that_is_being_typed(window, tmp_path):
    opened(window, tmp_path)
    choose(window, "Model", "Edit in a grid")
    grid = filling.dialog()
    type_text("Gone", enter=False)
    with answering(ENTER):
        grid.close()
    assert "Gone" in window.document.model.by_name


@pytest.mark.parametrize("leave", [lambda dialog: press("Esc"), lambda dialog: dialog.close()], ids=["escape", "close"])
@pytest.mark.parametrize(
    ("typed", "answers", "result"),
    [
        ("", [], None),
        ("12", [SPACE], 12),
        ("12", [ESCAPE, ENTER], 12),
        ("12", ["Discard"], None),
        ("x", [SPACE, ENTER, ESCAPE, "Discard"], None),
    ],
)
def test_a_small_dialog_asks_before_it_drops_typed_text(window, leave, typed, answers, result):
    def use():
        filling.dialog()
        type_text(typed, enter=False)
        for _ in answers or [None]:
            leave(filling.dialog())

    QTimer.singleShot(0, use)
    with answering(*answers):
        assert ask_for_text(window, "Number", "Which?", "1", int) == result


def test_changes_in_an_open_dialog_are_autosaved_and_keep_other_files_out(window, tmp_path):
    dialog = settings_with(window, "run.until", "12345")
    wait_until(lambda: "12345" in copies())
    opened(window, tmp_path)
    assert dialog.isVisible() and window.document.path is None
    filling.close(dialog, "cancel")
    assert not copies()


def test_autosave_tries_again_after_a_failure(window, monkeypatch):
    def fail_once(*_):
        monkeypatch.setattr(autosave, "write_atomically", write)
        raise OSError(28, "No space left on device")

    write = autosave.write_atomically
    monkeypatch.setattr(autosave, "write_atomically", fail_once)
    retitle(window)
    wait_until(lambda: "Harbour" in copies())
