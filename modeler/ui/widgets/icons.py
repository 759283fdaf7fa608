"""Icons that follow the theme.

Each is a file in `resources/icons`: 24 by 24, lines 1.7 wide in `currentColor`, with round ends. Every kind of
element has one under its `tag_of` name.
"""

from functools import cache, lru_cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from modeler.assets import RESOURCES
from modeler.ui.widgets.theme import theme


@cache
def icon(name: str, role: str = "text") -> QIcon:
    """The icon of this name in a role's colour. It follows the theme by itself."""
    return QIcon(_Tinted(name, role))


@lru_cache(maxsize=512)
def renderer(name: str, colour: str) -> QSvgRenderer:
    """An SVG renderer that paints an icon at any size. `colour` is as in `theme.colours`."""
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    return QSvgRenderer(drawing.replace(b"currentColor", colour.encode()))


@lru_cache(maxsize=1024)
def _pixmap(name: str, colour: str, side: int) -> QPixmap:
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        renderer(name, colour).render(painter, QRectF(0, 0, side, side))
    return pixmap


class _Tinted(QIconEngine):
    def __init__(self, name: str, role: str) -> None:
        super().__init__()
        self._name, self._role = name, role

    def clone(self) -> QIconEngine:
        return _Tinted(self._name, self._role)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        colour = theme.colours["disabled" if mode == QIcon.Mode.Disabled else self._role]
        return _pixmap(self._name, colour, max(1, min(size.width(), size.height())))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        square = QRect(0, 0, side, side)
        square.moveCenter(rect.center())
        painter.drawPixmap(square, self.pixmap(square.size() * painter.device().devicePixelRatioF(), mode, state))
