"""The status bar while the launcher compiles the engine, and the change to that engine."""

import os
import subprocess
import sys
from pathlib import Path

import build_progress
import pytest
from PySide6.QtWidgets import QDialog

from modeler import engine_loading
from modeler.ui.run import engine_status
from modeler.ui.run.engine_status import EngineStatus
from tests.ui.running import wait_until


@pytest.fixture
def progress(tmp_path):
    return tmp_path / "progress"


@pytest.fixture
def status(window, progress, monkeypatch):
    """It begins without a compiled engine, and only pretends to change engines."""
    monkeypatch.setenv(build_progress.VARIABLE, str(progress))
    monkeypatch.setattr(engine_status, "_POLL_MS", 1)
    for name in ("is_built", "is_compiled"):
        monkeypatch.setattr(engine_loading, name, lambda: False)
    monkeypatch.setattr(engine_loading, "reload_engine", lambda: setattr(engine_loading, "is_compiled", lambda: True))
    return EngineStatus(window)


def shows(status, state):
    wait_until(lambda: status.label.text() == f"Engine: {state}")


def test_progress_is_shown_and_then_a_failure_with_its_cause(status, progress):
    build_progress.write(progress, stage="Compiling the C code", done=0.42)
    shows(status, "compiling, 42%")
    assert (status.bar.isVisible(), status.bar.value()) == (True, 42)
    build_progress.write(progress, failure="No space left on device")
    shows(status, "interpreted")
    assert "No space left" in status.label.toolTip() and not status.bar.isVisible()


def test_a_launcher_that_has_fallen_silent_is_not_shown_as_compiling(status, progress):
    build_progress.write(progress, stage="Compiling the C code", done=0.42)
    os.utime(progress, (0, 0))
    shows(status, "interpreted")
    assert "next start" in status.label.toolTip()


def test_the_engine_is_not_changed_under_a_dialog(window, status, monkeypatch):
    dialog = QDialog(window)
    dialog.open()
    monkeypatch.setattr(engine_loading, "is_built", lambda: True)
    shows(status, "ready")
    assert not engine_loading.is_compiled()
    dialog.reject()
    shows(status, "compiled")
    assert not status.bar.isVisible()


def test_the_window_changes_engine_and_keeps_the_work_and_the_run(progress):
    """In a process of its own, since it replaces the engine's modules."""
    command = [sys.executable, "-m", "tests.ui.run.changing_engine"]
    environment = os.environ | {build_progress.VARIABLE: str(progress)}
    ended = subprocess.run(command, cwd=Path(__file__).parents[3], env=environment, capture_output=True, text=True)
    assert (ended.returncode, "Traceback" in ended.stderr) == (0, False), ended.stderr
