"""Uses the window at random, and fails on any exception, Qt warning or hang.

    xvfb-run python -m tests.ui.monkey --seconds 600 --seed 1

It writes only in a scratch folder: it cancels file dialogs, and stays out of printing, help and experiments.
"""

import argparse
import faulthandler
import random
import sys
import time
import traceback
from collections import Counter, deque

from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
)
from shiboken6 import isValid

from modeler.ui.canvas import Canvas
from modeler.ui.docks.palette import Palette
from modeler.ui.files.gallery import EXAMPLES, examples
from modeler.ui.run.runner import Runner
from modeler.ui.shell.window import MODEL_VIEW
from tests.ui import driving
from tests.ui.scratch import scratch_window

HANG_SECONDS = 60
SHUNNED = ("Quit", "Close window", "New window", "Print", "Save", "Open recent", "Theme", "Help")
TEXTS = ("3", "0", "-1", "0.5", "exponential(4)", "weight", "1 +", "<b>&x", "act", "zone", "sink", "res", "")
KEYS = ("Del", "Esc", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+C", "Ctrl+V", "Ctrl+D", "Ctrl+G", "Ctrl+0", "F2", "Return")
KEYS += ("Left", "Ctrl+Right", "Tab", "F5", "F5", "F6", "F6", "Shift+F6", "Shift+F5")
CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit, QTabBar)


class Monkey:
    def __init__(self, window, seed):
        self.window, self.canvas, self.random = window, window.part(Canvas), random.Random(seed)
        self.done, self.recent, self.faults = Counter(), deque(maxlen=12), []
        self._examples = examples()

    def run(self, seconds=float("inf"), steps=float("inf")):
        """Each step is started by a timer, so that steps go on while a dialog is open."""
        self._deadline, self._steps, self._loop = time.monotonic() + seconds, steps, QEventLoop()
        hook, handler = sys.excepthook, qInstallMessageHandler(self._note_warning)
        sys.excepthook = lambda *failure: self._note("".join(traceback.format_exception(*failure)))
        self.open_example()
        QTimer.singleShot(0, self._step)
        self._loop.exec()
        faulthandler.cancel_dump_traceback_later()
        sys.excepthook = hook
        qInstallMessageHandler(handler)
        return self.faults

    def _note(self, fault):
        if not any(known.startswith(fault) for known in self.faults):
            self.faults.append(f"{fault}\nafter step {self.done.total()}: {', '.join(self.recent)}")

    def _note_warning(self, kind, _context, text):
        if kind != QtMsgType.QtDebugMsg and not text.startswith("This plugin does not support"):
            self._note(f"Qt: {text}")

    def _step(self):
        front = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        is_over = time.monotonic() > self._deadline or self.done.total() >= self._steps
        if not is_over:
            watch_for_hang()
        if is_over and not front:
            self._loop.quit()
            return
        QTimer.singleShot(self.random.choice((0, 0, 5, 20)), self._step)
        if is_over and isinstance(front, QDialog):
            QDialog.done(front, 0)  # Closing may only ask whether to discard the changes.
        elif front and (is_over or isinstance(front, QFileDialog) or self.random.random() < 0.12):
            front.close()
        elif front:
            self._record("dialog")
            self._use_popup(front) if front is QApplication.activePopupWidget() else self._poke(front)
        else:
            if self.window.view != MODEL_VIEW:
                self.window.show_view(MODEL_VIEW)
            self.window.activateWindow()
            weights = {"drop": 6, "drag": 12, "click": 14, "key": 18, "text": 4, "wheel": 3, "menu": 8, "control": 20}
            [name] = self.random.choices([*weights, "open_example"], [*weights.values(), 2])
            self._record(name)
            getattr(self, name)()

    def _record(self, name):
        self.done[name] += 1
        self.recent.append(name)

    def _inside(self, widget):
        return QPoint(self.random.randint(0, widget.width()), self.random.randint(0, widget.height()))

    def _place(self):
        """Mostly on a shape, on its rim or on a flow."""
        page, draw = self.canvas.page, self.random.random()
        seen = self.canvas.visible_box
        if draw < 0.6 and (shapes := page.shapes_in(seen)):
            box = page.boxes[self.random.choice(shapes)]
            return self.canvas.to_view(box.centre if draw < 0.45 else (box.right, box.centre[1])).toPoint()
        if draw < 0.75 and (flows := page.flows_in(seen)):
            return self.canvas.to_view(self.random.choice(page.routes[self.random.choice(flows)])).toPoint()
        return self._inside(self.canvas)

    def open_example(self):
        self.window.document.load(self.random.choice(self._examples), folder=EXAMPLES)
        self.window.part(Runner).speed = self.random.randint(0, 100)
        driving.choose(self.window, "Run", self.random.choice(("Run", "Run", "Run to the end", "Step")))

    def drop(self):
        if titles := [title for title, tile in self.window.part(Palette).tiles.items() if tile.isVisible()]:
            driving.drop(self.window, self.random.choice(titles), self.canvas.to_scene(self._place()))

    def drag(self):
        self.canvas.setFocus()
        button = self.random.choice((driving.LEFT,) * 6 + (Qt.MouseButton.MiddleButton,))
        driving.drag(self.canvas, self._place(), self._place(), button, release=False)
        if self.random.random() < 0.1:
            self.key()
        QTest.mouseRelease(self.canvas, button, driving.PLAIN, self._place())

    def click(self):
        self.canvas.setFocus()
        draw, place = self.random.random(), self._place()
        modifier = Qt.KeyboardModifier.ShiftModifier if draw < 0.15 else driving.PLAIN
        QTest.mouseClick(self.canvas, driving.RIGHT if draw > 0.85 else driving.LEFT, modifier, place)
        if 0.15 < draw < 0.3:
            QTest.mouseDClick(self.canvas, driving.LEFT, driving.PLAIN, place)

    def key(self):
        if QApplication.focusWidget():
            self.recent.append(keys := self.random.choice(KEYS))
            driving.press(keys)

    def text(self):
        if QApplication.focusWidget():
            driving.type_text(self.random.choice(TEXTS))

    def wheel(self):
        place, turn = QPointF(self._inside(self.canvas)), QPoint(0, self.random.choice((-240, -120, 120, 240)))
        modifier = self.random.choice((driving.PLAIN, Qt.KeyboardModifier.ControlModifier))
        rest = (Qt.MouseButton.NoButton, modifier, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(self.canvas, QWheelEvent(place, place, QPoint(), turn, *rest))

    def menu(self):
        self._choose_from(self.window.menus.menu(self.random.choice(("File", "Edit", "View", "Model", "Run", "Run"))))

    def _choose_from(self, menu):
        entries = [
            entry for entry in menu.actions() if entry.isEnabled() and entry.text() and _is_allowed(entry.text())
        ]
        if entries:
            entry = self.random.choice(entries)
            self.recent.append(entry.text())
            self._choose_from(QMenu.menuInAction(entry)) if QMenu.menuInAction(entry) else entry.trigger()

    def _use_popup(self, popup):
        if isinstance(popup, QMenu):
            popup.hide()
            self._choose_from(popup)
        else:
            QTest.keyClick(
                QApplication.focusWidget() or popup, self.random.choice((Qt.Key.Key_Down, Qt.Key.Key_Return))
            )

    def control(self):
        shown = [top for top in QApplication.topLevelWidgets() if top.isVisible() and top.parent()]
        self._poke(self.random.choice([self.window, *shown]))

    def _poke(self, parent):
        """Clicks any control, and types into it if it takes text."""
        found = [widget for kind in CONTROLS for widget in parent.findChildren(kind) if widget.isVisible()]
        found = [w for w in found if w.isEnabled() and _is_allowed(w.text() if isinstance(w, QAbstractButton) else "")]
        if widget := found and self.random.choice([w for w in found if not hasattr(w, "preset")] or found):
            self.recent.append(f"{type(widget).__name__} {widget.accessibleName()}")
            surface = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
            widget.setFocus()
            QTest.mouseClick(surface, driving.LEFT, driving.PLAIN, self._inside(surface))
            if isValid(widget) and isinstance(widget, QLineEdit):
                widget.selectAll()
                QTest.keyClicks(widget, self.random.choice(TEXTS))
                QTest.keyClick(widget, Qt.Key.Key_Tab)


def watch_for_hang():
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)


def _is_allowed(text):
    return not any(word in text.replace("&", "") for word in SHUNNED)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    faulthandler.enable()
    with scratch_window() as window:
        monkey = Monkey(window, options.seed)
        faults = monkey.run(options.seconds)
        watch_for_hang()
    print(*faults, f"{monkey.done.total()} steps, {len(faults)} faults: {dict(monkey.done)}", sep="\n\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
