"""Draws the application's icon in the format that a file's suffix names: `python packaging/app_icon.py FILE`."""

import sys
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from modeler.assets import RESOURCES


def draw_icon(target: Path) -> None:
    reader = QImageReader(str(RESOURCES / "icons" / "app.svg"))
    reader.setScaledSize(QSize(512, 512) if target.suffix == ".icns" else QSize(256, 256))
    target.parent.mkdir(exist_ok=True)
    if not reader.read().save(str(target)):
        sys.exit(f"The icon could not be written to {target}.")


if __name__ == "__main__":
    draw_icon(Path(sys.argv[1]))
