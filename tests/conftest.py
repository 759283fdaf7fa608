import os

import pytest

from tests.waiting import TIMEOUT_SECONDS

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture
def app(qapp, tmp_path, monkeypatch):
    """The application, with its settings and recovery copies in a scratch folder."""
    from modeler.ui.shell.app import application
    from tests.ui.scratch import keep_settings_in

    monkeypatch.setenv("MODELER_STATE", str(tmp_path / "state"))
    keep_settings_in(tmp_path / "settings")
    return application()


@pytest.fixture
def window(app, qtbot):
    """A shown window of 1366 by 768 with a new, empty model. It closes without asking about unsaved work."""
    from PySide6.QtCore import QEvent

    from modeler.ui.shell.window import Window

    window = Window()
    window.resize(1366, 768)
    with qtbot.waitActive(window, timeout=1000 * TIMEOUT_SECONDS):
        window.show()
        window.activateWindow()
    yield window
    window.may_discard = lambda: True
    window.close()
    window.deleteLater()
    app.clipboard().clear()  # Offscreen, Qt would free what was copied after Python has gone, and crash.
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
