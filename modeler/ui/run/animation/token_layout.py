"""Where on the page each token, count and gauge goes."""

from typing import Literal

from modeler.debugger.scene import MOST_INSIDE, MOST_QUEUED, BlockOccupancy, TokenMarker
from modeler.diagram.geometry import Box, Polyline, around
from modeler.diagram.rendering.primitives import Mark, Rect, Text
from modeler.diagram.rendering.shapes import CAPTION_SIZE, live_box
from modeler.diagram.rendering.text_metrics import shortened, width_of
from modeler.engine.reporting.gauges import Gauge
from modeler.model.elements import blocks
from modeler.model.elements.base import Shape
from modeler.model.fields import Point
from modeler.ui.run.animation.live_places import LivePlaces
from modeler.ui.run.animation.motion import along
from modeler.ui.run.state_looks import STATE_LOOKS

_PITCH = 14
_MOST_IN_ROW, _MOST_AT_SMALL, _MOST_IN_CROWD = 5, 5, 3


class TokenLayout:
    """The places of the token markers in one frame, and the marks that draw its counts and gauges."""

    def __init__(self, with_text: bool, chosen: int | None = None) -> None:
        self.markers: dict[int, TokenMarker] = {}
        self.places: dict[int, Point] = {}
        self.queues: dict[str, Box] = {}
        """The strip for the queue of each block, by its id."""
        self.marks: list[Mark] = []
        self.drifting: list[int] = []
        self._with_text, self._chosen = with_text, chosen

    def put_block(self, shape: Shape, box: Box, places: LivePlaces, occupancy: BlockOccupancy) -> None:
        self.queues[shape.id], y = places.queue, places.queue.centre[1]
        if work := places.work:
            self._row(occupancy.queue, occupancy.waiting, MOST_QUEUED, (box.left + 10, y), "warning", " waiting")
            if isinstance(shape, blocks.Conveyor):
                self._put_riders(box, work, occupancy)
                return
            self._row(occupancy.inside, occupancy.busy, _MOST_IN_ROW, (work.left + 6, work.centre[1]), "busy", "")
            if occupancy.done and self._with_text:
                self._say((work.right, work.centre[1]), f"✓ {_short(occupancy.done)}", "muted", "end")
            return
        for marker in occupancy.inside[:1]:
            self._put(marker, box.centre)
        if occupancy.waiting:
            count = occupancy.waiting if occupancy.waiting <= _MOST_AT_SMALL else _MOST_IN_CROWD + 1.5
            start = (box.centre[0] - _PITCH * (count - 1) / 2, y)
            self._row(occupancy.queue, occupancy.waiting, _MOST_AT_SMALL, start, "warning", "")
        elif occupancy.done and isinstance(shape, blocks.Source | blocks.Sink):
            is_beside = box.top - 12 < y < box.top
            self._say((box.right - 5, y + 6 if is_beside else y), f"{occupancy.done:,}", "muted", "start")

    def _put_riders(self, box: Box, belt: Box, occupancy: BlockOccupancy) -> None:
        """Puts each token where its front is. If they are too many to count at a glance, their number is told."""
        start, y = belt.left + belt.height / 2, belt.centre[1]
        for marker in occupancy.inside:
            self._put(marker, (start + (belt.width - belt.height) * marker.progress, y))
            self.drifting.append(marker.token)
        if occupancy.busy > _MOST_IN_ROW:
            self.put_pill((box.right - 34, box.top), f"{_short(occupancy.busy)} on it", "busy")

    def put_flow(self, route: Polyline, occupancy: BlockOccupancy) -> None:
        for marker in occupancy.inside[:MOST_INSIDE]:
            self._put(marker, along(route, marker.progress))
            self.drifting.append(marker.token)
        if occupancy.busy > min(len(occupancy.inside), MOST_INSIDE):
            x, y = along(route, 0.5)
            self._say((x, y + 13), f"{occupancy.busy:,}", "busy", "middle")
        self._row(
            occupancy.queue, occupancy.waiting, _MOST_IN_CROWD, (route[0][0] + 10, route[0][1] + 13), "warning", ""
        )

    def put_card(self, shape: Shape, box: Box, ink: str, gauge: Gauge) -> None:
        strip = live_box(shape)
        self._say((strip.left, strip.top + 5), shortened(gauge.text, CAPTION_SIZE, strip.width + 4), "text", "start")
        if gauge.fill is not None:
            track = Box(strip.left, strip.bottom - 3, strip.right, strip.bottom)
            self.marks.append(Rect(track, 1.5, f"{ink}/22"))
            left, parts = track.left, [(STATE_LOOKS[state].ink, share) for state, share in gauge.states]
            for part_ink, share in parts or [(ink, min(gauge.fill, 1))]:
                if share > 0:
                    self.marks.append(Rect(track._replace(left=left, right=left + track.width * share), 1.5, part_ink))
                left += track.width * share
        if len(gauge.states) == 1 and (only := gauge.states[0])[0] != "processing" and only[1] == 1:
            self.marks.append(Rect(box, 12, "", STATE_LOOKS[only[0]].ink, 2.4))
        self._put_notes(box, gauge.notes)
        if gauge.waiting:
            self.put_pill((box.right - 38, box.bottom + 7), f"{gauge.waiting:,} waiting", "warning")

    def _put_notes(self, box: Box, notes: tuple[tuple[str, str], ...]) -> None:
        """Lays out pills along a card's top edge, and in further rows above it."""
        x, y = box.left + 4, box.top
        for state, text in notes:
            width = width_of(text, CAPTION_SIZE) + 12
            x, y = (box.left + 4, y - 16) if x + width > box.right + 8 else (x, y)
            self.put_pill((x + width / 2, y), text, STATE_LOOKS[state].ink if state in STATE_LOOKS else "text")
            x += width + 2

    def put_pill(self, centre: Point, text: str, ink: str) -> None:
        if not self._with_text:
            return
        width = width_of(text, CAPTION_SIZE) + 12
        self.marks.append(Rect(around(centre, width, 15), 7.5, f"{ink}/14", "canvas", 1.5))
        self._say(centre, text, ink, "middle")

    def _row(self, markers: list[TokenMarker], count: int, most: int, start: Point, ink: str, word: str) -> None:
        """Lays out a row of markers. Too many collapse to a few and a count; the chosen token is always shown."""
        if not (count or markers):
            return
        shown = markers[: most if count <= most else _MOST_IN_CROWD]
        if self._chosen and (hidden := [marker for marker in markers[len(shown) :] if marker.token == self._chosen]):
            shown[-1:] = hidden
        for place, marker in enumerate(shown):
            self._put(marker, (start[0] + _PITCH * place, start[1]))
        if count > len(shown):
            self._say((start[0] + _PITCH * len(shown) - 4, start[1]), f"{count:,}{word}", ink, "start")

    def _put(self, marker: TokenMarker, place: Point) -> None:
        self.markers[marker.token], self.places[marker.token] = marker, place

    def _say(self, middle: Point, text: str, ink: str, anchor: Literal["start", "middle", "end"]) -> None:
        if self._with_text:
            self.marks.append(Text((middle[0], middle[1] + 3.5), text, CAPTION_SIZE, ink, anchor))


def _short(count: int) -> str:
    return str(count) if count < 10_000 else f"{count // 1000}k" if count < 10**6 else f"{count / 1e6:.3g}M"
