"""Text in which elements, tokens and times are links."""

import re
from collections.abc import Iterable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from modeler.debugger.time_format import format_time
from modeler.model.model import Model
from modeler.ui.run import Runner


def _link(target: str, text: str) -> str:
    return f'<a href="{target}" style="text-decoration: none">{escape(text)}</a>'


def token_link(number: int) -> str:
    return _link(f"token:{number}", str(number))


def time_link(time: float) -> str:
    return _link(f"time:{time!r}", format_time(time))


def linked(model: Model, text: str, names: Iterable[str]) -> str:
    """The text, escaped, with a link wherever one of these elements is named."""
    known = sorted({name for name in names if name in model.by_name}, key=len, reverse=True)
    pieces = re.split(rf"(?<!\w)({'|'.join(map(re.escape, known))})(?!\w)", text) if known else [text]
    return "".join(
        _link(f"element:{model.by_name[piece].id.encode().hex()}", piece) if place % 2 else escape(piece)
        for place, piece in enumerate(pieces)
    )


class LinkedText(QLabel):
    """A rich text label whose links select a token, go to a time or reveal an element."""

    def __init__(self, runner: Runner, name: str) -> None:
        super().__init__()
        self._runner = runner
        self.setObjectName(name)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setMinimumWidth(40)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        # Queued, since following a link replaces the text that the label is still working on.
        self.linkActivated.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    def _follow(self, link: str) -> None:
        kind, _, target = link.partition(":")
        if kind == "token":
            self._runner.select_token(int(target))
        elif kind == "time":
            self._runner.seek(float(target))
        else:
            self._runner.document.reveal(bytes.fromhex(target).decode())
