"""The whole model."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cached_property
from typing import Annotated, Literal

import msgspec

from modeler.model.calendar_periods import CalendarPeriod
from modeler.model.elements.base import Element, HowToRead, ReadAs, Shape, SharedAsset
from modeler.model.elements.blocks import AnyBlock, Conveyor, ProcessStart
from modeler.model.elements.dashboards import Dashboard
from modeler.model.elements.experiments import Optimisation, Precision, Response, Scenario, Sweep
from modeler.model.elements.flows import Flow, default_flow_ids
from modeler.model.elements.looks import ANY_ICON, FloorPicture, TokenColour
from modeler.model.elements.places import Path, Place
from modeler.model.elements.report_plan import ReportPlan
from modeler.model.elements.resources import Lane, Material, Resource
from modeler.model.elements.run_settings import Run, ServiceLevel
from modeler.model.elements.schedules import Schedule
from modeler.model.elements.zones import Zone
from modeler.model.fields import (
    NO_PAIRS,
    Drawn,
    Expression,
    File,
    Fixed,
    Help,
    Label,
    Multiline,
    Pairs,
    Part,
    Picture,
    Point,
    Quick,
    Range,
    RefersTo,
    Tab,
    fields_of,
    tag_of,
)

FORMAT = 1
MAX_COPIES = 500

TimeUnit = Literal["seconds", "minutes", "hours", "days"]
SECONDS_PER: dict[TimeUnit, int] = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}

Cell = bool | int | float | str | None


class Table(Element, frozen=True, kw_only=True):
    """Data for lookup() and empirical(). The first column names the rows."""

    columns: Annotated[tuple[str, ...], Help("The headings.")] = ()
    rows: Annotated[tuple[tuple[Cell, ...], ...], Help("One value for each heading.")] = ()
    file: Annotated[str | None, File, Help("Instead: a CSV or XLSX file.")] = None
    read_as: HowToRead = ReadAs()


class Process(Element, frozen=True, kw_only=True):
    """A reusable piece of process on a page of its own. Its blocks name it as their `page`."""

    copies: Annotated[
        Expression | None,
        Fixed,
        Range(least=1, whole=True, most=MAX_COPIES),
        Quick,
        Help(
            "How many separate sets there are of its blocks, and of the zones, resources and materials on its page,"
            " such as tellers with a queue each. A number or a variable. If empty, all its callers share one."
        ),
    ] = None


class Note(Shape, frozen=True, kw_only=True):
    """Text on the canvas."""

    text: Annotated[str, Multiline, Quick, Help("What it says.")] = ""
    size: Annotated[Point | None, Drawn, Help("Its width and height on the canvas.")] = None


class Model(Part, frozen=True, kw_only=True, dict=True):
    """A process, and how to run it."""

    name: Annotated[str, Quick, Help("The model's title.")] = ""
    description: Annotated[str, Multiline, Help("What it is about.")] = ""
    case_name: Annotated[
        str,
        Help("What reports call one case, such as patient. Give an unusual plural too: ox/oxen.", "A case is called"),
    ] = ""
    time_unit: Annotated[TimeUnit, Quick, Help("Every time in the model and its results is in this unit.")] = "minutes"
    start: Annotated[str, Help("The date and time of time 0.")] = "2024-01-01T00:00"
    currency: Annotated[str, Help("The symbol that costs are shown with, such as $ or €.")] = ""
    run: Annotated[Run, Quick, Tab("Run"), Help("How long and how often it runs.")] = Run()
    variables: Annotated[Pairs, Tab("Variables"), Help("Shared values, with what each starts as.")] = NO_PAIRS
    statistics_by: Annotated[
        tuple[str, ...],
        Label,
        Tab("Figures"),
        Help("Labels by whose values the figures are also broken down.", "Break down by"),
    ] = ()
    statistics_over: Annotated[
        tuple[CalendarPeriod, ...],
        Tab("Figures"),
        Help("Periods of the calendar by which the saved figures are also broken down.", "Break down over"),
    ] = ()
    length_unit: Annotated[
        str,
        Tab("Movement"),
        Help("What lengths are given in, such as m or ft. Nothing is converted.", "Unit of length"),
    ] = "m"
    distances: Annotated[
        str | None,
        RefersTo("tables"),
        Tab("Movement"),
        Help("A table of distances, from the row's place to the column's. It goes before paths and straight lines."),
    ] = None
    token_icon: Annotated[
        str | None, Picture, Tab("Looks"), Help(f"What tokens look like in a run. {ANY_ICON}", "Tokens look like")
    ] = None
    colour_by: Annotated[
        str | None,
        Label,
        Tab("Looks"),
        Help("The label that colours tokens. Without one, colours tell what they are doing.", "Colour tokens by"),
    ] = None
    token_colours: Annotated[
        tuple[TokenColour, ...],
        Tab("Looks"),
        Help("A colour for a value of that label. Other values get the colour that they name, or a free one."),
    ] = ()
    floor_picture: Annotated[FloorPicture | None, Drawn, Help("The picture under the floor plan.")] = None
    blocks: Annotated[tuple[AnyBlock, ...], Drawn, Help("The steps of the process.")] = ()
    flows: Annotated[tuple[Flow, ...], Drawn, Help("The ways between blocks.")] = ()
    zones: Annotated[tuple[Zone, ...], Drawn, Help("Areas that count and limit tokens.")] = ()
    resources: Annotated[tuple[Resource, ...], Drawn, Help("What work needs.")] = ()
    materials: Annotated[tuple[Material, ...], Drawn, Help("What work consumes and produces.")] = ()
    lanes: Annotated[tuple[Lane, ...], Drawn, Help("Departments or roles.")] = ()
    places: Annotated[tuple[Place, ...], Drawn, Help("Where tokens and units can be.")] = ()
    paths: Annotated[tuple[Path, ...], Drawn, Help("The ways between places.")] = ()
    schedules: Annotated[tuple[Schedule, ...], Drawn, Help("Opening hours and shifts.")] = ()
    tables: Annotated[tuple[Table, ...], Drawn, Help("Data for expressions.")] = ()
    processes: Annotated[tuple[Process, ...], Drawn, Help("Reusable pieces of process.")] = ()
    service_levels: Annotated[tuple[ServiceLevel, ...], Drawn, Help("Targets, and the share that meets each.")] = ()
    notes: Annotated[tuple[Note, ...], Drawn, Help("Text on the canvas.")] = ()
    dashboards: Annotated[tuple[Dashboard, ...], Drawn, Help("Figures to keep in view during a run.")] = ()
    scenarios: Annotated[tuple[Scenario, ...], Drawn, Help("Variants to compare with the model as it is.")] = ()
    sweeps: Annotated[tuple[Sweep, ...], Drawn, Help("Each combination of their values is a scenario too.")] = ()
    responses: Annotated[
        tuple[Response, ...], Drawn, Help("What experiments report. By default the main figures.")
    ] = ()
    precision: Annotated[Precision | None, Drawn, Help("Run an experiment until a response is known this well.")] = None
    optimisation: Annotated[Optimisation, Drawn, Help("What the optimiser may change, and to what end.")] = (
        Optimisation()
    )
    report: Annotated[ReportPlan, Drawn, Help("What the report holds.")] = ReportPlan()

    def __post_init__(self) -> None:
        if not all(flow.id for flow in self.flows):
            taken = {flow.id for flow in self.flows}
            flows = []
            for flow, default in zip(self.flows, self.default_flow_ids(), strict=True):
                while not flow.id and default in taken:
                    default += "+"
                flows.append(flow if flow.id else msgspec.structs.replace(flow, id=default))
            msgspec.structs.force_setattr(self, "flows", tuple(flows))
        if len({path.id for path in self.paths}) < len(self.paths):
            msgspec.structs.force_setattr(self, "paths", tuple(_with_own_ids(self.paths)))

    def default_flow_ids(self) -> Iterator[str]:
        return default_flow_ids(self.flows, {block.name: block.id for block in self.blocks})

    def elements(self) -> Iterator[Element]:
        for section in SECTIONS:
            yield from getattr(self, section)

    def assets(self) -> Iterator[SharedAsset]:
        for section in ASSET_SECTIONS:
            yield from getattr(self, section)

    @cached_property
    def by_id(self) -> dict[str, Element]:
        return {element.id: element for element in self.elements()}

    @cached_property
    def by_name(self) -> dict[str, Element]:
        """Each element that has a name, except the places, whose names are their own."""
        return {element.name: element for element in self.elements() if element.name and not element.has_own_names}

    @cached_property
    def place_named(self) -> dict[str, Place]:
        return {place.name: place for place in self.places}

    @property
    def has_floor_plan(self) -> bool:
        return bool(self.places) or any(isinstance(block, Conveyor) for block in self.blocks)

    def named_in(self, section: str) -> Mapping[str, Element]:
        """The elements by name among which a name for this list of the model is looked up, and must be unique."""
        return self.place_named if section == "places" else self.by_name

    @cached_property
    def flows_from(self) -> dict[str, list[Flow]]:
        """The flows that leave each block, by its name and in file order. Every block has an entry."""
        return self._flows_by("from_")

    @cached_property
    def flows_to(self) -> dict[str, list[Flow]]:
        return self._flows_by("to")

    @cached_property
    def starts_on(self) -> dict[str | None, list[str]]:
        """The names of the Process Start blocks on each page that has any: one, or one for each copy."""
        found: dict[str | None, list[str]] = {}
        for block in self.blocks:
            if isinstance(block, ProcessStart):
                found.setdefault(block.page, []).append(block.name)
        return found

    def _flows_by(self, end: str) -> dict[str, list[Flow]]:
        found: dict[str, list[Flow]] = {block.name: [] for block in self.blocks}
        for flow in self.flows:
            found.setdefault(getattr(flow, end), []).append(flow)
        return found

    @property
    def unit_seconds(self) -> int:
        return SECONDS_PER[self.time_unit]

    def without_elements(self) -> "Model":
        return msgspec.structs.replace(self, **dict.fromkeys(SECTIONS, ()))

    @property
    def start_time(self) -> datetime:
        """The date and time of time 0, without a time zone. Raises `ValueError` if `start` is no date."""
        return datetime.fromisoformat(self.start).replace(tzinfo=None)


def _with_own_ids(paths: tuple[Path, ...]) -> Iterator[Path]:
    """Numbers the ids of paths that join the same two places."""
    seen: Counter[str] = Counter()
    for path in paths:
        seen[path.id] += 1
        yield path if seen[path.id] == 1 else msgspec.structs.replace(path, id=f"{path.id}:{seen[path.id]}")


SECTIONS: dict[str, tuple[type[Part], ...]] = {
    field.name: kinds for field in fields_of(Model) if (kinds := field.item_parts) and issubclass(kinds[0], Element)
}
"""The model's lists of elements, each with the classes that it holds."""

ASSET_SECTIONS = tuple(section for section, kinds in SECTIONS.items() if issubclass(kinds[0], SharedAsset))
"""The sections that hold shared assets. The results have a section of the same name for each."""

_SECTION_OF = {kind: section for section, kinds in SECTIONS.items() for kind in kinds}


def section_of(element: Element) -> str:
    return _SECTION_OF[type(element)]


def kind_in(sections: tuple[str, ...]) -> str:
    """What an element of these lists is called, such as "block or zone"."""
    return " or ".join("block" if section == "blocks" else tag_of(SECTIONS[section][0]) for section in sections)
