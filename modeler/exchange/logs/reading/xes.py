"""Reads XES (IEEE 1849) as a table: a row for each event, with its trace's attributes under `case:`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from lxml import etree

from modeler.tables.files import MAX_CELLS, MAX_ROWS
from modeler.tables.sheet import Sheet

_CASE = "case:concept:name"
_EVENTS_AT_ONCE = 5000

Attributes = dict[str | None, str | None]


def xes_sheet(name: str, blocks: Iterable[bytes], most: int | None) -> Sheet:
    """The table of the first `most` events, which holds only one trace in memory as XML. Raises `ValueError`.

    Nested attributes are left out, as are the values of `global` attributes, which are only placeholders.
    """
    columns: dict[str, list[str]] = {}
    count, events = 0, islice(_events(blocks), most)
    while chunk := list(islice(events, _EVENTS_AT_ONCE)):
        keys = dict.fromkeys([*columns, *(key for event in chunk for key in event if key)])
        if count + len(chunk) > MAX_ROWS or (count + len(chunk)) * len(keys) > MAX_CELLS:
            raise ValueError(f"it has more than {MAX_ROWS:,} events, or {MAX_CELLS:,} as events times attributes")
        for key in keys:
            cells, shared = [(event.get(key) or "").strip() for event in chunk], dict[str, str]().setdefault
            if key not in columns:
                columns[key] = [""] * count
            columns[key] += map(shared, cells, cells)
        count += len(chunk)
    if not count:
        raise ValueError("it is XML, but has no XES events")
    return Sheet(name, dict[str, Sequence[str]](columns), range(1, count + 1), ",", (), decimal="point")


def _events(blocks: Iterable[bytes]) -> Iterator[Attributes]:
    events: list[Attributes] = []
    names: set[str] = set()
    for element in _ended(blocks):
        attributes = {each.get("key"): each.get("value") for each in element}
        element.clear()
        if (parent := element.getparent()) is None:
            continue
        is_event = str(element.tag).endswith("event")
        if is_event and parent.getparent() is not None:
            events.append(attributes)
        elif is_event:
            yield attributes
        else:
            own: Attributes = {f"case:{key}": value for key, value in attributes.items() if key}
            # Each trace is a case of its own, whether or not its name is.
            if not (case := own.get(_CASE)) or case in names:
                own[_CASE] = case = f"{case or 'Trace'} ({len(names) + 1})"
            names.add(case)
            yield from (own | event for event in events)
            events = []
        parent.remove(element)


def _ended(blocks: Iterable[bytes]) -> Iterator[etree._Element]:
    """Each event and trace, once its end has been read."""
    parser = etree.XMLPullParser(
        tag=("{*}trace", "{*}event"),
        resolve_entities=False,
        no_network=True,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    is_checked = False
    try:
        for block in blocks:
            parser.feed(block)
            for _, element in parser.read_events():
                if not is_checked and element.getroottree().docinfo.doctype:
                    raise ValueError("it has a DOCTYPE declaration, which XES does not use")
                is_checked = True
                yield element
        parser.close()
    except etree.XMLSyntaxError as error:
        raise ValueError(f"it is not well-formed XML: {error.msg}") from None
