"""draw.io files from a short notation."""

import base64
import zlib
from itertools import pairwise
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

from modeler.exchange.diagrams import import_diagram
from tests.exchange.bpmn.diagrams import outcome


def shape(name, x, y=0, style=None, size=(100, 60), parent="1", text=None):
    """Its id is its name. Without a style, Start and End are ellipses, and a question is a diamond."""
    usual = "ellipse" if name.startswith(("Start", "End")) else "rhombus" if name.endswith("?") else "rounded=1"
    return (
        f'<mxCell id="{name}" value={quoteattr(name if text is None else text)} style="{style or usual};html=1"'
        f' vertex="1" parent="{parent}"><mxGeometry x="{x}" y="{y}" width="{size[0]}" height="{size[1]}"/></mxCell>'
    )


def line(source, target, text="", style="", parent="1"):
    """Each end is an id, or a point at which it lies loose."""
    ends = {"source": source, "target": target}
    glued = " ".join(f'{key}="{end}"' for key, end in ends.items() if isinstance(end, str))
    loose = (f'<mxPoint x="{end[0]}" y="{end[1]}" as="{key}Point"/>' for key, end in ends.items() if type(end) is tuple)
    return (
        f'<mxCell id="{source} to {target}" value={quoteattr(text)} style="{style}" edge="1" parent="{parent}" {glued}>'
        f"<mxGeometry>{''.join(loose)}</mxGeometry></mxCell>"
    )


def chart(ways, *cells):
    """`ways` is like "Start>A>End; A>B", with a row of shapes 200 apart for each. `cells` are given as XML."""
    drawn = "".join(cells)
    for row, way in enumerate(ways.split(";")):
        names = way.strip().split(">")
        for column, name in enumerate(names):
            drawn += "" if f'id="{name}"' in drawn else shape(name, 200 * column, 150 * row)
        drawn += "".join(line(a, b) for a, b in pairwise(names) if f'id="{a} to {b}"' not in drawn)
    return f'<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>{drawn}</root></mxGraphModel>'


def packed(text):
    return base64.b64encode(zlib.compress(quote(text).encode(), wbits=-15)).decode()


def mxfile(**pages):
    diagrams = (f'<diagram id="{name}-id" name="{name}">{text}</diagram>' for name, text in pages.items())
    return f"<mxfile>{''.join(diagrams)}</mxfile>"


def imported(folder, content, name="chart.drawio", **options):
    (path := folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return import_diagram(path, **options)


def flows(result):
    return {f"{flow.from_}>{flow.to}" for flow in result.model.flows}


def visits(result):
    """How many tokens came to each block, for each case."""
    found = outcome(result.model).statistics
    return {name: each.get("input", 0) / found["cases"]["created"] for name, each in found["blocks"].items()}


def said(result):
    return "\n".join(map(str, result.remarks))
