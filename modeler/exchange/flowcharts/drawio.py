"""Reads the pages of a draw.io file, also of one that is embedded in a picture. All functions raise `ValueError`."""

import base64
import html
import re
import struct
import zlib
from urllib.parse import unquote_to_bytes

from modeler.diagram.geometry import Box, around, between
from modeler.exchange.bpmn.document import MAX_FILE_BYTES, Xml, child, children, descendants, number, parse_xml, tag
from modeler.exchange.flowcharts.drawio_styles import Style, block_arrow_in, connector_in, shape_in
from modeler.exchange.flowcharts.sheets import Connector, Shape, Sheet, check_count
from modeler.model.fields import Point

_DEEPEST = 100
_FARTHEST = 1e6


def embedded_in_png(content: bytes) -> Xml | None:
    """The diagram in a text chunk of a PNG. Picture libraries refuse older ones, whose checksums are wrong."""
    place = 8
    while place + 8 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, place)
        keyword, _, text = content[place + 8 : place + 8 + length].partition(b"\0")
        if kind in (b"tEXt", b"zTXt") and keyword in (b"mxfile", b"mxGraphModel"):
            if kind == b"zTXt":
                text = _inflated(text[3:] if text[1:2] == b"x" else text[1:], MAX_FILE_BYTES).replace(b"+", b" ")
            return _unquoted(text)
        place += length + 12
    return None


def embedded_in_svg(root: Xml) -> Xml | None:
    if not (text := root.get("content", "").strip()):
        return None
    return _unquoted(text.encode() if text[0] in "<%" else base64.b64decode(text))


def _unquoted(text: bytes) -> Xml:
    for _ in range(2):  # Some versions quote it twice.
        text = unquote_to_bytes(text) if text.startswith(b"%") else text
    return parse_xml(text)


def _inflated(packed: bytes, most: int) -> bytes:
    try:
        content = zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, most + 1)
    except zlib.error:
        raise ValueError("its compressed diagram is damaged") from None
    if len(content) > most:
        raise ValueError(f"it unpacks to more than {MAX_FILE_BYTES // 1_000_000} MB")
    return content


def read_drawio(root: Xml) -> list[Sheet]:
    """The pages of an <mxfile>, or the one of an <mxGraphModel>."""
    sheets, room, count = list[Sheet](), MAX_FILE_BYTES, 0
    for page in children(root, "diagram") if tag(root) == "mxfile" else [root]:
        name = " ".join(page.get("name", "").split()) or f"Page-{len(sheets) + 1}"
        if not children(page) and (packed := (page.text or "").strip()):
            try:
                content = _inflated(base64.b64decode(packed), room)
            except ValueError as error:
                raise ValueError(f'its page "{name}" cannot be unpacked: {error}') from None
            room -= len(content)
            cells = list(descendants(_unquoted(content), "mxCell"))
        else:
            cells = list(descendants(page, "mxCell"))
        check_count(count := count + len(cells))
        sheets.append(_PageReader(cells).read(Sheet(page.get("id", ""), name)))
    return sheets


class _Cell:
    """A shape, a connector, a label or a layer. One with data of its own is wrapped in an element that has its id."""

    def __init__(self, xml: Xml) -> None:
        around_it = xml.getparent()
        holder = xml if around_it is None or tag(around_it) == "root" else around_it
        self.xml, self.id, self.link = xml, holder.get("id", ""), holder.get("link", "")
        self.style, self.geometry = Style(xml.get("style", "")), child(xml, "mxGeometry")
        self.is_edge, self.is_vertex = xml.get("edge") == "1", xml.get("vertex") == "1"
        self.parent: _Cell | None = None
        text = holder.get("label") or xml.get("value", "")
        if holder.get("placeholders") == "1":
            text = re.sub(r"%([A-Za-z]\w*)%", lambda name: holder.get(name[1], name[0]), text)
        if self.style.get("html") == "1":
            text = html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<(?=/?(br|div|p|li|td|h\d)\b)", " <", text)))
        self.text = " ".join(text.split())

    def ancestors(self) -> list["_Cell"]:
        found = [self]
        while parent := found[-1].parent:
            if len(found) > _DEEPEST:
                raise ValueError(f'its shape "{self.id[:40]}" lies inside itself, or in over {_DEEPEST} groups')
            found.append(parent)
        return found[1:]


def _point(xml: Xml | None, x: str = "x", y: str = "y") -> Point:
    first, second = (0 if xml is None else number(xml.get(name)) or 0 for name in (x, y))
    return min(max(first, -_FARTHEST), _FARTHEST), min(max(second, -_FARTHEST), _FARTHEST)


def _part(geometry: Xml | None, name: str) -> Xml | None:
    return next((item for item in children(geometry) if item.get("as") == name), None)


class _PageReader:
    def __init__(self, cells: list[Xml]) -> None:
        self._cells = list(map(_Cell, cells))
        self._by_id = {cell.id: cell for cell in self._cells if cell.id}
        for cell in self._cells:
            cell.parent = self._by_id.get(cell.xml.get("parent", ""))
        self._boxes: dict[_Cell, Box] = {}
        self._made: dict[_Cell | None, Shape | Connector] = {}

    def read(self, sheet: Sheet) -> Sheet:
        drawn = [cell for cell in self._cells if cell.is_edge or cell.is_vertex]
        hidden = {cell for cell in drawn if any(each.xml.get("visible") == "0" for each in (cell, *cell.ancestors()))}
        shown, sheet.hidden = [cell for cell in drawn if cell not in hidden], len(hidden)
        edges = {cell: connector_in(cell.style, cell.text) for cell in shown if cell.is_edge}
        self._made.update(edges.items())
        for cell in shown:
            if cell.parent in edges and cell.is_vertex:
                edges[cell.parent].text = f"{edges[cell.parent].text} {cell.text}".strip()
                self._made[cell] = edges[cell.parent]
            elif not cell.is_edge and (arrow := block_arrow_in(cell.style, cell.text, self._box(cell))):
                self._made[cell] = arrow
                sheet.connectors.append(arrow)
            elif not cell.is_edge:
                self._made[cell] = shape = shape_in(cell.style, cell.text, self._box(cell))
                shape.page = cell.link.removeprefix("data:page/id,") if cell.link.startswith("data:page/id,") else ""
                if any(each.style.is_table for each in cell.ancestors()[1:2]) and shape.role in ("lane", "task"):
                    shape.role = "frame"  # A cell of a cross-functional table, whose rows are the lanes.
                sheet.shapes.append(shape)
        for cell, connector in edges.items():
            self._route(cell, connector)
            if any(self._by_id.get(cell.xml.get(end, "")) in hidden for end in ("source", "target")):
                sheet.hidden += 1
            else:
                sheet.connectors.append(connector)
        return sheet

    def _box(self, cell: _Cell) -> Box:
        if cell not in self._boxes:
            outer = self._box(cell.parent) if cell.parent and cell.parent.is_vertex else Box(0, 0, 0, 0)
            (x, y), (width, height) = _point(cell.geometry), _point(cell.geometry, "width", "height")
            if cell.geometry is not None and cell.geometry.get("relative") == "1":
                offset = _point(_part(cell.geometry, "offset"))
                x, y = x * outer.width + offset[0], y * outer.height + offset[1]
            box = between((x, y), (x + width, y + height)).moved(outer.left, outer.top)
            self._boxes[cell] = around(box.centre, height, width) if cell.style.is_turned else box
        return self._boxes[cell]

    def _route(self, cell: _Cell, connector: Connector) -> None:
        left, top = self._box(cell.parent)[:2] if cell.parent and cell.parent.is_vertex else (0, 0)
        bends = [_point(item) for item in children(_part(cell.geometry, "points"))]
        ends: list[list[Point]] = []
        for side, (end, port) in enumerate((("source", "exit"), ("target", "entry"))):
            connector.ends[side] = glued = self._made.get(self._by_id.get(cell.xml.get(end, "")))
            if isinstance(glued, Shape):
                across, down = (0.5 if (at := number(cell.style.get(port + axis))) is None else at for axis in "XY")
                box = glued.box
                ends.append([(box.left + across * box.width, box.top + down * box.height)])
            else:
                x, y = _point(loose := _part(cell.geometry, f"{end}Point"))
                ends.append([] if loose is None else [(x + left, y + top)])
        if all(ends):
            connector.points = [*ends[0], *((x + left, y + top) for x, y in bends), *ends[1]]
