"""The kinds of block."""

from typing import Annotated, ClassVar, Literal

import msgspec

from modeler.model.elements.base import (
    AtPlace,
    Consumes,
    Cost,
    Holding,
    HowToRead,
    InLane,
    Portion,
    Preempt,
    Priority,
    ReadAs,
    Request,
    Requests,
    Shape,
    Suspendable,
    UnitOrder,
    WhichUnits,
)
from modeler.model.elements.collections import AnyCollection
from modeler.model.fields import (
    NO_PAIRS,
    Ahead,
    Clockless,
    Condition,
    Count,
    Drawn,
    Duration,
    Expression,
    File,
    Fixed,
    Help,
    Label,
    Length,
    NotNegative,
    Pairs,
    Part,
    PerToken,
    Point,
    Positive,
    Probability,
    QueueRule,
    Quick,
    RefersTo,
    Signed,
    Speed,
    Tab,
    Tokenless,
    WaitedOn,
)

Outlet = Literal["out", "timeout", "full", "preempted", "expired", "scrapped", "event", "unanswered", "dropped"]

AFTER_START: tuple[Outlet, ...] = ("out", "preempted", "scrapped")
"""The outlets of an activity that only a token whose work has started can take."""

MaxWait = Annotated[
    Expression | None,
    PerToken,
    Duration,
    Tab("Inputs"),
    Help("A token that still waits after this long leaves by the timeout outlet."),
]


class Block(Shape, frozen=True, kw_only=True, tag_field="kind"):
    """A step of the process, which tokens reach and leave by flows."""

    stay_is_wait: ClassVar[bool] = False
    """Whether tokens only wait in it, so that its content is its queue and its stay time their wait."""

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        """The outlets from which a flow may start."""
        return ("out",)


class Rates(Part, frozen=True, kw_only=True):
    """Random (Poisson) arrivals at a rate that changes from period to period, and repeats."""

    period: Annotated[
        Expression, Fixed, Duration, Positive, Help("The length of each period, unless a file has times.")
    ]
    counts: Annotated[tuple[float, ...], NotNegative, Help("The expected number of arrivals in each period.")] = ()
    file: Annotated[str | None, File, Help("A CSV or XLSX file that holds the counts.")] = None
    read_as: HowToRead = ReadAs()
    scale: Annotated[Expression, Tokenless, NotNegative, Help("Multiplies every count. Read at each arrival.")] = 1


APPOINTMENT = "appointment"
"""The label that holds the time of a token's appointment."""


class Appointments(Part, frozen=True, kw_only=True):
    """Arrivals that are booked into slots. The label `appointment` is the time of a token's slot."""

    schedule: Annotated[
        str,
        RefersTo("schedules"),
        Tokenless,
        Quick,
        Help("Each of its periods is divided into slots.", "Booked during"),
    ] = ""
    every: Annotated[
        Expression, Fixed, Duration, Positive, Quick, Help("The time from one slot to the next.", "A slot every")
    ]
    per_slot: Annotated[Expression, Tokenless, Ahead, Count, Quick, Help("How many are booked into each slot.")] = 1
    offset: Annotated[
        Expression,
        Tokenless,
        Ahead,
        Duration,
        Signed,
        Quick,
        Help("How long after the slot each one comes. Early is negative, as in uniform(-10, 5).", "Early or late"),
    ] = 0
    no_show: Annotated[
        Expression, Tokenless, Ahead, Probability, Quick, Help("The chance that one does not come.", "No-shows")
    ] = 0


class Source(Block, frozen=True, kw_only=True, tag="source"):
    """Makes tokens, each of which opens a case.

    It needs exactly one of `every`, `rows`, `file`, `rates`, `appointments` and `population`.
    """

    every: Annotated[
        Expression | None,
        Tokenless,
        Duration,
        Quick,
        Tab("Arrivals"),
        Help("The gap between arrivals.", "Time between"),
    ] = None
    first: Annotated[
        Expression | None, Tokenless, Duration, Tab("Arrivals"), Help("The first arrival. By default after one gap.")
    ] = None
    rows: Annotated[
        tuple[Pairs, ...] | None, Tab("Arrivals"), Help("One arrival a row: its time, and the values of labels.")
    ] = None
    file: Annotated[
        str | None, File, Tab("Arrivals"), Help("A CSV or XLSX file with a time column. Other columns become labels.")
    ] = None
    read_as: HowToRead = ReadAs()
    rates: Annotated[Rates | None, Tab("Arrivals"), Help("Expected arrivals for each period, such as each hour.")] = (
        None
    )
    appointments: Annotated[
        Appointments | None, Tab("Arrivals"), Help("Arrivals that are booked into the slots of a schedule.")
    ] = None
    population: Annotated[
        Expression | None,
        Tokenless,
        Count,
        Tab("Arrivals"),
        Help("This many cases start at time 0, and a new one as each finishes."),
    ] = None
    quantity: Annotated[Expression, Tokenless, Count, Tab("Arrivals"), Help("Tokens in each arrival.")] = 1
    limit: Annotated[Expression | None, Tokenless, Count, Tab("Arrivals"), Help("The most tokens to make.")] = None
    schedule: Annotated[
        str | None,
        RefersTo("schedules"),
        Tokenless,
        Tab("Arrivals"),
        Help("Gaps run only while this schedule is open."),
    ] = None
    priority: Annotated[Expression, Tokenless, Help("The first priority of its tokens. Highest goes first.")] = 0
    labels: Annotated[Pairs, PerToken, Quick, Help("Set on each new token, in this order.")] = NO_PAIRS
    place: Annotated[
        str | None, RefersTo("places"), PerToken, Quick, Help("Where its tokens start. A name or an expression.")
    ] = None
    counted: Annotated[
        bool,
        Help("Switch off for control tokens that should stay out of the case figures.", "Count in the case figures"),
    ] = True

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "event")

    @property
    def hours(self) -> str | None:
        """The name of the schedule during which its tokens are due, if any."""
        return self.appointments.schedule if self.appointments else self.schedule


class Setup(Part, frozen=True, kw_only=True):
    """A changeover, before the first use of each unit or place, and when the key changes."""

    by: Annotated[Expression, PerToken, Help("What the work is set up for, such as a colour.", "Key")]
    duration: Annotated[
        Expression,
        PerToken,
        Duration,
        Help('How long it takes. It can read previous: the key before, or "" if there is none.'),
    ] = 0
    on: Annotated[
        str | None,
        Help(
            "What is set up: one of the activity's resources, or places. If empty, its places where it has a capacity,"
            " and else its only resource.",
            "Sets up",
        ),
    ] = None
    min_run: Annotated[
        Expression | None,
        PerToken,
        Count,
        Help("Pieces of work before the next changeover, unless none of the same kind waits.", "Minimum run"),
    ] = None
    suspendable: Annotated[
        bool, Help("Whether the end of a shift or a breakdown may pause the changeover.", "May be paused")
    ] = True
    resources: Annotated[tuple[Request, ...], Help("Needed for the changeover alone, besides the activity's.")] = ()


class Activity(Block, frozen=True, kw_only=True, tag="activity"):
    """Queues and collects tokens, gets resources for them, and works on them."""

    holds_tokens = True

    duration: Annotated[Expression, PerToken, Duration, Quick, Tab("Task"), Help("How long the work takes.")] = 0
    capacity: Annotated[
        Expression | None,
        Tokenless,
        WaitedOn,
        Clockless,
        Count,
        Quick,
        Tab("Task"),
        Help("How many tokens have a place here at once. If empty, there is no limit."),
    ] = None
    place: Annotated[AtPlace, Tab("Task")] = None
    resources: Requests = ()
    consumes: Consumes = ()
    lane: InLane = None
    priority: Priority = None
    preempt: Preempt = None
    suspendable: Suspendable = True
    on_preempt: Annotated[
        Literal["resume", "restart", "leave"],
        Tab("Resources"),
        Help("Preempted work resumes, starts again, or leaves by the preempted outlet.", "When preempted"),
    ] = "resume"
    queue: Annotated[
        str, QueueRule, Quick, Tab("Inputs"), Help("The order of the input queue, after priority.", "Queue rule")
    ] = "fifo"
    collect: Annotated[
        AnyCollection | None, Quick, Tab("Inputs"), Help("Batch, group, join or gate the tokens first.")
    ] = None
    queue_limit: Annotated[
        Expression | None,
        Tokenless,
        WaitedOn,
        Clockless,
        Count,
        Tab("Inputs"),
        Help("The most tokens that have not started work. Any more leave by the full outlet."),
    ] = None
    max_wait: MaxWait = None
    wait_as: Annotated[
        Literal["blocked", "inactive"],
        Tab("Inputs"),
        Help("How waiting in the input queue or for output is counted.", "Count waiting as"),
    ] = "blocked"
    schedule: Annotated[
        str | None,
        RefersTo("schedules"),
        Tokenless,
        Tab("Task"),
        Help("The duration runs only while this is open, and workdays are its days."),
    ] = None
    deadline: Annotated[
        Expression | None,
        PerToken,
        Duration,
        Tab("Task"),
        Help("A token that has not finished this long after arriving leaves by the expired outlet, even mid-work."),
    ] = None
    leaves_zone: Annotated[
        str | None,
        RefersTo("zones"),
        PerToken,
        Quick,
        Tab("Inputs"),
        Help("The token leaves this zone when its work starts, as a patient who is called frees a seat."),
    ] = None
    cost: Cost = None
    setup: Annotated[Setup | None, Tab("Task"), Help("A changeover between kinds of work.", "Changeover")] = None
    produces: Annotated[tuple[Portion, ...], Tab("Outputs"), Help("Added to stock when work finishes.")] = ()
    wait_for_output: Annotated[
        bool,
        Tab("Outputs"),
        Help("When done, a token keeps its place, or else its resources, until a next activity or conveyor takes it."),
    ] = False

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "timeout", "full", "preempted", "expired", "scrapped", "event")


class Decide(Block, frozen=True, kw_only=True, tag="decide"):
    """Branches, by the conditions or chances on its flows."""

    go_to: Annotated[
        Expression | None,
        PerToken,
        Quick,
        Help("Instead: take the flow to the block with this name, which may come from a table."),
    ] = None


class Assign(Block, frozen=True, kw_only=True, tag="assign"):
    """Sets variables and labels."""

    set: Annotated[
        Pairs,
        PerToken,
        Quick,
        Help(
            "Each name is a variable if the model has it, else a label. It can also be an item of a list, done[i], or"
            " another token's label, token.parent.weight."
        ),
    ] = NO_PAIRS
    for_: Annotated[
        Expression | None,
        PerToken,
        Help("The tokens whose labels are set, such as token.children. By default the token itself.", "Set for"),
    ] = msgspec.field(default=None, name="for")


class Record(Block, frozen=True, kw_only=True, tag="record"):
    """Observes figures of your own."""

    tallies: Annotated[Pairs, PerToken, Quick, Help("Each value is added to the tally of that name.")] = NO_PAIRS


class Split(Block, frozen=True, kw_only=True, tag="split"):
    """Sends tokens along every flow that applies. Together they are a family."""


class Unbatch(Block, frozen=True, kw_only=True, tag="unbatch"):
    """Lets the members of a batch go on singly."""


class Cancel(Block, frozen=True, kw_only=True, tag="cancel"):
    """Ends the rest of the token's family, process or case, wherever they are."""

    scope: Annotated[
        Literal["family", "process", "case"],
        Quick,
        Help("Its family from the latest split, the case's other tokens in this process, or all of them.", "Ends"),
    ] = "family"


class Send(Block, frozen=True, kw_only=True, tag="send"):
    """Sends a message to a Receive block or an event. The token goes on at once."""

    message: Annotated[str, Quick, Help("The name of the message. It is kept until it is taken.")] = ""
    to: Annotated[
        Literal["case", "any", "caller"],
        Quick,
        Help("Who may take it: a token of the same case, any token, or an event of a process that it is in."),
    ] = "case"


class Receive(Block, frozen=True, kw_only=True, tag="receive"):
    """Keeps a token until a message comes. If no flow leads here, each message starts a token of its sender's case."""

    holds_tokens = True

    message: Annotated[
        str | None, Quick, Help("The name of the message. If empty, tokens wait for the first of the block's events.")
    ] = None
    max_wait: MaxWait = None

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "timeout", "event", "unanswered")


class Acquire(Block, frozen=True, kw_only=True, tag="acquire"):
    """Waits for resources, which the token then holds until a Release block."""

    holds_tokens = True
    stay_is_wait = True

    place: AtPlace = None
    resources: Requests = ()
    consumes: Consumes = ()
    lane: InLane = None
    priority: Priority = None
    max_wait: MaxWait = None

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "timeout")


class Release(Block, frozen=True, kw_only=True, tag="release"):
    """Gives back resources that the token acquired."""

    resources: Annotated[tuple[Holding, ...], Quick, Help("If empty, all that it holds.")] = ()


class Transport(Block, frozen=True, kw_only=True, tag="transport"):
    """Takes a token to another place. A unit fetches and carries it, or it goes on its own."""

    holds_tokens = True

    to: Annotated[
        str, RefersTo("places"), PerToken, Quick, Help("The place to go to, or an expression that gives its name.")
    ] = ""
    by: Annotated[
        str | None,
        RefersTo("resources"),
        PerToken,
        Quick,
        Help("The resource that carries it, which needs a speed. If empty, it goes on its own.", "Carried by"),
    ] = None
    speed: Annotated[
        Expression | None,
        PerToken,
        Speed,
        Positive,
        Quick,
        Help("How fast the token goes on its own. With a carrier: how fast that goes when loaded, if it differs."),
    ] = None
    load: Annotated[Expression, PerToken, Duration, Quick, Help("The time before it sets off.", "Loading")] = 0
    unload: Annotated[Expression, PerToken, Duration, Quick, Help("The time after it has come.", "Unloading")] = 0
    where: Annotated[WhichUnits, Tab("Resources")] = None
    order_by: Annotated[UnitOrder, Tab("Resources")] = None
    lane: InLane = None
    priority: Priority = None
    max_wait: Annotated[
        Expression | None,
        PerToken,
        Duration,
        Tab("Resources"),
        Help("A token that has been given no carrier after this long leaves by the timeout outlet."),
    ] = None

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "timeout")

    @property
    def resources(self) -> tuple[Request, ...]:
        """The request for its carrier, if it has one."""
        return () if self.by is None else (Request(resource=self.by, where=self.where, order_by=self.order_by),)


class Conveyor(Block, frozen=True, kw_only=True, tag="conveyor"):
    """Carries tokens along a belt, one behind the other. Each leaves at the end when the next block accepts it."""

    holds_tokens = True
    wait_for_output: ClassVar[bool] = True

    length: Annotated[Expression, Fixed, Length, Positive, Quick, Help("How long the belt is.")] = 10
    speed: Annotated[Expression, Fixed, Speed, Positive, Quick, Help("How fast the belt runs.")] = 1
    item_length: Annotated[
        Expression,
        PerToken,
        Length,
        NotNegative,
        Quick,
        Help("How much of the belt a token takes up, with any gap behind it. With 0, any number fit."),
    ] = 0
    accumulating: Annotated[
        bool,
        Quick,
        Help("While the first token cannot leave, the others close up behind it. If off, the whole belt stops."),
    ] = True
    from_: Annotated[str | None, RefersTo("places"), Quick, Help("The place of its entrance.", "Starts at")] = (
        msgspec.field(default=None, name="from")
    )
    to: Annotated[
        str | None, RefersTo("places"), Quick, Help("The place of its end, where a token then is.", "Ends at")
    ] = None
    bends: Annotated[tuple[Point, ...], Drawn, Help("The corners of the belt on the floor plan.")] = ()
    max_wait: Annotated[
        Expression | None,
        PerToken,
        Duration,
        Help("A token that has not got on after this long leaves by the timeout outlet."),
    ] = None

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "timeout")


class EnterZone(Block, frozen=True, kw_only=True, tag="enter_zone"):
    """Holds a token until the zone's limits let it in."""

    holds_tokens = True
    stay_is_wait = True

    zone: Annotated[str, RefersTo("zones"), PerToken, Quick, Help("The zone to enter.")] = ""
    for_: Annotated[
        Expression | None,
        PerToken,
        Quick,
        Help("The tokens that enter, all or none, such as token.children. By default the token itself.", "Enter for"),
    ] = msgspec.field(default=None, name="for")
    max_wait: MaxWait = None

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "timeout", "expired")


class ExitZone(Block, frozen=True, kw_only=True, tag="exit_zone"):
    """Takes a token out of a zone."""

    zone: Annotated[str, RefersTo("zones"), PerToken, Quick, Help("The zone to leave.")] = ""
    for_: Annotated[
        Expression | None, PerToken, Quick, Help("The tokens that leave. By default the token itself.", "Exit for")
    ] = msgspec.field(default=None, name="for")
    non_member: Annotated[
        Literal["error", "ignore", "update"],
        Quick,
        Help(
            "For a token that never entered: stop the run, ignore it, or take its values from the totals.",
            "If it never entered",
        ),
    ] = "error"


class Withdraw(Block, frozen=True, kw_only=True, tag="withdraw"):
    """Calls away tokens that wait or are on a conveyor, by the timeout outlet of the block where they are."""

    for_: Annotated[
        Expression | None, PerToken, Quick, Help('The tokens to call away, such as tokens_at("Queue").', "Tokens")
    ] = msgspec.field(default=None, name="for")


class Store(Block, frozen=True, kw_only=True, tag="store"):
    """Holds tokens until a Pull block takes them."""

    holds_tokens = True
    stay_is_wait = True

    queue: Annotated[
        str, QueueRule, Quick, Help("The order in which its tokens are taken, after priority.", "Queue rule")
    ] = "fifo"
    max_wait: Annotated[
        Expression | None,
        PerToken,
        Duration,
        Quick,
        Help("A token that is still here after this long leaves by the timeout outlet."),
    ] = None

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "timeout")


class Pull(Block, frozen=True, kw_only=True, tag="pull"):
    """Waits until it can take enough tokens from a store or a queue, and then takes them all at once."""

    holds_tokens = True
    stay_is_wait = True

    from_: Annotated[
        str,
        RefersTo("blocks"),
        PerToken,
        Quick,
        Help("A store or any block where tokens wait, or an expression that gives its name.", "Take from"),
    ] = msgspec.field(default="", name="from")
    copy: Annotated[
        Expression | None,
        PerToken,
        Quick,
        Help("If that block is in a process with copies: the number of the copy. By default its own.", "In copy"),
    ] = None
    where: Annotated[
        Expression | None,
        PerToken,
        Condition,
        WaitedOn,
        Quick,
        Help("Which tokens may be taken. Names are their labels, and puller.x reads the pulling token.", "Which"),
    ] = None
    order_by: Annotated[
        str | None,
        QueueRule,
        Help("Which are taken first. By default in the order of the block where they wait.", "Take first"),
    ] = None
    all: Annotated[bool, Quick, Help("Take all that may be taken, however many.", "All that wait")] = False
    max: Annotated[Expression, PerToken, Count, Quick, Help("The most tokens to take.", "How many")] = 1
    min: Annotated[
        Expression | None,
        PerToken,
        Count,
        Quick,
        Help(
            "The fewest that will do. With 0 it never waits. If empty, the full number, or 1 if it takes all.",
            "Wait for at least",
        ),
    ] = None
    then: Annotated[
        Literal["carry", "release"],
        Quick,
        Help(
            "Carry: they travel with the puller until a Drop block or a sink. Release: they leave a store by its out"
            " outlet, and any other block by its timeout outlet."
        ),
    ] = "carry"
    as_: Annotated[
        str | None, Label, Help("A label of the puller, which gets the list of those taken.", "Remember as")
    ] = msgspec.field(default=None, name="as")
    queue: Annotated[
        str, QueueRule, Tab("Inputs"), Help("The order of the waiting pullers, after priority.", "Queue rule")
    ] = "fifo"
    max_wait: MaxWait = None

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "timeout")


class Drop(Block, frozen=True, kw_only=True, tag="drop"):
    """Sets down the tokens that a token carries. They leave by the dropped outlet, and the carrier goes on."""

    where: Annotated[
        Expression | None,
        PerToken,
        Condition,
        Quick,
        Help("Which tokens to set down. Names are their labels, and puller.x reads the carrier.", "Which"),
    ] = None

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "dropped")


class Subprocess(Block, frozen=True, kw_only=True, tag="subprocess"):
    """Sends the token through a process that is drawn on its own page."""

    holds_tokens = True

    process: Annotated[str, RefersTo("processes"), Quick, Help("The process to call.")] = ""
    choose: Annotated[
        Literal["shortest_queue", "in_turn", "at_random"],
        Quick,
        Help(
            "Which copy of the process a token goes to. The shortest queue counts those being served too, and of equals"
            " takes the first.",
            "Go to",
        ),
    ] = "shortest_queue"
    copy: Annotated[
        Expression | None, PerToken, Quick, Help("Instead: the number of the copy, from 1.", "Or the copy numbered")
    ] = None

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "event")


class ProcessStart(Block, frozen=True, kw_only=True, tag="process_start"):
    """Where tokens come in on a process's page."""

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ("out", "event")


class ProcessEnd(Block, frozen=True, kw_only=True, tag="process_end"):
    """Sends a token back to the Subprocess block that it came from."""

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ()


class Sink(Block, frozen=True, kw_only=True, tag="sink"):
    """Ends the token, and the members of a batch."""

    lost: Annotated[
        bool,
        Quick,
        Help(
            "Cases that end here are no output, such as rejects. A sink that is reached only by giving up, being turned"
            " away or being scrapped counts so anyway.",
            "Counts as a loss",
        ),
    ] = False

    @property
    def outlets(self) -> tuple[Outlet, ...]:
        return ()


AnyBlock = (
    Source
    | Activity
    | Decide
    | Assign
    | Record
    | Split
    | Unbatch
    | Cancel
    | Send
    | Receive
    | Acquire
    | Release
    | Transport
    | Conveyor
    | EnterZone
    | ExitZone
    | Withdraw
    | Store
    | Pull
    | Drop
    | Subprocess
    | ProcessStart
    | ProcessEnd
    | Sink
)
