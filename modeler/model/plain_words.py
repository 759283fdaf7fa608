"""Times and cases as people say them: "2.6 s", "3.2 days", "patients". The window and the reports both use these."""

import re
from functools import lru_cache
from math import floor, log10
from typing import NamedTuple

from modeler.model.model import Model

_UNITS = (("seconds", "s", 1, 60), ("minutes", "min", 60, 120), ("hours", "h", 3600, 48), ("days", "days", 86400, 0))
"""Each unit's name, symbol and seconds, and from how many of it the next unit reads better."""
_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women", "shelf": "shelves"}
_IRREGULAR |= {"loaf": "loaves", "knife": "knives", "cargo": "cargoes", "lens": "lenses", "datum": "data"}
_IRREGULAR |= {word: word for word in ("aircraft", "fish", "sheep", "staff", "chassis", "series", "mail", "freight")}
_OUR_WORDS = re.compile(r"\b(?:([Aa]) )?([Cc]ase|[Tt]oken)(s?)\b")


class TimeScale(NamedTuple):
    """A unit in which to show times."""

    name: str
    symbol: str
    factor: float
    """A time of the model, multiplied by this, is in this unit."""


def time_scale(model: Model, time: float, is_effort: bool = False) -> TimeScale:
    """The unit in which a time of the model reads best. Effort, such as overtime, is never in days of 24 hours."""
    seconds, units = abs(time) * model.unit_seconds, _UNITS[:3] if is_effort else _UNITS
    fitting = (unit for unit in units if (seconds < unit[2] * unit[3] if seconds else unit[0] == model.time_unit))
    name, symbol, size, _ = next(fitting, units[-1])
    return TimeScale(name, symbol, model.unit_seconds / size)


def format_duration(model: Model, time: float, is_effort: bool = False) -> str:
    """A time of the model in the unit that reads best, such as "2.6 s", "14.2 min" or "3.2 days"."""
    scale = time_scale(model, time, is_effort)
    number = short_number(time * scale.factor)
    return f"{number} {scale.symbol}"


def short_number(number: float) -> str:
    """A number for a sentence: whole from 100, with one decimal from 1, and with two digits below that."""
    size = abs(number)
    if size >= 1e15 or 0 < size < 1e-4:
        text = f"{size:.2g}"
    else:
        decimals = 0 if size >= 100 or not size else 1 if size >= 1 else 1 - floor(log10(size))
        text = f"{size:,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
    return f"−{text}" if number < 0 else text


def case_word(model: Model, count: float = 1, default: str = "case") -> str:
    """What the model calls so many cases, such as "patient" or "patients". `default` serves if it has no word."""
    one, many = _forms(model.case_name) if model.case_name.strip("/ \t\n") else (default, f"{default}s")
    return one if count == 1 else many


def in_own_words(model: Model, text: str) -> str:
    """Text of ours with the model's word in place of "case" and "token". It must hold no names of the user's."""

    def replacement(found: re.Match[str]) -> str:
        article, ours, plural = found.groups()
        word = case_word(model, 2 if plural else 1)
        if article:
            return f"{article}{'n' if re.match('(?i)[aeio]|u(?!ni|s|ti)|hour', word) else ''} {word}"
        return word[0].upper() + word[1:] if ours[0].isupper() else word

    return _OUR_WORDS.sub(replacement, text) if model.case_name.strip("/ \t\n") else text


@lru_cache(maxsize=64)
def _forms(name: str) -> tuple[str, str]:
    """The singular and the plural. Both can be given, as in "Kunde/Kunden"; otherwise the rules of English apply."""
    given = [" ".join(form.split()) for form in name.split("/", 1) if form.strip("/ \t\n")]
    if len(given) == 2:
        return given[0], given[1]
    name = given[0].lower() if re.fullmatch(r"[A-Z][a-z ]+", given[0]) else given[0]
    found = re.fullmatch(r"(.*?)([A-Za-z]+)((?: (?:of|for|to|in) .*)?)", name)
    if not found or not name.isascii():
        return name, name
    before, noun, after = found.groups()
    one = _singular(noun)
    return f"{before}{one}{after}", f"{before}{noun if one != noun else _plural(noun)}{after}"


def _singular(noun: str) -> str:
    if noun in _IRREGULAR:
        return noun
    for one, many in _IRREGULAR.items():
        if noun == many:
            return one
    return re.sub(r"(?<=[^aeiou])ies$", "y", noun) if noun.endswith("ies") else _without_s(noun)


def _without_s(noun: str) -> str:
    return re.sub(r"(?:(?<=ss|ch|sh)|(?<=x))es$|(?<=[^saiu])s$", "", noun)


def _plural(noun: str) -> str:
    if noun in _IRREGULAR:
        return _IRREGULAR[noun]
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    if noun.endswith("sis"):
        return f"{noun[:-2]}es"
    return f"{noun}es" if re.search(r"(s|x|z|ch|sh)$", noun) else f"{noun}s"
