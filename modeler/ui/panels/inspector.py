"""The token inspector: why it waits, what it has, and where its time has gone."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from modeler.debugger.biography import Stretch
from modeler.debugger.clock import spell_time
from modeler.debugger.inspection import part_in_hand
from modeler.debugger.session import Session
from modeler.engine.reporting.reasons import why_waiting
from modeler.engine.reporting.tokens import TokenReport, report_token
from modeler.engine.reporting.waits import Wait, listed, ordinal
from modeler.engine.tokens import WORKING, Token
from modeler.model.figures import rounded
from modeler.model.model import Model
from modeler.ui.forms.controls import column, label, scrolling
from modeler.ui.panels.bars import CASE_PARTS, Bar, Piece
from modeler.ui.panels.live import LivePanel
from modeler.ui.panels.prose import Prose, linked, token_link
from modeler.ui.panels.token_dock import ADVICE
from modeler.ui.run import Runner
from modeler.ui.theme import styled, theme
from modeler.ui.window import Window

_MOST_LINKS, _MOST_STRETCHES, _MANY_TOKENS = 8, 30, 20_000


class Panel(LivePanel):
    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.title, self.state = label("", "heading"), Prose(runner, "token_state")
        self.why, self.facts = styled(Prose(runner, "why_waiting"), "banner"), Prose(runner, "token_facts")
        self._past, self.bar = label("History", "heading"), Bar("The token's history")
        self.history = Prose(runner, "token_history")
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
        runner.biography_read.connect(self.renew)

    def refresh(self, session: Session) -> None:
        number, playback, model = self.runner.token, session.now, session.snapshot.model
        token = playback.token(number) if number else None
        is_affordable = not self.runner.is_running or playback.plan.cases.living < _MANY_TOKENS
        wait = why_waiting(playback.moment, token) if token and is_affordable else None
        self.title.setText(f"Token {number}" if number else "No token is selected")
        self.why.setText(f"<b>Why is it waiting?</b><br>{explain(model, wait)}" if wait else "")
        self.why.setVisible(wait is not None)
        self.facts.setVisible(token is not None)
        biography = session.biography
        if token:
            report = report_token(playback.plan, token)
            self.title.setText(f"Token {number} of case {report.case}")
            self.state.setText(_state(session, token, report))
            self.facts.setText(_table(_facts(model, report)))
        elif number and number > playback.plan.cases.tokens_made:
            self.state.setText("It has not been made yet.")
        else:
            self.state.setText(escape(f"It {(biography and biography.ending) or 'has ended'}." if number else ADVICE))
        is_read = biography is not None and not biography.is_behind(playback.kernel.steps)
        doing = part_in_hand(playback, token) if token and is_read and is_affordable else None
        self._show_history(model, biography.stretches(playback.time, doing) if biography else [])

    def _show_history(self, model: Model, stretches: Sequence[Stretch]) -> None:
        for widget in (self._past, self.bar, self.history):
            widget.setVisible(bool(stretches))
        pieces, rows = [], []
        for start, end, part, block in stretches:
            words, ink = CASE_PARTS[part]
            pieces.append(Piece(end - start, ink, block, f"{block}: {words}, {spell_time(start)} to {spell_time(end)}"))
            dot = f'<span style="color: {theme.colours[ink]}">●</span>'
            rows.append((spell_time(start), f"{dot} {linked(model, block, [block])}: {rounded(end - start)} {words}"))
        self._span = (stretches[0].start, stretches[-1].end) if stretches else (0, 0)
        self.bar.show_pieces(pieces)
        self.history.setText(_table(rows[-_MOST_STRETCHES:]))


def explain(model: Model, wait: Wait) -> str:
    """As the wait puts it, with links."""
    cause = (
        wait.cause
        if wait.cause.split()[0] not in ("it", "its", "the", "needs", "nothing", "suspended")
        else wait.cause[0].upper() + wait.cause[1:]
    )
    parts = [linked(model, cause, wait.elements)]
    if wait.holders:
        numbers = sorted(holder.id for holder in wait.holders[:_MOST_LINKS] if holder.id)
        named = f"token{'s' * (len(numbers) > 1)} {_links(numbers, len(wait.holders))}"
        parts.append(f"{wait.holders_are} {named if numbers else 'a repair or changeover'}")
    if wait.place > 1:
        parts.append(f"{ordinal(wait.place)} in the queue")
    return "; ".join(parts) + "."


def _links(numbers: Sequence[int], count: int | None = None) -> str:
    shown = [token_link(number) for number in numbers[:_MOST_LINKS]]
    more = (count or len(numbers)) - len(shown)
    return listed(shown + [f"{more:,} more"] * (more > 0))


def _state(session: Session, token: Token, report: TokenReport) -> str:
    place = linked(session.snapshot.model, report.block, [report.block])
    text = f"{report.state.capitalize()} at {place}"
    if token.state == WORKING:
        return f"{text}, until {spell_time(session.now.kernel.in_units(float(token.time)))}."
    return f"{text}, since {spell_time(report.arrived)}." if token.state < WORKING else f"{text}."


def _facts(model: Model, report: TokenReport) -> Iterator[tuple[str, str]]:
    yield "Created", f"at {spell_time(report.created)} {model.time_unit}"
    for name, value in report.labels.items():
        yield escape(name), escape(value[:300])
    for pool, units in report.holdings:
        yield "Holds", f"{rounded(units)} × {linked(model, pool, (each.name for each in model.resources))}"
    for zone, subsets in report.zones.items():
        yield "In zone", linked(model, zone, [zone]) + escape(f" ({', '.join(subsets)})") * bool(subsets)
    relatives = {
        "Parent": [report.parent or 0] * bool(report.parent),
        "Children": report.children,
        "Family": report.family,
    }
    yield from ((word, _links(numbers)) for word, numbers in relatives.items() if numbers)
    if report.cost:
        yield "Cost", rounded(report.cost)


def _table(rows: Iterable[tuple[str, str]]) -> str:
    style = f"color: {theme.colours['muted']}; padding-right: 10px"
    cells = "".join(f'<tr><td style="{style}">{left}</td><td>{right}</td></tr>' for left, right in rows)
    return f'<table cellspacing="0" cellpadding="1">{cells}</table>'
