"""Hands out the parameters of a scenario, translated, and lists those that nothing has asked for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from modeler.exchange.bpmn.document import Xml, descendants, describe_xml, reference
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.exchange.bpmn.parameters.bpsim.calendars import Calendar
from modeler.exchange.bpmn.parameters.bpsim.scenarios import MINUTES_IN, WHOLE_SCENARIO, Scenario
from modeler.exchange.bpmn.parameters.bpsim.timetables import Timeline, Timetables
from modeler.exchange.bpmn.parameters.bpsim.values import ValueReader, scaled
from modeler.exchange.bpmn.parameters.bpsim.xpath import Unusable
from modeler.exchange.imported import Remark, Verdict
from modeler.expressions.parser import MAX_LENGTH, ExpressionError, format_text, parse
from modeler.model.fields import Expression

MAX_VALUES = 168
"""The most values of one parameter: one for each hour of the week."""

_RESERVED = ("priority", "preempt", "time", "previous")


class Varying(NamedTuple):
    """The values of a parameter: its default, if it has one, and those that hold while a calendar is open."""

    default: Expression | None
    by_calendar: dict[Calendar, Expression]

    def during(self, calendars: list[Calendar], otherwise: Expression) -> Expression:
        """The value while these calendars are open. Of several, the one that is written last counts."""
        found = (value for calendar, value in reversed(self.by_calendar.items()) if calendar in calendars)
        return next(found, otherwise if self.default is None else self.default)

    @property
    def values(self) -> list[Expression]:
        return [*([] if self.default is None else [self.default]), *self.by_calendar.values()]


def label_for(name: str) -> str:
    """Our name for a property, which has no brackets and is none that means something to a token."""
    name = " ".join(re.sub(r"[][]", " ", name).split())[:100].strip()
    return f"{name} property".strip() if name in ("", *_RESERVED) else name


class Settings:
    """The parameters of one scenario. Each is handed out once, and whatever is left at the end is listed."""

    def __init__(self, scenario: Scenario, definitions: Xml, parameters: Parameters) -> None:
        self.scenario, self.parameters, self._root = scenario, parameters, definitions
        self.elements = {reference(item.get("id")): item for item in descendants(definitions, "*") if item.get("id")}
        self.timetables = Timetables(self.elements, parameters)
        self.unread = {key: dict(own) for key, own in scenario.settings.items()}
        self.read_properties: dict[str, None] = {}
        """Our names for the properties that some expression reads."""
        texts = " ".join(value.get("value", "") for value in self._all_values())
        self.tested_for_equality = set(re.findall(r"""['"]([^'"]{1,100})['"]\s*\)\s*(?:!?=|eq|ne)""", texts))
        """The file's names for the properties that are compared with = or !=."""

    def _all_values(self) -> Iterator[Xml]:
        return (value for own in self.scenario.settings.values() for each in own.values() for value in each.values)

    def has(self, element_id: str, *names: str) -> bool:
        """Whether the scenario gives one of these parameters, whether or not it has been handed out."""
        return any(name in self.scenario.settings.get(element_id, ()) for name in names)

    def remark(self, verdict: Verdict, element_id: str, text: str) -> None:
        element = self.elements.get(element_id)
        unknown = "Run" if element_id == WHOLE_SCENARIO else f'Unknown element "{element_id}"'
        self.parameters.remarks.append(Remark(verdict, unknown if element is None else describe_xml(element), text))

    @contextmanager
    def translating(self, element_id: str, name: str) -> Iterator[None]:
        """Ends the block, and lists the parameter with the cause, if it turns out to be unusable."""
        try:
            yield
        except Unusable as cause:
            self.remark("Left out", element_id, f"its {name} {cause}.")

    def reading_property(self, name: str) -> str:
        self.read_properties[label := label_for(name)] = None
        return label

    def used_calendars(self) -> list[Calendar]:
        """The readable calendars that any scenario of the file uses."""
        found = []
        for key in filter(None, dict.fromkeys(value.get("validFor") for value in descendants(self._root, "*"))):
            with suppress(Unusable):
                found.append(self.timetables.calendar(key))
        return found

    def varying(self, element_id: str, name: str, is_time: bool = False) -> Varying | None:
        """Hands out a parameter's values, or None if it has none that can be used. A UnitCost is per minute."""
        if (setting := self.unread.get(element_id, {}).pop(name, None)) is None:
            return None
        if setting.is_zero and not any(value.get("validFor") for value in setting.values):
            return Varying(0, {})
        base = MINUTES_IN.get(setting.time_unit, 1)
        reader, default, by_calendar = ValueReader(base, is_time, self.reading_property), None, {}
        with self.translating(element_id, name):
            if len(setting.values) > MAX_VALUES:
                raise Unusable(f"has more than {MAX_VALUES} values")
            for value in setting.values:
                found = reader.read(value)
                if name == "UnitCost":
                    unit = MINUTES_IN.get(value.get("timeUnit", ""), base)
                    found = scaled(found, base / unit / unit)  # The reader has taken its unit for that of a time.
                    reader.used_base_unit |= not value.get("timeUnit")
                _check_size(found)
                if key := value.get("validFor"):
                    by_calendar[self.timetables.calendar(key)] = found
                else:
                    default = found
                currency = value.get("currencyUnit") or setting.currency
                if name.endswith("Cost") and currency and currency != self.parameters.currency:
                    self._note_currency(element_id, name, currency)
            for verdict, text in reader.remarks:
                self.remark(verdict, element_id, f"its {name} {text}.")
            if reader.used_base_unit and not setting.time_unit:
                self.remark("Assumed", WHOLE_SCENARIO, "times without a unit are minutes, as there is no baseTimeUnit.")
            return self._with_overlaps_listed(element_id, name, Varying(default, by_calendar))
        return None

    def _note_currency(self, element_id: str, name: str, currency: str) -> None:
        if not self.parameters.currency and re.fullmatch("[A-Z]{3}", currency):
            self.parameters.currency = currency
        elif currency != self.scenario.attributes.get("baseCurrencyUnit"):
            self.remark("Changed", element_id, f"its {name} in {currency[:9]} is added to other costs at one to one.")

    def _with_overlaps_listed(self, element_id: str, name: str, found: Varying) -> Varying:
        def clash(calendars: list[Calendar]) -> tuple[str, ...]:
            is_clash = len({found.by_calendar[calendar] for calendar in calendars}) > 1
            return tuple(f'"{calendar.name}"' for calendar in calendars) if is_clash else ()

        if found.by_calendar:
            for names in sorted(self.timetables.timeline(list(found.by_calendar), clash).values - {()}):
                text = f"where the calendars {' and '.join(names)} overlap, its {name} is that for {names[-1]}."
                self.remark("Assumed", element_id, text)
        return found

    def take(self, element_id: str, name: str, is_time: bool = False) -> Expression | None:
        """Hands out a parameter as one expression, which is 0 where neither a calendar nor a default applies."""
        found = self.varying(element_id, name, is_time)
        if found and found.default is None and len(self.hours(list(found.by_calendar)).values) > 1:
            self.remark("Assumed", element_id, f"its {name} is 0 outside its calendars, as it has no default value.")
        return found and self.expression(found, 0)

    def hours(self, calendars: list[Calendar]) -> Timeline:
        """When any of these calendars is open."""
        return self.timetables.timeline(calendars, lambda open_ones: int(bool(open_ones)))

    def expression(self, found: Varying, otherwise: Expression) -> Expression:
        result = otherwise if found.default is None else found.default
        for calendar, value in found.by_calendar.items():
            if value != result and (hours := self.hours([calendar])).values != {0}:
                name = self.timetables.schedule(calendar.name, hours)
                result = f"if(is_open({format_text(name)}), {value}, {result})"
        return result

    def constant(self, element_id: str, name: str, is_time: bool = False) -> float | None:
        """Hands out a parameter that has to be one number throughout the run."""
        if (found := self.varying(element_id, name, is_time)) is None:
            return None
        if isinstance(value := found.values[0], str):
            self.remark("Left out", element_id, f"its {name} is not a plain number.")
            return None
        if len(set(found.values)) > 1:
            self.remark("Changed", element_id, f"the first value of its {name} holds at all times.")
        return value

    def list_the_rest(self) -> None:
        for element_id, unread in self.unread.items():
            is_known = element_id in self.elements or element_id == WHOLE_SCENARIO
            why = "has no counterpart on this kind of element" if is_known else "is for an element that the file lacks"
            for name in (name for name, setting in unread.items() if not setting.is_zero):
                self.remark("Left out", element_id, f"its BPSim parameter {name} {why}.")


def _check_size(expression: Expression) -> None:
    try:
        parse(expression)
    except ExpressionError:
        raise Unusable(f"does not fit into an expression of {MAX_LENGTH:,} characters") from None
