"""What the palette and the outline offer. All of it is named and ready to run."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from modeler.model.edits.elements import Names, added
from modeler.model.edits.renaming import rename
from modeler.model.edits.travel import travelling, walking_speed, with_places
from modeler.model.elements import blocks
from modeler.model.elements.base import Element, Request, Shape
from modeler.model.elements.collections import Batch, Gate, Join
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Lane, Material, Resource
from modeler.model.elements.run_settings import Run, ServiceLevel
from modeler.model.elements.schedules import DAYS, Schedule, Shift
from modeler.model.elements.zones import Zone
from modeler.model.fields import Pairs, Point
from modeler.model.model import Model, Note, Process, Table


class Preset(NamedTuple):
    """An entry of the palette: a shape that is ready to add, with its search words and help."""

    template: Shape
    also_called: str = ""
    """Other words by which a search finds the preset."""
    own_help: str = ""

    @property
    def title(self) -> str:
        return self.template.name

    @property
    def help(self) -> str:
        return self.own_help or type(getattr(self.template, "collect", None) or self.template).__doc__ or ""

    def fits(self, page: str | None) -> bool:
        if isinstance(self.template, blocks.ProcessStart | blocks.ProcessEnd):
            return page is not None
        return page is None or not isinstance(self.template, blocks.Source)


_ACTIVITY = blocks.Activity(name="Activity", duration="triangular(1, 3, 5)")
_VEHICLE = Resource(name="Vehicle", category="machine", speed=0, icon="forklift")
"""`create` gives it a speed that suits the model's units."""

GROUPS: dict[str, tuple[Preset, ...]] = {
    "Flow": (
        Preset(blocks.Source(name="Source", every="exponential(5)"), "arrivals start create generator"),
        Preset(blocks.ProcessStart(name="Start")),
        Preset(_ACTIVITY, "task work process server station machine queue"),
        Preset(blocks.Sink(name="Sink"), "end finish dispose done"),
        Preset(blocks.ProcessEnd(name="Return"), "end"),
        Preset(blocks.Decide(name="Decide"), "decision branch gateway choice xor if"),
        Preset(
            blocks.Activity(name="Delay", duration=5), "wait timer travel", "Lets time pass, for any number at once."
        ),
        Preset(blocks.Transport(name="Transport", by=""), "move carry fetch deliver forklift porter"),
        Preset(blocks.Transport(name="Walk"), "transport move go drive", "The token goes to a place on its own."),
        Preset(blocks.Conveyor(name="Conveyor", length=10, speed=5, item_length=1), "belt roller line accumulate move"),
        Preset(blocks.Subprocess(name="Subprocess"), "process call page hierarchy"),
    ),
    "Zones": (
        Preset(Zone(name="Zone", max_content=5), "area limit wip"),
        Preset(blocks.EnterZone(name="Enter zone")),
        Preset(blocks.ExitZone(name="Exit zone"), "leave"),
    ),
    "Resources": (
        Preset(Resource(name="Resource"), "space room bed tool fixture"),
        Preset(
            Resource(name="People", category="people"),
            "resource staff worker operator person team crew",
            "Staff that work needs, with their shifts, overtime and wages.",
        ),
        Preset(
            Resource(name="Machine", category="machine"),
            "resource equipment tool oven robot",
            "Equipment that work needs, with its breakdowns and maintenance.",
        ),
        Preset(
            _VEHICLE,
            "resource transporter carrier forklift agv cart truck",
            "Units that travel between places, and carry tokens at a Transport block.",
        ),
        Preset(blocks.Acquire(name="Acquire"), "seize take"),
        Preset(blocks.Release(name="Release"), "free"),
        Preset(Material(name="Material", stock=100), "stock inventory parts"),
        Preset(Lane(name="Lane"), "swimlane department role pool"),
        Preset(Note(name="Note"), "text comment annotation"),
    ),
    "Split, collect and carry": (
        Preset(blocks.Split(name="Split"), "parallel fork copy and"),
        Preset(blocks.Activity(name="Join", collect=Join()), "merge synchronise assemble match"),
        Preset(blocks.Cancel(name="Cancel"), "terminate race"),
        Preset(blocks.Activity(name="Batch", collect=Batch(size=4)), "group combine pack"),
        Preset(blocks.Unbatch(name="Unbatch"), "batch separate unpack"),
        Preset(blocks.Activity(name="Gate", collect=Gate(open=True)), "hold wait until condition"),
        Preset(blocks.Store(name="Store"), "list shelf rack warehouse stop waiting room"),
        Preset(blocks.Pull(name="Pull"), "pickup pick board load take choose jockey"),
        Preset(blocks.Drop(name="Drop"), "dropoff set down unload deliver"),
    ),
    "Data and control": (
        Preset(blocks.Send(name="Send", message="Request"), "message signal throw notify"),
        Preset(blocks.Receive(name="Receive", message="Request"), "message signal catch wait reply event gateway"),
        Preset(blocks.Assign(name="Assign", set=Pairs({"priority": 0})), "set label variable attribute"),
        Preset(blocks.Record(name="Record", tallies=Pairs({"age": "token.age"})), "tally measure statistic"),
        Preset(blocks.Withdraw(name="Withdraw", for_="list()"), "renege call away"),
    ),
}
PRESETS = {preset.title: preset for group in GROUPS.values() for preset in group}

OFFICE_HOURS = Shift(days=DAYS[:5], from_="08:00", to="16:00")

NEW_MODEL = Model(start=f"2024-01-01T{OFFICE_HOURS.from_}", run=Run(until=480))
"""What File > New gives. It runs for one working day, from the Monday morning on which a new schedule opens."""

UNDRAWN: tuple[Element, ...] = (
    Schedule(name="Schedule", weekly=(OFFICE_HOURS,)),
    Table(name="Table", columns=("Name", "Value"), rows=(("A", 1), ("B", 2))),
    ServiceLevel(name="Service level", within=10),
    Process(name="Process"),
)


def is_unnamed(element: Element) -> bool:
    """Whether an element without a shape still has the name that it came with, such as "Schedule 2"."""
    return any(type(each) is type(element) and re.fullmatch(rf"{each.name}( \d+)?", element.name) for each in UNDRAWN)


def matching(words: str, page: str | None) -> list[Preset]:
    """The presets for this page that have a word beginning with `words`. Matches in the title come first."""
    words = words.strip().lower()
    found = [p for p in PRESETS.values() if p.fits(page) and f" {words}" in f" {p.title} {p.also_called}".lower()]
    return sorted(found, key=lambda p: (not p.title.lower().startswith(words), words not in p.title.lower()))


def create(
    model: Model, template: Element, position: Point | None = None, page: str | None = None
) -> tuple[Model, str]:
    """Adds a copy of a template with whatever else it needs in order to run, and returns its id too."""
    names = Names(model)
    element = names.fresh(template)
    extras: list[Element] = []
    if isinstance(element, Shape):
        element = replace(element, position=position, page=page)
    if isinstance(element, blocks.EnterZone | blocks.ExitZone) and not element.zone:
        if not model.zones:
            extras = [replace(names.fresh(PRESETS["Zone"].template), page=page)]
        element = replace(element, zone=(extras or model.zones)[-1].name)
    elif isinstance(element, blocks.Acquire):
        if not model.resources:
            extras = [replace(names.fresh(PRESETS["Resource"].template), page=page)]
        element = replace(element, resources=(Request(resource=(extras or model.resources)[-1].name),))
    elif isinstance(element, blocks.Transport) and not element.to:
        model = with_places(model)
        carriers = [each for each in model.resources if each.speed is not None]
        if element.by is not None and not carriers:
            above = position and (position[0], position[1] - 120)
            extras = [travelling(model, replace(names.fresh(_VEHICLE), page=page, position=above))]
        way = {"speed": walking_speed(model)} if element.by is None else {"by": (extras or carriers)[-1].name}
        element = replace(element, to=model.places[-1].name, **way)
    elif isinstance(element, Resource) and element.speed is not None:
        model = with_places(model)
        element = travelling(model, element)
    elif isinstance(element, blocks.Source) and model.places:
        element = replace(element, place=model.places[0].name)
    elif isinstance(element, blocks.Pull) and not element.from_:
        stores = [block for block in model.blocks if isinstance(block, blocks.Store)]
        if not stores:
            above = position and (position[0], position[1] - 120)
            extras = [replace(names.fresh(PRESETS["Store"].template), page=page, position=above)]
        element = replace(element, from_=(extras or stores)[-1].name)
    elif isinstance(element, blocks.Subprocess):
        process = names.fresh(Process(name="Process"))
        element, extras = replace(element, process=process.name), [process, *_first_page(names, process)]
    elif isinstance(element, Process):
        extras = _first_page(names, element)
    elif isinstance(element, ServiceLevel):
        element = replace(element, of=next((b.name for b in model.blocks if isinstance(b, blocks.Sink)), ""))
    return added(model, element, *extras), element.id


def with_process_named(model: Model, block_id: str) -> Model:
    """Names the process that came with a Subprocess block after it, unless it is shared or has a name of its own."""
    block = model.by_id[block_id]
    if isinstance(block, blocks.Subprocess) and re.fullmatch(r"Process( \d+)?", block.process):
        callers = [other for other in model.blocks if getattr(other, "process", None) == block.process]
        if isinstance(process := model.by_name.get(block.process), Process) and len(callers) == 1:
            return rename(model, process.id, Names(model).name(f"{block.name} steps"))
    return model


def _first_page(names: Names, process: Process) -> list[Element]:
    templates = (PRESETS["Start"].template, replace(_ACTIVITY, name="Step"), PRESETS["Return"].template)
    start, step, end = (
        replace(names.fresh(template), page=process.name, position=(place * 160, 0))
        for place, template in enumerate(templates)
    )
    return [start, step, end, Flow(from_=start.name, to=step.name), Flow(from_=step.name, to=end.name)]
