"""Keeps the lines of a page's flows up to date."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from time import thread_time

from modeler.diagram.geometry import Box, Polyline, between
from modeler.diagram.rendering.shapes import Form, box_of, form_of
from modeler.diagram.routing.nudging import Nudger
from modeler.diagram.routing.orthogonal import (
    BOTTOM,
    LEFT,
    RIGHT,
    SIDES,
    STUB,
    TOP,
    End,
    Side,
    find_route,
    rough_route,
    through_bends,
)
from modeler.diagram.spatial_index import SpatialIndex
from modeler.model.elements.blocks import Block
from modeler.model.elements.flows import Flow
from modeler.model.model import Model

# What it costs to use the right, bottom, top and left side.
_LEAVING, _BRANCHING, _LEAVING_EARLY = (0, 45, 45, 70), (0, 0, 0, 70), (140, 0, 10, 9000)
_ENTERING, _MERGING = (70, 45, 45, 0), (70, 0, 0, 0)
_AGAINST_THE_STREAM, _CROSSING = 400, 180
_LONG, _CAREFUL_BUDGET = 1500, 1_200_000


class RouteCache:
    """The routes of a page's flows, each found again only when its ends or its surroundings change."""

    def __init__(self, obstacles: SpatialIndex) -> None:
        self.routes: dict[str, Polyline] = {}
        self.index = SpatialIndex()
        self.due: set[str] = set()
        """Flows that have a line, but should look for a better one."""
        self._obstacles = obstacles
        self._nudger = Nudger()
        self._asked: dict[str, object] = {}

    def remove(self, flow_id: str) -> None:
        self.routes.pop(flow_id, None)
        self._asked.pop(flow_id, None)
        self.due.discard(flow_id)
        self._nudger.remove(flow_id)
        self.index.remove(flow_id)

    def disturb(self, areas: Iterable[Box]) -> None:
        """Marks the flows in or near these changed areas as `due`.

        A detour keeps close to what it avoids, so flows nearby may need one no longer. Long ones are marked only if
        they touch an area.
        """
        self.due |= {
            key
            for area in (areas if self.routes else ())
            for key, segment in self.index.meeting(area.grown(STUB + 10))
            if segment.meets(area.grown(4)) or math.dist(self.routes[key][0], self.routes[key][-1]) < _LONG
        }

    def update(
        self, model: Model, blocks: dict[str, Block], flows: Iterable[Flow], deadline: float
    ) -> dict[str, Sequence[Box]]:
        """Routes those of `flows` whose ends have changed or that are `due`. Returns where the changed were.

        After the deadline, a time of `thread_time`, they stay `due`, and only get a rough line if they need one.
        """
        ends = _Ends(model, blocks)
        were: dict[str, Sequence[Box]] = {}
        has_begun = False
        jobs = [(flow, ends.source(flow), ends.target(flow)) for flow in flows]
        # Loops come last, as they look for a way that crosses few of the others.
        for flow, source, target in sorted(jobs, key=lambda job: (_is_loop(*job[1:]), job[0].id)):
            is_late = has_begun and thread_time() > deadline
            if self._asked.get(flow.id) != (source, target, flow.bends) or (flow.id in self.due and not is_late):
                self._asked[flow.id] = (source, target, flow.bends)
                self.due.discard(flow.id)
                has_begun = True
                if line := through_bends(source, target, flow.bends):
                    self._nudger.remove(flow.id)
                elif is_late:
                    self._nudger.remove(flow.id)
                    self.due.add(flow.id)
                    line = rough_route(source.box, target.box)
                else:
                    self._nudger.put(flow.id, self._find(flow, source, target, len(model.flows)), source.id, target.id)
                self._keep(flow.id, line or self._nudger.line(flow.id), were)
        for flow_id in self._nudger.settle():
            self._keep(flow_id, self._nudger.line(flow_id), were)
        return were

    def _find(self, flow: Flow, source: End, target: End, flow_count: int) -> Polyline:
        length = math.dist(source.box.centre, target.box.centre)
        is_affordable = length < _LONG or length * flow_count < _CAREFUL_BUDGET
        toll = partial(self._toll, flow) if _is_loop(source, target) and is_affordable else None
        return find_route(source, target, self._obstacles, toll)

    def _keep(self, flow_id: str, line: Polyline, were: dict[str, Sequence[Box]]) -> None:
        if line != self.routes.get(flow_id):
            were.setdefault(flow_id, self.index.boxes.get(flow_id, ()))
            self.routes[flow_id] = line
            self.index.put(flow_id, [between(*segment) for segment in pairwise(line)])

    def _toll(self, flow: Flow, segment: Box) -> float:
        """What a segment costs for meeting other flows. Running along one is worse than crossing it."""
        met = {key: (box.width == 0) == (segment.width == 0) for key, box in self.index.meeting(segment)}
        return sum(_CROSSING * (1 + is_along) for key, is_along in met.items() if key != flow.id)


def _is_loop(source: End, target: End) -> bool:
    return target.box.centre[0] < source.box.left


class _Ends:
    """Makes the `End`s of flows, with costs that keep a flow off a side that flows in the other direction use."""

    def __init__(self, model: Model, blocks: dict[str, Block]) -> None:
        self._model, self._blocks = model, blocks
        self._boxes: dict[str, Box] = {}
        self._taken: dict[tuple[str, bool], set[Side | None]] = {}

    def source(self, flow: Flow) -> End:
        form = form_of(self._blocks[flow.from_])
        costs = _LEAVING_EARLY if flow.outlet != "out" else _BRANCHING if form is Form.DIAMOND else _LEAVING
        end = self._end(flow.from_, form, costs, leaving=True)
        if flow.outlet != "out" and form is Form.TASK and not flow.bends and flow.from_ != flow.to:
            # Off the middle, which is left to the flows that come in.
            return end._replace(box=end.box._replace(left=end.box.centre[0] + 2), is_wide=False)
        return end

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
