"""A field that names an icon."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from modeler.diagram.rendering.shapes import symbol_icon
from modeler.model.elements.looks import PICTURE_SUFFIXES, SYMBOLS
from modeler.ui.files.file_dialogs import choose_file_to_read
from modeler.ui.forms import wording
from modeler.ui.forms.editors.choices import Choice
from modeler.ui.forms.editors.files import as_stored
from modeler.ui.widgets import icons, messages
from modeler.ui.widgets.user_pictures import PictureError, read_picture

PICTURES = f"Pictures (*{' *'.join(PICTURE_SUFFIXES)})"


class IconChoice(Choice):
    """A list of the program's icons, whose last entry asks for a picture of the user's own."""

    def entries(self) -> Sequence[tuple[str, Any]]:
        return [*((wording.in_words(name), name) for name in SYMBOLS), ("A picture of your own…", ...)]

    def when_empty(self) -> str:
        return "A dot" if self.place.field.name == "token_icon" else "The usual"

    def refresh(self) -> None:
        super().refresh()
        for index, (_, name) in enumerate(self.box.entries):
            if symbol := symbol_icon(name):
                self.box.setItemIcon(index, icons.icon(symbol, "muted"))

    def choose(self, value: Any) -> None:
        if value is not ...:
            self.place.set(value)
        elif file := choose_file_to_read(self, "Choose a picture", PICTURES, self.place.draft.document.folder):
            self._take(file)
        self.refresh()

    def _take(self, file: Path) -> None:
        try:
            read_picture(str(file), None)
        except PictureError as error:
            messages.warn(self, str(error))
        else:
            self.place.set(as_stored(file, self.place.draft.document.folder))
