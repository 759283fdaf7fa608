"""The XML of a BPMN file. Tools disagree about namespaces and prefixes, so elements are known by their local names."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lxml import etree

from modeler.exchange.imported import refusal
from modeler.tables.text import text_in

Xml = etree._Element

MAX_FILE_BYTES = 50_000_000


def read_document(path: Path) -> Xml:
    """Returns the <definitions> element of a BPMN file. Raises `ModelError`."""
    with reading(path):
        return definitions_in(parse_xml(content_of(path)))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns an `OSError` or a `ValueError` into a `ModelError` that names the file."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise refusal(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def content_of(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
    return content


def parse_xml(content: bytes) -> Xml:
    """The root element of any XML. Raises `ValueError`."""
    # The parser would believe the declaration, but tools built on .NET declare UTF-16 whatever they write.
    if not (text := text_in(content).lstrip()):
        raise ValueError("it is empty")
    # Recovery forgives an undeclared prefix. What could lose content is fatal, and refused below.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, recover=True, remove_comments=True
    )
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(f"it is not XML: {error.msg}") from None
    declarations = None if root is None else root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise ValueError("it declares XML entities, which are never expanded")
    for fault in parser.error_log.filter_from_fatals():
        raise ValueError(f"it is not well-formed XML at line {fault.line}: {fault.message.strip().rstrip('.')}")
    if root is None:
        raise ValueError("it is not XML")
    return root


def definitions_in(root: Xml) -> Xml:
    for element in root.iter(etree.Element):
        if tag(element).lower() == "definitions":
            return element
    raise ValueError(f"it is not BPMN 2.0: it holds <{tag(root)}> where <definitions> should be")


def tag(element: Xml) -> str:
    return element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""


def children(element: Xml | None, *tags: str) -> list[Xml]:
    found = () if element is None else element.iterchildren(etree.Element)
    return [child for child in found if not tags or tag(child) in tags]


def child(element: Xml | None, *path: str) -> Xml | None:
    for name in path:
        element = next(iter(children(element, name)), None)
    return element


def descendants(element: Xml | None, *tags: str) -> Iterator[Xml]:
    return iter(()) if element is None else element.iter(*(f"{{*}}{name}" for name in tags))


def text_of(element: Xml | None) -> str:
    return "" if element is None else "".join(map(str, element.itertext())).strip()


def name_of(element: Xml) -> str:
    return " ".join(element.get("name", "").split())


def reference(text: str | None) -> str:
    """The bare id in an id or in a reference to one, which may carry a prefix."""
    return (text or "").strip().rpartition(":")[2]


def number(text: str | None) -> float | None:
    try:
        value = float((text or "").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) and abs(value) < 1e15 else None


def is_true(element: Xml, attribute: str, default: bool = False) -> bool:
    return element.get(attribute, str(default)).strip().lower() in ("true", "1")


def in_words(name: str) -> str:
    """Turns "userTask" into "User task"."""
    return "".join(f" {letter}" if letter.isupper() else letter for letter in name).strip().capitalize()


def describe_xml(element: Xml) -> str:
    return f'{in_words(tag(element))} "{name_of(element) or element.get("id") or f"on line {element.sourceline}"}"'
