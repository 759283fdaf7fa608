"""Reads the pages of a Visio drawing (.vsdx), which is an archive of XML files. All functions raise `ValueError`."""

import math
import posixpath
import re
import zlib
from collections.abc import Callable, Iterator
from zipfile import BadZipFile, ZipFile

from modeler.diagram.geometry import between, union
from modeler.exchange.bpmn.document import MAX_FILE_BYTES, Xml, child, children, is_true, number, parse_xml
from modeler.exchange.flowcharts.sheets import Connector, Shape, Sheet, check_count
from modeler.exchange.flowcharts.visio_masters import ShapeSheet, connector_in, shape_in
from modeler.model.fields import Point

PAGES = "visio/pages/pages.xml"

_MASTERS = "visio/masters/masters.xml"
_PIXELS_PER_INCH, _FARTHEST = 96, 1e6

Transform = Callable[[float, float], Point]
"""From a shape's own coordinates, in inches with y pointing up, to pixels on the page."""


def read_visio(archive: ZipFile) -> list[Sheet]:
    """The pages of a drawing, without those that are only a background for others."""
    package, sheets, count = _Package(archive), [], 0
    for page, contents in package.listed(PAGES):
        if not is_true(page, "Background"):
            check_count(count := count + len(children(child(xml := package.part(contents), "Shapes"))))
            name = " ".join((page.get("Name") or page.get("NameU") or "Page").split())
            sheets.append(_PageReader(package, page).read(xml, Sheet(page.get("NameU") or name, name)))
    return sheets


class _Package:
    """The parts of the archive. Only those that are needed are unpacked, and they count towards one limit."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._room = archive, MAX_FILE_BYTES
        listed = self.listed(_MASTERS) if _MASTERS in archive.namelist() else ()
        self._masters = {master.get("ID", ""): (master, contents) for master, contents in listed}
        self._read: dict[str, dict[str, ShapeSheet]] = {}

    def part(self, name: str) -> Xml:
        try:
            with self._archive.open(name) as member:
                content = member.read(self._room + 1)
        except (KeyError, BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError):
            raise ValueError(f"its part {name[:80]} is missing or damaged") from None
        if (room := self._room - len(content)) < 0:
            raise ValueError(f"it unpacks to more than {MAX_FILE_BYTES // 1_000_000} MB")
        self._room = room
        return parse_xml(content)

    def listed(self, index: str) -> Iterator[tuple[Xml, str]]:
        """The entries of the list of pages or of masters, each with the name of the part that has its shapes."""
        folder, name = posixpath.split(index)
        entries = [(entry, link) for entry in children(self.part(index)) for link in children(entry, "Rel")]
        relations = children(self.part(f"{folder}/_rels/{name}.rels")) if entries else []
        targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
        for entry, link in entries:
            target = targets.get(next(iter(link.attrib.values()), ""), "")
            yield entry, posixpath.normpath(posixpath.join(folder, target)).lstrip("/")

    def master(self, key: str) -> dict[str, ShapeSheet]:
        """The shapes of a master by their ids. The first is also under "", and has the master's name."""
        if key not in self._read and key in self._masters:
            entry, contents = self._masters[key]
            name = re.sub(r"\.\d+$", "", entry.get("NameU") or entry.get("Name") or "")
            shapes = [ShapeSheet(xml, None, name) for xml in self.part(contents).iter("{*}Shape")]
            self._read[key] = {each.xml.get("ID", "?"): each for each in shapes} | ({"": shapes[0]} if shapes else {})
        return self._read.get(key, {})


class _PageReader:
    def __init__(self, package: _Package, page: Xml) -> None:
        self._package = package
        self._height = sum(ShapeSheet(xml, None).number("PageHeight") for xml in children(page, "PageSheet"))
        layers = (
            row for part in children(child(page, "PageSheet"), "Section") if part.get("N") == "Layer" for row in part
        )
        self._hidden_layers = {row.get("IX") for row in layers if ShapeSheet(row, None).cell("Visible") == "0"}
        self._made: dict[str | None, Shape | Connector] = {}

    def read(self, contents: Xml, sheet: Sheet) -> Sheet:
        def on_page(x: float, y: float) -> Point:
            x, y = (min(max(each * _PIXELS_PER_INCH, -_FARTHEST), _FARTHEST) for each in (x, self._height - y))
            return x, y

        for xml in children(child(contents, "Shapes"), "Shape"):
            self._add(self._sheet_of(xml, {}), on_page, sheet)
        for glue in children(child(contents, "Connects")):
            line, side = self._made.get(glue.get("FromSheet")), {"BeginX": 0, "EndX": 1}.get(glue.get("FromCell", ""))
            if isinstance(line, Connector) and side is not None:
                line.ends[side] = self._made.get(glue.get("ToSheet"))
        return sheet

    def _sheet_of(self, xml: Xml, family: dict[str, ShapeSheet]) -> ShapeSheet:
        """A shape with all its parts, each with what it inherits. `family` is the master of the group around it."""
        family = self._package.master(key) if (key := xml.get("Master")) else family
        master = family.get(xml.get("MasterShape", "" if key else "?"))
        found = ShapeSheet(xml, master, master.name if master and key else "")
        found.parts = [self._sheet_of(part, family) for part in children(child(xml, "Shapes"), "Shape")]
        return found

    def _add(self, source: ShapeSheet, outer: Transform, sheet: Sheet) -> None:
        layers = set(source.cell("LayerMember").split(";"))
        if source.xml.get("Type") == "Guide" or source.xml.get("Del") == "1":
            return
        if layers <= self._hidden_layers:
            sheet.hidden += 1
            return
        check_count(len(sheet.shapes) + len(sheet.connectors))
        inner, made = _transform(source, outer), None
        width, height = source.number("Width"), source.number("Height")
        if source.cell("BeginX"):
            ends = [outer(source.number(f"{end}X"), source.number(f"{end}Y")) for end in ("Begin", "End")]
            bends = [inner(x, y) for x, y in source.outline()[1:-1]]
            sheet.connectors.append(made := connector_in(source, [ends[0], *bends, ends[1]]))
        else:
            box = union(between(inner(0, y), inner(width, height - y)) for y in (0, height))
            shape = shape_in(source, box)
            if source.is_group_of_shapes:
                shape.role, shape.text = "frame", source.own_text
            sheet.shapes.append(shape)
        for xml in source.xml.iter("{*}Shape"):
            self._made[xml.get("ID")] = made or shape
        for part in source.parts if not made and source.is_group_of_shapes else ():
            self._add(part, inner, sheet)


def _transform(source: ShapeSheet, outer: Transform) -> Transform:
    cos, sin = math.cos(angle := source.number("Angle")), math.sin(angle)
    pin_x, pin_y = source.number("PinX"), source.number("PinY")
    own_x, own_y = (
        source.number(size) / 2 if (pin := number(source.cell(name))) is None else pin
        for name, size in (("LocPinX", "Width"), ("LocPinY", "Height"))
    )
    flip_x, flip_y = (-1 if source.number(name) else 1 for name in ("FlipX", "FlipY"))

    def transform(x: float, y: float) -> Point:
        x, y = (x - own_x) * flip_x, (y - own_y) * flip_y
        return outer(pin_x + x * cos - y * sin, pin_y + x * sin + y * cos)

    return transform
