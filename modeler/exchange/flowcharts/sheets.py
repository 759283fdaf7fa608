"""A drawing as its pages, shapes and connectors, whichever tool made it. Lengths are pixels, and y points down."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from modeler.diagram.geometry import Box
from modeler.model.fields import Point

MAX_SHAPES = 30_000
"""The most shapes and connectors in a file."""

Role = Literal["task", "gateway", "event", "terminator", "reference", "data", "text", "lane", "frame"]
"""What a shape may stand for. Its connectors decide the rest, such as whether a terminator starts or ends."""
Repeats = Literal["", "loop", "parallel", "sequential"]
LineKind = Literal["sequence", "message", "association"]

_STEPS = ("task", "gateway", "event", "terminator", "reference")


@dataclass(eq=False)
class Shape:
    """Anything on a page that is not a line."""

    role: Role
    text: str
    box: Box
    is_bpmn: bool = False
    tag: str = ""
    """Its tag in BPMN, where the shape tells more than its role, such as "parallelGateway"."""
    trigger: str = ""
    """The kind of an event, such as "timer"."""
    interrupts: bool = True
    repeats: Repeats = ""
    is_handler: bool = False
    """Whether it is a subprocess that an event starts."""
    is_hexagon: bool = False
    """Whether it is drawn as an event of an event-driven process chain would be."""
    page: str = ""
    """The id or the name of the page that it links to."""

    @property
    def is_step(self) -> bool:
        return self.role in _STEPS

    @property
    def area(self) -> float:
        return self.box.width * self.box.height

    @property
    def label(self) -> str:
        """What remarks call it."""
        return f'"{self.text[:60]}"' if self.text else f"the {self.role} at {self.box.left:.0f}, {self.box.top:.0f}"


@dataclass(eq=False)
class Connector:
    """A line. Its `ends` are what it is glued to, in the direction in which it was drawn."""

    text: str
    ends: list[Shape | Connector | None]
    points: list[Point]
    """Its route with both ends, as far as the file tells."""
    arrows: tuple[bool, bool] = (False, True)
    kind: LineKind | None = None
    """What it is in BPMN, if it is from a BPMN library."""
    is_dashed: bool = False
    is_default: bool = False
    is_conditional: bool = False


@dataclass(eq=False)
class Sheet:
    """One page of a drawing."""

    id: str
    name: str
    shapes: list[Shape] = field(default_factory=list)
    connectors: list[Connector] = field(default_factory=list)
    hidden: int = 0
    """How many shapes and connectors are hidden, and so not read."""


def check_count(count: int) -> None:
    if count > MAX_SHAPES:
        raise ValueError(f"it has more than {MAX_SHAPES:,} shapes and connectors")
