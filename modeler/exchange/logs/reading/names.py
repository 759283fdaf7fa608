"""Turns a column of text into numbers that stand for its distinct values."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.log import NOBODY, TOGETHER, Indexes
from modeler.tables.numbers import is_missing


class Coded(NamedTuple):
    """For each row the index of its name, or -1 if it has none."""

    indexes: Indexes
    names: list[str]


def name_key(name: str) -> str:
    """What spellings of one name have in common, which differ only in spaces, letter case or a full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def coded(cells: Sequence[str], names: Mapping[str, str]) -> Coded:
    """`names` has the name that each distinct cell stands for, or "" for none."""
    places = {"": NOBODY}
    by_cell = {cell: places.setdefault(name, len(places) - 1) for cell, name in names.items()}
    return Coded(np.fromiter(map(by_cell.__getitem__, cells), np.int64, len(cells)), list(places)[1:])


def coded_exactly(cells: Sequence[str]) -> Coded:
    """For identifiers and values, in which letter case counts. Among other codes of two letters, "NA" is one too."""
    names = {cell: "" if is_missing(cell) else unicodedata.normalize("NFKC", cell) for cell in dict.fromkeys(cells)}
    if "NA" in names and any(len(name) == 2 and name.isalpha() and name.isupper() for name in names.values()):
        names["NA"] = "NA"
    return coded(cells, names)


def coded_names(cells: Sequence[str]) -> Coded:
    """For names, of which all spellings with the same `name_key` become the commonest."""
    usual: dict[str, str] = {}
    spelled = {}
    for cell, _ in Counter(cells).most_common():
        name = " ".join(unicodedata.normalize("NFC", cell).split())
        spelled[cell] = "" if is_missing(name) else usual.setdefault(name_key(name), name)
    return coded(cells, spelled)


def together(first: Coded, second: Coded) -> Coded:
    """The resources that two columns name for each row, as one column would list them."""
    if not second.names:
        return first
    firsts, seconds = ["", *first.names], ["", *second.names]
    codes, places = np.unique_inverse((first.indexes + 1) * len(seconds) + second.indexes + 1)
    pairs = ((firsts[code // len(seconds)], seconds[code % len(seconds)]) for code in codes.tolist())
    joined = coded_names([TOGETHER.join(filter(None, dict.fromkeys(pair))) for pair in pairs])
    return Coded(joined.indexes[places], joined.names)


def first_rows(indexes: Indexes, count: int) -> Indexes:
    """For each of `count` names, the first row that has it, or the number of rows if none has."""
    first = np.full(count + 1, len(indexes))
    np.minimum.at(first, indexes, np.arange(len(indexes)))
    return first[:count]
