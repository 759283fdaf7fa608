"""One moment of a run on the floor plan, laid out and drawn alike for the window, pictures and films."""

import math
from collections.abc import Iterator, Mapping

from PySide6.QtGui import QPainter

from modeler.debugger.floor_scene import FloorScene, Item, Mover, UnitMarker, floor_scene, scene_at_start, traffic_of
from modeler.debugger.playback import Playback
from modeler.debugger.scene import BlockOccupancy, TokenMarker
from modeler.diagram.floor.plan import Plan, Track
from modeler.diagram.floor.sheet import Sheet
from modeler.diagram.floor.traffic import TRAFFIC_LEGEND, Traffic, distance_table, heat_marks
from modeler.diagram.geometry import around
from modeler.diagram.rendering.colours import INKS
from modeler.diagram.rendering.primitives import Mark, Rect, Text
from modeler.diagram.rendering.renderer import STATE_INKS, ink_of
from modeler.diagram.rendering.text_metrics import width_of
from modeler.engine.tokens.token import AWAITING_OUTPUT
from modeler.model.elements.looks import Colour
from modeler.model.elements.resources import Resource
from modeler.model.fields import Point
from modeler.model.figure_specs import STATE_TITLES
from modeler.model.model import Model
from modeler.ui.canvas.painting import draw
from modeler.ui.run.animation.motion import Motion
from modeler.ui.run.animation.sprites import DIAMETER, Look, Shape, draw_tokens
from modeler.ui.run.animation.token_looks import LegendEntry, TokenLooks, legend
from modeler.ui.widgets.user_pictures import AnyIcon, icon_named

_UNIT_SIZE, _TOKEN_SIZE, _QUEUED_SIZE = 1.65, 1.3, 1.05
_UNITS_IN_ROW, _UNIT_ROWS, _MOST_AT_WORK, _QUEUED_IN_ROW, _QUEUE_ROWS = 5, 2, 5, 7, 2
_UNIT_PITCH, _WORK_PITCH, _QUEUE_PITCH = 24, 19, 14.5
_UNITS_ABOVE, _QUEUE_BELOW = 24, 42
_LOAD_SHIFT = 12
_GLIDE_SECONDS = 0.15
_COLOURS: tuple[Colour, ...] = ("purple", "teal", "brown", "pink", "black", "orange")
_BADGES: dict[str, Shape] = {
    "processing": "disc",
    "setup": "diamond",
    "wrap_up": "diamond",
    "blocked": "square",
    "waiting": "ring",
    "down": "paused",
    "maintenance": "paused",
}
"""The shape of the badge that tells a unit's state. Idle and travelling units have none."""


class FloorFrames:
    """Lays out a run's tokens, units and traffic on the floor plan, one frame after another, and draws the latest.

    Tokens are known by their numbers and units by negative keys.
    """

    def __init__(self, plan: Plan, shows_heat: bool = False) -> None:
        self.shows_heat, self.motion = shows_heat, Motion()
        self.places: dict[int, Point] = {}
        """Where each token and unit is, in the sheet's coordinates."""
        self.units: dict[int, UnitMarker] = {}
        self.scene, self.traffic = FloorScene(), Traffic()
        self._looks: dict[int, Look] = {}
        self._moving_looks: dict[object, Look] = {}
        """The looks of this frame's moving tokens, most of which share a few."""
        self._marks: list[Mark] = []
        self._heat: tuple[list[Mark], list[Mark]] = ([], [])
        self._moving: set[int] = set()
        self._drifting: set[int] = set()
        """Those that moved in the frame before too. One that has just set off glides from its slot."""
        self._chosen: int | None = None
        self._unit_keys: dict[tuple[str, int, int], int] = {}
        self.restyle(plan)

    def restyle(self, plan: Plan) -> None:
        """Takes the model's colours and icons, and forgets the values and states that have turned up so far."""
        self._plan, self._token_looks = plan, TokenLooks(plan.model, plan.data.folder)
        self._resource_looks: dict[str, Look] = {}
        self._resources: dict[str, LegendEntry] = {}
        self._states: set[str] = set()

    def read(self, playback: Playback | None, plan: Plan, chosen: int | None = None) -> None:
        """Takes this moment of a run or, without one, the units where they start."""
        self._plan, self._chosen = plan, chosen
        self.scene = floor_scene(playback, plan, self._token_looks.label, chosen) if playback else scene_at_start(plan)
        self.read_traffic(playback)

    def read_traffic(self, playback: Playback | None) -> None:
        self.traffic = traffic_of(playback, self._plan) if playback and self.shows_heat else Traffic()

    def lay_out(self, sheet: Sheet) -> None:
        self.places, self.units, self._looks, self._moving_looks, self._marks = {}, {}, {}, {}, []
        for spot, units in self.scene.units.items():
            self._put_units(sheet.spots[spot], units)
        for spot, occupancy in self.scene.tokens.items():
            self._put_tokens(sheet.spots[spot], occupancy, spot in self.scene.undercounted)
        resting = len(self.places)
        for mover in self.scene.movers:
            self._put_mover(mover, sheet.scale)
        for key, items in self.scene.items.items():
            self._put_items(sheet.belts[key], items)
        moving = set(list(self.places)[resting:])
        self._drifting, self._moving = moving & self._moving, moving
        self._heat = heat_marks(sheet, self.traffic) if self.shows_heat else ([], [])

    def glide(self, now: float) -> None:
        """Starts those who have another slot, or another place at no cost in time, towards it."""
        self.motion.glide(self.places, {}, self._drifting, now, _GLIDE_SECONDS)

    def _put_units(self, spot: Point, units: list[UnitMarker]) -> None:
        most = _UNITS_IN_ROW * _UNIT_ROWS
        shown = units if len(units) <= most else units[: most - 1]
        pitch = min(_UNIT_PITCH, 108 / min(len(units), _UNITS_IN_ROW)) if units else 0
        slots = _slots((spot[0], spot[1] - _UNITS_ABOVE), min(len(units), most), _UNITS_IN_ROW, pitch, -_UNIT_PITCH)
        for unit, slot in zip(shown, slots, strict=False):
            self._put_unit(unit, slot, False)
        if len(units) > most:
            self._say(next(slots), f"+{len(units) - len(shown):,}", "muted")

    def _put_tokens(self, spot: Point, occupancy: BlockOccupancy, is_undercounted: bool) -> None:
        (x, y), busy, waiting = spot, occupancy.busy, occupancy.waiting
        shown = self._first(occupancy.inside, _MOST_AT_WORK - (busy > _MOST_AT_WORK))
        slots = _slots(spot, min(busy, _MOST_AT_WORK), _MOST_AT_WORK, _WORK_PITCH, 0)
        for marker, slot in zip(shown, slots, strict=False):
            self._put_token(marker, slot, _TOKEN_SIZE)
        if busy > _MOST_AT_WORK:
            self._say(next(slots), f"+{busy - len(shown):,}", "busy")
        if not waiting:
            return
        is_crowd = waiting > _QUEUED_IN_ROW * _QUEUE_ROWS
        shown = self._first(occupancy.queue, _QUEUED_IN_ROW * (_QUEUE_ROWS - is_crowd))
        rows = math.ceil(len(shown) / _QUEUED_IN_ROW) + is_crowd
        tray = around(
            (x, y + _QUEUE_BELOW + 8 * (rows - 1)), _QUEUE_PITCH * min(waiting, _QUEUED_IN_ROW) + 6, 16 * rows + 4
        )
        self._marks.append(Rect(tray, 7, "warning_soft", "warning/35", 0.8))
        slots = _slots((x, y + _QUEUE_BELOW), len(shown), _QUEUED_IN_ROW, _QUEUE_PITCH, 16)
        for marker, slot in zip(shown, slots, strict=True):
            self._put_token(marker, slot, _QUEUED_SIZE)
        if is_crowd:
            text = f"{waiting:,}{'+' if is_undercounted else ''} waiting"
            self._marks.append(Text((x, tray.bottom - 5.5), text, 11, "warning"))

    def _first(self, markers: list[TokenMarker], most: int) -> list[TokenMarker]:
        """The first so many, among which is always the chosen token."""
        chosen = [marker for marker in markers[most:] if marker.token == self._chosen] if self._chosen else []
        return [*markers[: most - len(chosen)], *chosen]

    def _put_mover(self, mover: Mover, scale: float) -> None:
        x, y = mover.at[0] * scale, mover.at[1] * scale
        if mover.unit:
            self._put_unit(mover.unit, (x, y), mover.is_leftwards)
        if mover.token and mover.unit:
            ahead = x + (-_LOAD_SHIFT if mover.is_leftwards else _LOAD_SHIFT)
            self._put_moving(mover.token, (ahead, y - 2), mover.is_leftwards, _QUEUED_SIZE)
        elif mover.token:
            self._put_moving(mover.token, (x, y), mover.is_leftwards, _TOKEN_SIZE)

    def _put_items(self, belt: Track, items: list[Item]) -> None:
        for marker, share, length in items:
            size = min(max(round(length * belt.length / DIAMETER, 1), 0.6), 1.1) if length else _QUEUED_SIZE
            self._put_moving(marker, *belt.at(share), size)

    def _put_moving(self, marker: TokenMarker, at: Point, is_leftwards: bool, size: float) -> None:
        token, state, _, label, is_batch = marker[:5]
        key = repr(label), state == AWAITING_OUTPUT, is_batch, token == self._chosen, is_leftwards, size
        if (look := self._moving_looks.get(key)) is None:
            look = self._token_looks.of(marker, "text" if token == self._chosen else "")
            if state != AWAITING_OUTPUT:
                look = look._replace(shape="disc", ink=look.ink if self._token_looks.label else "token", progress=0)
            look = self._moving_looks[key] = look._replace(is_mirrored=is_leftwards, size=size)
        self.places[token], self._looks[token] = at, look

    def _put_token(self, marker: TokenMarker, at: Point, size: float) -> None:
        look = self._token_looks.of(marker, "text" if marker.token == self._chosen else "")
        self.places[marker.token], self._looks[marker.token] = at, look._replace(size=size)

    def _put_unit(self, unit: UnitMarker, at: Point, is_leftwards: bool) -> None:
        resource, copy = unit.resource, 0
        while (
            key := self._unit_keys.setdefault((resource.id, unit.number, copy), ~len(self._unit_keys))
        ) in self.units:
            copy += 1
        look = self._resource_looks.get(resource.id) or self._first_look(resource)
        if badge := _BADGES.get(unit.state):
            self._states.add(unit.state)
            look = look._replace(shape=badge, badge_ink=STATE_INKS[unit.state])
        self.places[key], self.units[key], self._looks[key] = at, unit, look._replace(is_mirrored=is_leftwards)

    def _first_look(self, resource: Resource) -> Look:
        icon: AnyIcon = icon_named(resource.icon, self._plan.data.folder) or _usual_icon(resource)
        ink = _ink_on_floor(resource, self._plan.model)
        self._resources[resource.id] = (resource.name, ink, icon if isinstance(icon, str) else None)
        return self._resource_looks.setdefault(resource.id, Look("disc", ink, icon=icon, size=_UNIT_SIZE))

    def _say(self, centre: Point, text: str, ink: str) -> None:
        x = centre[0] + max(width_of(text, 10) / 2 - 7, 0)
        self._marks += [Rect(around((x, centre[1]), width_of(text, 10) + 5, 14), 7, "panel")]
        self._marks += [Text((x, centre[1] + 3.5), text, 10, ink)]

    def draw(self, painter: QPainter, sheet: Sheet, places: Mapping[int, Point], dark: bool) -> None:
        """Draws the run in the sheet's coordinates. It leaves the painter without its transform."""
        lines, counts = self._heat
        if lines:
            painter.setOpacity(0.62)
            draw(painter, lines, dark=dark)
            painter.setOpacity(1)
            draw(painter, [*counts, *sheet.names], dark=dark)
        draw(painter, self._marks, dark=dark)
        draw_tokens(painter, places, self._looks, self._token_looks.passing, dark)

    def legend(self, start: Point, width: float, cases: str = "") -> list[Mark]:
        """What the colours and icons mean. Those of the tokens' states are told only under the heading `cases`."""
        entries = self._token_looks.legend_entries(cases)
        by_look: dict[tuple[str, str | None], list[str]] = {}
        for name, ink, icon in self._resources.values():
            by_look.setdefault((ink, icon), []).append(name)
        if resources := [(", ".join(names), *look) for look, names in by_look.items()]:
            entries += [("Resources", "", None), *resources[:10]]
        entries += ((STATE_TITLES[state], STATE_INKS[state], None) for state in _BADGES if state in self._states)
        if self._heat[0]:
            entries += ((text, ink, None) for text, ink in TRAFFIC_LEGEND)
        return legend(entries, start, width)

    def distances(self, corner: Point) -> list[Mark]:
        """The card with each resource's distance, while the heat map is on. `corner` is at its top right."""
        return distance_table(self.traffic, self._plan.model.length_unit, corner)


def _usual_icon(resource: Resource) -> str:
    if resource.category == "people" or (resource.category is None and resource.schedule):
        return "person"
    return "machine" if resource.speed is None else "cart"


def _ink_on_floor(resource: Resource, model: Model) -> str:
    """Resources that travel and would look alike get different colours, since no place tells them apart."""
    plain = (each for each in model.resources if each.speed is not None and not each.colour)
    icon = resource.icon or _usual_icon(resource)
    alike = [each.id for each in plain if (each.icon or _usual_icon(each)) == icon]
    return INKS[_COLOURS[alike.index(resource.id) % len(_COLOURS)]] if resource.id in alike else ink_of(resource, model)


def _slots(centre: Point, count: int, in_row: int, across: float, down: float) -> Iterator[Point]:
    """Positions in rows, of which the first is centred on a point."""
    left = centre[0] - across * (min(count, in_row) - 1) / 2
    return ((left + across * (index % in_row), centre[1] + down * (index // in_row)) for index in range(count))
