"""Makes the pictures in docs/images: `python -m tests.manual.screenshots [SCRIPT ...]`."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from modeler.assets import DOCS
from tests.manual import clinic, deadlock, dock, guides
from tests.ui.running import spin
from tests.ui.scratch import scratch_window


def with_few_colours(image):
    """A third of the size, and it looks the same."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    colours, counts = np.unique(np.frombuffer(image.constBits(), np.uint32), return_counts=True)
    palette = colours[np.argsort(-counts)[:256]].tolist()
    return image.convertToFormat(QImage.Format.Format_Indexed8, palette, Qt.ImageConversionFlag.ThresholdDither)


def shoot(name, view):
    """Saves a widget, or a cutting of one, once it has come to rest."""
    spin(1.2)
    with_few_colours(view.grab().toImage()).save(str(DOCS / "images" / f"{name}.png"), "PNG", 0)


def main(wanted):
    os.environ["MODELER_THEME"] = "light"
    with tempfile.TemporaryDirectory() as folder:
        scripts = {
            "dock": dock.follow,
            "clinic": partial(clinic.follow, slides=Path(folder) / "clinic.pptx"),
            "deadlock": deadlock.follow,
            **{script.__name__: partial(script, folder=Path(folder)) for script in guides.SCRIPTS},
        }
        for name in wanted or scripts:
            with scratch_window() as window:
                print(name, *scripts[name](window, shoot) or (), sep="\n  ")


if __name__ == "__main__":
    main(sys.argv[1:])
