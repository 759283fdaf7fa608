"""A picture that is built from text, lines and areas, and a pair of axes to draw on."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from modeler.analysis.results.readings import Numbers
from modeler.diagram.geometry import Box, between
from modeler.diagram.rendering.axis_ticks import ticks
from modeler.diagram.rendering.colours import LIGHT, Colours
from modeler.diagram.rendering.svg import FONTS, escaped
from modeler.model.fields import Point
from modeler.model.figures import rounded

TEXT_SIZE = 12
Anchor = Literal["start", "middle", "end"]


class Words(NamedTuple):
    """A line of text, whose middle is at the height of `at`."""

    at: Point
    text: str
    anchor: Anchor
    role: str
    size: int
    is_upright: bool
    is_bold: bool


class Trace(NamedTuple):
    """Points, as rows of x and y: joined by a line, filled, joined in pairs, or each as a dot."""

    points: Numbers
    form: Literal["line", "dashes", "area", "pairs", "dots"]
    role: str
    opacity: float = 1
    width: float = 1


class Block(NamedTuple):
    """A filled rectangle, with what a pointer on it is told."""

    box: Box
    role: str
    opacity: float
    tip: str


class Picture:
    """The marks of a chart, in the order in which they are drawn. Colours are given by their roles."""

    def __init__(self, title: str, size: Point, colours: Colours = LIGHT, text_size: int = TEXT_SIZE) -> None:
        self.width, self.height = size
        self.title, self.text_size, self._colours = title, text_size, colours
        self.marks: list[Words | Trace | Block] = []

    def text(
        self,
        at: Point,
        text: str,
        anchor: Anchor = "middle",
        role: str = "muted",
        upright: bool = False,
        size: int = 0,
        bold: bool = False,
    ) -> None:
        self.marks.append(Words(at, text, anchor, role, size or self.text_size, upright, bold))

    def line(self, points: Iterable[Point], role: str, width: float = 1, dashed: bool = False) -> None:
        self.marks.append(Trace(np.array(list(points), float), "dashes" if dashed else "line", role, 1, width))

    def area(self, points: Iterable[Point], role: str, opacity: float = 1) -> None:
        self.marks.append(Trace(np.array(list(points), float), "area", role, opacity))

    def bar(self, corner: Point, opposite: Point, role: str, opacity: float = 1, tip: str = "") -> None:
        self.marks.append(Block(between(corner, opposite), role, opacity, tip))

    def dot(self, at: Point, role: str) -> None:
        self.marks.append(Trace(np.array([at], float), "dots", role, width=5))

    def tip_at(self, x: float, y: float) -> str:
        blocks = (mark for mark in reversed(self.marks) if isinstance(mark, Block) and mark.tip)
        return next((b.tip for b in blocks if b.box.left <= x <= b.box.right and b.box.top <= y <= b.box.bottom), "")

    def svg(self, scale: float = 1) -> str:
        size = f'width="{scale * self.width:.0f}" height="{scale * self.height:.0f}"'
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {self.width:.0f} {self.height:.0f}"'
            f' role="img" font-family="{FONTS}" font-size="{self.text_size}">'
        )
        elements = (_element(mark, self._colours[mark.role]) for mark in self.marks)
        return "\n".join((opening, f"<title>{escaped(self.title)}</title>", *elements, "</svg>\n"))


def baseline(words: Words) -> float:
    return words.at[1] + words.size / 3


def _element(mark: Words | Trace | Block, colour: str) -> str:
    if isinstance(mark, Words):
        style = f'text-anchor="{mark.anchor}" fill="{colour}" font-size="{mark.size}"'
        style += ' font-weight="600"' if mark.is_bold else ""
        style += f' transform="rotate(-90 {mark.at[0]:.1f} {mark.at[1]:.1f})"' if mark.is_upright else ""
        return f'<text x="{mark.at[0]:.1f}" y="{baseline(mark):.1f}" {style}>{escaped(mark.text)}</text>'
    fill = f'fill="{colour}" fill-opacity="{mark.opacity:.3g}"'
    if isinstance(mark, Block):
        box, tip = mark.box, f"<title>{escaped(mark.tip)}</title>" if mark.tip else ""
        place = f'x="{box.left:.1f}" y="{box.top:.1f}" width="{box.width:.1f}" height="{box.height:.1f}"'
        return f"<rect {place} {fill}>{tip}</rect>"
    if mark.form == "dots":
        circles = (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{mark.width / 2}"/>' for x, y in mark.points.tolist())
        return f"<g {fill}>{''.join(circles)}</g>"
    points = [f"{x:.1f},{y:.1f}" for x, y in mark.points.tolist()]
    if mark.form == "area":
        return f'<polygon points="{" ".join(points)}" {fill}/>'
    style = f'fill="none" stroke="{colour}" stroke-opacity="{mark.opacity:.3g}" stroke-width="{mark.width}"'
    if mark.form == "pairs":
        return f'<path d="{"".join(f"M{a}L{b}" for a, b in zip(points[::2], points[1::2], strict=True))}" {style}/>'
    style += ' stroke-dasharray="5 4"' if mark.form == "dashes" else ""
    return f'<polyline points="{" ".join(points)}" {style} stroke-linejoin="round"/>'


def _scale(span: Point, start: float, end: float, steps: int) -> tuple[Callable[[float], float], list[float]]:
    low, high = span
    if high - low <= 1e-9 * abs(high) + 1e-12:
        high = low + max(1, abs(low) * 1e-3)
    return (lambda value: start + (value - low) / (high - low) * (end - start)), ticks(low, high, steps)


def axes(
    picture: Picture, xs: Point, ys: Point, titles: tuple[str, str], share: Point = (0, 1)
) -> Callable[[float, float], Point]:
    """Draws axes across a share of the picture's width, and returns the function from a pair of values to a point."""
    left, right, top, bottom = share[0] * picture.width + 62, share[1] * picture.width - 18, 12, picture.height - 42
    across, x_ticks = _scale(xs, left, right, max(2, int((right - left) / 62)))
    up, y_ticks = _scale(ys, bottom, top, 5)
    for tick in y_ticks:
        picture.line(((left, up(tick)), (right, up(tick))), "border")
        picture.text((left - 7, up(tick)), rounded(tick), "end")
    picture.line(((left, bottom), (right, bottom)), "control_border")
    for tick in x_ticks:
        picture.line(((across(tick), bottom), (across(tick), bottom + 4)), "control_border")
        picture.text((across(tick), bottom + 13), rounded(tick))
    picture.text(((left + right) / 2, bottom + 32), titles[0])
    picture.text((left - 54, (top + bottom) / 2), titles[1], upright=True)
    return lambda x, y: (across(x), up(y))
