"""Imports a diagram from BPMN, draw.io or Visio. A file is known by its content, whatever it is called."""

import io
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from modeler.exchange import other_formats
from modeler.exchange.bpmn.document import Xml, content_of, definitions_in, parse_xml, reading, tag
from modeler.exchange.bpmn.importer.importing import import_bpmn
from modeler.exchange.flowcharts import drawio, visio
from modeler.exchange.flowcharts.importing import import_flowchart
from modeler.exchange.flowcharts.sheets import Sheet
from modeler.exchange.imported import BRANCHES, Imported, refusal


def import_diagram(
    path: Path, scenario: str | None = None, page: str | None = None, branches: str | None = None
) -> Imported:
    """Makes a model that runs, with remarks on what was assumed, changed or left out. Raises `ModelError`.

    The options settle what the result lists as its `choices`.
    """
    if branches not in (None, *BRANCHES):
        raise refusal(f'The branches are "all" or "one", not "{branches}".')
    with reading(path):
        found = _read(content_of(path), path.suffix.lower())
    if isinstance(found, list):
        if scenario is not None:
            raise refusal(f"{path.name} is a drawing, which has no scenarios. Choose a page instead.")
        return import_flowchart(found, path, page, branches or BRANCHES[0])
    if page is not None or branches is not None:
        raise refusal(f"{path.name} is BPMN, which is imported whole and says itself how it branches.")
    return import_bpmn(path, scenario, found)


def _read(content: bytes, suffix: str) -> Xml | list[Sheet]:
    """The <definitions> of a BPMN file, or the pages of a drawing. Raises `ValueError`."""
    if content.startswith(b"PK"):
        return _read_archive(content, suffix)
    if known := other_formats.by_content(content, suffix):
        raise ValueError(f"it is {known}")
    try:
        root = drawio.embedded_in_png(content) if content.startswith(b"\x89PNG") else parse_xml(content)
    except ValueError:
        if known := other_formats.BY_SUFFIX.get(suffix):
            raise ValueError(f"it is {known}") from None
        raise
    if root is not None and tag(root) == "svg":
        root = drawio.embedded_in_svg(root)
    if root is None:
        raise ValueError(f"it is {other_formats.NO_EMBEDDED_DIAGRAM}")
    if known := other_formats.by_root(str(root.tag)):
        raise ValueError(f"it is {known}")
    return drawio.read_drawio(root) if tag(root) in ("mxfile", "mxGraphModel") else definitions_in(root)


def _read_archive(content: bytes, suffix: str) -> list[Sheet]:
    try:
        archive = ZipFile(io.BytesIO(content))
    except (BadZipFile, NotImplementedError):
        raise ValueError("it is an archive that is damaged or cut short") from None
    if visio.PAGES not in archive.namelist() or suffix == ".vssx":
        raise ValueError(f"it is {other_formats.by_members(archive.namelist(), suffix)}")
    return visio.read_visio(archive)
