"""The units that a heading, or a row of units under it, gives to a column's numbers."""

import re

UNIT_SECONDS = {"milliseconds": 0.001, "seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800}

_SPELLINGS = {
    "milliseconds": "ms|msecs?|milliseconds?",
    "seconds": "s|secs?|seconds?|sek|sekunden?|secondes?|segundos?|secondi",
    "minutes": "mins?|minutes?|minuten|minutos|minuti",
    "hours": "h|hrs?|hours?|stunden?|std|heures?|horas?|ore|uur|uren",
    "days": "d|days?|tage?|jours?|d[ií]as?",
    "weeks": "wks?|weeks?|wochen?",
}
_OTHER_UNIT = re.compile(
    r"[(\[]\D*[)\]]|[-–$€£¥%#]?|[mk]?g|t|[mck]?m|pcs|\S*(/|per )[a-z]+|[hmsdy]{1,4}([-:./ ][hmsdy]{1,4})+",
    re.IGNORECASE,
)
_SPENT = re.compile(r"(\w{3,}?)[\s_](spent|taken|worked)", re.IGNORECASE)
_BRACKETED = re.compile(r"(.*?\S)\s*(?:[(\[]([^()\[\]]+)[)\]]|,\s*(\w+))")


def time_unit_named(text: str) -> str | None:
    """The key of `UNIT_SECONDS` that a text such as "(hrs)" or "in minutes" spells."""
    word = text.strip("()[]. ").lower().removeprefix("in ")
    return next((unit for unit, spellings in _SPELLINGS.items() if re.fullmatch(spellings, word)), None)


def is_unit(cell: str) -> bool:
    return time_unit_named(cell) is not None or _OTHER_UNIT.fullmatch(cell) is not None


def bracketed_unit(heading: str) -> str | None:
    """The unit of time that a heading sets apart, as in "Wait (h)" or "Wait, s". In "Wait (min)" it means minutes."""
    found = _BRACKETED.fullmatch(heading)
    return time_unit_named(word) if found and (word := found[2] or found[3]) not in ("std", "STD") else None


def split_unit(heading: str) -> tuple[str, str | None]:
    """Splits a heading such as "Wait (h)", "wait_hours" or "Hours spent" into a name and a unit of time, if any.

    "Calls per hour" has none, as its numbers are no times.
    """
    if (found := _BRACKETED.fullmatch(heading)) and (unit := bracketed_unit(heading)):
        return found[1], unit
    if (found := _SPENT.fullmatch(heading)) and (unit := time_unit_named(found[1])):
        return found[2], unit
    *words, last = re.split(r"[\s_]+|(?<=[a-z])(?=[A-Z])", heading)
    is_plain = (words or len(last) > 3 or last.lower() == "hrs") and not per_unit(heading)
    is_deviation = last.lower().startswith("std") and words[-1:] != ["in"]
    if is_plain and not is_deviation and (unit := time_unit_named(last)):
        return " ".join(words).removesuffix(" in"), unit
    return heading, None


def per_unit(text: str) -> str | None:
    """The unit of time of a rate, such as "calls per hour", "1/min" or "hourly rate"."""
    if found := re.search(r"(?:/|(?<![a-z])(?:per|pro|par)[\s_]*)\s*([a-z]+)[)\].]*$", text.lower()):
        return time_unit_named(found[1])
    return "hours" if "hourly" in text.lower() else None
