"""The forms' words for choices, empty fields and list items. Whatever is not listed is made from its name."""

from modeler.expressions.tree import SECONDS_IN
from modeler.model.fields import Duration, Field, Part, Path, fields_of, tag_of
from modeler.model.model import Model
from modeler.model.problems import format_path

_CHOICES = {
    "outlet": {
        "out": "Done (out)",
        "timeout": "Gave up waiting (timeout)",
        "full": "Found the queue full (full)",
        "preempted": "Was preempted (preempted)",
        "expired": "Ran out of time (expired)",
    },
    "on_preempt": {"resume": "Resume the rest", "restart": "Start again", "leave": "Leave by the preempted outlet"},
    "at_shift_end": {"suspend": "Is suspended until the next shift", "finish": "Is finished first"},
    "non_member": {"error": "Stop the run", "ignore": "Let it pass", "update": "Take its values from the totals"},
    "basis": {"busy": "While busy", "clock": "Always"},
    "by": {"family": "The family of a split", "flows": "One token from each flow"},
}

_WHEN_EMPTY = {
    "capacity": "No limit",
    "queue_limit": "No limit",
    "max_content": "No limit",
    "max_wait": "No limit",
    "max_stay": "No limit",
    "limit": "No limit",
    "deadline": "None",
    "until": "Nothing is due",
    "when": "Always",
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
}

_ITEMS = {
    "resources": "resource",
    "any_of": "alternative",
    "consumes": "material",
    "produces": "material",
    "failures": "breakdown",
    "weekly": "shift",
    "statistics_by": "label",
    "set": "assignment",
    "tallies": "tally",
}


def in_words(name: str) -> str:
    return name.replace("_", " ").strip().capitalize()


def kind_title(kind: type[Part]) -> str:
    return in_words(tag_of(kind))


def kind_summary(kind: type[Part]) -> str:
    """The first line of a kind's docstring, as forms show it."""
    return (kind.__doc__ or "").strip().partition("\n")[0].replace("`", "")


def column_title(field: Field, model: Model) -> str:
    return f"{field.title} ({model.time_unit})" if field.has(Duration) else field.title


def choice_title(field: Field, choice: str) -> str:
    return _CHOICES.get(field.name, {}).get(choice) or in_words(choice)


def when_empty(field: Field) -> str:
    return _WHEN_EMPTY.get(field.name, "") if field.optional else ""


def unit_of(field: Field, model: Model) -> str:
    """The symbol of the model's time unit, such as "min", if the field holds a time. Otherwise ""."""
    symbols = (symbol for symbol, seconds in SECONDS_IN.items() if seconds == model.unit_seconds)
    return next(symbols) if field.has(Duration) else ""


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
