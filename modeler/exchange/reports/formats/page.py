"""The report as one HTML page that needs no other file."""

import re
from base64 import b64encode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from modeler.assets import RESOURCES
from modeler.diagram.rendering.colours import LIGHT
from modeler.exchange.reports.document import Document, printable

_WIDE_CHART, _NARROW_CHART, _LEAST_ZOOM = 1000, 490, 0.7


def to_html(document: Document) -> str:
    environment = Environment(
        loader=FileSystemLoader(RESOURCES / "reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return environment.get_template("report.html").render(
        document=document,
        colours=LIGHT,
        kind=lambda item: type(item).__name__,
        chart=lambda figure: _markup(figure.svg(_WIDE_CHART if figure.is_wide else _NARROW_CHART)),
        diagram=_markup,
        base64=lambda content: b64encode(content).decode(),
        least_width=_least_width,
    )


def _markup(svg: str) -> Markup:
    return Markup(printable(svg))


def _least_width(svg: str) -> int:
    """A diagram that would have to be narrower than this scrolls instead."""
    found = re.search(r'width="(\d+)', svg)
    return int(_LEAST_ZOOM * int(found[1])) if found else 0
