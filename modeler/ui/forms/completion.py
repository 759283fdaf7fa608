"""What could be typed next in an expression."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from modeler.expressions.catalogue import (
    CUSTOM_CHECK_NAMES,
    FUNCTIONS,
    ITEM,
    PREVIOUS,
    PULLER,
    TAKEN,
    TOKEN_PROPERTIES,
    UNIT,
)
from modeler.expressions.parser import format_name, format_text
from modeler.expressions.words import Word, named_by, with_calls, words
from modeler.model.checks.known_names import has_token
from modeler.model.fields import Clockless, Fixed, WaitedOn
from modeler.model.natural_order import natural_key
from modeler.model.rows.cells import ROW
from modeler.ui.forms.draft import Place
from modeler.ui.forms.text_conversion import format_literal
from modeler.ui.widgets.sheet_view import Index
from modeler.ui.widgets.theme import theme

_MOST = 50
_SPECIAL_NAMES = CUSTOM_CHECK_NAMES | {
    ITEM: "Each of the tokens in turn.",
    PREVIOUS: "The key of the last changeover.",
    PULLER: "The token that pulls or carries, as in puller.colour.",
    UNIT: "Each unit of the resource, as in unit.distance.",
    TAKEN: "The list of the tokens that the batch has so far.",
}


class Offer(NamedTuple):
    """One completion in an expression: the word that it matches, the text that it inserts, and how it is listed."""

    word: str
    """What the typed letters are compared with."""
    inserted: str
    shown: str
    help: str


class OfferDelegate(QStyledItemDelegate):
    """Paints an offer's help in a paler colour. A tab parts the two in the item's text."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = index.data().partition("\t")[0]  # type: ignore[attr-defined]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        shown, _, help = index.data().partition("\t")
        metrics, area = painter.fontMetrics(), QRect(option.rect)  # type: ignore[attr-defined]
        area.adjust(max(metrics.horizontalAdvance(shown) + 20, 110), 0, -6, 0)
        painter.setPen(theme.colour("muted"))
        painter.drawText(
            area, Qt.AlignmentFlag.AlignVCenter, metrics.elidedText(help, Qt.TextElideMode.ElideRight, area.width())
        )


def offers(place: Place, typed: str) -> tuple[int, list[Offer]]:
    """For the text before the cursor: where the word under way starts, and what could replace it."""
    found = list(words(typed))
    start, prefix = len(typed), ""
    if found and found[-1].end == len(typed) and found[-1].kind in ("name", "member", "text", "keyword"):
        start, prefix = found[-1].start, found.pop().value
    function = FUNCTIONS.get(named_by(found) or "")
    if function and function.names:
        names = sorted(
            (name for section in function.names for name in place.draft.scope.names[section]), key=natural_key
        )
        candidates = [Offer(name, format_text(name), name, "") for name in names]
    elif typed[start : start + 1] in ('"', "'") or (found and found[-1].ends_value):
        candidates = []  # After a value comes an operator or a unit, and "min" there is no function.
    elif [word[:2] for word in found[-2:]] == [("name", ROW), ("symbol", ".")] and place.columns:
        candidates = [Offer(column, format_name(column), column, "Column") for column in place.columns]
    elif (
        [word.kind for word in found[-2:]] == ["name", "symbol"]
        and found[-1].value == "."
        and (of_unit := place.draft.scope.units_read(place.draft.owner, place.path, found[-2].value))
    ):
        candidates = [Offer(name, format_name(name), name, text) for name, text in of_unit.items()]
    elif found and found[-1][:2] == ("symbol", "."):
        candidates = [*(Offer(name, name, name, text) for name, text in TOKEN_PROPERTIES.items()), *_labels(place)]
    else:
        candidates = list(_values(place))
        if any(at == 1 and name in FUNCTIONS and FUNCTIONS[name].per_item for name, at in _open_calls(found)):
            candidates.insert(0, Offer(ITEM, ITEM, ITEM, "Each item of the list in turn."))
    matching = [offer for offer in candidates if offer.word.lower().startswith(prefix.lower())]
    return start, [] if any(offer.inserted == typed[start:] for offer in matching) else matching[:_MOST]


def _labels(place: Place) -> Iterator[Offer]:
    return (Offer(name, format_name(name), name, "Label") for name in sorted(place.draft.scope.labels, key=natural_key))


def _values(place: Place) -> Iterator[Offer]:
    draft, field = place.draft, place.field
    for column in place.columns:
        yield Offer(cell := f"{ROW}.{format_name(column)}", cell, cell, "The row's cell in this column.")
    for name, value in draft.model.variables.items():
        yield Offer(name, format_name(name), name, f"Variable, at first {format_literal(value)[:40]}")
    if has_token(draft.owner, field):
        yield from _labels(place)
        yield Offer("token", "token", "token", "The token itself, as in token.age.")
    for name in draft.scope.special_names(draft.owner, place.path, field):
        yield Offer(name, name, name, _SPECIAL_NAMES.get(name, ""))
    for function in () if field.has(Fixed) else FUNCTIONS.values():
        if not (function.draws and field.has(WaitedOn)) and not (function.reads_clock and field.has(Clockless)):
            inserted = f"{function.name}({'' if function.parameters else ')'}"
            yield Offer(function.name, inserted, function.signature, function.help)


def _open_calls(found: list[Word]) -> list[tuple[str, int]]:
    return list(with_calls(found))[-1][1] if found else []


def hint(typed: str) -> str:
    """The parameters that an unclosed call still needs."""
    found = list(words(typed))
    calls = _open_calls(found)
    if not calls or not (function := FUNCTIONS.get(calls[-1][0])):
        return ""
    left = function.parameters[calls[-1][1] : 1 if function.takes_copy and not calls[-1][1] else None]
    if found[-1].kind != "symbol" or found[-1].value not in "(,":
        left = ("", *left[1:])
    return ", ".join(left) + ")"
