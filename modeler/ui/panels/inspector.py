"""The token inspector: why it waits, what it has, and where its time has gone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from modeler.debugger.inspection import part_in_hand
from modeler.debugger.session import Session
from modeler.debugger.time_format import format_date, format_time
from modeler.debugger.token_history import Stretch
from modeler.engine.reporting.token_reports import TokenReport
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.reporting.waits import Wait, listed
from modeler.engine.tokens.token import AWAITING_OUTPUT, PAUSED, RIDING, WORKING, Token
from modeler.model.elements.blocks import Conveyor
from modeler.model.figures import rounded
from modeler.model.model import Model
from modeler.model.money import format_money
from modeler.model.plain_words import case_word
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.linked_text import LinkedText, linked, time_link, token_link
from modeler.ui.panels.plotting.bars import CASE_PARTS, Bar, Piece
from modeler.ui.panels.token_dock import ADVICE
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, label, scrolling
from modeler.ui.widgets.theme import styled, theme

_MOST_LINKS, _MOST_STRETCHES, _MANY_TOKENS = 8, 30, 20_000
_OPENINGS = ("it ", "its ", "the ", "needs ", "nothing ", "suspended ")
"""The first words of a wait's cause that may be capitalised. Any other is a name of the user's, and stays as it is."""


class InspectorPanel(LivePanel):
    """The panel that shows the selected token: its state, why it waits, what it holds, and its history."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.title, self.state = label("", "heading"), LinkedText(runner, "token_state")
        self.why, self.facts = styled(LinkedText(runner, "why_waiting"), "banner"), LinkedText(runner, "token_facts")
        self._past, self.bar = label("History", "heading"), Bar("The token's history")
        self.history = LinkedText(runner, "token_history")
        self._span = (0.0, 0.0)
        self.bar.setCursor(Qt.CursorShape.PointingHandCursor)
        self.bar.clicked.connect(lambda share: runner.seek(self._span[0] + share * (self._span[1] - self._span[0])))
        content = styled(QFrame(), "panel")
        layout = column(
            content, self.title, self.state, self.why, self.facts, self._past, self.bar, self.history, spacing=8
        )
        layout.setContentsMargins(10, 8, 10, 10)
        layout.addStretch()
        column(self, scrolling(content))
        runner.token_changed.connect(self.renew)
        runner.history_replayed.connect(self.renew)

    def refresh(self, session: Session) -> None:
        number, playback, model = self.runner.token, session.now, session.snapshot.expanded
        token = playback.token(number) if number else None
        is_affordable = not self.runner.is_running or playback.view.live_tokens < _MANY_TOKENS
        wait = why_waiting(playback.paused, token) if token and is_affordable else None
        self.title.setText(f"Token {number}" if number else "No token is selected")
        self.why.setText(f"<b>Why is it waiting?</b><br>{explain(model, wait)}" if wait else "")
        self.why.setVisible(wait is not None)
        token_history = session.history_replay.token_history
        is_read = token_history is not None and not token_history.is_behind(playback.view.steps)
        if token:
            report = playback.view.report(token)
            self.title.setText(f"Token {number} of {case_word(session.snapshot.model)} {report.case}")
            self.state.setText(_state(session, token, report))
            self.facts.setText(_table(_facts(model, report)))
        else:
            self.state.setText(escape(_absence(session, number) if number else ADVICE))
            self.facts.setText(_table(_labels(token_history.labels() if token_history and is_read else {})))
        doing = part_in_hand(playback, token) if token and is_read and is_affordable else None
        self._show_history(model, token_history.stretches(playback.time, doing) if token_history else [])
        is_awaited = token is not None and not is_read and (self.runner.is_flat_out or not self.runner.is_running)
        self._past.setText("History, still being read…" if is_awaited else "History")
        self._past.setVisible(is_awaited or bool(self.bar.pieces))

    def _show_history(self, model: Model, stretches: Sequence[Stretch]) -> None:
        for widget in (self.bar, self.history):
            widget.setVisible(bool(stretches))
        pieces, rows = [], []
        for start, end, part, block in stretches:
            words, ink = CASE_PARTS[part]
            # On a belt a token moves and stands in turn, and only the totals are known.
            is_total = isinstance(model.by_name.get(block), Conveyor)
            when = "in all" if is_total else f"{format_time(start)} to {format_time(end)}"
            pieces.append(Piece(end - start, ink, block, f"{block}: {words}, {when}"))
            dot = f'<span style="color: {theme.colours[ink]}">●</span>'
            text = f"{dot} {linked(model, block, [block])}: {rounded(end - start)} {words}{' in all' * is_total}"
            rows.append(("" if is_total and part != "work" else time_link(start), text))
        self._span = (stretches[0].start, stretches[-1].end) if stretches else (0, 0)
        self.bar.show_pieces(pieces)
        self.history.setText(_table(rows[-_MOST_STRETCHES:]))


def explain(model: Model, wait: Wait) -> str:
    """Why a token waits, as rich text with links to the elements and tokens named."""
    starts_with_name = wait.cause.startswith(wait.elements) or not wait.cause.startswith(_OPENINGS)
    cause = wait.cause if starts_with_name else wait.cause[0].upper() + wait.cause[1:]
    holders = re.sub(
        r"(?<![\d,])\d+(?=, | and |;|$)", lambda number: token_link(int(number[0])), str(wait)[len(cause) :]
    )
    return f"{linked(model, cause, wait.elements)}{holders}."


def _links(numbers: Sequence[int]) -> str:
    more = len(numbers) - _MOST_LINKS
    rest = [f"{more:,} more"] if more > 0 else []
    return listed([*map(token_link, numbers[:_MOST_LINKS]), *rest])


def _state(session: Session, token: Token, report: TokenReport) -> str:
    place = linked(session.snapshot.model, report.block, [report.block])
    text = f"On {place}" if token.state == RIDING else f"{report.state.capitalize()} at {place}"
    if (movement := session.now.view.movement) and (trip := movement.trip_of(token)):
        text = f"{escape(f'Going from {trip.way[0]} to {trip.way[-1]}')} at {place}"
    if token.state == WORKING:
        return f"{text}, until {time_link(session.now.view.in_units(float(token.time)))}."
    if token.state == AWAITING_OUTPUT:
        return f"{text}, which it reached at {time_link(report.arrived)}."
    is_since_arrival = token.state < WORKING and token.state != PAUSED
    return f"{text}, since {time_link(report.arrived)}." if is_since_arrival else f"{text}."


def _absence(session: Session, number: int) -> str:
    """Why the run has no such token now."""
    error, token_history = session.now.simulation.error, session.history_replay.token_history
    if error and error.token == number:
        return f"It has met an error: {error.cause}"
    if number > session.now.view.tokens_made:
        return "It has not been made yet."
    return f"It {(token_history and token_history.ending) or 'has ended'}."


def _labels(labels: dict[str, str]) -> list[tuple[str, str]]:
    return [(escape(name), escape(value[:300])) for name, value in labels.items()]


def _facts(model: Model, report: TokenReport) -> Iterator[tuple[str, str]]:
    yield "Created", f"{format_date(model, report.created)}, at {format_time(report.created)} {model.time_unit}"
    yield from _labels(report.labels)
    for pool, units in report.holdings:
        yield "Holds", f"{rounded(units)} × {linked(model, pool, (each.name for each in model.resources))}"
    for zone, subsets in report.zones.items():
        yield "In zone", linked(model, zone, [zone]) + (escape(f" ({', '.join(subsets)})") if subsets else "")
    relatives = {
        "Parent": [report.parent] if report.parent else [],
        "Children": report.children,
        "Family": report.family,
    }
    yield from ((word, _links(numbers)) for word, numbers in relatives.items() if numbers)
    if report.cost:
        yield "Cost", escape(format_money(model, report.cost))


def _table(rows: Iterable[tuple[str, str]]) -> str:
    style = f"color: {theme.colours['muted']}; padding-right: 10px"
    cells = "".join(f'<tr><td style="{style}">{left}</td><td>{right}</td></tr>' for left, right in rows)
    return f'<table cellspacing="0" cellpadding="1">{cells}</table>'
