"""Keeps the lines of a page's flows up to date."""

from collections.abc import Iterable
from itertools import pairwise

from modeler.diagram.geometry import Box, Polyline, between
from modeler.diagram.index import Index
from modeler.diagram.routing import BOTTOM, LEFT, RIGHT, SIDES, TOP, End, Side, find_route, through_bends
from modeler.diagram.shapes import Form, box_of, form_of
from modeler.diagram.tracks import Tracks
from modeler.model.blocks import Block
from modeler.model.flows import Flow
from modeler.model.model import Model

# What it costs to use the right, bottom, top and left side.
_LEAVING, _BRANCHING, _LEAVING_EARLY = (0, 45, 45, 70), (0, 0, 0, 70), (140, 0, 10, 140)
_ENTERING, _MERGING = (70, 45, 45, 0), (70, 0, 0, 0)
_AGAINST_THE_STREAM = 400


class Wiring:
    def __init__(self, obstacles: Index) -> None:
        self.routes: dict[str, Polyline] = {}
        self.index = Index()
        self._obstacles = obstacles
        self._tracks = Tracks()
        self._asked: dict[str, object] = {}

    def remove(self, flow_id: str) -> None:
        self.routes.pop(flow_id, None)
        self._asked.pop(flow_id, None)
        self._tracks.remove(flow_id)
        self.index.remove(flow_id)

    def update(
        self, model: Model, blocks: dict[str, Block], flows: Iterable[Flow], disturbed: set[str]
    ) -> dict[str, Polyline]:
        """Routes those of `flows` whose ends have changed or that are `disturbed`. Returns every line that is new."""
        ends = _Ends(model, blocks)
        lines: dict[str, Polyline] = {}
        routed = set()
        for flow in flows:
            source, target = ends.source(flow), ends.target(flow)
            if self._asked.get(flow.id) != (source, target, flow.bends) or flow.id in disturbed:
                self._asked[flow.id] = (source, target, flow.bends)
                if by_hand := through_bends(source, target, flow.bends):
                    self._tracks.remove(flow.id)
                    lines[flow.id] = by_hand
                else:
                    self._tracks.put(flow.id, find_route(source, target, self._obstacles), source.id, target.id)
                    routed.add(flow.id)
        lines |= {flow_id: self._tracks.line(flow_id) for flow_id in routed | self._tracks.settle()}
        return {flow_id: line for flow_id, line in lines.items() if line != self.routes.get(flow_id)}

    def keep(self, flow_id: str, line: Polyline) -> None:
        self.routes[flow_id] = line
        self.index.put(flow_id, [between(*segment) for segment in pairwise(line)])


class _Ends:
    """A flow keeps off a side where flows in the other direction will be."""

    def __init__(self, model: Model, blocks: dict[str, Block]) -> None:
        self._model, self._blocks = model, blocks
        self._boxes: dict[str, Box] = {}
        self._taken: dict[tuple[str, bool], set[Side | None]] = {}

    def source(self, flow: Flow) -> End:
        form = form_of(self._blocks[flow.from_])
        costs = _LEAVING_EARLY if flow.outlet != "out" else _BRANCHING if form is Form.DIAMOND else _LEAVING
        return self._end(flow.from_, form, costs, leaving=True)

    def target(self, flow: Flow) -> End:
        form = form_of(self._blocks[flow.to])
        return self._end(flow.to, form, _MERGING if form is Form.DIAMOND else _ENTERING, leaving=False)

    def _end(self, name: str, form: Form, costs: tuple[int, ...], leaving: bool) -> End:
        box = self._box(name)
        if (name, leaving) not in self._taken:
            model = self._model
            others = [f.from_ for f in model.flows_to[name]] if leaving else [f.to for f in model.flows_from[name]]
            self._taken[name, leaving] = {self._side(box, other, leaving) for other in others if other in self._blocks}
        taken = self._taken[name, leaving]
        costs = tuple(cost + _AGAINST_THE_STREAM * (side in taken) for side, cost in zip(SIDES, costs, strict=True))
        return End(self._blocks[name].id, box, costs, form is Form.TASK)

    def _side(self, box: Box, neighbour: str, is_incoming: bool) -> Side | None:
        other = self._box(neighbour)
        if other.right < box.left:
            return LEFT if is_incoming else None
        if other.left > box.right:
            return None if is_incoming else RIGHT
        return TOP if other.bottom < box.top else BOTTOM if other.top > box.bottom else None

    def _box(self, name: str) -> Box:
        if name not in self._boxes:
            self._boxes[name] = box_of(self._blocks[name])
        return self._boxes[name]
