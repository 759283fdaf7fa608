"""The Tokens panel: all live tokens, and why each waits."""

from collections.abc import Sequence
from operator import attrgetter

from modeler.debugger.session import Session
from modeler.debugger.time_format import format_time
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.run_view import RunView
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.tokens.relations import outermost_carrier
from modeler.engine.tokens.token import CARRIED, ENDED, STATE_NAMES, Token
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.export import Cell
from modeler.ui.panels.table_rows import Column
from modeler.ui.panels.tables import Table
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window

_MANY = 3000
"""Of more tokens than this, only the first of each queue are listed while the model runs."""
_ID = attrgetter("id")


def _place(token: Token) -> str:
    block = (outermost_carrier(token) if token.state == CARRIED else token).block
    return block.name if block else ""


_COLUMNS = (
    Column("Token", 7, "{:.0f}".format, _ID),
    Column("Case", 7, "{:.0f}".format, attrgetter("case")),
    Column("Block", 15, key=_place),
    Column("State", 15, key=attrgetter("state")),
    Column("Since", 9, format_time, attrgetter("arrived")),
    Column("Labels", 14),
    Column("Why it waits", 40),
)


class TokensPanel(LivePanel):
    """The panel that lists the live tokens, with where each is and why it waits."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.table = Table[Token]("Tokens", _COLUMNS, self._cells)
        self.note = self.table.fill_panel(self)
        self._paused: tuple[PausedRun, PausedRun] | None = None
        self.table.rearranged.connect(self.renew)
        self.table.chosen.connect(lambda token: runner.select_token(token.id))
        self.table.opened.connect(self._reveal)
        runner.token_changed.connect(self._mark)

    def refresh(self, session: Session) -> None:
        living, paused = session.now.view.live_tokens, session.now.paused
        is_sample = self.runner.is_running and living > _MANY
        tokens = list(filter(_ID, paused.some_tokens(20, 200) if is_sample else paused.tokens))
        if len(tokens) <= _MANY:
            tokens.sort(key=_ID)
        if self.table.words:
            tokens = self._filtered(session, tokens)
        self.table.show_items(tokens)
        note = f"{len(tokens):,} of {living:,} tokens" if len(tokens) < living else f"{living:,} tokens"
        self.note.setText(f"{note}. Pause to see them all." if is_sample else note)
        self._mark()

    def forget(self) -> None:
        self._paused = None
        self.table.show_items([])

    def _filtered(self, session: Session, tokens: list[Token]) -> list[Token]:
        """The tokens that match the filter. A number finds a token or a case; labels count only among few tokens."""
        view, words = session.now.view, self.table.words
        if len(words) == 1 and words[0].isdecimal() and len(words[0]) < 19:
            number = int(words[0])
            return [token for token in tokens if token.id == number or token.case == number]
        if len(tokens) <= _MANY:
            texts = (f"{_place(each)} {STATE_NAMES[each.state]} {_labels(view, each)}" for each in tokens)
            return [token for token, text in zip(tokens, texts, strict=True) if self.table.matches(text)]
        blocks = filter(None, map(view.block, view.copies.model.by_id))
        states = {
            block: {state for state, name in enumerate(STATE_NAMES) if self.table.matches(f"{block.name} {name}")}
            for block in blocks
        }
        return [token for token in tokens if (block := token.block) and token.state in states.get(block, ())]

    def _cells(self, token: Token) -> Sequence[Cell]:
        if (session := self.runner.session) is None or token.state == ENDED:
            return [int(token.id), int(token.case), "", STATE_NAMES[ENDED], None, "", ""]
        view, paused, wait = session.now.view, session.now.paused, None
        if view.live_tokens <= _MANY:
            wait = why_waiting(paused, token)
        elif not self.runner.is_busy:
            # Finding the place in a long queue means walking it, for each row.
            if self._paused is None or self._paused[0] is not paused:
                self._paused = (paused, session.now.simulation.paused(with_places=False))
            wait = why_waiting(self._paused[1], token)
        since = view.in_units(outermost_carrier(token).arrived)
        return [
            int(token.id),
            int(token.case),
            _place(token),
            STATE_NAMES[token.state],
            since,
            _labels(view, token),
            str(wait or ""),
        ]

    def _mark(self) -> None:
        items, chosen = self.table.rows.items, self.runner.token
        if len(items) <= _MANY and len(self.table.selected()) < 2:
            self.table.mark(next((row for row, token in enumerate(items) if token.id == chosen), None))

    def _reveal(self, token: Token) -> None:
        if self.runner.session and (block := outermost_carrier(token).block):
            self.document.revealed.emit(block.id)


def _labels(view: RunView, token: Token) -> str:
    return ", ".join(f"{name} = {value[:200]}" for name, value in view.labels_of(token).items())
