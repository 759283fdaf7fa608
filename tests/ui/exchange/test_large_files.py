import pytest
from PySide6.QtCore import QSignalBlocker

from modeler.model.data import data_files
from modeler.model.storage.reading import from_data
from modeler.ui.forms.dialog import open_dialog
from modeler.ui.run import Runner
from modeler.ui.tasks.data_reader import reader
from modeler.ui.tasks.progress_dialog import ProgressDialog
from tests.engine.models import activity, block, model, sink
from tests.processes import child_processes
from tests.ui import filling
from tests.ui.exchange.test_exchange import in_dialogs
from tests.ui.running import settle, wait_until

ROWS = 30_000


@pytest.fixture
def load(window, tmp_path, monkeypatch):
    """Opens a model with a large file of arrivals, which this process is unable to read."""
    monkeypatch.delattr(data_files, "open_sheet")

    def load(duration="weight", last="9"):
        rows = "".join(f"{time},1.5\n" for time in range(ROWS - 1))
        (tmp_path / "in.csv").write_text(f"time,Weight\n{rows}{last},1.5\n")
        data = model([block("source", "In", file="in.csv"), activity("Work", duration), sink()])
        window.document.load(from_data(data), folder=tmp_path)
        return window.document

    return load


def until_read(document):
    wait_until(lambda: not document.data.unread)


def test_labels_are_checked_once_another_process_has_read_the_file(window, load):
    document = load(duration="weight + wieght")
    assert document.check_now() == []
    assert window.statusBar().currentMessage() == "Reading in.csv…"
    dialog = open_dialog(window, document, "Work")
    until_read(dialog.document)
    assert len(document.data.arrivals["In"].labels["weight"]) == ROWS
    assert [problem.message[:8] for problem in document.problems] == ['"wieght"']
    assert 'Did you mean "weight"' in filling.notices(dialog)[0]
    assert (window.statusBar().currentMessage(), child_processes()) == ("", [])


def test_a_bad_cell_is_reported_and_a_mended_file_is_read_again(load):
    document = load(last="soon")
    document.check_now()
    until_read(document)
    assert f"row {ROWS + 1}" in document.problems[0].message.replace(",", "")
    load().check_now()
    until_read(document)
    assert document.problems == []


def test_a_run_waits_for_the_file_unless_that_is_cancelled(window, load):
    load()
    runner = window.part(Runner)
    cancelling = (ProgressDialog, lambda dialog: filling.press(dialog, "cancel"))
    with QSignalBlocker(reader), in_dialogs(cancelling):  # Else the dialog may close by itself before the click.
        runner.rush()
    assert runner.snapshot is None
    runner.rush()
    settle(window)
    assert runner.results().statistics["cases"]["finished"] == ROWS
