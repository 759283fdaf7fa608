"""Finds the icons, examples and templates that come with the program."""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).parent

RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
"""The folder of resources: inside the package once it is installed, and beside it in a checkout."""

DOCS = RESOURCES.parent / "docs"

IS_STANDALONE = getattr(sys, "frozen", False) or Path(sys.prefix, "standalone").is_file()
"""Whether this is the application that comes with its own Python, to which no library can be added."""
