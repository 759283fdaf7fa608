"""The forms' words for choices, empty fields and list items. Whatever is not listed is made from its name."""

from modeler.diagram.rendering.captions import UNIT_SIGNS
from modeler.diagram.rendering.shapes import icon_of
from modeler.expressions.tree import SECONDS_IN
from modeler.model.elements.blocks import Transport
from modeler.model.elements.resources import Failure, Resource
from modeler.model.fields import (
    CountIf,
    Duration,
    Field,
    Length,
    Money,
    Part,
    Path,
    Speed,
    field_named,
    fields_of,
    tag_of,
)
from modeler.model.model import Model
from modeler.model.problems import format_path
from modeler.ui.forms.draft import Place

_CHOICES = {
    "outlet": {
        "out": "Done (out)",
        "timeout": "Gave up waiting (timeout)",
        "full": "Found the queue full (full)",
        "preempted": "Was preempted (preempted)",
        "expired": "Ran out of time (expired)",
        "scrapped": "Was scrapped by a stop (scrapped)",
        "event": "A timer or a message (event)",
        "unanswered": "No message can come (unanswered)",
        "dropped": "Is set down (dropped)",
    },
    "on_preempt": {"resume": "Resume the rest", "restart": "Start again", "leave": "Leave by the preempted outlet"},
    "at_shift_end": {
        "suspend": "Work in hand pauses until the next shift",
        "finish": "Work in hand is finished first",
        "stay": "They stay on for those who still wait",
    },
    "category": {"people": "People", "machine": "A machine"},
    "in_progress": {
        "wait": "Resumes after the stop",
        "move": "Moves to a free unit",
        "scrap": "Is scrapped",
        "finish": "Is finished first",
    },
    "non_member": {"error": "Stop the run", "ignore": "Let it pass", "update": "Take its values from the totals"},
    "basis": {"busy": "Running time", "clock": "Calendar time", "count": "Pieces made"},
    "by": {
        "family": "The family of a split",
        "flows": "One token from each flow",
        "parallel": "One of the case from each flow",
        "inclusive": "Those of the case that can still come",
        "process": "All of the case in this process",
    },
    "then": {"carry": "Carry them along", "release": "Send them on their own way"},
    "scope": {
        "family": "The rest of its family",
        "process": "The rest of this process",
        "case": "The rest of its case",
    },
    "to": {"case": "The same case", "any": "Any case", "caller": "An event of a process that it is in"},
}

_WHEN_EMPTY = {
    "capacity": "No limit",
    "queue_limit": "No limit",
    "max_content": "No limit",
    "max_wait": "No limit",
    "max_stay": "No limit",
    "limit": "No limit",
    "repeat_after": "Only once",
    "most_repeats": "No limit",
    "deadline": "None",
    "leaves_zone": "None",
    "copies": "One, shared",
    "until": "Nothing is due",
    "when": "Always",
    "where": "Always",
    "for_each": "No table",
    "criteria": "All tokens",
    "for_": "The token itself",
    "priority": "The token's own",
    "preempt": "The token's own",
    "schedule": "Always open",
    "collect": "One by one",
    "go_to": "Choose by the flows",
    "custom_check": "All constraints must hold",
    "calculation": "The number of tokens",
    "cycle": "No repeat",
    "resource": "Any of several",
    "category": "Not specified",
    "stay_while": "Anyone waits for them",
    "max_overtime": "No limit",
    "overtime_wage": "The wage",
    "min_run": "None",
    "colour": "The usual",
    "amount": "1",
    "order_by": "In the order in which they wait",
    "min": "The full number",
    "place": "None",
    "home": "None",
    "distances": "By paths, or straight lines",
}

_BY_CATEGORY: dict[str | None, dict[str, str]] = {
    "people": {"Schedule": "Shifts", "Units": "How many"},
    "machine": {
        "Schedule": "Operating hours",
        "Units": "How many",
        "At the end of a shift": "When they end",
        "Cost per busy hour": "Running cost",
        "Wage": "Standing cost",
    },
}
"""What a resource's tabs and fields are called once it is known what it is."""

_ITEMS = {
    "resources": "resource",
    "any_of": "alternative",
    "consumes": "material",
    "produces": "material",
    "failures": "stop",
    "weekly": "shift",
    "statistics_by": "label",
    "statistics_over": "period",
    "set": "assignment",
    "tallies": "tally",
}


def in_words(name: str) -> str:
    return name.replace("_", " ").strip().capitalize()


def kind_title(kind: type[Part]) -> str:
    return in_words(tag_of(kind))


def icon_for(owner: Part) -> str:
    """The icon that heads a form. That of a resource tells its category."""
    return icon_of(owner) if isinstance(owner, Resource) else tag_of(type(owner))


def kind_summary(kind: type[Part]) -> str:
    """The first line of a kind's docstring, as forms show it."""
    return (kind.__doc__ or "").strip().partition("\n")[0].replace("`", "")


def column_title(field: Field, model: Model) -> str:
    unit = model.time_unit if field.has(Duration) else model.currency if field.mark(Money) else ""
    return f"{field.title} ({unit})" if unit else field.title


def title_for(part: Part, title: str) -> str:
    """The title of one of a part's tabs or fields, in the words that suit that part."""
    if isinstance(part, Failure):
        return {"Planned": "Kind", "Repair time": "Takes" if part.state != "down" else title}.get(title, title)
    return _BY_CATEGORY.get(part.category, {}).get(title, title) if isinstance(part, Resource) else title


def choice_title(field: Field, choice: str) -> str:
    return _CHOICES.get(field.name, {}).get(choice) or in_words(choice)


def when_empty(field: Field) -> str:
    if field is field_named(Transport, "by"):
        return "Nobody: it goes on its own"
    return _WHEN_EMPTY.get(field.name, "") if field.optional else ""


def unit_of(place: Place) -> str:
    """What stands after a value: a unit of time such as "min", "pieces", or the currency. Else ""."""
    field, model = place.field, place.draft.model
    if place.is_time:
        return next(symbol for symbol, seconds in SECONDS_IN.items() if seconds == model.unit_seconds)
    if field.has(Length) or field.has(Speed):
        return model.length_unit + (f"/{UNIT_SIGNS[model.time_unit]}" if field.has(Speed) else "")
    if money := field.mark(Money):
        return f"{model.currency} {money.per}".strip()
    return "pieces" if field.mark(CountIf) or field.name == "min_run" else ""


def item_title(field: Field) -> str:
    """What one item of a list is called, in lower case."""
    return _ITEMS.get(field.name) or in_words(field.key).lower().removesuffix("s")


def path_title(owner: Part, path: Path) -> str:
    """A path in the fields' titles, such as "Constraints 1 › Limit"."""
    steps: list[str] = []
    holder: object = owner
    for step in path:
        if isinstance(step, int) and steps:
            steps[-1] += f" {step + 1}"
            holder = holder[step] if isinstance(holder, tuple) and step < len(holder) else None
        elif isinstance(holder, Part):
            field = next((field for field in fields_of(type(holder)) if field.name == step), None)
            steps.append(field.title if field else format_path((step,)))
            holder = getattr(holder, str(step), None)
        else:
            steps.append(str(step))
    return " › ".join(steps)
