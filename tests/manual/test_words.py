"""What the tutorials and guides set in bold is what the window says, letter for letter."""

import ast
import re
from pathlib import Path

import pytest

import modeler
from modeler.assets import DOCS

KEYS = re.compile(r"((Ctrl|Shift|Alt)\+)*(F\d+|\w|Delete)")
PUT_TOGETHER = {"OK", "⋯", "New schedule", "Has a changeover"}
"""Qt's own words, and those that the program joins from parts."""
BOLD = re.compile(r"\*\*(.+?)\*\*", re.DOTALL)


def plain(text):
    return " ".join(text.replace("&", "").split()).strip("…:+ ")


@pytest.fixture(scope="module")
def words():
    """The program's texts, and the titles and choices that it makes of the names of kinds and fields."""
    found = set()
    for path in Path(modeler.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                found |= {plain(node.value), *node.value.split("/"), node.value.replace("_", " ").capitalize()}
    reference = (DOCS / "reference.md").read_text("utf-8")
    titles = {title.strip() for title in re.findall(r"^(?:\||#+) ([^|\n]+)", reference, re.MULTILINE)}
    return found | titles | PUT_TOGETHER | {f"Add {title.lower().removesuffix('s')}" for title in titles}


def test_bold_words_are_the_window_s(words):
    listed = (DOCS / "index.md").read_text("utf-8").partition("## Reference")[0]
    unknown = [
        (page, part)
        for page in set(re.findall(r"\((\S+\.md)\)", listed))
        for phrase in BOLD.findall((DOCS / page).read_text("utf-8"))
        for part in map(plain, phrase.split(">"))
        if not (part in words or KEYS.fullmatch(part) or any(word.startswith(f"{part} ") for word in words))
    ]
    assert unknown == []
