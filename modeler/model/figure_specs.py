"""Each figure of the results, declared once: its title, its unit, which way is better, and where tables show it."""

from typing import Literal, NamedTuple

from modeler.model.elements.experiments import Better

CASE_TIME_PARTS = ("work", "resource_wait", "blocked", "inactive")
"""The parts that add up to a case's cycle time."""

STATE_TITLES = {
    "processing": "processing",
    "setup": "in changeovers",
    "wrap_up": "in wrap-up",
    "travelling_loaded": "travelling loaded",
    "travelling_empty": "travelling empty",
    "blocked": "blocked",
    "waiting": "held while waiting",
    "down": "down",
    "maintenance": "in maintenance",
    "idle": "idle",
}
"""The states of a resource's unit, in the order in which they are shown, with words that can follow "It is"."""


class Column(NamedTuple):
    """A column of the overview of a run, which the terminal and the reports show."""

    heading: str
    tables: tuple[str, ...]
    """The titles of the tables that have it."""
    measure: str = ""
    """Which number of a level or a tally it shows, such as "mean"."""
    is_optional: bool = False
    """Whether it is left out where it is 0 in every row."""


class FigureSpec(NamedTuple):
    """One kind of figure, under whichever block, asset or case it appears."""

    key: str
    """Its name in the results, after that of its group if it means something else there: "states.waiting"."""
    title: str
    unit: Literal["time", "share", "tokens", "units", "content", "money", "length"] | None = None
    """`content` is whatever its owner holds: cases, tokens or units."""
    better: Better = "lower"
    is_tally: bool = False
    columns: tuple[Column, ...] = ()


def _time(key: str, title: str, *columns: Column) -> FigureSpec:
    return FigureSpec(key, title, "time", is_tally=True, columns=columns)


def _state(state: str, title: str) -> FigureSpec:
    column = Column(title.capitalize(), ("Resource states",), is_optional=True)
    better: Better = "neither" if state in ("processing", "travelling_loaded", "idle") else "lower"
    return FigureSpec(f"states.{state}", f"time {title}", "share", better, columns=(column,))


def _of_resources(heading: str) -> tuple[Column]:
    return (Column(heading, _RESOURCES, is_optional=True),)


_VISITED, _AWAITED = ("Blocks", "Zones"), ("Zones", "Resources")
_BLOCKS, _ZONES, _RESOURCES, _MATERIALS = ("Blocks",), ("Zones",), ("Resources",), ("Materials",)
_CALCULATIONS, _SERVICE, _LANES = ("Calculations",), ("Service levels",), ("Lanes",)
_CONVEYORS = ("Conveyors",)
_WHEN_OPEN = Column("Waiting when open", _BLOCKS + _RESOURCES)

_SPECS = (
    FigureSpec("created", "created", better="neither"),
    FigureSpec("finished", "finished", better="higher"),
    FigureSpec("lost", "lost"),
    _time("cycle_time", "cycle time"),
    _time("work", "work"),
    _time("resource_wait", "wait for resources"),
    _time("blocked", "blocked", Column("Mean standstill", _CONVEYORS, "mean")),
    _time("inactive", "inactive"),
    _time("transaction_time", "transaction time"),
    FigureSpec(
        "input", "input", better="neither", columns=(Column("In", _VISITED + _CALCULATIONS), Column("Uses", _RESOURCES))
    ),
    FigureSpec("output", "output", better="higher", columns=(Column("Out", _VISITED + _CALCULATIONS),)),
    FigureSpec("no_shows", "no-shows", columns=(Column("No-shows", _BLOCKS, is_optional=True),)),
    FigureSpec(
        "content",
        "content",
        "content",
        columns=(Column("Mean content", _VISITED, "mean"), Column("Max content", _ZONES, "max")),
    ),
    _time("staytime", "stay time", Column("Mean stay", _VISITED, "mean")),
    FigureSpec("waiting", "waiting", "tokens", columns=(Column("Mean waiting", _BLOCKS, "mean"),)),
    _time(
        "wait",
        "wait",
        Column("Mean wait", _BLOCKS, "mean"),
        Column("90% wait", _BLOCKS, "p90"),
        Column("Max wait", _BLOCKS, "max"),
    ),
    FigureSpec("time_open", "time open", "share", "neither"),
    FigureSpec("content_when_open", "mean content in open hours", "content"),
    _time("changeover", "changeover"),
    FigureSpec(
        "pulled",
        "pulled at once",
        "tokens",
        "neither",
        True,
        (Column("Mean pulled", _BLOCKS, "mean", is_optional=True),),
    ),
    FigureSpec(
        "occupied",
        "occupied length",
        "length",
        "neither",
        columns=(Column("Mean occupied", _CONVEYORS, "mean"), Column("Max occupied", _CONVEYORS, "max")),
    ),
    FigureSpec("held", "time held at the end", "share", columns=(Column("Held at the end", _CONVEYORS),)),
    FigureSpec(
        "utilization", "utilization", "share", "neither", columns=(Column("Utilization", _RESOURCES + _CONVEYORS),)
    ),
    FigureSpec("waiting_when_open", "mean waiting in open hours", "tokens", columns=(_WHEN_OPEN,)),
    FigureSpec("availability", "availability", "share", "higher", columns=(Column("Availability", _RESOURCES),)),
    *(_state(state, title) for state, title in STATE_TITLES.items()),
    *(
        FigureSpec(f"states_when_open.{state}", f"open time {title}", "share", _state(state, title).better)
        for state, title in STATE_TITLES.items()
    ),
    FigureSpec("uses", "uses", better="neither"),
    FigureSpec("distance", "distance travelled", "length", columns=_of_resources("Distance")),
    FigureSpec("on_shift", "on shift", "units"),
    FigureSpec("breakdowns", "breakdowns"),
    FigureSpec("down_time", "down time", "time"),
    FigureSpec("maintenance_stops", "maintenance stops"),
    FigureSpec("maintenance_time", "maintenance time", "time"),
    FigureSpec("repair_wait_time", "repair wait time", "time"),
    FigureSpec("waiting_for_repair", "awaiting repair", "share", columns=_of_resources("Awaiting repair")),
    FigureSpec("waiting_for_repair_when_open", "awaiting repair in open hours", "share"),
    FigureSpec(
        "stock",
        "stock",
        better="neither",
        columns=(Column("Mean stock", _MATERIALS, "mean"), Column("At end", _MATERIALS, "current")),
    ),
    FigureSpec("on_order", "on order"),
    FigureSpec("orders", "orders", columns=(Column("Orders", _MATERIALS),)),
    FigureSpec("consumed", "consumed", better="neither", columns=(Column("Consumed", _MATERIALS),)),
    FigureSpec("fill_rate", "fill rate", "share", "higher", columns=(Column("Fill rate", _MATERIALS),)),
    FigureSpec(
        "waiting_for_stock", "waiting for stock", "tokens", columns=(Column("Waiting for stock", _MATERIALS, "mean"),)
    ),
    FigureSpec("wait_for_stock", "mean wait for stock", "time", columns=(Column("Wait for stock", _MATERIALS),)),
    FigureSpec("request_input", "requests", better="neither"),
    FigureSpec("request_output", "requests answered"),
    FigureSpec("request_content", "waiting", "tokens", columns=(Column("Mean waiting", _AWAITED, "mean"),)),
    _time("request_staytime", "wait", Column("Mean wait", _AWAITED, "mean")),
    FigureSpec("overtime", "overtime", "time", columns=_of_resources("Overtime")),
    FigureSpec("wages", "wages", "money", columns=_of_resources("Wages")),
    FigureSpec("cost", "cost", "money", columns=(Column("Cost", _RESOURCES + _MATERIALS, is_optional=True),)),
    FigureSpec("cases.cost", "cost without wages", "money", is_tally=True),
    FigureSpec("costs.total", "total", "money"),
    FigureSpec("costs.wages", "wages", "money"),
    FigureSpec("costs.overtime", "pay for overtime", "money"),
    FigureSpec("costs.repairs", "repairs and maintenance", "money"),
    FigureSpec("costs.per_case", "per finished case", "money"),
    FigureSpec("costs.per_good_case", "per good case", "money"),
    FigureSpec("costs.unassigned", "outside activities", "money"),
    FigureSpec("costs.by_activity", "activity cost", "money"),
    FigureSpec("costs.by_lane", "lane cost", "money"),
    FigureSpec("lanes.visits", "visits", better="neither", columns=(Column("Visits", _LANES),)),
    FigureSpec("lanes.work", "total work", "time", "neither", columns=(Column("Total work", _LANES),)),
    FigureSpec("lanes.wait", "total wait", "time", columns=(Column("Total wait", _LANES),)),
    FigureSpec("lanes.cost", "cost", "money", columns=(Column("Cost", _LANES, is_optional=True),)),
    FigureSpec(
        "total",
        "total",
        columns=(Column("Mean total", _CALCULATIONS, "mean"), Column("Max total", _CALCULATIONS, "max")),
    ),
    FigureSpec("per_token", "per token", is_tally=True),
    FigureSpec("request_total", "total waiting"),
    FigureSpec("count", "count", columns=(Column("Count", _SERVICE),)),
    FigureSpec("within", "within", better="higher", columns=(Column("Within", _SERVICE),)),
    FigureSpec("share", "share", "share", "higher", columns=(Column("Share", _SERVICE),)),
    FigureSpec("", "", better="neither", is_tally=True),
)

FIGURE_SPECS = {spec.key: spec for spec in _SPECS}
"""By key, in the order of the overview's columns. The empty key is for variables and the tallies of Record blocks."""


def spec_of(key: str) -> FigureSpec:
    """A key that a user has misspelt gets a plain declaration, so that the message about it can name it."""
    return FIGURE_SPECS.get(key) or FigureSpec(key, key.replace("_", " "))
