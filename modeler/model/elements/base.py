"""What all elements have in common, and the parts that blocks, flows and resources share."""

from typing import Annotated, ClassVar, Literal

import msgspec

from modeler.model.fields import (
    NO_PAIRS,
    Clockless,
    Condition,
    Drawn,
    Expression,
    Help,
    Label,
    Money,
    Multiline,
    NotNegative,
    Pairs,
    Part,
    PerToken,
    Point,
    QueueRule,
    Quick,
    RefersTo,
    Tab,
    WaitedOn,
)


class Element(Part, frozen=True, kw_only=True):
    """Others refer to it by `name`. The canvas and the random streams know it by `id`, which renaming keeps."""

    needs_name: ClassVar[bool] = True
    has_own_names: ClassVar[bool] = False
    """Whether its name need differ only from those of its own kind. If so it is not in `Model.by_name`."""

    name: Annotated[str, Quick, Help("Unique in the model.")]
    id: Annotated[str, Drawn, Help("Stays the same when the element is renamed. By default its name.")] = ""
    description: Annotated[str, Multiline, Help("Your own notes and assumptions.")] = ""

    def __post_init__(self) -> None:
        if not self.id:
            msgspec.structs.force_setattr(self, "id", self.default_id)

    @property
    def default_id(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        """What messages and results call the element."""
        return self.name


class Shape(Element, frozen=True, kw_only=True):
    """An element that is drawn on the canvas."""

    holds_tokens: ClassVar[bool] = False
    """Whether tokens can spend time in it. If so it has a content and a stay time, which charts and content() read."""

    position: Annotated[Point | None, Drawn, Help("Its centre on the canvas.")] = None
    page: Annotated[
        str | None, Drawn, RefersTo("processes"), Help("The process on whose page it is. By default the main page.")
    ] = None


class SharedAsset(Shape, frozen=True, kw_only=True):
    """Something that blocks use together, such as a zone or a resource. It is drawn as a card and has figures."""


def table_of(part: Part) -> str | None:
    """The name of the table for each of whose rows a part stands, if it has `for_each`."""
    return getattr(part, "for_each", None)


WhichUnits = Annotated[
    Expression | None,
    PerToken,
    Condition,
    WaitedOn,
    Clockless,
    Help("Only units for which this holds. Skills are set in the resource, and read as unit.NAME.", "Which units"),
]
UnitOrder = Annotated[
    str | None,
    QueueRule,
    Help("Which of the free units it gets. Ties go to the nearest, and then to the lowest number.", "Take first"),
]
AtPlace = Annotated[
    str | None,
    RefersTo("places"),
    PerToken,
    Quick,
    Help("The token is here from when it arrives, and units that travel come here. A name or an expression."),
]


class Request(Part, frozen=True, kw_only=True):
    """Units of one resource, or of the first of several that is free."""

    resource: Annotated[
        str | None,
        RefersTo("resources"),
        PerToken,
        Quick,
        Help("The resource's name, or an expression that gives it, or a list to take the first that is free."),
    ] = None
    units: Annotated[Expression, PerToken, NotNegative, Quick, Help("How many units.")] = 1
    any_of: Annotated[
        tuple[str, ...], RefersTo("resources"), Help("Instead of one resource: the first of these that is free.")
    ] = ()
    as_: Annotated[
        str | None,
        Label,
        Help(
            "A label that gets the resource's name, and remembers the unit. NAME.room then reads its skill room.",
            "Remember as",
        ),
    ] = msgspec.field(default=None, name="as")
    same_as: Annotated[str | None, Label, Help("Wait for the very unit that was remembered under this name.")] = None
    different_from: Annotated[str | None, Label, Help("Take any unit but the one remembered under this name.")] = None
    where: WhichUnits = None
    order_by: UnitOrder = None
    keep_if_blocked: Annotated[
        bool | None,
        Help(
            "A finished token keeps these units while it waits for output. By default it does where the activity has"
            " no capacity, unless a next activity needs them or they are people beside a machine."
        ),
    ] = None

    @property
    def chooses_units(self) -> bool:
        return self.where is not None or self.order_by is not None


class Holding(Part, frozen=True, kw_only=True):
    """Units to give back."""

    resource: Annotated[
        str, RefersTo("resources"), PerToken, Quick, Help("The resource's name, or an expression that gives it.")
    ]
    units: Annotated[Expression | None, PerToken, NotNegative, Quick, Help("By default all that are held.")] = None


RowByRow = Annotated[
    str | None,
    RefersTo("tables"),
    Help(
        "It stands for one in each row of this table. Its fields read the row's cells as row.COLUMN.", "For each row of"
    ),
]


class Portion(Part, frozen=True, kw_only=True):
    """A quantity of a material."""

    material: Annotated[
        str, RefersTo("materials"), PerToken, Quick, Help("The material's name, or an expression that gives it.")
    ]
    quantity: Annotated[Expression, PerToken, NotNegative, Quick, Help("How much.")] = 1
    for_each: RowByRow = None
    where: Annotated[
        Expression | None,
        PerToken,
        Condition,
        Help("It applies only if this holds for the token, such as row.product = product.", "Only where"),
    ] = None


RateMeaning = Literal[
    "per_row",
    "per_second",
    "per_minute",
    "per_hour",
    "per_day",
    "seconds_apart",
    "minutes_apart",
    "hours_apart",
    "days_apart",
]


class ReadAs(Part, frozen=True, kw_only=True):
    """How to read a CSV or XLSX file, where the file itself does not show it."""

    sheet: Annotated[str | None, Help("The sheet of a workbook. By default the first that holds a table.")] = None
    dates: Annotated[
        Literal["day_first", "month_first", "serial"] | None,
        Help("Whether 01/02/2024 starts with the day or the month, or whether times are a spreadsheet's day numbers."),
    ] = None
    decimal: Annotated[Literal["point", "comma"] | None, Help("The decimal mark, for numbers such as 1,234.")] = None
    encoding: Annotated[
        str | None, Help("The encoding of text that is not Unicode, such as cp1250. By default this computer's.")
    ] = None
    totals: Annotated[
        Literal["leave_out", "keep"] | None, Help("What to do with rows that are the sum or average of the others.")
    ] = None
    date_column: Annotated[
        str | None, Help("The heading of the dates or days that go with the times of day. Empty for none.")
    ] = None
    clock: Annotated[
        Literal["same_day", "next_day", "from_start", "in_order"] | None,
        Help(
            "Whether times of day are on one day, run on past midnight, or count from the start."
            " With in_order, rates ignore their times."
        ),
    ] = None
    hours: Annotated[
        Literal["12_hour", "24_hour"] | None, Help("Whether 1:10, without AM or PM, may be in the afternoon.")
    ] = None
    durations: Annotated[
        Literal["hours_minutes", "minutes_seconds"] | None, Help("What a length of time such as 4:30 is in.")
    ] = None
    unit: Annotated[
        Literal["seconds", "minutes", "hours", "days"] | None, Help("The unit of the numbers in the time column.")
    ] = None
    convert_to: Annotated[
        Literal["seconds", "minutes", "hours", "days", "nothing"] | None,
        Help("The unit into which other columns with dates or a unit of time are converted. By default the model's."),
    ] = None
    values: Annotated[RateMeaning | None, Help("For rates: whether the numbers are counts, rates or mean gaps.")] = None
    columns: Annotated[
        Pairs,
        Help("Names for columns, each with its heading in the file: time or a label, or for rates count and time."),
    ] = NO_PAIRS


HowToRead = Annotated[ReadAs, Drawn, Help("The sheet, columns and spellings of the file, as set in its preview.")]
Requests = Annotated[tuple[Request, ...], Tab("Resources"), Quick, Help("Granted all at once or not at all.")]
Consumes = Annotated[tuple[Portion, ...], Tab("Resources"), Help("Taken from stock together with the resources.")]
InLane = Annotated[
    str | None, RefersTo("lanes"), Tab("Resources"), Help("Draws on the units that are allocated to this lane.")
]
Priority = Annotated[
    Expression | None, PerToken, Tab("Resources"), Help("Used here instead of the token's priority. Highest first.")
]
Preempt = Annotated[
    Expression | None,
    PerToken,
    Condition,
    Tab("Resources"),
    Help("Whether it may take units from work of lower priority. Used here instead of the token's preempt label."),
]
Suspendable = Annotated[
    bool,
    Tab("Resources"),
    Help("Whether preemption, the end of a shift or a breakdown may interrupt the work.", "May be interrupted"),
]
Cost = Annotated[Expression | None, PerToken, Money(), Tab("Task"), Help("Added to the case's cost when work starts.")]
