"""Every function and token property, declared once for the check, the engine, completion and the manual."""

from typing import Literal

from msgspec import Struct

Family = Literal["Logic", "Numbers", "Lists", "Live figures", "Time", "Draws", "Data"]


COPY = "copy"


class Function(Struct, frozen=True):
    """The declaration of one function of the expression language: its parameters, help and properties."""

    name: str
    family: Family
    parameters: tuple[str, ...]
    help: str
    optional: int = 0
    """How many of the last parameters may be left out."""
    repeats: int = 0
    """How many of the last parameters may be given again, any number of times."""
    names: tuple[str, ...] = ()
    """The lists of the model in which the first argument, which gives a name, is looked up."""
    draws: bool = False
    reads_clock: bool = False
    per_item: bool = False
    """Whether the second argument is evaluated for each item of the first, and reads a token's labels."""
    numeric: bool = True
    """Whether the result is always a number."""

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)}{', …' if self.repeats else ''})"

    @property
    def takes_copy(self) -> bool:
        """Whether a second value says which copy of a process the named element is in."""
        return self.parameters[1:] == (COPY,)

    def accepts(self, count: int) -> bool:
        extra = count - len(self.parameters)
        return -self.optional <= extra <= 0 or (extra > 0 and self.repeats > 0 and extra % self.repeats == 0)


def _draw(name: str, parameters: str, help: str, optional: int = 0, repeats: int = 0, numeric: bool = True) -> Function:
    return Function(name, "Draws", tuple(parameters.split()), help, optional, repeats, draws=True, numeric=numeric)


def _live(name: str, help: str, *names: str, numeric: bool = True) -> Function:
    return Function(name, "Live figures", ('"name"', COPY), help, 1, names=names, numeric=numeric)


_ALL = (
    Function("if", "Logic", ("condition", "then", "else"), "One of two values; the other is skipped.", numeric=False),
    Function("log", "Logic", ("text",), "Writes its values to the console, and is true.", repeats=1),
    Function("text", "Logic", ("value",), "Its values, joined as text.", repeats=1, numeric=False),
    Function(COPY, "Logic", (), "On the page of a process with copies: the number of this copy, from 1."),
    Function("min", "Numbers", ("x",), "The smallest of several numbers, or of a list.", repeats=1),
    Function("max", "Numbers", ("x",), "The largest of several numbers, or of a list.", repeats=1),
    Function("abs", "Numbers", ("x",), "The number without its sign."),
    Function("round", "Numbers", ("x", "decimals"), "The nearest number; halves go away from zero.", optional=1),
    Function("floor", "Numbers", ("x",), "Rounded down."),
    Function("ceil", "Numbers", ("x",), "Rounded up."),
    Function("sqrt", "Numbers", ("x",), "The square root."),
    Function("exp", "Numbers", ("x",), "e to the power of x."),
    Function("ln", "Numbers", ("x",), "The natural logarithm."),
    Function("list", "Lists", ("item",), "A list of its values.", optional=1, repeats=1, numeric=False),
    Function("append", "Lists", ("list", "item"), "A new list with the item at its end.", numeric=False),
    Function("count", "Lists", ("list",), "The number of items."),
    Function("contains", "Lists", ("list", "item"), "Whether the item is in the list, or is that single value."),
    Function("all", "Lists", ("list",), "Whether every item is true."),
    Function("any", "Lists", ("list",), "Whether some item is true."),
    Function("range", "Lists", ("first", "last"), "The whole numbers from the first to the last.", numeric=False),
    Function("sum", "Lists", ("list", "value"), "The sum of numbers, or of a value of each item.", 1, per_item=True),
    Function("filter", "Lists", ("list", "condition"), "The items that meet it.", per_item=True, numeric=False),
    Function(
        "best",
        "Lists",
        ("list", "key"),
        "The item with the lowest key, or the first of equals. In the key, item is each in turn.",
        per_item=True,
        numeric=False,
    ),
    _live("content", "Tokens in a block or zone, or busy units of a resource.", "blocks", "zones", "resources"),
    _live("waiting", "Tokens that wait at a block, or for a zone or resource.", "blocks", "zones", "resources"),
    _live("available", "The units of a resource that are on shift, up and free.", "resources"),
    _live("members", "The tokens in a zone, in the order of entry.", "zones", numeric=False),
    _live("tokens_at", "The tokens at a block, in the order of arrival.", "blocks", numeric=False),
    _live("stock", "The stock of a material.", "materials"),
    _live("on_order", "How much of a material is ordered and not yet delivered.", "materials"),
    Function("is_open", "Live figures", ('"name"',), "Whether a schedule is in a period.", names=("schedules",)),
    Function("cases_under_way", "Live figures", (), "The counted cases that have begun and not yet ended."),
    Function("now", "Time", (), "The time on the simulation clock.", reads_clock=True),
    Function("hour", "Time", (), "The hour of the day, from 0 to 23.", reads_clock=True),
    Function("weekday", "Time", (), "The day of the week: Monday is 1 and Sunday is 7.", reads_clock=True),
    _draw("uniform", "min max", "Any number between the two, all equally likely."),
    _draw("randint", "min max", "A whole number, both ends included."),
    _draw("exponential", "mean", "The gap between independent arrivals."),
    _draw("normal", "mean sd min max", "The bell curve. Values below min or above max are drawn again.", optional=2),
    _draw("lognormal", "mean sd", "Positive and skewed. Mean and sd are those of the value itself."),
    _draw("triangular", "min mode max", "From a lowest, a likeliest and a highest estimate."),
    _draw("pert", "min mode max", "Like triangular, but smooth and closer to the mode."),
    _draw("erlang", "mean k", "The sum of k exponential phases."),
    _draw("gamma", "shape scale", "Positive and skewed, with mean shape × scale."),
    _draw("weibull", "shape scale", "Times to failure."),
    _draw("beta", "a b", "A share between 0 and 1."),
    _draw("poisson", "mean", "A count of independent events."),
    _draw("chance", "p", "True with probability p."),
    _draw("discrete", "value weight", "One of the values, in proportion to its weight.", repeats=2, numeric=False),
    _draw("series", "value", "Each value in turn, starting again after the last.", repeats=1, numeric=False),
    Function(
        "lookup",
        "Data",
        ('"table"', "row", "column"),
        "A cell. The row is found by its first cell; the column by its heading, or counted from 1 after the first.",
        names=("tables",),
        numeric=False,
    ),
    Function(
        "empirical",
        "Data",
        ('"table"', "column"),
        "One of a column's values, all equally likely.",
        names=("tables",),
        draws=True,
        numeric=False,
    ),
)
FUNCTIONS = {function.name: function for function in _ALL}

TOKEN_PROPERTIES = {
    "id": "The token's number.",
    "case": "The number of its case.",
    "block": "The name of the block where it is.",
    "created": "When it was made.",
    "age": "How long ago it was made. This reads the clock.",
    "parent": "The token that it was split from, or the batch that it is in.",
    "children": "Its living copies, or the members of a batch.",
}

DEFAULT_LABELS = ("priority", "preempt")
"""The labels that every token has. They are 0 until set."""

CUSTOM_CHECK_NAMES = {
    "enterFor": "The tokens that would enter.",
    "passFailValues": "For each constraint, whether it would be met.",
    "matchesValues": "For each constraint, how many of the entering tokens are in its subset.",
    "currentValues": "For each constraint, how much is in use.",
    "limitValues": "For each constraint, its limit.",
    "spaceAvailableValues": "For each constraint, the limit less what is in use.",
    "spaceRequiredValues": "For each constraint, what the entering tokens would add.",
}

PULLER = "puller"
"""The name for the token that pulls or carries, in the `where` and `order_by` of a pull or a drop."""

UNIT = "unit"
"""The name for a unit of a resource, in a request's `where` and `order_by`, and in the resource's speed and home."""

UNIT_PROPERTIES = {
    "distance": "How far the unit has to come to the token.",
    "uses": "How often it has been taken since the run began.",
    "number": "Its number in its pool, from 1.",
    "idle_since": "When it last became free.",
    "place": "The name of the place where it is.",
}

TAKEN = "taken"
"""The name for the list of the tokens that a batch has so far, in its `accept`."""

ITEM = "item"
"""The name for each item in turn, in the second value of `best`, `sum` and `filter`, and in an Assign with `for`."""

PREVIOUS = "previous"
"""The name for the key that was last set up for.

It exists in a setup's duration, and in the queue rule of an activity with a setup or of a resource that it uses.
"""
