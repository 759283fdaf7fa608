"""The simulation parameters of BIMP (QBP). Its times are in seconds, whatever unit it shows them in."""

import math
import re
from contextlib import suppress
from datetime import date
from typing import Any

from modeler.exchange.bpmn.document import (
    Xml,
    child,
    children,
    descendants,
    describe_xml,
    is_true,
    name_of,
    number,
    reference,
    tag,
    text_of,
)
from modeler.exchange.bpmn.parameters.base import ANY_START, Given, Parameters, currency_code, time_draw
from modeler.exchange.imported import Remark
from modeler.expressions.spelling import format_number
from modeler.model.elements.base import Request
from modeler.model.elements.resources import Resource
from modeler.model.elements.schedules import DAYS, Schedule, Shift, minute_of_day
from modeler.model.fields import Expression

_READ = ("arrivalRateDistribution", "timetables", "holidays", "resources", "elements", "sequenceFlows")
_DAY, _WEEK = 24 * 60, 7 * 24 * 60


def read_qbp(info: Xml, parameters: Parameters) -> None:
    parameters.currency = currency_code(info.get("currency", ""))
    holidays = {item.get("id", "?"): _holidays(item) for item in descendants(info, "holidays")}
    for timetable in descendants(info, "timetable"):
        _add_schedule(timetable, holidays.get(timetable.get("holidaysId", ""), ()), parameters)
    for resource in descendants(child(info, "resources"), "resource"):
        schedule = parameters.schedules.get(reference(resource.get("timetableId")))
        parameters.resources[reference(resource.get("id"))] = Resource(
            name=parameters.names.take(name_of(resource) or "Resource"),
            units=max(1, int(number(resource.get("totalAmount")) or 1)),
            cost_per_hour=number(resource.get("costPerHour")) or 0,
            schedule=schedule.name if schedule else None,
        )
    for element in descendants(child(info, "elements"), "element"):
        wanted = (parameters.resources.get(reference(text_of(item))) for item in descendants(element, "resourceId"))
        cost = number(element.get("fixedCost"))
        parameters.given[reference(element.get("elementId")) or "?"] = Given(
            duration=_distribution(child(element, "durationDistribution"), parameters),
            requests=tuple(Request(resource=resource.name) for resource in dict.fromkeys(wanted) if resource),
            work={"cost": cost} if cost else {},
            is_task=is_true(element, "simulateAsTask"),
        )
    for flow in descendants(child(info, "sequenceFlows"), "sequenceFlow"):
        parameters.given[reference(flow.get("elementId")) or "?"] = Given(
            chance=number(flow.get("executionProbability"))
        )
    _add_arrivals(info, parameters)
    for item in children(info):
        if tag(item) not in _READ and (set(item.attrib) - {"id"} or children(item)):
            parameters.remarks.append(Remark("Left out", describe_xml(item), "this BIMP setting has no counterpart."))


def _add_arrivals(info: Xml, parameters: Parameters) -> None:
    holder = child(info, "arrivalRateDistribution")
    rates = list(descendants(child(holder, "byTimetable"), "distribution"))
    rate = rates[0] if rates else holder
    for other in rates[1:]:
        parameters.remarks.append(Remark("Left out", describe_xml(other), "only the first arrival rate is used."))
    usual = next((item.get("id") for item in descendants(info, "timetable") if is_true(item, "default")), None)
    timetable = usual if rate is None else rate.get("timetableId") or info.get("arrivalTimetableId") or usual
    schedule = parameters.schedules.get(reference(timetable))
    gap = _distribution(rate, parameters)
    fields: dict[str, Any] = {"schedule": schedule.name} if schedule else {}
    if (cases := int(number(info.get("processInstances")) or 0)) > 0:
        fields["limit"] = cases
    parameters.given[ANY_START] = Given(gap=gap, arrivals=fields)
    parameters.start_at(info.get("startDateTime", ""))


def _distribution(element: Xml | None, parameters: Parameters) -> Expression | None:
    """Translates a BIMP distribution into an expression, or None if it is unusable."""
    if element is None:
        return None
    mean, first, second = ((number(element.get(key)) or 0) / 60 for key in ("mean", "arg1", "arg2"))
    variance = max(first / 60, 0)
    found: Expression | None = None
    match kind := element.get("type", "").upper():
        case "FIXED" if mean >= 0:
            found = float(format_number(mean))
        case "EXPONENTIAL":
            found = time_draw("exponential", first)
        case "NORMAL":
            found = time_draw("normal", mean, first)
        case "UNIFORM":
            found = time_draw("uniform", first, second)
        case "TRIANGULAR":
            found = time_draw("triangular", first, mean, second)
        case "GAMMA" if mean and variance:
            found = time_draw("gamma", mean**2 / variance, variance / mean)
        case "LOGNORMAL" | "GAMMA":
            found = time_draw("lognormal", mean, math.sqrt(variance))
        case "HISTOGRAM":
            found = _histogram(element, parameters)
    if found is None:
        parameters.remarks.append(Remark("Left out", describe_xml(element), f"this {kind} distribution is unusable."))
    return found


def _histogram(element: Xml, parameters: Parameters) -> Expression | None:
    bins = [
        (_distribution(child(item, "distribution"), parameters), weight)
        for item in descendants(element, "histogramData")
        if (weight := number(item.get("probability")) or 0) > 0
    ]
    if not 0 < len(bins) <= 200 or any(value is None for value, _ in bins):
        return None
    return f"discrete({', '.join(f'{value}, {format_number(weight)}' for value, weight in bins)})"


def _holidays(holder: Xml) -> tuple[str, ...]:
    days = []
    for holiday in children(holder, "holiday"):
        with suppress(ValueError):
            days.append(date.fromisoformat(holiday.get("date", "")[:10]).isoformat())
    return tuple(days)


def _add_schedule(timetable: Xml, holidays: tuple[str, ...], parameters: Parameters) -> None:
    is_open = bytearray(_WEEK + _DAY)
    for rule in descendants(timetable, "rule"):
        try:
            first_day = rule.get("fromWeekDay", "")
            first, last = (DAYS.index(day[:3].lower()) for day in (first_day, rule.get("toWeekDay") or first_day))
            opens, closes = (
                minute_of_day(re.sub(r"(:\d\d).*", r"\1", rule.get(k, ""))) for k in ("fromTime", "toTime")
            )
        except ValueError:
            parameters.remarks.append(Remark("Left out", describe_xml(rule), "its days or times cannot be read."))
            continue
        length = (closes + (closes % 60 == 59) - opens) % _DAY or _DAY  # "To 16:59" means the whole hour.
        for day in range(first, first + (last - first) % 7 + 1):
            begin = day % 7 * _DAY + opens
            is_open[begin : begin + length] = b"\1" * length
    is_open[:_DAY] = bytes(map(max, is_open[:_DAY], is_open[_WEEK:]))
    days_by_hours: dict[tuple[int, int], list[Any]] = {}
    for index, weekday in enumerate(DAYS):
        for stretch in re.finditer(b"\1+", is_open[index * _DAY : (index + 1) * _DAY]):
            days_by_hours.setdefault(stretch.span(), []).append(weekday)
    if days_by_hours and (holidays or 0 in is_open[:_WEEK]):
        shifts = (Shift(days=tuple(days), from_=_clock(a), to=_clock(b)) for (a, b), days in days_by_hours.items())
        name = parameters.names.take(name_of(timetable) or "Timetable")
        parameters.schedules[reference(timetable.get("id"))] = Schedule(
            name=name, weekly=tuple(shifts), holidays=holidays
        )


def _clock(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"
