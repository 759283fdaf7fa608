import json

from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from modeler.model.storage.reading import from_data, load
from modeler.ui.files.file_dialogs import recent_files
from modeler.ui.files.file_menu import Files
from tests.ui.driving import LEFT, PLAIN, answering, choose
from tests.ui.running import wait_until

MODEL = {"format": 1, "name": "Dock", "blocks": [{"kind": "sink", "name": "Done", "position": [0, 0]}]}


def opened(window, tmp_path, data=MODEL):
    path = tmp_path / "dock.pflow"
    path.write_text(json.dumps(data))
    window.open_file(path)
    return path


def retitle(window, name="Harbour"):
    window.document.edit("Rename", lambda model: replace(model, name=name))


def test_edits_are_saved_and_can_still_be_undone(window, tmp_path):
    path = opened(window, tmp_path)
    retitle(window)
    assert window.isWindowModified()
    choose(window, "File", "Save")
    assert (load(path).name, window.isWindowModified(), recent_files()) == ("Harbour", False, [path])
    choose(window, "Edit", "Undo")
    assert (window.document.model.name, window.isWindowModified()) == ("Dock", True)


def test_cancelling_the_prompt_keeps_unsaved_work(window):
    retitle(window)
    with answering("Cancel", "Cancel"):
        choose(window, "File", "New model")
        assert not window.close()
    assert window.document.model.name == "Harbour"


def test_a_file_that_is_read_in_part_opens_as_a_copy(window, tmp_path):
    with answering("OK") as texts:
        opened(window, tmp_path, MODEL | {"time_unt": "hours"})
    assert 'Did you mean "time_unit"' in texts[0]
    assert (window.document.path, window.document.model.name) == (None, "Dock")


def test_a_full_disk_leaves_the_file_and_the_model(window, tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError(28, "No space left on device")

    path = opened(window, tmp_path)
    retitle(window)
    monkeypatch.setattr("os.fsync", fail)
    with answering("OK") as texts:
        assert not window.part(Files).save()
    assert "No space left" in texts[0]
    assert (load(path).name, window.document.model.name, window.document.is_modified) == ("Dock", "Harbour", True)
    assert not list(tmp_path.glob(".*.tmp"))


def test_a_change_on_disk_is_noticed(window, tmp_path):
    path = opened(window, tmp_path)
    with answering("Reload"):
        path.write_text(json.dumps(MODEL | {"name": "Quayside"}))
        wait_until(lambda: window.document.model.name == "Quayside")


def test_saving_does_not_silently_replace_a_change_on_disk(window, tmp_path):
    path = opened(window, tmp_path)
    retitle(window)
    path.write_text(json.dumps(MODEL | {"name": "Changed elsewhere"}))
    with answering("Cancel", "Keep mine") as texts:
        assert not window.part(Files).save()
        wait_until(lambda: len(texts) == 2)  # The offer to reload follows, and would block if it came unanswered.
    assert load(path).name == "Changed elsewhere"


def test_a_name_with_a_dot_still_gets_the_suffix(window, tmp_path):
    def type_name():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "Plan 1.2"))
        dialog.accept()

    QTimer.singleShot(0, type_name)
    choose(window, "File", "Save as")
    assert window.document.path == tmp_path / "Plan 1.2.pflow" and window.document.path.is_file()


def test_a_new_model_after_an_unsaved_import_has_nothing_to_save(window):
    window.replace_model(from_data(MODEL), modified=True)
    with answering("Don't save"):
        choose(window, "File", "New model")
    assert not window.isWindowModified()


def test_a_file_that_is_removed_and_put_back_changed_is_noticed(window, tmp_path):
    path = opened(window, tmp_path)
    path.unlink()
    wait_until(window.isWindowModified)
    with answering("Reload"):
        path.write_text(json.dumps(MODEL | {"name": "Quayside"}))
        wait_until(lambda: window.document.model.name == "Quayside")


def test_a_dropped_file_is_opened_after_the_drop_has_ended(window, tmp_path):
    (path := tmp_path / "dock.pflow").write_text(json.dumps(MODEL))
    (content := QMimeData()).setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(drop := QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, PLAIN))
    assert drop.isAccepted() and window.document.path is None
    wait_until(lambda: window.document.path == path)
