"""An SVG picture, and a pair of axes to draw on."""

from collections.abc import Callable, Iterable

from modeler.diagram.rendering.axis_ticks import ticks
from modeler.diagram.rendering.colours import Colours
from modeler.diagram.rendering.svg import FONTS, escaped
from modeler.model.fields import Point
from modeler.model.figures import rounded

TEXT_SIZE = 12


class Picture:
    """An SVG picture that is built from text, lines and areas. Colours are given by their roles."""

    def __init__(self, title: str, size: Point, colours: Colours) -> None:
        self.width, self.height = size
        self._title, self._colours = title, colours
        self._parts: list[str] = []

    def text(self, at: Point, text: str, anchor: str = "middle", role: str = "muted", upright: bool = False) -> None:
        turn = f' transform="rotate(-90 {at[0]:.1f} {at[1]:.1f})"' if upright else ""
        style = f'text-anchor="{anchor}" fill="{self._colours[role]}"{turn}'
        self._parts.append(f'<text x="{at[0]:.1f}" y="{at[1] + 4:.1f}" {style}>{escaped(text)}</text>')

    def line(self, points: Iterable[Point], role: str, width: float = 1, dashed: bool = False) -> None:
        dashes = ' stroke-dasharray="5 4"' if dashed else ""
        style = f'fill="none" stroke="{self._colours[role]}" stroke-width="{width}"{dashes}'
        self._parts.append(f'<polyline points="{_format_points(points)}" {style} stroke-linejoin="round"/>')

    def area(self, points: Iterable[Point], role: str, opacity: float = 1, tip: str = "") -> None:
        style = f'fill="{self._colours[role]}" fill-opacity="{opacity}"'
        title = f"<title>{escaped(tip)}</title>" if tip else ""
        self._parts.append(f'<polygon points="{_format_points(points)}" {style}>{title}</polygon>')

    def bar(self, corner: Point, opposite: Point, role: str, opacity: float = 1, tip: str = "") -> None:
        self.area((corner, (opposite[0], corner[1]), opposite, (corner[0], opposite[1])), role, opacity, tip)

    def dot(self, at: Point, role: str) -> None:
        self._parts.append(f'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="2.5" fill="{self._colours[role]}"/>')

    def svg(self) -> str:
        size = f'width="{self.width:.0f}" height="{self.height:.0f}" viewBox="0 0 {self.width:.0f} {self.height:.0f}"'
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-family="{FONTS}" font-size="{TEXT_SIZE}">'
        )
        return "\n".join((opening, f"<title>{escaped(self._title)}</title>", *self._parts, "</svg>\n"))


def _format_points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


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
