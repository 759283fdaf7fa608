"""Reads the user's PNG, JPEG and SVG files, within limits of size. Reading one opens no other file."""

import re
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter
from PySide6.QtSvg import QSvgRenderer

from modeler.model.elements.looks import SYMBOLS
from modeler.model.pictures import file_fault

_MOST_PIXELS, _MOST_SVG_ELEMENTS = 50_000_000, 200_000
_LONGEST_SIDE = 3200
"""A larger picture is reduced to this, and an SVG is drawn at this size."""
_FORMAT = QImage.Format.Format_ARGB32_Premultiplied
_SMOOTH, _KEEP = Qt.TransformationMode.SmoothTransformation, Qt.AspectRatioMode.KeepAspectRatio
_WITHIN_THE_FILE = re.compile(r"#[\w.:-]+|data:image/\w+;base64,\s*(iVBORw0KGgo|/9j/)[\w+/=\s]*")
"""A link to an element of the same SVG, or to a PNG or JPEG that is spelt out in it."""


class PictureError(Exception):
    """A picture cannot be shown. The message names the file and the cause."""


class UserPicture:
    """A picture that has been read, with the smaller copies from which it is drawn without jagged lines."""

    def __init__(self, image: QImage) -> None:
        self.aspect = image.height() / image.width()
        self._copies = [image]
        self._inverted: dict[int, QImage] = {}

    def at_least(self, width: float) -> QImage:
        """The smallest copy that is at least so many pixels wide, or else the largest."""
        while (last := self._copies[-1]).width() > 2 * width and min(last.width(), last.height()) > 1:
            self._copies.append(last.scaled(last.width() // 2, last.height() // 2, _KEEP, _SMOOTH))
        return next((image for image in reversed(self._copies) if image.width() >= width), self._copies[0])

    def on_black(self, width: float) -> QImage | None:
        """Such a copy with light and dark exchanged and its hues kept. None unless it is a drawing on light paper."""
        if _over_white(self._copies[0].scaled(40, 40).scaled(1, 1, mode=_SMOOTH)).pixelColor(0, 0).lightnessF() < 0.7:
            return None
        image = self.at_least(width)
        if image.width() not in self._inverted:
            self._inverted[image.width()] = _with_lightness_inverted(_over_white(image))
        return self._inverted[image.width()]

    def draw_within(self, painter: QPainter, square: QRectF) -> None:
        """Draws it as an icon: as large as fits, in the middle."""
        side = square.width()
        into = QRectF(0, 0, side / max(self.aspect, 1), side * min(self.aspect, 1))
        into.moveCenter(square.center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(into, self.at_least(painter.deviceTransform().mapRect(into).width()))


AnyIcon = str | UserPicture
"""The name of one of the program's symbols, or a picture. The empty name stands for no icon."""


def icon_named(name: str | None, folder: Path | None) -> AnyIcon:
    """The icon that a field names, or none if its picture cannot be shown."""
    if not name or name in SYMBOLS:
        return name or ""
    try:
        return read_picture(name, folder)
    except PictureError:
        return ""


def read_picture(name: str, folder: Path | None) -> UserPicture:
    """Raises `PictureError`. A file is read again only once it has changed."""
    file = (folder or Path()) / name
    if fault := file_fault(file):
        raise PictureError(fault)
    status = file.stat()
    if isinstance(found := _picture_or_fault(file, status.st_mtime_ns, status.st_size), str):
        raise PictureError(f'The picture "{file.name}" {found}.')
    return found


@lru_cache(maxsize=24)
def _picture_or_fault(file: Path, _modified: int, _size: int) -> UserPicture | str:
    try:
        return UserPicture(_drawn_svg(file) if file.suffix.lower() == ".svg" else _read_pixels(file))
    except PictureError as error:
        return str(error)
    except OSError as error:
        return f"cannot be read: {error.strerror}"


def _read_pixels(file: Path) -> QImage:
    reader = QImageReader(str(file))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    if reader.format().data() not in (b"png", b"jpeg"):
        raise PictureError("is not a PNG or JPEG image, whatever its name says")
    size = reader.size()
    if size.width() * size.height() > _MOST_PIXELS:
        most = f"{_MOST_PIXELS / 1e6:.0f} million"
        raise PictureError(f"has {size.width():,} × {size.height():,} pixels, and the most is {most}")
    if (image := reader.read()).isNull():
        raise PictureError("is damaged")
    if max(image.width(), image.height()) > _LONGEST_SIDE:
        image = image.scaled(_LONGEST_SIDE, _LONGEST_SIDE, _KEEP, _SMOOTH)
    return image.convertToFormat(_FORMAT)


def _drawn_svg(file: Path) -> QImage:
    renderer = QSvgRenderer(_without_links(file.read_bytes()))
    if not renderer.isValid() or renderer.viewBoxF().isEmpty():
        raise PictureError("is not an SVG drawing that can be shown")
    size = renderer.viewBoxF().size().scaled(_LONGEST_SIDE, _LONGEST_SIDE, _KEEP).toSize()
    image = QImage(size.expandedTo(QSize(1, 1)), _FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        renderer.render(painter)
    return image


def _without_links(svg: bytes) -> bytes:
    """The drawing without the images, style sheets and entities that it would take from elsewhere."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities="internal", remove_pis=True, remove_comments=True)
    try:
        root = etree.fromstring(svg, parser)
    except etree.XMLSyntaxError as error:
        raise PictureError(f"is not an SVG drawing that can be shown: {error.msg}") from None
    for count, element in enumerate(root.iter(etree.Element)):
        if count == _MOST_SVG_ELEMENTS:
            raise PictureError(f"has more than {_MOST_SVG_ELEMENTS:,} elements. Save it as a PNG image")
        is_image = etree.QName(element).localname.lower().endswith("image")
        for key, link in element.items():
            is_file_name = is_image and link.startswith("#")
            if key.endswith("href") and (is_file_name or not _WITHIN_THE_FILE.fullmatch(link)):
                del element.attrib[key]
    return etree.tostring(root)


def _over_white(image: QImage) -> QImage:
    paper = QImage(image.size(), QImage.Format.Format_RGB32)
    paper.fill(Qt.GlobalColor.white)
    with QPainter(paper) as painter:
        painter.drawImage(0, 0, image)
    return paper


def _with_lightness_inverted(image: QImage) -> QImage:
    import numpy as np

    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.bits(), np.uint8).reshape(-1, 4)
    red, green, blue = channels = pixels.T[:3]
    shift = 255 - np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    channels += shift  # Bytes wrap around, and the sums are within their range.
    return image.convertToFormat(QImage.Format.Format_RGB32)
