"""Resources, the lanes that they are allocated to, and materials."""

from typing import Annotated, Literal

from modeler.model.elements.base import Request, RowByRow, Shape, SharedAsset
from modeler.model.elements.looks import ANY_ICON, Colour
from modeler.model.fields import (
    NO_PAIRS,
    Clockless,
    Condition,
    CountIf,
    Drawn,
    Duration,
    Expression,
    Help,
    Money,
    NotNegative,
    OnlyIf,
    Pairs,
    Part,
    PerToken,
    Picture,
    Point,
    Positive,
    QueueRule,
    Quick,
    RefersTo,
    Speed,
    Tab,
    Tokenless,
    WaitedOn,
)

_PER_HOUR = Money("per hour")
PoolQueue = Annotated[str, QueueRule, Quick, Help("The order of its queue, after priority.", "Queue rule")]
EnforceOrder = Annotated[bool, Help("A small request may not pass a larger one that is ahead of it.")]
ForEach = Annotated[
    str | None,
    RefersTo("tables"),
    Help(
        "It stands for one in each row of this table, named by the row's first cell."
        " Its fields read the row's cells as row.COLUMN.",
        "For each row of",
    ),
]
Shifts = Annotated[
    str | None,
    RefersTo("schedules"),
    Tokenless,
    Tab("Schedule"),
    Help("It has units only during this schedule's periods."),
]


class Lane(Shape, frozen=True, kw_only=True):
    """A department or role. Its activities draw on the units that are allocated to it."""

    size: Annotated[Point | None, Drawn, Help("Its width and height on the canvas.")] = None


class Allocation(Part, frozen=True, kw_only=True):
    """Units of a resource that serve one lane, with a queue of their own."""

    lane: Annotated[str, RefersTo("lanes"), Quick, Help("The lane that they serve.")]
    units: Annotated[Expression, Tokenless, WaitedOn, Clockless, NotNegative, Quick, Help("How many.")] = 1
    queue: PoolQueue = "fifo"
    enforce_order: EnforceOrder = False
    schedule: Shifts = None


class Failure(Part, frozen=True, kw_only=True):
    """A way in which each unit stops: a breakdown, planned maintenance, or wrap-up."""

    every: Annotated[
        Expression,
        Tokenless,
        Duration,
        CountIf("basis", "count"),
        Positive,
        Quick,
        Help("Up time between stops, or pieces of work.", "Every"),
    ]
    repair: Annotated[Expression, Tokenless, Duration, Quick, Help("How long the repair takes.", "Repair time")]
    basis: Annotated[
        Literal["busy", "clock", "count"],
        Quick,
        Help("What is counted up to a stop: busy time, all time, or pieces of finished work.", "Counts"),
    ] = "busy"
    amount: Annotated[
        Expression | None,
        PerToken,
        NotNegative,
        OnlyIf("basis", "count"),
        Help("What each piece of work adds, such as its wafers. By default 1."),
    ] = None
    planned: Annotated[
        bool, Quick, Help("It is maintenance, not a breakdown. By the clock, it is due at fixed intervals.")
    ] = False
    wrap_up: Annotated[
        bool,
        Help(
            "It is work, such as notes after a call. It counts as busy time, and not as down time.",
            "Wrap-up",
        ),
    ] = False
    in_progress: Annotated[
        Literal["wait", "move", "scrap", "finish"],
        Quick,
        Help(
            "Work on the unit waits for it, moves to any free unit, leaves by the scrapped outlet, or finishes first."
            " On an acquired unit, finishing lasts until it is released.",
            "Work in hand",
        ),
    ] = "wait"
    first: Annotated[
        Expression | None,
        Tokenless,
        Duration,
        CountIf("basis", "count"),
        NotNegative,
        Help("The up time or pieces before the first stop. By default as between stops.", "First after"),
    ] = None
    stagger: Annotated[bool, Help("Spreads the units' first stops evenly, so that they don't all stop at once.")] = (
        False
    )
    resources: Annotated[tuple[Request, ...], Help("Needed for the repair.")] = ()
    priority: Annotated[Expression, Tokenless, Help("The repair's priority in the queues of those resources.")] = 0
    for_each: RowByRow = None
    where: Annotated[
        Expression | None,
        Tokenless,
        Condition,
        Help("Picks the rows, before the run. It can read the resource's name: row.tool = name.", "Only where"),
    ] = None

    @property
    def state(self) -> str:
        """The name of the state of a unit that it stops."""
        return "wrap_up" if self.wrap_up else "maintenance" if self.planned else "down"

    @property
    def is_at_fixed_intervals(self) -> bool:
        """Whether `every` runs from one due time to the next, and so includes the repair."""
        return self.planned and self.basis == "clock"

    @property
    def scraps(self) -> bool:
        """Whether it can scrap work. A stop by count cannot, as it comes between two pieces."""
        return self.in_progress == "scrap" and self.basis != "count"


class Resource(SharedAsset, frozen=True, kw_only=True):
    """People, machines or space that work needs."""

    holds_tokens = True

    category: Annotated[
        Literal["people", "machine"] | None, Quick, Help("Decides which settings are offered.", "It is")
    ] = None
    units: Annotated[
        Expression | None,
        Tokenless,
        WaitedOn,
        Clockless,
        NotNegative,
        Quick,
        Help("How many, besides those allocated to lanes. By default 1, or 0 if it has allocations."),
    ] = None
    queue: PoolQueue = "fifo"
    enforce_order: EnforceOrder = False
    for_each: ForEach = None
    allocations: Annotated[tuple[Allocation, ...], Tab("Allocations"), Help("Units set aside for lanes.")] = ()
    schedule: Shifts = None
    at_shift_end: Annotated[
        Literal["suspend", "finish", "stay"],
        Tab("Schedule"),
        Help(
            "Work in hand is suspended until later, or finished. Or at the end of a day, they stay on for the queue.",
            "At the end of a shift",
        ),
    ] = "suspend"
    stay_while: Annotated[
        Expression | None,
        Tokenless,
        WaitedOn,
        Clockless,
        Condition,
        Tab("Schedule"),
        OnlyIf("at_shift_end", "stay"),
        Help("They stay on for as long as this holds. By default, while anyone waits for them."),
    ] = None
    max_overtime: Annotated[
        Expression | None,
        Tokenless,
        Duration,
        Tab("Schedule"),
        OnlyIf("at_shift_end", "stay"),
        Help("They start nothing new later than this after the shift.", "Stay at most"),
    ] = None
    late_breaks: Annotated[
        bool,
        Tab("Schedule"),
        Help(
            "Whoever is still at work when a break begins takes it afterwards, in full, and gets no overtime for it."
            " A break is a gap or dip of under 4 hours in the schedule.",
            "Take missed breaks late",
        ),
    ] = False
    wage: Annotated[
        Expression,
        Tokenless,
        NotNegative,
        _PER_HOUR,
        Tab("Costs"),
        Help("For each hour that a unit is on shift, busy or not."),
    ] = 0
    overtime_wage: Annotated[
        Expression | None,
        Tokenless,
        NotNegative,
        _PER_HOUR,
        Tab("Costs"),
        Help("For each hour that a unit works past its shift. By default the wage."),
    ] = None
    cost_per_hour: Annotated[
        Expression, Tokenless, _PER_HOUR, Tab("Costs"), Help("For each hour that a unit is busy.", "Cost per busy hour")
    ] = 0
    cost_per_use: Annotated[Expression, Tokenless, Money(), Tab("Costs"), Help("For each request that is granted.")] = 0
    failures: Annotated[
        tuple[Failure, ...], Tab("Stops"), Help("Its breakdowns, maintenance and wrap-up.", "Stops")
    ] = ()
    icon: Annotated[
        str | None, Picture, Tab("Looks"), Help(f"On its card, and for its units on the floor plan. {ANY_ICON}")
    ] = None
    colour: Annotated[Colour | None, Tab("Looks"), Help("The colour of that icon.")] = None
    speed: Annotated[
        Expression | None,
        PerToken,
        Speed,
        Positive,
        Tab("Travel"),
        Help("How fast its units travel, drawn anew for each trip. If empty, they are wherever they are needed."),
    ] = None
    home: Annotated[
        str | None,
        RefersTo("places"),
        Tokenless,
        Tab("Travel"),
        Help("Where its units start. Without a speed they stay there, and those who repair them come there."),
    ] = None
    unit_labels: Annotated[
        Pairs,
        Tab("Skills"),
        Help(
            "What tells its units apart, with one value for each unit: yes or no, a number, a word, or several words."
            " A request can choose units by them."
        ),
    ] = NO_PAIRS

    def pool_for(self, lane: str | None) -> "Resource | Allocation":
        return next((allocation for allocation in self.allocations if allocation.lane == lane), self)

    @property
    def outages(self) -> tuple[Failure, ...]:
        """Its breakdowns and maintenance: the stops that are not work."""
        return tuple(stop for stop in self.failures if not stop.wrap_up)

    @property
    def own_units(self) -> Expression:
        return self.units if self.units is not None else 0 if self.allocations else 1


class RegularOrder(Part, frozen=True, kw_only=True):
    """A delivery after each interval."""

    every: Annotated[Expression, Tokenless, Duration, Positive, Help("The time between deliveries.", "Time between")]
    quantity: Annotated[Expression, Tokenless, NotNegative, Help("How much each brings.")]


class Material(SharedAsset, frozen=True, kw_only=True):
    """Stock that work consumes or produces. Its position is stock plus on order, less what waiting tokens need."""

    stock: Annotated[Expression, Tokenless, NotNegative, Quick, Help("The stock at time 0.")] = 0
    capacity: Annotated[
        Expression | None,
        Tokenless,
        NotNegative,
        Help("The most that can be stored. Orders are cut to fit, and work that produces it waits for room."),
    ] = None
    queue: Annotated[str, QueueRule, Help("The order of its queue, after priority.", "Queue rule")] = "fifo"
    enforce_order: EnforceOrder = False
    for_each: ForEach = None
    reorder_at: Annotated[
        Expression | None, Tokenless, Quick, Tab("Orders"), Help("Order while the position is at or below this.")
    ] = None
    order_quantity: Annotated[
        Expression | None, Tokenless, Positive, Quick, Tab("Orders"), Help("How much each order brings.")
    ] = None
    order_up_to: Annotated[
        Expression | None, Tokenless, Tab("Orders"), Help("Instead: order enough to bring the position to this.")
    ] = None
    lead_time: Annotated[Expression, Tokenless, Duration, Quick, Tab("Orders"), Help("From order to delivery.")] = 0
    review_every: Annotated[
        Expression | None,
        Tokenless,
        Duration,
        Positive,
        Tab("Orders"),
        Help("Look at the position only at time 0 and at this interval, not after each change."),
    ] = None
    regular: Annotated[
        RegularOrder | None, Tab("Orders"), Help("Deliveries that come whatever the stock.", "Regular order")
    ] = None
    unit_cost: Annotated[
        Expression, Tokenless, Money(), Tab("Costs"), Help("Charged to the case for each unit that it consumes.")
    ] = 0
    order_cost: Annotated[Expression, Tokenless, Money(), Tab("Costs"), Help("For each order.")] = 0
