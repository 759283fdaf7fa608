"""Models with a floor, and the mouse on the floor plan."""

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from modeler.ui.floor import FloorCanvas
from modeler.ui.floor.overlay import FloorOverlay
from modeler.ui.shell.window import FLOOR_VIEW
from tests.engine.models import activity, arrivals, block, model, sink
from tests.ui import driving
from tests.ui.driving import LEFT, PLAIN
from tests.ui.running import load

PLACES = [{"name": "Dock", "at": [0, 0]}, {"name": "Corner", "at": [30, 0]}, {"name": "Shelf", "at": [30, 20]}]
PATHS = [{"from": "Dock", "to": "Corner"}, {"from": "Corner", "to": "Shelf"}]


def store(**fields):
    """Three boxes at time 0. A truck from the shelf comes at 5, loads until 6, is back at 11 and unloads until 12."""
    return model(
        [
            arrivals(0, 0, 0, kind=["urgent", "low", "low"]) | {"place": "Dock"},
            block("transport", "Fetch", to="Shelf", by="Truck", load=1, unload=1),
            activity("Put away", 3, place="Shelf"),
            sink(),
        ],
        **{
            "places": PLACES,
            "paths": PATHS,
            "resources": [{"name": "Truck", "speed": 10, "home": "Shelf", "icon": "forklift", "colour": "purple"}],
            "run": {"until": 40},
        }
        | fields,
    )


def show(window, data=None):
    if data:
        load(window, data)
    window.show_view(FLOOR_VIEW)
    QApplication.processEvents()
    return window.part(FloorCanvas)


def at(window, point):
    return window.part(FloorCanvas).to_view(point).toPoint()


def click(window, *points):
    for point in points:
        QTest.mouseClick(window.part(FloorCanvas), LEFT, PLAIN, at(window, point))


def drag(window, start, end, **options):
    driving.drag(window.part(FloorCanvas), at(window, start), at(window, end), **options)


def tool(window, name):
    QTest.mouseClick(window.findChild(QToolButton, f"floor:{name}"), LEFT)


def drop(window, file):
    (content := QMimeData()).setUrls([QUrl.fromLocalFile(str(file))])
    rest = Qt.DropAction.CopyAction, content, LEFT, PLAIN
    for event in (QDragEnterEvent(QPointF(99, 99).toPoint(), *rest), QDropEvent(QPointF(99, 99), *rest)):
        QApplication.sendEvent(window.part(FloorCanvas), event)
    QApplication.processEvents()


def picture(file, colour="#00ff00", size=(200, 100)):
    (image := QImage(*size, QImage.Format.Format_RGB32)).fill(QColor(colour))
    assert image.save(str(file))
    return file


def frames(window):
    window.part(FloorCanvas).repaint()
    return window.part(FloorOverlay).frames


def drawn_at(window, key):
    """The point of the floor at which a token or a unit is drawn."""
    return tuple(each / window.part(FloorCanvas).sheet.scale for each in frames(window).places[key])


def positions(window):
    return {place.name: place.at for place in window.document.model.places}


def with_floor(folder):
    return store(floor_picture={"file": str(picture(folder / "floor.png")), "width": 40, "corner": [-5, -2]})


def green_share(png):
    image = QImage.fromData(png).convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.array(image.constBits()).reshape(-1, 4).astype(int)
    return (pixels[:, 1] - pixels[:, 0] > 150).mean()
