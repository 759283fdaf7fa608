"""Makes the XML elements of a BPMN file."""

import re

from lxml import etree

from modeler.exchange.bpmn.document import Xml

NAMESPACES: dict[str | None, str] = {
    None: "http://www.omg.org/spec/BPMN/20100524/MODEL",
    "bpmndi": "http://www.omg.org/spec/BPMN/20100524/DI",
    "dc": "http://www.omg.org/spec/DD/20100524/DC",
    "di": "http://www.omg.org/spec/DD/20100524/DI",
    "bpsim": "http://www.bpsim.org/schemas/1.0",
    "xsi": "http://www.w3.org/2001/XMLSchema-instance",
}

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def new_definitions() -> Xml:
    return etree.Element(f"{{{NAMESPACES[None]}}}definitions", nsmap=NAMESPACES)


def add(parent: Xml, tag: str, text: str = "", /, **attributes: str) -> Xml:
    """Appends a child element and returns it.

    `tag` may have a prefix. Empty attributes are left out, except on a resource, which needs a name.
    """
    prefix, _, name = tag.rpartition(":")
    element = etree.SubElement(parent, f"{{{NAMESPACES[prefix or None]}}}{name}")
    element.text = as_xml(text) or None
    for key, value in attributes.items():
        if value or tag == "resource":
            element.set(key, as_xml(value))
    return element


def as_xml(text: str) -> str:
    return _NOT_XML.sub(" ", text)
