"""Where other features add buttons to the forms. Each key is a button's text."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from modeler.ui.forms.draft import Place

DISTRIBUTION_TOOLS: dict[str, Callable[[QWidget, Place], str | None]] = {}
"""Buttons in the distribution picker. Each returns an expression for the picker to show, or None."""

FILE_TOOLS: dict[str, Callable[[QWidget, Place], None]] = {}
"""Buttons below each field that names a file. The first also runs when a file has been picked."""
