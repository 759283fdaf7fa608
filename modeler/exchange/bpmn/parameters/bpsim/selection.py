"""Which resources an activity needs: those that its performers name, or that a Selection parameter chooses."""

from collections import Counter
from itertools import product

from modeler.exchange.bpmn.document import Xml, child, children, reference, tag, text_of
from modeler.exchange.bpmn.parameters.bpsim.resources import PERFORMERS, Resources
from modeler.exchange.bpmn.parameters.bpsim.settings import Settings
from modeler.exchange.bpmn.parameters.bpsim.xpath import Unusable, from_xpath, parse_xpath
from modeler.expressions.parser import format_text
from modeler.expressions.printing import format_tree
from modeler.expressions.tree import Call, Number, Text, Tree
from modeler.model.elements.base import Request
from modeler.model.fields import Expression

_MOST_CHOICES = 50


class Selections:
    """Works out the requests of activities."""

    def __init__(self, settings: Settings, resources: Resources) -> None:
        self._settings, self._resources = settings, resources
        self._lane_of = {
            reference(text_of(member)): key
            for key in settings.parameters.resources
            for member in children(settings.elements[key], "flowNodeRef")
        }
        self._place = ""

    def requests_of(self, activity: Xml) -> tuple[Request, ...]:
        """All that an activity needs at once. Its own Selection replaces its performers, and they replace its lane."""
        self._place = key = reference(activity.get("id"))
        requests, owners = list[Request](), list[str]()
        for role in children(activity, *PERFORMERS):
            own, named = reference(role.get("id")), reference(text_of(child(role, "resourceRef")))
            resource = own if own in self._settings.parameters.resources else self._resources.key_of(named or "?")
            if (selected := self._selected(own)) is not None:
                requests += selected
            elif resource and not self._settings.has(key, "Selection"):
                name = self._resources.name(resource)
                if tag(role) == "potentialOwner":
                    owners.append(name)
                else:
                    requests.append(Request(resource=name))
        requests = self._selected(key) or [*requests, *([_any_of(owners, 1)] if owners else [])]
        if not requests and key in self._lane_of:
            requests = [Request(resource=self._resources.name(self._lane_of[key]))]
        return tuple(requests)

    def _selected(self, element_id: str) -> list[Request] | None:
        if (setting := self._settings.unread.get(element_id or "?", {}).pop("Selection", None)) is None:
            return None
        value = next((value for value in reversed(setting.values) if not value.get("validFor")), setting.values[0])
        if not (text := value.get("value", "").strip()):
            return None
        with self._settings.translating(self._place, "Selection"):
            is_call = tag(value) == "ExpressionParameter" or "Resource(" in text or "ByRoles(" in text
            requests = self._requests(parse_xpath(text) if is_call else Text(text))
            if any(each.get("validFor") for each in setting.values):
                self._settings.remark("Changed", self._place, "its Selection is the same at all times.")
            return requests
        return None

    def _requests(self, tree: Tree) -> list[Request]:
        match tree:
            case Call(function="and", arguments=parts):
                return [request for part in parts for request in self._requests(part)]
            case Call(function="or" | "orresource", arguments=parts) if parts:
                return self._first_available([self._requests(part) for part in parts])
            case Text(value=name):
                function = "getresource" if self._resources.key_of(name) else "getresourcebyroles"
                return self._requests(Call(function, (tree,)))
            case Call(function="getresource", arguments=(Text(value=name), *rest)) if len(rest) < 2:
                if (key := self._resources.key_of(name) or self._resources.key_of(reference(name))) is None:
                    raise Unusable(f'names the resource "{name[:60]}", which is not in the file')
                return [Request(resource=self._resources.name(key), units=self._units(rest))]
            case Call(function="getresourcebyroles", arguments=parts):
                roles = {part.value.strip() for part in parts if isinstance(part, Text)}
                if not roles or not (keys := self._resources.playing(roles)):
                    raise Unusable(f'asks for "{" and ".join(sorted(roles))[:80]}", which is the role of no resource')
                names = list(map(self._resources.name, keys))
                units = self._units([part for part in parts if not isinstance(part, Text)])
                if names[1:] and isinstance(units, int) and units <= _MOST_CHOICES:
                    return [_any_of(names, 1)] * units  # They need not all be of one resource.
                return [_any_of(names, units)]
        raise Unusable("is not made of getResource, getResourceByRoles, orResource and |")

    def _units(self, trees: list[Tree]) -> Expression:
        match trees:
            case []:
                return 1
            case [Number(value=value)] | [Text(value=str(value))] if str(value).removesuffix(".0").isdecimal():
                return int(float(value))
        return format_tree(from_xpath(trees[0], self._settings.reading_property))

    def _first_available(self, choices: list[list[Request]]) -> list[Request]:
        """Requests for the first of several sets of resources that is available."""
        common = Counter(choices[0])
        for choice in choices:
            common &= Counter(choice)
        choices = [list((Counter(choice) - common).elements()) for choice in choices]
        if not all(choices):
            return list(common.elements())
        if all(len(choice) == 1 for choice in choices) and len({choice[0].units for choice in choices}) == 1:
            names = [name for (request,) in choices for name in _names(request)]
            return [*common.elements(), _any_of(names, choices[0][0].units)]
        sets: list[dict[str, Expression]] = []
        for choice in choices:
            for names_taken in product(*map(_names, choice)):
                sets.append(needs := dict[str, Expression]())
                for name, request in zip(names_taken, choice, strict=True):
                    needs[name] = f"{needs[name]} + {request.units}" if name in needs else request.units
                if len(sets) > _MOST_CHOICES:
                    raise Unusable(f"has more than {_MOST_CHOICES} alternatives")
        text = "it chooses among its resources on arrival, and waits for the first choice if none is free."
        self._settings.remark("Changed", self._place, text)
        return [*common.elements(), *(_chosen_on_arrival(sets, place) for place in range(max(map(len, sets))))]


def _names(request: Request) -> tuple[str, ...]:
    return request.any_of or (request.resource or "",)


def _any_of(names: list[str], units: Expression) -> Request:
    distinct = tuple(dict.fromkeys(names))
    return Request(any_of=distinct, units=units) if distinct[1:] else Request(resource=names[0], units=units)


def _chosen_on_arrival(sets: list[dict[str, Expression]], place: int) -> Request:
    """The request at one place of the first set that is free, or else of the first of all. A shorter set adds 0."""
    items = [list(needs.items())[place] if place < len(needs) else (next(iter(needs)), 0) for needs in sets]
    tests = [" AND ".join(f"available({format_text(name)}) >= {n}" for name, n in needs.items()) for needs in sets]

    def first_free(values: list[Expression]) -> Expression:
        found = values[0]
        for test, value in reversed(list(zip(tests, values, strict=True))):
            found = found if value == found else f"if({test}, {value}, {found})"
        return found

    names, units = [name for name, _ in items], first_free([count for _, count in items])
    resource = names[0] if len(set(names)) == 1 else str(first_free(list(map(format_text, names))))
    return Request(resource=resource, units=units)
