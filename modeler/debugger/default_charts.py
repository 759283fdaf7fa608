"""The charts that are worth seeing of each kind of element, with nothing to set up."""

from collections.abc import Sequence
from functools import singledispatch
from typing import NamedTuple

from modeler.model.calendar_periods import CalendarPeriod
from modeler.model.elements import blocks
from modeler.model.elements.base import Element, Shape, SharedAsset
from modeler.model.elements.dashboards import Pin, Show
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.run_settings import ServiceLevel
from modeler.model.elements.zones import Zone
from modeler.model.equipment import has_costs
from modeler.model.fields import FigurePath
from modeler.model.model import Model, section_of
from modeler.model.responses import TOTAL_COST

_MOST_COMPARED = 6
_TELLING = ("share", "wait", "utilization", "request_staytime", "cycle_time", "waiting", "request_content", "staytime")


class Subject(NamedTuple):
    """What one card shows: which figures, and how. It is a `Pin` that can have several figures."""

    paths: tuple[FigurePath, ...]
    show: Show = "time"
    over: CalendarPeriod | None = None
    by: str | None = None
    skips_closed: bool = False

    @property
    def pins(self) -> list[Pin]:
        return [
            Pin(figure=path, show=self.show, over=self.over, by=self.by, skips_closed=self.skips_closed)
            for path in self.paths
        ]


def subject_of(pin: Pin) -> Subject:
    return Subject((pin.figure,), pin.show, pin.over, pin.by, pin.skips_closed)


def _over_time(owner: FigurePath, *figures: str) -> Subject:
    return Subject(tuple((*owner, figure) for figure in figures))


def _one(show: Show, *path: str) -> Subject:
    return Subject((path,), show)


def _path_of(element: Element) -> FigurePath:
    return section_of(element), element.label


def subjects_for(model: Model, elements: Sequence[Element]) -> list[Subject]:
    stations = [_path_of(each) for each in elements if isinstance(each, Shape) and each.holds_tokens][:_MOST_COMPARED]
    if len(stations) > 1:
        return [Subject(tuple((*owner, figure) for owner in stations)) for figure in ("content", "staytime")]
    return next(filter(None, (charts_of(element, model) for element in elements[:100])), None) or [
        *_of_cases(),
        *([_one("tile", *TOTAL_COST)] if has_costs(model) else []),
    ]


def main_figures(model: Model, elements: Sequence[Element]) -> list[FigurePath]:
    """The figures of the elements' default charts, those that are most worth breaking down first."""
    paths = list(dict.fromkeys(path for subject in subjects_for(model, elements) for path in subject.paths))
    paths += [("cases", "created")] if paths[0][0] == "cases" else []
    return sorted(paths, key=lambda path: _TELLING.index(path[-1]) if path[-1] in _TELLING else len(_TELLING))


def _of_cases() -> list[Subject]:
    cases = ("cases",)
    return [_over_time(cases, "content"), _over_time(cases, "cycle_time"), _one("histogram", *cases, "cycle_time")]


@singledispatch
def charts_of(element: Element, model: Model) -> list[Subject]:
    """The charts of one element; none for one without figures. Each kind of shared asset must register its own."""
    if isinstance(element, SharedAsset):
        raise NotImplementedError(f"No charts are registered for {type(element).__name__}.")
    return []


def _of_work(own: FigurePath) -> list[Subject]:
    return [
        _over_time(own, "content", "waiting"),
        _over_time(own, "staytime", "wait"),
        _one("histogram", *own, "staytime"),
    ]


@charts_of.register
def _of_block(block: blocks.Block, model: Model) -> list[Subject]:
    own = _path_of(block)
    if isinstance(block, blocks.Activity | blocks.Transport):
        return _of_work(own)
    if isinstance(block, blocks.Conveyor):
        return [_over_time(own, "content", "waiting"), _over_time(own, "occupied"), _over_time(own, "staytime", "wait")]
    if isinstance(block, blocks.Pull):
        return [_over_time(own, "content"), _over_time(own, "staytime"), _one("histogram", *own, "pulled")]
    if block.holds_tokens:
        return [_over_time(own, "content"), _over_time(own, "staytime"), _one("histogram", *own, "staytime")]
    if isinstance(block, blocks.Sink):
        return [_over_time(own, "cycle_time"), _one("histogram", *own, "cycle_time"), _one("tile", *own, "input")]
    if isinstance(block, blocks.Record):
        return [_one(show, "tallies", name) for name in list(block.tallies)[:2] for show in ("time", "histogram")]
    if isinstance(block, blocks.Assign) and (names := [name for name in block.set if name in model.variables]):
        return [_one("time", "variables", name) for name in names[:4]]
    return [*_of_cases()[:2], _one("tile", *own, "output")]


@charts_of.register
def _of_flow(flow: Flow, model: Model) -> list[Subject]:
    return _of_work(_path_of(flow)) if flow.is_timed else []


@charts_of.register
def _of_resource(resource: Resource, model: Model) -> list[Subject]:
    own = _path_of(resource)
    pools = [(*own, "allocations", each.lane) for each in resource.allocations[:3]] or [own]
    use = [_over_time(pool, "content", "on_shift", "request_content") for pool in pools]
    tiles: list[FigurePath] = [("utilization",)]
    if resource.category == "machine" or resource.outages:
        # Utilization counts changeovers and blocking as busy, which would flatter a machine.
        tiles = [("states", "processing"), *([("availability",)] if resource.outages else tiles)]
    elif resource.schedule and resource.at_shift_end != "suspend":
        tiles.append(("overtime",))
    return [*use, _over_time(own, "staytime", "request_staytime"), *(_one("tile", *own, *tile) for tile in tiles)]


@charts_of.register
def _of_zone(zone: Zone, model: Model) -> list[Subject]:
    own = _path_of(zone)
    common = [_over_time(own, "content", "request_content"), _over_time(own, "staytime", "request_staytime")]
    totals = [
        _one("time", *own, "subsets", subset.name, "calculations", calculation.name, "total")
        for subset in zone.subsets
        for calculation in subset.calculations
    ]
    return common + (totals[:2] or [_one("histogram", *own, "request_staytime")])


@charts_of.register
def _of_material(material: Material, model: Model) -> list[Subject]:
    own = _path_of(material)
    tiles = (_one("tile", *own, figure) for figure in ("fill_rate", "consumed"))
    return [_over_time(own, "stock", "on_order"), _over_time(own, "waiting_for_stock"), *tiles]


@charts_of.register
def _of_service_level(level: ServiceLevel, model: Model) -> list[Subject]:
    return [*_of_cases()[:2], _one("tile", *_path_of(level), "share")]
