"""The Charts panel: what is worth seeing of the selection, with nothing to set up."""

from collections.abc import Sequence

from PySide6.QtWidgets import QMenu

from modeler.debugger.session import Session
from modeler.model.elements import blocks
from modeler.model.elements.base import Element
from modeler.model.elements.dashboards import Show
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.run_settings import ServiceLevel
from modeler.model.elements.zones import Zone
from modeler.model.fields import FigurePath
from modeler.model.model import Model, section_of
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.plotting.card_grid import CardGrid
from modeler.ui.panels.plotting.cards import Subject
from modeler.ui.panels.plotting.pinning import add_pins
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column

_MOST_COMPARED = 6
_STATIONS = (blocks.Activity, blocks.EnterZone, blocks.Acquire, blocks.Subprocess, Zone, Resource)


def _over_time(owner: FigurePath, *figures: str) -> Subject:
    return Subject(tuple((*owner, figure) for figure in figures))


def _one(show: Show, *path: str) -> Subject:
    return Subject((path,), show)


def _path_of(element: Element) -> FigurePath:
    return section_of(element), element.label


def subjects_for(model: Model, elements: Sequence[Element]) -> list[Subject]:
    stations = [_path_of(each) for each in elements if isinstance(each, _STATIONS)][:_MOST_COMPARED]
    if len(stations) > 1:
        return [Subject(tuple((*owner, figure) for owner in stations)) for figure in ("content", "staytime")]
    return next(filter(None, (_subjects_of(model, element) for element in elements[:100])), None) or _of_cases()


def _of_cases() -> list[Subject]:
    cases = ("cases",)
    return [_over_time(cases, "content"), _over_time(cases, "cycle_time"), _one("histogram", *cases, "cycle_time")]


def _subjects_of(model: Model, element: Element) -> list[Subject]:
    own = _path_of(element)
    if isinstance(element, blocks.Activity) or (isinstance(element, Flow) and element.is_timed):
        return [
            _over_time(own, "content", "waiting"),
            _over_time(own, "staytime", "wait"),
            _one("histogram", *own, "staytime"),
        ]
    if isinstance(element, Resource):
        pools = [(*own, "allocations", each.lane) for each in element.allocations[:3]] or [own]
        use = [_over_time(pool, "content", "on_shift", "request_content") for pool in pools]
        return [*use, _over_time(own, "staytime", "request_staytime"), _one("tile", *own, "utilization")]
    if isinstance(element, Zone):
        common = [_over_time(own, "content", "request_content"), _over_time(own, "staytime", "request_staytime")]
        totals = [
            _one("time", *own, "subsets", subset.name, "calculations", calculation.name, "total")
            for subset in element.subsets
            for calculation in subset.calculations
        ]
        return common + (totals[:2] or [_one("histogram", *own, "request_staytime")])
    if isinstance(element, _STATIONS):
        return [_over_time(own, "content"), _over_time(own, "staytime"), _one("histogram", *own, "staytime")]
    if isinstance(element, blocks.Sink):
        return [_over_time(own, "cycle_time"), _one("histogram", *own, "cycle_time"), _one("tile", *own, "input")]
    if isinstance(element, blocks.Record):
        return [_one(show, "tallies", name) for name in list(element.tallies)[:2] for show in ("time", "histogram")]
    if isinstance(element, blocks.Assign) and (names := [name for name in element.set if name in model.variables]):
        return [_one("time", "variables", name) for name in names[:4]]
    if isinstance(element, blocks.Block):
        return [*_of_cases()[:2], _one("tile", *own, "output")]
    if isinstance(element, Material):
        return [_over_time(own, "stock", "on_order"), _one("histogram", *own, "stock"), _one("tile", *own, "consumed")]
    return [*_of_cases()[:2], _one("tile", *own, "share")] if isinstance(element, ServiceLevel) else []


class ChartsPanel(LivePanel):
    rest_seconds = 0.08

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.board = CardGrid(runner)
        self.board.menu_opening.connect(self._offer_pins)
        column(self, self.board)
        self.document.selection_changed.connect(self.renew)

    def refresh(self, session: Session) -> None:
        model = session.snapshot.model
        selected = [model.by_id[key] for key in self.document.selection if key in model.by_id]
        self.board.show_subjects(subjects_for(model, selected), session)

    def _offer_pins(self, menu: QMenu, place: int) -> None:
        if session := self.runner.session:
            add_pins(menu, self.main, session.now.readings, self.board.cards[place].subject.paths)
