"""The simulation parameters of BPSim 1.0 and 2.0, from a file's first scenario."""

import re

from modeler.exchange.bpmn.document import (
    Xml,
    child,
    children,
    descendants,
    describe_xml,
    name_of,
    number,
    reference,
    tag,
    text_of,
)
from modeler.exchange.bpmn.parameters.base import Given, Parameters, currency_code
from modeler.exchange.bpmn.parameters.bpsim_calendars import weekly_hours
from modeler.exchange.bpmn.parameters.bpsim_values import MINUTES_IN, lost_in, says_something, value_of, values_in
from modeler.exchange.imported import Remark, Verdict
from modeler.expressions.parser import format_name
from modeler.model.elements.base import Request
from modeler.model.elements.resources import Resource
from modeler.model.elements.run_settings import Run
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Expression

_PARTS_OF = {
    "LagTime": ("TransferTime", "QueueTime", "WaitTime"),
    "Duration": ("SetUpTime", "ProcessingTime", "ValidationTime", "ReworkTime"),
}
_GET_RESOURCE = re.compile(r"getResource\(\s*['\"]([^'\"]+)['\"]\s*(?:,\s*(\d{1,6}))?\s*\)")


def read_bpsim(scenarios: list[Xml], definitions: Xml, parameters: Parameters) -> None:
    first, *others = scenarios
    _Scenario(first, definitions, parameters).read()
    for other in others:
        parameters.remarks.append(Remark("Left out", describe_xml(other), "only the first scenario is read."))


class _Scenario:
    def __init__(self, xml: Xml, definitions: Xml, parameters: Parameters) -> None:
        self.xml, self.parameters = xml, parameters
        self.settings = child(xml, "ScenarioParameters")
        self.unit = MINUTES_IN.get("" if self.settings is None else self.settings.get("baseTimeUnit", ""), 1)
        self.elements = {reference(item.get("id")): item for item in descendants(definitions, "*") if item.get("id")}
        self.properties = {name for item in descendants(xml, "Property") if (name := _property_name(item))}
        self.expressions = " ".join(item.get("value", "") for item in descendants(xml, "ExpressionParameter"))
        self.unread: dict[str, dict[str, Xml]] = {}
        for holder in children(xml, "ElementParameters"):
            found = (item for group in children(holder) for item in children(group) if says_something(item))
            self.unread.setdefault(reference(holder.get("elementRef")), {}).update(
                (f"Property {_property_name(item)}" if tag(item) == "Property" else tag(item), item) for item in found
            )

    def read(self) -> None:
        self._read_settings()
        selected = {reference(name) for name, _ in _GET_RESOURCE.findall(self.expressions)}
        for element_id, element in self.elements.items():
            is_counted = "Quantity" in self.unread.get(element_id, ()) and not _is_task(element)
            if is_counted or element_id in selected:
                self._add_resource(element_id, element)
        for element_id in self.unread:
            if element_id in self.elements and element_id not in self.parameters.resources:
                self.parameters.given[element_id] = self._given(element_id)
        self._assign_performers()
        for element_id, unread in self.unread.items():
            for name in unread:
                self._remark("Left out", element_id, f"its BPSim parameter {name} has no counterpart.")

    def _remark(self, verdict: Verdict, element_id: str, text: str) -> None:
        element = self.elements.get(element_id)
        place = f'Unknown element "{element_id}"' if element is None else describe_xml(element)
        self.parameters.remarks.append(Remark(verdict, place, text))

    def _take(self, element_id: str, name: str, is_time: bool = False) -> Expression | None:
        """Translates a parameter and marks it as read. What cannot be translated stays unread, and so is listed."""
        values = values_in(self.unread.get(element_id, {}).get(name))
        value = value_of(values[0], self.unit if is_time else None, self.properties) if values else None
        if value is not None:
            del self.unread[element_id][name]
            if len(values) > 1:
                self._remark("Changed", element_id, f"of the values of its {name}, the first always applies.")
            if loss := lost_in(values[0], value):
                self._remark("Changed", element_id, f"its {name} {loss}.")
        return value

    def _number(self, element_id: str, name: str) -> float | None:
        if isinstance(value := self._take(element_id, name), str):
            self._remark("Left out", element_id, f"its BPSim parameter {name} is not a plain number.")
            return None
        return value

    def _read_settings(self) -> None:
        if (settings := self.settings) is None:
            return
        times = (values_in(child(settings, name))[:1] for name in ("Duration", "Warmup"))
        found = (value_of(values[0], self.unit) if values else None for values in times)
        until, warmup = (time if isinstance(time, float | int) and time < 1e9 else 0 for time in found)
        self.parameters.run = Run(
            until=until + warmup if until else None,
            warmup=warmup if until else 0,
            replications=min(1000, max(1, int(number(settings.get("replication")) or 1))),
            seed=abs(int(number(settings.get("seed")) or 1)),
        )
        self.parameters.currency = currency_code(settings.get("baseCurrencyUnit", ""))
        for value in values_in(child(settings, "Start")):
            self.parameters.start_at(value.get("value", ""))
        for item in descendants(settings, "Property"):
            self.parameters.remarks.append(Remark("Left out", describe_xml(item), "it belongs to the whole scenario."))

    def _schedule(self, element_id: str, *names: str) -> str | None:
        """The name of the schedule made from the first of these parameters that has a usable calendar."""
        values = (value for name in names for value in values_in(self.unread.get(element_id, {}).get(name))[:1])
        for value in values:
            key, schedules = reference(value.get("validFor")), self.parameters.schedules
            if key not in schedules and (calendar := self.elements.get(key)) is not None:
                if not (shifts := weekly_hours(text_of(calendar))):
                    self._remark("Left out", key, "only calendars that repeat daily or weekly are read.")
                    continue
                name = self.parameters.names.take(name_of(calendar) or "Calendar")
                schedules[key] = Schedule(name=name, weekly=shifts)
            if key in schedules and value.get("value") not in ("false", "0"):
                return schedules[key].name
        return None

    def _add_resource(self, element_id: str, element: Xml) -> None:
        schedule = self._schedule(element_id, "Availability", "Quantity")
        if schedule:
            self._take(element_id, "Availability")
        if (units := self._number(element_id, "Quantity")) is None or units <= 0:
            self._remark("Assumed", element_id, "there is 1 of it.")
        name = name_of(element) or "Resource"
        self.parameters.resources[element_id] = Resource(
            name=self.parameters.names.take(f"{name} staff" if tag(element) == "lane" else name),
            units=units if units and units > 0 else 1,
            schedule=schedule,
            cost_per_hour=(self._number(element_id, "UnitCost") or 0) * 60 / self.unit,
            cost_per_use=self._number(element_id, "FixedCost") or 0,
        )

    def _given(self, element_id: str) -> Given:
        given = Given(chance=self._number(element_id, "Probability"), requests=self._selection(element_id))
        if schedule := self._schedule(element_id, "InterTriggerTimer"):
            given.arrivals["schedule"] = schedule
        given.gap = self._take(element_id, "InterTriggerTimer", is_time=True)
        if (condition := self._take(element_id, "Condition")) is not None:
            given.when = str(condition).lower() if isinstance(condition, bool) else str(condition)
        if tag(self.elements[element_id]) == "startEvent" and (count := self._number(element_id, "TriggerCount")):
            given.arrivals["limit"] = abs(int(count))
        waits = self._times(element_id, "LagTime")
        if parts := [*waits.values(), *self._times(element_id, "Duration").values()]:
            given.duration = parts[0] if len(parts) == 1 else " + ".join(f"({part})" for part in parts)
        if (named := [name for name, time in waits.items() if time]) and _is_task(self.elements[element_id]):
            self._remark("Changed", element_id, f"its {' and '.join(named)} is part of its duration.")
        work = {"cost": self._take(element_id, "FixedCost"), "priority": self._take(element_id, "Priority")}
        work["capacity"] = abs(round(self._number(element_id, "Quantity") or 0))
        given.work = {name: value for name, value in work.items() if value}
        for key in list(self.unread[element_id]):
            name = key.removeprefix("Property ")
            if name in self.properties and (value := self._take(element_id, key)) is not None:
                given.sets[name] = self._whole_if_counted(element_id, name, value)
        return given

    def _times(self, element_id: str, total: str) -> dict[str, Expression]:
        """The times given for the parts of a total, or else for the total itself. Both would count the time twice."""
        for names in (_PARTS_OF[total], (total,)):
            times = {name: time for name in names if (time := self._take(element_id, name, is_time=True)) is not None}
            if any(times.values()) or (times and total not in self.unread[element_id]):
                break
        return times

    def _whole_if_counted(self, element_id: str, name: str, value: Expression) -> Expression:
        """Rounds a drawn property that is tested for equality, or a loop that counts it down to 0 would never end."""
        is_drawn = isinstance(value, str) and re.match(r"(min\()?(normal|lognormal|uniform|triangular|expo)", value)
        if is_drawn and re.search(rf"{re.escape(name)}['\"]\s*\)\s*(!?=|eq|ne)", self.expressions):
            self._remark(
                "Assumed", element_id, f"{format_name(name)} is a whole number, since it is tested for equality."
            )
            return f"round({value})"
        return value

    def _selection(self, element_id: str) -> tuple[Request, ...]:
        text = " ".join(value.get("value", "") for value in values_in(self.unread[element_id].get("Selection")))
        found = [(self.parameters.resources.get(reference(key)), units) for key, units in _GET_RESOURCE.findall(text)]
        wanted = {resource.name: int(units or 1) for resource, units in found if resource}
        if not wanted:
            return ()
        del self.unread[element_id]["Selection"]
        if re.search(r"orResource|\bor\b|\|", text):
            return (Request(any_of=tuple(wanted), units=min(wanted.values())),)
        return tuple(Request(resource=name, units=units) for name, units in wanted.items())

    def _assign_performers(self) -> None:
        """Gives each resource to the activities that name it as performer, or that lie in it if it is a lane."""
        users: list[tuple[Xml | None, str]] = []
        for element_id, element in self.elements.items():
            for role in children(element, "performer", "humanPerformer", "potentialOwner", "resourceRole"):
                users += [(element, reference(key)) for key in (role.get("id"), text_of(child(role, "resourceRef")))]
            users += [(self.elements.get(reference(text_of(n))), element_id) for n in children(element, "flowNodeRef")]
        for user, key in users:
            if user is not None and _is_task(user) and key in self.parameters.resources:
                given = self.parameters.given.setdefault(reference(user.get("id")), Given())
                given.requests = given.requests or (Request(resource=self.parameters.resources[key].name),)


def _is_task(element: Xml) -> bool:
    return tag(element).lower().endswith("task")


def _property_name(element: Xml) -> str:
    return "" if re.search(r"[][]", name := name_of(element)) else name
