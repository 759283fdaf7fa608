"""The resources of a BPSim scenario: how many there are at what times, what they cost, and which roles they play."""

from lxml import etree
from msgspec.structs import replace

from modeler.exchange.bpmn.document import descendants, name_of, tag
from modeler.exchange.bpmn.parameters.bpsim.calendars import Calendar
from modeler.exchange.bpmn.parameters.bpsim.settings import Settings, Varying
from modeler.exchange.bpmn.parameters.bpsim.values import rounded
from modeler.exchange.bpmn.parameters.bpsim.xpath import Unusable
from modeler.expressions.parser import parse
from modeler.model.elements.resources import Resource
from modeler.model.fields import Expression
from modeler.model.fixed_values import value_at_start
from modeler.model.model import Model

PERFORMERS = ("performer", "humanPerformer", "potentialOwner", "resourceRole")


class Resources:
    """Makes each resource when it is first needed. Some tools give the quantity to a lane or a performer instead."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        for key in [key for key in settings.unread if key and key not in settings.elements]:
            if settings.has(key, "Quantity", "Availability", "Role"):  # BPSim's own examples do not declare them.
                settings.elements[key] = etree.Element("resource", name=key)
        declared = [key for key, element in settings.elements.items() if tag(element) == "resource"]
        self._by_name = {name_of(settings.elements[key]): key for key in reversed(declared)}
        # Names are taken in advance, or they would differ between scenarios that use different resources.
        has_others = len(list(descendants(settings.scenario.xml.getroottree().getroot(), "Scenario"))) > 1
        self._names = {key: self._new_name(key) for key in declared if has_others}
        self._roles: dict[str, set[str]] = {}
        for key, element in settings.elements.items():
            if tag(element) in ("resource", "lane", *PERFORMERS):
                if roles := settings.unread.get(key, {}).pop("Role", None):
                    self._roles[key] = {value.get("value", "").strip() for value in roles.values}
                has_costs = tag(element) == "resource" and settings.has(key, "FixedCost", "UnitCost")
                if has_costs or settings.has(key, "Quantity", "Availability"):
                    self.name(key)

    def key_of(self, wanted: str) -> str | None:
        """The id of the resource with this id or name."""
        element = self._settings.elements.get(wanted)
        is_resource = element is not None and tag(element) in ("resource", "lane", *PERFORMERS)
        return wanted if is_resource else self._by_name.get(wanted)

    def playing(self, roles: set[str]) -> list[str]:
        """The ids of the resources that have all these roles."""
        return [key for key, own in self._roles.items() if roles <= own]

    def name(self, key: str) -> str:
        """The name in the model of the resource with this id."""
        made = self._settings.parameters.resources
        if key not in made:
            resource = Resource(
                name=self._names.get(key) or self._new_name(key),
                cost_per_hour=rounded((self._settings.constant(key, "UnitCost") or 0) * 60),
                cost_per_use=self._settings.constant(key, "FixedCost") or 0,
                units=1,
            )
            made[key] = self._staffed(key, resource)
        return made[key].name

    def _new_name(self, key: str) -> str:
        name = name_of(element := self._settings.elements[key]) or "Resource"
        return self._settings.parameters.names.take(f"{name} staff" if tag(element) == "lane" else name)

    def _staffed(self, key: str, resource: Resource) -> Resource:
        settings = self._settings
        quantity, available = self._numbers(key, "Quantity"), self._numbers(key, "Availability") or Varying(True, {})
        if quantity is None:
            settings.remark("Assumed", key, "there is 1 of it, which is BPSim's default.")
            quantity = Varying(1, {})
        # With BPSim's own default, a calendar that only says "available" would have no effect.
        usually = not any(available.values)

        def units_in(calendars: list[Calendar]) -> Expression:
            return quantity.during(calendars, 0) if available.during(calendars, usually) else 0

        calendars = list(dict.fromkeys((*quantity.by_calendar, *available.by_calendar)))
        with settings.translating(key, "calendar"):
            timeline = settings.timetables.timeline(calendars, units_in)
            only_inside = [each for each in (quantity, available) if each.default is None and any(each.values)]
            if any(0 in settings.hours(list(each.by_calendar)).values for each in only_inside):
                settings.remark("Assumed", key, "there is none of it outside its calendars, as no default is given.")
            if timeline.values == {0}:
                settings.remark("Assumed", key, "there is never any of it, so work that needs it waits for ever.")
            if len(timeline.values) == 1:
                return replace(resource, units=timeline.pieces[0].value)
            is_own = len(calendars) > 1 or len(timeline.values - {0}) > 1 or bool(units_in([]))
            schedule = settings.timetables.schedule(f"{resource.name} hours" if is_own else calendars[0].name, timeline)
            return replace(resource, units=max(timeline.values), schedule=schedule)
        return resource

    def _numbers(self, key: str, name: str) -> Varying | None:
        if (found := self._settings.varying(key, name)) is None:
            return None
        with self._settings.translating(key, name):
            default = None if found.default is None else self._number(found.default)
            return Varying(default, {calendar: self._number(each) for calendar, each in found.by_calendar.items()})
        return None

    def _number(self, expression: Expression) -> float:
        value = value_at_start(Model(variables=self._settings.parameters.variables), parse(expression))
        if value is None or value < 0:
            raise Unusable("is not a fixed number of 0 or more")
        return rounded(value)
