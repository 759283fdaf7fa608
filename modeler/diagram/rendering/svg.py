"""A page as SVG, with its text as text."""

import re
from collections.abc import Iterable
from functools import cache, partial
from html import escape

from modeler.assets import RESOURCES
from modeler.diagram.geometry import Box, rounded_corners
from modeler.diagram.layout import lay_out
from modeler.diagram.page import Page
from modeler.diagram.rendering.colours import LIGHT, Colours, resolve
from modeler.diagram.rendering.primitives import Icon, Line, Mark, Polygon, Text
from modeler.model.fields import Point
from modeler.model.model import Model

FONTS = "Segoe UI, Helvetica Neue, Helvetica, Arial, DejaVu Sans, sans-serif"
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def paper(page: Page) -> Box:
    """The area that an export shows."""
    return page.bounds().grown(48)


def to_svg(model: Model, page: str | None = None, colours: Colours = LIGHT) -> str:
    """Draws a page as SVG, after laying out what has no position.

    The SVG holds no ids or styles, so several can stand in one HTML page.
    """
    drawn = Page(lay_out(model), page)
    area = paper(drawn)
    return svg_of(page or model.name or "Process diagram", area, [((0, 0), drawn.marks_in(area))], colours)


def svg_of(title: str, area: Box, layers: Iterable[tuple[Point, Iterable[Mark]]], colours: Colours) -> str:
    """Draws an area of some layers of marks, each moved by its offset."""
    size = f'width="{area.width:.0f}" height="{area.height:.0f}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{_xy(area[:2])} {area.width:.0f} {area.height:.0f}"'
        f' role="img" font-family="{FONTS}" fill="none" stroke-linecap="round" stroke-linejoin="round">',
        f"<title>{escaped(title)}</title>",
        f'<rect x="{area.left:.1f}" y="{area.top:.1f}" {size} fill="{colours["panel"]}"/>',
    ]
    for offset, marks in layers:
        drawn = list(map(partial(_element, colours), marks))
        lines += [f'<g transform="translate({_xy(offset)})">', *drawn, "</g>"] if any(offset) else drawn
    return "\n".join([*lines, "</svg>\n"])


def _xy(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"


def escaped(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))


@cache
def _icon_body(name: str) -> str:
    return (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8").partition(">")[2].rpartition("</svg>")[0]


def _element(colours: Colours, mark: Mark) -> str:
    if isinstance(mark, Text):
        turn = f' transform="rotate(-90 {_xy(mark.at)})"' if mark.upright else ""
        style = f'font-size="{mark.size}" text-anchor="{mark.anchor}" fill="{resolve(colours, mark.ink)}"'
        return f'<text x="{mark.at[0]:.1f}" y="{mark.at[1]:.1f}" {style}{turn}>{escaped(mark.text)}</text>'
    if isinstance(mark, Icon):
        colour, place = resolve(colours, mark.ink), f"translate({_xy(mark.box[:2])}) scale({mark.box.width / 24:.3f})"
        body = _icon_body(mark.name).replace("currentColor", colour)
        return f'<g transform="{place}" stroke="{colour}" stroke-width="1.7">{body}</g>'
    style = f' stroke="{resolve(colours, mark.stroke)}" stroke-width="{mark.width}"' if mark.stroke else ""
    if not isinstance(mark, Line) and mark.fill:
        style += f' fill="{resolve(colours, mark.fill)}"'
    if isinstance(mark, Polygon):
        return f'<polygon points="{" ".join(map(_xy, mark.points))}"{style}/>'
    style += ' stroke-dasharray="5 4"' if mark.dashed else ""
    if isinstance(mark, Line):
        corners = "".join(f"L{_xy(a)}Q{_xy(corner)} {_xy(b)}" for a, corner, b in rounded_corners(mark.points))
        return f'<path d="M{_xy(mark.points[0])}{corners}L{_xy(mark.points[-1])}"{style}/>'
    box = mark.box
    size = f'width="{box.width:.1f}" height="{box.height:.1f}" rx="{mark.radius}"'
    return f'<rect x="{box.left:.1f}" y="{box.top:.1f}" {size}{style}/>'
