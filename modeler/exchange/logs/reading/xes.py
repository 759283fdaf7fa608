"""Reads XES (IEEE 1849) as a table: a row for each event, with its trace's attributes under `case:`."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from xml.parsers import expat

from modeler.tables.files import MAX_CELLS, MAX_ROWS
from modeler.tables.sheet import Sheet

_CASE = "case:concept:name"
_DEEPEST, _MOST_ATTRIBUTES = 200, 1000
_LONGEST_TAG, _LONGEST_TRACE = 4_000_000, 100_000_000
_TOO_MANY = f"it has more than {MAX_ROWS:,} events, or {MAX_CELLS:,} as events times attributes"
_SIMPLE_TYPES = frozenset({"string", "date", "int", "float", "boolean", "id"})

Attributes = dict[str, str]


def xes_sheet(name: str, blocks: Iterable[bytes], most: int | None) -> Sheet:
    """The table of the first `most` events. Raises `ValueError`.

    Nested attributes are left out, as are the values of `global` attributes, which are only placeholders.
    """
    reader, columns, count = _Reader(), dict[str, list[str]](), 0
    for block in chain(blocks, [b""]):
        events = reader.feed(block)[: None if most is None else most - count]
        keys = dict.fromkeys(chain(columns, *events))
        if count + len(events) > MAX_ROWS or (count + len(events)) * len(keys) > MAX_CELLS:
            raise ValueError(_TOO_MANY)
        if len(keys) > _MOST_ATTRIBUTES:
            raise ValueError(f"it has more than {_MOST_ATTRIBUTES:,} different attributes")
        for key in keys:
            cells = list(map(str.strip, map(dict.get, events, repeat(key), repeat(""))))
            if key not in columns:
                columns[key] = [""] * count
            columns[key] += map(dict[str, str]().setdefault, cells, cells)  # Equal cells share their memory.
        if (count := count + len(events)) == most:
            break
    if not columns:
        raise ValueError("it is XML, but has no XES events")
    return Sheet(name, dict[str, Sequence[str]](columns), range(1, count + 1), ",", (), decimal="point")


class _Reader:
    """Parses XES a block at a time. An element with a key and a value is an attribute of the element around it."""

    def __init__(self) -> None:
        self._parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._open: list[Attributes] = [{}]
        """The attributes so far of the document, and of each element that has not ended."""
        self._of_trace: list[Attributes] = []
        self._ended: list[Attributes] = []
        self._cases: set[str] = set()
        self._fed = self._last_ended = 0
        """How many bytes have been fed: in all, and when an event was last complete."""

    def feed(self, block: bytes) -> list[Attributes]:
        """Returns the events that are complete with this block. An empty block ends the file."""
        try:
            self._parser.Parse(block, not block)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code) if block else "it ends too soon"
            raise ValueError(f"its XML is faulty at line {error.lineno}: {cause}") from None
        except LookupError as error:
            raise ValueError(f"its XML has an {error}") from None
        ended, self._ended, self._fed = self._ended, [], self._fed + len(block)
        self._last_ended = self._fed if ended else self._last_ended
        self._check_limits()
        return ended

    def _check_limits(self) -> None:
        """They bound the memory that an unfinished element takes."""
        if len(self._open) > _DEEPEST:
            raise ValueError(f"its XML is nested more than {_DEEPEST} deep")
        if self._fed - self._parser.CurrentByteIndex > _LONGEST_TAG:
            raise ValueError(f"line {self._parser.CurrentLineNumber} has a tag of more than 4 MB")
        if self._fed - self._last_ended > _LONGEST_TRACE:
            raise ValueError("it has a trace of more than 100 MB")

    def _start(self, _tag: str, given: Attributes) -> None:
        if "value" in given and "key" in given:
            self._open[-1][given["key"]] = given["value"]
        self._open.append({})

    def _end(self, tag: str) -> None:
        attributes = self._open.pop()
        if tag in _SIMPLE_TYPES:
            return
        if tag.endswith("event"):
            # IEEE 1849 allows events directly in the log, outside any trace.
            (self._of_trace if len(self._open) > 2 else self._ended).append(attributes)
        elif tag.endswith("trace"):
            self._end_trace({f"case:{key}": value for key, value in attributes.items()})

    def _end_trace(self, own: Attributes) -> None:
        """Each trace is a case of its own, whether or not its name is."""
        if not (case := own.get(_CASE, "").strip()) or case in self._cases:
            own[_CASE] = case = f"{case or 'Trace'} ({len(self._cases) + 1})"
        if len(own) * len(self._of_trace) > MAX_CELLS:
            raise ValueError(_TOO_MANY)
        self._cases.add(case)
        self._ended += [own | event for event in self._of_trace]
        self._of_trace = []

    def _refuse_doctype(self, *_: object) -> None:
        raise ValueError("it has a DOCTYPE declaration, which XES does not use")
