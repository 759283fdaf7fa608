"""Recognises the files that hold a diagram in a format that cannot be imported, and says what to export instead."""

from collections.abc import Collection

_AS_BPMN = "export the diagram as BPMN 2.0"
_AS_VSDX = "Open it in Visio or draw.io, and save it as .vsdx or .drawio"
_FROM_ITS_TOOL = "Import the file that it was made from: BPMN 2.0, draw.io or Visio (.vsdx)"

_XPDL = f"an XPDL file. Open it in the tool that made it, such as Bizagi Modeler, and {_AS_BPMN}"
_BIZAGI = f"a Bizagi Modeler project. Open it in Bizagi Modeler, and {_AS_BPMN}"
_OLD_VISIO = f"a drawing of Visio 2010 or earlier. {_AS_VSDX}"
_ARIS = f"an ARIS file. Open it in ARIS, and {_AS_BPMN}"
_ARCHIVE = "an archive. Unpack it, and import the .bpmn, .drawio or .vsdx file inside"
_OFFICE = "an Office document. Draw its flowchart in draw.io or Visio, or import the file that it was pasted from"
_PICTURE = f"a picture, without shapes and connectors that can be read. {_FROM_ITS_TOOL}"
_UML = f"a UML or Enterprise Architect model. Open it in the tool that made it, and {_AS_BPMN}"
_GLIFFY = "a Gliffy diagram. Open it in draw.io, and save it as .drawio"
_GRAPH = "a GraphML graph, as yEd saves. Open it in draw.io, and save it as .drawio"
_TEXT = "a diagram written as text. Insert it into draw.io as shapes, and save it as .drawio"
_SIGNAVIO = f"a Signavio archive. In Signavio, {_AS_BPMN}"
_STENCIL = "a library of shapes, not a drawing. Import a drawing that was made with it"

BY_SUFFIX = {
    ".xpdl": _XPDL,
    **dict.fromkeys((".bpm", ".bpmc"), _BIZAGI),
    **dict.fromkeys((".vsd", ".vdx", ".vst"), _OLD_VISIO),
    **dict.fromkeys((".vss", ".vssx"), _STENCIL),
    **dict.fromkeys((".adf", ".aml"), _ARIS),
    **dict.fromkeys((".eap", ".eapx", ".qea", ".xmi"), _UML),
    **dict.fromkeys((".zip", ".7z", ".rar", ".gz", ".tar"), _ARCHIVE),
    **dict.fromkeys((".mmd", ".puml"), _TEXT),
    ".sgx": _SIGNAVIO,
    ".igx": f"an iGrafx file. Open it in iGrafx, and {_AS_BPMN}",
    ".vpp": f"a Visual Paradigm project. Open it there, and {_AS_BPMN}",
    ".graffle": "an OmniGraffle drawing. Export it from OmniGraffle for Visio, and save it as .vsdx",
    ".gliffy": _GLIFFY,
    ".graphml": _GRAPH,
}
"""What a file is, by its suffix. It is asked where the content does not tell."""

_BY_START = {
    b"%PDF": f"a PDF, without shapes and connectors that can be read. {_FROM_ITS_TOOL}",
    **dict.fromkeys((b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\0", b"MM\0*"), _PICTURE),
    **dict.fromkeys((b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"BZh", b"\xfd7zXZ"), _ARCHIVE),
    **dict.fromkeys((b"@startuml", b"flowchart ", b"graph "), _TEXT),
    b'{"contentType":"application/gliffy': _GLIFFY,
}
_BY_ROOT = {
    "Package": _XPDL,
    "VisioDocument": _OLD_VISIO,
    "AML": _ARIS,
    "XMI": _UML,
    "graphml": _GRAPH,
    "mxlibrary": _STENCIL,
    "BPSimData": "BPSim data without its diagram. Export the diagram as BPMN 2.0 with the simulation data in it",
    "pnml": f"a Petri net (PNML). Convert it in the tool that made it, and {_AS_BPMN}",
    "epml": f"an event-driven process chain (EPML). Convert it in the tool that made it, and {_AS_BPMN}",
    "log": "an event log in XES. Give it the suffix .xes, and import it as an event log",
    "html": f"a web page. {_FROM_ITS_TOOL}",
}
NO_EMBEDDED_DIAGRAM = (
    'a picture without a diagram in it. In draw.io, export it with "Include a copy of my diagram", or import the'
    " .drawio file"
)


def by_content(content: bytes, suffix: str) -> str | None:
    """What a file that is neither XML nor a ZIP archive is, if that is known."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return BY_SUFFIX.get(suffix) or (_OLD_VISIO if "VisioDocument".encode("utf-16-le") in content else _OFFICE)
    if content[:200].lstrip().lower().startswith((b"<!doctype html", b"<html", b"<!--[if ie]>")):
        return _BY_ROOT["html"]
    return next((words for start, words in _BY_START.items() if content.startswith(start)), None)


def by_root(tag: str) -> str | None:
    """What an XML file is, by the tag of its root with its namespace."""
    if "/spec/DMN/" in tag or "/spec/CMMN/" in tag:
        return "a decision or case model (DMN or CMMN), not a process. Import the BPMN diagram that uses it"
    return _BY_ROOT.get(tag.rpartition("}")[2])


def by_members(names: Collection[str], suffix: str) -> str:
    """What a ZIP archive that is no Visio drawing is."""
    if any(name.endswith((".diag", "ModelInfo.xml")) for name in names):
        return _BIZAGI
    if any(name.startswith(("word/", "ppt/", "xl/")) for name in names):
        return _OFFICE
    if "content.xml" in names:
        return "an OpenDocument file. Draw its flowchart in draw.io or Visio"
    return BY_SUFFIX.get(suffix, _ARCHIVE)
